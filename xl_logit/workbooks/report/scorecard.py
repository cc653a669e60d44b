"""The sheet Scorecard: the card beside its cut-offs, under a live scaling."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from xl_logit.explain.points import (
    BAND_HEADERS,
    CUT_OFF_HEADERS,
    EVIDENCE,
    SCALING,
    explain_cut_offs,
)
from xl_logit.explain.quality import where_judged
from xl_logit.model.card import Card, level_list
from xl_logit.model.card_figures import Scorecard
from xl_logit.workbooks.kit import (
    Area,
    Axis,
    Book,
    Chart,
    Formula,
    Page,
    Series,
    SheetColumn,
    Style,
    either,
    styles,
)
from xl_logit.workbooks.kit.fitting import ROW_HEIGHT, height_of, line_count
from xl_logit.workbooks.labels import short
from xl_logit.workbooks.prediction.points import SOUND, write_point_tables
from xl_logit.workbooks.report import scaling
from xl_logit.workbooks.report.fit_check import NOTICE
from xl_logit.workbooks.sentences import NOTHING, live, plain_text

_CARD, _GAP, _CUT_OFFS = (44, 10, 8, 11, 11, 9), 3, (11, 12, 14, 14)
_PRINTED_HEIGHT = 1_100  # of an upright page, at the scale that fits these widths
_MOST_LINES, _LEVELS_A_ROW = 20, 40
_BAND = styles.TEXT.but(indent=1)
_PREDICTOR = styles.STRONG.but(fill=styles.PALE_BLUE, colour=styles.NAVY, wrap=False, shrink=True)
_POINTS = styles.COUNT.but(bold=True, colour=styles.NAVY)
_FIGURES = (
    *(style.as_fixed() for style in (styles.COUNT, styles.WHOLE_PERCENT, styles.PERCENT)),
    styles.NUMBER.but(format="0.00").as_fixed(),
    _POINTS,
)
_UNSOUND = "There are no points until each of the three yellow cells holds a number that it allows."


def write_scorecard(book: Book, scorecard: Scorecard, threshold: Formula) -> None:
    card, workings = scorecard.card, Page(book.sheet("Points", hidden=True))
    page = book.page("Scorecard", [*_CARD, _GAP, *_CUT_OFFS], landscape=False)
    page.title("Scorecard", _how_to_read(scorecard))
    page.sheet.highlight(page.sheet.area(page.row - 1, page.left), f"NOT({SOUND})", styles.WARNING)
    left, _, right = page.split(len(_CARD), 1, len(_CUT_OFFS))
    left.heading("Scaling")
    scaling.write_inputs(left, card)
    _write_overview(right, scorecard, threshold)
    _write_cut_offs(right, scorecard)
    cells = _write_card(left, scorecard, scaling.write_workings(workings, card), right.row)
    write_point_tables(workings, card, cells)
    page.resume(left, right)
    page.text(NOTICE, styles.STRONG.but(colour=styles.ORANGE))
    _write_large_groups(page, card)


def _how_to_read(scorecard: Scorecard) -> Formula:
    typed = asdict(scorecard.card.scaling)
    slots = {name: plain_text(cell, typed[name]) for name, cell in scaling.SCALING_CELLS.items()}
    event = short(scorecard.findings.outcome.description)
    words = live(f"Add up one band of each predictor. {SCALING}", event=event, **slots)
    return either(SOUND, True, words, _UNSOUND)


def _write_overview(page: Page, scorecard: Scorecard, threshold: Formula) -> None:
    card, where = scorecard.card, where_judged(scorecard.findings)
    page.heading("The whole card")
    gini = styles.DECIMAL_3.as_fixed().but(bold=True)
    page.field(f"Gini {where.lower()}", scorecard.gini, gini, name="card_gini", label_span=3)
    lowest = Formula("lowest_points", card.lowest)
    highest = Formula("highest_points", card.highest)
    span = either(SOUND, True, live("{low:.0f} to {high:.0f}", low=lowest, high=highest), NOTHING)
    page.field("Points possible", span, styles.NUMBER.but(shrink=True), label_span=3)
    at_threshold = scaling.points_at_threshold(card, threshold)
    page.field("Points at the report's threshold", at_threshold, styles.COUNT, label_span=3)


def _write_card(
    page: Page, scorecard: Scorecard, formulas: dict[str, list[Formula]], first_page_ends: int
) -> dict[str, list[Area]]:
    """Returns the cells of each predictor's points. A printed page holds whole predictors."""
    sheet, cells = page.sheet, {}
    page.heading("The card")
    first, top = page.row, 1
    _write_header(page)
    for name, tally in scorecard.tallies.items():
        labels = [band.label for band in scorecard.card.predictors[name].bands]
        rows = [_rows_for(label) for label in labels]
        used = sum(map(sheet.row_height, range(top, page.row)))
        if used + (1 + sum(rows)) * ROW_HEIGHT > _PRINTED_HEIGHT and page.row >= first_page_ends:
            page.page_break()
            top = page.row
            _write_header(page)
        _write_predictor(page, name, tally.information_value)
        columns = tally.cases, tally.shares, tally.rates, tally.weight_of_evidence, formulas[name]
        cells[name] = [
            _write_band(page, *band)
            for band in zip(labels, rows, zip(*columns, strict=True), strict=True)
        ]
    column = page.left + page.columns - 1
    sheet.book.define(scaling.CARD_POINTS, sheet.area(first, column, page.row - first))
    page.block(_legend(scorecard), styles.NOTE)
    return cells


def _write_header(page: Page) -> None:
    cases, *others = BAND_HEADERS
    for step, header in enumerate(("Predictor and band", cases, "Share", *others)):
        style = styles.HEADER.but(align="right" if step else "left")
        page.sheet.put(page.row, page.left + step, header, style)
    page.row += 1


def _write_predictor(page: Page, name: str, information_value: float) -> None:
    put, quiet = page.sheet.put, _PREDICTOR.but(bold=False, size=10, align="right", shrink=False)
    put(page.row, page.left, name, _PREDICTOR)
    put(page.row, page.left + 1, "Information value", quiet, span=3)
    put(page.row, page.left + 4, information_value, quiet.but(format="0.000").as_fixed())
    put(page.row, page.left + 5, None, quiet)
    page.row += 1


def _rows_for(label: str) -> int:
    """A long label takes more rows, as a taller one would spoil the table beside it."""
    lines = min(line_count(label, _BAND, _CARD[0]), _MOST_LINES)
    return math.ceil(height_of(lines, _BAND) / ROW_HEIGHT)


def _write_band(page: Page, label: str, rows: int, figures: Sequence[Any]) -> Area:
    shown = (NOTHING if isinstance(each, float) and math.isnan(each) else each for each in figures)
    contents = zip((label, *shown), (_BAND, *_FIGURES), strict=True)
    cells = [_put_tall(page, step, rows, *each) for step, each in enumerate(contents)]
    page.row += rows
    return cells[-1]


def _put_tall(page: Page, step: int, rows: int, content: Any, style: Style) -> Area:
    sheet, column, style = page.sheet, page.left + step, style.but(underline=styles.RULE)
    if rows > 1:
        sheet.merge(sheet.area(page.row, column, rows))
        sheet.fill(page.row + 1, column, [None] * (rows - 1), style)
    if isinstance(content, str):
        return sheet.fill(page.row, column, [content], style)
    return sheet.put(page.row, column, content, style)


def _legend(scorecard: Scorecard) -> str:
    weighted = scorecard.findings.population.sampling_weights is not None
    return (
        f"The cases are those fitted{', weighted to the population' * weighted}. {EVIDENCE} It "
        "takes the predictor alone, where the points allow for the others. A code is a number that "
        'stands for "unknown". A label that is not listed counts as (all others).'
    )


def _write_large_groups(page: Page, card: Card) -> None:
    groups = [(p.name, band) for p in card.widest_first for band in p.bands if band.unlabelled]
    if groups:
        page.heading("The rest of the large groups")
    for name, band in groups:
        page.text(f"{name}: {band.label}", styles.STRONG)
        rest = band.unlabelled
        for start in range(0, len(rest), _LEVELS_A_ROW):
            page.text(level_list(list(map(short, rest[start : start + _LEVELS_A_ROW]))), _BAND)


def _write_cut_offs(page: Page, scorecard: Scorecard) -> None:
    card, cuts = scorecard.card, scorecard.cut_offs
    page.heading("Cut-offs")
    points = [scaling.rescaled_cut_off(card, each) for each in cuts.points.tolist()]
    points[0] = Formula("lowest_points", card.lowest)
    share, names = styles.PERCENT.as_fixed(), ("approval_rates", "approved_event_rates", None)
    rates = cuts.approval_rate, cuts.event_rate, cuts.events_turned_away
    table = page.table(
        [
            SheetColumn(CUT_OFF_HEADERS[0], points, _POINTS, name="cut_offs"),
            *(
                SheetColumn(header, values, share, name=name)
                for header, values, name in zip(CUT_OFF_HEADERS[1:], rates, names, strict=True)
            ),
        ]
    )
    rounding = "Under another scaling, rounding moves a few cases across each."
    page.block(f"{explain_cut_offs(scorecard)} {rounding}", styles.NOTE)
    event_rate = Axis(CUT_OFF_HEADERS[2], 0, format="0.0%" if rates[1].max() < 0.1 else "0%")
    curve = table["approval_rates"], table["approved_event_rates"]
    chart = Chart(
        "Event rate against approval rate",
        "The event rate among those approved, against the share approved.",
        Axis(CUT_OFF_HEADERS[1], 0, 1, "0%", 0.2),
        event_rate,
        [Series(CUT_OFF_HEADERS[2], *curve, look="line and points")],
    )
    page.chart(chart, 14)
