"""Builds a model from cases. Every choice is made here, so that each fold makes it afresh."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import log_expit

from xl_logit.arrays import Floats
from xl_logit.data.cases import Cases
from xl_logit.data.design import Design, design_for
from xl_logit.data.selection import Selection
from xl_logit.model.auto.assembly import auto_model
from xl_logit.model.auto.scorecard import scorecard_model
from xl_logit.model.stepwise import cut_down
from xl_logit.options import ModelKind
from xl_logit.stats.diagnostics import sampled_covariance
from xl_logit.stats.fit import Fit
from xl_logit.stats.intercept import prior_shift, refitted_shift
from xl_logit.stats.logistic import fit_logistic
from xl_logit.terms.equation import Equation


@dataclass(frozen=True)
class Recipe:
    """What is settled before any case is seen.

    `firth` asks for Firth's method. `separated` says that it will be needed, though not asked for.
    """

    selection: Selection
    firth: bool
    population_rate: float | None = None
    separated: bool = False
    kind: ModelKind = "plain"


@dataclass(frozen=True)
class Built:
    recipe: Recipe
    cases: Cases
    design: Design
    fit: Fit

    @cached_property
    def equation(self) -> Equation:
        coefficients = self.design.by_term(self.fit.coefficients)
        coefficients[0] += self.intercept_shift
        return Equation(self.design.encoding, coefficients)

    @cached_property
    def intercept_shift(self) -> float:
        """The equation's intercept less the fit's."""
        return self._refit + prior_shift(self.cases.rate, self.recipe.population_rate)

    @cached_property
    def sampled_covariance(self) -> Floats | None:
        """Of the fit's position, if sampling weights or clusters rule out the likelihood's."""
        sampling = self.cases.sampling
        return None if sampling is None else sampled_covariance(self.fit, sampling)

    @property
    def log_likelihood(self) -> float:
        """Of the cases as they were sampled."""
        if not self._refit:
            return self.fit.log_likelihood
        log_odds = self.fit.log_odds + self._refit
        return float(self.cases.counts @ log_expit(np.where(self.cases.actual, 1, -1) * log_odds))

    @cached_property
    def _refit(self) -> float:
        """Firth's penalty pulls probabilities towards a half, which nobody asked for."""
        if self.recipe.firth or not self.fit.firth:
            return 0.0
        return refitted_shift(self.fit.log_odds, self.cases.actual, self.cases.weights)

    @property
    def recipe_for_folds(self) -> Recipe:
        """With this model's references and method, neither of which can flatter it."""
        references = {n: c.levels[0] for n, c in self.equation.inputs.items() if c.levels}
        selection = replace(self.recipe.selection, references=references)
        return replace(self.recipe, selection=selection, separated=self.fit.firth)

    def log_odds_of(self, others: Cases) -> Floats:
        values = self.design.values_for(self.recipe.selection, others)
        return self.equation.log_odds(values, len(others))


def build_model(recipe: Recipe, cases: Cases) -> Built:
    if shrunk_model := {"auto": auto_model, "scorecard": scorecard_model}.get(recipe.kind):
        return Built(recipe, cases, *shrunk_model(recipe.selection, cases))
    selection = cut_down(recipe.selection, cases) if recipe.kind == "stepwise" else recipe.selection
    design = design_for(selection, cases)
    firth = recipe.firth or recipe.separated
    fit = fit_logistic(design.columns(), cases.actual, cases.weights, firth=firth)
    return Built(recipe, cases, design, fit)
