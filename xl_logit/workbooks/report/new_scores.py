"""The workbook that `score` writes: the rows as they came, with their scores, and a summary."""

import math

from xl_logit.explain.figures import UNDEFINED
from xl_logit.explain.reasons import explain_reasons
from xl_logit.explain.scoring import (
    GAIN,
    PROBABILITY,
    added_columns,
    copied_columns,
    free_header,
    scoring_sentences,
)
from xl_logit.explain.statistics import AUC, BRIER, CALIBRATION, DECISIONS, by_label, matrix_rows
from xl_logit.model.monitoring.drift import FEWEST_TO_COMPARE
from xl_logit.model.performance import Performance
from xl_logit.model.scoring import Scoring
from xl_logit.workbooks.kit import Book, Page, SheetColumn, styles
from xl_logit.workbooks.report.copied import copied_column, fitted_width, write_listing
from xl_logit.workbooks.report.expected import write_expected
from xl_logit.workbooks.report.stability import write_stability


def build_scored(scoring: Scoring) -> Book:
    book = Book(f"Scores for {scoring.model.outcome.description}")
    _write_rows(book, scoring)
    page = book.page("Summary", [30, 16, 16, 16, 16], landscape=False)
    page.title("Scores", "Fixed figures, from the model stored in the report.")
    for sentence in scoring_sentences(scoring):
        page.text(sentence)
    order = "expected gains" if scoring.offer else "probabilities"
    page.note(f"Rank 1 and decile 1 have the highest {order}. {explain_reasons(scoring)}")
    if isinstance(scoring.check, Performance):
        _write_check(page, scoring, scoring.check)
        if scoring.model.expected:
            write_expected(book, page, scoring.check, scoring.model.expected)
    if scoring.drift and len(scoring.drift.rows) >= FEWEST_TO_COMPARE:
        write_stability(book, scoring.drift)
    return book


def _write_rows(book: Book, scoring: Scoring) -> None:
    table = scoring.table
    columns = [copied_column(name, cells) for name, cells in copied_columns(scoring)]
    for name, values in added_columns(scoring).items():
        header = free_header(name, table.names)
        if style := {PROBABILITY: styles.PERCENT, GAIN: styles.AMOUNT}.get(name):
            columns.append(SheetColumn(header, values, style, width=fitted_width(header, [])))
        else:
            columns.append(copied_column(header, values))
    write_listing(book.sheet("Scores"), columns)


def _write_check(page: Page, scoring: Scoring, check: Performance) -> None:
    outcome, counts = scoring.model.outcome, scoring.decisions
    page.heading("Decisions against what happened")
    rows = matrix_rows(counts, outcome.non_event, outcome.event)
    columns = zip(zip(*rows, strict=True), (styles.TEXT, styles.COUNT, styles.COUNT), strict=True)
    page.table([SheetColumn(header, cells, style) for (header, *cells), style in columns])
    page.heading("Measures")
    for listed, source, style in (
        ((AUC, BRIER), check, styles.DECIMAL_3),
        (DECISIONS, counts, styles.PERCENT),
    ):
        for label, figure in by_label(listed, source, "summary").items():
            page.field(label, UNDEFINED if math.isnan(figure) else figure, style)
    page.heading("Calibration")
    bins = check.calibration
    ranges = [f"{a:.1%} to {b:.1%}" for a, b in zip(bins.lowest, bins.highest, strict=True)]
    shown = (
        SheetColumn(label, values, styles.COUNT if values is bins.cases else styles.PERCENT)
        for label, values in by_label(CALIBRATION, bins, "summary").items()
    )
    page.table([SheetColumn("Probabilities", ranges, styles.TEXT), *shown])
