"""Reads the four counts of a confusion matrix from cells."""

from itertools import chain
from typing import Any

from xl_logit.errors import DataError
from xl_logit.functions.arguments import number_in, pairs
from xl_logit.functions.ranges import required
from xl_logit.functions.returned import NOT_AVAILABLE
from xl_logit.reading.cells import NO, YES, is_word, key_of, label_of
from xl_logit.stats.confusion import Confusion
from xl_logit.stats.ranking import as_count
from xl_logit.wording import quote

EVENT_IS = "Event: "
_EVENTS, _OTHERS = YES | {"positive"}, NO | {"negative"}
_ORDER = ("tp", "fp", "fn", "tn")
_LONG_NAMES = ("true positive", "false positive", "false negative", "true negative")
_SHORT_NAMES = dict(zip(_ORDER + _LONG_NAMES, _ORDER * 2, strict=True))
_SHAPES = (
    "matrix must be a CONFUSION table, four counts in its layout (TN and FN above FP and TP), "
    "or four counts labelled TP, FP, FN and TN."
)


def read_confusion(matrix: Any) -> Confusion:
    rows = required("matrix", matrix).cells()
    if any(map(_short_name, chain(*rows))):
        counts = {_short_name(name): value for name, value in pairs("matrix", matrix, _is_name)}
        if set(counts) != set(_ORDER):
            raise DataError(_SHAPES)
        return Confusion(*(_count(counts[name]) for name in _ORDER))
    _check_layout(rows)
    # A selection too large for a Ctrl+Shift+Enter formula is filled out with #N/A.
    values = ([c for c in row if c not in (None, NOT_AVAILABLE) and not is_word(c)] for row in rows)
    grid = [row for row in values if row]
    if [len(row) for row in grid] != [2, 2]:
        raise DataError(_SHAPES)
    (tn, fn), (fp, tp) = grid
    return Confusion(*map(_count, (tp, fp, fn, tn)))


def _check_layout(rows: list[list[Any]]) -> None:
    """Textbooks lay the matrix out in every way. Labels, where there are any, tell which."""
    across, down = (
        [key_of(cell) for cell in cells if is_word(cell)]
        for cells in (rows[0], [row[0] for row in rows])
    )
    actual_down = key_of(label_of(rows[-1][0])).startswith("actual")
    if actual_down or sum(label.startswith("predicted") for label in across) == 2:
        raise DataError("matrix has the actual values in rows. Put the predicted values in rows.")
    names_its_event = label_of(rows[0][0]).startswith(EVENT_IS)
    if not names_its_event and (_event_first(across) or _event_first(down)):
        raise DataError(
            "matrix has the event first. Put the non-event first, with TN and FN above FP and TP, "
            "or label the four counts TP, FP, FN and TN."
        )


def _event_first(labels: list[str]) -> bool:
    answers = (label.split()[-1] for label in labels)
    return [answer in _EVENTS for answer in answers if answer in _EVENTS | _OTHERS] == [True, False]


def _short_name(cell: object) -> str | None:
    return _SHORT_NAMES.get(key_of(label_of(cell)).removesuffix("s"))


def _is_name(label: str) -> bool:
    return _short_name(label) is not None


def _count(cell: object) -> float:
    """Sampling weights give fractions."""
    count = number_in(cell)
    if not count >= 0:
        raise DataError(
            f"matrix has {quote(label_of(cell))}, but each count is a number, 0 or more."
        )
    return as_count(count)
