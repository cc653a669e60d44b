"""The cases that a model learns from: rows of a table, each an event or not, perhaps weighted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_logit.arrays import Array, Flags, Floats, Ints
from xl_logit.data.outcome import Outcome, read_counts, read_outcome
from xl_logit.errors import DataError
from xl_logit.reading.column import Column
from xl_logit.wording import quote


@dataclass(frozen=True)
class Cases:
    """Events out of trials make two entries for a row: its events, then its non-events.

    `selection` is None when the entries are exactly the table's rows, which spares copying.
    """

    actual: Flags
    weights: Floats | None = None
    selection: Ints | None = None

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
    def total(self) -> int:
        return len(self) if self.weights is None else round(self.weights.sum())

    @cached_property
    def events(self) -> int:
        if self.weights is None:
            return int(np.count_nonzero(self.actual))
        return round(float(self.weights @ self.actual))

    @property
    def rows(self) -> int:
        """How many rows of the table the entries come from."""
        if self.selection is None or not len(self):
            return len(self)
        return 1 + int(np.count_nonzero(np.diff(self.selection)))

    def of(self, table_values: Array) -> Array:
        """Each entry's value, from one value for each row of the table."""
        return table_values if self.selection is None else table_values[self.selection]

    def where(self, keep: Flags) -> "Cases":
        if keep.all():
            return self
        weights = None if self.weights is None else self.weights[keep]
        return Cases(self.actual[keep], weights, self.positions[keep])

    def recounted(self, counts: Floats) -> "Cases":
        """Some of each entry's cases: `counts` of them."""
        kept = np.flatnonzero(counts)
        positions = kept if self.selection is None else self.selection[kept]
        return Cases(self.actual[kept], None if self.weights is None else counts[kept], positions)

    def tally(self, codes: Ints, groups: int) -> tuple[Floats, Floats]:
        """The cases and the events in each group, given each entry's group."""
        events = self.actual if self.weights is None else self.actual * self.weights
        totals = np.bincount(codes, self.weights, groups)
        return totals.astype(float), np.bincount(codes, events, groups).astype(float)


def read_cases(
    outcome: Column,
    event: object = None,
    weights: Column | None = None,
    trials: Column | None = None,
    *,
    need_both: bool = True,
) -> tuple[Outcome, Cases, dict[str, Flags]]:
    """The outcome, its cases, and for each of these columns the rows that it leaves blank."""
    counts = None if weights is None else read_counts(weights, "Weights")
    blanks = {} if weights is None or counts is None else {weights.name: np.isnan(counts)}
    if trials is None:
        actuals = read_outcome(outcome, event, need_both=need_both)
        cases = Cases(actuals.is_event, counts)
        usable = actuals.known if counts is None else actuals.known & (counts > 0)
        return actuals.outcome, cases.where(usable), {outcome.name: ~actuals.known} | blanks
    events, totals = read_counts(outcome, "Events"), read_counts(trials, "Trials")
    if (excess := events > totals).any():
        position = int(np.argmax(excess))
        raise DataError(
            f"{outcome.describe(position)}, which is more than its {totals[position]:,.0f} trials "
            f"in {quote(trials.name)}. Events cannot outnumber trials."
        )
    both = np.column_stack([events + 0 * totals, totals - events])
    entries = (both if counts is None else both * counts[:, None]).ravel()
    cases = Cases(np.tile([True, False], len(events)), entries, np.arange(len(entries)) // 2)
    blanks = {outcome.name: np.isnan(events), trials.name: np.isnan(totals)} | blanks
    return (
        Outcome(outcome.name, "event", "no event", counted=True),
        cases.where(entries > 0),
        blanks,
    )
