import os
import subprocess
import sys

import pytest

import xl_logit
from tests.support.exports import dated, fitted
from tests.support.needs import ROOT

REPORT = ROOT / "tests" / "released" / "report_v1.xlsx"


@pytest.mark.parametrize(
    ("typed", "options"),
    [
        ("--to sql", {"dialect": "postgres", "table": "data"}),
        ("--to sql --dialect spark --table a.b", {"dialect": "spark", "table": "a.b"}),
        ("--to excel", {"to": "excel"}),
    ],
)
def test_the_command_prints_what_python_gives_and_nothing_else(command, typed, options):
    finished = command("export", REPORT, *typed.split())
    assert (finished.error, finished.output) == (0, xl_logit.export(REPORT, **options) + "\n")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (["--to", "pmml"], "'sql' or 'excel'"),
        (["--to", "sql", "--dialect", "oracle"], "'snowflake', not 'oracle'"),
        (["--to", "sql", "--table", "a..b"], "not the name of a table"),
        (["--to", "sql", "--table", ""], "not the name of a table"),
        (["--to", "excel", "--dialect", "sqlite"], "no dialect"),
        (["--to", "excel", "--table", "A1)+B("], "Table Design"),
    ],
)
def test_a_bad_option_is_named(command, typed, said):
    assert said in command("export", REPORT, *typed).error


def test_a_data_file_is_not_a_report(command):
    assert "not a report" in command("export", "churn.csv", "--to", "sql").error


def test_a_model_that_counts_days_needs_a_date_to_count_to(command):
    model = xl_logit.fit(dated(), "bad", ["opened"], as_of="2026-01-31")
    xl_logit.write_report(model, "dated.xlsx")
    export = ("export", "dated.xlsx", "--to", "sql")
    assert "(--as-of)" in command(*export).error
    assert "its month first" in command(*export, "--as-of", "03/04/2026").error
    assert not command(*export, "--as-of", "2026-04-03").error


def test_labels_survive_an_output_that_is_not_unicode(tmp_path):
    xl_logit.write_report(fitted("plain"), report := tmp_path / "report.xlsx")
    printed = subprocess.check_output(
        [sys.executable, "-m", "xl_logit", "export", report, "--to", "sql"],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        cwd=ROOT,
    )
    assert "zürich" in printed.decode("utf-8")


def test_only_exporting_imports_sqlglot():
    code = "import sys, xl_logit.cli, xl_logit.udfs, xl_logit.scoring; print(*sys.modules)"
    assert b"sqlglot" not in subprocess.check_output([sys.executable, "-c", code], cwd=ROOT)
