"""A working fit whose features come in groups, each with a ridge that is learnt from the data.

A group's prior variance follows the update of Wood and Fasiolo (2017, Biometrics 73), on the
quadratic approximation of the likelihood, so many updates share one sweep of the rows.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri
from scipy.special import chdtrc

from xl_logit.arrays import Array, Flags, Floats, Ints
from xl_logit.errors import NoConvergenceError
from xl_logit.stats.newton import Point, maximise

_LEAST_VARIANCE = 1e-6
# Single precision halves the time of a sweep. This much damping covers its rounding.
_ROUNDING = 1e-5


@dataclass(frozen=True)
class Prior:
    """A group's variance is drawn towards `usual`, as if `support` coefficients had shown that.

    Groups of one `family` also learn from each other what is usual. A `tax` makes up for having
    been picked from many: the coefficient keeps 1 - tax / z² of its size (Breiman's garrotte).
    """

    usual: float
    support: float = 0.0
    family: str = ""
    tax: float = 1.0
    most: float = 9.0


@dataclass(frozen=True)
class FeatureGroup:
    """`values` has a line for each feature. `variance` is where the learning starts."""

    values: Array
    prior: Prior
    variance: float | None = None


def fixed(variance: float) -> Prior:
    return Prior(variance, support=1e9, most=variance)


class ShrunkFit:
    """Feature 0 is the intercept. `residuals` and `variances` of the rows are weighted."""

    def __init__(self, actual: Flags, weights: Floats) -> None:
        self._actual, self._weights = actual.astype(np.float32), weights.astype(np.float32)
        self._features = np.ones((1, len(actual)), np.float32)
        self._priors, self._group_of = [fixed(1e4)], np.zeros(1, np.intp)
        self._variances = np.array([1e4])
        rate = np.average(actual, weights=weights)
        self.coefficients = np.array([math.log(rate / (1 - rate))])
        self.information, self._pull = np.zeros((1, 1)), np.zeros(1)
        self._loss_at(self.coefficients)

    def __len__(self) -> int:
        return len(self._features)

    @property
    def prior_variances(self) -> Floats:
        return self._variances[self._group_of]

    @property
    def whitening(self) -> Floats:
        """W, where the coefficients' covariance is W'W."""
        return _whitening(self.information, self.prior_variances)

    def add(self, groups: Sequence[FeatureGroup]) -> list[Ints]:
        """Each group's places. Call `refit` next."""
        ends = np.cumsum([len(self), *(len(group.values) for group in groups)])
        self._features = np.vstack([self._features, *(g.values for g in groups)], dtype=np.float32)
        self._register([g.prior for g in groups], [g.variance for g in groups], np.diff(ends))
        return np.split(np.arange(ends[0], ends[-1]), ends[1:-1] - ends[0]) if groups else []

    def refit(self, updates: int) -> None:
        self._approximate(self._features)
        self._learn_and_climb(updates)

    def admit(self, values: Array, priors: Sequence[Prior], bar: float) -> dict[int, float]:
        """Adds, best first, the single features whose z² given the rest is over `bar` × tax.

        Gives the z² of each by its line in `values`, in the order of their new places.
        """
        known = len(self)
        offered = np.vstack([self._features, values], dtype=np.float32)
        self._approximate(offered)
        whitening = _whitening(self.information[:known, :known], self.prior_variances)
        shared = whitening @ self.information[:known, known:]
        spare = self.information[known:, known:] - shared.T @ shared
        scores = self._pull[known:] - (whitening @ self._pull[:known]) @ shared
        chosen = _forward_selection(scores, spare, priors, bar)
        kept = np.array([*range(known), *(known + line for line in chosen)])
        offered[known : len(kept)] = offered[kept[known:]]
        self._features = offered[: len(kept)]
        self.information, self._pull = self.information[np.ix_(kept, kept)], self._pull[kept]
        variances = [variance for _, variance in chosen.values()]
        self._register([priors[line] for line in chosen], variances, np.ones(len(chosen), int))
        self._learn_and_climb(1)
        return {line: strength for line, (strength, _) in chosen.items()}

    def p_value_alone(self, places: Ints) -> float:
        """The score test of these features, after a `refit` that began from no effects."""
        total, sums = self.information[0, 0], self.information[0, places]
        scores = self._pull[places] - sums * self._pull[0] / total
        # The 1 keeps a handful of rows from counting as proof.
        spread = self.information[np.ix_(places, places)] + np.eye(len(places))
        spread -= np.outer(sums, sums) / total
        return float(chdtrc(max(len(places) - 1, 1), scores @ np.linalg.solve(spread, scores)))

    def log_odds_of(self, places: Ints) -> Floats:
        """What these features add to each row."""
        return self.coefficients[places] @ self._features[places]

    def spread_of(self, places: Ints) -> float:
        """The weighted variance of the log-odds that these features give."""
        own = self.coefficients[places]
        total = float(own @ self.information[0, places])
        square = float(own @ self.information[np.ix_(places, places)] @ own)
        return square - total**2 / float(self.information[0, 0])

    def _register(
        self, priors: Sequence[Prior], variances: Sequence[float | None], sizes: Ints
    ) -> None:
        numbers = len(self._priors) + np.arange(len(priors))
        self._group_of = np.append(self._group_of, np.repeat(numbers, sizes))
        self._priors += priors
        starts = [start or prior.usual for start, prior in zip(variances, priors, strict=True)]
        self._variances = np.append(self._variances, starts)
        self.coefficients = np.append(self.coefficients, np.zeros(sum(sizes)))

    def _approximate(self, features: Array) -> None:
        scaled = features * np.sqrt(self.variances, dtype=np.float32)
        self.information = np.dot(scaled, scaled.T).astype(float)
        self.information[np.diag_indices(len(features))] *= 1 + _ROUNDING
        self._pull = self.information[:, : len(self.coefficients)] @ self.coefficients
        self._pull += features @ self.residuals.astype(np.float32)

    def _learn_and_climb(self, updates: int) -> None:
        for _ in range(updates):
            self._update_variances()
        ridge = 1 / self.prior_variances
        curvature = self.information + np.diag(ridge)

        def objective(position: Floats) -> Point:
            value = -self._loss_at(position) - float(ridge @ position**2) / 2
            gradient = self._features @ self.residuals.astype(np.float32) - ridge * position
            return Point(position, value, gradient, curvature)

        self.coefficients = maximise(objective, self.coefficients, most_steps=1).point.position

    def _update_variances(self) -> None:
        whitening = self.whitening
        estimates = (whitening @ self._pull) @ whitening
        unexplained = np.einsum("ij,ij->j", whitening, whitening) / self.prior_variances
        freedom = np.maximum(np.bincount(self._group_of, 1 - unexplained), 1e-12)
        squares = np.bincount(self._group_of, estimates**2)
        usual, support, tax, most = np.array(
            [(p.usual, p.support, p.tax, p.most) for p in self._priors]
        ).T
        for family in {prior.family for prior in self._priors} - {""}:
            members = np.flatnonzero([prior.family == family for prior in self._priors])
            say = np.append(freedom[members] / (freedom + support)[members], support[members[0]])
            logs = np.log(np.append(self._variances[members], usual[members[0]]))
            usual[members] = math.exp(np.average(logs, weights=say))
        learnt = (squares + support * usual) / (tax * freedom + support)
        self._variances = np.clip(learnt, _LEAST_VARIANCE, most)

    def _loss_at(self, position: Floats) -> float:
        log_odds = position.astype(np.float32) @ self._features
        odds = np.exp(-np.abs(log_odds))
        lesser = odds / (1 + odds)
        likely = log_odds > 0
        missed = likely != self._actual
        errors = np.where(missed, 1 - lesser, lesser) * self._weights
        self.residuals = (errors * (2 * self._actual - 1)).astype(float)
        self.variances = (lesser * (1 - lesser) * self._weights).astype(float)
        losses = (np.log1p(odds) + missed * np.abs(log_odds)) * self._weights
        return float(losses.sum(dtype=float))


def _whitening(information: Floats, prior_variances: Floats) -> Floats:
    factor, failed = dpotrf(information + np.diag(1 / prior_variances), lower=1, clean=1)
    if failed:
        raise NoConvergenceError
    return dtrtri(factor, lower=1, overwrite_c=1)[0]


def _forward_selection(
    scores: Floats, information: Floats, priors: Sequence[Prior], bar: float
) -> dict[int, tuple[float, float]]:
    """Each chosen line's z² and prior variance."""
    taxes, most = np.array([(prior.tax, prior.most) for prior in priors]).T
    chosen: dict[int, tuple[float, float]] = {}
    while True:
        own = np.maximum(information.diagonal(), 1e-9)
        strengths = scores**2 / (own + 1 / most)
        strengths[list(chosen)] = 0
        best = int(np.argmax(strengths / taxes))
        if strengths[best] <= bar * taxes[best]:
            return chosen
        variance = min((scores[best] ** 2 / (taxes[best] * own[best]) - 1) / own[best], most[best])
        chosen[best] = float(strengths[best]), float(variance)
        shares = information[best] / (own[best] + 1 / variance)
        scores = scores - shares * scores[best]
        information = information - np.outer(shares, information[best])
