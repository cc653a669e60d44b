"""One column, typed by the same rules whether it came from a file, a DataFrame or a range."""

import copy
import math
import re
from collections.abc import Callable, Sequence
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from xl_logit.arrays import Array, Flags, Floats, Ints
from xl_logit.errors import DataError
from xl_logit.options import DecimalMark
from xl_logit.reading.cells import (
    DASHES,
    is_code,
    is_date,
    is_error,
    is_missing,
    is_number,
    label_of,
    unit_of,
)
from xl_logit.reading.labels import BLANK as BLANK
from xl_logit.reading.labels import UNREADABLE as UNREADABLE
from xl_logit.reading.labels import Labels as Labels
from xl_logit.reading.labels import read_labels
from xl_logit.reading.numbers import NumberStyle, TypedNumber, parse_number
from xl_logit.wording import counted, listing, quote

Cells = Sequence[Any] | Array | pd.Series
Habit = Callable[[str], DecimalMark | None]
UNCALCULATED = "holds formulas with no saved results (open the workbook in Excel and save it)"
MANY_NUMBERS = 10
LARGEST_NUMBER = 1e100
_ENOUGH_TO_JUDGE = 2_000
_SLIP = re.compile(r"[^\W\d]{1,2}|[`'*,;/\\]*\d*[^\W\d]?[`'*,;/\\]*|\d+(?:\.\.|,,)\d*")
_NO_ROWS: Ints = np.empty(0, np.intp)


class Kind(Enum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    EMPTY = "empty"


def usual_mark(digits: str) -> DecimalMark | None:
    """With nothing else to go on, 1.234 is a decimal and 1,234 could be either."""
    return "." if "." in digits else None


def _row_from_one(position: int) -> str:
    return f"row {position + 1}"


class Column:
    """`locate` names the cell at a position.

    1,234 and 1.234 are read as `stated_mark` says, else as the column's other cells prove, else
    as `mark_around` finds in the rest of the table. `settle_mark` is the last resort.
    """

    stated_mark: DecimalMark | None = None
    mark_around: Callable[["Column"], DecimalMark | None] | None = None
    # A CSV parser turns 007 into 7 and 1.10 into 1.1. This fetches the text again.
    fetch_text: Callable[[], Array] | None = None
    # False if the whole file has no such thing as 007, so that whole numbers need no second look.
    may_hide_codes: Callable[[], bool] = staticmethod(lambda: True)
    why_empty = "is empty"
    blank_codes: tuple[float, ...] = ()
    # Codes that stay numbers, for a model that gives each a band of its own.
    special_codes: tuple[float, ...] = ()
    blank_words: frozenset[str] = frozenset()
    blanks_read_as: float | None = None  # in place of the median

    def __init__(
        self,
        name: str,
        cells: Cells,
        locate: Callable[[int], str] = _row_from_one,
        settle_mark: Habit = usual_mark,
    ) -> None:
        self.name = name
        self.cells = _compact(cells)
        self.locate = locate
        self.settle_mark = settle_mark

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def stored_as_numbers(self) -> bool:
        return isinstance(self.cells, np.ndarray) and self.cells.dtype.kind in "fiu"

    def with_blanks(self, codes: Sequence[float] = (), words: Sequence[str] = ()) -> "Column":
        """The same cells, with these numbers and words read as blanks."""
        column = copy.copy(self)
        for derived in ("readable_numbers", "readable_labels", "blanks", "extremes"):
            vars(column).pop(derived, None)
        column.blank_codes = tuple(codes)
        column.blank_words = frozenset(word.casefold() for word in (*map(label_of, codes), *words))
        return column

    @cached_property
    def as_typed(self) -> "Column":
        if self.fetch_text is None:
            return self
        column = Column(self.name, self.fetch_text(), self.locate, self.settle_mark)
        column.stated_mark, column.mark_around = self.stated_mark, self.mark_around
        return column

    @property
    def as_labels(self) -> "Column":
        """With its text back, if floats could have merged 1.1 with 1.10, or two long codes."""
        if self.fetch_text and self.cells.dtype.kind == "f":
            lossy = (self.cells % 1 > 0) | (np.abs(self.cells) >= 1e15)
            return self.as_typed if lossy.any() else self
        return self

    @cached_property
    def distinct(self) -> tuple[Ints, list[Any]]:
        """Each row's place among the distinct cells (BLANK for none), and those cells."""
        codes, cells = pd.factorize(self.cells)
        return codes, cells.tolist()

    @cached_property
    def kind(self) -> Kind:
        if self.stored_as_numbers:
            empty = not len(self) or (np.isnan(self.cells[0]) and np.isnan(self.cells).all())
            return Kind.EMPTY if empty else Kind.NUMBER
        if isinstance(self.cells, pd.Categorical) and self.distinct[1]:
            return Kind.CATEGORY
        cells = self.distinct[1]
        sample = cells[:: len(cells) // _ENOUGH_TO_JUDGE + 1]
        filled = [cell for cell in sample if not is_missing(label_of(cell))]
        errors = sum(isinstance(cell, str) and is_error(cell.strip()) for cell in filled)
        others = [cell for cell in filled if not is_number(cell) and _typed(cell) is None]
        numbers, words = len(filled) - len(others), len(others) - errors
        if not filled:
            return Kind.EMPTY
        if words and sum(map(is_date, filled)) > len(filled) / 2:
            return Kind.DATE
        units = list(filter(None, map(unit_of, filled)))
        if len(units) > max(2 * MANY_NUMBERS, len(filled) / 2) and len(set(units)) <= 3:
            return Kind.NUMBER  # So "12 months" is reported, and does not make 70 levels.
        if sum(map(is_code, others)) > max(4, len(filled) / 20):
            return Kind.CATEGORY
        if numbers > 1 and words and self._are_slips(others):
            return Kind.NUMBER
        if (
            words
            and len(cells) <= 3 * MANY_NUMBERS
            and 2 * sum(self._rows_with(others)) > len(self)
        ):
            return Kind.CATEGORY  # Mostly words, as in none, some, 1, 2, 3...
        # In a short column, even a few numbers are "many" if hardly any repeats.
        many = numbers > MANY_NUMBERS or (numbers > 3 and numbers > len(self) / 2)
        return Kind.NUMBER if not words or (many and numbers >= words) else Kind.CATEGORY

    @cached_property
    def number_style(self) -> NumberStyle:
        return NumberStyle([number for number in self.typed_numbers if number])

    @cached_property
    def dash_is_zero(self) -> bool:
        """The accounting format shows 0 as a dash, and pads it with spaces."""
        cells = () if self.stored_as_numbers else self.distinct[1]
        padded = any(
            isinstance(c, str) and c.endswith("-  ", 0, len(c.rstrip()) + 2) for c in cells
        )
        return padded or self.number_style.is_accounting

    @cached_property
    def readable_numbers(self) -> tuple[Floats, Ints]:
        """The numbers, NaN where there is none, and the positions of cells holding other things."""
        values, stray = self._parsed
        if self.blank_codes:
            values = np.where(np.isin(values, self.blank_codes), np.nan, values)
        if self._all_ordinary:
            return values, stray
        huge = np.flatnonzero(np.abs(values) > LARGEST_NUMBER)
        if len(huge):
            values = values.copy()
            values[huge] = np.nan
        return values, np.union1d(stray, huge)

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """The lowest and the highest number."""
        if self._all_ordinary and not self.blank_codes:
            return self._ends
        numbers = self.readable_numbers[0]
        return float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers))

    def numbers(self, remedy: str = "Correct or clear it.") -> Floats:
        """The numbers, NaN where missing. Any other content is an error that names the cell."""
        values, stray = self.readable_numbers
        if len(stray):
            more = f" (as in {counted(len(stray) - 1, 'more cell')})" if len(stray) > 1 else ""
            raise DataError(f"{self.describe(stray[0])}, which is not a number{more}.", remedy)
        return values

    def probabilities(self) -> Floats:
        values = self.numbers()
        if (outside := (values < 0) | (values > 1)).any():
            position = int(np.argmax(outside))
            raise DataError(f"{self.describe(position)}. A probability must be from 0 to 1.")
        return values

    @cached_property
    def readable_labels(self) -> Labels:
        """The column as a category. Codes are BLANK, or UNREADABLE for an error cell."""
        codes, cells = self.as_labels.distinct
        if self.stored_as_numbers and self.as_labels is self and not self.blank_words:
            levels = tuple(map(label_of, cells))
            if len(set(levels)) == len(levels):
                return Labels(codes, levels)
        labels, numbers = list(map(label_of, cells)), self.kind is not Kind.CATEGORY
        return read_labels(codes, labels, self.blank_words, numbers=numbers)

    def labels(self) -> Labels:
        """The column as a category. An error cell is an error that names it."""
        labels = self.readable_labels
        if labels.codes.min(initial=0) == UNREADABLE:
            position = int(np.argmax(labels.codes == UNREADABLE))
            raise DataError(f"{self.describe(position)}, which is an error. Correct or clear it.")
        return labels

    @cached_property
    def blanks(self) -> Flags:
        if self.kind is not Kind.NUMBER and not self.stored_as_numbers:
            return self.readable_labels.codes == BLANK
        if not self.stored_as_numbers:
            codes, cells = self.distinct
            blank: Flags = np.array([*map(self._is_blank_text, cells), True])[codes]
        else:
            blank = np.zeros(len(self), bool) if self._all_ordinary else np.isnan(self.cells)
        return blank | np.isin(self._parsed[0], self.blank_codes) if self.blank_codes else blank

    def label_at(self, position: int) -> str:
        cell = self.cells[position]
        return label_of(None if pd.isna(cell) else cell)

    def describe(self, position: int) -> str:
        """The start of a message: "Column 'age' has 'abc' in cell B7"."""
        label = self.label_at(position)
        content = quote(label) if label else "nothing"
        return f"Column {quote(self.name)} has {content} in {self.locate(int(position))}"

    @cached_property
    def typed_numbers(self) -> list[TypedNumber | None]:
        """For each of the distinct cells."""
        return [] if self.stored_as_numbers else [_typed(cell) for cell in self.distinct[1]]

    @cached_property
    def decimal_mark(self) -> DecimalMark:
        style = self.number_style
        if not style.doubtful:
            return style.proven_mark or self.stated_mark or "."
        example = style.doubtful[0]
        if mark := (
            self.stated_mark
            or (None if style.rests_on_a_slip else style.proven_mark)
            or (self.mark_around and self.mark_around(self))
            or style.likely_mark
            or self.settle_mark(example.digits)
        ):
            return mark
        raise DataError(
            f"{self._describe_distinct(self.typed_numbers.index(example))}, which could mean "
            f"{example.with_point:.15g} or {example.with_comma:.15g}.",
            "Say whether decimals follow a point or a comma {decimal}, or store the column as "
            "numbers.",
        )

    def _are_slips(self, words: list[Any]) -> bool:
        """Whether the words are a few slips of the finger, such as O or 4`, and not labels."""
        if len(words) > 3 or not all(_SLIP.fullmatch(label_of(word)) for word in words):
            return False
        counts = self._rows_with(words)
        return max(counts) <= 2 and 30 * sum(counts) <= len(self)

    def _rows_with(self, some: list[Any]) -> list[int]:
        codes, cells = self.distinct
        return [int(np.count_nonzero(codes == cells.index(cell))) for cell in some]

    def _is_blank_text(self, cell: object) -> bool:
        if not isinstance(cell, str) or not is_missing(label := label_of(cell)):
            return False
        return not (label in DASHES and self.dash_is_zero)

    def _distinct_numbers(self) -> list[float]:
        mark = self.decimal_mark
        return [
            typed.value(mark) if typed else float(cell) if is_number(cell) else math.nan
            for cell, typed in zip(self.distinct[1], self.typed_numbers, strict=True)
        ]

    @cached_property
    def _ends(self) -> tuple[float, float]:
        values = self._parsed[0]
        return float(values.min(initial=math.inf)), float(values.max(initial=-math.inf))

    @property
    def _all_ordinary(self) -> bool:
        """No blank, stray or huge value, as in most columns."""
        return self._ends[0] >= -LARGEST_NUMBER and self._ends[1] <= LARGEST_NUMBER

    @cached_property
    def _parsed(self) -> tuple[Floats, Ints]:
        if self.stored_as_numbers:
            return np.asarray(self.cells, dtype=float), _NO_ROWS
        codes, cells = self.distinct
        numbers = np.array([*self._distinct_numbers(), math.nan])
        stray: Flags = np.zeros(len(numbers), bool)
        for index in np.flatnonzero(np.isnan(numbers[:-1])):
            label = label_of(cells[index])
            stray[index] = not is_missing(label)
            if label in DASHES and self.dash_is_zero:
                numbers[index] = 0
        self._check_units(numbers[:-1])
        return numbers[codes], np.flatnonzero(stray[codes]) if stray.any() else _NO_ROWS

    def _check_units(self, numbers: Floats) -> None:
        if len(currencies := self.number_style.currencies) > 1:
            raise DataError(
                f"Column {quote(self.name)} mixes amounts in {listing(currencies)}. "
                "Convert them to one currency."
            )
        percent = np.array([bool(n and n.unit == "%") for n in self.typed_numbers], bool)
        if percent.any():
            too_large = np.abs(numbers) > max(1, 2 * np.nan_to_num(np.abs(numbers[percent])).max())
            if too_large.any():
                raise DataError(
                    f"{self._describe_distinct(int(np.argmax(too_large)))}, among percentages. "
                    "Write every value with a % sign, or none."
                )

    def _describe_distinct(self, index: int) -> str:
        return self.describe(int(np.argmax(self.distinct[0] == index)))


def _typed(cell: object) -> TypedNumber | None:
    return parse_number(label_of(cell)) if isinstance(cell, str) else None


def _compact(cells: Cells) -> Any:
    """A numeric array if every cell is a number or blank, else an array to factorise."""
    if isinstance(cells, pd.Series):
        if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "fiubO":
            cells = cells.to_numpy()
        elif pd.api.types.is_any_real_numeric_dtype(cells.dtype) and cells.hasnans:
            return cells.to_numpy(float, na_value=np.nan)
        elif isinstance(cells.dtype, pd.StringDtype | pd.CategoricalDtype):
            return cells.array
        else:
            cells = np.where(cells.isna(), np.array(None), cells.to_numpy(object))
    if not isinstance(cells, np.ndarray):
        cells = np.fromiter(cells, object, len(cells))
    if cells.dtype != object:
        return cells if cells.dtype.kind in "fiub" else cells.astype(object)
    content = pd.api.types.infer_dtype(cells, skipna=True)
    if content in ("floating", "integer", "mixed-integer-float", "decimal"):
        return np.asarray(pd.to_numeric(cells) if content == "integer" else _floats(cells))
    if content.startswith("mixed"):  # True would be factorised with 1, and a list not at all.
        shown = (label_of(c) if isinstance(c, bool | list | dict | set) else c for c in cells)
        return np.fromiter(shown, object, len(cells))
    return cells


def _floats(cells: Array) -> Floats:
    return np.where(pd.isna(cells), np.nan, cells).astype(float)
