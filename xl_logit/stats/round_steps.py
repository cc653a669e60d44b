"""Scores rounded down to round steps, none of which holds just a few cases."""

from bisect import bisect, insort
from collections.abc import Sequence

import numpy as np

from xl_logit.arrays import Floats

FEWEST_IN_A_STEP = 5
# The rounder come first: tenths of a percentage point, then two digits under 1%.
ROUND_STEPS = tuple(
    dict.fromkeys(
        [
            *(n / 1_000 for size in (500, 100, 50, 10, 5, 1) for n in range(size, 1_000, size)),
            *(
                n / 10**power
                for size in (10, 1)
                for power in range(4, 8)
                for n in range(10, 100, size)
            ),
        ]
    )
)
_ALIKE = 1 - 2e-15  # as in `confusion.flagged`


def stepped(scores: Floats, tallies: Sequence[Floats], wanted: Sequence[float]) -> Floats:
    """Each score's step. Steps are tried in the order `wanted`, and the lowest is 0.

    One is taken unless it would leave, of any of the `tallies`, some but too few on either side.
    """
    order = np.argsort(scores)
    places = np.append(scores[order].searchsorted(np.multiply(wanted, _ALIKE)), [0, len(order)])
    sums = np.array([np.append(0, np.cumsum(tally[order]))[places] for tally in tallies])
    under = dict(zip([*wanted, 0, np.inf], sums.T.tolist(), strict=True))
    steps = [0.0, np.inf]
    for step in wanted:
        after = bisect(steps, step)
        sides = zip(under[steps[after - 1]], under[step], under[steps[after]], strict=True)
        sizes = (size for low, here, high in sides for size in (here - low, high - here))
        if not any(0 < size < FEWEST_IN_A_STEP for size in sizes):
            insort(steps, step)
    return np.take(steps, np.searchsorted(np.multiply(steps[1:], _ALIKE), scores, "right"))


def most_miscounted(scores: Floats, steps: Floats, counts: Floats) -> float:
    """The most cases that going by their steps would miss, at any of the `ROUND_STEPS`."""

    def under(values: Floats) -> Floats:
        order = np.argsort(values)
        places = values[order].searchsorted(np.multiply(ROUND_STEPS, _ALIKE))
        return np.append(0, np.cumsum(counts[order]))[places]

    return float((under(steps) - under(scores)).max())
