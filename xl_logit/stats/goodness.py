"""Deviance, information criteria and pseudo-R², all counted over single cases."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from xl_logit.arrays import Floats


@dataclass(frozen=True)
class Goodness:
    """`terms` counts the estimated terms, the intercept among them.

    AIC and BIC need a true likelihood, so they are NaN unless the cases are `independent`.
    """

    log_likelihood: float
    cases: float
    events: float
    terms: int
    independent: bool = True

    @property
    def deviance(self) -> float:
        return -2 * self.log_likelihood

    @property
    def null_deviance(self) -> float:
        return -2 * saturated_log_likelihood(np.array([self.events]), np.array([self.cases]))

    @property
    def aic(self) -> float:
        return self.deviance + 2 * self.terms if self.independent else math.nan

    @property
    def bic(self) -> float:
        return self.deviance + math.log(self.cases) * self.terms if self.independent else math.nan

    @property
    def mcfadden(self) -> float:
        return 1 - self.deviance / self.null_deviance

    @property
    def nagelkerke(self) -> float:
        """Cox and Snell's R² over the most that it could be (Nagelkerke 1991)."""
        gain = math.expm1((self.deviance - self.null_deviance) / self.cases)
        return gain / math.expm1(-self.null_deviance / self.cases)


def saturated_log_likelihood(events: Floats, cases: Floats) -> float:
    """The log-likelihood when each group is given its own event rate."""
    return float((xlogy(events, events / cases) + xlogy(cases - events, 1 - events / cases)).sum())
