"""A column as a model reads it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_logit.arrays import Floats, Ints
from xl_logit.errors import OptionError
from xl_logit.reading.cells import BLANK_LEVEL, NO, YES, answer_of, key_of, label_of, value_key
from xl_logit.reading.column import BLANK, UNREADABLE, Labels
from xl_logit.wording import quote, suggestion

UNSEEN = -3


@dataclass(frozen=True)
class Input:
    """A category if it has `levels`, else a number."""

    name: str
    levels: tuple[str, ...] = ()
    fill: float | None = None

    @classmethod
    def merged(cls, readings: Sequence["Input"]) -> "Input":
        """One column as several parts read it."""
        name = readings[0].name
        levels = {key_of(level): level for read in readings for level in read.levels}
        if levels and not all(read.levels for read in readings):
            raise OptionError(
                f"The terms use {quote(name)} both as a number and as a category. "
                f"Write it as {name} throughout, or as {name}[level] throughout."
            )
        fill = next((read.fill for read in readings if read.fill is not None), None)
        return cls(name, tuple(levels.values()), fill)

    @cached_property
    def _places(self) -> dict[str, int]:
        # A level typed as 01 or 10% is also found by its value, and Yes as Y or TRUE.
        by_value = {value_key(level): place for place, level in enumerate(self.levels)}
        answers = [answer_of(level) for level in self.levels if level != BLANK_LEVEL]
        if None not in answers:
            for place, level in enumerate(self.levels):
                by_value |= dict.fromkeys(
                    {"1": YES, "0": NO}.get(answer_of(level) or "", ()), place
                )
        return by_value | {key_of(level): place for place, level in enumerate(self.levels)}

    def filled(self, numbers: Floats) -> Floats:
        return numbers if self.fill is None else np.where(np.isnan(numbers), self.fill, numbers)

    def place_of(self, level: str) -> int:
        """The level's place among `levels`, or UNSEEN."""
        place = self._places.get(key_of(level))
        return self._places.get(value_key(level), UNSEEN) if place is None else place

    def known_place(self, level: str) -> int:
        if (place := self.place_of(level)) == UNSEEN:
            raise OptionError(
                f"Column {quote(self.name)} has no level {quote(level)}. "
                f"{suggestion(level, self.levels)}"
            )
        return place

    def places(self, labels: Labels) -> Ints:
        """Each row's place among `levels`; else BLANK, UNREADABLE or UNSEEN."""
        blank = self._places.get(BLANK_LEVEL, BLANK)
        return np.array([*map(self.place_of, labels.levels), UNREADABLE, blank])[labels.codes]

    def encode(self, value: float | str) -> float:
        if self.levels:
            return self.known_place(label_of(value) or BLANK_LEVEL)
        if not isinstance(value, str):
            return float(value)
        if self.fill is not None and key_of(value) in ("", BLANK_LEVEL):
            return np.nan
        raise OptionError(f"{quote(self.name)} takes a number, not {quote(value)}.")
