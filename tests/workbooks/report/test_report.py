"""What the report says, holds and refuses."""

import json
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import xl_logit
from tests.support import xlsx
from tests.support.cross_check import cross_check
from tests.support.engines import each_desktop_engine, each_engine, recalculate
from tests.support.needs import shared_file
from tests.support.reports import AWKWARD, KINDS, customers, model_of
from tests.support.validity import excel_2016_faults
from xl_logit.errors import DataError, LimitError, OptionError
from xl_logit.explain.quality import explain_validation
from xl_logit.workbooks.evaluation.matrix import COUNTS
from xl_logit.workbooks.report import build


@pytest.fixture
def write(tmp_path):
    def written(model, **options):
        path = tmp_path / f"report{len(list(tmp_path.iterdir()))}.xlsx"
        xl_logit.write_report(model_of(model) if isinstance(model, str) else model, path, **options)
        return path

    return written


def metrics(cells, *names):
    return [cells[f"model_{name}"] for name in names]


@each_engine
def test_churn_gives_the_textbook_figures_at_both_thresholds(write, engine):
    path = write("churn")
    cells = recalculate(path, engine)
    assert cells["b_tenure"] == pytest.approx(-0.0846, abs=5e-5)
    assert [cells[name] for name in COUNTS] == [67, 29, 39, 165]
    assert cells.beside("Threshold", "Predicted: 0") == [165, 39, 204]
    found = metrics(cells, "accuracy", "sensitivity", "specificity", "precision", "auc")
    assert found == pytest.approx([0.773333, 0.632075, 0.850515, 0.697917, 0.8297267], abs=5e-7)
    assert cells["model_baseline"] == pytest.approx(0.647, abs=5e-4)
    assert [cells["auc_low"], cells["auc_high"]] == pytest.approx([0.7826, 0.8768], abs=5e-5)
    cells = recalculate(xlsx.edit(path, {"threshold": 0.3}), engine)
    found = metrics(cells, "accuracy", "sensitivity", "specificity")
    assert found == pytest.approx([0.746667, 0.849057, 0.690722], abs=5e-7)
    assert "a threshold of 30% flags 150 of 300 cases" in cells.text("Threshold")


def test_the_matrix_is_a_plain_countifs_over_an_if_column(write):
    cells = xlsx.read(write("churn"))
    sheet, column, row, _, _ = xlsx.locate("false_negatives", cells.names)
    assert cells.formulas[sheet, row, column] == "COUNTIFS(predicted,0,actual,1)"
    assert [cells.formulas["Data", 2, column] for column in range(2, 6)] == [
        "1/(1+EXP(-$E2))",
        "IF($B2>=threshold,1,0)",
        "IF(EXACT($G2,event_label),1,0)",
        "b_Intercept+b_tenure*$F2",
    ]


def test_the_sheets_are_in_reading_order(write):
    workbook = openpyxl.load_workbook(write("churn"), read_only=True)
    visible = [sheet.title for sheet in workbook if sheet.sheet_state == "visible"]
    workbook.close()
    assert ", ".join(visible) == (
        "Summary, Drivers, Odds ratios, Threshold, Campaign, Performance, What if, Score, "
        "Coefficients, Model, Data"
    )


def test_costs_recommend_a_threshold_and_the_search_finds_the_cheapest(write):
    cells = recalculate(write("churn", cost_fp=20, cost_fn=80), "ironcalc")
    actual, probability = np.array(cells["actual"]) == 1, np.array(cells["probability"])

    def cost(threshold):
        flagged = probability >= threshold
        return 20 * (flagged & ~actual).sum() + 80 * (~flagged & actual).sum()

    assert (cells["threshold"], cells["recommended_threshold"]) == (0.2, 0.2)
    assert (
        cells["cost_cheapest"] == cost(cells["cheapest_threshold"]) == min(map(cost, probability))
    )
    assert np.abs(probability - cells["cheapest_threshold"]).min() > 1e-4
    assert (cells["cost_all"], cells["cost_none"]) == (20 * 194, 80 * 106)
    assert "recommend a threshold of 20%." in cells.text("Threshold")


def test_the_cost_chart_of_a_rare_event_reaches_down_to_its_cheapest_threshold(write):
    table = customers().assign(copies=lambda rows: np.where(rows["left"] == "Yes", 1, 300))
    model = xl_logit.fit(table, formula="left ~ age + plan", weights="copies")
    path = write(model, cost_fp=1, cost_fn=700)
    cells = cross_check(path, "ironcalc")
    chart = openpyxl.load_workbook(path)["Threshold"]._charts[0]
    assert chart.x_axis.scaling.logBase == 10
    assert min(cells[chart.series[0].yVal.numRef.f]) < 1.03 * cells["unseen_cost_recommended"]
    assert "a probability of 0.143% or more" in cells.text("Summary")


def test_without_costs_nothing_is_recommended(write):
    cells = xlsx.read(write("churn"))
    assert cells["recommended_threshold"] == cells["cheapest_threshold"] == "–"


def test_a_ratio_of_nothing_is_undefined(write):
    assert recalculate(write("churn", threshold=1), "ironcalc")["model_precision"] == "undefined"


@each_engine
def test_a_probability_equal_to_the_threshold_is_flagged(write, engine):
    cells = recalculate(write("saturated"), engine)
    assert (cells["true_positives"], cells["false_positives"]) == (23, 23)


def test_weights_give_the_figures_of_repeated_rows(write):
    table = customers()
    repeated = xl_logit.fit(
        table.loc[table.index.repeat(table["copies"]), ["left", "age", "plan"]],
        formula="left ~ age + plan",
    )
    weighted = recalculate(write("weights", cost_fp=1, cost_fn=4), "ironcalc")
    plain = xlsx.read(write(repeated, cost_fp=1, cost_fn=4))
    for name in (*COUNTS, "auc_low", "cheapest_threshold", "gains_lift", "calibration_observed"):
        assert weighted[name] == pytest.approx(plain[name], rel=1e-7)


def test_a_holdout_alone_is_judged_and_the_sheets_say_so(write):
    cells, held = recalculate(write("holdout"), "ironcalc"), customers().query("year == 2026")
    assert sum(cells[name] for name in COUNTS) == held["copies"].sum()
    assert cells["model_auc"] == pytest.approx(model_of("holdout").holdout.auc)
    for sheet in ("Summary", "Threshold", "Performance"):
        assert "held-out" in cells.text(sheet)


def test_a_holdout_with_one_outcome_is_refused(write):
    table = customers()
    table.loc[table["year"] == 2026, "left"] = "No"
    with pytest.raises(DataError, match="both events and non-events"):
        write(xl_logit.fit(table, formula="left ~ age", holdout="year=2026"))


@each_engine
def test_awkward_labels_stay_text_and_count_correctly(write, engine):
    cells, (table, _) = recalculate(write("awkward"), engine), KINDS["awkward"]()
    assert cells["Data!F1:I1"] == list(table.columns)
    assert cells["Data!H2:H241"] == table["<é*"].tolist()
    assert set(cells["Data!H2:H241"]) == set(AWKWARD)
    assert cells["true_positives"] + cells["false_negatives"] == (table["+outcome"] == "<5").sum()
    assert cells["probability"] == pytest.approx(model_of("awkward").predict().tolist())
    assert "Actual: <5" in cells.text("Threshold")


def test_only_the_columns_used_or_kept_are_in_the_file(write):
    table = customers().assign(
        secret="private", code=[f"{at:05}" for at in range(240)], joined=pd.Timestamp("2026-03-01")
    )
    cells = xlsx.read(write(xl_logit.fit(table, formula="left ~ age"), keep="code,joined,age"))
    assert cells["Data!F1:I1"] == ["code", "joined", "age", "left"]
    assert [cells["Data!A2"], *cells["Data!F2:G2"]] == [1, "00000", 46_082]
    assert not {"private", "secret", "North"} & set(cells.values.values())
    assert "This file holds the rows" in cells.text("Summary")


def test_no_part_of_the_file_holds_a_value_of_another_column(write):
    table = customers().assign(
        name=[f"Secret {at}" for at in range(240)], salary=987_654_000 + np.arange(240) * 7 % 240
    )
    table.loc[:9, "age"] = np.nan
    model = xl_logit.fit(table, "left", exclude="salary,region", holdout="year=2026")
    with ZipFile(write(model)) as archive:
        everything = "".join(archive.read(part).decode() for part in archive.namelist())
    assert "Gold" in everything
    for value in ("Secret", "North", "South", ">987654", "salary", ">2024<", ">2025<"):
        assert value not in everything


def test_the_summary_leads_with_a_large_loss_of_rows(write):
    table = customers()
    table.loc[:59, "age"] = np.nan
    cells = xlsx.read(write(xl_logit.fit(table, formula="left ~ age")))
    text = cells.text("Summary")
    assert text.index("60 rows") < text.index("cross-validated")
    assert cells["data_rows"][0] == 61


def test_telcos_summary_names_what_was_left_out_and_leaves_overlap_to_model(write):
    cells = xlsx.read(write(xl_logit.fit(shared_file("public/telco_churn.csv"), "Churn")))
    assert "11 rows" in cells.text("Summary")
    assert "customerID" in cells.text("Summary")
    for technical in ("Overlapping predictors", "Left out as redundant"):
        assert technical in cells.text("Model")
        assert technical not in cells.text("Summary")


def test_separation_is_on_the_summary(write):
    assert "Staff" in xlsx.read(write("firth")).text("Summary")


def test_too_few_events_to_cross_validate_are_said_to_be(write):
    table = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6, 7], "y": [0, 0, 1, 0, 0, 0, 0]})
    model = xl_logit.fit(table, "y", "x")
    cells = cross_check(write(model), "ironcalc")
    assert "AUC on the rows fitted" in cells.text("Summary")
    assert explain_validation(model) in cells.text("Summary")
    assert cells["auc_low"] == "undefined"


@each_desktop_engine
def test_a_long_equation_is_split_over_columns(write, engine):
    random = np.random.default_rng(0)
    levels = [f"{at} of the many product lines with a lengthy description" for at in range(110)]
    table = pd.DataFrame({"product line": levels * 6, "y": np.repeat([0, 1, 0, 1, 0, 1], 110)})
    table.loc[:219, "y"] = random.integers(0, 2, 220)
    path = write(xl_logit.fit(table.assign(x=random.normal(size=660)), "y", ["product line", "x"]))
    assert "Log-odds, part 2" in cross_check(path, engine).text("Data")
    assert excel_2016_faults(path) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 50}, "from 0 to 1"),
        ({"cost_fp": 5}, "both costs"),
        ({"keep": ["tenur"]}, "Did you mean 'tenure'"),
    ],
)
def test_a_bad_option_leaves_no_file(write, tmp_path, options, message):
    with pytest.raises(OptionError, match=message):
        write("churn", **options)
    assert list(tmp_path.iterdir()) == []


def test_a_model_with_no_predictors_is_refused(write):
    with pytest.raises(OptionError, match="no predictors"):
        write(xl_logit.fit(customers(), formula="left ~ 1"))


def test_more_rows_than_a_sheet_holds_are_refused(write, monkeypatch):
    monkeypatch.setattr(build, "EXCEL_ROWS", 300)
    with pytest.raises(LimitError, match="300 rows, and a sheet holds 299"):
        write("churn")


def test_an_existing_file_is_replaced_only_by_force(write):
    path = write("churn")
    with pytest.raises(OptionError, match="already exists"):
        xl_logit.write_report(model_of("churn"), path, threshold=0.2)
    xl_logit.write_report(model_of("churn"), path, threshold=0.2, force=True)
    assert xlsx.read(path)["threshold"] == 0.2


def test_the_data_is_never_replaced(tmp_path):
    source = tmp_path / "data.xlsx"
    customers().to_excel(source, index=False)
    with pytest.raises(OptionError, match="is an input"):
        xl_logit.write_report(xl_logit.fit(source, formula="left ~ age"), source, force=True)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("reference/telecom", {"outcome": "churn"}),
        ("public/telco_churn", {"outcome": "Churn"}),
        ("public/german_credit", {"outcome": "creditability", "event": "bad"}),
    ],
)
def test_real_data_recalculates_to_rs_auc(write, name, options):
    cells = cross_check(write(xl_logit.fit(shared_file(f"{name}.csv"), **options)))
    answers = json.loads(shared_file(f"{name}.json").read_text())
    assert cells["model_auc"] == pytest.approx(answers["auc"], rel=1e-6)
