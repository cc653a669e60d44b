"""The scored workbook's sheet Stability: the new rows beside those fitted."""

from collections.abc import Sequence

import numpy as np

from xl_logit.explain.figures import rounded
from xl_logit.explain.monitoring import INDEX_MEANS, drift_sentences, most_grown, shift_labels
from xl_logit.model.monitoring.drift import Drift, Shift
from xl_logit.stats.stability import LARGE_SHIFT
from xl_logit.wording import shortened
from xl_logit.workbooks.kit import (
    Axis,
    Book,
    Chart,
    Page,
    Series,
    SheetColumn,
    SheetTable,
    SortedBars,
    Styled,
    styles,
)

_COLOURS = {
    "large shift": styles.ORANGE,
    "some shift": "E69F00",
    "too few rows to tell": styles.GREY,
    "stable": styles.BLUE,
}
_MOST_BARS = 12
_LONGEST_LABEL = 28
_WORDS = styles.TEXT.but(indent=1)


def write_stability(book: Book, drift: Drift) -> None:
    page = book.page("Stability", [30, 11, 17, 20, 28, 11, 11], landscape=False)
    page.title("Stability", "The new rows beside those that the model was fitted to.")
    for place, sentence in enumerate(drift_sentences(drift)):
        page.text(sentence, styles.WARNING if drift.breaks and not place else styles.TEXT)
    by_index = sorted(drift.columns.values(), key=lambda shift: -shift.stability.index)
    shifts = [drift.score, *by_index] if drift.score else by_index
    charts = page.split(3, 4)
    height = max(15, min(len(shifts), _MOST_BARS) + 7)
    page.row += height
    page.heading("Stability index")
    _write_indexes(page, shifts)
    page.note(INDEX_MEANS)
    page.heading("Bands")
    bands = _write_bands(page, shifts)
    charts[0].chart(_index_chart(book, shifts[:_MOST_BARS]), height)
    if drift.score:
        charts[1].chart(_score_chart(bands, drift.score), height)


def _write_indexes(page: Page, shifts: Sequence[Shift]) -> None:
    stabilities = [shift.stability for shift in shifts]
    bands, before, after = map(list, zip(*map(most_grown, shifts), strict=True))
    verdicts = [
        Styled(s.verdict.capitalize(), styles.WARNING if "shift" in s.verdict else None)
        for s in stabilities
    ]
    page.table(
        [
            SheetColumn("Predictor", [shift.column.name for shift in shifts], styles.TEXT),
            SheetColumn("Index", [s.index for s in stabilities], styles.DECIMAL_3),
            SheetColumn("Chance can give", [s.chance_limit for s in stabilities], styles.DECIMAL_3),
            SheetColumn("Verdict", verdicts, _WORDS),
            SheetColumn("Band that grew most", bands, _WORDS),
            SheetColumn("In fitting", before, styles.PERCENT),
            SheetColumn("Now", after, styles.PERCENT),
        ]
    )


def _write_bands(page: Page, shifts: Sequence[Shift]) -> SheetTable:
    rows = [
        (shift.column.name, *row)
        for shift in shifts
        for row in zip(
            shift_labels(shift), *shift.stability.shares, shift.stability.parts, strict=True
        )
        if row[1] or row[2]
    ]
    names, labels, before, after, parts = map(list, zip(*rows, strict=True))
    return page.table(
        [
            SheetColumn("Predictor", names, styles.TEXT),
            SheetColumn("Adds to the index", parts, styles.DECIMAL_3, span=2),
            SheetColumn("Band", labels, _WORDS, "band", span=2),
            SheetColumn("In fitting", before, styles.PERCENT, "before"),
            SheetColumn("Now", after, styles.PERCENT, "after"),
        ]
    )


def _index_chart(book: Book, shifts: Sequence[Shift]) -> SortedBars:
    indexes = np.array([shift.stability.index for shift in shifts])
    verdicts = np.array([shift.stability.verdict for shift in shifts])
    # Stable predictors keep short bars, even when none has shifted.
    sizes = indexes / max(indexes.max(), LARGE_SHIFT)
    labels = [shortened(shift.column.name, _LONGEST_LABEL) for shift in shifts]
    notes = [f"{rounded(i, 2)}, {verdict}" for i, verdict in zip(indexes, verdicts, strict=True)]
    table = Page(book.sheet("Chart data", hidden=True)).table(
        [
            SheetColumn("Predictor", labels, key="label"),
            SheetColumn("Note", notes, key="note"),
            SheetColumn("Size", sizes, key="size"),
            *(SheetColumn(kind, sizes * (verdicts == kind), key=kind) for kind in _COLOURS),
        ]
    )
    return SortedBars(
        "What has shifted",
        "Bar chart of the stability index of the score and of the predictors that moved most.",
        "Stability index",
        table["label"],
        table["size"],
        table["note"],
        [(k.capitalize(), table[k], colour) for k, colour in _COLOURS.items() if k in verdicts],
    )


def _score_chart(bands: SheetTable, score: Shift) -> Chart:
    count = np.count_nonzero(score.stability.before + score.stability.after)
    labels, before, after = (bands[key][:count] for key in ("band", "before", "after"))
    return Chart(
        "The scores, then and now",
        "Column chart of the share of rows in each band of probability, now and in fitting.",
        Axis("Probability", grid=False),
        Axis("Share of rows", 0, format="0%"),
        [
            Series("Now", labels, after),
            Series("In fitting", labels, before, styles.INK, "line and points"),
        ],
        bars=True,
    )
