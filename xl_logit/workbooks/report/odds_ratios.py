"""The report's sheet Odds ratios, with Coefficients or Tables behind it."""

from xl_logit.explain.figures import confidence_text
from xl_logit.explain.odds import explain_crossing
from xl_logit.explain.sampling import kind_of_limits
from xl_logit.explain.shapes import explain_rule
from xl_logit.explain.stepwise import flattery
from xl_logit.model.findings import Findings
from xl_logit.model.odds_ratios import OddsRatio
from xl_logit.workbooks.kit import Area, Book, Formula, Page, styles
from xl_logit.workbooks.labels import width_for
from xl_logit.workbooks.odds_ratios import forest
from xl_logit.workbooks.odds_ratios.average_effects import write_average_effects
from xl_logit.workbooks.odds_ratios.coefficients import write_coefficients
from xl_logit.workbooks.odds_ratios.crude import write_crude_and_adjusted
from xl_logit.workbooks.odds_ratios.fitted_effects import (
    at_telling_steps,
    fitted_effects,
    strongest_first,
)
from xl_logit.workbooks.odds_ratios.sheet import Confidence, start_odds_ratios, write_effects
from xl_logit.workbooks.odds_ratios.shrunk_effects import shrunk_effects
from xl_logit.workbooks.prediction.choices import Choices
from xl_logit.workbooks.prediction.fitted import lookups_of
from xl_logit.workbooks.prediction.model_cells import ModelCells
from xl_logit.workbooks.report.fit_check import NOTICE
from xl_logit.workbooks.report.tables import write_tables

_MOST_CROSSINGS = _MOST_PAIRS = 8
# Of odds ratios, on a printed page that holds the next table too.
_MOST_ROWS_WITH_OTHERS = 6
_COEFFICIENTS_WIDTHS = (26, *[10.5] * 7, 10, 10, 12)
_PLOT_NOTE = f"The plot stops at {1 / forest.WIDEST_RATIO} and {forest.WIDEST_RATIO:,}."
_SHRUNK_NOTE = (
    "The strongest predictors come first. The model was chosen and shrunk to predict well, so the "
    "limits are approximate and there are no p-values. A number's effect may bend: type any two "
    "values to compare. A level that is not listed has the same odds as the one under From. "
    + _PLOT_NOTE
)


def write_odds_ratios(
    book: Book, model: ModelCells, findings: Findings, choices: Choices
) -> tuple[Confidence, Area]:
    """Returns the cells of the confidence level and of the coefficients."""
    level, lookups = choices.confidence or findings.confidence, lookups_of(findings)
    page, workings, confidence = start_odds_ratios(
        book, model, level, from_to=bool(lookups), notice=NOTICE
    )
    page.gap(5)
    if lookups:
        ratios = strongest_first(findings, findings.odds_ratios)
        if effects := shrunk_effects(workings, findings, ratios):
            limits = "approx. limits"
            write_effects(page, workings, model, effects, confidence.z, {}, _SHRUNK_NOTE, limits)
        _write_pairs(page, findings)
        return confidence, write_tables(book, findings, lookups)
    ratios = strongest_first(findings, at_telling_steps(findings))
    if effects := fitted_effects(workings, findings, ratios, choices.steps):
        write_effects(page, workings, model, effects, confidence.z, choices.steps, _note(findings))
    for crossing in findings.crossings[:_MOST_CROSSINGS]:
        page.text(explain_crossing(crossing), styles.CALLOUT.as_fixed())
    return confidence, _write_coefficients(book, findings, ratios, confidence.z)


def _write_coefficients(
    book: Book, findings: Findings, ratios: list[OddsRatio], z: Formula
) -> Area:
    """On a sheet of their own, as the frozen header of Odds ratios would mislabel their columns."""
    names = width_for(findings.predictors, 20, 25)
    page = book.page("Coefficients", (names, *_COEFFICIENTS_WIDTHS))
    page.title(
        "Coefficients",
        "The terms of the equation, on the log-odds scale. Every probability in this workbook is "
        "worked out from them. Figures in italics come from Python, and no edit changes them. The "
        "confidence level is on Odds ratios.",
    )
    cells = write_coefficients(
        page, findings.estimates, z, fitted_confidence=findings.confidence, term_span=2
    )
    is_long = len(ratios) > _MOST_ROWS_WITH_OTHERS
    if is_long and len(findings.predictors) > 1:
        page.page_break()
    write_crude_and_adjusted(page, findings, ratios)
    if is_long:
        page.page_break()
    write_average_effects(page, findings, z)
    return cells


def _note(findings: Findings) -> str:
    kinds = {ratio.estimate.intervals for ratio in findings.odds_ratios}
    notes = ["The strongest predictors come first."]
    if "wald" in kinds:
        notes.append("Limits are Wald's.")
    if "robust" in kinds:
        notes.append(f"Limits are Wald's, from {kind_of_limits(findings)} standard errors.")
    if "profile" in kinds:
        level = confidence_text(findings.confidence)
        notes.append(f"Limits in italics are profile limits, fixed at {level}.")
    return " ".join([flattery(findings), *notes, _PLOT_NOTE]).strip()


def _write_pairs(page: Page, findings: Findings) -> None:
    if rules := findings.pair_rules:
        page.heading("The pairs that matter most")
        page.note("Each odds ratio above includes the average of its pairs. Tables lists them all.")
        for rule in rules[:_MOST_PAIRS]:
            page.text(explain_rule(rule), styles.TEXT.but(size=10).as_fixed())
