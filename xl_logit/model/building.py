"""Builds a model from cases. Every choice is made here, so that each fold makes it afresh."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.data.cases import Cases
from xl_logit.data.design import Design, design_for
from xl_logit.data.selection import Selection
from xl_logit.stats.fit import Fit
from xl_logit.stats.logistic import fit_logistic
from xl_logit.terms.equation import Equation


@dataclass(frozen=True)
class Recipe:
    """What is settled before any case is seen."""

    selection: Selection
    firth: bool


@dataclass(frozen=True)
class Built:
    recipe: Recipe
    cases: Cases
    design: Design
    fit: Fit

    @cached_property
    def equation(self) -> Equation:
        coefficients = np.zeros(len(self.design.terms))
        coefficients[self.design.candidates] = self.fit.coefficients
        return Equation(self.design.encoding, coefficients)

    @property
    def recipe_for_folds(self) -> Recipe:
        """With this model's references and method, neither of which can flatter it."""
        references = {n: c.levels[0] for n, c in self.equation.inputs.items() if c.levels}
        selection = replace(self.recipe.selection, references=references)
        return replace(self.recipe, selection=selection, firth=self.fit.firth)

    def log_odds_of(self, others: Cases) -> Floats:
        values = self.design.values_for(self.recipe.selection, others)
        return self.equation.log_odds(values, len(others))


def build_model(recipe: Recipe, cases: Cases) -> Built:
    design = design_for(recipe.selection, cases)
    fit = fit_logistic(design.columns(), cases.actual, cases.weights, firth=recipe.firth)
    return Built(recipe, cases, design, fit)
