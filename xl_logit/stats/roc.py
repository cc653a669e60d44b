"""The ROC curve, the area under it, and DeLong's variance (DeLong et al. 1988).

Every function here needs at least one event and one non-event.
"""

import math
from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.stats.distributions import critical_z, ratio, two_sided_p
from xl_logit.stats.ranking import Ranking, rank
from xl_logit.stats.sampling import Sampling
from xl_logit.stats.threads import one_blas_thread
from xl_logit.stats.thresholds import cut_offs


@dataclass(frozen=True)
class RocCurve:
    """One point for each cut-off, from flagging none (0, 0) to flagging all (1, 1)."""

    thresholds: Floats
    false_positive_rate: Floats
    sensitivity: Floats


@dataclass(frozen=True)
class AucInterval:
    """The limits stay within 0 and 1. They are NaN when a class has only one case."""

    auc: float
    std_error: float
    low: float
    high: float


@dataclass(frozen=True)
class AucComparison:
    """`difference`, with its limits `low` and `high`, is the first AUC less the second."""

    auc_a: float
    auc_b: float
    difference: float
    std_error: float
    low: float
    high: float
    z: float
    p_value: float


def roc_curve(ranking: Ranking) -> RocCurve:
    return RocCurve(
        cut_offs(ranking),
        ranking.false_positives / ranking.total_non_events,
        ranking.true_positives / ranking.total_events,
    )


def area_under_curve(ranking: Ranking) -> float:
    """The chance that an event outscores a non-event, with ties counted half."""
    events_above = ranking.true_positives[:-1] + ranking.events / 2
    pairs = ranking.total_events * ranking.total_non_events
    return ratio(float(ranking.non_events @ events_above), pairs)


@one_blas_thread()
def auc_interval(ranking: Ranking, confidence: float = 0.95) -> AucInterval:
    auc = area_under_curve(ranking)
    of_events, of_non_events = _placements(ranking)
    std_error = math.sqrt(
        _variance_of_mean(of_events - auc, ranking.events)
        + _variance_of_mean(of_non_events - auc, ranking.non_events)
    )
    return _interval(auc, std_error, confidence)


@one_blas_thread()
def sampled_auc_interval(
    actual: Flags, score: Floats, sampling: Sampling, confidence: float = 0.95
) -> AucInterval:
    """DeLong's placements, summed within each unit that was drawn (Obuchowski 1997)."""
    auc, placements = _auc_and_row_placements(actual, score, sampling.weights)
    return _interval(
        auc, _std_error(placements - auc, actual, sampling.weights, sampling), confidence
    )


def compare_aucs(
    actual: Flags,
    score_a: Floats,
    score_b: Floats,
    weights: Floats | None = None,
    confidence: float = 0.95,
    sampling: Sampling | None = None,
) -> AucComparison:
    """DeLong's paired test of two scores for the same cases."""
    cases = np.ones(len(actual)) if weights is None else weights
    counted = cases > 0
    actual, cases = actual[counted], cases[counted]
    auc_a, placements_a = _auc_and_row_placements(actual, score_a[counted], cases)
    auc_b, placements_b = _auc_and_row_placements(actual, score_b[counted], cases)
    difference = auc_a - auc_b
    deviations = placements_a - placements_b - difference
    std_error = _std_error(deviations, actual, cases, sampling)
    z = ratio(difference, std_error) if difference else 0.0
    margin = critical_z(confidence) * std_error
    low, high = difference - margin, difference + margin
    return AucComparison(auc_a, auc_b, difference, std_error, low, high, z, two_sided_p(z))


def _interval(auc: float, std_error: float, confidence: float) -> AucInterval:
    margin = critical_z(confidence) * std_error
    low, high = np.clip([auc - margin, auc + margin], 0, 1).tolist()
    return AucInterval(auc, std_error, low, high)


def _std_error(
    deviations: Floats, actual: Flags, cases: Floats, sampling: Sampling | None
) -> float:
    """Of the sum of the two classes' mean deviations."""
    classes = cases * actual, cases * ~actual
    if sampling is None:
        return math.sqrt(sum(_variance_of_mean(deviations, counts) for counts in classes))
    if min(map(np.count_nonzero, classes)) < 2:
        return math.nan
    sizes = np.where(actual, classes[0].sum(), classes[1].sum())
    return math.sqrt(sampling.variance_of_total(deviations / sizes))


def _placements(ranking: Ranking) -> tuple[Floats, Floats]:
    """At each score: the share of non-events below it, and the share of events above it."""
    non_events_above = ranking.false_positives[:-1] + ranking.non_events / 2
    events_above = ranking.true_positives[:-1] + ranking.events / 2
    return 1 - non_events_above / ranking.total_non_events, events_above / ranking.total_events


def _auc_and_row_placements(actual: Flags, score: Floats, cases: Floats) -> tuple[float, Floats]:
    ranking = rank(actual, score, cases)
    of_events, of_non_events = _placements(ranking)
    position = np.searchsorted(-ranking.scores, -score)
    return area_under_curve(ranking), np.where(actual, of_events[position], of_non_events[position])


def _variance_of_mean(deviations: Floats, counts: Floats) -> float:
    total = counts.sum()
    return ratio(float(counts @ np.square(deviations)), total * (total - 1))
