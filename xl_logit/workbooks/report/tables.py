"""The sheet Tables: a shrunk model as a table for each predictor, and a list of its pairs.

Each figure is a formula of the coefficients, which are on the hidden sheet Terms.
"""

import math
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from xl_logit.explain.odds import condition_text
from xl_logit.model.findings import Findings
from xl_logit.reading.cells import BLANK_LEVEL, POOLED_LEVEL
from xl_logit.terms.parts import Quantity
from xl_logit.terms.tables import LevelTable, NumberTable, Side
from xl_logit.wording import listing
from xl_logit.workbooks.kit import Area, Book, Formula, Page, SheetColumn, Styled, styles
from xl_logit.workbooks.labels import as_typed, short
from xl_logit.workbooks.prediction import scales
from xl_logit.workbooks.prediction.equation import weighted_coefficients
from xl_logit.workbooks.prediction.lookups import (
    INTERCEPT_NAME,
    LOWEST,
    PAIRS_NAME,
    Lookups,
    beside,
    number_rows,
)
from xl_logit.workbooks.report.fit_check import NOTICE, TABLE_SUMS

_TABLE, _GAP, _ACROSS = (19, 14, 14), 3, 3
_MOST_ROWS_WITH_THE_REST = 30
_NAME = styles.STRONG.but(size=12, colour=styles.NAVY)
_START = styles.NUMBER.but(align="left", shrink=True)
_LOG_ODDS = styles.NUMBER.but(format="+0.000;-0.000;0")
_SLOPE = styles.NUMBER.but(format="+0.0000;-0.0000;0", shrink=True)
_CONDITION = styles.TEXT.but(size=10)


def write_tables(book: Book, model: Findings, lookups: Lookups) -> Area:
    """Returns the cells of the coefficients."""
    terms = Page(book.sheet("Terms", hidden=True))
    listed = [
        SheetColumn("Term", tuple(term.name for term in model.equation.terms), width=60),
        SheetColumn("Coefficient", model.equation.coefficients, name="coefficients"),
    ]
    coefficients = terms.table(listed, ruled=False)["coefficients"]

    page = book.page("Tables", [*_TABLE, *(_GAP, *_TABLE) * (_ACROSS - 1)])
    page.title("The model as tables", _how_to_read(model, lookups))
    page.text(NOTICE, styles.STRONG.but(colour=styles.ORANGE))
    start = weighted_coefficients([(0, 1)], lookups.tables.intercept)
    look = _LOG_ODDS.but(bold=True)
    figures = [page.field("Start from", start, look, name=INTERCEPT_NAME, label_style=_NAME)]
    page.gap()
    sizes = {name: len(lookups.tables.predictors[name].log_odds) for name in model.strongest_first}
    long = [name for name, size in sizes.items() if size > _MOST_ROWS_WITH_THE_REST]
    figures += _write_side_by_side(page, lookups, [name for name in sizes if name not in long])
    if lookups.tables.rules:
        figures.append(_write_pairs(page, model, lookups))
    if long:
        page.heading("The long tables")
        figures += _write_side_by_side(page, lookups, long)
    _write_sums(terms, coefficients, figures)
    return coefficients


def _how_to_read(model: Findings, lookups: Lookups) -> str:
    tables = lookups.tables.predictors.values()
    pairs = ", and of each pair that applies" if lookups.tables.rules else ""
    sentences = [
        f"Add the log-odds from each table{pairs}. The probability of "
        f"{short(model.outcome.description)} is 1/(1+EXP(-total))."
    ]
    if any(isinstance(table, NumberTable) for table in tables):
        sentences.append(
            "For a number, take the last From that it reaches, and add the slope for each unit "
            "beyond that."
        )
    if any(POOLED_LEVEL in table.read.levels for table in tables):
        sentences.append(f"A label that is not listed counts as {POOLED_LEVEL}.")
    return " ".join(sentences)


def _write_side_by_side(page: Page, lookups: Lookups, columns: Sequence[str]) -> list[Area]:
    """Each table goes in the band that has least so far. Returns the cells of their figures."""
    bands, figures = page.split(*(len(_TABLE), 1) * _ACROSS)[::2], []
    for column in columns:
        band, table = min(bands, key=attrgetter("row")), lookups.tables.predictors[column]
        band.text(short(column), _NAME)
        if isinstance(table, LevelTable):
            figures.append(_write_levels(band, lookups, table))
        else:
            figures += _write_numbers(band, lookups, table)
        band.gap()
    page.resume(*bands)
    return figures


def _write_levels(page: Page, lookups: Lookups, table: LevelTable) -> Area:
    read, terms = table.read, lookups.equation.terms
    places = {terms[at].parts[0].reading.levels[0]: at for at in lookups.own_terms(read.name)}
    log_odds = [
        weighted_coefficients([(places[level], 1)], value)
        for level, value in zip(read.levels, table.log_odds.tolist(), strict=True)
    ]
    name, labels = lookups.names[read.name], list(map(as_typed, read.levels))
    columns = [
        SheetColumn("Level", labels, styles.TEXT, name=beside(name, "labels"), span=2),
        SheetColumn("Log-odds", log_odds, _LOG_ODDS, "log_odds", beside(name, "figures")),
    ]
    written = page.table(columns)
    page.sheet.book.define(name, written.body)
    return written["log_odds"]


def _write_numbers(page: Page, lookups: Lookups, table: NumberTable) -> list[Area]:
    read, rows = table.read, number_rows(table)
    parts = {at: lookups.equation.terms[at].parts[0] for at in lookups.own_terms(read.name)}
    pieces = {at: part for at, part in parts.items() if isinstance(part, Quantity)}

    def height(number: float, value: float) -> Formula:
        cell = np.array([number])
        return weighted_coefficients(
            ((at, part.values(cell, read)[0]) for at, part in parts.items()), value
        )

    def slope(number: float, value: float) -> Formula:
        cell = np.array([number])
        return weighted_coefficients(
            ((at, float(np.max(part.slope(cell)))) for at, part in pieces.items()), value
        )

    lowest = _START.but(format='"Lowest";"Lowest"')
    starts: list[Any] = [Styled(at, lowest if at == LOWEST else None) for at in rows[:, 0].tolist()]
    heights: list[Any] = list(map(height, rows[:, 0], rows[:, 1]))
    slopes: list[Any] = list(map(slope, rows[:, 0], rows[:, 2]))
    if not math.isnan(table.blank):
        starts.append(BLANK_LEVEL)
        heights.append(
            Styled(height(math.nan, table.blank), name=beside(lookups.names[read.name], "blank"))
        )
        slopes.append(None)
    columns = [
        SheetColumn("From", starts, _START),
        SheetColumn("Log-odds there", heights, _LOG_ODDS, key="log_odds"),
        SheetColumn("Slope", slopes, _SLOPE, key="slopes"),
    ]
    written = page.table(columns)
    page.sheet.book.define(lookups.names[read.name], written.body[: len(rows)])
    scales.reformat(page, written["slopes"], "AND({0}<>0,ABS({0})<0.001)", "+0.00E+00;-0.00E+00")
    return [written["log_odds"], written["slopes"][: len(rows)]]


def _write_pairs(page: Page, model: Findings, lookups: Lookups) -> Area:
    page.heading("Pairs")
    page.note("A case that meets both conditions gets these log-odds too. It may meet several.")
    rules, cases = lookups.tables.rules, model.dataset.cases.observed
    log_odds = [
        weighted_coefficients([(lookups.terms_of(rule)[0], 1)], rule.log_odds) for rule in rules
    ]
    factors = Formula(f"EXP([@{PAIRS_NAME}])", np.exp([rule.log_odds for rule in rules]))
    counts = [float(cases.counts @ (rule.at(model.design.values) != 0)) for rule in rules]
    seconds = [" and ".join(map(_condition, rule.sides[1:])) for rule in rules]
    columns = [
        SheetColumn("Where", [_condition(rule.sides[0]) for rule in rules], _CONDITION, span=4),
        SheetColumn("and", seconds, _CONDITION, span=4),
        SheetColumn("Log-odds", log_odds, _LOG_ODDS, name=PAIRS_NAME),
        SheetColumn("Odds times", factors, styles.RATIO),
        SheetColumn("Cases", counts, styles.COUNT.as_fixed()),
    ]
    return page.table(columns)[PAIRS_NAME]


def _condition(side: Side) -> str:
    values = [short(condition_text(part)) for part in side.parts]
    is_band = isinstance(side.parts[0], Quantity)
    if is_band and side.read.fill is not None and side.met(np.array([math.nan]))[0]:
        values.append("blank")
    return f"{short(side.read.name)} is {listing(values, 'or', most=len(values))}"


def _write_sums(page: Page, coefficients: Area, figures: Sequence[Area]) -> None:
    """For the check on edits: a figure that no row uses leaves the likelihood as it was."""
    each = [Formula(f"SUM({area})", float(sum(area.values))) for area in figures]
    page.gap()
    parts = page.table([SheetColumn("Sums of figures", each, key="each")], ruled=False)["each"]
    totals = [Formula(f"SUM({area})", float(sum(area.values))) for area in (coefficients, parts)]
    page.table([SheetColumn("Totals", totals, name=TABLE_SUMS)], ruled=False)
