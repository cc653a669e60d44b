"""The committed functions_365.xlsx, calculated by ironcalc, against the add-in's functions."""

import re
from zipfile import ZipFile

import ironcalc
import numpy as np
import pandas as pd
import pytest
from lxml import etree
from openpyxl.utils import get_column_letter
from pyopenvba.apps.excel import ExcelApplication
from pyopenvba.formula._prefixes import from_file, in_file
from pytest import approx  # noqa: PT013

from tests.support import xlsx
from tests.support.cross_check import cross_check
from tests.support.needs import EXAMPLES, ROOT, shared_file
from tests.support.sheet_rows import CHURN, CHURNED, TENURE, column, reason, rows_of
from tests.support.validity import format_faults
from xl_logit import udfs
from xl_logit.functions.reading_notes import without_reading

BOOK = ROOT / "workbook_templates" / "functions_365.xlsx"
NAMES = xlsx.read(BOOK).names
LAMBDAS = {name: text for name, text in NAMES.items() if "LAMBDA" in text}
DROP_BLANKS = [["missing", "drop"]]


def calculate(formula, *ranges, shape=(12, 9)):
    """Type `ranges` side by side on a new sheet, and `formula` with {} for each one's address."""
    model = ironcalc.load_from_xlsx(str(BOOK), "en", "UTC")
    model.add_sheet("Typed")
    sheet, left, addresses = len(model.get_worksheets_properties()) - 1, 12, []
    for rows in ranges:
        for (row, at), cell in np.ndenumerate(np.array(rows, object)):
            if cell is not None:
                model.set_user_input(sheet, row + 1, left + at, str(cell))
        right = get_column_letter(left + len(rows[0]) - 1)
        addresses.append(f"{get_column_letter(left)}1:{right}{len(rows)}")
        left += len(rows[0])
    model.set_user_input(sheet, 1, 1, "=" + formula.format(*addresses))
    model.evaluate()
    cells = (
        [model.get_cell_value(sheet, row + 1, at + 1) for at in range(shape[1])]
        for row in range(shape[0])
    )
    return [filled for row in cells if (filled := [cell for cell in row if cell is not None])]


def same(rows, tolerance=1e-7):
    return [
        [without_reading(c) if isinstance(c, str) else approx(c, rel=tolerance) for c in row]
        for row in rows
    ]


def test_the_examples_give_what_the_add_in_gives():
    cells = cross_check(BOOK, "ironcalc")
    assert cells.beside("Functions", "Predicted 1") == [29, 67]
    assert cells.errors() == {}


def test_a_second_engine_agrees_on_a_result_and_on_a_failure():
    excel = ExcelApplication.open(BOOK)
    excel.evaluate("Workbooks(1).Worksheets.Add")
    sheet = excel.sheet()
    formulas = {"A1": "=LOGIT.FIT(churned,tenure)", "A5": "=LOGIT.FIT({0;0;1;1},{1;2;3;4})"}
    for address, formula in formulas.items():
        sheet.sheet.vba_get("Range", [address]).vba_set("Formula2", formula)
    assert sheet.value("A1:I3") == same(udfs.LOGIT_FIT(CHURNED, TENURE))
    assert sheet.value("A5").number == 2015
    assert "separate the outcomes" in sheet.value("B5")


def rare_events():
    random = np.random.default_rng(1)
    x = random.normal(size=(1500, 3)) * [1, 1000, 0.001]
    y = random.random(1500) < 1 / (1 + np.exp(6 - 1.8 * x[:, 0]))
    return pd.DataFrame(x, columns=["a", "b", "c"]).assign(y=np.where(y, "Yes", "no"))


def with_blanks():
    frame = CHURN.assign(noise=np.random.default_rng(2).normal(size=300)).astype(object)
    frame.loc[::11, "noise"], frame.loc[5, "tenure"], frame.loc[7, "churned"] = None, "n/a", None
    frame.loc[9, "tenure"] = "#N/A"
    return frame[["tenure", "noise", "churned"]]


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    "frame",
    [pd.read_csv(EXAMPLES / "ill_scaled.csv"), rare_events(), with_blanks()],
    ids=["ill scaled", "rare", "blanks"],
)
def test_the_whole_chain_matches_the_add_in(frame, header):
    *predictors, outcome = frame.columns
    y, x = rows_of(frame, outcome, header=header), rows_of(frame, *predictors, header=header)
    fit = udfs.LOGIT_FIT(y, x, options=DROP_BLANKS)
    probability = udfs.LOGIT_PREDICT(fit, x)
    found = calculate("LOGIT.FIT({},{})", y, x)
    assert [row[:3] for row in found] == same(row[:3] for row in fit if row[0])
    assert [row[:8] for row in found] == same((row[:8] for row in fit if row[0]), 1e-5)
    assert fit[1][8].startswith(found[1][8])
    predicted = "LOGIT.PREDICT(LOGIT.FIT({0},{1}),{1})"
    assert calculate(predicted, y, x) == same(probability[:12])
    assert calculate(f"LOGIT.CONFUSION({{0}},{predicted},0.3)", y, x) == udfs.CONFUSION(
        y, probability, 0.3
    )
    assert calculate(f"LOGIT.AUC({{0}},{predicted})", y, x) == [
        [approx(udfs.AUC(y, probability), rel=1e-12)]
    ]


@pytest.mark.parametrize("change", [None, 12, -1])
def test_odds_ratios_match_the_add_in_word_for_word(change):
    frame = with_blanks().assign(
        days=lambda f: np.random.default_rng(3).normal(0, 900, 300) + 400 * CHURN.churned
    )
    y, x = rows_of(frame, "churned"), rows_of(frame, "tenure", "noise", "days")
    found = calculate(
        f"LOGIT.ODDS_RATIO(LOGIT.FIT({{}},{{}}){f',{change}' if change else ''})", y, x
    )
    assert found == same(udfs.ODDS_RATIO(udfs.LOGIT_FIT(y, x, options=DROP_BLANKS), change))


def test_typed_coefficients_and_the_three_scales():
    line, ages = [["Intercept", 10.12], ["Age", -0.32]], column("age", 30, None, "old", 31)
    for scale, at_30 in (("probability", 0.627), ("Odds", 1.682), ("log-odds", 0.520)):
        found = calculate(f'LOGIT.PREDICT({{}},{{}},"{scale}")', line, ages)
        assert found[:3] == [[approx(at_30, abs=5e-4)], ["#N/A"], ["#N/A"]]
    assert calculate("LOGIT.ODDS_RATIO({})", line) == same(udfs.ODDS_RATIO(line))
    assert calculate("LOGIT.ODDS_RATIO(0.4,6)") == [[approx(11.02, abs=5e-3)]]


def test_new_columns_match_by_header_or_else_by_position():
    model = [["a", 1], ["Intercept", 0.5], ["b", 10]]
    formula = 'LOGIT.PREDICT({},{},"log-odds")'
    assert calculate(formula, model, [["id", "B", "a"], ["c1", 2, 3]]) == [[23.5]]
    assert calculate(formula, model, [[2, 3]]) == [[32.5]]


def test_ranges_with_room_to_grow_and_a_chosen_event():
    y = [["state"], *(["gone" if cell else "here"] for [cell] in CHURNED[1:]), *[[None]] * 400]
    x = TENURE + [[None]] * 150
    formula = 'LOGIT.AUC({0},LOGIT.PREDICT(LOGIT.FIT({0},{1},"Gone"),{1}),"gone")'
    assert calculate(formula, y, x) == [[approx(0.8297267)]]


@pytest.mark.parametrize("last", [TENURE[-1], [None]])
def test_scores_under_an_empty_header_stay_in_step(last):
    scores = [[None], *TENURE[1:-1], last]
    expected = udfs.AUC(CHURNED, [*TENURE[:-1], last])
    assert calculate("LOGIT.AUC({},{})", CHURNED, scores) == [[approx(expected)]]


def test_whole_columns():
    assert calculate("LOGIT.FIT(L:L,M:M)", CHURNED, TENURE) == same(udfs.LOGIT_FIT(CHURNED, TENURE))


def test_a_copy_of_the_sheet_needs_no_other_sheet():
    """Excel would turn a reference to another sheet, in a cell or a name, into a link."""
    formulas = [*NAMES.values(), *xlsx.read(BOOK).formulas.values()]
    named = {sheet for text in formulas for sheet in re.findall(r"(?<![#\w])(\w+)'?!", text)}
    assert named == {"Functions"}


def quasi_separated():
    return [
        [months, int(at < 4 and not churned)] for at, (months, churned) in enumerate(CHURN.values)
    ]


@pytest.mark.parametrize(
    ("formula", "ranges", "expected"),
    [
        ("FIT", (column(0, 0, 0, 1, 1, 1), column(1, 2, 3, 4, 5, 6)), "separate the outcomes"),
        ("FIT", (CHURNED, [["a", "b"], *quasi_separated()]), "separate the outcomes"),
        ("FIT", (CHURNED[1:], [[m, 2 * m + 1] for [m] in TENURE[1:]]), "repeats others"),
        ("FIT", (CHURNED[1:], [[m, 0.1] for [m] in TENURE[1:]]), "X2 has the same value"),
        ("FIT", (CHURNED, TENURE[:-1]), "300 rows of data, but known_x has 299"),
        ("FIT", (CHURNED[:-1], TENURE[1:]), "299 rows of data, but known_x has 300"),
        ("FIT", (CHURNED, [*TENURE[:7], ["ten"], *TENURE[8:]]), "Data row 7"),
        ("FIT", (CHURNED, [*TENURE[:7], ["=1/0"], *TENURE[8:]]), "Data row 7"),
        ("FIT", (column(1, 2, 1, 2), column(1, 2, 4, 3)), "Give one of them as the event"),
        ("FIT", (column(0, 1, 2, 1), column(1, 2, 4, 3)), "exactly two values"),
        ("FIT", (column(None, None), column(None, None)), "no rows of data"),
        ("PREDICT", ([["a", 1], ["b", 1]], column(1, 2)), "each of the 2 predictors"),
        ("FIT", (CHURNED, [[2024], *TENURE[1:-1], [None]]), "a text header or neither"),
        ("PREDICT", (udfs.LOGIT_FIT(CHURNED, TENURE)[:2], TENURE), "only part"),
        ("PREDICT", (udfs.LOGIT_FIT(CHURNED, TENURE)[2:], TENURE), "only part"),
        ("PREDICT", ([["log(a)", 1]], column(10)), "not worked out"),
        ("PREDICT", ([["a", 1]], column("b", 2)), "column headed a"),
        ("PREDICT", ([["Intercept", "l.2"], ["a", 1]], column(1)), "needs a number"),
        ("PREDICT", ([["a[x]", 1]], column(1)), "categories"),
        ("CONFUSION", (column(0, 1), column(20, 90)), "from 0 to 1"),
        ("AUC", (column(0, 1, 1), column(None, 0.2, 0.3)), "Both outcomes"),
    ],
)
def test_a_failure_is_an_error_and_a_reason_with_no_numbers(formula, ranges, expected):
    assert expected in reason(calculate(f"LOGIT.{formula}({{}},{{}})", *ranges))


def test_a_failed_fit_fails_what_is_built_on_it():
    for formula in ("LOGIT.PREDICT(LOGIT.FIT({0},{1}),{1})", "LOGIT.ODDS_RATIO(LOGIT.FIT({},{}))"):
        assert "separate" in reason(calculate(formula, column(0, 0, 1, 1), column(1, 2, 3, 4)))


def test_the_leading_arguments_are_the_add_ins():
    public = [name for name in LAMBDAS if name.startswith("LOGIT.")]
    assert len(public) == 5
    for name in public:
        twin = udfs.FUNCTIONS.get(name.replace(".", "_")) or udfs.FUNCTIONS[name[6:]]
        declared = re.match(r"_xlfn\.LAMBDA\(((?:_xl(?:pm|op)\.\w+,)+)", LAMBDAS[name])[1]
        expected = "".join(f"_xl{'op' if a.optional else 'pm'}.{a.name}," for a in twin.arguments)
        assert expected.startswith(declared)


@pytest.mark.parametrize("name", LAMBDAS)
def test_each_name_is_stored_as_excel_requires(name):
    """ironcalc accepts any prefix or none, so pyopenvba's account of Excel is the judge."""
    text = LAMBDAS[name]
    assert in_file(from_file(text)) == text
    assert len(text) < 8192
    assert all(len(literal) <= 255 for literal in text.split('"')[1::2])


def test_no_parameter_is_called_by_the_name_of_an_excel_4_macro_function():
    """Excel reads NEXT( or RESULT( as the macro function, and refuses the formula when edited."""
    macro_functions = """argument break call else error evaluate exec execute for goto group halt
        input next restart result resume return run step value while"""
    called = set(re.findall(r"_xlpm\.(\w+)\(", "".join(LAMBDAS.values())))
    assert "loss" in called
    assert called.isdisjoint(macro_functions.split())


def dynamic_array_marks(path):
    with ZipFile(path) as package:
        metadata = etree.fromstring(package.read("xl/metadata.xml"))
        sheet = etree.fromstring(package.read("xl/worksheets/sheet1.xml"))
        types = etree.fromstring(package.read("[Content_Types].xml"))
        links = etree.fromstring(package.read("xl/_rels/workbook.xml.rels"))
    return {
        "metadata": [(item.tag, dict(item.attrib)) for item in metadata.iter()],
        "cells": {
            (f.getparent().get("cm"), f.get("t")) for f in sheet.iter(f"{xlsx.MAIN}f") if f.get("t")
        },
        "type": types.xpath("*[@PartName='/xl/metadata.xml']/@ContentType"),
        "link": links.xpath("*[contains(@Target,'metadata.xml')]/@Type"),
    }


def test_the_file_is_marked_up_as_one_that_excel_saved():
    saved = shared_file("public/excel_saved/LAMBDA.xlsx")
    assert dynamic_array_marks(BOOK) == dynamic_array_marks(saved)
    for text in (*xlsx.read(saved).names.values(), *LAMBDAS.values()):
        assert text.startswith("_xlfn.LAMBDA(_xlpm.")


def test_the_file_is_valid_and_small():
    assert format_faults(BOOK) == []
    assert BOOK.stat().st_size < 1_000_000
