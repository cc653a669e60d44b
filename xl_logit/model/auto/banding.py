"""One column of a scorecard: the search's curve cut into bands, or its levels put in groups."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.linalg import block_diag

from xl_logit.arrays import Floats, Ints
from xl_logit.model.auto.candidates import CategoryCandidate, NumberCandidate, as_named, sums
from xl_logit.model.auto.effects import tallied
from xl_logit.stats.segments import best_starts, steady
from xl_logit.stats.shrinkage import ShrunkFit
from xl_logit.terms.parts import Band, Level, Part
from xl_logit.terms.term import Term

MOST_BANDS = 8
# These are in deviance: the price of a band, of each further digit of its edge, and of a turn.
_BAND, _DIGIT, _TURN = 0.1, 0.6, 9.0
# In log-odds: a little over one point, at 20 to double the odds.
_LEAST_STEP = 0.04
_VARIANCE_APART = _VARIANCE_BY_HAND = 1.0
# Each is a unit of the last digit that matters. A last 5 counts as half a digit.
_UNITS = np.array([1, 0.5, 0.1, 0.05, 0.01, 0.005, 0.001, 0.0005, 0.0001])


@dataclass(frozen=True)
class ColumnBands:
    """Bands, each of some parts, with rough log-odds. Those `apart` add to a band.

    Bands that were fixed `by_hand` are never joined.
    """

    bands: Sequence[Sequence[Part]]
    heights: Floats
    apart: Sequence[Part] = ()
    by_hand: bool = False

    @property
    def free(self) -> list[list[Term]]:
        groups = [*self.bands[1:], *([part] for part in self.apart)]
        return [[Term((part,)) for part in parts] for parts in groups]

    @property
    def start(self) -> Floats:
        return np.append(self.heights[1:] - self.heights[0], np.zeros(len(self.apart)))

    @property
    def ridge(self) -> Floats:
        """Neighbours are expected to differ about as much as they do in the search's curve."""
        steps = np.diff(np.eye(len(self.bands)), axis=0)[:, 1:]
        variances = np.diff(self.heights) ** 2 + (_VARIANCE_BY_HAND if self.by_hand else 1e-4)
        variances = variances + variances.sum() / max(len(variances), 1)
        return block_diag((steps.T / variances) @ steps, np.eye(len(self.apart)) / _VARIANCE_APART)

    @property
    def well_apart(self) -> "ColumnBands":
        """Joining what is already too close spares a fit for each join."""
        joined = self.steadied(self.start)
        return self if joined is self else joined.well_apart

    def steadied(self, coefficients: Floats) -> "ColumnBands":
        """With two neighbours joined, if any came out in the wrong order or barely apart."""
        fitted = np.diff(coefficients[: len(self.bands) - 1], prepend=0)
        rises = np.sign(np.diff(self.heights)) * fitted
        if self.by_hand or rises.min(initial=math.inf) >= _LEAST_STEP:
            return self
        at, bands, heights = int(rises.argmin()), list(self.bands), self.heights.copy()
        bands[at : at + 2] = [_joined(*bands[at : at + 2])]
        heights[at + 1] = heights[at : at + 2].mean()
        return replace(self, bands=bands, heights=np.delete(heights, at))


def _joined(lower: Sequence[Part], upper: Sequence[Part]) -> list[Part]:
    if isinstance(lower[0], Band) and isinstance(upper[0], Band):
        return [replace(lower[0], high=upper[0].high)]
    return [*lower, *upper]


def cut_curve(
    column: NumberCandidate, log_odds: Floats, fit: ShrunkFit, counts: Floats, fewest: float
) -> tuple[ColumnBands, Floats]:
    """Also each row's log-odds, once banded."""
    edges, digits = _round_edges(column)
    codes = np.searchsorted(edges, column.numbers, side="right")
    known = 1.0 if column.blank is None else ~column.blank
    weights, totals, sizes = (
        sums(codes, each * known, len(edges) + 1)
        for each in (fit.variances, fit.variances * log_odds, counts)
    )
    heights: Floats = totals / np.maximum(weights, 1e-300)
    heights = np.interp(np.arange(len(heights)), np.flatnonzero(weights), heights[weights > 0])
    heights = steady(heights, weights, _TURN)
    prices = _BAND + _DIGIT * (digits - digits.min(initial=math.inf))
    starts = best_starts(heights, weights, sizes, prices, MOST_BANDS, fewest)
    ends = -math.inf, *map(as_named, edges[starts[1:] - 1]), math.inf
    bands = [[Band(column.read.name, *span)] for span in pairwise(ends)]
    means = _means(heights, weights, starts)
    banded = np.repeat(means, np.diff([*starts, len(heights)])).take(codes)
    return ColumnBands(bands, means).well_apart, np.where(known, banded, log_odds)


def _round_edges(column: NumberCandidate) -> tuple[Floats, Floats]:
    """The edges of the search's bins and the roundest number in each, with the digits of them."""
    ends = np.append(column.numbers.min(), column.edges)
    lows, highs = ends[:-1, None], ends[1:, None]
    with np.errstate(all="ignore"):
        units = _UNITS * 10 ** np.floor(np.log10(np.maximum(np.abs(lows), np.abs(highs))))
        tops = np.floor(highs / units + 1e-9) * units
    inside = tops > lows + 1e-9 * units
    roundest = np.take_along_axis(tops, inside.argmax(axis=1)[:, None], 1)[inside.any(axis=1), 0]
    edges = np.unique([as_named(edge + 0.0) for edge in (*column.edges, *roundest)])
    return edges, np.array(list(map(_digits, edges)), float)


def _digits(edge: float) -> float:
    mantissa = f"{abs(edge):.10e}".partition("e")[0].replace(".", "").rstrip("0")
    return max(len(mantissa) - 0.5 * mantissa.endswith("5"), 1)


def group_levels(
    column: CategoryCandidate, log_odds: Floats, fit: ShrunkFit, fewest: float
) -> tuple[ColumnBands, Floats]:
    """Also each row's log-odds, once grouped."""
    weights = tallied(column, fit)[1]
    heights = sums(column.codes, fit.variances * log_odds, len(weights)) / (weights + 1e-300)
    # Tied levels stay together, which also keeps the work small when there are thousands.
    rungs, rung_of = np.unique(heights.round(4), return_inverse=True)
    weights, sizes = (sums(rung_of, each, len(rungs)) for each in (weights, column.counts))
    prices = np.full(len(rungs) - 1, _BAND)
    starts = best_starts(rungs, weights, sizes, prices, MOST_BANDS, fewest)
    pool_of, read = np.searchsorted(starts, rung_of, side="right") - 1, column.read
    pools = [
        [Level(read.name, read.levels[at]) for at in np.flatnonzero(pool_of == pool)]
        for pool in range(len(starts))
    ]
    means = _means(rungs, weights, starts)
    return ColumnBands(pools, means).well_apart, means[pool_of].take(column.codes)


def _means(heights: Floats, weights: Floats, starts: Ints) -> Floats:
    return np.add.reduceat(heights * weights, starts) / np.add.reduceat(weights + 1e-300, starts)
