"""How a model reads new rows, as sentences in a fit table's notes, and back again."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from xl_logit.errors import DataError
from xl_logit.options import DecimalMark
from xl_logit.reading.cells import label_of
from xl_logit.reading.notation import Notation
from xl_logit.terms.dating import DAYS_SINCE, Dating
from xl_logit.terms.equation import Equation
from xl_logit.terms.spelling import BACKTICKED, NUMBER, quoted, unquoted
from xl_logit.terms.unseen import Unseen

_NAME = rf"(?:{BACKTICKED}|[^:\[`]+)"
_LEVEL = rf"{_NAME}\[(?:[^\]]|\]\])+\]"
_RANGE = re.compile(rf"Range of ({_NAME}): ({NUMBER}) to ({NUMBER})(?: \(([^()]*)\))?\.")
_CODES = re.compile(rf"Blank in ({_NAME}): ({NUMBER}(?:, {NUMBER})*)\.(?!\d)")
_UNSEEN = re.compile(rf"Not seen: ({_LEVEL}(?::{_LEVEL})*)(?: without ({_LEVEL}))?\.")
_DATES = re.compile(
    rf"Dates in ({_NAME}): (subtracted|counted back)(?:, (day|month) first)?"
    rf"(?: from ({BACKTICKED}))?\."
)
_TRAITS = {"whole": "whole", "percent": "% allowed", "dash_is_zero": "dash is 0"}
_COMMA = "decimal comma"


def reading_sentences(equation: Equation) -> Iterator[tuple[str, str]]:
    """Each with the column that it is about."""
    for name, column in equation.inputs.items():
        if dating := column.dating:
            use = "counted back" if column.counted_back else "subtracted"
            order = f", {dating.order} first" if dating.order else ""
            until = f" from `{dating.until.replace('`', '``')}`" if dating.until else ""
            yield name, f"Dates in {quoted(dating.column)}: {use}{order}{until}."
        if notation := column.notation:
            traits = [words for field, words in _TRAITS.items() if getattr(notation, field)]
            traits += [_COMMA] * (notation.decimal == ",")
            traits += [f"in {notation.currency}"] * bool(notation.currency)
            span = f"{label_of(notation.low)} to {label_of(notation.high)}"
            aside = f" ({', '.join(traits)})" if traits else ""
            yield name, f"Range of {quoted(name)}: {span}{aside}."
        if column.blank_codes:
            yield name, f"Blank in {quoted(name)}: {', '.join(map(label_of, column.blank_codes))}."
    for combination in equation.unseen:
        yield combination.levels[0].column, f"Not seen: {' without '.join(combination.names)}."


def described_columns(notes: Iterable[str]) -> set[str]:
    """The columns of numbers. A released table describes none."""
    return {unquoted(name) for name, *_ in _RANGE.findall(" ".join(notes))}


def with_reading(equation: Equation, notes: Iterable[str]) -> Equation:
    """A sentence about a column that the terms do not use is passed over."""
    text, inputs = " ".join(notes), equation.inputs
    notations = {unquoted(name): _notation(*rest) for name, *rest in _RANGE.findall(text)}
    codes = {unquoted(n): tuple(map(float, each.split(","))) for n, each in _CODES.findall(text)}
    datings = {
        DAYS_SINCE * (use == "counted back") + unquoted(name): Dating(
            unquoted(name), order, unquoted(until)
        )
        for name, use, order, until in _DATES.findall(text)
    }
    try:
        unseen = [Unseen.named(*names) for names in _UNSEEN.findall(text)]
    except ValueError as error:
        raise DataError("A note of the fit table has been changed. Fit the model again.") from error
    return replace(
        equation,
        encoding=replace(
            equation.encoding, notations=notations, blank_codes=codes, datings=datings
        ),
        unseen=tuple(
            combination
            for combination in unseen
            if all(p.column in inputs and inputs[p.column].levels for p in combination.parts)
        ),
    )


def without_reading(note: str) -> str:
    for sentence in (_RANGE, _CODES, _UNSEEN, _DATES):
        note = sentence.sub("", note)
    return note.strip()


def _notation(low: str, high: str, aside: str) -> Notation:
    traits = aside.split(", ")
    whole, percent, dash_is_zero = (words in traits for words in _TRAITS.values())
    currency = next((trait[3:] for trait in traits if trait.startswith("in ")), "")
    decimal: DecimalMark = "," if _COMMA in traits else "."
    return Notation(float(low), float(high), whole, decimal, percent, currency, dash_is_zero)
