"""The built add-in's macros, run in pyopenvba's interpreter through xlwings' COM server."""

import datetime as dt
from dataclasses import replace

import pytest
from pyopenvba.interpreter import EMPTY, VBAArray, VBAErrorValue
from pytest import approx  # noqa: PT013

from tests.support import xlsx
from tests.support.sheet_rows import CHURN, rows_of
from tests.support.vba_excel import Button, Excel, Windows, add_method
from tests.support.windows_xlwings import windows_xlwings
from xl_logit.udfs import FUNCTIONS

VALUE, NUM, NA = (VBAErrorValue(number) for number in (2015, 2036, 2042))
FIT = 'LOGIT_FIT(Range("B:B"), Range("A:A"))'


@pytest.fixture(scope="module")
def server():
    with windows_xlwings() as windows:
        yield windows.server


@pytest.fixture
def excel(xlam, server, monkeypatch):
    excel = Excel(xlam, Windows(server), monkeypatch)
    excel.paste(rows_of(CHURN))
    return excel


@pytest.fixture
def opened(excel, monkeypatch, tmp_path):
    return excel.keep_opened_files(monkeypatch, tmp_path)


def test_the_textbook_chain_over_whole_columns(excel):
    probability = f'LOGIT_PREDICT({FIT}, Range("A:A"))'
    assert excel.evaluate(FIT)[2][:2] == ["tenure", approx(-0.0845857)]
    assert [len(values) for values, *_ in excel.windows.sent[0][1][:2]] == [301, 301]
    assert excel.evaluate(f'AUC(Range("B:B"), {probability})') == approx(0.8297267)
    matrix = excel.evaluate(f'CONFUSION(Range("B1:B301"), {probability}, , 1)')
    assert [row[1:] for row in matrix[1:]] == [[165, 39], [29, 67]]


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_every_wrapper_turns_a_failure_into_a_real_error(excel, function):
    blanks = ", ".join('Range("Z900")' for argument in function.arguments if not argument.optional)
    error, reason = excel.evaluate(f"{function.name}({blanks})")
    assert error == VALUE
    assert reason.startswith(f"{function.arguments[0].name} is empty")


def test_errors_go_both_ways(excel):
    excel.paste([["Intercept", 0.0], ["x", 1.0]], at="D1")
    excel.paste([[0.0], ["=1/0"], [None], [800.0]], at="F1")
    scored = excel.evaluate('LOGIT_PREDICT(Range("D1:E2"), Range("F1:F4"), "odds")')
    assert scored == [[1], [NA], [NA], [NUM]]
    assert excel.evaluate('LOGIT_PREDICT(Range("D1:E2"), Range("F3"))') == NA
    excel.paste([["=1/0"]], at="A7")
    assert "'#DIV/0!' in cell A7" in excel.evaluate(FIT)[1]


def test_an_array_constant_is_a_row(excel):
    assert excel.evaluate("AUC(Array(1, 0, 0), Array(0.9, 0.1, 0.95))") == 0.5


def test_a_currency_format_costs_no_digits(excel):
    excel.paste([[0.123456789], [0.2]], at="D1")
    excel.sheet().sheet.vba_get("Range", ["D1:D2"]).vba_set("NumberFormat", "$#,##0.00")
    assert excel.evaluate('TypeName(Range("D1").Value)') == "Currency"
    assert excel.evaluate('Log(ODDS_RATIO(Range("D1")))') == approx(0.123456789, rel=1e-12)
    excel.evaluate('ODDS_RATIO(Range("D1:D2"))')
    assert excel.windows.sent[-1][1][0][0] == ((0.123456789,), (0.2,))


def test_several_areas_are_refused(excel):
    error, reason = excel.evaluate('LOGIT_FIT(Range("B1:B301"), Range("A1:A301,C1:C301"))')
    assert error == VALUE
    assert "one block of cells" in reason


def test_a_name_too_long_for_excel_is_refused_with_a_reason(excel):
    excel.paste([["months " * 40]])
    error, reason = excel.evaluate(FIT)
    assert error == VALUE
    assert "Shorten the header or label" in reason


def test_python_is_started_by_its_exact_path(excel, windows_python):
    excel.evaluate("ODDS_RATIO(0)")
    assert excel.windows.commands[0].startswith(f'"{windows_python}" -P -m ')
    folders = [name.rpartition("\\xlwings64-")[0] for name in excel.windows.libraries]
    assert folders == [windows_python.rpartition(end)[0] for end in ("\\pythonw", "\\Scripts")]


def test_a_missing_python_is_reported_once_and_tried_again_later(excel):
    excel.windows.python_starts = False
    excel.freeze_clock(dt.datetime(2030, 1, 1, 9, 0))
    for _ in range(2):
        error, reason = excel.evaluate("ODDS_RATIO(0)")
        assert error == VALUE
        assert "xl-logit addin install. Could not create Python process" in reason
    assert len(excel.windows.commands) == 1
    excel.windows.python_starts = True
    excel.freeze_clock(dt.datetime(2030, 1, 1, 9, 1))
    assert excel.evaluate("ODDS_RATIO(0)") == 1


def test_help_is_registered_as_soon_as_excel_allows(excel, monkeypatch):
    described, hidden = [], [True]

    def macro_options(_, Macro, Description, Category, ArgumentDescriptions):  # noqa: N803
        if hidden:
            excel.evaluate("1 / 0")
        described.append((Macro.partition("!")[2], Description, ArgumentDescriptions.elements()))

    add_method(monkeypatch, excel.application, "MacroOptions", macro_options)
    add_method(monkeypatch, excel.workbook, "LinkSources", lambda _, kind: EMPTY)
    excel.evaluate("ThisWorkbook.Workbook_Open")
    assert described == []
    hidden.clear()
    for _ in range(2):
        excel.evaluate("ThisWorkbook.activeWatcher.ExcelEvents_WorkbookActivate(ActiveWorkbook)")
    assert described == [
        (f.name, f.help, [a.help for a in f.arguments]) for f in FUNCTIONS.values()
    ]


def test_links_to_a_colleagues_copy_are_repointed(excel, monkeypatch):
    ours = excel.evaluate("ThisWorkbook.FullName")
    theirs = [r"C:\Users\bo\XLSTART\XL_LOGIT.xlam", "https://example.invalid/a/xl_logit.xlam"]
    links, changed = [], []
    add_method(monkeypatch, excel.application, "MacroOptions", lambda _: None)
    add_method(
        monkeypatch,
        excel.workbook,
        "LinkSources",
        lambda _, kind: VBAArray([(1, len(links))], items=list(links)) if links else EMPTY,
    )
    add_method(
        monkeypatch,
        excel.workbook,
        "ChangeLink",
        lambda _, old, new, kind: changed.append((old, new)),
    )
    excel.evaluate("ThisWorkbook.Workbook_Open")
    links += [*theirs, ours, r"C:\budget.xlsx", r"C:\not_xl_logit.xlam"]
    excel.evaluate("ThisWorkbook.activeWatcher.ExcelEvents_WorkbookOpen(ActiveWorkbook)")
    assert changed == [(link, ours) for link in theirs]
    assert excel.screen.shown == []


def test_the_report_button_opens_a_report_and_leaves_no_file(excel, opened):
    excel.paste([["Total", 106.0]], at="A302")
    excel.select("B5")
    excel.run("LogitMakeReport", Button())
    [(given, copy)] = opened.items()
    assert given.name == "churned report.xlsx"
    assert not given.parent.exists()
    assert xlsx.read(copy)["model_auc"] == approx(0.8297267)


def test_the_report_button_asks_for_the_event_when_it_must(excel, opened):
    excel.paste([["gone" if churned else "here"] for churned in CHURN.churned], at="B2")
    excel.select("A1:B301")
    excel.screen.answers += ["Churned", "gone"]
    excel.run("LogitMakeReport", Button())
    assert "'here' (194 rows) and 'gone' (106 rows)" in excel.screen.shown[1]
    [copy] = opened.values()
    assert xlsx.read(copy)["true_positives"] == 67


def test_the_report_button_offers_the_rarest_of_several_outcomes_as_the_event(excel, opened):
    stayed = ["here", "moved"] * 150
    rows = [["gone" if gone else kept] for gone, kept in zip(CHURN.churned, stayed, strict=True)]
    excel.paste(
        [["here" if at > 60 and row == ["moved"] else row[0]] for at, row in enumerate(rows)],
        at="B2",
    )
    excel.select("B5")
    excel.run("LogitMakeReport", Button("plain"))
    [copy] = opened.values()
    assert xlsx.read(copy)["event_label"] == "moved"


def test_the_report_button_fits_the_kind_of_model_chosen(excel, opened):
    excel.select("B5")
    excel.run("LogitMakeReport", Button("auto"))
    [copy] = opened.values()
    assert "Shrinkage" in xlsx.read(copy).text("Model")


def test_the_report_button_sends_only_the_used_part_of_whole_rows(excel, opened):
    excel.select("1:400")
    excel.screen.answers += ["churned"]
    excel.run("LogitMakeReport", Button())
    assert excel.windows.sent[0][0][0][0] == ("tenure", "churned")
    assert len(opened) == 1


def test_the_report_button_names_no_option_of_the_command_line(excel, opened):
    excel.select("A2")
    excel.run("LogitMakeReport", Button())
    assert excel.screen.shown[-1].endswith("or give the trials that it counts.")


def test_the_report_button_explains_a_mistake(excel, opened):
    excel.select("A2")
    excel.screen.answers += ["churnd"]
    excel.run("LogitMakeReport", Button())
    assert "Did you mean 'churned'?" in excel.screen.shown[-1]
    assert opened == {}


def test_the_help_button_opens_the_tour(excel, opened):
    excel.run("LogitOpenTemplate", Button("addin_check"))
    [copy] = opened.values()
    assert "Tour of the functions" in xlsx.read(copy).text("Tour")


def test_the_help_button_enters_every_call_to_a_function_again(excel, opened, monkeypatch):
    entered = {}

    def enter(block, formula):
        entered[block.sheet.name, block.first.top, block.first.left] = formula[1:].replace(" ", "")

    members = type(excel.sheet().sheet.vba_get("Range", ["A1"]))._vba_members
    monkeypatch.setitem(members, "formulaarray", replace(members["formulaarray"], setter=enter))
    excel.run("LogitOpenTemplate", Button("addin_check"))
    [copy] = opened.values()
    formulas = xlsx.read(copy).formulas.items()
    calls = {at: text for at, text in formulas if any(f"{name}(" in text for name in FUNCTIONS)}
    assert len(calls) > len(FUNCTIONS)
    assert entered == {at: text.replace(" ", "") for at, text in calls.items()}
    assert excel.screen.shown == []


@pytest.mark.parametrize("answers", [[False], ["churned", False]])
def test_cancelling_a_question_does_nothing(excel, opened, answers):
    excel.paste([["gone" if churned else "here"] for churned in CHURN.churned], at="B2")
    excel.select("A2")
    excel.screen.answers += answers
    excel.run("LogitMakeReport", Button())
    assert (len(excel.screen.shown), opened) == (len(answers), {})


def test_a_question_too_long_for_excels_prompt_is_shown_whole(excel):
    excel.screen.answers.append("解約")
    assert excel.run("Ask", "Ж" * 256, "") == "解約"
    assert excel.screen.shown == ["Ж" * 256, "Type your answer."]
