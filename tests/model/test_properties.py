"""Changes to the data that must change no answer."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xl_logit
from tests.support.models import simulated
from xl_logit.explain.record import record
from xl_logit.options import Stakes

seeds = st.integers(0, 10_000)
formulas = st.sampled_from(["y ~ x + plan", "y ~ x * plan", "y ~ x + I(x^2) + plan"])
methods = st.sampled_from(["auto", "firth"])


def probabilities(data, formula, **options):
    return xl_logit.fit(data, formula=formula, **options).predict(data).sort_index().to_numpy()


def flattened(content, path=""):
    if not isinstance(content, dict | list):
        return {path: content}
    items = content.items() if isinstance(content, dict) else enumerate(content)
    return {k: v for key, item in items for k, v in flattened(item, f"{path}/{key}").items()}


def figures(model):
    """Every number that a model reports."""
    whole = record(model, Stakes(0.4, 1, 3))
    # Which driver may lead is no figure: copies of rows, unlike counts, are weak evidence.
    drivers = {each["predictor"]: each | {"headline": None} for each in whole["drivers"]}
    found = flattened(whole | {"grouped_deviance": None, "drivers": drivers})
    return {path: value for path, value in found.items() if isinstance(value, int | float)}


@given(seeds, formulas, methods)
def test_row_order_changes_no_probability(seed, formula, method):
    data = simulated(seed)
    shuffled = probabilities(data.sample(frac=1, random_state=seed), formula, method=method)
    assert shuffled == pytest.approx(probabilities(data, formula, method=method), abs=1e-9)


@given(seeds, formulas, methods, st.integers(-9, 9), st.sampled_from([0, 2000, -1e4]))
def test_a_predictors_units_change_no_probability(seed, formula, method, power, shift):
    data = simulated(seed)
    rescaled = probabilities(data.assign(x=(data.x + shift) * 10.0**power), formula, method=method)
    assert rescaled == pytest.approx(probabilities(data, formula, method=method), abs=1e-8)


@given(seeds, formulas, methods, st.sampled_from(["Plus", "Gold"]))
def test_the_reference_level_changes_no_probability(seed, formula, method, level):
    data = simulated(seed)
    relevelled = probabilities(data, formula, method=method, reference={"plan": level})
    assert relevelled == pytest.approx(probabilities(data, formula, method=method), abs=1e-9)


@given(seeds, formulas, methods, st.sampled_from(["wald", "robust"]))
def test_weights_equal_repeated_rows_in_every_figure(seed, formula, method, intervals):
    data = simulated(seed, 80).assign(w=np.random.RandomState(seed).randint(0, 5, 80))
    options = {"formula": formula, "method": method, "intervals": intervals}
    weighted = figures(xl_logit.fit(data, weights="w", **options))
    repeated = figures(xl_logit.fit(data.loc[data.index.repeat(data.w)], **options))
    assert "/cross_validated/auc" in weighted
    assert weighted == pytest.approx(repeated, rel=1e-6, abs=1e-8)


@given(seeds, formulas)
def test_events_out_of_trials_equal_single_cases_in_every_figure(seed, formula):
    random = np.random.RandomState(seed)
    groups = simulated(seed, 40).assign(n=random.randint(1, 9, 40))
    groups["y"] = random.binomial(groups.n, 0.2 + 0.5 * groups.y)
    cases = groups.loc[groups.index.repeat(groups.n)]
    cases = cases.assign(y=(cases.groupby(level=0).cumcount() < cases.y) * 1)
    grouped = figures(xl_logit.fit(groups, formula=formula, trials="n"))
    assert grouped == pytest.approx(
        figures(xl_logit.fit(cases, formula=formula)), rel=1e-6, abs=1e-8
    )


@pytest.mark.parametrize("order", ["shuffled", "sorted by outcome"])
def test_a_long_table_gives_the_answers_of_its_counts(order):
    short = simulated(rows=300)
    long = pd.concat([short] * 1500)
    long = long.sample(frac=1, random_state=0) if order == "shuffled" else long.sort_values("y")
    found = xl_logit.fit(long, formula="y ~ x * plan").terms.sort_index()
    expected = xl_logit.fit(
        short.assign(w=1500), formula="y ~ x * plan", weights="w", weight_kind="counts"
    ).terms.sort_index()
    pd.testing.assert_series_equal(found.coefficient, expected.coefficient, rtol=1e-10, atol=0)
    pd.testing.assert_series_equal(found.std_error, expected.std_error, rtol=1e-7, atol=0)
