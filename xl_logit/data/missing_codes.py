"""Numbers and words that stand for "unknown" in a column: -999, 9999, or R's NA."""

import re
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from xl_logit.arrays import Floats, Ints
from xl_logit.errors import DataError, OptionError
from xl_logit.options import Options
from xl_logit.reading.cells import MISSING_WORDS, key_of, label_of
from xl_logit.reading.column import Column, Kind
from xl_logit.reading.numbers import parse_number
from xl_logit.reading.table import Table
from xl_logit.wording import quote

_CONVENTIONAL = re.compile(r"-1|-9|-?(?:9+[6-9](?:\.9+)?|7{3,}|8{3,})|-77|-88")
# A code lies this many times further from the other numbers than they are spread.
_FAR = 3
_FEWEST_OTHERS = 15
_GLANCE = 200
_TYPOS = 3
# A value in more of the rows than this is the column's usual state, as "never contacted" is.
_MOST_CODED = 0.75


@dataclass(frozen=True)
class BlankMarks:
    """Gives each of a table's predictors the blanks that are not empty cells."""

    table: Table
    options: Options

    def applied_to(self, column: Column, *, is_category: bool) -> Column:
        codes, words = self.stated, []
        if column.kind is Kind.CATEGORY:
            words = self._words_among_labels(column)
        elif column.kind is not Kind.NUMBER:
            return column
        elif codes is None and not is_category:
            codes = conventional_codes(column)
        if codes and self.options.model == "scorecard" and not is_category and not words:
            column = copy(column)
            column.special_codes = tuple(codes)
            return column
        return column.with_blanks(codes or (), words) if codes or words else column

    @cached_property
    def stated(self) -> list[float] | None:
        given = self.options.missing_codes
        if given is None:
            return None
        entries = given if isinstance(given, list | tuple) else [given]
        texts = [text.strip() for entry in entries for text in label_of(entry).split(",")]
        if list(map(key_of, texts)) == ["none"]:
            return []
        numbers = {text: parse_number(text) for text in texts if text}
        if wrong := [text for text, number in numbers.items() if number is None]:
            raise OptionError(
                f"The missing code {quote(wrong[0])} is not a number.",
                "Give numbers with commas between them, or none {missing_codes}.",
            )
        return [number.with_point for number in numbers.values() if number]

    def _words_among_labels(self, column: Column) -> list[str]:
        """A file that writes NA for its blank numbers does so for its blank labels."""
        codes, cells = column.distinct
        words = MISSING_WORDS.intersection(c.casefold() for c in cells if isinstance(c, str))
        if not words or codes.min() < 0:
            return []
        return sorted(words & self._words_among_numbers)

    @cached_property
    def _words_among_numbers(self) -> set[str]:
        numbers = (c for c in self.table.columns if not c.stored_as_numbers)
        cells = (cell for c in numbers if c.kind is Kind.NUMBER for cell in c.distinct[1])
        return {cell.casefold() for cell in cells if isinstance(cell, str) and cell[:1].isalpha()}


def conventional_codes(column: Column) -> list[float]:
    try:
        numbers = column.readable_numbers[0]
    except DataError:  # Reported if the column is used.
        return []
    # A mistyped cell may lie even further out than a code.
    glance = np.sort(numbers[:: len(numbers) // _GLANCE + 1])
    glance = glance[~np.isnan(glance)][_TYPOS:-_TYPOS].tolist()
    if not any(map(_is_conventional, (*column.extremes, *glance[:1], *glance[-1:]))):
        return []
    distinct, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    start, end = (
        int(np.argmax(each[: _TYPOS + 1] >= 2 * _TYPOS)) for each in (counts, counts[::-1])
    )
    inner = slice(start, len(counts) - end)
    return _far_codes(distinct, counts) or _far_codes(distinct[inner], counts[inner])


def _far_codes(distinct: Floats, counts: Ints) -> list[float]:
    below, above = (_leading_codes(distinct[::step][:_GLANCE].tolist()) for step in (1, -1))
    # The outer of two such numbers may be a code where the inner is a value.
    for low, high in product(range(below, -1, -1), range(above, -1, -1)):
        kept = slice(low, len(distinct) - high)
        rest, rows, total = distinct[kept], counts[kept].sum(), counts.sum()
        if len(rest) < 2 or rows < max(_FEWEST_OTHERS, (1 - _MOST_CODED) * total):
            continue
        are_prices = (rest % 10 == 9).all()
        if (not low or _is_far_below(distinct[low - 1], rest)) and (
            not high or (distinct[-high] - rest[-1] > _FAR * np.ptp(rest) and not are_prices)
        ):
            return np.delete(distinct, kept).tolist()
    return []


def _is_far_below(code: float, rest: Floats) -> bool:
    gap, spread = rest[0] - code, np.ptp(rest)
    if code == -1:  # Beside 0 or 1 it is often a value, or does no harm.
        return bool(rest[0] > 0 and len(rest) > 2 and gap > spread / 5)
    return bool(gap > _FAR * spread or code < 0 <= rest[0])


def _is_conventional(number: float) -> bool:
    return _CONVENTIONAL.fullmatch(label_of(number)) is not None


def _leading_codes(numbers: list[float]) -> int:
    return next((at for at, number in enumerate(numbers) if not _is_conventional(number)), 0)
