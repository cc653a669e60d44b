"""Separation and redundancy: two diagnoses, each named by column and level."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xl_logit
from tests.support.models import R_FOLDER, close, message, simulated
from xl_logit.errors import NoConvergenceError
from xl_logit.explain.drivers import explain_driver
from xl_logit.explain.record import record
from xl_logit.options import Stakes
from xl_logit.stats import logistic
from xl_logit.stats.newton import Climb

DATA = simulated()
RARE = DATA.assign(plan=DATA.plan.mask(DATA.index.isin(DATA.index[DATA.y == 0][:3]), "Staff"))


def a_line_separates(points, signs):
    """By trying every line through two of the points, in whole numbers."""
    rows = np.column_stack([np.ones(len(points), int), points]) * signs[:, None]
    margins = (rows @ np.cross(a, b) for a, b in combinations(rows, 2))
    return any(m.any() and ((m >= 0).all() or (m <= 0).all()) for m in margins)


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3), st.booleans()), max_size=10))
def test_separation_is_found_exactly_when_there_is_some(rows):
    data = pd.DataFrame([(0, 0, True), (1, 0, False), (0, 1, True), *rows], columns=["a", "b", "y"])
    separated = a_line_separates(data[["a", "b"]].to_numpy(), np.where(data.y, 1, -1))
    assert xl_logit.fit(data, "y", "a,b").method == ("firth" if separated else "ml")


def test_huge_coefficients_are_not_separation():
    steep = pd.DataFrame(
        {"x": [*range(-100, 100), -0.001, 0.001], "y": [0] * 101 + [1] * 99 + [1, 0]}
    )
    assert xl_logit.fit(steep, "y", "x").method == "ml"


@pytest.mark.parametrize("value", [1e4, 1e7, 1e9, 1e15])
@pytest.mark.parametrize("copies", [1, 150])
def test_a_wild_value_on_the_side_of_its_outcome_changes_nothing(value, copies):
    wild = pd.concat([pd.DataFrame({"x": [value], "plan": "Basic", "y": 1}), *[DATA] * copies])
    assert xl_logit.fit(wild, "y").coefficients.to_dict() == close(
        xl_logit.fit(DATA, "y").coefficients.to_dict()
    )


def test_an_ordinary_fit_never_runs_the_linear_programme(monkeypatch):
    monkeypatch.setattr(logistic, "find_separation", lambda *_: pytest.fail("the test was run"))
    assert xl_logit.fit(DATA, "y").method == "ml"


def test_only_the_separated_term_gets_profile_limits_and_its_sentence_quotes_counts():
    model = xl_logit.fit(RARE, "y")
    separated = [row.term.name for row in model.estimates if row.estimate.intervals == "profile"]
    assert separated == ["plan[Staff]"]
    sentences = [odds["sentence"] for odds in record(model, Stakes(0.4, 1, 3))["odds_ratios"]]
    assert any(
        sentence.startswith("Where plan = Staff, 0 of 3 had y = 1") for sentence in sentences
    )


def test_a_rare_level_is_found_in_a_long_table():
    long = pd.concat([DATA] * 250 + [RARE])
    assert "where plan = Staff, 0 of 3 had y = 1" in xl_logit.fit(long, "y").notes[1]


def test_firths_estimate_for_a_two_by_two_table_adds_a_half_to_each_count():
    table = pd.DataFrame({"treated": [0, 1], "ill": [7, 0], "of": [20, 12]})
    model = xl_logit.fit(table, "ill", "treated", trials="of")
    assert model.terms.odds_ratio["treated"] == close((0.5 / 12.5) / (7.5 / 13.5), 1e-9)


def test_what_is_said_of_separation(snapshot):
    cell = DATA.assign(big=DATA.index % 2)
    cell.loc[(cell.plan == "Gold") & (cell.big == 1), "y"] = 1
    blank = DATA.assign(x=DATA.x.mask(RARE.plan == "Staff"))
    assert {
        "a rare level": xl_logit.fit(RARE, "y").notes[0],
        "the reference level": xl_logit.fit(RARE, "y", reference="plan=Staff").notes[0],
        "a cell of an interaction": xl_logit.fit(cell, formula="y ~ plan * big").notes[0],
        "blanks": xl_logit.fit(blank, "y", missing="keep").notes[0],
        "a cut": xl_logit.fit(DATA.assign(y=DATA.x > 55), "y", "x,plan").notes[0],
        "a combination": xl_logit.fit(R_FOLDER / "split.csv", "y").notes[0],
        "maximum likelihood": message(RARE, "y", method="ml"),
    } == snapshot


def test_redundant_terms_are_left_out_and_named_with_what_they_repeat(snapshot):
    other = np.random.RandomState(5).normal(size=200).round(1)
    data = DATA.assign(
        fahrenheit=DATA.x * 1.8 + 32,
        other=other,
        total=DATA.x + other,
        gold=DATA.plan == "Gold",
        same=np.where(DATA.index % 2, 0.1 + 0.2, 0.3),
    )
    model = xl_logit.fit(data, "y", [name for name in data.columns if name != "y"])
    assert model.method == "ml"
    assert model.coefficients.to_dict() == close(
        xl_logit.fit(data, "y", "x,plan,other").coefficients.to_dict()
    )
    assert model.notes == snapshot
    assert [explain_driver(model, d) for d in model.drivers if d.name == "same"] == [
        "same adds nothing to the other predictors."
    ]


def test_a_fit_that_does_not_converge_is_never_a_result(monkeypatch):
    monkeypatch.setattr(
        logistic, "maximise", lambda objective, start, **_: Climb(objective(start), False)
    )
    with pytest.raises(NoConvergenceError):
        xl_logit.fit(DATA, "y")


def test_cross_validation_survives_a_level_missing_from_a_fold():
    model = xl_logit.fit(DATA.assign(plan=DATA.plan.mask(DATA.index == 0, "Only")), "y")
    assert model.cross_validated.ranking.total == 200
    assert model.cross_validated.auc == pytest.approx(
        xl_logit.fit(DATA, "y").cross_validated.auc, abs=0.01
    )


def test_no_odds_ratio_is_given_for_a_group_with_no_cases():
    data = DATA.assign(child=np.where((DATA.index % 3 == 0) & (DATA.plan != "Basic"), "yes", "no"))
    model = xl_logit.fit(data, formula="y ~ plan * child")
    compared = {(r.end, *r.group.values()): r.estimate.odds_ratio for r in model.odds_ratios}
    assert set(compared) == {("Gold", "no"), ("Plus", "no"), ("yes", "Gold"), ("yes", "Plus")}
    for plan in ("Gold", "Plus"):
        rates = data[data.plan == plan].groupby("child").y.mean()
        odds = rates / (1 - rates)
        assert compared["yes", plan] == close(odds["yes"] / odds["no"])
