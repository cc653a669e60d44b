"""An argument as a block of cells, whatever host sent it, and its columns for the core."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from xl_logit.errors import DataError, OptionError
from xl_logit.functions.cells import by_column, is_blank, readable, readable_column
from xl_logit.functions.returned import FAILED
from xl_logit.reading.cells import is_word
from xl_logit.reading.column import Column
from xl_logit.reading.layout import column_letters


@dataclass(frozen=True)
class Origin:
    """Where a range starts. Only the Excel add-in can tell."""

    sheet: str
    row: int
    column: int


@dataclass(frozen=True)
class Sent:
    """A range from a host that left out its empty last rows. `height` counts them."""

    cells: Any
    height: int | None = None
    origin: Origin | None = None


@dataclass(frozen=True)
class Block:
    """The cells of the argument `name`, down to the last row that holds anything."""

    name: str
    rows: Sequence[Sequence[Any]]
    height: int
    width: int
    origin: Origin | None = None

    @property
    def content(self) -> tuple[object, ...]:
        return self.rows, self.height, self.origin

    @cached_property
    def first_filled(self) -> int:
        return next((at for at, row in enumerate(self.rows) if not _is_empty(row)), len(self.rows))

    def cells(self) -> list[list[Any]]:
        """A small block as rows, with None for blanks and errors as text."""
        return [[None if is_blank(cell) else readable(cell) for cell in row] for row in self.rows]

    def transposed(self) -> "Block":
        padding = [[None] * self.width] * (self.height - len(self.rows))
        return block(self.name, list(zip(*self.rows, *padding, strict=True)))

    def as_column(self) -> "Block":
        upright = self.transposed() if self.height == 1 and self.width > 1 else self
        if upright.width > 1:
            raise OptionError(f"{self.name} must be one column, but it has {self.width} columns.")
        return upright

    def columns(self, names: Sequence[str], start: int, count: int) -> list[Column]:
        """`count` rows from row `start`, filled out with blanks."""
        rows = self.rows[start : start + count]
        if len(rows) < count:
            rows = [*rows, *[[None] * self.width] * (count - len(rows))]
        cells = by_column(rows, self.width)
        return [
            readable_column(name, cells[at], partial(self._place, start, at))
            for at, name in enumerate(names)
        ]

    def _place(self, start: int, column: int, position: int) -> str:
        if self.origin is None:
            return f"row {start + position + 1:,} of {self.name}"
        letter = column_letters(self.origin.column + column - 1)
        return f"cell {letter}{self.origin.row + start + position}"


def block(name: str, argument: Any) -> Block:
    sent = argument if isinstance(argument, Sent) else Sent(argument)
    rows = _as_rows(sent.cells)
    if len(set(map(len, rows))) > 1:
        raise DataError(f"The rows of {name} are not all the same length.")
    used = _used(rows)
    filled = rows if used == len(rows) else rows[:used]
    return Block(name, filled, sent.height or len(rows), len(rows[0]), sent.origin)


def _as_rows(cells: Any) -> Sequence[Sequence[Any]]:
    """A flat tuple is how Windows sends one row. A flat list, from Python, is a column."""
    cells = _plain(cells)
    if not isinstance(cells, list | tuple):
        return [[cells]]
    if cells and isinstance(cells[0], list | tuple):
        return cells
    return [cells] if isinstance(cells, tuple) else [[cell] for cell in cells or [None]]


def _plain(cells: Any) -> Any:
    """Python's other containers as lists. A DataFrame brings its header."""
    if isinstance(cells, pd.DataFrame):
        header = [list(cells.columns)] if any(map(is_word, cells.columns)) else []
        return header + cells.to_numpy(object).tolist()
    if isinstance(cells, np.ndarray | pd.Series):
        return cells.tolist()
    if isinstance(cells, dict):
        return list(cells.items())
    return list(cells) if isinstance(cells, range) else cells


def required(name: str, argument: Any) -> Block:
    """A block with something in it. If it is a failed call's result, its reason is passed on."""
    cells = block(name, argument)
    if not cells.rows:
        raise DataError(f"{name} is empty. Select the cells that hold it.")
    first, *rest = map(readable, cells.rows[0])
    # Entered with Ctrl+Shift+Enter, a failure's one row repeats down the selection.
    if first == FAILED and all(row == cells.rows[0] for row in cells.rows):
        reason = " ".join(filter(is_word, rest))
        raise DataError(reason or f"{name} holds an error. Correct the formula behind it.")
    return cells


def optional_column(name: str, argument: Any) -> list[Block]:
    """The argument as one column, or nothing if it is left out."""
    given = block(name, argument)
    left_out = not given.rows and given.height == 1
    return [] if left_out else [required(name, argument).as_column()]


def _is_empty(row: Sequence[Any]) -> bool:
    return all(map(is_blank, row))


def _used(rows: Sequence[Sequence[Any]]) -> int:
    end, empty = len(rows), None
    # Comparing with the last empty row gets quickly through the million of a whole column.
    while end and (rows[end - 1] == empty or _is_empty(rows[end - 1])):
        end, empty = end - 1, rows[end - 1]
    return end
