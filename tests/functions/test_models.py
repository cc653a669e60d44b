"""Fitting, and models read back from cells."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013

import xl_logit
from tests.support.needs import shared_file
from tests.support.sheet_rows import BANK, CHURN, CHURNED, TENURE, column, reason, records, rows_of
from xl_logit import udfs
from xl_logit.functions import fitting
from xl_logit.functions.cache import ContentCache


@pytest.fixture(scope="module")
def customers():
    random = np.random.default_rng(4)
    frame = pd.DataFrame(
        {
            "id": [f"C{n}" for n in range(400)],
            "age: years": random.normal(40, 9, 400).round(),
            "income": random.lognormal(10, 0.4, 400),
            "plan": random.choice(["a]b", "=1+1", "<5", "x:y[z"], 400),
            "left": random.choice(["yes", "no"], 400),
        }
    )
    frame.loc[::17, "income"] = frame.loc[::19, "plan"] = None
    return frame


@pytest.mark.parametrize(
    ("terms", "options"),
    [
        (None, {}),
        (None, {"missing": "keep", "reference": "plan=<5"}),
        ("`age: years` * plan + log(income) + I(`age: years`^2)", {"method": "firth"}),
        (None, {"exclude": "income", "intervals": "profile", "confidence": 0.9}),
    ],
)
def test_the_table_is_the_whole_model(excel, customers, terms, options):
    model = xl_logit.fit(customers, "left", formula=terms, **options)
    pairs = [list(pair) for pair in options.items()] or None
    fit = excel(
        "LOGIT_FIT", rows_of(customers, "left"), rows_of(customers), None, terms, None, pairs
    )
    coefficients = {term: row["Coefficient"] for term, row in records(fit).items() if term}
    assert coefficients == approx(model.terms["coefficient"].to_dict())
    shuffled = rows_of(customers, "plan", "id", "income", "age: years")
    predicted = [math.nan if p == "#N/A" else p for [p] in excel("LOGIT_PREDICT", fit, shuffled)]
    assert predicted == approx(model.predict().tolist(), nan_ok=True)


def test_notes_name_what_was_left_out(customers):
    table = customers.assign(twice=2 * customers["age: years"])
    fit = udfs.LOGIT_FIT(rows_of(table, "left"), rows_of(table), options=[["missing", "drop"]])
    notes = " ".join(row[-1] for row in fit)
    for expected in ("Event: left = yes", "dropped: 44", "id is an ID", "Reference level"):
        assert expected in notes
    assert "repeats `age: years`" in records(fit)["twice"]["Note"]
    assert "--" not in notes
    assert records(fit)["income"]["Note"] == "Range of income: {:.6g} to {:.6g}.".format(
        *customers.income.agg(["min", "max"])
    )


def test_long_notes_are_kept_whole_in_short_cells():
    names = [f"joined on a date with a long name {n}" for n in range(20)]
    x = [["tenure", *names], *([months, *["2024-01-05"] * 20] for [months] in TENURE[1:])]
    fit = udfs.LOGIT_FIT(CHURNED, x)
    assert max(len(row[-1]) for row in fit) <= 255
    assert all(name in " ".join(row[-1] for row in fit) for name in names)
    assert udfs.LOGIT_PREDICT(fit, TENURE)[0] == [approx(0.1190046)]


def test_weights_and_trials_equal_the_rows_they_stand_for():
    counted = CHURN.value_counts().reset_index()
    weighted = udfs.LOGIT_FIT(
        rows_of(counted, "churned"), rows_of(counted), weights=rows_of(counted, "count")
    )
    grouped = CHURN.groupby("tenure").churned.agg(["sum", "size"]).reset_index()
    trials = udfs.LOGIT_FIT(rows_of(grouped, "sum"), rows_of(grouped), options=[["trials", "size"]])
    for fit in (weighted, trials):
        assert fit[2][:8] == approx(udfs.LOGIT_FIT(CHURNED, TENURE)[2][:8])
    actual, score, weights = (rows_of(counted, name) for name in ("churned", "tenure", "count"))
    assert udfs.AUC(actual, score, 0, weights) == approx(0.8297267)


def test_one_selected_column_is_used_even_if_it_looks_like_an_id_or_separates():
    hours = column(*range(1, 11))
    assert (
        "maximum likelihood" in udfs.LOGIT_FIT(column(0, 0, 1, 0, 0, 1, 0, 1, 1, 1), hours)[1][-1]
    )
    separated = column(*[0] * 5, *[1] * 5)
    assert "Firth" in udfs.LOGIT_FIT(separated, hours)[1][-1]
    assert "X1" in reason(udfs.LOGIT_FIT(separated, hours, options=[["method", "ML"]]))


def test_a_separated_level_is_described_by_its_counts():
    rare = [at for at, [cell] in enumerate(CHURNED[1:]) if not cell][:3]
    plan = [["plan"], *(["Rare" if at in rare else "Usual"] for at in range(300))]
    fit = udfs.LOGIT_FIT(CHURNED, plan)
    assert "0 of 3 had churned = 1" in records(udfs.ODDS_RATIO(fit))["plan[Rare]"]["Meaning"]
    assert records(fit)["plan[Usual]"]["Note"] == "Reference level"


def test_typed_categories_and_interactions():
    typed = [
        ["Term", "Coefficient"],
        ["age", 0.1],
        ["Plan[Basic]", 0],
        ["plan[Gold]", -1],
        ["Age:Plan[Gold]", 0.2],
    ]
    rows = [["PLAN", "Age"], ["basic ", 10], ["Gold", 10], ["Silver", 10], ["Gold", None]]
    assert udfs.LOGIT_PREDICT(typed, rows, "Log odds") == [[1], [2], ["#N/A"], ["#N/A"]]
    assert udfs.LOGIT_PREDICT(typed, rows, "reason") == column(
        "", "", "Plan is 'Silver', which the model has not seen", "age is missing"
    )
    profile = udfs.LOGIT_PROFILE(typed, "plan", [["Basic", "Gold"]], [["age"], [10]])
    assert [row[:2] for row in profile[1:]] == [["Basic", 1], ["Gold", 2]]
    ratios = records(udfs.ODDS_RATIO(typed, 10))
    assert ratios["age"]["Odds ratio"] == approx(math.e)
    assert ratios["Plan[Gold]"]["Odds ratio"] == approx(1 / math.e)
    assert "compared with Basic" in ratios["Plan[Gold]"]["Meaning"]


def test_a_fall_swaps_the_limits_and_a_tiny_coefficient_gets_a_readable_step():
    row = udfs.ODDS_RATIO(udfs.LOGIT_FIT(CHURNED, TENURE), -1)[2]
    assert row[1:4] == approx([1 / 0.918893, 1 / 0.937404, 1 / 0.900748], rel=1e-6)
    assert "increase of 10,000 in income" in udfs.ODDS_RATIO([["income", 2e-5]])[1][-1]


def test_a_selection_too_large_for_the_table_still_scores():
    fit = udfs.LOGIT_FIT(CHURNED, TENURE)
    padded = [[*row, "#N/A"] for row in fit] + [["#N/A"] * 10] * 3
    assert udfs.LOGIT_PREDICT(padded, TENURE) == udfs.LOGIT_PREDICT(fit, TENURE)


def test_part_of_a_fit_table_is_not_scored_with():
    x = rows_of(BANK, "Age", "OtherCredit")
    fit = udfs.LOGIT_FIT(rows_of(BANK, "Bad"), x, terms="Age * OtherCredit")
    for part in (fit[:-1], fit[2:], fit[:1] + fit[2:]):
        assert "only part" in reason(udfs.LOGIT_PREDICT(part, x))
        assert "only part" in reason(udfs.LOGIT_PROFILE(part, "Age", 30, x[:2]))
        assert records(udfs.ODDS_RATIO(part))["Age"]["Odds ratio"] == approx(fit[2][5])
    for whole in (fit[1:], [row[:2] for row in fit]):
        assert udfs.LOGIT_PREDICT(whole, x) == udfs.LOGIT_PREDICT(fit, x)


def test_a_model_without_headers_scores_by_position():
    fit = udfs.LOGIT_FIT(CHURNED[1:], TENURE[1:])
    assert udfs.LOGIT_PREDICT(fit, TENURE) == udfs.LOGIT_PREDICT(fit, TENURE[1:])


@pytest.mark.parametrize(("header", "terms"), [(True, "OtherCredit * Age"), (False, "X2 * X1")])
def test_rows_without_headers_follow_known_x_whatever_the_order_of_terms(header, terms):
    y, x = rows_of(BANK, "Bad", header=header), rows_of(BANK, "Age", "OtherCredit", header=header)
    expected = xl_logit.fit(BANK, formula="Bad ~ Age * OtherCredit").predict()
    scored = udfs.LOGIT_PREDICT(udfs.LOGIT_FIT(y, x, terms=terms), x[-2:])
    assert [p for [p] in scored] == approx(expected[-2:].tolist())


def test_the_unheaded_range_that_was_fitted_scores_though_its_id_was_left_out():
    x = [[f"C{at}", months] for at, [months] in enumerate(TENURE[1:])]
    fit = udfs.LOGIT_FIT(CHURNED[1:], x)
    assert (
        udfs.LOGIT_PREDICT(fit, x)[0] == udfs.LOGIT_PREDICT(fit, TENURE)[0] == [approx(0.1190046)]
    )


@pytest.mark.parametrize(("ending", "options"), [("", [["decimal", ","]]), (",0", None)])
def test_a_new_row_is_read_with_the_decimal_mark_of_the_fit(ending, options):
    x = [["spend"], *([f"{months:.0f}.000{ending}"] for [months] in TENURE[1:])]
    fit = udfs.LOGIT_FIT(CHURNED, x, options=options)
    assert udfs.LOGIT_PREDICT(fit, "12.000") == udfs.LOGIT_PREDICT(fit, 12_000)


def test_python_may_pass_frames_dicts_and_ranges():
    frame = CHURN.astype("Float64")
    fit = udfs.LOGIT_FIT(frame[["churned"]], frame, options={"confidence": 0.9})
    assert fit == udfs.LOGIT_FIT(CHURNED, TENURE, options=[["confidence", 0.9]])
    assert udfs.LOGIT_PREDICT(fit, range(3)) == udfs.LOGIT_PREDICT(fit, column(0, 1, 2))
    assert udfs.AUC([1, 0, 1, 0], [0.9, pd.NA, 0.05, 0.1]) == 0.5


def test_effects_within_groups_equal_the_fit_of_each_group_alone():
    y, x = rows_of(BANK, "Bad"), rows_of(BANK, "Age", "OtherCredit")
    effects = udfs.LOGIT_EFFECTS(y, x, None, "Bad ~ Age * OtherCredit")
    for value, group in BANK.groupby("OtherCredit"):
        alone = udfs.LOGIT_FIT(rows_of(group, "Bad"), rows_of(group, "Age"))[2]
        [row] = [r for r in effects if r[1] == "Age" and r[3] == f"OtherCredit = {value:g}"]
        assert [row[4], row[7], row[8]] == approx(alone[5:8], rel=1e-6)


def test_telecom_gives_the_answers_of_r(excel):
    frame = pd.read_csv(shared_file("reference/telecom.csv"))
    answers = json.loads(shared_file("reference/telecom.json").read_text())
    stats = records(excel("LOGIT_STATS", rows_of(frame, "churn"), rows_of(frame)))
    assert stats["Log-likelihood"]["Value"] == approx(answers["log_likelihood"], rel=1e-6)
    assert stats["AIC"]["Value"] == approx(answers["aic"], rel=1e-6)


def test_functions_over_the_same_ranges_fit_once(monkeypatch):
    fits, fit_with = [], fitting.fit_with
    monkeypatch.setattr(fitting, "fit_with", lambda *given: fits.append(1) or fit_with(*given))
    fitting.FITS.clear()
    for function in (udfs.LOGIT_FIT, udfs.LOGIT_STATS, udfs.LOGIT_EFFECTS):
        function(rows_of(CHURN, "churned"), rows_of(CHURN, "tenure"))
    assert len(fits) == 1
    edited = rows_of(CHURN, "tenure")
    before = udfs.LOGIT_FIT(CHURNED, edited)
    edited[150][0] += 1
    assert udfs.LOGIT_FIT(CHURNED, edited) != before
    assert udfs.LOGIT_FIT(CHURNED, TENURE, 0)[2][1] == approx(-before[2][1])
    assert len(fits) == 3


def test_the_cache_is_bounded_and_forgets_the_least_recently_used():
    cache, computed = ContentCache(max_entries=2, max_cells=10), []
    for key, cells in [
        ("a", 1),
        ("b", 1),
        ("a", 1),
        ("c", 1),
        ("a", 1),
        ("b", 1),
        ("d", 99),
        ("d", 99),
        ("b", 1),
    ]:
        cache.get(key, cells, lambda key=key: computed.append(key))
    assert "".join(computed) == "abcbdb"


def test_the_cache_tells_equal_looking_cells_apart():
    cache = ContentCache(max_entries=9, max_cells=9)
    cells = [1.0, "1.0", True, None, np.float64(2), "np.float64(2.0)"]
    assert [cache.get([cell], 1, lambda at=at: at) for at, cell in enumerate(cells)] == [*range(6)]
