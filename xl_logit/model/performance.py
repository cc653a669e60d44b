"""How well a set of probabilities matches what happened."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from scipy.special import expit, logit

from xl_logit.arrays import Floats
from xl_logit.data.cases import Cases
from xl_logit.stats.calibration import (
    Calibration,
    brier_score,
    calibration,
    hosmer_lemeshow,
    mean_design_effect,
)
from xl_logit.stats.confusion import Confusion, confusion_at
from xl_logit.stats.distributions import ChiSquareTest, ratio
from xl_logit.stats.gains import Gains, gains, ks_statistic
from xl_logit.stats.intercept import prior_shift
from xl_logit.stats.ranking import Ranking, rank
from xl_logit.stats.roc import AucInterval, area_under_curve, auc_interval, sampled_auc_interval
from xl_logit.stats.thresholds import cheapest_threshold, youden_threshold


@dataclass(frozen=True)
class Drawn:
    """Cases as they were sampled, with probabilities that suit their own event rate."""

    cases: Cases
    probability: Floats

    @cached_property
    def ranking(self) -> Ranking:
        cases = self.cases
        counted = cases.sampling_weights is None
        return rank(cases.actual, self.probability, cases.weights, counted=counted)

    def auc_interval(self, confidence: float) -> AucInterval:
        if (sampling := self.cases.sampling) is None:
            return auc_interval(self.ranking, confidence)
        return sampled_auc_interval(self.cases.actual, self.probability, sampling, confidence)

    def hosmer_lemeshow(self, *, fitted_here: bool) -> ChiSquareTest:
        """Over the mean design effect (Rao and Scott 1981)."""
        table, cases = calibration(self.ranking), self.cases
        test = hosmer_lemeshow(table, fitted_here=fitted_here)
        if cases.sampling is None:
            return test
        effect = mean_design_effect(table, cases.actual, self.probability, cases.sampling)
        return replace(test, chi_square=ratio(test.chi_square, effect))


@dataclass(frozen=True)
class Performance:
    """`fitted_here` means that the model was fitted to these very cases, which flatters it.

    Limits and tests come from `drawn` where the ranking does not count independent cases.
    """

    ranking: Ranking
    confidence: float = 0.95
    fitted_here: bool = False
    drawn: Drawn | None = None
    population_rate: float | None = None

    @property
    def has_both_outcomes(self) -> bool:
        """Without both, the AUC and KS are NaN, and there are no gains to speak of."""
        return 0 < self.ranking.total_events < self.ranking.total

    @cached_property
    def auc_interval(self) -> AucInterval:
        if not self.has_both_outcomes:
            return AucInterval(math.nan, math.nan, math.nan, math.nan)
        if self.drawn:
            return self.drawn.auc_interval(self.confidence)
        return auc_interval(self.ranking, self.confidence)

    @property
    def auc(self) -> float:
        return area_under_curve(self.ranking)

    @property
    def brier_score(self) -> float:
        return brier_score(self.ranking)

    @property
    def ks(self) -> float:
        return ks_statistic(self.ranking) if self.has_both_outcomes else math.nan

    @property
    def gains(self) -> Gains:
        return gains(self.ranking)

    @cached_property
    def calibration(self) -> Calibration:
        return calibration(self.ranking)

    @cached_property
    def hosmer_lemeshow(self) -> ChiSquareTest:
        if self.drawn:
            return self.drawn.hosmer_lemeshow(fitted_here=self.fitted_here)
        return hosmer_lemeshow(self.calibration, fitted_here=self.fitted_here)

    @property
    def youden_threshold(self) -> float:
        return youden_threshold(self.ranking)

    def cheapest_threshold(self, cost_fp: float, cost_fn: float) -> float:
        return cheapest_threshold(self.ranking, cost_fp, cost_fn)

    def confusion(self, threshold: float = 0.5) -> Confusion:
        return confusion_at(self.ranking, threshold)


def judge(
    cases: Cases,
    probability: Floats,
    confidence: float = 0.95,
    population_rate: float | None = None,
    *,
    fitted_here: bool = False,
) -> Performance:
    """With a `population_rate`, the probabilities are the population's, and so is each figure."""
    judged = cases.at_rate(population_rate)
    counted = judged.sampling_weights is None
    ranking = rank(cases.actual, probability, judged.full_weights, counted=counted)
    if judged is not cases:
        probability = expit(logit(probability) - prior_shift(cases.rate, population_rate))
    drawn = None if counted and cases.clusters is None else Drawn(cases, probability)
    return Performance(ranking, confidence, fitted_here, drawn, population_rate)
