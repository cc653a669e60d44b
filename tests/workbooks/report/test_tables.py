"""The report of an `auto` model. test_inputs.py cross-checks its every formula."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import xl_logit
from tests.support import xlsx
from tests.support.cross_check import cross_check
from tests.support.engines import each_engine, recalculate
from tests.support.needs import shared_file
from tests.support.reports import bent, model_of
from tests.support.typing_in import listed, typed_in
from tests.support.validity import excel_2016_faults
from xl_logit.errors import DataError
from xl_logit.workbooks.report import build
from xl_logit.workbooks.report.rows import ReportRows
from xl_logit.workbooks.report.saved import read_report

MODEL_SHEETS = {
    "Data",
    "Tables",
    "Odds ratios",
    "Contrasts",
    "What if",
    "Cases",
    "Score",
    "Scoring",
}
SETS = "adult bank_marketing caravan credit_data email german hmeq lending_club mlc_churn telco"


def rows_of(table):
    cells = table.astype(object).where(table.notna(), None)
    return [list(table.columns), *cells.to_numpy().tolist()]


def figure_cell(cells, table, row):
    """The address of the last figure in a row of a named table, counted from 0."""
    sheet, _, top, right, _ = xlsx.locate(table, cells.names)
    return xlsx.address(sheet, top + row, right)


def test_a_row_looks_each_predictor_up_and_no_sheet_shows_a_basis_coefficient(write):
    cells = xlsx.read(write("auto"))
    formula = cells.formulas["Data", 2, 5]
    assert all(f"table_{name}" in formula for name in ("tenure", "income", "plan", "code"))
    assert "pair_log_odds" in formula
    assert "plan is Plus" in cells.text("Tables")
    assert cells["coefficients"] == pytest.approx(model_of("auto").equation.coefficients)
    for sheet in ("Odds ratios", "Tables", "Model"):
        assert not any(word in cells.text(sheet) for word in ("curve(", "cut(", "undefined"))


@each_engine
def test_score_gives_pythons_probabilities_and_says_when_a_label_is_new(write, engine):
    new = bent(60, seed=2).drop(columns="y")
    new.loc[0, "plan"], new.loc[1, "tenure"] = "Tin", 9_000
    cells = typed_in(write("auto"), {"Score!F4": rows_of(new)}, engine)
    assert listed(cells, "new_probabilities") == pytest.approx(list(model_of("auto").predict(new)))
    assert listed(cells, "new_notes") == [
        "plan is scored as (all others)",
        "tenure is far outside the range fitted",
    ]


def test_what_if_scores_a_new_label_and_a_blank(write):
    case = {"tenure": 3, "income": "(blank)", "plan": "Tin", "code": "a*", "member": 1}
    cells = typed_in(write("auto"), {"case_values": list(case.values())})
    [wanted] = model_of("auto").predict(pd.DataFrame([case | {"income": None}]))
    assert cells["case_probability"] == pytest.approx(wanted)
    assert cells["case_message"] == "Take care: plan is scored as (all others)."


@each_engine
def test_an_odds_ratio_runs_between_any_two_values_that_are_typed(write, engine):
    path, model = write("auto"), model_of("auto")
    stored = xlsx.read(path)
    row = stored["effect_predictors"].index("tenure")
    starts, ends = (figure_cell(stored, name, row) for name in ("effect_starts", "effect_ends"))
    cells = typed_in(path, {starts: 2.5, ends: 45}, engine)
    before, after = (model.predict(bent().assign(tenure=at), "log_odds") for at in (2.5, 45))
    assert cells["effect_ratios"][row] == pytest.approx(np.exp(np.mean(after - before)))
    assert cells["effect_words"][row].startswith("A change in tenure from 2.5 to 45 ")
    cells = typed_in(path, {starts: 20, ends: 20}, engine)
    assert [cells[f"effect_{key}"][row] for key in ("ratios", "lows", "highs")] == [1, 1, 1]


@pytest.mark.parametrize("what", ["coefficient", "slope", "unused level"])
def test_an_edit_is_noticed_by_the_sheets_and_by_score(write, what):
    path = write("auto")
    stored = xlsx.read(path)
    cell = {
        "coefficient": "b_Intercept",
        "slope": figure_cell(stored, "table_tenure", 1),
        "unused level": figure_cell(stored, "table_plan", 4),
    }[what]
    edited = xlsx.edit(path, {cell: 0.125})
    cells = recalculate(edited, "ironcalc")
    assert not cells["fit_is_current"]
    assert (cells["probability"] == pytest.approx(stored["probability"])) == (
        what == "unused level"
    )
    with pytest.raises(DataError, match=r"has been changed to '0\.125'"):
        read_report(edited)
    read_report(path)
    read_report(xlsx.edit(path, {"threshold": 0.2}))


def test_a_postcode_with_a_thousand_levels_is_one_look_up(write):
    random = np.random.RandomState(0)
    places = np.resize(np.arange(1_000), 6_000)
    events = random.binomial(1, expit(random.normal(0, 1.5, 1_000)[places]))
    table = pd.DataFrame({"postcode": [f"AB{place} 1CD" for place in places], "y": events})
    path = write(xl_logit.fit(table, "y", model="auto"))
    cells = cross_check(path)
    assert len(cells.formulas["Data", 2, 5]) < 120
    assert "1,000 levels, pooled into" in cells.text("Model")
    assert excel_2016_faults(path) == []


def test_a_wild_value_does_not_squash_what_ifs_curve(write):
    table = bent()[["tenure", "y"]]
    table.loc[0, "tenure"] = 123_456
    cells = xlsx.read(write(xl_logit.fit(table, "y", model="auto")))
    assert len(listed(cells, "sweep_values")) > 8
    assert max(listed(cells, "sweep_values")) < 100


def test_when_no_column_helps_the_report_says_so(write):
    table = pd.DataFrame({"x": np.repeat([1, 2, 3, 4], 100), "y": [0, 1] * 200})
    with pytest.raises(DataError, match="No column helps to predict 'y = 1'"):
        write(xl_logit.fit(table, "y", model="auto"))


@pytest.mark.parametrize("name", SETS.split())
def test_the_whole_model_of_real_data_recalculates_on_some_rows(write, monkeypatch, name):
    model = xl_logit.fit(shared_file(f"benchmark/{name}.csv"), "y", model="auto")
    every, few = build.report_rows(model), slice(0, None, model.n // 250)
    values = {column: cells[few] for column, cells in every.values.items()}
    some = ReportRows(
        every.positions[few], every.actual[few], None, None, values, every.log_odds[few]
    )
    monkeypatch.setattr(build, "report_rows", lambda _: some)
    path = write(model)
    # The sheets that judge the model count every row.
    cross_check(path, skip={sheet for sheet, _, _ in xlsx.read(path).formulas} - MODEL_SHEETS)
    assert excel_2016_faults(path) == []
