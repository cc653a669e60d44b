"""The confusion matrix and its metrics. A metric of 0/0 is NaN."""

import math
from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.stats.distributions import ratio
from xl_logit.stats.ranking import Ranking, as_count


@dataclass(frozen=True)
class Confusion:
    true_positives: float
    false_positives: float
    false_negatives: float
    true_negatives: float

    @property
    def events(self) -> float:
        return self.true_positives + self.false_negatives

    @property
    def non_events(self) -> float:
        return self.true_negatives + self.false_positives

    @property
    def flagged(self) -> float:
        return self.true_positives + self.false_positives

    @property
    def total(self) -> float:
        return self.events + self.non_events

    @property
    def accuracy(self) -> float:
        return ratio(self.true_positives + self.true_negatives, self.total)

    @property
    def baseline(self) -> float:
        """The accuracy of always guessing the larger class."""
        return ratio(max(self.events, self.non_events), self.total)

    @property
    def sensitivity(self) -> float:
        return ratio(self.true_positives, self.events)

    @property
    def specificity(self) -> float:
        return ratio(self.true_negatives, self.non_events)

    @property
    def precision(self) -> float:
        return ratio(self.true_positives, self.flagged)

    @property
    def npv(self) -> float:
        """Negative predictive value: the share of unflagged cases that are non-events."""
        return ratio(self.true_negatives, self.total - self.flagged)

    @property
    def f1(self) -> float:
        return ratio(2 * self.true_positives, self.flagged + self.events)

    @property
    def mcc(self) -> float:
        """Matthews' coefficient: the correlation between prediction and outcome."""
        margins = self.flagged * (self.total - self.flagged) * self.events * self.non_events
        agreement = self.true_positives * self.true_negatives
        return ratio(agreement - self.false_positives * self.false_negatives, math.sqrt(margins))

    def cost(self, cost_fp: float, cost_fn: float) -> float:
        return cost_fp * self.false_positives + cost_fn * self.false_negatives


def flagged(scores: Floats, threshold: float) -> Flags:
    """At or above the threshold. As in a worksheet, numbers alike to 15 digits are equal."""
    return scores >= threshold - 2e-15 * abs(threshold)


def confusion_at(ranking: Ranking, threshold: float) -> Confusion:
    """Flag every case whose score is at or above the threshold."""
    flagged_scores = np.count_nonzero(flagged(ranking.scores, threshold))
    caught = as_count(ranking.true_positives[flagged_scores])
    false_alarms = as_count(ranking.false_positives[flagged_scores])
    return Confusion(
        true_positives=caught,
        false_positives=false_alarms,
        false_negatives=ranking.total_events - caught,
        true_negatives=ranking.total_non_events - false_alarms,
    )
