"""The logistic log-likelihood with its derivatives, plain or with Firth's penalty."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.stats.blocks import Cholesky, RowBlock
from xl_logit.stats.matrix import Matrix
from xl_logit.stats.newton import Point

# exp() of more than this would overflow.
_WORST_MISS = 700
# Variances further apart than this would lose too many digits as reciprocals.
_WIDEST_SPREAD = 1e-7


@dataclass(frozen=True)
class Likelihood:
    """With a `ridge`, it loses half of position × ridge × position."""

    matrix: Matrix
    actual: Flags
    weights: Floats | None = None
    ridge: Floats | None = None

    def at(self, position: Floats, stand_in: Floats | None = None) -> Point:
        """The value, gradient and Fisher information, in one sweep of the rows.

        Given a `stand_in` for the information, the sweep skips its costliest part.
        """
        value, gradient, information = self._sweep(position, informed=stand_in is None)
        curvature = information if stand_in is None else stand_in
        return Point(position, float(value), gradient, curvature, exact=stand_in is None)

    def at_each(self, positions: Sequence[Floats], stand_in: Floats) -> list[Point]:
        """One sweep serves them all."""
        if len(positions) == 1:
            return [self.at(positions[0], stand_in)]
        values, gradients, _ = self._sweep(np.array(positions), informed=False)
        each = zip(positions, values.tolist(), gradients, strict=True)
        return [Point(*found, stand_in, exact=False) for found in each]

    def penalised_at(self, position: Floats, stand_in: Floats | None = None) -> Point:
        """Adds half the log-determinant of the information (Firth 1993).

        Without a `stand_in`, the curvature is that of the data with each row's leverage added as
        cases, half of them events. It is exact for a model of groups, and close for others.
        """
        if stand_in is not None and (point := self._by_complement(position, stand_in)):
            return point
        plain = self.at(position)
        try:
            root = Cholesky.of(plain.curvature)
        except np.linalg.LinAlgError:
            return Point(position, -np.inf, plain.gradient, plain.curvature)

        def of_block(rows: slice, block: RowBlock) -> tuple[Any, Any]:
            against, odds, _ = self._misses(rows, block, position)
            right = 1 / (1 + odds)
            variance = odds * right * right
            leverage = self._weighted(variance * block.variances(root), rows)
            pull = block.sums(leverage * (right - 0.5) * against)
            return pull, block.gram(leverage * variance) if stand_in is None else 0

        pull, added = _totals(self.matrix.each_block(of_block))
        value = plain.value + np.log(root.factor.diagonal()).sum()
        curvature = plain.curvature + added if stand_in is None else stand_in
        return Point(position, value, plain.gradient + pull, curvature, exact=False)

    def log_odds_variances(self, information: Floats) -> Floats:
        """The sampling variance of each row's fitted log-odds."""
        root = Cholesky.of(information)
        return np.concatenate(self.matrix.each_block(lambda _, block: block.variances(root)))

    def _by_complement(self, position: Floats, stand_in: Floats) -> Point | None:
        """The same point, from the directions that the columns leave out, if those are fewer.

        With N for those and W for the variances, det X'WX = det X'X × det W × det N'W⁻¹N.
        """
        if (complement := self.matrix.complement) is None:
            return None
        whole, spare, log_volume = complement
        against, odds, _ = self._misses(slice(None), whole, position)
        right = 1 / (1 + odds)
        variance = self._weighted(odds * right * right, slice(None))
        if not variance.min() > _WIDEST_SPREAD * variance.max() > 0:
            return None
        root = Cholesky.of(spare.gram(1 / variance))
        leverage = 1 - spare.variances(root) / variance
        penalty = log_volume + np.log(variance).sum() / 2 + np.log(root.factor.diagonal()).sum()
        plain = self.at(position, stand_in)
        pull = whole.sums(leverage * (right - 0.5) * against)
        return Point(position, plain.value + penalty, plain.gradient + pull, stand_in, exact=False)

    def _sweep(self, position: Floats, *, informed: bool) -> tuple[Any, Any, Any]:
        def of_block(rows: slice, block: RowBlock) -> tuple[Any, Any, Any]:
            against, odds, excess = self._misses(rows, block, position)
            losses = np.log1p(odds)
            losses += excess
            total = odds + 1
            wrong = self._weighted(np.divide(odds, total, out=odds), rows)
            slope = block.sums(wrong * against)
            information = block.gram(wrong / total) if informed else 0
            return self._weighted(losses, rows).sum(axis=-1), slope, information

        loss, slope, information = _totals(self.matrix.each_block(of_block))
        if self.ridge is None:
            return -loss, -slope, information
        pull = position @ self.ridge
        return -loss - (pull * position).sum(axis=-1) / 2, -slope - pull, information + self.ridge

    def _misses(
        self, rows: slice, block: RowBlock, position: Floats
    ) -> tuple[Floats, Floats, Floats | float]:
        """1 or -1 away from each outcome, the odds against it, and log-odds beyond the cap.

        Working from that side loses no digits.
        """
        against = np.multiply(self.actual[rows], -2.0)
        against += 1
        miss = block.times(position)
        miss *= against
        if miss.max() <= _WORST_MISS:
            return against, np.exp(miss, out=miss), 0
        capped = np.minimum(miss, _WORST_MISS)
        return against, np.exp(capped), miss - capped

    def _weighted(self, values: Floats, rows: slice) -> Floats:
        if self.weights is not None:
            values *= self.weights[rows]
        return values


def _totals(of_blocks: Sequence[tuple[Any, ...]]) -> list[Any]:
    return [sum(others, first) for first, *others in zip(*of_blocks, strict=True)]
