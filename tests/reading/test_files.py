"""A file as people really save it gives the same model as a clean one."""

import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xl_logit
from tests.support import libreoffice
from tests.support.models import assert_same_model, message, simulated
from tests.support.needs import require, shared_file
from xl_logit import limits
from xl_logit.options import Reading
from xl_logit.reading.column import Kind
from xl_logit.reading.copying import cell_values, copy_of
from xl_logit.reading.sources import read_table

DATA = simulated().replace("Gold", "Göld £").assign(x=lambda data: (data.x * 100.1).round(2))
CLEAN = DATA.to_csv(index=False, lineterminator="\n")
HEADER, BODY = CLEAN.split("\n", 1)
TOTAL = f"{DATA.x.sum():.2f}"


def european(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


TEXTS = {
    "titles": f"Customers, all regions\nExported,2026-01-31\n\n{CLEAN}",
    "a title that names the outcome": f"Outcome,y\n\n{CLEAN}",
    "empty rows": CLEAN.replace("\n", "\n\n"),
    "rows of commas": f",,\n{CLEAN},,\n,,\n",
    "notes": f"{CLEAN}\nSource: CRM, billing, and surveys, 2026\nConfidential\n",
    "a note with no gap": f"{CLEAN}Figures are provisional,,\n",
    "a labelled total": f"{CLEAN}Total,,{DATA.y.sum()}\n",
    "a bare total": f"{CLEAN}{TOTAL},,{DATA.y.sum()}\n",
    "a total and an average": f"{CLEAN}\nTotal,,{DATA.y.sum()}\nAverage,,0.5\n",
    "a count": f"{CLEAN}\nRows exported:,,200\n",
    "the header again": CLEAN.replace(BODY.splitlines()[99], f"{HEADER}\n{BODY.splitlines()[99]}"),
    "semicolons": DATA.to_csv(index=False, sep=";", decimal=","),
    "grouped thousands": DATA.assign(x=DATA.x.map(european)).to_csv(index=False, sep=";"),
    "currency": DATA.assign(x=DATA.x.map("${:,.2f}".format)).to_csv(index=False),
    "tabs": DATA.to_csv(index=False, sep="\t"),
    "a stated separator": "sep=|\n" + DATA.to_csv(index=False, sep="|"),
    "spaces": CLEAN.replace(",", " , "),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "an index": DATA.to_csv(),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
}


@pytest.fixture(scope="module")
def clean():
    return xl_logit.fit(DATA, "y")


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """Writes text or rows to a file in the current folder, so that messages hold no path."""
    monkeypatch.chdir(tmp_path)

    def save(content, name="data.csv", encoding="utf-8"):
        if isinstance(content, str):
            (tmp_path / name).write_bytes(content.encode(encoding))
            return name
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for title, rows in content.items():
            sheet = workbook.create_sheet(title)
            for row in rows:
                sheet.append(row)
        workbook.save(tmp_path / "data.xlsx")
        return "data.xlsx"

    return save


def rows_of(data):
    return [list(data.columns), *data.to_numpy().tolist()]


@pytest.mark.parametrize("name", TEXTS)
def test_text_files(name, saved, clean):
    assert_same_model(xl_logit.fit(saved(TEXTS[name]), "y"), clean)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding, saved, clean):
    assert_same_model(xl_logit.fit(saved(CLEAN, encoding=encoding), "y"), clean)


@given(st.text(st.characters(categories=["L"]), min_size=1, max_size=4), st.sampled_from([1, 300]))
def test_utf_8_is_never_taken_for_another_encoding(tmp_path_factory, letters, times):
    path = tmp_path_factory.mktemp("text") / "data.csv"
    path.write_text(f"y,label\n1,<{letters * times}>\n", encoding="utf-8")
    assert read_table(path, ["y"]).column("label").label_at(0) == f"<{letters * times}>"


def test_a_table_among_titles_notes_and_other_sheets(saved, clean):
    rows = [["Report"], [], *([None, *row] for row in rows_of(DATA)), [None, "Total", None, 99]]
    glossary = [["Column", "Meaning"], ["y", "Left"], ["x", "Spend"], ["plan", "Tariff"]]
    model = xl_logit.fit(saved({"Cover": [["Hello"]], "Glossary": glossary, "Rows": rows}), "y")
    assert_same_model(model, clean)
    assert model.notes[:2] == [
        "The data is from sheet 'Rows'. The workbook also has 'Cover' and 'Glossary'.",
        "Row 204 holds a note or a total, and was not read as data.",
    ]
    assert model.dataset.table.row_numbers[0] == 4


def test_a_sheet_is_chosen_by_name(saved, clean):
    path = saved({"2025": rows_of(simulated(1)), "This year": rows_of(DATA)})
    assert_same_model(xl_logit.fit(path, "y", sheet="this year"), clean)


def test_subtotals_and_merged_cells(saved, clean):
    rows = [["plan", "x", "y"]]
    for plan, group in DATA.groupby("plan"):
        rows += [*rows_of(group[rows[0]])[1:], [f"{plan} Total", group.x.sum(), group.y.sum()]]
    workbook = openpyxl.load_workbook(saved({"Rows": rows}))
    workbook.active.merge_cells("A2:A9")
    workbook.save("data.xlsx")
    assert_same_model(xl_logit.fit("data.xlsx", "y"), clean)


@pytest.mark.parametrize("suffix", [".xls", ".ods", ".xlsm"])
def test_formats_saved_by_libreoffice(suffix, saved, clean, tmp_path):
    require(libreoffice.installation(), "LibreOffice")
    source = tmp_path / saved({"Rows": rows_of(DATA)})
    libreoffice.export(source, source.with_suffix(suffix))
    assert_same_model(xl_logit.fit(source.with_suffix(suffix), "y"), clean)


def test_a_file_is_read_by_its_content_and_not_its_name(saved, clean):
    assert_same_model(xl_logit.fit(saved(CLEAN, "data.xls"), "y"), clean)


def test_other_columns_or_the_user_settle_a_thousands_point(saved):
    amounts = "amount;y\n1.234;0\n2.346;1\n"
    assert read_table(saved(amounts), reading=Reading(decimal=",")).column(
        "amount"
    ).numbers().tolist() == [
        1234,
        2346,
    ]
    beside = read_table(saved("amount;rate\n1.234;0,5\n2.346;1,25\n"))
    assert beside.column("amount").numbers().tolist() == [1234, 2346]
    assert read_table(saved(amounts.replace(";", ","))).column("amount").numbers()[0] == 1.234


def test_codes_are_copied_as_they_were_typed(saved):
    lines = [f"{100 + row},{10**17 + row},{row}.50" for row in range(150)]
    table = read_table(saved("\n".join(["zip,card,price", *lines, "007,1,2"])))
    assert [cell_values(copy_of(column))[-2:] for column in table.columns] == [
        [249, "007"],
        [str(10**17 + 149), 1],
        [149.5, 2],
    ]


@pytest.mark.parametrize("code", ["007", '"007"', "-01", "+44", "2E10", "1" * 17])
@pytest.mark.parametrize("line", ["{},a", "a,{}"])
def test_one_code_far_down_a_column_of_numbers_is_copied_as_typed(saved, code, line):
    lines = [line.format(cell) for cell in ("id", *range(40_000), code)]
    column = read_table(saved("\n".join(lines))).column("id")
    assert cell_values(copy_of(column))[-2:] == [39_999, code.strip('"')]


def test_a_last_row_with_gaps_or_faults_is_still_data(saved):
    for last in ("C4,", "C4,abc"):
        assert len(read_table(saved(f"id,tenure\nC1,5\nC2,6\nC3,7\n{last}\n"))) == 4


def test_what_is_said_of_files_that_cannot_be_used(saved, snapshot):
    lines = CLEAN.splitlines()

    def with_row_150(text):
        return saved("\n".join([*lines[:149], text, *lines[150:]]))

    error_cell = rows_of(DATA)
    error_cell[6][0] = "#DIV/0!"
    assert {
        "no file": message("absent.csv", "y"),
        "a folder": message(".", "y"),
        "empty": message(saved(""), "y"),
        "only a header": message(saved(HEADER), "y"),
        "no header": message(saved("1,0\n2,1\n3,0\n"), "y"),
        "binary": message(saved("%PDF\0\1\2\3\0\0\xff" * 50, "data.pdf", "latin-1"), "y"),
        "a web page": message(saved("<html><table>", "data.xls"), "y"),
        "damaged": message(saved("PK\3\4 and no more", "data.xlsx"), "y"),
        "misspelt column": message(saved(CLEAN), "y", ["plam"]),
        "same header twice": message(saved(CLEAN.replace("plan", "x", 1)), "y"),
        "unquoted comma": message(with_row_150("1,200.50,Basic,0"), "y"),
        "open quote": message(with_row_150('5,"Basic,0'), "y"),
        "stray text": message(with_row_150("about 40,Basic,0"), "y"),
        "ambiguous": message(saved("amount;y\n1.234;0\n2.346;1\n"), "y"),
        "error cell": message(saved({"Rows": error_cell}), "y"),
        "misspelt sheet": message(saved({"Rows": rows_of(DATA)}), "y", sheet="Row"),
        "sheet of a CSV": message(saved(CLEAN), "y", sheet="Rows"),
        "not a table": message([1, 2], "y"),
    } == snapshot


def test_files_past_a_limit_are_refused(saved, snapshot):
    workbook = openpyxl.load_workbook(saved({"Rows": rows_of(DATA)}))
    workbook.active["XFD1048576"] = "stray"
    workbook.save("far.xlsx")
    with zipfile.ZipFile("data.xlsx", "a") as archive:
        archive.writestr("xl/padding.xml", "")
        archive.getinfo("xl/padding.xml").file_size = 4_000_000_000
    assert {
        "unpacked size": message("data.xlsx", "y"),
        "cells": message("far.xlsx", "y"),
        "rows": message(saved("x,y\n" + "1,0\n" * limits.EXCEL_ROWS), "y"),
        "columns": message(saved("y" + ",x" * 20_000 + "\n1\n"), "y"),
    } == snapshot


@pytest.mark.parametrize("name", ["deaths.xls", "deaths.xlsx"])
@pytest.mark.parametrize("sheet", ["arts", "other"])
def test_a_public_table_with_notes_above_and_below(name, sheet):
    path = shared_file(f"public/spreadsheets/{name}")
    table = read_table(path, reading=Reading(sheet=sheet))
    expected = pd.read_excel(
        path.with_suffix(".xlsx"), sheet, skiprows=4, nrows=10, engine="openpyxl"
    )
    assert table.names == list(expected.columns)
    assert table.column("Age").numbers().tolist() == expected.Age.tolist()
    assert table.column("Date of birth").kind is Kind.DATE


@pytest.mark.parametrize("suffix", ["ods", "xls", "xlsb", "xlsx"])
def test_every_public_format_opens_and_its_lack_of_headers_is_named(suffix):
    assert "column names" in message(shared_file(f"public/spreadsheets/any_sheets.{suffix}"), "y")


def test_rows_after_a_row_of_missing_values_are_kept():
    table = read_table(shared_file("public/spreadsheets/missing-values-xlsx.xlsx"))
    assert table.column("x").numbers()[1:].tolist() == [1, 2]
