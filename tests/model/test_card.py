"""Whole points from an equation of bands."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xl_logit.errors import OptionError
from xl_logit.model.card import card_of
from xl_logit.options import Reading, Scaling
from xl_logit.reading.sources import read_table
from xl_logit.terms.equation import Equation

DOUBLE = math.log(2)
TERMS = {
    "Intercept": -math.log(50),
    "cut(age)[under 30]": 0,
    "cut(age)[-999 to under -998]": 2 * DOUBLE,
    "cut(age)[30 to under 45]": -DOUBLE,
    "cut(age)[45 and over]": -1.5 * DOUBLE,
    "age[(blank) = 40]": 2 * DOUBLE,
    "home[Own]": 0,
    "home[Rent]": DOUBLE,
    "home[Boat]": DOUBLE,
    "home[(all others)]": 0,
}
ROWS = pd.DataFrame(
    {
        "age": [29.9, 30, 45, -999, None, -1000, -998, "old"],
        "home": ["Own", "Own", "rent", "Own", "Boat", "Tent", "Own", "Own"],
    }
)


def scored(terms, scaling):
    equation = Equation.from_names(terms.items())
    scores = equation.score(read_table(ROWS, equation.inputs, Reading(), keep_doubtful=True))
    return card_of(equation, scaling).row_points(scores), scores


def labels(terms):
    card = card_of(Equation.from_names(terms.items()), Scaling())
    return [[band.label for band in each.bands] for each in card.predictors.values()]


def test_the_base_odds_score_the_base_points_and_each_doubling_adds_the_pdo():
    points, _ = scored(TERMS, Scaling())
    np.testing.assert_array_equal(points, [600, 620, 610, 560, 560, 600, 600, np.nan])
    points, _ = scored(TERMS, Scaling(points=500, odds=25, pdo=40))
    np.testing.assert_array_equal(points, [540, 580, 560, 460, 460, 540, 540, np.nan])


def test_codes_and_blanks_follow_the_bands_and_tied_levels_are_one_group():
    assert labels(TERMS) == [
        ["under 30", "30 to under 45", "45 and over", "code -999", "(blank)"],
        ["Rent, Boat", "Own, (all others)"],
    ]
    assert labels({"cut(age)[-9 to under -8]": 1}) == [["any other number", "code -9"]]


def test_large_edges_have_commas_and_years_do_not():
    assert labels({"cut(pay)[5000 to under 20000.12345]": 1, "cut(year)[under 2020]": 1}) == [
        ["under 5,000", "5,000 to under 20,000.12345", "20,000.12345 and over"],
        ["under 2020", "2020 and over"],
    ]


@given(
    st.lists(st.floats(-3, 3), min_size=len(TERMS), max_size=len(TERMS)),
    st.builds(Scaling, st.floats(-100, 900), st.floats(0.1, 200), st.floats(1, 100)),
)
def test_points_are_whole_and_within_rounding_of_the_scaled_odds(coefficients, scaling):
    points, scores = scored(dict(zip(TERMS, coefficients, strict=True)), scaling)
    exact = scaling.points + scaling.pdo * np.log2(1 / scores.odds / scaling.odds)
    assert (points[:-1] % 1 == 0).all()
    assert np.abs(points - exact)[:-1].max() <= 1.5 + 1e-6


@pytest.mark.parametrize("term", ["income", "curve(pay)[1 to 7]", "home[Own]:cut(age)[under 30]"])
def test_a_model_that_is_not_all_bands_is_told_which_term_is_not(term):
    with pytest.raises(OptionError, match="Only a model made of bands") as refusal:
        labels({**TERMS, term: 0.1})
    assert term in str(refusal.value)


@pytest.mark.parametrize("wrong", [{"pdo": 0}, {"odds": -1}, {"points": math.nan}, {"pdo": "20"}])
def test_a_scaling_that_makes_no_sense_is_refused(wrong):
    with pytest.raises(OptionError, match=f"The {next(iter(wrong))} must be a number from"):
        Scaling(**wrong)
