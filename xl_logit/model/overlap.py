"""A model's predictors in groups that overlap, and how much each group moves the probabilities.

It reads only the equation and the columns' values, so it serves every kind of model.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from xl_logit.arrays import Array, Floats
from xl_logit.data.cases import Cases
from xl_logit.model.bands import bands_of
from xl_logit.model.pushes import part_means, push_of
from xl_logit.stats.overlap import overlap_groups
from xl_logit.terms.encoding import Values
from xl_logit.terms.equation import Equation

# Enough for a correlation to 0.01. No outcome is read, so rare events need no more.
_MOST_ROWS = 20_000
_AS_GOOD = 0.98
_STEADY = 0.7
# Of two columns that tell much the same story, the one that takes fewer figures tells it better.
_COST_OF_DOUBLING = 0.04
_NEWTON_STEPS, _NEAR = 4, 1e-4


@dataclass(frozen=True)
class Group:
    """`names` start with the one whose own values best tell the group's push and the log-odds.

    `loss` is the deviance that each case adds when the group is put at its average. A group is
    `reversed` if it pushes up the cases that, all told, are the less likely. `slope` is 1 or -1 if
    the push rises or falls steadily with the first name's number, and else 0.
    """

    names: tuple[str, ...]
    loss: float
    reversed: bool
    slope: int


class Overlap:
    def __init__(self, equation: Equation, values: Values, cases: Cases) -> None:
        if len(cases) > _MOST_ROWS:
            chosen = np.zeros(len(cases), bool)
            chosen[np.random.default_rng(0).choice(len(cases), _MOST_ROWS, replace=False)] = True
            values, cases = {name: v[chosen] for name, v in values.items()}, cases.where(chosen)
        self._equation, self._values, self._cases = equation, values, cases
        self._shares = cases.counts / cases.counts.sum()
        self._means = part_means(equation.encoding, values, cases.weights)
        self._log_odds = equation.log_odds(values, len(cases))
        self._probability = expit(self._log_odds)

    @cached_property
    def members(self) -> list[tuple[str, ...]]:
        """Each group's predictors, in the model's order."""
        names = list(self._equation.variables)
        if len(names) < 2:
            return [(name,) for name in names]
        lines = np.empty((2 * len(names) + 1, len(self._cases)))
        for place, name in enumerate(names):
            lines[place] = self._standard(self._push((name,)))
            lines[len(names) + place] = self._standard(self._own_values(name, self._log_odds))
        lines[-1] = self._standard(self._log_odds)
        return [tuple(names[place] for place in group) for group in overlap_groups(lines @ lines.T)]

    @cached_property
    def groups(self) -> list[Group]:
        return [self._group(names) for names in self.members]

    def _group(self, names: tuple[str, ...]) -> Group:
        push = self._push(names)
        if len(names) > 1:
            fits = {n: math.sqrt(self._fit(n, push) * self._fit(n, self._log_odds)) for n in names}
            leader = next(name for name in names if fits[name] >= _AS_GOOD * max(fits.values()))
            sizes = {n: np.linalg.norm(self._standard(self._push((n,)))) for n in names}
            names = (leader, *sorted((n for n in names if n != leader), key=lambda n: -sizes[n]))
        against = self._correlation(push, self._probability) < 0
        slope = 0
        if not self._equation.variables[names[0]].levels:
            along = self._correlation(push, self._own_values(names[0], push))
            slope = (along > _STEADY) - (along < -_STEADY)
        return Group(names, self._loss(push) if push.any() else 0.0, against, slope)

    def _push(self, names: tuple[str, ...]) -> Floats:
        return push_of(names, self._equation, self._means, self._values)

    def _standard(self, figures: Floats) -> Floats:
        """Centred and weighted, so that the product of two is their covariance."""
        shifted = figures - figures[0]  # So that a constant is exactly 0.
        return (shifted - shifted @ self._shares) * np.sqrt(self._shares)

    def _own_values(self, name: str, target: Floats) -> Floats:
        """A number as it is, with blanks at its mean. A level is its cases' mean of `target`."""
        values = self._values[name]
        if self._equation.variables[name].levels:
            return self._means_within(values, target)
        blank = np.isnan(values)
        if not blank.any():
            return values
        filled = np.nan_to_num(values)
        return np.where(blank, self._means_within(blank, filled)[np.argmin(blank)], filled)

    def _means_within(self, places: Array, figures: Floats) -> Floats:
        places = places.astype(np.intp)
        sums = np.bincount(places, figures * self._shares)
        return sums[places] / np.bincount(places, self._shares)[places]

    def _fit(self, name: str, target: Floats) -> float:
        """How well the column tells the target, in a straight line or band by band."""
        column, values = self._equation.variables[name], self._values[name]
        bands = bands_of(column, values, self._cases)
        means = self._means_within(bands.banding.places(values), target)
        discount = _COST_OF_DOUBLING * math.log2(max(len(bands.bands) - 1, 1))
        straight = 0 if column.levels else self._correlation(target, self._own_values(name, target))
        return max(self._correlation(target, means) * (1 - discount), abs(straight))

    def _correlation(self, first: Floats, second: Floats) -> float:
        first, second = self._standard(first), self._standard(second)
        return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) or 1))

    def _loss(self, push: Floats) -> float:
        """Twice the mean divergence from the model's probabilities, with the intercept refitted."""
        shares, probability = self._shares, self._probability
        rest, rate = self._log_odds - push, logit(shares @ probability)
        for _ in range(_NEWTON_STEPS):
            fitted = expit(rest)
            mean = float(np.clip(shares @ fitted, 1e-12, 1 - 1e-12))
            if abs(rate - logit(mean)) < _NEAR:
                break
            slope = shares @ (fitted * (1 - fitted)) / (mean * (1 - mean))
            rest += (rate - logit(mean)) / max(slope, 0.2)
        gap = np.logaddexp(0, rest) - np.logaddexp(0, self._log_odds)
        return max(2 * float(shares @ (gap - probability * (rest - self._log_odds))), 0)
