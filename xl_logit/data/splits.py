"""Chooses what cut(), curve() and pool() leave to us, from the cases in hand."""

import math
from dataclasses import replace

import numpy as np

from xl_logit.arrays import Array, Floats
from xl_logit.data.cases import Cases
from xl_logit.reading.cells import BLANK_LEVEL, POOLED_LEVEL, label_of
from xl_logit.stats.bands import round_edges
from xl_logit.terms.calls import Split
from xl_logit.terms.inputs import Input
from xl_logit.terms.parts import Band, Part, Plain

_MOST_BANDS, _MOST_PIECES = 5, 4
_RARER_CASES_EACH = 25
_RARE_SHARE, _RARE_CASES = 0.01, 20


def with_edges(split: Split, numbers: Floats, cases: Cases) -> Part:
    """Round edges between stretches of about equal size. With no room for one, a straight line."""
    seen, filled = cases.observed, ~np.isnan(numbers)
    numbers, weights = numbers[filled], None if seen.weights is None else seen.weights[filled]
    rarer = min(seen.events, seen.total - seen.events)
    most = np.clip(
        rarer // _RARER_CASES_EACH, 2, _MOST_BANDS if split.kind is Band else _MOST_PIECES
    )
    found = round_edges(numbers, weights, int(most), seen.total / 20)
    top = math.inf if split.kind is Band else numbers.max(initial=-math.inf)
    # An edge is stored in a term's name, so it must survive being written as text.
    edges = tuple(float(label_of(edge)) for edge in found if edge < top)
    return replace(split, edges=edges) if edges else Plain(split.column, derived=split.derived)


def pooled(read: Input, places: Array, cases: Cases, kept: int | None) -> tuple[Input, Array]:
    """Keeps the `kept` commonest levels, or else all that are not rare. The first always stays."""
    seen = cases.observed
    sizes = np.bincount(places, seen.weights, len(read.levels)).astype(float)
    if kept is None:
        stays = sizes >= max(_RARE_SHARE * seen.total, min(_RARE_CASES, seen.total / 20))
    else:
        sizes[np.isin(read.levels, (BLANK_LEVEL, POOLED_LEVEL))] = 0
        sizes[0] = math.inf
        stays = np.argsort(np.argsort(-sizes, kind="stable")) < kept
    stays |= np.equal(read.levels, BLANK_LEVEL)
    stays &= np.not_equal(read.levels, POOLED_LEVEL)
    stays[0] = True
    if stays.all() or read.levels[0] == POOLED_LEVEL:
        return read, places
    levels = (*(read.levels[at] for at in np.flatnonzero(stays)), POOLED_LEVEL)
    moved = np.where(stays, np.cumsum(stays) - 1, len(levels) - 1).astype(places.dtype)
    return replace(read, levels=levels), moved.take(places)
