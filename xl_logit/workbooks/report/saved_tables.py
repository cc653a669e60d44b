"""Checks that a saved report's sheet Tables is still the model's."""

import math
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from openpyxl import Workbook
from openpyxl.utils import get_column_letter, range_boundaries

from xl_logit.errors import DataError
from xl_logit.limits import MAX_TERMS_LISTED
from xl_logit.reading.cells import is_number, label_of
from xl_logit.terms.equation import Equation
from xl_logit.wording import quote
from xl_logit.workbooks.prediction.lookups import INTERCEPT_NAME, Lookups

_MOST_COLUMNS = 50


def check_tables(path: Path, equation: Equation, workbook: Workbook) -> None:
    """`workbook` holds values. A formula has none if a script saved the file, and is let pass."""

    @cache
    def cells_of(sheet: str) -> dict[tuple[int, int], Any]:
        rows = workbook[sheet].iter_rows(1, 4 * MAX_TERMS_LISTED, 1, _MOST_COLUMNS, True)
        return {
            (row, column): cell
            for row, cells in enumerate(rows, start=1)
            for column, cell in enumerate(cells, start=1)
            if cell is not None
        }

    names = workbook.defined_names
    lookups = Lookups.of(equation) if INTERCEPT_NAME in names else None
    for name, figures in lookups.figures.items() if lookups else ():
        if name not in names or "#REF" in names[name].attr_text:
            continue
        for sheet, address in names[name].destinations:
            left, top, _, _ = (edge or 1 for edge in range_boundaries(address.replace("$", "")))
            for (row, column), fitted in np.ndenumerate(figures):
                cell = cells_of(sheet).get((top + row, left + column))
                if cell is None or math.isnan(fitted) or _is_as_fitted(cell, fitted):
                    continue
                raise DataError(
                    f"Cell {get_column_letter(left + column)}{top + row} of the sheet "
                    f"{quote(sheet)} in '{path.name}' has been changed to {quote(label_of(cell))}, "
                    f"so its sheets no longer score as the model does. Put back {fitted:.15g}, or "
                    "use the report's sheet Score to score with your figure."
                )


def _is_as_fitted(cell: Any, fitted: Any) -> bool:
    return is_number(cell) and math.isclose(cell, fitted, rel_tol=1e-9, abs_tol=1e-12)
