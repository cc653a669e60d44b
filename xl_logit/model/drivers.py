"""What drives the outcome: each group of overlapping predictors, strongest first."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_logit.model.bands import Bands
from xl_logit.model.overlap import Group
from xl_logit.stats.distributions import ChiSquareTest, discoveries

# Among many predictors some pass their test by luck. They are also weaker than this.
_SLIGHT = 0.02
# A driver counts for at most this many times what its plain rates show.
_BEYOND_THE_RATES = 1.5
_MOST_TOLD = 30


@dataclass(frozen=True)
class Driver:
    """A predictor, with the `partners` that overlap it and are judged with it.

    `strength` is its share of all the drivers' strength. It is `clear` if it stands out from
    chance, and `reversed` if the model's effect runs against the plain rates in `bands`.
    """

    name: str
    partners: tuple[str, ...]
    strength: float
    clear: bool
    reversed: bool
    bands: Bands

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.partners

    @property
    def leads(self) -> bool:
        """Whether it may be given as a headline, or as a reason."""
        return self.clear and not self.reversed

    @property
    def direction(self) -> int:
        return self.bands.direction


@dataclass(frozen=True)
class Evidence:
    """The tests of the whole model, and of each group by its `names`.

    So many more columns were `rejected`, and each had its chance to pass a test by luck.
    """

    model: ChiSquareTest
    groups: Mapping[tuple[str, ...], ChiSquareTest]
    confidence: float
    rejected: int = 0

    @property
    def model_is_clear(self) -> bool:
        return self.model.p_value < 1 - self.confidence

    def supports(self, group: Group, strength: float) -> bool:
        p_value, bar = self.groups[group.names].p_value, 1 - self.confidence
        if p_value < bar / (len(self.groups) + self.rejected):
            return True
        likely = p_value < bar and self._among_discoveries[group.names]
        return likely and self.model_is_clear and strength >= _SLIGHT

    @cached_property
    def _among_discoveries(self) -> dict[tuple[str, ...], bool]:
        """If there are none, twice the rate: a clear model owes that to something."""
        p_values = np.array([test.p_value for test in self.groups.values()] + [1] * self.rejected)
        found = discoveries(p_values, 1 - self.confidence)
        if not found.any():
            found = discoveries(p_values, 2 * (1 - self.confidence))
        return dict(zip(self.groups, found.tolist(), strict=False))


def rank_drivers(
    groups: Sequence[Group],
    bands: Callable[[str], Bands],
    evidence: Evidence | None = None,
) -> list[Driver]:
    """Those that lead come first. Without evidence, as after shrinkage, strength alone decides."""
    rates = [bands(group.names[0]) for group in groups]
    ranked = sorted(range(len(groups)), key=lambda at: -groups[at].loss)
    for place, at in enumerate(ranked[:_MOST_TOLD]):
        rates[at] = rates[at].beside([rates[stronger] for stronger in ranked[:place]])
    gains = [_gain(group, own, evidence) for group, own in zip(groups, rates, strict=True)]
    drivers = []
    for group, own, gain in zip(groups, rates, gains, strict=True):
        name, *partners = group.names
        strength = gain / (sum(gains) or 1)
        clear = evidence.supports(group, strength) if evidence else strength >= _SLIGHT / 2
        against = group.reversed or group.slope * own.direction < 0
        drivers.append(Driver(name, tuple(partners), strength, clear, against, own))
    return sorted(drivers, key=lambda driver: (not driver.leads, -driver.strength))


def _gain(group: Group, bands: Bands, evidence: Evidence | None) -> float:
    """In deviance. Each term gains about 1 by luck, which would favour a long list of levels."""
    gain = group.loss * float(bands.cases.sum())
    terms = evidence.groups[group.names].degrees_of_freedom if evidence else 0
    return max(min(gain - terms, _BEYOND_THE_RATES * bands.chi_square), gain / 100)
