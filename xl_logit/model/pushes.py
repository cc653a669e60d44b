"""How far some predictors move each row's log-odds from the average case's."""

import math
from collections.abc import Collection, Iterable, Mapping

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.terms.encoding import Encoding, Values
from xl_logit.terms.equation import Equation
from xl_logit.terms.parts import Part

# The average case: the mean of each part, by its name.
Means = Mapping[str, float]


def part_means(encoding: Encoding, values: Values, weights: Floats | None) -> Means:
    return {
        part.name: float(np.average(encoding.part_values(part, values), weights=weights))
        for part in encoding.parts
    }


def mean_of(parts: Iterable[Part], means: Means) -> float:
    return math.prod(means[part.name] for part in parts)


def push_of(names: Collection[str], equation: Equation, means: Means, values: Values) -> Floats:
    """Each row's log-odds, less what they would be with these predictors at their average."""
    encoding = equation.encoding
    push = np.zeros(len(values[next(iter(names))]))
    for term, coefficient in zip(equation.terms, equation.coefficients, strict=True):
        if coefficient and (own := [part for part in term.parts if part.column in names]):
            others = [part for part in term.parts if part.column not in names]
            with np.errstate(invalid="ignore", over="ignore"):
                gap = encoding.product(own, values) - mean_of(own, means)
                push += coefficient * gap * encoding.product(others, values)
    return push
