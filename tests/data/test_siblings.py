"""Copies, IDs and weights: what is recognised, and what is left in peace."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import xl_logit
from tests.support.models import close, message, simulated

seeds = pytest.mark.parametrize("seed", range(3))


def noise(seed, rows=300, columns=15, rate=0.15):
    random = np.random.RandomState(seed)
    data = pd.DataFrame(random.randn(rows, columns).round(2)).add_prefix("x")
    return data.assign(y=random.binomial(1, rate, rows))


def categories(seed, rows, columns, levels, strength=1.0, base=-1.5):
    random = np.random.RandomState(seed)
    codes = random.randint(0, levels, (rows, columns))
    log_odds = base + strength * ((codes[:, 0] > 0) * 1 - (codes[:, 1] > 0))
    data = pd.DataFrame(np.array(list("abcdefghij"))[codes]).add_prefix("c")
    return data.assign(y=random.binomial(1, expit(log_odds)))


def oversampled(data, times=6):
    return data.loc[data.index.repeat(1 + (times - 1) * data.y)].sample(frac=1, random_state=0)


def said(model, words):
    return any(words in note for note in model.notes)


def folds_of_each(model, groups):
    return pd.Series(model.out_of_fold.folds.numbers).groupby(np.asarray(groups)).nunique()


@seeds
@pytest.mark.parametrize("kind", ["numbers", "categories", "numbered", "one predictor"])
def test_copied_events_stay_in_one_fold_and_are_named(seed, kind):
    original = categories(seed, 400, 10, 4, 0) if kind == "categories" else noise(seed)
    data = oversampled(original)
    if kind == "numbered":
        data = data.assign(row=range(len(data)))
    model = xl_logit.fit(data, "y", "x0" if kind == "one predictor" else None)
    assert folds_of_each(model, data.index).max() == 1
    honest = xl_logit.fit(original, "y", list(model.predictors)).cross_validated.auc
    assert model.cross_validated.auc == pytest.approx(honest, abs=0.08)
    assert model.notes[0].startswith(f"{5 * original.y.sum()} rows")
    assert "are copies of other rows, all with y = 1" in model.notes[0]


@seeds
@pytest.mark.parametrize(
    "shape",
    [(2000, 3, 3), (500, 6, 3), (3000, 10, 2), (3000, 6, 6), (1000, 8, 3, 1, -4), (2000, 4, 4, 9)],
)
def test_rows_that_match_by_chance_are_not_copies(seed, shape):
    data = categories(seed, *shape)
    assert data.duplicated().any()
    assert xl_logit.fit(data, "y", list(data.columns[:-1])).siblings.copies is None


def test_a_column_that_restates_the_outcome_does_not_make_matches_look_like_copies():
    data = categories(0, 3000, 10, 3)
    model = xl_logit.fit(data.assign(reason=data.y * (1 + data.index % 2)), "y", exclude="reason")
    assert model.siblings.copies is None


def test_counts_of_rich_rows_stay_whole_in_folds_without_a_word():
    data = noise(0).assign(w=lambda rows: 1 + 5 * rows.y)
    model = xl_logit.fit(data, "y", weights="w")
    assert len(model.out_of_fold.probability) == len(data)
    assert not said(model, "cop")


def panel(name="CustomerID", label=str):
    """Noise that drifts a little from month to month, so that no row is a copy."""
    data = noise(1, 60, 10, 0.5)
    data = data.loc[data.index.repeat(6)]
    drift = np.random.RandomState(2).randn(360) / 20
    return data.assign(x0=data.x0 + drift, **{name: [label(n + 1000) for n in data.index]})


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("CustomerID", int),
        ("patient_id", "P{}".format),
        ("Account No", int),
        ("Customer", "C{}".format),
        ("ID", int),
    ],
)
@pytest.mark.parametrize("predictors", [None, "x0,x1,x2"])
def test_an_id_that_repeats_gives_the_clusters(name, label, predictors):
    data = panel(name, label)
    model = xl_logit.fit(data, "y", predictors)
    named = xl_logit.fit(data, "y", predictors, cluster=name)
    assert model.std_errors.to_dict() == close(named.std_errors.to_dict())
    assert folds_of_each(model, data[name]).max() == 1
    assert said(model, f"belong to 60 values of {name}")


def test_clusters_can_be_turned_off():
    model = xl_logit.fit(panel(), "y", cluster="none")
    plain = xl_logit.fit(panel().drop(columns="CustomerID"), "y")
    assert model.std_errors.to_dict() == close(plain.std_errors.to_dict())
    assert model.cross_validated.auc == plain.cross_validated.auc


@pytest.mark.parametrize(
    "column",
    [
        {"CustomerID": range(200)},
        {"status_id": np.arange(200) % 4},
        {"Account": np.arange(200) % 50 * 100},
        {"CustomerID": [*range(100), *[None] * 100]},
        {"CustomerID": [*map("C{}".format, range(150)), *["n/a"] * 50]},
    ],
)
def test_other_columns_give_no_clusters(column):
    assert xl_logit.fit(simulated().assign(**column), "y").dataset.cluster is None


def test_an_id_that_seldom_repeats_shares_a_fold_and_changes_no_error():
    data = simulated(rows=1000).assign(CustomerID=[*range(990), *range(10)])
    model = xl_logit.fit(data, "y", "x,plan")
    assert folds_of_each(model, data.CustomerID).max() == 1
    assert model.dataset.cluster is None


def test_copies_in_different_clusters_join_their_folds():
    data = oversampled(noise(0))
    data = data.assign(shop=np.where(data.y, np.arange(len(data)) + 500, data.index // 3))
    model = xl_logit.fit(data, "y", cluster="shop")
    assert folds_of_each(model, data.index).max() == folds_of_each(model, data.shop).max() == 1


def test_copies_across_a_holdout_are_named():
    data = oversampled(noise(0))
    model = xl_logit.fit(data.assign(test=np.arange(len(data)) % 4), "y", holdout="test=0")
    assert said(model, "flatters the held-out figures")


@seeds
@pytest.mark.parametrize("kind", ["numbers", "categories"])
def test_a_surveys_whole_weights_are_questioned(seed, kind):
    data = noise(seed) if kind == "numbers" else categories(seed, 600, 3, 3)
    data["w"] = np.random.RandomState(seed).randint(200, 3000, len(data))
    assert "(--weight-kind sampling)" in message(data, "y", weights="w")
    assert xl_logit.fit(data, "y", weights="w", weight_kind="sampling").n == len(data)
    assert xl_logit.fit(data, "y", weights="w", weight_kind="counts").n == data.w.sum()


@seeds
@pytest.mark.parametrize(
    "shape", [(50_000, 3, 4), (20_000, 5, 4), (30_000, 4, 4, 1, -5), (30_000, 4, 4, 4)]
)
@pytest.mark.parametrize("predictors", ["c0", "c0,c1,c2"])
def test_a_table_of_counts_is_not_questioned(seed, shape, predictors):
    table = categories(seed, *shape).value_counts().reset_index(name="w")
    model = xl_logit.fit(table.assign(id=range(len(table))), "y", predictors, weights="w")
    assert model.n == shape[0]


def leaking(seed):
    data = simulated(seed, 400)
    return data.assign(score=np.random.RandomState(seed + 9).randn(400) + 2.8 * data.y)


@seeds
def test_a_column_that_supplies_nearly_all_of_the_auc_leads_the_notes(seed):
    model = xl_logit.fit(leaking(seed), "y")
    without = xl_logit.fit(leaking(seed), "y", exclude="score").cross_validated.auc
    assert model.notes[0].startswith("score supplies nearly all of the AUC")
    assert f"Without it the AUC is {without:.2f}" in model.notes[0]


def test_a_score_and_its_twin_are_taken_out_together():
    data = leaking(0).assign(band=lambda rows: rows.score.round(), late=np.arange(400) % 3)
    model = xl_logit.fit(data, "y", holdout="late=0")
    assert model.dominance.columns == ("score", "band")
    without = xl_logit.fit(data, "y", "x,plan", holdout="late=0")
    assert model.dominance.auc_without == close(without.holdout.auc)


def test_a_high_auc_that_several_columns_share_is_left_in_peace():
    data = noise(0, 500, 3)
    model = xl_logit.fit(data.assign(y=(data.x0 + data.x1 + data.x2 + data.y > 0) * 1), "y")
    assert model.cross_validated.auc > 0.95
    assert model.dominance is None
