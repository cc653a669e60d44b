"""Reads CSV and TSV files, whatever their delimiter and encoding."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from xl_logit.arrays import Array
from xl_logit.errors import DataError, LimitError
from xl_logit.limits import EXCEL_COLUMNS, EXCEL_ROWS, MAX_SHEET_CELLS
from xl_logit.options import DecimalMark, Reading
from xl_logit.reading.cells import key_of
from xl_logit.reading.column import Kind
from xl_logit.reading.copying import are_codes, are_whole, has_code_like_numbers
from xl_logit.reading.decoding import read_text
from xl_logit.reading.headers import with_names_above
from xl_logit.reading.layout import (
    HEAD_ROWS,
    Search,
    build_table,
    column_letters,
    find_header,
    no_header,
    too_many_rows,
)
from xl_logit.reading.table import Table, share_decimal_mark
from xl_logit.wording import counted

_DELIMITERS = "\t;|,"
_PROVES_A_POINT = re.compile(r"\s*[-+]?(?:\d*\.(?:\d{1,2}|\d{4,})|(?:0|\d{4,})\.(?!000\b)\d+)\s*")
_HEAD_CHARACTERS = 2_000_000
_TAIL_CHARACTERS = 4_000


def read_text_file(path: Path, search: Search, reading: Reading) -> Table:
    text = read_text(path, reading.encoding)
    delimiter = _find_delimiter(text, search.expected)
    head, line_ends = _head(text, delimiter)
    header_row = find_header(head, search.expected)
    if header_row is None:
        raise no_header()
    header, first_rows = with_names_above(head, header_row), head[header_row + 1 :]
    quoted = text.startswith('"', line_ends[header_row])
    lacks_a_name = _lacks_first_name(header, first_rows, delimiter, quoted)
    header = [""] * lacks_a_name + header
    tail = [line.split(delimiter) for line in text[-_TAIL_CHARACTERS:].splitlines()]
    width = max(map(len, head[header_row:] + tail))
    body = _Body(text[line_ends[header_row] :], delimiter, width, first_row=header_row + 2)
    del text
    cells, shows_points = body.columns(header, first_rows, commas=reading.decimal == ",")
    table = build_table(header, cells, search, body.first_row, fetch_text=body.fetch_text)
    _check_nothing_spills(table, len(header), width)
    may_hide_codes = _CodeSearch(body.data, delimiter)
    for column in table.columns:
        column.may_hide_codes = may_hide_codes
    # Where commas part the cells, decimals follow a point.
    implied: DecimalMark | None = "." if shows_points or delimiter == "," else None
    share_decimal_mark(table.columns, reading.decimal, implied, _no_habit)
    if not lacks_a_name:
        return table
    note = "The header is one name short, so the first column was taken for the names of the rows."
    return replace(table, notes=(*table.notes, note))


def _lacks_first_name(
    header: list[str], rows: list[list[str]], delimiter: str, quoted: bool
) -> bool:
    """As R writes a table. With commas and no quotes, a decimal comma is the likelier cause."""
    rows = [row for row in rows if row]
    return (
        (quoted or delimiter != ",")
        and {len(row) for row in rows} == {len(header) + 1}
        and len({row[0] for row in rows}) == len(rows) > 2
        and 2 * sum(bool(row[-1]) for row in rows) > len(rows)
    )


def _no_habit(_: str) -> None:
    return None


def _head(text: str, delimiter: str) -> tuple[list[list[str]], list[int]]:
    """The first records, and where in the text each ends."""
    source = io.StringIO(text[:_HEAD_CHARACTERS], newline="")
    rows, ends = [], []
    try:
        for row in islice(
            csv.reader(source, delimiter=delimiter, skipinitialspace=True), HEAD_ROWS
        ):
            rows.append(row)
            ends.append(source.tell())
    except csv.Error:  # An endless field. The rows before it are enough to find the header.
        pass
    return rows, ends


def _find_delimiter(text: str, expected: Collection[str]) -> str:
    """The one that shows an expected column's name, and splits the most lines alike."""
    if stated := re.match(r'"?sep=(.)"?\s*[\r\n]', text):
        return stated[1]
    wanted = set(map(key_of, expected))

    def fitness(delimiter: str) -> tuple[bool, int]:
        rows = _head(text, delimiter)[0]
        named = any(key_of(cell) in wanted for row in rows for cell in row)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return named, max(widths.values(), default=0)

    return max(_DELIMITERS, key=fitness)


@dataclass
class _CodeSearch:
    """Scans the text at most once, for all the columns. Unlike a cached function, it pickles."""

    data: bytes
    delimiter: str

    @cached_property
    def _found(self) -> bool:
        return has_code_like_numbers(self.data, self.delimiter)

    def __call__(self) -> bool:
        return self._found


class _Body:
    """The lines under the header."""

    def __init__(self, text: str, delimiter: str, width: int, first_row: int) -> None:
        self.data = text.encode()
        self.delimiter, self.width, self.first_row = delimiter, width, first_row
        self._whole: list[int] = []
        self._texts: dict[int, Array] = {}
        self.lines = lines = max(self.data.count(end) if end in self.data else 0 for end in b"\n\r")
        if lines > 2 * EXCEL_ROWS and b'"' not in self.data:
            raise too_many_rows()
        if width > EXCEL_COLUMNS or min(lines, EXCEL_ROWS) * width > MAX_SHEET_CELLS:
            raise LimitError(
                f"The file has {counted(lines, 'line')} of up to {width:,} cells. The limits are "
                f"{EXCEL_COLUMNS:,} columns and {MAX_SHEET_CELLS:,} cells. Remove unused columns."
            )

    def columns(
        self, header: Sequence[str], head: Sequence[Sequence[str]], *, commas: bool
    ) -> tuple[list[Array], bool]:
        """The cells, and whether some column shows that decimals follow a point.

        Plain numbers are left to pandas. Codes, and a 1.234 that might be 1234, are kept as text.
        """
        cells, as_text, shows_points = self._parse(), [], False
        for index, column in cells.items():
            if column.dtype.kind in "iub":
                continue
            if pd.api.types.infer_dtype(column) == "string":
                self._check_quotes(column)
                continue
            first = [row[index] for row in head if index < len(row)]
            proven = not commas and any(map(_PROVES_A_POINT.fullmatch, first))
            shows_points |= proven
            if (
                column.dtype == object
                or (not proven and (abs(column) < 1000).any())
                or are_codes("".join(header[index : index + 1]), first)
            ):
                as_text.append(index)
        cells |= self._text_of(as_text)
        self._whole = [index for index, column in cells.items() if are_whole(column)]
        return list(cells.values()), shows_points

    def fetch_text(self, index: int) -> Array:
        """Columns of whole numbers are fetched together, as a copy of the table needs them all."""
        if index not in self._texts:
            self._texts |= self._text_of(self._whole if index in self._whole else [index])
        return self._texts[index]

    def _text_of(self, indices: list[int]) -> dict[int, Array]:
        return self._parse(usecols=indices, dtype=object) if indices else {}

    def _check_quotes(self, cells: Array) -> None:
        """A cell may hold several lines, but not lines that are laid out as the rows are."""
        if len(cells) > self.lines or (len(cells) == self.lines and self.data[-1:] in b"\r\n"):
            return
        delimiter = re.escape(self.delimiter)
        # Prose puts a space and a word after its commas. Rows have numbers between theirs.
        tight = re.compile(rf"{delimiter}(?! ?\r?\n| [^\W\d])")
        number = re.compile(rf"(?:^|{delimiter}) ?-?\d[\d.,]*(?:{delimiter}|$)")
        for row, cell in enumerate(cells, start=self.first_row):
            if isinstance(cell, str) and ("\n" in cell or "\r" in cell):
                breaks = max(cell.count("\n"), cell.count("\r"))
                inner, gaps = cell.splitlines()[1:-1], self.width - 1
                like_rows = (
                    x for x in inner if x.count(self.delimiter) >= gaps and number.search(x)
                )
                is_tight = len(tight.findall(cell)) >= max((breaks - 0.5) * gaps, 2)
                if is_tight or (gaps and len(list(like_rows)) > 0.9 * len(inner)):
                    raise DataError(
                        f"A quotation mark in row {row} opens a cell that swallows the next "
                        f"{counted(breaks, 'row')}. Remove it, or close it in its own row."
                    )

    def _parse(self, **options: Any) -> dict[int, Array]:
        # A first line of full width makes pandas pad short lines, never shift long ones.
        names = self.delimiter.join(map(str, range(self.width))) + "\n"
        try:
            frame = pd.read_csv(
                io.BytesIO(names.encode() + self.data),
                sep=self.delimiter,
                index_col=False,
                keep_default_na=False,
                na_values=[""],
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
                nrows=3 * EXCEL_ROWS,
                **options,
            )
        except pd.errors.ParserError as error:
            raise self._explain(str(error)) from error
        return {int(name): cells.to_numpy() for name, cells in frame.items()}

    def _explain(self, complaint: str) -> DataError:
        if long := re.search(r"in line (\d+)", complaint):
            return _too_many_cells(int(long[1]) + self.first_row - 2)
        start = re.search(r"starting at row (\d+)", complaint)
        where = f" in row {int(start[1]) + self.first_row - 1}" if start else ""
        return DataError(f"A quotation mark{where} is never closed. Remove or close it.")


def _check_nothing_spills(table: Table, named: int, width: int) -> None:
    for index in range(named, width):
        for column in table.matching(f"Column {column_letters(index)}"):
            if column.name in table.unnamed and column.kind is not Kind.EMPTY:
                raise _too_many_cells(table.row_numbers[(column.distinct[0] >= 0).argmax()])


def _too_many_cells(row: int) -> DataError:
    return DataError(
        f"Row {row} has more cells than there are column names. If a value there holds the "
        "file's separator, such as a comma, put it in quotation marks."
    )
