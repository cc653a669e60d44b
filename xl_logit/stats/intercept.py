"""Moves a fitted intercept, and leaves every odds ratio as it is."""

import numpy as np
from scipy.special import logit

from xl_logit.arrays import Flags, Floats
from xl_logit.stats.likelihood import Likelihood
from xl_logit.stats.matrix import Matrix
from xl_logit.stats.newton import Point, maximise


def refitted_shift(log_odds: Floats, actual: Flags, weights: Floats | None) -> float:
    """What to add so that as many events are expected as were seen (FLIC; Puhr et al. 2017)."""
    likelihood = Likelihood(
        Matrix([log_odds], len(actual), np.zeros(1), np.ones(1)), actual, weights
    )

    def objective(shift: Floats) -> Point:
        point = likelihood.at(np.append(shift, 1))
        return Point(shift, point.value, point.gradient[:1], point.curvature[:1, :1])

    return float(maximise(objective, np.zeros(1)).point.position[0])


def prior_shift(rate: float, population_rate: float | None) -> float:
    """What to add when events are `rate` of the sample by design (King and Zeng 2001)."""
    return 0.0 if population_rate is None else float(logit(population_rate) - logit(rate))
