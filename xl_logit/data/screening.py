"""Which columns can serve as predictors when the user names none."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from xl_logit.data.cases import Cases
from xl_logit.data.date_columns import holds_times
from xl_logit.data.leakage import check_leakage
from xl_logit.data.lookalikes import MANY_IDS, are_dates, are_ids, named_id, named_like_an_id
from xl_logit.data.outcome import Outcome
from xl_logit.errors import LimitError
from xl_logit.limits import MAX_LEVELS, MAX_POOLED_LEVELS, MAX_TERMS
from xl_logit.options import Options
from xl_logit.reading.cells import YES, key_of, label_of
from xl_logit.reading.column import UNCALCULATED, UNREADABLE, Column, Kind
from xl_logit.reading.table import Table
from xl_logit.terms.dating import DAYS_SINCE
from xl_logit.terms.formula import names_in

_TICKS = YES | {"x", "✓", "✔"}
MOST_BLANK = 0.75
_MANY_PHRASES = 30


class Unusable(Enum):
    """Each is the end of a sentence that begins with the column's name."""

    AN_ID = "is an ID"
    DATES = "holds dates"
    TIMES = "holds times"
    EMPTY = "is empty"
    UNCALCULATED = UNCALCULATED
    STRAY = "has no header and is mostly empty"
    FREE_TEXT = "is free text"
    TOO_VARIED = "has too many different values ({:,})"
    UNREADABLE = "has stray text or an error in row {}"
    RESTATEMENT = "restates the outcome"
    CONSTANT = "has only one value"
    NO_HELP = "adds nothing to the others"
    MOSTLY_BLANK = "is blank in {}% of rows"


@dataclass(frozen=True)
class LeftOut:
    kind: Unusable
    figure: int = 0

    @property
    def text(self) -> str:
        return self.kind.value.format(self.figure)


_AN_ID = LeftOut(Unusable.AN_ID)


@dataclass(frozen=True)
class Screen:
    table: Table
    options: Options
    outcome: Outcome
    cases: Cases
    categorical: Collection[str]
    each_alone: bool = False

    def reasons_to_leave_out(self, columns: Sequence[Column]) -> dict[str, LeftOut]:
        """Leakage is an error, looked for before a column is dropped for its blanks."""
        if len(columns) > 2 * MAX_TERMS and not self.each_alone:
            raise LimitError(
                f"There are {len(columns):,} columns, and a model can have at most {MAX_TERMS} "
                "terms.",
                "Screen them to find the strongest, and name the predictors {predictors}.",
            )
        reasons = {column.name: self._wrong_kind(column) for column in columns}
        if self._is_table_of_counts and all(reasons.values()):
            # With nothing else to go on, the names of the groups are what is to be compared.
            groups = [c for c in columns if c.kind is Kind.CATEGORY and _is_id(reasons[c.name])]
            if len(groups) == 1:
                reasons[groups[0].name] = None
        usable = [column for column in columns if not reasons[column.name]]
        named = names_in(self.options.formula or "", self.table.has)
        named |= {DAYS_SINCE + name for name in named}
        suspects = [column for column in usable if column.name not in named]
        if not self.each_alone:
            check_leakage(suspects, self.categorical, self.cases, self.outcome)
        reasons |= {c.name: self._unreadable(c) or self._too_thin(c) for c in usable}
        return {name: reason for name, reason in reasons.items() if reason}

    @property
    def _is_table_of_counts(self) -> bool:
        return self.cases.weights is not None and self.cases.total >= 5 * self.cases.rows

    def _wrong_kind(self, column: Column) -> LeftOut | None:
        if column.name in self.categorical:
            return None
        if column.kind is Kind.EMPTY:
            return LeftOut(Unusable(column.why_empty))
        if not self.table.has(column.name):  # Days made from dates may well run in sequence.
            return None
        if column.kind is Kind.DATE:
            return LeftOut(Unusable.TIMES if holds_times(column) else Unusable.DATES)
        if column.name in self.table.unnamed and column.blanks.mean() > 0.5:
            return LeftOut(Unusable.STRAY)
        return (
            self._wrong_text(column)
            if column.kind is Kind.CATEGORY
            else self._wrong_numbers(column)
        )

    def _wrong_text(self, column: Column) -> LeftOut | None:
        codes, cells = column.distinct
        levels = len(cells) if len(cells) > 4 * MAX_LEVELS else len(column.readable_labels.levels)
        filled = np.count_nonzero(codes >= 0)
        wordy = np.mean([label_of(cell).count(" ") for cell in cells[:MAX_LEVELS]]) >= 3
        # With weights, a level may well have just one or two rows.
        varied = levels > max(filled * (0.5 if self.cases.weights is None else 0.9), 2)
        if wordy and (varied or levels > _MANY_PHRASES):
            return LeftOut(Unusable.FREE_TEXT, levels)
        if (varied and levels > 0.9 * filled) or (levels > MANY_IDS and named_id(column.name)):
            return LeftOut(Unusable.AN_ID, levels)
        most = MAX_POOLED_LEVELS if self.options.pools else MAX_LEVELS
        return LeftOut(Unusable.TOO_VARIED, levels) if varied or levels > most else None

    def _wrong_numbers(self, column: Column) -> LeftOut | None:
        name, (numbers, stray) = column.name, column.readable_numbers
        if len(stray):
            # Invoice numbers such as 536365 and C536379 are IDs, and not typing errors.
            distinct = len(column.distinct[1]) > 0.9 * len(column)
            whole = len(stray) < len(column) / 2 and not (numbers % 1 > 0).any()
            is_id = named_like_an_id(name) or (
                whole and are_ids(name, numbers, sequence_counts=False)
            )
            return LeftOut(Unusable.AN_ID, MAX_LEVELS + 1) if distinct and is_id else None
        if self.options.trials and self._restates_counts(column, self.options.trials):
            return LeftOut(Unusable.RESTATEMENT)
        if are_dates(name, numbers):
            return LeftOut(Unusable.DATES)
        # Ages 1, 2, 3... in a table of counts run in sequence too. A saved index has no header.
        unnamed = name in self.table.unnamed or name.startswith("Unnamed: ")
        if unnamed and column is self.table.columns[0] and len(column.distinct[1]) == len(column):
            return None if (numbers % 1 > 0).any() else _AN_ID
        sequence_counts = unnamed or not self._is_table_of_counts
        return _AN_ID if are_ids(name, numbers, sequence_counts=sequence_counts) else None

    def _restates_counts(self, column: Column, trials: str) -> bool:
        """Whether it holds the non-events, or the rate of events or of non-events."""
        counts = (self.table.column(name).numbers() for name in (self.outcome.column, trials))
        together = np.array([column.numbers(), *counts])
        numbers, hits, tries = together[:, (together[2] > 0) & ~np.isnan(together).any(axis=0)]
        rates = (rate * scale for rate in (hits / tries, 1 - hits / tries) for scale in (1, 100))
        as_rate = (np.abs(numbers - rate).max() <= 0.05 * np.ptp(rate) for rate in rates)
        return len(numbers) > 2 and (np.array_equal(numbers, tries - hits) or any(as_rate))

    def _unreadable(self, column: Column) -> LeftOut | None:
        """A fit stops at such a cell, and names it."""
        if not self.each_alone:
            return None
        if column.kind is Kind.NUMBER and column.name not in self.categorical:
            stray = column.readable_numbers[1]
        else:
            stray = np.flatnonzero(column.readable_labels.codes == UNREADABLE)
        if not len(stray):
            return None
        return LeftOut(Unusable.UNREADABLE, int(self.table.row_numbers[stray[0]]))

    def _too_thin(self, column: Column) -> LeftOut | None:
        blank = np.count_nonzero(column.blanks) / len(column)
        if (
            column.name in self.categorical
            or is_ticks(column)
            or (blank and self.options.keeps_blanks)
        ):
            return None
        if _is_constant(column):
            return LeftOut(Unusable.CONSTANT)
        return (
            LeftOut(Unusable.MOSTLY_BLANK, math.floor(100 * blank)) if blank > MOST_BLANK else None
        )


def _is_id(reason: LeftOut | None) -> bool:
    return reason is not None and reason.kind is Unusable.AN_ID and reason.figure <= MAX_LEVELS


def is_ticks(column: Column) -> bool:
    """One mark, such as x or yes, in some rows: the blanks are the other answer."""
    if np.count_nonzero(column.blanks) < 0.1 * len(column):
        return False
    return key_of(_first_label(column)) in _TICKS and _is_constant(column)


def _first_label(column: Column) -> str:
    return column.label_at(int(column.blanks.argmin()))


def _is_constant(column: Column) -> bool:
    if column.stored_as_numbers:
        return column.extremes[0] == column.extremes[1]
    if len(column.distinct[1]) > MAX_LEVELS:
        return False
    labels = column.readable_labels
    return len(labels.levels) < 2 and labels.codes.min() != UNREADABLE
