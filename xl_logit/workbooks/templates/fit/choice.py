"""Each column's strength alone, and the choice of the strongest when there are too many terms."""

from xl_logit.workbooks.kit import Page
from xl_logit.workbooks.templates.fit.cells import ColumnCells, chi_square, events_in
from xl_logit.workbooks.templates.fit.outcome import column_named
from xl_logit.workbooks.templates.fit.sizes import COLUMNS, MOST_PREDICTORS, MOST_TERMS
from xl_logit.workbooks.templates.workings import OverArrays, facts, joined, only_if, table

SIDES = ("first", "second")
_ALWAYS_ROOM, _ROWS_A_TERM, _EVENTS_A_CHOSEN_TERM = 10, 4, 3


def write_choice(page: Page) -> None:
    asked = "OR([@column_is_forced],[@column]=fit_first_column,[@column]=fit_second_column)"
    excess = "([@column_chi_squares]-[@column_costs])/fit_known"
    alone = {
        "column_terms": "IF([@column_is_category],MIN([@column_levels]-1,"
        "[@column_kept_levels]-([@column_levels]=[@column_kept_levels])),1)",
        "column_costs": "[@column_terms]+AND(NOT([@column_is_category]),[@column_blanks]>0)",
        "column_chi_squares": OverArrays(
            f"IF([@column_is_category],{_of_levels()},{_of_numbers()})"
        ),
        "column_strengths": f"SQRT(MAX(0,{excess}))",
        "column_merits": f"2+{excess}-[@column]/1E+10",
        "column_claims": f"[@column_merits]+4*{asked}",
    }
    table(page, "column", COLUMNS, only_if('[@column_reasons]=""', alone))
    _set_budget(page)
    _take_in_turn(page)


def _of_levels() -> str:
    """The levels that are kept, and the rest as one."""
    tallies, counts = "INDEX(common_tallies,0,[@column])", "INDEX(common_counts,0,[@column])"
    kept = f"({counts}>=LARGE({counts},[@column_kept_levels]))"
    rest = f"(fit_known_tally-SUM({kept}*{tallies}))"
    return f"SUM({kept}*{chi_square(tallies)})+{chi_square(rest)}"


def _of_numbers() -> str:
    """The score test of a straight line, and that of the blanks against the rest."""
    blanks, present = "[@column_blank_tallies]", "(fit_known_tally-[@column_blank_tallies])"
    rows = "(fit_known-[@column_blanks])"
    gaps = f"({ColumnCells('[@column]').numbers('[@column_means]')}-[@column_means])"
    score = f"SUM({gaps}*(row_event-row_known*{events_in(present)}/{rows}))/[@column_spreads]"
    line = f"IFERROR(({score})^2/{rows}/fit_rate/(1-fit_rate),0)"
    return f"{line}+{chi_square(blanks)}+{chi_square(present)}"


def _set_budget(page: Page) -> None:
    """With few rows or events there is less room, as many terms would separate the outcomes."""
    pair = {f"fit_{side}_column": column_named(f"interaction_{side}") for side in SIDES}
    usable = only_if('TRIM(interaction_first&interaction_second)<>""', pair)
    first, second = (f"INDEX(column_terms,MAX(1,fit_{side}_column))" for side in SIDES)
    room = f"MAX({_ALWAYS_ROOM},MIN(fit_rarer,fit_known/{_ROWS_A_TERM}))"
    facts(
        page,
        {
            **usable,
            "fit_interacts": "AND(fit_first_column*fit_second_column>0,"
            f"fit_first_column<>fit_second_column,{first}*{second}>0)",
            "fit_product_terms": f"IF(fit_interacts,{first}*{second},0)",
            "fit_rarer": "MIN(fit_known_events,fit_known-fit_known_events)",
            "fit_budget": f"MIN({MOST_TERMS},IF(SUM(column_costs)<={room},{MOST_TERMS},"
            f"MAX({_ALWAYS_ROOM}/2,fit_rarer/{_EVENTS_A_CHOSEN_TERM})+fit_product_terms))"
            "-fit_product_terms",
        },
    )


def _take_in_turn(page: Page) -> None:
    """Those asked for come first. A column that does not fit leaves its room to the next."""
    claim, cost = "[@turn_claims]", "INDEX(column_costs,[@turn_columns])"
    spent, count = (f"IF([@turn]=1,0,[@turn_{key}-1])" for key in ("spent", "count"))
    fits = f"AND({spent}+{cost}<=fit_budget,{count}<{MOST_PREDICTORS})"
    turns = {
        "turn_claims": "LARGE(column_claims,[@turn])",
        "turn_columns": f"MATCH({claim},column_claims,0)",
        "turn_is_taken": f"IF({claim}=0,0,1*OR({claim}>4,[@turn]=1,{fits}))",
        "turn_spent": f"{spent}+[@turn_is_taken]*{cost}",
        "turn_count": f"{count}+[@turn_is_taken]",
    }
    table(page, "turn", COLUMNS, turns)
    taken = "INDEX(turn_is_taken,MATCH([@column],turn_columns,0))"
    chosen = {
        "column_is_used": f"IF([@column_claims]=0,0,{taken})",
        "column_is_weak": "([@column_claims]>0)-[@column_is_used]",
        "column_slots": "IF([@column]=1,0,[@column_slots-1])+[@column_is_used]",
        "column_weak_names": joined(
            "column_weak_names", "column", "[@column_is_weak]=1", "[@column_labels]"
        ),
    }
    table(page, "column", COLUMNS, chosen)
    facts(
        page,
        {
            "fit_predictors": "SUM(column_is_used)",
            # By luck alone each term gains 1. What the weak columns lack of that, the chosen have.
            "fit_borrowed_luck": "MAX(0,SUMPRODUCT(column_is_weak*"
            "(column_costs-column_chi_squares)))",
        },
    )
