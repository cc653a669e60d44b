"""Crude odds ratios: of one column, with no other predictor held fixed. Limits are Wald's.

One that a lack of events or of non-events makes infinite is undefined.
"""

import math
from collections.abc import Sequence

import numpy as np

from xl_logit.arrays import Array, Flags, Floats, Ints
from xl_logit.data.cases import Cases
from xl_logit.errors import NoConvergenceError
from xl_logit.model.estimates import Estimate, wald
from xl_logit.stats.diagnostics import sampled_covariance
from xl_logit.stats.logistic import fit_logistic

UNDEFINED = Estimate(math.nan)


def between_groups(
    cases: Cases, places: Ints, pairs: Sequence[tuple[int, int]], confidence: float
) -> list[Estimate]:
    """For each pair, the odds in the second group over those in the first."""
    totals, events = cases.tally(places, np.max(pairs, initial=0) + 1)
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


def score_variance(cases: Cases, deviations: Floats) -> float:
    """Of the events' total of `deviations`, whose mean is 0, if they say nothing of the outcome."""
    if cases.sampling:
        return cases.sampling.variance_of_total((cases.actual - cases.rate) * deviations)
    return cases.rate * (1 - cases.rate) * float(cases.counts @ np.square(deviations))


def _apart(numbers: Floats, actual: Flags) -> bool:
    """Whether one cut separates the outcomes, which spares a slow search for that."""
    events, others = numbers[actual], numbers[~actual]
    return bool(events.min() >= others.max() or events.max() <= others.min())
