import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xl_logit
from xl_logit.explain.quality import auc_note, explain_accuracy
from xl_logit.stats.confusion import Confusion
from xl_logit.stats.folds import FOLDS, folds
from xl_logit.stats.ranking import rank
from xl_logit.stats.roc import roc_curve

# Few distinct scores, so that ties are the rule.
rows = st.lists(st.tuples(st.booleans(), st.integers(0, 10).map(lambda n: n / 10)), max_size=40)
scored = rows.map(
    lambda more: tuple(map(np.array, zip((True, 0.5), (False, 0.4), *more, strict=True)))
)


@given(scored)
def test_auc_is_the_share_of_pairs_in_order_and_the_area_of_the_trapezoids(data):
    actual, score = data
    gaps = score[actual][:, None] - score[~actual]
    curve = roc_curve(rank(actual, score))
    by_pairs = (np.sign(gaps).mean() + 1) / 2
    assert xl_logit.auc(actual, score) == pytest.approx(by_pairs)
    assert np.trapezoid(curve.sensitivity, curve.false_positive_rate) == pytest.approx(by_pairs)


@given(scored, st.integers(0, 10).map(lambda n: n / 10))
def test_a_probability_equal_to_the_threshold_is_positive(data, threshold):
    actual, score = data
    flagged = score >= threshold
    cells = actual & flagged, ~actual & flagged, actual & ~flagged, ~actual & ~flagged
    assert xl_logit.confusion(actual, score, threshold) == Confusion(*map(sum, cells))


@given(scored, st.integers(1, 9), st.integers(1, 9))
def test_the_cheapest_threshold_is_cheapest_flags_fewest_and_lies_between_scores(data, fp, fn):
    actual, score = data
    performance = xl_logit.evaluate(actual, score)
    threshold = performance.cheapest_threshold(fp / 10, fn / 10)

    def cost_and_flags(cut):
        flagged = score >= cut
        return fp * sum(flagged & ~actual) + fn * sum(~flagged & actual), sum(flagged)

    assert cost_and_flags(threshold) == min(map(cost_and_flags, [*score, 2]))
    assert threshold == 0 or np.abs(score - threshold).min() > 0.04


@given(scored)
def test_tied_scores_share_a_calibration_bin_and_gains_add_up(data):
    actual, score = data
    performance = xl_logit.evaluate(actual, score)
    bins = performance.calibration
    assert (bins.lowest[1:] > bins.highest[:-1]).all()
    assert (bins.cases.sum(), bins.observed.sum()) == (len(actual), actual.sum())
    assert performance.gains.events.sum() == pytest.approx(actual.sum())


def test_the_textbook_fraud_counts():
    fraud = Confusion(
        true_positives=40, false_positives=200, false_negatives=60, true_negatives=9700
    )
    figures = fraud.accuracy, fraud.baseline, fraud.sensitivity, fraud.precision
    assert figures == pytest.approx((0.974, 0.99, 0.4, 1 / 6))
    assert (fraud.npv, fraud.f1) == pytest.approx((9700 / 9760, 4 / 17))
    predicted, actual = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [40, 200, 60, 9700], axis=1)
    assert fraud.mcc == pytest.approx(np.corrcoef(predicted, actual)[0, 1])
    assert (
        explain_accuracy(fraud)
        == "Accuracy is 97.4%, below the 99.0% from always guessing the larger class."
    )


def test_nought_over_nought_is_undefined():
    nothing_flagged = xl_logit.confusion([0, 0], [0.1, 0.2])
    assert all(
        map(
            math.isnan,
            (nothing_flagged.precision, nothing_flagged.sensitivity, nothing_flagged.mcc),
        )
    )
    assert nothing_flagged.specificity == 1


def test_an_auc_under_a_half_is_not_flipped_and_gets_a_note():
    auc = xl_logit.auc(["no", "yes", "no", "yes"], [4, 1, 2, 3])
    assert auc == 0.25
    assert "under 0.5" in auc_note(auc)


def test_incomplete_rows_are_left_out_and_weights_count():
    assert xl_logit.auc([0, 1, None, 1, 0], [1, 3, 9, None, 4], weights=[3, 1, 1, 1, 1]) == 0.75


def test_what_is_said_of_scores_that_cannot_be_judged(snapshot):
    def said(function, *arguments):
        with pytest.raises(xl_logit.LogitError) as caught:
            function(*arguments)
        return str(caught.value)

    series = pd.Series([0, 1, 1])
    assert {
        "lengths": said(xl_logit.auc, [0, 1], [1, 2, 3]),
        "one class": said(xl_logit.auc, [1, 1], [1, 2]),
        "one class scored": said(xl_logit.auc, [0, 1], [None, 2]),
        "text": said(xl_logit.auc, [0, 1], [0.5, "high"]),
        "two columns": said(xl_logit.auc, [0, 1], np.ones((2, 2))),
        "shuffled": said(xl_logit.auc, series, series[::-1]),
        "not a probability": said(xl_logit.confusion, [0, 1], [10, 90]),
        "threshold": said(xl_logit.confusion, [0, 1], [0.1, 0.9], 50),
    } == snapshot


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([1, 2, 7, 10**9])), min_size=1))
def test_folds_share_out_each_class_evenly(rows):
    actual, cases = map(np.array, zip((True, 1), (False, 1), *rows, strict=True))
    dealt = np.array(list(folds(actual, cases)))
    assert (dealt.sum(axis=0) == cases).all()
    for members in (actual, ~actual):
        total = cases[members].sum()
        assert dealt[:, members].sum(axis=1) == pytest.approx(total / FOLDS, abs=1, rel=1e-4)
