"""The design matrix, in a well-conditioned basis and a block of rows at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, TypeVar

import numpy as np

from xl_logit.arrays import Array, Floats, Ints
from xl_logit.stats.threads import WORKERS, in_parallel

Result = TypeVar("Result")

_BLOCK_ROWS = 16_384
_CELLS_WORTH_A_THREAD = 400_000
_GLANCE = 64


@dataclass(frozen=True)
class Matrix:
    """An intercept and `columns`, each less its centre and over its scale, then mixed if need be.

    It is never held whole: each block is made from the caller's own columns.
    """

    columns: Sequence[Array]
    rows: int
    centres: Floats
    scales: Floats
    mixing: Floats | None = None

    @classmethod
    def of(cls, columns: Sequence[Array], rows: int) -> "Matrix":
        """Centred and scaled by medians, which one wild value cannot drag away from the rest."""
        picks = np.arange(0, rows, rows // _GLANCE + 1)
        glance = np.array([column[picks] for column in columns], float).reshape(-1, len(picks))
        glance.sort(axis=1)
        centres = glance[:, len(picks) // 2].copy()
        distances = np.sort(np.abs(glance - centres[:, None]), axis=1)
        middle = len(picks) - 1 - np.count_nonzero(distances, axis=1) // 2
        scales = distances[np.arange(len(columns)), middle]
        for index in np.flatnonzero(scales == 0).tolist():
            column, centre = columns[index][:], centres[index]
            scales[index] = max(column.max() - centre, centre - column.min()) or 1
        # A column that is well placed already is left as it is, which spares work in each sweep.
        centres[np.abs(centres) < scales] = 0
        scales[(scales > 0.25) & (scales < 4)] = 1
        return cls(columns, rows, centres, scales)

    @property
    def width(self) -> int:
        return len(self.columns) + 1

    @cached_property
    def to_coefficients(self) -> Floats:
        """Multiplies a position in this basis to give the coefficients of the columns as given."""
        change = np.diag(np.append(1, 1 / self.scales))
        change[0, 1:] = -self.centres / self.scales
        return change if self.mixing is None else change @ self.mixing.T

    def take(self, rows: Ints | slice) -> "Matrix":
        count = len(range(self.rows)[rows]) if isinstance(rows, slice) else len(rows)
        return replace(self, columns=[column[rows] for column in self.columns], rows=count)

    def each_block(self, work: Callable[[slice, Floats], Result]) -> list[Result]:
        """`work` gets some rows and their values, a line for each term, to alter but not keep."""

        def run(share: list[slice]) -> list[Result]:
            space = np.empty(self.width * min(_BLOCK_ROWS, self.rows))
            return [work(rows, self._fill(rows, space)) for rows in share]

        return list(chain.from_iterable(in_parallel(run, self._shares)))

    def times(self, position: Floats) -> Floats:
        return np.concatenate(self.each_block(lambda _, block: position @ block))

    def gram(self, weights: Floats | None = None) -> Floats:
        """The sum over rows of weight × row × row transposed."""

        def of_block(rows: slice, block: Floats) -> Floats:
            return outer_sum(block, None if weights is None else np.sqrt(weights[rows]))

        return np.sum(self.each_block(of_block), axis=0)

    def group_sums(self, groups: Ints, weights: Floats) -> Floats:
        """A line for each group: the sum of weight × row over its rows."""
        sums = np.empty((groups.max() + 1, self.width))
        sums[:, 0] = np.bincount(groups, weights)
        for place, (column, centre, factor) in enumerate(self._recipes, start=1):
            sums[:, place] = np.bincount(groups, weights * (column - centre)) * factor
        return sums if self.mixing is None else sums @ self.mixing.T

    def triangle(self) -> Floats:
        """R of the QR decomposition. Slower than `gram`, but it keeps twice as many digits."""
        pieces: list[Any] = self.each_block(lambda _, block: np.linalg.qr(block.T, mode="r"))
        triangle: Any = np.linalg.qr(np.vstack([*pieces, np.zeros((self.width,) * 2)]), mode="r")
        return triangle

    @cached_property
    def _shares(self) -> list[list[slice]]:
        """The blocks, dealt into a few runs for threads to take."""
        blocks = [
            slice(at, min(at + _BLOCK_ROWS, self.rows)) for at in range(0, self.rows, _BLOCK_ROWS)
        ]
        count = min(self.rows * self.width // _CELLS_WORTH_A_THREAD or 1, WORKERS)
        ends = (len(blocks) * share // count for share in range(count + 1))
        return [blocks[start:stop] for start, stop in pairwise(ends)]

    @cached_property
    def _recipes(self) -> list[tuple[Array, np.float64, np.float64]]:
        return list(zip(self.columns, self.centres, 1 / self.scales, strict=True))

    def _fill(self, rows: slice, space: Floats) -> Floats:
        block = space[: self.width * (rows.stop - rows.start)].reshape(self.width, -1)
        block[0] = 1
        for line, (column, centre, factor) in zip(block[1:], self._recipes, strict=True):
            if centre:
                np.subtract(column[rows], centre, out=line)
            else:
                line[:] = column[rows]
            if factor != 1:
                line *= factor
        return block if self.mixing is None else self.mixing @ block


def outer_sum(block: Floats, factors: Floats | None) -> Floats:
    """The sum over a block's rows of row × row transposed. It scales the block by `factors`."""
    if factors is not None:
        block *= factors
    return np.dot(block, block.T)  # Unlike @, this lets other threads run however few the terms.
