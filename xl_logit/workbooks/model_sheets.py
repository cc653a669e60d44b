"""Adds a fitted model's sheets to a report: Odds ratios, What if and Score."""

from dataclasses import replace
from functools import partial

import numpy as np

from xl_logit.explain.figures import confidence_text
from xl_logit.explain.odds import explain_crossing
from xl_logit.model.findings import Findings
from xl_logit.model.odds_ratios import partners, transforms
from xl_logit.wording import listing
from xl_logit.workbooks.kit import Book, Page, styles
from xl_logit.workbooks.parts.choices import Choices
from xl_logit.workbooks.parts.effects import forest
from xl_logit.workbooks.parts.effects.average_effects import write_average_effects
from xl_logit.workbooks.parts.effects.coefficients import write_coefficients
from xl_logit.workbooks.parts.effects.fitted_effects import fitted_effects, strongest_first
from xl_logit.workbooks.parts.figures import short
from xl_logit.workbooks.parts.predicting.cases import fixed_sums
from xl_logit.workbooks.parts.predicting.model_cells import ModelCells, Predictor, write_lookup
from xl_logit.workbooks.parts.rows.fit_check import NOTICE
from xl_logit.workbooks.sheets.odds_ratios import start_odds_ratios, write_effects
from xl_logit.workbooks.sheets.score import write_score
from xl_logit.workbooks.sheets.what_if import write_what_if

_MOST_CROSSINGS = 8
# Of odds ratios, on a printed page that holds the next tables too.
_MOST_ROWS_WITH_AVERAGES, _MOST_ROWS_WITH_COEFFICIENTS = 10, 6


def write_model_sheets(book: Book, findings: Findings, threshold: float, choices: Choices) -> None:
    model = model_cells(findings, threshold)
    write_lookup(book, model)
    _write_odds_ratios(book, model, findings, choices)
    opening = choices.sweep_predictor or _most_telling(findings)
    write_what_if(book, model, replace(choices, sweep_predictor=opening))
    typical = [item.value_of(item.typical) for item in model.predictors]
    write_score(book, model, choices.new_rows or [list(findings.predictors), typical])


def model_cells(findings: Findings, threshold: float) -> ModelCells:
    outcome, equation = findings.outcome, findings.equation
    other = outcome.non_event if outcome.counted else f"{outcome.column} = {outcome.non_event}"
    parts = dict.fromkeys(part for term in equation.terms for part in term.parts if part.transform)
    partial_parts = [
        short(p.name) for p in parts if p.transform != "power" or p.power % 1 or p.power < 0
    ]
    model = ModelCells(
        equation,
        [_predictor(findings, name) for name in equation.inputs],
        outcome.description,
        other,
        partial(fixed_sums, equation),
        threshold,
    )
    if partial_parts:
        return replace(
            model, undefined=f"{listing(partial_parts, 'or', most=2)} is not defined for this value"
        )
    return model


def _predictor(findings: Findings, name: str) -> Predictor:
    encoding, summary = findings.equation.encoding, findings.predictors[name]
    column = encoding.inputs[name]
    partner = next(
        (list(encoding.inputs).index(other) + 1 for other in partners(encoding, name)), 0
    )
    if column.levels:
        return Predictor(column, 1, 1, len(column.levels), partner=partner)
    return Predictor(
        column,
        float(summary.typical),
        summary.minimum,
        summary.maximum,
        tuple(map(float, summary.stated_values)),
        whole=not np.any(findings.dataset.design.values[name] % 1 > 0),
        curved=transforms(encoding, name) != {None},
        partner=partner,
    )


def _most_telling(findings: Findings) -> str:
    """What the sweep opens on: the strongest number, and one that interacts if any does."""
    encoding = findings.equation.encoding
    return min(
        findings.predictor_tests,
        key=lambda name: (findings.predictors[name].discrete, not partners(encoding, name)),
    )


def _write_odds_ratios(book: Book, model: ModelCells, findings: Findings, choices: Choices) -> None:
    confidence = choices.confidence or findings.confidence
    page, workings = start_odds_ratios(book, model, confidence)
    page.text(NOTICE, styles.STRONG.but(colour=styles.ORANGE))
    effects = fitted_effects(
        workings, findings, strongest_first(findings, findings.odds_ratios), choices.steps
    )
    if effects:
        write_effects(page, workings, model, effects, confidence, choices.steps)
        _explain_table(page, findings)
    if len(effects) > _MOST_ROWS_WITH_AVERAGES:
        page.page_break()
    write_average_effects(page, findings, confidence)
    if len(effects) > _MOST_ROWS_WITH_COEFFICIENTS:
        page.page_break()
    page.heading("Coefficients")
    page.note(
        "The terms of the equation, on the log-odds scale. Every probability in this workbook is "
        "worked out from them. Figures in italics come from Python, and no edit changes them."
    )
    write_coefficients(
        page, findings.estimates, confidence, fitted_confidence=findings.confidence, term_span=2
    )


def _explain_table(page: Page, findings: Findings) -> None:
    kinds = {ratio.estimate.intervals for ratio in findings.odds_ratios}
    notes = ["The strongest predictors come first. Grey points have limits that include 1."]
    if "wald" in kinds:
        notes.append("Limits are Wald's.")
    if "robust" in kinds:
        notes.append("Limits are Wald's, from robust (HC0) standard errors.")
    if "profile" in kinds:
        level = confidence_text(findings.confidence)
        notes.append(f"Limits in italics are profile limits, fixed at {level}.")
    notes.append(f"The plot stops at {1 / forest.WIDEST_RATIO} and {forest.WIDEST_RATIO:,}.")
    page.note(" ".join(notes))
    for crossing in findings.crossings[:_MOST_CROSSINGS]:
        page.text(explain_crossing(crossing), styles.CALLOUT.as_fixed())
