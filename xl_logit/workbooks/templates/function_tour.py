"""What the two workbooks of functions share: sample data, and a formula shown with its table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xl_logit.functions.returned import Cell, Rows
from xl_logit.workbooks.kit import NOT_CACHED, Area, ArrayFormula, Page, Sheet, Style, styles
from xl_logit.workbooks.kit.fitting import height_of, line_count, text_width

# Formatted as text, a formula that is only quoted stays text when edited or replaced in.
QUOTED = styles.TEXT.but(format="@")
FORMULA = QUOTED.but(bold=True, fill=styles.PALE_GREY, colour=styles.BLUE, indent=1)
_HEADER = Style(bold=True, colour=styles.NAVY, fill=styles.PALE_BLUE)
_LONG_TEXT = 24


def put_range(sheet: Sheet, top: int, left: int, name: str, rows: Rows) -> None:
    """Sample columns with their headers, under a defined name."""
    for column, (header, *cells) in enumerate(zip(*rows, strict=True), start=left):
        sheet.put(top, column, header, styles.HEADER.but(align="right"))
        sheet.fill(top + 1, column, np.array(cells))
    sheet.book.define(name, sheet.area(top, left, len(rows), len(rows[0])))


def put_result(page: Page, formula: str, rows: Rows, *, cached: bool, spills: bool = False) -> Area:
    """An array formula, styled for the table `rows` that it is expected to give."""
    sheet = page.sheet
    values = rows if cached else [[NOT_CACHED] * len(row) for row in rows]
    area = sheet.put(page.row, page.left, ArrayFormula(formula, values, spills=spills))
    columns = list(zip(*rows, strict=True))
    # The kit gives an array one style, but these hold labels, counts, figures and sentences.
    for at, cells in enumerate(columns):
        style = _style(cells, room=sheet.width_of(page.left + at, page.columns - at))
        if len(rows) > 1 and style.align == "right":
            # Figures in the wide column for sentences stay near their neighbours.
            is_wide = sheet.width_of(page.left + at) > _LONG_TEXT
            style = (
                style.but(wrap=True, align="left", indent=2) if is_wide else style.but(wrap=True)
            )
        strip = len(sheet.strips) - len(columns) + at
        sheet.strips[strip] = replace(sheet.strips[strip], style=style)
        for row, cell in enumerate(cells, start=page.row):
            if style.wrap and isinstance(cell, str):
                lines = line_count(
                    cell, style.but(bold=row == page.row), sheet.width_of(page.left + at)
                )
                sheet.make_room(row, height_of(lines, style))
    if isinstance(rows[0][0], str):
        sheet.highlight(area[0], "TRUE", _HEADER)
    page.row += len(rows)
    return area


def _style(cells: Sequence[Cell], room: float) -> Style:
    numbers = [cell for cell in cells if not isinstance(cell, str)]
    if cells[0] == "p-value":
        return styles.P_VALUE
    if numbers:
        return styles.COUNT if all(number % 1 == 0 for number in numbers) else styles.DECIMAL_4
    # A sentence runs on over the empty cells to its right if it can.
    widest = max(text_width(str(cell)) for cell in cells)
    return styles.TEXT.but(indent=1, wrap=not _LONG_TEXT < widest < room)
