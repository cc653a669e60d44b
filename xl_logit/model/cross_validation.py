"""Gives every case a probability from a model that was built without its fold."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from xl_logit.arrays import Floats
from xl_logit.data.folds import Folds
from xl_logit.errors import NoConvergenceError
from xl_logit.model.building import Recipe, build_model
from xl_logit.model.performance import Performance, judge
from xl_logit.stats.roc import AucComparison, compare_aucs


@dataclass(frozen=True)
class OutOfFold:
    """`probability` is for each entry of `folds.tested`."""

    folds: Folds
    probability: Floats
    population_rate: float | None = None

    def performance(self, confidence: float = 0.95) -> Performance:
        return judge(self.folds.tested, self.probability, confidence, self.population_rate)

    def against(self, other: "OutOfFold", confidence: float = 0.95) -> AucComparison:
        """DeLong's paired test against another model on the same folds."""
        cases, scores = self.folds.tested, (self.probability, other.probability)
        return compare_aucs(cases.actual, *scores, cases.weights, confidence, cases.sampling)


def cross_validate(recipe: Recipe, folds: Folds | None) -> OutOfFold | None:
    """None if there are no folds, or one cannot be fitted."""
    if folds is None:
        return None
    probability = np.empty(len(folds.tested))
    for fitted, tested, inside in folds.splits():
        try:
            model = build_model(recipe, fitted)
        except NoConvergenceError:
            return None
        probability[inside] = expit(model.log_odds_of(tested))
    return OutOfFold(folds, probability, recipe.population_rate)
