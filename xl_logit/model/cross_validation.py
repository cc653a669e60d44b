"""Ranks every case by a model that was built without its fold."""

import numpy as np
from scipy.special import expit

from xl_logit.data.cases import Cases
from xl_logit.errors import NoConvergenceError
from xl_logit.model.building import Recipe, build_model
from xl_logit.stats.folds import FOLDS, folds
from xl_logit.stats.ranking import Ranking, rank


def cross_validate(recipe: Recipe, cases: Cases) -> Ranking | None:
    """None if a class has fewer cases than there are folds, or a fold cannot be fitted."""
    if min(cases.events, cases.total - cases.events) < FOLDS:
        return None
    actual, probabilities, weights = [], [], []
    for in_fold in folds(cases.actual, cases.counts):
        try:
            model = build_model(recipe, cases.recounted(cases.counts - in_fold))
        except NoConvergenceError:
            return None
        tested = cases.recounted(in_fold)
        actual.append(tested.actual)
        probabilities.append(expit(model.log_odds_of(tested)))
        weights.append(tested.counts)
    return rank(np.hstack(actual), np.hstack(probabilities), np.hstack(weights))
