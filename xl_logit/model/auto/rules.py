"""Proposes rules where the residuals gather: a band of one number, or a corner of a pair.

Pairs are screened on a coarse grid of sums, as in FAST (Lou et al. 2013).
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from xl_logit.arrays import Array, Floats, Ints
from xl_logit.model.auto.candidates import CategoryCandidate, Condition, NumberCandidate, even_cuts
from xl_logit.model.auto.effects import RuleEffect, tallied
from xl_logit.stats.shrinkage import ShrunkFit

LARGEST_VARIANCE = 4.0
_GRID = 16
_WINDOW = 4
_COMMON_LEVELS = 7
# A rule is a term for each of its levels, and must stay readable.
_MOST_LEVELS_IN_A_RULE = 3
# Neighbouring cuts are much alike, so k of them are as k to this power independent tries.
_INDEPENDENCE = 0.3
# A pair that was this far short of its bar is not looked at again until the bar falls.
_OUT_OF_REACH = 3.0

Subject = frozenset[str]
Maker = Callable[[], Condition]


@dataclass(frozen=True)
class Proposal:
    """`score` is a rough z². `tries` is how much of that comes from being the best of many."""

    subject: Subject
    score: float
    tries: float
    conditions: Sequence[Maker]

    def rule(self) -> RuleEffect:
        return RuleEffect([make() for make in self.conditions])


@dataclass(frozen=True)
class CoarseColumn:
    """A column in a few cells. Each of `splits` marks some cells.

    `sides` makes each split's two conditions, outside and inside, where a rule can state them.
    """

    name: str
    cells: Ints
    splits: Array
    sides: Sequence[tuple[Maker | None, Maker | None]]


def number_axis(column: NumberCandidate) -> CoarseColumn:
    starts = [0, *even_cuts(column.counts, _GRID).tolist(), len(column.counts)]
    count = len(starts) - 1
    spans = [(start, count) for start in range(1, count)]
    spans += [(start, start + _WINDOW) for start in range(1, count - _WINDOW, _WINDOW // 2)]
    sides: list[tuple[Maker | None, Maker | None]] = [
        (
            partial(column.between, 0, starts[start]) if stop == count else None,
            partial(column.between, starts[start], starts[stop]),
        )
        for start, stop in spans
    ]
    cells = np.repeat(np.arange(count), np.diff(starts)).take(column.codes)
    return CoarseColumn(column.read.name, cells, _marking([range(*span) for span in spans]), sides)


def blank_axis(name: str, blank: Condition) -> CoarseColumn:
    return CoarseColumn(name, blank.codes, _marking([[1]]), [(None, lambda: blank)])


def category_axis(column: CategoryCandidate, effects: Floats) -> CoarseColumn:
    """The commonest levels, alone or with their neighbours in order of `effects`."""
    common = np.argsort(-column.counts, kind="stable")[:_COMMON_LEVELS]
    common = common[column.counts[common] > 0]
    common, count = common[np.argsort(effects[common], kind="stable")], len(common)
    sizes = range(2, min(_MOST_LEVELS_IN_A_RULE, count // 2) + 1)
    sets = [[cell] for cell in range(count)]
    sets += [list(range(at, at + size)) for size in sizes for at in (0, count - size)]
    if np.count_nonzero(column.counts) == 2:
        sides: list[tuple[Maker | None, Maker | None]] = [
            (partial(column.among, common[1:]), partial(column.among, common[:1]))
        ]
    else:
        sides = [(None, partial(column.among, common[cells])) for cells in sets]
    cell_of = np.full(len(column.counts), count)
    cell_of[common] = range(count)
    return CoarseColumn(
        column.read.name, cell_of.take(column.codes), _marking(sets[: len(sides)]), sides
    )


def bands(column: NumberCandidate, fit: ShrunkFit, count: int) -> Iterator[Proposal]:
    """The bands that stand out most, with no bin in common, and a step at the best one's ends."""
    bins, subject = len(column.counts), frozenset([column.read.name])
    residuals, variances = (np.append(0, np.cumsum(s)).astype("f") for s in tallied(column, fit))
    inside = np.abs(variances - variances[:, None])
    # The column's curve will take up some of any band.
    spare = 0.8 * inside * (1 - inside / (variances[-1] + 1e-30))
    scores = np.square(residuals - residuals[:, None]) / (spare + 1 / LARGEST_VARIANCE)
    scores[0, -1] = scores[-1, 0] = 0
    tries = _tries(bins**2 / 2)
    for place in range(count):
        start, stop = sorted(divmod(int(scores.argmax()), bins + 1))
        if start == stop:
            return
        spans = [(start, stop)]
        if not place and start > 0 and stop < bins:
            spans += [(start, bins), (stop, bins)]
        for span in spans:
            score = float(scores[start, stop])
            yield Proposal(subject, score, tries, [partial(column.between, *span)])
        scores[:stop, start + 1 :] = scores[start + 1 :, :stop] = 0


class Pairs:
    """Every pair of the axes that belong to two columns."""

    def __init__(self, axes: Sequence[CoarseColumn]) -> None:
        self._axes = [axis for axis in axes if axis.sides]
        self._splits = np.zeros(
            (len(axes), max((len(a.sides) for a in axes), default=0), _GRID), "f"
        )
        for padded, axis in zip(self._splits, self._axes, strict=False):
            padded[: len(axis.sides)] = axis.splits
        self._rows = [axis.cells * _GRID for axis in self._axes]
        every = combinations(enumerate(self._axes), 2)
        pairs = [(i, j, a, b) for (i, a), (j, b) in every if a.name != b.name]
        self._pairs = np.array([pair[:2] for pair in pairs], np.intp).reshape(-1, 2)
        self._subjects = [frozenset([a.name, b.name]) for *_, a, b in pairs]
        self._tries = np.array([_tries(len(a.sides) * len(b.sides)) for *_, a, b in pairs])
        self._scores = np.full(len(pairs), np.inf)

    def corners(self, fit: ShrunkFit, bar: Callable[[Subject], float]) -> Iterator[Proposal]:
        """Each pair's best split in four, by the score test of their interaction."""
        bars = self._tries + [bar(subject) for subject in self._subjects]
        live = np.flatnonzero(self._scores > bars - _OUT_OF_REACH)
        if not len(live):
            return
        residuals, variances = self._corner_sums(fit, self._pairs[live])
        inverses = 1 / (np.maximum(variances, 0) + np.float32(1e-6))
        means, information = residuals * inverses, 1 / inverses.sum(axis=0)
        contrasts = (means[0] - means[1] - means[2] + means[3]) * information
        scores = np.square(contrasts) / (information + np.float32(1 / LARGEST_VARIANCE))
        self._scores[live] = scores.max(axis=(1, 2))
        for at in np.flatnonzero(self._scores[live] > bars[live] - _OUT_OF_REACH).tolist():
            pair, (row, column) = live[at], divmod(int(scores[at].argmax()), scores.shape[2])
            first, second = (self._axes[axis] for axis in self._pairs[pair])
            if row >= len(first.sides) or column >= len(second.sides):
                continue
            own = residuals[:, at, row, column] ** 2 / (variances[:, at, row, column] + 1)
            for corner in np.argsort(-own).tolist():
                one, other = first.sides[row][corner // 2], second.sides[column][corner % 2]
                if one and other:
                    score, tries = self._scores[pair], self._tries[pair]
                    yield Proposal(self._subjects[pair], score, tries, [one, other])
                    break

    def _corner_sums(self, fit: ShrunkFit, pairs: Ints) -> tuple[Array, Array]:
        """By corner, pair, and the split of each axis."""
        grids: Array = np.empty((2, len(pairs), _GRID**2), np.float32)
        for at, (first, second) in enumerate(pairs.tolist()):
            cells = self._rows[first] + self._axes[second].cells
            grids[0, at] = np.bincount(cells, fit.residuals, _GRID**2)
            grids[1, at] = np.bincount(cells, fit.variances, _GRID**2)
        grids = grids.reshape(2, -1, _GRID, _GRID)
        across = self._splits[pairs[:, 1]].transpose(0, 2, 1)
        rows, margin = self._splits[pairs[:, 0]] @ grids, grids.sum(axis=2, keepdims=True)
        both = rows @ across
        only_first = rows.sum(axis=3, keepdims=True) - both
        second = margin @ across
        neither = margin.sum(axis=3, keepdims=True) - second - only_first
        corners = np.stack([neither, second - both, only_first, both], axis=1)
        return corners[0], corners[1]


def _marking(sets: Sequence[Sequence[int]]) -> Array:
    marks = np.zeros((len(sets), _GRID), np.float32)
    for line, cells in zip(marks, sets, strict=True):
        line[list(cells)] = 1
    return marks


def _tries(count: float) -> float:
    return 2 * _INDEPENDENCE * math.log(count)
