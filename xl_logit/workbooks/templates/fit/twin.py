"""Python's values for the figures that fit.xlsx alone has, so that the example shows unopened.

It covers what the example has: complete predictors, none of them pooled, left out or overlapping.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from xl_logit.arrays import Flags, Floats
from xl_logit.data.screening import Unusable
from xl_logit.explain.figures import value_text
from xl_logit.model.bands import MOST_BANDS
from xl_logit.stats.gains import gains
from xl_logit.workbooks.templates.fit.drivers import BEYOND_THE_RATES, MOST_DRIVERS
from xl_logit.workbooks.templates.fit.pasted import Pasted
from xl_logit.workbooks.templates.fit.unseen import BANDS, REACH


@dataclass(frozen=True)
class ShownDriver:
    """`bands` has the label and the event rate of the highest, then of the lowest."""

    name: str
    size: float
    bands: list[tuple[str, float]]
    direction: int


class Twin:
    def __init__(self, pasted: Pasted) -> None:
        self.pasted, self.findings = pasted, pasted.fitted()
        self.table = pd.DataFrame(pasted.rows[1:], columns=list(pasted.rows[0]))
        cases, design = self.findings.dataset.cases, self.findings.design
        self.actual: Flags = cases.actual
        self.used = self.table.iloc[cases.positions]
        terms = [design.terms[at] for at in design.candidates[1:]]
        columns = (design.encoding.product(term.parts, design.values) for term in terms)
        self.terms = np.column_stack([np.ones(len(cases)), *columns])
        self.owners = np.array(["", *(term.columns[0] for term in terms)])
        self.estimates = self.findings.equation.coefficients[design.candidates]
        weights = self.findings.probability * (1 - self.findings.probability)
        root = np.linalg.pinv(self.terms * np.sqrt(weights)[:, None], rcond=1e-11)
        self.covariance = root @ root.T

    @property
    def id_column(self) -> str | None:
        left_out = self.findings.dataset.left_out
        return next((name for name, why in left_out.items() if why.kind is Unusable.AN_ID), None)

    @cached_property
    def unseen_auc(self) -> float:
        log_odds, chance = self.findings.log_odds, self.findings.probability
        variances = np.sum(self.terms @ self.covariance * self.terms, axis=1)
        unseen = log_odds - (self.actual - chance) / (1 / variances - chance * (1 - chance))
        places = 2 * (np.arange(1, BANDS) - 0.37) / BANDS - 1
        edges = log_odds.mean() + log_odds.std() * REACH * places

        def pairs(scores: Floats) -> Floats:
            bands = np.searchsorted(edges, scores)
            return np.subtract.outer(bands[self.actual], bands[~self.actual])

        return float(np.mean(pairs(unseen) > 0) + np.mean(pairs(log_odds) == 0) / 2)

    @cached_property
    def expected_gains(self) -> Floats:
        shares, auc = np.linspace(0, 1, 11), self.findings.auc
        fitted = np.append(0, gains(self.findings.in_sample.ranking).share_of_events)
        return shares + (fitted - shares) * np.clip((self.unseen_auc - 0.5) / (auc - 0.5), 0, 1)

    def chi_square(self, name: str) -> float:
        gaps, column = self.actual - self.actual.mean(), self.used[name]
        if self.findings.predictors[name].levels:
            groups = pd.Series(gaps).groupby(column.to_numpy())
            return float((groups.sum() ** 2 / groups.size()).sum() / gaps.var())
        score = column.astype(float) @ gaps / self.table[name].astype(float).std(ddof=0)
        return float(score**2 / len(gaps) / gaps.var())

    def strength(self, name: str) -> float:
        terms = max(len(self.findings.predictors[name].levels) - 1, 1)
        return math.sqrt(max(0, self.chi_square(name) - terms) / len(self.actual))

    @cached_property
    def gains(self) -> dict[str, float]:
        """Of the predictors that stand out from chance, strongest first."""
        found = {}
        for name in self.findings.predictors:
            own = self.owners == name
            precision = np.linalg.pinv(self.covariance[np.ix_(own, own)])
            wald = self.estimates[own] @ precision @ self.estimates[own]
            if chdtrc(own.sum(), wald) < 0.05:
                found[name] = min(wald - own.sum(), BEYOND_THE_RATES * self.chi_square(name))
        return dict(sorted(found.items(), key=lambda item: -item[1]))

    @cached_property
    def drivers(self) -> list[ShownDriver]:
        shown = []
        for name, gain in list(self.gains.items())[:MOST_DRIVERS]:
            rates = [(label, self.actual[rows].mean()) for label, rows in self._bands(name)]
            rising = 0 if self.findings.predictors[name].levels else rates[1][1] - rates[0][1]
            rates.sort(key=lambda band: -band[1])
            size = gain / max(self.gains.values())
            shown.append(ShownDriver(name, size, [rates[0], rates[-1]], int(np.sign(rising))))
        return shown

    def _bands(self, name: str) -> list[tuple[str, Flags]]:
        predictor, values = self.findings.predictors[name], self.findings.design.values[name]
        if predictor.levels:
            return [(level, values == place) for place, level in enumerate(predictor.levels)]
        rarer = min(self.actual.sum(), (~self.actual).sum())
        share = 1 / np.clip(int(math.sqrt(rarer) / 2), 3, MOST_BANDS)
        low, high = np.floor(np.quantile(values, [share, 1 - share]) + 0.5)
        return [
            (value_text(low) + " or less" * bool(low > values.min()), values <= low),
            (value_text(high) + " or more" * bool(high < values.max()), values >= high),
        ]

    def reason(self, row: int) -> str:
        """The driver that most raises the row's log-odds above the average."""
        findings, cells = self.findings, self.table.iloc[row]
        terms = findings.equation.encoding.row({name: cells[name] for name in findings.predictors})
        gaps = (terms[findings.design.candidates] - self.terms.mean(0)) * self.estimates
        pushes = {name: gaps[self.owners == name].sum() for name in self.gains}
        name = max(pushes, key=pushes.__getitem__, default="")
        if not name or pushes[name] <= 0:
            return ""
        return f"{name} = {value_text(cells[name])}"
