"""Cases in the order in which to contact them, with what is reached by each point of the list."""

from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.stats.thresholds import ROUNDING


@dataclass(frozen=True)
class Worklist:
    """`priorities` fall. The rest are running totals that start at 0, and so are one longer.

    `won` is the value of the events reached. Inside a step, totals are shared out in proportion.
    """

    priorities: Floats
    cases: Floats
    events: Floats
    won: Floats

    @property
    def total(self) -> float:
        return float(self.cases[-1])

    def events_in(self, cases: float) -> float:
        return float(np.interp(cases, self.cases, self.events))

    def profit(self, cases: float, gain: float, cost: float) -> float:
        """Of the first `cases`, where a unit of value brings `gain` and a contact costs `cost`."""
        return gain * float(np.interp(cases, self.cases, self.won)) - cost * cases

    def paying(self, gain: float, cost: float) -> float:
        """How many cases are expected to bring more than they cost."""
        return float(self.cases[np.count_nonzero(pays(gain * self.priorities, cost))])

    def peak(self, gain: float, cost: float) -> float:
        """The fewest cases that give the largest profit."""
        profits = gain * self.won - cost * self.cases
        return float(self.cases[np.argmax(profits >= profits.max() * (1 - ROUNDING))])

    def stepped(self, priorities: Floats) -> "Worklist":
        """With coarser priorities, one for each of the present ones."""
        ends = np.flatnonzero(np.append(np.diff(priorities) < 0, True))
        kept = np.append(0, ends + 1)
        return Worklist(priorities[ends], self.cases[kept], self.events[kept], self.won[kept])


def pays(expected: Floats, cost: float) -> Flags:
    """Breaking even does not pay, however the product was rounded."""
    return expected > cost * (1 + ROUNDING)


def worklist(actual: Flags, priority: Floats, counts: Floats, values: Floats) -> Worklist:
    order = np.argsort(-priority)
    steps = (counts, counts * actual, counts * actual * values)
    totals = (np.append(0, np.cumsum(step[order])) for step in steps)
    return Worklist(priority[order], *totals).stepped(priority[order])
