"""Approximate limits for a model that was chosen and shrunk. It has no p-values."""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.data.tied_design import TiedDesign
from xl_logit.model.building import Built
from xl_logit.model.estimates import Estimate, Inference, Role, wald
from xl_logit.stats.distributions import ChiSquareTest
from xl_logit.terms.term import Term


class ShrunkInference(Inference):
    """The limits are Bayesian, with the ridge as the prior. They ignore the choosing."""

    design: TiedDesign

    def __init__(self, model: Built, confidence: float) -> None:
        super().__init__(model, "wald", confidence)
        self.intervals = "approximate"
        self._free_covariance = model.fit.covariance / model.cases.worth

    @cached_property
    def covariance(self) -> Floats:
        return self.design.to_terms @ self._free_covariance @ self.design.to_terms.T

    @property
    def estimated(self) -> list[int]:
        return self.design.candidates

    def covariance_of(self, contrasts: Floats) -> Floats:
        free = contrasts @ self.design.to_terms
        return free @ self._free_covariance @ free.T

    def std_error(self, contrast: Floats) -> float:
        used = np.flatnonzero(contrast)
        free = contrast[used] @ self.design.to_terms[used]
        return math.sqrt(max(float(free @ self._free_covariance @ free), 0))

    def estimate(self, contrast: Floats) -> Estimate:
        return self._approximate(float(contrast @ self.coefficients), self.std_error(contrast))

    def of_free(self, at: int) -> Estimate:
        """One of the fit's own coefficients, which several terms may share."""
        return self._approximate(
            self.fit.coefficients[at], math.sqrt(self._free_covariance[at, at])
        )

    def rough_test(self, names: Collection[str]) -> ChiSquareTest:
        """For judging drivers, and not for showing."""
        terms, free = self.design.terms, enumerate(self.design.free, 1)
        own = [at for at, places in free if not set(names).isdisjoint(terms[places[0]].columns)]
        sizes, covariance = self.fit.coefficients[own], self._free_covariance[np.ix_(own, own)]
        return ChiSquareTest(float(sizes @ np.linalg.solve(covariance, sizes)), len(own))

    def _role_at_zero(self, term: Term) -> Role:
        [part] = term.parts
        first = self.design.encoding.variables[part.column].levels[:1]
        return Role.REFERENCE if part.reading.levels == first != () else Role.POOLED

    def _approximate(self, value: float, std_error: float) -> Estimate:
        return replace(wald(value, std_error, self.confidence, self.intervals), p_value=math.nan)
