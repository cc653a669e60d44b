"""Scoring new rows: from a model in Python, and from the model stored in a report."""

import shutil
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import xl_logit
from tests.support import libreoffice, xlsx
from tests.support.models import close, simulated
from tests.support.needs import require
from tests.support.validity import assert_opens_in_excel_2016
from xl_logit.model.stored import SHEET, StoredModel

AWKWARD = ["=1+1", 'say "hi"  twice', "a]b:[c_x0041_" + "é" * 300]
DATA = simulated().replace(["Basic", "Plus", "Gold"], AWKWARD).replace({"y": {0: "stay", 1: "go"}})
NEW = simulated(1, 50).replace(["Basic", "Plus", "Gold"], AWKWARD).drop(columns="y")
ADDED = [
    "Probability",
    "Decision",
    "Rank",
    "Decile",
    "Reason 1",
    "Reason 2",
    "Reason 3",
    "Not scored because",
    "Caution",
]
# As version 1 of the format stored it. Every later release must score from this.
VERSION_1 = [
    '|{"format":"xl_logit model","version":1,"outcome":"left","event":"Yes","non_event":"No",|',
    '|"weights":null,"trials":null,"coefficients":{"Intercept":-1.0,"age":0.05,|',
    '|"age[(blank) = 40]":0.5,"plan[Basic]":0.0,"plan[Gold]":-2.0,"log(fee):plan[Gold]":0.25},|',
    '|"means":{"age":41.0,"age[(blank) = 40]":0.1,"plan[Basic]":0.7,"plan[Gold]":0.3,|',
    '|"log(fee)":3.0},"ranges":{"age":[18.0,79.0],"fee":[5.0,90.0]}}|',
]


@pytest.fixture(scope="module")
def model():
    return xl_logit.fit(DATA, formula="y ~ log(x) * plan", event="go")


@pytest.fixture(scope="module")
def report(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.xlsx"
    xl_logit.write_report(model, path, threshold=0.4)
    return path


def test_a_row_that_cannot_be_scored_says_why_and_is_never_scored_as_the_reference():
    model = xl_logit.fit(simulated(), formula="y ~ log(x) + plan")
    rows = [
        (50, " GOLD "),
        (None, "Gold"),
        (50, "Silver"),
        ("abc", "Gold"),
        (-1, "Gold"),
        (50, None),
    ]
    new = pd.DataFrame(rows, list("abcdef"), ["X", "plan"])
    assert model.predict(new).isna().tolist() == [False, *[True] * 5]
    assert model.why_not_scored(new).to_dict() == {
        "b": "x is missing",
        "c": "plan is 'Silver', which the model has not seen",
        "d": "x is 'abc', which is not a number",
        "e": "log(x) is not defined for this value",
        "f": "plan is missing",
    }


def test_the_three_scales_agree(model):
    probability, odds, log_odds = (
        model.predict(NEW, s).to_numpy() for s in ("probability", "odds", "log_odds")
    )
    assert odds == close(probability / (1 - probability))
    assert log_odds == close(np.log(odds))


def test_the_output_keeps_every_column_and_adds_the_scores(command, model, report):
    new = NEW.assign(id=[f"{n:04}" for n in range(50)], note="=A1")
    new.loc[49, "plan"] = "Silver"
    new.to_csv("new.csv", index=False)
    assert "Scored 49 of 50 rows" in command("score", report, "new.csv").output
    assert_opens_in_excel_2016(Path("new_scored.xlsx"))
    scored = pd.read_excel("new_scored.xlsx", dtype={"id": str}, engine="openpyxl")
    assert list(scored.columns) == [*new.columns, *ADDED]
    assert scored[new.columns].to_numpy().tolist() == new.to_numpy().tolist()
    probability, done = model.predict(new)[:49], scored[:49]
    assert done.Probability.tolist() == close(probability.tolist(), 1e-12)
    assert done.Decision.tolist() == np.where(probability >= 0.4, "go", "stay").tolist()
    assert done.Rank.tolist() == probability.rank(ascending=False, method="min").tolist()
    assert done.sort_values("Rank").Decile.tolist() == [1 + 10 * place // 49 for place in range(49)]
    assert scored.loc[49, ADDED].dropna().tolist() == [
        "plan is 'Silver', which the model has not seen"
    ]


def test_reasons_are_the_largest_pushes_in_the_rows_own_direction(tmp_path):
    random = np.random.RandomState(0)
    data = pd.DataFrame(random.normal(size=(2000, 4)), columns=list("abcd"))
    data["y"] = random.logistic(size=2000) < data @ [1, 1, -1, 0.5]
    xl_logit.write_report(xl_logit.fit(data, "y"), tmp_path / "report.xlsx")
    new = pd.DataFrame([(2, -2.5, -3, 1), (-1, -3, -0.5, -4)], columns=list("abcd"))
    assert xl_logit.score(tmp_path / "report.xlsx", new)[ADDED[4:7]].to_numpy().tolist() == [
        ["c = -3 (higher odds)", "a = 2 (higher odds)", "d = 1 (higher odds)"],
        ["b = -3 (lower odds)", "d = -4 (lower odds)", "a = -1 (lower odds)"],
    ]


def test_new_data_with_the_outcome_is_judged_too(command, model, report):
    DATA.to_csv("again.csv", index=False)
    assert f"The AUC is {model.auc:.3f}" in command("score", report, "again.csv").output
    cells, counts = xlsx.read(Path("again_scored.xlsx")), model.in_sample.confusion(0.4)
    assert cells.beside("Summary", "AUC") == close([model.auc])
    assert cells.beside("Summary", "Predicted go") == [
        counts.false_positives,
        counts.true_positives,
    ]
    assert "Observed rate" in cells.text("Summary")


def test_an_outcome_that_the_model_does_not_know_costs_no_scores(command, report):
    NEW.assign(y="pending").to_csv("new.csv", index=False)
    output = " ".join(command("score", report, "new.csv").output.split())
    assert "Scored 50 of 50" in output
    assert "'y' holds 'pending', where the model knows 'go' and 'stay'" in output


@pytest.mark.parametrize("program", ["openpyxl", "LibreOffice"])
def test_a_report_saved_again_keeps_its_model_and_gives_its_new_threshold(
    program, model, report, tmp_path
):
    edited, resaved = xlsx.edit(report, {"threshold": 0.7}, into=tmp_path), tmp_path / "saved.xlsx"
    if program == "openpyxl":
        openpyxl.load_workbook(edited).save(resaved)
    else:
        require(libreoffice.installation(), "LibreOffice")
        libreoffice.export(edited, resaved)
    scored = xl_logit.score(resaved, NEW)
    assert scored.Probability.tolist() == model.predict(NEW).tolist()
    assert (scored.Decision == "go").tolist() == (scored.Probability >= 0.7).tolist()


def test_a_model_of_format_version_1_still_scores():
    stored = StoredModel.from_cells(["A note for the curious", *VERSION_1])
    assert stored.outcome.description == "left = Yes"
    log_odds = stored.equation.log_odds_of({"age": "", "plan": "Gold", "fee": np.e})
    assert log_odds == close(-1 + 0.05 * 40 + 0.5 - 2 + 0.25)


def test_what_is_said_when_scoring_cannot_go_on(command, report, snapshot):
    def changed(edits):
        return xlsx.edit(report, edits, into=Path.cwd()).rename("changed.xlsx")

    NEW.to_csv("new.csv", index=False)
    NEW.to_excel("plain.xlsx", index=False)
    NEW.rename(columns={"plan": "plans"}).to_csv("renamed.csv", index=False)
    later = '|{"version":99}|'
    assert {
        "arguments swapped": command("score", "new.csv", report).error,
        "no model": command("score", "plain.xlsx", "new.csv").error,
        "missing column": command("score", report, "renamed.csv").error,
        "damaged": command("score", changed({f"'{SHEET}'!A1": "|{|"}), "new.csv").error,
        "later version": command("score", changed({f"'{SHEET}'!A1": later}), "new.csv").error,
        "threshold": command("score", changed({"threshold": "high"}), "new.csv").error,
    } == snapshot
    assert not list(Path().glob("*scored*"))


def test_numbers_in_other_units_are_pointed_out(command, report):
    NEW.assign(x=NEW.x * 100).to_csv("new.csv", index=False)
    assert (
        "In 50 rows, x is far outside the range fitted"
        in command("score", report, "new.csv").output
    )


def test_a_report_that_unpacks_to_gigabytes_is_refused(command, report):
    with zipfile.ZipFile(shutil.copy(report, "bomb.xlsx"), "a") as archive:
        archive.writestr("xl/padding.xml", "")
        archive.getinfo("xl/padding.xml").file_size = 4_000_000_000
    assert "unpacks to 4.0 GB" in command("score", "bomb.xlsx", "churn.csv").error
