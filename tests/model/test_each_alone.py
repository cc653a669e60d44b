"""Screening by every route, and the crude odds ratios of a report."""

import json

import numpy as np
import pandas as pd
import pytest

import xl_logit
from tests.support import xlsx
from tests.support.models import R_FOLDER, close, simulated
from xl_logit.model.crude import crude_ratios
from xl_logit.udfs import LOGIT_SCREEN

R = json.loads((R_FOLDER / "screening.json").read_text())
LIMITS = ["odds_ratio", "odds_ratio_low", "odds_ratio_high"]


def people():
    data = pd.read_csv(R_FOLDER / "survey.csv")
    return data.assign(income=data.income.where(data.index % 10 != 9))


@pytest.mark.parametrize(
    ("case", "options"),
    [("plain", {}), ("sampled", {"weights": "wt"}), ("clustered", {"cluster": "home"})],
)
def test_each_column_alone_gives_rs_answers(case, options):
    found = xl_logit.screen(people(), "left", "age,income,plan", **options)
    for name, expected in R[case].items():
        row = found.loc[name]
        for key in ("information_value", "auc"):
            assert row[key] == close(expected[key])
        for key in ("cases", "rate", "weight_of_evidence"):
            assert [band[key] for band in row.bands] == close(expected[key])
        ratios = pd.DataFrame(row.odds_ratios)[LIMITS].to_numpy()
        assert ratios == close(np.array(expected["odds_ratios"]))
    assert found.blanks.to_dict() == {"age": 0, "income": 49, "plan": 0}


def test_a_categorys_p_value_is_pearsons():
    assert xl_logit.screen(people(), "left", "plan").p_value["plan"] == close(R["plan_p_value"])


def test_crude_ratios_make_the_models_own_comparisons():
    formula = "left ~ age + I(age^2) + log(income) + plan"
    model = xl_logit.fit(people(), formula=formula, missing="keep")
    crude = crude_ratios(model.odds_ratios, model.design, model.dataset.cases, 0.95)
    found = {}
    for ratio, estimate in zip(model.odds_ratios, crude, strict=True):
        found.setdefault(ratio.change, []).append([getattr(estimate, key) for key in LIMITS])
    assert [row[0] for row in found["curve"]] == close(R["along_curve"])
    assert np.array(found["doubling"]) == close(np.array(R["per_doubling"]))
    assert np.array(found["blank"]) == close(np.array(R["blank"]))
    assert np.array(found["level"]) == close(np.array(R["plain"]["plan"]["odds_ratios"]))


def test_the_report_sets_crude_beside_adjusted(tmp_path):
    model = xl_logit.fit(people(), "left", "age,plan")
    xl_logit.write_report(model, tmp_path / "report.xlsx")
    cells = xlsx.read(tmp_path / "report.xlsx")
    steps = {"age": 10, "plan": 1}  # A year is too small a step for the effect to show.
    expected = [row[0] ** steps[name] for name in steps for row in R["plain"][name]["odds_ratios"]]
    assert sorted(cells["crude_ratios"]) == close(sorted(expected))
    assert cells["adjusted_ratios"] == close(cells["effect_ratios"][:3])


def test_more_columns_than_a_model_can_have_are_screened_and_the_real_ones_lead():
    random = np.random.RandomState(0)
    data = pd.DataFrame(random.normal(size=(400, 1100))).add_prefix("x")
    data["y"] = random.logistic(size=400) < 1.5 * data.x700 + 1.2 * data.x3**2 - 1
    with pytest.raises(xl_logit.LogitError, match="Screen them"):
        xl_logit.fit(data, "y")
    found = xl_logit.screen(data, "y")
    assert len(found) == 1100
    assert set(found.index[found.link != "unclear"]) == set(found.index[:2]) == {"x700", "x3"}


def test_noise_with_many_levels_does_not_outrank_a_weak_real_link():
    random = np.random.RandomState(1)
    flag, shop = random.rand(1500) < 0.5, random.randint(60, size=1500)
    data = {
        "flag": flag,
        "shop": [f"s{n}" for n in shop],
        "y": random.rand(1500) < 0.3 + 0.1 * flag,
    }
    found = xl_logit.screen(data, "y")
    assert found.information_value["shop"] > found.information_value["flag"]
    assert found.link.to_dict() == {"flag": "weak", "shop": "unclear"}
    assert found.index[0] == "flag"


def test_clusters_keep_repeated_noise_from_looking_like_a_link():
    random = np.random.RandomState(2)
    once = pd.DataFrame(random.normal(size=(150, 12))).assign(y=random.rand(150) < 0.4)
    data = once.loc[once.index.repeat(6)].reset_index(names="CustomerID")
    assert set(xl_logit.screen(data, "y").link) == {"unclear"}
    data.iloc[:, 1:13] += random.normal(0, 0.01, (900, 12))  # No longer exact copies.
    assert set(xl_logit.screen(data, "y").link) == {"unclear"}
    assert (xl_logit.screen(data, "y", cluster="none").link != "unclear").sum() > 6


def test_no_column_stops_the_rest():
    data = simulated()
    data = data.assign(
        refund=data.y * (1 + data.x),
        typo=data.x.astype(object).where(data.index != 4, "tbc"),
        row=data.index,
        thin=data.x.where(data.index < 20),
        same=1,
    )
    found = xl_logit.screen(data, "y")
    assert found.link["refund"] == "likely leakage"
    assert np.isnan(found.odds_ratio["refund"])
    assert found.blanks["thin"] == 180
    assert found.attrs["left_out"] == {
        "typo": "has stray text or an error in row 5",
        "row": "is an ID",
        "same": "has only one value",
    }


def test_counts_and_trials_give_the_answers_of_single_cases():
    single = simulated().assign(x=lambda data: (data.x / 10).round())
    grouped = single.groupby(["x", "plan"]).y.agg(["sum", "size"]).reset_index()
    figures = ["information_value", "auc", "p_value", *LIMITS]
    assert xl_logit.screen(grouped, "sum", trials="size")[figures].to_numpy() == close(
        xl_logit.screen(single, "y")[figures].to_numpy()
    )


def test_rates_follow_the_population_rate_and_odds_ratios_do_not():
    plain, rare = (xl_logit.screen(simulated(), "y", population_rate=r) for r in (None, 0.02))
    bands = pd.DataFrame(rare.bands["plan"])
    assert bands.events.sum() / bands.cases.sum() == close(0.02)
    assert rare.odds_ratio.to_dict() == close(plain.odds_ratio.to_dict())


def test_the_command_and_the_worksheet_function_agree_with_r(command):
    data = people()[["left", "age", "income", "plan"]]
    data.to_csv("people.csv", index=False)
    printed = json.loads(command("screen", "people.csv", "--outcome", "left", "--json").output)
    header, *rows = LOGIT_SCREEN(data[["left"]], data)
    expected = {name: column["information_value"] for name, column in R["plain"].items()}
    assert {c["column"]: c["information_value"] for c in printed["columns"]} == close(expected)
    assert {row[0]: row[header.index("Information value")] for row in rows} == close(expected)
    assert [row[0] for row in rows] == sorted(expected, key=expected.get, reverse=True)
