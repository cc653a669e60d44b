"""Columns that could be taken for what they are not."""

import pickle

import numpy as np
import pandas as pd
import pytest

import xl_logit
from tests.support.models import assert_same_model, message, simulated
from tests.support.needs import EXAMPLES

DATA = simulated()
PLAIN = xl_logit.fit(DATA, "y")


def drawn(values, **options):
    return np.random.RandomState(3).choice(np.array(values, object), len(DATA), **options)


def levels_of(cells):
    return set(xl_logit.fit(DATA.assign(extra=cells), "y").predictors["extra"].levels)


@pytest.mark.parametrize(
    "labels",
    [
        ["Decile 1", "Decile 2"],
        ["Junior 1", "Marketing 2"],
        ["70/30/10", "50/40/10"],
        ["1.2.10", "1.3.11"],
    ],
)
def test_labels_that_look_a_little_like_dates_are_labels(labels):
    assert levels_of(drawn(labels)) == set(labels)


@pytest.mark.parametrize("mark", ["X", "Yes", 1])
def test_ticks_and_blanks_are_two_levels(mark):
    assert levels_of(drawn([mark, None])) == {str(mark), "(blank)"}


def test_a_pandas_categorical_of_numbers_is_a_category():
    assert levels_of(pd.Categorical(drawn([1, 2, 3]))) == {"1", "2", "3"}


def test_ways_of_writing_yes_are_one_level_in_fitting_and_scoring():
    model = xl_logit.fit(DATA.assign(paid=drawn(["Y", "yes", "N", "No"])), "y", "paid")
    assert len(model.predictors["paid"].levels) == 2
    yes, *same, no = model.predict({"paid": ["Y", True, 1, "YES", 0]})
    assert same == [yes] * 3
    assert abs(yes - no) > 0


def test_many_numbers_with_a_unit_do_not_become_a_category():
    terms = drawn([f"{months} months" for months in range(2, 72)])
    assert "months' in the row with index 0, which is not a number" in message(
        DATA.assign(term=terms), "y"
    )


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("Comment", drawn(["late", "rude", None], p=[0.05, 0.05, 0.9]), "is blank in 89%"),
        ("CustomerID", drawn(range(1000, 1080)), "is an ID"),
        ("Phone", drawn(range(7_000_000, 7_900_000, 7), replace=False), "is an ID"),
        ("Wait", drawn(["00:12:30", "00:01:05"]), "holds times"),
        ("Tags", [["a", str(row)] for row in range(200)], "is an ID"),
    ],
)
def test_columns_that_are_left_out(name, cells, reason):
    model = xl_logit.fit(DATA.assign(**{name: cells}), "y")
    assert_same_model(model, PLAIN)
    assert model.dataset.left_out[name].text.startswith(reason)


@pytest.mark.parametrize("name", ["Price Index", "Total number"])
def test_measures_with_unlucky_names_are_used(name):
    assert (
        name
        in xl_logit.fit(DATA.assign(**{name: drawn(range(9000), replace=False)}), "y").predictors
    )


def test_ids_and_restatements_are_left_out_of_a_table_of_counts():
    random = np.random.RandomState(0)
    counts = pd.DataFrame(
        {"discount": random.randint(0, 30, 30), "sent": random.randint(200, 900, 30)}
    )
    counts["won"] = random.binomial(counts.sent, 0.1 + counts.discount / 100)
    extra = {
        "Unnamed: 0": range(30),
        "campaign": [f"Mail {n}" for n in range(30)],
        "lost": counts.sent - counts.won,
        "rate": (counts.won / counts.sent).map("{:.0%}".format),
    }
    model = xl_logit.fit(counts.assign(**extra), "won", trials="sent")
    assert list(model.dataset.left_out) == list(extra)
    alone = counts.assign(campaign=extra["campaign"]).drop(columns="discount")
    assert list(xl_logit.fit(alone, "won", trials="sent").predictors) == ["campaign"]


def test_a_column_of_counts_that_is_not_given_as_weights_is_pointed_out():
    counts = DATA.groupby(["plan", "y"]).size().rename("Freq").reset_index()
    assert any("give it as the weights" in note for note in xl_logit.fit(counts, "y").notes)


def test_every_leaking_column_is_named_and_a_formula_can_let_one_in():
    most_events = (DATA.y == 1) & (DATA.index % 8 > 0)
    data = DATA.assign(reason=np.where(most_events, "Price", "N/A"), refund=most_events * DATA.x)
    assert "'reason' is likely leakage" in message(data, "y")
    assert "The same goes for 'refund'" in message(data, "y")
    assert "refund" in xl_logit.fit(data, formula="y ~ . + refund", exclude="reason").predictors


def test_numbered_and_nameless_columns_of_a_dataframe():
    model = xl_logit.fit(DATA.set_axis(["", 1, 2], axis="columns"), 2, ["Unnamed: 0", 1])
    assert model.coefficients.tolist() == PLAIN.coefficients.tolist()


def test_a_named_category_with_one_level_gets_a_note():
    notes = xl_logit.fit(DATA.assign(country="UK"), "y", "x,country").notes
    assert notes == ["country has only one value in the rows used, so it adds nothing."]


def test_a_model_can_be_pickled():
    model = xl_logit.fit(EXAMPLES / "customers.csv", "Churned")
    summary = model.summary()
    assert pickle.loads(pickle.dumps(model)).summary() == summary
    assert pickle.loads(pickle.dumps(PLAIN)).auc == PLAIN.auc


def test_an_array_in_place_of_a_name_is_explained():
    assert message(DATA, "y", weights=np.ones(200)).startswith("Give the weights as text")
