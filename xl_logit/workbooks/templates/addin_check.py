"""addin_check.xlsx: every worksheet function on sample data, against the answer Python gives.

No result of a function is stored in the file, so a pass can only come from calculating.
"""

from typing import BinaryIO

from xl_logit.functions.declaration import Declaration
from xl_logit.functions.returned import Rows
from xl_logit.udf_examples import NAMED_RESULTS, example_results, sample_ranges
from xl_logit.udfs import FUNCTIONS
from xl_logit.workbooks.kit import (
    NOT_CACHED,
    Area,
    ArrayFormula,
    Book,
    Formula,
    Page,
    SheetColumn,
    Styled,
    literal,
    styles,
)
from xl_logit.workbooks.templates.function_tour import FORMULA, QUOTED, put_range, put_result

NOT_CHECKED = "NOT CHECKED YET. Open this file in Excel and enable editing."
PASSED = f"PASS. All {len(FUNCTIONS)} functions give the expected answers."
_REMEDY = (
    " functions do not work. If the sheet Tour shows #NAME?, enter the formulas again: click Help "
    "on the Logit tab, or press Ctrl+H and replace = with = within the workbook. With no Logit "
    "tab, or other errors, close Excel and run xl-logit addin install."
)
# The ribbon enters each range so named again: see addin/excel/RibbonActions.bas.
_CALL = "addin_call_{}"
_LONGEST_SHOWN_WHOLE = 20
_ROWS_SHOWN = 6
_STARTS_A_PAGE = ("AUC", "LOGIT_EFFECTS", "CLASS_METRICS", "GAINS")


def write(file: BinaryIO) -> None:
    book = Book("xl-logit add-in check", order=["Check", "Tour", "Arguments", "Data"])
    live = _tour(book)
    _check(book, live, _expected(book, live))
    _arguments(book)
    _data(book)
    book.write(file)


def _shown(name: str) -> Rows:
    rows = example_results()[name]
    return rows if len(rows) <= _LONGEST_SHOWN_WHOLE else rows[:_ROWS_SHOWN]


def _tour(book: Book) -> dict[str, Area]:
    page = book.page("Tour", (24, 14, 12, 17, 12, 12, 12, 12, 12, 64))
    page.title(
        "Tour of the functions",
        "The names in these formulas are ranges on the sheet Data. fit is the first table below.",
    )
    live = {name: _stop(page, function) for name, function in FUNCTIONS.items()}
    book.define(NAMED_RESULTS["LOGIT_FIT"], live["LOGIT_FIT"])
    return live


def _stop(page: Page, function: Declaration) -> Area:
    rows, whole = _shown(function.name), example_results()[function.name]
    if function.name in _STARTS_A_PAGE:
        page.page_break()
    page.heading(function.name)
    page.text(function.help)
    page.text(f"={function.example}", FORMULA)
    area = put_result(page, function.example, rows, cached=False)
    page.sheet.book.define(_CALL.format(function.name.lower()), area)
    if len(rows) < len(whole):
        page.note(f"These are the first {len(rows)} of its {len(whole)} rows.")
    return area


def _expected(book: Book, live: dict[str, Area]) -> dict[str, Area]:
    """Python's numbers, in the same cells as on the tour."""
    sheet = book.sheet("Expected", hidden=True)
    for name, area in live.items():
        for row, cells in enumerate(_shown(name), start=area.top):
            for column, cell in enumerate(cells, start=area.left):
                if not isinstance(cell, str):
                    sheet.put(row, column, cell)
    return {
        name: Area(sheet.name, area.top, area.left, area.bottom, area.right)
        for name, area in live.items()
    }


def _check(book: Book, live: dict[str, Area], expected: dict[str, Area]) -> None:
    page = book.page("Check", (20, 70, 14, 14, 14))
    page.title(
        "Does the add-in work?", "Every number on the sheet Tour is compared with the right answer."
    )
    verdict_row = page.row
    page.row += 1
    page.gap(8)
    found, wanted = zip(*(_sample(name, area) for name, area in live.items()), strict=True)
    comparisons = [_comparison(live[name], expected[name]) for name in live]
    table = page.table(
        [
            SheetColumn("Function", list(FUNCTIONS), styles.STRONG),
            SheetColumn("Example", [f"={f.example}" for f in FUNCTIONS.values()], QUOTED),
            SheetColumn("One figure", list(found)),
            SheetColumn("Expected", list(wanted)),
            SheetColumn("All figures", comparisons, styles.NUMBER.but(bold=True), key="results"),
        ]
    )
    page.note("If this copy was saved on another computer, press Ctrl+Alt+F9 to check again.")
    _verdict(Page(page.sheet, verdict_row, page.left, page.columns), table["results"])


def _sample(name: str, live: Area) -> tuple[Styled, Styled]:
    """A result's first number that is not a round one, if it has any: live, and as expected."""
    cells = ((r, c, cell) for r, row in enumerate(_shown(name), 1) for c, cell in enumerate(row, 1))
    numbers = ((n * 10 % 1 == 0, r, c, n) for r, c, n in cells if not isinstance(n, str))
    is_round, row, column, number = min(numbers)
    style = styles.COUNT if is_round else styles.DECIMAL_4
    return Styled(Formula(f"INDEX({live},{row},{column})", NOT_CACHED), style), Styled(
        number, style
    )


def _comparison(live: Area, expected: Area) -> ArrayFormula:
    differs = (
        f"IF(ISNUMBER({expected}),IF(ABS({live}-{expected})>0.000001*(1+ABS({expected})),1,0),0)"
    )
    return ArrayFormula(f'IFERROR(IF(SUM({differs})=0,"OK","Wrong"),"Error")', NOT_CACHED)


def _verdict(page: Page, results: Area) -> None:
    failed = f'"FAIL. "&COUNTIF({results},"<>OK")&{literal(_REMEDY)}'
    formula = f'IF(COUNTIF({results},"OK")={len(results)},"{PASSED}",{failed})'
    # Previews and Protected View show the stored text, and calculate nothing.
    verdict = page.text(
        Formula(formula, NOT_CHECKED),
        styles.WARNING.but(bold=True, size=13),
        lines=3,
        name="verdict",
    )
    passed = styles.CALLOUT.but(colour=styles.NAVY, bold=True)
    page.sheet.highlight(verdict, f'LEFT({verdict.local},4)="PASS"', passed)
    page.sheet.highlight(results, f'{results[0].local}<>"OK"', styles.WARNING)


def _arguments(book: Book) -> None:
    page = book.page("Arguments", (22, 110), landscape=False)
    page.title(
        "Arguments", "Those in [brackets] may be left out. Ranges may include their header row."
    )
    for function in FUNCTIONS.values():
        page.heading(function.signature)
        for argument in function.arguments:
            page.field(argument.name, argument.help, styles.TEXT)


def _data(book: Book) -> None:
    sheet, left = book.sheet("Data", landscape=False), 1
    for name, rows in sample_ranges().items():
        put_range(sheet, 1, left, name, rows)
        left += len(rows[0])
    name, predicted = NAMED_RESULTS["LOGIT_PREDICT"], example_results()["LOGIT_PREDICT"]
    sheet.put(1, left, name, styles.HEADER.but(align="right"))
    formula = ArrayFormula(FUNCTIONS["LOGIT_PREDICT"].example, [NOT_CACHED] * len(predicted))
    book.define(_CALL.format(name), sheet.put(2, left, formula, styles.DECIMAL_4, name=name))
    sheet.freeze(1)
