"""Tells totals and subtotals from data. A label only raises the question; arithmetic decides it."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from xl_logit.arrays import Array, Flags, Floats, Ints
from xl_logit.errors import DataError
from xl_logit.reading.column import Column, Kind

_TOTALS = (
    r"total[ei]?s?|totaal|totalt|suma?|summ[ae]|somm[ae]|gesamt\w*|\w*ergebnis|overall|razem|ogółem"
    r"|celkem|összesen|yhteensä|toplam|итого?|всего|сумма|σύνολο|合計|合计|总计|總計|小計|小计|합계"
)
_STATISTICS = r"average|avg|mean|median|count|min|max|minimum|maximum|std ?dev"
_TOTAL = re.compile(rf"total|gesamt|summe|\b(?:{_TOTALS}|all)\b", re.IGNORECASE)
SUMMARY_LABEL = re.compile(
    rf"(?:grand |sub-?|sous-)?(?:{_TOTALS}|{_STATISTICS})\b.{{0,30}}|.{{1,40}} (?:sub)?total:?"
)
# Max, Min Lee and Total Wine could be customers. These could not.
NO_ONES_NAME = re.compile(rf"(?:grand |sub-?|sous-)?(?:{_TOTALS}|average|avg|median|std ?dev)|.*:")
# A total shown to a few digits is not quite the sum of the rounded figures above it.
_ROUNDING = 2e-3
_MOST_SUBTOTALS = 5_000
_NEARBY_TOTALS = 50


class Arithmetic:
    """The numbers in `rows` of a table's body. They are parsed only if some row is in question."""

    def __init__(self, body: Sequence[Array], rows: Ints) -> None:
        self.body, self.rows = body, rows

    @cached_property
    def numbers(self) -> list[Floats]:
        found = []
        for cells in self.body:
            column = Column("", cells[self.rows], settle_mark=lambda _: ".")
            try:
                if column.kind is not Kind.DATE and not np.isnan(column.readable_numbers[0]).all():
                    found.append(column.readable_numbers[0])
            except DataError:  # Reported when the column is used, with its name.
                continue
        return found

    def sums_in(self, row: int, data: Flags) -> list[bool]:
        """Which of the row's numbers are the sums of the `data` rows, and above them all."""
        return [
            bool(abs(column[row]) > np.nanmax(np.abs(column[data]), initial=0))
            and bool(_alike(column[row], np.nansum(column[data])))
            for column in self.numbers
            if not np.isnan(column[row])
        ]

    def is_statistic(self, row: int, data: Flags) -> bool:
        """Whether each of the row's numbers is one same statistic of the `data` rows."""
        pairs = [(c[row], c[data & ~np.isnan(c)]) for c in self.numbers if not np.isnan(c[row])]
        return len(pairs) > 1 and any(
            all(len(rest) and _alike(value, statistic(rest), 10) for value, rest in pairs)
            for statistic in (np.mean, np.median, np.min, np.max, len)
        )

    def subtotals(self) -> Flags:
        """Rows labelled like totals, if nearly all that are so labelled do add up."""
        found = np.zeros(len(self.rows), bool)
        by_column = [_labelled_as_totals(cells, self.rows) for cells in self.body]
        # All columns together first, as a grand total's label may stand in another column.
        for labelled in [np.any(by_column, axis=0), *by_column]:
            labelled = labelled & ~found
            if 0 < np.count_nonzero(labelled) <= min(_MOST_SUBTOTALS, 0.6 * len(labelled)):
                adding_up = self._adding_up(np.flatnonzero(labelled), ~labelled & ~found)
                found[adding_up] = True
        return found

    def _adding_up(self, suspects: Ints, data: Flags) -> Ints:
        if not self.numbers:
            return suspects[:0]
        sums = np.array(
            [np.cumsum(np.nan_to_num(c) * data)[[*suspects, -1]] for c in self.numbers]
        ).T
        values = np.array([column[suspects] for column in self.numbers]).T
        largest = np.array([np.nanmax(np.abs(c[data]), initial=0) for c in self.numbers])
        adds_up, beyond_chance = [], False
        for place, row in enumerate(values):
            # A total covers the rows back to some earlier total or the top, those on to some later
            # total or the end, or the whole table.
            earlier = sums[max(place - _NEARBY_TOTALS, 0) : place]
            later = sums[place + 1 : place + _NEARBY_TOTALS]
            spans = sums[place] - earlier, later - sums[place]
            hits = _alike(row, np.vstack([*spans, sums[place], sums[-1]]))
            best = hits[hits.sum(axis=1).argmax()]
            adds_up.append(best.any() and 2 * best.sum() >= np.count_nonzero(~np.isnan(row)))
            beyond_chance |= adds_up[-1] and bool((best & (np.abs(row) > largest)).any())
        return suspects[adds_up] if beyond_chance and np.mean(adds_up) >= 0.8 else suspects[:0]


def _labelled_as_totals(cells: Array, rows: Ints) -> Flags:
    column = Column("", cells[rows]) if cells.dtype == object else None
    if column is None or column.stored_as_numbers:
        return np.zeros(len(rows), bool)
    labels = (cell for cell in set(column.cells.tolist()) if isinstance(cell, str))
    if not (totals := list(filter(_TOTAL.search, labels))):
        return np.zeros(len(rows), bool)
    return pd.Index(column.cells, dtype=object).isin(totals)


def _alike(value: Any, expected: Any, slack: float = 1) -> Any:
    return np.abs(value - expected) <= slack * _ROUNDING * np.abs(expected)
