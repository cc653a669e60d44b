"""Whether probabilities mean what they say."""

from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.stats.distributions import ChiSquareTest
from xl_logit.stats.ranking import Ranking
from xl_logit.stats.sampling import Sampling

# Sums of fractions are rounded, and that must not move a case to the next bin.
_SLACK = 1e-9


@dataclass(frozen=True)
class Calibration:
    """One entry for each bin, lowest probabilities first. A bin includes its `highest`."""

    lowest: Floats
    highest: Floats
    cases: Floats
    expected: Floats
    observed: Floats

    @property
    def predicted_rate(self) -> Floats:
        return self.expected / self.cases

    @property
    def observed_rate(self) -> Floats:
        return self.observed / self.cases

    @property
    def rates(self) -> tuple[float, float]:
        """Predicted and observed, over all the bins."""
        total = self.cases.sum()
        return float(self.expected.sum() / total), float(self.observed.sum() / total)


def calibration(ranking: Ranking, bins: int = 10) -> Calibration:
    """Bins of about equal numbers of cases. Ties share a bin."""
    scores, events = ranking.scores[::-1], ranking.events[::-1]
    cases = events + ranking.non_events[::-1]
    ends = np.unique(np.searchsorted(np.cumsum(cases), _last_ranks(ranking, bins)))
    starts = np.append(0, ends[:-1] + 1)
    return Calibration(
        lowest=scores[starts],
        highest=scores[ends],
        cases=np.add.reduceat(cases, starts),
        expected=np.add.reduceat(cases * scores, starts),
        observed=np.add.reduceat(events, starts),
    )


def _last_ranks(ranking: Ranking, bins: int) -> list[float]:
    """Bin k ends at rank 1 + floor((n - 1) k / bins), or at k / bins of the sampling weights."""
    if ranking.counted:
        return [1 + (ranking.total - 1) * k // bins for k in range(1, bins + 1)]
    return [ranking.total * (k / bins - _SLACK) for k in range(1, bins + 1)]


def mean_design_effect(
    table: Calibration, actual: Flags, probability: Floats, sampling: Sampling
) -> float:
    """Over the bins: the variance of observed less expected, over what it would be for counts."""
    bins, residuals = np.searchsorted(table.highest, probability), actual - probability
    effects = []
    for place in range(len(table.cases)):
        own = residuals * (bins == place)
        if plain := sampling.weights @ np.square(own):
            effects.append(sampling.variance_of_total(own) / plain)
    return float(np.mean(effects)) if effects else 1.0


def hosmer_lemeshow(table: Calibration, *, fitted_here: bool = True) -> ChiSquareTest:
    """Hosmer and Lemeshow (1980). Rows that the model was fitted to cost two degrees of freedom."""
    squared_gaps = np.square(table.observed - table.expected)
    variances = np.maximum(table.expected * (1 - table.predicted_rate), 1e-200)
    degrees_of_freedom = len(table.cases) - (2 if fitted_here else 0)
    return ChiSquareTest(float((squared_gaps / variances).sum()), max(degrees_of_freedom, 0))


def brier_score(ranking: Ranking) -> float:
    """The mean squared gap between probability and outcome."""
    errors = ranking.events @ np.square(1 - ranking.scores)
    return float(errors + ranking.non_events @ np.square(ranking.scores)) / ranking.total


def tjur_r_squared(ranking: Ranking) -> float:
    """The mean probability of events less that of non-events (Tjur 2009)."""
    of_events = ranking.events @ ranking.scores / ranking.total_events
    return float(of_events - ranking.non_events @ ranking.scores / ranking.total_non_events)
