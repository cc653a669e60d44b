"""The table of LOGIT_COMPARE."""

from typing import Any

from xl_logit.api import compare_with
from xl_logit.errors import OptionError
from xl_logit.explain.comparison import COLUMNS, comparison_notes, comparison_rows, verdict
from xl_logit.functions.arguments import is_error_cell
from xl_logit.functions.cache import ContentCache
from xl_logit.functions.fitting import as_table, read_arguments
from xl_logit.functions.ranges import block
from xl_logit.functions.returned import Rows, in_a_formula, pieces, shortened, table
from xl_logit.model.comparison import Comparison
from xl_logit.reading.cells import label_of
from xl_logit.terms.formula import split_formula

_TABLES: ContentCache[Rows] = ContentCache(max_entries=8, max_cells=10_000_000)


def compared(
    known_y: Any, known_x: Any, models: Any, event: Any, weights: Any, options: Any
) -> Rows:
    names = [
        label for row in block("models", models).cells() for label in map(label_of, row) if label
    ]
    if error := next(filter(is_error_cell, names), None):
        raise OptionError(f"models holds the error {error}. Correct the cell that gives it.")
    blocks, settings = read_arguments(known_y, known_x, event, None, weights, options)
    outcome = next(filter(None, (split_formula(name)[0] for name in names)), None)
    return _TABLES.get(
        ([each.content for each in blocks], settings, names),
        sum(len(each.rows) * each.width for each in blocks),
        lambda: _table(compare_with(*as_table(blocks, settings, outcome), names)),
    )


def _table(comparison: Comparison) -> Rows:
    """The verdict and the notes run on below the last model."""
    rows = [
        [shortened(cell) if isinstance(cell, str) else cell for cell in row.values()]
        for row in comparison_rows(comparison, in_a_formula)
    ]
    notes = (note.worded(in_a_formula) for note in comparison_notes(comparison))
    below = [[piece] for text in (verdict(comparison), *notes) for piece in pieces(text)]
    return table(list(COLUMNS.values()), [*rows, *below])
