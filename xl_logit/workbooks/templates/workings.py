"""Formulas on the hidden sheets. They store no results: the figures shown from them are checked."""

import re
from collections.abc import Callable, Mapping

import numpy as np

from xl_logit.workbooks.kit import NOT_CACHED, Area, ArrayFormula, Formula, Page, styles
from xl_logit.workbooks.kit.table import SheetColumn, SheetTable
from xl_logit.workbooks.templates.tiers import put_block


class OverArrays(str):
    """A formula that must be entered as an array formula."""


def facts(page: Page, formulas: Mapping[str, str]) -> None:
    """One named cell for each formula."""
    for name, text in formulas.items():
        kind = ArrayFormula if isinstance(text, OverArrays) else Formula
        page.field(name, kind(text, NOT_CACHED), name=name, label_span=2)


def only_if(condition: str, formulas: Mapping[str, str], otherwise: str = "0") -> dict[str, str]:
    """The same formulas, which cost nothing until the condition holds."""
    return {
        name: type(text)(f"IF({condition},{text},{otherwise})") for name, text in formulas.items()
    }


def first_where(test: str) -> OverArrays:
    """The first place at which a test of whole columns holds, or 0."""
    return OverArrays(f"IFERROR(MATCH(1,1*({test}),0),0)")


def joined(name: str, key: str, test: str, text: str) -> str:
    """For a table's column `name`, whose last row lists `text` of each row that passes the test."""
    before = f'IF([@{key}]=1,"",[@{name}-1])'
    return f'{before}&IF({test},IF({before}="","",", ")&{text},"")'


def table(
    page: Page, key: str, rows: int, formulas: Mapping[str, str], *, named: str = ""
) -> SheetTable:
    """A named column for each formula, beside a count from 1 that is called `key`.

    Tables with one key extend each other: `[@name]` may be a column of any of them.
    Only names that start with `named` are known outside the table.
    """

    def placed(found: re.Match[str]) -> str:
        return found[0] if found[1] in (key, *formulas) else f"INDEX({found[1]},[@{key}])"

    columns = [SheetColumn(key, np.arange(1, rows + 1), key=key)]
    for name, text in formulas.items():
        whole = type(text)(re.sub(r"\[@(\w+)\]", placed, text))
        public = name if name.startswith(named) else None
        columns.append(SheetColumn(name, _cells([whole] * rows), key=name, name=public))
    return page.table(columns, ruled=False)


def grid(page: Page, name: str, rows: int, columns: int, cell: Callable[[int, int], str]) -> None:
    """A named block, from a formula for each row and column. `[@own-1]` is the cell above."""
    written = [SheetColumn(name, np.arange(1, rows + 1), key="row")]
    for column in range(1, columns + 1):
        texts = (cell(row, column) for row in range(1, rows + 1))
        own = [type(text)(text.replace("[@own", f"[@own_{column}")) for text in texts]
        written.append(SheetColumn(str(column), _cells(own), key=f"own_{column}"))
    block = page.table(written, ruled=False)
    page.sheet.book.define(name, block["own_1"].through(block[f"own_{columns}"]))


def by_column(page: Page, name: str, rows: int, columns: int, column: Callable[[int], str]) -> None:
    """A named block, from one array formula for each column.

    Calc tells every formula that reads Data of each cell that changes, so they are best kept few.
    """
    page.text(name, styles.STRONG)
    for at in range(1, columns + 1):
        put_block(page.sheet, page.sheet.area(page.row, at, rows), column(at))
    page.sheet.book.define(name, page.sheet.area(page.row, 1, rows, columns))
    page.row += rows


def _cells(texts: list[str]) -> Formula | list[Formula]:
    if len(set(texts)) == 1 and not isinstance(texts[0], OverArrays):
        return Formula(texts[0], (NOT_CACHED,) * len(texts))
    return [
        (ArrayFormula if isinstance(text, OverArrays) else Formula)(str(text), NOT_CACHED)
        for text in texts
    ]


def matrix(page: Page, name: str, text: str, rows: int, columns: int = 1) -> Area:
    page.text(name, styles.STRONG)
    area = put_block(page.sheet, page.sheet.area(page.row, 1, rows, columns), text, name)
    page.row += rows
    return area
