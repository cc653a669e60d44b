"""A column as the cells of a workbook, holding what the input meant."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from xl_logit.arrays import Array, Floats
from xl_logit.coded import Coded
from xl_logit.errors import DataError
from xl_logit.reading.column import Column, Kind

_TOO_LONG = 10**15  # Excel keeps 15 digits.
_BYTES_AT_ONCE = 200_000
_PLAIN = re.compile(r"-?\d[\d.,]*")
_SAFELY_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")
_LOST_IN_A_NUMBER = re.compile(r"^ *(?:[-+]?0\d|\+\d|\d{16,} *$|\d+[eE]\d+$)", re.MULTILINE)
_DECIMALS = re.compile(r"^\d+\.(\d+)$", re.MULTILINE)
_CODE_HEADER = re.compile(r"code|version|release|sku|section|\b(?:id|ref|no|key)\b", re.IGNORECASE)


def cell_values(copied: Array | Coded) -> list[Any]:
    """With None for blanks."""
    if isinstance(copied, Coded):
        return list(copied)
    return np.where(np.isnan(copied), np.array(None), copied).tolist()


def copy_of(column: Column, numbers: Floats | None = None) -> Array | Coded:
    """Numbers as numbers, and codes as text. `numbers` are a model's reading."""
    if column.fetch_text and numbers is None and are_whole(column.cells) and _in_doubt(column):
        typed = column.as_typed
        column = typed if are_codes(column.name, typed.distinct[1]) else column
    cells: Array = column.cells
    if column.stored_as_numbers and cells.dtype.kind == "f":
        return cells if numbers is None else np.where(np.isnan(numbers), cells, numbers)
    if column.stored_as_numbers and (np.abs(cells.astype(float)) < _TOO_LONG).all():
        return cells
    codes, distinct = column.distinct
    values = list(map(_kept, distinct))
    if column.stored_as_numbers:
        return Coded(codes, values)
    if numbers is None and column.kind is Kind.NUMBER and not are_codes(column.name, distinct):
        with suppress(DataError):  # Text that could mean two things stays as it is.
            numbers = column.readable_numbers[0]
    if numbers is not None:
        meant = np.empty(len(distinct) + 1)
        meant[codes] = numbers
        for place in np.flatnonzero(~np.isnan(meant[:-1])).tolist():
            # Text such as $5 or 5% keeps its unit.
            if isinstance(cell := distinct[place], str) and _PLAIN.fullmatch(cell.strip()):
                values[place] = float(meant[place])
    return Coded(codes, values)


def _in_doubt(column: Column) -> bool:
    cells = column.cells
    return column.may_hide_codes() or bool(
        ((np.abs(cells) >= _TOO_LONG) | (np.floor(cells) < cells)).any()
    )


def has_code_like_numbers(data: bytes, delimiter: str) -> bool:
    """Whether a cell of a text file may start as 007, -01 or +1 does, or be like 2E10."""
    starts = list(f'{delimiter}\r\n\t" '.encode())
    for offset in range(0, len(data), _BYTES_AT_ONCE):
        before = data[max(offset - 2, 0) : offset].rjust(2, b"\n")
        text = np.frombuffer(before + data[offset : offset + _BYTES_AT_ONCE + 1], np.uint8)
        digit, own = text - ord("0") < 10, text[2:-1]
        after_digit, then_digit = digit[1:-2], digit[3:]
        leading = (own == ord("0")) & ~after_digit & (text[1:-2] != ord("."))
        at = np.flatnonzero((leading | (own == ord("+"))) & then_digit) + 1
        at -= text[at] == ord("-")
        if (
            np.isin(text[at], starts).any()
            or ((own | 32 == ord("e")) & after_digit & then_digit).any()
        ):
            return True
    return False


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
    if isinstance(cell, int) and abs(cell) >= _TOO_LONG:
        return str(cell)
    return cell
