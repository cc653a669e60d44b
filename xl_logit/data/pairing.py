"""Outcomes and any model's scores, paired row by row and ready to evaluate."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.data.cases import Cases, read_cases
from xl_logit.data.outcome import Outcome
from xl_logit.errors import DataError
from xl_logit.reading.column import Column
from xl_logit.stats.ranking import Ranking, rank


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


def read_paired(columns: Mapping[str, Column], event: object, *, need_both: bool) -> PairedCases:
    """`columns` are "actual", perhaps "weights", and scores. "probability" must be from 0 to 1."""
    scores = dict(columns)
    outcome, cases, blanks = read_cases(
        scores.pop("actual"), event, scores.pop("weights", None), need_both=need_both
    )
    numbers = [c.probabilities() if n == "probability" else c.numbers() for n, c in scores.items()]
    incomplete = np.logical_or.reduce([*blanks.values(), *(c.blanks for c in scores.values())])
    cases = cases.where(~cases.of(incomplete))
    if not (0 < cases.events < cases.total if need_both else cases.total):
        needed = "both events and non-events" if need_both else "at least one row"
        raise DataError(f"The rows that have an outcome and a score must include {needed}.")
    return PairedCases(outcome, cases, list(map(cases.of, numbers)), int(incomplete.sum()))
