"""What a person does to an open workbook. Imported by the worker, in a Python that has `uno`."""

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.sheet.CellFlags import DATETIME, FORMULA, STRING, VALUE
from com.sun.star.table import TableSortField

MOST_ROWS_TYPED = 2_500


def clear(sheet, cells):
    cells.clearContents(VALUE | DATETIME | STRING | FORMULA)


def paste(sheet, cells, rows):
    """None is an empty cell, and {"formula": ...} is typed as a formula."""
    if len(rows) <= MOST_ROWS_TYPED:
        return _type(sheet, cells, rows)
    # As from the clipboard: formulas hear of the block once, and not of each cell in it.
    sheets = sheet.DrawPage.Forms.Parent.Sheets
    if not sheets.hasByName("Clipboard"):
        sheets.insertNewByName("Clipboard", sheets.Count)
    clipboard = sheets.getByName("Clipboard")
    block = _type(clipboard, clipboard.getCellRangeByName("A1"), rows)
    sheet.copyRange(cells.getCellByPosition(0, 0).CellAddress, block.RangeAddress)
    return clear(clipboard, block)


def _type(sheet, cells, rows):
    left, top = cells.RangeAddress.StartColumn, cells.RangeAddress.StartRow
    area = sheet.getCellRangeByPosition(left, top, left + len(rows[0]) - 1, top + len(rows) - 1)
    area.setDataArray([[0 if isinstance(c, dict | None) else c for c in row] for row in rows])
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            if isinstance(cell, dict | None):
                area.getCellByPosition(across, down).Formula = cell["formula"] if cell else ""
    return area


def delete_rows(sheet, cells):
    sheet.Rows.removeByIndex(cells.RangeAddress.StartRow, cells.Rows.Count)


def delete_columns(sheet, cells):
    sheet.Columns.removeByIndex(cells.RangeAddress.StartColumn, cells.Columns.Count)


def hide_rows(sheet, cells):
    cells.Rows.IsVisible = False


def cut(sheet, cells, target):
    sheet.moveRange(sheet.getCellRangeByName(target).CellAddress, cells.RangeAddress)


def sort(sheet, cells, column):
    """Largest first, by a column counted from 0."""
    fields = uno.Any("[]com.sun.star.table.TableSortField", (TableSortField(Field=column),))
    cells.sort((PropertyValue(Name="SortFields", Value=fields),))


ACTIONS = {f.__name__: f for f in (clear, paste, delete_rows, delete_columns, hide_rows, cut, sort)}


def apply(document, edits):
    """Formulas follow by ordinary recalculation, once, as after one paste."""
    document.enableAutomaticCalculation(False)
    for action, name, address, *details in edits:
        sheet = document.Sheets.getByName(name)
        ACTIONS[action](sheet, sheet.getCellRangeByName(address), *details)
    document.enableAutomaticCalculation(True)
    document.calculate()
