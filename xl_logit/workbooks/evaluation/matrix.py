"""The confusion matrix and the metrics that follow from its four counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from xl_logit.stats.confusion import Confusion
from xl_logit.workbooks.evaluation.judged_rows import NOTHING, UNDEFINED
from xl_logit.workbooks.kit import (
    Column,
    Formula,
    Page,
    Style,
    Styled,
    Table,
    either,
    percent_text,
    sentence,
    styles,
)
from xl_logit.workbooks.kit.rules import Rule

COUNTS = ("true_positives", "false_positives", "false_negatives", "true_negatives")
_CELLS = ((1, 1), (1, 0), (0, 1), (0, 0))
_ALL = "({tp}+{fp}+{fn}+{tn})"


@dataclass(frozen=True)
class Metric:
    name: str
    """Its attribute in `Confusion`."""
    label: str
    numerator: str
    denominator: str
    style: Style = styles.PERCENT

    def formula(self, counts: Sequence[str]) -> str:
        """From references to the four counts, in the order of `COUNTS`."""
        text = f'IF({self.denominator}=0,"{UNDEFINED}",{self.numerator}/{self.denominator})'
        return text.format(**dict(zip(("tp", "fp", "fn", "tn"), counts, strict=True)))


METRICS = (
    Metric("accuracy", "Accuracy: decisions that are right", "({tp}+{tn})", _ALL),
    Metric("baseline", "Baseline: always guess the larger class", "MAX({tp}+{fn},{fp}+{tn})", _ALL),
    Metric("sensitivity", "Sensitivity: events that are flagged", "{tp}", "({tp}+{fn})"),
    Metric("specificity", "Specificity: non-events left alone", "{tn}", "({tn}+{fp})"),
    Metric("precision", "Precision: flags that are right", "{tp}", "({tp}+{fp})"),
    Metric("npv", "NPV: unflagged that are non-events", "{tn}", "({tn}+{fn})"),
    Metric("f1", "F1 score", "2*{tp}", "(2*{tp}+{fp}+{fn})", styles.DECIMAL_3),
    Metric(
        "mcc",
        "Matthews’ correlation (MCC)",
        "({tp}*{tn}-{fp}*{fn})",
        "SQRT(({tp}+{fp})*({fn}+{tn})*({tp}+{fn})*({fp}+{tn}))",
        styles.DECIMAL_3,
    ),
)


def write_matrix(
    page: Page,
    matrix: Confusion,
    labels: tuple[str | Formula, str | Formula],
    content: Callable[[int, int, int], Any],
    *,
    prefix: str = "",
    rule: Rule | None = None,
) -> Table:
    """Predicted in rows, actual in columns, the non-event first, as in `labels`.

    `content` makes a cell from its predicted class, its actual class and Python's count.
    """
    number = styles.COUNT.but(size=13, bold=True, align="center", shrink=True)
    margin = styles.COUNT.but(align="center", colour=styles.GREY, shrink=True)
    cells = {}
    for name, (predicted, actual) in zip(COUNTS, _CELLS, strict=True):
        style = number.but(fill=styles.PALE_BLUE if predicted == actual else styles.PALE_ORANGE)
        count = content(predicted, actual, getattr(matrix, name))
        cells[predicted, actual] = Styled(count, style, prefix + name, rule)
    heads = [Styled(sentence("Predicted: ", label), styles.STRONG.but(size=10)) for label in labels]
    columns = [Column("", [*heads, "Total"], styles.NOTE)]
    for actual, total in enumerate([matrix.non_events, matrix.events]):
        key = f"actual_{actual}"
        body = [cells[0, actual], cells[1, actual], Formula(f"SUM([@{key}-2]:[@{key}-1])", total)]
        columns.append(Column(sentence("Actual: ", labels[actual]), body, margin, key=key))
    totals = [matrix.total - matrix.flagged, matrix.flagged, matrix.total]
    across = [Formula("SUM([@actual_0]:[@actual_1])", total) for total in totals]
    table = page.table([*columns, Column("Total", across, margin)])
    for row in range(table.body.top - 1, table.body.bottom + 1):
        page.sheet.make_room(row, 29)
    return table


def guarded(condition: str | None, text: str) -> str:
    return f'IF({condition},{text},"{NOTHING}")' if condition else text


def accuracy_sentence(matrix: Confusion, accuracy: str, baseline: str) -> Formula:
    better = matrix.accuracy > matrix.baseline
    otherwise = either(
        f"{accuracy}<{baseline}", matrix.accuracy < matrix.baseline, "below", "equal to"
    )
    return sentence(
        "Accuracy is ",
        percent_text(accuracy, matrix.accuracy, 1),
        ", ",
        either(f"{accuracy}>{baseline}", better, "above", otherwise),
        " the ",
        percent_text(baseline, matrix.baseline, 1),
        " of always guessing the larger class.",
    )
