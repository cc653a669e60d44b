"""A user's columns, copied into a workbook with a format and a width that suit them."""

import datetime as dt
from collections.abc import Iterable, Sequence

import numpy as np

from xl_logit.arrays import Array
from xl_logit.coded import Coded
from xl_logit.reading.cells import is_number, label_of
from xl_logit.reading.dates import DAY_ZERO
from xl_logit.workbooks.kit import Page, Sheet, SheetColumn, SheetTable, styles
from xl_logit.workbooks.kit.fitting import text_width

LABEL = styles.PLAIN.but(align="left", indent=1)
FIGURE = styles.NUMBER.but(indent=2)  # clear of a filter button in the header
_WRAPPED_HEADER = 21
_WIDEST = 72
_SAMPLE = 2_000
_MOST_PLACES = 4
_FIRST_SAFE_DATE = dt.datetime(1900, 3, 1)  # spreadsheets disagree on earlier ones


def fitted_width(header: str, texts: Iterable[str]) -> float:
    """Room for the cells, and for the header beside its filter button."""
    widest = max(map(text_width, texts), default=0) + 4
    longest_word = max(map(text_width, header.split()), default=0)
    heading = max(min(text_width(header), _WRAPPED_HEADER), longest_word) + 5
    return round(min(max(widest, heading, 10), _WIDEST), 1)


def number_column(header: str, numbers: Array, key: str | None = None) -> SheetColumn:
    sample = numbers[:: len(numbers) // _SAMPLE + 1]
    sample = sample[np.isfinite(sample)]
    size = float(np.nanmax(np.abs(numbers), initial=0))
    if size < 1e15:
        for places in range(_MOST_PLACES + 1):
            if np.allclose(sample, sample.round(places), rtol=1e-12, atol=0):
                # Years and codes read wrongly with a thousands separator.
                code = (
                    ("#,##0" if places and size >= 1000 else "0")
                    + "." * bool(places)
                    + "0" * places
                )
                width = fitted_width(header, [f"-{size:,.{places}f}"])
                return SheetColumn(header, numbers, FIGURE.but(format=code), key, width=width)
    return SheetColumn(header, numbers, FIGURE, key, width=fitted_width(header, ["0" * 11]))


def date_column(header: str, days: Array, key: str | None = None) -> SheetColumn:
    code = "yyyy-mm-dd hh:mm" if np.nanmax(days % 1) else "yyyy-mm-dd"
    return SheetColumn(
        header, days, FIGURE.but(format=code), key, width=fitted_width(header, [code])
    )


def copied_column(header: str, copied: Array | Coded) -> SheetColumn:
    """Numbers alone; or numbers, text, dates and None, in any mixture."""
    if not isinstance(copied, Coded):
        return number_column(header, copied.astype(float, copy=False))
    codes, cells = copied.codes, [*copied.values, None]
    kinds = {type(cell): cell for cell in cells if cell is not None}.values()
    if all(map(is_number, kinds)):
        return number_column(header, np.array(cells, float)[codes])
    if all(isinstance(cell, dt.date) for cell in kinds):
        days = np.array([_serial(cell) if cell else np.nan for cell in cells])[codes]
        if np.nanmin(days) >= _serial(_FIRST_SAFE_DATE):
            return date_column(header, days)
    if not all(isinstance(cell, str | bool) or is_number(cell) for cell in kinds):
        cells = [cell if is_number(cell) else label_of(cell) or None for cell in cells]
    width = fitted_width(header, map(label_of, cells[:: len(cells) // _SAMPLE + 1]))
    return SheetColumn(header, Coded(codes, cells[:-1]), LABEL, width=width)


def _serial(date: dt.date) -> float:
    time = date.time() if isinstance(date, dt.datetime) else dt.time()
    return (dt.datetime.combine(date, time) - DAY_ZERO) / dt.timedelta(days=1)


def write_listing(
    sheet: Sheet, columns: Sequence[SheetColumn], frozen_columns: int = 0
) -> SheetTable:
    """A table that fills a sheet, under a header that filters it and stays in view."""
    table = Page(sheet).table(columns, ruled=False)
    sheet.freeze(1, frozen_columns)
    sheet.worksheet.auto_filter.ref = sheet.area(1, 1).through(table.body).local
    return table
