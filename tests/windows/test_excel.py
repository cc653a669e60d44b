"""The installed add-in's macros, in pyopenvba's model of Excel, with the real DLL and server.

As in Excel, no environment is active in this process.
"""

import datetime as dt
import re
import time

import pytest
import win32process
from openpyxl.utils import get_column_letter
from pyopenvba.interpreter import VBADate, VBAErrorValue

from tests.support import xlsx
from tests.support.sheet_rows import CHURN, rows_of
from tests.support.vba_excel import Button, Excel
from tests.windows.com import RealWindows
from xl_logit.udf_examples import NAMED_RESULTS, example_results, sample_ranges
from xl_logit.udfs import FUNCTIONS

AUC_IN_R, SLOPE_IN_R = 0.8297267, -0.0845857
NUM, NA = VBAErrorValue(2036), VBAErrorValue(2042)


@pytest.fixture(scope="module")
def windows(terminal):
    terminal.says("addin", "install")
    real = RealWindows()
    yield real
    real.stop()


@pytest.fixture
def excel(terminal, windows, monkeypatch):
    excel = Excel(terminal.addin, windows, monkeypatch)
    excel.paste(rows_of(CHURN))
    return excel


def in_vba(example, excel):
    """With each sample range pasted, and each earlier result spelt out as its own call."""
    results = {name: FUNCTIONS[function].example for function, name in NAMED_RESULTS.items()}
    letters = {name: get_column_letter(4 + 3 * at) for at, name in enumerate(sample_ranges())}

    def spelt(word):
        if word[0] in results:
            return in_vba(results[word[0]], excel)
        if word[0] not in letters:
            return word[0]
        rows, corner = sample_ranges()[word[0]], f"{letters[word[0]]}1"
        excel.paste(rows, at=corner)
        return f'Range("{corner}").Resize({len(rows)}, {len(rows[0])})'

    return re.sub(r'"[^"]*"|\w+', spelt, example)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_gives_what_python_gives(excel, name):
    found = excel.evaluate(in_vba(FUNCTIONS[name].example, excel))
    while not (isinstance(found, list) and isinstance(found[0], list)):
        found = [found]
    assert found == [
        [cell if isinstance(cell, str) else pytest.approx(cell) for cell in row]
        for row in example_results()[name]
    ]


def test_whole_columns_of_any_kind_of_cell(excel):
    excel.paste([["ушёл"], *([bool(cell)] for cell in CHURN.churned)], at="C1")
    day = VBADate.from_datetime(dt.datetime(2024, 1, 1))
    excel.paste([["月数 😀", "joined"], *([cell, day] for cell in CHURN.tenure)], at="D1")
    fit = excel.evaluate('LOGIT_FIT(Range("C:C"), Range("D:E"))')
    assert fit[2][:2] == ["月数 😀", pytest.approx(SLOPE_IN_R)]
    assert "Left out: joined" in fit[1][-1]


def test_errors_go_both_ways(excel):
    excel.paste([["Intercept", 0.0], ["x", 1.0]], at="D1")
    excel.paste([[0.0], ["=1/0"], [None], [800.0]], at="F1")
    scored = excel.evaluate('LOGIT_PREDICT(Range("D1:E2"), Range("F1:F4"), "odds")')
    assert scored == [[1], [NA], [NA], [NUM]]
    excel.paste([["=1/0"]], at="A7")
    assert "'#DIV/0!' in cell A7" in excel.evaluate('LOGIT_FIT(Range("B:B"), Range("A:A"))')[1]


def test_the_report_button_keeps_foreign_letters(excel, monkeypatch, tmp_path):
    opened = excel.keep_opened_files(monkeypatch, tmp_path)
    excel.paste([["解約"], *(["ушёл" if cell else "здесь"] for cell in CHURN.churned)], at="B1")
    excel.select("B2")
    excel.screen.answers += ["解約", "ушёл"]
    excel.run("LogitMakeReport", Button())
    assert "'ушёл' (106 rows)" in excel.screen.shown[-1]
    [(given, copy)] = opened.items()
    assert (given.name, given.exists()) == ("解約 report.xlsx", False)
    assert xlsx.read(copy)["model_auc"] == pytest.approx(AUC_IN_R)


def test_the_help_button_opens_the_check(excel, monkeypatch, tmp_path):
    opened = excel.keep_opened_files(monkeypatch, tmp_path)
    excel.run("LogitOpenTemplate", Button("addin_check"))
    [copy] = opened.values()
    assert "Tour of the functions" in xlsx.read(copy).text("Tour")
    assert excel.screen.shown == []


def test_python_ends_with_excel(excel, windows):
    excel.evaluate("ODDS_RATIO(0)")
    before, second = set(win32process.EnumProcesses()), RealWindows()
    # The DLL keeps one server for each spelling of the command.
    assert second.launch(windows.command + " ", 1) == ""
    started = set(win32process.EnumProcesses()) - before
    assert started
    second.stop()
    deadline = time.monotonic() + 30
    while started.intersection(win32process.EnumProcesses()):
        assert time.monotonic() < deadline, "a process outlived Excel"
        time.sleep(0.2)
