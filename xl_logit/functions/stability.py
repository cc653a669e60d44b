"""The table of STABILITY_INDEX."""

from typing import Any

import numpy as np

from xl_logit.arrays import Array
from xl_logit.errors import DataError
from xl_logit.explain.figures import rounded
from xl_logit.explain.monitoring import distribution_labels
from xl_logit.functions.alignment import Body, looks_headed, top_row
from xl_logit.functions.ranges import required
from xl_logit.functions.returned import Rows, shortened, table
from xl_logit.model.monitoring.distribution import Distribution
from xl_logit.reading.cells import is_word, key_of, label_of
from xl_logit.reading.column import Column, Kind
from xl_logit.stats.stability import Stability
from xl_logit.terms.inputs import Input


def stability_table(before: Any, after: Any) -> Rows:
    columns = _columns(before=before, after=after)
    old: Array
    new: Array
    if columns[0].kind is Kind.NUMBER:
        read = Input("before")
        old, new = (column.numbers() for column in columns)
    else:
        labels = [column.labels() for column in columns]
        read = Input("before", labels[0].levels)
        old, new = map(read.places, labels)
    bands = Distribution.of(read, old, None)
    found = Stability(bands.tally(read, old, None), bands.tally(read, new, None))
    whole = not any((np.floor(values) < values).any() for values in (old, new))
    names = map(shortened, distribution_labels(bands, whole=whole, category=bool(read.levels)))
    rows = zip(names, found.parts, found.before, found.after, *found.shares, strict=True)
    note = f"{found.verdict.capitalize()}. Chance can give up to {rounded(found.chance_limit, 3)}."
    return table(
        ["Band", "Index", "Before", "After", "Share before", "Share after", "Note"],
        [
            ["All", found.index, len(old), len(new), 1, 1, note],
            *(row for row in rows if row[2] or row[3]),
        ],
    )


def _columns(**ranges: Any) -> list[Column]:
    """A first label that comes again in the other range is data, and no header."""
    blocks = [required(name, cells).as_column() for name, cells in ranges.items()]
    columns = []
    for block, other in zip(blocks, blocks[::-1], strict=True):
        [top], below = top_row(block), {row[0] for row in other.rows[other.first_filled + 1 :]}
        again = key_of(label_of(top)) in {key_of(cell) for cell in below if is_word(cell)}
        body = Body.of(block, looks_headed(block) and not again)
        if not body.used:
            raise DataError(f"{block.name} has no rows of data.")
        columns += body.columns(body.used, block.name)
    if columns[0].kind in (Kind.EMPTY, Kind.DATE):
        raise DataError("before must hold numbers or labels, and not dates or blanks alone.")
    return columns
