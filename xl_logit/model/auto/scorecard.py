"""A scorecard: the search's curves and levels, without pairs, cut into a few bands each."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import block_diag

from xl_logit.arrays import Array
from xl_logit.data.cases import Cases
from xl_logit.data.design import Design, read_columns, work_out
from xl_logit.data.selection import Selection
from xl_logit.data.tied_design import tied_design
from xl_logit.model.auto.banding import ColumnBands, cut_curve, group_levels
from xl_logit.model.auto.candidates import (
    Candidate,
    CategoryCandidate,
    NumberCandidate,
    Sample,
    as_named,
)
from xl_logit.model.auto.effects import Component
from xl_logit.model.auto.search import search
from xl_logit.stats.fit import Fit
from xl_logit.stats.logistic import fit_shrunk
from xl_logit.stats.shrinkage import ShrunkFit
from xl_logit.stats.threads import one_blas_thread
from xl_logit.terms.calls import Split
from xl_logit.terms.inputs import Input
from xl_logit.terms.parts import Band, Blank, Part
from xl_logit.terms.term import Term

SMALLEST_SHARE = 0.02
FEWEST_CASES = 30
_OVERLAP = 0.9
_BINS = 32
# In deviance: the price of a column, and of one whose effect runs against its own event rates.
_COLUMN, _REVERSAL = 1.0, 15.0
# A column tells something alone from this z and, roughly, this information value.
_TELLS_ALONE, _LEAST_INFORMATION = 2.5, 0.02


@one_blas_thread()
def scorecard_model(selection: Selection, cases: Cases) -> tuple[Design, Fit]:
    inputs, values = read_columns(selection, cases, pooling=True)
    offered = [part for effect in selection.effects for part in effect.parts]
    work_out(offered, inputs, values)
    codes = dict.fromkeys(inputs, ()) | {c.name: c.special_codes for c in selection.columns}
    fixed = {part.column: part for part in offered if isinstance(part, Split) and part.edges}
    sample = Sample.of(cases)
    columns = {
        name: _candidate(inputs[name], values[name], codes[name], sample)
        for name in dict.fromkeys(part.column for part in offered)
    }
    searched = _around(fixed, columns, sample)
    working, effects = search(searched, sample, pairs=False, twins=_OVERLAP)
    found = {name: _by_hand(split) for name, split in fixed.items()}
    for part in offered:
        own = [effect for effect in effects if effect.name == part.column]
        wanted = own and part.column not in found
        if wanted and (banding := _banding(columns[part.column], own, working, sample)):
            found[part.column] = _of_subject(banding, part)
    # A column that only goes into arithmetic still needs a band for its blanks.
    for name in [name for part in offered if part.column in found for name in part.sources]:
        found.setdefault(name, ColumnBands([[]], np.zeros(1)))
    bandings = [
        replace(banding, apart=_apart(inputs[name], values[name], codes[name], banding))
        for name, banding in found.items()
    ]
    return _fitted(bandings, inputs, values, cases)


def _candidate(read: Input, cells: Array, codes: Sequence[float], sample: Sample) -> Candidate:
    """The search sees a special code as a blank."""
    if codes and not read.levels and not (coded := np.isin(cells, codes)).all():
        cells = np.where(coded, np.nan, cells)
        read = replace(read, fill=float(np.nan_to_num(np.nanmedian(cells))))
    return sample.candidate(read, cells, _BINS)


def _around(
    fixed: Mapping[str, Split], columns: Mapping[str, Candidate], sample: Sample
) -> list[Candidate]:
    """The search sees bands fixed by hand as levels, and no number that overlaps them."""
    searched = dict(columns)
    for name, split in fixed.items():
        own, bands = columns[name], len(split.edges) + 1
        assert isinstance(own, NumberCandidate)
        places = split.values(own.numbers, own.read)
        places = places if own.blank is None else np.where(own.blank, bands, places)
        read = Input(name, tuple(map(str, range(bands + 1))))
        searched[name], ranks = CategoryCandidate(read, places, sample.weights), own.ranks
        for other in [c for c in searched.values() if isinstance(c, NumberCandidate)]:
            correlation = np.average(ranks * other.ranks, weights=sample.weights)
            if abs(correlation) > _OVERLAP and other.read.name not in fixed:
                del searched[other.read.name]
    return list(searched.values())


def _by_hand(split: Split) -> ColumnBands:
    bands = [[band] for band in split.stretches]
    return ColumnBands(bands, np.zeros(len(bands)), by_hand=True)


def _of_subject(banding: ColumnBands, part: Part) -> ColumnBands:
    if not part.derived:
        return banding
    return replace(banding, bands=[[band.of_subject(part.derived)] for [band] in banding.bands])


def _apart(read: Input, cells: Array, codes: Sequence[float], banding: ColumnBands) -> list[Part]:
    """The bands of codes and blanks. A code needs none if it is all that its band holds."""
    if read.levels:
        return []
    parts: list[Part] = []
    own = [band for group in banding.bands for band in group if isinstance(band, Band)]
    for code in (code for code in sorted(codes) if (cells == code).any()):
        around = [band for band in own if band.low <= code < band.high]
        if not around or (cells[around[0].covers(cells)] != code).any():
            later = np.min(cells[cells > code], initial=math.inf)
            end = min(code + 1, later, *(band.high for band in around))
            parts.append(Band(read.name, code, as_named(end)))
    return parts if read.fill is None else [*parts, Blank(read.name, read.fill)]


def _banding(
    column: Candidate, own: Sequence[Component], fit: ShrunkFit, sample: Sample
) -> ColumnBands | None:
    """None for a column that is weak, or that only corrects another."""
    places = np.concatenate([effect.places for effect in own])
    log_odds = fit.log_odds_of(places)
    fewest = max(SMALLEST_SHARE * sample.weights.sum(), FEWEST_CASES * sample.weights.min())
    if isinstance(column, CategoryCandidate):
        banding, banded = group_levels(column, log_odds, fit, fewest)
    else:
        banding, banded = cut_curve(column, log_odds, fit, sample.weights, fewest)
    worth = np.cov(banded, aweights=fit.variances, ddof=0) * fit.variances.sum()
    if worth < _COLUMN:
        return None
    (variance, covariance), (_, of_events) = np.cov(banded, sample.actual, aweights=sample.weights)
    correlation = covariance / math.sqrt(variance * of_events)
    clear = correlation * math.sqrt(sample.weights.sum()) > _TELLS_ALONE
    tells_alone = clear and correlation**2 / of_events > _LEAST_INFORMATION
    return banding if tells_alone or worth > _REVERSAL else None


def _fitted(
    bandings: Sequence[ColumnBands],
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
        steadied = list(map(ColumnBands.steadied, bandings, np.split(fit.coefficients[1:], ends)))
        if all(new is old for new, old in zip(steadied, bandings, strict=True)):
            return design, fit
        bandings = steadied
