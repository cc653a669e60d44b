"""A column as the cells of a workbook, holding what the input meant."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from xl_logit.arrays import Array, Floats
from xl_logit.errors import DataError
from xl_logit.reading.column import Column, Kind

_PLAIN = re.compile(r"-?\d[\d.,]*")
_SAFELY_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")
_LOST_IN_A_NUMBER = re.compile(r"^ *(?:[-+]?0\d|\+\d|\d{16,} *$|\d+[eE]\d+$)", re.MULTILINE)
_DECIMALS = re.compile(r"^\d+\.(\d+)$", re.MULTILINE)
_CODE_HEADER = re.compile(r"code|version|release|sku|section|\b(?:id|ref|no|key)\b", re.IGNORECASE)


def cell_values(column: Column, numbers: Floats | None = None) -> list[Any]:
    """Numbers as numbers, None for blanks, codes as text. `numbers` are a model's reading."""
    if column.fetch_text and numbers is None and are_whole(column.cells):
        typed = column.as_typed
        column = typed if are_codes(column.name, typed.distinct[1]) else column
    if column.stored_as_numbers and column.cells.dtype.kind == "f":
        cells = (
            column.cells if numbers is None else np.where(np.isnan(numbers), column.cells, numbers)
        )
        return np.where(np.isnan(cells), np.array(None), cells).tolist()
    codes, distinct = column.distinct
    values: Array = np.fromiter((*map(_kept, distinct), None), object, len(distinct) + 1)[codes]
    if column.stored_as_numbers:
        return values.tolist()
    if numbers is None and column.kind is Kind.NUMBER and not are_codes(column.name, distinct):
        with suppress(DataError):  # Text that could mean two things stays as it is.
            numbers = column.readable_numbers[0]
    if numbers is not None:
        # Text such as $5 or 5% keeps its unit.
        plain = [
            isinstance(cell, str) and bool(_PLAIN.fullmatch(cell.strip())) for cell in distinct
        ]
        values = np.where(np.array([*plain, False])[codes] & ~np.isnan(numbers), numbers, values)
    return values.tolist()


def are_codes(name: str, cells: Iterable[Any]) -> bool:
    """Whether numbers would lose the zeros of 007 or of version 1.10, or a 16th digit."""
    text = "\n".join(cell for cell in cells if isinstance(cell, str))
    if _LOST_IN_A_NUMBER.search(text):
        return True
    decimals = set(_DECIMALS.findall(text))
    # Prices are all padded alike, or else not at all.
    padded = any(len(digits) > 1 and digits.endswith("0") for digits in decimals)
    named = _CODE_HEADER.search(name.replace("_", " "))
    return padded and (len(set(map(len, decimals))) > 1 or named is not None)


def are_whole(cells: Array) -> bool:
    kind = cells.dtype.kind
    return kind in "iu" or (kind == "f" and not (cells[:1000] % 1 > 0).any())


def _kept(cell: Any) -> Any:
    if isinstance(cell, str):
        return int(cell) if _SAFELY_WHOLE.fullmatch(cell) else cell or None
    if isinstance(cell, int) and abs(cell) >= 10**15:  # Excel keeps 15 digits.
        return str(cell)
    return cell
