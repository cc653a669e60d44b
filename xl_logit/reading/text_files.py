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
from charset_normalizer import from_bytes

from xl_logit.arrays import Array
from xl_logit.errors import DataError, LimitError
from xl_logit.limits import EXCEL_COLUMNS, EXCEL_ROWS, MAX_SHEET_CELLS
from xl_logit.options import DecimalMark, Reading
from xl_logit.reading.cells import key_of
from xl_logit.reading.column import Column, Kind
from xl_logit.reading.layout import (
    HEAD_ROWS,
    Search,
    build_table,
    column_letters,
    find_header,
    no_header,
    too_many_rows,
)
from xl_logit.reading.table import Table, header_of, share_decimal_mark
from xl_logit.wording import counted

# What Excel and Notepad write, surest first. A free guess misreads short labels with accents.
_ENCODINGS = ["utf_16", "utf_8", "cp1252", "latin_1"]
_DELIMITERS = "\t;|,"
_PROVES_A_POINT = re.compile(r"\s*[-+]?(?:\d*\.(?:\d{1,2}|\d{4,})|(?:0|\d{4,})\.\d+)\s*")
_MARKUP = re.compile(r"\W{0,20}<(?:html|!doctype|table|\?xml|head|meta)\b", re.IGNORECASE)
_HEAD_CHARACTERS = 2_000_000
_TAIL_CHARACTERS = 4_000


def read_text_file(path: Path, search: Search, reading: Reading) -> Table:
    text = _decode(path)
    delimiter = _find_delimiter(text, search.expected)
    head, line_ends = _head(text, delimiter)
    header_row = find_header(head, search.expected)
    if header_row is None:
        raise no_header()
    header = head[header_row]
    tail = [line.split(delimiter) for line in text[-_TAIL_CHARACTERS:].splitlines()]
    width = max(map(len, head[header_row:] + tail))
    body = _Body(text[line_ends[header_row] :], delimiter, width, first_row=header_row + 2)
    del text
    cells = body.columns(head[header_row + 1 :])
    table = build_table(header, cells, search, body.first_row)
    _check_nothing_spills(table, len(header), width)
    share_decimal_mark(table.columns, reading.decimal, _point if delimiter == "," else _no_habit)
    whole = {header_of(name): index for index, name in enumerate(header) if _is_whole(cells[index])}
    return replace(table, as_typed=_TypedCodes(body, whole)) if whole else table


def _point(_: str) -> DecimalMark:
    """Where commas part the cells, decimals follow a point."""
    return "."


def _no_habit(_: str) -> None:
    return None


@dataclass(frozen=True)
class _TypedCodes:
    """Reads the columns of whole numbers again as text, if one is ever copied to a workbook."""

    body: "_Body"
    places: dict[str, int]

    @cached_property
    def _texts(self) -> dict[int, Array]:
        return self.body.text_of(list(self.places.values()))

    def __call__(self, table: Table, column: Column) -> Column:
        if column.name not in self.places or len(table.matching(column.name)) > 1:
            return column
        cells = self._texts[self.places[column.name]]
        return Column(column.name, cells[table.row_numbers - self.body.first_row])


def _decode(path: Path) -> str:
    readings = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS, threshold=100)
    text = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if text is None or "\0" in str(text):
        raise DataError(f"'{path.name}' is not a text file. Save it as CSV UTF-8 or as .xlsx.")
    if _MARKUP.match(str(text)):
        raise DataError(
            f"'{path.name}' is a web page or XML. Open it in Excel and save it as .xlsx."
        )
    return str(text).removeprefix("\ufeff").rstrip("\x1a")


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


class _Body:
    """The lines under the header."""

    def __init__(self, text: str, delimiter: str, width: int, first_row: int) -> None:
        self.data = text.encode()
        self.delimiter, self.width, self.first_row = delimiter, width, first_row
        lines = max(self.data.count(b"\n"), self.data.count(b"\r"))
        if lines > 2 * EXCEL_ROWS and b'"' not in self.data:
            raise too_many_rows()
        if width > EXCEL_COLUMNS or min(lines, EXCEL_ROWS) * width > MAX_SHEET_CELLS:
            raise LimitError(
                f"The file has {counted(lines, 'line')} of up to {width:,} cells. The limits are "
                f"{EXCEL_COLUMNS:,} columns and {MAX_SHEET_CELLS:,} cells. Remove unused columns."
            )

    def columns(self, head: Sequence[Sequence[str]]) -> list[Array]:
        """Plain numbers are left to pandas. A column whose 1.234 might be 1234 is kept as text."""
        cells = self._parse()
        doubtful = [
            index
            for index, column in cells.items()
            if column.dtype.kind not in "iub"
            and pd.api.types.infer_dtype(column) != "string"
            and not any(_PROVES_A_POINT.fullmatch(row[index]) for row in head if index < len(row))
            and (column.dtype == object or (abs(column) < 1000).any())
        ]
        return list((cells | self.text_of(doubtful)).values())

    def text_of(self, indices: list[int]) -> dict[int, Array]:
        return self._parse(usecols=indices, dtype=object) if indices else {}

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


def _is_whole(cells: Array) -> bool:
    return cells.dtype.kind in "iu" or (
        cells.dtype.kind == "f" and not (cells[:1000] % 1 > 0).any()
    )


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
