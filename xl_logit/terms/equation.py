"""Terms and coefficients: all that is needed to score new rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from xl_logit.arrays import Array, Flags, Floats
from xl_logit.errors import DataError, LimitError, OptionError
from xl_logit.limits import MAX_TERMS
from xl_logit.reading.cells import key_of
from xl_logit.reading.column import BLANK, UNREADABLE, Column
from xl_logit.reading.table import Table
from xl_logit.terms.encoding import Case, Encoding, Values
from xl_logit.terms.inputs import UNSEEN, Input
from xl_logit.terms.term import Term, parse_term
from xl_logit.wording import listing, quote


@dataclass(frozen=True)
class Predictions:
    """A row that cannot be scored has NaN, and its reason in `problems` under its position."""

    log_odds: Floats
    problems: dict[int, str]
    values: Values

    @cached_property
    def probability(self) -> Floats:
        return expit(self.log_odds)

    @property
    def odds(self) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp(self.log_odds)

    @property
    def scored(self) -> Flags:
        return ~np.isnan(self.log_odds)


@dataclass(frozen=True)
class Equation:
    encoding: Encoding
    coefficients: Floats

    @classmethod
    def from_names(cls, coefficients: Iterable[tuple[str, float]]) -> "Equation":
        """An equation from term names and coefficients, as in a fit table or a paper."""
        spellings: dict[str, str] = {}
        terms: dict[frozenset[str], Term] = {}
        numbers = []
        for name, coefficient in coefficients:
            parts = parse_term(name).parts
            # Age and age are one column, unless the same terms use both.
            unified = [
                replace(p, column=spellings.setdefault(key_of(p.column), p.column)) for p in parts
            ]
            term = Term(tuple(unified))
            if _identity(term) in terms:
                term = Term(parts)
            if _identity(term) in terms:
                raise OptionError(f"The term {quote(name)} is listed twice. Keep one.")
            terms[_identity(term)] = term
            numbers.append(coefficient)
            if len(terms) > 2 * MAX_TERMS:  # Reference levels have rows too.
                raise LimitError(f"A model can have at most {MAX_TERMS} terms.")
        return cls(Encoding(tuple(terms.values())), np.array(numbers, float))

    @property
    def terms(self) -> Sequence[Term]:
        return self.encoding.terms

    @property
    def inputs(self) -> dict[str, Input]:
        return self.encoding.inputs

    def log_odds(self, values: Values, rows: int) -> Floats:
        """Summed term by term, so that equal rows tie exactly, as they do in a worksheet."""
        total = np.zeros(rows)
        with np.errstate(invalid="ignore", over="ignore"):
            for term, coefficient in zip(self.terms, self.coefficients, strict=True):
                if coefficient:
                    total += coefficient * self.encoding.product(term.parts, values)
        return total

    def log_odds_of(self, case: Case) -> float:
        return float(self.log_odds(self.encoding.values_of(case), 1)[0])

    def score(self, table: Table) -> Predictions:
        """Columns are matched by name. A blank or an unseen level is never scored as another."""
        if absent := [name for name in self.inputs if not table.matching(name)]:
            raise DataError(
                f"The new data has no column {listing(map(quote, absent), 'or')}, which the model "
                f"needs. It has {listing(map(quote, table.names))}."
            )
        problems: dict[int, str] = {}
        values = {
            name: _read(wanted, table.column(name), problems)
            for name, wanted in self.inputs.items()
        }
        log_odds = self.log_odds(values, len(table))
        for part in sorted(self.encoding.transforms, key=lambda part: part.name):
            undefined = ~np.isfinite(self.encoding.part_values(part, values))
            _flag(problems, undefined, f"{part.name} is not defined for this value")
        _flag(problems, ~np.isfinite(log_odds), "A value is too large")
        log_odds[list(problems)] = np.nan
        return Predictions(log_odds, problems, values)


def _identity(term: Term) -> frozenset[str]:
    return frozenset(part.name for part in term.parts)


def _read(wanted: Input, column: Column, problems: dict[int, str]) -> Array:
    if wanted.levels:
        values: Array = wanted.places(column.readable_labels)
        blank = values == BLANK
        stray = np.flatnonzero((values == UNSEEN) | (values == UNREADABLE))
        fault = "which the model has not seen"
    else:
        values, stray = column.readable_numbers
        blank = np.isnan(values) & (wanted.fill is None)
        fault = "which is not a number"
    for position in stray.tolist():
        problems.setdefault(
            position, f"{wanted.name} is {quote(column.label_at(position))}, {fault}"
        )
    _flag(problems, blank, f"{wanted.name} is missing")
    return values


def _flag(problems: dict[int, str], rows: Flags, reason: str) -> None:
    for position in np.flatnonzero(rows).tolist():
        problems.setdefault(position, reason)
