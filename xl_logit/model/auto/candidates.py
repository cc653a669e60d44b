"""Columns as the search sees them: numbers in fine bins, and categories in levels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_logit.arrays import Array, Flags, Floats, Ints
from xl_logit.data.cases import Cases
from xl_logit.reading.cells import label_of
from xl_logit.terms.inputs import Input
from xl_logit.terms.parts import Band, Blank, Level, Part

_FINE_BINS = 192
_PIECES = 10
# A value in this share of the rows, such as 0 or 999, may differ sharply from its neighbours.
_HEAVY = 0.1
# The search sees at most this many entries of each class, or a share of a very long table.
_SEARCHED = 20_000
_SHARE_SEARCHED = 16


@dataclass(frozen=True)
class Condition:
    """The rows whose code is one of `members`. Those are where any of `parts` is 1."""

    codes: Ints
    members: Flags
    parts: Sequence[Part]

    @property
    def rows(self) -> Flags:
        return self.members.take(self.codes)


class CategoryCandidate:
    def __init__(self, read: Input, places: Array, weights: Floats) -> None:
        self.read, self.codes = read, places.astype(np.intp)
        self.counts = sums(self.codes, weights, len(read.levels))

    def among(self, levels: Sequence[int] | Ints) -> Condition:
        members = np.zeros(len(self.counts), bool)
        members[levels] = True
        parts = [Level(self.read.name, self.read.levels[at]) for at in np.flatnonzero(members)]
        return Condition(self.codes, members, parts)


class NumberCandidate:
    """`numbers` have their blanks filled. Bin k runs from `edges[k - 1]` to under `edges[k]`."""

    def __init__(self, read: Input, cells: Floats, weights: Floats, bins: int) -> None:
        self.read, self.numbers = read, read.filled(cells)
        self.blank = None if read.fill is None else np.isnan(cells)
        self._values, places = np.unique(self.numbers, return_inverse=True)
        self._tally = sums(places, weights, len(self._values))
        self.edges = self._values[even_cuts(self._tally, bins)]
        if len(self._values) > bins:
            self.edges = _rounded(np.append(self._values[0], self.edges))[1:]
        self._bin_of = np.searchsorted(self.edges, self._values, side="right")
        self.codes = self._bin_of.take(places)
        self.counts = sums(self._bin_of, self._tally, len(self.edges) + 1)

    @property
    def two_valued(self) -> bool:
        return len(self._values) == 2

    @cached_property
    def knots(self) -> Floats:
        """Spread over the cases. The ends stop short of the few most extreme, wild or not."""
        tally, total = self._tally, self._tally.sum()
        beyond = max(2, min(0.01 * (total - tally.max()), 0.3 * math.sqrt(total)))
        low, high = np.searchsorted(np.cumsum(tally), [beyond + 1e-6, total - beyond + 1e-6])
        if high <= low:
            return self._values[[0, -1]] if self.two_valued else self._values[:1]
        heavy = np.flatnonzero(tally > _HEAVY * total)
        inner = even_cuts(tally[low : high + 1], _PIECES) + low
        places = np.unique(np.concatenate([[low, high], inner, heavy, heavy - 1]).clip(low, high))
        knots = self._values[places]
        if len(self._values) > _PIECES:
            return _rounded(knots)
        # One case cannot show a bend, and a term's name would give its value away.
        return knots[(tally[places] != 1) | (places == low) | (places == high)]

    @property
    def knot_ranks(self) -> Floats:
        """The share of the cases under each knot."""
        under = np.cumsum(self._tally) - self._tally / 2
        return np.interp(self.knots, self._values, under) / self._tally.sum()

    @property
    def ranks(self) -> Floats:
        """Each row's bin's place among the cases, with a mean of 0 and a deviation of 1."""
        shares = self.counts / self.counts.sum()
        places = np.cumsum(shares) - shares / 2 - 0.5
        return (places / (math.sqrt(shares @ places**2) or 1)).take(self.codes)

    @property
    def centres(self) -> Floats:
        """Each bin's mean, within the end knots."""
        within = self._values.clip(self.knots[0], self.knots[-1])
        return sums(self._bin_of, self._tally * within, len(self.counts)) / np.maximum(
            self.counts, 1e-300
        )

    def between(self, start: int, stop: int) -> Condition:
        """The bins from `start` to before `stop`."""
        members = np.zeros(len(self.counts), bool)
        members[start:stop] = True
        low = as_named(self.edges[start - 1]) if start else -math.inf
        high = as_named(self.edges[stop - 1]) if stop < len(members) else math.inf
        return Condition(self.codes, members, [Band(self.read.name, low, high)])

    @cached_property
    def when_blank(self) -> Condition | None:
        if self.blank is None or self.read.fill is None:
            return None
        parts = [Blank(self.read.name, self.read.fill)]
        return Condition(self.blank.astype(np.intp), np.array([False, True]), parts)


Candidate = NumberCandidate | CategoryCandidate


@dataclass(frozen=True)
class Sample:
    """The entries that the search sees, weighted as the independent cases that they are worth."""

    entries: Ints | slice
    actual: Flags
    weights: Floats

    @classmethod
    def of(cls, cases: Cases) -> "Sample":
        """Sampling by outcome moves the intercept alone, and keeps the most information."""
        most = max(_SEARCHED, len(cases) // _SHARE_SEARCHED)
        classes = np.flatnonzero(cases.actual), np.flatnonzero(~cases.actual)
        entries: Ints | slice = slice(None)
        if max(map(len, classes)) > most:
            # The legacy generator's stream is frozen, so the model is the same in every numpy.
            shuffled = [np.random.RandomState(0).permutation(each)[:most] for each in classes]
            entries = np.sort(np.concatenate(shuffled))
        return cls(entries, cases.actual[entries], cases.counts[entries] * cases.worth)

    def candidate(self, read: Input, cells: Array, bins: int = _FINE_BINS) -> Candidate:
        own = cells[self.entries]
        return (
            CategoryCandidate(read, own, self.weights)
            if read.levels
            else NumberCandidate(read, own, self.weights, bins)
        )


def sums(codes: Ints, values: Floats, size: int) -> Floats:
    return np.bincount(codes, values, size).astype(float, copy=False)


def even_cuts(counts: Floats, groups: int) -> Ints:
    """Where to start each later group. A large count takes just one group, and spares the rest."""
    if len(counts) <= groups:
        return np.arange(1, len(counts))
    for _ in range(4):
        counts = np.minimum(counts, counts.sum() / groups)
    ends = np.cumsum(counts)
    cuts = np.searchsorted(ends, np.arange(1, groups) * (ends[-1] / groups * (1 - 1e-9))) + 1
    return np.unique(cuts[cuts < len(counts)])


def as_named(number: float) -> float:
    """An edge is stored in a term's name, so it must survive being written as text."""
    return float(label_of(number))


def _rounded(rising: Floats) -> Floats:
    """Each to the roundest number that keeps it well clear of its neighbours."""
    if len(rising) < 2:
        return rising
    gaps = np.diff(rising)
    room = 0.6 * np.minimum(np.append(gaps[0], gaps), np.append(gaps, gaps[-1]))
    digits = np.floor(np.log10(room)).clip(-300, 300)
    steps = np.where(room >= 5 * 10**digits, 5, 1)
    multiples = np.round(rising / (steps * 10**digits)) * steps
    return np.where(digits < 0, multiples / 10**-digits, multiples * 10**digits) + 0.0
