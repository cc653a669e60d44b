"""Whom to contact: those above the threshold or, given a value, those expected to pay.

A contact's expected gain is probability x success rate x value - contact cost.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.data.cases import Cases
from xl_logit.errors import OptionError
from xl_logit.model.findings import Findings
from xl_logit.options import Stakes, check_value
from xl_logit.reading.column import Column
from xl_logit.reading.table import Table
from xl_logit.stats.worklist import Worklist, worklist
from xl_logit.wording import quote, suggestion


@dataclass(frozen=True)
class Offer:
    """An event is worth `amount`, times the row's own number in `column` if there is one."""

    amount: float
    column: Column | None = None
    success_rate: float = 1
    contact_cost: float = 0

    @classmethod
    def of(cls, stakes: Stakes, table: Table) -> "Offer | None":
        value = stakes.value
        if value is None or (value == "none" and not table.matching("none")):
            if (stakes.success_rate, stakes.contact_cost) != (None, None) and value is None:
                raise OptionError(
                    "A success rate and a contact cost count only beside what an event is worth.",
                    "Give that too {value}.",
                )
            return None
        rate = 1 if stakes.success_rate is None else float(stakes.success_rate)
        terms = rate, float(stakes.contact_cost or 0)
        if isinstance(value, str) and table.matching(value):
            column = table.column(value)
            if np.isnan(column.readable_numbers[0]).all():
                raise OptionError(
                    f"{quote(column.name)} holds no numbers.", "Give another value {value}."
                )
            return cls(1, column, *terms)
        try:
            amount = float(value)
        except ValueError:
            raise OptionError(
                f"The value {quote(str(value))} is neither a number nor a column of this data. "
                + suggestion(str(value), table.names),
                "Give another {value}, or go by probability alone {value:none}.",
            ) from None
        check_value(amount)
        return cls(amount, None, *terms)

    @property
    def gain(self) -> float:
        """From reaching an event whose own number is 1."""
        return self.amount * self.success_rate


@dataclass(frozen=True)
class Campaign:
    """Tried on the rows that show what to expect: held out, or else cross-validated."""

    findings: Findings
    stakes: Stakes
    offer: Offer | None

    @classmethod
    def of(cls, findings: Findings, stakes: Stakes) -> "Campaign":
        return cls(findings, stakes, Offer.of(stakes, findings.dataset.table))

    @property
    def column(self) -> Column | None:
        return self.offer.column if self.offer else None

    @cached_property
    def tried(self) -> tuple[Cases, Floats]:
        """The cases, weighted as in the population, and their probabilities."""
        findings = self.findings
        if held := findings.held_out:
            cases, probability = held, held.of(findings.scores.probability)
        elif crossed := findings.out_of_fold:
            cases, probability = crossed.folds.tested, crossed.probability
        else:
            cases, probability = findings.dataset.cases, findings.probability
        return cases.at_rate(findings.options.population_rate), probability

    @cached_property
    def _own_values(self) -> Floats:
        cases = self.tried[0]
        return cases.of(self.column.numbers()) if self.column else np.ones(len(cases))

    @property
    def without_value(self) -> int:
        """How many of the entries tried have a blank value, which counts as 0."""
        return int(np.isnan(self._own_values).sum())

    @property
    def values(self) -> Floats:
        return np.nan_to_num(self._own_values)

    @cached_property
    def priority(self) -> Floats:
        return self.tried[1] * self.values

    @cached_property
    def worklist(self) -> Worklist:
        return self.in_order_of(self.priority)

    def in_order_of(self, priority: Floats) -> Worklist:
        cases = self.tried[0]
        counts = cases.counts if cases.full_weights is None else cases.full_weights
        return worklist(cases.actual, priority, counts, self.values)

    @property
    def contacted(self) -> float:
        """Given a value or a capacity."""
        listed, stakes = self.worklist, self.stakes
        if self.offer:
            wanted = listed.paying(self.offer.gain, self.offer.contact_cost)
        elif stakes.draws_line:
            judged = self.findings.unseen or self.findings.in_sample
            wanted = judged.confusion(stakes.line).flagged
        else:
            wanted = listed.total
        return wanted if stakes.capacity is None else min(wanted, stakes.capacity)

    def profit(self, cases: float) -> float | None:
        offer = self.offer
        return self.worklist.profit(cases, offer.gain, offer.contact_cost) if offer else None
