"""A design in which several terms may share a coefficient, as pooled levels do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from xl_logit.arrays import Array, Floats
from xl_logit.data.design import Design
from xl_logit.terms.encoding import Encoding, Values
from xl_logit.terms.inputs import Input
from xl_logit.terms.parts import Blank, Level, Plain
from xl_logit.terms.term import INTERCEPT, Term

_MOST_CELLS_HELD = 20_000_000


@dataclass(frozen=True)
class TiedDesign(Design):
    """`free` has the places of the terms that each coefficient after the intercept multiplies."""

    free: Sequence[Sequence[int]]

    @cached_property
    def to_terms(self) -> Floats:
        spread = np.zeros((len(self.terms), len(self.free) + 1))
        for column, places in enumerate([[0], *self.free]):
            spread[places, column] = 1
        return spread

    def by_term(self, coefficients: Floats) -> Floats:
        return self.to_terms @ coefficients

    def columns(self) -> list[Any]:
        sums = [_Sum(self.encoding, places, self.values) for places in self.free]
        cells = len(sums) * max(map(len, self.values.values()), default=0)
        return sums if cells > _MOST_CELLS_HELD else [column[:] for column in sums]


@dataclass(frozen=True)
class _Sum:
    """A column that is worked out for a block of rows at a time."""

    encoding: Encoding
    places: Sequence[int]
    values: Values

    def __getitem__(self, rows: Any) -> Array:
        terms = [self.encoding.terms[place] for place in self.places]
        values = {name: self.values[name][rows] for name in terms[0].columns}
        if len(terms) == 1:
            return self.encoding.product(terms[0].parts, values)
        return self.encoding.weighted_sum(dict.fromkeys(self.places, 1.0), values)


def tied_design(
    free: Sequence[Sequence[Term]],
    inputs: Mapping[str, Input],
    values: Values,
    at_zero: Sequence[Term] = (),
) -> TiedDesign:
    """Every level and blank of a column in use gets a row, so that none is taken for new."""
    order = {name: place for place, name in enumerate(inputs)}
    free = [
        [Term(tuple(sorted(term.parts, key=lambda part: order[part.column]))) for term in terms]
        for terms in free
    ]
    by_columns: dict[tuple[str, ...], dict[Term, None]] = {}
    for term in sorted(chain(at_zero, *free), key=_rising):
        by_columns.setdefault(term.columns, {})[term] = None
    for name in {name for columns in by_columns for name in columns}:
        read = inputs[name]
        levels = dict.fromkeys(Term((Level(name, level),)) for level in read.levels)
        blank = {} if read.fill is None else {Term((Blank(name, read.fill),)): None}
        by_columns[name,] = levels | by_columns.get((name,), {}) | blank
    derived = Encoding([*at_zero, *chain(*free)]).derived
    terms, effects = [INTERCEPT], {}
    for columns in sorted(by_columns, key=lambda names: (len(names), *map(order.get, names))):
        effect = Term(tuple(Plain(name, derived=derived.get(name)) for name in columns))
        effects[effect] = range(len(terms), len(terms) + len(by_columns[columns]))
        terms += by_columns[columns]
    place_of = {term: place for place, term in enumerate(terms)}
    places = [[place_of[term] for term in own] for own in free]
    spare = frozenset(range(1, len(terms))).difference(*places)
    encoding = Encoding(tuple(terms))
    used = {name: values[name] for name in encoding.inputs | encoding.variables}
    return TiedDesign(encoding, effects, spare, used, places)


def _rising(term: Term) -> list[tuple[float, ...]]:
    return [part.position for part in term.parts]
