"""The files in workbook_templates/ are what the code writes today, and are fit to hand out."""

import math
import re
from xml.etree.ElementTree import canonicalize
from zipfile import ZipFile

import pytest

from tests.support.needs import ROOT
from tests.support.validity import excel_2016_faults, format_faults
from xl_logit.errors import OptionError
from xl_logit.workbooks.templates import TEMPLATES, write_template

FOLDER = ROOT / "workbook_templates"
REFRESH = "Run: python -m xl_logit.workbooks.templates workbook_templates"
# Results of cells and the charts' copies of them, whose last digits depend on the machine.
STORED_NUMBER = re.compile(r"(?<=v>)(-?\d[\d.]*(?:[eE][-+]?\d+)?)(?=</)")
each_template = pytest.mark.parametrize("name", TEMPLATES)


def parts(path):
    """Each part unpacked, since zlib's output varies, and spelt one way for either XML writer."""
    with ZipFile(path) as archive:
        return {name: canonicalize(archive.read(name)) for name in archive.namelist()}


def differing_parts(path, other):
    first, second = parts(path), parts(other)
    return [
        name
        for name in sorted(first | second)
        if not same_but_for_last_digits(first.get(name, ""), second.get(name, ""))
    ]


def same_but_for_last_digits(xml, other):
    first, second = STORED_NUMBER.split(xml), STORED_NUMBER.split(other)
    return first[::2] == second[::2] and all(
        math.isclose(float(a), float(b), rel_tol=1e-8, abs_tol=1e-11)
        for a, b in zip(first[1::2], second[1::2], strict=True)
    )


def altered(path, target, old, new):
    with ZipFile(path) as source, ZipFile(target, "w") as copy:
        contents = {name: source.read(name) for name in source.namelist()}
        assert any(old in content for content in contents.values())
        for name, content in contents.items():
            copy.writestr(name, content.replace(old, new))
    return target


def test_the_folder_holds_the_templates_and_no_others():
    assert {path.stem for path in FOLDER.glob("*.xlsx")} == set(TEMPLATES)


@each_template
def test_the_committed_file_is_current(name, tmp_path):
    write_template(name, tmp_path / "fresh.xlsx")
    assert differing_parts(FOLDER / f"{name}.xlsx", tmp_path / "fresh.xlsx") == [], REFRESH


@pytest.mark.parametrize(
    ("old", "new", "noticed"),
    [
        (b"<v>18.16</v>", b"<v>18.160000000000004</v>", False),
        (b"<v>18.16</v>", b"<v>18.1601</v>", True),
        (b"intercept+slope", b"intercept-slope", True),
        (b"Type in any yellow cell", b"Type", True),
    ],
)
def test_only_a_last_digit_may_differ(tmp_path, old, new, noticed):
    odds = FOLDER / "odds.xlsx"
    assert bool(differing_parts(odds, altered(odds, tmp_path / "x.xlsx", old, new))) == noticed


@each_template
def test_the_file_is_valid_and_under_two_megabytes(name):
    path = FOLDER / f"{name}.xlsx"
    assert path.stat().st_size < 2_000_000
    assert format_faults(path) == []


@pytest.mark.parametrize("name", ["fit", "evaluate", "odds"])
def test_the_file_needs_only_excel_2016(name):
    assert excel_2016_faults(FOLDER / f"{name}.xlsx") == []


def test_an_unknown_name_lists_the_templates(tmp_path):
    with pytest.raises(OptionError, match=r"no template 'fitt'.*fit, evaluate, odds"):
        write_template("fitt", tmp_path / "x.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_file_is_replaced_only_by_force(tmp_path):
    path = tmp_path / "odds.xlsx"
    path.write_text("mine")
    with pytest.raises(OptionError, match="already exists"):
        write_template("odds", path)
    assert path.read_text() == "mine"
    write_template("Odds.xlsx", path, force=True)
    assert differing_parts(path, FOLDER / "odds.xlsx") == []
