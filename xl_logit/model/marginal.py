"""Average marginal effects: changes in probability, with standard errors by the delta method."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from xl_logit.arrays import Array, Floats
from xl_logit.data.cases import Cases
from xl_logit.model.estimates import Estimate, Inference, wald
from xl_logit.model.predictors import Predictor
from xl_logit.stats.categories import Indicator, categories_in
from xl_logit.terms.parts import Quantity
from xl_logit.terms.term import Term


@dataclass(frozen=True)
class MarginalEffect:
    """The mean change in probability over the cases; `estimate` is on the probability scale.

    For a level (or an indicator's higher value) it is the change from `reference`. For any other
    number, where both are None, it is the slope for one unit.
    """

    predictor: Predictor
    level: float | str | None
    reference: float | str | None
    estimate: Estimate


def marginal_effects(
    inference: Inference, predictors: Mapping[str, Predictor], cases: Cases, log_odds: Floats
) -> list[MarginalEffect]:
    averager = _Averager(inference, cases, log_odds)
    effects: list[MarginalEffect] = []
    for predictor in predictors.values():
        effects += averager.levels(predictor) if predictor.discrete else averager.slope(predictor)
    return effects


class _Averager:
    def __init__(self, inference: Inference, cases: Cases, log_odds: Floats) -> None:
        self.inference, self.log_odds = inference, log_odds
        self.design, self.encoding = inference.design, inference.design.encoding
        self.shares = cases.counts / cases.total
        self.columns = [self.design.column(term) for term in self.design.terms[1:]]
        self.categories = categories_in(self.columns)

    def levels(self, predictor: Predictor) -> Iterator[MarginalEffect]:
        own = list(self._terms_with(predictor.name))
        coefficients = {place: self.inference.coefficients[place] for place in own}
        rest = self.log_odds - self.encoding.weighted_sum(coefficients, self.design.values)
        reference, *others = predictor.stated_values
        base, base_gradient, base_terms = self._mean_at(predictor.name, reference, own, rest)
        for level in others:
            mean, gradient, terms = self._mean_at(predictor.name, level, own, rest)
            if not self.inference.redundant[list(terms - base_terms)].all():
                estimate = self._estimate(mean - base, gradient - base_gradient)
                yield MarginalEffect(predictor, level, reference, estimate)

    def slope(self, predictor: Predictor) -> Iterator[MarginalEffect]:
        slopes = {
            i: self._derivative(term, predictor.name)
            for i, term in self._terms_with(predictor.name).items()
        }
        slope = sum(self.inference.coefficients[i] * values for i, values in slopes.items())
        if not np.isfinite(slope).all() or not np.any(slope):  # sqrt has no slope at 0.
            return
        variance, bend = self._rates
        gradient = slope * self._bend_sums if np.size(slope) == 1 else self._sums(bend * slope)
        for place, values in slopes.items():
            gradient[place] += _dot(variance, values)
        yield MarginalEffect(predictor, None, None, self._estimate(_dot(variance, slope), gradient))

    @cached_property
    def _rates(self) -> tuple[Floats, Floats]:
        """Each case's share of the first and second derivatives of the mean probability."""
        probability = expit(self.log_odds)
        variance = self.shares * probability * (1 - probability)
        return variance, variance * (1 - 2 * probability)

    @cached_property
    def _bend_sums(self) -> Floats:
        return self._sums(self._rates[1])

    def _terms_with(self, name: str) -> dict[int, Term]:
        return {place: term for place, term in enumerate(self.design.terms) if name in term.columns}

    def _mean_at(
        self, name: str, value: float | str, own: list[int], rest: Floats
    ) -> tuple[float, Floats, set[int]]:
        """The mean probability if every case had this value, its gradient and the live terms."""
        values = {
            **self.design.values,
            name: np.array([self.encoding.variables[name].encode(value)]),
        }
        changed = {
            place: self.encoding.product(self.design.terms[place].parts, values)
            for place in self.encoding.places_at(name, value)
        }
        in_play = {place for place, column in changed.items() if column.any()}
        probability = expit(
            rest + sum(self.inference.coefficients[i] * changed[i] for i in in_play)
        )
        variance = self.shares * probability * (1 - probability)
        gradient = self._sums(variance)
        gradient[own] = 0
        gradient[list(changed)] = [_dot(variance, column) for column in changed.values()]
        return float(self.shares @ probability), gradient, in_play

    def _derivative(self, term: Term, name: str) -> Floats:
        values, total = self.design.values, np.zeros(1)
        for part in term.parts:
            if part.column == name and isinstance(part, Quantity):
                others = self.encoding.product([p for p in term.parts if p != part], values)
                with np.errstate(all="ignore"):
                    total = total + part.slope(self.encoding.filled(name, values)) * others
        return total

    def _sums(self, weights: Floats) -> Floats:
        """Of weight × value, for every term."""
        sums = np.full(len(self.design.terms), weights.sum())
        for place, column in enumerate(self.columns, start=1):
            if not isinstance(column, Indicator):
                sums[place] = weights @ column
        for category in self.categories:
            sums[category.places] = category.totals(weights)
        return sums

    def _estimate(self, value: float, gradient: Floats) -> Estimate:
        return wald(value, self.inference.std_error(gradient), self.inference.confidence)


def _dot(weights: Floats, values: Array | float) -> float:
    """`values` may be one number that stands for every row."""
    if np.size(values) == 1:
        return float(np.sum(values) and np.sum(values) * weights.sum())
    return float(weights @ values)
