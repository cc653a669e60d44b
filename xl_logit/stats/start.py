"""Where the search for the best fit begins."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.stats.likelihood import Likelihood
from xl_logit.stats.matrix import Matrix
from xl_logit.stats.newton import maximise
from xl_logit.stats.separation import Separation

ROWS_WORTH_SAMPLING = 20_000
_SAMPLE_SHARE = 16


def starting_position(likelihood: Likelihood) -> Floats:
    """No effects or, for a long table, a rough fit that borrows the curvature of a sample."""
    matrix, actual, weights = likelihood.matrix, likelihood.actual, likelihood.weights
    share = np.average(actual, weights=weights)
    start = np.zeros(matrix.width)
    start[0] = math.log(share / (1 - share))
    if not _long(matrix):
        return start
    sample = _balanced_sample(likelihood, matrix.rows // _SAMPLE_SHARE // 2)
    # A light pull towards no effect keeps a level that is rare in the sample from running away.
    pull = np.append(0, np.full(matrix.width - 1, _SAMPLE_SHARE / 4))

    rough = maximise(
        replace(sample, ridge=np.diag(pull)).at, start, tolerance=0.02, most_steps=15
    ).point
    quickly = partial(likelihood.at, stand_in=rough.curvature)
    return maximise(quickly, rough.position, tolerance=5e-4, most_steps=6).point.position


def start_with_levels(likelihood: Likelihood, pure: Separation, others: Floats) -> Floats:
    """Adds pure levels to the start for the `others`. Firth adds half a case to each class."""
    if not _long(likelihood.matrix):
        return starting_position(likelihood)
    start, rows = np.zeros(len(pure.terms)), np.flatnonzero(pure.rows)
    start[~pure.terms] = others
    matrix = likelihood.matrix.take(rows)
    weights = np.ones(len(rows)) if likelihood.weights is None else likelihood.weights[rows]
    each = np.array([weights, weights * likelihood.actual[rows], weights * matrix.times(start)])
    cases, events, log_odds = matrix.sums(each)[:, pure.terms]
    start[pure.terms] = np.log((events + 0.5) / (cases - events + 0.5)) - log_odds / cases
    return start


def _long(matrix: Matrix) -> bool:
    return matrix.rows >= max(ROWS_WORTH_SAMPLING, 400 * matrix.width)


def _balanced_sample(likelihood: Likelihood, of_each: int) -> Likelihood:
    """Evenly spaced events and non-events, weighted to stand for the rest."""
    actual = likelihood.actual
    classes = np.flatnonzero(~actual), np.flatnonzero(actual)
    picks = [rows[:: len(rows) // of_each + 1] for rows in classes]
    stands_for = np.array(
        [len(rows) / len(pick) for rows, pick in zip(classes, picks, strict=True)]
    )
    rows = np.sort(np.concatenate(picks))
    weights = stands_for[actual[rows].astype(int)]
    if likelihood.weights is not None:
        weights *= likelihood.weights[rows]
    return replace(
        likelihood, matrix=likelihood.matrix.take(rows), actual=actual[rows], weights=weights
    )
