import re

import numpy as np
import pytest
from scipy.special import expit

import xl_logit
from tests.support.models import customers, simulated
from tests.support.needs import EXAMPLES
from xl_logit.explain.drivers import explain_driver
from xl_logit.explain.figures import ratio_text, significant, value_text
from xl_logit.explain.odds import explain_odds_ratio, odds_change
from xl_logit.explain.quality import explain_accuracy
from xl_logit.stats.confusion import Confusion


def sentences(model):
    return [explain_odds_ratio(model, ratio) for ratio in model.odds_ratios]


@pytest.mark.parametrize(
    ("ratio", "words"),
    [
        (1.42, "42% higher odds"),
        (0.918893, "8.1% lower odds"),
        (0.726, "27% lower odds"),
        (7.99, "8.0 times the odds"),
        (0.001, "over 99% lower odds"),
    ],
)
def test_an_odds_ratio_in_words(ratio, words):
    assert odds_change(ratio) == words


def test_figures_keep_what_matters():
    assert list(
        map(value_text, [1000.0, 0.001, 2024.0, 1234567.5, -0.1 - 0.2, 1e12, 1e-12, 0.0])
    ) == [
        "1,000",
        "0.001",
        "2024",
        "1,234,567.5",
        "-0.3",
        "1,000,000,000,000",
        "1e-12",
        "0",
    ]
    assert list(map(significant, [0.0846, 1234.5, 1.5e-7, float("nan")])) == [
        "0.0846",
        "1,235",
        "1.50e-07",
        "undefined",
    ]
    assert ratio_text(1.000329) == "1.00033"


def test_sentences_speak_of_odds_and_association_never_of_probability_or_cause():
    model = xl_logit.fit(customers(), formula="left ~ age * plan + log(income) + autopay + region")
    for sentence in sentences(model):
        assert "odds" in sentence
        assert "associat" in sentence
        assert not re.search("probab|likel|chance|cause|leads to|raises|reduces", sentence)


def test_steps_suit_each_predictors_units():
    text = " ".join(sentences(xl_logit.fit(EXAMPLES / "ill_scaled.csv", "lost")))
    assert re.findall(r"increase of (\S+) in (\w+)", text) == [
        ("1,000,000", "revenue"),
        ("0.0001", "fee_rate"),
        ("1", "year"),
    ]


def test_no_direction_is_claimed_when_the_limits_include_one():
    noise = np.random.RandomState(2).normal(size=200)
    model = xl_logit.fit(simulated().assign(noise=noise), "y")
    last = model.drivers[-1]
    assert (last.name, last.clear) == ("noise", False)
    assert not re.search("higher|lower", explain_driver(model, last))


def test_drivers_are_ranked_by_what_they_add_and_not_by_their_coefficients():
    model = xl_logit.fit(EXAMPLES / "ill_scaled.csv", "lost")
    assert [driver.name for driver in model.drivers] == ["revenue", "fee_rate", "year"]


def test_a_predictor_in_an_interaction_never_gets_one_overall_effect():
    model = xl_logit.fit(EXAMPLES / "bank_standing.csv", formula="Bad ~ Age * OtherCredit")
    assert all(sentence.startswith("Where ") for sentence in sentences(model))


def test_logs_curves_and_blanks_have_their_own_words(snapshot):
    data = customers()
    data.loc[:49, "age"] = None
    assert (
        sentences(xl_logit.fit(data, formula="left ~ log(income) + age + I(age^2)", missing="keep"))
        == snapshot
    )


def test_overlap_and_a_reversed_direction_are_named(snapshot):
    random = np.random.RandomState(0)
    tenure = random.uniform(0, 60, 2000)
    spend = tenure + random.normal(0, 4, 2000)
    left = random.binomial(1, expit(1 - 0.2 * tenure + 0.15 * spend))
    assert xl_logit.fit({"tenure": tenure, "spend": spend, "left": left}, "left").notes == snapshot


@pytest.mark.parametrize(
    ("file", "formula"), [("churn", "churned ~ ."), ("bank_standing", "Bad ~ Age * OtherCredit")]
)
def test_the_summary(file, formula, snapshot):
    summary = xl_logit.fit(EXAMPLES / f"{file}.csv", formula=formula).summary()
    assert max(map(len, summary.splitlines())) <= 100
    assert str(summary) == snapshot


def test_a_label_cannot_send_control_codes_to_the_terminal():
    summary = xl_logit.fit(simulated().replace("Gold", "\x1b[2JGold\nstar"), "y").summary()
    assert "plan[ [2JGold star]" in summary
    assert "\x1b" not in summary


def test_figures_that_look_the_same_are_not_said_to_differ():
    counts = Confusion(
        true_negatives=9028, false_negatives=969, false_positives=2, true_positives=1
    )
    assert explain_accuracy(counts).startswith("Accuracy is 90.3%, no better than the 90.3%")


@pytest.mark.parametrize(("rows", "leads"), [(3, False), (100, True)])
def test_a_large_file_leads_with_separation_only_if_it_is_of_many_cases(rows, leads):
    data = simulated(rows=1500)
    data.loc[: rows - 1, ["plan", "y"]] = "Staff", 0
    summary = xl_logit.fit(data, "y").summary()
    assert "separation" in summary
    assert summary.startswith("Read this first") == leads
