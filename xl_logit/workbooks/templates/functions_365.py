"""functions_365.xlsx: five of the worksheet functions as named LAMBDAs, with nothing to install.

The examples' stored results are the add-in's, so the cross-check compares the two.
"""

from typing import BinaryIO

from xl_logit import udfs
from xl_logit.functions.reading_notes import without_reading
from xl_logit.functions.returned import Rows
from xl_logit.udf_examples import sample_ranges
from xl_logit.workbooks.kit import Book, styles
from xl_logit.workbooks.templates.function_tour import FORMULA, put_range, put_result
from xl_logit.workbooks.templates.lambdas import named_lambdas

_INSTRUCTIONS = (
    "1. Put your data anywhere in this workbook: an outcome with two values, and predictors that "
    "are numbers.",
    "2. In an empty area, type =LOGIT.FIT(outcome, predictors). Include the headers; whole "
    "columns work. Rows with blanks are left out.",
    "3. To use the functions in another workbook, copy this sheet into it. They need Microsoft 365 "
    "or Excel 2024.",
)
_FIT = "LOGIT.FIT(churned, tenure)"


def write(file: BinaryIO) -> None:
    book = Book("Logistic regression functions for Microsoft 365")
    page = book.page("Functions", (14, *[11.5] * 7, 76))
    page.fit_one_page()
    page.title("Logistic regression functions", "For Microsoft 365, with no add-in and no macros.")
    for line in _INSTRUCTIONS:
        page.text(line, styles.CALLOUT)
    lambdas = {function.name: function for function in named_lambdas()}
    for function in lambdas.values():
        book.define(function.name, function.formula, function.help)
    for formula, rows in _examples().items():
        function = lambdas[formula.partition("(")[0]]
        page.heading(function.signature)
        page.text(function.help)
        page.text(f"={formula}", FORMULA)
        put_result(page, formula, rows, cached=True, spills=True)
    page.sheet.worksheet.print_area = page.sheet.area(1, 1, page.row - 1, page.columns + 1).local
    # On any other sheet, the data would tie each copy of this one to this file.
    page.heading("Sample data")
    page.note("The ranges named churned, tenure and months, which the examples use.")
    for left, name in enumerate(("churned", "tenure", "months"), start=page.left):
        put_range(page.sheet, page.row, left, name, _samples()[name])
    book.write(file)


def _samples() -> dict[str, Rows]:
    ranges = sample_ranges()
    return ranges | {"months": [["tenure"], *ranges["months"][1:]]}


def _examples() -> dict[str, Rows]:
    churned, tenure, months = (_samples()[name] for name in ("churned", "tenure", "months"))
    fit = udfs.LOGIT_FIT(churned, tenure)
    probability, predicted = udfs.LOGIT_PREDICT(fit, tenure), f"LOGIT.PREDICT({_FIT}, tenure)"
    return {
        _FIT: [[*row[:-1], without_reading(str(row[-1]))] for row in fit],
        f"LOGIT.ODDS_RATIO({_FIT})": udfs.ODDS_RATIO(fit),
        f"LOGIT.PREDICT({_FIT}, months)": udfs.LOGIT_PREDICT(fit, months),
        f"LOGIT.CONFUSION(churned, {predicted}, 0.5)": udfs.CONFUSION(churned, probability, 0.5),
        f"LOGIT.AUC(churned, {predicted})": [[udfs.AUC(churned, probability)]],
    }
