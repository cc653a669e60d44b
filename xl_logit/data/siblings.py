"""The rows that would give each other away in a test: copies, and rows of one ID."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_logit.arrays import Ints
from xl_logit.data.cases import Cases
from xl_logit.data.clusters import cluster_codes, holds_ids, id_columns
from xl_logit.data.copies import find_copies
from xl_logit.data.dataset import Dataset
from xl_logit.data.folds import Folds, make_folds
from xl_logit.options import Options
from xl_logit.reading.column import Column


@dataclass(frozen=True)
class Siblings:
    """The search takes a pass over every column, so it waits until it is wanted."""

    dataset: Dataset
    options: Options

    @cached_property
    def folds(self) -> Folds | None:
        together = [] if self.copies is None else [self.copies]
        return make_folds(self.dataset.cases, [*together, *self._stray_repeats])

    @cached_property
    def copies(self) -> Ints | None:
        return find_copies(self.dataset.cases, self.dataset.selection.columns, self._others)

    @cached_property
    def copied_rows(self) -> Cases | None:
        """An entry for each row that is a copy of an earlier one."""
        cases = self.dataset.cases
        if self.copies is None:
            return None
        entries = np.flatnonzero(self.copies >= 0)
        kinds = 2 * self.copies[entries] + cases.actual[entries]
        later = np.delete(entries, np.unique(kinds, return_index=True)[1])
        return cases.take(later) if len(later) else None

    @cached_property
    def inflation(self) -> float:
        """How many times too large copies make a chi-square, unless clusters allow for them."""
        cases = self.dataset.cases
        if cases.clusters is not None or self.copies is None:
            return 1.0
        residuals, copied = cases.actual - cases.actual.mean(), self.copies >= 0
        totals = np.append(np.bincount(self.copies[copied], residuals[copied]), residuals[~copied])
        return max(float(totals @ totals / (residuals @ residuals)), 1.0)

    @cached_property
    def held_out_copies(self) -> int:
        """How many held-out rows are copies of rows fitted."""
        fitted, held = self.dataset.cases, self.dataset.held_out
        if held is None:
            return 0
        positions = np.append(fitted.positions, held.positions)
        both = Cases(np.append(fitted.actual, held.actual), None, positions)
        found = find_copies(both, self.dataset.selection.columns, self._others)
        if found is None:
            return 0
        seen, tested = np.split(found, [len(fitted)])
        return held.where(np.isin(tested, seen[seen >= 0])).rows

    @property
    def held_out_siblings(self) -> int:
        """How many held-out rows are in a cluster that has rows fitted."""
        fitted, held = self.dataset.cases, self.dataset.held_out
        if held is None or held.clusters is None or fitted.clusters is None:
            return 0
        return held.where(np.isin(held.clusters, fitted.clusters)).rows

    @cached_property
    def _others(self) -> list[Column]:
        dataset, options = self.dataset, self.options
        names = (dataset.outcome.column, options.weights, options.trials)
        taken = {*dataset.selection.columns, *(dataset.table.column(n) for n in names if n)}
        if dataset.holdout:
            taken.add(dataset.holdout.column)
        return [column for column in dataset.table.columns if column not in taken]

    @property
    def _stray_repeats(self) -> list[Ints]:
        """The rows of an ID that repeats too seldom to have given clusters."""
        dataset, cases = self.dataset, self.dataset.cases
        if dataset.cluster or self.options.cluster is not None:
            return []
        ids = (c for c in id_columns(dataset.table, ()) if c in self._others)
        for column in (c for c in ids if len(c.distinct[1]) < len(c) and holds_ids(c)):
            codes = cluster_codes(column)
            if (repeated := cases.of(np.bincount(codes)[codes] > 1)).any():
                return [np.where(repeated, cases.of(codes), -1)]
        return []
