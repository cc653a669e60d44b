"""fit.xlsx: data is pasted in, and formulas alone fit the model.

The visible sheets store Python's answers for the example, which the tests hold the formulas to.
"""

from typing import BinaryIO

from xl_logit.workbooks.evaluation.judged_rows import Decision
from xl_logit.workbooks.evaluation.sheets import write_evaluation
from xl_logit.workbooks.kit import Area, Book, Formula, Page, either, styles
from xl_logit.workbooks.prediction.choices import Choices
from xl_logit.workbooks.prediction.model_cells import ModelCells, write_lookup
from xl_logit.workbooks.prediction.score import print_only_the_corner, write_score
from xl_logit.workbooks.prediction.what_if import write_what_if
from xl_logit.workbooks.sentences import live
from xl_logit.workbooks.templates.data_sheet import measure_data
from xl_logit.workbooks.templates.fit.choice import write_choice
from xl_logit.workbooks.templates.fit.columns import write_columns
from xl_logit.workbooks.templates.fit.common_levels import write_common_levels
from xl_logit.workbooks.templates.fit.drivers import write_drivers
from xl_logit.workbooks.templates.fit.effects import write_odds_ratios
from xl_logit.workbooks.templates.fit.example import NEW_ROWS, example_rows
from xl_logit.workbooks.templates.fit.newton import write_fit
from xl_logit.workbooks.templates.fit.outcome import write_outcome
from xl_logit.workbooks.templates.fit.pasted import Pasted
from xl_logit.workbooks.templates.fit.predictors import pasted_model
from xl_logit.workbooks.templates.fit.ranked import write_ranked
from xl_logit.workbooks.templates.fit.rows import write_rows
from xl_logit.workbooks.templates.fit.sizes import COLUMNS
from xl_logit.workbooks.templates.fit.slots import write_slots
from xl_logit.workbooks.templates.fit.start import write_start
from xl_logit.workbooks.templates.fit.status import write_checks
from xl_logit.workbooks.templates.fit.terms import write_terms
from xl_logit.workbooks.templates.fit.twin import Twin
from xl_logit.workbooks.templates.fit.unseen import write_unseen
from xl_logit.workbooks.templates.pasted_rows import PastedRows
from xl_logit.workbooks.templates.workings import facts

TABS = (
    "Start",
    "Data",
    "Ranked",
    "Odds ratios",
    "Coefficients",
    "Threshold",
    "Performance",
    "What if",
    "Score",
)
_PRINTED_ROWS, _PRINTED_COLUMNS = 28, 8
_WORTH_MENTIONING = 0.03


def write(file: BinaryIO) -> None:
    build(Pasted(example_rows()), Choices(new_rows=NEW_ROWS)).write(file)


def build(pasted: Pasted, choices: Choices) -> Book:
    twin, decision = Twin(pasted), Decision()
    book = Book("Logistic regression in a plain workbook", order=TABS)
    _write_data(book, pasted)

    columns, levels, fitting, described = (
        Page(book.sheet(name, hidden=True))
        for name in ("Columns", "Levels", "Fitting", "Predictors")
    )
    example = example_rows()
    measure_data(columns, COLUMNS, example[1:])
    write_outcome(columns)
    write_columns(columns, len(example[0]))
    write_common_levels(levels)
    write_choice(columns)
    write_slots(columns)
    scored = write_rows(book.sheet("Rows", hidden=True), write_terms(columns))
    write_fit(fitting)
    write_checks(columns)
    write_unseen(described)
    write_drivers(described)

    model = write_lookup(book, pasted_model(described, twin.findings, choices), decision.cell)
    confidence = write_odds_ratios(book, described, model, twin.findings, choices)
    write_evaluation(book, _judged(described, model, twin, scored), decision, confidence.level)
    write_what_if(book, model, choices)
    write_score(book, model, choices.new_rows or [list(twin.findings.predictors)])
    write_ranked(book, described, model, twin)
    write_start(book, described, model, twin)
    return book


def _write_data(book: Book, pasted: Pasted) -> None:
    sheet = book.sheet("Data")
    headers, *rows = pasted.rows
    look = styles.PLAIN.but(align="center")
    for column, header in enumerate([*headers, *[None] * (COLUMNS - len(headers))], start=1):
        sheet.set_width(column, 16)
        sheet.column_styles[column] = look
        sheet.put(1, column, header, styles.HEADER.but(align="center", wrap=False))
    for column, cells in enumerate(zip(*rows, strict=True), start=1):
        sheet.fill(2, column, cells, look)
    sheet.freeze(1)
    print_only_the_corner(sheet, _PRINTED_ROWS, _PRINTED_COLUMNS)


def _judged(page: Page, model: ModelCells, twin: Twin, scored: tuple[Area, Area]) -> PastedRows:
    facts(
        page,
        {
            "scored_extent": "IF(fit_ok,data_height,0)",
            "scored_ready": "fit_ok",
            "scored_notice": model.problem.text,
            "event_label": 'IF(fit_ok,fit_event_label,"event")',
            "non_event_label": 'IF(fit_ok,fit_other_label,"non-event")',
        },
    )
    found, outcome = twin.findings, twin.findings.outcome
    flattery = either(
        f"model_auc-fit_unseen_auc>{_WORTH_MENTIONING}",
        found.auc - twin.unseen_auc > _WORTH_MENTIONING,
        live(
            "These figures flatter the model, which was fitted to the same rows. On new rows, "
            "expect an AUC of {auc:.3f}.",
            auc=Formula("fit_unseen_auc", twin.unseen_auc),
        ),
        "",
    )
    return PastedRows(
        twin.actual,
        found.probability,
        outcome.event,
        outcome.non_event,
        scored,
        flattery,
        scope="These figures use the rows that were fitted.",
    )
