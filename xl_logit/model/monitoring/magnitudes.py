"""How large a column's numbers are, and whether new ones look like the same in other units."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.model.monitoring.distribution import (
    FEWEST_DESCRIBED,
    numbers_from,
    shares_from,
    shares_of,
)
from xl_logit.stats.stability import LARGE_SHIFT, Stability

# Between units of money, shares and time.
_FACTORS = (10, 12, 24, 30, 52, 60, 100, 365, 1_000, 10_000, 1_000_000)
_STEPS = (1, 1.5, 2, 3, 5, 7)
_MOST_DECIMALS = 6
_FEWEST_NUMBERS = 10
_FAR_APART = 1.0  # as a stability index
_A_FEW = 0.05
_FAR_FROM_ZERO = 10


@dataclass(frozen=True)
class Rescaling:
    """New numbers are about `factor` times those fitted.

    It is `certain` if no segment of the rows fitted could hold such numbers.
    """

    factor: float
    certain: bool


@dataclass(frozen=True)
class Magnitudes:
    """Of the numbers but 0, without their signs: the shares between round `edges`, which hold all.

    `cases` counts those numbers. None has more than so many `decimals`, unless that is None.
    """

    edges: tuple[float, ...]
    shares: tuple[float, ...]
    cases: float
    zeros: float
    decimals: int | None

    @classmethod
    def of(cls, numbers: Floats, weights: Floats | None) -> "Magnitudes | None":
        used = np.abs(numbers) > 1e-100
        sizes, own = np.abs(numbers[used]), None if weights is None else weights[used]
        if len(sizes) < _FEWEST_NUMBERS:
            return None
        low, high = np.floor(np.log10([sizes.min(), sizes.max()])).astype(int)
        grid = np.array(
            [float(f"{s}e{power}") for power in range(low - 1, high + 2) for s in _STEPS]
        )
        counts = np.bincount(grid.searchsorted(sizes, "right") - 1, own, len(grid)).astype(float)
        places = _joined(counts)
        tally = np.add.reduceat(counts, places[:-1])
        zeros = np.sum(numbers == 0) if weights is None else weights @ (numbers == 0)
        enough = (n for n in range(_MOST_DECIMALS + 1) if not _finer(sizes, n).any())
        cases, edges = float(f"{tally.sum():.5g}"), tuple(grid[places].tolist())
        return cls(edges, shares_of(tally), cases, float(f"{zeros:.5g}"), next(enough, None))

    def rescaling(self, numbers: Floats, weights: Floats) -> Rescaling | None:
        """The factor that makes these numbers look as the old ones did, if they need one."""
        used = np.abs(numbers) > 0
        sizes, own = np.abs(numbers[used]), weights[used]
        if len(sizes) < _FEWEST_NUMBERS:
            # Exports write 0 for a blank. It is a real value of a column that comes near it.
            zeroed = (numbers == 0).all() and not self.zeros and self.edges[0] >= _FAR_FROM_ZERO
            return Rescaling(0, certain=False) if zeroed else None
        as_given = self._against(sizes, own)
        if as_given.beyond_chance < _FAR_APART:
            return None
        factors = [*_FACTORS, *(1 / factor for factor in _FACTORS)]
        fits = {factor: self._against(self._restored(sizes, factor), own) for factor in factors}
        factor = min(fits, key=lambda factor: fits[factor].index)
        restored, fit = self._restored(sizes, factor), fits[factor]
        # Numbers that were made smaller may have been rounded since.
        left_over = self._outside(restored) | (self._too_fine(restored) & (factor > 1))
        if np.average(left_over, weights=own) > _A_FEW:
            return None
        outside = np.average(self._outside(sizes), weights=own)
        too_fine = np.average(self._too_fine(sizes), weights=own)
        same_shape = fit.beyond_chance < LARGE_SHIFT
        if factor < 1 and too_fine > 0.5 and (same_shape or outside > _A_FEW):
            return Rescaling(factor, certain=True) if 2 * fit.index < as_given.index else None
        # New customers can be smaller than any fitted, though not a hundred times.
        telling = factor > 1 or factor <= (0.001 if self.decimals == 0 else 0.01)
        if telling and outside > (_A_FEW if same_shape else 0.5):
            return Rescaling(factor, certain=True)
        if same_shape and (
            outside > _A_FEW or not self._is_slice(as_given, weights @ (numbers == 0))
        ):
            return Rescaling(factor, certain=False)
        return None

    def _restored(self, sizes: Floats, factor: float) -> Floats:
        """A number on an edge must not come back just below it, as 1/12 does from 0.08."""
        restored = sizes / factor * (1 + 1e-12)
        if factor > 1 or self.decimals is None:
            return restored
        rounded = restored.round(self.decimals)
        return np.where(np.abs(rounded - restored) < 0.1 * restored, rounded, restored)

    def _against(self, sizes: Floats, weights: Floats) -> Stability:
        places = np.searchsorted(self.edges, sizes, "right")
        after = np.bincount(places, weights, len(self.edges) + 1).astype(float)
        return Stability(self.cases * np.array([0, *self.shares, 0]), after)

    def _is_slice(self, found: Stability, zeros: float) -> bool:
        """Whether these could be all the old numbers between two sizes, and not just a few."""
        before, after = np.append(self.zeros, found.before), np.append(zeros, found.after)
        first, last = np.flatnonzero(after)[[0, -1]]
        inner = slice(first + 1, last)
        if not (before[inner].sum() and after[inner].sum()):
            return not before[inner].sum() and before[first : last + 1].sum() > 0.02 * self.cases
        # A slice may hold only part of the band at each end.
        rate = after[inner].sum() / before[inner].sum()
        ends = [first, last]
        before[ends] = np.minimum(before[ends], after[ends] / rate)
        return not Stability(before[first : last + 1], after[first : last + 1]).beyond_chance > 0.1

    def _outside(self, sizes: Floats) -> Flags:
        return (sizes < self.edges[0]) | (sizes >= self.edges[-1])

    def _too_fine(self, sizes: Floats) -> Flags:
        return np.zeros(len(sizes), bool) if self.decimals is None else _finer(sizes, self.decimals)

    @classmethod
    def from_stored(cls, fields: dict[str, Any]) -> "Magnitudes":
        edges, decimals = numbers_from(fields["edges"]), fields["decimals"]
        cases, zeros = numbers_from([fields["cases"], fields["zeros"]])
        if cases <= 0 or zeros < 0 or decimals not in (None, *range(_MOST_DECIMALS + 1)):
            raise ValueError("not magnitudes")
        shares = shares_from(fields["shares"], len(edges) - 1)
        return cls(edges, shares, cases, zeros, None if decimals is None else int(decimals))


def _joined(counts: Floats) -> list[int]:
    """Where each band begins and the last ends, once bands with few cases join the next."""
    filled = np.flatnonzero(counts).tolist()
    starts, held, left = [filled[0]], 0.0, float(counts.sum())
    for place in filled:
        held, left = held + counts[place], left - counts[place]
        if min(held, left) >= FEWEST_DESCRIBED:
            starts.append(place + 1)
            held = 0.0
    return [*starts, filled[-1] + 1]


def _finer(sizes: Floats, decimals: int) -> Flags:
    finer: Flags = np.abs(sizes - sizes.round(decimals)) > 1e-10 * sizes
    return finer
