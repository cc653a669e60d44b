"""A fitted model's card with the cases behind each band, and what each cut-off would give."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.data.cases import Cases
from xl_logit.model.card import Card, card_of
from xl_logit.model.findings import Findings
from xl_logit.model.performance import Performance
from xl_logit.options import Scaling
from xl_logit.stats.bands import information_value, weight_of_evidence
from xl_logit.stats.describe import quantiles
from xl_logit.stats.ranking import Ranking, rank

_MOST_CUT_OFFS = 20
# The cut-offs turn away from about the first of these shares to about the second.
_TURNED_AWAY = 0.02, 0.92


@dataclass(frozen=True)
class BandTally:
    """One predictor's bands. A band with no cases has NaN for its rate and weight of evidence."""

    cases: Floats
    events: Floats

    @property
    def shares(self) -> Floats:
        shares: Floats = self.cases / self.cases.sum()
        return shares

    @property
    def rates(self) -> Floats:
        return self.events / np.where(self.cases > 0, self.cases, np.nan)

    @property
    def weight_of_evidence(self) -> Floats:
        figures, seen = np.full(len(self.cases), np.nan), self.cases > 0
        figures[seen] = weight_of_evidence(self.cases[seen], self.events[seen])
        return figures

    @property
    def information_value(self) -> float:
        return information_value(self.cases[self.cases > 0], self.events[self.cases > 0])


@dataclass(frozen=True)
class CutOffs:
    """From approving the cases with `points` or more. The first cut-off approves them all."""

    points: Floats
    approval_rate: Floats
    event_rate: Floats
    events_turned_away: Floats


@dataclass(frozen=True)
class Scorecard:
    findings: Findings
    card: Card

    @classmethod
    def of(cls, findings: Findings, scaling: Scaling | None) -> "Scorecard | None":
        """For a scorecard, or where a scaling asks for points."""
        is_one = findings.options.model == "scorecard" and findings.equation.inputs
        if not (scaling or is_one):
            return None
        return cls(findings, card_of(findings.equation, scaling or Scaling()))

    @cached_property
    def tallies(self) -> dict[str, BandTally]:
        """Of the cases fitted, as in the population. The widest range of log-odds comes first."""
        cases, values = self.findings.population, self.findings.design.values
        return {
            each.name: BandTally(*cases.tally(each.places(values[each.name]), len(each.bands)))
            for each in self.card.widest_first
        }

    @property
    def judged(self) -> Performance:
        return self.findings.unseen or self.findings.in_sample

    @property
    def gini(self) -> float:
        return 2 * self.judged.auc - 1

    @cached_property
    def cut_offs(self) -> CutOffs:
        """Each fold has a card of its own, so it approves the same share of its safest cases."""
        findings = self.findings
        if findings.held_out:
            by_points = tested = self._ranking(findings.held_out)
        else:
            by_points, tested = self._ranking(findings.dataset.cases), self.judged.ranking
        points, sizes = -by_points.scores, by_points.events + by_points.non_events
        cuts = np.append(self.card.lowest, _round_numbers(*quantiles(points, sizes, _TURNED_AWAY)))
        under, first = np.unique(np.searchsorted(points, cuts), return_index=True)
        cuts, under = cuts[first][under < len(points)], under[under < len(points)]
        refused = _flagged(by_points)[under] / by_points.total
        caught = np.interp(refused * tested.total, _flagged(tested), tested.true_positives)
        with np.errstate(invalid="ignore"):
            return CutOffs(
                cuts,
                1 - refused,
                np.maximum(tested.total_events - caught, 0) / (tested.total * (1 - refused)),
                caught / tested.total_events,
            )

    def _ranking(self, cases: Cases) -> Ranking:
        """Fewest points first."""
        points = cases.of(self.card.row_points(self.findings.scores))
        weights = cases.at_rate(self.findings.options.population_rate).counts
        return rank(cases.actual, -points, weights, counted=False)


def _flagged(ranking: Ranking) -> Floats:
    return ranking.true_positives + ranking.false_positives


def _round_numbers(low: float, high: float) -> Floats:
    steps = (step * 10**power for power in range(9) for step in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step <= _MOST_CUT_OFFS - 1)
    return np.arange(math.ceil(low / step), math.ceil(high / step) + 1, dtype=float) * step
