"""Reads xlsx, xlsm, xls, xlsb and ods workbooks."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from xl_logit.arrays import Array
from xl_logit.errors import DataError, LimitError, OptionError
from xl_logit.limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES
from xl_logit.options import Reading
from xl_logit.reading.cells import key_of
from xl_logit.reading.column import Kind
from xl_logit.reading.headers import with_names_above
from xl_logit.reading.layout import HEAD_ROWS, Search, build_table, find_header, no_header
from xl_logit.reading.sheet_marks import with_sheet_marks
from xl_logit.reading.table import Table, share_decimal_mark
from xl_logit.wording import listing, quote, suggestion

_ROWS_AT_ONCE = 4_000


@contextmanager
def open_workbook(path: Path) -> Iterator[CalamineWorkbook]:
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            yield workbook
    except PasswordError as error:
        raise DataError(f"'{path.name}' has a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, OverflowError) as error:
        raise _damaged(path) from error


def _damaged(path: Path) -> DataError:
    return DataError(
        f"'{path.name}' cannot be read as a workbook. It may be damaged or have a password: "
        "open it in Excel and save a copy as .xlsx."
    )


def read_workbook(path: Path, search: Search, reading: Reading) -> Table:
    check_unpacked_size(path)
    with open_workbook(path) as workbook:
        if reading.sheet is None:
            name, table = _likeliest_sheet(workbook, search)
        else:
            name = _sheet_named(str(reading.sheet), workbook.sheet_names)
            table = _read_sheet(workbook, name, search)
    share_decimal_mark(table.columns, reading.decimal)
    return with_sheet_marks(table, path, name)


def check_unpacked_size(path: Path, *, apart_from: tuple[str, ...] = ()) -> None:
    """Refuse, before anything is loaded, a file that would fill the memory.

    `apart_from` names folders in it that will not be loaded.
    """
    if not zipfile.is_zipfile(path):
        return
    try:
        with zipfile.ZipFile(path) as archive:
            parts = archive.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError) as error:
        raise _damaged(path) from error
    size = sum(part.file_size for part in parts if not part.filename.startswith(apart_from))
    if size > MAX_UNPACKED_BYTES:
        raise LimitError(
            f"'{path.name}' unpacks to {size / 1e9:,.1f} GB, and the limit is "
            f"{MAX_UNPACKED_BYTES / 1e9:g} GB. Save just the data sheet, or save it as CSV."
        )


def _sheet_named(wanted: str, names: list[str]) -> str:
    for name in names:
        if key_of(name) == key_of(wanted):
            return name
    raise OptionError(f"There is no sheet {quote(wanted)}. {suggestion(wanted, names)}")


def _likeliest_sheet(workbook: CalamineWorkbook, search: Search) -> tuple[str, Table]:
    """The first visible sheet with the expected columns, passing over covers and glossaries."""
    names = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    best, failure = None, None
    for name in names:
        try:
            table = _read_sheet(workbook, name, search)
        except DataError as error:
            failure = failure or error
            continue
        found = [column for wanted in search.expected for column in table.matching(wanted)[:1]]
        like_data = any(
            column.kind is Kind.NUMBER or len(column.distinct[1]) < len(table) / 2
            for column in found
        )
        fitness = (len(found), like_data, len(table))
        if best is None or fitness > best[0]:
            best = fitness, name, table
        if like_data and len(found) == len(search.expected):
            break
    if best is None:
        raise failure or no_header()
    _, name, table = best
    if len(names) == 1:
        return name, table
    others = listing(quote(other) for other in names if other != name)
    note = f"The data is from sheet {quote(name)}. The workbook also has {others}."
    return name, replace(table, notes=(note, *table.notes))


def _read_sheet(workbook: CalamineWorkbook, name: str, search: Search) -> Table:
    sheet, merged = _load_sheet(workbook, name)
    if sheet.start is None:
        raise no_header()
    if sheet.height * sheet.width > MAX_SHEET_CELLS:
        raise _too_many_cells(name)
    top, left = sheet.start
    head = sheet.to_python(nrows=HEAD_ROWS, preserve_errors=True, empty_as_none=True)
    header_row = find_header(head, search.expected)
    if header_row is None:
        raise no_header()
    first = top + header_row + 1
    pieces = _pieces_of_columns(sheet, first)
    del sheet  # It is larger than all that is made from it.
    body = [_joined(pieces.pop(0)) for _ in range(len(pieces))]
    _fill_merged_cells(body, np.reshape(merged, (-1, 2, 2)).astype(int) - (first, left))
    header = with_names_above(head, header_row)
    return build_table(header, list(map(_errors_as_text, body)), search, first + 1, left)


def _pieces_of_columns(sheet: CalamineSheet, first_row: int) -> list[list[Array]]:
    """A few rows at a time, as a number takes four times the memory while it is an object."""
    rows = islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), first_row, None)
    pieces: list[list[Array]] = [[] for _ in range(sheet.width)]
    while some := list(islice(rows, _ROWS_AT_ONCE)):
        for column, cells in zip(pieces, np.array(some, object).T, strict=True):
            numeric = pd.api.types.infer_dtype(cells) == "floating"
            column.append(cells.astype(float if numeric else object))
    return pieces


def _joined(pieces: list[Array]) -> Array:
    if pieces and all(piece.dtype == float for piece in pieces):
        return np.concatenate(pieces)
    cells = (np.where(np.isnan(p), np.array(None), p) if p.dtype == float else p for p in pieces)
    return np.concatenate([np.empty(0, object), *cells])


def _load_sheet(workbook: CalamineWorkbook, name: str) -> tuple[CalamineSheet, list[Any]]:
    """The sheet, and the corners of its merged ranges."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # In ods files.
        return workbook.get_sheet_by_name(name, load_merged_cells=False), []
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise _too_many_cells(name) from error
        raise
    return sheet, sheet.merged_cell_ranges


def _fill_merged_cells(body: list[Array], merged: Array) -> None:
    """A cell merged down a column shows its value in every row that it covers."""
    for (top, left), (bottom, right) in merged:
        if left == right and 0 <= left < len(body) and 0 <= top < len(body[left]):
            body[left][top : bottom + 1] = body[left][top]


def _errors_as_text(cells: Array) -> Array:
    content = pd.api.types.infer_dtype(cells)
    if content == "floating":
        return cells.astype(float, copy=False)
    if content.startswith("mixed") or content == "unknown-array":
        shown = (cell.value if isinstance(cell, CellError) else cell for cell in cells)
        return np.fromiter(shown, object, len(cells))
    return cells


def _too_many_cells(sheet: str) -> LimitError:
    return LimitError(
        f"Sheet {quote(sheet)} spans more than {MAX_SHEET_CELLS:,} cells, which is the limit. "
        "Press Ctrl+End there to find stray cells far from the table, and delete them."
    )
