"""Fits a logistic regression by maximum likelihood, or by Firth's method."""

from functools import partial

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.errors import NoConvergenceError
from xl_logit.stats.categories import Columns
from xl_logit.stats.fit import Fit, SeparationTest
from xl_logit.stats.intercept import refitted_shift
from xl_logit.stats.likelihood import Likelihood
from xl_logit.stats.matrix import Matrix
from xl_logit.stats.newton import TOLERANCE, Climb, maximise
from xl_logit.stats.redundancy import Basis, find_basis
from xl_logit.stats.separation import Separation, find_separation, pure_levels
from xl_logit.stats.start import ROWS_WORTH_SAMPLING, start_with_levels, starting_position
from xl_logit.stats.threads import one_blas_thread

# An ordinary fit ends within this many steps. One that does not gives cause to test it.
_PATIENCE = 15
_SUSPICIOUS_VARIANCE = 1e5
# The last step is taken too, which leaves an error of about 1e-7.
_SHRUNK_TOLERANCE = 3e-4


@one_blas_thread()
def fit_logistic(
    columns: Columns, actual: Flags, weights: Floats | None = None, *, firth: bool = False
) -> Fit:
    """Separated data is fitted by Firth's method, asked for or not. Weights must be above 0."""
    basis = find_basis(columns, len(actual))
    likelihood = Likelihood(basis.matrix, actual, weights)
    pure = pure_levels(basis.matrix, actual) if basis.matrix.mixing is None else None
    ordinary = likelihood if pure is None else _apart_from(likelihood, pure)
    start = starting_position(ordinary)
    if firth or pure:
        test = partial(_test_separation, likelihood, pure, ordinary, start)
        start = start if pure is None else start_with_levels(likelihood, pure, start)
        return _firth_fit(basis, likelihood, start, test)
    climb = maximise(likelihood.at, start, most_steps=_PATIENCE)
    doubtful = _gives_cause(climb)
    if doubtful and (separation := find_separation(basis.matrix, actual)):
        return _firth_fit(basis, likelihood, start, separation)
    if doubtful:
        climb = _trusted(maximise(likelihood.at, climb.point.position))
    summit = climb.point
    if len(actual) < ROWS_WORTH_SAMPLING:
        # The information was taken one tiny step back, which would show in a p-value of 1e-100.
        summit = likelihood.at(summit.position)
    return Fit(basis, likelihood, summit, False, None)


@one_blas_thread()
def fit_shrunk(
    columns: Columns, actual: Flags, weights: Floats | None, ridge: Floats, start: Floats
) -> Fit:
    """`ridge` and `start` are for the columns' coefficients. The ridge rules out separation."""
    matrix, width = Matrix.of(columns, len(actual)), len(columns) + 1
    to_slopes = matrix.to_coefficients[1:]
    likelihood = Likelihood(matrix, actual, weights, to_slopes.T @ ridge @ to_slopes)
    position = np.append(0, start * matrix.scales)
    position[0] = refitted_shift(matrix.times(position), actual, weights)
    climb = maximise(likelihood.at, position, tolerance=_SHRUNK_TOLERANCE)
    basis = Basis(matrix, list(range(width)), np.eye(width))
    return Fit(basis, likelihood, _trusted(climb).point, False, None)


def _apart_from(likelihood: Likelihood, pure: Separation) -> Likelihood:
    """Without these terms, and with no weight on their rows."""
    weights = ~pure.rows * (1.0 if likelihood.weights is None else likelihood.weights)
    matrix = likelihood.matrix.only(np.flatnonzero(~pure.terms).tolist())
    return Likelihood(matrix, likelihood.actual, weights)


@one_blas_thread()
def _test_separation(
    likelihood: Likelihood, pure: Separation | None, ordinary: Likelihood, start: Floats
) -> Separation | None:
    """If the `ordinary` rows have a maximum, the `pure` levels are all the separation there is."""
    if not _gives_cause(maximise(ordinary.at, start, most_steps=_PATIENCE)):
        return pure
    return find_separation(likelihood.matrix, likelihood.actual) or pure


def _firth_fit(
    basis: Basis, likelihood: Likelihood, start: Floats, separation: Separation | SeparationTest
) -> Fit:
    # With many rows the stand-in for the curvature is so close that the last step is all but exact.
    tolerance = 1e-10 if likelihood.matrix.rows < ROWS_WORTH_SAMPLING else TOLERANCE
    climb = _trusted(maximise(likelihood.penalised_at, start, tolerance=tolerance))
    return Fit(basis, likelihood, climb.point, True, separation)


def _trusted(climb: Climb) -> Climb:
    if not climb.converged or _nearly_singular(climb.point.curvature):
        raise NoConvergenceError
    return climb


def _gives_cause(climb: Climb) -> bool:
    if not climb.converged:
        return True
    return bool(np.linalg.eigvalsh(climb.point.curvature)[0] < 1 / _SUSPICIOUS_VARIANCE)


def _nearly_singular(curvature: Floats) -> bool:
    """So nearly that its inverse, and with it every standard error, would be rounding noise."""
    scales = np.sqrt(curvature.diagonal()) + 1e-150
    return bool(np.linalg.eigvalsh(curvature / np.outer(scales, scales))[0] < 1e-14)
