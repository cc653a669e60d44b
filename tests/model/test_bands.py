import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xl_logit.data.cases import Cases
from xl_logit.explain.bands import band_labels, explain_rates
from xl_logit.model.bands import bands_of
from xl_logit.stats.bands import roundest
from xl_logit.terms.inputs import Input


def banded(numbers, most=None):
    numbers = np.array(numbers, float)
    return bands_of(Input("x"), numbers, Cases(np.arange(len(numbers)) % 2 == 0), most)


@pytest.mark.parametrize(
    ("low", "high", "edge"),
    [(17.3, 23, 20), (21, 27, 25), (0, 1, 1), (-3, 2, 0), (0.0123, 0.0131, 0.013), (-27, -25, -25)],
)
def test_an_edge_is_the_roundest_number_in_reach(low, high, edge):
    assert roundest(low, high) == edge


def test_bands_have_round_edges_and_blanks_come_apart():
    labels = band_labels(banded([*np.arange(0.3, 80, 0.25), np.nan], 4))
    assert labels == ["under 20", "20 to under 40", "40 to under 60", "60 or more", "(blank)"]


def test_a_value_that_fills_most_of_a_column_has_a_band_to_itself():
    assert band_labels(banded([0] * 990 + [*range(1, 11)])) == ["0", "1 or more"]
    assert band_labels(banded([*range(10)] * 4 + [999] * 960))[-1] == "999"


def test_rare_levels_share_a_band():
    places = np.repeat([0, 1, 2, 3], [500, 3, 400, 2])
    column, cases = Input("x", ("45+", "?", "<30", "odd")), Cases(np.arange(905) % 2 == 0)
    assert band_labels(bands_of(column, places, cases)) == ["<30", "45+", "(2 rare levels)"]


def test_a_small_band_is_given_in_counts_and_a_rare_event_is_not_rounded_to_none():
    actual = np.append(np.arange(4000) < 1, np.arange(25) < 9)
    bands = bands_of(Input("x"), np.repeat([0.0, 1], [4000, 25]), Cases(actual))
    assert explain_rates(bands, "y") == "Where x is 1, 9 of 25 had y, against 0.03% where it is 0."


NUMBERS = st.floats(-1e100, 1e100) | st.integers(0, 5).map(float) | st.just(np.nan)


@given(st.lists(st.tuples(NUMBERS, st.floats(0.01, 50)), min_size=2, max_size=200))
def test_every_case_is_in_the_band_whose_edges_hold_it(rows):
    numbers, weights = np.array([(1.0, 1.0), *rows]).T
    bands = bands_of(Input("x"), numbers, Cases(np.arange(len(numbers)) % 2 == 0, weights))
    for band, size in zip(bands.bands, bands.cases, strict=True):
        inside = (band.start <= numbers) & (numbers < band.end)
        assert (
            0
            < size
            == pytest.approx(weights[inside if band.of_numbers else pd.isna(numbers)].sum())
        )
    assert bands.cases.sum() == pytest.approx(weights.sum())
