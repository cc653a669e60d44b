"""Finds the table in a sheet: below any titles, above any notes and totals."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from xl_logit.arrays import Array, Flags, Ints
from xl_logit.errors import DataError, LimitError
from xl_logit.limits import EXCEL_ROWS
from xl_logit.reading.cells import is_word, key_of, label_of
from xl_logit.reading.column import Column, Kind
from xl_logit.reading.footers import footer_length
from xl_logit.reading.headers import joined, lower_headers
from xl_logit.reading.table import Table, header_of
from xl_logit.reading.totals import Arithmetic
from xl_logit.wording import listing

HEAD_ROWS = 100


@dataclass(frozen=True)
class Search:
    """`expected` column names point to the sheet and the header row.

    With `keep_doubtful`, a last row that might be a note is data. Scoring can afford that, as
    it flags a bad row and goes on.
    """

    expected: Collection[str] = ()
    keep_doubtful: bool = False


def column_letters(index: int) -> str:
    """A for 0, Z for 25, AA for 26."""
    higher, last = divmod(index, 26)
    return (column_letters(higher - 1) if higher else "") + chr(ord("A") + last)


def find_header(head: Sequence[Sequence[Any]], expected: Collection[str]) -> int | None:
    """The row that names an expected column; failing that, the one with most words of its own."""
    wanted = set(map(key_of, expected))
    keys = [[key_of(label_of(cell)) for cell in row] for row in head]
    seen = Counter(entry for row in keys for entry in enumerate(row))
    widest = max((sum(map(bool, row)) for row in keys), default=0)
    filled = [number for number, row in enumerate(keys) if any(row)]
    best, best_score = None, (False, 0, False)
    for number, following in pairwise(filled * 2 if len(filled) == 1 else filled):
        row = keys[number]
        named = not wanted.isdisjoint(row) and sum(map(bool, row)) >= min(2, widest)
        words = sum(
            (named or seen[entry] == 1) and is_word(cell)
            for entry, cell in zip(enumerate(row), head[number], strict=True)
        )
        leads_values = any(label_of(cell) and not is_word(cell) for cell in head[following])
        if (named or words) and (score := (named, words, leads_values)) > best_score:
            best, best_score = number, score
    return best


def build_table(
    header: Sequence[Any],
    body: Sequence[Array],
    search: Search,
    first_row: int,
    first_column: int = 0,
    fetch_text: Callable[[int], Array] | None = None,
) -> Table:
    """`body` holds the cells under the header, by column; `first_row` is their first sheet row."""
    names = [header_of(cell) for cell in header] + [""] * (len(body) - len(header))
    rows = np.flatnonzero(~_rows_of(body, [""] * len(body)) & ~_rows_of(body, names))
    if len(rows) and not "".join(label_of(cells[rows[0]]) for cells in body).strip("-="):
        rows = rows[1:]  # The line that SQL tools rule under the header.
    skipped = rows[: lower_headers(body, rows)]
    if len(skipped):
        upper, names = names, joined(names, [cells[skipped[0]] for cells in body])
        # Scoring would rather flag a row of units than lose a row of mistakes.
        skipped = skipped[: int(names != upper)] if search.keep_doubtful else skipped
    rows = rows[len(skipped) :]
    is_data = ~Arithmetic(body, rows).subtotals()
    if footer := footer_length(body, rows[is_data], keep_doubtful=search.keep_doubtful):
        is_data[np.flatnonzero(is_data)[-footer:]] = False
    rows, ignored = rows[is_data], rows[~is_data]
    if not len(rows):
        raise DataError("There are no rows of data under the headers.")
    if len(rows) >= EXCEL_ROWS:
        raise too_many_rows()
    sheet_rows = rows + first_row
    wanted = slice(len(rows)) if rows[-1] == len(rows) - 1 else rows
    columns, unnamed = [], set()
    for index, (name, cells) in enumerate(zip(names, body, strict=False), start=first_column):
        letters = column_letters(index)
        column = Column(
            name or f"Column {letters}", cells[wanted], partial(_cell, letters, sheet_rows)
        )
        if fetch_text and cells.dtype.kind in "fiu":
            column.fetch_text = partial(_fetched, fetch_text, index, rows)
        if name or column.kind is not Kind.EMPTY:
            columns.append(column)
            unnamed |= set() if name else {column.name}
    notes = (
        *_note(skipped + first_row, "is part of the header", "are part of the header"),
        *_note(ignored + first_row, "holds a note or a total", "hold notes or totals"),
    )
    return Table(columns, sheet_rows, notes, frozenset(unnamed))


def too_many_rows() -> LimitError:
    return LimitError(
        f"The file has more than {EXCEL_ROWS - 1:,} rows of data, which is Excel's limit and ours. "
        "Take a sample, or count identical rows in a column of weights."
    )


def no_header() -> DataError:
    return DataError("No table with a row of column names was found. Put names above the data.")


def _cell(letters: str, sheet_rows: Ints, position: int) -> str:
    return f"cell {letters}{sheet_rows[position]}"


def _fetched(fetch_text: Callable[[int], Array], index: int, rows: Ints) -> Array:
    return fetch_text(index)[rows]


def _rows_of(body: Sequence[Array], labels: Sequence[str]) -> Flags:
    """The rows that read just like `labels`: empty rows, or the header again."""
    matching = np.ones(len(body[0]) if body else 0, bool)
    for cells, label in sorted(
        zip(body, labels, strict=False), key=lambda pair: pair[0].dtype == object
    ):
        rows = np.flatnonzero(matching)
        if cells.dtype != object:
            matching &= pd.isna(cells) & (not label)
        elif len(rows):
            codes, distinct = pd.factorize(cells[rows])
            same = [isinstance(cell, str) and header_of(cell) == label for cell in distinct]
            matching[rows] = np.array([*same, not label])[codes]
    return matching


def _note(sheet_rows: Ints, of_one: str, of_many: str) -> tuple[str, ...]:
    if not len(sheet_rows):
        return ()
    rows = listing(map(str, sheet_rows))
    if len(sheet_rows) == 1:
        return (f"Row {rows} {of_one}, and was not read as data.",)
    return (f"Rows {rows} {of_many}, and were not read as data.",)
