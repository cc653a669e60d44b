"""Real exports give OK after one paste, and about the AUC of the plain model in Python."""

import json

import pandas as pd
import pytest

import xl_logit
from tests.support.needs import shared_file
from tests.support.pasting import assert_matches, rows_of, used

FILES = {
    "public/telco_churn.csv": ("Churn", "Yes"),
    "public/german_credit.csv": ("creditability", "bad"),
    "benchmark/hmeq.csv": ("y", "1"),
    "benchmark/mlc_churn.csv": ("y", "1"),
    "benchmark/credit_data.csv": ("y", "1"),
    "benchmark/bank_marketing.csv": ("y", "1"),
}


@pytest.mark.parametrize("name", FILES)
def test_one_paste_and_two_picks_are_enough(paste, name):
    table, (outcome, event) = pd.read_csv(shared_file(name)), FILES[name]
    cells = paste(rows_of(table, table.columns[0]), outcome=outcome, event=event)
    model = xl_logit.fit(table, outcome, event=event)
    assert cells["status"] == "OK"
    assert cells["unseen_auc"] >= model.cross_validated.auc - 0.02
    assert cells["unseen_auc"] < cells["model_auc"]
    if "telco" in name or "hmeq" in name:
        assert_matches(cells, model)
    if "telco" in name:
        answers = json.loads(shared_file("public/telco_churn.json").read_text())
        assert cells["log_likelihood"] == pytest.approx(answers["log_likelihood"], rel=1e-11)
        assert len(used(cells, "term_notes")) == answers["aliased_terms"]


def test_a_small_file_of_noise_is_said_to_be_noise(paste):
    cells = paste(rows_of(pd.read_csv(shared_file("cases/statistics/small_noise.csv")), "Left"))
    assert cells["model_auc"] == pytest.approx(0.83, abs=0.005)
    assert cells["unseen_auc"] < 0.62
    assert "no better than guessing" in cells["verdict"]
    assert "only 15 events for 15 terms" in cells["caution"]
