"""The built file, as other people's readers see it."""

import re
from importlib.resources import files
from zipfile import ZipFile

import pytest
import xlwings
from lxml import etree
from oletools.olevba import VBA_Parser
from pyopenvba import ExcelFile

from tests.support.validity import schema_faults
from xl_logit.errors import OptionError
from xl_logit.options import Options, declared
from xl_logit.udfs import FUNCTIONS
from xl_logit.workbooks.templates import TEMPLATES

# From the language specification, [MS-VBAL] 3.3.5.2.
RESERVED = """
    abs addressof and any array as attribute boolean byref byte byval call case cbool cbyte
    ccur cdate cdbl cdec cdecl cint circle clng close const csng cstr currency cvar cverr date debug
    decimal declare dim do doevents double each else elseif empty end endif enum eqv erase event
    exit false fix for friend function get global gosub goto if imp implements in input inputb int
    integer is lbound len lenb let like local lock long loop lset me mod new next not nothing null
    on open option optional or paramarray preserve print private pset public put raiseevent redim
    rem resume return rset scale seek select set sgn shared single spc static stop string sub tab
    then to true type typeof ubound unlock until variant wend while with withevents write xor"""


@pytest.fixture(scope="module")
def modules(xlam):
    parser = VBA_Parser(str(xlam))
    found = {name.partition(".")[0]: code for *_, name, code in parser.extract_macros()}
    parser.close()
    return found


def test_the_package_is_a_valid_add_in(xlam):
    with ZipFile(xlam) as package, ExcelFile(xlam) as addin:
        assert b"ms-excel.addin.macroEnabled" in package.read("[Content_Types].xml")
        assert addin.validate() == []
    assert schema_faults(xlam) == []


def test_only_the_worksheet_functions_are_offered_to_formulas(modules):
    shown = [name for name, code in modules.items() if "Option Private Module" not in code]
    assert sorted(shown) == ["Functions", "Sheet1", "ThisWorkbook", "Watcher"]
    assert re.findall(r"^Public Function (\w+)", modules["Functions"], re.M) == list(FUNCTIONS)


def test_the_source_keeps_to_the_rules_of_vba(modules):
    code = "".join(modules.values())
    assert code.isascii()
    assert code.count("\n") == code.count("\r\n")
    assert max(map(len, code.splitlines())) < 1023
    declared = set(re.findall(r"(\w+)(?:\(\))? As \w", re.sub(r"^'.*", "", code, flags=re.M)))
    assert {"event_", "scale_"} <= declared
    assert {name.lower() for name in declared}.isdisjoint(RESERVED.split())
    procedures = re.findall(r"^Public (?:Sub|Function) (\w+)", code, re.M)
    names = [name.lower() for name in (*procedures, *modules)]
    assert len(names) == len(set(names))


def test_the_dll_is_that_of_the_installed_xlwings(modules):
    for bits in (32, 64):
        assert modules["Installation"].count(f'"xlwings{bits}-{xlwings.__version__}.dll"') == 2
    theirs = (files("xlwings") / "xlwings.bas").read_text(encoding="utf-8")
    assert "XLPyDLLActivateAuto(XLPy, XLPyCommand, 1)" in theirs


def test_no_dialog_is_one_of_vbas_own_which_lose_foreign_letters(modules):
    assert not re.search(r"MsgBox|(?<!Application\.)InputBox", "".join(modules.values()))


def test_the_add_in_takes_no_setting_or_code_from_a_workbook(modules):
    code = re.sub(r"^'.*", "", "".join(modules.values()), flags=re.M)
    assert not re.search(r"ActiveWorkbook|GetConfig|Shell|Evaluate|\.Run\b|\.Exec|\.Eval", code)


def test_each_button_has_its_macro_and_each_template_its_button(xlam, modules):
    with ZipFile(xlam) as package:
        [link] = [
            r for r in etree.fromstring(package.read("_rels/.rels")) if "/ui/" in r.get("Type")
        ]
        ribbon = etree.fromstring(package.read(link.get("Target")))
    # Office pairs the 2007 relationship with the 2009 schema.
    assert "/2007/" in link.get("Type")
    assert "/2009/07/" in ribbon.tag
    for action in ribbon.xpath("//@onAction"):
        assert f"Public Sub {action}(control As IRibbonControl)" in modules["RibbonActions"]
    offered = {
        "LogitOpenTemplate": TEMPLATES,
        "LogitMakeReport": declared(Options)["model"].choices,
    }
    for action, choices in offered.items():
        assert sorted(ribbon.xpath(f"//*[@onAction='{action}']/@tag")) == sorted(choices)


@pytest.mark.parametrize(
    ("name", "python", "expected"),
    [
        ("a.xlsx", [], "must end in .xlam"),
        ("a.xlam", ["--python", r"venv\python.exe"], "full Windows path"),
    ],
)
def test_a_bad_build_leaves_no_file(addin_command, tmp_path, name, python, expected):
    with pytest.raises(OptionError, match=expected):
        addin_command("build", "-o", tmp_path / name, *python)
    assert list(tmp_path.iterdir()) == []


def test_a_file_is_replaced_only_with_force(addin_command, xlam):
    with pytest.raises(OptionError, match="--force"):
        addin_command("build", "-o", xlam)
