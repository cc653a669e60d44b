"""How far the shares of some bands have moved: the population stability index."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import chdtri

from xl_logit.arrays import Floats
from xl_logit.stats.bands import information_by_band

SOME_SHIFT, LARGE_SHIFT = 0.1, 0.25
# Strict, as a model has many predictors and is checked again and again.
CHANCE = 0.001

Verdict = Literal["stable", "too few rows to tell", "some shift", "large shift"]


@dataclass(frozen=True)
class Stability:
    """The cases in each band, before and after.

    By chance alone the index is about (1/n + 1/m) times a chi-square.
    """

    before: Floats
    after: Floats

    @property
    def parts(self) -> Floats:
        """Each band's change in share, times the log of the ratio of its shares."""
        both = self.before + self.after
        parts = np.zeros(len(both))
        parts[both > 0] = information_by_band(both[both > 0], self.after[both > 0])
        return parts

    @property
    def index(self) -> float:
        return float(self.parts.sum())

    @property
    def chance_limit(self) -> float:
        """What two samples of one population pass once in a thousand times."""
        return self._scale * float(chdtri(self._degrees_of_freedom, CHANCE))

    @property
    def beyond_chance(self) -> float:
        """The index less what chance adds on average, or 0 if chance could give all of it."""
        if self.index <= self.chance_limit:
            return 0.0
        return self.index - self._scale * self._degrees_of_freedom

    @property
    def verdict(self) -> Verdict:
        if self.index < SOME_SHIFT:
            return "stable"
        if not self.beyond_chance:
            return "too few rows to tell"
        return "some shift" if self.beyond_chance < LARGE_SHIFT else "large shift"

    @property
    def shares(self) -> tuple[Floats, Floats]:
        return self.before / self.before.sum(), self.after / self.after.sum()

    @property
    def _scale(self) -> float:
        return float(1 / self.before.sum() + 1 / self.after.sum())

    @property
    def _degrees_of_freedom(self) -> int:
        return max(int(np.count_nonzero(self.before + self.after)) - 1, 1)
