"""The Python interface for judging any model's scores. `xl_logit` exports these names."""

from collections.abc import Mapping
from typing import get_args

import pandas as pd

from xl_logit.data.pairing import PairedCases, read_paired
from xl_logit.errors import DataError
from xl_logit.model.performance import Performance, judge
from xl_logit.options import WeightKind, check_choice, check_confidence, check_threshold
from xl_logit.reading.column import Cells, Column
from xl_logit.stats.confusion import Confusion, confusion_at
from xl_logit.stats.roc import AucComparison, AucInterval, area_under_curve
from xl_logit.wording import listing


def auc(actual: Cells, score: Cells, event: object = None, weights: Cells | None = None) -> float:
    """The area under the ROC curve, with ties counted half. Incomplete rows are left out."""
    return area_under_curve(_read(actual, {"score": score}, event, weights).ranking)


def auc_ci(
    actual: Cells,
    score: Cells,
    event: object = None,
    weights: Cells | None = None,
    confidence: float = 0.95,
    *,
    weight_kind: WeightKind | None = None,
) -> AucInterval:
    """The AUC with DeLong's standard error and limits."""
    check_confidence(confidence)
    rows = _read(actual, {"score": score}, event, weights, weight_kind)
    return judge(rows.cases, rows.scores[0], confidence).auc_interval


def compare_aucs(
    actual: Cells,
    score_a: Cells,
    score_b: Cells,
    event: object = None,
    weights: Cells | None = None,
    *,
    weight_kind: WeightKind | None = None,
) -> AucComparison:
    """DeLong's paired test, on the rows that have both scores."""
    scores = {"score_a": score_a, "score_b": score_b}
    return _read(actual, scores, event, weights, weight_kind).comparison()


def confusion(
    actual: Cells,
    probability: Cells,
    threshold: float = 0.5,
    event: object = None,
    weights: Cells | None = None,
) -> Confusion:
    """The four counts and their metrics. A probability equal to the threshold is positive."""
    check_threshold(threshold)
    rows = _read(actual, {"probability": probability}, event, weights, need_both=False)
    return confusion_at(rows.ranking, threshold)


def evaluate(
    actual: Cells,
    probability: Cells,
    event: object = None,
    weights: Cells | None = None,
    confidence: float = 0.95,
    *,
    weight_kind: WeightKind | None = None,
) -> Performance:
    """AUC, thresholds, gains and calibration of probabilities not fitted to these rows."""
    check_confidence(confidence)
    rows = _read(actual, {"probability": probability}, event, weights, weight_kind)
    return judge(rows.cases, rows.scores[0], confidence)


def _read(
    actual: Cells,
    scores: Mapping[str, Cells],
    event: object,
    weights: Cells | None,
    weight_kind: WeightKind | None = None,
    *,
    need_both: bool = True,
) -> PairedCases:
    given = {"actual": actual, **scores} | ({} if weights is None else {"weights": weights})
    _check_aligned(given)
    if weight_kind is not None:
        check_choice("weight_kind", weight_kind, get_args(WeightKind))
    columns = {name: Column(name, cells) for name, cells in given.items()}
    return read_paired(columns, event, need_both=need_both, weight_kind=weight_kind)


def _check_aligned(given: Mapping[str, Cells]) -> None:
    for name, cells in given.items():
        if not pd.api.types.is_list_like(cells) or getattr(cells, "ndim", 1) != 1:
            raise DataError(f"'{name}' must be one column of values: a list, an array or a Series.")
    if len(set(map(len, given.values()))) > 1:
        lengths = listing(f"'{name}' has {len(cells):,}" for name, cells in given.items())
        raise DataError(f"The columns must have the same number of rows, but {lengths}.")
    indexes = [cells.index for cells in given.values() if isinstance(cells, pd.Series)]
    for index in indexes[1:]:
        if not index.equals(indexes[0]) and index.isin(indexes[0]).all():
            raise DataError(
                "The Series hold the same rows in different orders. Put them in one order, or "
                "pass .to_numpy() to pair them by position."
            )
