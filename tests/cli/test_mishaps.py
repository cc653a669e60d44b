"""Damaged input and failed output give a message, never a traceback, a hang or a lost file."""

import contextlib
import errno
import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xl_logit
from tests.support import xlsx
from tests.support.models import simulated
from xl_logit.errors import LogitError
from xl_logit.explain.scoring import added_columns, scoring_sentences
from xl_logit.model.scoring import Scoring
from xl_logit.model.stored import StoredModel
from xl_logit.output import free_name, new_file
from xl_logit.reading.sources import read_table
from xl_logit.terms.term import parse_term
from xl_logit.udfs import LOGIT_FIT, LOGIT_PREDICT, ODDS_RATIO

DATA = simulated(rows=60)
MODEL = xl_logit.fit(DATA, formula="y ~ x * plan")
# A longer run finds more: FUZZ=5000 pytest tests/cli/test_mishaps.py
ROUNDS = int(os.environ.get("FUZZ", "60"))
fuzz = settings(max_examples=ROUNDS)
refusal_is_fine = contextlib.suppress(LogitError)


def text_from(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=14).map("".join)


CELLS = text_from(
    *"0159.,-()%$ e'\"x?\n;\t", "NA", "Total", "1e999", "²", "٣", "Gold", "#REF!", "é"
)
TERMS = text_from(*"x:[]`()^ +-*~.2", "plan", "log(", "I(", "(blank) = ", "1e999", "Gold", "y")
ANYTHING = st.recursive(
    st.sampled_from([None, True, 10**400, -1, 1e308, "", "x", "plan", "plan[Gold]", "\ud800"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["x", "z"]), inner),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.xlsx"
    xl_logit.write_report(MODEL, path)
    return path


@fuzz
@given(st.lists(st.tuples(st.sampled_from([0, 1, 2, 30, 59, 60]), st.integers(0, 2), CELLS)))
def test_any_cells_in_a_file(report, changes):
    rows = [line.split(",") for line in DATA.to_csv(index=False).splitlines()]
    for row, column, text in changes:
        rows[row][column] = text
    path = report.with_name("data.csv")
    path.write_text("\n".join(map(",".join, rows)), "utf-8")
    with refusal_is_fine:
        assert xl_logit.fit(path, "y").n <= 60
    with refusal_is_fine:
        assert not (xl_logit.score(report, path).Probability > 1).any()


@fuzz
@given(TERMS, st.sampled_from([1.0, 5e-324, -1e308, 0]))
def test_any_term_or_formula(text, coefficient):
    with refusal_is_fine:
        assert parse_term(text).name
    with refusal_is_fine:
        assert xl_logit.fit(DATA, formula=f"y ~ {text}").n == 60
    for result in (LOGIT_PREDICT([[text, coefficient]], DATA), ODDS_RATIO([[text, coefficient]])):
        assert "Error" not in str(result)


@fuzz
@given(
    text_from("Range of x: ", "Blank in x: ", "Not seen: ", "plan[Gold]", "x[1]", *"1.:()", " to ")
)
def test_any_note_in_a_fit_table(note):
    fit = LOGIT_FIT(DATA[["y"]], DATA)
    fit[2][-1] = note
    assert "Error" not in str(LOGIT_PREDICT(fit, DATA))


@fuzz
@given(st.data(), ANYTHING)
def test_any_value_in_a_stored_model(data, value):
    content = node = json.loads("".join(cell[1:-1] for cell in StoredModel.of(MODEL).to_cells()))
    while True:
        key = data.draw(st.sampled_from(list(node if isinstance(node, dict) else range(len(node)))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.booleans())):
            break
        node = node[key]
    node[key] = value
    with refusal_is_fine:
        scoring = Scoring(
            StoredModel.from_cells([f"|{json.dumps(content)}|"]), read_table(DATA), 0.5
        )
        assert len(added_columns(scoring)["Probability"]) == 60
        assert " ".join(scoring_sentences(scoring)).encode()


def test_any_damage_to_a_workbook(report, tmp_path):
    DATA.to_excel(tmp_path / "data.xlsx", index=False)
    chance, path, refused = random.Random(0), tmp_path / "damaged.xlsx", 0
    readers = {
        report: lambda: xl_logit.score(path, DATA),
        tmp_path / "data.xlsx": lambda: read_table(path),
    }
    for source, read in readers.items():
        for _ in range(ROUNDS // 2):
            content = bytearray(source.read_bytes())
            for _ in range(chance.choice([1, 5])):
                content[chance.randrange(len(content))] = chance.randrange(256)
            path.write_bytes(content)
            try:
                read()
            except LogitError:
                refused += 1
    assert refused


@pytest.mark.parametrize("name", ["I(x^{})", "x[(blank) = {}", "x[{}", "{}`"])
@pytest.mark.parametrize("filler", ["9", " "])
@pytest.mark.parametrize("length", [4_900, 20_000])
def test_a_very_long_term_is_settled_quickly(name, filler, length):
    start = time.process_time()
    with pytest.raises(LogitError):
        parse_term(f"a:{name.format(filler * length)}[")
    assert time.process_time() - start < 2


def test_the_smallest_coefficient_has_an_odds_ratio_of_one():
    assert ODDS_RATIO([["x", 5e-324]])[1][1] == 1


def test_an_edited_coefficient_stops_score(report, tmp_path):
    edited = xlsx.edit(report, {"b_x": 0.5}, into=tmp_path)
    with pytest.raises(LogitError, match=r"coefficient of 'x' .* changed to '0\.5'"):
        xl_logit.score(edited, DATA)


@pytest.mark.parametrize("name", ["~$churn.xlsx", "~nobody.csv", "a" * 300 + ".xlsx"])
def test_odd_names_get_a_message(command, name):
    assert command("fit", name, "--outcome", "churned").error.startswith("Error:")
    assert command("score", name, "churn.csv").error.startswith("Error:")
    assert command("template", "odds", "-o", f"{name}/{name}").error.startswith("Error:")


def test_a_file_may_start_with_a_tilde_or_have_a_long_name(command):
    name = Path("churn.csv").rename("~" + "a" * 248 + ".csv")
    assert not command("report", name, "--outcome", "churned").error


def test_two_runs_at_once_get_different_names(tmp_path):
    with free_name(tmp_path / "a.xlsx") as first, free_name(tmp_path / "a.xlsx") as second:
        assert (first.name, second.name) == ("a.xlsx", "a (2).xlsx")
    assert not list(tmp_path.iterdir())


def test_a_file_that_appears_meanwhile_is_not_replaced(tmp_path):
    path = tmp_path / "a.xlsx"
    with pytest.raises(LogitError, match="already exists"), new_file(path):
        path.write_text("theirs")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["theirs"]


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EACCES])
@pytest.mark.parametrize("step", ["os.fsync", "pathlib.Path.touch", "pathlib.Path.is_dir"])
def test_a_full_disk_or_a_closed_folder_gets_a_message(command, monkeypatch, number, step):
    def fail(*_, **__):
        raise OSError(number, os.strerror(number))

    with monkeypatch.context() as patch:
        patch.setattr(step, fail)
        error = command("template", "odds").error
    assert "cannot be written" in error
    assert [path.name for path in Path().iterdir()] == ["churn.csv"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without telling it")
def test_being_told_to_stop_leaves_no_file(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-m", "xl_logit", "template", "fit"], cwd=tmp_path
    ) as run:
        while run.poll() is None and not list(tmp_path.glob("*.tmp")):
            time.sleep(0.01)
        run.terminate()
    assert run.returncode == 128 + signal.SIGTERM
    assert not list(tmp_path.iterdir())
