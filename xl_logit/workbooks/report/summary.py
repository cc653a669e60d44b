"""The sheet Summary: enough, on one screen, to decide from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from xl_logit.explain.drivers import explain_driver, explain_no_driver, strongest_drivers
from xl_logit.explain.notes import data_notes, overview
from xl_logit.explain.overlap import overlap_notes
from xl_logit.explain.quality import explain_validation, where_judged
from xl_logit.explain.sampling import unseen_notes
from xl_logit.model.drivers import Driver
from xl_logit.model.findings import Findings
from xl_logit.workbooks.evaluation.advice import EvaluationCells, threshold_text
from xl_logit.workbooks.evaluation.judged_rows import JudgedRows
from xl_logit.workbooks.evaluation.threshold import THRESHOLD
from xl_logit.workbooks.kit import Book, Formula, Page, Style, decimal_text, sentence, styles
from xl_logit.workbooks.kit.table import SheetColumn
from xl_logit.workbooks.labels import short, width_for
from xl_logit.workbooks.sentences import live

MOST_DOTS = 5
# Four tiles with gaps between them. The first is cut in three, for the tables underneath.
_TILE_WIDTH, _GAP, _DOTS_WIDTH = 40, 1.5, 9
_TILE_BANDS = (3, 1, 1, 1, 1, 1, 1)
_PADDING = 5
_TILE = styles.TEXT.but(fill=styles.PALE_GREY, indent=1, colour=styles.GREY, size=10)
_REMARK = styles.TEXT.but(size=10, underline=styles.RULE)
_ABOUT_THE_FILE = (
    "This file holds the rows themselves, on the sheet Data. Share it only with people who may "
    "see them.",
    "Yellow cells on the other sheets are yours to change. The drivers and any figure in italics "
    "are fixed, as Python computed them.",
)


@dataclass(frozen=True)
class _Tile:
    label: str
    figure: Formula | float
    style: Style
    caption: Formula


def write_summary(book: Book, model: Findings, rows: JudgedRows, cells: EvaluationCells) -> None:
    strongest = strongest_drivers(model)
    names = width_for(map(_name_of, strongest), 17, 30)
    first_tile = (names, _DOTS_WIDTH, _TILE_WIDTH - names - _DOTS_WIDTH)
    page = book.page("Summary", [*first_tile, *(_GAP, _TILE_WIDTH) * 3])
    page.fit_one_page()
    page.title(f"Predicting {short(model.outcome.description)}", overview(model))
    rows.write_notice(page)
    found = [*unseen_notes(model), *data_notes(model)]
    for warning in (note.text for note in found if note.warning):
        page.text(warning, styles.WARNING)
        page.gap(6)
    tiles = [*_quality(model, cells), *_action(rows, cells)]
    bands = page.split(*_TILE_BANDS)[::2]
    for band, tile in zip(bands, tiles, strict=True):
        _write_tile(band, tile)
    page.resume(*bands)
    _write_decision(page, model, cells)
    _write_drivers(page, model, strongest)
    page.heading("Worth knowing")
    _write_notes(page, "Read with care", [*_doubts(model), *overlap_notes(model)])
    _write_notes(page, "About the data", [note.text for note in found if not note.warning])
    _write_notes(page, "About this file", _ABOUT_THE_FILE)


def _write_tile(page: Page, tile: _Tile) -> None:
    page.sheet.make_room(page.row, 22)
    page.text(tile.label, _TILE.but(bold=True, vertical="bottom"))
    fixed = not isinstance(tile.figure, Formula)
    large = _TILE.but(size=24, bold=True, colour=styles.BLUE, format=tile.style.format)
    page.text(tile.figure, large.as_fixed() if fixed else large)
    page.sheet.make_room(page.row, 21)
    page.text(tile.caption, _TILE.but(vertical="top", wrap=False, shrink=True))


def _quality(model: Findings, cells: EvaluationCells) -> list[_Tile]:
    """On unseen rows where there are any: the holdout's, or else cross-validated."""
    auc = cells.auc
    baseline = live("Always guessing the larger class gives {share:.1%}", share=cells.baseline)
    fitted = f"{model.auc:.3f}" if model.holdout else decimal_text(auc.text, auc.value, 3)
    beside = sentence(fitted, " on the rows fitted. Guessing gives 0.5")
    if not model.holdout and (crossed := model.cross_validated):
        return [
            _Tile("How well it ranks: AUC, cross-validated", crossed.auc, styles.DECIMAL_3, beside),
            _Tile("Accuracy, cross-validated", cells.expected.accuracy, styles.PERCENT, baseline),
        ]
    where = "held-out rows" if model.holdout else "the rows fitted"
    caption = beside if model.holdout else sentence("Guessing gives 0.5")
    return [
        _Tile(f"How well it ranks: AUC on {where}", auc, styles.DECIMAL_3, caption),
        _Tile(f"Accuracy on {where}", cells.accuracy, styles.PERCENT, baseline),
    ]


def _action(rows: JudgedRows, cells: EvaluationCells) -> list[_Tile]:
    which = "cases" if rows.fitted_here else "held-out cases"
    expected = cells.expected
    caught = "Events caught, cross-validated" if cells.unseen else "Events caught at your threshold"
    effort = live("By flagging {flagged:.0f} of {cases:.0f} {which}", which=which, **vars(expected))
    unpriced = cells.if_costed("", "No costs typed yet. ")
    current = sentence(unpriced, "Your threshold is ", threshold_text(cells.threshold))
    return [
        _Tile(caught, expected.sensitivity, styles.WHOLE_PERCENT, effort),
        _Tile("Threshold that your costs recommend", cells.recommended, THRESHOLD, current),
    ]


def _write_decision(page: Page, model: Findings, cells: EvaluationCells) -> None:
    page.heading("The decision")
    invitation = "For a recommended threshold, type what each mistake costs on the sheet Threshold."
    page.text(cells.if_costed(cells.expected.cost_advice, invitation), styles.CALLOUT, lines=2)
    page.sheet.make_room(page.row, 22)
    page.text(cells.expected.at_threshold(f"{where_judged(model)}, a"), styles.TEXT.but(indent=1))


def _write_drivers(page: Page, model: Findings, shown: list[Driver]) -> None:
    page.heading("The strongest drivers")
    if not shown:
        page.text(explain_no_driver(model))
        return
    dots = ["●" * max(math.ceil(MOST_DOTS * d.strength / shown[0].strength), 1) for d in shown]
    sentences = [explain_driver(model, driver) for driver in shown]
    for place in range(len(shown)):
        page.sheet.make_room(page.row + place, 22)
    columns = [
        SheetColumn("", list(map(_name_of, shown)), styles.STRONG),
        SheetColumn("", dots, styles.PLAIN.but(colour=styles.BLUE, size=10, shrink=True)),
        SheetColumn("", sentences, styles.TEXT, span=page.columns - 2),
    ]
    page.table(columns, header=False)
    page.note(
        "More dots, more weight in the model. These are associations, not causes. "
        "The sheet Odds ratios has them all."
    )


def _name_of(driver: Driver) -> str:
    return short(driver.name).replace("_", " ")


def _write_notes(page: Page, topic: str, notes: Sequence[str]) -> None:
    if notes:
        text, label = "\n".join(f"• {note}" for note in notes), _REMARK.but(bold=True)
        row = page.field(topic, text, _REMARK, span=page.columns - 1, label_style=label).top
        page.sheet.make_room(row, page.sheet.row_height(row) + _PADDING)


def _doubts(model: Findings) -> list[str]:
    tested = model.unseen
    return [] if tested and tested.auc >= 0.5 else [explain_validation(model)]
