"""Standard errors, p-values and limits for a term or any weighted sum of terms."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Literal

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.model.building import Built
from xl_logit.options import Intervals
from xl_logit.stats.diagnostics import robust_covariance
from xl_logit.stats.distributions import critical_z, ratio, two_sided_p
from xl_logit.stats.profile import contrast_tests, profile_limits
from xl_logit.terms.term import Term

Limits = Intervals | Literal["approximate"]


def exp(log_odds: float) -> float:
    """Odds from log-odds; infinite, and not an error, when too large to hold."""
    return math.inf if log_odds > 709 else math.exp(log_odds)


@dataclass(frozen=True)
class Estimate:
    """On the log-odds scale. `separated` ones with profile limits have a penalised p-value."""

    value: float
    std_error: float = math.nan
    p_value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    intervals: Limits = "wald"
    separated: bool = False

    @property
    def z(self) -> float:
        return math.nan if self.intervals == "approximate" else ratio(self.value, self.std_error)

    @property
    def odds_ratio(self) -> float:
        return exp(self.value)

    @property
    def odds_ratio_low(self) -> float:
        return exp(self.low)

    @property
    def odds_ratio_high(self) -> float:
        return exp(self.high)

    @property
    def clear(self) -> bool:
        """Whether the limits exclude no effect."""
        return self.low > 0 or self.high < 0

    def figures(self) -> dict[str, float]:
        """Under the names that the Python table and the JSON output share."""
        return {
            "coefficient": self.value,
            "std_error": self.std_error,
            "z": self.z,
            "p_value": self.p_value,
            "coefficient_low": self.low,
            "coefficient_high": self.high,
            "odds_ratio": self.odds_ratio,
            "odds_ratio_low": self.odds_ratio_low,
            "odds_ratio_high": self.odds_ratio_high,
        }


class Role(Enum):
    ESTIMATED = "estimated"
    REFERENCE = "reference"
    REDUNDANT = "redundant"
    POOLED = "pooled"


@dataclass(frozen=True)
class TermEstimate:
    """A term that is not estimated has value 0. A redundant one `repeats` others, or a constant."""

    term: Term
    role: Role
    estimate: Estimate
    repeats: tuple[Term, ...] = ()


def wald(value: float, std_error: float, confidence: float, intervals: Limits = "wald") -> Estimate:
    margin = critical_z(confidence) * std_error
    p_value = two_sided_p(ratio(value, std_error))
    return Estimate(value, std_error, p_value, value - margin, value + margin, intervals)


class Inference:
    """Vectors and matrices here have an entry for every term of the design, references included."""

    def __init__(self, model: Built, intervals: Intervals, confidence: float) -> None:
        self.design, self.fit = model.design, model.fit
        self.coefficients = model.equation.coefficients
        self._model = model
        # Under sampling weights and clusters, no other limits are valid.
        self.design_based = (
            model.cases.sampling_weights is not None or model.cases.clusters is not None
        )
        self.intervals: Limits = "robust" if self.design_based else intervals
        self.confidence = confidence
        self._candidates = np.array(self.design.candidates)
        self._profiles: dict[bytes, tuple[float, float, float]] = {}

    @cached_property
    def covariance(self) -> Floats:
        """Robust if the limits are."""
        covariance = np.zeros((len(self.design.terms),) * 2)
        fit, sampled = self.fit, self._model.sampled_covariance
        own: Floats
        if sampled is not None:
            own = fit.to_coefficients @ sampled @ fit.to_coefficients.T
        else:
            own = robust_covariance(fit) if self.intervals == "robust" else fit.covariance
        covariance[np.ix_(self._candidates, self._candidates)] = own
        return covariance

    @property
    def estimated(self) -> list[int]:
        return self._candidates[self.fit.basis.kept].tolist()

    @cached_property
    def redundant(self) -> Flags:
        return self._marking(self.fit.basis.redundant)

    @cached_property
    def separated(self) -> Flags:
        separation = self.fit.separation
        return self._marking(
            np.compress(separation.terms, self.fit.basis.kept).tolist() if separation else []
        )

    @cached_property
    def terms(self) -> list[TermEstimate]:
        self._profile(np.eye(len(self.design.terms))[self.estimated])
        return [self._term(place, term) for place, term in enumerate(self.design.terms)]

    def estimable(self, contrast: Floats, name: str) -> bool:
        """False for a change in this column that rests on a redundant term or on an empty cell."""
        basis, own = self.fit.basis, contrast[self._candidates]
        if not basis.redundant:
            return True
        terms = [self.design.terms[place] for place in self._candidates[basis.redundant]]
        concerned = [
            c for c, term in zip(basis.redundant, terms, strict=True) if name in term.columns
        ]
        implied = own[basis.kept] @ basis.recipes[:, concerned]
        return np.allclose(own[concerned], implied, rtol=1e-6, atol=1e-9 * np.abs(own).max())

    def std_error(self, contrast: Floats) -> float:
        used = np.flatnonzero(contrast)
        rows = self.covariance if len(used) == len(contrast) else self.covariance[used]
        return math.sqrt(max(float((contrast[used] @ rows)[used] @ contrast[used]), 0))

    def estimate(self, contrast: Floats) -> Estimate:
        value, std_error = float(contrast @ self.coefficients), self.std_error(contrast)
        plain = wald(value, std_error, self.confidence, self.intervals)
        separated = self._is_separated(contrast)
        if not self._is_profiled(contrast):
            return replace(plain, separated=separated)
        self._profile([contrast])
        unit, size = self._unit(contrast)
        *limits, p_value = self._profiles[unit.tobytes()]
        shift = contrast[0] * self._model.intercept_shift
        low, high = (float(limit * size + shift) for limit in limits[:: 1 if size > 0 else -1])
        p_value = p_value if separated and not shift else plain.p_value
        return Estimate(value, std_error, p_value, low, high, "profile", separated)

    def _is_separated(self, contrast: Floats) -> bool:
        return self.fit.separation is not None and bool(contrast[self.separated].any())

    def _is_profiled(self, contrast: Floats) -> bool:
        asked = self.intervals == "profile"
        return not self.design_based and (asked or self._is_separated(contrast))

    def _unit(self, contrast: Floats) -> tuple[Floats, float]:
        """A step of 10 has ten times the limits of a step of 1, so one profile serves both."""
        own = (contrast * ~self.redundant)[self._candidates]
        size = own[np.flatnonzero(own)[0]]
        return own / size + 0, size

    def _profile(self, contrasts: Iterable[Floats]) -> None:
        """Finds together the limits, and the tests under separation, that these still lack."""
        new: dict[bytes, Floats] = {}
        tested: dict[bytes, Floats] = {}
        for contrast in filter(self._is_profiled, contrasts):
            unit = self._unit(contrast)[0]
            if (key := unit.tobytes()) not in self._profiles:
                new[key] = unit
                tested |= {key: unit} if self._is_separated(contrast) else {}
        if not new:
            return
        tests = dict(zip(tested, contrast_tests(self.fit, list(tested.values())), strict=True))
        limits = profile_limits(self.fit, list(new.values()), self.confidence)
        for key, (low, high) in zip(new, limits, strict=True):
            self._profiles[key] = low, high, tests[key].p_value if key in tests else math.nan

    def _marking(self, columns: list[int]) -> Flags:
        marked = np.zeros(len(self.design.terms), bool)
        marked[self._candidates[columns]] = True
        return marked

    def _role_at_zero(self, term: Term) -> Role:
        return Role.REFERENCE

    def _term(self, place: int, term: Term) -> TermEstimate:
        if place in self.design.references:
            return TermEstimate(term, self._role_at_zero(term), Estimate(0.0))
        if self.redundant[place]:
            basis = self.fit.basis
            recipe = basis.recipes[1:, self._candidates.searchsorted(place)]
            repeated = self._candidates[basis.kept[1:]][recipe != 0]
            repeats = tuple(self.design.terms[other] for other in repeated)
            return TermEstimate(term, Role.REDUNDANT, Estimate(0.0), repeats)
        contrast = np.zeros(len(self.design.terms))
        contrast[place] = 1
        return TermEstimate(term, Role.ESTIMATED, self.estimate(contrast))
