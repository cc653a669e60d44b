"""Terms and coefficients: all that is needed to score new rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from xl_logit.arrays import Array, Flags, Floats
from xl_logit.errors import DataError, LimitError, OptionError
from xl_logit.limits import MAX_TERMS_LISTED
from xl_logit.reading.cells import POOLED_LEVEL, key_of
from xl_logit.reading.column import BLANK, Column
from xl_logit.reading.table import Table
from xl_logit.terms.encoding import Case, Encoding, Values
from xl_logit.terms.inputs import Input
from xl_logit.terms.parts import Level, Part
from xl_logit.terms.term import Term, parse_term
from xl_logit.terms.unseen import Unseen
from xl_logit.wording import listing, quote


@dataclass(frozen=True)
class Predictions:
    """A row that cannot be scored has NaN, and its reason in `problems` under its position.

    `cautions` are remarks, also by position, on rows that were scored all the same.
    """

    log_odds: Floats
    problems: dict[int, str]
    values: Values
    cautions: dict[int, str] = field(default_factory=dict)

    def caution(self, rows: Flags, remark: str) -> None:
        _add(self.cautions, dict.fromkeys(np.flatnonzero(rows & self.scored).tolist(), remark))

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
    unseen: tuple[Unseen, ...] = ()

    @classmethod
    def from_names(cls, coefficients: Iterable[tuple[str, float]]) -> "Equation":
        """An equation from term names and coefficients, as in a fit table or a paper."""
        spellings: dict[str, str] = {}
        terms: dict[frozenset[str], Term] = {}
        numbers = []
        levels: dict[tuple[str, str], str] = {}

        def unify(part: Part) -> Part:
            part = replace(part, column=spellings.setdefault(key_of(part.column), part.column))
            if not isinstance(part, Level) or key_of(part.column) in cased:
                return part
            return replace(
                part, level=levels.setdefault((part.column, key_of(part.level)), part.level)
            )

        listed = [(name, parse_term(name).parts, number) for name, number in coefficients]
        cased = _with_case(parts for _, parts, _ in listed)
        for name, parts, coefficient in listed:
            # Age and age are one column, and Gold and gold one level, unless like terms use both.
            unified = list(map(unify, parts))
            term = Term(tuple(unified))
            if _identity(term) in terms:
                term = Term(parts)
            if _identity(term) in terms:
                raise OptionError(f"The term {quote(name)} is listed twice. Keep one.")
            terms[_identity(term)] = term
            numbers.append(coefficient)
            if len(terms) > MAX_TERMS_LISTED:
                raise LimitError(f"A model can list at most {MAX_TERMS_LISTED:,} terms.")
        return cls(Encoding(tuple(terms.values())), np.array(numbers, float))

    @property
    def terms(self) -> Sequence[Term]:
        return self.encoding.terms

    @property
    def inputs(self) -> dict[str, Input]:
        return self.encoding.inputs

    def log_odds(self, values: Values, rows: int) -> Floats:
        total = self.encoding.weighted_sum(dict(enumerate(self.coefficients.tolist())), values)
        return total if len(total) == rows else np.resize(total, rows)

    def log_odds_of(self, case: Case) -> float:
        return float(self.log_odds(self.encoding.values_of(case), 1)[0])

    def has_seen(self, case: Case) -> bool:
        values = self.encoding.values_of(case)
        return not any(combination.rows(values, self.inputs)[0] for combination in self.unseen)

    def score(self, table: Table) -> Predictions:
        """Columns are matched by name. A blank or an unseen level is never scored as another."""
        if absent := [name for name in self.inputs if not table.matching(name)]:
            raise DataError(
                f"The new data has no column {listing(map(quote, absent), 'or')}, which the model "
                f"needs. It has {listing(map(quote, table.names))}."
            )
        problems: dict[int, str] = {}
        cautions: dict[int, str] = {}
        values = {
            name: _read(wanted, table.column(name), problems, cautions)
            for name, wanted in self.inputs.items()
        }
        for combination in self.unseen:
            _flag(problems, combination.rows(values, self.inputs), combination.reason)
        log_odds = self.log_odds(values, len(table))
        for part in sorted(self.encoding.transforms, key=lambda part: part.name):
            undefined = ~np.isfinite(self.encoding.part_values(part, values))
            _flag(problems, undefined, f"{part.name} is not defined for this value")
        _flag(problems, ~np.isfinite(log_odds), "A value is too large")
        log_odds[list(problems)] = np.nan
        return Predictions(
            log_odds,
            problems,
            values,
            {at: text for at, text in cautions.items() if at not in problems},
        )


def _identity(term: Term) -> frozenset[str]:
    return frozenset(part.name for part in term.parts)


def _with_case(terms: Iterable[Sequence[Part]]) -> set[str]:
    """The keys of the columns with levels that differ in case alone, such as AA and Aa."""
    first: dict[str, Sequence[Part]] = {}
    return {
        key_of(part.column)
        for parts in terms
        for part, like in zip(
            parts, first.setdefault(key_of(Term(tuple(parts)).name), parts), strict=False
        )
        if isinstance(part, Level) and isinstance(like, Level) and part.level != like.level
    }


def _read(
    wanted: Input, column: Column, problems: dict[int, str], cautions: dict[int, str]
) -> Array:
    def cell(position: int) -> str:
        return f"{wanted.name} is {quote(column.label_at(position))}"

    if column.why_empty != Column.why_empty:
        raise DataError(f"Column {quote(column.name)} {column.why_empty}.")
    values, faults = wanted.read(column)
    for position, fault in faults.items():
        problems.setdefault(position, f"{cell(position)}, {fault}")
    blank = values == BLANK if wanted.levels else np.isnan(values) & (wanted.fill is None)
    _flag(problems, blank, f"{wanted.name} is missing")
    if POOLED_LEVEL in wanted.levels:
        pooled = np.flatnonzero(values == wanted.pooled_place).tolist()
        remark = f"which the model does not list, so it is scored as {POOLED_LEVEL}"
        _add(cautions, {at: f"{cell(at)}, {remark}" for at in pooled})
    if wanted.notation:
        doubts = wanted.notation.doubts(column, values)
        _add(cautions, {at: f"{cell(at)}, {doubt}" for at, doubt in doubts.items()})
    return values


def _add(cautions: dict[int, str], remarks: dict[int, str]) -> None:
    cautions |= {
        at: f"{cautions[at]}; {new}" if at in cautions else new for at, new in remarks.items()
    }


def _flag(problems: dict[int, str], rows: Flags, reason: str) -> None:
    for position in np.flatnonzero(rows).tolist():
        problems.setdefault(position, reason)
