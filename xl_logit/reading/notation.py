"""How a model's column of numbers was written, so that a new cell can be read on its own."""

import math
from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.options import DecimalMark
from xl_logit.reading.cells import BLANK_LEVEL, DASHES, is_missing, is_number, label_of
from xl_logit.reading.column import LARGEST_NUMBER, Column
from xl_logit.reading.numbers import TypedNumber

NOT_A_NUMBER = "which is not a number"
_GLANCE = 200


@dataclass(frozen=True)
class Notation:
    """`low`, `high` and `whole` describe the column's numbers.

    Without `percent`, 25% is refused: it might mean 25 or 0.25.
    """

    low: float
    high: float
    whole: bool = False
    decimal: DecimalMark = "."
    percent: bool = False
    currency: str = ""
    dash_is_zero: bool = False

    @classmethod
    def of(cls, column: Column) -> "Notation":
        numbers, style, mark = column.readable_numbers[0], column.number_style, column.decimal_mark
        glance = np.abs(numbers[:: len(numbers) // _GLANCE + 1])
        fractions = np.count_nonzero(glance % 1 > 0)
        whole = not fractions and not (np.floor(numbers) < numbers).any()
        # A spreadsheet stores 25% as 0.25.
        like_shares = np.count_nonzero(glance < 1) >= 3 * np.count_nonzero(glance > 1)
        low, high = (float(f"{end:.6g}") for end in column.extremes)
        return cls(
            low,
            high,
            whole and not any(mark in number.digits for number in style.doubtful),
            mark,
            "%" in style.units or bool(like_shares and (not whole or high <= 1)),
            next(iter(style.currencies), ""),
            column.dash_is_zero,
        )

    @property
    def thousands(self) -> str:
        """Which of the point and the comma group thousands in 1.234 and 1,234."""
        size = max(-self.low, self.high)
        if self.low >= 1000 or (self.whole and size >= 1000):
            return ".,"
        return "" if size < 100 else ".,".replace(self.decimal, "")

    def read(self, column: Column) -> tuple[Floats, dict[int, str]]:
        """The numbers, and by position what is wrong with each cell that is no number or blank."""
        stated = column.stated_mark
        thousands = ".,".replace(stated, "") if stated else self.thousands
        if "." in thousands and column.stored_as_numbers and column.cells.dtype.kind == "f":
            column = column.as_typed if (np.abs(column.cells) < 1000).any() else column
        if column.stored_as_numbers:
            numbers, stray = column.readable_numbers
            faults = dict.fromkeys(stray.tolist(), NOT_A_NUMBER)
        else:
            codes, cells = column.distinct
            pairs = zip(cells, column.typed_numbers, strict=True)
            found = [self.read_cell(cell, typed, thousands) for cell, typed in pairs]
            faulty = np.array([*(isinstance(each, str) for each in found), False])
            numbers = np.array([*(math.nan if isinstance(n, str) else n for n in found), math.nan])
            faults = {at: str(found[codes[at]]) for at in np.flatnonzero(faulty[codes]).tolist()}
            numbers = numbers[codes]
        return numbers, faults

    def doubts(self, column: Column, numbers: Floats) -> dict[int, str]:
        """By position, the cells that the rest of their file would have read the other way."""
        if column.stated_mark or not (style := column.number_style).doubtful:
            return {}
        if not (mark := style.proven_mark or (column.mark_around and column.mark_around(column))):
            return {}
        theirs = (
            n.value(mark) if n and n.reads_two_ways else math.nan for n in column.typed_numbers
        )
        others = np.array([*theirs, math.nan])[column.distinct[0]]
        return {
            at: f"read as {numbers[at]:.15g}, though this file may mean {others[at]:.15g}"
            for at in np.flatnonzero(np.abs(others - numbers) > 0).tolist()
        }

    def read_cell(self, cell: object, typed: TypedNumber | None, thousands: str) -> float | str:
        """Its number, NaN for a blank, or else what is wrong with it."""
        if typed is not None:
            if typed.unit == "%" and not self.percent:
                return "but the model was fitted to plain numbers"
            if self.currency and typed.unit not in ("", self.currency):
                return f"but the model was fitted to amounts in {self.currency}"
            number = typed.value_given(thousands)
        elif is_number(cell):
            number = float(cell)
        elif self.dash_is_zero and label_of(cell) in DASHES:
            number = 0.0
        else:
            label = label_of(cell)
            return math.nan if is_missing(label) or label == BLANK_LEVEL else NOT_A_NUMBER
        return number if abs(number) <= LARGEST_NUMBER else NOT_A_NUMBER
