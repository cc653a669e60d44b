"""How a model reads dates: as they are, to subtract, or as days before an as-of date."""

from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.errors import OptionError
from xl_logit.reading.cells import label_of
from xl_logit.reading.column import Column
from xl_logit.reading.dates import DateOrder, read_dates
from xl_logit.reading.table import Table
from xl_logit.terms.expression import COMPARISON, Expression
from xl_logit.wording import quote

DAYS_SINCE = "days since "


@dataclass(frozen=True)
class Dating:
    """The dates are in `column`. `until` is the column that they were counted back from, if any."""

    column: str
    order: DateOrder = ""
    until: str = ""


@dataclass(frozen=True)
class AsOf:
    """Each row's as-of date, with what is wrong with any cell of its `column`."""

    days: Floats
    column: Column | None
    faults: dict[int, str]

    @classmethod
    def given(cls, value: object, table: Table, order: DateOrder = "") -> "AsOf":
        """`value` is a date, or the name of a column of them."""
        if table.matching(label := label_of(value)):
            column = table.column(label)
            days, faults, _ = read_dates(column, order)
            return cls(days, column, faults)
        (day,), faults, _ = read_dates(Column("as of", [value]))
        if np.isnan(day):
            raise OptionError(
                f"The as-of date is {quote(label)}, {faults.get(0, 'which is blank')}, and no "
                "column has that name.",
                "Give a date like 2026-01-31, or a column of dates {as_of}.",
            )
        return cls(np.full(len(table), day), None, {})


def pairs_columns(node: Expression) -> bool:
    """Whether it subtracts or compares two columns, which may then both be dates."""
    of_two = len(node.operands) == 2 and all(operand.column for operand in node.operands)
    return of_two and (node.operator == "-" or node.precedence == COMPARISON)
