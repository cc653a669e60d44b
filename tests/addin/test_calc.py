"""A real spreadsheet calling the real functions: LibreOffice Calc with the extension."""

import re
from zipfile import ZipFile

import pytest
from pytest import approx  # noqa: PT013

from tests.support import xlsx
from tests.support.calc import calc_with
from tests.support.engines import recalculate
from tests.support.needs import ROOT
from tests.support.sheet_rows import CHURN, rows_of
from tests.support.validity import excel_2016_faults, format_faults
from xl_logit.udfs import FUNCTIONS
from xl_logit.workbooks.kit import NA, Error

CHECK = ROOT / "workbook_templates" / "addin_check.xlsx"


@pytest.fixture(scope="module")
def calc(addin_command, tmp_path_factory):
    extension = tmp_path_factory.mktemp("calc") / "xl_logit.oxt"
    addin_command("build", "-o", extension)
    with calc_with(extension) as running:
        yield running


def test_typed_formulas_give_the_textbook_figures(calc):
    formulas = {
        "E1:M3": "=LOGIT_FIT(B1:B301;A1:A301)",
        "C2:C301": "=LOGIT_PREDICT(E1:M3;A1:A301)",
        "E5:G7": "=CONFUSION(B1:B301;C2:C301)",
        "E9": "=AUC(B:B;C:C)",
        "E11:J13": "=ODDS_RATIO(E1:M3)",
        "E15:G23": "=CLASS_METRICS(CONFUSION(B1:B301;C2:C301;0.3))",
    }
    cells = calc.cells("type_formulas", rows=rows_of(CHURN), formulas=formulas)
    assert cells.errors() == {}
    assert cells["Sheet1!E3:F3"] == ["tenure", approx(-0.0846, abs=5e-5)]
    assert cells["Sheet1!F6:G7"] == [[165, 39], [29, 67]]
    assert cells["Sheet1!E9"] == approx(0.8297267)
    assert cells["Sheet1!F12:H12"] == approx([5.58385, 3.16468, 9.85232], rel=2e-6)
    assert cells["Sheet1!F13:H13"] == approx([0.918893, 0.900748, 0.937404])
    assert cells["Sheet1!F16"] == approx(0.746667)


def test_errors_are_real_errors(calc):
    rows = [["x", "y"], [0, 1], ["", 0], [2, 1], [-1, 0]]
    predicted = 'LOGIT_PREDICT({"x";1};A1:A5)'
    formulas = {
        "D1:D4": f"={predicted}",
        "E1:F1": "=AUC(B1:B5;A1:A4)",
        "G1": '=AUC(B1:B5;IFNA(D1:D4;""))',
        "H1": "=AUC(B1:B5;D1:D4)",
    }
    cells = calc.cells("type_formulas", rows=rows, formulas=formulas)
    assert cells["Sheet1!D1:D2"] == [0.5, NA]
    assert cells["Sheet1!E1"] == Error("#VALUE!")
    assert "Select the same rows" in cells["Sheet1!F1"]
    assert cells["Sheet1!G1"] == 1
    # Calc itself refuses to pass an error cell to an add-in.
    assert cells["Sheet1!H1"] == Error("Err:504")


def test_a_range_of_one_empty_cell_is_not_scored_as_zero(calc):
    formulas = {"D1": '=LOGIT_PREDICT({"x";1};A2:A2)'}
    assert calc.cells("type_formulas", rows=[["x"], [""]], formulas=formulas)["Sheet1!D1"] == NA


def verdict(cells):
    sheet, column, row, _, _ = xlsx.locate("verdict", xlsx.read(CHECK).names)
    return cells.values[sheet, row, column]


def test_the_check_passes_with_the_functions(calc):
    cells = calc.open_workbook(CHECK)
    assert verdict(cells).startswith("PASS")
    assert cells.errors() == {}


def test_the_check_fails_on_one_wrong_number(calc, tmp_path):
    stored = xlsx.read(CHECK)
    last = max(at for at in stored.values if at[0] == "Expected")
    planted = xlsx.edit(CHECK, {xlsx.address(*last): stored.values[last] + 1e-4}, into=tmp_path)
    cells = calc.open_workbook(planted)
    assert verdict(cells).startswith("FAIL")
    assert cells.beside("Check", list(FUNCTIONS)[-1])[-1] == "Wrong"


def test_the_check_fails_without_the_functions():
    assert re.match(r"FAIL. \d+ .*#NAME\?, enter the formulas again", verdict(recalculate(CHECK)))


def test_the_check_stores_no_pass():
    stored = xlsx.read(CHECK)
    results = [stored.values[at] for at in stored.formulas if at in stored.values]
    assert len(results) == 1
    assert results[0].startswith("NOT CHECKED")
    with ZipFile(CHECK) as package:
        assert b'fullCalcOnLoad="1"' in package.read("xl/workbook.xml")


def test_the_check_needs_nothing_but_excel_2016_and_the_functions():
    assert format_faults(CHECK) == []
    assert sorted(fault.split()[2] for fault in excel_2016_faults(CHECK)) == sorted(FUNCTIONS)
