"""Headers that take more than one row: groups above the names, and units or questions below."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from xl_logit.arrays import Array, Ints
from xl_logit.reading.cells import is_word, label_of
from xl_logit.reading.column import Column, Kind
from xl_logit.reading.table import header_of

_MOST_ROWS = 3
_SAMPLE = 100


def with_names_above(head: Sequence[Sequence[Any]], row: int) -> list[Any]:
    """The header row, with each gap filled by a name that stands above it, as merged cells do."""
    above = list(head[row - 1]) if row and sum(map(is_word, head[row - 1])) > 1 else []
    return [
        above[at] if at < len(above) and is_word(above[at]) and not label_of(cell) else cell
        for at, cell in enumerate(head[row])
    ]


def lower_headers(body: Sequence[Array], rows: Ints) -> int:
    """How many of the first `rows` hold only words that could not be values of their columns."""
    for count, row in enumerate(rows[:_MOST_ROWS]):
        top = [Column("", cells[row : row + 1]) for cells in body]
        filled = [at for at, cell in enumerate(top) if cell.label_at(0)]
        if not all(is_word(top[at].label_at(0)) for at in filled):
            return count
        below = (Column("", body[at][rows[count + 1 : _SAMPLE]]) for at in filled)
        fits = [_fits(top[at].label_at(0), c) for at, c in zip(filled, below, strict=True)]
        if True in fits or fits.count(False) < min(2, len(filled)):
            return count
    return min(len(rows), _MOST_ROWS)


def joined(upper: Sequence[str], lower: Sequence[Any]) -> list[str]:
    """A name with gaps to its right heads a group, whose columns are named in the row below."""
    below = [header_of(cell) if isinstance(cell, str) else "" for cell in lower]
    gaps = [not name and bool(own) for name, own in zip(upper, below, strict=True)]
    groups = [""]
    for name in upper:
        groups.append(name or groups[-1])
    taken = Counter([*upper, *below])
    return [
        (own if taken[own] == 1 else f"{group} {own}".strip())
        if own and any(gaps[at : at + 2])
        else name
        for at, (name, group, own) in enumerate(zip(upper, groups[1:], below, strict=True))
    ]


def _fits(word: str, column: Column) -> bool | None:
    """None where any word might, as among names."""
    if column.kind is not Kind.CATEGORY:
        return None if column.kind is Kind.EMPTY else False
    levels = column.readable_labels.levels
    if word.casefold() in map(str.casefold, levels):
        return True
    return False if 5 * len(levels) <= len(column) else None
