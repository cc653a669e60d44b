"""The best way to cut a row of figures into a few level runs (Fisher 1958)."""

import numpy as np

from xl_logit.arrays import Floats, Ints


def best_starts(
    heights: Floats, weights: Floats, sizes: Floats, prices: Floats, most: int, fewest: float
) -> Ints:
    """Where each run begins, for the least weighted squared error plus the `prices` of its cuts.

    There are at most `most` runs, and each has `fewest` of `sizes` unless there is only one.
    """
    size, weight, moment = (
        total - total[:, None]
        for total in (np.append(0, np.cumsum(each)) for each in (sizes, weights, weights * heights))
    )
    gains = np.where(size >= fewest, moment**2 / np.maximum(weight, 1e-300), -np.inf)
    gains[1:-1] -= prices[:, None]
    best, choices = [gains[0]], []
    for _ in range(most - 1):
        options = best[-1][:, None] + gains
        choices.append(options.argmax(axis=0))
        best.append(options.max(axis=0))
    starts = [len(heights)]
    for choice in reversed(choices[: int(np.argmax([each[-1] for each in best]))]):
        starts.append(choice[starts[-1]])
    return np.array([0, *starts[:0:-1]])


def steady(heights: Floats, weights: Floats) -> tuple[Floats, float]:
    """The nearest figures that only rise or only fall, and their weighted squared distance."""
    from scipy.optimize import isotonic_regression  # Slow to import, and seldom needed.

    positive = np.maximum(weights, 1e-12)
    fits = [isotonic_regression(heights, weights=positive, increasing=up).x for up in (True, False)]
    errors = [float(weights @ (heights - fit) ** 2) for fit in fits]
    return fits[int(np.argmin(errors))], min(errors)
