"""Writes columns as a CSV file in which a spreadsheet finds nothing to run."""

import math
import re
from collections.abc import Sequence
from functools import partial
from typing import Any, BinaryIO

import numpy as np

from xl_logit.arrays import Array
from xl_logit.coded import CACHED_ROWS, Coded, shortest, spelling
from xl_logit.reading.cells import label_of
from xl_logit.reading.numbers import parse_number

# The full-width signs start a formula in some languages.
_STARTS_A_FORMULA = re.compile(r"\s*[-+=@\uff0d\uff0b\uff1d\uff20]|[\t\r]")
# Excel parts cells at semicolons in much of the world.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def write_csv(file: BinaryIO, columns: Sequence[tuple[str, Array | Coded]]) -> None:
    """UTF-8, with commas between cells and points in numbers."""
    headers = [header for header, _ in columns]
    values = (cells.values for _, cells in columns if isinstance(cells, Coded))
    labels = (label for each in (headers, *values) for label in each if isinstance(label, str))
    if not all(map(str.isascii, labels)):
        file.write("\ufeff".encode())  # Without this mark, Excel garbles accents.
    file.write(f"{','.join(map(_cell, headers))}\r\n".encode(errors="replace"))
    width, rows = len(columns), len(columns[0][1])
    ends = [*[","] * (width - 1), "\r\n"]
    texts = [
        spelling(cells, partial(_cells, end)) for (_, cells), end in zip(columns, ends, strict=True)
    ]
    for start in range(0, rows, CACHED_ROWS):
        some = slice(start, min(start + CACHED_ROWS, rows))
        pieces = [""] * (width * (some.stop - start))
        for place, text in enumerate(texts):
            pieces[place::width] = text(some)
        file.write("".join(pieces).encode(errors="replace"))


def _cells(end: str, values: Array | list[Any]) -> list[str]:
    if isinstance(values, list):
        return [_cell(value) + end for value in values]
    texts = [f"{number!r}{end}" for number in shortest(values)]
    for place in np.flatnonzero(~np.isfinite(values)).tolist():
        texts[place] = _cell(values[place]) + end
    return texts


def _cell(value: Any) -> str:
    if isinstance(value, float) and math.isfinite(value) and value % 1:
        return repr(float(value))
    text = value if isinstance(value, str) else label_of(value)
    if _STARTS_A_FORMULA.match(text) and not _is_harmless(text):
        text = f"'{text}"
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text


def _is_harmless(text: str) -> bool:
    """A number with a sign, such as -5% or -$300, or dashes for a blank."""
    bare = text.strip()
    return not bare.strip("-") or (bare[0] in "-+" and parse_number(bare) is not None)
