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
from xl_logit.reading.column import BLANK, Column, Kind
from xl_logit.reading.table import Table
from xl_logit.terms.dating import DAYS_SINCE, AsOf, Dating
from xl_logit.terms.encoding import Case, Encoding, Values
from xl_logit.terms.expression import Expression
from xl_logit.terms.inputs import Input
from xl_logit.terms.parts import Level, Part
from xl_logit.terms.term import IsColumn, Term, parse_term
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
    def from_names(
        cls, coefficients: Iterable[tuple[str, float]], is_column: IsColumn = lambda name: False
    ) -> "Equation":
        """An equation from term names and coefficients, as in a fit table or a paper."""
        spellings: dict[str, str] = {}
        terms: dict[frozenset[str], Term] = {}
        numbers = []
        levels: dict[tuple[str, str], str] = {}

        def respell(node: Expression) -> Expression | None:
            name = node.column
            return Expression(column=spellings.setdefault(key_of(name), name)) if name else None

        def unify(part: Part) -> Part:
            part = part.rewritten(respell)
            if not isinstance(part, Level) or key_of(part.column) in cased:
                return part
            return replace(
                part, level=levels.setdefault((part.column, key_of(part.level)), part.level)
            )

        listed = [(name, parse_term(name, is_column).parts, n) for name, n in coefficients]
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

    @property
    def variables(self) -> dict[str, Input]:
        return self.encoding.variables

    def log_odds(self, values: Values, rows: int) -> Floats:
        total = self.encoding.weighted_sum(dict(enumerate(self.coefficients.tolist())), values)
        return total if len(total) == rows else np.resize(total, rows)

    def log_odds_of(self, case: Case) -> float:
        return float(self.log_odds(self.encoding.values_of(case), 1)[0])

    def has_seen(self, case: Case) -> bool:
        values = self.encoding.values_of(case)
        return not any(combination.rows(values, self.inputs)[0] for combination in self.unseen)

    @property
    def sources(self) -> list[str]:
        """The columns that new rows must have, besides any as-of date."""
        return list(dict.fromkeys(wanted.source for wanted in self.inputs.values()))

    def score(self, table: Table, as_of: object = None) -> Predictions:
        """Columns are matched by name. A blank or an unseen level is never scored as another."""
        inputs = {name: self._dated(wanted, table) for name, wanted in self.inputs.items()}
        sources = dict.fromkeys(wanted.source for wanted in inputs.values())
        if absent := [name for name in sources if not table.matching(name)]:
            raise DataError(
                f"The new data has no column {listing(map(quote, absent), 'or')}, which the model "
                f"needs. It has {listing(map(quote, table.names))}."
            )
        problems: dict[int, str] = {}
        cautions: dict[int, str] = {}
        read = {
            name: _read(wanted.as_source, table.column(wanted.source), problems, cautions)
            for name, wanted in inputs.items()
        }
        if counted := [wanted for wanted in inputs.values() if wanted.counted_back]:
            until = _as_of(counted[0], table, as_of, problems)
            read |= {wanted.name: until - read[wanted.name] for wanted in counted}
        values = self.encoding.completed(read)
        for name in self.encoding.derived:
            _flag(problems, np.isnan(values[name]), f"{name} is not defined for these values")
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

    def _dated(self, wanted: Input, table: Table) -> Input:
        """A model typed by hand has only its names, and the table, to show which are dates."""
        name = wanted.name
        if wanted.notation or wanted.levels or wanted.dating:
            return wanted
        if not table.matching(name):
            dates = table.matching(name.removeprefix(DAYS_SINCE))
            return replace(wanted, dating=Dating(dates[0].name)) if dates else wanted
        pair = (c for each in self.encoding.paired.get(name, ()) for c in table.matching(each))
        has_dates = any(column.kind is Kind.DATE for column in pair)
        return replace(wanted, dating=Dating(name)) if has_dates else wanted


def _as_of(wanted: Input, table: Table, given: object, problems: dict[int, str]) -> Floats:
    """Each row's as-of date. The date of the fit will not do, as it would be stale."""
    dating = wanted.dating or Dating(wanted.name)
    if given is None and not (dating.until and table.matching(dating.until)):
        lacking = f", and the new data has no column {quote(dating.until)}" if dating.until else ""
        raise OptionError(
            f"The model counts {wanted.name}{lacking}.",
            "Give the date to count up to, or its column {as_of}.",
        )
    found = AsOf.given(dating.until if given is None else given, table, dating.order)
    if (column := found.column) is not None:
        for at, fault in found.faults.items():
            problems.setdefault(at, f"{column.name} is {quote(column.label_at(at))}, {fault}")
        _flag(problems, np.isnan(found.days), f"{column.name} is missing")
    return found.days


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
    if wanted.notation and not wanted.dating:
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
