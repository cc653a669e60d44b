"""A set of named columns of equal length."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd

from xl_logit.arrays import Ints
from xl_logit.errors import DataError, OptionError
from xl_logit.options import DecimalMark
from xl_logit.reading.cells import key_of, label_of
from xl_logit.reading.column import Column, Habit, Kind, usual_mark
from xl_logit.wording import quote, suggestion


@dataclass(frozen=True)
class Table:
    """`notes` say what a reader chose or passed over. `unnamed` columns had no header."""

    columns: Sequence[Column]
    sheet_rows: Ints | None = None
    notes: tuple[str, ...] = ()
    unnamed: frozenset[str] = frozenset()
    source: Path | None = None

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def row_numbers(self) -> Ints:
        """Each row's number in its file, or its place counting from 1."""
        return np.arange(1, len(self) + 1) if self.sheet_rows is None else self.sheet_rows

    def matching(self, name: str) -> list[Column]:
        """The columns of exactly this name, or else those that differ only in case or spaces."""
        similar = self._by_key.get(key_of(name), [])
        return [column for column in similar if column.name == name] or similar

    def has(self, name: str) -> bool:
        return bool(self.matching(name))

    def column(self, name: str) -> Column:
        name = str(name)  # A DataFrame's columns may be numbered.
        found = self.matching(name)
        if not found:
            cause = f"There is no column {quote(name)}."
            if "~" in name:
                raise OptionError(cause, "That is a formula {formula}.")
            raise OptionError(f"{cause} {suggestion(name, self.names)}")
        if len(found) > 1:
            raise DataError(
                f"{len(found)} columns are headed {quote(name)}. Give each its own name."
            )
        return found[0]

    @cached_property
    def _by_key(self) -> dict[str, list[Column]]:
        groups: dict[str, list[Column]] = {}
        for column in self.columns:
            groups.setdefault(key_of(column.name), []).append(column)
        return groups


def share_decimal_mark(
    columns: Sequence[Column],
    stated: DecimalMark | None,
    implied: DecimalMark | None = None,
    habit: Habit = usual_mark,
) -> None:
    """Tell each column what to go by. `implied` is the mark that the file's layout suggests."""
    for column in columns:
        column.stated_mark, column.settle_mark = stated, habit
        column.mark_around = partial(_mark_around, columns, implied)


def _mark_around(
    columns: Sequence[Column], implied: DecimalMark | None, own: Column
) -> DecimalMark | None:
    others = (c for c in columns if c.name != own.name and c.kind is Kind.NUMBER)
    proven = {column.number_style.proven_mark for column in others} - {None}
    return proven.pop() if len(proven) == 1 else implied


def table_from_frame(frame: pd.DataFrame, decimal: DecimalMark | None = None) -> Table:
    # Results are computed later, and must not see the caller's edits. pandas 3 copies on write.
    frame = frame.copy(deep=pd.__version__.startswith("2."))

    locate = partial(_row_of, frame)

    columns = [
        Column(header_of(name) or f"Unnamed: {place}", cells, locate)
        for place, (name, cells) in enumerate(frame.items())
    ]
    share_decimal_mark(columns, decimal)
    return Table(columns)


def _row_of(frame: pd.DataFrame, position: int) -> str:
    return f"the row with index {label_of(frame.index[position])}"


def header_of(cell: object) -> str:
    """A header on one line: wrapped headers hold line breaks that nobody can type."""
    return " ".join(label_of(cell).split())
