"""A report written with `no_rows` holds no row's values, and still answers as the full one does."""

import re
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

import xl_logit
from tests.support import xlsx
from tests.support.cross_check import cross_check
from tests.support.engines import each_engine, recalculate
from tests.support.reports import customers, model_of
from tests.support.validity import assert_opens_in_excel_2016
from xl_logit.errors import OptionError
from xl_logit.stats.round_steps import ROUND_STEPS, stepped
from xl_logit.workbooks.evaluation.matrix import COUNTS

NUMBERS = ("income", "debt", "margin")
STAKES = {"cost_fp": 1, "cost_fn": 5}


@pytest.fixture
def write(tmp_path):
    def written(model, *, no_rows=True, **options):
        path = tmp_path / f"report{len(list(tmp_path.iterdir()))}.xlsx"
        xl_logit.write_report(model, path, no_rows=no_rows, **options)
        return path

    return written


def planted(rows=901):
    """Every number is its row's own, and so is every text that starts with Secret."""
    random = np.random.default_rng(4)
    table = customers(rows).drop(columns=["copies", "age"])
    for name in NUMBERS:
        table[name] = random.lognormal(10, 0.5, rows).round() + 0.137 + random.random(rows).round(1)
    jump = 2.5 * (table["debt"] > 25_000) - 1.2 * np.log(table["income"] / 9_000)
    table["left"] = np.where(random.random(rows) < expit(jump), "Yes", "No")
    table["id"] = [f"Secret{at:04}" for at in range(rows)]
    table["calls"] = random.integers(0, 4, rows).astype(float)
    fitted = table.index[table["year"] != 2026]
    table.loc[fitted[[3, 4, 5]], "plan"] = ["Secret A", "Secret B", "Secret C"]
    table.loc[fitted[6], "region"] = "Secret D"
    table.loc[table.index[table["year"] == 2026][0], "region"] = "Secret E"
    table.loc[fitted[7], "calls"] = 2.71828
    table.loc[fitted[8], "margin"] = 87_654_321.5
    table.loc[10:49, "income"] = np.nan
    return table


def contents(path):
    """All the file's text, and every number in it to twelve digits."""
    with ZipFile(path) as archive:
        text = "".join(archive.read(part).decode() for part in archive.namelist())
    tokens = re.findall(r"\d+(?:,\d{3})*\.\d+(?:[eE][-+]?\d+)?", text)
    return text, {f"{float(token.replace(',', '')):.12g}" for token in tokens}


@pytest.mark.parametrize(
    "options",
    [
        {"predictors": "income,debt,margin,calls,plan,region", "missing": "keep"},
        {
            "formula": "left ~ log(income) * debt + cut(margin, 20000) + plan",
            "holdout": "year=2026",
        },
        {"model": "auto", "exclude": "margin"},
        {"model": "scorecard", "exclude": "margin", "holdout": "year=2026"},
    ],
    ids=["plain", "formula", "auto", "scorecard"],
)
def test_no_part_of_the_file_holds_a_rows_own_value(write, options):
    table = planted()
    model = xl_logit.fit(table, None if "formula" in options else "left", **options)
    own = [*table[list(NUMBERS)].stack().dropna(), 2.71828, *model.probability]
    secrets = {f"{value:.12g}" for value in own} | {
        f"{v:.6g}" for v in own if v > 1 and "." in f"{v:.6g}"
    }
    campaign = {"value": "margin", "contact_cost": 9_000}
    path = write(model, **campaign)
    text, numbers = contents(path)
    assert secrets & numbers == set()
    assert not re.search(r"Secret|\brow \d|with index|influential|2\.71828", text)
    cells = xlsx.read(path)
    assert not secrets & {f"{won:.12g}" for won in np.diff(cells["list_won"])}
    assert np.diff(cells["list_cases"]).min() >= 5
    assert pd.Series(cells["weight"]).groupby(cells["probability"]).sum().min() >= 5


def test_the_search_finds_the_values_in_a_report_with_rows(write):
    table = planted(201)
    text, numbers = contents(write(xl_logit.fit(table, "left", "debt,plan"), no_rows=False))
    assert "Secret A" in text
    assert {f"{value:.12g}" for value in table["debt"]} <= numbers


@each_engine
def test_counts_and_the_auc_are_those_of_the_rows(write, engine):
    model = model_of("churn")
    full, path = xlsx.read(write(model, no_rows=False, **STAKES)), write(model, **STAKES)
    cells = cross_check(path, engine)
    for name in (*COUNTS, "model_auc", "auc_low", "brier_score", "unseen_cost_current"):
        assert cells[name] == pytest.approx(full[name], rel=1e-12)
    assert cells["plan_payoff"] == pytest.approx(full["plan_payoff"])
    typed = recalculate(xlsx.edit(path, {"threshold": 0.25}), engine)
    assert typed["true_positives"] == model.in_sample.confusion(0.25).true_positives


def test_the_file_says_how_far_a_threshold_between_steps_can_miscount(write):
    model = model_of("churn")
    cells = xlsx.read(write(model))
    assert "steps of 0.1 percentage point" in cells.text("Summary")
    steps, weights = np.array(cells["probability"]), np.array(cells["weight"])
    lines = np.arange(1, 1_000) / 1_000
    short = max((model.probability >= line).sum() - weights[steps >= line].sum() for line in lines)
    assert f"short by up to {short:.0f} case" in cells.text("Summary")


@pytest.mark.parametrize("kind", ["sampled_holdout", "trials", "awkward"])
def test_weights_trials_and_awkward_labels_recalculate(write, kind):
    path = write(model_of(kind), capacity=3, **STAKES)
    cross_check(path, "libreoffice")
    assert_opens_in_excel_2016(path)


def test_new_rows_score_as_with_the_full_report(write):
    model, new = model_of("blanks"), customers(30, seed=9)
    full, bare = (xl_logit.score(write(model, no_rows=flag), new) for flag in (False, True))
    assert bare["Probability"].tolist() == pytest.approx(full["Probability"].tolist(), rel=1e-7)


def test_an_edited_coefficient_is_still_noticed(write):
    edited = xlsx.edit(write(model_of("churn")), {"b_tenure": -1})
    assert "run xl-logit report again" in recalculate(edited, "ironcalc").text("Summary")


def test_a_curve_does_not_bend_at_one_rows_value(write):
    x = np.repeat([1, 2, 2.71828, 4, 5], [150, 150, 1, 150, 150])
    table = pd.DataFrame({"x": x, "y": (np.arange(len(x)) % 10 == 1) ^ (x > 2.5)})
    assert "2.718" not in contents(write(xl_logit.fit(table, "y", model="auto")))[0]


def test_a_model_that_must_turn_at_one_rows_value_is_refused(write):
    x = np.repeat([0.1, 0.2, 0.31416, 4, 5, 6], [1, 1, 1, 100, 100, 100])
    table = pd.DataFrame({"x": x, "y": (np.arange(len(x)) % 10 == 5) ^ (x > 4.5)})
    with pytest.raises(xl_logit.LogitError, match="only one row"):
        write(xl_logit.fit(table, "y", model="auto"))


def test_columns_cannot_be_kept(write):
    with pytest.raises(OptionError, match="nowhere to keep"):
        write(model_of("firth"), keep="region")


@settings(max_examples=20, derandomize=True)
@given(st.lists(st.floats(0, 1), min_size=5, max_size=60))
def test_every_step_has_five_cases_and_lies_at_or_under_them(scores):
    steps = stepped(np.array(scores), [np.ones(len(scores))], ROUND_STEPS)
    assert np.unique(steps, return_counts=True)[1].min() >= 5
    assert (steps <= np.array(scores) * (1 + 1e-12)).all()
