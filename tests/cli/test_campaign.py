"""`fit` and `score` with a capacity, a value, a success rate and a contact cost."""

import numpy as np
import pytest

import xl_logit
from tests.support import xlsx
from tests.support.reports import customers, model_of
from xl_logit.errors import OptionError
from xl_logit.explain.record import record
from xl_logit.options import Reading, Stakes
from xl_logit.scoring import read_and_score

NEW = customers(60, seed=8)
OFFER = {"value": "copies", "success_rate": 0.3, "contact_cost": 2}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("campaign") / "report.xlsx"
    xl_logit.write_report(model_of("interactions"), path)
    return path


def chosen(scored):
    return set(scored.index[scored["Decision"] == "Yes"])


def test_costs_choose_the_threshold_until_one_is_typed(report):
    costed = xlsx.edit(report, {"cost_fp": 1, "cost_fn": 4})
    scored = xl_logit.score(costed, NEW)
    assert chosen(scored) == set(NEW.index[scored["Probability"] >= 0.2])
    assert chosen(xl_logit.score(report, NEW, cost_fp=1, cost_fn=4)) == chosen(scored)
    typed = xl_logit.score(xlsx.edit(costed, {"threshold": 0.5}), NEW)
    assert chosen(typed) == set(NEW.index[scored["Probability"] >= 0.5]) != chosen(scored)


def test_rows_are_ranked_by_expected_gain_and_flagged_while_it_is_above_zero(report):
    scored = xl_logit.score(report, NEW, **OFFER)
    gain = scored["Probability"] * 0.3 * NEW["copies"] - 2
    assert scored["Expected gain"].tolist() == pytest.approx(gain.tolist())
    assert scored["Rank"].tolist() == gain.rank(ascending=False, method="min").tolist()
    assert chosen(scored) == set(NEW.index[gain > 0])
    assert chosen(xl_logit.score(report, NEW, capacity=7, **OFFER)) == set(gain.nlargest(7).index)


def test_a_capacity_is_filled_unless_a_threshold_is_asked_for(report):
    scored = xl_logit.score(report, NEW, capacity=50)
    assert chosen(scored) == set(scored["Probability"].nlargest(50).index)
    limited = xl_logit.score(report, NEW, capacity=50, threshold=0.5)
    assert chosen(limited) == set(NEW.index[scored["Probability"] >= 0.5])


def test_tied_rows_never_take_a_list_past_its_capacity(report):
    alike = NEW.loc[[0] * 9].reset_index(drop=True)
    assert chosen(xl_logit.score(report, alike, capacity=4)) == {0, 1, 2, 3}


def test_a_row_with_no_value_is_neither_ranked_nor_flagged(report):
    scored = xl_logit.score(report, NEW.assign(copies=NEW["copies"].mask(NEW.index < 3)), **OFFER)
    assert scored["Rank"].isna().tolist() == [True] * 3 + [False] * 57
    assert not chosen(scored) & {0, 1, 2}


def test_the_check_counts_the_decisions_made(report):
    scoring = read_and_score(report, NEW, Stakes(capacity=5), Reading())
    top = xl_logit.score(report, NEW).nlargest(5, "Probability")
    assert scoring.decisions.flagged == 5
    assert scoring.decisions.true_positives == (top["left"] == "Yes").sum()


def test_profit_comes_from_the_held_out_rows_in_order_of_expected_gain():
    table = customers()
    model = xl_logit.fit(table, formula="left ~ age + plan", holdout="year=2026")
    held = table.assign(p=model.predict()).query("year == 2026")
    held = held.assign(gain=0.3 * held["p"] * held["copies"] - 2).sort_values("gain")[::-1]
    profits = np.cumsum(0.3 * (held["left"] == "Yes") * held["copies"] - 2).tolist()
    found = record(model, Stakes(**OFFER))["campaign"]
    assert found["contacted"] == (held["gain"] > 0).sum()
    assert found["profit"] == pytest.approx(profits[int(found["contacted"]) - 1])
    assert found["peak_profit"] == pytest.approx(max(profits))
    assert "30% of contacts work" in " ".join(model.summary(**OFFER).split())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"success_rate": 0.3}, "what an event is worth"),
        ({"value": 5, "success_rate": 30}, "from 0 to 1"),
        ({"value": "copys"}, "Did you mean 'copies'"),
        ({"value": "plan"}, "holds no numbers"),
        ({"value": "-5"}, "0 or more"),
        ({"capacity": 2.5}, "a whole number"),
    ],
)
def test_a_campaign_that_makes_no_sense_is_refused(report, options, message):
    with pytest.raises(OptionError, match=message):
        xl_logit.score(report, NEW, **options)
