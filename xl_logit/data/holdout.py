"""Rows set aside by a rule such as `year=2026` or `signed_up>=2026-01-01`."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from xl_logit.arrays import Flags
from xl_logit.errors import DataError, OptionError
from xl_logit.reading.column import Column, Kind
from xl_logit.reading.table import Table
from xl_logit.terms.inputs import Input
from xl_logit.wording import quote

_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
_ISO_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d.*)?")


@dataclass(frozen=True)
class HoldoutRule:
    column: Column
    comparison: str
    value: str

    @classmethod
    def parse(cls, text: str, table: Table) -> "HoldoutRule":
        # A column's name may hold < or =, so try each place where the rule could divide.
        splits = [
            (text[: m.start()], m[0], text[m.end() :]) for m in re.finditer(r"[<>]=?|=", text)
        ]
        if not splits:
            raise OptionError(
                f"The holdout {quote(text)} needs a column and a value, as in year=2026."
            )
        name, comparison, value = next((s for s in splits if table.matching(s[0])), splits[0])
        return cls(table.column(name.strip()), comparison, value.strip())

    @property
    def description(self) -> str:
        return f"{self.column.name} {self.comparison} {self.value}"

    def rows(self) -> Flags:
        column, compare = self.column, _COMPARISONS[self.comparison]
        labels = column.labels()
        if self.comparison == "=":
            return labels.codes == Input(column.name, labels.levels).known_place(self.value)
        if column.kind is Kind.NUMBER and Column("", [self.value]).kind is Kind.NUMBER:
            return compare(column.numbers(), Column("holdout", [self.value]).numbers()[0])
        if column.kind is not Kind.DATE or not _ISO_DATE.fullmatch(self.value):
            raise OptionError(
                f"The holdout {quote(self.description)} must compare numbers, or dates written "
                "like 2026-01-31. For a label, use =."
            )
        texts = [
            level if _ISO_DATE.fullmatch(level) else "" for level in (*labels.levels, self.value)
        ]
        dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
        if dates.hasnans:
            unclear = quote((*labels.levels, self.value)[int(np.argmax(dates.isna()))])
            raise DataError(
                f"The date {unclear} for {quote(column.name)} cannot be read for certain. "
                "Store the column as dates, or write them like 2026-01-31."
            )
        return np.append(compare(dates[:-1], dates[-1]), False)[labels.codes]
