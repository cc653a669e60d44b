"""Newton's method with step control: the one routine behind every fit, test and profile."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.stats.steps import Stepper
from xl_logit.stats.threads import one_blas_thread

Result = TypeVar("Result")

# The last step is at most this, and is taken too, which leaves an error of about its square.
TOLERANCE = 2e-8
MOST_STEPS = 500
_LONGEST_STEP = 5.0
_MOST_HALVINGS = 40
# When step after step promises this little and gets no shorter, rounding is all that is left.
_NEGLIGIBLE_GAIN = 1e-10
_MOST_IDLE_STEPS = 30
_MOST_TOGETHER = 48


@dataclass(frozen=True)
class Point:
    """`curvature` is minus the matrix of second derivatives or, unless `exact`, a stand-in."""

    position: Floats
    value: float
    gradient: Floats
    curvature: Floats
    exact: bool = True


@dataclass(frozen=True)
class Climb:
    """Where a search ended. The point is the maximum only if it `converged`.

    The last step is not tried, and the point's value includes the gain that it `promised`.
    """

    point: Point
    converged: bool
    promised: float = 0.0


Objective = Callable[[Floats], Point]
# It yields each position that it wants to try, and is sent the point there.
Search = Generator[Floats, Point, Result]
# Whether a height is known well enough, given that height and the part that is only promised.
Enough = Callable[[float, float], bool]


def maximise(
    objective: Objective,
    start: Floats,
    held: Floats | None = None,
    *,
    tolerance: float = TOLERANCE,
    most_steps: int = MOST_STEPS,
) -> Climb:
    """Climb from `start`, leaving `held @ position` as it is."""
    search = climb(start, Stepper(held), tolerance=tolerance, most_steps=most_steps)
    return run_together([search], lambda positions: [objective(positions[0])])[0]


@one_blas_thread()
def run_together(
    searches: Sequence[Search[Result]], objective: Callable[[list[Floats]], list[Point]]
) -> list[Result]:
    """The searches take their steps side by side, so that they can share each sweep of the rows."""
    results: dict[int, Result] = {}
    wanted: dict[int, Floats] = {}
    while len(results) < len(searches):
        begun = len(results) + len(wanted)
        for place in range(begun, min(len(results) + _MOST_TOGETHER, len(searches))):
            wanted[place] = next(searches[place])
        for place, point in zip(list(wanted), objective(list(wanted.values())), strict=True):
            try:
                wanted[place] = searches[place].send(point)
            except StopIteration as end:
                results[place] = end.value
                del wanted[place]
    return [results[place] for place in range(len(searches))]


def climb(
    start: Floats,
    stepper: Stepper,
    *,
    tolerance: float = TOLERANCE,
    most_steps: int = MOST_STEPS,
    enough: Enough | None = None,
) -> Search[Climb]:
    """Convergence is judged by the step, since under separation the gain dwindles while the
    coefficients keep growing. Where only the height is wanted, `enough` may end it sooner.
    """
    point = yield start
    # A restricted search starts from a summit, where the curvature has settled.
    steady, idle = stepper.held is not None, 0
    for _ in range(most_steps):
        step = stepper.step(point.curvature, point.gradient, exact=point.exact)
        size, gain = np.abs(step), float(point.gradient @ step) / 2
        if steady and (
            (enough and enough(point.value + gain, abs(gain)))
            or (size <= tolerance * (1 + np.abs(point.position))).all()
        ):
            summit = Point(
                point.position + step, point.value + gain, point.gradient, point.curvature
            )
            return Climb(summit, bool(np.isfinite(summit.value)), gain)
        idle = idle + 1 if steady and abs(gain) < _NEGLIGIBLE_GAIN else 0
        longest = max(_LONGEST_STEP, np.abs(point.position).max())
        better = yield from _first_gain(point, step * (longest / max(size.max(), longest)))
        if better is None or idle > _MOST_IDLE_STEPS:
            return Climb(point, converged=idle > 0)
        if not better.exact:
            move, change = better.position - point.position, point.gradient - better.gradient
            stepper.learn(move, change)
        steady, point = _curves_alike(point, better), better
    return Climb(point, converged=False)


def _curves_alike(before: Point, after: Point) -> bool:
    """One wild value makes the steps tiny long before the end, but gives itself away here."""
    old, new = before.curvature.diagonal(), after.curvature.diagonal()
    return before.curvature is after.curvature or bool((np.abs(new - old) <= 0.3 * old).all())


def _first_gain(point: Point, step: Floats) -> Search[Point | None]:
    rounding = 1e-9 + 1e-13 * abs(point.value)
    for _ in range(_MOST_HALVINGS):
        trial = yield point.position + step
        if trial.value >= point.value - rounding:
            return trial
        step = step / 2
    return None
