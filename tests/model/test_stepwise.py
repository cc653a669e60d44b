"""--model stepwise, against R's `step` and against refitting every change."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import xl_logit
from tests.support.models import TERMS, as_range, close, loans
from xl_logit import udfs
from xl_logit.explain.record import record
from xl_logit.explain.stepwise import FLATTERS
from xl_logit.options import Stakes
from xl_logit.stats.logistic import fit_logistic
from xl_logit.stats.stepwise import Choice, stepwise


def kept(model):
    return {frozenset(effect.name.replace(" ", "").split(":")) for effect in model.design.effects}


@pytest.mark.parametrize("r", TERMS["steps"], ids=lambda r: r["formula"][-25:])
def test_it_keeps_what_r_keeps(r):
    data = loans().assign(twice=lambda d: 2 * d.calls)
    weights = {"weights": "copies", "weight_kind": "counts"} if r["weighted"] else {}
    model = xl_logit.fit(data, formula=f"bad ~ {r['formula']}", model="stepwise", **weights)
    assert kept(model) == {frozenset(name.split(":")) for name in r["kept"]}
    if not model.fit.firth:
        assert model.goodness.aic == close(r["aic"])


def test_r_was_seen_to_put_a_term_back():
    assert any(step.startswith("+") for r in TERMS["steps"] for step in r["steps"])


@pytest.mark.parametrize("seed", range(8))
def test_skipping_refits_never_changes_the_choice(seed):
    random = np.random.default_rng(seed)
    x = random.standard_t(2, (150, 3)) @ random.normal(size=(3, 9)) + random.standard_t(2, (150, 9))
    y = random.random(150) < expit(0.2 * (x[:, 0] - x[:, 1]))

    def half_aic(chosen):
        return len(chosen) - fit_logistic([x[:, at] for at in chosen], y).log_likelihood

    chosen = set(range(9))
    while (best := min([chosen, *(chosen ^ {at} for at in range(9))], key=half_aic)) != chosen:
        chosen = best
    assert stepwise(list(x.T), [Choice([at + 1], ()) for at in range(9)], y, None) == sorted(chosen)


def test_noise_gives_no_driver_and_an_unseen_auc_near_a_half():
    random = np.random.default_rng(3)
    data = pd.DataFrame(random.normal(size=(400, 40))).add_prefix("x")
    model = xl_logit.fit(data.assign(y=random.integers(0, 2, 400)), "y", model="stepwise")
    assert model.auc > 0.6
    assert model.cross_validated.auc == pytest.approx(0.5, abs=0.06)
    assert not any(driver.leads for driver in model.drivers)


def test_it_may_keep_nothing():
    data = pd.DataFrame({"x": [1, 2, 3, 4] * 20, "y": [0] * 40 + [1] * 40})
    model = xl_logit.fit(data, "y", model="stepwise")
    assert list(model.coefficients.index) == ["Intercept"]
    assert "kept 0 of 1" in " ".join(model.summary().split())
    assert list(model.predict(data[:2])) == close([0.5, 0.5])


def test_rows_repeated_in_a_cluster_are_no_more_evidence():
    data = loans()[["bad", "age", "calls", *(f"z{at}" for at in range(1, 9))]]
    once = xl_logit.fit(data, "bad", model="stepwise")
    repeated = pd.concat([data.assign(home=range(600))] * 5, ignore_index=True)
    assert kept(xl_logit.fit(repeated, "bad", model="stepwise", cluster="home")) == kept(once)


def test_the_flag_for_blanks_goes_with_its_column():
    data = loans()
    data.loc[data.index[data.bad == 1][:60], "z8"] = None
    model = xl_logit.fit(data, formula="bad ~ z8 + I(z8^2)", model="stepwise", missing="keep")
    assert any("(blank)" in name for name in model.coefficients.index)


def test_every_route_says_that_the_p_values_flatter():
    data = loans()[["bad", "age", "calls", "z5"]]
    model = xl_logit.fit(data, "bad", model="stepwise")
    arguments = as_range(data[["bad"]]), as_range(data), None, None, None, [["model", "stepwise"]]
    fit = udfs.LOGIT_FIT(*arguments)
    tables = fit, udfs.ODDS_RATIO(fit), udfs.LOGIT_STATS(*arguments), udfs.LOGIT_EFFECTS(*arguments)
    for said in (*tables, model.notes, record(model, Stakes()), " ".join(model.summary().split())):
        assert FLATTERS in str(said)
