"""The sheet Threshold: what flagging at a threshold does, and what it costs."""

import math
from dataclasses import dataclass
from typing import Any

from xl_logit.explain.figures import UNDEFINED
from xl_logit.stats.confusion import Confusion, confusion_at
from xl_logit.stats.thresholds import recommended_threshold
from xl_logit.workbooks.evaluation import advice, curve_charts
from xl_logit.workbooks.evaluation.advice import EvaluationCells
from xl_logit.workbooks.evaluation.bands import write_search
from xl_logit.workbooks.evaluation.curves import Curves
from xl_logit.workbooks.evaluation.judged_rows import Decision, JudgedRows
from xl_logit.workbooks.evaluation.matrix import (
    COUNTS,
    METRIC_LABELS,
    guarded,
    metrics,
    write_matrix,
)
from xl_logit.workbooks.kit import Between, Book, Formula, Page, sentence, styles
from xl_logit.workbooks.kit.table import SheetColumn, Styled
from xl_logit.workbooks.labels import short, short_text
from xl_logit.workbooks.sentences import NOTHING

THRESHOLD = styles.NUMBER.but(format="[<0.01]0.00####;0.00##")
_TOTAL_COST = styles.NUMBER.but(format="[=0]0;[<100]0.00;#,##0", bold=True)
_COUNT_LABELS = (
    "Events caught (true positives)",
    "False alarms (false positives)",
    "Events missed (false negatives)",
    "Rightly left alone (true negatives)",
)


@dataclass(frozen=True)
class _Option:
    """One column of the comparison."""

    key: str
    header: str
    threshold: Formula
    value: float
    """NaN when there is no such threshold yet."""
    name: str | None = None
    needs_costs: bool = False


def write_threshold(
    book: Book,
    workings: Page,
    rows: JudgedRows,
    decision: Decision,
    curves: Curves,
    cells: EvaluationCells,
) -> None:
    page = book.page("Threshold", [37, 12.5, 12.5, 15, 14, 13, 13, 13], landscape=False)
    page.fit_one_page()
    page.title(
        "Where to draw the line",
        f"A case is flagged when its probability is at or above the threshold. {rows.scope}",
    )
    rows.write_notice(page)
    matrix = confusion_at(rows.ranking, decision.threshold)
    inputs, counts = page.split(4, 4)
    _write_inputs(inputs, decision)
    _write_matrix(counts, rows, matrix)
    page.resume(inputs, counts)
    page.gap(9)
    result = sentence(cells.at_threshold(), " ", advice.on_accuracy(cells.accuracy, cells.baseline))
    page.text(rows.remark(result), styles.CALLOUT, lines=2)
    invitation = "Type both costs to see the threshold that they recommend."
    costs = cells.if_costed(cells.cost_advice, invitation)
    page.text(rows.remark(costs), styles.CALLOUT, lines=3)
    page.heading("Thresholds side by side")
    _write_comparison(page, rows, decision, _options(workings, rows, decision))
    page.note(
        "Recommended is the cost of a false alarm divided by the sum of both costs, which is best "
        "when the probabilities are well calibrated. Cheapest here is searched for in these "
        "rows, so it follows their luck. Best balance has the largest sensitivity plus "
        "specificity (Youden)."
    )
    page.heading("Every threshold")
    left, right = page.split(3, 5)
    left.chart(curve_charts.cost(curves))
    right.chart(curve_charts.rates(curves))
    page.resume(left, right)
    unpriced = "Until both costs are typed, the cost chart counts each mistake as 1."
    page.note(cells.if_costed("", unpriced))


def _write_inputs(page: Page, decision: Decision) -> None:
    page.heading("Your choices")
    share, money, cost = Between(0, 1), Between(0), styles.AMOUNT.but(shrink=True)
    for label, name, style, rule, note in [
        ("Threshold", "threshold", THRESHOLD.but(bold=True), share, "From 0 to 1"),
        ("A second threshold, to compare", "other_threshold", THRESHOLD, share, "From 0 to 1"),
        ("Cost of a false alarm", "cost_fp", cost, money, "Flagging a non-event"),
        ("Cost of a missed event", "cost_fn", cost, money, "Not flagging an event"),
    ]:
        page.field(label, getattr(decision, name), style, name=name, rule=rule, note=note)


def _write_matrix(page: Page, rows: JudgedRows, matrix: Confusion) -> None:
    page.heading("Confusion matrix at your threshold")
    write_matrix(
        page,
        matrix,
        (
            Formula(short_text("non_event_label"), short(rows.non_event)),
            Formula(short_text("event_label"), short(rows.event)),
        ),
        lambda predicted, actual, count: rows.figure(rows.count(predicted, actual), count),
    )


def _options(workings: Page, rows: JudgedRows, decision: Decision) -> list[_Option]:
    ranking, costs = rows.ranking, decision.prices
    usable = "AND(COUNT(cost_fp,cost_fn)=2,MIN(cost_fp,cost_fn)>=0,SUM(cost_fp,cost_fn)>0)"
    for name, formula in {
        "cost_given": Formula(usable, decision.costs is not None),
        "cost_of_alarm": Formula("IF(cost_given,cost_fp,1)", costs[0]),
        "cost_of_miss": Formula("IF(cost_given,cost_fn,1)", costs[1]),
    }.items():
        workings.field(name, formula, name=name, label_span=2)
    cheapest = write_search(workings, rows, "cheapest", ("cost_of_alarm", "cost_of_miss"), costs)
    classes = (ranking.total_events, ranking.total_non_events)
    youden = write_search(workings, rows, "youden", ("total_events", "total_non_events"), classes)
    recommended = rows.figure("cost_fp/(cost_fp+cost_fn)", recommended_threshold(*costs))

    def costed(key: str, header: str, formula: Formula) -> _Option:
        value = formula.value if decision.costs else math.nan
        shown = Formula(guarded("cost_given", formula.text), value, NOTHING)
        return _Option(key, header, shown, value, f"{key}_threshold", needs_costs=True)

    def plain(key: str, header: str, text: str, value: float) -> _Option:
        return _Option(key, header, rows.figure(text, value), value)

    return [
        plain("current", "Your\nthreshold", "SUM(threshold)", decision.threshold),
        plain("other", "Second\nthreshold", "SUM(other_threshold)", decision.other_threshold),
        costed("recommended", "Recommended\nby costs", recommended),
        costed("cheapest", "Cheapest\nhere", cheapest),
        _Option("youden", "Best\nbalance", youden, youden.value, "youden_threshold"),
        plain("all", "Flag\neveryone", "0", 0),
        _Option("none", "Flag\nno one", rows.figure('"none"', "none"), math.inf),
    ]


def _write_comparison(
    page: Page, rows: JudgedRows, decision: Decision, options: list[_Option]
) -> None:
    labels = [
        Styled("Threshold", styles.STRONG),
        *_COUNT_LABELS,
        *METRIC_LABELS,
        Styled("Total cost of mistakes", styles.STRONG),
    ]
    columns = [SheetColumn("", labels, styles.TEXT)]
    for place, option in enumerate(options, start=1):
        cells = page.sheet.area(page.row + 1, page.left + place, 1 + len(COUNTS))
        threshold, *counts = (cells[row].local for row in range(len(cells)))
        columns.append(
            SheetColumn(option.header, _cells(option, rows, decision, threshold, counts))
        )
    page.table(columns)


def _cells(
    option: _Option, rows: JudgedRows, decision: Decision, threshold: str, counts: list[str]
) -> list[Styled]:
    known = not math.isnan(option.value)
    matrix, current = confusion_at(rows.ranking, option.value), option.key == "current"
    condition = f'{threshold}<>"{NOTHING}"' if option.needs_costs or rows.ready else None

    def cell(content: Any, style: styles.Style, name: str | None = None) -> Styled:
        return Styled(
            content, style.but(shrink=True, fill=styles.PALE_BLUE if current else None), name
        )

    def result(text: str, value: float | str, kind: type[Formula] = Formula) -> Formula:
        return kind(guarded(condition, text), value if known else NOTHING, UNDEFINED)

    flagged = [
        rows.total(f"{cases}*(probability>={threshold})") for cases in ("actual", "(1-actual)")
    ]
    if option.key == "none":
        flagged = ["0", "0"]
    texts = [*flagged, f"total_events-{counts[0]}", f"total_non_events-{counts[1]}"]
    cells = [cell(option.threshold, THRESHOLD.but(bold=True), option.name)]
    for name, text in zip(COUNTS, COUNTS if current else texts, strict=True):
        kind = rows.summing if text in flagged else Formula
        cells.append(cell(result(text, getattr(matrix, name), kind), styles.COUNT))
    for key, text, style in metrics(counts):
        figure = result(text, getattr(matrix, key))
        cells.append(cell(figure, style, f"model_{key}" if current else None))
    cost = result(
        guarded("cost_given", f"cost_fp*{counts[1]}+cost_fn*{counts[2]}"),
        matrix.cost(*decision.costs) if decision.costs else NOTHING,
    )
    return [*cells, cell(cost, _TOTAL_COST, f"cost_{option.key}")]
