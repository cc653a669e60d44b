"""Data pasted into the committed fit.xlsx gives Python's answers."""

import numpy as np
import pandas as pd
import pytest

import xl_logit
from tests.support import xlsx
from tests.support.cross_check import agrees, assert_as_stored
from tests.support.engines import libreoffice_values
from tests.support.needs import EXAMPLES
from tests.support.open_workbook import OpenWorkbook
from tests.support.pasting import (
    FIT,
    WORKINGS,
    assert_matches,
    rows_of,
    simulated,
    table_of,
    used,
    with_cells,
    with_column,
)
from tests.support.reports import AWKWARD, customers
from xl_logit.workbooks.prediction.choices import Choices
from xl_logit.workbooks.templates.fit import build
from xl_logit.workbooks.templates.fit.example import NEW_ROWS, example_rows
from xl_logit.workbooks.templates.fit.pasted import Pasted

CUSTOMERS = rows_of(customers(), "left")


def example(name, outcome=None):
    table = pd.read_csv(EXAMPLES / f"{name}.csv")
    return rows_of(table, outcome or table.columns[-1])


def test_the_first_paste_after_opening_leaves_no_cell_stale(tmp_path):
    """Calc keeps a stored result for as long as the uncached cells that it reads lie unread."""
    workbook = OpenWorkbook(FIT, tmp_path, errors_only=WORKINGS)
    followed = workbook.do(("clear", "Data!A1:Z20100"), ("paste", "Data!A1", simulated(40)))
    afresh = libreoffice_values(workbook.path, errors_only=WORKINGS)
    stale = [at for at, value in afresh.items() if not agrees(followed.values.get(at), value)]
    assert [xlsx.address(*at) for at in stale] == []


def _untidy():
    rows = with_column(simulated(700, 2, [3]), "visits", lambda at, _: [0, 1, 2, "3+"][at % 4])
    typed = {(3, 1): None, (4, 1): "NA", (5, 2): " ", (6, 2): "n/a", (7, 3): "1.25", (8, 4): None}
    typed |= {(9, 4): " LEVEL 1 ", (10, 4): "level\u00a02", (12, 3): "$2"}
    typed |= {(13, column): None for column in range(1, 6)}
    return with_cells(rows, typed)


def _tied_levels():
    """Level 'c' leads until its incomplete rows go, and then 'b' is seen before its equal."""
    rows = with_column(simulated(123), "g", lambda at, _: "c" if at < 3 else "bca"[at % 3])
    return with_cells(rows, {(row, 2): None for row in (2, 3, 4)})


def _outlier():
    return with_cells(simulated(400), {(2, 1): 1, (2, 2): 1e5})


DATA = {
    "shorter": lambda: simulated(40),
    "a tier's last row": lambda: simulated(500, 3, [4]),
    "a tier's first row": lambda: simulated(1501, 3, [12]),
    "untidy": _untidy,
    "tied levels": _tied_levels,
    "rare events": lambda: simulated(6000, 3, [2], intercept=-6),
    "ill scaled": lambda: example("ill_scaled"),
    "outlier": _outlier,
    "full": lambda: simulated(20_000, 17, [8, 5, 5]),
}


@pytest.mark.parametrize("name", DATA)
def test_pasted_data_gives_pythons_model(paste, name):
    rows = DATA[name]()
    assert_matches(paste(rows), xl_logit.fit(table_of(rows), rows[0][0]))


def test_the_example_recalculates_to_what_python_stored(paste):
    assert_as_stored(paste(example_rows(), **{"Score!F4": list(NEW_ROWS)}), FIT, skip=WORKINGS)


def _awkward():
    labels = np.random.default_rng(5).choice([*AWKWARD, "1-5"], 240).tolist()
    rows = [[{"Yes": "<5", "No": "a*"}[row[0]], row[1], row[4]] for row in CUSTOMERS[1:]]
    rows = with_column([["+y", "=SUM(A1)", 'say "é*"'], *rows], "<5", lambda at, _: labels[at])
    return Pasted(rows, event="<5")


def _redundant():
    rows = with_column(CUSTOMERS, "months", lambda _, row: 12 * row[1] + row[5])
    rows = with_column(rows, "top", lambda _, row: "y" if row[3] == "Gold" else "n")
    rows = with_column(rows, "same", lambda at, _: None if at % 5 else 3)
    return Pasted(with_column(rows, "customer_id", lambda at, _: 7 * at))


SETTINGS = {
    "number by category": lambda: Pasted(CUSTOMERS, interaction=("age", "plan")),
    "category by category": lambda: Pasted(
        CUSTOMERS, "No", {"income": "No", "year": "As category"}, ("year", "plan")
    ),
    "number by number": lambda: Pasted(CUSTOMERS, interaction=("copies", "age")),
    "indicator": lambda: Pasted(example("bank_standing"), interaction=("Age", "OtherCredit")),
    "most odds ratios": lambda: Pasted(simulated(1000, 10, [12]), interaction=("g1", "x1")),
    "redundant": _redundant,
    "awkward": _awkward,
}


@pytest.mark.parametrize("name", SETTINGS)
def test_every_sheet_follows_the_data_and_the_choices(paste, tmp_path, name):
    pasted = SETTINGS[name]()
    model = pasted.fitted()
    last = list(model.predictors.values())[-1]
    new_rows = [row[::-1] for row in with_cells(pasted.rows[:12], {(3, 2): None, (4, 3): "new"})]
    choices = Choices(0.9, {}, {last.name: last.stated_values[-1]}, last.name, new_rows=new_rows)
    build(pasted, choices).save(tmp_path / "expected.xlsx")
    typed = {"confidence": 0.9, "sweep_predictor": last.name}
    typed |= {"case_predictors": last.name, "case_settings": last.stated_values[-1]}
    typed |= dict(
        zip(("interaction_first", "interaction_second"), pasted.interaction or (), strict=False)
    )
    typed |= {"event": pasted.event} if pasted.event else {}
    cells = paste(pasted.rows, pasted.switches, **typed, **{"Score!F4": new_rows})
    assert_matches(cells, model)
    # Python's twin of Start and Ranked is for the example alone.
    skipped = [*WORKINGS, "Start", "Ranked", "Predictors"]
    assert_as_stored(cells, tmp_path / "expected.xlsx", tolerance=1e-8, skip=skipped)


def test_what_is_left_out_is_named(paste):
    cells = paste(_redundant().rows)
    assert cells["left_out"] == "Left out as redundant: months, top[y]."
    assert used(cells, "term_notes") == [
        "Left out: it repeats age, copies",
        "Left out: it repeats plan[Gold]",
    ]
    assert used(cells, "readings")[-2:] == ["Left out: no variation", "Left out: an ID or a name"]
    forced = paste(_redundant().rows, {"customer_id": "As number"})
    assert "customer_id" in forced["term_names"]


def test_churn_gives_the_textbook_figures(paste):
    cells = paste(example("churn"))
    assert cells["coefficients"][1] == pytest.approx(-0.0846, abs=5e-5)
    limits = [cells[f"term_{key}"][row] for row in (0, 1) for key in ("ratios", "lows", "highs")]
    wanted = [5.58385, 3.16468, 9.85232, 0.918893, 0.900748, 0.937404]
    assert limits == pytest.approx(wanted, rel=2e-6)
    assert "is associated with 8.1% lower odds of churned = 1." in cells["effect_words"][0]
    names = ("true_negatives", "false_negatives", "false_positives", "true_positives")
    assert [cells[name] for name in names] == [165, 39, 29, 67]
    metrics = ("model_accuracy", "model_sensitivity", "model_specificity", "model_precision")
    wanted = [0.773333, 0.632075, 0.850515, 0.697917]
    assert [cells[name] for name in metrics] == pytest.approx(wanted, abs=1e-6)
    assert cells["model_baseline"] == pytest.approx(0.647, abs=5e-4)
    assert cells["model_auc"] == pytest.approx(0.8297267, abs=1e-7)
    assert [cells["auc_low"], cells["auc_high"]] == pytest.approx([0.7826, 0.8768], abs=5e-5)
    lower = paste(example("churn"), threshold=0.3)
    wanted = [0.746667, 0.849057, 0.690722]
    assert [lower[name] for name in metrics[:3]] == pytest.approx(wanted, abs=1e-6)


def test_an_odds_ratio_is_worded_as_odds(paste):
    groups = [(0, 0, 400), (1, 0, 200), (0, 1, 400), (1, 1, 284)]
    rows = [["y", "x"], *([y, x] for y, x, count in groups for _ in range(count))]
    cells = paste(rows)
    assert cells["effect_ratios"][0] == pytest.approx(1.42)
    assert "42% higher odds of y = 1" in cells["effect_words"][0]


def test_sorting_cutting_and_deleting_on_data_break_nothing(tmp_path):
    workbook = OpenWorkbook(FIT, tmp_path, errors_only=WORKINGS)
    rows = [list(row) for row in example_rows()]
    cells = workbook.do(
        ("delete_rows", "Data!A2:A21"),
        ("delete_columns", "Data!B1"),
        ("cut", "Data!B1:B301", "G1"),
        ("delete_columns", "Data!B1"),
        ("sort", "Data!A2:F301", 5),
    )
    table = pd.DataFrame(rows[21:], columns=rows[0]).drop(columns="Tenure")
    assert cells["log_likelihood"] == pytest.approx(xl_logit.fit(table, "Churned").log_likelihood)
    cells = workbook.do(("delete_columns", "Data!A1:Z1"), ("paste", "Data!A1", CUSTOMERS))
    assert_matches(cells, xl_logit.fit(customers(), "left"))
    assert cells.errors() == {}
    workbook.close()


def test_status_says_when_the_sheet_data_is_gone(tmp_path):
    book = build(Pasted(example_rows()), Choices())
    book.workbook.defined_names["pasted"].attr_text = "#REF!"  # as deleting the sheet leaves it
    book.save(tmp_path / "broken.xlsx")
    unread = [name for name in book.sheets if name != "Start"]
    values = libreoffice_values(tmp_path / "broken.xlsx", errors_only=unread)
    assert any(str(value).startswith("The sheet Data was deleted") for value in values.values())
