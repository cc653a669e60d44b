"""The report's sheet Odds ratios."""

from xl_logit.explain.figures import confidence_text
from xl_logit.explain.odds import explain_crossing
from xl_logit.explain.sampling import kind_of_limits
from xl_logit.model.findings import Findings
from xl_logit.workbooks.kit import Area, Book, Page, styles
from xl_logit.workbooks.odds_ratios import forest
from xl_logit.workbooks.odds_ratios.average_effects import write_average_effects
from xl_logit.workbooks.odds_ratios.coefficients import write_coefficients
from xl_logit.workbooks.odds_ratios.crude import write_crude_and_adjusted
from xl_logit.workbooks.odds_ratios.fitted_effects import fitted_effects, strongest_first
from xl_logit.workbooks.odds_ratios.sheet import Confidence, start_odds_ratios, write_effects
from xl_logit.workbooks.prediction.choices import Choices
from xl_logit.workbooks.prediction.model_cells import ModelCells
from xl_logit.workbooks.report.fit_check import NOTICE

_MOST_CROSSINGS = 8
# Of odds ratios, on a printed page that holds the next tables too.
_MOST_ROWS_WITH_AVERAGES, _MOST_ROWS_WITH_COEFFICIENTS = 10, 6


def write_odds_ratios(
    book: Book, model: ModelCells, findings: Findings, choices: Choices
) -> tuple[Confidence, Area]:
    """Returns the cells of the confidence level and of the coefficients."""
    level = choices.confidence or findings.confidence
    page, workings, confidence = start_odds_ratios(book, model, level)
    page.text(NOTICE, styles.STRONG.but(colour=styles.ORANGE))
    effects = fitted_effects(
        workings, findings, strongest_first(findings, findings.odds_ratios), choices.steps
    )
    if effects:
        write_effects(page, workings, model, effects, confidence.z, choices.steps)
        _explain_table(page, findings)
    if len(effects) > _MOST_ROWS_WITH_AVERAGES:
        page.page_break()
    write_crude_and_adjusted(page, findings)
    if len(effects) > _MOST_ROWS_WITH_AVERAGES and len(findings.predictors) > 1:
        page.page_break()
    write_average_effects(page, findings, confidence.z)
    if len(effects) > _MOST_ROWS_WITH_COEFFICIENTS:
        page.page_break()
    page.heading("Coefficients")
    page.note(
        "The terms of the equation, on the log-odds scale. Every probability in this workbook is "
        "worked out from them. Figures in italics come from Python, and no edit changes them."
    )
    return confidence, write_coefficients(
        page, findings.estimates, confidence.z, fitted_confidence=findings.confidence, term_span=2
    )


def _explain_table(page: Page, findings: Findings) -> None:
    kinds = {ratio.estimate.intervals for ratio in findings.odds_ratios}
    notes = ["The strongest predictors come first. Grey points have limits that include 1."]
    if "wald" in kinds:
        notes.append("Limits are Wald's.")
    if "robust" in kinds:
        notes.append(f"Limits are Wald's, from {kind_of_limits(findings)} standard errors.")
    if "profile" in kinds:
        level = confidence_text(findings.confidence)
        notes.append(f"Limits in italics are profile limits, fixed at {level}.")
    notes.append(f"The plot stops at {1 / forest.WIDEST_RATIO} and {forest.WIDEST_RATIO:,}.")
    page.note(" ".join(notes))
    for crossing in findings.crossings[:_MOST_CROSSINGS]:
        page.text(explain_crossing(crossing), styles.CALLOUT.as_fixed())
