"""New rows scored by a stored model: probability, decision, rank, decile and main reasons."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.data.cases import Cases, read_cases
from xl_logit.data.counts import read_weights
from xl_logit.data.outcome import Outcome
from xl_logit.errors import DataError, LogitError
from xl_logit.model.campaign import Offer
from xl_logit.model.monitoring.drift import Drift
from xl_logit.model.monitoring.rows import CountedRows
from xl_logit.model.performance import Performance, judge
from xl_logit.model.reasons import Reasons, reasons_for
from xl_logit.model.stored import StoredModel
from xl_logit.reading.column import Kind
from xl_logit.reading.table import Table
from xl_logit.stats.confusion import Confusion, confusion_at, flagged
from xl_logit.stats.ranking import rank
from xl_logit.stats.worklist import pays
from xl_logit.terms.equation import Predictions
from xl_logit.terms.inputs import Input
from xl_logit.wording import listing, quote


@dataclass(frozen=True)
class Scoring:
    """Every array has an entry for each row of `table`; NaN where the row cannot be scored.

    A row is flagged if it reaches a `threshold` that `binds`, an `offer` to it is expected to pay,
    and there is `capacity` left.
    """

    model: StoredModel
    table: Table
    threshold: float
    offer: Offer | None = None
    capacity: int | None = None
    binds: bool = True
    as_of: object = None

    @cached_property
    def scores(self) -> Predictions:
        scores = self.model.equation.score(self.table, self.as_of)
        for name, (low, high) in self.model.ranges.items():
            least, most = plausible_range(low, high)
            far = (scores.values[name] < least) | (scores.values[name] > most)
            scores.caution(
                far, f"{name} is far outside the range fitted ({low:,.6g} to {high:,.6g})"
            )
        return scores

    @cached_property
    def _priority(self) -> Floats:
        """The probability, times the row's own value if it has one."""
        if not (self.offer and (column := self.offer.column)):
            return self.scores.probability
        read = (name for name in self.model.ranges if self.table.column(name) is column)
        own = next((self.scores.values[name] for name in read), column.readable_numbers[0])
        return self.scores.probability * own

    @property
    def gains(self) -> Floats | None:
        """Expected, from contacting each row."""
        return self.offer.gain * self._priority - self.offer.contact_cost if self.offer else None

    @cached_property
    def eligible(self) -> Flags:
        """The rows that would be flagged if there were no limit."""
        wanted = flagged(self.scores.probability, self.threshold if self.binds else 0)
        if self.offer:
            wanted &= pays(self.offer.gain * self._priority, self.offer.contact_cost)
        return wanted

    @cached_property
    def flagged(self) -> Flags:
        """Of rows tied for the last places, the earlier get them."""
        if self.capacity is None:
            return self.eligible
        order = np.argsort(self.ranks, kind="stable")
        chosen = np.zeros(len(order), bool)
        chosen[order[self.eligible[order]][: int(self.capacity)]] = True
        return chosen

    @property
    def by_threshold_alone(self) -> bool:
        return self.offer is None and self.capacity is None

    @cached_property
    def ranks(self) -> Floats:
        """1 for the highest probability, or expected gain. Ties share the better rank."""
        descending = -(self._priority if self.offer and self.offer.column else self.scores.log_odds)
        order, places = np.argsort(descending), np.empty(len(descending))
        ordered = descending[order]
        places[order] = np.searchsorted(ordered, ordered) + 1
        return np.where(np.isnan(self._priority), np.nan, places)

    @property
    def deciles(self) -> Floats:
        """1 for the tenth that ranks first."""
        return np.floor((self.ranks - 1) * 10 / max(int(np.sum(self.ranks > 0)), 1)) + 1

    @cached_property
    def reasons(self) -> Reasons:
        return reasons_for(self.model, self.scores)

    @cached_property
    def check(self) -> Performance | LogitError | None:
        """How the scores fared, if the rows have the outcome; or why that cannot be told."""
        found = self.table.matching(self.model.outcome.column)
        if not found or found[0].kind is Kind.EMPTY:
            return None
        try:
            return self._performance()
        except LogitError as error:  # The scores are still wanted.
            return error

    @cached_property
    def drift(self) -> Drift | None:
        """None for a model of version 1."""
        if (baseline := self.model.baseline) is None:
            return None
        return Drift(
            baseline, self.model.equation.inputs, CountedRows.of(self.scores, self._counted)
        )

    @property
    def _counted(self) -> Cases:
        """Every row, weighted as the rows fitted were, as far as the new columns allow."""
        model, table = self.model, self.table
        plain = Cases(np.zeros(len(table), bool))
        if isinstance(self.check, Performance) and (rate := self.check.population_rate):
            return self._known.at_rate(rate)
        try:
            weights = np.ones(len(table))
            for name in filter(table.matching, filter(None, (model.weights, model.trials))):
                weights *= read_weights(table.column(name), "sampling")[0]
        except LogitError:
            return plain
        if (weights == 1).all() or not (weights > 0).any():
            return plain
        given = weights if model.sample.sampling_weights and not model.trials else None
        return Cases(plain.actual, weights, sampling_weights=given).where(weights > 0)

    @property
    def decisions(self) -> Confusion:
        """Against what happened, where there is a `check`."""
        cases = self._cases
        flags = cases.of(self.flagged).astype(float)
        weighted = cases.at_rate(self.model.sample.rate_for(cases))
        return confusion_at(rank(cases.actual, flags, weighted.full_weights), 1)

    def _performance(self) -> Performance:
        cases = self._cases
        rate = self.model.sample.rate_for(cases)
        return judge(cases, cases.of(self.scores.probability), population_rate=rate)

    @cached_property
    def _cases(self) -> Cases:
        cases = self._known.where(self._known.of(self.scores.scored))
        if not len(cases):
            raise DataError("No row has both an outcome and a probability.")
        return self.model.sample.clustered(cases, self.table)

    @cached_property
    def _known(self) -> Cases:
        """The rows that have an outcome."""
        model, table = self.model, self.table
        weights = (
            table.column(model.weights) if model.weights and table.matching(model.weights) else None
        )
        trials = table.column(model.trials) if model.trials else None
        column = table.column(model.outcome.column)
        outcome, cases, _ = read_cases(
            column,
            model.outcome.event,
            weights,
            trials,
            need_both=False,
            weight_kind="sampling" if model.sample.sampling_weights else None,
        )
        if cases.events < cases.total and not _same_non_event(outcome, model.outcome):
            found = listing(map(quote, outcome.others or [outcome.non_event]))
            raise DataError(
                f"{quote(column.name)} holds {found}, where the model knows "
                f"{quote(model.outcome.event)} and {quote(model.outcome.non_event)}."
            )
        return cases


def plausible_range(low: float, high: float) -> tuple[float, float]:
    """As far beyond the range as it is wide, but no lower than other units would give."""
    width = high - low
    return max(low - width, low / 10 if 0 < high < 1000 * low else -np.inf), high + width


def _same_non_event(found: Outcome, known: Outcome) -> bool:
    values = Input("", (known.event, known.non_event, *known.others))
    return all(values.place_of(other) > 0 for other in found.others or [found.non_event])
