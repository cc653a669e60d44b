"""fit.xlsx takes an export as it comes, judges itself honestly, and says whom to call."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

import xl_logit
from tests.support.open_workbook import OpenWorkbook
from tests.support.pasting import (
    FIT,
    WORKINGS,
    assert_matches,
    simulated,
    table_of,
    used,
    with_cells,
    with_column,
)


def noise(rows, columns, seed):
    random = np.random.default_rng(seed)
    table = np.column_stack([random.random(rows) < 0.4, random.normal(size=(rows, columns))])
    return [["y", *(f"x{at}" for at in range(columns))], *table.round(3).tolist()]


def export():
    """An ID first and the outcome last, with blanks, codes, ticks and rows yet to be decided."""
    rows = with_column(simulated(620, 2, [3]), "age", lambda at, _: 20 + at * 7 % 45)
    rows = with_column(rows, "vip", lambda at, _: None if at % 3 else "x")
    cells = {(row, 2): None for row in range(2, 620, 9)} | {(row, 4): None for row in range(5, 99)}
    cells |= {(row, 5): [-999, "?"][row % 2] for row in range(3, 620, 21)}
    cells |= {(row, 1): None for row in range(602, 622)} | {(7, 3): None, (621, 4): "new"}
    rows = with_column(with_cells(rows, cells), "Name", lambda at, _: f"Customer {at}")
    return [[row[-1], *row[1:-1], row[0]] for row in rows]


def test_an_export_gives_pythons_model_and_scores_and_lists_the_undecided_first(paste):
    rows = export()
    new_rows = [row[:-1] for row in rows[:26]]
    cells = paste(rows, outcome="y", **{"Score!F4": new_rows})
    model = xl_logit.fit(table_of(rows), "y")
    assert_matches(cells, model)
    chances = model.scores.probability
    assert cells["new_probabilities"][:5] == pytest.approx(chances[:5], rel=1e-8)
    assert cells["new_probabilities"][6:25] == pytest.approx(chances[6:25], rel=1e-8)
    ratios = [ratio.estimate.odds_ratio for ratio in model.odds_ratios]
    assert sorted(used(cells, "effect_ratios")) == pytest.approx(sorted(ratios))

    listed = {key: cells[f"list_{key}"] for key in ("ids", "probabilities", "outcomes", "notes")}
    listed = pd.DataFrame(listed).set_index("ids")
    assert set(listed.index[:20]) == {f"Customer {at}" for at in range(600, 620)}
    assert listed.outcomes.iloc[19:21].tolist()[0] == "None yet" != listed.outcomes.iloc[20]
    assert "new level" in listed.notes["Customer 619"]
    waiting = listed[:20].drop("Customer 619").probabilities
    assert waiting.tolist() == pytest.approx(sorted(chances[600:619], reverse=True))
    assert cells["list_reasons"][20].startswith("x1 = ")


def test_many_levels_keep_the_commonest_and_a_lone_row_does_not_stop_the_fit(paste):
    towns = np.random.default_rng(2).permutation(np.repeat(range(30), range(10, 70, 2)))
    rows = with_column(simulated(len(towns), 1, [3]), "town", lambda at, _: f"t*{towns[at]}")
    cells = paste(with_cells(rows, {(900, 3): "lone"}))
    table = table_of(with_cells(rows, {(900, 3): table_of(rows).g1.mode()[0]}))
    table.loc[towns < 19, "town"] = "(other)"
    model = xl_logit.fit(table, "y", reference={"town": "t*29"})
    wanted = {term.term.name: term.estimate.value for term in model.estimates}
    found = dict(zip(used(cells, "term_names"), used(cells, "coefficients"), strict=True))
    assert len(found) == 15
    assert found == pytest.approx({name: wanted[name] for name in found})
    assert cells["readings"][2].endswith("1 rows read as that")
    assert cells["readings"][3] == "12 levels, compared with t*29; 532 rows pooled"


def test_of_sixty_columns_the_weakest_are_left_out_unless_forced_in(paste):
    rows = noise(500, 58, seed=3)
    rows = with_column(rows, "last", lambda at, row: row[0] + at * 37 % 101 / 40)
    table = table_of(rows).astype(float)
    weakest = table.corr().y.abs().sort_values().index
    cells = paste(rows, {weakest[0]: "Yes", weakest[-3]: "No"})
    chosen = used(cells, "term_names")[1:]
    assert set(chosen) == {weakest[0], "last", *weakest[-33:-3]}
    assert_matches(cells, xl_logit.fit(table, "y", predictors=chosen))
    assert f" {weakest[1]}," in cells["left_out"]
    assert cells["strengths"][-1] == pytest.approx(table.corr().y["last"], abs=0.005)
    assert cells["driver_names"][0] == "last"


def test_choosing_among_noise_does_not_flatter_the_unseen_auc(paste):
    results = [paste(noise(150, 59, seed)) for seed in range(3)]
    assert min(cells["model_auc"] for cells in results) > 0.78
    assert np.mean([cells["unseen_auc"] for cells in results]) < 0.57


def test_the_unseen_auc_is_that_of_refitting_without_each_row(paste):
    rows = noise(70, 8, seed=1)
    table = table_of(rows).astype(float)
    scores = np.array(
        [
            xl_logit.fit(table.drop(at), "y").equation.log_odds_of(table.loc[at].to_dict())
            for at in table.index
        ]
    )
    events, others = scores[table.y == 1], scores[table.y == 0]
    cells = paste(rows)
    refitted = mannwhitneyu(events, others).statistic / len(events) / len(others)
    assert cells["unseen_auc"] == pytest.approx(refitted, abs=0.015)
    assert "no better than guessing" in cells["verdict"]
    assert f"The data has only {len(events)} events for 8 terms" in cells["caution"]
    assert f"expect an AUC of {cells['unseen_auc']:.3f}" in cells.text("Performance")


def test_ties_do_not_lower_the_unseen_auc(paste):
    groups = [(0, "a", 81), (1, "a", 21), (0, "b", 41), (1, "b", 61)]
    cells = paste([["y", "g"], *([y, g] for y, g, count in groups for _ in range(count))])
    assert cells["unseen_auc"] == pytest.approx((81 / 122 + 61 / 82) / 2)
    assert cells["driver_rates"][0] == "60% at b, 21% at a"


def test_twins_are_one_driver_and_copied_rows_are_counted(paste):
    rows = with_column(simulated(400), "charge", lambda at, row: 3 * row[1] + at % 7 / 100)
    cells = paste(rows + rows[1:41])
    assert cells["driver_names"][1:3] == ["x2", " "]
    assert "40 rows repeat another" in cells["caution"]
    assert "charge with x1" in cells["caution"] or "x1 with charge" in cells["caution"]


def test_choices_stay_with_their_header_when_a_column_is_inserted(paste):
    rows = [[row[0], at % 5 or "new", *row[1:]] for at, row in enumerate(simulated(200, 3))]
    typed = {"step_headers": "x3", "typed_steps": 5, "case_predictors": "x3", "case_settings": 2}
    cells = paste(rows, {"x1": "No"}, **typed)
    model = xl_logit.fit(table_of(rows), "y", exclude="x1")
    assert used(cells, "effect_predictors")[-2:] == ["x2", "x3"]
    slope = model.equation.coefficients[-1]
    assert used(cells, "effect_ratios")[-1] == pytest.approx(np.exp(5 * slope))
    case = {name: predictor.typical for name, predictor in model.predictors.items()}
    assert cells["case_log_odds"] == pytest.approx(model.equation.log_odds_of(case | {"x3": 2}))


def test_what_remains_of_the_example_is_ignored_and_hidden_rows_are_named(tmp_path):
    workbook, rows = OpenWorkbook(FIT, tmp_path, errors_only=WORKINGS), simulated(80)
    cells = workbook.do(("paste", "Data!A1", rows), ("hide_rows", "Data!A2:A11"))
    workbook.close()
    assert_matches(cells, xl_logit.fit(table_of(rows), "y"))
    assert "The last 240 rows on Data are left from the example" in cells["caution"]
    assert "10 rows on Data are hidden" in cells["caution"]
    assert cells.errors() == {}
