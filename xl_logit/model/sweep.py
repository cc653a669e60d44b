"""One predictor swept over a list of values, on the three scales."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from xl_logit.arrays import Floats
from xl_logit.terms.encoding import Case
from xl_logit.terms.equation import Equation


@dataclass(frozen=True)
class Scale:
    """Each value with its difference from, and ratio to, the one before; NaN where undefined."""

    values: Floats

    @property
    def differences(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.diff(self.values, prepend=np.nan)

    @property
    def ratios(self) -> Floats:
        before = np.append(np.nan, self.values[:-1])
        with np.errstate(invalid="ignore", over="ignore"):
            return self.values / np.where(before == 0, np.nan, before)


@dataclass(frozen=True)
class Sweep:
    log_odds: Scale
    odds: Scale
    probability: Scale

    @classmethod
    def of(cls, log_odds: Floats) -> "Sweep":
        with np.errstate(over="ignore"):
            return cls(Scale(log_odds), Scale(np.exp(log_odds)), Scale(expit(log_odds)))


def sweep(equation: Equation, name: str, values: Sequence[float | str], others: Case) -> Sweep:
    cases = ({**others, name: value} for value in values)
    found = (equation.log_odds_of(case) if equation.has_seen(case) else np.nan for case in cases)
    return Sweep.of(np.fromiter(found, float))
