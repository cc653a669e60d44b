"""Adds the sheets that judge a set of probabilities: Threshold, Performance and their workings."""

from dataclasses import replace

from xl_logit.workbooks.evaluation.advice import EvaluationCells, evaluation_cells, unseen_cells
from xl_logit.workbooks.evaluation.bands import write_totals
from xl_logit.workbooks.evaluation.curves import write_curves
from xl_logit.workbooks.evaluation.judged_rows import Decision, JudgedRows
from xl_logit.workbooks.evaluation.performance import write_performance
from xl_logit.workbooks.evaluation.threshold import write_threshold
from xl_logit.workbooks.evaluation.unseen import write_unseen
from xl_logit.workbooks.kit import Book, Formula, Page


def write_evaluation(
    book: Book, rows: JudgedRows, decision: Decision, confidence: Formula
) -> EvaluationCells:
    cells = evaluation_cells(rows.ranking, decision)
    if rows.exact:
        cells = replace(cells, auc=replace(cells.auc, value=rows.exact.auc))
    if rows.unseen is not None:
        write_unseen(book, rows.unseen)
        cells = replace(cells, unseen=unseen_cells(cells, rows.unseen, decision))
    workings = Page(book.sheet("Ranking", hidden=True), columns=3)
    write_totals(workings, rows)
    rows.write_bands(workings.sheet, cells.threshold)
    curves = write_curves(book, rows, decision)
    write_threshold(book, workings, rows, decision, curves, cells)
    write_performance(book, rows, curves, cells.auc, confidence)
    return cells
