"""Turns the dates that a model uses into numbers: days between two, or days before a third."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from xl_logit.data.lookalikes import are_dates
from xl_logit.errors import DataError
from xl_logit.reading.column import Column, Kind
from xl_logit.reading.dates import read_dates
from xl_logit.reading.table import Table
from xl_logit.terms.dating import DAYS_SINCE, AsOf, Dating, pairs_columns
from xl_logit.terms.expression import Expression
from xl_logit.terms.term import Term
from xl_logit.wording import quote

_TIME_SPAN = re.compile(r"\d+:\d\d|-?\d+ days?")
_REWRITE = "Store the column as dates, or write them like 2026-01-31."


def holds_times(column: Column) -> bool:
    return _TIME_SPAN.match(column.label_at(int(column.blanks.argmin()))) is not None


def holds_dates(column: Column) -> bool:
    if column.kind is Kind.NUMBER:
        return are_dates(column.name, column.readable_numbers[0])
    return column.kind is Kind.DATE and not holds_times(column)


@dataclass
class DateColumns:
    """`made` has the columns of numbers so far, and `datings` says how to make each again."""

    table: Table
    given: object
    made: dict[str, Column] = field(default_factory=dict)
    datings: dict[str, Dating] = field(default_factory=dict)

    @cached_property
    def as_of(self) -> AsOf | None:
        if self.given is None:
            return None
        found = AsOf.given(self.given, self.table)
        if found.column is not None:
            _check(found.column, found.faults)
        return found

    @property
    def until(self) -> str:
        return self.as_of.column.name if self.as_of and self.as_of.column is not None else ""

    def counted_back(self, column: Column) -> Column:
        """Its days before the as-of date, if it holds dates and there is one."""
        name = DAYS_SINCE + column.name
        if self.as_of is None or column.name == self.until or not holds_dates(column):
            return column
        if self.table.matching(name):
            raise DataError(
                f"{quote(column.name)} would become {quote(name)}, which is another column.",
                "Rename that one, or leave the dates out {exclude}.",
            )
        return self._numbers(name, column)

    def in_numbers(self, effect: Term, categorical: Collection[str]) -> Term:
        def change(node: Expression) -> Expression | None:
            if pairs_columns(node):
                pair = [self.table.column(operand.column) for operand in node.operands]
                if all(map(holds_dates, pair)):
                    for column in pair:
                        self._numbers(column.name, column)
                    return node
            if not node.column or node.column in categorical:
                return None
            column = self.counted_back(self.table.column(node.column))
            if column.kind is Kind.DATE and holds_dates(column):
                raise DataError(
                    f"Column {quote(column.name)} holds dates.",
                    "Count their days before a date {as_of}, subtract them from another column "
                    "of dates, or leave the column out {exclude}.",
                )
            return Expression(column=column.name)

        return Term(tuple(part.rewritten(change) for part in effect.parts))

    def _numbers(self, name: str, column: Column) -> Column:
        if name not in self.made:
            days, faults, order = read_dates(column)
            _check(column, faults)
            back = None if name == column.name else self.as_of
            self.made[name] = Column(name, back.days - days if back else days, column.locate)
            self.datings[name] = Dating(column.name, order, self.until if back else "")
            if np.isnan(days).all():
                self.made[name].why_empty = column.why_empty
        return self.made[name]


def _check(column: Column, faults: dict[int, str]) -> None:
    for position, fault in faults.items():
        raise DataError(f"{column.describe(position)}, {fault}.", _REWRITE)
