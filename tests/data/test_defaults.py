"""What happens to outcomes, predictors, blanks and weights when the user says little."""

import numpy as np
import pandas as pd
import pytest

import xl_logit
from tests.support.models import assert_same_model, close, message, simulated

DATA = simulated()
RANDOM = np.random.RandomState(1)


def labelled(no, yes):
    return DATA.assign(y=DATA.y.map({0: no, 1: yes}))


def with_cell(column, row, value, data=DATA):
    changed = data.astype({column: object})
    changed.loc[row, column] = value
    return changed


@pytest.mark.parametrize(
    ("no", "yes", "event"),
    [
        (0, 1, "1"),
        (0.0, 1.0, "1"),
        ("0.0", "1.0", "1.0"),
        (False, True, "TRUE"),
        ("false", "True", "True"),
        ("NO", "yes", "yes"),
        ("n", "Y", "Y"),
    ],
)
def test_the_event_is_one_true_or_yes_and_is_named(no, yes, event):
    model = xl_logit.fit(labelled(no, yes), "y")
    assert_same_model(model, xl_logit.fit(DATA, "y"))
    assert model.event == event
    assert f"predicts y = {event} " in model.summary()


def test_spellings_of_yes_in_one_column_are_one_answer_and_na_is_none():
    data = labelled("No", "Yes")
    data.loc[:99, "y"] = data.y.map({"No": "n", "Yes": "TRUE"})
    data.loc[199, "y"] = "NA"
    model = xl_logit.fit(data, "y")
    assert model.rows_dropped == 1
    assert model.coefficients.to_dict() == close(
        xl_logit.fit(DATA[:199], "y").coefficients.to_dict()
    )


@pytest.mark.parametrize(
    ("no", "yes", "event"), [("good", "bad", "BAD"), (1, 2, 2), (1, 0, "0"), ("Yes", "No", False)]
)
def test_any_value_can_be_named_as_the_event(no, yes, event):
    assert_same_model(xl_logit.fit(labelled(no, yes), "y", event=event), xl_logit.fit(DATA, "y"))


def test_what_is_said_of_outcomes(snapshot):
    assert {
        "good and bad": message(labelled("good", "bad"), "y"),
        "1 and 2": message(labelled(1, 2), "y"),
        "unknown event": message(labelled("good", "bad"), "y", event="poor"),
        "one value": message(DATA.assign(y=1), "y"),
        "ticks and blanks": message(labelled(None, "x"), "y"),
        "three values": message(with_cell("y", 7, "maybe"), "y"),
        "a quantity": message(DATA, "x"),
        "an error cell": message(with_cell("y", 7, "#REF!"), "y"),
        "not named": message(DATA),
        "misspelt": message(DATA.rename(columns={"y": "churned"}), "churn"),
    } == snapshot


def test_ids_free_text_dates_and_constants_are_left_out_and_named(snapshot):
    extra = DATA.assign(
        reference=[f"C-{n}" for n in RANDOM.permutation(200)],
        row=RANDOM.permutation(200) + 1000,
        CustomerID=RANDOM.choice(10**6, 200, replace=False),
        invoice_no=[f"C{n}" if n % 9 == 0 else n for n in range(5000, 5200)],
        comment=[f"called about bill number {n % 120} again" for n in range(200)],
        joined=pd.date_range("2024-01-01", periods=200),
        billed=["31/01/2024", "29/02/2024"] * 100,
        stamp=[20240131, 20240229] * 100,
        start_date=RANDOM.randint(44000, 45000, 200),
        country="UK",
        version=3,
        spare=None,
    )
    model = xl_logit.fit(extra, "y")
    assert_same_model(model, xl_logit.fit(DATA, "y"))
    assert model.notes == snapshot


def test_uniqueness_alone_never_excludes_a_number():
    data = DATA.assign(income=np.sort(RANDOM.choice(90_000, 200, replace=False)) + 10_000)
    assert "income" in xl_logit.fit(data, "y").coefficients


def test_a_column_that_is_named_is_used_whatever_it_looks_like():
    assert "row" in xl_logit.fit(DATA.assign(row=range(200)), "y", ["row"]).coefficients


def test_codes_and_near_duplicate_labels_get_a_note(snapshot):
    data = with_cell("plan", slice(0, 9), "Basic.").assign(
        dialling=RANDOM.choice([408, 415, 510], 200),
        store_code=RANDOM.randint(1, 9, 200),
        children=RANDOM.choice(["0", "1", "2", "3+"], 200),
        calls=RANDOM.randint(0, 6, 200),
    )
    assert [note for note in xl_logit.fit(data, "y").notes if "Taken alone" not in note] == snapshot


LEAKS = {
    "blank for stayers": np.where(DATA.y, RANDOM.choice(["Price", "Service"], 200), None),
    "blank for stayers and some leavers": np.where(DATA.y & (DATA.index % 4 > 0), "Price", None),
    "a level for stayers": np.where(DATA.y, RANDOM.choice(["Price", "Service"], 200), "None"),
    "a copy with slips": np.where(DATA.index < 3, 1 - DATA.y, DATA.y),
    "an amount": DATA.y * RANDOM.uniform(5, 50, 200),
}


@pytest.mark.parametrize("name", LEAKS)
@pytest.mark.parametrize("copies", [1, 20])
def test_a_column_that_gives_the_outcome_away_stops_the_fit(name, copies):
    data = pd.concat([DATA.assign(reason=LEAKS[name])] * copies)
    assert message(data, "y").startswith("Column 'reason' is likely leakage")
    assert "reason" not in xl_logit.fit(data, "y", exclude="reason").predictors
    assert "reason" in xl_logit.fit(data, "y", "x,reason", missing="keep").predictors


def test_the_commonest_level_is_the_reference_and_the_first_seen_on_a_tie():
    assert xl_logit.fit(DATA, "y").predictors["plan"].levels[0] == "Basic"
    tied = DATA.assign(plan=["Z", "M", "A", "A", "M"] * 40)
    assert xl_logit.fit(tied, "y").predictors["plan"].levels == ("M", "A", "Z")


@pytest.mark.parametrize("reference", [{"plan": "gold"}, "plan=Gold", ["PLAN=Gold"]])
def test_a_reference_level_can_be_chosen(reference):
    assert (
        xl_logit.fit(DATA, "y", reference=reference).terms.note["plan[Gold]"] == "Reference level"
    )


def test_names_and_levels_may_hold_commas_and_equals_signs():
    data = DATA.rename(columns={"x": "spend, net"}).replace("Gold", "a=b, >=10")
    model = xl_logit.fit(data, "y", "spend, net,plan", reference="plan=a=b, >=10")
    assert list(model.terms.index[1:3]) == ["spend, net", "plan[a=b, >=10]"]


def test_incomplete_rows_are_dropped_and_counted_by_column():
    model = xl_logit.fit(with_cell("plan", [1, 2], " ", with_cell("x", [0, 1, 3], "n/a")), "y")
    assert model.coefficients.to_dict() == close(xl_logit.fit(DATA[4:], "y").coefficients.to_dict())
    assert model.notes == ["4 rows (2.0%) were dropped for blanks in x (3) and plan (2)."]
    assert not model.summary().startswith("Read this first")


@pytest.mark.parametrize("rows", [range(60), DATA.index[DATA.y == 1][:15]], ids=["large", "biased"])
def test_the_summary_leads_with_a_large_or_biased_loss(rows, snapshot):
    summary = xl_logit.fit(with_cell("x", list(rows), None), "y", missing="drop").summary()
    assert summary.split("\n\n")[0] == snapshot


@pytest.mark.parametrize("rows", [range(60), DATA.index[DATA.y == 1][:10]], ids=["large", "biased"])
def test_a_large_or_biased_loss_is_avoided_unless_the_predictors_are_named(rows):
    data = with_cell("x", list(rows), None)
    assert xl_logit.fit(data, "y").n == 200
    assert xl_logit.fit(data, "y", "x,plan").n == 200 - len(rows)
    assert xl_logit.fit(data, formula="y ~ x").n == 200 - len(rows)


def test_a_handful_of_blanks_beside_many_gets_no_term_of_its_own():
    model = xl_logit.fit(with_cell("plan", [199], None, with_cell("x", slice(0, 59), None)), "y")
    assert (model.n, model.method) == (199, "ml")


def test_kept_blanks_get_a_level_or_the_median_and_a_flag_in_fitting_and_scoring():
    data = with_cell("plan", slice(30, 59), None, with_cell("x", slice(0, 39), None))
    model = xl_logit.fit(data, "y", missing="keep")
    x = data.x.astype(float)
    by_hand = data.assign(x=x.fillna(x.median()), flag=x.isna() * 1, plan=data.plan.fillna("?"))
    assert model.rows_dropped == 0
    assert {"plan[(blank)]", f"x[(blank) = {x.median():g}]"} < set(model.coefficients.index)
    assert model.predict(data).tolist() == close(
        xl_logit.fit(by_hand, "y").predict(by_hand).tolist()
    )


def test_what_is_said_of_predictors_weights_and_options(snapshot):
    counts = DATA.assign(w=2, n=3)
    wide = pd.DataFrame({f"c{i}": RANDOM.randint(0, 150, 2000) for i in range(4)}).assign(
        y=[0, 1] * 1000
    )
    assert {
        "leakage by blanks": message(DATA.assign(reason=LEAKS["blank for stayers"]), "y"),
        "leakage by value": message(DATA.assign(refund=LEAKS["an amount"]), "y"),
        "blanks take one class": message(DATA.assign(r=LEAKS["blank for stayers"]), "y", "r"),
        "stray text": message(with_cell("x", [5, 9], "tbc"), "y"),
        "nothing usable": message(DATA[["y"]].assign(id=range(200)), "y"),
        "dates": message(DATA.assign(day=pd.Timestamp("2024-01-01")), "y", "day"),
        "unknown level": message(DATA, "y", reference="plan=Gould"),
        "reference of a number": message(DATA, "y", reference="x=50"),
        "reference without level": message(DATA, "y", reference="plan"),
        "fractional weight": message(
            with_cell("w", 3, 0.5, counts), "y", weights="w", weight_kind="counts"
        ),
        "negative weight": message(with_cell("w", 3, -1, counts), "y", weights="w"),
        "events over trials": message(with_cell("y", 3, 4, counts), "y", trials="n"),
        "two roles": message(counts, "y", weights="y"),
        "method": message(DATA, "y", method="bayes"),
        "confidence": message(DATA, "y", confidence=95),
        "predictors and formula": message(DATA, "y", "x", formula="y ~ x"),
        "holdout of nothing": message(DATA, "y", holdout="x>1000"),
        "holdout without value": message(DATA, "y", holdout="plan"),
        "too many levels": message(wide.assign(c=range(2000)), "y", "c", categorical="c"),
        "too many terms": message(wide, "y", categorical=list(wide.columns[:4])),
    } == snapshot


@pytest.mark.parametrize("rule", ["period=later", "day>=2024-05-30", "step>149"])
def test_held_out_rows_are_tested_and_never_fitted(rule):
    columns = {
        "period": ["earlier"] * 150 + ["later"] * 50,
        "day": pd.date_range("2024-01-01", periods=200),
        "step": range(200),
    }
    name = rule.split("=")[0].split(">")[0]
    model = xl_logit.fit(DATA.assign(**{name: columns[name]}), "y", holdout=rule)
    earlier = xl_logit.fit(DATA[:150], "y")
    assert_same_model(model, earlier)
    assert model.holdout.auc == xl_logit.auc(DATA.y[150:], earlier.predict(DATA[150:]))


def test_a_level_found_only_in_the_holdout_is_not_scored():
    data = with_cell("plan", [198, 199], "New").assign(test=DATA.index >= 150)
    model = xl_logit.fit(data, "y", holdout="test=TRUE")
    assert model.holdout.ranking.total == 48
    assert "2 of the held-out rows could not be scored" in " ".join(model.notes)


def test_a_later_edit_to_the_dataframe_does_not_reach_the_model():
    data = DATA.copy()
    model = xl_logit.fit(data, "y")
    data.loc[:99, "x"] = 0.0
    assert model.auc == xl_logit.fit(DATA, "y").auc


def test_the_callers_dataframe_is_left_as_it_was():
    data = DATA.assign(x=DATA.x.mask(DATA.index < 5))
    before = data.copy()
    xl_logit.fit(data, "y", missing="keep").summary()
    pd.testing.assert_frame_equal(data, before)


@pytest.mark.parametrize(
    ("header", "first", "noted"),
    [
        ("race", 1, True),
        ("MaritalStatus", 0, True),
        ("Pclass", 1, True),
        ("visits", 1, False),
        ("household_size", 1, False),
        ("ftv", 0, False),
    ],
)
def test_a_few_small_whole_numbers_are_noted_as_codes_unless_they_count(header, first, noted):
    notes = xl_logit.fit(DATA.assign(**{header: first + DATA.index % 3}), "y").notes
    assert any(note.startswith(f"{header} looks like codes") for note in notes) == noted
