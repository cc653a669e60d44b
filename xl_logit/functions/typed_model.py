"""Reads a model back from cells: a LOGIT_FIT table, or terms and coefficients typed by hand."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from xl_logit.errors import DataError, LimitError
from xl_logit.explain.stepwise import FLATTERS
from xl_logit.functions.arguments import number_in
from xl_logit.functions.fit_notes import (
    decimal_mark_in,
    event_in,
    tells_of_overlap,
    tells_of_separation,
    terms_listed_in,
)
from xl_logit.functions.ranges import Block
from xl_logit.functions.reading_notes import described_columns, with_reading, without_reading
from xl_logit.functions.returned import NOT_AVAILABLE, limit_headers
from xl_logit.limits import MAX_TERMS_LISTED
from xl_logit.model.estimates import exp
from xl_logit.options import DecimalMark
from xl_logit.reading.cells import key_of, label_of
from xl_logit.terms.equation import Equation
from xl_logit.terms.term import INTERCEPT, IsColumn, Term, any_name
from xl_logit.wording import quote

# Any other word there is a mistyped coefficient, or heads something else, such as odds ratios.
_HEADER = re.compile(r"coef|estimate|beta|b$|β|value|log.?odds")
_FIT_Z, _FIT_RATIO, _FIT_LIMITS, _FIT_NOTE = 3, 5, (6, 7), 8
_MOST_CELLS = 10 * MAX_TERMS_LISTED


@dataclass(frozen=True)
class TypedModel:
    """`limits` are each term's limits of the odds ratio, NaN where the table has none.

    `whole` is false for a fit table that was cut short, or that lost its intercept or its notes.
    """

    equation: Equation
    limits: list[tuple[float, float]]
    limit_headers: list[str]
    event: str
    decimal: DecimalMark | None
    separation_notes: dict[Term, str]
    overlap_notes: dict[Term, str]
    whole: bool
    flatters: bool


def typed_model(cells: Block, offered: Collection[str] = ()) -> TypedModel:
    """`offered` are the names of the columns that it is to be given."""
    if cells.width < 2:
        raise DataError(
            f"{cells.name} must be a LOGIT_FIT table, or two columns: term and coefficient."
        )
    if len(cells.rows) * cells.width > _MOST_CELLS:
        raise LimitError(f"{cells.name} is too large to be a model. Select a LOGIT_FIT table.")
    # A selection too large for a Ctrl+Shift+Enter formula is filled out with #N/A.
    notes = [cell for row in cells.cells() for cell in row[2:] if isinstance(cell, str)]
    rows = [row for row in cells.cells() if not {*row[:2]} <= {None, NOT_AVAILABLE}]
    header = rows.pop(0) if rows and _HEADER.match(key_of(label_of(rows[0][1]))) else []
    if not rows:
        raise DataError(
            f"{cells.name} holds no terms. List each term with its coefficient beside it."
        )
    equation = with_reading(
        Equation.from_names(map(_term, rows), _is_column(notes, offered)), notes
    )
    places = _limit_places(header)
    limits = (
        [(number_in(row[places[0]]), number_in(row[places[1]])) for row in rows] if places else []
    )
    beside = [
        (term, without_reading(note))
        for term, row in zip(equation.terms, rows, strict=True)
        for note in map(label_of, row[2:])
    ]
    return TypedModel(
        equation,
        limits or [(math.nan, math.nan)] * len(rows),
        [label_of(header[at]) for at in places] or limit_headers(0.95),
        event_in(notes),
        decimal_mark_in(notes),
        {term: note for term, note in beside if tells_of_separation(note)},
        {term: note for term, note in beside if tells_of_overlap(note)},
        whole=len(rows) >= terms_listed_in(notes)
        and (INTERCEPT in equation.terms or not all(map(_is_fitted, rows)))
        and not _lost_its_notes(header, rows),
        flatters=any(FLATTERS in note for note in notes),
    )


def whole_model(cells: Block, offered: Collection[str] = ()) -> TypedModel:
    """To score with. Part of a fit table would give wrong probabilities, and no sign of it."""
    model = typed_model(cells, offered)
    if not model.whole:
        raise DataError(
            f"{cells.name} is only part of a LOGIT_FIT table. Select all of it, notes too; with "
            "Ctrl+Shift+Enter, give LOGIT_FIT more rows. To score with just these terms, select "
            "only the first two columns."
        )
    return model


def _is_column(notes: Sequence[str], offered: Collection[str]) -> IsColumn:
    """Tells log(a - b) of one column from that of two. A released table has no arithmetic."""
    described = described_columns(notes)
    if terms_listed_in(notes) and not described:
        return any_name
    keys = set(map(key_of, described or offered))
    return lambda name: key_of(name) in keys


def _lost_its_notes(header: Sequence[Any], rows: Sequence[Sequence[Any]]) -> bool:
    """Only the notes show that no row is lost. A paper's table is told apart by its rounding."""
    if not _FIT_Z < len(rows[0]) <= _FIT_NOTE or (header and header[2] != "Std. error"):
        return False
    coefficient, error, z = map(number_in, rows[0][1 : _FIT_Z + 1])
    return float(f"{error:.8g}") != error and math.isclose(coefficient, z * error)


def _is_fitted(row: Sequence[Any]) -> bool:
    """Whether the row is laid out as LOGIT_FIT's are."""
    return len(row) > _FIT_LIMITS[-1] and (
        not row[1] or math.isclose(exp(number_in(row[1])), number_in(row[_FIT_RATIO]))
    )


def _term(row: Sequence[Any]) -> tuple[str, float]:
    name, coefficient = label_of(row[0]), number_in(row[1])
    if not name:
        raise DataError(f"The coefficient {quote(label_of(row[1]))} needs a term's name beside it.")
    if math.isnan(coefficient):
        found = "nothing" if row[1] is None else quote(label_of(row[1]))
        raise DataError(
            f"The term {quote(name)} needs a number beside it, but has {found}. "
            "If that is a header, make it 'Coefficient'."
        )
    return name, coefficient


def _limit_places(header: Sequence[Any]) -> Sequence[int]:
    """Only LOGIT_FIT's own layout is trusted: a paper's limits may be of the coefficient."""
    labels = [key_of(label_of(cell)).partition(" ")[0] for cell in header[5:8]]
    return _FIT_LIMITS if labels == ["odds", "lower", "upper"] else ()
