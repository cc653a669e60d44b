"""Decides which effects a model has, from a formula, a list of predictors, or neither."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from xl_logit.data.cases import Cases
from xl_logit.data.date_columns import DateColumns
from xl_logit.data.holdout import HoldoutRule
from xl_logit.data.missing_codes import BlankMarks
from xl_logit.data.outcome import Outcome
from xl_logit.data.screening import LeftOut, Screen, Unusable, is_ticks
from xl_logit.errors import DataError, OptionError
from xl_logit.limits import MAX_LEVELS
from xl_logit.options import Names, Options
from xl_logit.reading.column import UNREADABLE, Column, Kind
from xl_logit.reading.table import Table
from xl_logit.terms.calls import Split
from xl_logit.terms.dating import DAYS_SINCE, Dating
from xl_logit.terms.formula import ModelFormula, names_in, parse_formula, split_formula
from xl_logit.terms.parts import Band, Plain
from xl_logit.terms.term import Term
from xl_logit.wording import listing, quote

_NAMEABLE = (
    Unusable.AN_ID,
    Unusable.FREE_TEXT,
    Unusable.TOO_VARIED,
    Unusable.MOSTLY_BLANK,
    Unusable.STRAY,
)


@dataclass(frozen=True)
class Selection:
    effects: Sequence[Term]
    columns: Sequence[Column]
    categorical: frozenset[str]
    references: Mapping[str, object]
    left_out: Mapping[str, LeftOut]
    # A sheet's formulas cannot put levels in their natural order, so nor does their twin.
    levels_as_seen: bool = False
    pooled: Mapping[str, int | None] = field(default_factory=dict)
    datings: Mapping[str, Dating] = field(default_factory=dict)

    def with_effects(self, effects: Sequence[Term]) -> "Selection":
        """Just these, and the columns that they read."""
        used = {name for effect in effects for name in effect.sources}
        return replace(self, effects=effects, columns=[c for c in self.columns if c.name in used])


def outcome_name(options: Options) -> str:
    in_formula = split_formula(options.formula)[0] if options.formula else None
    named = options.outcome
    if named is None and in_formula is None:
        raise OptionError(
            remedy="Name the column to predict {outcome}, or give a formula {formula}."
        )
    if in_formula and named and in_formula.casefold() != str(named).casefold():
        raise OptionError(
            f"The outcome is {quote(named)}, but the formula predicts {quote(in_formula)}. "
            "Give just one of them."
        )
    return in_formula or str(named)


def columns_in(names: Names, table: Table) -> list[str]:
    """Exact names from a list, or from text with commas. A name may hold commas of its own."""
    found = []
    for entry in [names] if isinstance(names, str) else map(str, names):
        pieces = entry.split(",")
        while pieces:
            joined = (
                n for n in range(min(len(pieces), 9), 1, -1) if table.matching(",".join(pieces[:n]))
            )
            length = next(joined, 1)
            name, pieces = ",".join(pieces[:length]).strip(), pieces[length:]
            if not table.has(name) and table.has(dates := name.removeprefix(DAYS_SINCE)):
                name = dates  # Our messages call its dates so.
            if name:
                found.append((table.matching(name) or [table.column(name)])[0].name)
    return list(dict.fromkeys(found))


def named_columns(options: Options, table: Table) -> set[str]:
    """The columns that the user has asked for as predictors."""
    listed = columns_in(options.predictors or (), table) + columns_in(options.categorical, table)
    written = names_in(options.formula or "", table.has)
    return {*listed, *(column.name for name in written for column in table.matching(name))}


def _references_in(reference: Mapping[str, object] | Names, table: Table) -> dict[str, object]:
    if isinstance(reference, Mapping):
        return {table.column(str(name)).name: level for name, level in reference.items()}
    levels: dict[str, object] = {}
    for entry in [reference] if isinstance(reference, str) else reference:
        # Both a name and a level may hold =, and one entry may hold several pairs.
        starts = [m for m in re.finditer(r"(?:^|,)([^,]+?)=", entry) if table.matching(m[1])]
        if not starts or starts[0].start():
            if "=" not in entry:
                raise OptionError(f"Write a reference level as COLUMN=LEVEL, not {quote(entry)}.")
            name, _, level = entry.rpartition("=")
            levels[table.column(name).name] = level
            continue
        for match, end in zip(starts, [*(m.start() for m in starts[1:]), len(entry)], strict=True):
            levels[table.column(match[1]).name] = entry[match.end() : end]
    return levels


def select_predictors(
    table: Table,
    options: Options,
    roles: Mapping[str, Column | None],
    holdout: HoldoutRule | None,
    cases: Cases,
    outcome: Outcome,
    *,
    each_alone: bool = False,
) -> Selection:
    excluded = set(columns_in(options.exclude, table))
    categorical = set(columns_in(options.categorical, table))
    taken = {column.name: role for role, column in roles.items() if column is not None}
    left_out: dict[str, LeftOut] = {}

    marks, dates = BlankMarks(table, options), DateColumns(table, options.as_of)

    @cache
    def predictor(name: str, is_category: bool) -> Column:
        return marks.applied_to(table.column(name), is_category=is_category)

    def others() -> list[str]:
        spare = excluded | set(taken) | ({holdout.column.name} if holdout else set())
        spare.add(dates.until)
        found = (predictor(name, name in categorical) for name in table.names if name not in spare)
        free = {c.name: c if c.name in categorical else dates.counted_back(c) for c in found}
        if (ids := roles.get("the clusters")) and not options.cluster and ids.name not in excluded:
            left_out[ids.name] = LeftOut(Unusable.AN_ID)
        screen = Screen(table, options, outcome, cases, categorical, each_alone)
        left_out.update(screen.reasons_to_leave_out(list(free.values())))
        return [name for name, column in free.items() if column.name not in left_out]

    if options.formula:
        formula = parse_formula(
            options.formula, lambda name: table.column(name).name, others, table.has
        )
    else:
        names = others() if options.predictors is None else columns_in(options.predictors, table)
        formula = ModelFormula(tuple(Term((Plain(name),)) for name in names), frozenset())
    effects = [
        dates.in_numbers(effect, categorical | formula.categorical)
        for effect in formula.effects
        if excluded.isdisjoint(effect.sources)
    ]
    effects = _as_candidates(effects, options.model) if options.pools else effects
    used = dict.fromkeys(name for effect in effects for name in effect.sources)
    if not effects and not options.formula:
        raise _no_predictors(left_out)
    named = categorical | formula.categorical
    columns = [dates.made.get(name) or predictor(name, name in named) for name in used]
    categorical |= formula.categorical | {
        c.name for c in columns if c.kind is Kind.CATEGORY or is_ticks(c)
    }
    for column in columns:
        _check_usable(column, taken, effects, is_category=column.name in categorical)
    unused = {name: reason for name, reason in left_out.items() if name not in used}
    references = _references_in(options.reference, table)
    return Selection(
        effects,
        columns,
        frozenset(categorical),
        references,
        unused,
        pooled=formula.pooled,
        datings={name: dating for name, dating in dates.datings.items() if name in used},
    )


def _as_candidates(effects: Sequence[Term], kind: str) -> list[Term]:
    """A model that finds its own terms takes only columns; a scorecard also takes their cut()."""
    cuts: dict[str, Term] = {}
    for effect in effects:
        part, *others = effect.parts
        if kind == "scorecard" and isinstance(part, Split) and part.kind is Band and not others:
            if cuts.setdefault(part.column, effect) != effect:
                raise OptionError(f"{quote(part.column)} is cut in two ways. Keep one.")
        elif effect != Term((Plain(effect.sources[0]),)):
            but = " but for bands fixed by cut()" * (kind == "scorecard")
            raise OptionError(
                f"The {kind} model finds its own terms{but}, so it cannot take {effect.name}.",
                "List just the columns {predictors}, or fit this formula as it is {model:plain}.",
            )
    return list(dict.fromkeys(cuts.get(effect.columns[0], effect) for effect in effects))


def _no_predictors(left_out: Mapping[str, LeftOut]) -> DataError:
    if not left_out:
        return DataError(
            "There is no column to predict from. The data needs at least one besides the outcome."
        )
    reasons = listing((f"{quote(name)} {why.text}" for name, why in left_out.items()), most=5)
    nameable = (why.kind in _NAMEABLE and why.figure <= MAX_LEVELS for why in left_out.values())
    remedy = "To use one anyway, name it {predictors}." if any(nameable) else "Add another column."
    return DataError(f"No column can be a predictor: {reasons}.", remedy)


def way_round(column: Column) -> str:
    """The end of a remedy, for a column that cannot be used as numbers."""
    few = len(column.distinct[1]) <= MAX_LEVELS
    if few and column.readable_labels.codes.min() != UNREADABLE:
        return "treat the column as labels {categorical}."
    return "leave the column out {exclude}."


def _check_usable(
    column: Column, taken: Mapping[str, str], effects: Sequence[Term], *, is_category: bool
) -> None:
    name = quote(column.name)
    if taken.get(column.name) == "the outcome":
        raise OptionError(f"{name} is the outcome, so it cannot also be a predictor.")
    if column.kind is Kind.EMPTY:
        raise DataError(f"Column {name} {column.why_empty}.", "Leave it out {exclude}.")
    if column.kind is Kind.DATE and not is_category:
        raise DataError(
            f"Column {name} holds times.",
            "Turn them into a number, such as hours, or " + way_round(column),
        )
    parts = (part for effect in effects for part in effect.parts if column.name in part.sources)
    if is_category and (part := next((part for part in parts if part != Plain(column.name)), None)):
        raise OptionError(f"{part.name} needs numbers, but {name} is a category.")
