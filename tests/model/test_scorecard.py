"""`model="scorecard"`: its bands, on data whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import xl_logit
from xl_logit.stats.segments import best_starts, steady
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


def test_twins_that_share_their_blanks_overlap_too():
    data = loans()
    data.loc[::10, ["income", "net_income"]] = np.nan
    card = xl_logit.fit(data, "y", model="scorecard")
    assert len(card.left_out.keys() & {"income", "net_income"}) == 1


@pytest.mark.parametrize("seed", range(3))
def test_neighbours_differ_in_points_and_edges_have_few_digits(seed):
    card = xl_logit.fit(loans(20_000, seed), "y", model="scorecard").scorecard()
    for _, bands in card[~card.index.get_level_values("band").str.contains("code|blank")].groupby(
        "predictor"
    ):
        assert bands.points.diff().ne(0).all()
    edges = [end for spans in card.spans for span in spans for end in span if 0 < end < np.inf]
    assert all(len(f"{edge:.0f}".rstrip("0").removesuffix("5")) <= 2 for edge in edges)


def test_bands_fixed_by_hand_stay_and_the_rest_are_found():
    formula = "y ~ cut(noise, -2.5, 0, 0.01) + cut(net_income, 21234) + cut(score, 600) + age + ."
    model = xl_logit.fit(loans(), formula=formula, model="scorecard")
    card = model.scorecard().points
    assert list(card["noise"].index) == [
        *("under -2.5", "-2.5 to under 0", "0 to under 0.01", "0.01 and over")
    ]
    assert list(card["score"].index) == [
        "under 600",
        "600 and over",
        "code -999",
        "code -998",
        "(blank)",
    ]
    assert list(model.left_out) == ["income"]
    assert len(card["age"]) >= 3


def test_bands_fixed_by_hand_get_nearly_the_plain_fit():
    options = {"formula": "y ~ cut(age, 30, 45, 70) + cut(income, 30000, 50000)"}
    plain, card = (xl_logit.fit(loans(), model=kind, **options) for kind in ("plain", "scorecard"))
    assert card.coefficients.to_dict() == pytest.approx(plain.coefficients.to_dict(), abs=0.02)


@pytest.mark.parametrize("edges", [", 1", ""])
def test_a_ratio_may_be_cut_and_its_columns_may_have_blanks(edges):
    random = np.random.RandomState(0)
    data = pd.DataFrame(random.lognormal(10, 0.5, (3_000, 2)), columns=["loan", "value"])
    data["y"] = random.binomial(1, np.where(data.loan >= data.value, 0.4, 0.1))
    data.loc[::20, "value"] = np.nan
    model = xl_logit.fit(data, formula=f"y ~ cut(loan / value{edges})", model="scorecard")
    new = pd.DataFrame({"loan": [50, 150, 50], "value": [100, 100, None]})
    assert model.predict(new)[:2].tolist() == pytest.approx([0.1, 0.4], abs=0.04)
    assert model.predict(new, "points").notna().all()
    assert "loan / value (information value" in model.summary()


@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ("log(income)", "cannot take log"),
        ("cut(age, 30):home", "cannot take cut"),
        ("curve(age, 30)", "cannot take curve"),
        ("cut(age, 30) + cut(age, 40)", "'age' is cut in two ways"),
    ],
)
def test_any_other_term_is_refused(terms, said):
    with pytest.raises(xl_logit.LogitError, match=said):
        xl_logit.fit(loans(300), formula=f"y ~ {terms}", model="scorecard")


def test_only_a_turn_that_is_worth_its_price_is_kept():
    heights, weights = np.array([4, 0, 0.2, 0.1, 3]), np.full(5, 10.0)
    assert steady(heights, weights, 9) == pytest.approx([4, 0, 0.15, 0.15, 3])
    assert (np.diff(steady(heights, weights, 900)) <= 0).all()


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
