"""`model="scorecard"`: its bands, on data whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import xl_logit
from xl_logit.stats.segments import best_starts
from xl_logit.terms.parts import Band


def loans(rows=6_000, seed=0):
    random = np.random.RandomState(seed)
    data = pd.DataFrame(
        {
            "income": random.lognormal(10.5, 0.5, rows).round(),
            "age": random.randint(18, 80, rows),
            "score": random.normal(650, 60, rows).round(),
            "home": random.choice(
                ["Own", "Rent", "Family", "Boat"], rows, p=[0.5, 0.35, 0.148, 0.002]
            ),
            "noise": random.normal(size=rows),
        }
    )
    truth = -2 - np.log(data.income / 36_000) + ((data.age - 50) / 25) ** 2
    truth += 0.6 * (data.home == "Rent")
    kind = random.choice(4, rows, p=[0.85, 0.05, 0.05, 0.05])
    truth += np.choose(kind, [(650 - data.score) / 80, 1.5, -1.5, 0.5])
    data["score"] = np.choose(kind, [data.score, -999, -998, np.nan])
    data["net_income"] = (data.income * random.uniform(0.7, 0.8, rows)).round()
    return data.assign(y=random.binomial(1, expit(truth)))


@pytest.fixture(scope="module")
def card():
    return xl_logit.fit(loans(), "y", model="scorecard")


def log_odds_along(card, name, values):
    typical = {"income": 36_000, "age": 50, "score": 650, "home": "Own", "noise": 0}
    rows = pd.DataFrame([typical | {"net_income": 27_000, name: value} for value in values])
    return card.predict(rows, "log_odds").to_numpy()


def test_bands_are_few_large_enough_and_have_round_edges(card):
    data = loans()
    for name in ("income", "age"):
        bands = card.equation.encoding.quantities(name)
        assert all(isinstance(band, Band) for band in bands)
        assert 3 <= len(bands) <= 8
        assert min(band.covers(data[name]).mean() for band in bands) >= 0.02
        assert [band.low for band in bands[1:]] == [band.high for band in bands[:-1]]
    assert all(band.high % 500 == 0 for band in card.equation.encoding.quantities("income")[:-1])
    assert card.pair_rules == []


@pytest.mark.parametrize("seed", range(4))
def test_a_steady_effect_never_turns_and_a_clear_turn_is_kept(seed):
    card = xl_logit.fit(loans(3_000, seed), "y", exclude="net_income", model="scorecard")
    assert (np.diff(log_odds_along(card, "income", range(5_000, 200_000, 500))) <= 0).all()
    young, middle, old = log_odds_along(card, "age", [19, 50, 78])
    assert min(young, old) > middle + 0.5


def test_blanks_and_each_special_code_have_a_band_of_their_own(card):
    usual, *apart = log_odds_along(card, "score", [650, -999, -998, np.nan])
    assert np.subtract(apart, usual) == pytest.approx([1.5, -1.5, 0.5], abs=0.5)
    assert (np.diff(log_odds_along(card, "score", range(300, 900, 5))) <= 0).all()


def test_a_rare_level_joins_a_group(card):
    boat, *others = log_odds_along(card, "home", ["Boat", "Own", "Rent", "Family"])
    assert boat in others


def test_weak_and_overlapping_columns_are_left_out():
    cards = (xl_logit.fit(loans(3_000, seed), "y", model="scorecard") for seed in range(20))
    left_out = [set(card.left_out) for card in cards]
    assert all(len(names & {"income", "net_income"}) == 1 for names in left_out)
    assert sum("noise" in names for names in left_out) >= 19


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=7), st.integers(1, 4), st.integers(1, 3))
def test_the_runs_are_the_best_of_every_way_to_cut(figures, most, fewest):
    heights, ones = np.array(figures, float), np.ones(len(figures))

    def cost(cuts):
        runs = np.split(heights, cuts)
        if len(runs) > most or (len(runs) > 1 and min(map(len, runs)) < fewest):
            return np.inf
        return sum(len(run) * run.var() for run in runs) + 0.7 * len(cuts)

    ways = ([at for at in range(1, len(ones)) if mask >> at & 1] for mask in range(2 ** len(ones)))
    starts = best_starts(heights, ones, ones, np.full(len(ones) - 1, 0.7), most, fewest)
    assert cost(starts[1:]) == pytest.approx(min(map(cost, ways)))
