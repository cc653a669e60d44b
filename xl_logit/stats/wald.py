"""Wald tests, for when sampling weights or clusters leave the likelihood no guide."""

import math
from collections.abc import Collection

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.stats.distributions import ChiSquareTest
from xl_logit.stats.fit import Fit
from xl_logit.stats.profile import constraints_without

_NO_VARIANCE = 1e-10


def wald_test(
    fit: Fit, covariance: Floats, absent: Collection[int], dropped: Collection[int]
) -> ChiSquareTest:
    """The model without the columns `absent`, against that without `dropped`, which holds them.

    `covariance` is of the fit's position. What is tested is the part of the smaller model's
    hypothesis that is uncorrelated with the larger's, as in a type II test by `car::Anova`.
    It is undefined with too few clusters to give every term a variance.
    """
    larger, smaller = constraints_without(fit, absent), constraints_without(fit, dropped)
    terms = len(smaller) - len(larger)
    if terms <= 0:
        return ChiSquareTest(0.0, 0)
    return ChiSquareTest(
        max(_distance(fit, covariance, smaller) - _distance(fit, covariance, larger), 0), terms
    )


def _distance(fit: Fit, covariance: Floats, held: Floats) -> float:
    """The squared distance, in standard errors, from the fit to where `held` are all 0."""
    if not len(held):
        return 0.0
    # Measured against the model's own variance, a direction with none stands out.
    whitening = np.linalg.inv(np.linalg.cholesky(held @ fit.position_covariance @ held.T))
    contrasts = whitening @ held
    variances, axes = np.linalg.eigh(contrasts @ covariance @ contrasts.T)
    if variances[0] <= _NO_VARIANCE * variances[-1]:
        return math.nan
    return float((np.square(axes.T @ contrasts @ fit.summit.position) / variances).sum())
