"""The worked examples, through xlwings' Windows converters."""

import pytest
from pytest import approx  # noqa: PT013

from tests.support.sheet_rows import CHURNED, TENURE, column, records

CREDIT = [["Intercept", 18.16], ["Age", -0.59], ["OtherCredit", -12.19], ["Age:OtherCredit", 0.41]]


@pytest.fixture(scope="module")
def fit(excel):
    return excel("LOGIT_FIT", CHURNED, TENURE)


@pytest.fixture(scope="module")
def probability(excel, fit):
    return excel("LOGIT_PREDICT", fit, TENURE)


def metrics(excel, matrix):
    return {name: row["Value"] for name, row in records(excel("CLASS_METRICS", matrix)).items()}


def test_churn_coefficient_and_notes(fit):
    terms = records(fit)
    assert terms["tenure"]["Coefficient"] == approx(-0.0846, abs=5e-5)
    assert terms["Intercept"]["Note"] == (
        "Event: churned = 1. Rows used: 300; dropped: 0. Method: maximum likelihood. "
        "Terms listed: 2."
    )


def test_churn_odds_ratios_in_both_tables(excel, fit):
    ratios = excel("ODDS_RATIO", fit)
    for table in (records(fit), records(ratios)):
        figures = {t: [r["Odds ratio"], r["Lower 95%"], r["Upper 95%"]] for t, r in table.items()}
        assert figures["Intercept"] == approx([5.58385, 3.16468, 9.85232], rel=2e-6)
        assert figures["tenure"] == approx([0.918893, 0.900748, 0.937404], rel=1e-6)
    assert records(ratios)["tenure"]["% change in odds"] == approx(-8.1, abs=0.05)
    assert "8.1% lower odds" in records(ratios)["tenure"]["Meaning"]


def test_churn_confusion_at_one_half(excel, probability):
    matrix = excel("CONFUSION", CHURNED, probability)
    assert matrix == [
        ["Event: 1", "Actual 0", "Actual 1"],
        ["Predicted 0", 165, 39],
        ["Predicted 1", 29, 67],
    ]
    found = metrics(excel, matrix)
    assert [found[name] for name in ("Accuracy", "Sensitivity", "Specificity", "Precision")] == (
        approx([0.773333, 0.632075, 0.850515, 0.697917], abs=1e-6)
    )
    assert found["Baseline"] == approx(0.647, abs=5e-4)


def test_churn_metrics_at_a_lower_threshold(excel, probability):
    found = metrics(excel, excel("CONFUSION", CHURNED, probability, 0.3))
    assert [found["Accuracy"], found["Sensitivity"], found["Specificity"]] == approx(
        [0.746667, 0.849057, 0.690722], abs=1e-6
    )


def test_churn_auc_by_pairs_and_by_trapezoids(excel, probability):
    assert excel("AUC", CHURNED, probability) == [[approx(0.8297267, abs=1e-7)]]
    _, [_, _, low, high, _] = excel("AUC_CI", CHURNED, probability)
    assert (low, high) == approx((0.7826, 0.8768), abs=5e-5)
    _, *points = excel("ROC_CURVE", CHURNED, probability)
    strips = zip(points, points[1:], strict=False)  # noqa: RUF007
    assert sum((b[1] - a[1]) * (a[2] + b[2]) / 2 for a, b in strips) == approx(0.8297267, abs=1e-7)


@pytest.mark.parametrize(
    "counts",
    [
        [[9700, 60], [200, 40]],
        [["TP", 40], ["FN", 60], ["FP", 200], ["TN", "9700"]],
        [["true positives", "False negatives", "FP", "TN"], [40, 60, 200, 9700]],
    ],
)
def test_fraud_from_counts_is_said_to_be_below_the_baseline(excel, counts):
    found = metrics(excel, counts)
    assert [found[name] for name in ("Accuracy", "Sensitivity", "Precision", "Baseline")] == approx(
        [0.974, 0.40, 0.167, 0.99], abs=5e-4
    )
    assert "below the 99.0%" in records(excel("CLASS_METRICS", counts))["Accuracy"]["Note"]


def test_an_odds_ratio_is_worded_as_odds(excel):
    meaning = records(excel("ODDS_RATIO", [["late", 0.350657]]))["late"]["Meaning"]
    assert "42% higher odds" in meaning
    assert "held fixed" in meaning
    assert "probab" not in meaning


def test_each_step_multiplies_the_odds(excel):
    line = [["Intercept", -10], ["x", 0.4]]
    odds = excel("LOGIT_PREDICT", line, column(*range(25, 32)), "odds")
    assert [value for [value] in odds] == approx([1, 1.49, 2.23, 3.32, 4.95, 7.39, 11.02], abs=5e-3)
    assert excel("ODDS_RATIO", 0.4) == [[approx(1.4918, abs=5e-5)]]
    assert excel("ODDS_RATIO", 0.4, 6) == [[approx(11.02, abs=5e-3)]]


def test_age_on_three_scales(excel):
    line = [["Intercept", 10.12], ["Age", -0.32]]
    _, *rows = excel("LOGIT_PROFILE", line, "age", [[30, 31, 32, 33, 34]])
    assert [[row[0], row[1], row[4], row[7]] for row in rows] == [
        approx(row, abs=5e-4)
        for row in (
            [30, 0.520, 1.682, 0.627],
            [31, 0.200, 1.221, 0.550],
            [32, -0.120, 0.887, 0.470],
            [33, -0.440, 0.644, 0.392],
            [34, -0.760, 0.468, 0.319],
        )
    ]
    changes = [rows[1][at] for at in (2, 3, 5, 6, 8, 9)]
    assert changes == approx([-0.320, 0.385, -0.461, 0.726, -0.077, 0.877], abs=5e-4)
    steady = [at for at in (2, 3, 5, 6, 8, 9) if rows[1][at] == approx(rows[4][at])]
    assert steady == [2, 6]
    assert excel("LOGIT_PREDICT", line, 31.6, "odds") == [[approx(1, abs=0.01)]]
    assert "27% lower odds" in records(excel("ODDS_RATIO", line))["Age"]["Meaning"]


@pytest.mark.parametrize(
    ("other_credit", "intercept", "slope", "lower"), [(0, 18.16, -0.59, 45), (1, 5.97, -0.18, 16)]
)
def test_each_group_has_its_own_line(excel, other_credit, intercept, slope, lower):
    _, at_0, at_1 = excel("LOGIT_PROFILE", CREDIT, "Age", [[0, 1]], [["OtherCredit", other_credit]])
    assert (at_0[1], at_1[2]) == approx((intercept, slope))
    assert round(100 * (1 - at_1[6])) == lower


def test_the_lines_cross(excel):
    cases = [["Age", "OtherCredit"], [29.65, 0], [29.65, 1], [29.75, 0], [29.75, 1]]
    [a], [b], [c], [d] = excel("LOGIT_PREDICT", CREDIT, cases, "log-odds")
    assert a > b
    assert c < d
    assert "Where OtherCredit = 0" in records(excel("ODDS_RATIO", CREDIT))["Age"]["Meaning"]
