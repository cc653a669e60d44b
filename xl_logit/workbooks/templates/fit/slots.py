"""The predictors in use, each in a slot: their blanks, and their levels among the rows used."""

from xl_logit.data.blanks import FEWEST_TO_COMPARE, SMALL_LOSS
from xl_logit.model.predictors import WHOLE_STEP_BELOW
from xl_logit.workbooks.kit import Page
from xl_logit.workbooks.kit.definitions import Definitions
from xl_logit.workbooks.templates.data_sheet import rates_differ
from xl_logit.workbooks.templates.fit.cells import ColumnCells, events_in, is_thin, rows_in
from xl_logit.workbooks.templates.fit.sizes import MOST_LEVELS, MOST_PREDICTORS
from xl_logit.workbooks.templates.workings import OverArrays, by_column, facts, grid, only_if, table

POOL = "(other)"
RARE_GAP = 100
"""In `row_gaps` a blank counts 1, or this if its column has very few."""
_CELLS = ColumnCells("[@slot_columns]")


def cells_of(slot: int | str) -> ColumnCells:
    return ColumnCells(f"INDEX(slot_columns,{slot})")


def write_slots(page: Page) -> None:
    in_use = "[@slot]<=fit_predictors"
    few = f"{_CELLS.fact('blanks')}<{FEWEST_TO_COMPARE}"
    table(
        page,
        "slot",
        MOST_PREDICTORS,
        {
            "slot_numbers": "[@slot]",
            "slot_columns": f"IF({in_use},MATCH([@slot],column_slots,0),1)",
            "slot_names": f'IF({in_use},{_CELLS.fact("labels")},"")',
            "slot_is_category": f"AND({in_use},{_CELLS.fact('is_category')})",
            "slot_is_number": f"AND({in_use},NOT([@slot_is_category]))",
            "slot_gap_weights": f"IF(AND({in_use},{_CELLS.fact('has_gaps')}),"
            f"IF({few},{RARE_GAP},1),0)",
        },
    )
    _decide_on_blanks(page)
    _write_levels(page)
    table(
        page,
        "slot",
        MOST_PREDICTORS,
        only_if("AND([@slot_is_number],fit_rows_used>1)", _numbers())
        | {
            "slot_terms": "IF([@slot_is_number],1,MAX(0,[@slot_levels]-1))",
            "slot_last_terms": "IF([@slot]=1,1,[@slot_last_terms-1])+[@slot_terms]+[@slot_flags]",
        },
    )


def count_gaps(book: Definitions, slots: range) -> str:
    """A formula for all the rows at once. Each slot's part has a name, to keep it short."""
    columns = book.names["slot_columns"]
    for slot in slots:
        weight = f"INDEX(slot_gap_weights,{slot})"
        cells = ColumnCells(str(columns[slot - 1]), "fit_room")
        text = f"IF({weight}=0,0,{weight}*{cells.is_blank})"
        book.define(f"gaps_in_{slot}", text)
    return "+".join(f"gaps_in_{slot}" for slot in slots)


def _decide_on_blanks(page: Page) -> None:
    """The formula twin of `blanks_to_drop`."""

    def harmless(lost: str) -> str:
        used = f"(fit_known_tally-{lost})"
        differ = rates_differ(rows_in(lost), events_in(lost), rows_in(used), events_in(used))
        return f"AND({rows_in(lost)}<={SMALL_LOSS}*fit_known,NOT({differ}))"

    facts(
        page,
        {
            "fit_any_gap": "SUMPRODUCT(row_tally*(row_gaps>0))",
            "fit_rare_gap": f"SUMPRODUCT(row_tally*(row_gaps>={RARE_GAP}))",
            "fit_gaps_that_drop": f"IF({harmless('fit_any_gap')},1,"
            f"IF({harmless('fit_rare_gap')},{RARE_GAP},1E+9))",
            "fit_used_tally": "SUM(row_used_tally)",
            "fit_rows": "SUM(row_filled)",
            "fit_rows_used": rows_in("fit_used_tally"),
            "fit_events": events_in("fit_used_tally"),
            "fit_others": "fit_rows_used-fit_events",
        },
    )


def _write_levels(page: Page) -> None:
    """The commonest level comes first, then the others as they first appear, then the pool.

    The pool takes the levels that are thin or too many. If it is thin itself, it joins the first.
    """

    def write(name: str, text: str, *, arrays: bool = False) -> None:
        def cell(_: int, slot: int) -> str:
            own = text.replace("{slot}", str(slot))
            return OverArrays(own) if arrays else own

        grid(page, name, MOST_LEVELS, MOST_PREDICTORS, cell)

    def here(name: str, row: str = "[@row]") -> str:
        return f"INDEX({name},{row},{{slot}})"

    cells = cells_of("{slot}")
    counts = f"INDEX(common_counts,0,{cells.column})"
    kept = f"INDEX(slot_is_category,{{slot}})*{cells.fact('kept_levels')}"
    common = f"INDEX(common_labels,MATCH(LARGE({counts},[@row]),{counts},0),{cells.column})"
    write("kept_labels", f'IF([@row]>{kept},"",{common})')
    label, tally = here("kept_labels"), here("kept_tallies")
    sums = cells.tallies(here("kept_labels", "0"), f"({kept})", "row_used_tally", MOST_LEVELS)
    by_column(
        page,
        "kept_tallies",
        MOST_LEVELS,
        MOST_PREDICTORS,
        lambda at: sums.replace("{slot}", str(at)),
    )
    found = f"MATCH(1,row_used*{cells.is_level(label)},0)"
    write("kept_rows", f'IF({tally}=0,"",IF({is_thin(tally)},"",{found}))', arrays=True)
    row, rows, claims = here("kept_rows"), here("kept_rows", "0"), here("kept_claims", "0")
    write("kept_claims", f'IF({row}="",0,{rows_in(tally)}-{row}/1E+5)')
    first = f"MATCH(MAX({claims}),{claims},0)"
    later = f"[@row]-(SMALL({rows},[@row]-1)<{here('kept_rows', first)})"
    place = f"IF([@row]=1,{first},MATCH(SMALL({rows},{later}),{rows},0))"
    write("kept_places", f"IF([@row]>COUNT({rows}),0,{place})")

    own = "ISNUMBER(INDEX(kept_rows,0,[@slot]))"
    pooling = {
        "slot_own_levels": "COUNT(INDEX(kept_rows,0,[@slot]))",
        "slot_rest": OverArrays(f"fit_used_tally-SUM({own}*INDEX(kept_tallies,0,[@slot]))"),
        "slot_pools": f"IF([@slot_own_levels]=0,1,1*NOT({is_thin('[@slot_rest]')}))",
        "slot_levels": "[@slot_own_levels]+[@slot_pools]",
    }
    table(page, "slot", MOST_PREDICTORS, only_if("[@slot_is_category]", pooling))
    place, unused = here("kept_places"), "[@row]>INDEX(slot_levels,{slot})"
    name = here("kept_labels", place)
    write("fit_level_labels", f'IF({unused},"",IF({place}=0,"{POOL}",{name}))')
    rest = "INDEX(slot_rest,{slot})"
    write("fit_level_tallies", f"IF({unused},0,IF({place}=0,{rest},{here('kept_tallies', place)}))")


def used_numbers(cells: ColumnCells) -> str:
    whole = f"AND(fit_rows_used=data_height,{cells.fact('is_full')})"
    return f"IF({whole},{cells.raw},{cells.numbers(among='row_used')})"


def _numbers() -> dict[str, str]:
    used, low, high = used_numbers(_CELLS), "[@slot_lows]", "[@slot_highs]"
    median, count = "[@slot_medians]", f"(fit_rows_used-{rows_in('[@slot_blanks]')})"

    def summary(name: str, function: str) -> str:
        again = f"IFERROR({function}({used}),0)"
        return f"IF(fit_rows_used=data_height,{_CELLS.fact(name)},{again})"

    # Only two values can be spread as widely as their mean allows.
    widest = f"SQRT(ABS(({high}-[@slot_means])*([@slot_means]-{low})))"
    spread = f"[@slot_spreads]*SQRT({count}/MAX(1,{count}-1))"
    formulas = {
        "slot_blanks": f"IF([@slot_gap_weights]=0,0,SUM(row_used_tally*{_CELLS.is_blank}))",
        "slot_flags": f"1*NOT({is_thin('[@slot_blanks]')})",
        "slot_lows": summary("lows", "MIN"),
        "slot_highs": summary("highs", "MAX"),
        "slot_means": summary("means", "AVERAGE"),
        "slot_spreads": summary("spreads", "STDEVP"),
        "slot_medians": summary("medians", "MEDIAN"),
        "slot_first_quartiles": f"IFERROR(QUARTILE({used},1),0)",
        "slot_third_quartiles": f"IFERROR(QUARTILE({used},3),0)",
        "slot_is_two_valued": f"IFERROR(1*([@slot_spreads]>(1-1E-9)*{widest}),0)",
        "slot_is_whole": _CELLS.fact("is_whole"),
        "slot_usual_steps": f"IF([@slot_is_two_valued]=1,0,IF(OR({low}={high},"
        f"AND([@slot_is_whole]=1,{spread}<{WHOLE_STEP_BELOW})),1,"
        f"IFERROR(10^INT(LOG10({spread})),1)))",
        # A case is a row of numbers, so a blank is its median with a mark in the twelfth digit.
        "slot_blank_codes": f"{median}+IF({median}<{high},1,-1)*"
        f"1.37E-12*(ABS({median})+[@slot_spreads])",
    }
    return {name: OverArrays(formula) for name, formula in formulas.items()}
