"""R's `step` in both directions from the full model: each time, the change that most lowers AIC.

A change is refitted only if its best conceivable AIC could win. That bound is the likelihood's
dual at the probabilities that one Newton step predicts, so it is no approximation.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit

from xl_logit.arrays import Flags, Floats
from xl_logit.errors import NoConvergenceError
from xl_logit.stats.blocks import RowBlock
from xl_logit.stats.categories import Columns
from xl_logit.stats.likelihood import Likelihood
from xl_logit.stats.newton import Point, maximise
from xl_logit.stats.redundancy import find_basis, independent_columns
from xl_logit.stats.start import starting_position
from xl_logit.stats.steps import Factorised
from xl_logit.stats.threads import one_blas_thread

Chosen = frozenset[int]
# Under separation the likelihood only nears its ceiling. This stops it just short, as R's limit
# on iterations does.
_RIDGE = 1e-7
_TOLERANCE, _QUICK_STEPS = 1e-5, 12
# In log-likelihood: what the search's own rounding may add to a bound, or take from a gain.
_SLACK, _LEAST_GAIN = 1e-4, 5e-8


@dataclass(frozen=True)
class Choice:
    """An effect: its `columns`, counting the intercept as 0, and the choices that it contains."""

    columns: Sequence[int]
    margins: Collection[int]


@dataclass(frozen=True)
class _Move:
    """`step` is Newton's towards the new model, and `size` is its Wald or score statistic."""

    choice: int
    terms: int
    step: Floats
    size: float


@one_blas_thread()
def stepwise(
    columns: Columns, choices: Sequence[Choice], actual: Flags, weights: Floats | None
) -> list[int]:
    """The places of the choices that are kept."""
    search = _Search(columns, choices, actual, weights)
    while search.advance():
        pass
    return sorted(search.chosen)


class _Search:
    """Half of AIC is the terms less the log-likelihood, so a change gains the reverse of that."""

    def __init__(
        self,
        columns: Columns,
        choices: Sequence[Choice],
        actual: Flags,
        weights: Floats | None,
    ) -> None:
        basis = find_basis(columns, len(actual))
        self.choices, self.matrix = choices, basis.matrix
        self.likelihood = Likelihood(
            self.matrix, actual, weights, _RIDGE * np.eye(self.matrix.width)
        )
        self.axes = basis.axes
        repeated = {basis.kept[at] for at in np.nonzero(basis.recipes[1:, basis.redundant])[0] + 1}
        # What one of these adds to a model depends on which others it has.
        self.tangled = repeated.union(basis.redundant)
        uses = np.bincount([0, *(column for choice in choices for column in choice.columns)])
        self.tangled |= set(np.flatnonzero(uses > 1).tolist())
        self.chosen: Chosen = frozenset(range(len(choices)))
        start = starting_position(Likelihood(self.matrix, actual, weights))
        self.point = self.likelihood.at(self._climb(start, None).position)
        # The log-likelihood of a model that holds the one that each change would now give.
        self.ceilings = dict.fromkeys(self.chosen, math.inf)

    def advance(self) -> bool:
        moves = list(self._moves())
        if idle := [move for move in moves if move.choice in self.chosen and not move.terms]:
            self.chosen -= {idle[-1].choice}  # As in R, the last that only repeats others.
            self.ceilings[idle[-1].choice] = self.point.value
            return True
        moves = [move for move in moves if move.terms]
        best, winner = _LEAST_GAIN, None
        for hope, move in sorted(zip(self._hopes(moves), moves, strict=True), key=lambda e: -e[0]):
            if hope + _SLACK < best:
                break
            found = self._refit(move)
            self.ceilings[move.choice] = found.value
            if (gain := found.value - self.point.value - move.terms) > best:
                best, winner = gain, (move, found)
        if winner is None:
            return False
        move, found = winner
        if move.terms > 0:
            self.ceilings = dict.fromkeys(self.ceilings, math.inf)
        self.ceilings[move.choice] = self.point.value
        self.chosen ^= {move.choice}
        self.point = self.likelihood.at(found.position)
        return True

    def _columns(self, chosen: Chosen) -> list[int]:
        columns = sorted({0, *(column for at in chosen for column in self.choices[at].columns)})
        if self.tangled.isdisjoint(columns):
            return columns
        return [columns[at] for at in independent_columns(self.axes[:, columns])[0]]

    def _span(self, chosen: Chosen) -> Floats:
        return np.linalg.qr(self.axes[:, self._columns(chosen)])[0]

    def _moves(self) -> Iterator[_Move]:
        point, columns = self.point, self._columns(self.chosen)
        span, triangle = np.linalg.qr(self.axes[:, columns])
        covariance = span @ np.linalg.solve(span.T @ point.curvature @ span, span.T)
        coefficients = dict(zip(columns, np.linalg.solve(triangle, span.T), strict=True))
        beyond = np.eye(len(covariance)) - covariance @ point.curvature
        needed = {margin for at in self.chosen for margin in self.choices[at].margins}
        for at, choice in enumerate(self.choices):
            inside = at in self.chosen
            if at in needed or not (inside or self.chosen.issuperset(choice.margins)):
                continue
            if self.tangled.intersection(choice.columns):
                axes = _difference(span, self._span(self.chosen ^ {at}))
            elif inside:
                axes = np.array([coefficients[c] for c in choice.columns]).reshape(-1, len(span)).T
            else:
                axes = self.axes[:, choice.columns]
            if not axes.size:
                step = 0 * point.position
            elif inside:
                paths = covariance @ axes
                step = -paths @ Factorised.of(axes.T @ paths).solve(point.position @ axes)
            else:
                paths = beyond @ axes
                along = Factorised.of(paths.T @ point.curvature @ paths)
                step = paths @ along.solve(point.gradient @ paths)
            terms = axes.shape[1] * (-1 if inside else 1)
            yield _Move(at, terms, step, float(step @ point.curvature @ step))

    def _hopes(self, moves: Sequence[_Move]) -> list[float]:
        """The most that each move could gain."""
        position = self.point.position
        steps = np.array([move.step for move in moves]).reshape(len(moves), len(position))

        def reach(_: slice, block: RowBlock) -> Floats:
            """How far towards 0 or 1, as a share of the way, a step takes any row's probability."""
            probability, changes = expit(block.times(position)), block.times(steps)
            up = changes * probability
            return np.maximum(up.max(axis=1), (up - changes).max(axis=1))

        reaches = np.max(self.matrix.each_block(reach), axis=0).tolist()
        return [
            min(_most_gained(move, far), self.ceilings[move.choice] - self.point.value) - move.terms
            for move, far in zip(moves, reaches, strict=True)
        ]

    def _refit(self, move: _Move) -> Point:
        span = self._span(self.chosen ^ {move.choice})
        start = self.point.position + move.step * (move.terms < 0)
        start = span @ (start @ span)
        held = np.linalg.qr(span, mode="complete")[0][:, span.shape[1] :].T
        quickly = partial(self.likelihood.at, stand_in=self.point.curvature)
        climb = maximise(quickly, start, held, tolerance=_TOLERANCE, most_steps=_QUICK_STEPS)
        if climb.converged:
            return climb.point
        return self._climb(climb.point.position, held)

    def _climb(self, start: Floats, held: Floats | None) -> Point:
        for position in (start, 0 * start):
            climb = maximise(self.likelihood.at, position, held, tolerance=_TOLERANCE)
            if climb.converged:
                return climb.point
        raise NoConvergenceError


def _most_gained(move: _Move, reach: float) -> float:
    """In log-likelihood. It is about half the statistic, if the step moves no row far."""
    if move.terms > 0:
        return move.size / (2 * (1 - reach)) if reach < 1 else math.inf
    return -move.size / (1 + reach + math.sqrt(1 + 2 * reach))


def _difference(first: Floats, second: Floats) -> Floats:
    """The directions of the wider span that are at right angles to the other, which it holds."""
    narrow, wide = sorted((first, second), key=lambda span: span.shape[1])
    across: Floats = np.linalg.qr(wide.T @ narrow, mode="complete")[0][:, narrow.shape[1] :]
    return wide @ across
