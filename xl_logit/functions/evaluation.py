"""The tables that say how well scores tell events from non-events."""

import math
from typing import Any

from xl_logit.data.pairing import PairedCases, read_paired
from xl_logit.explain.quality import auc_note, explain_accuracy, explain_comparison
from xl_logit.explain.statistics import CALIBRATION, DECISIONS, GAINS, by_label, matrix_rows
from xl_logit.functions.alignment import aligned
from xl_logit.functions.arguments import number, optional_number, single
from xl_logit.functions.counts import EVENT_IS, read_confusion
from xl_logit.functions.ranges import optional_column, required
from xl_logit.functions.returned import Rows, limit_headers, shortened, table, table_of_columns
from xl_logit.model.performance import judge
from xl_logit.options import check_confidence, check_costs, check_threshold
from xl_logit.stats.calibration import calibration
from xl_logit.stats.confusion import confusion_at
from xl_logit.stats.gains import gains
from xl_logit.stats.roc import area_under_curve, roc_curve
from xl_logit.stats.thresholds import cheapest_threshold, youden_threshold

MOST_GROUPS = 1_000
_LONGEST_LABEL = 100


def confusion_table(
    actual: Any, probability: Any, threshold: Any, event: Any, weights: Any
) -> Rows:
    cut_off = number("threshold", threshold, 0.5)
    check_threshold(cut_off)
    rows = _scored(actual, {"probability": probability}, event, weights, need_both=False)
    counts = confusion_at(rows.ranking, cut_off)
    yes, no = (
        shortened(label, longest=_LONGEST_LABEL)
        for label in (rows.outcome.event, rows.outcome.non_event)
    )
    header, *body = matrix_rows(counts, no, yes, corner=_rows_note(rows))
    return table(header, body)


def metrics_table(matrix: Any) -> Rows:
    counts = read_confusion(matrix)
    rows = []
    for item in DECISIONS:
        value = item.of(counts)
        note = "Undefined: it would be 0/0." if math.isnan(value) else item.meaning
        rows.append([item.label, value, note])
    if counts.total:
        rows[0][2] = explain_accuracy(counts)
    return table(["Metric", "Value", "Note"], rows)


def auc(actual: Any, score: Any, event: Any, weights: Any) -> float:
    return area_under_curve(_scored(actual, {"score": score}, event, weights).ranking)


def best_threshold(
    actual: Any, probability: Any, cost_fp: Any, cost_fn: Any, event: Any, weights: Any
) -> float:
    false_alarm, miss = optional_number("cost_fp", cost_fp), optional_number("cost_fn", cost_fn)
    check_costs(false_alarm, miss)
    ranking = _scored(actual, {"probability": probability}, event, weights).ranking
    if false_alarm is None or miss is None:
        return youden_threshold(ranking)
    return cheapest_threshold(ranking, false_alarm, miss)


def interval_table(actual: Any, score: Any, event: Any, weights: Any, confidence: Any) -> Rows:
    level = number("confidence", confidence, 0.95)
    check_confidence(level)
    rows = _scored(actual, {"score": score}, event, weights)
    found = judge(rows.cases, rows.scores[0], level).auc_interval
    note = f"{_rows_note(rows)}.{_weights_note(rows)} {auc_note(found.auc)}".strip()
    return table(
        ["AUC", "Std. error", *limit_headers(level), "Note"],
        [[found.auc, found.std_error, found.low, found.high, note]],
    )


def roc_table(actual: Any, score: Any, event: Any, weights: Any) -> Rows:
    curve = roc_curve(_scored(actual, {"score": score}, event, weights).ranking)
    return table_of_columns(
        {
            "Threshold": curve.thresholds,
            "False positive rate": curve.false_positive_rate,
            "Sensitivity": curve.sensitivity,
        }
    )


def gains_table(actual: Any, score: Any, event: Any, weights: Any, groups: Any) -> Rows:
    found = gains(_scored(actual, {"score": score}, event, weights).ranking, _groups(groups))
    return table_of_columns(by_label(GAINS, found, "function"))


def calibration_table(actual: Any, probability: Any, event: Any, weights: Any, groups: Any) -> Rows:
    ranking = _scored(actual, {"probability": probability}, event, weights).ranking
    found = calibration(ranking, _groups(groups))
    return table_of_columns(by_label(CALIBRATION, found, "function"))


def comparison_table(actual: Any, score_a: Any, score_b: Any, event: Any, weights: Any) -> Rows:
    rows = _scored(actual, {"score_a": score_a, "score_b": score_b}, event, weights)
    found = rows.comparison()
    return table(
        [
            "AUC A",
            "AUC B",
            "Difference",
            "Std. error",
            "z",
            "p-value",
            *limit_headers(0.95),
            "Note",
        ],
        [
            [
                *(found.auc_a, found.auc_b, found.difference, found.std_error),
                *(found.z, found.p_value, found.low, found.high),
                f"{_rows_note(rows)}.{_weights_note(rows)} {explain_comparison(found)}",
            ]
        ],
    )


def _scored(
    actual: Any, scores: dict[str, Any], event: Any, weights: Any, *, need_both: bool = True
) -> PairedCases:
    """`scores` are by argument name."""
    named = {"actual": actual, **scores}
    blocks = [required(name, cells).as_column() for name, cells in named.items()]
    bodies, rows = aligned(*blocks, *optional_column("weights", weights))
    columns = {body.block.name: body.columns(rows, body.block.name)[0] for body in bodies}
    return read_paired(columns, single("event", event), need_both=need_both)


def _rows_note(rows: PairedCases) -> str:
    left_out = f"; rows left out: {rows.left_out}" if rows.left_out else ""
    return f"{EVENT_IS}{shortened(rows.outcome.event, longest=_LONGEST_LABEL)}{left_out}"


def _weights_note(rows: PairedCases) -> str:
    return "" if rows.cases.sampling is None else " The weights are taken as sampling weights."


def _groups(groups: Any) -> int:
    wanted = f"a whole number from 2 to {MOST_GROUPS:,}"
    return int(number("groups", groups, 10, wanted, lambda n: n % 1 == 0 and 2 <= n <= MOST_GROUPS))
