"""The rows that a report lists: those fitted and those held out, in the order of the source."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from xl_logit.arrays import Array, Flags, Floats, Ints
from xl_logit.model.findings import Findings
from xl_logit.terms.encoding import Values
from xl_logit.workbooks.kit import Area, Page

LOWEST_LOG_ODDS = -700  # EXP overflows a little past 700


@dataclass(frozen=True)
class ReportRows:
    positions: Ints
    """Each row's place in the source table."""
    actual: Flags
    weights: Floats | None
    held_out: Flags | None
    values: Values
    log_odds: Floats

    def __len__(self) -> int:
        return len(self.actual)

    @cached_property
    def probability(self) -> Floats:
        return expit(np.maximum(self.log_odds, LOWEST_LOG_ODDS))


@dataclass(frozen=True)
class Category:
    """A column of labels on Data, and the list of them on the hidden sheet Levels."""

    cells: Area
    levels: Area
    codes: Array


@dataclass(frozen=True)
class DataCells:
    rows: ReportRows
    categories: list[Category]
    """The outcome's column, then those of the predictors that are categories."""
    workings: Page
    """Free room on Levels."""


def report_rows(model: Findings) -> ReportRows:
    """Their weights are the population's, so that every count and cost on the sheets is too."""
    cases, held = model.population, model.held_out
    if held is None:
        values, log_odds = model.design.values, model.log_odds
        return ReportRows(cases.positions, cases.actual, cases.full_weights, None, values, log_odds)
    positions = np.append(cases.positions, held.positions)
    order = np.argsort(positions, kind="stable")
    scores, weights = model.scores, None
    held_weights = held.at_rate(model.options.population_rate).full_weights
    if cases.full_weights is not None and held_weights is not None:
        weights = np.append(cases.full_weights, held_weights)[order]
    return ReportRows(
        positions[order],
        np.append(cases.actual, held.actual)[order],
        weights,
        order >= len(cases),
        {name: column[positions[order]] for name, column in scores.values.items()},
        scores.log_odds[positions[order]],
    )
