"""Cases counted by distinct score: the one table that every evaluation is read from."""

from dataclasses import dataclass
from functools import cached_property
from typing import SupportsFloat

import numpy as np

from xl_logit.arrays import Flags, Floats


@dataclass(frozen=True)
class Ranking:
    """The distinct scores, highest first, with the events and non-events at each.

    They are whole numbers if `counted`, and else sums of sampling weights.
    """

    scores: Floats
    events: Floats
    non_events: Floats
    counted: bool = True

    @cached_property
    def true_positives(self) -> Floats:
        """Events caught by flagging the top 0, 1, 2... distinct scores."""
        return _running_total(self.events)

    @cached_property
    def false_positives(self) -> Floats:
        """Non-events flagged with the top 0, 1, 2... distinct scores."""
        return _running_total(self.non_events)

    @property
    def total_events(self) -> float:
        return as_count(self.true_positives[-1])

    @property
    def total_non_events(self) -> float:
        return as_count(self.false_positives[-1])

    @property
    def total(self) -> float:
        return self.total_events + self.total_non_events

    def merged(self, divides: Flags, scores: Floats | None = None) -> "Ranking":
        """Neighbours that nothing `divides` become one, with the first of their `scores`."""
        starts = np.flatnonzero(np.append(True, divides))
        events, others = (np.add.reduceat(v, starts) for v in (self.events, self.non_events))
        return Ranking(
            (self.scores if scores is None else scores)[starts], events, others, self.counted
        )


def as_count(total: SupportsFloat) -> float:
    """An int if it is whole."""
    number = float(total)
    return int(number) if number.is_integer() else number


def rank(
    actual: Flags, score: Floats, weights: Floats | None = None, *, counted: bool = True
) -> Ranking:
    """Count the cases at each score. A row of weight 3 counts as three rows."""
    if weights is not None:
        kept = weights > 0
        actual, score, weights = actual[kept], score[kept], weights[kept]
    order = np.argsort(score)[::-1]
    scores = score[order]
    cases = 1.0 if weights is None else weights[order]
    events = actual[order] * cases
    non_events = cases - events
    differs = scores[1:] != scores[:-1]
    ranking = Ranking(scores, events, non_events, counted)
    return ranking if differs.all() else ranking.merged(differs)


def _running_total(counts: Floats) -> Floats:
    totals = np.zeros(len(counts) + 1)
    np.cumsum(counts, out=totals[1:])
    return totals
