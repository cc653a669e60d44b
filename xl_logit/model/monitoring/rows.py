"""Scored rows as monitoring counts them, alike for the rows fitted and for new ones."""

from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.data.cases import Cases
from xl_logit.terms.encoding import Values
from xl_logit.terms.equation import Predictions


@dataclass(frozen=True)
class CountedRows:
    """Any `weights` sum to the number of independent cases that the rows are worth."""

    values: Values
    probability: Floats
    weights: Floats | None = None

    @classmethod
    def of(cls, scores: Predictions, cases: Cases) -> "CountedRows":
        values = {name: cases.of(cells) for name, cells in scores.values.items()}
        return cls(values, cases.of(scores.probability), cases.rescaled().effective.weights)

    def __len__(self) -> int:
        return len(self.probability)

    @property
    def cases(self) -> float:
        return len(self) if self.weights is None else float(self.weights.sum())

    @property
    def each(self) -> Floats:
        return np.ones(len(self)) if self.weights is None else self.weights

    @property
    def scored(self) -> tuple[Floats, Floats | None]:
        """The probabilities that there are, and their weights."""
        known = ~np.isnan(self.probability)
        return self.probability[known], None if self.weights is None else self.weights[known]
