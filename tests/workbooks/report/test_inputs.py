"""Every formula of the report, in real engines: as written, with new inputs, and once sorted."""

from dataclasses import replace

import numpy as np
import openpyxl
import pytest

import xl_logit
from tests.support import libreoffice, xlsx
from tests.support.cross_check import cross_check
from tests.support.engines import each_desktop_engine, each_engine, recalculate
from tests.support.needs import EXAMPLES, require
from tests.support.reports import KINDS, customers, model_of
from tests.support.validity import assert_opens_in_excel_2016
from xl_logit.workbooks.evaluation.judged_rows import Decision
from xl_logit.workbooks.prediction.choices import Choices
from xl_logit.workbooks.report import band_edges
from xl_logit.workbooks.report.build import build_report

each_kind = pytest.mark.parametrize("kind", KINDS)
TYPED = {"threshold": 0.3, "cost_fp": 2.5, "cost_fn": 11, "other_threshold": 0.65}
CHANGED = Decision(**TYPED)


def write(path, model, decision=None, **options):
    build_report(model, decision or Decision(), **options).save(path)
    return path


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")

    def written(kind):
        path = folder / f"{kind}.xlsx"
        return path if path.exists() else write(path, model_of(kind))

    return written


def shuffled(path):
    """The typed cells of Data in another order. Its formulas look along their own rows only."""
    cells = xlsx.read(path)
    rows = np.random.default_rng(0).permutation(len(cells["actual"])) + 2
    last = max(column for sheet, _, column in cells.values if sheet == "Data")
    typed = [column for column in range(1, last + 1) if ("Data", 2, column) not in cells.formulas]
    source, *others = ([cells.values.get(("Data", row, at)) for row in rows] for at in typed)
    return {"Data!A2": source, "Data!F2": [list(row) for row in zip(*others, strict=True)]}


@each_engine
@each_kind
def test_every_formula_gives_pythons_value(report, kind, engine):
    cross_check(report(kind), engine)


@each_kind
@pytest.mark.parametrize("engine", ["libreoffice", "ironcalc"])
def test_every_formula_follows_new_inputs_and_ignores_sorting(report, tmp_path, kind, engine):
    path = report(kind)
    expected = write(tmp_path / "b.xlsx", model_of(kind), CHANGED, choices=Choices(confidence=0.9))
    typed = TYPED | {"confidence": 0.9}
    cross_check(xlsx.edit(path, typed, into=tmp_path), engine, expected=expected)
    resorted = xlsx.edit(path, typed | shuffled(path), into=tmp_path)
    cross_check(resorted, engine, expected=expected, skip=["Data"])


@pytest.mark.parametrize(
    "change",
    [{"threshold": 0}, {"threshold": 1}, {"other_threshold": 0.9}, {"cost_fp": 0}, {"cost_fn": 0}],
    ids=str,
)
def test_each_input_can_be_changed_alone_even_to_its_limit(tmp_path, change):
    path = write(tmp_path / "a.xlsx", model_of("churn"), CHANGED)
    expected = write(tmp_path / "b.xlsx", model_of("churn"), replace(CHANGED, **change))
    cross_check(xlsx.edit(path, change), "ironcalc", expected=expected)


@each_engine
def test_one_cost_alone_recommends_nothing(report, tmp_path, engine):
    path = report("churn")
    cross_check(xlsx.edit(path, {"cost_fp": 5}, into=tmp_path), engine, expected=path)


@pytest.mark.parametrize("engine", ["libreoffice", "ironcalc"])
def test_a_large_report_shares_bands_and_stays_exact(tmp_path, monkeypatch, engine):
    monkeypatch.setattr(band_edges, "MOST_SINGLE_BANDS", 100)
    model = xl_logit.fit(customers(1_500), formula="left ~ age + income + plan")
    cells = cross_check(write(tmp_path / "a.xlsx", model, CHANGED), engine)
    assert len(cells["rank_edges"]) < 800
    exact = xl_logit.auc(cells["actual"], cells["probability"])
    assert cells["model_auc"] == pytest.approx(exact, abs=1e-12)


@pytest.mark.parametrize(("kind", "engine"), [("plain", "libreoffice"), ("weighted", "ironcalc")])
def test_a_huge_report_has_few_bands_and_the_same_figures(tmp_path, monkeypatch, kind, engine):
    weights = "copies" if kind == "weighted" else None
    model = xl_logit.fit(customers(4_000), formula="left ~ age + income + plan", weights=weights)
    exact = xlsx.read(write(tmp_path / "exact.xlsx", model, CHANGED))
    monkeypatch.setattr(band_edges, "MOST_ROWS_TIMES_BANDS", 4_000 * 200)
    cells = cross_check(write(tmp_path / "few.xlsx", model, CHANGED), engine)
    assert len(cells["rank_edges"]) < 700
    for name in ("model_auc", "ks_statistic", "auc_low", "gains_lift", "cheapest_threshold"):
        assert cells[name] == pytest.approx(exact[name], rel=1e-10)


@each_desktop_engine
@pytest.mark.parametrize("kind", ["holdout", "awkward"])
def test_a_script_can_change_an_input_with_openpyxl(report, tmp_path, kind, engine):
    workbook = openpyxl.load_workbook(report(kind))
    [(sheet, cell)] = workbook.defined_names["threshold"].destinations
    workbook[sheet][cell] = 0.3
    workbook.save(tmp_path / "scripted.xlsx")
    expected = write(tmp_path / "expected.xlsx", model_of(kind), Decision(threshold=0.3))
    cross_check(tmp_path / "scripted.xlsx", engine, expected=expected)


def test_saving_again_in_libreoffice_is_not_taken_for_an_edit(report, tmp_path):
    require(libreoffice.installation(), "LibreOffice")
    resaved = libreoffice.export(report("ill_scaled"), tmp_path / "resaved.xlsx")
    assert recalculate(resaved)["fit_is_current"] == 1


@each_kind
def test_the_file_is_one_that_excel_2016_opens(report, kind):
    assert_opens_in_excel_2016(report(kind))


def test_the_example_report_is_one_that_excel_2016_opens(command, tmp_path):
    command("report", EXAMPLES / "customers.csv", "--outcome", "Churned", "-o", "report.xlsx")
    assert_opens_in_excel_2016(tmp_path / "report.xlsx")


@pytest.mark.parametrize(
    "edit",
    [
        lambda cells: {"Data!F2": cells["Data!F2"] + 1},
        lambda cells: {"Data!F2": "text"},
        lambda cells: {"Data!H2": {"Yes": "No", "No": "Yes"}[cells["Data!H2"]]},
        lambda cells: {f"Data!G{cells['Data!G1:G241'].index(cells['Levels!B2']) + 1}": "Typo"},
        lambda cells: {"Data!F242": [[30, "Gold", "No"]]},
        lambda cells: {"b_age": cells["b_age"] * 1.01},
    ],
    ids=["number", "text", "outcome", "mistyped reference level", "added row", "coefficient"],
)
def test_an_edit_tells_the_reader_to_refit(report, tmp_path, edit):
    path = report("firth")
    stored = xlsx.read(path)
    cells = recalculate(xlsx.edit(path, edit(stored), into=tmp_path), "ironcalc")
    for sheet in ("Summary", "Threshold", "Performance", "Model"):
        assert "run xl-logit report again" in cells.text(sheet)
        assert "run xl-logit report again" not in stored.text(sheet)
