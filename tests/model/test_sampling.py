"""Sampling weights, clusters, a population rate and FLIC, against R."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import xl_logit
from tests.support.models import R_FOLDER, R, close, customers, estimated, message, simulated
from xl_logit.explain.record import record
from xl_logit.options import Stakes

PEOPLE = pd.read_csv(R_FOLDER / "survey.csv")
DESIGNS = {
    "weights": {"weights": "wt"},
    "clusters": {"cluster": "home"},
    "both": {"weights": "wt", "cluster": "home"},
}
designs = pytest.mark.parametrize("name", DESIGNS)


def fit_design(name, data=PEOPLE, **options):
    expected = R["sampled"][name]
    return xl_logit.fit(data, formula=expected["formula"], **DESIGNS[name], **options), expected


@designs
@pytest.mark.parametrize("intervals", ["wald", "profile", "robust"])
def test_estimates_are_svyglms_whatever_limits_were_asked_for(name, intervals):
    model, expected = fit_design(name, intervals=intervals)
    for column in ("coefficient", "std_error", "p_value"):
        assert estimated(model)[column].to_dict() == close(expected[column])
    assert {row.estimate.intervals for row in model.odds_ratios} == {"robust"}
    assert (model.n, model.events) == (len(PEOPLE), PEOPLE.left.sum())


def test_clustered_errors_are_vcovcls():
    assert fit_design("clusters")[0].std_errors.to_dict() == close(R["clustered"])


@designs
def test_wald_tests_take_the_place_of_the_likelihoods(name):
    model, expected = fit_design(name)
    for entry in model.effect_tests:
        test, wanted = entry.test, expected["tests"][entry.effect.name]
        assert [test.chi_square, test.degrees_of_freedom, test.p_value] == close([*wanted.values()])
    assert model.model_test.chi_square == close(expected["model_chi_square"])
    content = record(model, Stakes())
    assert (content["test_kind"], content["aic"], content["bic"]) == ("wald", None, None)
    for key in ("deviance", "null_deviance", "max_leverage"):
        assert content[key] == close(expected[key])
    assert "Likelihood-ratio" not in model.summary()


@designs
def test_the_auc_counts_and_calibration_follow_the_design(name):
    model, expected = fit_design(name)
    found, counts = model.in_sample, model.in_sample.confusion()
    assert found.auc == close(expected["auc"])
    assert found.auc_interval.std_error == close(expected["auc_std_error"])
    assert found.brier_score == close(expected["brier"])
    assert counts.true_positives == close(expected["caught"])
    assert counts.false_positives == close(expected["false_alarms"])
    assert found.hosmer_lemeshow.chi_square == close(expected["calibration"]["chi_square"])
    assert found.calibration.cases == close(expected["calibration"]["cases"])


@pytest.mark.parametrize("name", ["clusters", "both"])
def test_cross_validation_keeps_a_cluster_in_one_fold(name):
    model, expected = fit_design(name)
    if name == "clusters":
        assert model.cross_validated.auc == close(expected["cross_validated_auc"])
    assert pd.Series(model.out_of_fold.folds.numbers).groupby(PEOPLE.home).nunique().max() == 1


def test_any_scores_can_be_judged_with_sampling_weights():
    model, expected = fit_design("weights")
    y, p, w = PEOPLE.left, model.predict(PEOPLE), PEOPLE.wt
    assert xl_logit.auc_ci(y, p, weights=w).std_error == close(expected["auc_std_error"])
    paired = xl_logit.compare_aucs(y, p, -PEOPLE.age, weights=w)
    assert paired.z == close(expected["paired_with_youth"])
    assert xl_logit.confusion(y, p, weights=w).true_positives == close(expected["caught"])
    whole = (w * 1000).round()
    assert xl_logit.auc_ci(y, p, weights=whole).std_error == close(expected["auc_std_error"])
    assert xl_logit.auc_ci(y, p, weights=whole, weight_kind="counts").std_error < 1e-3


def test_sampling_weights_keep_a_row_of_trials_together():
    model = xl_logit.fit(PEOPLE, "events", "age,plan", trials="trials", weights="wt")
    for column in ("coefficient", "std_error"):
        assert estimated(model)[column].to_dict() == close(R["sampled_trials"][column])
    assert model.n == PEOPLE.trials.sum()


@pytest.mark.parametrize("factor", [1e-6, 1e6])
def test_the_scale_of_sampling_weights_changes_only_the_counts(factor):
    model = fit_design("weights")[0]
    scaled = fit_design("weights", PEOPLE.assign(wt=PEOPLE.wt * factor), weight_kind="sampling")[0]
    pd.testing.assert_frame_equal(scaled.terms, model.terms)
    found, expected = scaled.cross_validated, model.cross_validated
    assert found.auc_interval.low == close(expected.auc_interval.low)
    assert found.hosmer_lemeshow.p_value == close(expected.hosmer_lemeshow.p_value)
    assert found.confusion().events == close(expected.confusion().events * factor)


def test_a_test_of_more_terms_than_clusters_is_undefined():
    model = fit_design("clusters", PEOPLE.assign(home=PEOPLE.home % 5))[0]
    assert math.isnan(model.model_test.p_value)
    assert "With so few clusters" in model.notes[0]


def test_a_tiny_separated_level_does_not_look_certain_under_sampling_weights():
    data = simulated().assign(w=1.5)
    data.loc[data.index[data.y == 0][:2], "plan"] = "Staff"
    assert xl_logit.fit(data, "y", weights="w").terms.p_value["plan[Staff]"] > 0.2


def test_a_population_rate_moves_the_intercept_and_every_figure_with_it():
    expected = R["oversampled"]
    rate, formula = expected["rate"], expected["formula"]
    model = xl_logit.fit(customers(), formula=formula, population_rate=rate)
    plain = xl_logit.fit(customers(), formula=formula)
    for column in ("coefficient", "std_error"):
        assert estimated(model)[column].to_dict() == close(expected[column])
    counts = model.in_sample.confusion(rate)
    assert counts.precision == close(expected["precision"])
    assert counts.cost(2, 50) == close(expected["cost_at_2_and_50"])
    assert model.in_sample.brier_score == close(expected["brier"])
    assert model.marginal_effects[0].estimate.value == close(expected["age_effect"])
    assert model.in_sample.auc_interval.low == close(plain.in_sample.auc_interval.low)
    assert model.in_sample.hosmer_lemeshow.p_value == close(plain.in_sample.hosmer_lemeshow.p_value)
    bins = model.cross_validated.calibration
    assert bins.observed.sum() == close(600 * rate)
    assert bins.expected.sum() == close(600 * rate, 0.05)


def test_a_model_of_an_oversampled_file_predicts_the_population():
    random = np.random.RandomState(0)
    everyone = pd.DataFrame({"x": random.randn(60_000)})
    everyone["y"] = random.binomial(1, expit(everyone.x - 4.3))
    file = everyone[(everyone.y == 1) | (random.rand(60_000) < 0.03)]
    model = xl_logit.fit(file, "y", population_rate=everyone.y.mean())
    truth = xl_logit.evaluate(everyone.y, model.predict(everyone))
    assert truth.calibration.expected.sum() == close(everyone.y.sum(), 0.1)
    assert model.cross_validated.gains.lift[0] == close(truth.gains.lift[0], 0.1)


@pytest.mark.parametrize(("name", "file"), [("quasi", "customers.csv"), ("complete", "split.csv")])
def test_firths_method_when_not_asked_for_has_its_intercept_refitted(name, file):
    expected = R["firth"][name]
    model = xl_logit.fit(R_FOLDER / file, formula=expected["formula"])
    wanted = expected["coefficient"] | {"Intercept": expected["flic"]["intercept"]}
    assert model.coefficients.to_dict() == close(wanted)
    assert model.goodness.deviance == close(expected["flic"]["deviance"])
    assert model.probability.sum() == close(model.events)
    intercept = model.terms.loc["Intercept"]
    assert intercept.coefficient_low < intercept.coefficient < intercept.coefficient_high


def test_the_folds_of_rare_events_are_not_inflated_either():
    random = np.random.RandomState(3)
    data = pd.DataFrame({"state": random.choice([f"S{n}" for n in range(40)], 1500)})
    model = xl_logit.fit(data.assign(y=random.binomial(1, 0.03, 1500)), "y")
    assert model.method == "firth"
    assert model.out_of_fold.probability.sum() == close(model.events, 0.05)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"population_rate": 2}, "such as 0.02 for 2%"),
        ({"weight_kind": "sampling"}, "needs the weights"),
        ({"cluster": "y"}, "cannot be both the outcome and the clusters"),
        ({"cluster": "one"}, "needs two values or more"),
    ],
)
def test_a_design_that_cannot_be_is_refused(options, said):
    assert said in message(simulated().assign(one=1), "y", **options)
