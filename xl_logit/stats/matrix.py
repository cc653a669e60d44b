"""The design matrix, in a well-conditioned basis and a block of rows at a time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, TypeVar

import numpy as np

from xl_logit.arrays import Floats, Ints
from xl_logit.stats.blocks import CodedBlock, RowBlock
from xl_logit.stats.categories import (
    Cells,
    CodedTerms,
    Columns,
    Indicator,
    categories_in,
    cells_of,
    rows_of,
)
from xl_logit.stats.threads import WORKERS, in_parallel

Result = TypeVar("Result")

_BLOCK_ROWS = 16_384
_MOST_CELLS_IN_A_BLOCK = 2_000_000
_MOST_CELLS_HELD = 1_000_000
_CELLS_WORTH_A_THREAD = 400_000
_GLANCE = 64


@dataclass(frozen=True)
class Matrix:
    """An intercept and `columns`, each less its centre and over its scale, then mixed if need be.

    Only a small one is held whole. Otherwise each block is made from the caller's own columns.
    """

    columns: Columns
    rows: int
    centres: Floats
    scales: Floats
    mixing: Floats | None = None

    @classmethod
    def of(cls, columns: Columns, rows: int) -> "Matrix":
        """Centred and scaled by medians, which one wild value cannot drag away from the rest."""
        centres, scales = np.zeros(len(columns)), np.ones(len(columns))
        numbers = [at for at, column in enumerate(columns) if not isinstance(column, Indicator)]
        centres[numbers], scales[numbers] = _placed([columns[at] for at in numbers], rows)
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

    @cached_property
    def categories(self) -> list[CodedTerms]:
        return categories_in(self.columns)

    def take(self, rows: Ints | slice) -> "Matrix":
        count = len(range(self.rows)[rows]) if isinstance(rows, slice) else len(rows)
        return replace(self, columns=rows_of(self.columns, rows), rows=count)

    def only(self, places: list[int]) -> "Matrix":
        """The terms at these places, which start with the intercept's 0, unmixed."""
        others = [place - 1 for place in places[1:]]
        columns = [self.columns[at] for at in others]
        return Matrix(columns, self.rows, self.centres[others], self.scales[others])

    def each_block(self, work: Callable[[slice, RowBlock], Result]) -> list[Result]:
        """`work` gets some rows and their values, which it must not keep."""
        held = self._held

        def run(share: list[slice]) -> list[Result]:
            if held:
                return [work(rows, held[rows.start]) for rows in share]
            space = np.empty(self._lines * min(self._block_rows, self.rows))
            return [work(rows, self._fill(rows, space)) for rows in share]

        return list(chain.from_iterable(in_parallel(run, self._shares)))

    def times(self, position: Floats) -> Floats:
        return np.concatenate(self.each_block(lambda _, block: block.times(position)))

    def sums(self, weights: Floats) -> Floats:
        """Of weight × row, for each line of `weights`."""
        return np.sum(self.each_block(lambda rows, block: block.sums(weights[..., rows])), axis=0)

    def gram(self, weights: Floats | None = None) -> Floats:
        """The sum over rows of weight × row × row transposed."""
        given = np.broadcast_to(1.0, self.rows) if weights is None else weights
        return np.sum(self.each_block(lambda rows, block: block.gram(given[rows])), axis=0)

    def group_sums(self, groups: Ints, weights: Floats) -> Floats:
        """A line for each group: the sum of weight × row over its rows."""
        sums = np.empty((groups.max() + 1, self.width))
        sums[:, 0] = np.bincount(groups, weights)
        for at, column in enumerate(self.columns):
            centred = column[:] - self.centres[at]
            sums[:, at + 1] = np.bincount(groups, weights * centred) / self.scales[at]
        return sums if self.mixing is None else sums @ self.mixing.T

    def triangle(self) -> Floats:
        """R of the QR decomposition. Slower than `gram`, but it keeps twice as many digits."""
        pieces: list[Any] = self.each_block(
            lambda _, block: np.linalg.qr(block.dense().T, mode="r")
        )
        triangle: Any = np.linalg.qr(np.vstack([*pieces, np.zeros((self.width,) * 2)]), mode="r")
        return triangle

    @cached_property
    def complement(self) -> tuple[RowBlock, RowBlock, float] | None:
        """With under two rows a term: the rows, what the columns do not span, and ½ log det X'X."""
        if not self.width < self.rows < 2 * self.width:
            return None
        whole = self._fill(slice(0, self.rows), np.empty(self._lines * self.rows))
        axes, triangle = np.linalg.qr(whole.dense().T, mode="complete")
        spare = RowBlock(np.ascontiguousarray(axes[:, self.width :].T))
        return whole.kept(), spare.kept(), float(np.log(np.abs(triangle.diagonal())).sum())

    @cached_property
    def _cells(self) -> Cells | None:
        return cells_of(self.categories, self.width) if self.mixing is None else None

    @property
    def _lines(self) -> int:
        return self.width if self._cells is None else len(self._cells.lined)

    @property
    def _block_rows(self) -> int:
        return min(_BLOCK_ROWS, _MOST_CELLS_IN_A_BLOCK // self._lines)

    @cached_property
    def _shares(self) -> list[list[slice]]:
        """The blocks, dealt into a few runs for threads to take."""
        size = self._block_rows
        blocks = [slice(at, min(at + size, self.rows)) for at in range(0, self.rows, size)]
        count = min(self.rows * self._lines // _CELLS_WORTH_A_THREAD, WORKERS, len(blocks)) or 1
        ends = (len(blocks) * share // count for share in range(count + 1))
        return [blocks[start:stop] for start, stop in pairwise(ends)]

    @cached_property
    def _held(self) -> dict[int, RowBlock]:
        """By their first rows."""
        if self.rows * (self._lines + len(self.categories)) > _MOST_CELLS_HELD:
            return {}
        return {
            rows.start: self._fill(rows, np.empty(self._lines * (rows.stop - rows.start))).kept()
            for rows in chain.from_iterable(self._shares)
        }

    @cached_property
    def _recipes(self) -> list[tuple[Any, np.float64, np.float64]]:
        """For each line after the intercept's."""
        recipes = list(zip(self.columns, self.centres, 1 / self.scales, strict=True))
        return recipes if self._cells is None else [recipes[at - 1] for at in self._cells.lined[1:]]

    def _fill(self, rows: slice, space: Floats) -> RowBlock:
        lines = space[: self._lines * (rows.stop - rows.start)].reshape(self._lines, -1)
        lines[0] = 1
        for line, (column, centre, factor) in zip(lines[1:], self._recipes, strict=True):
            if centre:
                np.subtract(column[rows], centre, out=line)
            else:
                line[:] = column[rows]
            if factor != 1:
                line *= factor
        if cells := self._cells:
            return CodedBlock(lines, [codes[rows].astype(np.intp) for codes in cells.codes], cells)
        return RowBlock(lines if self.mixing is None else self.mixing @ lines)


def _placed(columns: Columns, rows: int) -> tuple[Floats, Floats]:
    """Each column's centre and scale."""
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
    return centres, scales
