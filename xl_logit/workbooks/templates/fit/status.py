"""The checks that decide whether estimates are shown."""

from xl_logit.data.leakage import FEWEST_TO_JUDGE, GIVEAWAY
from xl_logit.stats.redundancy import REDUNDANT
from xl_logit.workbooks.kit import NOT_CACHED, Formula, Page, SheetColumn
from xl_logit.workbooks.templates.fit.cells import events_in, rows_in
from xl_logit.workbooks.templates.fit.columns import SKIP
from xl_logit.workbooks.templates.fit.messages import DATA_CHECKS, FIT_CHECKS
from xl_logit.workbooks.templates.fit.sizes import MOST_PREDICTORS
from xl_logit.workbooks.templates.fit.slots import cells_of
from xl_logit.workbooks.templates.workings import (
    OverArrays,
    facts,
    first_where,
    matrix,
    only_if,
    table,
)

OK = "OK"
_CUTS = (0.95, 0.975, 0.995)
_NULL = "fit_events*LN(fit_events/fit_rows_used)+fit_others*LN(fit_others/fit_rows_used)"
_CELLS, _LEVELS = cells_of("[@slot]"), "INDEX(fit_level_tallies,0,[@slot])"


def write_checks(page: Page) -> None:
    """`fit_status` is the first message that applies, or OK."""
    _find_culprits(page)
    _count_copies(page)
    for name, checks in (("fit_data_fault", DATA_CHECKS), ("fit_own_fault", FIT_CHECKS)):
        messages = [Formula(check.formula, NOT_CACHED) for check in checks]
        found = page.table([SheetColumn("check", messages, key="check")])["check"]
        place = f"{name}_place"
        facts(
            page,
            {place: first_where(f'{found}<>""'), name: f'IF({place}=0,"",INDEX({found},{place}))'},
        )
    broken = (
        "The sheet Data was deleted, or all its cells. Undo that, and clear it with the Delete key."
    )
    facts(
        page,
        {
            "fit_rows_to_fit": 'IF(fit_data_fault="",data_height,0)',
            "fit_status": f'IF(ISERROR(ROWS(pasted)+data_height),"{broken}",'
            f'IF(fit_data_fault<>"",fit_data_fault,IF(fit_own_fault<>"",fit_own_fault,"{OK}")))',
            "fit_ok": f'IFERROR(AND(fit_status="{OK}",fit_rows_solved>0),FALSE)',
        },
    )


def _find_culprits(page: Page) -> None:
    """The first column or slot that each check objects to, or 0."""
    # A leak makes the fit suspiciously good, so an ordinary fit is spared the search.
    judged = f"AND(fit_rows_solved>0,MIN(fit_events,fit_others)>={FEWEST_TO_JUDGE})"
    facts(page, {"fit_is_suspect": f"IF({judged},fit_log_likelihood>0.7*({_NULL}),FALSE)"})
    in_use = "[@slot]<=fit_predictors"
    twins = f"SUMPRODUCT((column_headers={_CELLS.fact('headers')})*column_is_used)>1"
    pure = first_where(f"({_LEVELS}>0)*{_is_pure(_LEVELS)}")
    stuck = {"slot_pure_levels": pure, "slot_splits": OverArrays(_splits())}
    suspect = f"AND({in_use},fit_is_suspect,NOT({_CELLS.fact('is_forced')}))"
    formulas = (
        only_if(in_use, {"slot_is_twin": f"1*({twins})"})
        | only_if(f"AND({in_use},fit_stuck)", stuck)
        | only_if(suspect, {"slot_skills": OverArrays(_skill())})
    )
    table(page, "slot", MOST_PREDICTORS, formulas)
    wanted = f'(column_switches<>"{SKIP}")'
    tests = {
        "error_column": "(column_error_rows>0)*(column_claims>0)",
        "stray_column": f"(column_stray_rows>0)*{wanted}*(column_claims>0)",
        "twin_slot": "slot_is_twin>0",
        "pure_slot": "slot_pure_levels>0",
        "splitting_slot": "slot_splits>0",
        "leaking_slot": f"slot_skills>={GIVEAWAY}",
        "near_repeat": f"term_leftovers>{REDUNDANT:G}",
        "outcome_error": "ISERR(INDEX(fit_cells,0,fit_outcome))",
        "second_header": "row_outcome=INDEX(column_headers,fit_outcome)",
    }
    pull = "ABS(fit_direction)*(1-term_is_intercept)"
    facts(
        page,
        {f"fit_{key}": first_where(test) for key, test in tests.items()}
        | {"fit_runaway_term": OverArrays(f"IFERROR(MATCH(MAX({pull}),{pull},0),1)")},
    )


def _is_pure(tally: str) -> str:
    return f"({events_in(tally)}*({rows_in(tally)}-{events_in(tally)})=0)"


def _splits() -> str:
    """Whether a number's blanks, or the rows on one side of some value, all have one outcome."""
    events, others = (_CELLS.numbers(among=f"row_sign={sign}") for sign in (1, -1))
    apart = f"OR(MAX({events})<=MIN({others}),MAX({others})<=MIN({events}))"
    by_blanks = f"[@slot_flags]*{_is_pure('[@slot_blanks]')}=1"
    return f"IF([@slot_is_number],1*OR({by_blanks},AND({apart},[@slot_lows]<[@slot_highs])),0)"


def _skill() -> str:
    """Sensitivity + specificity - 1 of the best rule on one column; for a number, of seven."""

    def gap(tally: str) -> str:
        events = events_in(tally)
        return f"ABS({events}/fit_events-({rows_in(tally)}-{events})/fit_others)"

    numbers = _CELLS.numbers("[@slot_medians]")
    gaps = "((row_sign=1)/fit_events-(row_sign=-1)/fit_others)"
    shares = f"{{{','.join(map(str, _CUTS))}}}"
    by_cut = (
        f"ABS(MMULT(TRANSPOSE({gaps}),"
        f"1*({numbers}>PERCENTILE({_CELLS.numbers(among=f'row_sign={sign}')},{shares}))))"
        for sign in (1, -1)
    )
    by_number = f"MAX({gap('[@slot_blanks]')},IFERROR(MAX({','.join(by_cut)}),0))"
    return f"IF([@slot_is_category],SUM({gap(_LEVELS)})/2,{by_number})"


def _count_copies(page: Page) -> None:
    """Rows that are alike in the outcome and every predictor have one score, and others do not."""
    marks = 'IFERROR((row_log_odds+1000*row_event)/row_used,"")'
    counts = f"FREQUENCY({marks},{marks})"
    matrix(page, "fit_repeats", f"IF(fit_rows_solved=0,0,FREQUENCY({counts},{{0;1;2}}))", 4)
    once, twice, more = (f"INDEX(fit_repeats,{at})" for at in (2, 3, 4))
    all_even = f"IF(AND({once}=0,fit_distinct>=8),SUM(MOD({counts},2))=0,FALSE)"
    facts(
        page,
        {
            "fit_distinct": f"{once}+{twice}+{more}",
            "fit_is_doubled": f"AND({once}=0,fit_distinct>=MAX(15,fit_rows_used/5))",
            # Rows that match by chance come in threes too.
            "fit_has_copies": OverArrays(
                f"OR({twice}>=MAX(5,fit_rows_used/50,10*{more}),{all_even})"
            ),
        },
    )
