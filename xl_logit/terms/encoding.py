"""Turns columns into the values of terms. Fitting and scoring go through the same code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from xl_logit.arrays import Array, Floats, Ints
from xl_logit.errors import OptionError
from xl_logit.reading.cells import BLANK_LEVEL, NO, YES, answer_of, key_of, label_of, value_key
from xl_logit.reading.column import BLANK, UNREADABLE, Labels
from xl_logit.terms.term import Part, Term
from xl_logit.wording import quote, suggestion

# For each column: its numbers (NaN where blank), or each row's place among its levels.
Values = Mapping[str, Array]
# One imagined row: a number or a level for each column.
Case = Mapping[str, float | str]
UNSEEN = -3


@dataclass(frozen=True)
class Input:
    """A column as a model reads it: a category if it has `levels`, else a number."""

    name: str
    levels: tuple[str, ...] = ()
    fill: float | None = None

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


@dataclass(frozen=True)
class Encoding:
    """The terms alone fix how a model reads data: which columns, which levels, which fills."""

    terms: Sequence[Term]

    @cached_property
    def inputs(self) -> dict[str, Input]:
        parts: dict[str, list[Part]] = {}
        for term in self.terms:
            for part in term.parts:
                parts.setdefault(part.column, []).append(part)
        return {name: _input(name, uses) for name, uses in parts.items()}

    def part_values(self, part: Part, values: Values) -> Array:
        column = self.inputs[part.column]
        if part.level is not None:
            return values[part.column] == column.place_of(part.level)
        if part.fill is not None:
            return np.isnan(values[part.column])
        return part.apply(self.filled(part.column, values))

    def filled(self, name: str, values: Values) -> Floats:
        fill = self.inputs[name].fill
        return (
            values[name] if fill is None else np.where(np.isnan(values[name]), fill, values[name])
        )

    def product(self, parts: Sequence[Part], values: Values) -> Array:
        """A term's value in each row: booleans for an indicator, and a lone 1 for the intercept."""
        if not parts:
            return np.ones(1)
        with np.errstate(all="ignore"):
            return reduce(np.multiply, (self.part_values(part, values) for part in parts))

    def values_of(self, case: Case) -> Values:
        """One case as one row. A column that is not given is 0, or the first of its levels."""
        return {
            name: np.array([column.encode(case[name]) if name in case else 0.0])
            for name, column in self.inputs.items()
        }

    def row(self, case: Case) -> Floats:
        """Each term's value for one case."""
        values = self.values_of(case)
        return np.array([self.product(term.parts, values)[0] for term in self.terms], float)

    def difference(self, case: Case, name: str, start: float | str, end: float | str) -> Floats:
        """How each term's value changes when one column of the case goes from `start` to `end`."""
        before, after = (self.values_of({**case, name: value}) for value in (start, end))
        change = np.zeros(len(self.terms))
        for place, term in enumerate(self.terms):
            if name in term.columns:
                change[place] = self.product(term.parts, after)[0]
                change[place] -= self.product(term.parts, before)[0]
        return change


def _input(name: str, parts: list[Part]) -> Input:
    levels = {key_of(part.level): part.level for part in parts if part.level is not None}
    if levels and any(part.level is None for part in parts):
        raise OptionError(
            f"The terms use {quote(name)} both as a number and as a category. "
            f"Write it as {name} throughout, or as {name}[level] throughout."
        )
    fill = next((part.fill for part in parts if part.fill is not None), None)
    return Input(name, tuple(levels.values()), fill)
