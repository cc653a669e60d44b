"""Pastes into the committed evaluate.xlsx, as a user would."""

import numpy as np
import pytest
from scipy.special import expit

from tests.support import xlsx
from tests.support.cross_check import cross_check
from tests.support.engines import each_desktop_engine, recalculate
from tests.support.needs import ROOT
from tests.support.validity import assert_opens_in_excel_2016
from xl_logit.stats.calibration import calibration
from xl_logit.stats.confusion import Confusion, confusion_at
from xl_logit.stats.gains import gains
from xl_logit.stats.ranking import rank
from xl_logit.stats.roc import auc_interval
from xl_logit.stats.thresholds import cheapest_threshold
from xl_logit.workbooks.evaluation.judged_rows import Decision
from xl_logit.workbooks.evaluation.matrix import COUNTS
from xl_logit.workbooks.kit import Error
from xl_logit.workbooks.templates.evaluate import build

TEMPLATE = ROOT / "workbook_templates" / "evaluate.xlsx"
EXAMPLE = "Data!A2:B301"


def paste(tmp_path, rows, **inputs):
    changes = {"Data!A2": rows} if len(rows) else {}
    return xlsx.edit(TEMPLATE, changes | inputs, clear=[EXAMPLE], into=tmp_path)


def simulate(rows, intercept=-1.0, places=15):
    random = np.random.default_rng(rows)
    probability = expit(intercept + 1.5 * random.normal(size=rows)).round(places)
    return random.random(rows) < probability, probability


def test_the_file_is_valid_and_small():
    assert_opens_in_excel_2016(TEMPLATE)
    assert TEMPLATE.stat().st_size < 1_000_000


@each_desktop_engine
def test_the_examples_give_the_textbook_figures(engine):
    cells = cross_check(TEMPLATE, engine)
    assert [cells[name] for name in COUNTS] == [67, 29, 39, 165]
    assert cells["model_auc"] == pytest.approx(0.8297267, abs=5e-8)
    assert [cells["auc_low"], cells["auc_high"]] == pytest.approx([0.7826, 0.8768], abs=5e-5)
    at_half_and_point_three = cells.beside("Threshold", "Sensitivity: events that are flagged")[:2]
    assert at_half_and_point_three == pytest.approx([0.632075, 0.849057], abs=5e-7)
    fraud = [cells[f"typed_{name}"] for name in ("accuracy", "sensitivity", "precision")]
    assert fraud == pytest.approx([0.974, 0.4, 0.167], abs=5e-4)
    assert "Accuracy is 97.4%, below the 99.0%" in cells.text("Counts")


@pytest.mark.parametrize(
    ("engine", "rows", "places"),
    [("libreoffice", 1_000, 15), ("gnumeric", 600, 1), ("libreoffice", 12, 1)],
)
def test_every_figure_follows_pasted_rows_and_typed_inputs(tmp_path, engine, rows, places):
    actual, probability = simulate(rows, places=places)
    decision, counts = Decision(0.2, 5, 40, other_threshold=0.6), Confusion(0, 0, 3, 7)
    build(actual, probability, decision, counts).save(tmp_path / "expected.xlsx")
    inputs = ("threshold", "cost_fp", "cost_fn", "other_threshold")
    typed = {name: getattr(decision, name) for name in inputs} | {
        f"typed_{name}": count for name, count in vars(counts).items()
    }
    pasted = paste(
        tmp_path, list(zip(np.where(actual, "Yes", "No"), probability, strict=True)), **typed
    )
    cells = cross_check(pasted, engine, expected=tmp_path / "expected.xlsx")
    assert cells["typed_precision"] == "undefined"


@pytest.mark.parametrize(
    ("rows", "intercept", "places", "error"),
    [(20_000, -1, 15, 1e-5), (6_000, 0, 15, 1e-5), (5_000, -1, 2, 1e-5), (8_000, -6, 15, 1e-12)],
    ids=["full", "balanced", "tied", "rare events"],
)
def test_many_rows_give_pythons_figures(tmp_path, rows, intercept, places, error):
    actual, probability = simulate(rows, intercept, places)
    ranking = rank(actual, probability)
    cells = recalculate(
        paste(tmp_path, np.column_stack([actual, probability]), cost_fp=1, cost_fn=9)
    )
    interval = auc_interval(ranking)
    assert Confusion(*(cells[name] for name in COUNTS)) == confusion_at(ranking, 0.5)
    found = [cells["model_auc"], cells["auc_low"], cells["auc_high"]]
    assert found == pytest.approx([interval.auc, interval.low, interval.high], abs=error, rel=0)
    assert cells["gains_caught"] == pytest.approx(gains(ranking).share_of_events, rel=1e-9)
    groups = calibration(ranking).observed.tolist()
    assert cells["calibration_observed"][: len(groups)] == groups
    least = confusion_at(ranking, cheapest_threshold(ranking, 1, 9)).cost(1, 9)
    assert cells["cost_cheapest"] == pytest.approx(least, rel=100 * error)
    assert cells.errors() == {}


@each_desktop_engine
def test_untidy_rows_are_read_or_dropped_as_python_would(tmp_path, engine):
    rows = [
        [True, 0.9], [" yes ", "80%"], ["N", 0.85], [0, "0.1"],
        [None, 0.5], [None, None], ["Y", None], ["n/a", 0.5], [1, "NA"], [1, Error("#N/A")],
    ]  # fmt: skip
    cells = recalculate(paste(tmp_path, rows), engine)
    assert [cells[name] for name in ("status", "rows_used", "rows_dropped")] == ["OK", 4, 6]
    assert cells["model_auc"] == 0.75


def test_the_examples_remains_are_ignored_and_dropped_events_are_named(tmp_path):
    rows = [["Yes", None]] * 12 + [["Yes", 0.71]] * 8 + [["No", 0.21]] * 40
    cells = recalculate(xlsx.edit(TEMPLATE, {"Data!A2": rows}, into=tmp_path))
    assert [cells[name] for name in ("status", "rows_used", "model_auc")] == ["OK", 48, 1]
    assert cells["caution"] == (
        "20% of the rows have no probability, and were dropped. 100% of those had the event, "
        "against 17% of the rows used. The last 240 rows on Data are left from the example, and "
        "are ignored."
    )


def test_a_typed_event_is_matched_exactly_and_a_low_auc_is_not_flipped(tmp_path):
    rows = [["a*", 0.1], ["ab", 0.9], ["A*", 0.2], ["ab", 0.15]]
    cells = recalculate(paste(tmp_path, rows, event="a*"))
    assert (cells["event_label"], cells["non_event_label"], cells["model_auc"]) == (
        "a*",
        "ab",
        0.25,
    )
    assert "worse than guessing" in cells.text("Performance")


@pytest.mark.parametrize(
    ("rows", "changes", "message"),
    [
        ([], {}, "No data"),
        ([[1, 0.2], [0, 0.3]], {"Data!A20002": 1}, "Too many rows"),
        ([[1, 0.2], [0, 0.3]], {"Data!B1": 0.4}, "Row 1 of Data is for headers"),
        ([[1, 0.2], [0, "high"]], {}, "Cell B3 of Data is not a probability"),
        ([[1, 20], [0, 30]], {}, "scores from 0 to 100. Divide them by 100"),
        (
            [["Outcome", "Score"], [1, 0.2], [0, 0.3]],
            {},
            "Row 2 of Data is a second row of headers",
        ),
        ([[0.2, "Yes"], [0.3, "No"], [0.4, "No"]], {}, "The columns look swapped"),
        ([["a", 1, 0.2], ["b", 0, 0.3], ["c", 0, 0.4]], {}, "Column A looks like an ID"),
        ([[1, 0.2], [1, 0.3]], {}, "needs two values"),
        ([[1, 0.2], [0, 0.3], [2, 0.3]], {}, "cell A4 has a third value, '2'"),
        ([["good", 0.2], ["bad", 0.3]], {}, "holds 'good' and 'bad'. Type one"),
        ([[1, 0.2], [0, None]], {}, "do not include both outcomes"),
    ],
)
def test_a_problem_is_named_and_no_figure_or_error_shows(tmp_path, rows, changes, message):
    cells = recalculate(paste(tmp_path, rows, **changes, typed_true_positives=None))
    assert message in cells["status"]
    assert message in cells.text("Performance")
    assert {cells[name] for name in ("model_auc", "true_positives", "typed_accuracy")} == {"–"}
    assert cells.errors() == {}
