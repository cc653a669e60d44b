"""The formula, filled down a table in LibreOffice, gives what `score` gives."""

import re

import numpy as np
import pandas as pd
import pytest

import xl_logit
from tests.support.exports import (
    KINDS,
    assert_never_another,
    assert_same,
    awkward_loans,
    category_model,
    dated,
    fitted,
    fitted_to_shared,
    hostile_model,
    in_sheet,
    loans,
    misspelt,
)
from tests.support.needs import ROOT

EXCEL_2016 = (
    "ABS AND EXP FIND IF IFERROR INDEX INT ISERR ISNUMBER LEN LN LOOKUP LOWER MAX MID MIN NA NOT "
    "OR POWER ROUND ROW SQRT SUBSTITUTE SUMPRODUCT TRIM"
)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model_scores_as_in_score(kind):
    model, new = fitted(kind), awkward_loans().query("income != 1e200").reset_index(drop=True)
    found, expected = in_sheet(model, new), model.predict(new)
    assert_same(found, expected, new)
    assert set(re.findall(r"([A-Z.]{2,})\(", xl_logit.export(model, "excel"))) <= {
        *EXCEL_2016.split()
    }


def test_a_released_report_scores_as_it_did():
    report = ROOT / "tests" / "released" / "report_v1.xlsx"
    new = pd.read_csv(report.with_name("new.csv"))
    assert_same(in_sheet(report, new), xl_logit.score(report, new).Probability, new)


@pytest.mark.parametrize("kind", ["auto", "scorecard"])
@pytest.mark.parametrize("name", ["german", "telco", "credit_data"])
def test_real_data_fits_in_a_formula_and_scores_as_in_score(name, kind):
    model, new = fitted_to_shared(name, kind)
    assert_same(in_sheet(model, new), model.predict(new), new)


@pytest.mark.parametrize("pooled", [False, True])
@pytest.mark.parametrize(
    ("levels", "new"),
    [
        (["Gold", "Gold Plus", None], [" GOLD ", "gold  plus", "Silver", "Go", 5, None, "NA", "?"]),
        (["Gold", "Plus"], ["plus", None, " ", "null", "#REF!", "goldXplus"]),
        (["😀 a", "b 😀😀", "c", "d"], ["😀 A", "b 😀😀", "c", "d"]),
        (["AA", "Aa", "XX", "B", "C"], ["AA", "Aa", "XX"]),
        (["Yes", "No"], ["y", "NO", 1, 0, None]),
        (["007", "10", "A1"], [7, "007", 10, 11, "a1"]),
    ],
)
def test_a_label_finds_its_level(pooled, levels, new):
    model, new = category_model(levels, pooled=pooled), pd.DataFrame({"c": new}, dtype=object)
    assert_same(in_sheet(model, new), model.predict(new), new)


@pytest.mark.parametrize(
    "levels",
    [
        ["Gold", "Gold.", "fine", "Évry", "Straße", "οδός", "İzmir", "izmit", "m²", None],
        ["1", "2.5", "-3", "1000", "$5", "25%", "A1", "0"],
        ["Yes", "No", None],
        ["AA", "Aa", "b c", "D", "E"],
    ],
)
def test_no_spelling_gives_another_number(levels):
    model, new = category_model(levels, pooled=True), pd.DataFrame({"c": misspelt(levels, 600)})
    found = in_sheet(model, new)
    assert found.count() > 5
    assert_never_another(found, model.predict(new), new)


def test_stray_text_among_numbers_has_no_score():
    model = xl_logit.fit(loans(), "bad", ["income"], missing="keep")
    new = pd.DataFrame({"income": [30000, "NA", " ", "abc", "1-5", "#DIV/0!"]}, dtype=object)
    assert_same(in_sheet(model, new), model.predict(new), new)


def test_a_combination_that_was_never_seen_has_no_score():
    data = loans().query("not (plan == 'Zürich' and owner == 'No')")
    model, new = xl_logit.fit(data, formula="bad ~ plan * owner"), loans(2, 60)
    assert_same(in_sheet(model, new), model.predict(new), new)


@pytest.mark.parametrize(
    ("formula", "as_of"),
    [("opened", "2026-03-01"), ("opened", "seen"), ("I(seen - opened)", None)],
)
def test_days_are_counted_as_in_score(formula, as_of):
    model = xl_logit.fit(
        dated().dropna() if not as_of else dated(),
        formula=f"bad ~ {formula}",
        as_of=as_of,
        missing="keep",
    )
    new = dated(60)
    new.loc[::7, "seen"] = None
    assert_same(in_sheet(model, new, as_of=as_of), model.predict(new, as_of=as_of), new)


def test_hostile_names_and_labels_score_as_any_other():
    model, new = hostile_model()
    assert_same(in_sheet(model, new), model.predict(new), new)


def test_a_table_is_named_in_each_reference():
    formula = xl_logit.export(fitted("plain"), "excel", table="Loans")
    assert formula.count("[@") == formula.count("Loans[@") > 0


def test_a_model_too_long_for_a_cell_is_refused_with_a_remedy():
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(900, 70))).add_prefix("A long name for a column ")
    model = xl_logit.fit(data.assign(y=random.integers(0, 2, 900)), "y", list(data))
    with pytest.raises(xl_logit.LogitError, match=r"Excel allows 8,192\. Paste .* sheet Score"):
        xl_logit.export(model, "excel")
