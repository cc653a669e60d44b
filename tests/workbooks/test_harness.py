"""The checks that other tests rely on must be able to fail."""

import sys
from zipfile import ZipFile

import numpy as np
import pytest

from tests.support import xlsx
from tests.support.cross_check import assert_same_workbook, cross_check
from tests.support.engines import each_engine, recalculate
from tests.support.validity import excel_2016_faults, format_faults, schema_faults
from tests.support.workers import Worker
from xl_logit.workbooks.kit import NOT_CACHED, ArrayFormula, Book, Formula, Page, SheetColumn

X = np.array([1.0, 2.0, 3.0])


def write(path, total=None, doubles=2 * X, squares=X**2, name="total"):
    book = Book("Sums")
    page = Page(book.sheet("Sums"))
    page.table(
        [
            SheetColumn("x", X, name="xs"),
            SheetColumn("Double", Formula("2*[@xs]", doubles)),
            SheetColumn("Square", ArrayFormula("xs^2", squares)),
        ]
    )
    page.field("Total", total or Formula("SUM(xs)", 6), name=name)
    book.save(path)
    return path


@each_engine
def test_a_right_workbook_passes(tmp_path, engine):
    assert cross_check(write(tmp_path / "a.xlsx"), engine)["total"] == 6


@each_engine
@pytest.mark.parametrize(
    ("planted", "cell"),
    [
        pytest.param({"total": Formula("MAX(xs)", 6)}, "B5", id="wrong formula"),
        pytest.param({"total": Formula("SUM(xs)", 999)}, "B5", id="wrong cached value"),
        pytest.param({"total": Formula("SUM(xs)", 6.0000001)}, "B5", id="slightly wrong"),
        pytest.param({"total": Formula('"yes"', "no")}, "B5", id="wrong text"),
        pytest.param({"total": Formula("1/0", NOT_CACHED)}, "B5", id="error with no cache"),
        pytest.param({"doubles": np.array([2, 4, 999])}, "B4", id="in a filled column"),
        pytest.param({"squares": np.array([1, 4, 999])}, "C4", id="in an array"),
    ],
)
def test_a_planted_fault_is_caught(tmp_path, engine, planted, cell):
    with pytest.raises(AssertionError, match=f"1 of 7 formulas differ:\nSums!{cell}"):
        cross_check(write(tmp_path / "a.xlsx", **planted), engine)


@each_engine
def test_an_edit_reaches_the_engine(tmp_path, engine):
    edited = xlsx.edit(write(tmp_path / "a.xlsx"), {"xs": [10, "text"]}, clear=["xs"])
    cells = recalculate(edited, engine)
    assert (cells["xs"], cells["total"]) == ([10, "text", None], 10)


def test_workbooks_that_differ_are_told_apart(tmp_path):
    with pytest.raises(AssertionError):
        assert_same_workbook(write(tmp_path / "a.xlsx"), write(tmp_path / "b.xlsx", doubles=3 * X))


@pytest.mark.parametrize(
    ("formula", "fault"),
    [
        ("_xlfn.MAXIFS(xs,xs,1)", "MAXIFS"),
        ("NORM.S.INV(0.5)", "NORM.S.INV"),
        ("_xlfn.SUM(xs)", "_xlfn.SUM"),
        ("OFFSET(xs,1,1)", "OFFSET"),
        ("SUM(ys)", "ys is not defined"),
        ("Other!A1", "Other does not exist"),
        ('"' + "a" * 256 + '"', "255 characters"),
        ("SUM(" + "1," * 255 + "1)", "255 arguments"),
        ("SUM(xs*xs)", "SUM() would take one cell"),
        ("SUMPRODUCT(IF(xs>1,xs,0))", "IF() would take one cell"),
        ("SUMPRODUCT(INDEX(xs,xs))", "INDEX() would take one cell"),
        ("MATCH(TRUE,A2:A4>1,0)", "MATCH() would take one cell"),
        ("2*xs", "gives an array"),
        ("ABS(" * 65 + "1" + ")" * 65, "64 deep"),
    ],
    ids=lambda text: text[:20],
)
def test_what_excel_2016_lacks_is_reported(tmp_path, formula, fault):
    [found] = excel_2016_faults(write(tmp_path / "a.xlsx", Formula(formula, 0)))
    assert fault in found


def test_a_name_that_reads_as_a_cell_is_reported(tmp_path):
    assert excel_2016_faults(write(tmp_path / "a.xlsx", name="auc1"))


def planted(folder, old, new):
    with ZipFile(write(folder / "a.xlsx")) as good, ZipFile(folder / "b.xlsx", "w") as bad:
        for name in good.namelist():
            bad.writestr(name, good.read(name).decode().replace(old, new))
    assert format_faults(folder / "a.xlsx") == []
    return folder / "b.xlsx"


def test_the_validator_finds_a_planted_element(tmp_path):
    assert schema_faults(planted(tmp_path, "</sheetData>", "</sheetData><cols/>"))


_RULE = """</sheetData><conditionalFormatting sqref="A1"><cfRule type="expression" priority="1">\
<formula>Sums!A1</formula></cfRule></conditionalFormatting>"""


@pytest.mark.parametrize(
    ("old", "new", "construct"),
    [
        ("2*$A2", "2*Other!$A2", "shared formula with a sheet's name"),
        ("2*$A2", "2*'An other'!$A$2", "shared formula with a sheet's name"),
        ("2*$A2", "SUM($A2:INDEX(xs,2))", "shared formula with the range operator"),
        ("2*$A2", "SUM(INDEX(xs,1):$A2)", "shared formula with the range operator"),
        ("2*$A2", "SUM({1,2})", "shared formula with an array constant"),
        ("2*$A2", "SUM(xs A2:B2)", "shared formula with an intersection"),
        ("2*$A2", "SUM((xs,A2))", "shared formula with a union"),
        ("</sheetData>", _RULE, "cfRule/formula with a sheet's name"),
        ("<bookViews>", "<workbookProtection/><bookViews>", "workbook/workbookProtection"),
        ("<f>SUM", '<f aca="1">SUM', "c/f@aca"),
        ('sheetId="1"', 'sheetId="1" state="visible"', "sheets/sheet@state=visible"),
        ("SUM(xs)</f><v>6</v>", "SUM(xs)</f>", "cell of type n holding f"),
    ],
    ids=lambda text: str(text)[:30],
)
def test_a_construct_that_nothing_vouches_for_is_reported(tmp_path, old, new, construct):
    assert format_faults(planted(tmp_path, old, new)) == [f"nothing vouches for {construct}"]


def test_a_worker_that_hangs_is_ended_with_the_office_that_it_started():
    office = "import subprocess, sys; subprocess.run([sys.executable, '-c', sys.argv[1]])"
    worker = Worker([sys.executable, "-c", office, "import time; time.sleep(600)"])
    with pytest.raises(RuntimeError, match="took over 1 s"):
        worker.ask({}, seconds=1)
    assert worker.process.wait(5) != 0
