"""Adds the sheets that judge a set of probabilities: Threshold, Performance and their workings."""

from xl_logit.workbooks.evaluation.bands import write_totals
from xl_logit.workbooks.evaluation.curves import write_curves
from xl_logit.workbooks.evaluation.judged_rows import Decision, JudgedRows
from xl_logit.workbooks.evaluation.performance import write_performance
from xl_logit.workbooks.evaluation.threshold import write_threshold
from xl_logit.workbooks.kit import Book, Page


def write_evaluation(
    book: Book, rows: JudgedRows, decision: Decision, confidence: float = 0.95
) -> None:
    """`confidence` is what the cell of that name holds."""
    workings = Page(book.sheet("Ranking", hidden=True), columns=3)
    write_totals(workings, rows)
    rows.write_bands(book)
    curves = write_curves(book, rows, decision)
    write_threshold(book, workings, rows, decision, curves)
    write_performance(book, rows, curves, confidence)
