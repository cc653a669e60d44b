"""The sheet Summary: enough, on one screen, to decide from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from xl_logit.explain.drivers import Driver, drivers, explain_no_driver, overlap_notes
from xl_logit.explain.notes import data_notes, overview
from xl_logit.explain.quality import explain_validation
from xl_logit.model.findings import Findings
from xl_logit.stats.confusion import confusion_at
from xl_logit.stats.roc import area_under_curve
from xl_logit.stats.thresholds import recommended_threshold
from xl_logit.workbooks.evaluation import advice
from xl_logit.workbooks.evaluation.judged_rows import NOTHING, Decision, JudgedRows
from xl_logit.workbooks.evaluation.threshold import THRESHOLD
from xl_logit.workbooks.kit import (
    Book,
    Column,
    Formula,
    Page,
    Style,
    count_text,
    decimal_text,
    either,
    percent_text,
    sentence,
    styles,
)
from xl_logit.workbooks.labels import short, width_for

MOST_DRIVERS = 5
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


def write_summary(book: Book, model: Findings, rows: JudgedRows, decision: Decision) -> None:
    strongest = [driver for driver in drivers(model) if driver.clear][:MOST_DRIVERS]
    names = width_for(map(_name_of, strongest), 17, 30)
    first_tile = (names, _DOTS_WIDTH, _TILE_WIDTH - names - _DOTS_WIDTH)
    page = book.page("Summary", [*first_tile, *(_GAP, _TILE_WIDTH) * 3])
    page.fit_one_page()
    page.title(f"Predicting {short(model.outcome.description)}", overview(model))
    rows.write_notice(page)
    found = list(data_notes(model))
    for warning in (note.text for note in found if note.warning):
        page.text(warning, styles.WARNING)
        page.gap(6)
    tiles = [*_quality(model, rows, decision), *_action(rows, decision)]
    bands = page.split(*_TILE_BANDS)[::2]
    for band, tile in zip(bands, tiles, strict=True):
        _write_tile(band, tile)
    page.resume(*bands)
    _write_decision(page, rows, decision)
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


def _quality(model: Findings, rows: JudgedRows, decision: Decision) -> list[_Tile]:
    """On unseen rows where there are any: the holdout's, or else cross-validated."""
    matrix = confusion_at(rows.ranking, decision.threshold)
    auc = Formula("model_auc", area_under_curve(rows.ranking))
    larger = percent_text("model_baseline", matrix.baseline, 1)
    baseline = sentence("Always guessing the larger class gives ", larger)
    fitted = f"{model.auc:.3f}" if model.holdout else decimal_text(auc.text, auc.value, 3)
    beside = sentence(fitted, " on the rows fitted. Guessing gives 0.5")
    if not model.holdout and (crossed := model.cross_validated):
        accuracy = crossed.confusion(decision.threshold).accuracy
        label = f"Accuracy at {decision.threshold:.4g}, cross-validated"
        return [
            _Tile("How well it ranks: AUC, cross-validated", crossed.auc, styles.DECIMAL_3, beside),
            _Tile(label, accuracy, styles.PERCENT, baseline),
        ]
    where = "held-out rows" if model.holdout else "the rows fitted"
    caption = beside if model.holdout else sentence("Guessing gives 0.5")
    live_accuracy = Formula("model_accuracy", matrix.accuracy)
    return [
        _Tile(f"How well it ranks: AUC on {where}", auc, styles.DECIMAL_3, caption),
        _Tile(f"Accuracy on {where}", live_accuracy, styles.PERCENT, baseline),
    ]


def _action(rows: JudgedRows, decision: Decision) -> list[_Tile]:
    matrix = confusion_at(rows.ranking, decision.threshold)
    caught = Formula("model_sensitivity", matrix.sensitivity)
    effort = sentence(
        "By flagging ",
        count_text("true_positives+false_positives", matrix.flagged),
        " of ",
        count_text("total_cases", matrix.total),
        " cases" if rows.fitted_here else " held-out cases",
    )
    recommended = recommended_threshold(*decision.costs) if decision.costs else NOTHING
    current = sentence(
        either("cost_given", bool(decision.costs), "", "No costs typed yet. "),
        "Your threshold is ",
        advice.threshold_text("threshold", decision.threshold),
    )
    return [
        _Tile("Events caught at your threshold", caught, styles.WHOLE_PERCENT, effort),
        _Tile(
            "Threshold that your costs recommend",
            Formula("recommended_threshold", recommended),
            THRESHOLD,
            current,
        ),
    ]


def _write_decision(page: Page, rows: JudgedRows, decision: Decision) -> None:
    page.heading("The decision")
    invitation = "For a recommended threshold, type what each mistake costs on the sheet Threshold."
    page.text(advice.on_costs(rows.ranking, decision, invitation), styles.CALLOUT, lines=2)
    page.sheet.make_room(page.row, 22)
    where = "On the rows fitted, a" if rows.fitted_here else "On the held-out rows, a"
    page.text(advice.at_threshold(rows.ranking, decision, where), styles.TEXT.but(indent=1))


def _write_drivers(page: Page, model: Findings, shown: list[Driver]) -> None:
    page.heading("The strongest drivers")
    if not shown:
        page.text(explain_no_driver(model))
        return
    strengths = list(accumulate((model.predictor_tests[d.name].chi_square for d in shown), min))
    dots = ["●" * math.ceil(MOST_DOTS * (strength / max(strengths))) for strength in strengths]
    for place in range(len(shown)):
        page.sheet.make_room(page.row + place, 22)
    page.table(
        [
            Column("", list(map(_name_of, shown)), styles.STRONG),
            Column("", dots, styles.PLAIN.but(colour=styles.BLUE, size=10, shrink=True)),
            Column("", [driver.sentence for driver in shown], styles.TEXT, span=page.columns - 2),
        ],
        header=False,
    )
    page.note(
        "More dots, stronger evidence. These are associations, not causes. "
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
    tested = model.holdout or model.cross_validated
    return [] if tested and tested.auc >= 0.5 else [explain_validation(model)]
