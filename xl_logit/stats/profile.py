"""Inference from the likelihood itself: profile limits and likelihood-ratio tests.

For a Firth fit these use the penalised likelihood, with the full model's penalty
(Heinze and Schemper 2002). A `contrast` weighs the coefficients of all columns.
A figure whose search does not converge is NaN.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from xl_logit.arrays import Array, Floats
from xl_logit.stats.distributions import ChiSquareTest, critical_z
from xl_logit.stats.fit import Fit
from xl_logit.stats.newton import Climb, Point, maximise, newton_step
from xl_logit.stats.redundancy import find_basis, independent_columns

# Only the height of these maxima is used, and its error is the square of the position's.
_TOLERANCE = 1e-5
# A last correction this small is applied unchecked, which leaves about its square.
_NEAR = 1e-4
_QUICK_STEPS = 20
_MOST_TRIES = 60

Climber = Callable[[Fit, Floats, Floats], Climb]


def profile_limits(fit: Fit, contrast: Floats, confidence: float) -> tuple[float, float]:
    """The values of the contrast at which the likelihood-ratio test just rejects."""
    axis = contrast @ fit.to_coefficients
    return -_upper_limit(fit, -axis, confidence), _upper_limit(fit, axis, confidence)


def contrast_test(fit: Fit, contrast: Floats) -> ChiSquareTest:
    """Tests that the contrast is 0."""
    best = _best_within(fit, _across(contrast @ fit.to_coefficients))
    return ChiSquareTest(max(2 * (fit.summit.value - best), 0), 1)


def best_without(fit: Fit, dropped: Collection[int]) -> tuple[float, int]:
    """The highest log-likelihood without these columns, and how many terms that model has.

    A column that was redundant takes the place of a dropped one that it repeats, as in a refit.
    """
    directions = directions_without(fit, dropped)
    terms = directions.shape[1]
    return fit.summit.value if terms == len(directions) else _best_within(fit, directions), terms


def nested_test(fit: Fit, own: Sequence[Array], fewer: Sequence[Array]) -> ChiSquareTest | None:
    """Against the model of the columns `fewer`, if the fit's `own` can make all of those."""
    both = find_basis([*own, *fewer], fit.basis.matrix.rows)
    if both.kept != fit.basis.kept:
        return None
    recipes = np.delete(both.recipes, slice(1, len(own) + 1), axis=1)
    directions = _span(replace(fit.basis, recipes=recipes).axes)
    gain = fit.summit.value - _best_within(fit, directions)
    return ChiSquareTest(max(2 * gain, 0), len(directions) - directions.shape[1])


def directions_without(fit: Fit, dropped: Collection[int]) -> Floats:
    """Orthonormal columns that span the positions of a model without these columns."""
    matrix = fit.basis.matrix
    if not dropped:
        return np.eye(matrix.width)
    return _span(np.delete(fit.basis.axes, list(dropped), axis=1))


def _span(positions: Floats) -> Floats:
    kept = independent_columns(positions)[0]
    return np.linalg.qr(positions[:, kept])[0]


def _best_within(fit: Fit, directions: Floats) -> float:
    summit = fit.summit
    for start in (
        newton_step(summit.curvature, summit.curvature @ summit.position, directions),
        0 * summit.position,
    ):
        climb = _climb_quickly(fit, start, directions)
        if fit.firth or not climb.converged:
            climb = _climb_exactly(
                fit, climb.point.position if climb.converged else start, directions
            )
        if climb.converged:
            return float(climb.point.value)
    return math.nan


def _climb_quickly(fit: Fit, start: Floats, directions: Floats) -> Climb:
    return maximise(
        fit.quick_objective, start, directions, tolerance=_TOLERANCE, most_steps=_QUICK_STEPS
    )


def _climb_exactly(fit: Fit, start: Floats, directions: Floats) -> Climb:
    return maximise(fit.objective, start, directions, tolerance=_TOLERANCE)


def _across(axis: Floats) -> Floats:
    """The directions that leave `axis @ position` as it is."""
    return np.linalg.qr(axis[:, None], mode="complete")[0][:, 1:]


def _upper_limit(fit: Fit, axis: Floats, confidence: float) -> float:
    z = critical_z(confidence)
    wald = z * math.sqrt(axis @ fit.position_covariance @ axis)
    distance, point = _distance_to_limit(fit, _climb_quickly, axis, z, wald, fit.summit)
    if math.isnan(distance):
        distance, point = _distance_to_limit(fit, _climb_exactly, axis, z, wald, fit.summit)
    elif fit.firth:
        distance, point = _distance_to_limit(fit, _climb_exactly, axis, z, distance, point)
    return float(axis @ fit.summit.position) + distance


def _distance_to_limit(
    fit: Fit, climber: Climber, axis: Floats, z: float, distance: float, point: Point
) -> tuple[float, Point]:
    """Newton's method on the root of the deviance, which is nearly straight, within a bracket."""
    directions, estimate = _across(axis), float(axis @ fit.summit.position)
    inside, below, above = fit.summit, 0.0, math.inf
    for _ in range(_MOST_TRIES):
        start = point.position + _ridge(point, axis) * (estimate + distance - axis @ point.position)
        climb = climber(fit, start, directions)
        if not climb.converged:
            if climber is _climb_quickly:
                break
            point, distance = inside, (below + distance) / 2
            continue
        point = climb.point
        root = math.sqrt(max(2 * (fit.summit.value - point.value), 0))
        if root < z:
            inside, below = point, distance
        else:
            above = distance
        fall = -float(point.gradient @ _ridge(point, axis))
        guess = distance + (z - root) * root / fall if fall > 0 and root > 0 else math.inf
        if abs(guess - distance) <= _NEAR * distance or above - below <= 1e-10 * distance:
            return (guess if below <= guess <= above else distance), point
        in_bracket = below < guess < min(above, 3 * distance)
        distance = guess if in_bracket else min((below + above) / 2, 3 * distance)
    return math.nan, point


def _ridge(point: Point, axis: Floats) -> Floats:
    """How the other coefficients follow when the contrast rises by 1."""
    direction = newton_step(point.curvature, axis)
    return direction / (axis @ direction)
