"""A comparison of models as a table, a verdict and notes."""

import math
from collections.abc import Iterator
from typing import Any

from xl_logit.errors import LogitError
from xl_logit.explain.figures import p_value, rounded
from xl_logit.explain.layout import bullets, paragraph, text_table, under_headings
from xl_logit.explain.note import Note
from xl_logit.explain.record import plain_data
from xl_logit.model.comparison import Comparison, Contender
from xl_logit.remedies import Spelling, on_the_command_line
from xl_logit.wording import counted, listing, shortened

# By its key in JSON and in Python, each column's header in a worksheet.
COLUMNS = {
    "model": "Model",
    "terms": "Terms",
    "aic": "AIC",
    "bic": "BIC",
    "auc": "Unseen AUC",
    "brier": "Unseen Brier score",
    "auc_difference": "AUC less the best",
    "delong_p_value": "DeLong p-value",
    "nested": "Tested against",
    "chi_square": "Likelihood-ratio chi-square",
    "df": "df",
    "p_value": "p-value",
    "problem": "Note",
}
_LONGEST_NAME = 70
_NO_FOLDS = "It could not be tested on unseen rows."


def comparison_rows(
    comparison: Comparison, spelling: Spelling = on_the_command_line
) -> list[dict[str, Any]]:
    """A figure that is not valid is None."""
    rows = (
        {"problem": each.worded(spelling)} if isinstance(each, LogitError) else _figures(each)
        for each in comparison.entries.values()
    )
    return [
        plain_data(dict.fromkeys(COLUMNS) | {"model": name} | row)
        for name, row in zip(comparison.entries, rows, strict=True)
    ]


def comparison_record(comparison: Comparison) -> dict[str, Any]:
    first, best, preferred = comparison.fitted[0].findings, comparison.best, comparison.preferred
    return {
        "outcome": first.outcome.column,
        "event": first.event,
        "n": first.n,
        "events": first.events,
        "unseen": "holdout" if first.dataset.holdout else "cross_validated",
        "best": best and best.name,
        "preferred": preferred and preferred.name,
        "sentence": verdict(comparison),
        "notes": [note.text for note in comparison_notes(comparison)],
        "models": comparison_rows(comparison),
    }


def comparison_text(comparison: Comparison, width: int) -> str:
    rows = [["Model", "Terms", "AIC", "BIC", "Unseen AUC", "Brier", "Less the best", "DeLong p"]]
    problems, tests = [], []
    for row in comparison_rows(comparison):
        name = row["model"]
        figures = (("terms", 0), ("aic", 1), ("bic", 1), ("auc", 4), ("brier", 4))
        cells = ["" if row[key] is None else rounded(row[key], places) for key, places in figures]
        gap = ["best" if comparison.best and name == comparison.best.name else "", ""]
        if row["delong_p_value"] is not None:
            gap = [rounded(row["auc_difference"], 4), p_value(row["delong_p_value"])]
        rows.append([name, cells[0] or "not fitted", *cells[1:], *gap])
        if row["problem"]:
            problems.append(f"{name}: {row['problem']}")
        if row["p_value"] is not None:
            tests.append(
                f"{name}, against {row['nested']}: chi-square {rounded(row['chi_square'], 2)} on "
                f"{row['df']} df, p {_equals(row['p_value'])}."
            )
    return under_headings(
        {
            "Which to prefer": paragraph(verdict(comparison), width),
            "Models": [*text_table(rows, width), *bullets(problems, width)],
            "Likelihood-ratio tests of nested models": bullets(tests, width),
            "Notes": bullets([note.text for note in comparison_notes(comparison)], width),
        }
    )


def verdict(comparison: Comparison) -> str:
    best, chosen = comparison.best, comparison.preferred
    if best is None:
        return "No model could be tested on unseen rows, so none is to be preferred."
    if chosen is None:
        return f"Prefer none: even the best AUC on unseen rows, {best.auc:.3f}, could be chance."
    start = f"Prefer {_name(chosen)}:"
    if chosen is not best:
        return (
            f"{start} with {counted(chosen.terms, 'term')} it predicts unseen rows about as well "
            f"as {_name(best)} does with {best.terms:,} (AUC {_both(chosen, best)})"
            f"{', and fits clearly better' if chosen.terms > best.terms else ''}."
        )
    others = [each for each in comparison.fitted if each.gap]
    if not others:
        return f"{start} it is the only model that could be tested (unseen AUC {best.auc:.3f})."
    second = max(others, key=lambda each: each.auc)
    clear = second.gap is not None and second.gap.high < 0
    lead = "clearly better than" if clear else "a little better than"
    doubt = "" if clear else ", though that lead could be chance"
    if not clear and best.terms < second.terms:
        lead, doubt = "at least as well as", ", with fewer terms"
    elif not clear and best.nested == second.name and comparison.rejects(best.test):
        doubt = ", and fits clearly better"
    elif not clear and best.auc == second.auc:
        lead, doubt = "just as well as", ""
    aucs = _both(best, second)
    return f"{start} it predicts unseen rows {lead} {_name(second)} (AUC {aucs}){doubt}."


def comparison_notes(comparison: Comparison) -> Iterator[Note]:
    fitted = comparison.fitted
    first = fitted[0].findings
    rule = first.dataset.holdout
    where = f"on the rows with {rule.description}" if rule else "on the same folds"
    yield Note(
        f"Each model of {first.outcome.description} was fitted to the same "
        f"{counted(first.dataset.cases.rows, 'row')}, and tested {where}. A higher AUC is better, "
        "and a lower Brier score, AIC or BIC. Terms include the intercept."
    )
    if lost := comparison.rows_lost:
        yield Note(
            f"Some of the models cannot use {counted(lost, 'row')} with blanks, so none has them.",
            "To use them, keep blanks {missing:keep}.",
        )
    if (chosen := comparison.preferred) and (dominance := chosen.findings.dominance):
        yield Note(
            f"Nearly all of the preferred model's AUC comes from {listing(dominance.columns)}. "
            "Check that this was known before the outcome."
        )
    if first.inference.design_based:
        yield Note("Sampling weights and clusters rule out AIC, BIC and likelihood-ratio tests.")
        return
    if names := [_name(each) for each in fitted if each.findings.shrunk]:
        yield Note(f"Shrinkage leaves no valid AIC or BIC for {listing(names)}.")
    if names := [_name(each) for each in fitted if each.findings.options.model == "stepwise"]:
        yield Note(f"AIC chose the terms of {listing(names)}, so its AIC and BIC flatter it.")
    if names := [_name(each) for each in fitted if each.findings.fit.firth]:
        yield Note(
            f"Firth's method fitted {listing(names)}, which makes AIC and BIC rough. A test of "
            "such a model uses the penalised likelihood."
        )


def _figures(each: Contender) -> dict[str, Any]:
    goodness = each.findings.goodness
    row: dict[str, Any] = {"terms": each.terms, "aic": goodness.aic, "bic": goodness.bic}
    row |= {"auc": each.auc, "brier": each.brier, "nested": each.nested}
    if gap := each.gap:
        row |= {"auc_difference": gap.difference, "delong_p_value": gap.p_value}
    if test := each.test:
        row |= {"chi_square": test.chi_square, "df": test.degrees_of_freedom}
        row["p_value"] = test.p_value
    return row | ({"problem": _NO_FOLDS} if math.isnan(each.auc) else {})


def _name(each: Contender) -> str:
    is_kind = each.name == each.findings.options.model
    return f"the {each.name} model" if is_kind else f"'{shortened(each.name, _LONGEST_NAME)}'"


def _both(first: Contender, second: Contender) -> str:
    return f"{first.auc:.3f} against {second.auc:.3f}"


def _equals(p: float) -> str:
    text = p_value(p)
    return f"< {text[1:]}" if text.startswith("<") else f"= {text}"
