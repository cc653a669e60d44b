"""A report whose terms are arithmetic, bands, curves, pooled levels and dates."""

import pandas as pd
import pytest

import xl_logit
from tests.support.cross_check import cross_check
from tests.support.models import as_range, loans
from tests.support.typing_in import typed_in
from tests.support.validity import assert_opens_in_excel_2016
from xl_logit.explain.stepwise import FLATTERS

FORMULA = (
    "bad ~ I(loan / value) + loan + log(calls + 1) + I(z1 > 0 & z4 / 2 <= 1 | z5 == 0) "
    "+ curve(age, 30, 45) + cut(z2 - z3, -0.5, 0.5) * plan + pool(region) + I(closed - opened) "
    "+ opened + I(-z6^2 + abs(z6) - exp(-z6 / 9))"
)


@pytest.fixture(scope="module")
def model():
    data = loans()
    data.loc[::17, "value"] = None
    return xl_logit.fit(data, formula=FORMULA, as_of="checked", missing="keep")


def test_an_engine_gets_what_python_stored(write, model):
    path = write(model)
    assert_opens_in_excel_2016(path)
    cross_check(path)


def test_score_gives_pythons_probability_or_says_why_not(write, model):
    new = loans()[:9].drop(columns="bad").astype(object)
    new.loc[1, "value"], new.loc[2, "region"], new.loc[3, "value"] = 0, "Atlantis", None
    new.loc[4, "opened"], new.loc[5, "closed"], new.loc[6, "checked"] = 44_300, 20230105, None
    new.loc[7, "opened"], new.loc[8, "opened"] = "03/04/2021", "2021-02-30"
    cells = typed_in(write(model), {"Score!F5": as_range(new)})
    wanted = ["" if pd.isna(each) else each for each in model.predict(new)]
    assert [at for at, each in enumerate(wanted) if each == ""] == [1, 6, 7, 8]
    assert cells["new_probabilities"][:9] == pytest.approx(wanted)
    assert "is not defined" in cells["new_notes"][1]
    assert cells["new_notes"][6].startswith("There is no as-of date")
    assert cells["new_notes"][7].endswith("must be a date, or text like 2026-01-31")


def test_score_waits_for_an_as_of_date_and_then_counts_from_it(write):
    model = xl_logit.fit(loans(), "bad", "opened,age", as_of="2025-01-31", model="stepwise")
    path, new = write(model), loans()[:3][["age", "opened"]]
    assert cross_check(path)["new_notes"][0].startswith("There is no as-of date")
    cells = typed_in(path, {"Score!F5": as_range(new), "new_as_of": "2025-06-30"})
    wanted = list(model.predict(new, as_of="2025-06-30"))
    assert cells["new_probabilities"][:3] == pytest.approx(wanted)
    assert any(FLATTERS in str(v) for at, v in cells.values.items() if at[0] == "Odds ratios")
