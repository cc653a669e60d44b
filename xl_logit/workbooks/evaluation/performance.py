"""The sheet Performance: how well the probabilities rank the cases, and whether they are honest."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from xl_logit.explain.figures import UNDEFINED
from xl_logit.explain.quality import explain_calibration, grade
from xl_logit.explain.statistics import CALIBRATION, GAINS, labels_of
from xl_logit.model.performance import Performance
from xl_logit.stats.calibration import brier_score, hosmer_lemeshow
from xl_logit.stats.gains import gains, ks_statistic
from xl_logit.stats.roc import auc_interval
from xl_logit.workbooks.evaluation import advice, bands, curve_charts
from xl_logit.workbooks.evaluation.curves import GROUPS, STEPS, Curves
from xl_logit.workbooks.evaluation.judged_rows import JudgedRows
from xl_logit.workbooks.kit import (
    ArrayFormula,
    Book,
    Chart,
    Formula,
    Page,
    SheetColumn,
    Style,
    sentence,
    styles,
)
from xl_logit.workbooks.sentences import plain_text

CHART_ROWS = 15
_EVENTS = styles.NUMBER.but(format="[<10]0.0;#,##0")
_GROUP = styles.COUNT.but(align="center")


def write_performance(
    book: Book, rows: JudgedRows, curves: Curves, auc: Formula, confidence: Formula
) -> None:
    page = book.page("Performance", [78, 3, *[12] * 6], landscape=False)
    page.fit_one_page()
    unseen = " Gains and calibration are cross-validated." * bool(rows.cross_validated)
    page.title("How good is the model?", rows.scope + unseen)
    rows.write_notice(page)

    judged = rows.fixed or Performance(rows.ranking)
    verdict = grade(judged) if rows.cross_validated else advice.on_ranking(judged)
    said = sentence(verdict, " ", advice.on_gains(judged.ranking))
    page.sheet.make_room(page.row, 28)
    page.text(rows.remark(said), styles.VERDICT)

    source = ", cross-validated" * bool(rows.cross_validated)
    page.heading(f"Gains{source}: what does working down the list achieve?")
    _write_gains(_beside(page, curve_charts.gains(curves, rows)), rows, curves)

    fitted = ", on the rows fitted" * bool(rows.cross_validated)
    page.heading(f"Ranking{fitted}: do events get the higher probabilities?")
    page.text(rows.remark(advice.on_auc(auc)), styles.CALLOUT)
    figures = _beside(page, curve_charts.roc(curves, rows))
    _write_figures(figures, rows, curves, auc, confidence)

    page.heading(f"Calibration{source}: does a probability of 30% come true 30% of the time?")
    if rows.fixed:
        page.text(explain_calibration(rows.fixed), styles.CALLOUT.as_fixed())
    _write_calibration(_beside(page, curve_charts.calibration(curves, rows)), rows, curves)


def _beside(page: Page, chart: Chart) -> Page:
    """Draw the chart on the left, and return the band to its right."""
    page.gap(6)
    left, _, right = page.split(1, 1, 6)
    left.chart(chart, CHART_ROWS)
    page.resume(left)
    return right


def _write_figures(
    page: Page, rows: JudgedRows, curves: Curves, auc: Formula, confidence: Formula
) -> None:
    ranking, given = (rows.exact or rows).ranking, rows.sampled or rows.exact
    if given:
        interval = replace(given, confidence=confidence.value).auc_interval
    else:
        interval = auc_interval(ranking, confidence.value)
    level = sentence(plain_text(f"100*{confidence.text}", 100 * confidence.value), "%")
    margin = f"NORMSINV(0.5+{confidence.text}/2)*auc_std_error"
    rate = ranking.total_events / ranking.total

    def show(label: Any, name: str, formula: Any, style: Style = styles.DECIMAL_3) -> None:
        style = style if isinstance(formula, Formula) else style.as_fixed()
        ruled = style.but(underline=styles.RULE, shrink=True)
        lettering = styles.TEXT.but(bold=style.bold, underline=styles.RULE)
        page.field(label, formula, ruled, name=name, label_style=lettering, label_span=5)

    def spread(text: str, value: float) -> Formula:
        few = "NOT(ISNUMBER(auc_std_error))" if given else "MIN(total_events,total_non_events)<2"
        return rows.figure(f'IF({few},"{UNDEFINED}",{text})', value)

    def of_rows(text: str, value: float, kind: type[Formula] = Formula) -> Formula | float:
        return value if rows.exact else rows.figure(text, value, kind)

    area = of_rows(bands.area_formula(rows), interval.auc)
    show("Area under the ROC curve (AUC)", auc.text, area, styles.DECIMAL_3.but(bold=True, size=13))
    low, high = f"MAX(0,{auc.text}-{margin})", f"MIN(1,{auc.text}+{margin})"
    show(sentence("Lower ", level, " limit (DeLong)"), "auc_low", spread(low, interval.low))
    show(sentence("Upper ", level, " limit (DeLong)"), "auc_high", spread(high, interval.high))
    if given:
        label = "Standard error" + ", for the way of sampling" * bool(rows.sampled)
        show(label, "auc_std_error", _defined(interval.std_error), styles.DECIMAL_4.as_fixed())
    else:
        error = spread(f"SQRT({bands.variance_formula(rows)})", interval.std_error)
        show("Standard error", "auc_std_error", error, styles.DECIMAL_4)
    if rows.cross_validated:
        label, fixed = "AUC cross-validated (fixed, from Python)", styles.DECIMAL_3.as_fixed()
        show(label, "auc_cross_validated", rows.cross_validated.auc, fixed)
    widest = of_rows(bands.KS, ks_statistic(ranking), ArrayFormula)
    show("Widest gap between the curve and guessing (KS)", "ks_statistic", widest)
    squares = rows.total(_squared("actual-probability"))
    brier = of_rows(f"{squares}/total_cases", brier_score(ranking), rows.summing)
    show("Brier score: mean squared error, lower is better", "brier_score", brier, styles.DECIMAL_4)
    flat = rows.figure("total_events*total_non_events/total_cases^2", rate * (1 - rate))
    show(
        "Brier score of giving every case the event rate", "brier_baseline", flat, styles.DECIMAL_4
    )
    which = ", cross-validated" if rows.cross_validated else " (Hosmer-Lemeshow)"
    label = f"Calibration test{which}, p-value"
    if rows.fixed:
        p_value = _defined(rows.fixed.hosmer_lemeshow.p_value)
        show(label, "calibration_p", p_value, styles.P_VALUE.as_fixed())
    else:
        show(label, "calibration_p", _test(rows, curves), styles.P_VALUE)
    page.gap()
    page.block(
        "Each point of the curve is one threshold. The nearer it runs to the top left corner, the "
        "more events are caught for each false alarm. A calibration p-value under 0.05 suggests "
        "that the probabilities are off, but with many rows even a harmless gap gives one.",
        styles.NOTE,
    )


def _defined(figure: float) -> float | str:
    return figure if math.isfinite(figure) else UNDEFINED


def _test(rows: JudgedRows, curves: Curves) -> Formula:
    groups, lost = curves.groups, 2 if rows.fitted_here else 0
    gaps = _squared(f"{groups['observed']}-{groups['expected']}")
    variance = f"{groups['expected']}*(1-{groups['predicted_rate']})"
    squares = f"{gaps}/IF({variance}>1E-200,{variance},1E-200)"
    statistic = f"MIN(SUM(({groups['group']}<=rank_groups)*{squares}),10000)"
    text = f'IF(rank_groups<={lost},"{UNDEFINED}",CHIDIST({statistic},rank_groups-{lost}))'
    test = hosmer_lemeshow(curves.calibration, fitted_here=rows.fitted_here)
    return rows.figure(text, test.p_value, ArrayFormula)


def _write_gains(page: Page, rows: JudgedRows, curves: Curves) -> None:
    table, caught = gains((rows.fixed or rows).ranking, GROUPS), curves.gains

    def caught_by(decile: str) -> str:
        return f"INDEX({caught},1+{STEPS // GROUPS}*{decile})"

    before = caught_by("([@decile]-1)")
    events = f"total_events*([@gains_caught]-{before})"
    shown = events
    if rows.count_style is styles.COUNT:
        # Rounding the running total gives whole events that still add up.
        ends = (f"ROUND(ROUND(total_events*{share},6),0)" for share in ("[@gains_caught]", before))
        so_far = np.floor(table.events.cumsum().round(6) + 0.5)
        shown, table = "-".join(ends), replace(table, events=np.diff(so_far, prepend=0))
    formulas = {
        "events": (shown, rows.count_style.but(shrink=True), None),
        "event_rate": (f"{events}*{GROUPS}/total_cases", styles.PERCENT, None),
        "lift": (f"{events}*{GROUPS}/total_events", styles.DECIMAL_2, "gains_lift"),
        "share_of_events": (caught_by("[@decile]"), styles.PERCENT, "gains_caught"),
        "cumulative_lift": (f"[@gains_caught]*{GROUPS}/[@decile]", styles.DECIMAL_2, None),
    }
    columns = [SheetColumn("Tenth", np.arange(1, GROUPS + 1), _GROUP, key="decile")]
    for key, header in labels_of(GAINS, "sheet").items():
        text, style, name = formulas[key]
        look = style.as_fixed() if rows.fixed else style
        columns.append(SheetColumn(header, rows.figure(text, getattr(table, key)), look, key, name))
    page.table(columns)
    page.block(
        "Tenth 1 has the highest probabilities. Lift is the event rate over the overall rate. "
        "Tied cases are shared between tenths.",
        styles.NOTE,
    )


def _write_calibration(page: Page, rows: JudgedRows, curves: Curves) -> None:
    table = curves.calibration
    looks = {
        "group": _GROUP,
        "cases": styles.COUNT,
        "expected": _EVENTS,
        "observed": _EVENTS if (table.observed % 1).any() else styles.COUNT,
    }
    columns = []
    for key, header in {"group": "Group", **labels_of(CALIBRATION, "sheet")}.items():
        style = looks.get(key, styles.PERCENT).but(shrink=True)
        if rows.fixed:
            cells = np.arange(len(table.cases)) + 1 if key == "group" else getattr(table, key)
            columns.append(SheetColumn(header, cells, style.as_fixed(), name=f"calibration_{key}"))
        else:
            columns.append(
                SheetColumn(header, _in_use(curves, key), style, name=f"calibration_{key}")
            )
    page.table(columns)
    page.block(
        "Cases with the same probability stay together, so there may be fewer than ten groups.",
        styles.NOTE,
    )


def _in_use(curves: Curves, key: str) -> Formula:
    """A column of the calibration groups, blank past the last."""
    used, source = np.arange(GROUPS) < len(curves.calibration.cases), curves.groups[key]
    text = f'IF(Curves!{curves.groups["group"][0].local}>rank_groups,"",Curves!{source[0].local})'
    return Formula(text, np.where(used, source.values, math.nan), "")


def _squared(expression: str) -> str:
    """LibreOffice's ^ gives an error where the result is too small to hold."""
    return f"({expression})*({expression})"
