"""Finds each range's header, and pairs the ranges' rows or refuses to.

A wrong guess at a header changes a range's length, so it ends in an error and not in rows that
are silently out of step.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from xl_logit.errors import DataError
from xl_logit.functions.cells import is_blank, readable
from xl_logit.functions.ranges import Block
from xl_logit.reading.cells import is_word, key_of, label_of
from xl_logit.reading.column import Column, Kind
from xl_logit.reading.table import header_of
from xl_logit.wording import counted

_ROWS_TO_JUDGE = 50


@dataclass(frozen=True)
class Body:
    """A block's rows of data, from `start`, and whether a header stands above them."""

    block: Block
    headed: bool
    start: int

    @classmethod
    def of(cls, block: Block, headed: bool) -> "Body":
        return cls(block, headed, block.first_filled + 1 if headed else 0)

    @property
    def selected(self) -> int:
        return self.block.height - self.start

    @property
    def used(self) -> int:
        return max(len(self.block.rows) - self.start, 0)

    def columns(self, count: int, default_name: str | None = None) -> list[Column]:
        """Unheaded columns are `default_name`, or else X1, X2... and left out if empty."""
        headers = list(map(header_of, top_row(self.block))) if self.headed else []
        headers = headers or [""] * self.block.width
        names = [header or default_name or f"X{at}" for at, header in enumerate(headers, 1)]
        columns = self.block.columns(names, self.start, count)
        kept = zip(columns, headers, strict=True)
        return [c for c, header in kept if header or default_name or c.kind is not Kind.EMPTY]


def aligned(outcome: Block, *others: Block) -> tuple[list[Body], int]:
    """The bodies of ranges that describe the same rows, and how many rows that is."""
    first = Body.of(outcome, _outcome_is_headed(outcome, others))
    bodies = [first, *(_body_beside(first, block) for block in others)]
    # Ranges of one size run in step. Others do only if their data ends after as many rows.
    ends: dict[int, int] = {}
    for body in bodies:
        ends[body.selected] = max(ends.get(body.selected, 0), body.used)
    if len(set(ends.values())) > 1:
        other = next(body for body in bodies if ends[body.selected] != ends[first.selected])
        raise _out_of_step(first, other)
    if not ends[first.selected]:
        raise DataError(f"{outcome.name} has no rows of data.")
    return bodies, ends[first.selected]


def check_headers_agree(outcome: Body, other: Body) -> None:
    """For ranges of raw data. Unlike a spill of scores, they cannot start beside a header."""
    same_size = outcome.block.height == other.block.height
    if same_size and outcome.headed != other.headed and outcome.start != other.start:
        raise _out_of_step(outcome, other)


def top_row(block: Block) -> Sequence[object]:
    return list(map(readable, block.rows[block.first_filled]))


def looks_headed(block: Block) -> bool:
    """Labels above numbers make a header. So does a row of labels that never come again."""
    top = top_row(block)
    values = sum(not is_blank(cell) and not is_word(cell) for cell in top)
    labels = labels_above_numbers(block)
    if labels or values:
        return labels >= values
    return not any(_key(cell) in _keys_below(block, at) for at, cell in enumerate(top))


def _outcome_is_headed(outcome: Block, others: Sequence[Block]) -> bool:
    [top] = top_row(outcome)
    if not is_word(top):
        return False
    if labels_above_numbers(outcome):
        return True
    below = _keys_below(outcome, 0)
    if _key(top) in below:
        # A column headed Default may hold Default and Paid.
        return any(_side_by_side(outcome, b) and labels_above_numbers(b) for b in others)
    # Above a single value, the label may be the only case of the other value.
    return len(below) > 1 or any(map(looks_headed, others))


def _body_beside(outcome: Body, block: Block) -> Body:
    if _header_left_empty(outcome, block):
        return Body(block, False, outcome.start)
    if _side_by_side(outcome.block, block):
        return Body.of(block, outcome.headed and any(map(is_word, top_row(block))))
    return Body.of(block, looks_headed(block))


def _header_left_empty(outcome: Body, block: Block) -> bool:
    """As in a column of predictions that starts in row 2, taken whole."""
    if block.origin and outcome.block.origin and block.origin.row != outcome.block.origin.row:
        return False
    starts_empty = 0 < outcome.start <= block.first_filled
    return starts_empty and block.height == outcome.block.height and not looks_headed(block)


def _side_by_side(first: Block, second: Block) -> bool:
    """Whether two ranges are known to cover the same rows of one sheet."""
    one, other = first.origin, second.origin
    same_start = one and other and (one.sheet, one.row) == (other.sheet, other.row)
    return bool(same_start) and first.height == second.height


def labels_above_numbers(block: Block) -> int:
    start = block.first_filled + 1
    sample = block.rows[start : start + _ROWS_TO_JUDGE]
    count = 0
    for top, *cells in zip(top_row(block), *sample, strict=False):
        filled = [cell for cell in cells if not is_blank(cell)]
        count += is_word(top) and sum(map(is_word, filled)) < len(filled) / 2
    return count


def _keys_below(block: Block, column: int) -> set[str]:
    cells = {row[column] for row in islice(block.rows, block.first_filled + 1, None)}
    return {_key(cell) for cell in cells if is_word(cell)}


def _key(cell: object) -> str:
    return key_of(label_of(cell))


def _out_of_step(first: Body, other: Body) -> DataError:
    return DataError(
        f"{_size(first)}, but {_size(other)}. Select the same rows for both, each with a text "
        "header or neither."
    )


def _size(body: Body) -> str:
    header = "under a header" if body.headed else "and no header"
    return f"{body.block.name} has {counted(body.used, 'row')} of data {header}"
