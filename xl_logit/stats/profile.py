"""Inference from the likelihood itself: profile limits and likelihood-ratio tests.

For a Firth fit these use the penalised likelihood, with the full model's penalty
(Heinze and Schemper 2002). A `contrast` weighs the coefficients of all columns.
A figure whose search does not converge is NaN.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.stats.categories import Columns
from xl_logit.stats.distributions import ChiSquareTest, critical_z
from xl_logit.stats.fit import Fit
from xl_logit.stats.newton import MOST_STEPS, Point, Search, climb, run_together
from xl_logit.stats.redundancy import across, find_basis
from xl_logit.stats.steps import Stepper

_MOST_TRIES = 60
_BORROWED_STEPS = 30
_ROUGH = 0.05


@dataclass(frozen=True)
class _Effort:
    """Only the height of these maxima is used. `precision` is a share of its drop from the summit.

    One that may `give_up` leaves a hard search to the next.
    """

    objective: Callable[[list[Floats]], list[Point]]
    precision: float = 2e-7
    give_up: bool = True

    @property
    def most_steps(self) -> int:
        return _BORROWED_STEPS if self.give_up else MOST_STEPS


# From where an earlier effort ended, or from the summit, to the point sought or None.
_Seeker = Callable[[_Effort, Stepper, Point], Search[Point | None]]


def profile_limits(
    fit: Fit, contrasts: Sequence[Floats], confidence: float
) -> list[tuple[float, float]]:
    """The values of each contrast at which the likelihood-ratio test just rejects."""
    z, axes = critical_z(confidence), [contrast @ fit.to_coefficients for contrast in contrasts]
    each_held = [sign * axis[None] / np.linalg.norm(axis) for axis in axes for sign in (-1, 1)]
    limits = [
        math.nan if point is None else float(axes[place // 2] @ point.position)
        for place, point in enumerate(_found(fit, partial(_upper_limit, fit, z), each_held))
    ]
    return list(zip(limits[::2], limits[1::2], strict=True))


def contrast_tests(fit: Fit, contrasts: Sequence[Floats]) -> list[ChiSquareTest]:
    """Tests that each contrast is 0."""
    axes = (contrast @ fit.to_coefficients for contrast in contrasts)
    heights = _heights(fit, [axis[None] / np.linalg.norm(axis) for axis in axes])
    return [ChiSquareTest(max(2 * (fit.summit.value - height), 0), 1) for height in heights]


def best_without(fit: Fit, each_dropped: Sequence[Collection[int]]) -> list[tuple[float, int]]:
    """The highest log-likelihood without each set of columns, and how many terms that model has."""
    each_held = [constraints_without(fit, dropped) for dropped in each_dropped]
    terms = (fit.basis.matrix.width - len(held) for held in each_held)
    return list(zip(_heights(fit, each_held), terms, strict=True))


def nested_test(fit: Fit, own: Columns, fewer: Columns) -> ChiSquareTest | None:
    """Against the model of the columns `fewer`, if the fit's `own` can make all of those."""
    both = find_basis([*own, *fewer], fit.basis.matrix.rows)
    if both.kept != fit.basis.kept:
        return None
    recipes = np.delete(both.recipes, slice(1, len(own) + 1), axis=1)
    held = across(replace(fit.basis, recipes=recipes).axes)
    gain = fit.summit.value - _heights(fit, [held])[0]
    return ChiSquareTest(max(2 * gain, 0), len(held))


def constraints_without(fit: Fit, dropped: Collection[int]) -> Floats:
    """Orthonormal lines whose product with the position is 0 in a model without these columns.

    A column that was redundant takes the place of a dropped one that it repeats, as in a refit.
    """
    basis = fit.basis
    places = np.flatnonzero(np.isin(basis.kept, list(dropped)))
    scales = basis.matrix.scales[places - 1, None]
    held = basis.matrix.to_coefficients[places] * scales
    spare = [column for column in basis.redundant if column not in dropped]
    stand_ins = basis.recipes[:, spare][places] * scales
    if stand_ins.any():
        held = across(stand_ins) @ held
    return np.linalg.qr(held.T)[0].T


def _found(fit: Fit, seeker: _Seeker, each_held: Sequence[Floats]) -> list[Point | None]:
    """Each is sought with the summit's curvature and, if that fails, with its own at each step."""

    def sought(effort: _Effort, starts: dict[int, Point]) -> dict[int, Point]:
        searches = [seeker(effort, steppers[place], start) for place, start in starts.items()]
        ends = zip(starts, run_together(searches, effort.objective), strict=True)
        return {place: point for place, point in ends if point is not None}

    # What a stepper learns of the curvature in one effort serves the next.
    steppers = [Stepper(held, fit.factorised) for held in each_held]
    starts = dict.fromkeys(range(len(each_held)), fit.summit)
    if fit.firth:
        starts |= sought(_Effort(fit.quickly_at, precision=1e-5), starts)
        found = sought(_Effort(partial(fit.exactly_at, stand_in=fit.summit.curvature)), starts)
    else:
        found = sought(_Effort(fit.quickly_at), starts)
    left = {place: start for place, start in starts.items() if place not in found}
    found |= sought(_Effort(fit.exactly_at, give_up=False), left)
    return [found.get(place) for place in starts]


def _heights(fit: Fit, each_held: Sequence[Floats]) -> list[float]:
    # Neither the sign of a constraint nor its last digits matter.
    keys = [(np.where(h.sum(axis=1) < 0, -h.T, h.T).round(14) + 0).tobytes() for h in each_held]
    known = fit.heights
    known[b""] = float(fit.summit.value)
    new = {key: held for key, held in zip(keys, each_held, strict=True) if key not in known}
    points = _found(fit, partial(_best_within, fit), list(new.values()))
    for key, point in zip(new, points, strict=True):
        known[key] = math.nan if point is None else float(point.value)
    return [known[key] for key in keys]


def _best_within(fit: Fit, effort: _Effort, stepper: Stepper, point: Point) -> Search[Point | None]:
    def enough(height: float, promised: float) -> bool:
        return promised <= effort.precision * min(fit.summit.value - height, 10) + 1e-13

    near = stepper.moved(fit.summit.curvature, point.position, 0)
    for start in [near] if effort.give_up else [near, 0 * near]:
        end = yield from climb(start, stepper, most_steps=effort.most_steps, enough=enough)
        if end.converged:
            return end.point
        stepper.forget()
    return None


def _upper_limit(
    fit: Fit, z: float, effort: _Effort, stepper: Stepper, point: Point
) -> Search[Point | None]:
    """Newton's method on the root of the deviance, which is nearly straight, within a bracket."""
    assert stepper.held is not None
    summit, axis = fit.summit, stepper.held[0]
    level, estimate = summit.value - z * z / 2, float(axis @ summit.position)
    # A last correction this small is applied unchecked, which leaves about its square.
    near = math.sqrt(effort.precision)

    def enough(height: float, promised: float) -> bool:
        """Far from the limit, a rough height shows the way."""
        miss = abs(height - level)
        return promised <= effort.precision * z * z / 2 + _ROUGH * miss * min(miss, 1)

    wald = z * math.sqrt(axis @ fit.position_covariance @ axis)
    distance = wald if point is summit else float(axis @ point.position) - estimate
    inside, below, above = summit, 0.0, math.inf
    for _ in range(_MOST_TRIES):
        start = stepper.moved(point.curvature, point.position, estimate + distance)
        end = yield from climb(start, stepper, most_steps=effort.most_steps, enough=enough)
        if not end.converged:
            stepper.forget()
            if effort.give_up:
                break
            point, distance = inside, (below + distance) / 2
            continue
        point = end.point
        root = math.sqrt(max(2 * (summit.value - point.value), 0))
        # A rough height may be on the wrong side of the level, and must not close the bracket.
        if point.value - end.promised > level:
            inside, below = point, distance
        elif root > z and end.promised <= 1e-4 * (level - point.value) + effort.precision:
            above = distance
        fall = -float(point.gradient @ stepper.ridges(point.curvature)[:, 0])
        guess = distance + (z - root) * root / fall if fall > 0 and root > 0 else math.inf
        if abs(guess - distance) <= near * distance and abs(z - root) <= 10 * near:
            position = stepper.moved(point.curvature, point.position, estimate + guess)
            return replace(point, position=position)
        if above - below <= 1e-10 * distance:
            return point
        ceiling = above if root < z else distance
        in_bracket = below < guess < min(ceiling, 3 * distance)
        distance = guess if in_bracket else min((below + ceiling) / 2, 3 * distance)
    return None
