"""The workbook that `score` writes: the rows as they came, with their scores, and a summary."""

import math

from xl_logit.explain.figures import UNDEFINED
from xl_logit.explain.scoring import PROBABILITY, added_columns, free_header, scoring_sentences
from xl_logit.model.performance import Performance
from xl_logit.model.scoring import Scoring
from xl_logit.workbooks.kit import Book, Column, Page, styles
from xl_logit.workbooks.report.copied import copied_column, fitted_width


def build_scored(scoring: Scoring) -> Book:
    book = Book(f"Scores for {scoring.model.outcome.description}")
    _write_rows(book, scoring)
    page = book.page("Summary", [30, 16, 16, 16, 16], landscape=False)
    page.title("Scores", "Fixed figures, from the model stored in the report.")
    for sentence in scoring_sentences(scoring):
        page.text(sentence)
    page.note(
        "Rank 1 and decile 1 have the highest probabilities. A row's reasons are the predictors "
        "that do most to set its odds apart from those of the average case."
    )
    if isinstance(scoring.check, Performance):
        _write_check(page, scoring, scoring.check)
    return book


def _write_rows(book: Book, scoring: Scoring) -> None:
    table = scoring.table
    columns = [copied_column(column.name, table.cell_values(column)) for column in table.columns]
    for name, values in added_columns(scoring).items():
        header = free_header(name, table.names)
        if name == PROBABILITY:
            columns.append(Column(header, values, styles.PERCENT, width=fitted_width(header, [])))
        else:
            columns.append(copied_column(header, values.tolist()))
    sheet = book.sheet("Scores")
    body = Page(sheet).table(columns, ruled=False).body
    sheet.freeze(1, 0)
    sheet.worksheet.auto_filter.ref = sheet.area(1, 1, len(table) + 1, len(columns)).local
    sheet.worksheet.print_title_rows = f"{body.top - 1}:{body.top - 1}"


def _write_check(page: Page, scoring: Scoring, check: Performance) -> None:
    outcome, counts = scoring.model.outcome, check.confusion(scoring.threshold)
    page.heading("Decisions against what happened")
    page.table(
        [
            Column(
                "", [f"Predicted {outcome.non_event}", f"Predicted {outcome.event}"], styles.TEXT
            ),
            Column(
                f"Actual {outcome.non_event}",
                [counts.true_negatives, counts.false_positives],
                styles.COUNT,
            ),
            Column(
                f"Actual {outcome.event}",
                [counts.false_negatives, counts.true_positives],
                styles.COUNT,
            ),
        ]
    )
    page.heading("Measures")
    for label, figure, style in (
        ("AUC", check.auc, styles.DECIMAL_3),
        ("Brier score", check.brier_score, styles.DECIMAL_3),
        ("Accuracy", counts.accuracy, styles.PERCENT),
        ("Guessing the larger class", counts.baseline, styles.PERCENT),
        ("Sensitivity", counts.sensitivity, styles.PERCENT),
        ("Specificity", counts.specificity, styles.PERCENT),
        ("Precision", counts.precision, styles.PERCENT),
    ):
        page.field(label, UNDEFINED if math.isnan(figure) else figure, style)
    page.heading("Calibration")
    bins = check.calibration
    page.table(
        [
            Column(
                "Probabilities",
                [f"{a:.1%} to {b:.1%}" for a, b in zip(bins.lowest, bins.highest, strict=True)],
                styles.TEXT,
            ),
            Column("Cases", bins.cases, styles.COUNT),
            Column("Predicted rate", bins.predicted_rate, styles.PERCENT),
            Column("Observed rate", bins.observed_rate, styles.PERCENT),
        ]
    )
