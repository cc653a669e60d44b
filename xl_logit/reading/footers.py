"""Finds the notes and totals under a table."""

from collections.abc import Sequence

import numpy as np

from xl_logit.arrays import Array, Ints
from xl_logit.reading.cells import key_of
from xl_logit.reading.column import Column, Kind
from xl_logit.reading.totals import NO_ONES_NAME, SUMMARY_LABEL, Arithmetic

_LONGEST_FOOTER = 30
_SAMPLE = 300


def footer_length(body: Sequence[Array], rows: Ints, *, keep_doubtful: bool) -> int:
    """How many of the last of `rows` are not data."""
    upper = max(len(rows) - _LONGEST_FOOTER, len(rows) // 2, 1)
    sample = rows[: upper : upper // _SAMPLE + 1]
    usual = [Column("", cells[sample]) for cells in body]
    gaps = np.flatnonzero(np.diff(rows) > 1)
    # A single gap near the end sets a footer apart. Gaps all the way down are just spacing.
    gaps = gaps[gaps >= upper - 1] if len(gaps) < len(rows) // 4 else gaps[:0]
    arithmetic, places = Arithmetic(body, rows), np.arange(len(rows))

    def row_at(place: int) -> _Row:
        return _Row([Column("", cells[rows[place : place + 1]]) for cells in body], usual)

    end = len(rows)
    while end > upper:
        last = row_at(end - 1)
        above, apart = places < end - 1, bool(len(gaps)) and end - 1 > gaps[0]
        labelled = last.is_labelled_summary
        if labelled and last.has_gaps:
            by_looks = last.is_no_ones or apart or row_at(end - 2).is_labelled_summary
        else:
            by_looks = last.is_note(apart=apart) and not (keep_doubtful and last.could_be_a_case)
        sums = arithmetic.sums_in(end - 1, above) if last.could_be_a_sum and end > 3 else []
        # Small counts add up by chance, so a row with no such label must show more.
        enough = labelled or (
            not last.has_new_id and (last.has_gaps or (sum(sums) > 1 and not keep_doubtful))
        )
        if not (
            (by_looks and (apart or not keep_doubtful))
            or (labelled and arithmetic.is_statistic(end - 1, above))
            or (enough and any(sums) and 2 * sum(sums) >= len(sums))
        ):
            break
        end -= 1
    return len(rows) - end


class _Row:
    """One row's cells, each beside a sample of its column."""

    def __init__(self, cells: list[Column], usual: list[Column]) -> None:
        pairs = zip(cells, usual, strict=True)
        self.pairs = [(cell, column) for cell, column in pairs if column.kind is not Kind.EMPTY]
        self.filled = [(cell, column) for cell, column in self.pairs if cell.label_at(0)]
        self.words = [pair for pair in self.filled if pair[0].kind in (Kind.CATEGORY, Kind.DATE)]
        self.words_for_numbers = any(column.kind is Kind.NUMBER for _, column in self.words)
        self.known_labels = any(_fits(*pair, strictly=True) for pair in self.words)

    @property
    def has_gaps(self) -> bool:
        return self.words_for_numbers or len(self.filled) < len(self.pairs)

    @property
    def is_labelled_summary(self) -> bool:
        labels = (key_of(cell.label_at(0)) for cell, _ in self.words)
        return not self.known_labels and any(map(SUMMARY_LABEL.fullmatch, labels))

    @property
    def is_no_ones(self) -> bool:
        """Whether its label cannot be a name: for its wording, or for standing among numbers."""
        labels = (key_of(cell.label_at(0)) for cell, _ in self.words)
        return self.words_for_numbers or any(map(NO_ONES_NAME.fullmatch, labels))

    @property
    def has_new_id(self) -> bool:
        ids = (pair for pair in self.words if pair[1].kind is Kind.CATEGORY)
        return any(
            any(map(str.isdigit, c.label_at(0))) and _fits(c, column, strictly=False)
            for c, column in ids
        )

    @property
    def could_be_a_case(self) -> bool:
        numbers = any(cell.kind is column.kind is Kind.NUMBER for cell, column in self.filled)
        return self.has_new_id or self.known_labels or (numbers and not self.words_for_numbers)

    @property
    def could_be_a_sum(self) -> bool:
        """Spares the arithmetic on ordinary rows: a sum has a number above any in the sample."""
        return not self.known_labels and any(
            _size(cell) > _size(column) for cell, column in self.filled if cell.kind is Kind.NUMBER
        )

    def is_note(self, *, apart: bool) -> bool:
        fits = [_fits(cell, column, strictly=apart) for cell, column in self.filled]
        sparse = bool(self.pairs) and len(self.filled) <= len(self.pairs) / 2
        if apart and not all(fits):
            misfits = sum(not _fits(cell, column, strictly=False) for cell, column in self.filled)
            return sparse or 2 * misfits >= len(fits) or (self.words_for_numbers and sum(fits) <= 1)
        return not any(fits) and (sparse or self.words_for_numbers)


def _fits(cell: Column, column: Column, *, strictly: bool) -> bool:
    """Like the cells above. Unless `strictly`, a new ID in a column of IDs is too."""
    if column.kind is not Kind.CATEGORY:
        return cell.kind in (column.kind, Kind.EMPTY)
    key, keys = key_of(cell.label_at(0)), list(map(key_of, column.readable_labels.levels))
    if strictly or len(keys) < len(column) or " " in key:
        return key in keys
    return any(abs(len(other) - len(key)) <= 1 and " " not in other for other in keys)


def _size(column: Column) -> float:
    """The largest number, whichever decimal mark makes it so."""
    if column.stored_as_numbers:
        return float(np.nanmax(np.abs(column.cells), initial=0))
    typed = column.number_style.numbers
    return float(np.nanmax([0, *(abs(n.value(mark)) for n in typed for mark in (".", ","))]))
