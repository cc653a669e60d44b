"""A workbook under construction."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from xl_logit.output import new_file
from xl_logit.workbooks.kit.definitions import Definitions
from xl_logit.workbooks.kit.fitting import ROW_HEIGHT
from xl_logit.workbooks.kit.package import write_package
from xl_logit.workbooks.kit.page import Page
from xl_logit.workbooks.kit.sheet import DEFAULT_WIDTH, Sheet

GUTTER = 2.0


class Book(Definitions):
    def __init__(self, title: str, *, order: Sequence[str] = ()) -> None:
        """`order` lists the tabs as they are read, which is seldom how they are built."""
        super().__init__()
        self.workbook.remove(self.workbook.worksheets[0])
        self.workbook.properties.title = re.sub(r"[\x00-\x1f]", " ", title)[:250]
        self.workbook.properties.creator = "xl_logit"
        self.sheets: dict[str, Sheet] = {}
        self._order = list(order)

    def sheet(self, name: str, *, hidden: bool = False, landscape: bool = True) -> Sheet:
        """A plain grid, for rows of data and for workings."""
        worksheet = self.workbook.create_sheet(name)
        worksheet.sheet_state = "hidden" if hidden else "visible"
        worksheet.sheet_format.defaultRowHeight = ROW_HEIGHT
        worksheet.sheet_format.defaultColWidth = DEFAULT_WIDTH
        worksheet.sheet_format.customHeight = True
        _set_up_printing(worksheet, landscape)
        self.sheets[name] = Sheet(self, worksheet)
        return self.sheets[name]

    def page(self, name: str, widths: Sequence[float], *, landscape: bool = True) -> Page:
        """A sheet for reading: no grid lines, a narrow gutter, then columns of these widths."""
        sheet = self.sheet(name, landscape=landscape)
        sheet.worksheet.sheet_view.showGridLines = False
        for column, width in enumerate([GUTTER, *widths], start=1):
            sheet.set_width(column, width)
        return Page(sheet, row=1, left=2, columns=len(widths))

    @property
    def visible_sheets(self) -> list[str]:
        return [name for name in self._tabs if self.sheets[name].worksheet.sheet_state == "visible"]

    def save(self, path: Path, *, force: bool = False, inputs: Iterable[Path] = ()) -> None:
        """Write the file whole or not at all. The same book always gives the same bytes."""
        with new_file(path, force=force, inputs=inputs) as file:
            self.write(file)

    def write(self, file: BinaryIO) -> None:
        self._arrange_tabs()
        write_package(self.workbook, self.sheets, file)

    @property
    def _tabs(self) -> list[str]:
        listed = [name for name in self._order if name in self.sheets]
        others = [name for name in self.sheets if name not in listed]
        others.sort(key=lambda name: self.sheets[name].worksheet.sheet_state != "visible")
        return listed + others

    def _arrange_tabs(self) -> None:
        for position, name in enumerate(self._tabs):
            self.workbook.move_sheet(name, position - self.workbook.sheetnames.index(name))
            self.sheets[name].worksheet.sheet_view.tabSelected = position == 0


def _set_up_printing(worksheet: Worksheet, landscape: bool) -> None:
    worksheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    worksheet.page_setup.orientation = "landscape" if landscape else "portrait"
    worksheet.page_setup.paperSize = int(worksheet.PAPERSIZE_A4)
    worksheet.page_setup.fitToHeight = 0
    worksheet.page_margins = PageMargins(0.5, 0.5, 0.5, 0.7, 0.3, 0.3)
    if (footer := worksheet.oddFooter) is not None:
        footer.left.text, footer.right.text = "&A", "Page &P of &N"
