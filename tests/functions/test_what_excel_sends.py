"""Headers, blanks, errors and odd shapes, through xlwings' Windows converters."""

import datetime as dt
import io
import re
from decimal import Decimal
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.sheet_rows import CHURNED, TENURE, column, reason, records
from tests.support.windows_xlwings import WHOLE_COLUMN, ComDate, com_error
from xl_logit import udfs
from xl_logit.functions.ranges import Origin, Sent

SLOPE = pytest.approx(-0.0845856666, rel=1e-8)
ACTUAL, SCORE = column(1, 0, 1, 0), column(0.9, 0.2, 0.3, 0.4)
LINE = [["Intercept", 0], ["x", 1]]


def with_cell(rows, position, cell):
    return [*rows[:position], [cell], *rows[position + 1 :]]


def whole(rows):
    return rows + [[None]] * (WHOLE_COLUMN - len(rows))


@pytest.mark.parametrize(
    ("y_from", "x_from", "term"), [(0, 0, "tenure"), (1, 1, "X1"), (1, 0, "tenure"), (0, 1, "X1")]
)
def test_either_range_may_have_a_header(excel, y_from, x_from, term):
    assert (
        records(excel("LOGIT_FIT", CHURNED[y_from:], TENURE[x_from:]))[term]["Coefficient"] == SLOPE
    )


@pytest.mark.parametrize("cell", [None, "", " ", "NA", com_error(2042)])
@pytest.mark.parametrize("position", [1, 150, 300])
def test_a_missing_value_drops_its_row_and_no_other(excel, cell, position):
    fit = excel("LOGIT_FIT", CHURNED, with_cell(TENURE, position, cell))
    y, x = (rows[:position] + rows[position + 1 :] for rows in (CHURNED, TENURE))
    assert fit[2][1] == pytest.approx(udfs.LOGIT_FIT(y, x)[2][1], rel=1e-12)
    assert "Rows used: 299; dropped: 1" in fit[1][-1]


@pytest.mark.parametrize(
    ("number", "text"), [(2007, "#DIV/0!"), (2045, "#SPILL!"), (2050, "#CALC!")]
)
def test_an_error_cell_is_named(excel, number, text):
    broken = com_error(number)
    assert f"'{text}' in row 8 of known_x" in reason(
        excel("LOGIT_FIT", CHURNED, with_cell(TENURE, 7, broken))
    )
    assert f"'{text}' in row 8 of known_y" in reason(
        excel("LOGIT_FIT", with_cell(CHURNED, 7, broken), TENURE)
    )
    assert f"'{text}' in row 2 of score" in reason(
        excel("AUC", ACTUAL, with_cell(SCORE, 1, broken))
    )
    assert f"threshold is the error {text}" in reason(excel("CONFUSION", ACTUAL, SCORE, broken))
    assert excel("LOGIT_PREDICT", LINE, column(0, broken)) == [[0.5], ["#N/A"]]


@pytest.mark.parametrize(("yes", "no"), [(True, False), ("Yes", "no"), ("1", "0")])
def test_outcomes_need_not_be_numbers(excel, yes, no):
    outcome = [[yes if cell else no] for [cell] in CHURNED[1:]]
    assert excel("LOGIT_FIT", outcome, TENURE[1:])[2][1] == SLOPE
    assert excel("AUC", column(yes, no, no), column(0.9, 0.1, 0.2)) == [[1]]


def test_other_outcomes_need_the_event(excel):
    outcome = column("bad", "good", "bad", "good")
    assert "(the event argument)" in reason(excel("AUC", outcome, SCORE))
    assert excel("AUC", outcome, SCORE, "BAD") == [[0.75]]
    assert excel("AUC", ACTUAL, SCORE, False) == [[0.25]]


def test_currency_cells_are_numbers_and_dates_are_left_out(excel):
    start = ComDate(2024, 1, 1, tzinfo=dt.UTC)
    rows = [[Decimal(months), start + dt.timedelta(months)] for [months] in TENURE[1:]]
    fit = excel("LOGIT_FIT", CHURNED, [["tenure", "joined"], *rows])
    assert fit[2][1] == SLOPE
    assert fit[1][-1].endswith("Left out: joined holds dates.")


def test_one_cell_and_one_row(excel):
    assert excel("LOGIT_PREDICT", LINE, 0) == [[0.5]]
    assert excel("LOGIT_PREDICT", LINE, None) == [["#N/A"]]
    assert excel("LOGIT_PREDICT", [*LINE, ["z", -1]], [[3, 3]]) == [[0.5]]
    assert excel("CONFUSION", 1, 0.5)[2] == ["Predicted 1", 0, 1]
    assert "needs exactly two values" in reason(excel("AUC", 1, 0.5))
    assert excel("AUC", [[1, 0, 1, 0]], SCORE) == [[0.75]]
    y, x = ([[cell for [cell] in rows]] for rows in (CHURNED, TENURE))
    assert records(excel("LOGIT_FIT", y, x))["tenure"]["Coefficient"] == SLOPE


def test_an_array_constant_of_one_row_comes_flat(excel):
    assert excel("LOGIT_PREDICT", [*LINE, ["z", -1]], (3.0, 3.0)) == [[0.5]]


def test_whole_columns(excel):
    y, x = whole(CHURNED), whole(TENURE)
    fit = excel("LOGIT_FIT", y, x)
    assert fit == udfs.LOGIT_FIT(CHURNED, TENURE)
    probability = udfs.LOGIT_PREDICT(fit, x)
    assert len(probability) == 300
    for scores in (probability, whole([[None], *probability]), whole(probability)):
        assert udfs.AUC(y, scores) == pytest.approx(0.8297267)


@pytest.mark.parametrize(
    ("y", "x"),
    [
        (CHURNED, TENURE[:-1]),
        (CHURNED[:-1], TENURE[1:]),
        (CHURNED[1:], TENURE[:-1]),
        (CHURNED[:200], TENURE + [[None]] * 500),
        (CHURNED, [[2024], *TENURE[1:]]),
    ],
)
def test_ranges_out_of_step_are_refused(excel, y, x):
    assert re.match(
        r"known_y has \d+ rows.*but known_x has \d+ rows", reason(excel("LOGIT_FIT", y, x))
    )


def test_a_header_that_is_a_number_or_blank_does_not_shift_the_rows():
    year, unnamed = [[2024], *TENURE[1:-1], [None]], [[None], *CHURNED[1:-1], [None]]
    assert "Select the same rows" in reason(udfs.LOGIT_FIT(CHURNED, year))
    assert "Select the same rows" in reason(udfs.LOGIT_FIT(unnamed, TENURE))


@pytest.mark.parametrize(
    ("cell", "text"), [(True, "TRUE"), ("oops", "oops"), (com_error(2007), "#DIV/0!")]
)
def test_a_stray_cell_is_found_far_down_a_long_range(cell, text):
    y, x = CHURNED[1:] * 20, with_cell(with_cell(TENURE[1:] * 20, 2500, None), 4999, cell)
    assert f"'{text}' in row 5,000 of known_x" in reason(udfs.LOGIT_FIT(y, x))


@given(*[st.integers(0, 3)] * 4, st.sampled_from([0, 1, 200]))
def test_rows_pair_in_order_under_their_headers_or_not_at_all(y_from, x_from, y_cut, x_cut, spare):
    y, x = CHURNED[y_from : 301 - y_cut], TENURE[x_from : 301 - x_cut]
    found = udfs.AUC(y, x + [[None]] * spare)
    y, x = y[not y_from :], x[not x_from :]
    if len(y) in (len(x), len(x) + spare):
        assert found == udfs.AUC(y[: len(x)], x)
    else:
        assert "Select the same rows" in reason(found)


def test_text_predictors_with_and_without_a_header(excel):
    band = [["long" if months > 20 else "short"] for [months] in TENURE[1:]]
    assert "band[short]" in records(excel("LOGIT_FIT", CHURNED, [["band"], *band]))
    assert "X1[short]" in records(excel("LOGIT_FIT", CHURNED[1:], band))


def test_addresses_settle_a_header_that_is_also_a_value():
    y = [["Default"], *(["Default" if cell else "Paid"] for [cell] in CHURNED[1:])]
    assert "Select the same rows" in reason(udfs.LOGIT_FIT(y, TENURE, "Default"))
    placed = Sent(y, 301, Origin("Data", 1, 2)), Sent(TENURE, 301, Origin("Data", 1, 1))
    assert udfs.LOGIT_FIT(*placed, "Default")[2][1] == SLOPE


def test_addresses_name_stray_text_in_the_first_row():
    x = Sent(with_cell(TENURE[1:], 0, "oops"), 300, Origin("Data", 2, 3))
    y = Sent(CHURNED[1:], 300, Origin("Data", 2, 1))
    assert "'oops' in cell C2" in reason(udfs.LOGIT_FIT(y, x))


def test_addresses_tell_an_empty_header_from_a_missing_first_score():
    actual = Sent([["y"], *ACTUAL], 5, Origin("Data", 1, 1))
    beside = Sent([[None], *SCORE], 5, Origin("Data", 1, 2))
    one_lower = Sent([[None], *SCORE[1:]], 5, Origin("Data", 2, 2))
    assert (udfs.AUC(actual, beside), udfs.AUC(actual, one_lower)) == (0.75, 0.5)


def test_xlwings_own_import_writes_legal_vba(windows):
    written = io.StringIO()
    module, book = windows.modules["xl_logit.udfs"], SimpleNamespace(Name="Book1.xlsm")
    windows.udfs.generate_vba_wrapper("xl_logit.udfs", module, written, book)
    assert re.findall(r"^Function (\w+)", written.getvalue(), re.M) == sorted(udfs.FUNCTIONS)
    assert "Function AUC(actual, score, Optional event_, Optional weights)" in written.getvalue()
    assert not re.search(r"\b(event|scale)\b", written.getvalue())


def test_xlwings_sees_the_declared_help(windows):
    for name, function in udfs.FUNCTIONS.items():
        registered = getattr(windows.modules["xl_logit.udfs"], name).__xlfunc__
        helps = [registered["ret"]["doc"], *(argument["doc"] for argument in registered["args"])]
        assert helps == [function.help, *(argument.help for argument in function.arguments)]
        assert all(20 < len(text) <= 255 for text in helps)
