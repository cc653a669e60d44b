"""Public data sets against R. These read ../shared, and skip where there is none."""

import json
import re

import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import log_expit
from scipy.stats import chi2, zscore

import xl_logit
from tests.support.models import close, estimated
from tests.support.needs import shared_file

FULL_CASES = ["churn", "bank_standing", "ill_scaled", "telecom", "credit"]


def load(name, folder="reference"):
    path = shared_file(f"{folder}/{name}.csv")
    return path, json.loads(path.with_suffix(".json").read_text())


def fit_as_r(name, **options):
    path, expected = load(name)
    text = pd.read_csv(path).drop(columns=expected["outcome"]).select_dtypes(exclude="number")
    first_levels = {column: min(values.dropna()) for column, values in text.items()}
    formula = f"{expected['outcome']} ~ {expected['predictors']}"
    model = xl_logit.fit(
        path, formula=formula, event=expected["event"], reference=first_levels, **options
    )
    return model, expected


def assert_terms(model, expected, ours, theirs, rel=1e-6):
    found = {re.sub(r"[][]", "", term): value for term, value in estimated(model)[ours].items()}
    assert found == close({row["term"].strip("()"): row[theirs] for row in expected["terms"]}, rel)


@pytest.mark.parametrize("name", FULL_CASES)
def test_the_fit(name):
    model, expected = fit_as_r(name)
    assert (model.n, model.rows_dropped, model.method) == (
        expected["n"],
        expected["rows_dropped"],
        "ml",
    )
    for column in ("coefficient", "std_error", "p_value"):
        assert_terms(model, expected, column, column)
    for figure in ("log_likelihood", "null_deviance", "aic", "bic"):
        assert getattr(model.goodness, figure) == close(expected[figure])
    assert model.influence.leverage.max() == close(expected["max_leverage"])
    assert model.influence.cooks_distance.max() == close(expected["max_cooks_distance"])
    for entry, test in zip(model.effect_tests, expected["type2_lr_tests"], strict=True):
        assert (entry.effect.name, entry.test.degrees_of_freedom) == (test["term"], test["df"])
        assert [entry.test.chi_square, entry.test.p_value] == close([test["chi2"], test["p_value"]])
    if "gvif" in expected:
        assert {entry.effect.name: entry.vif for entry in model.effect_tests} == close(
            expected["gvif"]
        )


@pytest.mark.parametrize("name", FULL_CASES)
def test_profile_and_robust_limits(name):
    model, expected = fit_as_r(name, intervals="profile")
    assert_terms(model, expected, "coefficient_low", "profile_low")
    # R's root for revenue stopped 3e-6 short; the next test checks that limit by its definition.
    rel = 4e-6 if name == "ill_scaled" else 1e-6
    assert_terms(model, expected, "coefficient_high", "profile_high", rel)
    assert_terms(fit_as_r(name, intervals="robust")[0], expected, "std_error", "hc0_std_error")


def test_the_deviance_rises_by_the_critical_value_at_a_profile_limit():
    model, expected = fit_as_r("ill_scaled", intervals="profile")
    data = pd.read_csv(load("ill_scaled")[0])
    others = zscore(data[["fee_rate", "year"]].to_numpy())
    fixed = model.terms.coefficient_high["revenue"] * data.revenue.to_numpy()
    sign = 2 * data.lost.to_numpy() - 1
    best = minimize(lambda b: -log_expit(sign * (fixed + b[0] + others @ b[1:])).sum(), [-3, 0, 0])
    assert 2 * (best.fun + expected["log_likelihood"]) == close(chi2.ppf(0.95, 1), 1e-8)


@pytest.mark.parametrize("name", FULL_CASES)
def test_the_evaluation(name):
    model, expected = fit_as_r(name)
    interval = model.in_sample.auc_interval
    assert [interval.auc, interval.low, interval.high] == close(
        [expected["auc"], *expected["auc_ci"]]
    )
    assert model.in_sample.brier_score == close(expected["brier"])
    for counts in expected["confusion"]:
        found = model.in_sample.confusion(counts["threshold"])
        assert list(vars(found).values()) == [counts[key] for key in ("tp", "fp", "fn", "tn")]


def test_endometrial_is_separated_on_nv_and_gets_firths_estimates():
    model, expected = fit_as_r("endometrial")
    assert model.method == "firth"
    assert "where NV = 1, 13 of 13 had HG = 1" in model.notes[0]
    assert model.probability.sum() == close(30)
    asked, _ = fit_as_r("endometrial", method="firth")
    for column in ("coefficient", "std_error"):
        assert_terms(asked, expected, column, column)


def test_menarche_is_grouped():
    path, expected = load("menarche")
    model = xl_logit.fit(path, "Menarche", trials="Total")
    assert model.grouped_deviance == close(expected["deviance"])
    for column in ("coefficient", "std_error", "p_value"):
        assert_terms(model, expected, column, column)


def test_asah_has_heavy_ties():
    path, expected = load("asah")
    data = pd.read_csv(path)
    for score, figures in expected["scores"].items():
        found = xl_logit.auc_ci(data.outcome, data[score], event="Poor")
        assert [found.auc, found.low, found.high] == close([figures["auc"], *figures["auc_ci"]])
        assert found.std_error**2 == close(figures["variance"])
    test = xl_logit.compare_aucs(data.outcome, data.wfns, data.s100b, event="Poor")
    assert {"z": test.z, "p_value": test.p_value} == close(expected["paired_delong_wfns_vs_s100b"])


@pytest.mark.parametrize(("name", "event"), [("telco_churn", None), ("german_credit", "bad")])
def test_exports_need_no_other_option(name, event):
    path, expected = load(name, "public")
    model = xl_logit.fit(path, expected["outcome"], event=event)
    assert (model.event, model.n) == (expected["event"], expected["n"])
    assert model.rows_dropped == expected["rows_dropped"]
    assert list(model.dataset.left_out) == expected["left_out"]
    assert len(model.coefficients) == expected["estimated_terms"]
    assert model.inference.redundant.sum() == expected["aliased_terms"]
    assert [model.log_likelihood, model.auc] == close([expected["log_likelihood"], expected["auc"]])


def test_telco_monthly_charges_is_named_as_overlapping_and_reversed():
    notes = xl_logit.fit(shared_file("public/telco_churn.csv"), "Churn").notes
    assert any(note.startswith("Overlapping") and "MonthlyCharges" in note for note in notes)
    assert any("reverse direction" in note and "MonthlyCharges" in note for note in notes)


def test_credit_leads_with_its_dropped_rows():
    path = shared_file("reference/credit.csv")
    summary = xl_logit.fit(path, "Status", event="bad", missing="drop").summary(width=200)
    assert summary.splitlines()[2].startswith(
        "- 415 rows (9.3%) were dropped for blanks in Income (381)"
    )
    assert "55% of them had Status = bad, against 25%" in " ".join(summary.split())
