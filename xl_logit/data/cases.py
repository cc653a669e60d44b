"""The cases that a model learns from: rows of a table, each an event or not, perhaps weighted."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from xl_logit.arrays import Array, Flags, Floats, Ints
from xl_logit.data.counts import read_counts, read_weights
from xl_logit.data.outcome import Outcome, read_outcome
from xl_logit.errors import DataError
from xl_logit.options import WeightKind
from xl_logit.reading.column import Column
from xl_logit.stats.ranking import as_count
from xl_logit.stats.sampling import Sampling
from xl_logit.wording import quote


@dataclass(frozen=True)
class Cases:
    """Events out of trials make two entries for a row: its events, then its non-events.

    `selection` is None when the entries are exactly the table's rows, which spares copying.
    `weights` count cases, unless there are `sampling_weights` (as the user gave them): then they
    are fractions that average 1 a case, and each 1 stands for `scale` cases in the population.
    Entries with the same number in `clusters` belong together.
    """

    actual: Flags
    weights: Floats | None = None
    selection: Ints | None = None
    clusters: Ints | None = None
    sampling_weights: Floats | None = None
    scale: float = 1.0

    def __len__(self) -> int:
        return len(self.actual)

    @property
    def positions(self) -> Ints:
        """Each entry's row in the table, counting from 0."""
        return np.arange(len(self)) if self.selection is None else self.selection

    @cached_property
    def counts(self) -> Floats:
        """The cases that each entry stands for."""
        return np.ones(len(self)) if self.weights is None else self.weights

    @cached_property
    def total(self) -> float:
        """An int, as `events` is, unless the weights are fractions."""
        if self.weights is None:
            return len(self)
        return as_count(self.events + self.weights @ ~self.actual)

    @cached_property
    def events(self) -> float:
        if self.weights is None:
            return int(np.count_nonzero(self.actual))
        return as_count(self.weights @ self.actual)

    @property
    def rate(self) -> float:
        return self.events / self.total

    @property
    def rows(self) -> int:
        """How many rows of the table the entries come from."""
        if self.selection is None or not len(self):
            return len(self)
        return 1 + int(np.count_nonzero(np.diff(self.selection)))

    @cached_property
    def observed(self) -> "Cases":
        """Without sampling weights: the cases that were really seen, in whole numbers."""
        if self.sampling_weights is None:
            return self
        counts = np.rint(self.counts * self.scale / self.sampling_weights)
        weights = None if (counts == 1).all() else counts
        return Cases(self.actual, weights, self.selection, self.clusters)

    @property
    def full_weights(self) -> Floats | None:
        """In the user's own units, for counts and costs."""
        if self.sampling_weights is None:
            return self.weights
        return self.observed.counts * self.sampling_weights

    @cached_property
    def effective(self) -> "Cases":
        """Sampling weights scaled to sum to Kish's effective sample size, for a penalised fit."""
        if self.sampling_weights is None:
            return self
        return self._scaled(float(np.average(self.sampling_weights, weights=self.counts)))

    @cached_property
    def sampling(self) -> Sampling | None:
        """None when the cases are independent and alike, so that the likelihood holds."""
        if self.clusters is None and self.sampling_weights is None:
            return None
        units = self.positions if self.clusters is None else self.clusters
        return Sampling(self.counts, pd.factorize(units)[0])

    @cached_property
    def worth(self) -> float:
        """The independent cases that a weight of 1 is worth: 1 over the rate's design effect."""
        if self.sampling is None:
            return 1.0
        variance = self.sampling.variance_of_total(self.actual - self.rate)
        return (
            min(self.total * self.rate * (1 - self.rate) / variance, 1.0) if variance > 0 else 1.0
        )

    def of(self, table_values: Array) -> Array:
        """Each entry's value, from one value for each row of the table."""
        return table_values if self.selection is None else table_values[self.selection]

    def where(self, keep: Flags) -> "Cases":
        return self if keep.all() else self.take(np.flatnonzero(keep))

    def take(self, entries: Ints, counts: Floats | None = None) -> "Cases":
        """These entries, which must not fall; with `counts`, only so many cases of each."""
        weights = None
        if self.weights is not None:
            weights = self.weights[entries] if counts is None else counts
        return Cases(
            self.actual[entries],
            weights,
            entries if self.selection is None else self.selection[entries],
            None if self.clusters is None else self.clusters[entries],
            None if self.sampling_weights is None else self.sampling_weights[entries],
            self.scale,
        )

    def recounted(self, counts: Floats) -> "Cases":
        """Some of each entry's cases: `counts` of them."""
        kept = np.flatnonzero(counts)
        return self.take(kept, counts[kept])

    def rescaled(self) -> "Cases":
        """With sampling weights that average 1 over just these cases."""
        if self.sampling_weights is None or not len(self):
            return self
        return self._scaled(float(np.average(self.sampling_weights, weights=self.observed.weights)))

    def at_rate(self, rate: float | None) -> "Cases":
        """Reweighted, to the same total, so that this share of them are events."""
        if rate is None or not 0 < self.events < self.total:
            return self
        factors = np.where(self.actual, rate / self.rate, (1 - rate) / (1 - self.rate))
        given = factors if self.sampling_weights is None else factors * self.sampling_weights
        return replace(self, weights=self.counts * factors, sampling_weights=given)

    def tally(self, codes: Ints, groups: int) -> tuple[Floats, Floats]:
        """The cases and the events in each group, given each entry's group."""
        events = self.actual if self.weights is None else self.actual * self.weights
        totals = np.bincount(codes, self.weights, groups)
        return totals.astype(float), np.bincount(codes, events, groups).astype(float)

    def _scaled(self, scale: float) -> "Cases":
        return replace(self, weights=self.counts * (self.scale / scale), scale=scale)


def read_cases(
    outcome: Column,
    event: object = None,
    weights: Column | None = None,
    trials: Column | None = None,
    *,
    need_both: bool = True,
    weight_kind: WeightKind | None = None,
) -> tuple[Outcome, Cases, dict[str, Flags]]:
    """The outcome, its cases, and for each of these columns the rows that it leaves blank."""
    if trials is None:
        actuals = read_outcome(outcome, event, need_both=need_both)
        found, cases = actuals.outcome, Cases(actuals.is_event).where(actuals.known)
        blanks = {outcome.name: ~actuals.known}
    else:
        found = Outcome(outcome.name, "event", "no event", counted=True)
        cases, blanks = _out_of_trials(outcome, trials)
    if weights is None:
        return found, cases, blanks
    values, kind = read_weights(weights, weight_kind)
    own = cases.of(values)
    given = own if kind == "sampling" else None
    cases = replace(cases, weights=cases.counts * own, sampling_weights=given).where(own > 0)
    return found, cases.rescaled(), blanks | {weights.name: np.isnan(values)}


def _out_of_trials(outcome: Column, trials: Column) -> tuple[Cases, dict[str, Flags]]:
    events, totals = read_counts(outcome, "Events"), read_counts(trials, "Trials")
    if (excess := events > totals).any():
        position = int(np.argmax(excess))
        raise DataError(
            f"{outcome.describe(position)}, which is more than its {totals[position]:,.0f} trials "
            f"in {quote(trials.name)}. Events cannot outnumber trials."
        )
    entries = np.column_stack([events + 0 * totals, totals - events]).ravel()
    cases = Cases(np.tile([True, False], len(events)), entries, np.arange(len(entries)) // 2)
    return cases.where(entries > 0), {outcome.name: np.isnan(events), trials.name: np.isnan(totals)}
