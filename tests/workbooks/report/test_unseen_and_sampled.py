"""What the report offers as what to expect, and its formulas under each way of sampling."""

import numpy as np
import pytest

import xl_logit
from tests.support import xlsx
from tests.support.cross_check import cross_check
from tests.support.engines import each_engine, recalculate
from tests.support.models import R_FOLDER, R, close, customers, simulated
from tests.support.reports import KINDS, model_of
from xl_logit.explain.scoring import scoring_sentences
from xl_logit.options import Reading, Stakes
from xl_logit.scoring import read_and_score
from xl_logit.workbooks.evaluation import unseen
from xl_logit.workbooks.evaluation.matrix import COUNTS


def written(model, folder, **stakes):
    xl_logit.write_report(model, folder / "report.xlsx", **stakes)
    return folder / "report.xlsx"


@each_engine
@pytest.mark.parametrize("most", [10_000, 50])
def test_expected_costs_follow_typed_inputs_from_out_of_fold_rows(
    tmp_path, engine, most, monkeypatch
):
    monkeypatch.setattr(unseen, "MOST_PROBABILITIES", most)
    data = simulated()
    model = xl_logit.fit(data, "y")
    path = xlsx.edit(written(model, tmp_path), {"threshold": 0.35, "cost_fp": 10, "cost_fn": 30})
    cells, left = recalculate(path, engine), data.y == 1

    def cost(probability, threshold):
        flagged = probability >= threshold
        return 10 * (flagged & ~left).sum() + 30 * (~flagged & left).sum()

    folds = model.out_of_fold.probability
    assert cells["unseen_true_positives"] == (left & (folds >= 0.35)).sum()
    assert cells["unseen_cost_current"] == cost(folds, 0.35) != cost(model.probability, 0.35)
    assert cells["cost_current"] == cost(model.probability, 0.35)
    assert f"mistakes would then cost {cost(folds, 0.25):,}," in cells.text("Threshold")
    assert cells.beside("Summary", "No one")[-1] == 30 * left.sum()
    assert cells["plan_payoff"] == 30 * left.sum() - cost(folds, 0.35)


def test_gains_and_calibration_are_cross_validated(tmp_path):
    model = xl_logit.fit(customers(), formula=R["evaluation"]["formula"])
    cells, crossed = recalculate(written(model, tmp_path), "ironcalc"), model.cross_validated
    assert cells["gains_caught"] == close(crossed.gains.share_of_events.tolist())
    assert cells["calibration_expected"] == close(crossed.calibration.expected.tolist())
    assert cells["calibration_p"] == close(crossed.hosmer_lemeshow.p_value)
    assert cells["model_auc"] == close(model.auc)


@each_engine
def test_the_formulas_give_rs_figures_under_sampling_weights_and_clusters(tmp_path, engine):
    expected = R["sampled"]["both"]
    model = xl_logit.fit(
        R_FOLDER / "survey.csv", formula=expected["formula"], weights="wt", cluster="home"
    )
    cells = cross_check(written(model, tmp_path, threshold=0.5, cost_fp=1, cost_fn=3), engine)
    assert cells["true_positives"] == close(expected["caught"])
    assert cells["model_auc"] == close(expected["auc"])
    assert cells["auc_low"] == close(expected["auc"] - 1.959964 * expected["auc_std_error"])
    assert cells["brier_score"] == close(expected["brier"])
    assert "Wald tests" in cells.text("Model")


@each_engine
def test_the_formulas_give_rs_figures_at_a_population_rate(tmp_path, engine):
    expected = R["oversampled"]
    model = xl_logit.fit(customers(), formula=expected["formula"], population_rate=expected["rate"])
    path = written(model, tmp_path, threshold=expected["rate"], cost_fp=2, cost_fn=50)
    cells = cross_check(path, engine)
    assert cells["b_Intercept"] == close(expected["coefficient"]["Intercept"])
    assert cells["model_precision"] == close(expected["precision"])
    assert cells["cost_current"] == close(expected["cost_at_2_and_50"])
    assert sum(cells[name] for name in COUNTS) == close(600)


def test_the_summary_leads_with_a_column_that_supplies_the_auc(tmp_path):
    data = simulated(0, 400)
    data["score"] = np.random.RandomState(9).randn(400) + 2.8 * data.y
    cells = xlsx.read(written(xl_logit.fit(data, "y"), tmp_path))
    assert "score supplies nearly all of the AUC" in cells.text("Summary")


@pytest.mark.parametrize("kind", ["sampled", "oversampled"])
def test_score_judges_rows_by_the_models_way_of_sampling(tmp_path, kind):
    model, (rows, _) = model_of(kind), KINDS[kind]()
    check = read_and_score(written(model, tmp_path), rows, Stakes(), Reading()).check
    assert check.auc_interval.std_error == close(model.in_sample.auc_interval.std_error)
    assert check.gains.lift == close(model.in_sample.gains.lift)


def test_score_reweights_only_rows_that_look_oversampled(tmp_path):
    path, (rows, _) = written(model_of("oversampled"), tmp_path), KINDS["oversampled"]()
    natural = rows.drop(rows.index[rows.left == "Yes"][5:])
    assert read_and_score(path, natural, Stakes(), Reading()).check.confusion().events == 5
    said = scoring_sentences(read_and_score(path, rows, Stakes(), Reading()))
    assert any("population's event rate of 2.0%" in sentence for sentence in said)
