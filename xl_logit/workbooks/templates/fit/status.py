"""The event, and the checks that decide whether estimates are shown."""

from xl_logit.data.leakage import GIVEAWAY
from xl_logit.reading.cells import NO, YES
from xl_logit.stats.redundancy import REDUNDANT
from xl_logit.workbooks.kit import NOT_CACHED, Formula, Page, SheetColumn
from xl_logit.workbooks.labels import is_one_of, trimmed_text
from xl_logit.workbooks.prediction.codes import number_in
from xl_logit.workbooks.templates.fit import newton
from xl_logit.workbooks.templates.fit.caution import LEAKAGE_FACTS, skill
from xl_logit.workbooks.templates.fit.messages import DATA_CHECKS, FIT_CHECKS
from xl_logit.workbooks.templates.fit.workings import (
    COLUMNS,
    MOST_LEVELS,
    NUMBER,
    OFF,
    counter,
    each,
    facts,
    filled,
)
from xl_logit.workbooks.templates.tiers import corner

OK = "OK"


def _answer(level: int, words: frozenset[str], truth: str) -> str:
    """Whether the outcome's level is one of these words, or TRUE or FALSE in Excel's language."""
    value = f"INDEX(fit_level_values,{level},1)"
    return f'OR({is_one_of(value, sorted(words))},{value}={truth}&"")'


def write_event(page: Page) -> None:
    usual = [
        f"AND({_answer(a, YES, 'TRUE')},{_answer(b, NO, 'FALSE')})" for a, b in ((1, 2), (2, 1))
    ]
    typed = trimmed_text("event")
    same = [
        f"OR(INDEX(fit_level_labels,{level},1)={typed},"
        f"INDEX(fit_level_values,{level},1)=IFERROR({number_in(typed)},{typed}))"
        for level in (1, 2)
    ]
    page.sheet.book.define("fit_outcome_labels", corner("fit_level_labels", 2))
    facts(
        page,
        {
            "fit_second_header": "INDEX(column_typed_headers,2)",
            "fit_rows": "SUM(row_filled)",
            "fit_rows_used": "SUM(row_used)",
            "fit_usual_event": f"IF({usual[0]},1,IF({usual[1]},2,0))",
            "fit_event_level": f'IFERROR(IF({typed}="",fit_usual_event,'
            f"IF({same[0]},1,IF({same[1]},2,0))),0)",
            "fit_event": "INDEX(fit_level_values,MAX(1,fit_event_level),1)",
            "fit_event_label": "INDEX(fit_level_labels,MAX(1,fit_event_level),1)",
            "fit_other_label": "INDEX(fit_level_labels,3-MAX(1,fit_event_level),1)",
        },
    )


def write_checks(page: Page) -> None:
    """`fit_status` is the first message that applies, or OK."""
    facts(page, LEAKAGE_FACTS)
    _find_culprits(page)
    for name, checks in (("fit_data_fault", DATA_CHECKS), ("fit_own_fault", FIT_CHECKS)):
        messages = [Formula(check.formula, NOT_CACHED) for check in checks]
        table = page.table([SheetColumn("check", messages, key="check")])
        place = f'IFERROR(MATCH(TRUE,{table["check"]}<>"",0),0)'
        facts(page, {f"{name}_place": place}, arrays=True)
        facts(page, {name: f'IF({name}_place=0,"",INDEX({table["check"]},{name}_place))'})
    broken = (
        "The sheet Data was deleted, or all its cells. Undo that, and clear it with the Delete key."
    )
    facts(
        page,
        {
            "fit_rows_to_fit": 'IF(fit_data_fault="",fit_height,0)',
            "fit_status": f'IF(ISERROR(fit_height),"{broken}",IF(fit_data_fault<>"",fit_data_fault,'
            f'IF(fit_own_fault<>"",fit_own_fault,"{OK}")))',
            "fit_ok": f'IFERROR(AND(fit_status="{OK}",fit_state="{newton.DONE}"),FALSE)',
        },
    )


def _find_culprits(page: Page) -> None:
    """The first column that each check objects to, or 0."""
    twins = "SUMPRODUCT((column_headers=INDEX(column_headers,[@column]))*(column_kinds<>0))>1"
    pure = f"INDEX(fit_level_is_pure,1,[@column]):INDEX(fit_level_is_pure,{MOST_LEVELS},[@column])"
    columns = [
        counter("column", COLUMNS),
        filled("column_is_twin", f"1*AND(INDEX(column_kinds,[@column])<>{OFF},{twins})", COLUMNS),
        filled("column_pure_levels", f"IFERROR(MATCH(1,{pure},0),0)", COLUMNS),
        each("column_splits", _splits, COLUMNS),
        each("column_skills", skill, COLUMNS),
    ]
    page.table(columns)
    tests = {
        "error": "column_error_rows>0",
        "stray": "column_stray_rows>0",
        "twin": "column_is_twin>0",
        "varied": f"column_levels>{MOST_LEVELS}",
        "pure": "column_pure_levels>0",
        "splitting": "column_splits>0",
        "ticked": "column_is_ticks>0",
        "leaking": f"column_skills>={GIVEAWAY}",
    }
    found = {f"fit_{key}_column": f"IFERROR(MATCH(TRUE,{test},0),0)" for key, test in tests.items()}
    blanks = f"(column_kinds<>{OFF})*(fit_rows-column_values)"
    pull = "ABS(fit_direction)*(1-term_is_intercept)"
    found["fit_emptiest_column"] = f"MATCH(MAX({blanks}),{blanks},0)"
    found["fit_runaway_term"] = f"IFERROR(MATCH(MAX({pull}),{pull},0),1)"
    found["fit_near_repeat"] = f"IFERROR(MATCH(TRUE,term_leftovers>{REDUNDANT:G},0),0)"
    facts(page, found, arrays=True)


def _splits(column: int) -> str:
    """Whether some value of a number has all the events on one side and the rest on the other."""
    events, others = (f'IF(row_sign={sign},column_{column},"")' for sign in (1, -1))
    apart = f"OR(MAX({events})<=MIN({others}),MAX({others})<=MIN({events}))"
    varies = f"MAX({events},{others})>MIN({events},{others})"
    return f"IF(AND(fit_stuck,INDEX(column_kinds,{column})={NUMBER}),1*AND({apart},{varies}),0)"
