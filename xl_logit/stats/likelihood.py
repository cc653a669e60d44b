"""The logistic log-likelihood with its derivatives, plain or with Firth's penalty."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.stats.matrix import Matrix, outer_sum
from xl_logit.stats.newton import Point

# exp() of more than this would overflow.
_WORST_MISS = 700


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

        def of_block(rows: slice, block: Floats) -> tuple[Any, Any, Any]:
            # Half the log-odds against what happened. Working from that side loses no digits.
            against = 0.5 - self.actual[rows]
            half_miss = (position @ block) * against
            capped = np.minimum(half_miss, _WORST_MISS / 2)
            root_odds = np.exp(capped)
            odds = root_odds * root_odds
            losses = np.log1p(odds) + 2 * (half_miss - capped)
            root_variance = root_odds / (odds + 1)
            residuals = root_variance * root_odds * against
            if self.weights is not None:
                weights = self.weights[rows]
                losses *= weights
                residuals *= weights
                root_variance *= np.sqrt(weights)
            slope = np.dot(block, residuals)
            return losses.sum(), slope, outer_sum(block, root_variance) if stand_in is None else 0

        loss, slope, information = _totals(self.matrix.each_block(of_block))
        if self.ridge is not None:
            pull = self.ridge @ position / 2
            loss, slope, information = (
                loss + pull @ position,
                slope + pull,
                information + self.ridge,
            )
        curvature = information if stand_in is None else stand_in
        return Point(position, -float(loss), -2 * slope, curvature, exact=stand_in is None)

    def penalised_at(self, position: Floats) -> Point:
        """Adds half the log-determinant of the information (Firth 1993).

        The curvature is that of the data with each row's leverage added as cases, half of them
        events. It is exact for a model of groups, and close for others.
        """
        plain = self.at(position)
        try:
            factor = np.linalg.cholesky(plain.curvature)
        except np.linalg.LinAlgError:
            return Point(position, -np.inf, plain.gradient, plain.curvature)
        whitening = np.linalg.inv(factor)

        def of_block(rows: slice, block: Floats) -> tuple[Any, Any]:
            log_odds = position @ block
            root_odds = np.exp(-np.abs(log_odds) / 2)
            variance = np.square(root_odds / (1 + root_odds * root_odds))
            leverage = variance * _squared_lengths(whitening @ block)
            if self.weights is not None:
                leverage *= self.weights[rows]
            pull = np.dot(block, leverage * np.tanh(log_odds / 2))
            return pull, outer_sum(block, np.sqrt(leverage * variance))

        pull, added = _totals(self.matrix.each_block(of_block))
        value = plain.value + np.log(factor.diagonal()).sum()
        return Point(
            position, value, plain.gradient - pull / 2, plain.curvature + added, exact=False
        )

    def log_odds_variances(self, information: Floats) -> Floats:
        """The sampling variance of each row's fitted log-odds."""
        whitening = np.linalg.inv(np.linalg.cholesky(information))
        return np.concatenate(
            self.matrix.each_block(lambda _, block: _squared_lengths(whitening @ block))
        )


def _totals(of_blocks: Sequence[tuple[Any, ...]]) -> list[Any]:
    return [sum(pieces) for pieces in zip(*of_blocks, strict=True)]


def _squared_lengths(columns: Floats) -> Floats:
    return np.einsum("ij,ij->j", columns, columns)
