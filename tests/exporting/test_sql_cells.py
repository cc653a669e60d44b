"""However a cell is stored or typed, the query reads it as `score` does, or gives NULL."""

from decimal import Decimal

import pandas as pd
import pytest

import xl_logit
from tests.support.databases import CASELESS, each_database
from tests.support.exports import (
    assert_never_another,
    assert_same,
    category_model,
    in_database,
    loans,
    misspelt,
)

pooled_or_not = pytest.mark.parametrize("pooled", [False, True], ids=["plain", "pooled"])


def cells(*values):
    return pd.DataFrame({"c": pd.Series(values, dtype=object)})


@each_database
@pooled_or_not
@pytest.mark.parametrize(
    ("levels", "new"),
    [
        (
            ["Gold", "Gold Plus", "St. Ives", None],
            [
                " gold\t",
                "GOLD\u00a0 \r\n plus",
                "Gold.",
                "'st. ives'",
                "Acme Inc.",
                "Genève",
                "東京",
            ],
        ),
        (["Gold", "Plus", None], ["", "  ", None, "NA", "n/a", "?", "—", "#N/A", "#DIV/0!", "#1"]),
        (["Gold", "Plus"], ["", None, "NULL", "Unknown", "(all others)", "Gold%", "G_ld"]),
        (["NA", "EU", "Unknown"], ["na", "n/a", "UNKNOWN", None]),
        (
            ["Évry", "Москва", "İzmir", "Straße"],
            ["ÉVRY", "évry", "Москва".upper(), "İZMIR", "izmir", "STRASSE"],
        ),
        (["AAA", "AA", "Aa", "aa", "B", "C"], ["AA", " Aa ", "aa", "aA", "aaa", "b"]),
        (["Yes", "No"], [True, False, None]),
        (["Yes", "No"], [1, 0, 2, None]),
        (["Yes", "No"], [1.0, 0.0, 0.5]),
        (["Yes", "No"], ["Y", "n", "TRUE", "ja", "Nein", "1", "0.0", "maybe"]),
        ([True, False], [True, False]),
        ([True, False], [1, 0]),
        ([0, 1], [True, False]),
        ([1, 2, 10, 2.5], [1.0, 10.0, 2.5, 3.0, 3.25, None]),
        ([1, 2, 10, 2.5], ["01", "1.0", " 2 ", "1e1", "2.50", "7", "two"]),
        (["007", "010", "A1"], [7, 10, 11]),
        (["1.1", "1.10", "1.2", "v2"], ["1.1", "1.10", "1.100", "1.20"]),
        (["1", "01", "1.0", "x"], [1.0, 2.0]),
        (["9007199254740993", "9007199254740992", "x"], [9007199254740993, 9007199254740992]),
    ],
)
def test_a_label_finds_its_level(dialect, pooled, levels, new):
    model, new = category_model(levels, pooled=pooled), cells(*new)
    assert_same(in_database(dialect, model, new), model.predict(new), new)


@each_database
def test_a_column_of_decimals_finds_its_levels(dialect):
    model, new = category_model([1, 2.5, 3], pooled=True), cells(*map(Decimal, ["1", "2.5", "7"]))
    types = {"c": "DECIMAL(30, 18)"}
    assert_same(in_database(dialect, model, new.map(str), types), model.predict(new), new)


@each_database
def test_a_collation_does_not_merge_levels(dialect):
    model, new = category_model(["AA", "Aa", "aa", "B", "C"]), cells("AA", "Aa", "aa", "aA", "b")
    types = {"c": f"TEXT COLLATE {CASELESS[dialect]}"}
    assert model.predict(new).nunique() == 4
    assert_same(in_database(dialect, model, new, types), model.predict(new), new)


@each_database
@pytest.mark.parametrize(
    "levels",
    [
        ["Gold", "Gold.", "fine", "Évry", "Straße", "οδός", "İzmir", "izmit", "m²", "ｶﾅ", None],
        ["1", "2.5", "-3", "1000", "$5", "25%", "A1", "0"],
        ["Yes", "No", None],
        ["AA", "Aa", "b c", "D", "E"],
        ["Éa", "ÉA", "b c", "D", "E"],
    ],
)
def test_no_spelling_gives_another_number(dialect, levels):
    model, new = category_model(levels, pooled=True), cells(*misspelt(levels))
    found = in_database(dialect, model, new)
    assert found.count() > len(new) / 4
    assert_never_another(found, model.predict(new), new)


@each_database
@pytest.mark.parametrize("column", ["income", "bureau"])
def test_numbers_in_text_are_read_or_declined(dialect, column):
    model = xl_logit.fit(loans(), "bad", [column], missing="keep")
    followed = [" 45 ", "4.5E1", "+.5", "5.", "-999", "-999.0", "", "\t", "NA", "nan", "-", None]
    followed += ["abc", "12abc", "1e", "--5", "0x10", "1_000", "inf", "1e999", "1.2.3", "true"]
    new = pd.DataFrame({column: [*followed, "1,200", "$45", "45%", "(5)", "1e-999", "9" * 400]})
    found, expected = in_database(dialect, model, new), model.predict(new)
    assert_same(found[:-6], expected[:-6], new[:-6])
    assert_never_another(found, expected, new)


@each_database
def test_a_point_that_may_group_thousands_is_not_taken_for_a_decimal(dialect):
    data = loans().assign(income=lambda data: data.income.round())
    model, new = (
        xl_logit.fit(data, "bad", ["income"]),
        pd.DataFrame({"income": ["45.250", "45.25"]}),
    )
    found = in_database(dialect, model, new)
    assert found.isna().tolist() == [True, False]
    assert_never_another(found, model.predict(new), new)
    stored = new.astype(float) + 0.001
    assert_same(in_database(dialect, model, stored), model.predict(stored), stored)


@pytest.mark.parametrize("dialect", ["duckdb", "postgres"])
def test_a_stored_nan_is_a_blank(dialect):
    model = xl_logit.fit(loans(), "bad", ["income"], missing="keep")
    new = pd.DataFrame({"income": ["NaN", "30000"]})
    found = in_database(dialect, model, new, {"income": "DOUBLE PRECISION"})
    assert found.count() == 2
    assert_same(found, model.predict(new), new)
