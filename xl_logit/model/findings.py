"""Everything that can be known of one fit. Each result is worked out when first asked for."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np
from scipy.special import expit

from xl_logit.arrays import Floats
from xl_logit.data.cases import Cases
from xl_logit.data.dataset import Dataset
from xl_logit.data.outcome import Outcome
from xl_logit.data.screening import LeftOut, Unusable
from xl_logit.data.siblings import Siblings
from xl_logit.errors import DataError
from xl_logit.model.auto.effects import MOST_LEVELS_APART
from xl_logit.model.bands import Bands, bands_of, in_pools, stated_bands
from xl_logit.model.building import Recipe, build_model
from xl_logit.model.caveats import overlapping, overlaps, reverses, stand_ins, unrelated
from xl_logit.model.combinations import unseen_combinations
from xl_logit.model.cross_validation import OutOfFold, cross_validate
from xl_logit.model.dominance import VERY_HIGH_AUC, Dominance, find_dominance
from xl_logit.model.drivers import Driver, Evidence, rank_drivers
from xl_logit.model.estimates import Inference, TermEstimate
from xl_logit.model.importance import EffectTest, Importance
from xl_logit.model.marginal import MarginalEffect, marginal_effects
from xl_logit.model.odds_ratios import Crossing, OddsRatio, crossings, odds_ratios
from xl_logit.model.overlap import Overlap
from xl_logit.model.performance import Performance, judge
from xl_logit.model.predictors import Predictor, describe_predictor, in_bands
from xl_logit.model.pushes import Means, part_means
from xl_logit.model.separation_causes import Cause, separation_causes
from xl_logit.model.shapes import PairRule, average_odds_ratios, pair_rules
from xl_logit.model.shortfall import Shortfall, find_shortfall
from xl_logit.model.shrunk_inference import ShrunkInference
from xl_logit.model.wild_values import Wild, wild_values
from xl_logit.options import Options, WeightKind
from xl_logit.reading.notation import Notation
from xl_logit.stats.calibration import tjur_r_squared
from xl_logit.stats.diagnostics import Influence, influence
from xl_logit.stats.distributions import ChiSquareTest
from xl_logit.stats.goodness import Goodness, saturated_log_likelihood
from xl_logit.stats.threads import one_blas_thread
from xl_logit.terms.encoding import Case
from xl_logit.terms.equation import Equation, Predictions
from xl_logit.terms.inputs import Input

Found = TypeVar("Found")
_NO_TEST = ChiSquareTest(math.nan, 0)


def _result(compute: Callable[[Any], Found]) -> "cached_property[Found]":
    return cached_property(one_blas_thread()(compute))


class Findings:
    def __init__(self, dataset: Dataset, options: Options) -> None:
        self.dataset, self.options = dataset, options
        recipe = Recipe(
            dataset.selection,
            options.method == "firth",
            options.population_rate,
            kind=options.model,
        )
        self.built, self.siblings = build_model(recipe, dataset.cases), Siblings(dataset, options)
        self.design, self.fit = self.built.design, self.built.fit
        self.inference = (
            ShrunkInference(self.built, options.confidence)
            if self.shrunk
            else Inference(self.built, options.intervals, options.confidence)
        )
        self._bands: dict[str, Bands] = {}

    @property
    def shrunk(self) -> bool:
        """Then tests, VIFs, AIC and BIC are not valid, and are left out."""
        return self.fit.likelihood.ridge is not None

    @property
    def left_out(self) -> dict[str, LeftOut]:
        """The columns that could not be used, and then those that were not chosen."""
        spare = dict.fromkeys(self._not_chosen, LeftOut(Unusable.NO_HELP))
        return {**self.dataset.left_out, **spare}

    @property
    def _not_chosen(self) -> list[str]:
        offered = (column.name for column in self.dataset.selection.columns)
        return [name for name in offered if name not in self.equation.inputs]

    @cached_property
    def equation(self) -> Equation:
        """The fit's, with all that it needs to read a new row and to know when not to score it."""
        fitted, selection = self.built.equation, self.dataset.selection
        used = [column for column in selection.columns if column.name in fitted.inputs]
        encoding = replace(
            fitted.encoding,
            notations={c.name: Notation.of(c) for c in used if not fitted.inputs[c.name].levels},
            blank_codes={column.name: column.blank_codes for column in used if column.blank_codes},
            datings={n: each for n, each in selection.datings.items() if n in fitted.inputs},
        )
        return replace(fitted, encoding=encoding, unseen=unseen_combinations(self.inference))

    @_result
    def wild_values(self) -> list[Wild]:
        return wild_values(self.built)

    @property
    def outcome(self) -> Outcome:
        return self.dataset.outcome

    @property
    def event(self) -> str:
        return self.outcome.event

    @property
    def method(self) -> Literal["ml", "firth", "shrinkage"]:
        return "shrinkage" if self.shrunk else "firth" if self.fit.firth else "ml"

    @property
    def confidence(self) -> float:
        return self.options.confidence

    @property
    def n(self) -> int:
        """The cases fitted: rows, or the sum of their counts or trials."""
        return int(self.dataset.cases.observed.total)

    @property
    def events(self) -> int:
        return int(self.dataset.cases.observed.events)

    @property
    def weight_kind(self) -> WeightKind | None:
        if not self.options.weights:
            return None
        return "counts" if self.dataset.cases.sampling_weights is None else "sampling"

    @cached_property
    def population(self) -> Cases:
        """The cases fitted, weighted as in the population: what rates and averages describe."""
        return self.dataset.cases.at_rate(self.options.population_rate)

    @property
    def rows_dropped(self) -> int:
        return self.dataset.dropped.rows

    @property
    def log_likelihood(self) -> float:
        return self.built.log_likelihood

    @_result
    def estimates(self) -> list[TermEstimate]:
        """One for each of the equation's terms, reference and redundant ones included."""
        return self.inference.terms

    @_result
    def predictors(self) -> dict[str, Predictor]:
        """One for each of the equation's variables."""
        design = self.design
        found = {name: self._describe(c) for name, c in self.equation.variables.items()}
        return found if self.shrunk else {n: in_bands(p, design.encoding) for n, p in found.items()}

    def described(self, name: str) -> Predictor:
        """One of the equation's inputs, as rows give it."""
        if name in self.predictors and not self.predictors[name].edges:
            return self.predictors[name]
        return self._describe(self.equation.inputs[name])

    def _describe(self, column: Input) -> Predictor:
        return describe_predictor(column, self.design.values[column.name], self.dataset.cases)

    @_result
    def log_odds(self) -> Floats:
        """For each entry of `dataset.cases`, as are `probability` and `influence`."""
        return self.equation.log_odds(self.design.values, len(self.dataset.cases))

    @_result
    def probability(self) -> Floats:
        return expit(self.log_odds)

    @_result
    def influence(self) -> Influence:
        cases = self.dataset.cases
        return influence(self.fit, cases.counts / cases.observed.counts)

    @property
    def goodness(self) -> Goodness:
        cases = self.dataset.cases
        terms, independent = (
            len(self.fit.basis.kept),
            not (self.inference.design_based or self.shrunk),
        )
        return Goodness(self.log_likelihood, self.n, cases.events, terms, independent)

    @property
    def tjur(self) -> float:
        return tjur_r_squared(self.in_sample.ranking)

    @property
    def grouped_deviance(self) -> float | None:
        """For events out of trials: the deviance from each row's own event rate."""
        if not self.outcome.counted:
            return None
        cases = self.dataset.cases
        groups = np.unique(cases.positions, return_inverse=True)[1]
        totals, events = cases.tally(groups, cases.rows)
        return 2 * (saturated_log_likelihood(events, totals) - self.log_likelihood)

    @_result
    def model_test(self) -> ChiSquareTest:
        return _NO_TEST if self.shrunk else self._importance.model_test()

    @_result
    def effect_tests(self) -> list[EffectTest]:
        return [] if self.shrunk else self._importance.effect_tests()

    @_result
    def odds_ratios(self) -> list[OddsRatio]:
        if self.shrunk:
            return average_odds_ratios(self.inference, self.predictors, self.means, self.population)
        return odds_ratios(self.inference, self.predictors)

    @_result
    def pair_rules(self) -> list[PairRule]:
        if not isinstance(self.inference, ShrunkInference):
            return []
        return pair_rules(self.inference, self.dataset.cases.observed)

    @_result
    def means(self) -> Means:
        """The average case."""
        return part_means(self.design.encoding, self.design.values, self.population.weights)

    @_result
    def crossings(self) -> list[Crossing]:
        return [] if self.shrunk else crossings(self.equation, self.predictors)

    @_result
    def marginal_effects(self) -> list[MarginalEffect]:
        if self.shrunk:
            return []
        return marginal_effects(self.inference, self.predictors, self.population, self.log_odds)

    @_result
    def overlapping(self) -> dict[str, float]:
        """The predictors with a VIF per term above 10, worst first."""
        return {} if self.shrunk else overlapping(self.design, self._importance.vifs)

    @_result
    def overlaps(self) -> dict[str, tuple[str, ...]]:
        """The predictors whose odds ratios cannot be read alone, with those that they overlap."""
        if self.shrunk or unrelated(self._importance.vifs, self.inference):
            return {}
        return overlaps(self._overlap.members, self.equation, self.overlapping)

    @_result
    def evidence(self) -> Evidence:
        if isinstance(self.inference, ShrunkInference):
            rough = self.inference.rough_test
            tests = {group.names: rough(group.names) for group in self._overlap.groups}
            return self._after_choosing(
                Evidence(rough(self.equation.variables), tests, self.confidence)
            )
        groups = [group.names for group in self._overlap.groups]
        each = self._importance.columns_tests((n, stand_ins(n, self.inference)) for n in groups)
        tests = {n: t.deflated(self.siblings.inflation) for n, t in zip(groups, each, strict=True)}
        found = Evidence(self.model_test.deflated(self.siblings.inflation), tests, self.confidence)
        if self.options.model != "stepwise":
            return found
        return self._after_choosing(replace(found, rejected=len(self._not_chosen)))

    @_result
    def drivers(self) -> list[Driver]:
        """One for each group of overlapping predictors. Those that lead come first."""
        return rank_drivers(self._overlap.groups, self.bands, self.evidence)

    @property
    def strongest_first(self) -> list[str]:
        """Every predictor: the drivers that lead, then their partners, then the rest."""
        leaders = [driver.name for driver in self.drivers if driver.leads]
        return list(dict.fromkeys([*leaders, *(n for d in self.drivers for n in d.names)]))

    def bands(self, name: str) -> Bands:
        """A predictor's plain event rates."""
        if name not in self._bands:
            self._bands[name] = self._banded(name)
        return self._bands[name]

    def _banded(self, name: str) -> Bands:
        column, values = self.equation.variables[name], self.design.values[name]
        if self.predictors[name].edges:
            return stated_bands(self.predictors[name], values, self.population)
        if not self.shrunk or len(column.levels) <= MOST_LEVELS_APART + 1:
            return bands_of(column, values, self.population)
        own = zip(self.equation.terms, self.equation.coefficients, strict=True)
        effects = np.array([size for term, size in own if term.columns == (name,)])
        return in_pools(column, values, self.population, effects)

    @_result
    def reversals(self) -> list[OddsRatio]:
        """Odds ratios that point against their predictor's direction when taken alone."""
        dataset = self.dataset
        return [
            ratio
            for ratio in self.odds_ratios
            if not self.shrunk
            and (ratio.estimate.clear or ratio.predictor.name in self.overlaps)
            and reverses(ratio, self.design, dataset.cases, self.confidence)
        ]

    def cases_with(self, group: Case) -> Cases:
        """The cases seen that have exactly these values."""
        matching = np.ones(len(self.dataset.cases), bool)
        for name, value in group.items():
            predictor, values = self.predictors[name], self.design.values[name]
            if predictor.edges and value in predictor.stated_values:
                matching &= predictor.places(values) == predictor.stated_values.index(value)
                continue
            wanted = self.equation.variables[name].encode(value)
            matching &= np.isnan(values) if np.isnan(wanted) else values == wanted
        return self.dataset.cases.observed.where(matching)

    @_result
    def separation_causes(self) -> list[Cause]:
        if self.fit.separation is None:
            return []
        dataset, rows = self.dataset, self.fit.separation.rows
        terms = self.inference.separated
        return separation_causes(self.design, self.predictors, dataset.cases.observed, rows, terms)

    @_result
    def in_sample(self) -> Performance:
        cases, rate = self.dataset.cases, self.options.population_rate
        return judge(cases, self.probability, self.confidence, rate, fitted_here=True)

    @property
    def auc(self) -> float:
        return self.in_sample.auc

    @_result
    def out_of_fold(self) -> OutOfFold | None:
        return cross_validate(self.built.recipe_for_folds, self.siblings.folds)

    @_result
    def cross_validated(self) -> Performance | None:
        return self.out_of_fold.performance(self.confidence) if self.out_of_fold else None

    @property
    def unseen(self) -> Performance | None:
        """What to expect of new rows."""
        return self.holdout or self.cross_validated

    @_result
    def dominance(self) -> Dominance | None:
        if len(self.equation.variables) < 2 or self.auc < VERY_HIGH_AUC or self.unseen is None:
            return None
        return find_dominance(self.built, self.unseen.auc, self.siblings, self.held_out)

    @_result
    def shortfall(self) -> Shortfall | None:
        """Only where the user left the model to us."""
        if self.options.model != "plain" or self.options.names_predictors or not self.out_of_fold:
            return None
        return find_shortfall(self.built.recipe, self.out_of_fold)

    @_result
    def scores(self) -> Predictions:
        """For every row of the table, fitted or not."""
        return self.equation.score(self.dataset.table, self.options.as_of)

    @_result
    def held_out(self) -> Cases | None:
        """The held-out cases that can be scored. One with an unseen level cannot."""
        cases = self.dataset.held_out
        if cases is None:
            return None
        scored = cases.where(cases.of(self.scores.scored))
        if not len(scored):
            reason = self.scores.problems[int(cases.positions[0])]
            raise DataError(
                f"None of the held-out rows can be scored. In the first, {reason}. "
                "Leave that column out of the model."
            )
        return scored

    @_result
    def holdout(self) -> Performance | None:
        cases = self.held_out
        if cases is None:
            return None
        probability = cases.of(self.scores.probability)
        return judge(cases, probability, self.confidence, self.options.population_rate)

    def _after_choosing(self, found: Evidence) -> Evidence:
        """What was chosen looks good by chance too, so only unseen rows can vouch for the model."""
        if self.cross_validated is None:
            return found
        tests, auc = found.groups, self.cross_validated.auc_interval
        lead = max(auc.auc - 0.5, 0) / max(auc.std_error, 1e-9)
        if not auc.low > 0.5:
            tests = {names: replace(test, chi_square=0) for names, test in tests.items()}
        return replace(found, model=ChiSquareTest(lead**2, 1), groups=tests)

    @_result
    def _overlap(self) -> Overlap:
        return Overlap(self.equation, self.design.values, self.population)

    @_result
    def _importance(self) -> Importance:
        return Importance(self.built)
