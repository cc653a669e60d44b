"""Bad arguments give an error and a reason, never an exception or a number."""

import datetime as dt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.sheet_rows import CHURNED, TENURE, column, reason
from xl_logit import udfs

Y, P = column(1, 0, 1, 0), column(0.9, 0.2, 0.3, 0.4)
MODEL = [["Intercept", 1], ["age", 0.1], ["income", 0.2]]
FIT = (CHURNED, TENURE, None, None, None)


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("LOGIT_FIT", (None, TENURE), "known_y is empty"),
        ("LOGIT_FIT", ([[1, 0], [0, 1]], TENURE), "known_y must be one column"),
        ("LOGIT_FIT", (CHURNED, TENURE, [[0], [1]]), "event must be one value"),
        ("LOGIT_FIT", (CHURNED, TENURE, None, "tenur"), "Did you mean 'tenure'?"),
        ("LOGIT_FIT", (CHURNED, [["churned"], *TENURE[1:]]), "Two different columns are headed"),
        ("LOGIT_FIT", (*FIT[:4], [[-0.5]] * 300), "A weight must be from 0"),
        ("LOGIT_FIT", (*FIT, [["metod", "ml"]]), "Did you mean 'method'?"),
        (
            "LOGIT_FIT",
            (*FIT, [["method", "ml"], ["Method", "firth"], ["missing", "keep"]]),
            "twice",
        ),
        ("LOGIT_FIT", (*FIT, "firth"), "options must be two columns"),
        ("LOGIT_FIT", (*FIT, [["confidence", 95]]), "between 0 and 1"),
        (
            "LOGIT_PREDICT",
            (MODEL, [[1, 2, 3]]),
            "has 3 columns and no headers, but the model needs 2",
        ),
        ("LOGIT_PREDICT", (MODEL, [["age", "incom"], [1, 2]]), "no column 'income'"),
        ("LOGIT_PREDICT", (MODEL, [["age", "income"]]), "no rows of data"),
        ("LOGIT_PREDICT", (MODEL, [[1, 2]], "percent"), "scale must be 'probability'"),
        ("LOGIT_PREDICT", (column(1, 2), 3), "two columns: term and coefficient"),
        ("LOGIT_PREDICT", ([["Intercept", "l.2"], ["x", 1]], 3), "'Intercept' needs a number"),
        ("LOGIT_PREDICT", ([["Term", "Odds ratio"], ["x", 1]], 3), "make it 'Coefficient'"),
        ("LOGIT_PREDICT", ([["x", 1], [None, 2]], 3), "needs a term's name"),
        ("LOGIT_PROFILE", (MODEL, "age", 30), "also needs 'income'"),
        ("LOGIT_PROFILE", (MODEL, "ag", 30), "Did you mean 'age'?"),
        ("LOGIT_PROFILE", (MODEL, "age", 30, [["income", "lots"]]), "takes a number, not 'lots'"),
        ("LOGIT_PROFILE", (MODEL, "age", 30, [["income", 1], ["Income", 2]]), "'income' twice"),
        ("ODDS_RATIO", ("abc",), "must be a number or a LOGIT_FIT table"),
        ("ODDS_RATIO", (0.4, "ten"), "change must be a number"),
        ("CONFUSION", (Y, P, 50), "from 0 to 1"),
        ("CONFUSION", (Y, column(90, 20, 30, 40)), "'90' in row 1 of probability"),
        ("AUC", (Y, column(0.9, None, 0.3, None, None)[:4]), "both events and non-events"),
        ("AUC", (column(1, 0, 2, 0), P), "needs exactly two values"),
        ("BEST_THRESHOLD", (Y, P, 1), "(the cost_fn argument)"),
        ("GAINS", (Y, P, None, None, 1e9), "from 2 to 1,000"),
        ("CLASS_METRICS", ([[1, 2, 3, 4]],), "four counts"),
        ("CLASS_METRICS", ([[1, 2], [3, -4]],), "0 or more"),
        ("CLASS_METRICS", ([["Actual 0", 1, 2], ["Actual 1", 3, 4]],), "predicted values in rows"),
    ],
)
def test_the_reason_says_what_to_do(excel, name, arguments, expected):
    assert expected in reason(excel(name, *arguments))


def test_a_failure_keeps_its_reason_down_a_chain():
    failed = udfs.LOGIT_FIT(CHURNED, TENURE[:50])
    for fit in (failed, [[*failed[0], "#N/A"]] * 3):
        assert udfs.ODDS_RATIO(fit) == failed
        assert (
            udfs.CLASS_METRICS(udfs.CONFUSION(CHURNED, udfs.LOGIT_PREDICT(fit, TENURE))) == failed
        )


def test_nothing_from_a_cell_is_run(tmp_path):
    trace = tmp_path / "ran"
    code = f"open({str(trace)!r}, 'w')"
    for terms in (code, f"I({code})", f"tenure + log({code})"):
        assert reason(udfs.LOGIT_FIT(CHURNED, TENURE, None, terms))
        assert reason(udfs.LOGIT_PREDICT([[terms, 1], ["tenure", 1]], TENURE))
    assert not trace.exists()


VALUES = (None, "", 0, 1, 1.0, 0.0, 0.5, -3.0, 1e308, 5e-324, True, dt.datetime(2024, 1, 1))
WORDS = ("yes", "no", "x", "x[a]", "a", "Intercept", "#N/A", "#VALUE!", "TP", "method", "Beta")
CELLS = st.sampled_from(VALUES + WORDS)
RANGES = st.integers(1, 3).flatmap(
    lambda width: st.lists(st.lists(CELLS, min_size=width, max_size=width), min_size=1, max_size=5)
)
ARGUMENTS = st.one_of(st.none(), CELLS, RANGES, st.sampled_from([Y, P, Y, P, [["x", 1]]]))


@pytest.mark.parametrize("function", udfs.FUNCTIONS.values(), ids=udfs.FUNCTIONS)
@settings(max_examples=120)
@given(data=st.data())
def test_any_cells_give_a_rectangle_of_plain_values(function, data):
    least = sum(not argument.optional for argument in function.arguments)
    result = function.call(
        *data.draw(st.lists(ARGUMENTS, min_size=least, max_size=len(function.arguments)))
    )
    rows = result if isinstance(result, list) else [[result]]
    assert len(set(map(len, rows))) == 1
    assert {type(cell) for row in rows for cell in row} <= {str, float}
    assert all(cell == cell for row in rows for cell in row)
