"""The sheet Scorecard, and a row's points by every route."""

import json
import math
import re

import numpy as np
import pandas as pd
import pytest

import xl_logit
from tests.model.test_scorecard import loans
from tests.support import xlsx
from tests.support.cross_check import cross_check
from tests.support.engines import recalculate
from tests.support.reports import AWKWARD
from xl_logit.udfs import LOGIT_FIT, LOGIT_POINTS, LOGIT_PREDICT

OTHER = {"points": 500, "odds": 19, "pdo": 37.5}
TYPED = {"base_points": 500, "base_odds": 19, "double_points": 37.5}


@pytest.fixture(scope="module")
def data():
    rows = loans(1_500).drop(columns="net_income")
    return rows.assign(year=2025 + (rows.index % 3 == 0))


@pytest.fixture(scope="module")
def model(data):
    return xl_logit.fit(data, "y", model="scorecard", holdout="year=2026")


@pytest.fixture(scope="module")
def report(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("card") / "card.xlsx"
    xl_logit.write_report(model, path)
    return path


def card_on(cells):
    """Each predictor's bands as the sheet shows them: cases, share, rate, evidence and points."""
    card = {}
    for label, *figures in cells["Scorecard!B1:G200"]:
        if figures[0] == "Information value":
            card[label] = bands = {"information value": figures[3]}
        elif card and isinstance(figures[0], float):
            bands[label] = figures
    return card


def is_in(band, cell):
    if band.startswith("code ") or pd.isna(cell) or cell in (-999, -998):
        return band == ("(blank)" if pd.isna(cell) else f"code {cell:g}")
    if isinstance(cell, str):
        return cell in band.split(", ")
    found = re.fullmatch(
        r"(?:([-\d.]+) )?(?:(?:to )?under ([-\d.]+)|and over)", band.replace(",", "")
    )
    return bool(found) and float(found[1] or "-inf") <= cell < float(found[2] or "inf")


def by_hand(cells, rows):
    """Each row's points from each predictor, as a reader of the sheet would find them."""
    points = {}
    for name, (_, *bands) in ((name, bands.items()) for name, bands in card_on(cells).items()):
        found = [[own[-1] for band, own in bands if is_in(band, cell)] for cell in rows[name]]
        points[name] = [only for [only] in found]
    return pd.DataFrame(points, rows.index)


def cells_of(frame):
    return [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]


def test_each_band_shows_the_figures_of_its_cases(report, data):
    fitted = data[data.year == 2025]
    for name, bands in card_on(xlsx.read(report)).items():
        information = bands.pop("information value")
        for band, (cases, share, rate, evidence, _) in bands.items():
            own = fitted.y[[is_in(band, cell) for cell in fitted[name]]]
            bad, good = own.sum() / fitted.y.sum(), (1 - own).sum() / (1 - fitted.y).sum()
            expected = len(own), len(own) / len(fitted), own.mean(), math.log(bad / good)
            assert (cases, share, rate, evidence) == pytest.approx(expected)
            information -= (bad - good) * evidence
        assert information == pytest.approx(0, abs=1e-9)


def test_the_gini_and_the_cut_offs_are_those_of_the_held_out_rows(report, model, data):
    cells, held = xlsx.read(report), data[data.year == 2026]
    approved = [held.y[by_hand(cells, held).sum(axis=1) >= cut] for cut in cells["cut_offs"]]
    assert len(approved) >= 6
    assert cells["approval_rates"] == pytest.approx([len(own) / len(held) for own in approved])
    assert cells["approved_event_rates"] == pytest.approx([own.mean() for own in approved])
    assert cells["card_gini"] == pytest.approx(2 * xl_logit.auc(held.y, model.predict(held)) - 1)


def test_without_a_holdout_the_cut_offs_are_not_flattered_by_the_fit(command):
    random = np.random.RandomState(0)
    rows = pd.DataFrame(random.normal(size=(600, 6))).add_prefix("x")
    rows.assign(y=random.binomial(1, 0.3, 600)).to_csv("noise.csv", index=False)
    formula = "y ~ " + " + ".join(
        f"cut({name}, -1.3, -0.8, -0.4, 0, 0.4, 0.8, 1.3)" for name in rows
    )
    printed = command("fit", "noise.csv", "--formula", formula, "--pdo", 20, "--json").output
    found = json.loads(printed)
    half = min(found["scorecard"]["cut_offs"], key=lambda cut: abs(cut["approval_rate"] - 0.5))
    assert found["auc"] > 0.63
    assert half["event_rate"] > found["events"] / 600 - 0.04


@pytest.mark.parametrize(("scaling", "typed"), [({}, {}), (OTHER, TYPED)])
def test_a_row_has_the_sum_of_its_bands_by_every_route(report, model, data, scaling, typed):
    new, fitted = data.head(150), data[data.year == 2025].drop(columns="year")
    edited = xlsx.edit(report, {**typed, "Score!G4": cells_of(new)})
    cells = recalculate(edited)
    expected = by_hand(cells, new).sum(axis=1).tolist()
    assert cells["new_points"][:150] == expected
    assert model.predict(new, "points", **scaling).tolist() == expected
    assert xl_logit.score(edited, new).Points.tolist() == expected
    x, y = cells_of(fitted.drop(columns="y")), cells_of(fitted[["y"]])
    fit = LOGIT_FIT(y, x, options=[["model", "scorecard"]])
    assert LOGIT_PREDICT(fit, cells_of(new), "points", **scaling) == [[each] for each in expected]
    listed = {(name, band): points for name, band, points in LOGIT_POINTS(fit, **scaling)[1:]}
    for (name, band), row in model.scorecard(**scaling).iterrows():
        assert {listed[name, label] for label in row.levels or [band]} == {row.points}


def test_the_reasons_are_the_bands_that_lose_most(report, data):
    cells, new = xlsx.read(report), data.head(150)
    card = card_on(cells)
    best = {name: max(own[-1] for own in list(card[name].values())[1:]) for name in card}
    losses = pd.Series(best) - by_hand(cells, new)
    for row, reasons in xl_logit.score(report, new).filter(like="Reason").iterrows():
        told = [re.fullmatch(r"(\w+): (.*) \(loses (\d+) points?\)", r) for r in reasons.dropna()]
        assert [int(r[3]) for r in told] == [n for n in losses.loc[row].nlargest(3) if n]
        assert all(is_in(r[2], new[r[1]][row]) and losses[r[1]][row] == int(r[3]) for r in told)


def test_an_engine_agrees_and_moves_the_cut_offs_with_the_scaling(report):
    before = cross_check(report)
    after = recalculate(xlsx.edit(report, {"base_points": 700}))
    assert after["cut_offs"] == [cut + 100 for cut in before["cut_offs"]]
    assert "700 means odds of 50 to 1" in after.text("Scorecard")


def test_a_scaling_that_makes_no_sense_gives_no_points_and_says_why(report, data):
    edited = xlsx.edit(report, {"double_points": "twenty"})
    cells = recalculate(edited)
    assert not [at for at in cells.errors() if "Score" in at or "Points" in at]
    assert "There are no points" in cells.text("Scorecard")
    with pytest.raises(xl_logit.LogitError, match=r"pdo must be .*'twenty'.* sheet Scorecard"):
        xl_logit.score(edited, data)


def test_points_that_were_typed_over_stop_score(report, data):
    with pytest.raises(xl_logit.LogitError, match="have been changed to 999"):
        xl_logit.score(xlsx.edit(report, {"Scorecard!G10": 999}), data)


def test_awkward_labels_and_worked_out_bands_stay_as_they_are(tmp_path):
    rows = loans(600).assign(label=np.resize(AWKWARD, 600))
    formula = "y ~ label + cut(net_income / income, 0.75) + cut(score, 650)"
    model = xl_logit.fit(rows, formula=formula, missing="keep")
    xl_logit.write_report(model, tmp_path / "card.xlsx", **OTHER)
    card = card_on(cross_check(tmp_path / "card.xlsx"))
    pasted = recalculate(xlsx.edit(tmp_path / "card.xlsx", {"Score!G4": cells_of(rows.head(60))}))
    assert pasted["new_points"][:60] == model.predict(rows.head(60), "points", **OTHER).tolist()
    assert set(AWKWARD) < set(card["label"])
    assert list(card["net_income / income"])[1:] == ["under 0.75", "0.75 and over"]


def test_every_level_of_a_large_group_is_listed_and_a_reason_names_the_rows_own(tmp_path):
    random = np.random.RandomState(0)
    shop = random.randint(0, 60, 6_000)
    rows = pd.DataFrame({"shop": [f"S{at}" for at in shop]})
    rows["y"] = random.binomial(1, np.where(shop % 2, 0.4, 0.1))
    xl_logit.write_report(xl_logit.fit(rows, "y", model="scorecard"), path := tmp_path / "a.xlsx")
    assert set(re.findall(r"S\d+", xlsx.read(path).text("Scorecard"))) == set(rows.shop)
    risky = xl_logit.score(path, rows)[shop % 2 == 1]
    assert risky["Reason 1"].str.extract(r"shop: (\w+) \(loses")[0].tolist() == list(risky.shop)


def test_a_report_without_rows_has_the_card_and_no_band_of_one_case(data, tmp_path):
    rows, path = data.copy(), tmp_path / "card.xlsx"
    rows.loc[rows.index[rows.score == -998][1:], "score"] = -999
    rows.loc[0, "age"] = 90
    model = xl_logit.fit(rows, formula="y ~ cut(age, 40, 85) + score", model="scorecard")
    assert (model.scorecard().cases == 1).sum() == 2
    xl_logit.write_report(model, path, no_rows=True)
    cells = cross_check(path)
    sizes = [own[0] for bands in card_on(cells).values() for own in list(bands.values())[1:]]
    assert sum(sizes) == 2 * (len(rows) - 2)
    assert 1 not in sizes
    new = data[data.score != -998].head(50)
    assert xl_logit.score(path, new).Points.tolist() == by_hand(cells, new).sum(axis=1).tolist()


@pytest.mark.parametrize("asked", ["fit", "report"])
def test_points_for_a_model_that_is_not_all_bands_are_refused(command, asked):
    error = command(asked, "churn.csv", "--outcome", "churned", "--points", 600).error
    assert "'tenure' is not a band or a level. Fit a scorecard (--model scorecard)." in error


def test_fit_gives_the_card_in_place_of_odds_ratios(command, data):
    data.to_csv("loans.csv", index=False)
    typed = "fit", "loans.csv", "--outcome", "y", "--model", "scorecard", "--pdo", 40
    text, found = command(*typed).output, json.loads(command(*typed, "--json").output)
    assert "\nOdds ratios\n" not in text
    assert found["odds_ratios"] == []
    assert found["scorecard"]["pdo"] == 40
    for band in found["scorecard"]["predictors"][0]["bands"]:
        assert re.search(rf"  {re.escape(band['band'])} .* {band['points']}\n", text)
