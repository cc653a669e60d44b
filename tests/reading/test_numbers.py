import datetime as dt
import math
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xl_logit.errors import DataError
from xl_logit.reading.column import Column, Kind


def numbers(*cells):
    return Column("amount", cells).numbers().tolist()


def refusal(*cells):
    with pytest.raises(DataError) as caught:
        numbers(*cells)
    return str(caught.value)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$1,200", 1200),
        ("45%", 0.45),
        ("0.7%", 0.007),
        ("(300)", -300),
        ("$(1,300.50)", -1300.5),
        ("($5)", -5),
        ("-$5", -5),
        ("300-", -300),
        ("−3", -3),
        ("1.234,5", 1234.5),
        ("1 234,50 €", 1234.5),
        ("1\u00a0234", 1234),
        ("1'234.5", 1234.5),
        ("12,34,567.5", 1234567.5),
        ("USD 12", 12),
        (" $-   ", 0),
        ("1.5E-3", 0.0015),
        ("'12", 12),
        ('="012"', 12),
        ("\uff14\uff14", 44),
        (Decimal("1.25"), 1.25),
    ],
)
def test_numbers_are_read_as_people_type_them(text, value):
    assert numbers(text) == [value]


@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1), st.sampled_from([",.", ".,", " ,", "'."])
)
def test_any_amounts_survive_any_countrys_separators(cents, separators):
    swap = str.maketrans(",.", separators)
    typed = [f"{amount / 100:,.2f}".translate(swap) for amount in cents]
    assert numbers(*typed) == [amount / 100 for amount in cents]


@pytest.mark.parametrize(
    "cell", [None, "", " ", "\u00a0", "NA", "n/a", "#N/A", "null", "?", ".", "-", math.nan, pd.NA]
)
def test_markers_among_numbers_are_missing(cell):
    column = Column("amount", [1.5, cell, "2"])
    assert column.blanks.tolist() == [False, True, False]
    assert np.isnan(column.numbers()).tolist() == [False, True, False]


@pytest.mark.parametrize(
    "cell", ["abc", "#DIV/0!", "#SPILL!", "1.2.3", "(5", math.inf, True, dt.date(2024, 1, 1)]
)
def test_anything_else_among_many_numbers_is_an_error_that_names_the_cell(cell):
    assert "in row 21, which is not a number" in refusal(*range(20), cell)


def test_one_clear_value_settles_the_whole_column():
    assert numbers("1,234", "2,5") == [1.234, 2.5]
    assert numbers("1,234", "1,234,567") == [1234, 1234567]
    assert numbers("1.234", "1.234,5") == [1234, 1234.5]
    assert numbers("950", "1,200") == [950, 1200]


def test_readings_that_could_go_two_ways_are_refused(snapshot):
    assert {
        "separator": refusal("1,234", "5,678"),
        "both marks": refusal("1.5", "2.5", "3,5"),
        "currencies": refusal("$5", "€6"),
        "percentages": refusal("45%", "30"),
    } == snapshot


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ([0, 1, 2, "3+"] * 10, Kind.CATEGORY),
        ([True, False], Kind.CATEGORY),
        (["1-2", "3-5", "6-10"], Kind.CATEGORY),
        (["May", "June"], Kind.CATEGORY),
        ([1.5, 2.5, 3.5, 4.5, "oops"], Kind.NUMBER),
        ([0, 1, "#DIV/0!"], Kind.NUMBER),
        (["2024-01-31", "2024-02-01 10:00"], Kind.DATE),
        (["31/01/2024", "1 Feb 2024", "Feb 2, 2024", "03-Feb-24"], Kind.DATE),
        (pd.Series(pd.to_datetime(["2024-01-31", None])), Kind.DATE),
        (pd.Series([1, None], dtype="Int64"), Kind.NUMBER),
        (pd.Series([True, None], dtype="boolean"), Kind.CATEGORY),
        (pd.Series(["a", "b"], dtype="category"), Kind.CATEGORY),
        ([None, " ", "NA"], Kind.EMPTY),
    ],
)
def test_the_kind_of_a_column(cells, kind):
    assert Column("c", cells).kind is kind


def test_labels_ignore_case_and_spaces_and_keep_na_and_none():
    labels = Column("c", ["Gold", " gold ", "GOLD\u00a0", "NA", "None", "", "#N/A", None]).labels()
    assert labels.levels == ("Gold", "NA", "None")
    assert labels.codes.tolist() == [0, 0, 0, 1, 2, -1, -1, -1]
