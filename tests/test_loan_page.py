"""What docs/loans.md claims beyond the lines that it shows, which test_docs.py runs."""

import shlex
import shutil
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from examples.simulate_loans import simulate
from tests.support.needs import EXAMPLES, ROOT


def test_the_script_makes_the_example_files(tmp_path):
    simulate(tmp_path)
    for name in ("loans.csv", "next_month.csv"):
        assert (tmp_path / name).read_text() == (EXAMPLES / name).read_text()


def test_the_pages_sql_gives_next_month_the_points_that_score_does(command, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    lines = (ROOT / "docs/loans.md").read_text("utf-8").splitlines()
    typed = [shlex.split(line)[2:] for line in lines if line.startswith("$ xl-logit")]
    printed = {words[0]: command(*words).output for words in typed}
    with closing(sqlite3.connect(":memory:")) as database:
        pd.read_csv(EXAMPLES / "next_month.csv").to_sql("applications", database, index=False)
        found = pd.read_sql(printed["export"], database)
    scored = pd.read_excel("next_month.xlsx", engine="openpyxl")
    assert found.points.tolist() == scored.Points.tolist()
    assert found.probability.tolist() == pytest.approx(scored.Probability.tolist(), abs=1e-9)
