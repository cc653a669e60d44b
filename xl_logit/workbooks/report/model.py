"""The sheet Model: the statistics of the fit, for the analyst who must defend it."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from xl_logit.explain.figures import UNDEFINED, confidence_text
from xl_logit.explain.notes import technical_notes
from xl_logit.explain.quality import explain_validation
from xl_logit.explain.sampling import kind_of_test
from xl_logit.explain.statistics import AUC, BRIER, FIT, JUDGED_ON, R_SQUARED, by_label
from xl_logit.model.findings import Findings
from xl_logit.model.importance import EffectTest
from xl_logit.model.performance import Performance
from xl_logit.workbooks.kit import Book, Page, SheetColumn, Style, Styled, styles
from xl_logit.workbooks.labels import short, width_for
from xl_logit.workbooks.prediction.fitted import lookups_of
from xl_logit.workbooks.report.fit_check import write_fit_check, write_verdict
from xl_logit.workbooks.report.model_choices import write_choices
from xl_logit.workbooks.report.rows import DataCells

MOST_INFLUENTIAL = 10
_MOST_TESTS_ON_ONE_PAGE = 24
_METHODS = {"shrinkage": "Shrinkage", "ml": "Maximum likelihood", "firth": "Firth’s method"}


def write_model(book: Book, model: Findings, data: DataCells | None, workings: Page) -> None:
    """Without `data`, the report has no rows."""
    listed = [item.effect.name for item in model.effect_tests] or list(model.predictors)
    names = width_for(listed, 44, 64)
    page = book.page("Model", [names, 19, 14, 16, 16, 20], landscape=False)
    page.title(
        "The model in detail",
        "Figures in italics were computed in Python when the model was fitted, and do not change.",
    )
    write_verdict(page)
    _write_fit(page, model)
    _write_validation(page, model)
    if lookups := lookups_of(model):
        write_choices(page, model, lookups.tables)
    else:
        _write_tests(page, model)
    if len(listed) <= _MOST_TESTS_ON_ONE_PAGE:
        page.fit_one_page()
    else:
        page.page_break()
    if remarks := technical_notes(model):
        page.heading("Terms to read with care")
        for remark in remarks:
            page.text(remark, styles.TEXT.but(size=10))
    if data:
        _write_influence(page, model)
    write_fit_check(page, data, workings, label_span=3)


def _fixed(style: Style) -> Style:
    return style.as_fixed().but(shrink=True)


def _shown(value: Any) -> Any:
    return UNDEFINED if isinstance(value, float) and not math.isfinite(value) else value


def _column(header: str, values: Iterable[Any], style: Style) -> SheetColumn:
    return SheetColumn(header, list(map(_shown, values)), _fixed(style))


def _write_fit(page: Page, model: Findings) -> None:
    page.heading("Fit")
    fit, test, count, size = model.goodness, model.model_test, styles.COUNT, styles.DECIMAL_2
    sizes: list[tuple[str, Any, Style]] = [
        ("Method", _METHODS[model.method], styles.NUMBER),
        ("Cases fitted", fit.cases, count),
        ("Events", model.events, count),
        *_sampling(model),
        ("Rows dropped", model.rows_dropped, count),
        ("Terms estimated, with the intercept", fit.terms, count),
    ]
    tests = [
        ("Chi-square against no predictors", test.chi_square, size),
        ("Its degrees of freedom", test.degrees_of_freedom, count),
        ("Its p-value", test.p_value, styles.P_VALUE),
    ]
    measures = [
        (label, value, style)
        for listed, style in ((FIT, size), (R_SQUARED, styles.DECIMAL_3))
        for label, value in by_label(listed, model, "sheet").items()
        if not (model.shrunk and math.isnan(value))
    ]
    sizes += [] if model.shrunk else tests
    left, _, right = bands = page.split(2, 1, 3)
    for band, entries in [(left, sizes), (right, measures)]:
        labels = SheetColumn(
            "", [entry[0] for entry in entries], styles.TEXT, span=band.columns - 1
        )
        values = [Styled(_shown(value), _fixed(style)) for _, value, style in entries]
        band.table([labels, SheetColumn("", values)], header=False)
    page.resume(*bands)
    if model.shrunk:
        page.note(
            "The terms were chosen and shrunk on these same rows, which flatters the figures on "
            "the right. Tests, VIFs, AIC and BIC are not valid after that, and are left out."
        )


def _sampling(model: Findings) -> Iterator[tuple[str, Any, Style]]:
    cases = model.dataset.cases
    if cases.sampling_weights is not None:
        yield "Effective cases, given the sampling weights", cases.effective.total, styles.COUNT
    if cases.clusters is not None and cases.sampling:
        yield "Clusters", cases.sampling.size, styles.COUNT
    if (rate := model.options.population_rate) is not None:
        yield "Event rate in the population", rate, styles.PERCENT.but(format="0.0##%")


def _write_validation(page: Page, model: Findings) -> None:
    page.heading("How well it predicts")
    found = by_label(JUDGED_ON, model, "sheet")
    limit = f"{confidence_text(model.confidence)} limit"

    def column(header: str, read: Callable[[Performance], float], style: Style) -> SheetColumn:
        return _column(header, map(read, found.values()), style)

    columns = [
        SheetColumn("", list(found), styles.TEXT),
        column(AUC.label, AUC.of, styles.DECIMAL_3),
        column(f"Lower {limit}", lambda item: item.auc_interval.low, styles.DECIMAL_3),
        column(f"Upper {limit}", lambda item: item.auc_interval.high, styles.DECIMAL_3),
        column(BRIER.label, BRIER.of, styles.DECIMAL_4),
        column("Accuracy at 0.5", lambda item: item.confusion().accuracy, styles.PERCENT),
    ]
    page.table(columns)
    if model.cross_validated is None:
        page.note(explain_validation(model))


def _write_tests(page: Page, model: Findings) -> None:
    page.heading("What each predictor adds")
    tests = model.effect_tests
    columns = [
        SheetColumn("Predictor", [item.effect.name for item in tests], styles.TEXT),
        _column("Chi-square", (item.test.chi_square for item in tests), styles.DECIMAL_2),
        _column(
            "Degrees\nof freedom",
            (item.test.degrees_of_freedom for item in tests),
            styles.COUNT,
        ),
        _column("p-value", (item.test.p_value for item in tests), styles.P_VALUE),
        _column("VIF", (item.vif for item in tests), styles.DECIMAL_2),
        SheetColumn("", [_remark(model, item) for item in tests], styles.NOTE.but(indent=1)),
    ]
    page.table(columns)
    page.note(
        f"{kind_of_test(model)} tests, each against the model without that predictor. The variance "
        "inflation factor (VIF, generalised for a category) grows as a predictor overlaps with "
        "others, which makes its own odds ratio unsteady. Powers and interactions always overlap."
    )


def _remark(model: Findings, test: EffectTest) -> str | None:
    if not test.test.degrees_of_freedom:
        return "Repeats others"
    if (per_term := model.overlapping.get(test.effect.name)) is None:
        return None
    return f"Overlaps: {per_term:,.0f} a term" if test.terms > 1 else "Overlaps others"


def _write_influence(page: Page, model: Findings) -> None:
    page.heading("The most influential rows" + " (approximate)" * model.shrunk)
    influence, dataset, outcome = model.influence, model.dataset, model.outcome
    # A row with a term to itself has no distance, and decides that term alone.
    distances = np.nan_to_num(influence.cooks_distance, nan=np.inf)
    top = np.argsort(-distances, kind="stable")[:MOST_INFLUENTIAL]
    labels = [
        short(outcome.event if actual else outcome.non_event)
        for actual in dataset.cases.actual[top]
    ]
    numbers = dataset.table.row_numbers[dataset.cases.positions[top]]
    columns = [
        SheetColumn("Source row", numbers, styles.PLAIN.but(format="0", align="left")),
        SheetColumn("Outcome", labels, styles.TEXT, span=2),
        _column("Probability", model.probability[top], styles.DECIMAL_4),
        _column("Leverage", influence.leverage[top], styles.DECIMAL_4),
        _column("Cook’s distance", influence.cooks_distance[top], styles.DECIMAL_4),
    ]
    page.table(columns)
    page.note(
        "Cook’s distance is how far the coefficients would move without one case of that row. "
        "Check these rows for mistakes, above all if one is near 1 or far ahead of the rest."
    )
