"""`score` sets new rows beside those fitted, and stops on a broken feed but not on a segment."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import xl_logit
from tests.support import xlsx
from tests.support.needs import ROOT
from tests.support.validity import assert_opens_in_excel_2016
from xl_logit.model.stored import StoredModel


def customers(seed, rows=3000):
    """New customers have no bills yet, and the self-employed often give no ratio."""
    random = np.random.default_rng(seed)
    job = random.choice(["Office", "Trade", "Self"], rows, p=[0.5, 0.3, 0.2])
    months = random.integers(0, 60, rows)
    data = pd.DataFrame(
        {
            "job": job,
            "months": months,
            "billed": np.where(months, months * random.uniform(20, 90, rows), np.nan).round(2),
            "income": random.lognormal(10.6, 0.7, rows).round(),
            "used": random.uniform(0, 100, rows).round(1),
            "ratio": random.normal(35, 8, rows).round(1),
        }
    )
    data.loc[random.random(rows) < np.where(job == "Self", 0.6, 0.08), "ratio"] = np.nan
    risk = data.used / 40 - months / 30 + 1.5 * data.ratio.isna() + (job == "Self")
    risk -= np.log(data.income / 40_000) + 2
    return data.assign(y=random.binomial(1, expit(risk)))


FITTED, NEW = customers(0), customers(1, 6000).drop(columns="y")


@pytest.fixture(scope="module")
def model():
    return xl_logit.fit(FITTED, "y", missing="keep")


@pytest.fixture(scope="module")
def report(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.xlsx"
    xl_logit.write_report(model, path)
    return path


@pytest.fixture
def said(command, report):
    def score(new, *options, report=report):
        new.to_csv("new.csv", index=False)
        finished = command("score", report, "new.csv", "-o", "scored.xlsx", "--force", *options)
        return " ".join(str(finished.error or finished.output).split())

    return score


def stored(model):
    return json.loads("".join(cell[1:-1] for cell in StoredModel.of(model).to_cells()))


def test_the_index_is_that_of_the_stored_bands(said, model):
    new = NEW.assign(income=NEW.income * 1.4)
    assert re.search(r"income shows some shift \(index 0\.2\d\)", said(new))
    edges = [0, *stored(model)["monitoring"]["columns"]["income"]["edges"], np.inf]
    old, now = (pd.cut(d.income, edges, right=False).value_counts(True) for d in (FITTED, new))
    assert xlsx.read(Path("scored.xlsx")).beside("Stability", "income")[0] == pytest.approx(
        ((now - old) * np.log(now / old)).sum(), rel=1e-3
    )
    assert_opens_in_excel_2016(Path("scored.xlsx"))


def test_no_value_of_a_row_or_rare_label_is_stored_for_monitoring():
    random = np.random.default_rng(0)
    data = FITTED.assign(income=FITTED.income + random.random(3000))
    data.loc[[0, 1, 2, 3], ["job", "y"]] = [["Spy", 0], ["Spy", 1]] * 2
    text = json.dumps(stored(xl_logit.fit(data, "y", ["job", "income"]))["monitoring"])
    figures = np.array(re.findall(r"\d+\.?\d*", text), float)
    assert "Spy" not in text
    assert not np.isin(figures.round(2), data.income.round(2)).any()


@pytest.mark.parametrize("rows", [20, 40, 150, 6000])
def test_rows_like_those_fitted_show_no_shift_however_few(said, rows):
    assert " shows " not in said(NEW[:rows])
    assert "shift" not in said(NEW[-rows:]).replace("No predictor has shifted", "")


def test_a_shift_in_the_scores_is_told_by_the_share_of_high_ones(said, model):
    new = NEW[NEW.job == "Self"]
    found = re.search(r"a large shift .*?: (\d+)% are ([\d.]+)% or more, against (\d+)%", said(new))
    now, edge, before = (float(figure) / 100 for figure in found.groups())
    shares = [(model.predict(rows) >= edge).mean() for rows in (new, FITTED)]
    assert [now, before] == pytest.approx(shares, abs=0.0051)


def test_with_outcomes_the_auc_and_calibration_stand_beside_those_of_unseen_rows(said, model):
    later, expected = customers(2), model.cross_validated.auc
    assert re.search(f"cross-validation was {expected:.3f}, .* within chance", said(later))
    later.loc[:1500, "y"] = later.y[:1501].to_numpy()[::-1]
    assert "It ranks these rows clearly worse" in said(later)
    cells = xlsx.read(Path("scored.xlsx"))
    assert cells.beside("Summary", "Ranking (AUC)")[1] == pytest.approx(expected, rel=1e-5)
    assert cells.beside("Summary", "Event rate seen") == pytest.approx(
        [later.y.mean(), FITTED.y.mean()], rel=1e-4
    )
    assert_opens_in_excel_2016(Path("scored.xlsx"))


BREAKS = [
    *((name, None, "blank or unreadable in 100%") for name in NEW),
    ("income", 12, "12 times"),
    ("income", 1 / 12, "1/12 of"),
    ("income", 1 / 1000, "1/1,000 of"),
    ("income", 100, "100 times"),
    ("months", 1 / 12, "1/12 of"),
    ("used", 1 / 100, "1/100 of"),
    ("ratio", 1 / 100, "1/100 of"),
]


@pytest.mark.parametrize(("name", "factor", "words"), BREAKS)
def test_a_broken_column_stops_scoring_and_is_named(report, name, factor, words):
    new = NEW[:600].assign(**{name: NEW[name] * factor if factor else np.nan})
    with pytest.raises(xl_logit.LogitError, match=f"broken. Column '{name}' [^']*{words}[^']*$"):
        xl_logit.score(report, new)


def test_breaks_are_found_when_rounded_partial_together_or_within_a_segment(report):
    trade = NEW[NEW.job == "Trade"]
    for new, names in [
        (NEW.assign(income=(NEW.income / 12).round()), ["income"]),
        (NEW.assign(income=(NEW.income / 1000).round()), ["income"]),
        (NEW.assign(income=0), ["income"]),
        (NEW.assign(income=NEW.income[:2000]), ["income"]),
        (NEW.assign(used=NEW.used.astype(str) + "%"), ["used"]),
        (NEW.assign(income=NEW.income * 100, billed=NEW.billed * 100), ["billed", "income"]),
        (NEW.assign(ratio=np.nan, billed=np.nan), ["billed", "ratio"]),
        (trade.assign(ratio=np.nan), ["ratio"]),
        (trade.assign(income=trade.income / 1000), ["income"]),
    ]:
        with pytest.raises(xl_logit.LogitError) as stop:
            xl_logit.score(report, new)
        assert sorted(re.findall(r"Column '(\w+)'", str(stop.value))) == names


def test_nothing_is_written_until_drift_is_accepted_and_then_each_row_scores_as_alone(
    said, report, model
):
    new = NEW[:200].assign(ratio=np.nan)
    assert "--accept-drift" in said(new)
    assert not Path("scored.xlsx").exists()
    assert "may be broken, and its scores wrong. Column 'ratio'" in said(new, "--accept-drift")
    scored = xl_logit.score(report, new, accept_drift=True)
    assert scored.Probability.tolist() == [model.predict(new[at : at + 1])[at] for at in range(200)]


def test_a_small_file_is_warned_of_and_never_stopped(said):
    text = said(NEW[:50].assign(income=NEW.income / 100))
    assert "Scored 50 of 50 rows" in text
    assert "Column 'income' seems to be in other units" in text


def test_no_segment_of_real_customers_is_stopped_or_called_broken(said, model):
    probability = model.predict(NEW)
    segments = {
        "new customers": NEW.months == 0,
        "self-employed": NEW.job == "Self",
        "no ratio": NEW.ratio.isna(),
        "highest scores": probability > probability.quantile(0.9),
    }
    for name in ("months", "billed", "income", "used", "ratio"):
        segments[f"top of {name}"] = NEW[name] >= NEW[name].quantile(0.9)
        segments[f"bottom of {name}"] = NEW[name] <= NEW[name].quantile(0.1)
        segments[f"bottom twelfth of {name}"] = NEW[name] <= NEW[name].quantile(1 / 12)
    assert [name for name, rows in segments.items() if "broken" in said(NEW[rows])] == []


def test_blanks_that_the_fit_dropped_are_no_shift(said, tmp_path):
    report = tmp_path / "dropped.xlsx"
    xl_logit.write_report(xl_logit.fit(FITTED, "y", ["ratio", "job"]), report)
    assert "Every predictor is stable" in said(NEW, report=report)


def test_counted_rows_are_compared_by_their_counts(said, tmp_path):
    def counted(data):
        return data.value_counts(["job", "months", "y"]).reset_index()

    report = tmp_path / "counted.xlsx"
    xl_logit.write_report(xl_logit.fit(counted(FITTED), "y", weights="count"), report)
    for new in (NEW, counted(customers(3, 20_000))):
        assert "Every predictor is stable" in said(new, report=report)


def test_a_report_of_version_1_scores_anything_without_monitoring(said):
    new = pd.concat([pd.read_csv(ROOT / "tests/released/new.csv")] * 5)
    numbers = new.select_dtypes("number")
    text = said(new.assign(**numbers * 1000), report=ROOT / "tests/released/report_v1.xlsx")
    assert "Wrote" in text
    assert not re.search("broken|stab|shift", text)
