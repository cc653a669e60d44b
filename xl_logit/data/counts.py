"""Columns that say how many cases a row stands for."""

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.errors import DataError
from xl_logit.options import WeightKind
from xl_logit.reading.column import Column

MOST_CASES = 1e12


def read_counts(column: Column, role: str, remedy: str = "") -> Floats:
    """Weights, trials or events: whole numbers from 0 up, NaN where missing."""
    counts = column.numbers()
    wrong = (counts < 0) | (counts % 1 > 0) | (counts > MOST_CASES)
    if wrong.any():
        raise DataError(
            f"{column.describe(int(np.argmax(wrong)))}. {role} count cases, so each must be a "
            "whole number, 0 or more.",
            remedy,
        )
    return counts


def read_weights(column: Column, kind: WeightKind | None) -> tuple[Floats, WeightKind]:
    """NaN where missing. Unless told, fractions are sampling weights and whole numbers count."""
    weights = column.numbers()
    if (wrong := (weights < 0) | (weights > MOST_CASES)).any():
        raise DataError(
            f"{column.describe(int(np.argmax(wrong)))}. A weight must be from 0 to a trillion."
        )
    if kind == "counts":
        remedy = "For fractions, treat them as sampling weights {weight_kind:sampling}."
        return read_counts(column, "Weights", remedy), kind
    # A count that a formula worked out, such as 0.07 * 100, can be off in its last digit.
    whole = np.rint(weights)
    if kind is None and not (np.abs(weights - whole) > 1e-12 * whole).any():
        return whole, "counts"
    return weights, "sampling"
