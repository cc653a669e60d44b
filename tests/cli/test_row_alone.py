"""A row's score depends on the row and the model alone, and is the same by every route."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

import xl_logit
from tests.support.typing_in import typed_in
from tests.support.validity import assert_opens_in_excel_2016
from xl_logit.udfs import LOGIT_FIT, LOGIT_PREDICT, LOGIT_PROFILE

NO = math.nan
USUAL = {
    "rate": 5.0,
    "income": 50_000,
    "net": 10.0,
    "share": 0.5,
    "region": "EU",
    "paid": "No",
    "gene": "BB",
    "version": "1.2",
    "term": "Yearly",
}
# What each cell means, as a clean cell: None for a blank, NO where it cannot be scored.
MEANINGS = {
    "rate": {"3.250": 3.25, "3,250": 3.25, "4": 4, "25,5": 25.5, "5%": NO, "?": NO, "abc": NO},
    "income": {
        "60.000": 60_000,
        "60,000": 60_000,
        "1.234,5": 1234.5,
        "$1,200.50": 1200.5,
        "NA": None,
        "-": None,
        -999: None,
        "-999.0": None,
    },
    "net": {"(300)": -300, "1,200": 1200, "1.125": 1.125, "1,5": 1.5, "0,125": 0.125, "(5": NO},
    "share": {"25%": 0.25, "0.125": 0.125},
    "region": {"NA": "NA", "na": "NA", "": None, "?": None, "Mars": NO},
    "paid": {"Y": "Yes", "TRUE": "Yes", True: "Yes", 0: "No", "ja": "Yes", "maybe": NO},
    "gene": {"AA": "AA", "Aa": "Aa", "aa": "aa", "aA": NO},
    "version": {"1.1": "1.1", "1.10": "1.10"},
    "term": {"Monthly.": "Monthly", " MONTHLY": "Monthly", "NA": NO},
}
CELLS = [(name, cell) for name, cells in MEANINGS.items() for cell in cells]
SHEET_MUST_SCORE = ["Y", "TRUE", True, "(300)", "25%", "1,200", "NA", "Aa", "1.10", -999, "4"]


def fitted_rows():
    random, rows = np.random.RandomState(0), 600
    data = pd.DataFrame(
        {
            "rate": random.uniform(3, 30, rows).round(2),
            "income": np.where(np.arange(rows) % 9, random.randint(0, 99_000, rows), -999),
            "net": random.normal(0, 900, rows).round(2),
            "share": random.uniform(size=rows).round(2),
            "region": random.choice(["EU", "NA", "APAC", ""], rows),
            "paid": random.choice(["Yes", "No"], rows),
            "gene": random.choice(["AA", "Aa", "aa", "BB"], rows),
            "version": random.choice(["1.1", "1.10", "1.2"], rows),
            "term": random.choice(["Monthly", "Yearly"], rows),
        }
    )
    return data.assign(y=random.binomial(1, expit(data.rate / 10 - 1.5 + data.net / 900)))


def rows_of(data):
    return [list(data.columns), *data.astype(object).to_numpy().tolist()]


def numbers(cells):
    return [NO if isinstance(cell, str) else cell for cell in cells]


def same(expected):
    return pytest.approx(list(expected), rel=1e-10, nan_ok=True)


@pytest.fixture(scope="module")
def model():
    return xl_logit.fit(fitted_rows(), "y", categorical="version")


@pytest.fixture(scope="module")
def table():
    data = fitted_rows()
    return LOGIT_FIT(rows_of(data[["y"]]), rows_of(data), options=[["categorical", "version"]])


@pytest.fixture(scope="module")
def report(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.xlsx"
    xl_logit.write_report(model, path)
    return path


def batch(cells):
    return pd.DataFrame([USUAL | {name: cell} for name, cell in cells], dtype=object)


def by_hand(model, name, cell):
    """From the coefficients and what the cell means, with none of the product's reading."""
    meant = MEANINGS[name][cell]
    if meant is NO:
        return NO
    total, weights = model.coefficients["Intercept"], model.coefficients
    for column, value in (USUAL | {name: meant}).items():
        if column not in weights:
            total += weights.get(f"{column}[{value or '(blank)'}]", 0)
        elif value is None:
            [flag] = [term for term in weights.index if term.startswith(f"{column}[")]
            total += weights[flag] + weights[column] * float(flag.split("= ")[1][:-1])
        else:
            total += weights[column] * value
    return expit(total)


@settings(max_examples=25)
@given(st.lists(st.sampled_from(CELLS), min_size=1, max_size=12), st.sampled_from(",;\t"))
def test_any_row_in_any_batch_by_any_route(model, table, report, cells, separator):
    expected, new = same(by_hand(model, *cell) for cell in cells), batch(cells)
    new.to_csv(path := report.with_name("new.csv"), sep=separator, index=False)
    assert model.predict(new).tolist() == expected
    assert model.predict(path).tolist() == expected
    assert xl_logit.score(report, path).Probability.tolist() == expected
    assert numbers(cell for [cell] in LOGIT_PREDICT(table, rows_of(new))) == expected


def test_every_cell_alone_in_a_file(model, tmp_path):
    for cell in CELLS:
        batch([cell]).to_csv(tmp_path / "one.csv", index=False)
        assert model.predict(tmp_path / "one.csv").tolist() == same([by_hand(model, *cell)]), cell


# Gnumeric cannot tell AA from Aa over a range, and so declines every row of this model.
@pytest.mark.parametrize("engine", ["ironcalc", "libreoffice"])
def test_the_sheet_score_gives_the_same_number_or_none(model, report, engine):
    assert_opens_in_excel_2016(report)
    cells = typed_in(report, {"Score!F4": rows_of(batch([*CELLS, ("version", 1.1)]))}, engine)
    *found, pasted_as_number = numbers(cells["new_probabilities"][: len(CELLS) + 1])
    assert math.isnan(pasted_as_number)
    for (name, cell), probability, note in zip(CELLS, found, cells["new_notes"], strict=False):
        if cell in SHEET_MUST_SCORE or not note:
            assert [probability] == same([by_hand(model, name, cell)]), (name, cell)


def combinations(order):
    random = np.random.RandomState(1)
    seen = [("Gold", "North"), *((p, r) for p in ("Basic", "Plus") for r in ("North", "South"))]
    data = pd.DataFrame(seen * 60, columns=["plan", "region"])
    data["store"] = data.region + random.choice(["1", "2"], 300)
    return data.assign(y=random.binomial(1, 0.4, 300))[::order]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("terms", ["plan:region", "plan * region", "region + store"])
def test_an_unseen_combination_is_not_scored_by_any_route(order, terms, tmp_path):
    data, report = combinations(order), tmp_path / "report.xlsx"
    model = xl_logit.fit(data, formula=f"y ~ {terms}")
    xl_logit.write_report(model, report)
    new = pd.DataFrame({"plan": "Gold", "region": ["South", "North"], "store": "North1"})
    like = (data.store == "North1") if "store" in terms else (data.plan == "Gold")
    expected = pytest.approx([NO, data.y[like].mean()], nan_ok=True)
    fit = LOGIT_FIT(rows_of(data[["y"]]), rows_of(data), terms=terms)
    assert model.predict(new).tolist() == expected
    assert xl_logit.score(report, new).Probability.tolist() == expected
    assert numbers(cell for [cell] in LOGIT_PREDICT(fit, rows_of(new))) == expected
    assert (
        numbers(typed_in(report, {"Score!F4": rows_of(new)})["new_probabilities"][:2]) == expected
    )
    assert LOGIT_PROFILE(fit, "region", ["South"], dict(new.iloc[0]))[1][1] == "#N/A"
    assert model.why_not_scored(new)[0].startswith("The model has")


def test_the_sheet_pools_only_the_labels_that_python_pools(tmp_path):
    random = np.random.RandomState(2)
    town = random.choice(
        ["Leeds", "York", *(f"Village {n}" for n in range(40))], 900, p=[0.45, 0.45, *[0.0025] * 40]
    )
    data = pd.DataFrame({"town": town, "y": random.binomial(1, np.where(town == "York", 0.7, 0.2))})
    model = xl_logit.fit(data, "y", model="auto")
    xl_logit.write_report(model, tmp_path / "report.xlsx")
    new = pd.DataFrame({"town": ["York", "Hull", "York."]})
    york, hull, slip = model.predict(new)
    assert slip == york > hull
    cells = typed_in(tmp_path / "report.xlsx", {"Score!F4": rows_of(new)})
    assert numbers(cells["new_probabilities"][:3]) == same([york, hull, NO])


def test_the_scored_rows_hold_what_the_input_meant(report, tmp_path):
    new = batch([("income", "60.000"), ("rate", "25,5"), ("version", "1.10")])
    new = new.assign(sku=["1.10", "0012.50", "7.5"], price=["1.50", "2.25", "3.00"], id="007")
    new.to_csv(tmp_path / "new.csv", sep=";", index=False)
    scored = xl_logit.score(report, tmp_path / "new.csv")
    assert scored[["income", "rate", "version", "sku", "price", "id"]].to_numpy().tolist() == [
        [60_000, 5, "1.2", "1.10", 1.5, "007"],
        [50_000, 25.5, "1.2", "0012.50", 2.25, "007"],
        [50_000, 5, "1.10", "7.5", 3, "007"],
    ]


def test_other_units_get_a_caution_in_their_own_row(report):
    scored = xl_logit.score(report, batch([("rate", 0.25), ("rate", 25), ("rate", 2500)]))
    assert scored.Caution.notna().tolist() == [True, False, True]
    assert scored.Caution[0].startswith("rate is far outside the range fitted")


def test_a_file_that_disagrees_with_the_model_gets_a_caution_or_says_its_mark(report):
    new = batch([("net", "1.125"), ("net", "2.300,5")])
    assert "this file may mean 1125" in xl_logit.score(report, new).Caution[0]
    assert xl_logit.score(report, new, decimal=",").Probability.tolist() == same(
        xl_logit.score(report, batch([("net", 1125), ("net", 2300.5)])).Probability
    )


@pytest.mark.parametrize("width", [4, 6, 8, 9])
@pytest.mark.parametrize("top", [0, 1])
def test_a_fit_table_that_lost_its_last_term_is_not_scored_with(table, width, top):
    cut = [row[:width] for row in table if row[0]][top:-1]
    assert "only part" in LOGIT_PREDICT(cut, rows_of(batch([("rate", 4)])))[0][1]


def test_a_papers_table_with_the_same_headers_is_scored_with():
    paper = [
        ["Term", "Coefficient", "Std. error", "z"],
        ["Intercept", 1, 0.5, 2],
        ["x", -1, 0.25, -4],
    ]
    assert LOGIT_PREDICT(paper, [["x"], [1]]) == [[0.5]]
