"""Spreads a model's effects into terms, one for each level, and freezes the encoding."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from xl_logit.arrays import Array, Floats
from xl_logit.data.cases import Cases
from xl_logit.data.level_order import natural_order
from xl_logit.data.selection import Selection
from xl_logit.errors import LimitError
from xl_logit.limits import MAX_LEVELS, MAX_MODEL_CELLS, MAX_TERMS
from xl_logit.reading.cells import BLANK_LEVEL, label_of
from xl_logit.reading.column import BLANK, Column, Labels
from xl_logit.stats.describe import quantiles
from xl_logit.terms.encoding import Encoding, Values
from xl_logit.terms.inputs import UNSEEN, Input
from xl_logit.terms.parts import Blank, Level, Part
from xl_logit.terms.term import INTERCEPT, Term
from xl_logit.wording import quote


@dataclass(frozen=True)
class Design:
    """`effects` maps each effect, such as Age:Plan, to the places of its terms in `terms`."""

    encoding: Encoding
    effects: Mapping[Term, Sequence[int]]
    references: frozenset[int]
    values: Values

    @property
    def terms(self) -> Sequence[Term]:
        return self.encoding.terms

    @property
    def candidates(self) -> list[int]:
        """The places of the terms to estimate: the intercept, and all but reference levels."""
        return [place for place in range(len(self.terms)) if place not in self.references]

    def columns(self) -> list[Array]:
        """The values of each candidate after the intercept."""
        return [
            self.encoding.product(self.terms[i].parts, self.values) for i in self.candidates[1:]
        ]

    def values_for(self, selection: Selection, others: Cases) -> Values:
        """A level that the design lacks adds nothing, and a blank reads as its median number."""
        values: dict[str, Array] = {}
        for column in selection.columns:
            read = self.encoding.inputs.get(column.name)
            if read is None:
                continue
            if read.levels:
                labels = column.readable_labels
                values[read.name] = read.places(Labels(others.of(labels.codes), labels.levels))
                continue
            values[read.name] = numbers = others.of(column.numbers())
            if read.fill is None and column.blanks.any():
                values[read.name] = np.nan_to_num(numbers, nan=np.median(self.values[read.name]))
        return values


def design_for(selection: Selection, cases: Cases) -> Design:
    inputs: dict[str, Input] = {}
    values: dict[str, Array] = {}
    for column in selection.columns:
        name = column.name
        if name in selection.categorical:
            inputs[name], values[name] = read_category(
                column, cases, selection.references.get(name), as_seen=selection.levels_as_seen
            )
        else:
            values[name] = cases.of(column.numbers())
            inputs[name] = _read_number(column, values[name], cases)
    return _spread(selection.effects, inputs, values)


def read_category(
    column: Column, cases: Cases, reference: object = None, *, as_seen: bool = False
) -> tuple[Input, Array]:
    """The levels among the cases, and each case's place among them.

    `reference` comes first if the cases have it, and else the commonest. The rest follow in their
    natural order.
    """
    labels = column.labels()
    codes = cases.of(labels.codes)
    levels = labels.levels
    if has_blanks := column.blanks.any():
        levels = levels if BLANK_LEVEL in levels else (*levels, BLANK_LEVEL)
        codes = np.where(codes == BLANK, levels.index(BLANK_LEVEL), codes)
    counts = np.bincount(codes, cases.weights, len(levels))
    present = np.flatnonzero(counts)
    if len(present) > MAX_LEVELS:
        raise LimitError(
            f"Column {quote(column.name)} has {len(present):,} levels, and the limit is "
            f"{MAX_LEVELS}. Group its rarer values, or leave it out."
        )
    if cases.selection is not None or has_blanks:
        present = pd.unique(codes)
    first = int(np.argmax(counts[present]))
    if reference is not None:
        seen = Input(column.name, tuple(levels[code] for code in present))
        first = first if (place := seen.place_of(label_of(reference))) == UNSEEN else place
    listed = present if as_seen else present[natural_order([levels[code] for code in present])]
    order = [present[first], *listed[listed != present[first]]]
    places = np.zeros(len(levels), np.uint8)
    places[order] = range(len(order))
    return Input(column.name, tuple(levels[code] for code in order)), places.take(codes)


def _read_number(column: Column, numbers: Floats, cases: Cases) -> Input:
    """`numbers` are the cases' own. Any blanks among them are to read as the median."""
    if not column.blanks.any() or not (blank := np.isnan(numbers)).any():
        return Input(column.name)
    if blank.all():
        return Input(column.name, fill=0.0)
    weights = None if cases.weights is None else cases.weights[~blank]
    median = quantiles(numbers[~blank], weights, [0.5])[0]
    # The fill is stored in a term's name, so it must survive being written as text.
    return Input(column.name, fill=float(label_of(median)))


def _spread(effects: Sequence[Term], inputs: Mapping[str, Input], values: Values) -> Design:
    """R's coding: a category loses its reference level where the effect without it is present."""
    present = {frozenset(effect.parts) for effect in (INTERCEPT, *effects)}
    terms, places = [INTERCEPT], {}
    references: set[int] = set()
    introduced: set[str] = set()
    for effect in effects:
        start, new = len(terms), [inputs[n] for n in effect.columns if n not in introduced]
        choices = [_choices(part, effect, inputs[part.column], present) for part in effect.parts]
        _check_size(len(terms) - len(references) + math.prod(map(len, choices)), effect, values)
        spread = [Term(parts) for parts in product(*choices)]
        firsts = Term(tuple(_first(part, inputs[part.column]) for part in effect.parts))
        if firsts not in spread and any(column.levels for column in new):
            # Without a row, a reference level could not be told from an unseen one.
            references.add(len(terms))
            terms.append(firsts)
        terms += spread
        terms += [Term((Blank(c.name, c.fill),)) for c in new if c.fill is not None]
        introduced.update(effect.columns)
        places[effect] = range(start, len(terms))
    return Design(Encoding(tuple(terms)), places, frozenset(references), values)


def _choices(part: Part, effect: Term, column: Input, present: set[frozenset[Part]]) -> list[Part]:
    if not column.levels:
        return [part]
    contrasted = frozenset(effect.parts) - {part} in present
    return [Level(part.column, level) for level in column.levels[contrasted:]]


def _first(part: Part, column: Input) -> Part:
    return Level(part.column, column.levels[0]) if column.levels else part


def _check_size(terms: int, effect: Term, values: Values) -> None:
    rows = len(values[effect.columns[0]])
    most = min(MAX_TERMS, MAX_MODEL_CELLS // rows)
    if terms > most:
        raise LimitError(
            f"With {quote(effect.name)} the model has {terms:,} terms, and the limit for "
            f"{rows:,} rows is {most}. Use fewer predictors, levels or interactions."
        )
