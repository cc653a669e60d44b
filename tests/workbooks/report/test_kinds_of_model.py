"""The whole report of each kind of model, with a campaign, recalculated."""

import pytest

import xl_logit
from tests.support.cross_check import cross_check
from tests.support.needs import EXAMPLES
from tests.support.validity import assert_opens_in_excel_2016


@pytest.mark.parametrize("kind", ["stepwise", "scorecard"])
def test_every_formula_gives_pythons_value(kind, tmp_path):
    model, path = (
        xl_logit.fit(EXAMPLES / "customers.csv", "Churned", model=kind),
        tmp_path / "r.xlsx",
    )
    xl_logit.write_report(model, path, value=400, success_rate=0.3, contact_cost=25, capacity=500)
    assert_opens_in_excel_2016(path)
    cross_check(path, "libreoffice")
