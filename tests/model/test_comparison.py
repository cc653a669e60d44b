"""Models compared on the same rows and folds."""

import json
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import xl_logit
from tests.support.models import R_FOLDER, TERMS, as_range, close, loans
from xl_logit import udfs
from xl_logit.cli import app
from xl_logit.data.folds import Folds
from xl_logit.data.siblings import Siblings
from xl_logit.options import ModelKind

SMALL, LARGE = "I(loan / value)", "I(loan / value) + age + plan"


def test_the_figures_are_rs(monkeypatch):
    def as_in_r(siblings):
        entries = np.arange(600)
        return Folds(siblings.dataset.cases, entries, (entries + 1) % 5, np.ones(600))

    monkeypatch.setattr(Siblings, "folds", property(as_in_r))
    found, r = xl_logit.compare(loans(), "bad", [SMALL, LARGE]), TERMS["compared"]
    for key in ("aic", "bic", "auc", "brier"):
        assert list(found[key]) == close(r[key])
    assert found.loc[LARGE, ["nested", "df"]].tolist() == [SMALL, 3]
    assert found.p_value[LARGE] == close(r["p_value"], 1e-5)
    assert found.delong_p_value[SMALL] == close(r["delong"])
    assert found.attrs["sentence"].startswith(f"Prefer '{LARGE}': it predicts unseen rows clearly")


def test_every_kind_is_compared_with_only_the_figures_that_are_valid():
    found = xl_logit.compare(loans(), "bad")
    assert tuple(found.index) == get_args(ModelKind)
    assert list(found.aic.dropna().index) == ["plain", "stepwise"]
    assert found.p_value.isna().all()
    for kind in found.index:
        assert found.auc[kind] == close(
            xl_logit.fit(loans(), "bad", model=kind).cross_validated.auc
        )


def test_nesting_goes_by_values_and_not_by_names():
    models = ["age", "curve(age, 35)", "cut(age, 35) + calls", "cut(age, 35, 50) + calls"]
    found = xl_logit.compare(loans(), "bad", models)
    assert found.nested.dropna().to_dict() == {models[1]: models[0], models[3]: models[2]}


def test_all_are_fitted_to_the_rows_that_all_can_use():
    data = loans()
    data.loc[:99, "calls"] = None
    found = xl_logit.compare(data, "bad", ["age", "age + calls"])
    assert found.aic["age"] == close(xl_logit.fit(data[100:], "bad", "age").goodness.aic)
    assert "cannot use 100 rows" in found.attrs["notes"][1]


def test_a_model_that_cannot_be_fitted_stops_no_other_and_costs_no_rows():
    data = loans().assign(town=[f"t{at % 250}" for at in range(600)])
    data.loc[:9, "calls"] = None
    found = xl_logit.compare(data, "bad", ["plain", "auto"], predictors="age,calls,town")
    assert "the limit is 200" in found.problem["plain"]
    assert (found.attrs["preferred"], found.attrs["n"]) == ("auto", 600)


def test_a_mistyped_model_is_an_error():
    with pytest.raises(xl_logit.LogitError, match="'agee'"):
        xl_logit.compare(loans(), "bad", ["plain", "agee"])


def test_sampling_weights_rule_out_what_needs_a_likelihood():
    found = xl_logit.compare(
        loans(), "bad", [SMALL, LARGE], weights="copies", weight_kind="sampling"
    )
    assert found[["aic", "bic", "p_value"]].isna().all(axis=None)
    assert 0 < found.delong_p_value[SMALL] < 1


def test_a_holdout_is_what_is_tested_on():
    holdout = {"holdout": "opened>=2022-10-01"}
    found = xl_logit.compare(loans(), "bad", [SMALL, LARGE], **holdout)
    assert found.auc[LARGE] == close(
        xl_logit.fit(loans(), "bad", formula=LARGE, **holdout).holdout.auc
    )


def test_terms_that_add_nothing_are_not_preferred_and_noise_is_never():
    assert (
        xl_logit.compare(loans(), "bad", [f"{LARGE} + copies", LARGE]).attrs["preferred"] == LARGE
    )
    random = np.random.default_rng(0)
    noise = pd.DataFrame({"x": random.normal(size=300), "y": random.integers(0, 2, 300)})
    assert xl_logit.compare(noise, "y").attrs["sentence"].startswith("Prefer none")


def test_the_three_routes_agree():
    wanted = xl_logit.compare(loans(), models=[f"bad ~ {SMALL}", LARGE, "Stepwise"])
    command = ["compare", str(R_FOLDER / "loans.csv"), *wanted.index]
    printed = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert [row["auc"] for row in printed["models"]] == close(list(wanted.auc))
    assert wanted.attrs["sentence"] in " ".join(CliRunner().invoke(app, command).stdout.split())
    ranges = as_range(loans()[["bad"]]), as_range(loans()), [list(wanted.index)]
    header, *rows = udfs.LOGIT_COMPARE(*ranges)
    assert [row[header.index("Unseen AUC")] for row in rows[:3]] == close(list(wanted.auc))
    assert rows[3][0] == wanted.attrs["sentence"]
