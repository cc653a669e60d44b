"""The report: one workbook that explains a fitted model and lets its reader try things."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from xl_logit.data.selection import columns_in
from xl_logit.errors import DataError, LimitError, OptionError
from xl_logit.explain.anonymous import anonymous_notes
from xl_logit.explain.notes import plain_notes
from xl_logit.keywords import with_keywords
from xl_logit.limits import EXCEL_ROWS
from xl_logit.model.anonymous import AnonymousFindings
from xl_logit.model.campaign import Campaign
from xl_logit.model.card_figures import Scorecard
from xl_logit.model.findings import Findings
from xl_logit.model.stored import SHEET, StoredModel
from xl_logit.options import Names, Scaling, Stakes, taken
from xl_logit.output import check_destination, user_path
from xl_logit.wording import counted, elided, quote
from xl_logit.workbooks.evaluation.judged_rows import Decision
from xl_logit.workbooks.evaluation.sheets import write_evaluation
from xl_logit.workbooks.kit import Book
from xl_logit.workbooks.labels import trimmed
from xl_logit.workbooks.prediction.as_of import example_rows
from xl_logit.workbooks.prediction.choices import Choices
from xl_logit.workbooks.prediction.fitted import coded_model, most_telling
from xl_logit.workbooks.prediction.model_cells import write_lookup
from xl_logit.workbooks.prediction.score import write_score
from xl_logit.workbooks.prediction.what_if import write_what_if
from xl_logit.workbooks.report.campaign import write_campaign
from xl_logit.workbooks.report.data import write_data
from xl_logit.workbooks.report.drivers import write_drivers
from xl_logit.workbooks.report.fit_check import NOTICE
from xl_logit.workbooks.report.listed_rows import ListedRows
from xl_logit.workbooks.report.model import write_model
from xl_logit.workbooks.report.odds_ratios import write_odds_ratios
from xl_logit.workbooks.report.plan import worklists, write_plan
from xl_logit.workbooks.report.row_formulas import name_coefficients
from xl_logit.workbooks.report.rows import ReportRows, report_rows
from xl_logit.workbooks.report.scorecard import write_scorecard
from xl_logit.workbooks.report.stepped_rows import SteppedRows, Steps
from xl_logit.workbooks.report.summary import write_summary

TABS = (
    "Summary",
    "Drivers",
    "Scorecard",
    "Odds ratios",
    "Threshold",
    "Campaign",
    "Performance",
    "What if",
    "Score",
    "Coefficients",
    "Tables",
    "Model",
    "Data",
)
_HOLDS_THE_ROWS = (
    "This file holds the rows themselves, on the sheet Data. Share it only with people who may "
    "see them, or write a copy without them (--no-rows)."
)


@with_keywords(Stakes, Scaling)
def write_report(
    model: Findings,
    path: str | os.PathLike[str],
    *,
    keep: Names = (),
    no_rows: bool = False,
    force: bool = False,
    **stakes: Any,
) -> None:
    """Write the report whole or not at all. `keep` names more columns to copy to it.

    With `no_rows` it holds counts, and no row's values. An existing file is replaced only
    with `force`, and the data never.
    """
    path, source = user_path(path), model.dataset.table.source
    inputs = [source] if source else []
    scaling = taken(Scaling, stakes)
    decision = Decision.of(Stakes(**stakes))
    check_destination(path, force=force, inputs=inputs)
    if no_rows and not isinstance(model, AnonymousFindings):
        model = AnonymousFindings(model)
    build_report(model, decision, keep, scaling=scaling).save(path, force=force, inputs=inputs)


def build_report(
    model: Findings,
    decision: Decision,
    keep: Names = (),
    choices: Choices | None = None,
    *,
    scaling: Scaling | None = None,
) -> Book:
    """The report of `AnonymousFindings` has no rows."""
    choices = choices or Choices()
    kept = columns_in(keep, model.dataset.table)
    _check(model, kept)
    scorecard = Scorecard.of(model, scaling)
    campaign, rows = Campaign.of(model, decision), report_rows(model)
    judged = _judged(model, rows)
    book = Book(f"Predicting {model.outcome.description}", order=TABS)
    cells = write_lookup(book, coded_model(model), decision.cell)
    confidence, coefficients = write_odds_ratios(book, cells, model, choices)
    opening = choices.sweep_predictor or most_telling(model)
    write_what_if(book, cells, replace(choices, sweep_predictor=opening))
    card = scorecard.card if scorecard else None
    write_score(book, cells, choices.new_rows or example_rows(cells), card)
    name_coefficients(book, model.equation, coefficients)
    if isinstance(model, AnonymousFindings):
        steps = Steps(campaign, decision)
        judged = stepped = SteppedRows.of(judged, steps)
        data, workings = None, stepped.write_counts(book, decision.cell)
        lists, notes, about = steps.worklists(), anonymous_notes(model), stepped.steps_note
    else:
        data = write_data(book, model, rows, kept, decision.cell)
        workings = data.workings
        lists, notes, about = worklists(campaign), plain_notes(model), _HOLDS_THE_ROWS
    evaluation = write_evaluation(book, judged, decision, confidence.level)
    write_model(book, model, data, workings)
    if scorecard:
        write_scorecard(book, scorecard, decision.cell)
    write_drivers(book, model)
    plan = write_plan(book, campaign, lists, evaluation)
    write_campaign(book, campaign, judged, plan)
    write_summary(book, campaign, judged, evaluation, plan, notes, about)
    stored = StoredModel.of(model, card.scaling if card else None)
    book.sheet(SHEET, hidden=True).fill(1, 1, stored.to_cells())
    return book


def _check(model: Findings, kept: Sequence[str]) -> None:
    anonymous = isinstance(model, AnonymousFindings)
    if anonymous and kept:
        raise OptionError(
            "A report with no rows has nowhere to keep columns. Ask for one or the other."
        )
    if model.shrunk and not model.equation.inputs:
        raise DataError(
            f"No column helps to predict {quote(model.outcome.description)} more than chance "
            "would, so there is no model to report. Add other columns, or more rows."
        )
    if not model.equation.inputs:
        raise OptionError("The model has no predictors, so a report has nothing to show. Add one.")
    rows = len(model.dataset.cases) + len(model.held_out or ())
    if rows >= EXCEL_ROWS and not anonymous:
        raise LimitError(
            f"The report would list {rows:,} rows, and a sheet holds {EXCEL_ROWS - 1:,}. Use a "
            "sample of the data, or leave the rows out (--no-rows)."
        )
    if model.holdout and not model.holdout.has_both_outcomes:
        raise DataError(
            "The held-out rows that can be scored do not include both events and non-events, so "
            "they cannot test the model.",
            "Choose another holdout {holdout}.",
        )


def _judged(model: Findings, rows: ReportRows) -> ListedRows:
    outcome, rule, held = model.outcome, model.dataset.holdout, model.held_out
    which = f"the {counted(model.n, 'case')} that the model was fitted to"
    if rule and held:
        size = counted(held.observed.total, "held-out case")
        which = f"only the {size} ({quote(rule.description)}), which the model was not fitted to"
    if model.population.sampling_weights is not None:
        which += ", weighted to the population"
    judged = model.holdout or model.in_sample
    event = "" if outcome.counted else f" An event is {quote(outcome.description)}."
    return ListedRows(
        rows.actual,
        rows.probability,
        rows.weights,
        rows.held_out,
        trimmed(outcome.event),
        trimmed(outcome.non_event),
        f"These figures use {which}.{event}",
        NOTICE,
        None if held else model.cross_validated,
        judged if judged.drawn else None,
        elided(outcome.description, 30),
    )
