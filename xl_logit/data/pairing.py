"""Outcomes and any model's scores, paired row by row and ready to evaluate."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.data.cases import Cases, read_cases
from xl_logit.data.outcome import Outcome
from xl_logit.data.weight_kind import can_be_counts
from xl_logit.errors import DataError
from xl_logit.options import WeightKind
from xl_logit.reading.column import Column
from xl_logit.stats.ranking import Ranking, rank
from xl_logit.stats.roc import AucComparison, compare_aucs


@dataclass(frozen=True)
class PairedCases:
    """The rows that have an outcome, every score and a weight. `left_out` counts the others."""

    outcome: Outcome
    cases: Cases
    scores: list[Floats]
    left_out: int

    @property
    def ranking(self) -> Ranking:
        cases = self.cases
        counted = cases.sampling_weights is None
        return rank(cases.actual, self.scores[0], cases.full_weights, counted=counted)

    def comparison(self) -> AucComparison:
        cases = self.cases
        return compare_aucs(
            cases.actual, self.scores[0], self.scores[1], cases.weights, sampling=cases.sampling
        )


def read_paired(
    columns: Mapping[str, Column],
    event: object,
    *,
    need_both: bool,
    weight_kind: WeightKind | None = None,
) -> PairedCases:
    """`columns` are "actual", perhaps "weights", and scores. "probability" must be from 0 to 1.

    Unless told, whole weights that cannot be counts are sampling weights, as fractions are.
    """
    scores = dict(columns)
    actual, weights = scores.pop("actual"), scores.pop("weights", None)
    outcome, cases, blanks = read_cases(
        actual, event, weights, need_both=need_both, weight_kind=weight_kind
    )
    numbers = [c.probabilities() if n == "probability" else c.numbers() for n, c in scores.items()]
    incomplete = np.logical_or.reduce([*blanks.values(), *(c.blanks for c in scores.values())])
    cases = cases.where(~cases.of(incomplete))
    if not (0 < cases.events < cases.total if need_both else cases.total):
        needed = "both events and non-events" if need_both else "at least one row"
        raise DataError(f"The rows that have an outcome and a score must include {needed}.")
    if weights is not None and not weight_kind and cases.sampling_weights is None:
        used = list(scores.values())
        if not can_be_counts(cases, used, used):
            cases = replace(cases, sampling_weights=cases.weights).rescaled()
    return PairedCases(outcome, cases, list(map(cases.of, numbers)), int(incomplete.sum()))
