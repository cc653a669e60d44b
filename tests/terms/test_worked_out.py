"""Arithmetic, bands, curves, pooled levels and dates: against R, and alike by every route."""

import datetime as dt
import math

import numpy as np
import pandas as pd
import pytest

import xl_logit
from tests.support.models import TERMS, as_range, assert_same_model, close, loans, message
from xl_logit import udfs
from xl_logit.explain.record import record
from xl_logit.model.building import build_model
from xl_logit.options import Stakes

EVERYTHING = (
    "bad ~ I(loan / value) + loan + log(calls + 1) + I(z1 > 0) + curve(age, 30, 45) "
    "+ cut(z2 - z3, 0) * plan + pool(region) + I(closed - opened) + opened"
)


def assert_as_in_r(model, r):
    assert model.goodness.deviance == close(r["deviance"], 1e-9)
    assert sorted(model.coefficients) == close(sorted(r["coefficients"]))
    assert sorted(model.std_errors) == close(sorted(r["std_errors"]))


@pytest.mark.parametrize("formula", TERMS["terms"])
def test_a_fit_matches_r(formula):
    assert_as_in_r(xl_logit.fit(loans(), formula=f"bad ~ {formula}"), TERMS["terms"][formula])


@pytest.mark.parametrize("as_of", TERMS["as_of"])
def test_dates_become_days_before_as_in_r(as_of):
    model = xl_logit.fit(loans(), formula="bad ~ opened + log(closed)", as_of=as_of)
    assert_as_in_r(model, TERMS["as_of"][as_of])


@pytest.mark.parametrize("kind", ["plain", "auto"])
def test_dates_are_candidates_only_with_an_as_of_date(kind):
    data = loans()[["bad", "opened", "checked", "age"]]
    assert list(xl_logit.fit(data, "bad", model=kind).predictors) == ["age"]
    model = xl_logit.fit(data, "bad", model=kind, as_of="checked")
    assert list(model.predictors) == ["days since opened", "age"]


@pytest.mark.parametrize(
    "form",
    ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%Y", "%B %d, %Y", "%Y/%m/%d", "%Y%m%d", None],
)
def test_dates_as_people_write_them_give_the_same_model(form):
    options = {"formula": "bad ~ opened + I(closed - opened)", "as_of": dt.date(2025, 1, 31)}
    data = loans()
    for name in ("opened", "closed"):
        dates = pd.to_datetime(data[name])
        data[name] = dates.dt.strftime(form) if form else dates
    model = xl_logit.fit(data, **options)
    assert_same_model(model, xl_logit.fit(loans(), **options))
    alone = [model.predict(data[at : at + 1], as_of="2025-01-31").iloc[0] for at in range(12)]
    assert alone == close(list(model.predict()[:12]))


def test_a_date_that_could_be_two_days_is_never_guessed_at():
    data = loans().assign(opened=["03/04/2021", "05/06/2021"] * 300)
    said = message(data, "bad", "opened", as_of="2025-01-31")
    assert "'03/04/2021' in the row with index 0, which could have its day or its month" in said
    assert "four digits" in message(
        data.assign(opened="15-Mar-21"), "bad", "opened", as_of="checked"
    )
    assert "its day or its month" in message(loans(), "bad", "opened", as_of="01/02/2025")
    day_first = loans().assign(opened=pd.to_datetime(loans().opened).dt.strftime("%d/%m/%Y"))
    model = xl_logit.fit(day_first, "bad", "opened", as_of="2025-01-31")
    american = pd.DataFrame({"opened": ["03/04/2021", "12/25/2021"]})
    assert list(model.why_not_scored(american, as_of="2025-01-31").index) == [0]


def test_a_date_that_leaks_can_be_left_out_by_the_name_that_the_message_gives():
    data = loans()[["bad", "age"]].assign(gone=loans().closed.where(loans().bad == 1))
    assert "'days since gone' is likely leakage" in message(data, "bad", as_of="2025-01-31")
    model = xl_logit.fit(data, "bad", as_of="2025-01-31", exclude="days since gone")
    assert list(model.predictors) == ["age"]


def test_scoring_needs_an_as_of_date_and_moves_with_it():
    model = xl_logit.fit(loans(), "bad", "opened", as_of="2025-01-31")
    with pytest.raises(xl_logit.LogitError, match="--as-of"):
        model.predict(loans())
    later = model.predict(loans(), "log_odds", as_of="2025-02-10") - model.predict(None, "log_odds")
    assert list(later) == close([10 * model.coefficients["days since opened"]] * 600)


@pytest.mark.parametrize(("as_of", "missing"), [("checked", "drop"), ("2025-01-31", "keep")])
def test_every_route_gives_the_same_score(tmp_path, as_of, missing):
    data = loans()
    data.loc[::17, "value"] = data.loc[::23, "opened"] = data.loc[::29, "age"] = None
    model = xl_logit.fit(data, formula=EVERYTHING, as_of=as_of, missing=missing)
    given = None if as_of == "checked" else as_of
    new = data[:40].drop(columns="bad")
    new.loc[1, "value"], new.loc[2, "calls"], new.loc[3, "region"] = 0, -1, "Atlantis"
    wanted = model.predict(new, as_of=given)
    why = model.why_not_scored(new, as_of=given)
    assert why[1] == "loan / value is not defined for these values"
    assert why[2] == "log(calls + 1) is not defined for this value"
    assert wanted[3] == model.predict(new.assign(region="Fen"), as_of=given)[3]
    assert list(wanted[4:]) == pytest.approx(list(model.predict()[4:40]), nan_ok=True)

    xl_logit.write_report(model, tmp_path / "report.xlsx")
    scored = xl_logit.score(tmp_path / "report.xlsx", new, as_of=given)
    assert list(scored["Probability"]) == pytest.approx(list(wanted), nan_ok=True)
    assert scored["Reason 1"].str.startswith("loan / value = ").any()

    options = [["as_of", as_of], ["missing", missing]]
    table = udfs.LOGIT_FIT(as_range(data[["bad"]]), as_range(data), None, EVERYTHING, None, options)
    cells = udfs.LOGIT_PREDICT(table, as_range(new), None, given)
    found = [math.nan if isinstance(cell, str) else cell for [cell] in cells]
    assert found == pytest.approx(list(wanted), nan_ok=True)


def test_a_profile_varies_a_column_inside_arithmetic():
    typed = [["Intercept", -1.0], ["I(loan / value)", 2.0], ["I(closed - opened)", 0.1]]
    others = [["value", 200.0], ["closed", dt.datetime(2025, 1, 11)], ["opened", "2025-01-01"]]
    rows = udfs.LOGIT_PROFILE(typed, "loan", [[50.0], [150.0]], others)
    assert [row[1] for row in rows[1:]] == close([0.5, 1.5])


def test_odds_ratios_read_naturally():
    formula = "bad ~ I(loan / value) + cut(calls, 1, 3) + curve(age, 35) + I(z1 > 0)"
    model = xl_logit.fit(loans(), formula=formula)
    rows = record(model, Stakes())["odds_ratios"]
    b = model.coefficients
    assert {row["sentence"].split(" is associated")[0].split(" has no")[0]: row["coefficient"]
            for row in rows} == close({
        "Each increase of 0.1 in loan / value": b["I(loan / value)"] / 10,
        "calls being 1 to under 3, compared with under 1,": b["cut(calls)[1 to under 3]"],
        "calls being 3 and over, compared with under 1,": b["cut(calls)[3 and over]"],
        "Where age is under 35, each increase of 1 in age": b["curve(age)[under 35]"],
        "Where age is 35 and over, each increase of 1 in age": b["curve(age)[35 and over]"],
        "z1 > 0 being true, compared with false,": b["I(z1 > 0)"],
    })  # fmt: skip
    table = udfs.LOGIT_FIT(as_range(loans()[["bad"]]), as_range(loans()), None, formula)
    meanings = {row[0]: row[-1] for row in udfs.ODDS_RATIO(table)}
    assert meanings["cut(calls)[under 1]"] == "Reference level"
    assert meanings["cut(calls)[3 and over]"].startswith("calls being 3 and over, compared with un")


def test_a_curve_goes_on_beyond_its_knots():
    model = xl_logit.fit(loans(), formula="bad ~ curve(age, 30, 45)")
    found = np.diff(model.predict(pd.DataFrame({"age": [0, 1, 200, 201]}), "log_odds"))[::2]
    assert list(found) == close(list(model.coefficients.iloc[[1, 3]]))


def test_edges_and_pools_are_chosen_from_the_cases_in_hand():
    model = xl_logit.fit(loans(), formula="bad ~ cut(age) + curve(loan / value) + pool(region, 1)")
    cases = model.dataset.cases
    young = build_model(model.built.recipe, cases.where(loans().age.to_numpy() < 40))
    assert max(part.low for part in young.equation.encoding.quantities("age")) < 40
    assert max(part.low for part in model.equation.encoding.quantities("age")) > 50
    assert model.equation.inputs["region"].levels == ("North", "(all others)")
    assert model.cross_validated.auc > 0.55


def test_pool_takes_more_levels_than_a_plain_category():
    data = loans().assign(town=[f"t{at if at % 2 else at % 4}" for at in range(600)])
    model = xl_logit.fit(data, formula="bad ~ pool(town)")
    assert model.equation.inputs["town"].levels == ("t0", "t2", "(all others)")


def test_rounding_noise_does_not_cross_an_edge():
    typed = [["I(a + b > 0.3)", 1.0], ["cut(a - b)[under -0.1]", 2.0]]
    rows = [["a", "b"], [0.1, 0.2], [0.3, 0.4]]
    assert udfs.LOGIT_PREDICT(typed, rows, "log-odds") == [[0], [1]]
