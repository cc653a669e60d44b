"""What stands in for the rows of a report that has none: counts in steps of probability."""

import math
from dataclasses import dataclass, replace

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.data.cases import Cases
from xl_logit.model.campaign import Campaign
from xl_logit.stats.confusion import flagged
from xl_logit.stats.ranking import Ranking, rank
from xl_logit.stats.round_steps import FEWEST_IN_A_STEP, ROUND_STEPS, most_miscounted, stepped
from xl_logit.wording import counted
from xl_logit.workbooks.evaluation.judged_rows import PREDICTED, Decision
from xl_logit.workbooks.kit import Book, Formula, Page, SheetColumn
from xl_logit.workbooks.report.listed_rows import ListedRows
from xl_logit.workbooks.report.plan import Worklists

# A case must do better than break even, so those that pay start just above that.
_JUST_ABOVE = 1 + 1e-9
_LOWEST = 1e-12  # the bands of Ranking begin above 0


@dataclass(frozen=True)
class Steps:
    """The thresholds that the report opens with are steps, where that leaves no step too small."""

    campaign: Campaign
    decision: Decision

    def of(self, cases: Cases, probability: Floats) -> Floats:
        decision, offer = self.decision, self.campaign.offer
        lines = [decision.threshold]
        if costs := decision.costs:
            lines += [costs[0] / sum(costs), costs[0] / sum(costs) * _JUST_ABOVE]
        if offer and offer.gain and not offer.column:
            lines.append(offer.contact_cost / offer.gain * _JUST_ABOVE)
        wanted = [line for line in (*lines, decision.other_threshold) if 0 < line < 1]
        return stepped(probability, [cases.observed.counts], [*wanted, *ROUND_STEPS])

    def ranking(self, cases: Cases, probability: Floats) -> Ranking:
        return rank(cases.actual, self.of(cases, probability), cases.full_weights)

    def worklists(self) -> Worklists:
        campaign, (cases, probability) = self.campaign, self.campaign.tried
        if not (campaign.offer and campaign.column):
            return campaign.in_order_of(self.of(cases, probability)), None
        # A step with one event would give that event's value away.
        counts, offer = cases.observed.counts, campaign.offer
        tallies = [counts, counts * (cases.actual & (campaign.values != 0))]
        scale = 10.0 ** math.ceil(math.log10(max(campaign.priority.max(), 1e-9)))
        even = [offer.contact_cost / offer.gain * _JUST_ABOVE] if offer.gain else []
        wanted = [step for step in (*even, *(scale * step for step in ROUND_STEPS)) if step > 0]
        by_gain = stepped(campaign.priority, tallies, wanted)
        by_chance = stepped(probability, tallies, ROUND_STEPS[:99])
        return campaign.in_order_of(by_gain), campaign.in_order_of(by_chance)


@dataclass
class SteppedRows(ListedRows):
    """Each step is two weighted rows, its events and its non-events, on the hidden sheet Counts."""

    steps_note: str = ""

    @classmethod
    def of(cls, rows: ListedRows, steps: Steps) -> "SteppedRows":
        model, tried = steps.campaign.findings, steps.campaign.tried
        judged = tried if model.holdout else (model.population, model.probability)
        (cases, probability), ranking = judged, steps.ranking(*judged)
        missed = most_miscounted(probability, steps.of(*judged), cases.observed.counts)
        sizes = np.append(ranking.events, ranking.non_events)
        found = cls(
            np.repeat([True, False], len(ranking.scores))[sizes > 0],
            np.tile(np.maximum(ranking.scores, _LOWEST), 2)[sizes > 0],
            sizes[sizes > 0],
            None,
            rows.event,
            rows.non_event,
            f"{rows.scope} They are counted in steps of probability: see Summary.",
            rows.notice,
            rows.cross_validated,
            rows.sampled,
            rows.subject,
            _on_steps(missed),
        )
        found.fitted_here, found.exact = rows.fitted_here, model.holdout or model.in_sample
        if rows.cross_validated:
            found.unseen = steps.ranking(*tried)
        return found

    def write_counts(self, book: Book, threshold: Formula) -> Page:
        """Returns free room on the sheet."""
        decided = PREDICTED.format(probability="[@probability]", threshold=threshold)
        flags = flagged(self.probability, threshold.value) * 1
        page = Page(book.sheet("Counts", hidden=True))
        columns = [
            SheetColumn("Step", self.probability, name="probability"),
            SheetColumn("Actual", self.actual * 1, name="actual"),
            SheetColumn("Cases", self.weights, name="weight"),
            SheetColumn("Predicted", Formula(decided, flags), name="predicted"),
        ]
        page.table(columns, ruled=False)
        labels = replace(page, row=1, left=len(columns) + 2)
        labels.field("Event", self.event, name="event_label")
        labels.field("Non-event", self.non_event, name="non_event_label")
        return labels


def _on_steps(missed: float) -> str:
    joined = (
        f" A step with fewer than {FEWEST_IN_A_STEP} cases joins its neighbour, which can leave "
        f"a count short by up to {counted(missed, 'case')}."
    )
    return (
        "This file holds no row, only counts. The threshold moves in steps of 0.1 percentage "
        f"point, and finer under 1%.{joined if missed else ''} Smallest, largest and typical "
        "values are rounded."
    )
