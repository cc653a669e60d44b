"""The report's sheets What if and Score."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import xl_logit
from tests.support.cross_check import cross_check
from tests.support.engines import each_engine, recalculate
from tests.support.open_workbook import OpenWorkbook
from tests.support.pasting import simulated
from tests.support.reports import AWKWARD, KINDS, customers, model_of
from tests.support.typing_in import listed, typed_in
from tests.support.validity import assert_opens_in_excel_2016
from xl_logit.workbooks.prediction import equation


def test_the_sweep_has_a_line_for_each_group_and_finds_where_they_cross(write):
    model = model_of("bank")
    cells = typed_in(write(model), {"sweep_from": 30, "sweep_step": 1})
    intercept, age, credit, both = model.equation.coefficients
    assert listed(cells, "line_odds_ratios") == pytest.approx(np.exp([age, age + both]))
    even = [-intercept / age, -(intercept + credit) / (age + both)]
    assert listed(cells, "line_even_odds") == pytest.approx(even)
    assert cells["line_crossings"][1] == pytest.approx(-credit / both)
    assert cells["sweep_values"][:3] == [30, 31, 32]


def test_the_even_odds_point_of_a_curve_has_even_odds(write):
    model = xl_logit.fit(customers(), formula="left ~ log(age)")
    intercept, slope = model.equation.coefficients
    assert recalculate(write(model))["line_even_odds"] == pytest.approx(np.exp(-intercept / slope))


@pytest.mark.parametrize(
    ("case", "message", "scored"),
    [
        ([44, " gold "], "The decision uses the threshold of 50.0%.", True),
        ([150, "Gold"], "Take care: age is outside the range of the data.", True),
        ([44, "Go*"], "plan is a level that the model has not seen", False),
        (["old", "Gold"], "age is not a number", False),
    ],
)
def test_a_case_is_scored_or_told_why_not(write, case, message, scored):
    model = model_of("weights")
    cells = typed_in(write(model), {"case_values": case})
    assert cells["case_message"] == message
    wanted = model.equation.log_odds_of({"age": case[0], "plan": "Gold"}) if scored else ""
    assert cells["case_log_odds"] == pytest.approx(wanted)


@each_engine
def test_a_missing_value_or_unseen_level_is_never_scored(write, engine):
    model = model_of("weights")
    rows = [["Plan ", "note", "AGE"], ["plus", "x", 30], [None, "x", 30], ["Tin", None, 30]]
    rows += [["Gold", None, None], ["Gold", None, "n/a"], ["Gold", None, "1-5"], ["Gold", 1, "61"]]
    cells = typed_in(write(model), {"Score!F4": rows}, engine)
    assert cells["new_notes"][:7] == [
        "",
        "plan is missing",
        "plan is a level that the model has not seen",
        "age is missing",
        "age is missing",
        "age is not a number",
        "",
    ]
    wanted = model.predict(pd.DataFrame({"plan": ["Plus", "Gold"], "age": [30, 61]}))
    assert listed(cells, "new_probabilities") == pytest.approx(list(wanted))
    assert listed(cells, "new_decisions") == ["left = Yes", *["Not scored"] * 5, "left = No"]
    assert cells["new_status"] == "Rows scored: 2. At or above the threshold: 1. Not scored: 5."


@pytest.mark.parametrize("kind", ["awkward", "blanks", "interactions", "transforms"])
def test_pasted_rows_get_pythons_probabilities(write, kind):
    table = KINDS[kind]()[0].astype(object)
    rows = [list(table.columns), *table.where(table.notna(), None).to_numpy().tolist()]
    cells = typed_in(write(kind), {"Score!F4": rows})
    assert listed(cells, "new_probabilities") == pytest.approx(list(model_of(kind).predict(table)))
    assert kind != "awkward" or set(AWKWARD) <= set(table.iloc[:, 2])


def test_labels_that_a_spreadsheet_turns_into_numbers_still_match(write):
    table = customers().assign(code=np.resize(["01", "2.5", "10%", "x"], 240))
    model = xl_logit.fit(table, formula="left ~ code")
    cells = typed_in(write(model), {"Score!F4": ["code", 1, 2.5, 0.1, "01", 0]})
    wanted = model.predict(pd.DataFrame({"code": ["01", "2.5", "10%", "01"]}))
    assert listed(cells, "new_probabilities") == pytest.approx(list(wanted))
    assert "has not seen" in cells["new_notes"][4]


def test_an_absent_column_or_too_many_rows_are_announced(write):
    path = write("churn")
    cells = typed_in(path, {"Score!F4": ["months", 3]})
    assert cells["new_status"] == "Nothing is scored, because no column has the header 'tenure'."
    assert listed(cells, "new_probabilities") == []
    assert "left out" not in typed_in(path, {"Score!F5": [3] * 1000})["new_status"]
    assert "left out" in typed_in(path, {"Score!F5": [3] * 1001})["new_status"]


def test_sorting_cutting_and_deleting_on_score_break_nothing(write, tmp_path_factory):
    model = model_of("weights")
    workbook = OpenWorkbook(write(model), tmp_path_factory.mktemp("open"))
    rows = [
        ["id", "age", "plan"],
        [1, 20, "Gold"],
        [2, 30, "Plus"],
        [3, 40, "Basic"],
        [4, 50, "Gold"],
    ]
    cells = workbook.do(
        ("paste", "Score!F4", rows),
        ("delete_rows", "Score!A5"),
        ("delete_columns", "Score!F1"),
        ("cut", "Score!F4:F7", "H4"),
        ("sort", "Score!G5:H7", 1),
    )
    workbook.close()
    wanted = model.predict(pd.DataFrame({"age": [50, 40, 30], "plan": ["Gold", "Basic", "Plus"]}))
    assert cells["new_probabilities"][:4] == pytest.approx([*wanted, ""])
    assert cells.errors() == {}


def test_many_terms_and_levels_stay_within_excels_limits(write, monkeypatch):
    monkeypatch.setattr(equation, "LONGEST_SUM", 1000)
    headers, *rows = simulated(2500, 45, [30])
    path = write(xl_logit.fit(pd.DataFrame(rows, columns=headers), "y"))
    assert_opens_in_excel_2016(path)
    assert "sum_1" in cross_check(path).text("Scoring")
    model = xl_logit.fit(pd.DataFrame(rows, columns=headers), "y", ["x1", "g1"])
    cells = typed_in(write(model), {"sweep_predictor": "g1", "sweep_from": 25})
    assert listed(cells, "sweep_values")[-1] == f"30. {model.predictors['g1'].levels[-1]}"


@each_engine
def test_score_flags_a_value_far_outside_those_fitted_and_still_scores_it(write, engine):
    rows = [["age", "plan"], [85, "Gold"], [400, "Gold"], [0.45, "Gold"], [400, "Tin"]]
    cells = typed_in(write("weights"), {"Score!F4": rows}, engine)
    far = "age is far outside the range fitted"
    assert cells["new_notes"][:4] == ["", far, far, "plan is a level that the model has not seen"]
    assert len(listed(cells, "new_probabilities")) == 3
    assert cells["new_status"].endswith("Not scored: 1. Scored with a note: 2.")


def test_what_if_leads_with_probability_and_its_axis_names_the_predictor(write):
    path = write("weights")
    first = openpyxl.load_workbook(path)["What if"]._charts[0]
    cells = typed_in(path, {"sweep_predictor": "plan"})
    assert cells[first.title.tx.strRef.f] == "Probability of left = Yes as plan changes"
    key = ", ".join(
        f"{n} = {x}" for n, x in enumerate(model_of("weights").predictors["plan"].levels, 1)
    )
    assert cells[first.x_axis.title.tx.strRef.f] == f"plan: {key}"
