"""Reference distributions for tests and limits, from `scipy.special`, which imports quickly."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, ndtr, ndtri

from xl_logit.arrays import Flags, Floats


@dataclass(frozen=True)
class ChiSquareTest:
    """With no degrees of freedom there is nothing to test, and the p-value is NaN."""

    chi_square: float
    degrees_of_freedom: int

    @property
    def p_value(self) -> float:
        return chi_square_p(self.chi_square, self.degrees_of_freedom)

    def deflated(self, factor: float) -> "ChiSquareTest":
        return ChiSquareTest(self.chi_square / factor, self.degrees_of_freedom)


def critical_z(confidence: float) -> float:
    """The number of standard errors either side of an estimate: 1.96 at 0.95."""
    return float(ndtri(0.5 + confidence / 2))


def two_sided_p(z: float) -> float:
    return float(2 * ndtr(-abs(z)))


def chi_square_p(statistic: float, degrees_of_freedom: int) -> float:
    return float(chdtrc(degrees_of_freedom, statistic)) if degrees_of_freedom > 0 else math.nan


def discoveries(p_values: Floats, rate: float) -> Flags:
    """Which of many tests pass, with this share expected to be false (Benjamini and Hochberg)."""
    ordered = np.sort(p_values)
    passing = ordered[ordered <= rate * np.arange(1, len(ordered) + 1) / len(ordered)]
    return p_values <= passing.max(initial=-1)


def ratio(numerator: float, denominator: float) -> float:
    """A quotient that is undefined (NaN), never 0, when there is nothing to divide by."""
    return float(numerator / denominator) if denominator else math.nan
