"""The confusion matrix and the metrics that follow from its four counts."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from xl_logit.explain.figures import UNDEFINED
from xl_logit.explain.statistics import DECISIONS, labels_of
from xl_logit.stats.confusion import Confusion
from xl_logit.workbooks.kit import (
    Formula,
    Page,
    SheetColumn,
    SheetTable,
    Style,
    Styled,
    sentence,
    styles,
)
from xl_logit.workbooks.kit.rules import Rule
from xl_logit.workbooks.sentences import NOTHING

COUNTS = ("true_positives", "false_positives", "false_negatives", "true_negatives")
_CELLS = ((1, 1), (1, 0), (0, 1), (0, 0))
_ALL = "({tp}+{fp}+{fn}+{tn})"


# For each of `explain.statistics.DECISIONS`: its numerator, its denominator and its style.
_FRACTIONS = {
    "accuracy": ("({tp}+{tn})", _ALL, styles.PERCENT),
    "baseline": ("MAX({tp}+{fn},{fp}+{tn})", _ALL, styles.PERCENT),
    "sensitivity": ("{tp}", "({tp}+{fn})", styles.PERCENT),
    "specificity": ("{tn}", "({tn}+{fp})", styles.PERCENT),
    "precision": ("{tp}", "({tp}+{fp})", styles.PERCENT),
    "npv": ("{tn}", "({tn}+{fn})", styles.PERCENT),
    "f1": ("2*{tp}", "(2*{tp}+{fp}+{fn})", styles.DECIMAL_3),
    "mcc": (
        "({tp}*{tn}-{fp}*{fn})",
        "SQRT(({tp}+{fp})*({fn}+{tn})*({tp}+{fn})*({fp}+{tn}))",
        styles.DECIMAL_3,
    ),
}
METRIC_LABELS = labels_of(DECISIONS, "sheet")


def metrics(counts: Sequence[str]) -> Iterator[tuple[str, str, Style]]:
    """Each one's key, formula and style, from references to the counts in the order of `COUNTS`."""
    cells = dict(zip(("tp", "fp", "fn", "tn"), counts, strict=True))
    for key in METRIC_LABELS:
        above, below, style = _FRACTIONS[key]
        yield key, f'IF({below}=0,"{UNDEFINED}",{above}/{below})'.format(**cells), style


def write_matrix(
    page: Page,
    matrix: Confusion,
    classes: tuple[str | Formula, str | Formula],
    content: Callable[[int, int, int], Any],
    *,
    prefix: str = "",
    rule: Rule | None = None,
    look: Style = styles.COUNT,
) -> SheetTable:
    """Predicted in rows, actual in columns, the non-event first, as in `classes`.

    `content` makes a cell from its predicted class, its actual class and Python's count.
    """
    number = look.but(size=13, bold=True, align="center", shrink=True)
    margin = look.but(align="center", colour=styles.GREY, shrink=True)
    cells = {}
    for name, (predicted, actual) in zip(COUNTS, _CELLS, strict=True):
        style = number.but(fill=styles.PALE_BLUE if predicted == actual else styles.PALE_ORANGE)
        count = content(predicted, actual, getattr(matrix, name))
        cells[predicted, actual] = Styled(count, style, prefix + name, rule)
    heads = [
        Styled(sentence("Predicted: ", label), styles.STRONG.but(size=10)) for label in classes
    ]
    columns = [SheetColumn("", [*heads, "Total"], styles.NOTE)]
    for actual, total in enumerate([matrix.non_events, matrix.events]):
        key = f"actual_{actual}"
        body = [cells[0, actual], cells[1, actual], Formula(f"SUM([@{key}-2]:[@{key}-1])", total)]
        columns.append(SheetColumn(sentence("Actual: ", classes[actual]), body, margin, key=key))
    totals = [matrix.total - matrix.flagged, matrix.flagged, matrix.total]
    across = [Formula("SUM([@actual_0]:[@actual_1])", total) for total in totals]
    table = page.table([*columns, SheetColumn("Total", across, margin)])
    for row in range(table.body.top - 1, table.body.bottom + 1):
        page.sheet.make_room(row, 29)
    return table


def guarded(condition: str | None, text: str) -> str:
    return f'IF({condition},{text},"{NOTHING}")' if condition else text
