"""From a table and the user's options to the cases and the columns, with what was set aside."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from xl_logit.data.blanks import Dropped, blanks_to_drop, drop_incomplete
from xl_logit.data.cases import Cases, read_cases
from xl_logit.data.clusters import cluster_codes, named_cluster, repeating_id
from xl_logit.data.design import read_category
from xl_logit.data.holdout import HoldoutRule
from xl_logit.data.outcome import Outcome
from xl_logit.data.screening import LeftOut, is_ticks
from xl_logit.data.selection import (
    Selection,
    named_columns,
    outcome_name,
    select_predictors,
    way_round,
)
from xl_logit.data.term_checks import check_terms
from xl_logit.data.weight_kind import check_counts
from xl_logit.errors import DataError, OptionError
from xl_logit.options import Options
from xl_logit.reading.cells import label_of
from xl_logit.reading.column import Column
from xl_logit.reading.table import Table
from xl_logit.wording import counted, listing, quote


@dataclass(frozen=True)
class Dataset:
    """`cases` are to be fitted."""

    table: Table
    outcome: Outcome
    cases: Cases
    selection: Selection
    dropped: Dropped
    holdout: HoldoutRule | None
    held_out: Cases | None
    cluster: Column | None = None

    @property
    def left_out(self) -> Mapping[str, LeftOut]:
        return self.selection.left_out


def prepare(table: Table, options: Options, *, each_alone: bool = False) -> Dataset:
    """With `each_alone`, the columns are for screening: no one of them may stop the rest."""
    outcome_column = table.column(outcome_name(options))
    weights, trials = (table.column(n) if n else None for n in (options.weights, options.trials))
    holdout = HoldoutRule.parse(options.holdout, table) if options.holdout else None
    roles = {"the outcome": outcome_column, "the weights": weights, "the trials": trials}
    _check_roles_differ(roles)
    if options.weight_kind and weights is None:
        raise OptionError(remedy="A kind of weights {weight_kind} needs the weights {weights}.")
    outcome, known, blanks = read_cases(
        outcome_column, options.event, weights, trials, weight_kind=options.weight_kind
    )
    if (cluster := _cluster(table, options, roles)) is not None:
        known = replace(known, clusters=known.of(cluster_codes(cluster)))
    selection = select_predictors(
        table,
        options,
        roles | {"the clusters": cluster},
        holdout,
        known,
        outcome,
        each_alone=each_alone,
    )
    for column in selection.columns:
        if column.name not in selection.categorical and len(column.readable_numbers[1]):
            column.numbers(f"Correct or clear it, or {way_round(column)}")
    gaps = {column.name: column.blanks for column in selection.columns if not is_ticks(column)}
    cases, dropped = drop_incomplete(known, {**blanks, **blanks_to_drop(gaps, known, options)})
    held_out = None
    if holdout:
        cases, held_out = _split(cases, holdout)
    _check_both_outcomes(cases, outcome, dropped)
    _check_references(selection, cases)
    check_terms(selection, cases)
    if weights and not (trials or options.weight_kind) and cases.sampling_weights is None:
        check_counts(cases, table, weights, outcome_column, selection.columns)
    if cluster and cases.sampling and cases.sampling.size < 2:
        raise DataError(f"The rows fitted all have one {quote(cluster.name)}, so one cluster.")
    return Dataset(table, outcome, cases.rescaled(), selection, dropped, holdout, held_out, cluster)


def _cluster(table: Table, options: Options, roles: Mapping[str, Column | None]) -> Column | None:
    if options.cluster is not None:
        cluster = named_cluster(table, options.cluster)
        _check_roles_differ({**roles, "the clusters": cluster})
        return cluster
    taken = {column.name for column in roles.values() if column}
    return repeating_id(table, taken | named_columns(options, table))


def _check_roles_differ(roles: Mapping[str, Column | None]) -> None:
    taken: dict[str, str] = {}
    for role, column in roles.items():
        if column is not None and taken.setdefault(column.name, role) != role:
            raise OptionError(
                f"{quote(column.name)} cannot be both {taken[column.name]} and {role}."
            )


def _split(cases: Cases, holdout: HoldoutRule) -> tuple[Cases, Cases]:
    held = cases.of(holdout.rows())
    if held.all() or not held.any():
        raise OptionError(
            f"The holdout {quote(holdout.description)} takes {'all' if held.any() else 'none'} of "
            "the complete rows. It must leave some to fit and some to test."
        )
    return cases.where(~held), cases.where(held)


def _check_both_outcomes(cases: Cases, outcome: Outcome, dropped: Dropped) -> None:
    if 0 < cases.events < cases.total:
        return
    if len(cases):
        only = outcome.event if cases.events else outcome.non_event
        problem = f"Every row left to fit has {quote(only)} for {quote(outcome.column)}."
    else:
        problem = "No rows are left to fit."
    if not dropped.rows:
        raise DataError(f"{problem} A model needs both events and non-events.")
    blanks = listing((f"{quote(n)} ({count:,})" for n, count in dropped.by_column.items()), most=4)
    raise DataError(
        f"{problem} Blanks in {blanks} cost {counted(dropped.rows, 'row')}.",
        "Leave out the emptiest columns {exclude}, or keep their blanks {missing:keep}.",
    )


def _check_references(selection: Selection, cases: Cases) -> None:
    columns = {column.name: column for column in selection.columns}
    for name, level in selection.references.items():
        if name not in columns:
            raise OptionError(f"{quote(name)} has a reference level, but is not a predictor.")
        if name not in selection.categorical:
            raise OptionError(
                f"{quote(name)} holds numbers, so it has no reference level.",
                "To treat them as labels, name it as a category {categorical}.",
            )
        if level is not None:
            read_category(columns[name], cases)[0].known_place(label_of(level))
