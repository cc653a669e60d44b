"""The report's sheet Odds ratios."""

import numpy as np
import pytest

import xl_logit
from tests.support import xlsx
from tests.support.engines import recalculate
from tests.support.reports import customers, model_of
from tests.support.typing_in import listed, typed_in
from xl_logit.explain.odds import explain_odds_ratio


@pytest.mark.parametrize("kind", ["interactions", "transforms", "firth", "blanks", "ill_scaled"])
def test_the_odds_ratios_and_their_sentences_are_the_models(write, kind):
    model, cells = model_of(kind), recalculate(write(kind))
    columns = (listed(cells, f"effect_{key}") for key in ("ratios", "lows", "highs"))
    found = dict(zip(cells["effect_words"], zip(*columns, strict=True), strict=True))
    assert len(found) == len(model.odds_ratios)
    for ratio in model.odds_ratios:
        wanted = np.exp([ratio.estimate.value, ratio.estimate.low, ratio.estimate.high])
        assert found[explain_odds_ratio(model, ratio)] == pytest.approx(wanted, rel=1e-9)


def test_a_step_of_a_year_compounds_the_monthly_odds_ratio(write):
    cells = typed_in(write("churn"), {"effect_typed_steps": 12})
    limits = [cells[f"effect_{key}"][0] for key in ("ratios", "lows", "highs")]
    assert limits == pytest.approx(np.power([0.918893, 0.900748, 0.937404], 12), rel=2e-5)
    assert cells["effect_changes"][0] == pytest.approx(-0.6376, abs=1e-4)
    assert cells["effect_words"][0] == (
        "Each increase of 12 in tenure is associated with 64% lower odds of churned = 1."
    )


def test_a_step_along_a_curve_is_the_difference_of_two_cases(write):
    model = xl_logit.fit(customers(), formula="left ~ age + I(age^2)")
    cells = typed_in(write(model), {"effect_typed_steps": [10] * 3})
    ages = np.array(model.predictors["age"].stated_values)
    _, linear, square = model.equation.coefficients
    assert cells["effect_ratios"] == pytest.approx(np.exp(10 * linear + (20 * ages + 100) * square))


def test_profile_limits_are_marked_as_fixed_and_wald_limits_move(write):
    path = write("firth")
    before, after = xlsx.read(path), typed_in(path, {"confidence": 0.5})
    moved = ~np.isclose(before["effect_lows"], after["effect_lows"])
    assert list(moved) == ["Staff" not in text for text in before["effect_comparisons"]]
    assert "profile limits, fixed at 95%" in after.text("Odds ratios")
    assert "0 of 6 had left = Yes" in after.text("Odds ratios")
