"""A row's points as a look-up for each predictor, in tables that follow the sheet Scorecard."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.model.card import Card, CardPredictor
from xl_logit.terms.expression import CELL_LANGUAGE
from xl_logit.terms.parts import Plain
from xl_logit.workbooks.kit import Area, Formula, Page, SheetColumn
from xl_logit.workbooks.prediction.cases import as_numbers, code_cells
from xl_logit.workbooks.prediction.codes import Code
from xl_logit.workbooks.prediction.lookups import LOWEST
from xl_logit.workbooks.prediction.model_cells import ModelCells

SOUND = "scaling_is_sound"
_PREDICTORS_A_CELL = 40  # So many keep a formula within Excel's length.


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


def point_columns(
    model: ModelCells, card: Card, codes: Sequence[Sequence[Code]], log_odds: Floats
) -> Iterator[SheetColumn]:
    """Columns of workings, beside those of `score_codes`, that end in one with the key `points`."""
    values = model.equation.encoding.completed(model.values_of(as_numbers(codes)))
    predictors, total = list(enumerate(card.predictors.values(), start=1)), np.zeros(len(codes))
    earlier: list[str] = []
    for start in range(0, len(predictors), _PREDICTORS_A_CELL):
        batch = predictors[start : start + _PREDICTORS_A_CELL]
        for _, each in batch:
            total = total + np.take(card.points[each.name], each.places(values[each.name]))
        added = "+".join([*earlier, *(_look_up(model, *each) for each in batch)])
        text = f'IF(AND({SOUND},ISNUMBER([@log_odds])),{added},"")'
        key = "points" if batch[-1] is predictors[-1] else f"points_{start}"
        earlier = [f"[@{key}]"]
        yield SheetColumn(
            key, Formula(text, np.where(np.isnan(log_odds), np.nan, total), ""), key=key
        )


def _look_up(model: ModelCells, slot: int, predictor: CardPredictor) -> str:
    codes = [f"[@code_{at}]" for at in range(1, model.slots + 1)]
    cell_of = code_cells(model.equation, codes)
    if predictor.derived:
        worked_out = Plain(predictor.name, derived=predictor.derived)
        code = CELL_LANGUAGE["settled"].format(model.equation.encoding.formula(worked_out, cell_of))
    else:
        code = cell_of(predictor.name).number
    found = f"VLOOKUP({code},points_table_{slot},2)"
    return f'IF({code}="",points_blank_{slot},{found})' if predictor.bands[-1].blank else found


def _runs(predictor: CardPredictor) -> Iterator[tuple[float, int]]:
    """The code at which each run of one band starts, and that band's place."""
    if not predictor.read.levels:
        return ((max(low, LOWEST), place) for (low, _), place in predictor.spans)
    places = predictor.band_of_level
    return ((at + 1, places[at]) for at in np.flatnonzero(np.diff(places, prepend=-1)).tolist())
