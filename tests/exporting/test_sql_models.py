"""The query gives what `score` gives, for every kind of model, in real databases."""

import datetime as dt
import json

import numpy as np
import pandas as pd
import pytest

import xl_logit
from tests.support.databases import each_database, selected
from tests.support.exports import (
    KINDS,
    assert_never_another,
    assert_same,
    awkward_loans,
    dated,
    fitted,
    fitted_to_shared,
    in_database,
    loans,
)
from tests.support.needs import ROOT
from xl_logit.terms.expression import OPERATORS


@pytest.fixture(scope="module", params=KINDS)
def report(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "report.xlsx"
    xl_logit.write_report(fitted(request.param), path)
    return path


@each_database
def test_a_report_scores_in_the_database_as_in_score(dialect, report):
    new = awkward_loans()
    expected = xl_logit.score(report, new).Probability
    assert 60 < expected.count() < len(new)
    found = in_database(dialect, report, new)
    # A step of its arithmetic is past 1e140 in these.
    vast = new.calls.isin([-900]) | new.age.isin([10**6])
    assert_same(found[~vast], expected[~vast], new[~vast])
    assert_never_another(found, expected, new)


@each_database
@pytest.mark.parametrize(
    "formula", [None, "bad ~ cut(income / age, 500, 1000) + plan + cut(bureau, 60)"]
)
def test_a_scorecard_adds_the_points_of_its_report(dialect, formula, tmp_path):
    model = xl_logit.fit(loans(), formula=formula) if formula else fitted("scorecard")
    xl_logit.write_report(model, path := tmp_path / "card.xlsx", points=500, pdo=35)
    new = awkward_loans()
    found = selected(dialect, xl_logit.export(path, dialect=dialect), new)
    expected = xl_logit.score(path, new).Points.astype(float)
    assert list(found)[-2:] == ["probability", "points"]
    assert expected.nunique() > 15
    assert_same(found.points.astype(float), expected, new)


@each_database
@pytest.mark.parametrize("kind", ["auto", "scorecard"])
@pytest.mark.parametrize("name", ["german", "telco", "credit_data"])
def test_real_data_scores_as_in_score(dialect, kind, name):
    model, new = fitted_to_shared(name, kind)
    assert_same(in_database(dialect, model, new), model.predict(new), new)


@each_database
def test_a_table_of_text_scores_as_the_typed_one(dialect):
    model, new = fitted("plain"), loans(2, 200)
    as_text = new.astype(object).map(lambda cell: "" if pd.isna(cell) else str(cell))
    assert_same(in_database(dialect, model, as_text), model.predict(new), new)


@each_database
def test_a_released_report_scores_as_it_did(dialect):
    released = ROOT / "tests" / "released"
    expected = json.loads((released / "expected.json").read_text())["probability"]
    new = pd.read_csv(released / "new.csv")
    assert_same(in_database(dialect, released / "report_v1.xlsx", new), expected, new)


@each_database
def test_the_table_keeps_its_columns_and_gains_only_the_probability(dialect):
    new = loans(2, 5)
    found = selected(dialect, xl_logit.export(fitted("auto"), dialect=dialect), new)
    assert list(found) == [*new, "probability"]
    assert found.age.tolist() == new.age.tolist()


@each_database
def test_a_model_with_no_predictor_gives_every_row_the_event_rate(dialect):
    data, new = loans(), loans(2, 3)
    model = xl_logit.fit(data, formula="bad ~ 1")
    assert_same(in_database(dialect, model, new), [data.bad.mean()] * 3, new)


@each_database
def test_a_missing_column_is_an_error_and_not_a_label(dialect):
    query = xl_logit.export(fitted("auto"), dialect=dialect)
    with pytest.raises(Exception, match="plan"):
        selected(dialect, query, loans(2, 5).drop(columns="plan"))


@each_database
def test_an_earlier_probability_in_the_table_is_kept_and_never_read(dialect):
    model, new = fitted("plain"), loans(2, 20).assign(probability=7.0)
    found = selected(dialect, xl_logit.export(model, dialect=dialect), new)
    assert found.iloc[:, -2].tolist() == [7.0] * 20
    assert_same(found.iloc[:, -1], model.predict(new), new)


@each_database
def test_a_predictor_called_probability_leaves_the_result_another_name(dialect):
    data = loans().rename(columns={"age": "Probability"})
    model, new = xl_logit.fit(data, "bad", ["Probability"]), data.head(20)
    found = selected(dialect, xl_logit.export(model, dialect=dialect), new)
    assert_same(found.probability_new, model.predict(new), new)


@each_database
@pytest.mark.parametrize("terms", ["age * calls", "I(age / calls)", "I(age^3) + I(calls^-1)"])
def test_whole_numbers_neither_round_nor_overflow(dialect, terms):
    data = loans().query("calls > 0")
    model = xl_logit.fit(data, formula=f"bad ~ {terms}")
    new = pd.DataFrame({"age": [7, 1, 2**62, -(2**63), 0, 5], "calls": [2, 3, 2**62, 7, 5, 0]})
    assert_same(in_database(dialect, model, new), model.predict(new), new)


@each_database
@pytest.mark.parametrize("kind", KINDS)
def test_no_size_of_number_stops_the_query_or_gives_another(dialect, kind):
    sizes = [5e-324, 1e-200, 1e-139, 1e-20, 0.0, 710.0, 1e20, 1e100, 1.7e308, np.inf]
    random, new = np.random.default_rng(0), loans(3, 300)
    for name in ("age", "calls", "income", "bureau"):
        wild = random.choice(sizes, len(new)) * random.choice([1, 1, 1, -1], len(new))
        new[name] = np.where(random.random(len(new)) < 0.3, wild, new[name])
    found = in_database(dialect, fitted(kind), new)
    assert found.count() > 80
    assert_never_another(found, fitted(kind).predict(new), new)


@each_database
def test_a_combination_that_was_never_seen_has_no_score(dialect):
    data = loans().query("not (plan == 'Zürich' and owner == 'No')")
    model = xl_logit.fit(data, formula="bad ~ plan * owner")
    new = loans(2, 100).dropna(subset="plan")
    expected = model.predict(new)
    assert expected.isna().tolist() == ((new.plan == "Zürich") & (new.owner == "No")).tolist()
    assert_same(in_database(dialect, model, new), expected, new)


@each_database
def test_a_postcode_of_a_thousand_levels_is_looked_up(dialect):
    random = np.random.default_rng(0)
    area = random.integers(0, 1000, 40_000)
    bad = random.random(len(area)) < random.beta(2, 4, 1000)[area]
    data = pd.DataFrame({"postcode": [f"AB{each} 1XY" for each in area], "bad": bad})
    model = xl_logit.fit(data, "bad", ["postcode"], model="auto")
    assert len(model.equation.inputs["postcode"].levels) > 1000
    new = pd.DataFrame({"postcode": [f"ab{each}  1xy" for each in range(1010)]})
    assert_same(in_database(dialect, model, new), model.predict(new), new)


@each_database
def test_hundreds_of_columns_stay_within_the_limits_on_depth_and_width(dialect):
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(2500, 340))).add_prefix("x")
    model = xl_logit.fit(data.assign(y=random.integers(0, 2, 2500)), "y", list(data))
    new = data.head(5)
    assert_same(in_database(dialect, model, new), model.predict(new), new)


@each_database
@pytest.mark.parametrize("name", OPERATORS)
def test_every_operator_of_a_formula_has_its_sql(dialect, name):
    a, b = "(age / 20)", "(calls + 1)"
    if name.isalpha():
        term = f"-{a} * {b}" if name == "negative" else f"{name}({a} * {b})"
    else:
        term = f"(age > 40) {name} calls" if name in "|&" else f"{a} {name} {b}"
    model = xl_logit.fit(loans(rows=600), formula=f"bad ~ I({term})")
    pairs = [(age, calls) for age in (-20, 0, 30, 40, 60) for calls in (-3, -1, 0, 1, 2, None)]
    new = pd.DataFrame(pairs, columns=["age", "calls"])
    assert_same(in_database(dialect, model, new), model.predict(new), new)


@each_database
def test_arithmetic_nested_deep_is_worked_out(dialect):
    term = "age"
    for _ in range(9):
        term = f"sqrt(calls + {term})"
    model, new = xl_logit.fit(loans(), formula=f"bad ~ {term}"), loans(2, 20)
    assert_same(in_database(dialect, model, new), model.predict(new), new)


@each_database
@pytest.mark.parametrize(
    ("options", "as_of"),
    [
        ({"formula": "bad ~ opened", "as_of": "2026-01-31", "missing": "keep"}, "2026-03-01"),
        ({"formula": "bad ~ opened", "as_of": "2026-01-31", "missing": "keep"}, "seen"),
        ({"formula": "bad ~ opened", "as_of": "seen"}, None),
        ({"formula": "bad ~ I(seen - opened)"}, None),
    ],
)
def test_days_are_counted_as_in_score(dialect, options, as_of):
    model, new = xl_logit.fit(dated(), **options), dated(100)
    new.loc[::7, "seen"] = None
    new["opened"] = new.opened.dt.date
    expected = model.predict(new, as_of=as_of)
    assert expected.count() > 60
    assert_same(in_database(dialect, model, new, as_of=as_of), expected, new)


@each_database
def test_dates_in_text_are_read_or_declined(dialect):
    model = xl_logit.fit(dated(), formula="bad ~ opened", as_of="2026-01-31", missing="keep")
    days = (dt.date(1999, 12, 1) + dt.timedelta(days) for days in range(0, 1900, 3))
    followed = [
        *map(str, days),
        *("2024-02-29", "2023-02-29", "2100-02-29", "2024-04-31", "2024-13-01", "2024-00-10"),
        *("2024-03-01 12:30:59", "2024-03-01T12:30:59.75Z", "2024-03-01 23:00:00-03:30"),
        *("2024-03-01 00:00:00+01", "2024-03-01 25:00:00", "45000", "12", "", "NA", "soon"),
    ]
    new = pd.DataFrame({"opened": [*followed, "03/04/2024", "1 Mar 2024", "20240301"]})
    found, expected = (
        in_database(dialect, model, new, as_of="2026-03-01"),
        model.predict(new, as_of="2026-03-01"),
    )
    assert_same(found[:-3], expected[:-3], new[:-3])
    assert_never_another(found, expected, new)
