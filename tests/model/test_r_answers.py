"""Every statistic against R, on the simulated data in tests/r_answers."""

import numpy as np
import pandas as pd
import pytest

import xl_logit
from tests.support.models import R_FOLDER, R, close, customers, estimated

CASES = [*R["inference"], "weighted"]


def fit_case(name, **options):
    expected = R["weighted"] if name == "weighted" else R["inference"][name]
    weights = "copies" if name == "weighted" else None
    model = xl_logit.fit(customers(), formula=expected["formula"], weights=weights, **options)
    return model, expected


@pytest.mark.parametrize("name", CASES)
def test_estimates_and_wald_limits(name):
    model, expected = fit_case(name)
    table = estimated(model)
    assert model.n == expected["n"]
    for column in ("coefficient", "std_error", "p_value"):
        assert table[column].to_dict() == close(expected[column])
    assert table.coefficient_low.to_dict() == close(expected["wald_low"])
    assert model.std_errors.to_dict() == close(expected["std_error"])


@pytest.mark.parametrize("name", CASES)
def test_profile_limits(name):
    model, expected = fit_case(name, intervals="profile")
    assert estimated(model).coefficient_low.to_dict() == close(expected["profile_low"])
    assert estimated(model).coefficient_high.to_dict() == close(expected["profile_high"])


@pytest.mark.parametrize("name", CASES)
def test_robust_standard_errors(name):
    model, expected = fit_case(name, intervals="robust")
    assert estimated(model).std_error.to_dict() == close(expected["hc0_std_error"])


@pytest.mark.parametrize("name", CASES)
def test_likelihood_ratio_tests_and_vif(name):
    model, expected = fit_case(name)
    assert [entry.effect.name for entry in model.effect_tests] == list(expected["tests"])
    for entry in model.effect_tests:
        test = entry.test
        found = {
            "chi_square": test.chi_square,
            "df": test.degrees_of_freedom,
            "p_value": test.p_value,
        }
        assert found == close(expected["tests"][entry.effect.name])
        assert entry.vif == close(expected["vif"][entry.effect.name])
    assert model.model_test.chi_square == close(expected["model_chi_square"])
    assert model.model_test.p_value == close(expected["model_p_value"])


@pytest.mark.parametrize("name", CASES)
def test_fit_statistics_influence_and_auc(name):
    model, expected = fit_case(name)
    for figure in ("deviance", "null_deviance", "aic", "bic", "mcfadden", "nagelkerke"):
        assert getattr(model.goodness, figure) == close(expected[figure]), figure
    assert model.tjur == close(expected["tjur"])
    for figure in ("leverage", "cooks_distance"):
        values = getattr(model.influence, figure)
        assert [values[0], values.max()] == close(
            [expected[f"{k}_{figure}"] for k in ("first", "max")]
        )
    interval = model.in_sample.auc_interval
    assert [interval.auc, interval.low, interval.high] == close(expected["auc"])
    assert model.in_sample.brier_score == close(expected["brier"])


def test_a_category_without_its_main_effect_gets_a_term_for_every_level():
    model = xl_logit.fit(customers(), formula=R["nested"]["formula"])
    assert model.coefficients.to_dict() == close(R["nested"]["coefficient"])


def test_events_out_of_trials():
    model = xl_logit.fit(customers(), "events", ["age", "plan"], trials="trials")
    assert model.coefficients.to_dict() == close(R["trials"]["coefficient"])
    assert model.std_errors.to_dict() == close(R["trials"]["std_error"])
    assert model.grouped_deviance == close(R["trials"]["deviance"])


def test_raw_powers_of_a_year_fit_as_well_as_orthogonal_ones():
    model = xl_logit.fit(customers(), formula="left ~ year + I(year^2) + I(year^3) + age")
    assert len(model.coefficients) == 5
    assert model.goodness.deviance == close(R["cubic_in_years"]["deviance"], 1e-9)


def test_redundant_terms_are_those_that_r_drops_and_tests_refit_without_them():
    expected = R["redundant"]
    model = xl_logit.fit(customers(), formula=expected["formula"])
    assert model.coefficients.to_dict() == close(expected["coefficient"])
    for entry in model.effect_tests:
        test = expected["tests"][entry.effect.name]
        assert entry.test.degrees_of_freedom == test["df"]
        assert entry.test.chi_square == pytest.approx(test["chi_square"], rel=1e-6, abs=1e-9)


@pytest.mark.parametrize(("name", "file"), [("quasi", "customers.csv"), ("complete", "split.csv")])
def test_firth_estimates_and_penalised_inference(name, file):
    expected = R["firth"][name]
    model = xl_logit.fit(R_FOLDER / file, formula=expected["formula"], method="firth")
    assert model.method == "firth"
    assert model.fit.separation.complete == (name == "complete")
    assert model.coefficients.to_dict() == close(expected["coefficient"])
    assert model.std_errors.to_dict() == close(expected["std_error"])
    row = model.terms.loc[expected["term"]]
    assert [row.coefficient_low, row.coefficient_high] == close(expected["limits"], 1e-5)
    assert row.p_value == close(expected["p_value"], 1e-5)


def test_thresholds_gains_and_calibration():
    expected = R["evaluation"]
    found = xl_logit.fit(customers(), formula=expected["formula"]).in_sample
    assert found.youden_threshold == close(expected["youden"])
    assert found.cheapest_threshold(2, 5) == close(expected["cheapest_at_2_and_5"])
    assert found.ks == close(expected["ks"])
    assert found.gains.share_of_events == close(expected["share_of_events"])
    assert found.gains.lift == close(np.diff(expected["share_of_events"], prepend=0) * 10)
    bins = expected["calibration"]
    for figure in ("cases", "observed", "expected"):
        assert getattr(found.calibration, figure) == close(bins[figure])
    assert found.hosmer_lemeshow.chi_square == close(bins["chi_square"])
    assert found.hosmer_lemeshow.p_value == close(bins["p_value"])


def test_delong_with_ties_and_the_paired_test():
    data, expected = customers(), R["evaluation"]
    interval = xl_logit.auc_ci(data.left, -data.age)
    assert [interval.auc, interval.low, interval.high] == close(expected["auc_of_youth"])
    probability = xl_logit.fit(data, formula=expected["formula"]).predict(data)
    test = xl_logit.compare_aucs(data.left, probability, -data.age)
    assert {"z": test.z, "p_value": test.p_value} == close(expected["paired_with_youth"])


def test_cross_validation_and_a_later_period():
    expected = R["evaluation"]
    found = xl_logit.fit(customers(), formula=expected["formula"]).cross_validated
    assert {"auc": found.auc, "brier": found.brier_score} == close(expected["cross_validated"])
    held = xl_logit.fit(customers(), formula=expected["formula"], holdout="year>=2024").holdout
    figures = {"n": held.ranking.total, "auc": held.auc, "brier": held.brier_score}
    assert figures == close(expected["holdout"])


def test_average_marginal_effects():
    model = xl_logit.fit(customers(), formula=R["effects"]["formula"])
    found = {
        effect.level if isinstance(effect.level, str) else effect.predictor.name: effect.estimate
        for effect in model.marginal_effects
    }
    for name, expected in R["effects"]["marginal"].items():
        assert [found[name].value, found[name].std_error] == close(expected), name


@pytest.mark.parametrize("intervals", ["wald", "profile"])
def test_odds_ratios_within_groups_equal_those_of_a_relevelled_fit(intervals):
    model = xl_logit.fit(customers(), formula=R["effects"]["formula"], intervals=intervals)
    found = {r.group["plan"]: r.estimate for r in model.odds_ratios if r.predictor.name == "age"}
    assert set(found) == set(R["effects"]["age_within"])
    for level, expected in R["effects"]["age_within"].items():
        assert found[level].odds_ratio == close(expected["odds_ratio"])
        assert [found[level].odds_ratio_low, found[level].odds_ratio_high] == close(
            expected[intervals]
        )


def test_the_lines_of_two_groups_cross_where_their_probabilities_agree():
    model = xl_logit.fit(customers(), formula=R["effects"]["formula"])
    at = next(crossing.at for crossing in model.crossings if crossing.groups == ("Basic", "Gold"))
    assert at == close(R["effects"]["basic_meets_gold"])
    both = pd.DataFrame({"age": at, "plan": ["Basic", "Gold"], "income": 1000, "autopay": 1})
    basic, gold = model.predict(both)
    assert basic == close(gold, 1e-12)
