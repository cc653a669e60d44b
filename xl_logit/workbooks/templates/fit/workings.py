"""Formulas on the hidden sheets. They store no results: the figures shown from them are checked."""

from collections.abc import Callable, Mapping

import numpy as np

from xl_logit.workbooks.kit import NOT_CACHED, Area, ArrayFormula, Formula, Page, styles
from xl_logit.workbooks.kit.table import SheetColumn
from xl_logit.workbooks.templates.tiers import put_block

MOST_PREDICTORS = 20
COLUMNS = MOST_PREDICTORS + 1
"""The outcome is column 1."""
MOST_LEVELS = 12
MOST_TERMS = 32
TERMS = MOST_TERMS + 1
"""The intercept is term 1."""
OFF, NUMBER, CATEGORY = 0, 1, 2


def facts(page: Page, formulas: Mapping[str, str], *, arrays: bool = False) -> None:
    """One named cell for each formula."""
    kind = ArrayFormula if arrays else Formula
    for name, text in formulas.items():
        page.field(name, kind(text, NOT_CACHED), name=name, label_span=2)


def counter(key: str, rows: int) -> SheetColumn:
    return SheetColumn(key, np.arange(1, rows + 1), key=key)


def filled(name: str, text: str, rows: int, *, named: bool = True) -> SheetColumn:
    """One formula, filled down. Unless `named`, the name serves only inside its table."""
    return SheetColumn(
        name, Formula(text, (NOT_CACHED,) * rows), key=name, name=name if named else None
    )


def each(name: str, text: Callable[[int], str], rows: int, *, named: bool = True) -> SheetColumn:
    """An array formula of its own in each row, counted from 1."""
    cells = [ArrayFormula(text(row), NOT_CACHED) for row in range(1, rows + 1)]
    return SheetColumn(name, cells, key=name, name=name if named else None)


def matrix(page: Page, name: str, text: str, rows: int = TERMS, columns: int = TERMS) -> Area:
    page.text(name, styles.STRONG)
    area = put_block(page.sheet, page.sheet.area(page.row, 1, rows, columns), text, name)
    page.row += rows
    return area
