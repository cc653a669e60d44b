"""Stops a fit whose terms cannot be worked out for its rows, and names the cell."""

import numpy as np

from xl_logit.data.cases import Cases
from xl_logit.data.design import read_columns
from xl_logit.data.selection import Selection
from xl_logit.errors import DataError
from xl_logit.reading.column import LARGEST_NUMBER
from xl_logit.terms.calls import Split
from xl_logit.terms.expression import Numbers
from xl_logit.terms.inputs import Input
from xl_logit.terms.parts import Band, Log, Part, Plain
from xl_logit.wording import quote


def check_terms(selection: Selection, cases: Cases) -> None:
    columns = {c.name: c for c in selection.columns if c.name not in selection.categorical}
    for name, column in columns.items():
        if column.blanks.any() and cases.of(column.blanks).all():
            raise DataError(f"Column {quote(name)} is blank in every row used. Leave it out.")
    every = dict.fromkeys(part for effect in selection.effects for part in effect.parts)
    if not (parts := [part for part in every if part.derived or not isinstance(part, Plain)]):
        return
    inputs, values = read_columns(selection, cases)

    def numbers(name: str) -> np.ndarray:
        return inputs[name].filled(values[name])

    for part in parts:
        cells = part.derived.of(numbers) if part.derived else numbers(part.column)
        usable = np.abs(part.values(cells, Input(part.column))) < LARGEST_NUMBER
        if not (usable := usable & ~np.isnan(cells)).all():
            entry = int(np.argmin(usable))
            column = columns[part.expression.culprit(_one_row(numbers, entry))]
            raise DataError(
                f"{column.describe(cases.positions[entry])}, for which {part.name} cannot be "
                f"computed. {_remedy(part)}"
            )
        if isinstance(part, Split) and part.edges:
            _check_edges(part, cells)


def _one_row(numbers: Numbers, entry: int) -> Numbers:
    return lambda name: numbers(name)[entry : entry + 1]


def _remedy(part: Part) -> str:
    if isinstance(part, Log):
        return "Correct the value, or use another form: sqrt() and log(x + 1) take zeros."
    return "Correct or clear the value, or use another form."


def _check_edges(split: Split, numbers: np.ndarray) -> None:
    """A new row in a stretch with no estimate would be given another's, and no sign of it."""
    for stretch in split.stretches:
        own = stretch.of(numbers)
        if not own.any() or (split.kind is not Band and not np.ptp(own)):
            raise DataError(
                f"No row used has {split.column} {stretch.span}, so {split.name} cannot be "
                f"fitted. It runs from {numbers.min():.6g} to {numbers.max():.6g}. Remove an edge."
            )
