"""One column, typed by the same rules whether it came from a file, a DataFrame or a range."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from xl_logit.arrays import Array, Flags, Floats, Ints
from xl_logit.errors import DataError
from xl_logit.options import DecimalMark
from xl_logit.reading.cells import (
    MISSING_WORDS,
    NO,
    NOT_AVAILABLE_KEY,
    YES,
    answer_of,
    is_date,
    is_error,
    is_missing,
    is_number,
    key_of,
    label_of,
    unit_of,
    value_key,
)
from xl_logit.reading.numbers import NumberStyle, TypedNumber, parse_number
from xl_logit.wording import counted, listing, quote

Cells = Sequence[Any] | Array | pd.Series
Habit = Callable[[str], DecimalMark | None]
BLANK = -1
UNREADABLE = -2
MANY_NUMBERS = 10
LARGEST_NUMBER = 1e100
_ENOUGH_TO_JUDGE = 2_000
_NO_ROWS: Ints = np.empty(0, np.intp)


class Kind(Enum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    EMPTY = "empty"


@dataclass(frozen=True)
class Labels:
    """Each row's place in `levels`, which come in order of first appearance."""

    codes: Ints
    levels: tuple[str, ...]


def usual_mark(digits: str) -> DecimalMark | None:
    """With nothing else to go on, 1.234 is a decimal and 1,234 could be either."""
    return "." if "." in digits else None


def _row_from_one(position: int) -> str:
    return f"row {position + 1}"


class Column:
    """`locate` names the cell at a position. `settle_mark` decides how 1,234 or 1.234 is read."""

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
        numbers = sum(is_number(cell) or _typed(cell) is not None for cell in filled)
        words = len(filled) - errors - numbers
        if not filled:
            return Kind.EMPTY
        if words and sum(map(is_date, filled)) > len(filled) / 2:
            return Kind.DATE
        units = list(filter(None, map(unit_of, filled)))
        if len(units) > max(2 * MANY_NUMBERS, len(filled) / 2) and len(set(units)) <= 3:
            return Kind.NUMBER  # So "12 months" is reported, and does not make 70 levels.
        # In a short column, even a few numbers are "many" if hardly any repeats.
        many = numbers > MANY_NUMBERS or (numbers > 3 and numbers > len(self) / 2)
        return Kind.NUMBER if not words or (many and numbers >= words) else Kind.CATEGORY

    @cached_property
    def number_style(self) -> NumberStyle:
        return NumberStyle([number for number in self._typed_numbers if number])

    @cached_property
    def readable_numbers(self) -> tuple[Floats, Ints]:
        """The numbers, NaN where there is none, and the positions of cells holding other things."""
        values, stray = self._parsed
        if self._all_ordinary:
            return values, stray
        huge = np.flatnonzero(np.abs(values) > LARGEST_NUMBER)
        if len(huge):
            values = values.copy()
            values[huge] = np.nan
        return values, np.union1d(stray, huge)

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
        codes, cells = self.distinct
        labels = [label_of(cell) for cell in cells]
        keys = [key_of(label) for label in labels]
        missing = {"", NOT_AVAILABLE_KEY}
        if self.kind is not Kind.CATEGORY:
            missing |= MISSING_WORDS
        if self.kind is Kind.NUMBER and not self.stored_as_numbers:
            keys = list(map(value_key, labels))
        elif set(keys) - missing - MISSING_WORDS <= YES | NO:  # Y, yes and TRUE are one answer.
            keys = [answer_of(key) or key for key in keys]
        places: dict[str, int] = {}
        levels: list[str] = []
        recoded = []
        for label, key in zip(labels, keys, strict=True):
            if key in missing or is_error(label):
                recoded.append(BLANK if key in missing else UNREADABLE)
                continue
            if key not in places:
                places[key] = len(levels)
                levels.append(label)
            recoded.append(places[key])
        if len(levels) < len(cells):
            codes = np.array([*recoded, BLANK])[codes]
        return Labels(codes, tuple(levels))

    def labels(self) -> Labels:
        """The column as a category. An error cell is an error that names it."""
        labels = self.readable_labels
        if labels.codes.min(initial=0) == UNREADABLE:
            position = int(np.argmax(labels.codes == UNREADABLE))
            raise DataError(f"{self.describe(position)}, which is an error. Correct or clear it.")
        return labels

    @cached_property
    def blanks(self) -> Flags:
        if self.stored_as_numbers:
            return np.zeros(len(self), bool) if self._all_ordinary else np.isnan(self.cells)
        if self.kind is not Kind.NUMBER:
            return self.readable_labels.codes == BLANK
        codes, cells = self.distinct
        missing = [isinstance(cell, str) and is_missing(label_of(cell)) for cell in cells]
        return np.array([*missing, True])[codes]

    def label_at(self, position: int) -> str:
        cell = self.cells[position]
        return label_of(None if pd.isna(cell) else cell)

    def describe(self, position: int) -> str:
        """The start of a message: "Column 'age' has 'abc' in cell B7"."""
        label = self.label_at(position)
        content = quote(label) if label else "nothing"
        return f"Column {quote(self.name)} has {content} in {self.locate(int(position))}"

    @cached_property
    def _typed_numbers(self) -> list[TypedNumber | None]:
        return [] if self.stored_as_numbers else [_typed(cell) for cell in self.distinct[1]]

    def _distinct_numbers(self) -> list[float]:
        mark = self._decimal_mark()
        return [
            typed.value(mark) if typed else float(cell) if is_number(cell) else math.nan
            for cell, typed in zip(self.distinct[1], self._typed_numbers, strict=True)
        ]

    @cached_property
    def _all_ordinary(self) -> bool:
        """No blank, stray or huge value: found in one quick pass, as most columns are like this."""
        values = self._parsed[0]
        return bool(np.einsum("i,i", values, values) < LARGEST_NUMBER)

    @cached_property
    def _parsed(self) -> tuple[Floats, Ints]:
        if self.stored_as_numbers:
            return np.asarray(self.cells, dtype=float), _NO_ROWS
        codes, cells = self.distinct
        numbers = np.array([*self._distinct_numbers(), math.nan])
        stray: Flags = np.zeros(len(numbers), bool)
        for index in np.flatnonzero(np.isnan(numbers[:-1])):
            stray[index] = not is_missing(label_of(cells[index]))
        self._check_units(numbers[:-1])
        return numbers[codes], np.flatnonzero(stray[codes]) if stray.any() else _NO_ROWS

    def _decimal_mark(self) -> DecimalMark:
        style = self.number_style
        if style.proven_mark or not style.doubtful:
            return style.proven_mark or "."
        example = style.doubtful[0]
        if mark := style.likely_mark or self.settle_mark(example.digits):
            return mark
        raise DataError(
            f"{self._describe_distinct(self._typed_numbers.index(example))}, which could mean "
            f"{example.with_point:.15g} or {example.with_comma:.15g}.",
            "Say whether decimals follow a point or a comma {decimal}, or store the column as "
            "numbers.",
        )

    def _check_units(self, numbers: Floats) -> None:
        if len(currencies := self.number_style.currencies) > 1:
            raise DataError(
                f"Column {quote(self.name)} mixes amounts in {listing(currencies)}. "
                "Convert them to one currency."
            )
        percent = np.array([bool(n and n.unit == "%") for n in self._typed_numbers], bool)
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
