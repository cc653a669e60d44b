"""The evaluation functions on a few rows, against answers counted by hand."""

import pytest
from pytest import approx  # noqa: PT013

from tests.support.sheet_rows import column, reason, records
from xl_logit import udfs

ACTUAL = column("paid late", 1, 1, 0, 1, 0, 0)
PROBABILITY = column(0.9, 0.7, 0.6, 0.5, 0.2, 0.1)


def test_a_probability_equal_to_the_threshold_is_flagged():
    assert udfs.CONFUSION(ACTUAL, PROBABILITY)[1:] == [["Predicted 0", 2, 0], ["Predicted 1", 1, 3]]


def test_rows_left_out_are_counted():
    matrix = udfs.CONFUSION(ACTUAL, [["#N/A"], *PROBABILITY[1:]])
    assert matrix[0][0] == "Event: 1; rows left out: 1"
    assert matrix[2] == ["Predicted 1", 1, 2]


def test_nothing_over_nothing_is_undefined():
    precision = records(udfs.CLASS_METRICS([[9900, 100], [0, 0]]))["Precision"]
    assert (precision["Value"], precision["Note"]) == ("#N/A", "Undefined: it would be 0/0.")


@pytest.mark.parametrize(("costs", "threshold"), [((1, 5), 0.35), ((5, 1), 0.65), ((), 0.65)])
def test_the_best_threshold_lies_between_scores(costs, threshold):
    assert udfs.BEST_THRESHOLD(ACTUAL, PROBABILITY, *costs) == approx(threshold)


def test_an_auc_under_one_half_is_not_flipped():
    _, [auc, *_, note] = udfs.AUC_CI(ACTUAL, PROBABILITY, 0)
    assert auc == approx(1 / 9)
    assert "under 0.5" in note


def test_gains_and_calibration_by_halves():
    assert udfs.GAINS(ACTUAL, PROBABILITY, groups=2)[1] == approx(
        [0.5, 3, 2, 2 / 3, 4 / 3, 2 / 3, 4 / 3]
    )
    assert udfs.CALIBRATION(ACTUAL, PROBABILITY, groups=2)[1] == approx(
        [0.1, 0.5, 3, 0.8, 1, 0.8 / 3, 1 / 3]
    )


def test_a_comparison_uses_the_rows_that_have_both_scores():
    other = column(0.1, 0.9, 0.2, 0.8, 0.3, None)
    _, [first, second, difference, *_, note] = udfs.AUC_COMPARE(ACTUAL, PROBABILITY, other)
    assert [first, second, difference] == approx([5 / 6, 4 / 6, 1 / 6])
    assert "rows left out: 1" in note


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [
        ([["", "Actual 1", "Actual 0"], ["Predicted 1", 6, 2], ["Predicted 0", 3, 9]], "first"),
        ([["Yes", "No"], [6, 2], [3, 9]], "has the event first"),
        ([["Positive", 6, 2], ["Negative", 3, 9]], "has the event first"),
        ([["Predicted 0", "Predicted 1"], [9, 2], [3, 6]], "actual values in rows"),
    ],
)
def test_a_matrix_labelled_in_another_layout_is_refused(matrix, expected):
    assert expected in reason(udfs.CLASS_METRICS(matrix))


def test_a_table_that_names_0_as_its_event_is_read():
    matrix = udfs.CONFUSION(ACTUAL, PROBABILITY, event=0)
    assert records(udfs.CLASS_METRICS(matrix))["Sensitivity"]["Value"] == approx(1 / 3)
