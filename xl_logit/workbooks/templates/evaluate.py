"""evaluate.xlsx: judges any model from its probabilities, or from four counts."""

from importlib.resources import as_file, files
from typing import BinaryIO

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.explain.figures import UNDEFINED
from xl_logit.reading.sources import read_table
from xl_logit.stats.confusion import Confusion
from xl_logit.terms.equation import Equation
from xl_logit.workbooks.evaluation.advice import on_accuracy
from xl_logit.workbooks.evaluation.judged_rows import Decision
from xl_logit.workbooks.evaluation.matrix import (
    COUNTS,
    METRIC_LABELS,
    guarded,
    metrics,
    write_matrix,
)
from xl_logit.workbooks.evaluation.sheets import write_evaluation
from xl_logit.workbooks.kit import Between, Book, Formula, Page, SheetColumn, Styled, either, styles
from xl_logit.workbooks.odds_ratios.sheet import write_confidence
from xl_logit.workbooks.templates.evaluate_rows import (
    caution,
    label_formulas,
    status_formula,
    write_rows,
)
from xl_logit.workbooks.templates.pasted_rows import PastedRows
from xl_logit.workbooks.templates.tiers import MOST_ROWS

FRAUD = Confusion(true_positives=40, false_positives=200, false_negatives=60, true_negatives=9_700)
_CHURN_MODEL = (("Intercept", 1.7199), ("tenure", -0.0846))
_INSTRUCTIONS = (
    f"1. On Data, paste up to {MOST_ROWS:,} rows under the headers: what "
    "happened in column A, and the model's probability in column B.",
    "2. Check that the status below reads OK. Unless the outcomes are 1/0, TRUE/FALSE or yes/no, "
    "type the one that the probabilities predict.",
    "3. Read Threshold and Performance. If you have only a confusion matrix, type it on Counts.",
)
_TABS = ("Start", "Data", "Threshold", "Performance", "Counts")


def write(file: BinaryIO) -> None:
    build(*_example(), Decision()).write(file)


def _example() -> tuple[Flags, Floats]:
    with as_file(files("xl_logit.examples") / "churn.csv") as path:
        table = read_table(path)
    probability = Equation.from_names(_CHURN_MODEL).score(table).probability.round(4)
    return table.column("churned").numbers() == 1, probability


def build(
    actual: Flags, probability: Floats, decision: Decision, counts: Confusion = FRAUD
) -> Book:
    book = Book("Evaluate a model", order=_TABS)
    example = [
        ("Yes" if event else "No", chance) for event, chance in zip(*_example(), strict=True)
    ]
    cells = write_rows(book, example)
    rows = PastedRows(actual, probability, "Yes", "No", cells, caution(), fitted_here=False)
    confidence = _write_start(book, rows)
    _write_data(book, rows)
    write_evaluation(book, rows, decision, confidence)
    _write_counts(book, counts)
    return book


def _write_start(book: Book, rows: PastedRows) -> Formula:
    """Returns the cell of the confidence level."""
    page = book.page("Start", [30, 22, 66])
    page.title("Evaluate a model")
    for instruction in _INSTRUCTIONS:
        page.text(instruction)
    page.heading("Your choices")
    typed = styles.TEXT.but(format="@").as_input()
    page.field("Event", None, typed, name="event", note="Leave it empty for 1, TRUE or yes")
    confidence = write_confidence(page, 0.95, "For the limits of the AUC")
    page.heading("What was read")
    status = page.field(
        "Status", status_formula(), styles.CALLOUT.but(bold=True), name="status", span=2
    )
    page.sheet.make_room(status.top, 34)
    page.sheet.highlight(status, f'{status.local}<>"OK"', styles.WARNING.but(bold=True))
    book.define("scored_notice", status)
    warning = page.text(caution(), styles.TEXT.but(indent=1), lines=2, name="caution")
    page.sheet.highlight(warning, f'{warning.fixed}<>""', styles.WARNING)
    count, label = styles.COUNT.but(align="left", indent=1), styles.TEXT.but(indent=1)
    event, non_event = label_formulas()
    page.field("Event", Formula(event, rows.event), label, name="event_label", span=2)
    page.field(
        "Non-event", Formula(non_event, rows.non_event), label, name="non_event_label", span=2
    )
    page.field("Rows used", rows.figure("total_cases", rows.ranking.total), count, name="rows_used")
    dropped = rows.figure("scored_extent-total_cases", 0)
    why = "They lack an outcome or a probability"
    page.field("Rows dropped", dropped, count, name="rows_dropped", note=why)
    return confidence


def _write_data(book: Book, rows: PastedRows) -> None:
    sheet = book.sheet("Data", landscape=False)
    outcome, number = styles.PLAIN.but(align="left"), styles.NUMBER
    sheet.column_styles |= {1: outcome, 2: number}
    labels = np.where(rows.actual, rows.event, rows.non_event)
    columns = [
        SheetColumn("Outcome", labels, outcome, width=18),
        SheetColumn("Probability", rows.probability, number, width=18),
    ]
    Page(sheet).table(columns, ruled=False)
    sheet.freeze(1)


def _write_counts(book: Book, counts: Confusion) -> None:
    page = book.page("Counts", [38, 20, 20, 20], landscape=False)
    page.title(
        "From four counts",
        "Type a confusion matrix over the example. This sheet stands apart from the others.",
    )
    page.heading("Confusion matrix")
    write_matrix(
        page,
        counts,
        ("non-event", "event"),
        lambda _, __, count: count,
        prefix="typed_",
        rule=Between(0, whole=True),
    )
    names = [f"typed_{name}" for name in COUNTS]
    listed = ",".join(names)
    usable = f"AND(COUNT({listed})=4,MIN({listed})>=0,SUM({listed})>0)"
    cells = (Formula(f"typed_{key}", getattr(counts, key)) for key in ("accuracy", "baseline"))
    page.gap(9)
    page.text(either(usable, True, on_accuracy(*cells), "Type all four counts."), styles.CALLOUT)
    page.heading("Metrics")
    figures = [
        Styled(
            Formula(guarded(usable, text), getattr(counts, key), UNDEFINED), style, f"typed_{key}"
        )
        for key, text, style in metrics(names)
    ]
    page.table(
        [SheetColumn("", [*METRIC_LABELS.values()], styles.TEXT), SheetColumn("", figures)],
        header=False,
    )
