"""Odds ratios from coefficients alone."""

import math
from typing import Any

from xl_logit.errors import DataError
from xl_logit.explain.notes import POOLED, REFERENCE
from xl_logit.explain.odds import explain_term
from xl_logit.explain.stepwise import FLATTERS
from xl_logit.functions.arguments import number_in, optional_number
from xl_logit.functions.ranges import required
from xl_logit.functions.returned import LONGEST_TEXT, Cell, Rows, cell, shortened, table
from xl_logit.functions.typed_model import TypedModel, typed_model
from xl_logit.model.estimates import exp
from xl_logit.reading.cells import POOLED_LEVEL, is_word, label_of
from xl_logit.terms.parts import Band, Level, Part, Quantity
from xl_logit.terms.term import Term
from xl_logit.wording import quote


def odds_ratios(coefficient_or_fit: Any, change: Any) -> Cell | Rows:
    cells = required("coefficient_or_fit", coefficient_or_fit)
    rise = optional_number("change", change)
    if cells.width > 1 and any(is_word(row[0]) for row in cells.rows):
        return _table(typed_model(cells), rise)
    rows = cells.cells()
    ratios = [
        [cell(exp(number_in(c) * (1 if rise is None else rise))) for c in row] for row in rows
    ]
    if cells.height * cells.width > 1:
        return ratios
    if math.isnan(number_in(rows[0][0])):
        raise DataError(
            "coefficient_or_fit must be a number or a LOGIT_FIT table, "
            f"not {quote(label_of(rows[0][0]))}."
        )
    return ratios[0][0]


def _table(model: TypedModel, rise: float | None) -> Rows:
    equation = model.equation
    # The reference is a category's first level with no effect and no limits.
    references: dict[str, str] = {}
    rows = list(zip(equation.terms, equation.coefficients.tolist(), model.limits, strict=True))
    for term, coefficient, (low, _) in rows:
        if (words := _value_of(term)) and not coefficient and math.isnan(low):
            references.setdefault(term.columns[0], words)
    header = ["Term", "Odds ratio", *model.limit_headers, "% change in odds", "Meaning"]
    warning = [[*[""] * (len(header) - 1), FLATTERS]] * model.flatters
    return table(header, [*(_row(model, *row, rise, references) for row in rows), *warning])


def _row(
    model: TypedModel,
    term: Term,
    coefficient: float,
    limits: tuple[float, float],
    rise: float | None,
    references: dict[str, str],
) -> list[object]:
    value = _value_of(term)
    reference = references.get(term.columns[0]) if value else None
    if term.parts and not coefficient and math.isnan(limits[0]):
        is_reference = value is not None and reference == value
        return [term.name, 1, "", "", 0, REFERENCE if is_reference else _at_zero(model, term)]
    step = spoken = 1.0
    if any(map(_takes_steps, term.parts)):
        step = 1.0 if rise is None else rise
        spoken = _readable_step(coefficient) if rise is None and len(term.parts) == 1 else step
    ratio, *ends = _for_step(coefficient, limits, step)
    meaning = model.separation_notes.get(term) or explain_term(
        term,
        model.equation.terms,
        *_for_step(coefficient, limits, spoken),
        step=spoken,
        event=model.event,
        reference=reference,
    )
    if overlap := model.overlap_notes.get(term):
        # A cell may be cut short, and the warning must not be what goes.
        fits = len(meaning) + len(overlap) < LONGEST_TEXT
        meaning = f"{meaning} {overlap}" if fits else f"{overlap} {meaning}"
    shown = ["" if math.isnan(end) else end for end in ends]
    return [term.name, ratio, *shown, 100 * (ratio - 1) if term.parts else "", shortened(meaning)]


def _at_zero(model: TypedModel, term: Term) -> str:
    pools = _value_of(term) and POOLED_LEVEL in model.equation.variables[term.columns[0]].levels
    return POOLED if pools else "Not estimated"


def _value_of(term: Term) -> str | None:
    """The level or the band that the term stands for."""
    match term.parts:
        case (Level(_, level),):
            return level
        case (Band() as band,):
            return band.span
    return None


def _takes_steps(part: Part) -> bool:
    return isinstance(part, Quantity) and not (isinstance(part, Band) or part.expression.is_test)


def _for_step(
    coefficient: float, limits: tuple[float, float], step: float
) -> tuple[float, float, float]:
    low, high = sorted(exp(step * math.log(end)) if end > 0 else math.nan for end in limits)
    return exp(coefficient * step), low, high


def _readable_step(coefficient: float) -> float:
    """A power of ten whose odds ratio is neither all but 1 nor huge. The table shows no spread."""
    if not coefficient or 0.01 <= abs(coefficient) <= 10:
        return 1.0
    return 10.0 ** min(-1 - math.floor(math.log10(abs(coefficient))), 300)
