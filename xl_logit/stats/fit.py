"""A finished fit, and what is read directly from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from xl_logit.arrays import Floats
from xl_logit.stats.likelihood import Likelihood
from xl_logit.stats.newton import Point
from xl_logit.stats.redundancy import Basis
from xl_logit.stats.separation import Separation
from xl_logit.stats.steps import Factorised

SeparationTest = Callable[[], Separation | None]
_ROUNDING = 1e-14


@dataclass(frozen=True)
class Fit:
    """Coefficients start with the intercept. A redundant column's is 0, with no variance."""

    basis: Basis
    likelihood: Likelihood
    summit: Point
    firth: bool
    separation_or_test: Separation | SeparationTest | None

    @cached_property
    def separation(self) -> Separation | None:
        """Where Firth's method was asked for, the slow test waits until it is wanted."""
        known = self.separation_or_test
        return known() if callable(known) else known

    def exactly_at(
        self, positions: Sequence[Floats], stand_in: Floats | None = None
    ) -> list[Point]:
        objective = self.likelihood.penalised_at if self.firth else self.likelihood.at
        return [objective(position, stand_in) for position in positions]

    def quickly_at(self, positions: Sequence[Floats]) -> list[Point]:
        """Borrows the summit's curvature and, for Firth, its leverages: then it is only close."""
        likelihood, tilt, level = self._held_leverage
        return [
            Point(
                point.position,
                point.value + float(tilt @ point.position) + level,
                point.gradient + tilt,
                point.curvature,
                exact=False,
            )
            for point in likelihood.at_each(positions, self.summit.curvature)
        ]

    @cached_property
    def heights(self) -> dict[bytes, float]:
        """The restricted maxima found so far, since a term's test is often its predictor's too."""
        return {}

    @cached_property
    def factorised(self) -> Factorised:
        """The summit's curvature, which every test and limit starts from."""
        return Factorised.of(self.summit.curvature)

    @cached_property
    def _held_leverage(self) -> tuple[Likelihood, Floats, float]:
        """With leverages held, the penalty is extra weight on each row plus a linear term."""
        likelihood, summit = self.likelihood, self.summit
        if not self.firth:
            return likelihood, 0 * summit.position, 0.0
        weights = 1 + self.leverage
        if likelihood.weights is not None:
            weights *= likelihood.weights
        heavier = replace(likelihood, weights=weights)
        point = heavier.at(summit.position, summit.curvature)
        level = summit.value - point.value + float(point.gradient @ summit.position)
        return heavier, -point.gradient, level

    @cached_property
    def log_odds(self) -> Floats:
        return self.basis.matrix.times(self.summit.position)

    @cached_property
    def log_odds_variances(self) -> Floats:
        return self.likelihood.log_odds_variances(self.unpenalised.curvature)

    @property
    def leverage(self) -> Floats:
        """The hat value of one case in each row."""
        return expit(self.log_odds) * expit(-self.log_odds) * self.log_odds_variances

    @cached_property
    def to_coefficients(self) -> Floats:
        """Multiplies a position to give a coefficient for every column."""
        change = np.zeros(self.basis.recipes.shape[::-1])
        change[self.basis.kept] = self.basis.matrix.to_coefficients
        return change

    @property
    def coefficients(self) -> Floats:
        """Even odds come out as exactly 0, and so fall on the same side of a threshold of 0.5."""
        position = self.summit.position
        return self.to_coefficients @ np.where(np.abs(position) < _ROUNDING, 0, position)

    @cached_property
    def unpenalised(self) -> Point:
        return self.likelihood.at(self.summit.position) if self.firth else self.summit

    @property
    def log_likelihood(self) -> float:
        ridge, position = self.likelihood.ridge, self.summit.position
        return float(
            self.unpenalised.value + (0 if ridge is None else position @ ridge @ position / 2)
        )

    @cached_property
    def position_covariance(self) -> Floats:
        """The inverse of the Fisher information."""
        return np.linalg.inv(self.unpenalised.curvature)

    @cached_property
    def covariance(self) -> Floats:
        return self.to_coefficients @ self.position_covariance @ self.to_coefficients.T
