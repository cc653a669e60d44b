"""The formulas that end each row of Data: its outcome, log-odds, probability and class."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from xl_logit.arrays import Array
from xl_logit.stats.confusion import flagged
from xl_logit.terms.equation import Equation
from xl_logit.workbooks.evaluation.judged_rows import PREDICTED
from xl_logit.workbooks.kit import Area, Book, Formula, SheetColumn, SheetTable, literal, styles
from xl_logit.workbooks.labels import LONGEST_LABEL
from xl_logit.workbooks.prediction.equation import log_odds_sums
from xl_logit.workbooks.report.copied import FIGURE, fitted_width
from xl_logit.workbooks.report.rows import LOWEST_LOG_ODDS, ReportRows

_CALCULATED = FIGURE.but(fill=styles.PALE_GREY)
_LONGEST_NAME = 40


def calculated_columns(
    equation: Equation,
    coefficients: Sequence[str],
    rows: ReportRows,
    keys: Mapping[str, str],
    lists: SheetTable,
    threshold: Formula,
) -> list[SheetColumn]:
    """`keys` are those of the predictors' columns, on Data and in the `lists` of levels."""

    def cell_of(name: str) -> _DataCell:
        return _DataCell(keys[name], lists)

    def column(header: str, text: str, values: Array, code: str, **naming: Any) -> SheetColumn:
        style = _CALCULATED.but(format=code)
        return SheetColumn(
            header, Formula(text, values), style, width=fitted_width(header, []) + 1, **naming
        )

    sums = log_odds_sums(equation, cell_of, coefficients.__getitem__)
    parts = [
        column(
            f"Log-odds, part {at}",
            part.text,
            part.equation.log_odds(rows.values, len(rows)),
            "0.000",
            key=f"part_{at}",
        )
        for at, part in enumerate(sums if len(sums) > 1 else [], start=1)
    ]
    total = "+".join(f"[@{part.key}]" for part in parts) or sums[0].text
    safe = "[@log_odds]"
    if rows.log_odds.min() < LOWEST_LOG_ODDS:
        safe = f"MAX({safe},{LOWEST_LOG_ODDS})"
    predicted = PREDICTED.format(probability="[@probability]", threshold=threshold)
    classes = flagged(rows.probability, threshold.value) * 1
    return [
        column(
            "Actual", "IF(EXACT([@outcome],event_label),1,0)", rows.actual * 1, "0", name="actual"
        ),
        *parts,
        column("Log-odds", total, rows.log_odds, "0.000", name="log_odds"),
        column(
            "Probability", f"1/(1+EXP(-{safe}))", rows.probability, "0.0000", name="probability"
        ),
        column("Predicted", predicted, classes, "0", name="predicted"),
    ]


def name_coefficients(book: Book, equation: Equation, cells: Area) -> list[str]:
    """Names such as b_tenure, so that a person can read a row's formula."""
    names: dict[str, str] = {}
    for place, term in enumerate(equation.terms):
        words = re.findall("[A-Za-z0-9]+", term.name)
        name = "_".join(["b", *words])[:_LONGEST_NAME]
        name = re.sub("_(?=x[0-9A-Fa-f]{4})", ".", name)  # _x0041_ would be read as an escape
        if not words or name.lower() in names:
            name = f"{name}__{place}"
        names[name.lower()] = name
        book.define(name, cells[place])
    return list(names.values())


@dataclass(frozen=True)
class _DataCell:
    key: str
    lists: SheetTable

    @property
    def number(self) -> str:
        return f"[@{self.key}]"

    @property
    def is_blank(self) -> str:
        return f"ISBLANK({self.number})"

    def is_level(self, place: int) -> str:
        level = self.lists[self.key][place]
        label = str(level.values[0])
        fits = len(label) <= LONGEST_LABEL and label.isprintable()
        return f"EXACT({self.number},{literal(label) if fits else level})"
