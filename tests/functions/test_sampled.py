"""The worksheet functions under sampling weights, clusters and a population rate."""

import pandas as pd

import xl_logit
from tests.support.models import R_FOLDER, R, close, customers
from tests.support.sheet_rows import reason, records
from xl_logit import udfs

PEOPLE = pd.read_csv(R_FOLDER / "survey.csv")


def cells(data, *names):
    return [list(names), *data[list(names)].to_numpy(object).tolist()]


def arguments(expected, data=PEOPLE, options=None):
    predictors = cells(data, "age", "plan", "income", "home")
    return cells(data, "left"), predictors, None, expected["formula"], cells(data, "wt"), options


def test_a_fit_takes_fractional_weights_and_clusters():
    expected = R["sampled"]["both"]
    given = arguments(expected, options=[["cluster", "home"]])
    terms, statistics = records(udfs.LOGIT_FIT(*given)), records(udfs.LOGIT_STATS(*given))
    errors = {name: terms[name]["Std. error"] for name in expected["std_error"]}
    assert errors == close(expected["std_error"])
    assert statistics["Test of the model"]["Value"] == close(expected["model_chi_square"])
    assert statistics["Test of the model"]["Note"] == "Wald tests."
    assert (statistics["Cases"]["Value"], statistics["AIC"]["Value"]) == (len(PEOPLE), "#N/A")


def test_a_surveys_whole_weights_are_questioned_and_an_option_answers():
    expected, whole = R["sampled"]["weights"], PEOPLE.assign(wt=(PEOPLE.wt * 1000).round())
    assert "weight_kind" in reason(udfs.LOGIT_FIT(*arguments(expected, whole)))
    terms = records(udfs.LOGIT_FIT(*arguments(expected, whole, [["weight kind", "sampling"]])))
    assert terms["age"]["Std. error"] == close(expected["std_error"]["age"])


def test_a_population_rate_is_in_the_fit_table():
    expected, data = R["oversampled"], customers()
    given = cells(data, "left"), cells(data, "age", "plan", "autopay")
    terms = records(udfs.LOGIT_FIT(*given, None, None, None, [["population_rate", 0.03]]))
    assert terms["Intercept"]["Coefficient"] == close(expected["coefficient"]["Intercept"])


def test_the_statistics_end_with_what_to_expect_and_with_copies():
    data = customers()
    formula = R["evaluation"]["formula"]
    names = "age", "plan", "income", "autopay"
    found = records(udfs.LOGIT_STATS(cells(data, "left"), cells(data, *names), None, formula))
    brier = R["evaluation"]["cross_validated"]["brier"]
    assert found["Cross-validated Brier score"]["Value"] == close(brier)
    assert "Hosmer-Lemeshow p" in found["Cross-validated calibration"]["Note"]
    twice = pd.concat([data, data[data.left == 1]])
    found = udfs.LOGIT_STATS(cells(twice, "left"), cells(twice, *names))
    assert any(row[0] == "Warning" and "are copies of other rows" in row[-1] for row in found)


def test_the_evaluation_functions_take_fractional_weights():
    expected = R["sampled"]["weights"]
    data = PEOPLE.assign(
        p=xl_logit.fit(PEOPLE, formula=expected["formula"], weights="wt").predict()
    )
    actual, score, weights = (cells(data, name) for name in ("left", "p", "wt"))
    assert udfs.AUC(actual, score, None, weights) == close(expected["auc"])
    assert udfs.AUC_CI(actual, score, None, weights)[1][1] == close(expected["auc_std_error"])
    matrix = udfs.CONFUSION(actual, score, 0.5, None, weights)
    caught, false_alarms = expected["caught"], expected["false_alarms"]
    assert matrix[2][1:] == close([false_alarms, caught])
    precision = records(udfs.CLASS_METRICS(matrix))["Precision"]["Value"]
    assert precision == close(caught / (caught + false_alarms))
    bins = udfs.CALIBRATION(actual, score, None, weights)
    assert [row[2] for row in bins[1:]] == close(expected["calibration"]["cases"])
