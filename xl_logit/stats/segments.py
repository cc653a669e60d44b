"""The best way to cut a row of figures into a few level runs (Fisher 1958)."""

from functools import cache
from itertools import combinations, pairwise
from operator import itemgetter

import numpy as np

from xl_logit.arrays import Floats, Ints

_MOST_TURNS = 2
_PLACES_TRIED = 6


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


def steady(heights: Floats, weights: Floats, price: float) -> Floats:
    """The nearest figures that rise or fall throughout, or turn where that is worth its `price`.

    Nearness is by weighted squared distance. There are at most two turns.
    """
    from scipy.optimize import isotonic_regression  # Slow to import, and seldom needed.

    positive = np.maximum(weights, 1e-12)

    @cache
    def run(start: int, stop: int, rising: bool) -> Floats:
        own = slice(start, stop)
        return isotonic_regression(heights[own], weights=positive[own], increasing=rising).x

    def fitted(turns: tuple[int, ...], rising: bool) -> tuple[float, Floats]:
        spans = enumerate(pairwise([0, *turns, len(heights)]))
        fit = np.concatenate([run(*span, rising != at % 2) for at, span in spans])
        return float(weights @ (heights - fit) ** 2) + price * len(turns), fit

    best = min(fitted((), True), fitted((), False), key=itemgetter(0))
    for count in range(1, _MOST_TURNS + 1):
        if best[0] > price * count:
            ways = combinations(_extremes(heights), count)
            tried = (fitted(turns, rising) for turns in ways for rising in (True, False))
            best = min([best, *tried], key=itemgetter(0))
    return best[1]


def _extremes(heights: Floats) -> list[int]:
    """The places of the peaks and troughs that stand out most from those beside them."""
    moves = np.flatnonzero(np.diff(heights))
    places = moves[1:][np.diff(np.sign(np.diff(heights)[moves])) != 0]
    swings = np.abs(np.diff(heights[[0, *places, -1]]))
    largest = np.argsort(-np.maximum(swings[:-1], swings[1:]), kind="stable")[:_PLACES_TRIED]
    return sorted(places[largest].tolist())
