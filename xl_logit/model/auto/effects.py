"""The kinds of effect that the search fits, and the terms that each becomes once simplified.

An effect's *elements* are the rises of a curve's pieces, or the effects of a category's levels.
Its features are sums of those, in groups that are each shrunk on their own.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product

import numpy as np

from xl_logit.arrays import Flags, Floats, Ints
from xl_logit.model.auto.candidates import (
    Candidate,
    CategoryCandidate,
    Condition,
    NumberCandidate,
    as_named,
    sums,
)
from xl_logit.stats.shrinkage import FeatureGroup, Prior, ShrunkFit, fixed
from xl_logit.terms.parts import Level, Plain, Ramp
from xl_logit.terms.term import Term

# Variances of the log-odds: for a standard deviation, a level, a piece of a curve and a blank.
_TREND = Prior(0.04, support=2, family="trend")
_LEVEL = Prior(0.1, support=2, family="level")
_TREND_IN_RANK = Prior(0.02, support=2)
_BEND = Prior(0.03, support=0.5)
BLANK = Prior(0.5, support=2)
_BEND_SIZES = np.array([0.01, 0.05, 0.3])
_LEVEL_SIZES = 0.002 * 2.0 ** np.arange(12)
MOST_LEVELS_APART = 32
_TIERS = 9


@dataclass(frozen=True)
class Simplified:
    """The terms of each free coefficient. `to_elements` multiplies those coefficients."""

    free: Sequence[Sequence[Term]]
    to_elements: Floats


@dataclass(eq=False)
class Component(ABC):
    """`places` are those of its features in the fit, which `to_elements` multiplies."""

    to_elements: Floats = field(init=False)
    places: Ints = field(init=False, default_factory=lambda: np.empty(0, np.intp))
    p_value_alone: float = field(init=False, default=0.0)

    @property
    @abstractmethod
    def name(self) -> str:
        """Of its column, or its first."""

    @abstractmethod
    def joints(self, elements: Floats) -> Floats:
        """Contrasts of the elements, each of which saves a term if it is set to 0."""

    @abstractmethod
    def simplified(self, elements: Floats, kept: Flags) -> Simplified: ...


@dataclass(eq=False)
class RuleEffect(Component):
    """One coefficient for the rows that meet every condition."""

    conditions: Sequence[Condition]

    def __post_init__(self) -> None:
        self.to_elements = np.ones((1, 1))

    @property
    def name(self) -> str:
        return self.conditions[0].parts[0].column

    @property
    def rows(self) -> Flags:
        return np.logical_and.reduce([condition.rows for condition in self.conditions])

    def joints(self, elements: Floats) -> Floats:
        return np.ones((1, 1))

    def simplified(self, elements: Floats, kept: Flags) -> Simplified:
        terms = list(map(Term, product(*(condition.parts for condition in self.conditions))))
        return Simplified([terms] if kept[0] else [], np.ones((1, int(kept[0]))))


@dataclass(eq=False)
class Curve(Component):
    """Straight from end to end, until `bend` gives it its inner knots."""

    column: NumberCandidate
    knots: Floats = field(init=False)

    @property
    def name(self) -> str:
        return self.column.read.name

    def start(self, weights: Floats) -> FeatureGroup:
        low, high = self.knots = self.column.knots[[0, -1]]
        shares = (self.column.numbers.clip(low, high) - low) / (high - low)
        shares -= np.average(shares, weights=weights)
        # A rare value is many standard deviations out, which must not spare it the shrinking.
        least = 0.35 if len(self.column.knots) == 2 else 0.2
        deviation = max(math.sqrt(np.average(shares**2, weights=weights)), least)
        self.to_elements = np.array([[1 / deviation]])
        return FeatureGroup((shares / deviation)[None], _TREND)

    def evidence_of_bend(self, fit: ShrunkFit) -> tuple[float, float]:
        """The log Bayes factor against a straight line, and the variance that gives it."""
        column, centres = self.column, self.column.centres
        if len(column.knots) < 3:
            return -math.inf, 0
        residuals, variances = tallied(column, fit)
        shares = variances / variances.sum()
        pieces = _pieces(centres, column.knots)
        line = np.diff(column.knots) @ pieces / np.ptp(column.knots)
        pieces, line = pieces - (pieces @ shares)[:, None], line - line @ shares
        pieces -= np.outer(pieces @ (shares * line) / (shares @ line**2 + 1e-300), line)
        sizes, axes = np.linalg.eigh((pieces * variances) @ pieces.T)
        return _best_variance(pieces @ residuals @ axes, sizes, _BEND_SIZES)

    def bend(self, variance: float) -> list[FeatureGroup]:
        """Each piece's own rise, and a trend in rank, which suits a skewed column."""
        self.knots, self.p_value_alone = self.column.knots, 0.0
        pieces = _pieces(self.column.numbers, self.knots).astype(np.float32)
        in_rank = np.diff(self.column.knot_ranks) * math.sqrt(12)
        straight = self.to_elements[0, 0] * np.diff(self.knots) / np.ptp(self.knots)
        self.to_elements = np.column_stack([straight, np.eye(len(pieces)), in_rank])
        trend = in_rank.astype(np.float32) @ pieces
        return [
            FeatureGroup(pieces, _BEND, variance),
            FeatureGroup((trend - trend.mean())[None], _TREND_IN_RANK),
        ]

    def joints(self, elements: Floats) -> Floats:
        """The change of slope at each knot. Beyond the ends the curve is flat."""
        slopes = np.diag(np.ptp(self.knots) / np.diff(self.knots))
        return slopes if len(slopes) == 1 else np.diff(slopes, axis=0, prepend=0, append=0)

    def simplified(self, elements: Floats, kept: Flags) -> Simplified:
        name, knots = self.name, self.knots
        spans = list(pairwise(knots[np.resize(kept, len(knots))]))
        widths = [np.diff(knots.clip(low, high)) for low, high in spans]
        parts = [
            Plain(name) if self.column.two_valued else Ramp(name, as_named(low), as_named(high))
            for low, high in spans
        ]
        to_elements = np.reshape(widths, (len(spans), len(elements))).T
        return Simplified([[Term((part,))] for part in parts], to_elements)


@dataclass(eq=False)
class LevelEffects(Component):
    """Each level is an element, or of many, each tier of levels with like effects.

    0 is the effect of a typical level, and so of a new one. Its tier is -1.
    """

    column: CategoryCandidate
    tiers: Ints = field(init=False)

    @property
    def name(self) -> str:
        return self.column.read.name

    def start(self, repeats: Flags) -> FeatureGroup:
        """A level that `repeats` one of another column leaves its effect to that."""
        seen = (self.column.counts > 0) & ~repeats
        self.tiers = np.where(seen, np.cumsum(seen) - 1, -1)
        self.to_elements = np.eye(int(seen.sum()))
        return FeatureGroup(self.column.codes == np.flatnonzero(seen)[:, None], _LEVEL)

    def start_in_tiers(self, fit: ShrunkFit) -> tuple[float, FeatureGroup]:
        """Also the log Bayes factor for the levels differing at all."""
        residuals, variances = tallied(self.column, fit)
        evidence, variance = _best_variance(residuals, variances, _LEVEL_SIZES)
        effects = residuals / (variances + 1 / variance)
        spacing = max(np.abs(effects).max() / (_TIERS // 2), 1e-9)
        rungs = np.round(np.sign(effects) * np.sqrt(np.abs(effects) / spacing * (_TIERS // 2)))
        used, sizes = np.unique(rungs[rungs != 0], return_counts=True)
        self.tiers = np.where(rungs == 0, -1, np.searchsorted(used, rungs))
        # Tied levels bear the penalty of them all, so a tier is shrunk as its levels would be.
        self.to_elements = np.diag(1 / np.sqrt(sizes))
        members = self.tiers.take(self.column.codes) == np.arange(len(used))[:, None]
        return evidence, FeatureGroup(members / np.sqrt(sizes)[:, None], fixed(variance))

    def joints(self, elements: Floats) -> Floats:
        """The gaps between neighbours, when the levels and 0 are in order of effect."""
        ladder = np.eye(len(elements) + 1, len(elements))[np.argsort(np.append(elements, 0))]
        return np.diff(ladder, axis=0)

    def simplified(self, elements: Floats, kept: Flags) -> Simplified:
        pools = np.empty(len(elements) + 1, np.intp)
        pools[np.argsort(np.append(elements, 0))] = np.append(0, np.cumsum(kept))
        read, of_levels = self.column.read, pools[self.tiers]
        terms: dict[int, list[Term]] = {}
        for level, pool in zip(read.levels, of_levels.tolist(), strict=True):
            terms.setdefault(pool, []).append(Term((Level(read.name, level),)))
        # The first level's pool is the reference, so the others are measured from it.
        del terms[int(of_levels[0])]
        members = (pools[:, None] == list(terms)).astype(float)
        return Simplified(list(terms.values()), members[:-1] - members[-1])


def tallied(column: Candidate, fit: ShrunkFit) -> tuple[Floats, Floats]:
    """The sums of the residuals and of the variances, in each bin or level."""
    codes, size = column.codes, len(column.counts)
    return sums(codes, fit.residuals, size), sums(codes, fit.variances, size)


def _pieces(numbers: Floats, knots: Floats) -> Floats:
    """For each piece, how far along it each number has come, from 0 to 1."""
    return ((numbers - knots[:-1, None]) / np.diff(knots)[:, None]).clip(0, 1)


def _best_variance(scores: Floats, sizes: Floats, variances: Floats) -> tuple[float, float]:
    """Of independent scores with information `sizes`: the best log Bayes factor, and where."""
    tried = variances[:, None]
    evidence = (scores**2 / (sizes + 1 / tried) - np.log1p(tried * sizes)).sum(axis=1) / 2
    return float(evidence.max()), float(variances[evidence.argmax()])
