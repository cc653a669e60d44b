"""Drivers and reasons on simulated data, whose true causes are known."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xl_logit
from tests.support import xlsx
from tests.support.needs import shared_file
from xl_logit.explain.drivers import explain_driver, strongest_drivers
from xl_logit.explain.record import record
from xl_logit.explain.scoring import added_columns
from xl_logit.model.scoring import Scoring
from xl_logit.model.stored import StoredModel
from xl_logit.options import Stakes
from xl_logit.udfs import LOGIT_FIT, ODDS_RATIO

ROWS = 3000
REASONS = ["Reason 1", "Reason 2", "Reason 3"]


def with_outcome(columns, log_odds, random):
    return pd.DataFrame(columns).assign(y=random.logistic(size=len(log_odds)) < log_odds)


def phone_bills(seed=0):
    """Day use, calls and roaming matter. Each charge is its minutes, priced and rounded."""
    random = np.random.RandomState(seed)
    day, night = random.normal(180, 50, (2, ROWS)).round(1)
    calls, roaming = random.poisson(1.5, ROWS), random.rand(ROWS) < 0.1
    columns = {
        "day_minutes": day,
        "day_charge": (0.17 * day).round(2),
        "night_minutes": night,
        "night_charge": (0.045 * night).round(2),
        "calls": calls,
        "roaming": np.where(roaming, "yes", "no"),
    }
    return with_outcome(columns, 0.022 * day + 0.5 * calls + 2 * roaming - 7, random)


def spending(seed=0):
    """Long-standing customers stay. Their total is high, and its coefficient comes out positive."""
    random = np.random.RandomState(seed)
    tenure = random.uniform(0, 60, ROWS).round()
    total = (tenure * random.uniform(40, 100, ROWS)).round()
    return with_outcome(
        {"total": total, "tenure": tenure}, 1 - 0.13 * tenure + 8e-4 * total, random
    )


def leading(model):
    return [driver.name for driver in strongest_drivers(model)]


def reasons(model, **changes):
    """Of the rows fitted, highest first, by way of the stored model's text."""
    content = json.loads("".join(cell[1:-1] for cell in StoredModel.of(model).to_cells()))
    content = {key: value for key, value in (content | changes).items() if value != "absent"}
    stored = StoredModel.from_cells([f"|{json.dumps(content)}|"])
    scored = pd.DataFrame(added_columns(Scoring(stored, model.dataset.table, 0.5)))
    return scored.sort_values("Probability", ascending=False)[REASONS]


def named(texts):
    return {text.split(" = ")[0] for text in texts.stack().dropna()}


@settings(max_examples=6)
@given(st.integers(0, 1000))
def test_a_twin_does_not_hide_the_strongest_driver(seed):
    model = xl_logit.fit(phone_bills(seed), "y")
    assert model.drivers[0].names == ("day_minutes", "day_charge")
    assert sorted(leading(model)) == ["calls", "day_minutes", "roaming"]


def test_a_driver_gives_the_plain_rates_of_its_levels():
    data = phone_bills()
    model = xl_logit.fit(data, "y")
    [roaming] = (driver for driver in model.drivers if driver.name == "roaming")
    rates = data.groupby("roaming").y.mean()
    assert explain_driver(model, roaming).startswith(
        f"Where roaming is yes, {rates.yes:.0%} had y = TRUE, against {rates.no:.0%} where it is"
    )


def test_an_effect_that_overlap_reverses_is_no_headline():
    model = xl_logit.fit(spending(), "y")
    assert model.terms.p_value["total"] < 1e-6 < model.coefficients["total"]
    [driver] = strongest_drivers(model)
    assert (driver.names, driver.direction) == (("tenure", "total"), -1)
    assert "higher" not in explain_driver(model, driver)
    listed = record(model, Stakes())["drivers"]
    assert [(d["predictor"], d["headline"]) for d in listed] == [("tenure", True), ("total", False)]


def test_a_slope_that_outliers_turn_against_the_plain_rates_is_no_headline():
    random = np.random.RandomState(0)
    marks = np.append(random.poisson(3, ROWS - 12), [300] * 12)
    data = with_outcome({"marks": marks}, np.where(marks == 300, 2, -0.3 * marks), random)
    model = xl_logit.fit(data, "y", "marks")
    assert model.coefficients["marks"] > 0
    assert (model.drivers[0].reversed, leading(model)) == (True, [])


@pytest.mark.parametrize("order", [["a", "b", "c", "total"], ["total", "c", "b", "a"]])
@pytest.mark.parametrize("rounding", [0, 0.01])
def test_a_total_does_not_hide_the_part_that_matters(order, rounding):
    random = np.random.RandomState(1)
    a, b, c, error = random.normal(size=(4, ROWS))
    data = with_outcome({"a": a, "b": b, "c": c, "total": a + b + c + rounding * error}, a, random)
    model = xl_logit.fit(data, "y", order)
    assert leading(model) == ["a"]
    assert named(reasons(model).head(200)) == {"a"}


def test_two_real_causes_that_are_merely_related_stay_apart():
    random = np.random.RandomState(2)
    income, other = random.normal(size=(2, ROWS))
    loan = 0.55 * income + 0.83 * other
    model = xl_logit.fit(with_outcome({"income": income, "loan": loan}, loan - income, random), "y")
    assert sorted(leading(model)) == ["income", "loan"]
    assert not model.overlaps


def test_noise_has_no_driver_though_some_of_it_passes_its_own_test():
    random = np.random.RandomState(6)
    model = xl_logit.fit(with_outcome(random.normal(size=(500, 40)), np.zeros(500), random), "y")
    assert model.terms.p_value[1:].min() < 0.05
    assert leading(model) == []
    assert named(reasons(model)) == set()


def test_a_driver_whose_levels_differ_only_from_each_other_is_not_called_unclear():
    random = np.random.RandomState(4)
    plan = np.repeat(["Usual", "Low", "High"], [110, 100, 100])
    events = np.concatenate([np.arange(110) < 55, np.arange(100) < 39, np.arange(100) < 61])
    model = xl_logit.fit({"plan": plan, "y": events, "x": random.normal(size=310)}, "y")
    assert not any(ratio.estimate.clear for ratio in model.odds_ratios)
    assert [explain_driver(model, driver) for driver in strongest_drivers(model)] == [
        "Where plan is High, 61% had y = TRUE, against 39% where it is Low."
    ]


def test_counts_give_the_drivers_of_the_rows_written_out():
    counted = phone_bills().head(600).assign(n=np.arange(600) % 3 + 1)
    written = counted.loc[counted.index.repeat(counted.n)].drop(columns="n")
    first, second = xl_logit.fit(counted, "y", weights="n"), xl_logit.fit(written, "y")
    assert [explain_driver(first, d) for d in first.drivers] == [
        explain_driver(second, d) for d in second.drivers
    ]
    assert [d.strength for d in first.drivers] == pytest.approx(
        [d.strength for d in second.drivers]
    )


def test_plain_rates_follow_the_population_rate():
    bands = xl_logit.fit(phone_bills(), "y", population_rate=0.02).drivers[0].bands
    assert bands.events.sum() / bands.cases.sum() == pytest.approx(0.02)


def test_reasons_name_the_causes_and_never_a_cancelling_pair_or_noise():
    top = reasons(xl_logit.fit(phone_bills(), "y")).head(200)
    assert named(top) == {"day_minutes", "calls", "roaming"}
    assert top["Reason 1"].str.endswith("(higher odds)").all()


def test_a_reason_names_a_value_that_does_push_that_way():
    data = spending()
    texts = reasons(xl_logit.fit(data, "y"))["Reason 1"].dropna()
    up = texts.str.contains("higher")
    for name in ("tenure", "total"):
        own = texts.str.startswith(name)
        assert (data[name][texts.index[own & up]] < data[name].quantile(0.6)).all()
        assert (data[name][texts.index[own & ~up]] > data[name].quantile(0.4)).all()
    assert len(texts) > 0.8 * ROWS


def test_a_model_of_version_1_keeps_a_reason_for_each_predictor_alone():
    old = reasons(xl_logit.fit(phone_bills(), "y"), version=1, reasons="absent")
    assert {"day_minutes", "day_charge"} <= named(old)
    assert old.notna().all(axis=None)


@pytest.mark.parametrize("damaged", [[[]], [[{"column": "nothing"}]], [[{"column": "calls"}] * 2]])
def test_damaged_groups_are_refused(damaged):
    with pytest.raises(xl_logit.LogitError, match="changed or damaged"):
        reasons(xl_logit.fit(phone_bills(), "y"), reasons=damaged)


def test_the_fit_table_and_its_odds_ratios_say_which_terms_overlap():
    data = spending().assign(other=np.arange(ROWS) % 7 / 2)
    table = LOGIT_FIT(data[["y"]], data.drop(columns="y"))
    for rows in (table, ODDS_RATIO(table)):
        said = {row[0]: row[-1] for row in rows}
        assert "It overlaps with total, so read it with care." in said["tenure"]
        assert "Taken alone, it points the other way." in said["total"]
        assert "overlap" not in said["other"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("telco", {"contract", "tenure", "internet_service"}),
        ("mlc_churn", {"international_plan", "number_customer_service_calls", "total_day_minutes"}),
    ],
)
def test_the_known_drivers_of_churn_lead_in_public_data(name, expected):
    assert expected == set(leading(xl_logit.fit(shared_file(f"benchmark/{name}.csv"), "y"))[:3])


def test_a_partner_is_not_named_for_what_it_merely_shares_with_its_leader():
    random = np.random.RandomState(0)
    line = random.choice(["None", "Copper", "Fibre"], ROWS)
    films = np.where(line == "None", "No line", random.choice(["No", "Yes"], ROWS))
    extra = 1.0 * (films == "Yes")
    price = 20 + 25 * (line != "None") + 25 * (line == "Fibre") + 20 * extra + random.rand(ROWS)
    log_odds = 2 * (line != "None") + 1.5 * (line == "Fibre") + extra - 3.5
    data = with_outcome({"line": line, "films": films, "price": price}, log_odds, random)
    model = xl_logit.fit(data, "y")
    assert len(model.drivers) == 1
    said = set(reasons(model).stack().dropna())
    assert not said & {"films = No (higher odds)", "films = Yes (lower odds)"}


def test_the_sheet_of_odds_ratios_says_which_overlap(tmp_path):
    xl_logit.write_report(xl_logit.fit(spending(), "y"), tmp_path / "report.xlsx")
    cells = xlsx.read(tmp_path / "report.xlsx")
    assert all(words.endswith("so read it with care.") for words in cells["effect_words"][:2])
    assert "Adjusting reverses it." in cells.text("Coefficients")


@pytest.mark.parametrize("effect", [0, 1.2])
def test_copied_events_seldom_make_drivers_or_links_out_of_noise(effect):
    real, false_drivers, false_links = {"x0"} if effect else set(), 0, 0
    for seed in range(12):
        random = np.random.RandomState(seed)
        columns = pd.DataFrame(random.normal(size=(600, 12))).add_prefix("x")
        once = with_outcome(columns, effect * columns.x0 - 2, random)
        data = pd.concat([once, *[once[once.y]] * 6], ignore_index=True)
        drivers, alone = set(leading(xl_logit.fit(data, "y"))), xl_logit.screen(data, "y")
        links = set(alone.index[alone.link != "unclear"])
        assert real <= drivers & links
        false_drivers += drivers != real
        false_links += links != real
    assert max(false_drivers, false_links) <= 3
