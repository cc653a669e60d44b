"""The formulas in each row of Data: its probability, class, outcome and log-odds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from xl_logit.arrays import Array
from xl_logit.model.findings import Findings
from xl_logit.reading.cells import POOLED_LEVEL, key_of, value_key
from xl_logit.stats.confusion import flagged
from xl_logit.terms.equation import Equation
from xl_logit.workbooks.evaluation.judged_rows import PREDICTED
from xl_logit.workbooks.kit import Area, Book, Formula, SheetColumn, SheetTable, literal, styles
from xl_logit.workbooks.labels import LONGEST_LABEL, defined_names
from xl_logit.workbooks.prediction.equation import log_odds_sums
from xl_logit.workbooks.prediction.fitted import lookups_of
from xl_logit.workbooks.prediction.lookups import LEVEL_LOG_ODDS, beside
from xl_logit.workbooks.report.copied import FIGURE, fitted_width
from xl_logit.workbooks.report.rows import LOWEST_LOG_ODDS, ReportRows

_CALCULATED = FIGURE.but(fill=styles.PALE_GREY)
_LONGEST_MATCHED = 255


def calculated_columns(
    model: Findings,
    rows: ReportRows,
    keys: Mapping[str, str],
    lists: SheetTable,
    threshold: Formula,
) -> tuple[list[SheetColumn], list[SheetColumn]]:
    """The results, and the parts of an equation that is too long for one cell.

    `keys` are those of the predictors' columns, on Data and in the `lists` of levels.
    """

    def cell_of(name: str) -> _DataCell:
        return _DataCell(keys[name], lists)

    def column(header: str, text: str, values: Array, code: str, **naming: Any) -> SheetColumn:
        style = _CALCULATED.but(format=code)
        return SheetColumn(
            header, Formula(text, values), style, width=fitted_width(header, []) + 1, **naming
        )

    if lookups := lookups_of(model):
        sums = lookups.sums(cell_of)
    else:
        names = _coefficient_names(model.equation)
        sums = log_odds_sums(model.equation, cell_of, names.__getitem__)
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
    results = [
        column(
            "Probability", f"1/(1+EXP(-{safe}))", rows.probability, "0.0000", name="probability"
        ),
        column("Predicted", predicted, classes, "0", name="predicted"),
        column(
            "Actual", "IF(EXACT([@outcome],event_label),1,0)", rows.actual * 1, "0", name="actual"
        ),
        column("Log-odds", total, rows.log_odds, "0.000", name="log_odds"),
    ]
    return results, parts


def name_coefficients(book: Book, equation: Equation, cells: Area) -> None:
    for place, name in enumerate(_coefficient_names(equation)):
        book.define(name, cells[place])


def _coefficient_names(equation: Equation) -> list[str]:
    return defined_names("b", (term.name for term in equation.terms))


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

    def level_log_odds(self, table: str) -> str:
        labels = list(map(str, self.lists[self.key].values))
        found = f"VLOOKUP({self.number},{table},{LEVEL_LOG_ODDS},FALSE)"
        if not _can_be_looked_up(labels):
            listed, cased = beside(table, "labels"), len(set(map(key_of, labels))) < len(labels)
            same = f"1*EXACT({listed},{self.number})" if cased else f"1*({listed}={self.number})"
            found = f"SUMPRODUCT({same},{beside(table, 'figures')})/SUMPRODUCT({same})"
        if POOLED_LEVEL not in labels:
            return found
        return f"IFERROR({found},INDEX({table},{labels.index(POOLED_LEVEL) + 1},{LEVEL_LOG_ODDS}))"


def _can_be_looked_up(labels: Sequence[str]) -> bool:
    """VLOOKUP reads wildcards, ignores case, and fails on a long text."""
    plain = all(len(label) <= _LONGEST_MATCHED and set(label).isdisjoint("*?~") for label in labels)
    return plain and len(set(map(value_key, labels))) == len(labels)
