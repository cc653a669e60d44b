"""Cells as the hosts send them, and columns of them for the core."""

import operator
import struct
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from xl_logit.arrays import Array
from xl_logit.reading.cells import label_of
from xl_logit.reading.column import Column

# Windows sends an error cell as one of these numbers. xlwings knows only the first seven.
_ERROR_BASE = -2146828288
_ERROR_TEXTS: dict[float, str] = {
    _ERROR_BASE + number: text
    for number, text in {
        2000: "#NULL!", 2007: "#DIV/0!", 2015: "#VALUE!", 2023: "#REF!", 2029: "#NAME?",
        2036: "#NUM!", 2042: "#N/A", 2043: "#GETTING_DATA", 2045: "#SPILL!", 2046: "#CONNECT!",
        2047: "#BLOCKED!", 2048: "#UNKNOWN!", 2049: "#FIELD!", 2050: "#CALC!", 2051: "#BUSY!",
    }.items()
}  # fmt: skip
# Few enough for their cells to stay in the processor's cache from one column to the next.
_ROWS_AT_A_TIME = 2_000


def is_blank(cell: object) -> bool:
    if isinstance(cell, str):
        return not label_of(cell)
    return cell is None or cell is pd.NA or cell != cell


def readable(cell: Any) -> Any:
    """The cell, with an error as its text."""
    return _ERROR_TEXTS.get(cell, cell) if isinstance(cell, int | float) else cell


def by_column(rows: Sequence[Sequence[Any]], width: int) -> list[Array]:
    """Each column as floats if it holds only numbers and blanks, or else as objects."""
    columns: list[list[Array]] = [[np.empty(0)] for _ in range(width)]
    for start in range(0, len(rows), _ROWS_AT_A_TIME):
        cells: list[Any] = reduce(operator.iadd, rows[start : start + _ROWS_AT_A_TIME], [])
        for at, parts in enumerate(columns):
            parts.append(_as_array(cells[at::width]))
    return list(map(np.concatenate, columns))


def readable_column(name: str, cells: Array, locate: Callable[[int], str]) -> Column:
    column = Column(name, cells, locate)
    if column.stored_as_numbers:
        has_errors = (column.cells <= max(_ERROR_TEXTS)).any()
    else:
        has_errors = not _ERROR_TEXTS.keys().isdisjoint(column.distinct[1])
    return Column(name, list(map(readable, cells.tolist())), locate) if has_errors else column


def _as_array(cells: list[Any]) -> Array:
    try:
        # Twice as quick as numpy, which would also take text for numbers.
        numbers = np.frombuffer(struct.pack(f"{len(cells)}d", *cells))
    except struct.error:
        return _with_blanks(np.fromiter(cells, object, len(cells)))
    could_be_logical = ((numbers == 0) | (numbers == 1)).any()
    if could_be_logical and {bool, np.bool_}.intersection(map(type, cells)):
        return np.fromiter(cells, object, len(cells))
    return numbers


def _with_blanks(cells: Array) -> Array:
    if pd.api.types.infer_dtype(cells, skipna=True) == "floating":
        with suppress(TypeError):  # numpy reads None as NaN, but not pandas' NA.
            return cells.astype(float)
    return cells
