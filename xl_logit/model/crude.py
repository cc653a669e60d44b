"""Crude odds ratios: of one column, with no other predictor held fixed. Limits are Wald's.

One that a lack of events or of non-events makes infinite is undefined.
"""

import math
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from xl_logit.arrays import Array, Flags, Floats, Ints
from xl_logit.data.cases import Cases
from xl_logit.data.design import Design
from xl_logit.errors import NoConvergenceError
from xl_logit.model.estimates import Estimate, wald
from xl_logit.model.odds_ratios import OddsRatio
from xl_logit.model.predictors import Predictor
from xl_logit.stats.diagnostics import sampled_covariance
from xl_logit.stats.logistic import fit_logistic

UNDEFINED = Estimate(math.nan)


def crude_ratios(
    ratios: Sequence[OddsRatio], design: Design, cases: Cases, confidence: float
) -> list[Estimate]:
    """The same comparisons from each predictor's own terms alone, over all the cases."""
    found: list[Estimate] = []
    for _, run in groupby(ratios, lambda ratio: (ratio.predictor.name, ratio.change == "blank")):
        own = list(run)
        predictor = own[0].predictor
        values = design.values[predictor.name]
        if own[0].change == "blank":
            places = np.isnan(values).astype(np.intp)
            found += _between_groups(cases, places, [(0, 1)] * len(own), confidence)
        elif predictor.discrete:
            pairs = [(ratio.start, ratio.end) for ratio in own]
            found += between_values(cases, predictor, values, pairs, confidence)
        else:
            found += _along_terms(own, design, cases, confidence)
    return found


def between_values(
    cases: Cases,
    predictor: Predictor,
    values: Array,
    pairs: Sequence[tuple[float | str, float | str]],
    confidence: float,
) -> list[Estimate]:
    """For each pair of a discrete predictor's values, the odds at the second over the first's."""
    stated = predictor.stated_values
    places = predictor.places(values)
    groups = [(stated.index(start), stated.index(end)) for start, end in pairs]
    return _between_groups(cases, places, groups, confidence)


def _between_groups(
    cases: Cases, places: Ints, pairs: Sequence[tuple[int, int]], confidence: float
) -> list[Estimate]:
    totals, events = cases.tally(places, max(map(max, pairs), default=0) + 1)
    one_sided = np.minimum(events, totals - events) <= 1e-12 * totals
    rates = np.where(one_sided, 0.5, events / np.where(one_sided, 1, totals))
    information = totals * rates * (1 - rates)
    estimates = []
    for start, end in pairs:
        if one_sided[start] or one_sided[end]:
            estimates.append(UNDEFINED)
            continue
        variance = 1 / information[start] + 1 / information[end]
        if cases.sampling:
            signs = (places == end) / information[end] - (places == start) / information[start]
            variance = cases.sampling.variance_of_total(signs * (cases.actual - rates[places]))
        odds = rates[[start, end]] / (1 - rates[[start, end]])
        estimates.append(wald(math.log(odds[1] / odds[0]), math.sqrt(variance), confidence))
    return estimates


def along_numbers(
    cases: Cases, terms: Sequence[Array], contrasts: Sequence[Floats], confidence: float
) -> list[Estimate]:
    """Each contrast weighs the coefficients of `terms`, in a model that has only those."""
    if not 0 < cases.events < cases.total or (len(terms) == 1 and _apart(terms[0], cases.actual)):
        return [UNDEFINED] * len(contrasts)
    try:
        fit = fit_logistic(terms, cases.actual, cases.weights)
    except NoConvergenceError:
        return [UNDEFINED] * len(contrasts)
    if fit.firth or fit.basis.redundant:
        return [UNDEFINED] * len(contrasts)
    sampling = cases.sampling
    covariance = sampled_covariance(fit, sampling) if sampling else fit.position_covariance
    axes = (contrast @ fit.to_coefficients[1:] for contrast in contrasts)
    return [
        wald(float(axis @ fit.summit.position), math.sqrt(axis @ covariance @ axis), confidence)
        for axis in axes
    ]


def _along_terms(
    ratios: Sequence[OddsRatio], design: Design, cases: Cases, confidence: float
) -> list[Estimate]:
    name = ratios[0].predictor.name
    filled = ~np.isnan(design.values[name])
    values = {name: design.values[name][filled]}
    own = (
        (at, term)
        for at, term in enumerate(design.terms)
        if term.columns == (name,) and at not in design.references
    )
    terms = {at: design.encoding.product(term.parts, values) for at, term in own}
    terms = {at: column for at, column in terms.items() if column.any()}  # Not the flag for blanks.
    if not terms:
        return [UNDEFINED] * len(ratios)
    contrasts = [ratio.contrast[list(terms)] for ratio in ratios]
    return along_numbers(cases.where(filled), list(terms.values()), contrasts, confidence)


def score_variance(cases: Cases, deviations: Floats) -> float:
    """Of the events' total of `deviations`, whose mean is 0, if they say nothing of the outcome."""
    if cases.sampling:
        return cases.sampling.variance_of_total((cases.actual - cases.rate) * deviations)
    return cases.rate * (1 - cases.rate) * float(cases.counts @ np.square(deviations))


def _apart(numbers: Floats, actual: Flags) -> bool:
    """Whether one cut separates the outcomes, which spares a slow search for that."""
    events, others = numbers[actual], numbers[~actual]
    return bool(events.min() >= others.max() or events.max() <= others.min())
