"""A column as a model reads it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xl_logit.arrays import Array, Floats, Ints
from xl_logit.errors import OptionError
from xl_logit.reading.cells import (
    BLANK_LEVEL,
    POOLED_LEVEL,
    answer_of,
    bare_key,
    is_error,
    is_missing,
    key_of,
    label_of,
    spelling_of,
    value_key,
)
from xl_logit.reading.column import BLANK, UNREADABLE, Column, Labels
from xl_logit.reading.dates import read_dates
from xl_logit.reading.notation import NOT_A_NUMBER, Notation
from xl_logit.terms.dating import Dating
from xl_logit.wording import quote, suggestion

UNSEEN = -3
_OUR_LEVELS = (BLANK_LEVEL, POOLED_LEVEL)
# From the strictest match to the loosest: 01 is also found by its value, and Yes as Y or TRUE.
_MATCHES: tuple[Callable[[str], str], ...] = (spelling_of, key_of, value_key, bare_key)


class Stated(str):
    """Words for a stretch of numbers, such as "under 30". In a case it reads as one of them."""

    number: float

    @classmethod
    def at(cls, number: float, words: str) -> "Stated":
        stated = cls(words)
        stated.number = number
        return stated

    def __float__(self) -> float:
        return self.number


@dataclass(frozen=True)
class Input:
    """A category if it has `levels`, else a number.

    It reads each cell on its own. Only numbers with no `notation`, as in a model typed by hand,
    are read in the light of their neighbours. `blank_codes` are numbers that stand for a blank.
    """

    name: str
    levels: tuple[str, ...] = ()
    fill: float | None = None
    notation: Notation | None = None
    blank_codes: tuple[float, ...] = ()
    dating: Dating | None = None

    @property
    def source(self) -> str:
        """The column that a table must have."""
        return self.dating.column if self.dating else self.name

    @property
    def counted_back(self) -> bool:
        """Whether its numbers are the days from its source's dates to an as-of date."""
        return self.source != self.name

    @property
    def holds_dates(self) -> bool:
        return self.dating is not None and not self.counted_back

    @property
    def as_source(self) -> "Input":
        return replace(self, name=self.source) if self.counted_back else self

    @classmethod
    def merged(cls, readings: Sequence["Input"]) -> "Input":
        """One column as several parts read it."""
        name = readings[0].name
        levels = {spelling_of(level): level for read in readings for level in read.levels}
        if levels and not all(read.levels for read in readings):
            raise OptionError(
                f"The terms use {quote(name)} both as a number and as a category. "
                f"Write it as {name} throughout, or as {name}[level] throughout."
            )
        fill = next((read.fill for read in readings if read.fill is not None), None)
        return cls(name, tuple(levels.values()), fill)

    @cached_property
    def _places(self) -> list[tuple[Callable[[str], str | None], dict[str | None, int]]]:
        """For each way of matching, the place of each key. A key of two levels finds neither."""
        answers = all(answer_of(x) or is_missing(x) or x in _OUR_LEVELS for x in self.levels)
        lookups: list[tuple[Callable[[str], str | None], dict[str | None, int]]] = []
        for match in (*_MATCHES, answer_of) if answers else _MATCHES:
            places: dict[str | None, int] = {}
            for place, key in enumerate(map(match, self.levels)):
                places[key] = UNSEEN if key in places or key is None else place
            lookups.append((match, places))
        return lookups

    def filled(self, numbers: Floats) -> Floats:
        return numbers if self.fill is None else np.where(np.isnan(numbers), self.fill, numbers)

    def place_of(self, level: str) -> int:
        """The level's place among `levels`, or UNSEEN."""
        for match, places in self._places:
            if (key := match(level)) in places:
                return places[key]
        return UNSEEN

    def place_of_cell(self, cell: object) -> int:
        """Its level's place; else BLANK, UNREADABLE or UNSEEN. NA is a blank if it is no level."""
        label = label_of(cell)
        if label and (place := self.place_of(label)) != UNSEEN:
            return place
        if is_missing(label) or value_key(label) in map(label_of, self.blank_codes):
            return self._blank_place
        return UNREADABLE if is_error(label) else UNSEEN

    def read(self, column: Column) -> tuple[Array, dict[int, str]]:
        """Each row's number or place, and by position what is wrong with any cell but a blank."""
        if self.levels:
            alike = len(set(map(value_key, self.levels))) < len(self.levels)
            codes, cells = (column.as_typed if alike else column.as_labels).distinct
            places = self._pooling([*map(self.place_of_cell, cells), self._blank_place])[codes]
            stray = np.flatnonzero(places < BLANK)
            return places, dict.fromkeys(stray.tolist(), "which the model has not seen")
        if self.dating and self.holds_dates:
            return read_dates(column, self.dating.order)[:2]
        if self.notation:
            numbers, faults = self.notation.read(column)
        else:
            numbers, stray = column.readable_numbers
            faults = dict.fromkeys(stray.tolist(), NOT_A_NUMBER)
        if self.blank_codes:
            numbers = np.where(np.isin(numbers, self.blank_codes), np.nan, numbers)
        return numbers, faults

    @property
    def pooled_place(self) -> int:
        """Where a label that is no level goes."""
        return self.levels.index(POOLED_LEVEL) if POOLED_LEVEL in self.levels else UNSEEN

    def _pooling(self, places: list[int]) -> Ints:
        return np.where(np.equal(places, UNSEEN), self.pooled_place, places)

    @property
    def _blank_place(self) -> int:
        return self.levels.index(BLANK_LEVEL) if BLANK_LEVEL in self.levels else BLANK

    def known_place(self, level: str) -> int:
        if (place := self.place_of(level)) == UNSEEN:
            raise OptionError(
                f"Column {quote(self.name)} has no level {quote(level)}. "
                f"{suggestion(level, self.levels)}"
            )
        return place

    def places(self, labels: Labels) -> Ints:
        """Each row's place among `levels`; else BLANK, UNREADABLE or UNSEEN."""
        blank = self._blank_place
        return self._pooling([*map(self.place_of, labels.levels), UNREADABLE, blank])[labels.codes]

    def encode(self, value: float | str) -> float:
        if self.levels:
            place = self.place_of_cell(value)
            return place if place >= 0 else self.known_place(label_of(value) or BLANK_LEVEL)
        if isinstance(value, Stated):
            return value.number
        if not isinstance(value, str):
            return np.nan if self.fill is not None and value in self.blank_codes else float(value)
        if self.fill is not None and key_of(value) in ("", BLANK_LEVEL):
            return np.nan
        raise OptionError(f"{quote(self.name)} takes a number, not {quote(value)}.")
