"""Sums and products over a block of the design matrix's rows, with categories kept as codes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np
from scipy.linalg import blas, lapack

from xl_logit.arrays import Floats, Ints
from xl_logit.stats.categories import Cells


@dataclass(frozen=True)
class Cholesky:
    """The lower Cholesky factor of the information."""

    factor: Floats

    @classmethod
    def of(cls, information: Floats) -> "Cholesky":
        factor, failed = lapack.dpotrf(information.T, lower=True)
        if failed:
            raise np.linalg.LinAlgError("The information is singular.")
        return cls(factor)

    @cached_property
    def whitening(self) -> Floats:
        inverse: Floats = lapack.dtrtri(self.factor, lower=True)[0]
        return inverse

    @cached_property
    def covariance(self) -> Floats:
        lower = lapack.dpotri(self.factor, lower=True)[0]
        whole: Floats = lower + lower.T
        np.fill_diagonal(whole, lower.diagonal())
        return whole


@dataclass(frozen=True)
class RowBlock:
    """`lines` has a line for each term. Several positions or weights may be given, a line each."""

    lines: Floats

    def times(self, position: Floats) -> Floats:
        return np.dot(position, self.lines)  # Unlike @, dot always lets other threads run.

    def sums(self, weights: Floats) -> Floats:
        """Of weight × row."""
        return np.dot(weights, self.lines.T)

    def gram(self, weights: Floats) -> Floats:
        """The sum of weight × row × row transposed. It spoils a block that is not kept."""
        space = self.lines if self.lines.flags.writeable else None
        scaled = np.multiply(self.lines, np.sqrt(weights), out=space)
        return np.dot(scaled, scaled.T)

    def variances(self, root: Cholesky) -> Floats:
        """Of each row's log-odds."""
        white = blas.dtrmm(1.0, root.whitening, self.lines.T, side=1, lower=1, trans_a=1)
        return np.einsum("ij,ij->i", white, white)

    def dense(self) -> Floats:
        return self.lines

    def kept(self) -> Self:
        self.lines.flags.writeable = False
        return self


@dataclass(frozen=True)
class CodedBlock(RowBlock):
    """Only some terms have lines. For the rest, `codes` has each row's cell in each bundle.

    The work is done as if each cell were a term, and `cells` translates to and from that.
    """

    codes: Sequence[Ints]
    cells: Cells

    def times(self, position: Floats) -> Floats:
        by_cell = (self.cells.from_terms @ position.T).T
        total = super().times(by_cell[..., : len(self.lines)])
        for codes, span in self._bundles:
            total += by_cell[..., span].take(codes, axis=-1)
        return total

    def sums(self, weights: Floats) -> Floats:
        pieces = [_tally(codes, weights, span.stop - span.start) for codes, span in self._bundles]
        by_cell = np.concatenate([super().sums(weights), *pieces], axis=-1)
        sums: Floats = (self.cells.to_terms @ by_cell.T).T
        return sums

    def gram(self, weights: Floats) -> Floats:
        gram, lined = np.zeros((self.cells.count,) * 2), slice(len(self.lines))
        weighted = self.lines * weights
        gram[lined, lined] = np.dot(weighted, self.lines.T)
        for codes, span in self._bundles:
            gram[lined, span] = edge = _tally(codes, weighted, span.stop - span.start)
            gram[span, lined] = edge.T
            np.fill_diagonal(gram[span, span], edge[0])  # The first line is the intercept's.
        for (codes, span), (others, across) in combinations(self._bundles, 2):
            table = gram[span, across]
            table[:] = _tally(codes * table.shape[1] + others, weights, table.size).reshape(
                table.shape
            )
            gram[across, span] = table.T
        return _both_sides(self.cells.to_terms, gram)

    def variances(self, root: Cholesky) -> Floats:
        covariance = _both_sides(self.cells.from_terms, root.covariance)
        with_lines = covariance[: len(self.lines)]
        partners = np.dot(with_lines[:, : len(self.lines)], self.lines)
        for codes, span in self._bundles:
            edge = 2 * with_lines[:, span]
            edge[0] += covariance.diagonal()[span]
            partners += edge.take(codes, axis=1)
        total: Floats = np.einsum("ij,ij->j", partners, self.lines)
        for (codes, span), (others, across) in combinations(self._bundles, 2):
            table = 2 * covariance[span, across]
            total += table.take(codes * table.shape[1] + others)
        return np.maximum(total, 0)

    def dense(self) -> Floats:
        return self.times(np.eye(self.cells.from_terms.shape[1]))

    @property
    def _bundles(self) -> list[tuple[Ints, slice]]:
        return list(zip(self.codes, self.cells.spans, strict=True))


def _tally(codes: Ints, weights: Floats, size: int) -> Floats:
    if weights.ndim == 1:
        return np.bincount(codes, weights, size)  # type: ignore[return-value]
    return np.array([np.bincount(codes, line, size) for line in weights])


def _both_sides(change: Any, symmetric: Floats) -> Floats:
    changed: Floats = change @ (change @ symmetric).T
    return changed
