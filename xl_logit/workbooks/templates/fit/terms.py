"""The model's terms: a number and its flag for blanks, each level but the first, the products."""

from collections.abc import Callable

from xl_logit.reading.cells import BLANK_LEVEL
from xl_logit.terms.term import INTERCEPT
from xl_logit.workbooks.kit import Page, SheetTable
from xl_logit.workbooks.templates.fit.cells import ColumnCells, rows_in, rows_of
from xl_logit.workbooks.templates.fit.choice import SIDES
from xl_logit.workbooks.templates.fit.sizes import MOST_PREDICTORS, TERMS
from xl_logit.workbooks.templates.tiers import Tier
from xl_logit.workbooks.templates.workings import facts, only_if, table

NUMBER, FLAG = 0, -1
"""In place of a part's level."""


def write_terms(page: Page) -> SheetTable:
    slots = {f"fit_{side}_slot": f"INDEX(column_slots,fit_{side}_column)" for side in SIDES}
    first, second = (f"INDEX(slot_terms,MIN({MOST_PREDICTORS},fit_{s}_slot))" for s in SIDES)
    facts(
        page,
        {
            **only_if("fit_interacts", slots | {"fit_second_terms": second}),
            "fit_main_terms": f"INDEX(slot_last_terms,{MOST_PREDICTORS})",
            "fit_terms_needed": f"fit_main_terms+IF(fit_interacts,{first}*fit_second_terms,0)",
            "fit_size": f"MIN({TERMS},fit_terms_needed)",
        },
    )
    means, variances = ([f"[@term_{side}_{key}]" for side in SIDES] for key in ("means", "vars"))
    variance = "{0}*{1}+{0}*{3}^2+{1}*{2}^2".format(*variances, *means)
    name = f'{_part_name("first")}&IF([@term_second_slots]=0,"",":"&{_part_name("second")})'
    formulas = {
        **_parts(),
        **_describe("first"),
        **_describe("second"),
        "term_labels": f'IF([@term]=1,"{INTERCEPT.name}",IF([@term_first_slots]=0,"",{name}))',
        # These only centre and scale the term, so they need not be exact.
        "term_means": f"IF([@term_first_slots]=0,0,{means[0]}*{means[1]})",
        "term_spreads": f"IFERROR(IF({variance}>0,SQRT({variance}),1),1)",
        "term_is_intercept": "1*([@term]=1)",
    }
    return table(page, "term", TERMS, formulas)


def _parts() -> dict[str, str]:
    """Each term's slot and level, twice. Slot 0 is no part."""
    product, slot = "[@term_products]", "[@term_first_slots]"

    def level(side: str, position: str, of_number: str) -> str:
        own = f"[@term_{side}_slots]"
        return f"IF({own}=0,0,IF(INDEX(slot_is_category,{own}),{position},{of_number}))"

    from_last = f"(INDEX(slot_last_terms,{slot})-[@term])"
    main_level = f"INDEX(slot_levels,{slot})-{from_last}"
    is_flag = f"AND({product}=0,{from_last}=0,INDEX(slot_flags,{slot})=1)"
    return {
        "term_products": "IF([@term]>fit_size,0,MAX(0,[@term]-fit_main_terms))",
        "term_first_slots": "IF(OR([@term]=1,[@term]>fit_size),0,"
        f"IF({product}>0,fit_first_slot,1+SUMPRODUCT(1*(slot_last_terms<[@term]))))",
        "term_first_levels": level(
            "first",
            f"IF({product}>0,2+INT(({product}-1)/fit_second_terms),{main_level})",
            f"IF({is_flag},{FLAG},{NUMBER})",
        ),
        "term_second_slots": f"IF({product}>0,fit_second_slot,0)",
        "term_second_levels": level("second", f"2+MOD({product}-1,fit_second_terms)", str(NUMBER)),
    }


def _describe(side: str) -> dict[str, str]:
    slot, level, mean = (f"[@term_{side}_{key}]" for key in ("slots", "levels", "means"))
    tally = f"IF({level}={FLAG},INDEX(slot_blanks,{slot}),INDEX(fit_level_tallies,{level},{slot}))"
    share = f"{rows_in(tally)}/MAX(1,fit_rows_used)"
    return {
        f"term_{side}_columns": f"INDEX(slot_columns,MAX(1,{slot}))",
        f"term_{side}_means": f"IF({slot}=0,1,"
        f"IF({level}={NUMBER},INDEX(slot_means,{slot}),{share}))",
        f"term_{side}_vars": f"IF({slot}=0,0,IF({level}={NUMBER},INDEX(slot_spreads,{slot})^2,"
        f"{mean}*(1-{mean})))",
    }


def _part_name(side: str) -> str:
    slot, level, column = (f"[@term_{side}_{key}]" for key in ("slots", "levels", "columns"))
    label = f'SUBSTITUTE(INDEX(fit_level_labels,{level},{slot}),"]","]]")'
    inside = f'IF({level}={FLAG},"{BLANK_LEVEL} = "&INDEX(slot_medians,{slot}),{label})'
    return f'INDEX(column_headers,{column})&IF({level}={NUMBER},"","["&{inside}&"]")'


def term_values(cell: Callable[[str], str], tier: Tier) -> str:
    """A term's values in some rows: the product of one or two numbers or 0/1 indicators.

    `cell` gives the address of the term's cell in a column of the table of terms.
    """

    def part(side: str) -> str:
        slot, level, column = (cell(f"term_{side}_{key}") for key in ("slots", "levels", "columns"))
        cells, own = ColumnCells(column, rows_of(tier)), f"INDEX(slot_own_levels,{slot})"
        labels = f"INDEX(fit_level_labels,1,{slot}):INDEX(fit_level_labels,{own},{slot})"
        one = cells.is_level(f"INDEX(fit_level_labels,{level},{slot})")
        text = f"IF({level}>{own},1*{cells.is_none_of(labels, own)},1*{one})"
        number = cells.numbers(f"INDEX(slot_medians,{slot})")
        if side == "first":
            number = f"IF({level}={FLAG},1*ISERROR({cells.values}),{number})"
        return f"IF({level}>0,{text},{number})"

    return f"{part('first')}*IF({cell('term_second_slots')}=0,1,{part('second')})"
