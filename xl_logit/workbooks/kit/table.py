"""Tables whose formulas name their own columns.

In a column's formula, `[@key]` is the cell of column `key` in the same row, `[@key-1]` and
`[@key+1]` are the cells above and below that, and `[key]` is the whole column.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from openpyxl.utils import get_column_letter

from xl_logit.workbooks.kit import styles
from xl_logit.workbooks.kit.cells import Area, Formula
from xl_logit.workbooks.kit.rules import Rule
from xl_logit.workbooks.kit.sheet import Sheet
from xl_logit.workbooks.kit.styles import Style

_TEXT_OR_REFERENCE = re.compile(r'"[^"]*"|\[(@?)(\w+)([+-]\d+)?\]')


@dataclass(frozen=True)
class Styled:
    """A cell of a table that has its own style, name or rule."""

    content: Any
    style: Style | None = None
    name: str | None = None
    rule: Rule | None = None


@dataclass(frozen=True)
class SheetColumn:
    header: str | Formula
    cells: Any
    """A list of constants, formulas and `Styled` cells, with rows fitted to their text; or,
    streamed at any length, an array of constants or one formula to fill down."""
    style: Style = styles.NUMBER
    key: str | None = None
    name: str | None = None
    """A defined name for the column's cells. It also serves as the key."""
    span: int = 1
    width: float | None = None
    rule: Rule | None = None

    def __len__(self) -> int:
        return len(self.cells.value if isinstance(self.cells, Formula) else self.cells)


@dataclass(frozen=True)
class SheetTable:
    body: Area
    columns: dict[str, Area]

    def __getitem__(self, key: str) -> Area:
        return self.columns[key]

    def resolve(self, text: str, row: int | None = None) -> str:
        """Turn a formula's column references into addresses, as seen from `row` or the first."""

        def address(match: re.Match[str]) -> str:
            same_row, key, offset = match.groups()
            if key is None:
                return match[0]
            if not same_row:
                return self[key].fixed
            return (
                f"${get_column_letter(self[key].left)}{(row or self.body.top) + int(offset or 0)}"
            )

        return _TEXT_OR_REFERENCE.sub(address, text)


def write_table(
    sheet: Sheet,
    top: int,
    left: int,
    columns: Sequence[SheetColumn],
    *,
    header: bool = True,
    ruled: bool = True,
) -> SheetTable:
    *lefts, end = accumulate((column.span for column in columns), initial=left)
    first = top + header
    areas = [
        sheet.area(first, at, len(column), values=_values(column.cells))
        for at, column in zip(lefts, columns, strict=True)
    ]
    placed = list(zip(columns, areas, strict=True))
    table = SheetTable(
        sheet.area(first, left, max(map(len, columns)), end - left),
        {key: area for column, area in placed for key in (column.key, column.name) if key},
    )
    for column, area in placed:
        if column.width:
            sheet.set_width(area.left, column.width)
        if header:
            style = styles.HEADER.but(align=column.style.align, indent=column.style.indent)
            sheet.put(top, area.left, column.header, style, span=column.span)
        if len(column):
            _write_column(sheet, table, column, area, styles.RULE if ruled else None)
        if column.name:
            sheet.book.define(column.name, area)
    return table


def _values(cells: Any) -> Any:
    if isinstance(cells, list):
        contents = (cell.content if isinstance(cell, Styled) else cell for cell in cells)
        return [item.value if isinstance(item, Formula) else item for item in contents]
    return cells.value if isinstance(cells, Formula) else cells


def _write_column(
    sheet: Sheet, table: SheetTable, column: SheetColumn, area: Area, rule: str | None
) -> None:
    def resolved(content: Any, row: int) -> Any:
        if isinstance(content, Formula):
            return replace(content, text=table.resolve(content.text, row))
        return content

    def finished(style: Style) -> Style:
        style = style.but(underline=style.underline or rule)
        return style.as_input() if column.rule else style

    if column.rule:
        sheet.validate(area, column.rule)
    cells = column.cells
    if column.span == 1 and not isinstance(cells, list):
        sheet.fill(area.top, area.left, resolved(cells, area.top), finished(column.style))
        return
    if isinstance(cells, Formula):
        cells = [replace(cells, value=value) for value in cells.value]
    for row, item in enumerate(cells, start=area.top):
        cell = item if isinstance(item, Styled) else Styled(item)
        content, style = resolved(cell.content, row), finished(cell.style or column.style)
        sheet.put(row, area.left, content, style, span=column.span, name=cell.name, rule=cell.rule)
