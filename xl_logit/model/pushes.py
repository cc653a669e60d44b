"""How far some predictors move each row's log-odds from the average case's."""

import math
from collections.abc import Collection, Iterable, Mapping

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.terms.encoding import Encoding, Values
from xl_logit.terms.equation import Equation
from xl_logit.terms.parts import Level, Part

# The average case: the mean of each part, by its name.
Means = Mapping[str, float]


def part_means(encoding: Encoding, values: Values, weights: Floats | None) -> Means:
    means, shares = {}, {}
    for part in encoding.parts:
        if not isinstance(part, Level):
            means[part.name] = float(
                np.average(encoding.part_values(part, values), weights=weights)
            )
            continue
        read = encoding.inputs[part.column]
        if read.name not in shares:  # One pass serves all its levels.
            counts = np.bincount(values[read.name], weights, len(read.levels))
            shares[read.name] = counts / counts.sum()
        means[part.name] = float(shares[read.name][read.place_of(part.level)])
    return means


def mean_of(parts: Iterable[Part], means: Means) -> float:
    return math.prod(means[part.name] for part in parts)


def push_of(names: Collection[str], equation: Equation, means: Means, values: Values) -> Floats:
    """Each row's log-odds, less what they would be with these predictors at their average."""
    encoding, whole = equation.encoding, {}
    push = np.zeros(len(values[next(iter(names))]))
    for place, coefficient in enumerate(equation.coefficients.tolist()):
        parts = encoding.terms[place].parts
        if not coefficient or not (own := [part for part in parts if part.column in names]):
            continue
        if others := [part for part in parts if part.column not in names]:
            with np.errstate(invalid="ignore", over="ignore"):
                gap = encoding.product(own, values) - mean_of(own, means)
                push += coefficient * gap * encoding.product(others, values)
        else:
            whole[place] = coefficient
    average = sum(size * mean_of(encoding.terms[at].parts, means) for at, size in whole.items())
    with np.errstate(invalid="ignore"):
        return push + (encoding.weighted_sum(whole, values) - average)
