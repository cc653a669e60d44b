"""Files whose figures once misled, and real data that must raise no false alarm."""

import pytest

import xl_logit
from tests.support.models import close, message
from tests.support.needs import shared_file

BENCHMARK = (
    "adult bank_marketing caravan credit_data email german hmeq lending_club mlc_churn telco"
)


def case(name):
    return shared_file(f"cases/statistics/{name}.csv")


def test_each_customer_six_times_is_still_noise():
    model = xl_logit.fit(case("dup_customers"), "y")
    interval = model.cross_validated.auc_interval
    assert interval.low < 0.5 < interval.high
    assert (model.terms.p_value < 0.05).sum() == 1


def test_copied_events_do_not_lift_the_auc():
    model = xl_logit.fit(case("oversampled"), "y")
    assert model.cross_validated.auc == pytest.approx(0.52, abs=0.03)
    assert model.notes[0].startswith("369 rows")


def test_a_survey_of_noise_finds_nothing():
    options = {"weights": "wt", "intervals": "robust"}
    assert "--weight-kind" in message(case("survey_noise"), "y", **options)
    model = xl_logit.fit(case("survey_noise"), "y", weight_kind="sampling", **options)
    assert model.terms.p_value.min() == pytest.approx(0.155, abs=5e-4)


def test_rare_events_are_not_inflated():
    assert xl_logit.fit(case("rare_events"), "bad").predict().sum() == close(43)


def test_a_churn_score_leads_the_summary():
    first = xl_logit.fit(case("churn_score"), "churn").notes[0]
    assert first.startswith("churn_score supplies nearly all of the AUC of 0.98")
    assert "Without it the AUC is 0.71" in first


@pytest.mark.parametrize("name", BENCHMARK.split())
def test_real_data_has_no_copies_clusters_or_dominant_column(name):
    model = xl_logit.fit(shared_file(f"benchmark/{name}.csv"), "y")
    assert (model.siblings.copies, model.dataset.cluster, model.dominance) == (None, None, None)
