"""An equation as one small table for each predictor, and a list of rules for its pairs.

The log-odds are the intercept, plus a look-up in each table, plus each rule that the row meets.
That is exact for terms made of levels, blanks, bands and straight pieces.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from xl_logit.arrays import Array, Flags, Floats
from xl_logit.terms.encoding import Values
from xl_logit.terms.equation import Equation
from xl_logit.terms.inputs import Input
from xl_logit.terms.parts import Band, Blank, Level, Part, Plain, Quantity, Ramp, Stretch
from xl_logit.terms.term import Term

Weighted = Sequence[tuple[Part, float]]


@dataclass(frozen=True)
class LevelTable:
    """The log-odds that each of `read.levels` adds."""

    read: Input
    log_odds: Floats

    def at(self, places: Array) -> Floats:
        return self.log_odds.take(places.astype(np.intp), mode="clip")


@dataclass(frozen=True)
class NumberTable:
    """Row k holds from `starts[k]` to under the next start, and the first from minus infinity.

    There a number x adds `log_odds[k] + slopes[k] * (x - origins[k])`. A blank adds `blank`,
    which is NaN if the model takes none.
    """

    read: Input
    starts: Floats
    log_odds: Floats
    slopes: Floats
    blank: float

    @property
    def origins(self) -> Floats:
        """Each row's start. The first row has none, and is measured from 0."""
        return np.append(0, self.starts[1:])

    def at(self, numbers: Floats) -> Floats:
        row = np.searchsorted(self.starts, numbers, side="right") - 1
        with np.errstate(invalid="ignore", over="ignore"):
            along = self.slopes[row] * (numbers - self.origins[row])
        return np.where(np.isnan(numbers), self.blank, self.log_odds[row] + along)


@dataclass(frozen=True)
class Side:
    """One column's part in a rule. A row meets it when any of `parts` is 1.

    They are one band, one blank, or some levels. A blank is in the band that holds `read.fill`.
    """

    read: Input
    parts: tuple[Part, ...]

    def met(self, cells: Array) -> Flags:
        met: Flags = np.logical_or.reduce([part.values(cells, self.read) for part in self.parts])
        return met


@dataclass(frozen=True)
class JointRule:
    """Adds `log_odds` to the rows that meet every side."""

    sides: tuple[Side, ...]
    log_odds: float

    def at(self, values: Values) -> Floats:
        met = (side.met(values[side.read.name]) for side in self.sides)
        return self.log_odds * reduce(np.logical_and, met).astype(float)


@dataclass(frozen=True)
class Tables:
    """`predictors` has a table for each of the equation's inputs, in their order."""

    intercept: float
    predictors: dict[str, LevelTable | NumberTable]
    rules: Sequence[JointRule]

    def log_odds(self, values: Values) -> Floats:
        own = (table.at(values[name]) for name, table in self.predictors.items())
        return sum((*own, *(rule.at(values) for rule in self.rules)), np.array([self.intercept]))


def tables_of(equation: Equation) -> Tables | None:
    """None if a term has no exact table, as a logarithm or a product of numbers has not."""
    tables, rest = tables_and_rest(equation)
    return None if rest else tables


def tables_and_rest(equation: Equation) -> tuple[Tables, list[tuple[Term, float]]]:
    """The tables of the terms that have one, and the other terms with their coefficients."""
    intercept, inputs = 0.0, equation.inputs
    rest: list[tuple[Term, float]] = []
    own: dict[str, list[tuple[Part, float]]] = {name: [] for name in inputs}
    joint: list[tuple[tuple[Part, ...], float]] = []
    for term, coefficient in zip(equation.terms, equation.coefficients.tolist(), strict=True):
        allowed = (Level, Blank, Band) if term.parts[1:] else (Level, Blank, Band, Ramp, Plain)
        if not all(isinstance(part, allowed) and part.column in inputs for part in term.parts):
            rest.append((term, coefficient))
        elif not term.parts:
            intercept += coefficient
        elif not term.parts[1:]:
            own[term.parts[0].column].append((term.parts[0], coefficient))
        elif coefficient:
            joint.append((term.parts, coefficient))
    tables = {
        name: _level_table(read, own[name]) if read.levels else _number_table(read, own[name])
        for name, read in inputs.items()
    }
    rules = [
        JointRule(tuple(Side(inputs[parts[0].column], parts) for parts in sides), coefficient)
        for sides, coefficient in _merged(joint)
    ]
    return Tables(intercept, tables, rules), rest


def _level_table(read: Input, weighted: Weighted) -> LevelTable:
    log_odds = np.zeros(len(read.levels))
    for part, coefficient in weighted:
        log_odds[read.place_of(part.reading.levels[0])] += coefficient
    return LevelTable(read, log_odds)


def _number_table(read: Input, weighted: Weighted) -> NumberTable:
    curve = [(part, size) for part, size in weighted if isinstance(part, Quantity) and size]
    ends = {end for part, _ in curve if isinstance(part, Stretch) for end in (part.low, part.high)}
    starts = np.array([-math.inf, *sorted(filter(math.isfinite, ends))])
    # The first row is read somewhere inside it, and then followed to 0.
    inside = np.append(np.nextafter(starts[1], -math.inf) if len(starts) > 1 else 0, starts[1:])
    log_odds, slopes = np.zeros((2, len(starts)))
    for part, size in curve:
        log_odds += size * part.of(inside)
        slopes += size * part.slope(inside)
    log_odds[0] -= slopes[0] * inside[0]
    nothing = np.array([math.nan])
    blank = sum(size * float(part.values(nothing, read)[0]) for part, size in weighted)
    return NumberTable(read, starts, log_odds, slopes, math.nan if read.fill is None else blank)


_Sides = tuple[tuple[Part, ...], ...]


def _merged(joint: Iterable[tuple[tuple[Part, ...], float]]) -> list[tuple[_Sides, float]]:
    """Terms with one coefficient that differ only in a column's level are one rule."""
    rules: list[tuple[_Sides, float]] = [(tuple(zip(parts)), size) for parts, size in joint]
    for at in range(max((len(sides) for sides, _ in rules), default=0)):
        alike: dict[object, tuple[_Sides, float]] = {}
        for place, (sides, coefficient) in enumerate(rules):
            key: object = place
            if at < len(sides) and isinstance(sides[at][0], Level):
                key = sides[:at], sides[at][0].column, sides[at + 1 :], coefficient
            if key in alike:
                sides = (*sides[:at], alike[key][0][at] + sides[at], *sides[at + 1 :])
            alike[key] = sides, coefficient
        rules = list(alike.values())
    return rules
