"""Scores rows from a model read out of cells."""

import re
from typing import Any

from xl_logit.errors import DataError, OptionError
from xl_logit.functions.alignment import Body, labels_above_numbers, top_row
from xl_logit.functions.arguments import choice, single
from xl_logit.functions.ranges import Block, block, required
from xl_logit.functions.returned import Rows, rows_of_figures, shortened
from xl_logit.functions.typed_model import whole_model
from xl_logit.model.card import card_for_scale
from xl_logit.options import Scaling
from xl_logit.reading.cells import is_word, key_of
from xl_logit.reading.column import Column
from xl_logit.reading.table import Table, header_of, share_decimal_mark
from xl_logit.wording import counted, listing

_SCALES = ("probability", "odds", "log-odds", "points", "reason")
# With this many empty rows at its end, a range is a whole column or has room to grow.
_SPARE_ROWS = 100


def predictions(fit: Any, new_x: Any, scale: Any, as_of: Any, scaling: Scaling | None) -> Rows:
    wanted = choice("scale", scale, _SCALES)
    fit_cells, cells = required("fit", fit), block("new_x", new_x)
    model = whole_model(fit_cells, list(map(header_of, top_row(cells))) if cells.rows else ())
    card = card_for_scale(model.equation, wanted, scaling)
    columns = _new_columns(cells, model.equation.sources)
    share_decimal_mark(columns, model.decimal)
    rows = Table(columns)
    scores = model.equation.score(rows, single("as_of", as_of))
    if wanted == "reason":
        return [[shortened(scores.problems.get(at, ""))] for at in range(len(rows))]
    if card:
        return rows_of_figures(card.row_points(scores))
    return rows_of_figures(getattr(scores, wanted.replace("-", "_")))


def _new_columns(cells: Block, needed: list[str]) -> list[Column]:
    top = top_row(cells) if cells.rows else []
    headers = [key_of(header_of(label)) for label in top]
    by_name = any(key_of(name) in headers for name in needed)
    other_names = bool(top) and all(map(is_word, top)) and labels_above_numbers(cells) > 0
    body = Body.of(cells, by_name or other_names)
    count = body.used if body.selected - body.used >= _SPARE_ROWS else body.selected
    if not count:
        raise DataError("new_x has no rows of data. Select the rows to score.")
    # A model fitted without headers has none to match.
    numbered = all(re.fullmatch(r"X\d+", name) for name in needed)
    if by_name or (body.headed and not numbered):
        return body.columns(count)
    return cells.columns(_names_by_place(cells.width, needed, numbered), body.start, count)


def _names_by_place(width: int, needed: list[str], numbered: bool) -> list[str]:
    """The columns that gave X2 and X3 their names will do, with the X1 that was left out."""
    if numbered and width == max((int(name[1:]) for name in needed), default=width):
        return [f"X{place}" for place in range(1, width + 1)]
    if width != len(needed):
        raise OptionError(
            f"new_x has {counted(width, 'column')} and no headers, but the model needs "
            f"{len(needed)}: {listing(needed)}. Include the header row, or select just those."
        )
    return needed
