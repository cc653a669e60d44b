"""A report and a pasted fit table as commit c823008 wrote them. These files never change."""

import json
from pathlib import Path

import pandas as pd

import xl_logit
from tests.support.models import close
from xl_logit.udfs import LOGIT_PREDICT, ODDS_RATIO

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_text())


def test_the_report_scores_as_it_did():
    scored = xl_logit.score(HERE / "report_v1.xlsx", HERE / "new.csv")
    assert scored.Probability.tolist() == close(EXPECTED["probability"], 1e-12)
    assert scored.Decision.tolist() == EXPECTED["decision"]


def test_the_pasted_fit_table_scores_as_it_did():
    scored = LOGIT_PREDICT(EXPECTED["fit_table"], pd.read_csv(HERE / "new.csv"))
    assert [probability for [probability] in scored] == close(EXPECTED["probability"], 1e-12)


def test_the_pasted_fit_table_gives_its_odds_ratios_and_its_event():
    terms = [row for row in EXPECTED["fit_table"][1:] if row[0]]
    _, *rows = ODDS_RATIO(EXPECTED["fit_table"])
    assert {row[0]: row[1] for row in rows} == close({row[0]: row[5] for row in terms})
    assert "Churned = Yes" in rows[0][-1]
