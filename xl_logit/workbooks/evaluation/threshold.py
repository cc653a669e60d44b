"""The sheet Threshold: what flagging at a threshold does, and what it costs."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from xl_logit.explain.figures import UNDEFINED
from xl_logit.stats.confusion import Confusion, confusion_at
from xl_logit.stats.ranking import Ranking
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
from xl_logit.workbooks.evaluation.unseen import counts_at
from xl_logit.workbooks.kit import (
    Between,
    Book,
    Formula,
    Page,
    SheetColumn,
    Styled,
    sentence,
    styles,
)
from xl_logit.workbooks.labels import short, short_text
from xl_logit.workbooks.sentences import NOTHING

THRESHOLD = styles.NUMBER.but(format="[=0]0%;[<0.01]0.00#%;0.0%")
TOTAL_COST = styles.NUMBER.but(format="[=0]0;[<100]0.00;#,##0", bold=True)
_COUNT_LABELS = (
    "Cases flagged",
    "Events caught (true positives)",
    "False alarms (false positives)",
    "Events missed (false negatives)",
    "Rightly left alone (true negatives)",
)
_COST = Styled("Total cost of mistakes", styles.STRONG)
_UNSEEN_METRICS = ("accuracy", "sensitivity", "precision")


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

    @property
    def current(self) -> bool:
        return self.key == "current"


@dataclass(frozen=True)
class _Outcomes:
    """The cells under one option. `threshold` and `counts` are their addresses."""

    option: _Option
    rows: JudgedRows
    matrix: Confusion
    threshold: str
    counts: list[str]

    def cell(self, content: Any, style: styles.Style, name: str | None = None) -> Styled:
        fill = styles.PALE_BLUE if self.option.current else None
        return Styled(content, style.but(shrink=True, fill=fill), name)

    def count_cells(self, texts: Sequence[str], prefix: str = "") -> Iterator[Styled]:
        if self.option.key == "none":
            texts = ["0", "0", "total_events", "total_non_events"]
        flagged = self._result("+".join(self.counts[:2]), self.matrix.flagged)
        yield self.cell(flagged, self.rows.count_style.but(bold=True))
        for key, text in zip(COUNTS, texts, strict=True):
            kind = self.rows.summing if "SUM" in text else Formula
            name = prefix + key if prefix and self.option.current else None
            count = self._result(text, getattr(self.matrix, key), kind)
            yield self.cell(count, self.rows.count_style, name)

    def metric_cells(self, keys: Collection[str], prefix: str) -> Iterator[Styled]:
        for key, text, style in metrics(self.counts):
            if key in keys:
                name = f"{prefix}_{key}" if self.option.current else None
                yield self.cell(self._result(text, getattr(self.matrix, key)), style, name)

    def cost_cell(self, decision: Decision, prefix: str) -> Styled:
        text = guarded("cost_given", f"cost_fp*{self.counts[1]}+cost_fn*{self.counts[2]}")
        cost = self._result(text, self.matrix.cost(*decision.costs) if decision.costs else NOTHING)
        return self.cell(cost, TOTAL_COST, f"{prefix}_{self.option.key}")

    def _result(self, text: str, value: float | str, kind: type[Formula] = Formula) -> Formula:
        uncertain = self.option.needs_costs or self.rows.ready
        condition = f'{self.threshold}<>"{NOTHING}"' if uncertain else None
        shown = NOTHING if math.isnan(self.option.value) else value
        return kind(guarded(condition, text), shown, UNDEFINED)


def write_threshold(
    book: Book,
    workings: Page,
    rows: JudgedRows,
    decision: Decision,
    curves: Curves,
    cells: EvaluationCells,
) -> None:
    page = book.page("Threshold", [38, 15, 15, 16, 18, 18, 18, 18], landscape=False)
    page.fit_one_page()
    page.title(
        "Where to draw the line",
        f"A case is flagged when its probability is at or above the threshold. {rows.scope}",
    )
    rows.write_notice(page)
    matrix = confusion_at(rows.ranking, decision.threshold)
    left, right = page.split(4, 4)
    _write_inputs(left, decision)
    _write_matrix(left, rows, matrix)
    right.chart(curve_charts.cost(curves, rows), left.row - right.row)
    page.resume(left)
    page.gap(9)
    opening = "On the rows fitted, a" if cells.unseen else "A"
    accuracy = advice.on_accuracy(cells.accuracy, cells.baseline)
    result = sentence(cells.at_threshold(opening), " ", accuracy)
    page.text(rows.remark(result), styles.CALLOUT, lines=2)
    invitation = (
        "Type both costs to see the threshold that they recommend. Until then, the chart counts "
        "each mistake as 1."
    )
    costs = cells.if_costed(cells.expected.cost_advice, invitation)
    page.text(rows.remark(costs), styles.CALLOUT, lines=2)
    page.heading("Thresholds side by side" + ", on the rows fitted" * bool(cells.unseen))
    options = _options(workings, rows, decision)
    thresholds = _write_comparison(page, rows, decision, options)
    page.note(
        "Recommended is the cost of a false alarm divided by the sum of both costs, which is best "
        "when the probabilities are well calibrated. Cheapest here is searched for in these "
        "rows, so it follows their luck. Best balance has the largest sensitivity plus "
        "specificity (Youden)."
    )
    if rows.unseen is not None:
        page.heading("What to expect of as many new cases, from cross-validation")
        _write_unseen(
            page, rows, rows.unseen, decision, dict(zip(thresholds, options, strict=True))
        )
    page.heading("Every threshold")
    page.chart(curve_charts.rates(curves, rows), 13)


def _write_inputs(page: Page, decision: Decision) -> None:
    page.heading("Your choices")
    share, money, cost = Between(0, 1), Between(0), styles.AMOUNT.but(shrink=True)
    hint = "Follows the costs until you type one" if decision.follows_costs else "Such as 30%"
    for label, name, style, rule, note in [
        ("Threshold", "threshold", THRESHOLD.but(bold=True), share, hint),
        ("A second threshold, to compare", "other_threshold", THRESHOLD, share, "From 0% to 100%"),
        ("Cost of a false alarm", "cost_fp", cost, money, "Flagging a non-event"),
        ("Cost of a missed event", "cost_fn", cost, money, "Not flagging an event"),
    ]:
        typed = decision.typed_threshold if name == "threshold" else getattr(decision, name)
        page.field(label, typed, style, name=name, rule=rule, note=note)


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
        look=rows.count_style,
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
) -> list[str]:
    """Returns the cell of each option's threshold."""
    labels = [Styled("Threshold", styles.STRONG), *_COUNT_LABELS, *METRIC_LABELS.values(), _COST]
    columns, thresholds = [SheetColumn("", labels, styles.TEXT)], []
    for place, option in enumerate(options, start=1):
        area = page.sheet.area(page.row + 1, page.left + place, 2 + len(COUNTS))
        threshold, _, *counts = (area[row].local for row in range(len(area)))
        flagged = [rows.total(f"{c}*(probability>={threshold})") for c in ("actual", "(1-actual)")]
        rest = [f"total_events-{counts[0]}", f"total_non_events-{counts[1]}"]
        column = _Outcomes(
            option, rows, confusion_at(rows.ranking, option.value), threshold, counts
        )
        cells = [
            column.cell(option.threshold, THRESHOLD.but(bold=True), option.name),
            *column.count_cells(COUNTS if option.current else [*flagged, *rest]),
            *column.metric_cells(METRIC_LABELS, "model"),
            column.cost_cell(decision, "cost"),
        ]
        columns.append(SheetColumn(option.header, cells))
        thresholds.append(threshold)
    page.table(columns)
    return thresholds


def _write_unseen(
    page: Page, rows: JudgedRows, ranking: Ranking, decision: Decision, options: dict[str, _Option]
) -> None:
    labels = [*_COUNT_LABELS, *(METRIC_LABELS[key] for key in _UNSEEN_METRICS), _COST]
    columns = [SheetColumn("", labels, styles.TEXT)]
    for place, (threshold, option) in enumerate(options.items(), start=1):
        area = page.sheet.area(page.row + 2, page.left + place, len(COUNTS))
        counts = [area[row].local for row in range(len(area))]
        column = _Outcomes(option, rows, confusion_at(ranking, option.value), threshold, counts)
        cells = [
            *column.count_cells(counts_at(threshold), prefix="unseen_"),
            *column.metric_cells(_UNSEEN_METRICS, "unseen"),
            column.cost_cell(decision, "unseen_cost"),
        ]
        columns.append(SheetColumn(option.header, cells))
    page.table(columns)
