"""One worksheet: its cells, with everything else kept in an openpyxl worksheet."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from openpyxl.formatting.rule import Rule as FormatRule
from openpyxl.styles import Font, PatternFill
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.worksheet import Worksheet

from xl_logit.errors import LimitError
from xl_logit.limits import EXCEL_ROWS
from xl_logit.workbooks.kit.cells import Area, ArrayFormula, Error, Formula
from xl_logit.workbooks.kit.charts import Chart, SortedBars
from xl_logit.workbooks.kit.definitions import Definitions
from xl_logit.workbooks.kit.fitting import ROW_HEIGHT, TALLEST_ROW, height_of, line_count
from xl_logit.workbooks.kit.references import without_sheet
from xl_logit.workbooks.kit.rules import Rule
from xl_logit.workbooks.kit.styles import PLAIN, Style

DEFAULT_WIDTH = 12.0
EXCEL_COLUMNS = 16_384
EXCEL_FORMULA_LENGTH = 8_192


@dataclass(frozen=True)
class Strip:
    """Cells that run down one column in one style. A single cell is a strip of one."""

    top: int
    column: int
    values: Any
    style: Style
    formula: Formula | None = None
    """Written in the first cell. An ordinary formula is filled down from there."""
    covers: str = ""
    """The address of all the formula's cells."""
    undefined: str | Error | None = None
    """Set where the values are a formula's results."""


@dataclass
class Sheet:
    book: Definitions
    worksheet: Worksheet
    """For settings that the kit does not wrap. Cells written to it are not saved."""
    strips: list[Strip] = field(default_factory=list)
    heights: dict[int, float] = field(default_factory=dict)
    widths: dict[int, float] = field(default_factory=dict)
    column_styles: dict[int, Style] = field(default_factory=dict)
    charts: list[Chart | SortedBars] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.worksheet.title

    def area(self, top: int, left: int, rows: int = 1, columns: int = 1, values: Any = ()) -> Area:
        if top + rows - 1 > EXCEL_ROWS or left + columns - 1 > EXCEL_COLUMNS:
            raise LimitError(
                f"The sheet '{self.name}' needs {top + rows - 1:,} rows and "
                f"{left + columns - 1:,} columns, and Excel has {EXCEL_ROWS:,} and "
                f"{EXCEL_COLUMNS:,}. Use less data."
            )
        return Area(self.name, top, left, top + rows - 1, left + columns - 1, values)

    def put(
        self,
        row: int,
        column: int,
        content: Any,
        style: Style = PLAIN,
        *,
        span: int = 1,
        lines: int = 1,
        name: str | None = None,
        rule: Rule | None = None,
    ) -> Area:
        """Write one cell, merged over `span` columns, or every cell of an array formula.

        The row grows to fit wrapped text, and at least `lines` lines. A `rule` makes an input.
        """
        style = style.as_input() if rule else style
        if isinstance(content, ArrayFormula) and np.ndim(np.array(content.value, dtype=object)):
            return self._named(self._put_array(row, column, content, style), name)
        formula = content if isinstance(content, Formula) else None
        value = formula.value if formula else content
        area = self.area(row, column, values=[value])
        self._add(area, [value], style, formula)
        if span > 1:
            self.merge(self.area(row, column, 1, span))
            self.strips += [Strip(row, column + step, [None], style) for step in range(1, span)]
        if style.wrap and isinstance(value, str):
            lines = max(lines, line_count(value, style, self.width_of(column, span)))
        self.make_room(row, height_of(lines, style))
        if rule:
            self.validate(area, rule)
        return self._named(area, name)

    def fill(
        self, top: int, column: int, content: Any, style: Style = PLAIN, *, name: str | None = None
    ) -> Area:
        """Write a column of constants, or a formula filled down. Any length is quick."""
        formula = content if isinstance(content, Formula) else None
        values = formula.value if formula else content
        area = self.area(top, column, len(values), values=values)
        self._add(area, values, style, formula)
        return self._named(area, name)

    def _put_array(self, top: int, left: int, formula: ArrayFormula, style: Style) -> Area:
        grid = np.array(formula.value, dtype=object)
        grid = grid.reshape(len(grid), -1)
        area = self.area(top, left, len(grid), grid.shape[1], grid.ravel())
        self._add(area, grid[:, 0], style, formula)
        for step in range(1, grid.shape[1]):
            self.strips.append(
                Strip(top, left + step, grid[:, step], style, undefined=formula.undefined)
            )
        return area

    def _add(self, area: Area, values: Any, style: Style, formula: Formula | None) -> None:
        if formula:
            formula = replace(formula, text=without_sheet(formula.text, self.name))
        if formula and len(formula.text) >= EXCEL_FORMULA_LENGTH:
            raise LimitError(
                f"The formula for {area} would have {len(formula.text):,} characters, and Excel "
                f"allows {EXCEL_FORMULA_LENGTH:,}. Use fewer predictors or interactions."
            )
        undefined = formula.undefined if formula else None
        self.strips.append(
            Strip(area.top, area.left, values, style, formula, area.local, undefined)
        )

    def _named(self, area: Area, name: str | None) -> Area:
        if name:
            self.book.define(name, area)
        return area

    def merge(self, area: Area) -> None:
        self.worksheet.merged_cells.ranges.add(CellRange(area.local))

    def set_width(self, column: int, width: float, *, hidden: bool = False) -> None:
        self.widths[column] = width
        dimension = self.worksheet.column_dimensions[get_column_letter(column)]
        dimension.width, dimension.hidden = width, hidden

    def width_of(self, column: int, span: int = 1) -> float:
        return sum(self.widths.get(column + step, DEFAULT_WIDTH) for step in range(span))

    def row_height(self, row: int) -> float:
        return self.heights.get(row, ROW_HEIGHT)

    def make_room(self, row: int, height: float) -> None:
        if height > self.row_height(row):
            self.heights[row] = min(height, TALLEST_ROW)

    def validate(self, area: Area, rule: Rule) -> None:
        validation = rule.validation()
        validation.add(area.local)
        self.worksheet.add_data_validation(validation)

    def highlight(self, area: Area, condition: str, style: Style) -> None:
        """Use the style's colours, weight and format where `condition` holds.

        The condition is written for the area's first cell.
        """
        look = DifferentialStyle(font=Font(color=f"FF{style.colour}", b=style.bold or None))
        if style.fill:
            look.fill = PatternFill("solid", bgColor=f"FF{style.fill}")
        if style.format != PLAIN.format:
            look.numFmt = NumberFormat(self.book.format_id(style.format), style.format)
        self._format_where(area, condition, look)

    def shade(self, area: Area, condition: str, fill: str) -> None:
        """Fill the cells where `condition` holds, and leave their lettering as it is."""
        look = DifferentialStyle(fill=PatternFill("solid", bgColor=f"FF{fill}"))
        self._format_where(area, condition, look)

    def _format_where(self, area: Area, condition: str, look: DifferentialStyle) -> None:
        rule = FormatRule(type="expression", formula=[condition], dxf=look)
        self.worksheet.conditional_formatting.add(area.local, rule)

    def link(self, cell: Area, sheet: str) -> None:
        """A click on the cell opens that sheet."""
        target = Hyperlink(cell.local, str(Area(sheet, 1, 1, 1, 1)).replace("$", ""))
        self.worksheet[cell.local].hyperlink = target

    def draw(self, chart: Chart | SortedBars, area: Area) -> None:
        self.charts.append(chart)
        self.worksheet.add_chart(chart.native(area))

    def freeze(self, rows: int, columns: int = 0) -> None:
        """Keep the first rows and columns in view, and print the last such row on each page."""
        self.worksheet.freeze_panes = self.area(rows + 1, columns + 1).local
        self.worksheet.print_title_rows = f"{max(rows, 1)}:{max(rows, 1)}"
