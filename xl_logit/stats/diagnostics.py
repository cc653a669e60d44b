"""Robust variances, variance inflation, and the influence of single cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from xl_logit.arrays import Floats
from xl_logit.stats.fit import Fit
from xl_logit.stats.sampling import Sampling


@dataclass(frozen=True)
class Influence:
    """Of one case in each row, however many the row counts."""

    leverage: Floats
    cooks_distance: Floats


def robust_covariance(fit: Fit) -> Floats:
    """The sandwich estimator HC0 (White 1980)."""
    likelihood = fit.likelihood
    squares = np.square(likelihood.actual - expit(fit.log_odds))
    meat = likelihood.matrix.gram(
        squares if likelihood.weights is None else squares * likelihood.weights
    )
    bread = fit.to_coefficients @ fit.position_covariance
    return bread @ meat @ bread.T


def sampled_covariance(fit: Fit, sampling: Sampling) -> Floats:
    """The sandwich estimator over the units drawn, in the basis of the fit's positions."""
    matrix, actual = fit.likelihood.matrix, fit.likelihood.actual
    probability = expit(fit.log_odds)
    residuals = actual - probability
    if fit.separation:
        # These residuals are all near 0, and would make the least certain terms look the surest.
        typical = np.sqrt(probability * (1 - probability))
        residuals = np.where(fit.separation.rows, np.copysign(typical, residuals), residuals)
    residuals *= sampling.weights
    if sampling.size == len(actual):
        meat = matrix.gram(np.square(residuals))
    else:
        scores = matrix.group_sums(sampling.units, residuals)
        meat = scores.T @ scores
    return sampling.correction * fit.position_covariance @ meat @ fit.position_covariance


def influence(fit: Fit, case_weights: Floats | float = 1.0) -> Influence:
    """Hat values and one-step Cook's distances (Pregibon 1981), given a case's sampling weight."""
    likelihood = fit.likelihood
    log_odds, leverage = fit.log_odds, fit.leverage * case_weights
    variances = fit.log_odds_variances * np.square(case_weights)
    residuals = expit(np.where(likelihood.actual, -log_odds, log_odds))
    # A case with a term all to itself has leverage 1, and no distance can be given.
    room = np.where(leverage < 1 - 1e-9, 1 - leverage, np.nan)
    return Influence(leverage, np.square(residuals / room) * variances / likelihood.matrix.width)


def generalised_vifs(fit: Fit, groups: Sequence[Sequence[int]]) -> list[float]:
    """For each group of columns (Fox and Monette 1992); NaN if none of them was estimated."""
    estimated = fit.basis.kept[1:]
    covariance = fit.covariance[np.ix_(estimated, estimated)]
    errors = np.sqrt(covariance.diagonal())
    correlation = covariance / np.outer(errors, errors)
    inverse = np.linalg.pinv(correlation, rcond=0, hermitian=True)
    vifs = []
    for group in groups:
        own = np.flatnonzero(np.isin(estimated, group))
        logs = [np.linalg.slogdet(m[np.ix_(own, own)])[1] for m in (correlation, inverse)]
        vifs.append(math.exp(min(sum(logs), 700)) if len(own) else math.nan)
    return vifs
