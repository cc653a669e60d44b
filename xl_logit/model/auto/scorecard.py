"""A scorecard: the search's curves and levels, without pairs, cut into a few bands each."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.linalg import block_diag

from xl_logit.arrays import Array, Floats, Ints
from xl_logit.data.cases import Cases
from xl_logit.data.design import Design, read_columns
from xl_logit.data.selection import Selection
from xl_logit.data.tied_design import tied_design
from xl_logit.model.auto.candidates import (
    Candidate,
    CategoryCandidate,
    NumberCandidate,
    Sample,
    as_named,
    sums,
)
from xl_logit.model.auto.effects import Component, tallied
from xl_logit.model.auto.search import search
from xl_logit.stats.fit import Fit
from xl_logit.stats.logistic import fit_shrunk
from xl_logit.stats.segments import best_starts, steady
from xl_logit.stats.shrinkage import ShrunkFit
from xl_logit.stats.threads import one_blas_thread
from xl_logit.terms.inputs import Input
from xl_logit.terms.parts import Band, Blank, Level, Part
from xl_logit.terms.term import Term

MOST_BANDS = 8
SMALLEST_SHARE = 0.02
FEWEST_CASES = 30
_OVERLAP = 0.9
# Fewer bins than `auto` has leave room for rounder edges.
_BINS = 32
# These are in deviance: the price of a band, of each digit of its edge, of a turn, of a column,
# and of a column whose effect runs against its own event rates.
_BAND, _DIGIT, _TURN, _COLUMN, _REVERSAL = 0.2, 0.1, 9.0, 1.0, 15.0
# A column tells something alone from this z and, roughly, this information value.
_TELLS_ALONE, _LEAST_INFORMATION = 2.5, 0.02
_VARIANCE_APART = 1.0


@dataclass(frozen=True)
class _Banding:
    """A column's bands, each of some parts, with rough log-odds. Those `apart` add to a band.

    `trend` is 1 or -1 if the bands must rise or fall in order, and else 0.
    """

    bands: Sequence[Sequence[Part]]
    heights: Floats
    trend: int
    apart: Sequence[Part] = ()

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
        variances = np.diff(self.heights) ** 2 + 1e-4
        variances = variances + variances.sum() / max(len(variances), 1)
        return block_diag((steps.T / variances) @ steps, np.eye(len(self.apart)) / _VARIANCE_APART)

    def steadied(self, coefficients: Floats) -> "_Banding":
        """With the neighbours joined that came out most in the wrong order, if any did."""
        rises = self.trend * np.diff(coefficients[: len(self.bands) - 1], prepend=0)
        if rises.min(initial=0) >= 0:
            return self
        at, bands = int(rises.argmin()), list(self.bands)
        (lower,), (upper,) = bands[at : at + 2]
        assert isinstance(lower, Band)
        assert isinstance(upper, Band)
        bands[at : at + 2] = [[replace(lower, high=upper.high)]]
        return replace(self, bands=bands, heights=np.delete(self.heights, at))


@one_blas_thread()
def scorecard_model(selection: Selection, cases: Cases) -> tuple[Design, Fit]:
    inputs, values = read_columns(selection, cases, pooling=True)
    codes = {column.name: column.special_codes for column in selection.columns}
    sample = Sample.of(cases)
    columns = [_candidate(read, values[name], codes[name], sample) for name, read in inputs.items()]
    working, effects = search(columns, sample, pairs=False, twins=_OVERLAP)
    bandings = []
    for column in columns:
        name = column.read.name
        apart = _apart(inputs[name], values[name], codes[name])
        own = [effect for effect in effects if effect.name == name]
        if own and (banding := _banding(column, own, working, sample, apart)):
            bandings.append(banding)
    return _fitted(bandings, inputs, values, cases)


def _candidate(read: Input, cells: Array, codes: Sequence[float], sample: Sample) -> Candidate:
    """The search sees a special code as a blank."""
    if codes and not read.levels and not (coded := np.isin(cells, codes)).all():
        cells = np.where(coded, np.nan, cells)
        read = replace(read, fill=float(np.nan_to_num(np.nanmedian(cells))))
    return sample.candidate(read, cells, _BINS)


def _apart(read: Input, cells: Array, codes: Sequence[float]) -> list[Part]:
    if read.levels:
        return []
    seen = [code for code in sorted(codes) if (cells == code).any()]
    ends = (min(code + 1, np.min(cells[cells > code], initial=math.inf)) for code in seen)
    bands = [Band(read.name, c, as_named(end)) for c, end in zip(seen, ends, strict=True)]
    return [*bands, *([] if read.fill is None else [Blank(read.name, read.fill)])]


def _banding(
    column: Candidate,
    own: Sequence[Component],
    fit: ShrunkFit,
    sample: Sample,
    apart: Sequence[Part],
) -> _Banding | None:
    """None for a column that is weak, or that only corrects another."""
    places = np.concatenate([effect.places for effect in own])
    log_odds = fit.log_odds_of(places)
    fewest = max(SMALLEST_SHARE * sample.weights.sum(), FEWEST_CASES * sample.weights.min())
    if isinstance(column, CategoryCandidate):
        banding, banded = _pools(column, log_odds, fit, fewest)
    else:
        banding, banded = _bands(column, log_odds, fit, sample, fewest)
    worth = np.cov(banded, aweights=fit.variances, ddof=0) * fit.variances.sum()
    if worth < _COLUMN:
        return None
    (variance, covariance), (_, of_events) = np.cov(banded, sample.actual, aweights=sample.weights)
    correlation = covariance / math.sqrt(variance * of_events)
    clear = correlation * math.sqrt(sample.weights.sum()) > _TELLS_ALONE
    tells_alone = clear and correlation**2 / of_events > _LEAST_INFORMATION
    return replace(banding, apart=apart) if tells_alone or worth > _REVERSAL else None


def _bands(
    column: NumberCandidate, log_odds: Floats, fit: ShrunkFit, sample: Sample, fewest: float
) -> tuple[_Banding, Floats]:
    """Also each row's log-odds, once banded."""
    known = 1.0 if column.blank is None else ~column.blank
    weights, totals, sizes = (
        sums(column.codes, each * known, len(column.counts))
        for each in (fit.variances, fit.variances * log_odds, sample.weights)
    )
    heights: Floats = totals / np.maximum(weights, 1e-300)
    heights = np.interp(np.arange(len(heights)), np.flatnonzero(weights), heights[weights > 0])
    steadiest, lost = steady(heights, weights)
    heights = steadiest if lost < _TURN else heights
    digits = np.array(list(map(_digits, column.edges)))
    starts = best_starts(heights, weights, sizes, _BAND + _DIGIT * digits, MOST_BANDS, fewest)
    bands = [column.between(*span).parts for span in pairwise([*starts, len(heights)])]
    means = _means(heights, weights, starts)
    banded = np.repeat(means, np.diff([*starts, len(heights)])).take(column.codes)
    trend = int(np.sign(means[-1] - means[0])) * (lost < _TURN)
    return _Banding(bands, means, trend), np.where(known, banded, log_odds)


def _pools(
    column: CategoryCandidate, log_odds: Floats, fit: ShrunkFit, fewest: float
) -> tuple[_Banding, Floats]:
    weights = tallied(column, fit)[1]
    heights = sums(column.codes, fit.variances * log_odds, len(weights)) / (weights + 1e-300)
    # Tied levels stay together, which also keeps the work small when there are thousands.
    rungs, rung_of = np.unique(heights.round(4), return_inverse=True)
    weights, sizes = (sums(rung_of, each, len(rungs)) for each in (weights, column.counts))
    starts = best_starts(rungs, weights, sizes, np.full(len(rungs) - 1, _BAND), MOST_BANDS, fewest)
    pool_of, read = np.searchsorted(starts, rung_of, side="right") - 1, column.read
    pools = [
        [Level(read.name, read.levels[at]) for at in np.flatnonzero(pool_of == pool)]
        for pool in range(len(starts))
    ]
    means = _means(rungs, weights, starts)
    return _Banding(pools, means, 0), means[pool_of].take(column.codes)


def _digits(edge: float) -> int:
    """Those that matter. A last 5 is nearly as round as a 0."""
    mantissa = f"{abs(edge):.10e}".partition("e")[0]
    return len(mantissa.replace(".", "").rstrip("0").removesuffix("5"))


def _means(heights: Floats, weights: Floats, starts: Ints) -> Floats:
    return np.add.reduceat(heights * weights, starts) / np.add.reduceat(weights + 1e-300, starts)


def _fitted(
    bandings: Sequence[_Banding],
    inputs: Mapping[str, Input],
    values: Mapping[str, Array],
    cases: Cases,
) -> tuple[Design, Fit]:
    while True:
        firsts = [
            Term((part,)) for each in bandings for part in each.bands[0] if len(each.bands) > 1
        ]
        free = [terms for each in bandings for terms in each.free]
        design = tied_design(free, inputs, values, at_zero=firsts)
        ridge = block_diag(np.empty((0, 0)), *(each.ridge for each in bandings)) / cases.worth
        start = np.concatenate([np.empty(0), *(each.start for each in bandings)])
        fit = fit_shrunk(design.columns(), cases.actual, cases.weights, ridge, start)
        ends = np.cumsum([len(each.start) for each in bandings], dtype=int)
        steadied = list(map(_Banding.steadied, bandings, np.split(fit.coefficients[1:], ends)))
        if all(new is old for new, old in zip(steadied, bandings, strict=True)):
            return design, fit
        bandings = steadied
