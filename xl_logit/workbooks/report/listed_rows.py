"""The rows of a report. Python has seen them, so it can put each band's edge where it belongs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.model.performance import Performance
from xl_logit.stats.ranking import rank
from xl_logit.stats.thresholds import cut_offs
from xl_logit.workbooks.evaluation.bands import write_band_table, write_within_bands
from xl_logit.workbooks.evaluation.judged_rows import LEFT_OUT, JudgedRows
from xl_logit.workbooks.kit import Formula, Page, Sheet
from xl_logit.workbooks.report.band_edges import band_ends
from xl_logit.workbooks.report.weight_digits import WeightDigits

_ENGINE_NOISE = 1e-11  # a spreadsheet cannot be trusted to order probabilities this close


@dataclass
class ListedRows(JudgedRows):
    """With `weights` the name `weight` is defined, and with `held_out` the name `held_out`."""

    actual: Flags
    probability: Floats
    weights: Floats | None
    held_out: Flags | None
    event: str
    non_event: str
    scope: str
    notice: Formula
    cross_validated: Performance | None = None
    sampled: Performance | None = None
    subject: str = ""

    def __post_init__(self) -> None:
        self.fitted_here = self.held_out is None
        judged = slice(None) if self.held_out is None else self.held_out
        weights = None if self.weights is None else self.weights[judged]
        exact = rank(self.actual[judged], self.probability[judged], weights)
        apart = -np.diff(exact.scores) > _ENGINE_NOISE * exact.scores[1:]
        self.ranking = exact.merged(apart)
        self._divides, self.coarse = band_ends(self.ranking, len(self.actual))

    def write_bands(self, sheet: Sheet, threshold: Formula) -> None:
        bands = self.ranking.merged(self._divides)
        edges = cut_offs(self.ranking)[np.concatenate(([True], self._divides, [True]))][::-1]
        events = np.append([self.left_out(1, bands.total_events), 0], bands.events[::-1])
        others = np.append([self.left_out(0, bands.total_non_events), 0], bands.non_events[::-1])
        if self.coarse:
            write_within_bands(Page(sheet, left=12), self.ranking, bands)
        write_band_table(Page(sheet, left=5), self, edges, (events, others))

    @cached_property
    def _digits(self) -> list[WeightDigits]:
        """For non-events, then events, of the rows judged. Empty without weights."""
        if self.weights is None:
            return []
        judged = True if self.held_out is None else self.held_out
        return [WeightDigits.of(self.weights[(self.actual == k) & judged]) for k in (0, 1)]

    def left_out(self, actual: int, counted: float) -> float:
        return len(self.actual) * (self._digits[actual].largest if self._digits else 1) - counted

    def count(self, predicted: int, actual: int) -> str:
        criteria = f"predicted,{predicted},actual,{actual}"
        if self.held_out is not None:
            criteria += ",held_out,1"
        return f"COUNTIFS({criteria})" if self.weights is None else f"SUMIFS(weight,{criteria})"

    def total(self, expression: str) -> str:
        factors = {"weight": self.weights, "held_out": self.held_out}
        present = [name for name, values in factors.items() if values is not None]
        return f"SUMPRODUCT({','.join([*present, expression])})"

    def frequency(self, actual: int, values: str, edges: str) -> str:
        wanted = f"(actual={actual})" if self.held_out is None else f"(actual={actual})*held_out"
        if self.weights is None:
            return f"FREQUENCY(IF({wanted},{values},{LEFT_OUT}),{edges})"
        return self._digits[actual].frequency(wanted, f"{values},{LEFT_OUT}", edges)

    def cut_above(self, cases: str) -> str:
        return f"INDEX(rank_edges,MATCH({cases},rank_cases_to,1))"

    def limit_above(self, place: str, score: float) -> Formula:
        above = np.count_nonzero(self.ranking.scores > score)
        band = f"MATCH({place}-0.5,rank_cases_to,1)+1"
        limit = cut_offs(self.ranking)[above] if above else 1
        return Formula(f"IF({band}=ROWS(rank_edges),1,INDEX(rank_edges,{band}))", limit)
