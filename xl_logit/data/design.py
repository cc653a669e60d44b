"""Spreads a model's effects into terms, one for each level, and freezes the encoding."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from xl_logit.arrays import Array, Floats
from xl_logit.data.cases import Cases
from xl_logit.data.level_order import natural_order
from xl_logit.data.selection import Selection
from xl_logit.data.splits import pooled, with_edges
from xl_logit.errors import LimitError, OptionError
from xl_logit.limits import MAX_LEVELS, MAX_MODEL_CELLS, MAX_POOLED_LEVELS, MAX_TERMS
from xl_logit.reading.cells import BLANK_LEVEL, POOLED_LEVEL, label_of
from xl_logit.reading.column import BLANK, Column, Labels
from xl_logit.stats.categories import Columns, Indicator
from xl_logit.stats.describe import quantiles
from xl_logit.terms.calls import Split
from xl_logit.terms.encoding import Encoding, Values
from xl_logit.terms.inputs import UNSEEN, Input
from xl_logit.terms.parts import Band, Blank, Level, Part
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

    def by_term(self, coefficients: Floats) -> Floats:
        """Every term's coefficient, from those of the intercept and `columns`."""
        spread = np.zeros(len(self.terms))
        spread[self.candidates] = coefficients
        return spread

    def columns(self) -> Columns:
        """The values of each candidate after the intercept."""
        return [self.column(self.terms[place]) for place in self.candidates[1:]]

    def column(self, term: Term) -> Array | Indicator:
        match term.parts:
            case (Level(name, level),):
                return Indicator(self.values[name], self.encoding.inputs[name].place_of(level))
        return self.encoding.product(term.parts, self.values)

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
    inputs, values = read_columns(selection, cases)
    parts = dict.fromkeys(part for effect in selection.effects for part in effect.parts)
    work_out(parts, inputs, values)
    chosen: dict[Part, Part] = {
        part: with_edges(part, values[part.column], cases)
        for part in parts
        if isinstance(part, Split) and not part.edges
    }
    kinds = {part: _kinds(chosen.get(part, part), inputs[part.column]) for part in parts}
    return _spread(selection.effects, kinds, inputs, values)


def work_out(parts: Iterable[Part], inputs: dict[str, Input], values: dict[str, Array]) -> None:
    """Adds the columns that are derived from the table's own."""
    for part in parts:
        if part.derived:
            inputs[part.column] = Input(part.column)
            values[part.column] = part.derived.of(lambda name: inputs[name].filled(values[name]))


def read_columns(
    selection: Selection, cases: Cases, *, pooling: bool = False
) -> tuple[dict[str, Input], dict[str, Array]]:
    """With `pooling`, a category may have many more levels, and ends in one for new labels."""
    inputs: dict[str, Input] = {}
    values: dict[str, Array] = {}
    for column in selection.columns:
        name = column.name
        if name in selection.categorical:
            inputs[name], values[name] = read_category(
                column, cases, selection.references.get(name), as_seen=selection.levels_as_seen
            )
            if name in selection.pooled and not pooling:
                kept = selection.pooled[name]
                inputs[name], values[name] = pooled(inputs[name], values[name], cases, kept)
            if pooling and POOLED_LEVEL not in (levels := inputs[name].levels):
                inputs[name] = replace(inputs[name], levels=(*levels, POOLED_LEVEL))
            _check_levels(inputs[name], MAX_POOLED_LEVELS + 1 if pooling else MAX_LEVELS)
        else:
            values[name] = cases.of(column.numbers())
            inputs[name] = _read_number(column, values[name], cases)
    return inputs, values


def _check_levels(read: Input, most: int) -> None:
    if len(read.levels) > most:
        raise LimitError(
            f"Column {quote(read.name)} has {len(read.levels):,} levels, and the limit is "
            f"{most}. Group its rarer values, as pool() does in a formula, or leave it out."
        )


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
    if cases.selection is not None or has_blanks:
        present = pd.unique(codes)
    first = int(np.argmax(counts[present]))
    if reference is not None:
        seen = Input(column.name, tuple(levels[code] for code in present))
        first = first if (place := seen.place_of(label_of(reference))) == UNSEEN else place
    listed = present if as_seen else present[natural_order([levels[code] for code in present])]
    order = [present[first], *listed[listed != present[first]]]
    places = np.zeros(len(levels), np.min_scalar_type(len(levels)))
    places[order] = range(len(order))
    return Input(column.name, tuple(levels[code] for code in order)), places.take(codes)


def _read_number(column: Column, numbers: Floats, cases: Cases) -> Input:
    """`numbers` are the cases' own. Any blanks among them are to read as the median."""
    if not column.blanks.any() or not (blank := np.isnan(numbers)).any():
        return Input(column.name)
    if blank.all() or column.blanks_read_as is not None:
        return Input(column.name, fill=column.blanks_read_as or 0.0)
    weights = None if cases.weights is None else cases.weights[~blank]
    median = quantiles(numbers[~blank], weights, [0.5])[0]
    # The fill is stored in a term's name, so it must survive being written as text.
    return Input(column.name, fill=float(label_of(median)))


def _kinds(part: Part, column: Input) -> Sequence[Part]:
    """The parts that one part of an effect spreads into."""
    if isinstance(part, Split):
        return part.stretches
    return [Level(part.column, level) for level in column.levels] or [part]


def _spread(
    effects: Sequence[Term],
    kinds: Mapping[Part, Sequence[Part]],
    inputs: Mapping[str, Input],
    values: Values,
) -> Design:
    """R's coding: a category loses its reference level where the effect without it is present."""
    present = {frozenset(effect.parts) for effect in (INTERCEPT, *effects)}
    terms, places = [INTERCEPT], {}
    references: set[int] = set()
    introduced: set[str] = set()
    listed: set[Part] = set()
    known: set[Term] = set()
    for effect in effects:
        start, new = len(terms), [inputs[n] for n in effect.sources if n not in introduced]
        factors = {part for part in effect.parts if isinstance(kinds[part][0], Level | Band)}
        choices = [
            kinds[part][part in factors and frozenset(effect.parts) - {part} in present :]
            for part in effect.parts
        ]
        _check_size(len(terms) - len(references) + math.prod(map(len, choices)), effect, values)
        spread = [Term(parts) for parts in product(*choices)]
        firsts = Term(tuple(kinds[part][0] for part in effect.parts))
        if firsts not in spread and factors - listed:
            # Without a row, a reference level could not be told from an unseen one.
            references.add(len(terms))
            terms.append(firsts)
        terms += spread
        if repeated := next((term for term in terms[start:] if term in known), None):
            raise OptionError(f"The formula gives {repeated.name} twice. Remove one.")
        known.update(terms[start:])
        terms += [Term((Blank(c.name, c.fill),)) for c in new if c.fill is not None]
        introduced.update(effect.sources)
        listed |= factors
        places[effect] = range(start, len(terms))
    return Design(Encoding(tuple(terms)), places, frozenset(references), values)


def _check_size(terms: int, effect: Term, values: Values) -> None:
    rows = len(values[effect.columns[0]])
    most = min(MAX_TERMS, MAX_MODEL_CELLS // rows)
    if terms > most:
        raise LimitError(
            f"With {quote(effect.name)} the model has {terms:,} terms, and the limit for "
            f"{rows:,} rows is {most}. Use fewer predictors, levels or interactions."
        )
