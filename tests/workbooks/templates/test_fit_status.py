"""Each thing that fit.xlsx's `status` can say. Unless it says OK, no estimate is shown."""

import re

import pytest

from tests.support.pasting import simulated, with_cells, with_column
from xl_logit.workbooks.templates.fit.messages import DATA_CHECKS, FIT_CHECKS
from xl_logit.workbooks.templates.fit.pasted import Pasted

ROWS = simulated(120, 2, [3])
ESTIMATES = (
    "coefficients std_errors p_values term_ratios effect_ratios effect_words line_odds_ratios "
    "new_probabilities sweep_values list_probabilities list_reasons"
)


def outcomes(*values):
    return [ROWS[0], *([values[at % len(values)], *row[1:]] for at, row in enumerate(ROWS[1:]))]


def separated_by_two():
    return [ROWS[0], *([int(row[1] + row[2] > 0), *row[1:]] for row in ROWS[1:])]


def leaking(value):
    """A column that follows the outcome in 99% of rows."""
    return with_column(
        simulated(600), "refund", lambda at, row: value(row[0] ^ (at % 101 == 1), at)
    )


CASES = {
    "No data. Paste it on the sheet Data": lambda: {"rows": []},
    "Too many rows: the limit is 20,000.": lambda: {"rows": simulated(20_001, 1)},
    "Too many columns: the limit is 60.": lambda: {"rows": simulated(30, 60)},
    "Pick the outcome: no column has the header 'Churned'.": lambda: {
        "rows": ROWS,
        "outcome": "Churned",
    },
    "Error value in 'y' (column A): correct or clear cell A3.": lambda: {
        "rows": with_cells(ROWS, {(3, 1): {"formula": "=1/0"}})
    },
    "Row 122 of Data repeats the headers.": lambda: {"rows": ROWS + ROWS},
    "Rows pasted twice: every row has a copy, and only 120 of the 240": lambda: {
        "rows": ROWS + ROWS[:0:-1]
    },
    "Error value in 'x2' (column C): correct or clear cell C7.": lambda: {
        "rows": with_cells(ROWS, {(7, 3): {"formula": "=1/0"}, (4, 3): {"formula": "=NA()"}})
    },
    "The outcome 'y' (column A) needs exactly two values, but it is empty.": lambda: {
        "rows": outcomes(None)
    },
    "The complete rows all have the same outcome.": lambda: {
        "rows": with_cells(outcomes(0), {(2, 1): 1, (2, 2): None})
    },
    "No headers.": lambda: {"rows": ROWS[1:]},
    "needs exactly two values, but it has only 'Yes'.": lambda: {"rows": outcomes("Yes")},
    "needs exactly two values, but it has 'a', 'b', 'c' and more.": lambda: {
        "rows": outcomes(*"abcd")
    },
    "Pick the event: 'y' (column A) has the values '1' and '2'.": lambda: {"rows": outcomes(1, 2)},
    "Stray text among the numbers of 'x1' (column B): correct or clear 'x' in cell B90.": lambda: {
        "rows": with_cells(ROWS, {(5, 2): "NA", (90, 2): "x"})
    },
    "Two columns have the header of 'x1' (column B).": lambda: {
        "rows": with_cells(ROWS, {(1, 3): "X1"})
    },
    "No predictors.": lambda: {"rows": ROWS, "switches": dict.fromkeys(ROWS[0], "No")},
    "The interaction needs two different predictors": lambda: {
        "rows": ROWS,
        "interaction_first": "x1",
        "interaction_second": "Tenure",
    },
    "Too many terms: there is room for 40": lambda: {
        "rows": simulated(600, 2, [12] * 4),
        "switches": {f"g{at}": "Yes" for at in (1, 2, 3, 4)},
    },
    "Separation in 'g' (column E): the rows with 'won' (25 of them) all have the same": lambda: {
        "rows": with_column(ROWS, "g", lambda at, row: "won" if row[0] and at % 2 else "open")
    },
    "Separation in 'x' (column B)": lambda: {
        "rows": [["y", "x"], *([int(x > 20), x] for x in range(40))]
    },
    "with other terms, tells the outcome of some rows for certain.": lambda: {
        "rows": separated_by_two()
    },
    "Likely leakage: 'refund' (column D)": lambda: {"rows": leaking(lambda y, at: y * 50 + at % 7)},
    "Likely leakage: 'refund'": lambda: {"rows": leaking(lambda y, _: "ab"[y])},
    "The fit did not settle": lambda: {"rows": with_cells(ROWS, {(2, 2): 1e200})},
    "Nearly redundant: 'twin' is so close to 'x1'": lambda: {
        "rows": with_column(ROWS, "twin", lambda at, row: row[1] + 1e-6 * (at % 7))
    },
}


@pytest.mark.parametrize("message", CASES)
def test_status_says_what_is_wrong_and_nothing_is_estimated(paste, message):
    new_rows = {"Score!F4": ROWS[:3]}
    cells = paste(**CASES[message](), **new_rows)
    assert message in cells["status"]
    shown = [value for name in ESTIMATES.split() for value in cells[name]]
    shown += [
        cells[name]
        for name in ("unseen_auc", "log_likelihood", "case_probability", "true_positives")
    ]
    assert set(shown) <= {"", "–"}
    assert not isinstance(cells["model_auc"], float)
    for sheet in ("Odds ratios", "Coefficients", "Threshold", "Performance", "What if", "Score"):
        assert "until the status on the sheet Start reads OK" in cells.text(sheet)


@pytest.mark.parametrize("check", [*DATA_CHECKS, *FIT_CHECKS], ids=lambda check: check.message[:30])
def test_every_message_has_a_case(check):
    fixed = [words.strip()[:22] for words in re.split("{.*?}", check.message) if len(words) > 12]
    assert any(words in message or message in check.message for words in fixed for message in CASES)


def test_a_fault_in_a_column_goes_when_it_is_switched_off(paste):
    rows = with_cells(ROWS, {(5, 2): "tbc", (6, 2): None, (7, 3): {"formula": "=1/0"}})
    cells = paste(rows, {"x1": "No", "x2": "No"})
    assert (cells["status"], cells["rows_used"]) == ("OK", 120)


@pytest.mark.parametrize(("values", "event"), [(("no", "YES"), "YES"), (("ja", "nein"), "ja")])
def test_the_usual_event_needs_no_picking(paste, values, event):
    cells = paste(outcomes(*values))
    assert (cells["status"], cells["event"]) == ("OK", event)


def test_a_column_known_beforehand_can_be_used_after_all(paste):
    assert paste(leaking(lambda y, _: y), {"refund": "Yes"})["status"] == "OK"


def test_dates_and_nearly_empty_columns_are_left_out_as_in_python(paste):
    rows = with_column(ROWS, "Date joined", lambda at, _: 44_000 + 17 * (at % 50))
    rows = with_column(rows, "Comment", lambda at, _: None if at % 9 else f"note {at % 2}")
    cells = paste(with_cells(rows, {(2, 6): {"formula": "=1/0"}}))
    assert cells["readings"][4:6] == ["Left out: dates", "Left out: mostly blank"]
    assert cells["log_likelihood"] == pytest.approx(Pasted(rows).fitted().log_likelihood)
    assert cells["caution"] == ""
