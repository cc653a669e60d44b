"""What each predictor looks like in the rows that were fitted."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from xl_logit.arrays import Array, Floats, Ints
from xl_logit.data.cases import Cases
from xl_logit.stats.describe import quantiles, standard_deviation
from xl_logit.terms.encoding import Encoding
from xl_logit.terms.expression import settled
from xl_logit.terms.inputs import Input, Stated
from xl_logit.terms.parts import Band

WHOLE_STEP_BELOW = 100


@dataclass(frozen=True)
class Predictor:
    """A category has `levels`, the reference first. The numeric fields are NaN for it.

    `typical` is the reference level or the median. `stated_values` are those at which another
    predictor's effect is given: every level, both values of an indicator, or else the quartiles.
    A number that the model sees only in bands has their `edges`, and states each band.
    `wide_step` is for a plot, where an effect over `step` may be too small to see.
    """

    name: str
    levels: tuple[str, ...]
    typical: float | str
    stated_values: tuple[float | str, ...]
    minimum: float = math.nan
    maximum: float = math.nan
    step: float = math.nan
    two_valued: bool = False
    edges: tuple[float, ...] = ()
    wide_step: float = math.nan

    @property
    def discrete(self) -> bool:
        return bool(self.levels or self.edges) or self.two_valued

    def places(self, values: Array) -> Ints:
        """Of a discrete one's values among those stated. Blank numbers come after them."""
        if self.levels:
            return values
        if self.edges:
            return np.searchsorted([*self.edges, math.inf], settled(values), side="right")
        return np.searchsorted(self.stated_values, values)


def in_bands(predictor: Predictor, encoding: Encoding) -> Predictor:
    """As the model sees it, if that is in bands, or as true or false."""
    parts, tree = encoding.quantities(predictor.name), encoding.derived.get(predictor.name)
    if tree and tree.is_test:
        edges, stated = [1.0], [Stated.at(0, "false"), Stated.at(1, "true")]
    elif parts and (bands := [part for part in parts if isinstance(part, Band)]) == parts:
        ends = sorted({-math.inf, math.inf, *(end for b in bands for end in (b.low, b.high))})
        edges = ends[1:-1]
        stated = [
            Stated.at(low if low > -math.inf else predictor.minimum, Band("", low, high).span)
            for low, high in pairwise(ends)
        ]
    else:
        return predictor
    return replace(predictor, stated_values=tuple(stated), edges=tuple(edges))


def describe_predictor(column: Input, values: Array, cases: Cases) -> Predictor:
    if column.levels:
        return Predictor(column.name, column.levels, column.levels[0], column.levels)
    present = ~np.isnan(values)
    numbers = values[present]
    weights = None if cases.weights is None else cases.weights[present]
    low, *quartiles, high = quantiles(numbers, weights, [0, 0.25, 0.5, 0.75, 1])
    if low < high and ((numbers == low) | (numbers == high)).all():
        typical = high if quartiles[1] == high else low
        span = high - low
        return Predictor(
            column.name, (), typical, (low, high), low, high, span, True, wide_step=span
        )
    stated = tuple(dict.fromkeys(quartiles))
    spread = standard_deviation(numbers, weights)
    step = _sensible_step(numbers, spread)
    wide = max(step, _round_within(min(spread, quartiles[2] - quartiles[0] or spread)))
    return Predictor(column.name, (), quartiles[1], stated, low, high, step, wide_step=wide)


def _sensible_step(numbers: Floats, spread: float) -> float:
    """The power of ten at or below the standard deviation; 1 for small counts such as ages."""
    if not spread or (spread < WHOLE_STEP_BELOW and not (numbers % 1).any()):
        return 1.0
    return float(f"1e{math.floor(math.log10(spread))}")


def _round_within(size: float) -> float:
    """The largest of 1, 2, 5, 10, 20 and so on that is no more than this."""
    digit, power = f"{size:.9e}".split("e")
    return float(f"{max(d for d in (0, 1, 2, 5) if d <= float(digit))}e{power}")
