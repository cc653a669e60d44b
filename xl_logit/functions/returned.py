"""Results as a spreadsheet takes them: rectangles of plain numbers and text.

Python cannot hand a spreadsheet an error value, so an error travels as its text, such as "#N/A",
and each host turns that text into the real thing.
"""

import math
import textwrap
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from xl_logit import wording
from xl_logit.arrays import Floats
from xl_logit.options import Options, Stakes, declared

Cell = str | float
Rows = list[list[Cell]]

FAILED = "#VALUE!"
NOT_AVAILABLE = "#N/A"
TOO_LARGE = "#NUM!"
# Longer text in an array has made Excel reject the whole array.
LONGEST_TEXT = 255


def cell(value: object) -> Cell:
    if value is None or isinstance(value, str):
        return value or ""
    number = float(value)  # type: ignore[arg-type]
    if math.isfinite(number):
        return number
    return NOT_AVAILABLE if math.isnan(number) else TOO_LARGE


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Rows:
    """Rows under a header. Short rows are filled out with empty cells."""
    return [[*map(cell, row), *[""] * (len(header) - len(row))] for row in (header, *rows)]


def table_of_columns(columns: dict[str, Floats]) -> Rows:
    return [list(columns), *rows_of_figures(*columns.values())]


def rows_of_figures(*columns: Floats) -> Rows:
    figures = np.column_stack(columns).astype(float)
    rows: Rows = figures.tolist()
    for row, column in np.argwhere(~np.isfinite(figures)).tolist():
        rows[row][column] = cell(figures[row, column])
    return rows


def limit_headers(confidence: float) -> list[str]:
    return [f"{end} {100 * confidence:g}%" for end in ("Lower", "Upper")]


def in_a_formula(option: str, value: str) -> str:
    """How a remedy names an option to someone who writes formulas."""
    argument = (declared(Options) | declared(Stakes))[option].argument
    if argument is None:
        return f"the option {option} = {value}" if value else f"the option {option}"
    return argument and f"the {argument} argument"


def pieces(text: str) -> list[str]:
    """Text cut between words into as many cells as it needs."""
    return textwrap.wrap(text, LONGEST_TEXT, break_on_hyphens=False)


shortened = partial(wording.shortened, longest=LONGEST_TEXT)


def failure(reason: str) -> Rows:
    """An error, with the reason in the cell beside it."""
    return [[FAILED, *pieces(reason)]]
