"""`model="auto"` on data whose truth is known."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import xl_logit
from tests.support.models import close, message, simulated
from xl_logit.explain.record import record
from xl_logit.options import Stakes
from xl_logit.reading.sources import read_table
from xl_logit.udfs import LOGIT_FIT, LOGIT_PREDICT, ODDS_RATIO


def customers(rows=8_000, seed=0):
    """A bend in tenure, a straight fee, a pair, telling blanks and two columns of noise."""
    random = np.random.RandomState(seed)
    data = pd.DataFrame(
        {
            "tenure": random.randint(0, 61, rows).astype(float),
            "fee": random.normal(50, 10, rows).round(2),
            "calls": random.poisson(2, rows),
            "plan": random.choice(["Basic", "Plus", "Gold", "Staff"], rows, p=[0.4, 0.3, 0.2, 0.1]),
            "income": np.where(random.rand(rows) < 0.2, np.nan, random.lognormal(3, 1, rows)),
            "noise": random.normal(size=rows),
            "colour": random.choice(["red", "green", "blue"], rows),
        }
    )
    truth = (
        0.5
        - 0.25 * np.minimum(data.tenure, 6)
        + 0.05 * (data.fee - 50)
        - 1.0 * (data.plan == "Gold")
        + 2.0 * ((data.plan == "Plus") & (data.calls >= 4))
        + 1.0 * data.income.isna()
    )
    return data.assign(y=random.binomial(1, expit(truth))), truth


def auto(data, **options):
    return xl_logit.fit(data, "y", model="auto", **options)


@pytest.fixture(scope="module")
def model():
    return auto(customers()[0])


def test_it_comes_close_to_the_truth_on_new_rows(model):
    new, truth = customers(seed=1)
    errors = model.predict(new, "log_odds") - truth
    plain = xl_logit.fit(customers()[0], "y").predict(new, "log_odds") - truth
    assert errors.std() < 0.15 < 0.4 < plain.std()


def test_a_straight_effect_comes_out_straight(model):
    [piece] = [name for name in model.coefficients.index if "fee" in name]
    assert model.coefficients[piece] == pytest.approx(0.05, abs=0.007)


def test_the_pair_is_found_and_stated(model):
    assert {frozenset(rule.parts) for rule in model.pair_rules} == {frozenset({"calls", "plan"})}
    assert "Where calls is 4 or more and plan is Plus" in model.summary(width=500)


def test_the_summary_tells_the_bend_in_the_users_units(model):
    steep, *_ = (ratio for ratio in model.odds_ratios if ratio.predictor.name == "tenure")
    assert (steep.start, steep.end) == (0, pytest.approx(6, abs=1))
    assert steep.estimate.value == pytest.approx(-1.5, abs=0.35)
    assert f"as tenure goes from 0 to {steep.end:g}" in model.summary(width=500)


def test_blanks_and_levels_get_their_effects(model):
    [blank] = [name for name in model.coefficients.index if "(blank)" in name]
    assert model.rows_dropped == 0
    assert model.coefficients[blank] == pytest.approx(1, abs=0.2)
    assert model.terms.coefficient["plan[Gold]"] == pytest.approx(-1, abs=0.2)


def test_levels_alike_are_pooled():
    random = np.random.RandomState(0)
    codes = random.randint(0, 24, 6_000)
    y = random.binomial(1, np.where(codes < 12, 0.2, 0.5))
    model = auto(pd.DataFrame({"branch": [f"Branch {code}" for code in codes], "y": y}))
    effects = model.terms.coefficient[[f"branch[Branch {code}]" for code in range(24)]]
    assert effects.nunique() <= len(effects) / 2
    assert effects[12:].min() > effects[:12].max() + 0.8


def test_figures_that_choosing_spoils_are_left_out(model):
    found = record(model, Stakes())
    assert (found["aic"], found["bic"], found["model_test"]["p_value"]) == (None, None, None)
    assert found["tests"] == []
    assert {(term["p_value"], term["intervals"]) for term in found["terms"]} == {
        (None, "approximate")
    }


def test_it_is_the_same_every_time_and_survives_pickling(model):
    again = pickle.loads(pickle.dumps(auto(customers()[0])))
    assert again.coefficients.to_dict() == model.coefficients.to_dict()


def test_one_wild_value_cannot_move_it(model):
    data, new = customers()[0], customers(500, seed=1)[0]
    data.loc[data.fee[data.y == 0].idxmax(), "fee"] = 5e7
    assert auto(data).predict(new).tolist() == close(model.predict(new).tolist(), 1e-6)
    assert (
        model.predict(new.assign(fee=5e7)).tolist() == model.predict(new.assign(fee=200)).tolist()
    )


def test_a_new_level_is_scored_as_the_pooled_one_and_its_row_says_so(model):
    new = customers(3, seed=1)[0].assign(plan=["Basic", "Platinum", "(all others)"], calls=0)
    new.loc[2, new.columns != "plan"] = new.loc[1, new.columns != "plan"]
    scores = model.equation.score(read_table(new))
    assert scores.probability[1] == scores.probability[2]
    assert 0 not in scores.cautions
    assert "plan is 'Platinum'" in scores.cautions[1]
    assert "scored as (all others)" in scores.cautions[1]


def test_its_fit_table_is_the_whole_model(model):
    data, new = customers()[0], customers(200, seed=1)[0].drop(columns="y")
    new.loc[0, "plan"] = "Platinum"
    table = LOGIT_FIT(data[["y"]], data.drop(columns="y"), None, None, None, [["model", "auto"]])
    assert [p for [p] in LOGIT_PREDICT(table, new)] == close(model.predict(new).tolist(), 1e-12)
    assert "#N/A" not in {cell for row in table for cell in row}
    meanings = {row[0]: row[-1] for row in ODDS_RATIO(table)}
    assert meanings["cut(calls)[4 and over]:plan[Plus]"].startswith("Where calls is 4 or more and")


def test_counts_and_trials_stand_for_their_rows():
    data = customers(3_000)[0][["tenure", "plan", "y"]]
    counted = data.value_counts(sort=False).reset_index(name="count")
    grouped = data.groupby(["tenure", "plan"]).y.agg(y="sum", tries="size").reset_index()
    expected = auto(data).predict(data).tolist()
    assert auto(counted, weights="count").predict(data).tolist() == close(expected, 1e-3)
    assert auto(grouped, trials="tries").predict(data).tolist() == close(expected, 1e-3)


def noise(rows, columns, seed):
    random = np.random.RandomState(seed)
    data = pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")
    return data.assign(town=[f"Town {at}" for at in random.randint(0, 60, rows)]), random


def test_on_noise_cross_validation_reads_a_half_and_nothing_is_a_driver():
    found = []
    for seed in range(6):
        data, random = noise(600, 30, seed)
        model = auto(data.assign(y=random.binomial(1, 0.3, len(data))))
        found.append(model.cross_validated.auc)
        assert not any(driver.leads for driver in model.drivers)
        assert "No predictor stands out from chance." in model.summary()
    assert np.mean(found) == pytest.approx(0.5, abs=0.025)


def test_repeated_customers_do_not_make_noise_look_like_a_pattern():
    data, random = noise(300, 8, 0)
    once = data.assign(customer_id=range(300), y=random.binomial(1, 0.4, 300))
    model = auto(pd.concat([once] * 6, ignore_index=True))
    assert model.pair_rules == []
    assert model.auc < 0.65


def test_among_500_columns_it_keeps_the_few_that_matter():
    data, random = noise(3_000, 500, 0)
    truth = data.x7 - 0.8 * data.x250 + np.abs(data.x499) - 1
    model = auto(data.assign(y=random.binomial(1, expit(truth))))
    assert {"x7", "x250", "x499"} <= set(model.predictors)
    assert len(model.predictors) <= 15


@pytest.mark.parametrize("rate", [0.3, 0.01])
def test_a_postcode_with_1000_levels_is_shrunk_into_a_few_tiers(rate):
    random = np.random.RandomState(0)
    effects, codes = random.normal(0, 0.7, 1_000), random.randint(0, 1_000, 30_000)
    data = pd.DataFrame({"postcode": [f"P{code}" for code in codes]})
    model = auto(data.assign(y=random.binomial(1, expit(logit(rate) + effects[codes]))))
    found = model.predict({"postcode": [f"P{code}" for code in range(1_000)]}, "log_odds")
    assert model.goodness.terms <= 10
    assert 3 <= len(model.bands("postcode").cases) <= model.goodness.terms
    assert np.polyfit(found, effects, 1)[0] == pytest.approx(1, abs=0.1 if rate > 0.1 else 0.4)
    assert np.corrcoef(found, effects)[0, 1] > (0.8 if rate > 0.1 else 0.25)


def test_many_small_levels_are_not_taken_for_leakage():
    random = np.random.RandomState(0)
    codes = [f"P{code}" for code in random.randint(0, 1_000, 4_000)]
    x = random.normal(size=4_000)
    data = pd.DataFrame({"postcode": codes, "x": x, "y": random.binomial(1, expit(x - 6))})
    assert list(auto(data).predictors) == ["x"]


def test_of_two_columns_in_the_same_order_the_first_tells_the_story():
    data = customers(3_000)[0]
    model = auto(data.assign(fee_in_euros=(data.fee * 1.17).round(1)))
    assert "fee" in model.predictors
    assert model.left_out["fee_in_euros"].text == "adds nothing to the others"


def test_a_level_that_two_columns_share_is_the_story_of_one():
    random = np.random.RandomState(0)
    internet = random.choice(["Fibre", "DSL", "None"], 6_000)
    tv = np.where(internet == "None", "No internet", random.choice(["Yes", "No"], 6_000))
    truth = 1.5 * (internet == "Fibre") - 2 * (internet == "None") + 0.4 * (tv == "Yes") - 1
    model = auto(
        pd.DataFrame({"internet": internet, "tv": tv, "y": random.binomial(1, expit(truth))})
    )
    assert model.terms.coefficient["internet[Fibre]"] - model.terms.coefficient[
        "internet[None]"
    ] == pytest.approx(3.7, abs=0.4)
    assert "where it is No internet" not in model.summary(width=500)


def test_a_holdout_takes_no_part():
    data = customers(3_000)[0].assign(year=np.repeat([2025, 2026], 1_500))
    model = auto(data, holdout="year=2026")
    alone = auto(data[data.year == 2025].drop(columns="year"))
    assert model.coefficients.to_dict() == alone.coefficients.to_dict()
    assert model.holdout.auc == close(xl_logit.auc(data.y[1_500:], alone.predict(data[1_500:])))


def test_the_plain_model_says_what_it_misses():
    data, new = customers()[0], customers(20_000, seed=1)[0]
    plain = xl_logit.fit(data, "y")
    gain = xl_logit.auc(new.y, auto(data).predict(new)) - xl_logit.auc(new.y, plain.predict(new))
    assert plain.shortfall.gain == pytest.approx(gain, abs=0.015)
    [note] = [note for note in plain.notes if "(--model auto)" in note]
    assert "tenure bends, where this model is straight; calls and plan act together" in note
    assert xl_logit.fit(data, "y", ["tenure", "plan", "calls"]).shortfall is None


@pytest.mark.parametrize("seed", range(3))
def test_a_plain_model_that_is_right_is_left_in_peace(seed):
    assert xl_logit.fit(simulated(seed, 3_000), "y").shortfall is None


def test_options_that_belong_to_the_plain_model_are_refused():
    data = customers(300)[0]
    assert "(--model plain)" in message(data, formula="y ~ fee * plan", model="auto")
    assert "(--intervals)" in message(data, "y", model="auto", intervals="profile")
