"""The short cuts of the design matrix give what its plain columns of numbers give."""

import numpy as np
import pytest
from scipy.special import expit

from xl_logit.stats import logistic
from xl_logit.stats.categories import Indicator
from xl_logit.stats.likelihood import Likelihood
from xl_logit.stats.matrix import Matrix
from xl_logit.stats.separation import find_separation


def example(rows, numbers, sizes):
    random = np.random.default_rng(0)
    columns = list(random.normal(size=(numbers, rows)))
    for size in sizes:
        codes = random.integers(0, size, rows).astype(np.uint8)
        columns += [Indicator(codes, level) for level in range(1, size)]
    return columns, random.random(rows) < 0.4, random.integers(1, 4, rows).astype(float)


@pytest.mark.parametrize(
    "shape", [(20_000, 2, (40, 3, 5, 7, 130)), (60, 40, ())], ids=["codes", "under two rows a term"]
)
def test_firths_likelihood_and_its_gradient_follow_their_definitions(shape):
    columns, actual, weights = example(*shape)
    matrix = Matrix(columns, len(actual), np.zeros(len(columns)), np.ones(len(columns)))
    position = np.linspace(-0.3, 0.3, matrix.width)
    x = np.column_stack([np.ones(len(actual)), *(column[:] for column in columns)])
    p = expit(x @ position)
    information = (x.T * weights * p * (1 - p)) @ x
    leverage = weights * p * (1 - p) * (x @ np.linalg.inv(information) * x).sum(axis=1)
    value = weights @ np.log(np.where(actual, p, 1 - p)) + np.linalg.slogdet(information)[1] / 2
    gradient = (weights * (actual - p) + leverage * (0.5 - p)) @ x

    point = Likelihood(matrix, actual, weights).penalised_at(position, information)
    assert point.value == pytest.approx(value, rel=1e-12)
    assert point.gradient == pytest.approx(gradient, abs=1e-8)


def test_counting_pure_levels_finds_what_the_linear_programme_finds(monkeypatch):
    columns, actual, _ = example(400, 1, (30, 20))
    first, second = columns[1].codes, columns[-1].codes
    actual[second == 4] = True  # Pure only once the next level's rows are set aside.
    first[np.flatnonzero(second == 4)[0]] = 7
    actual[first == 7] = False
    expected = find_separation(Matrix.of(columns, 400), actual)
    monkeypatch.setattr(logistic, "find_separation", lambda *_: pytest.fail("the test was run"))
    found = logistic.fit_logistic(columns, actual).separation
    assert found.rows[second == 4].all()
    assert (found.rows == expected.rows).all()
    assert (found.terms == expected.terms).all()
