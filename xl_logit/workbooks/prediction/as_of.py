"""The as-of date on the sheet Score, for a model that counts days back from one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_logit.reading.cells import key_of
from xl_logit.reading.dates import date_text
from xl_logit.terms.inputs import Input
from xl_logit.workbooks.kit import ArrayFormula, Formula, Page, SheetColumn, SheetTable, styles
from xl_logit.workbooks.labels import trimmed, trimmed_text
from xl_logit.workbooks.prediction.codes import END, Code, code_of, date_formula
from xl_logit.workbooks.prediction.date_cells import DATE_FORMAT, day_formula, day_of
from xl_logit.workbooks.prediction.model_cells import CodedModel

_LABEL = "Count days up to (date or header)"
_NEEDED = f"There is no as-of date: see the yellow cell above{END}"
# Any date will do for the row that shows what to paste.
_EXAMPLE_DAY = 46_023


@dataclass(frozen=True)
class AsOfCell:
    """It opens on the model's as-of `header`. The date of a fit would be stale, so is not shown."""

    header: str

    @classmethod
    def of(cls, model: CodedModel) -> "AsOfCell | None":
        counted = (item.column.dating for item in model.predictors if item.column.counted_back)
        return next((cls(trimmed(dating.until)) for dating in counted if dating), None)

    def write(self, page: Page) -> None:
        style = styles.PLAIN.but(format=DATE_FORMAT, align="left").as_input()
        page.field(_LABEL, self.header or None, style, name="new_as_of", label_span=2)

    def find(self, workings: Page, pasted: SheetTable) -> int:
        """The place of the column that it names, or 0."""
        keys = list(map(key_of, pasted["header"].values))
        place = (
            keys.index(key_of(self.header)) + 1
            if self.header and key_of(self.header) in keys
            else 0
        )
        typed, end = trimmed_text("new_as_of"), len(keys) + 1
        nearest = f'MAX(({pasted["header"]}={typed})*({typed}<>"")*{pasted["nearness"]})'
        found = ArrayFormula(f"IFERROR(MOD({end}-{nearest},{end}),0)", place)
        workings.field("As-of column", found, name="new_as_of_place", label_span=2)
        return place


def as_of_column(place: int, rows: Sequence[Sequence[Any]], used: Sequence[bool]) -> SheetColumn:
    """Each row's as-of date, or empty text."""
    own, shared = map(day_formula, ("INDEX(new_rows,[@row],new_as_of_place)", "new_as_of"))
    text = f'IF([@used],IFERROR(IF(new_as_of_place>0,{own},{shared}),""),"")'
    days = [
        day_of(row[place - 2]) if on and place else math.nan
        for row, on in zip(rows, used, strict=True)
    ]
    return SheetColumn("As of", Formula(text, np.array(days), ""), key="as_of")


def days_formula(slot: int, cell: str, column: Input) -> str:
    """The code of a date that is counted back."""
    days = date_formula(slot, cell, column, "[@as_of]-{}")
    return f'IF([@as_of]="","{_NEEDED}",{days})'


def days_of(column: Input, value: Any, as_of: float) -> Code:
    """The twin of `days_formula`."""
    if math.isnan(as_of):
        return _NEEDED
    code = code_of(column, value, as_date=True)
    return code if isinstance(code, str) else as_of - code


def example_rows(model: CodedModel) -> list[list[Any]]:
    """The headers that Score needs, over a typical case."""
    cells: dict[str, Any] = {}
    for item in model.predictors:
        if not item.column.counted_back:
            cells[item.column.name] = item.value_of(item.typical)
    dates = {item.column.name for item in model.predictors if item.column.holds_dates}
    as_of = None
    for item in model.predictors:
        if item.column.counted_back and (dating := item.column.dating):
            if as_of is None:
                own = cells.get(dating.column)
                as_of = cells.get(dating.until, own + item.typical if own else _EXAMPLE_DAY)
            cells.setdefault(dating.column, as_of - item.typical)
            dates.add(dating.column)
            if dating.until:
                cells.setdefault(dating.until, as_of)
                dates.add(dating.until)
    shown = (date_text(round(cell)) if name in dates else cell for name, cell in cells.items())
    return [list(cells), list(shown)]
