"""What the add-in's VBA calls, through xlwings' COM server.

Arguments and answers are "raw": xlwings' converters visit every cell in Python, which takes
longer than a fit.
"""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import mkdtemp
from typing import Annotated, Any

import xlwings

from xl_logit.api import fit_with
from xl_logit.errors import EventNeededError, LogitError
from xl_logit.functions.ranges import Block, Origin, Sent, required
from xl_logit.functions.returned import LONGEST_TEXT, failure
from xl_logit.hosts.calling import call
from xl_logit.options import Options
from xl_logit.reading.layout import HEAD_ROWS, Search, build_table, find_header, no_header
from xl_logit.reading.table import Table, share_decimal_mark
from xl_logit.remedies import unmentioned
from xl_logit.udf_examples import example_results
from xl_logit.wording import quote
from xl_logit.workbooks.report.build import write_report
from xl_logit.workbooks.templates import write_template

Raw = Annotated[Any, {"convert": "raw"}]
_folders: dict[str, Path] = {}


def calculate(name: Raw, arguments: Raw) -> Raw:
    rows = call(name, [_unpacked(*packed) for packed in arguments])
    # Sentences are cut to fit, but a term's name must stay whole. Excel would give no reason.
    for text in (cell for row in rows for cell in row if isinstance(cell, str)):
        if len(text) > LONGEST_TEXT:
            return failure(
                f"{quote(text)} is longer than the {LONGEST_TEXT} characters that Excel takes "
                "from a function. Shorten the header or label."
            )
    return rows


def make_report(packed: Raw, outcome: Raw, event: Raw, kind: Raw) -> Raw:
    def write(path: Path) -> None:
        table = _table(required("The selection", _unpacked(*packed)), outcome)
        options = Options(outcome, event=event or None, model=kind or "plain")
        write_report(fit_with(table, options), path)

    return _temporary_file(f"{outcome} report", write)


def make_template(name: Raw) -> Raw:
    return _temporary_file(name, lambda path: write_template(name, path))


def discard_files(path: Raw) -> Raw:
    if folder := _folders.pop(path, None):
        shutil.rmtree(folder, ignore_errors=True)
    return [[""]]


def run_examples() -> Raw:
    """For the trial at install. A broken numpy may import well, and fail only in real work."""
    example_results()
    return [[""]]


for _procedure in (calculate, make_report, make_template, discard_files, run_examples):
    xlwings.func(_procedure)


def _unpacked(value: Any, *place: Any) -> Any:
    """The inverse of `Packed` in addin/excel/CellData.bas."""
    if not place:
        return value
    sheet, row, column, height = place
    return Sent(value, height, Origin(sheet, row, column))


def _table(cells: Block, outcome: str) -> Table:
    """The selection read as a sheet of a file is: below any titles, above any totals."""
    top = find_header(cells.rows[:HEAD_ROWS], [outcome])
    if top is None or cells.origin is None:
        raise no_header()
    body = cells.columns([""] * cells.width, top + 1, len(cells.rows) - top - 1)
    first_row, first_column = cells.origin.row + top + 1, cells.origin.column - 1
    by_column = [column.cells for column in body]
    table = build_table(cells.rows[top], by_column, Search([outcome]), first_row, first_column)
    share_decimal_mark(table.columns, None)
    return table


def _temporary_file(title: str, write: Callable[[Path], object]) -> list[list[str]]:
    """Excel names the new workbook after the file."""
    folder = Path(mkdtemp(prefix="xl-logit-"))
    path = folder / (re.sub(r"\W+", " ", title).strip()[-40:] + ".xlsx")
    _folders[str(path)] = folder
    try:
        write(path)
    except LogitError as error:
        discard_files(str(path))
        if isinstance(error, EventNeededError):
            return [["question", error.worded(unmentioned), error.rarest]]
        return [["error", error.worded(unmentioned)]]
    return [["file", str(path)]]
