"""A row's points as a look-up for each predictor, in tables that follow the sheet Scorecard."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from xl_logit.model.card import Card, CardPredictor
from xl_logit.workbooks.kit import Area, Formula, Page, SheetColumn

SOUND = "scaling_is_sound"
LOWEST = -1e307
_PREDICTORS_A_CELL = 100  # So many keep a formula within Excel's length.


def write_point_tables(page: Page, card: Card, cells: Mapping[str, Sequence[Area]]) -> None:
    """`cells` hold each band's points. A table is searched for a code: a number, or a level's."""
    book = page.sheet.book
    for slot, (name, each) in enumerate(card.predictors.items(), start=1):
        starts, places = zip(*_runs(each), strict=True)
        points = [Formula(str(cells[name][at]), card.points[name][at]) for at in places]
        columns = [SheetColumn("From", starts), SheetColumn("Points", points)]
        book.define(f"points_table_{slot}", page.table(columns, ruled=False).body)
        if each.bands[-1].blank:
            book.define(f"points_blank_{slot}", cells[name][-1])


def _runs(predictor: CardPredictor) -> Iterator[tuple[float, int]]:
    """The code at which each run of one band starts, and that band's place."""
    if not predictor.read.levels:
        return ((max(low, LOWEST), place) for (low, _), place in predictor.spans)
    places = predictor.band_of_level
    return ((at + 1, places[at]) for at in np.flatnonzero(np.diff(places, prepend=-1)).tolist())
