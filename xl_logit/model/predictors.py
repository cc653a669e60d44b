"""What each predictor looks like in the rows that were fitted."""

import math
from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Array, Floats
from xl_logit.data.cases import Cases
from xl_logit.stats.describe import quantiles, standard_deviation
from xl_logit.terms.inputs import Input

WHOLE_STEP_BELOW = 100


@dataclass(frozen=True)
class Predictor:
    """A category has `levels`, the reference first. The numeric fields are NaN for it.

    `typical` is the reference level or the median. `stated_values` are those at which another
    predictor's effect is given: every level, both values of an indicator, or else the quartiles.
    """

    name: str
    levels: tuple[str, ...]
    typical: float | str
    stated_values: tuple[float | str, ...]
    minimum: float = math.nan
    maximum: float = math.nan
    step: float = math.nan
    two_valued: bool = False

    @property
    def discrete(self) -> bool:
        return bool(self.levels) or self.two_valued


def describe_predictor(column: Input, values: Array, cases: Cases) -> Predictor:
    if column.levels:
        return Predictor(column.name, column.levels, column.levels[0], column.levels)
    present = ~np.isnan(values)
    numbers = values[present]
    weights = None if cases.weights is None else cases.weights[present]
    low, *quartiles, high = quantiles(numbers, weights, [0, 0.25, 0.5, 0.75, 1])
    if low < high and ((numbers == low) | (numbers == high)).all():
        typical = high if quartiles[1] == high else low
        return Predictor(column.name, (), typical, (low, high), low, high, high - low, True)
    stated = tuple(dict.fromkeys(quartiles))
    return Predictor(
        column.name, (), quartiles[1], stated, low, high, sensible_step(numbers, weights)
    )


def sensible_step(numbers: Floats, weights: Floats | None) -> float:
    """The power of ten at or below the standard deviation; 1 for small counts such as ages."""
    spread = standard_deviation(numbers, weights)
    if not spread or (spread < WHOLE_STEP_BELOW and not (numbers % 1).any()):
        return 1.0
    return float(f"1e{math.floor(math.log10(spread))}")
