"""New rows beside the baseline: how far each column has moved, and which no longer arrive whole."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_logit.model.monitoring.baseline import SCORE, Baseline
from xl_logit.model.monitoring.distribution import Distribution
from xl_logit.model.monitoring.magnitudes import Rescaling
from xl_logit.model.monitoring.rows import CountedRows
from xl_logit.stats.stability import LARGE_SHIFT, Stability
from xl_logit.terms.inputs import Input

FEWEST_TO_COMPARE = 20
SMALL_FILE = 50
_ENOUGH_ROWS = 20_000
_NEARLY_ALL = 0.98
# How much likelier the other columns must be for ordinary rows than for rows that are blank.
_CLEARLY = math.log(100)


@dataclass(frozen=True)
class Shift:
    column: Input
    distribution: Distribution
    stability: Stability

    @property
    def blanks(self) -> tuple[float, float]:
        """The share before, and now."""
        return self.distribution.shares[-1], float(self.stability.shares[1][-1])


@dataclass(frozen=True)
class Break:
    """A column that is `factor` times what it was, or else has gone blank."""

    shift: Shift
    factor: float | None = None


@dataclass(frozen=True)
class Drift:
    baseline: Baseline
    inputs: Mapping[str, Input]
    rows: CountedRows

    @cached_property
    def columns(self) -> dict[str, Shift]:
        """Those that moved most come first."""
        rows, shifts = self.rows, []
        for name, before in self.baseline.columns.items():
            after = before.tally(self.inputs[name], rows.values[name], rows.weights)
            shifts.append(
                Shift(self.inputs[name], before, before.against(self.baseline.cases, after))
            )
        shifts.sort(key=lambda s: (-s.stability.beyond_chance, -s.stability.index))
        return {shift.column.name: shift for shift in shifts}

    @cached_property
    def score(self) -> Shift | None:
        """None if no row has one."""
        before = self.baseline.score
        after = before.tally(SCORE, *self.rows.scored)
        return (
            Shift(SCORE, before, before.against(self.baseline.scored, after))
            if after.any()
            else None
        )

    @cached_property
    def breaks(self) -> list[Break]:
        """A segment moves other columns too, and a break does not. So what a segment could explain
        counts only while the other columns are calm.
        """
        rescaled = self._rescalings()
        emptied = [name for name, shift in self.columns.items() if _is_emptied(shift)]
        certain = {name for name, found in rescaled.items() if found.certain}
        failing = {*certain, *emptied}
        certain |= {name for name in emptied if self._is_unexplained(name, failing)}
        moved = {n for n, s in self.columns.items() if s.stability.beyond_chance > LARGE_SHIFT}
        likely = [*rescaled, *(name for name in emptied if self._looks_ordinary(name, failing))]
        broken = certain | {name for name in likely if moved <= {name, *certain}}
        return [
            Break(shift, rescaled[name].factor if name in rescaled else None)
            for name, shift in self.columns.items()
            if name in broken
        ]

    @property
    def stops_scoring(self) -> bool:
        return len(self.rows) > SMALL_FILE and bool(self.breaks)

    def _rescalings(self) -> dict[str, Rescaling]:
        some = slice(None, None, len(self.rows) // _ENOUGH_ROWS + 1)
        weights = self.rows.each[some]
        found = {
            name: magnitudes.rescaling(self.rows.values[name][some], weights)
            for name, magnitudes in self.baseline.magnitudes.items()
        }
        return {name: rescaling for name, rescaling in found.items() if rescaling}

    def _is_unexplained(self, name: str, failing: set[str]) -> bool:
        """Whether no segment, however unusual, has so many blanks."""
        before, now = self.columns[name].blanks
        if name not in self.baseline.when_blank:
            return not before or now >= _NEARLY_ALL
        return now >= _NEARLY_ALL and before < 0.5 and self._looks_ordinary(name, failing)

    def _looks_ordinary(self, name: str, failing: set[str]) -> bool:
        """Whether the rows that are blank here lack the signs of the rows that were blank then."""
        signs = self.baseline.when_blank.get(name, {})
        # Columns that fail together must not vouch for each other, if any other can speak.
        signs = {other: s for other, s in signs.items() if other not in failing} or signs
        if not signs:
            return True
        rows, own = self.rows, self.columns[name]
        blank = own.distribution.places(own.column, rows.values[name]) == own.distribution.size - 1
        evidence = 0.0
        for other, shares in signs.items():
            usual = self.baseline.columns[other]
            counts = usual.tally(self.inputs[other], rows.values[other][blank], rows.each[blank])
            evidence += float(counts @ np.log(np.add(usual.shares, 1e-9) / np.add(shares, 1e-9)))
        return evidence > _CLEARLY


def _is_emptied(shift: Shift) -> bool:
    before, now = shift.blanks
    return now > 0.5 and now - before > 0.25 and shift.stability.beyond_chance > 0
