"""The sheet Data: each row, with its probability as a formula of the coefficients."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from xl_logit.arrays import Array
from xl_logit.data.dataset import Dataset
from xl_logit.terms.equation import Equation
from xl_logit.workbooks.kit import Area, Book, Column, OneOf, Page, Table
from xl_logit.workbooks.labels import trimmed
from xl_logit.workbooks.report.copied import (
    LABEL,
    copied_column,
    fitted_width,
    number_column,
)
from xl_logit.workbooks.report.row_formulas import calculated_columns
from xl_logit.workbooks.report.rows import Category, ReportRows

_PRINTED_ROWS = 25
_PAGE_WIDTH = 190  # any wider, and a page shrinks past reading


def write_data(
    book: Book,
    dataset: Dataset,
    equation: Equation,
    rows: ReportRows,
    keep: Sequence[str],
    threshold: float,
) -> list[Category]:
    """Returns the outcome's column, then those of the predictors that are categories."""
    table, outcome = dataset.table, dataset.outcome
    keys = {name: f"input_{place}" for place, name in enumerate(equation.inputs)}
    labelled = {"outcome": ((outcome.non_event, outcome.event), rows.actual.astype(np.int8))} | {
        keys[name]: (column.levels, rows.values[name])
        for name, column in equation.inputs.items()
        if column.levels
    }
    lists = _write_levels(book, {key: levels for key, (levels, _) in labelled.items()})

    def column(name: str, key: str) -> Column:
        if key in labelled:
            return _label_column(name, key, lists[key], labelled[key][1])
        return number_column(name, rows.values[name], key)

    kept = (
        name for name in keep if name not in keys and (outcome.counted or name != outcome.column)
    )
    columns = [
        replace(number_column("Source row", table.row_numbers[rows.positions]), name="data_rows"),
        *(
            copied_column(
                name, np.array(table.cell_values(table.column(name)), object)[rows.positions]
            )
            for name in kept
        ),
        *(column(name, key) for name, key in keys.items()),
        column(outcome.column, "outcome"),
        *_counting_columns(rows),
        *calculated_columns(book, equation, rows, keys, lists, threshold),
    ]
    sheet = book.sheet("Data")
    written = Page(sheet).table(columns, ruled=False)
    _set_up_view(book, written)
    for key in labelled:
        sheet.validate(written[key], OneOf(lists[key]))
    return [Category(written[key], lists[key], codes) for key, (_, codes) in labelled.items()]


def _write_levels(book: Book, levels: dict[str, Sequence[str]]) -> Table:
    columns = [Column(key, tuple(map(_stored, labels)), key=key) for key, labels in levels.items()]
    table = Page(book.sheet("Levels", hidden=True)).table(columns, ruled=False)
    book.define("non_event_label", table["outcome"][0])
    book.define("event_label", table["outcome"][1])
    return table


def _stored(label: str) -> str | int:
    """Labels such as 0 and 1 are stored as numbers, as typing them gives. EXACT matches either."""
    return int(label) if re.fullmatch("0|[1-9][0-9]{0,8}", label) else trimmed(label)


def _label_column(header: str, key: str, levels: Area, codes: Array) -> Column:
    cells = pd.Categorical.from_codes(codes, pd.Index(levels.values, dtype=object))
    return Column(header, cells, LABEL, key, width=fitted_width(header, map(str, levels.values)))


def _counting_columns(rows: ReportRows) -> list[Column]:
    columns = []
    if rows.weights is not None:
        columns.append(replace(number_column("Cases", rows.weights), name="weight"))
    if rows.held_out is not None:
        columns.append(replace(number_column("Held out", rows.held_out * 1), name="held_out"))
    return columns


def _set_up_view(book: Book, table: Table) -> None:
    sheet, body = book.sheets["Data"], table.body
    sheet.freeze(1, 1)
    sheet.make_room(1, 24)
    sheet.worksheet.auto_filter.ref = sheet.area(1, 1, len(body) + 1, body.right).local
    sheet.worksheet.page_setup.fitToWidth = math.ceil(sheet.width_of(1, body.right) / _PAGE_WIDTH)
    sheet.worksheet.page_setup.fitToHeight = 1
    sheet.worksheet.print_title_cols = "A:A"
    # Printing the whole workbook must not run to thousands of pages.
    sheet.worksheet.print_area = sheet.area(
        1, 1, min(len(body), _PRINTED_ROWS) + 1, body.right
    ).local
    if len(body) > _PRINTED_ROWS and (footer := sheet.worksheet.oddFooter) is not None:
        footer.left.text = f"Data: the first {_PRINTED_ROWS} rows"
