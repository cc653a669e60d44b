"""A report whose terms are arithmetic, bands, curves, pooled levels and dates."""

import pytest

import xl_logit
from tests.support.cross_check import cross_check
from tests.support.models import loans
from tests.support.validity import assert_opens_in_excel_2016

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
