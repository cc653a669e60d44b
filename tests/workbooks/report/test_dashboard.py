"""The sheets Summary, Drivers and Campaign."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.special import expit

import xl_logit
from tests.support import xlsx
from tests.support.cross_check import cross_check
from tests.support.engines import each_engine, recalculate
from tests.support.reports import customers, model_of
from tests.support.validity import assert_opens_in_excel_2016
from xl_logit.workbooks.report import plan

OFFER = {"success_rate": 0.3, "contact_cost": 2}


@pytest.fixture
def write(tmp_path):
    def written(model, **options):
        path = tmp_path / f"report{len(list(tmp_path.iterdir()))}.xlsx"
        xl_logit.write_report(model, path, **options)
        return path

    return written


@pytest.fixture(scope="module")
def model():
    return xl_logit.fit(customers(), formula="left ~ age + plan")


@pytest.fixture(scope="module")
def unseen(model):
    return customers().assign(p=model.out_of_fold.probability, event=lambda r: r["left"] == "Yes")


def test_the_verdict_and_the_choices_count_out_of_fold_rows(write, model, unseen):
    cells = xlsx.read(write(model, cost_fp=20, cost_fn=30))
    flagged, events = unseen[unseen["p"] >= 0.4], unseen["event"].sum()
    caught, alarms = flagged["event"].sum(), (~flagged["event"]).sum()
    top = f"top {len(flagged) / 240:.0%}"
    assert (
        f"Act on the {top} to catch {caught / events:.0%} of those with left = Yes and save "
        f"{30 * caught - 20 * alarms:,}."
    ) in cells.text("Summary")
    cost = 20 * alarms + 30 * (events - caught)
    assert cells.beside("Summary", f"The {top}") == [len(flagged), caught, alarms, cost]
    assert cells.beside("Summary", "Everyone")[-1] == 20 * (240 - events)
    assert cells.text("Summary").count("held fixed") == 1


def test_the_summary_fits_a_laptops_screen_and_links_to_every_sheet(write, model):
    workbook = openpyxl.load_workbook(write(model))
    sheet = workbook["Summary"]
    assert sum(column.width for column in sheet.column_dimensions.values()) < 160
    bottom = max(chart.anchor.to.row for chart in sheet._charts)
    assert sum(sheet.row_dimensions[row].height or 18 for row in range(1, bottom + 1)) < 430
    links = [cell.hyperlink.location for cell in sheet[2] if cell.hyperlink]
    assert links == [f"'{each.title}'!A1" for each in workbook if each.sheet_state == "visible"][1:]


def test_a_model_of_noise_is_not_recommended(write):
    text = xlsx.read(write(xl_logit.fit(customers(), formula="left ~ copies"))).text("Summary")
    assert "no better than guessing" in text
    assert "Act on the top" not in text


def test_a_rare_event_that_half_would_never_flag_is_shown_by_its_top_tenth(write):
    cells = xlsx.read(write(model_of("oversampled")))
    assert (cells["true_positives"], cells["plan_contacted"]) == (0, 24)


@each_engine
@pytest.mark.parametrize(
    "typed",
    [
        {"capacity": 50},
        {"cost_fp": 1, "cost_fn": 4, "capacity": 0},
        {"threshold": 0.5, "capacity": 200},
        {"value": 20, **OFFER},
    ],
    ids=str,
)
def test_typing_a_campaign_gives_the_report_written_with_it(write, model, typed, engine):
    named = {"case_value" if name == "value" else name: value for name, value in typed.items()}
    expected = write(model, **typed)
    named["other_threshold"] = xlsx.read(expected)["other_threshold"]
    cross_check(xlsx.edit(write(model), named), engine, expected=expected)


@pytest.mark.parametrize("most", [10_000, 50])
def test_profit_follows_each_cases_own_value(write, model, unseen, most, monkeypatch):
    monkeypatch.setattr(plan, "MOST_PROBABILITIES", most)
    path = write(model, value="copies", success_rate=0.9)
    cells = recalculate(xlsx.edit(path, OFFER), "ironcalc")
    gain = 0.3 * unseen["p"] * unseen["copies"] - 2
    earned = (0.3 * unseen["event"] * unseen["copies"] - 2)[gain.sort_values().index[::-1]]
    assert cells["plan_contacted"] == (gain > 0).sum()
    assert cells["plan_payoff"] == pytest.approx(earned[gain > 0].sum())
    assert cells.beside("Campaign", "The peak")[-1] == pytest.approx(earned.cumsum().max())


@pytest.mark.parametrize("kind", ["sampled_holdout", "trials"])
def test_a_campaign_recalculates_with_weights_and_trials(write, kind):
    value = "dose" if kind == "trials" else "copies"
    path = write(model_of(kind), value=value, capacity=1, success_rate=0.5, contact_cost=0.4)
    assert cross_check(path)["plan_contacted"] <= 1
    assert_opens_in_excel_2016(path)


def test_score_takes_the_campaign_last_saved(write, model):
    path = xlsx.edit(write(model, value="copies", **OFFER), {"capacity": 6, "contact_cost": 1})
    scored = xl_logit.score(path, customers())
    gain = 0.3 * scored["Probability"] * scored["copies"] - 1
    assert set(scored.index[scored["Decision"] == "Yes"]) == set(gain.nlargest(6).index)
    assert "Expected gain" not in xl_logit.score(path, customers(), value="none")


def test_drivers_shows_a_straight_line_missing_a_bend(write):
    random = np.random.default_rng(1)
    x = random.integers(1, 6, 1_500)
    table = pd.DataFrame({"x": x, "y": random.random(len(x)) < expit(2 * (x == 1) - 1)})
    model = xl_logit.fit(table, formula="y ~ x")
    cases, events, seen, line = xlsx.read(write(model)).beside("Drivers", "1")
    first = table[x == 1]
    assert (cases, events) == (len(first), first["y"].sum())
    assert line == pytest.approx(model.predict()[x == 1].mean())
    assert seen > line + 0.1


def test_bars_are_sorted_and_coloured_by_direction(write, model):
    path = write(model)
    cells, bars = xlsx.read(path), openpyxl.load_workbook(path)["Summary"]._charts[0]
    more, fewer = (each for each in bars.series if each.spPr.solidFill)
    assert cells[more.cat.strRef.f][0] == "Higher age"
    assert (cells[more.val.numRef.f][0], cells[fewer.val.numRef.f][0]) == (0, 1)
    assert 0 < cells[more.val.numRef.f][1] < 1


def test_gains_are_whole_events_that_add_up(write, model):
    cells = xlsx.read(write(model))
    sheet, column, top, _, bottom = xlsx.locate("gains_lift", cells.names)
    events = [cells.values[sheet, row, column - 2] for row in range(top, bottom + 1)]
    assert (sum(events), any(count % 1 for count in events)) == (model.events, False)
