"""The report's sheet Odds ratios."""

import re
import shutil
import subprocess

import numpy as np
import openpyxl
import pytest

import xl_logit
from tests.support import libreoffice, xlsx
from tests.support.engines import recalculate
from tests.support.needs import require
from tests.support.reports import customers, model_of
from tests.support.typing_in import listed, typed_in
from xl_logit.explain.odds import explain_odds_ratio
from xl_logit.workbooks.odds_ratios.fitted_effects import at_telling_steps


@pytest.mark.parametrize("kind", ["interactions", "transforms", "firth", "blanks", "ill_scaled"])
def test_the_odds_ratios_and_their_sentences_are_the_models(write, kind):
    model, cells = model_of(kind), recalculate(write(kind))
    columns = (listed(cells, f"effect_{key}") for key in ("ratios", "lows", "highs"))
    found = dict(zip(cells["effect_words"], zip(*columns, strict=True), strict=True))
    assert len(found) == len(model.odds_ratios)
    for ratio in at_telling_steps(model):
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


def test_a_step_too_small_to_see_is_widened_and_a_telling_one_is_kept(write):
    churn = xlsx.read(write("churn"))
    assert churn["effect_comparisons"][0] == "10 more"
    assert churn["effect_ratios"][0] == pytest.approx(0.918893**10, rel=2e-5)
    assert xlsx.read(write("bank"))["effect_typed_steps"][0] == 1


@pytest.mark.parametrize("kind", ["interactions", "awkward", "auto"])
def test_the_sheet_fits_a_laptop_and_its_header_stays_in_view(write, kind):
    workbook = openpyxl.load_workbook(write(kind))
    for name in ("Odds ratios", "What if"):
        columns = workbook[name].column_dimensions.values()
        assert sum(each.width * (each.max - each.min + 1) for each in columns) <= 160
    sheet = workbook["Odds ratios"]
    assert sheet[sheet.freeze_panes].offset(-1, 1).value == "Predictor"


def test_the_forest_plots_name_every_row_and_follow_a_new_step(write):
    path = write("interactions")
    cells = typed_in(path, {"effect_typed_steps": [7] * 14, "confidence": 0.9})
    charts = openpyxl.load_workbook(path)["Odds ratios"]._charts
    labels = [cells[s.tx.strRef.f] for chart in charts for s in chart.series if s.dLbls]
    assert [label.split(":")[0] for label in labels] == cells["effect_predictors"]
    assert "age: 7 more, where plan = Gold" in labels
    assert cells[charts[0].title.tx.strRef.f].startswith("Odds ratios for left = Yes")
    assert "90% limits" in cells[charts[0].x_axis.title.tx.strRef.f]


def test_no_printed_odds_ratio_reads_as_exactly_one(write):
    require(libreoffice.installation() and shutil.which("pdftotext"), "LibreOffice and poppler")
    path = write("ill_scaled")
    pdf = libreoffice.export(path, path.with_suffix(".pdf"), pages=16)
    text = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], text=True)
    assert "Wald" in text
    assert not re.search(r"\b1\.0+ +1\.0+\s", text)
