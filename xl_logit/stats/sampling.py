"""Variances under sampling weights and clusters, by linearisation (Binder 1983)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_logit.arrays import Floats, Ints
from xl_logit.stats.distributions import ratio


@dataclass(frozen=True)
class Sampling:
    """Each entry's weight and its unit, numbered from 0. Units are drawn independently."""

    weights: Floats
    units: Ints

    @cached_property
    def size(self) -> int:
        return int(self.units.max()) + 1

    @property
    def correction(self) -> float:
        return ratio(self.size, self.size - 1)

    def variance_of_total(self, values: Floats) -> float:
        """Of the weighted sum of one value for each entry."""
        totals = np.bincount(self.units, self.weights * values)
        return self.correction * float(np.square(totals - totals.mean()).sum())
