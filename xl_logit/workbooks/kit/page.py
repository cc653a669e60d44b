"""Lays a sheet out from top to bottom, so that builders never count rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from openpyxl.worksheet.pagebreak import Break

from xl_logit.workbooks.kit import styles
from xl_logit.workbooks.kit.cells import Area, Formula
from xl_logit.workbooks.kit.charts import Chart, SortedBars
from xl_logit.workbooks.kit.fitting import height_of, line_count
from xl_logit.workbooks.kit.rules import Rule
from xl_logit.workbooks.kit.sheet import Sheet
from xl_logit.workbooks.kit.styles import Style
from xl_logit.workbooks.kit.table import SheetColumn, SheetTable, write_table


@dataclass
class Page:
    """A band of columns, and the next free row in it."""

    sheet: Sheet
    row: int = 1
    left: int = 1
    columns: int = 8

    def title(self, text: str | Formula, subtitle: str | Formula | None = None) -> None:
        self.sheet.make_room(self.row, 36)
        self.text(text, styles.TITLE)
        if subtitle is not None:
            self.text(subtitle, styles.SUBTITLE)

    def heading(self, text: str | Formula) -> Area:
        """A section's heading, with space above it."""
        self.sheet.make_room(self.row, 30)
        return self.text(text, styles.HEADING)

    def text(
        self, content: Any, style: Style = styles.TEXT, *, lines: int = 1, name: str | None = None
    ) -> Area:
        """A paragraph across the band. `lines` keeps room for a live sentence to grow."""
        self.row += 1
        return self.sheet.put(
            self.row - 1, self.left, content, style, span=self.columns, lines=lines, name=name
        )

    def block(self, content: str, style: Style) -> None:
        """A paragraph over as many rows as it needs, which keep the heights that they have.

        Write whatever stands beside it first.
        """
        sheet, rows = self.sheet, 1
        lines = line_count(content, style, sheet.width_of(self.left, self.columns))
        needed = height_of(lines, style)
        while sum(sheet.row_height(self.row + step) for step in range(rows)) < needed:
            rows += 1
        sheet.merge(sheet.area(self.row, self.left, rows, self.columns))
        sheet.fill(self.row, self.left, [content], style.but(vertical="top"))
        self.row += rows

    def note(self, content: str | Formula, *, lines: int = 1) -> Area:
        return self.text(content, styles.NOTE, lines=lines)

    def field(
        self,
        label: str | Formula | None,
        content: Any,
        style: Style = styles.NUMBER,
        *,
        name: str | None = None,
        rule: Rule | None = None,
        note: str | Formula | None = None,
        label_style: Style = styles.TEXT,
        label_span: int = 1,
        span: int = 1,
    ) -> Area:
        """A label, its value, and a note in the rest of the band. A `rule` makes an input."""
        put, column = self.sheet.put, self.left + label_span
        put(self.row, self.left, label, label_style, span=label_span)
        area = put(self.row, column, content, style, span=span, name=name, rule=rule)
        if note is not None:
            rest = self.columns - label_span - span
            put(self.row, column + span, note, styles.NOTE.but(indent=1), span=rest)
        self.row += 1
        return area

    def table(
        self, columns: Sequence[SheetColumn], *, header: bool = True, ruled: bool = True
    ) -> SheetTable:
        table = write_table(self.sheet, self.row, self.left, columns, header=header, ruled=ruled)
        self.row = table.body.bottom + 1
        return table

    def chart(self, chart: Chart | SortedBars, rows: int = 15) -> Area:
        area = self.sheet.area(self.row, self.left, rows, self.columns)
        self.sheet.draw(chart, area)
        self.row += rows
        return area

    def gap(self, height: float | None = None) -> None:
        """An empty row."""
        if height is not None:
            self.sheet.heights[self.row] = height
        self.row += 1

    def split(self, *columns: int) -> list["Page"]:
        """Bands side by side from this row. Call `resume` when they are filled."""
        lefts = accumulate(columns, initial=self.left)
        return [Page(self.sheet, self.row, *band) for band in zip(lefts, columns, strict=False)]

    def resume(self, *bands: "Page") -> None:
        self.row = max(band.row for band in bands)

    def fit_one_page(self) -> None:
        self.sheet.worksheet.page_setup.fitToHeight = 1

    def page_break(self) -> None:
        self.sheet.worksheet.row_breaks.append(Break(id=self.row - 1))
