"""Turns columns into the values of terms. Fitting and scoring go through the same code."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

import numpy as np

from xl_logit.arrays import Array, Floats
from xl_logit.errors import OptionError
from xl_logit.reading.notation import Notation
from xl_logit.terms.dating import Dating, pairs_columns
from xl_logit.terms.expression import CELL_LANGUAGE, Expression
from xl_logit.terms.inputs import UNSEEN, Input
from xl_logit.terms.parts import CellOf, Level, Part, Plain, Quantity
from xl_logit.terms.term import Term
from xl_logit.wording import quote

# For each column: its numbers (NaN where blank), or each row's place among its levels.
# A derived column is worked out when it is not given.
Values = Mapping[str, Array]
# One imagined row: a number or a level for each column.
Case = Mapping[str, float | str]


@dataclass(frozen=True)
class Encoding:
    """The terms fix a model's columns, levels and fills. The rest says how cells are written."""

    terms: Sequence[Term]
    notations: Mapping[str, Notation] = field(default_factory=dict)
    blank_codes: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    datings: Mapping[str, Dating] = field(default_factory=dict)

    @cached_property
    def parts(self) -> list[Part]:
        return list(dict.fromkeys(part for term in self.terms for part in term.parts))

    @cached_property
    def inputs(self) -> dict[str, Input]:
        readings: dict[str, list[Input]] = {}
        for part in self.parts:
            for read in map(Input, part.sources) if part.derived else [part.reading]:
                readings.setdefault(read.name, []).append(read)
        if both := readings.keys() & self.derived.keys():
            raise OptionError(f"{quote(min(both))} is both arithmetic and a column. Rename it.")
        return {
            name: replace(
                Input.merged(found),
                notation=self.notations.get(name),
                blank_codes=self.blank_codes.get(name, ()),
                dating=self.datings.get(name),
            )
            for name, found in readings.items()
        }

    @cached_property
    def derived(self) -> dict[str, Expression]:
        return {part.column: part.derived for part in self.parts if part.derived}

    @cached_property
    def variables(self) -> dict[str, Input]:
        """What the parts are functions of, and so what findings speak of. Rows give `inputs`."""
        names = (part.column for part in self.parts)
        return {name: self.inputs.get(name) or Input(name) for name in names}

    @property
    def transforms(self) -> list[Quantity]:
        """The parts that do something to a number, and so may be undefined or overflow."""
        quantities = (part for part in self.parts if isinstance(part, Quantity))
        return [part for part in quantities if part.derived or not isinstance(part, Plain)]

    def quantities(self, name: str) -> list[Quantity]:
        """The functions of this column's number that the terms use."""
        return list(self._quantities.get(name, ()))

    @cached_property
    def _quantities(self) -> dict[str, list[Quantity]]:
        found: dict[str, list[Quantity]] = {}
        for part in self.parts:
            if isinstance(part, Quantity):
                found.setdefault(part.column, []).append(part)
        return found

    def is_straight(self, name: str) -> bool:
        return {part.is_straight for part in self.quantities(name)} == {True}

    @cached_property
    def paired(self) -> dict[str, tuple[str, ...]]:
        """The columns that could be dates, each with the pair that it is in."""
        nodes = (node for tree in self.derived.values() for node in tree.nodes)
        return {name: n.columns for n in filter(pairs_columns, nodes) for name in n.columns}

    def fed_by(self, name: str) -> list[str]:
        """The derived columns that this one goes into."""
        return [each for each, tree in self.derived.items() if name in tree.columns]

    def partners(self, name: str) -> list[str]:
        """The columns that this one interacts with."""
        shared = (column for term in self.terms if name in term.columns for column in term.columns)
        return [column for column in dict.fromkeys(shared) if column != name]

    def part_values(self, part: Part, values: Values) -> Array:
        return part.values(self._cells(part.column, values), self.variables[part.column])

    def completed(self, values: Values) -> Values:
        """With the derived columns too."""
        return {**values, **{name: self._cells(name, values) for name in self.derived}}

    def _cells(self, name: str, values: Values) -> Array:
        if name in values:
            return values[name]
        return self.derived[name].of(lambda source: self.filled(source, values))

    def formula(self, part: Part, cell_of: Callable[[str], CellOf]) -> str:
        """The twin of `part_values`. `cell_of` gives the cell of each of the part's sources."""
        if part.derived is None or not isinstance(part, Quantity):
            return part.formula(cell_of(part.column), self.inputs[part.column])
        number = part.derived.spelt(CELL_LANGUAGE, lambda name: self.formula(Plain(name), cell_of))
        return part.formula_of(number)

    def filled(self, name: str, values: Values) -> Floats:
        return self.inputs[name].filled(values[name]) if name in self.inputs else values[name]

    def product(self, parts: Sequence[Part], values: Values) -> Array:
        """A term's value in each row: booleans for an indicator, and a lone 1 for the intercept."""
        if not parts:
            return np.ones(1)
        with np.errstate(all="ignore"):
            return reduce(np.multiply, (self.part_values(part, values) for part in parts))

    def weighted_sum(self, weights: Mapping[int, float], values: Values) -> Floats:
        """Of the terms at these places, in their order, so that equal rows tie as in a worksheet.

        A category's levels are looked up in one step, as it may have thousands.
        """
        lookups: dict[str, Floats] = {}
        steps: list[tuple[str | Term, float]] = []
        for place, weight in weights.items():
            match self.terms[place].parts:
                case (Level(name, level),):
                    if name not in lookups:  # Codes under 0 find the zeros at the end.
                        lookups[name] = np.zeros(len(self.inputs[name].levels) - UNSEEN)
                        steps.append((name, 1))
                    lookups[name][self.inputs[name].place_of(level)] = weight
                case _ if weight:
                    steps.append((self.terms[place], weight))
        total = np.zeros(max(map(len, values.values()), default=1))
        with np.errstate(invalid="ignore", over="ignore"):
            for step, weight in steps:
                if isinstance(step, str):
                    codes = np.nan_to_num(values[step], nan=UNSEEN)
                    total += lookups[step].take(codes.astype(np.intp, copy=False))
                else:
                    total += weight * self.product(step.parts, values)
        return total

    def values_of(self, case: Case, only: Collection[str] | None = None) -> Values:
        """One case as one row. A column that is not given is 0, or the first of its levels."""
        return {
            name: np.array([column.encode(case[name]) if name in case else 0.0])
            for name, column in (self.inputs | self.variables).items()
            if (name in case or name in self.inputs) and (only is None or name in only)
        }

    def row(self, case: Case) -> Floats:
        """Each term's value for one case."""
        values = self.values_of(case)
        return np.array([self.product(term.parts, values)[0] for term in self.terms], float)

    def difference(self, case: Case, name: str, start: float | str, end: float | str) -> Floats:
        """How each term's value changes when one column of the case goes from `start` to `end`."""
        change = np.zeros(len(self.terms))
        for value, sign in ((end, 1), (start, -1)):
            places = self.places_at(name, value)
            read = {column for place in places for column in self.terms[place].columns}
            values = self.values_of({**case, name: value}, only=read if not self.derived else None)
            for place in places:
                change[place] += sign * self.product(self.terms[place].parts, values)[0]
        return change

    def places_at(self, name: str, value: float | str) -> list[int]:
        """Of a column's terms, but for those of other levels, which this value makes 0."""
        by_level, read = self._places[name], self.variables[name]
        return [*by_level.get(None, ()), *by_level.get(read.encode(value), ())]

    @cached_property
    def _places(self) -> dict[str, dict[float | None, list[int]]]:
        found: dict[str, dict[float | None, list[int]]] = {}
        for place, term in enumerate(self.terms):
            levels = {part.column: part.level for part in term.parts if isinstance(part, Level)}
            for name in term.columns:
                level = self.variables[name].place_of(levels[name]) if name in levels else None
                found.setdefault(name, {}).setdefault(level, []).append(place)
        return found
