"""fit.xlsx: data is pasted in, and formulas alone fit the model.

The visible sheets store Python's answers for the example, which the tests hold the formulas to.
"""

from typing import BinaryIO

from xl_logit.model.findings import Findings
from xl_logit.workbooks.evaluation.judged_rows import Decision
from xl_logit.workbooks.evaluation.sheets import write_evaluation
from xl_logit.workbooks.kit import Area, Book, Page, styles
from xl_logit.workbooks.prediction.choices import Choices
from xl_logit.workbooks.prediction.model_cells import ModelCells, write_lookup
from xl_logit.workbooks.prediction.score import print_only_the_corner, write_score
from xl_logit.workbooks.prediction.what_if import write_what_if
from xl_logit.workbooks.templates.fit.columns import write_columns
from xl_logit.workbooks.templates.fit.effects import write_odds_ratios
from xl_logit.workbooks.templates.fit.example import NEW_ROWS, example_rows
from xl_logit.workbooks.templates.fit.newton import write_fit
from xl_logit.workbooks.templates.fit.pasted import Pasted
from xl_logit.workbooks.templates.fit.predictors import pasted_model
from xl_logit.workbooks.templates.fit.rows import measure_data, write_rows
from xl_logit.workbooks.templates.fit.start import write_start
from xl_logit.workbooks.templates.fit.status import write_checks, write_event
from xl_logit.workbooks.templates.fit.terms import write_terms
from xl_logit.workbooks.templates.fit.workings import COLUMNS, facts
from xl_logit.workbooks.templates.pasted_rows import PastedRows

TABS = (
    "Start",
    "Data",
    "Odds ratios",
    "Coefficients",
    "Threshold",
    "Performance",
    "What if",
    "Score",
)


_PRINTED_ROWS, _PRINTED_COLUMNS = 28, 8


def write(file: BinaryIO) -> None:
    build(Pasted(example_rows()), Choices(new_rows=NEW_ROWS)).write(file)


def build(pasted: Pasted, choices: Choices) -> Book:
    example, decision = pasted.fitted(), Decision()
    book = Book("Logistic regression in a plain workbook", order=TABS)
    _write_data(book, pasted)

    columns, fitting = (Page(book.sheet(name, hidden=True)) for name in ("Columns", "Fitting"))
    measure_data(columns)
    write_columns(columns)
    write_event(columns)
    terms = write_terms(fitting)
    scored = write_rows(book.sheet("Rows", hidden=True), terms)
    write_fit(fitting)
    write_checks(columns)

    described = Page(book.sheet("Predictors", hidden=True))
    model = write_lookup(book, pasted_model(described, example), decision.cell)
    confidence = write_odds_ratios(book, described, model, example, choices)
    rows = _judged(described, model, example, scored)
    evaluation = write_evaluation(book, rows, decision, confidence.level)
    write_what_if(book, model, choices)
    write_score(book, model, choices.new_rows or [list(example.predictors)])
    write_start(book, pasted, example, model.event, evaluation.auc)
    return book


def _write_data(book: Book, pasted: Pasted) -> None:
    sheet = book.sheet("Data")
    headers, *rows = pasted.rows
    look = styles.PLAIN.but(align="center")
    for column, header in enumerate([*headers, *[None] * (COLUMNS - len(headers))], start=1):
        sheet.set_width(column, 16)
        sheet.column_styles[column] = look
        fill = styles.BLUE if column == 1 else styles.NAVY
        sheet.put(1, column, header, styles.HEADER.but(align="center", fill=fill, wrap=False))
    for column, cells in enumerate(zip(*rows, strict=True), start=1):
        sheet.fill(2, column, cells, look)
    sheet.freeze(1)
    print_only_the_corner(sheet, _PRINTED_ROWS, _PRINTED_COLUMNS)


def _judged(
    page: Page, model: ModelCells, example: Findings, scored: tuple[Area, Area]
) -> PastedRows:
    facts(
        page,
        {
            "scored_extent": "IF(fit_ok,fit_height,0)",
            "scored_ready": "fit_ok",
            "scored_notice": model.problem.text,
            "event_label": 'IF(fit_ok,fit_event_label,"event")',
            "non_event_label": 'IF(fit_ok,fit_other_label,"non-event")',
        },
    )
    outcome, actual = example.outcome, example.dataset.cases.actual
    return PastedRows(actual, example.probability, outcome.event, outcome.non_event, scored)
