"""Two ways in which a sound fit can mislead: a column that leaks, and many dropped rows."""

from xl_logit.data.blanks import FEWEST_TO_COMPARE, STANDARD_ERRORS_APART
from xl_logit.data.leakage import FEWEST_TO_JUDGE
from xl_logit.explain.notes import DROPPED_DIFFER, LARGE_LOSS
from xl_logit.model.findings import Findings
from xl_logit.stats.distributions import ratio
from xl_logit.workbooks.kit import Formula, either
from xl_logit.workbooks.labels import short
from xl_logit.workbooks.sentences import live
from xl_logit.workbooks.templates.fit.columns import AS_CATEGORY, AS_NUMBER
from xl_logit.workbooks.templates.fit.newton import DONE
from xl_logit.workbooks.templates.fit.workings import CATEGORY, MOST_LEVELS, OFF

_CUTS = (0.95, 0.975, 0.995)
_NULL = "fit_events*LN(fit_events/fit_rows_used)+fit_others*LN(fit_others/fit_rows_used)"

LEAKAGE_FACTS = {
    "fit_events": "(SUM(row_sign)+fit_rows_used)/2",
    "fit_others": "fit_rows_used-fit_events",
    "fit_lost": "INDEX(column_values,1)-fit_rows_used",
    "fit_lost_events": "SUMPRODUCT(1*(column_1=fit_event))-fit_events",
    # A leak makes the fit suspiciously good, so an ordinary fit is spared the search.
    "fit_is_suspect": f'IF(AND(fit_state="{DONE}",MIN(fit_events,fit_others)>={FEWEST_TO_JUDGE}),'
    f"fit_log_likelihood>0.7*({_NULL}),FALSE)",
}


def skill(column: int) -> str:
    """Sensitivity + specificity - 1 of the best rule on one column; for a number, of six rules."""
    if column == 1:
        return "0"
    cells, kind = f"column_{column}", f"INDEX(column_kinds,{column})"
    gaps = "((row_sign=1)/fit_events-(row_sign=-1)/fit_others)"
    levels = f"INDEX(fit_level_values,1,{column}):INDEX(fit_level_values,{MOST_LEVELS},{column})"
    by_level = f"SUM(ABS(MMULT(TRANSPOSE({gaps}),1*({cells}=TRANSPOSE({levels})))))/2"
    by_cut = ",".join(
        f'ABS(SUM({gaps}*({cells}>PERCENTILE(IF(row_sign={sign},{cells},""),{share}))))'
        for sign in (1, -1)
        for share in _CUTS
    )
    chosen = ",".join(
        f'INDEX(column_switches,{column})="{way}"' for way in (AS_NUMBER, AS_CATEGORY)
    )
    spared = f"OR(NOT(fit_is_suspect),{kind}={OFF},{chosen})"
    return f"IF({spared},0,IF({kind}={CATEGORY},{by_level},MAX({by_cut})))"


def caution(example: Findings, event: Formula) -> Formula:
    """Says so when many rows were dropped, or rows unlike the rest. Otherwise empty text."""
    dropped, used = example.dataset.dropped, example.dataset.cases
    share = Formula("1-fit_rows_used/fit_rows", dropped.rows / (dropped.rows + used.total))
    rate = Formula("fit_events/fit_rows_used", used.events / used.total)
    lost = Formula("fit_lost_events/fit_lost", ratio(dropped.cases.events, dropped.cases.total))
    error = f"SQRT({rate.text}*(1-{rate.text})*(1/fit_lost+1/fit_rows_used))"
    differs = Formula(
        f"IF(fit_lost>={FEWEST_TO_COMPARE},"
        f"ABS({lost.text}-{rate.text})>{STANDARD_ERRORS_APART}*{error},FALSE)",
        dropped.differ_from(used),
    )
    contrast = live(DROPPED_DIFFER + ".", lost=lost, them="those", event=event, used=rate)
    emptiest = short(next(iter(dropped.by_column), ""))
    words = live(
        "Take care: {share:.0%} of the rows were dropped for blanks, most of them in {name}.{more}",
        share=share,
        name=Formula("INDEX(column_labels,fit_emptiest_column)", emptiest),
        more=either(differs.text, differs.value, contrast, ""),
    )
    serious = f"IF(fit_ok,OR({share.text}>={LARGE_LOSS},{differs.text}),FALSE)"
    return either(serious, share.value >= LARGE_LOSS or differs.value, words, "")
