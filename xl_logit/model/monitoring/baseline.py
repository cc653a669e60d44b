"""What a stored model remembers of its rows, and what it expects of new ones."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import chdtrc, xlogy

from xl_logit.arrays import Floats
from xl_logit.data.cases import read_cases
from xl_logit.model.findings import Findings
from xl_logit.model.monitoring.distribution import (
    FEWEST_DESCRIBED,
    Distribution,
    numbers_from,
    shares_from,
    shares_of,
)
from xl_logit.model.monitoring.magnitudes import Magnitudes
from xl_logit.model.monitoring.rows import CountedRows
from xl_logit.model.performance import Performance
from xl_logit.stats.stability import CHANCE
from xl_logit.terms.inputs import Input

SCORE = Input("The score")
_MOST_SIGNS = 6
_ENOUGH_BLANKS = 2_000
# A blank row's shares are drawn toward everyone's by so many cases.
_PRIOR_CASES = 2

# For some other columns, the shares of their bands.
Signs = Mapping[str, tuple[float, ...]]


@dataclass(frozen=True)
class Expected:
    """From rows that took no part in the fit. The rates are for each tenth by probability."""

    held_out: bool
    auc: float
    auc_error: float
    brier_score: float
    cases: tuple[float, ...]
    predicted: tuple[float, ...]
    observed: tuple[float, ...]

    @classmethod
    def of(cls, unseen: Performance, *, held_out: bool) -> "Expected":
        table, error = unseen.calibration, unseen.auc_interval.std_error
        figures = unseen.auc, error if math.isfinite(error) else 0, unseen.brier_score
        auc, error, brier_score = _rounded(figures)
        tenths = table.cases, table.predicted_rate, table.observed_rate
        return cls(held_out, auc, error, brier_score, *map(_rounded, tenths))

    @property
    def rates(self) -> tuple[float, float]:
        """The share of events that was predicted, and that was seen."""
        predicted, observed = np.average([self.predicted, self.observed], 1, self.cases)
        return float(predicted), float(observed)

    @classmethod
    def from_stored(cls, fields: dict[str, Any]) -> "Expected":
        auc, error, brier = numbers_from([fields[k] for k in ("auc", "auc_error", "brier_score")])
        tenths = [numbers_from(fields[key]) for key in ("cases", "predicted", "observed")]
        if len(set(map(len, tenths))) > 1 or min(tenths[0]) <= 0:
            raise ValueError("not a table of calibration")
        return cls(bool(fields["held_out"]), auc, error, brier, *tenths)


@dataclass(frozen=True)
class Baseline:
    """Of the file that was fitted: with any rows dropped for blanks, and without any held out.

    `when_blank` has, for each column with blanks, the signs by which those rows stand out.
    """

    cases: float
    scored: float
    score: Distribution
    columns: Mapping[str, Distribution]
    magnitudes: Mapping[str, Magnitudes]
    when_blank: Mapping[str, Signs]
    expected: Expected | None

    @classmethod
    def of(cls, findings: Findings) -> "Baseline":
        rows, inputs, unseen = _rows(findings), findings.equation.inputs, findings.unseen
        columns = {n: Distribution.of(c, rows.values[n], rows.weights) for n, c in inputs.items()}
        numbers = (name for name, column in inputs.items() if not (column.levels or column.dating))
        magnitudes = {name: Magnitudes.of(rows.values[name], rows.weights) for name in numbers}
        cases, scored = _rounded([rows.cases, rows.each @ ~np.isnan(rows.probability)])
        return cls(
            cases,
            scored,
            Distribution.of(SCORE, *rows.scored),
            columns,
            {name: found for name, found in magnitudes.items() if found},
            _when_blank(rows, inputs, columns),
            Expected.of(unseen, held_out=findings.holdout is not None)
            if unseen and unseen.has_both_outcomes
            else None,
        )

    @classmethod
    def from_stored(cls, fields: dict[str, Any], inputs: Mapping[str, Input]) -> "Baseline":
        cases, scored = numbers_from([fields["cases"], fields["scored"]])
        columns = {name: Distribution.from_stored(d) for name, d in fields["columns"].items()}
        magnitudes = {name: Magnitudes.from_stored(m) for name, m in fields["magnitudes"].items()}
        score = Distribution.from_stored(fields["score"])
        if (
            min(cases, scored) <= 0
            or score.levels
            or any(d.edges if inputs[name].levels else d.levels for name, d in columns.items())
            or any(inputs[name].levels or name not in columns for name in magnitudes)
        ):
            raise ValueError("the distributions do not suit the model")
        when_blank = {
            name: {
                other: shares_from(shares, columns[other].size) for other, shares in signs.items()
            }
            for name, signs in fields["when_blank"].items()
        }
        expected = Expected.from_stored(fields["expected"]) if fields["expected"] else None
        return cls(cases, scored, score, columns, magnitudes, when_blank, expected)


def _rounded(figures: Any) -> tuple[float, ...]:
    return tuple(float(f"{figure:.6g}") for figure in figures)


def _rows(findings: Findings) -> CountedRows:
    dataset, options = findings.dataset, findings.options
    table, cases = dataset.table, dataset.cases
    if dataset.dropped.rows:
        weights, trials = (
            table.column(n) if n else None for n in (options.weights, options.trials)
        )
        outcome, kind = table.column(dataset.outcome.column), findings.weight_kind
        cases = read_cases(outcome, options.event, weights, trials, weight_kind=kind)[1]
        if dataset.holdout:
            cases = cases.where(~cases.of(dataset.holdout.rows()))
    return CountedRows.of(findings.scores, cases.at_rate(options.population_rate))


def _when_blank(
    rows: CountedRows, inputs: Mapping[str, Input], columns: Mapping[str, Distribution]
) -> dict[str, Signs]:
    gappy = [n for n, d in columns.items() if round(d.shares[-1] * rows.cases) >= FEWEST_DESCRIBED]
    if not gappy:
        return {}
    names, weights = list(columns), rows.each
    places = np.array([columns[n].places(inputs[n], rows.values[n]).astype(np.int8) for n in names])
    width = max(found.size for found in columns.values())
    usual = np.array([np.pad(d.shares, (0, width - d.size)) for d in columns.values()])
    offsets = width * np.arange(len(names))[:, None]
    found: dict[str, Signs] = {}
    for name in gappy:
        blank = np.flatnonzero(places[names.index(name)] == columns[name].size - 1)
        blank = blank[:: len(blank) // _ENOUGH_BLANKS + 1]
        each = np.tile(weights[blank], len(names))
        tally = np.bincount((places[:, blank] + offsets).ravel(), each, usual.size)
        counts = tally.astype(float).reshape(usual.shape)
        shares = counts + _PRIOR_CASES * usual
        found[name] = {
            names[line]: shares_of(shares[line, : columns[names[line]].size])
            for line in _unusual(counts, usual)
            if names[line] != name
        }
    return found


def _unusual(counts: Floats, usual: Floats) -> list[int]:
    """The lines whose counts depart most clearly from their usual shares, by the G-test."""
    expected = np.maximum(usual * counts.sum(axis=1, keepdims=True), 1e-300)
    statistic = 2 * xlogy(counts, counts / expected).sum(axis=1)
    freedom = np.maximum(np.count_nonzero(usual, axis=1) - 1, 1)
    clear = chdtrc(freedom, np.maximum(statistic, 0)) < CHANCE
    # One more than is kept, as the column itself is among them.
    return [line for line in np.argsort(freedom - statistic).tolist() if clear[line]][
        : _MOST_SIGNS + 1
    ]
