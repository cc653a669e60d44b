"""The sheet Data: each row, with its probability as a formula of the coefficients."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from xl_logit.arrays import Array
from xl_logit.model.findings import Findings
from xl_logit.reading.copying import copy_of
from xl_logit.workbooks.kit import Area, Book, Formula, OneOf, Page, Sheet, SheetColumn, SheetTable
from xl_logit.workbooks.labels import as_typed
from xl_logit.workbooks.report.copied import (
    LABEL,
    copied_column,
    date_column,
    fitted_width,
    number_column,
    write_listing,
)
from xl_logit.workbooks.report.row_formulas import calculated_columns
from xl_logit.workbooks.report.rows import Category, DataCells, ReportRows

_PRINTED_ROWS = 25
_PAGE_WIDTH = 190  # any wider, and a page shrinks past reading


def write_data(
    book: Book,
    model: Findings,
    rows: ReportRows,
    keep: Sequence[str],
    threshold: Formula,
) -> DataCells:
    table, outcome, equation = model.dataset.table, model.outcome, model.equation
    keys = {name: f"input_{place}" for place, name in enumerate(equation.inputs)}
    labelled = {"outcome": ((outcome.non_event, outcome.event), rows.actual.astype(np.int8))} | {
        keys[name]: (column.levels, rows.values[name])
        for name, column in equation.inputs.items()
        if column.levels
    }
    hidden = Page(book.sheet("Levels", hidden=True))
    lists = _write_levels(hidden, {key: levels for key, (levels, _) in labelled.items()})

    def column(name: str, key: str) -> SheetColumn:
        if key in labelled:
            return _label_column(name, key, lists[key], labelled[key][1])
        if equation.inputs[name].holds_dates:
            return date_column(name, rows.values[name], key)
        return number_column(name, rows.values[name], key)

    kept = (
        name for name in keep if name not in keys and (outcome.counted or name != outcome.column)
    )
    results, parts = calculated_columns(model, rows, keys, lists, threshold)
    columns = [
        replace(number_column("Source row", table.row_numbers[rows.positions]), name="data_rows"),
        *results,
        *(copied_column(name, copy_of(table.column(name))[rows.positions]) for name in kept),
        *(column(name, key) for name, key in keys.items()),
        column(outcome.column, "outcome"),
        *_counting_columns(rows),
        *parts,
    ]
    sheet = book.sheet("Data")
    written = write_listing(sheet, columns, frozen_columns=2)
    _set_up_view(sheet, written.body)
    for key in labelled:
        sheet.validate(written[key], OneOf(lists[key]))
    found = [Category(written[key], lists[key], codes) for key, (_, codes) in labelled.items()]
    return DataCells(rows, found, Page(hidden.sheet, left=lists.body.right + 2))


def _write_levels(page: Page, levels: dict[str, Sequence[str]]) -> SheetTable:
    columns = [
        SheetColumn(key, tuple(map(as_typed, labels)), key=key) for key, labels in levels.items()
    ]
    table = page.table(columns, ruled=False)
    page.sheet.book.define("non_event_label", table["outcome"][0])
    page.sheet.book.define("event_label", table["outcome"][1])
    return table


def _label_column(header: str, key: str, levels: Area, codes: Array) -> SheetColumn:
    cells = pd.Categorical.from_codes(codes, pd.Index(levels.values, dtype=object))
    return SheetColumn(
        header, cells, LABEL, key, width=fitted_width(header, map(str, levels.values))
    )


def _counting_columns(rows: ReportRows) -> list[SheetColumn]:
    columns = []
    if rows.weights is not None:
        header = "Weight" if (rows.weights % 1).any() else "Cases"
        columns.append(replace(number_column(header, rows.weights), name="weight"))
    if rows.held_out is not None:
        columns.append(replace(number_column("Held out", rows.held_out * 1), name="held_out"))
    return columns


def _set_up_view(sheet: Sheet, body: Area) -> None:
    sheet.make_room(1, 24)
    sheet.worksheet.page_setup.fitToWidth = math.ceil(sheet.width_of(1, body.right) / _PAGE_WIDTH)
    sheet.worksheet.page_setup.fitToHeight = 1
    sheet.worksheet.print_title_cols = "A:A"
    # Printing the whole workbook must not run to thousands of pages.
    sheet.worksheet.print_area = sheet.area(1, 1).through(body[:_PRINTED_ROWS]).local
    if len(body) > _PRINTED_ROWS and (footer := sheet.worksheet.oddFooter) is not None:
        footer.left.text = f"Data: the first {_PRINTED_ROWS} rows"
