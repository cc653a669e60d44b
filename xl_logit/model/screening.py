"""Each column alone against the outcome. No model of them all is fitted, so any number will do."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from xl_logit.arrays import Array, Floats
from xl_logit.data.cases import Cases
from xl_logit.data.dataset import Dataset, prepare
from xl_logit.data.design import read_category
from xl_logit.data.leakage import leaks
from xl_logit.data.siblings import Siblings
from xl_logit.model.bands import Bands, bands_of
from xl_logit.model.crude import along_numbers, between_values, score_variance
from xl_logit.model.estimates import Estimate
from xl_logit.model.odds_ratios import Change
from xl_logit.model.predictors import Predictor, describe_predictor
from xl_logit.options import Options
from xl_logit.reading.column import Column
from xl_logit.reading.table import Table
from xl_logit.stats.distributions import ChiSquareTest, discoveries, ratio
from xl_logit.stats.ranking import rank
from xl_logit.stats.roc import area_under_curve
from xl_logit.stats.threads import one_blas_thread
from xl_logit.terms.inputs import Input

# No column gives the outcome away with less information than this.
_WORTH_A_LOOK_FOR_LEAKAGE = 1


@dataclass(frozen=True)
class CrudeRatio:
    change: Change
    start: float | str
    end: float | str
    estimate: Estimate


@dataclass(frozen=True)
class ColumnAlone:
    """`blanks` counts rows. It is `clear` if it stands out from chance among all the columns."""

    predictor: Predictor
    blanks: int
    bands: Bands
    auc: float
    ratios: Sequence[CrudeRatio]
    p_value: float
    leaks: bool
    clear: bool = False

    @property
    def clearest(self) -> CrudeRatio | None:
        defined = (crude for crude in self.ratios if math.isfinite(crude.estimate.z))
        return max(defined, key=lambda crude: abs(crude.estimate.z), default=None)


@dataclass(frozen=True)
class Screening:
    """`columns` come by information value, those that are clear first."""

    dataset: Dataset
    options: Options
    columns: Sequence[ColumnAlone]


@one_blas_thread()
def screen_table(table: Table, options: Options) -> Screening:
    dataset = prepare(table, replace(options, missing="keep"), each_alone=True)
    population = dataset.cases.at_rate(options.population_rate)
    inflation = Siblings(dataset, options).inflation
    found = [
        _alone(column, dataset, population, options.confidence, inflation)
        for column in dataset.selection.columns
    ]
    clear = discoveries(np.array([column.p_value for column in found]), 1 - options.confidence)
    found = [replace(column, clear=bool(flag)) for column, flag in zip(found, clear, strict=True)]
    found.sort(key=lambda column: (not column.clear, -column.bands.information_value))
    return Screening(dataset, options, found)


def _alone(
    column: Column, dataset: Dataset, population: Cases, confidence: float, inflation: float
) -> ColumnAlone:
    cases, selection = dataset.cases, dataset.selection
    if column.name in selection.categorical:
        read, values = read_category(column, cases, selection.references.get(column.name))
    else:
        read, values = Input(column.name), cases.of(column.numbers())
    predictor, bands = describe_predictor(read, values, cases), bands_of(read, values, population)
    blank = cases.of(column.blanks)
    p_value = _test(bands, values, cases).deflated(inflation).p_value
    if read.levels:
        auc = _auc(cases, bands.rates[bands.banding.places(values)])
    else:
        auc = _auc(cases.where(~blank), values[~blank])
    if predictor.discrete:
        ratios = _by_level(predictor, values, cases, confidence)
    else:
        step = np.array([predictor.step])
        [slope] = along_numbers(cases.where(~blank), [values[~blank]], [step], confidence)
        ratios = [CrudeRatio("step", 0.0, predictor.step, slope)]
        # Bands find a bend, and the slope a faint trend. Two tries double the p-value.
        trend = ChiSquareTest(slope.z**2, 1).deflated(inflation)
        p_value = min(2 * float(np.fmin(p_value, trend.p_value)), 1)
    suspect = bands.information_value > _WORTH_A_LOOK_FOR_LEAKAGE
    leak = suspect and bool(leaks([column], selection.categorical, cases))
    blanks = cases.where(blank).rows if blank.any() else 0
    return ColumnAlone(predictor, blanks, bands, auc, ratios, p_value, leak)


def _by_level(
    predictor: Predictor, values: Array, cases: Cases, confidence: float
) -> list[CrudeRatio]:
    first, *others = predictor.stated_values
    pairs = [(first, other) for other in others]
    estimates = between_values(cases, predictor, values, pairs, confidence)
    return [CrudeRatio("level", *pair, e) for pair, e in zip(pairs, estimates, strict=True)]


def _auc(cases: Cases, scores: Floats) -> float:
    """Whichever way round ranks better."""
    auc = area_under_curve(rank(cases.actual, scores, cases.weights))
    return max(auc, 1 - auc)


def _test(bands: Bands, values: Array, cases: Cases) -> ChiSquareTest:
    """Pearson's test; under a sampling design, over the mean design effect (Rao and Scott 1981)."""
    count = len(bands.bands)
    places = bands.banding.places(values)
    totals, events = cases.tally(places, count)
    statistic = replace(bands, cases=totals, events=events).chi_square
    if cases.sampling:
        variances = [
            score_variance(cases, (places == band) - totals[band] / cases.total)
            for band in range(count)
        ]
        expected = float((variances / totals).sum()) / (cases.rate * (1 - cases.rate))
        statistic *= ratio(count - 1, expected)
    return ChiSquareTest(statistic, count - 1)
