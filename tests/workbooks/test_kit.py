import re
import tempfile
from graphlib import TopologicalSorter
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import xlsx
from tests.support.cross_check import cross_check
from tests.support.engines import each_engine
from tests.support.validity import assert_opens_in_excel_2016, format_faults
from xl_logit.errors import LimitError
from xl_logit.workbooks import kit
from xl_logit.workbooks.kit import (
    ArrayFormula,
    Axis,
    Book,
    Formula,
    Page,
    Series,
    SheetColumn,
    styles,
)

AWKWARD = ["=1+1", "<5", "a*", 'say "hi"', "é☃", "x" * 300, " a\nb ", "#N/A", "[@x]", "'q"]
X = np.arange(float(len(AWKWARD)))


def sample():
    book = Book("Sample", order=["Odds"])
    book.sheet("Workings", hidden=True).put(1, 1, ArrayFormula("{1,2;3,4}*2", [[2, 4], [6, 8]]))
    page = book.page("Odds", [30, 12, 12, 12, 12])
    page.title("Odds", "At each step")
    page.field("Slope", 0.5, name="slope", rule=kit.Between(-5, 5), note="Any number")
    page.text(kit.sentence("Up ", kit.percent_text("slope/4", 0.125), "."), name="finding")
    page.field("Count", kit.count_text("2469*slope", 1234.5), name="counted")
    page.field("Flag", Formula("slope>0", True))
    page.field("Missing", Formula("NA()", np.nan))
    table = page.table(
        [
            SheetColumn("Label", AWKWARD, styles.TEXT, name="labels"),
            SheetColumn(
                "Spelt", [Formula(kit.literal(label), label) for label in AWKWARD], styles.TEXT
            ),
            SheetColumn("x", X, key="x"),
            SheetColumn("Odds", Formula("EXP(slope*[@x])", np.exp(X / 2)), key="odds"),
            SheetColumn("Step", [None] + [Formula("[@x]-[@x-1]", 1)] * (len(X) - 1)),
        ]
    )
    doubled = book.sheet("Doubled", hidden=True)
    doubled.fill(1, 1, Formula(f"2*Odds!{table['x'][0].local}", 2 * X))
    doubled.fill(1, 2, Formula("SUM({1,2})*Doubled!A1", 6 * X))
    page.sheet.highlight(table["x"], table.resolve("[@x]>2"), styles.WARNING.but(format="0.0"))
    series = [Series("Odds", table["x"], table["odds"], x_errors=(table["x"], table["x"]))]
    for bars in (False, True):
        page.chart(kit.Chart("Odds", 'Odds "rise"', Axis("x"), Axis("Odds"), series, bars))
    return book


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("kit") / "sample.xlsx"
    sample().save(path)
    return path


@each_engine
def test_every_kind_of_cell_recalculates_to_its_cached_value(saved, engine):
    cells = cross_check(saved, engine)
    assert cells["labels"] == AWKWARD
    assert (cells["finding"], cells["counted"]) == ("Up 13%.", "1,235")


def test_a_share_a_rounding_error_short_of_a_half_rounds_up():
    assert kit.percent_text("x", 0.17499999999999).value == "18%"


def test_the_file_is_valid(saved):
    assert_opens_in_excel_2016(saved)


def test_tabs_follow_the_order_asked_for_and_text_is_never_a_formula(saved):
    workbook = openpyxl.load_workbook(saved)
    assert workbook.sheetnames == ["Odds", "Workings", "Doubled"]
    [cell] = [cell for cell in workbook["Odds"]["B"] if cell.value == "=1+1"]
    assert (cell.data_type, cell.quotePrefix) == ("s", True)


def test_charts_carry_their_data_and_alt_text(saved):
    with ZipFile(saved) as archive:
        assert f"<v>{np.exp(4.5).item()!r}</v>" in archive.read("xl/charts/chart1.xml").decode()
        assert archive.read("xl/drawings/drawing1.xml").count(b"descr='Odds \"rise\"'") == 2


def test_the_same_book_gives_the_same_bytes(saved, tmp_path):
    sample().save(tmp_path / "again.xlsx")
    assert (tmp_path / "again.xlsx").read_bytes() == saved.read_bytes()


@given(st.lists(st.text() | st.just("_x0041_") | st.floats(allow_nan=False), min_size=1))
def test_any_text_or_number_is_read_back_as_written(values):
    book = Book("Values")
    book.sheet("Values").fill(1, 1, [*values, "end"], name="written")
    with tempfile.TemporaryDirectory() as folder:
        book.save(Path(folder) / "a.xlsx")
        found = xlsx.read(Path(folder) / "a.xlsx")["written"]
    assert found[:-1] == [None if value in (np.inf, -np.inf) else value for value in values]


def test_long_columns_are_streamed_beside_single_cells(tmp_path):
    numbers = np.where(np.arange(30_000) % 7, np.arange(30_000) / 4, np.nan)
    labels = pd.Categorical(["a", None, "=b"] * 10_000)
    book = Book("Rows")
    sheet = book.sheet("Rows")
    Page(sheet).table([SheetColumn("n", numbers, name="ns"), SheetColumn("l", labels, name="ls")])
    sheet.put(20_000, 3, "aside", name="aside")
    book.save(tmp_path / "a.xlsx")
    cells = xlsx.read(tmp_path / "a.xlsx")
    np.testing.assert_array_equal(np.array(cells["ns"], dtype=float), numbers)
    assert (cells["ls"], cells["aside"]) == (["a", None, "=b"] * 10_000, "aside")


@pytest.mark.parametrize(
    ("formula", "third_row"),
    [
        ("Other!A1+$B2+C$3+SUM($D$4:D9,9:10)", "Other!A3+$B4+C$3+SUM($D$4:D11,11:12)"),
        ('\'Q1 A1\'\'s\'!A1&"A1 ""B2"" 5%d"', '\'Q1 A1\'\'s\'!A3&"A1 ""B2"" 5%d"'),
        ("LOG10(Other!A1)*1E5*1.5E+3*rate_A1*A1_b", "LOG10(Other!A3)*1E5*1.5E+3*rate_A1*A1_b"),
        ("Other!A1+'Rows'!A1+Rows!A1+MoreRows!A1", "Other!A3+A3+A3+MoreRows!A3"),
        ("SUM(A1:INDEX(B1:B9,2))", "SUM(A3:INDEX(B3:B11,2))"),
        ("SUM({1,2})*A1", "SUM({1,2})*A3"),
        ("SUM('Rows'!$A$1:A1)&\"Other!A1: {}\"", ""),
    ],
)
def test_only_what_excel_would_share_is_shared(tmp_path, formula, third_row):
    book = Book("Rows")
    book.sheet("Rows").fill(1, 5, Formula(formula, np.zeros(3)))
    book.save(tmp_path / "a.xlsx")
    assert xlsx.read(tmp_path / "a.xlsx").formulas["Rows", 3, 5] == third_row


def test_an_unshared_formula_keeps_in_step_down_a_long_column(tmp_path):
    book = Book("Rows")
    book.sheet("Rows").fill(2, 1, Formula("Other!A1", np.zeros(30_000)))
    book.save(tmp_path / "a.xlsx")
    formulas = xlsx.read(tmp_path / "a.xlsx").formulas
    assert formulas == {("Rows", row + 1, 1): f"Other!A{row}" for row in range(1, 30_001)}


def test_the_kits_modules_import_in_no_circle():
    imports = {
        path.stem: re.findall(r"from xl_logit\.workbooks\.kit\.(\w+)", path.read_text("utf-8"))
        for path in Path(kit.__file__).parent.glob("*.py")
    }
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("sheet") < order.index("book")


def test_a_spilling_formula_is_marked_as_excel_marks_it(tmp_path):
    book = Book("Spill")
    book.sheet("S").put(1, 1, ArrayFormula("_xlfn.SEQUENCE(2)", [1, 2], spills=True))
    book.save(tmp_path / "a.xlsx")
    with ZipFile(tmp_path / "a.xlsx") as archive:
        assert b'<c r="A1" cm="1"' in archive.read("xl/worksheets/sheet1.xml")
        assert b"metadata.xml" in archive.read("[Content_Types].xml")
    assert format_faults(tmp_path / "a.xlsx") == []


def test_a_row_grows_with_its_text():
    page = Book("Text").page("Text", [20])
    page.text("short")
    page.text("word " * 20)
    assert 1 not in page.sheet.heights
    assert page.sheet.heights[2] >= 5 * 14.5


def test_excels_limits_are_refused():
    sheet = Book("Limits").sheet("Limits")
    with pytest.raises(LimitError, match="1,048,577 rows"):
        sheet.fill(2, 1, np.zeros(1_048_576))
    with pytest.raises(LimitError, match="allows 8,192"):
        sheet.put(1, 1, Formula("1+" * 4096 + "1", 4097))


def test_a_cell_written_twice_leaves_no_file(tmp_path):
    book = Book("Twice")
    sheet = book.sheet("Twice")
    sheet.fill(1, 1, X)
    sheet.put(3, 1, "again")
    with pytest.raises(KeyError, match=r"\$A\$3"):
        book.save(tmp_path / "a.xlsx")
    assert list(tmp_path.iterdir()) == []
