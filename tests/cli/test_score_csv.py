"""`score -o FILE.csv`."""

import csv
import datetime as dt
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xl_logit
from tests.support import libreoffice, xlsx
from tests.support.models import simulated
from tests.support.needs import require
from xl_logit.cli import app

DATA = simulated().rename(columns={"x": "=x"}).replace({"y": {0: "@stay", 1: "+go"}})
RUNS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "-2+3", "=cmd|' /C calc'!A0", "\t=1+1", '="7"']
KEPT = ["-5", "-0.25", "-5%", "-$300", "-", "007", "1.10", "a,b", 'say "hi"', "two\nlines", "a;=1"]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.xlsx"
    xl_logit.write_report(xl_logit.fit(DATA, "y", event="+go"), path)
    return path


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def scored(report, new, **options):
    source, target = report.with_name("new.csv"), report.with_name("scored.csv")
    new.to_csv(source, index=False, **options)
    app(["score", *map(str, (report, source, "-o", target)), "--force"], standalone_mode=False)
    return target


def test_the_file_holds_what_python_gives_to_the_last_digit(report):
    new = pd.concat([DATA] * 40, ignore_index=True).drop(columns="y")
    new.loc[3, "plan"] = "Silver"
    found = pd.DataFrame(rows_of(scored(report, new)))
    expected = xl_logit.score(report, new)
    assert len(found.columns) == len(expected.columns)
    for name in ("plan", "Probability", "Rank", "Decile", "Not scored because"):
        read = float if expected[name].dtype == float else str
        filled = {row: read(cell) for row, cell in found[name].items() if cell}
        assert filled == expected[name].dropna().to_dict()
    assert found["'=x"].map(float).tolist() == pytest.approx(new["=x"].tolist(), rel=1e-15)


def test_text_that_would_run_stays_text_and_all_else_stays_as_it_was(report):
    notes = RUNS + KEPT
    rows = rows_of(scored(report, DATA[: len(notes)].assign(note=notes, change=-1.5)))
    assert [row["note"] for row in rows] == [f"'{text}" for text in RUNS] + KEPT
    assert {row["change"] for row in rows} == {"-1.5"}
    assert {row["Decision"] for row in rows} == {"'@stay", "'+go"}
    assert any(row["Reason 1"].startswith("'=x = ") for row in rows)


def test_a_spreadsheet_opens_it_with_no_formula_and_with_negative_numbers(report, tmp_path):
    require(libreoffice.installation(), "LibreOffice")
    path = scored(report, DATA[: len(RUNS)].assign(note=RUNS, change=-1.5))
    cells = xlsx.read(libreoffice.export(path, tmp_path / "opened.xlsx"))
    assert not cells.formulas
    assert list(cells.values.values()).count(-1.5) == len(RUNS)


def test_numbers_written_another_way_keep_their_meaning(report):
    new = DATA[:3].assign(
        **{"=x": ["50,5", "61", "7,25"]},
        amount=["60.000", "1.234,5", "-3,5"],
        sku=["1.10", "0012.50", "7.5"],
        card=[str(10**17 + place) for place in range(3)],
        town="Köln",
    )
    path = scored(report, new, sep=";", encoding="cp1252")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    found = pd.DataFrame(rows_of(path))
    assert found["'=x"].tolist() == ["50.5", "61", "7.25"]
    assert found.amount.tolist() == ["60000", "1234.5", "-3.5"]
    assert found[["sku", "card", "town"]].equals(new[["sku", "card", "town"]])


def test_a_workbooks_dates_and_truth_values_are_written_plainly(command, report):
    days = [dt.datetime(2026, 1, 31), dt.datetime(2026, 2, 1, 9, 30)]
    DATA[:2].assign(day=days, paid=[True, False]).rename(columns={"=x": " =x"}).to_excel("new.xlsx")
    assert not command("score", report, "new.xlsx", "-o", "scored.CSV").error
    assert [(row["day"], row["paid"]) for row in rows_of("scored.CSV")] == [
        ("2026-01-31", "TRUE"),
        ("2026-02-01 09:30:00", "FALSE"),
    ]


@given(st.text('=+-@ \n,;"ab1é', min_size=1, max_size=8))
def test_any_text_comes_back_with_at_most_an_apostrophe(report, text):
    note = f"{text}z"
    [row, *_] = rows_of(scored(report, DATA[:5].assign(note=note), quoting=csv.QUOTE_NONNUMERIC))
    assert row["note"] == "'" * note.lstrip().startswith(tuple("=+-@")) + note


def test_the_input_is_never_replaced_and_other_endings_are_refused(command, report):
    DATA.to_csv("new.csv", index=False)
    assert "is an input" in command("score", report, "new.csv", "-o", "new.csv", "--force").error
    assert ".xlsx or .csv" in command("score", report, "new.csv", "-o", "new.txt").error
