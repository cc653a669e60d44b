"""A column's distribution as shares of round bands or common levels, with no row's values."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from xl_logit.arrays import Array, Floats, Ints
from xl_logit.data.level_order import natural_order
from xl_logit.model.bands import MOST_BANDS, Banding
from xl_logit.reading.cells import BLANK_LEVEL, POOLED_LEVEL
from xl_logit.reading.column import BLANK, UNREADABLE
from xl_logit.stats.bands import round_edges
from xl_logit.stats.stability import Stability
from xl_logit.terms.inputs import UNSEEN, Input

# Nothing is stored about a smaller group.
FEWEST_DESCRIBED = 5
_MOST_LEVELS = 20
_SMALLEST_BAND, _SMALLEST_LEVEL = 0.025, 0.01


@dataclass(frozen=True)
class Distribution:
    """A number's bands begin at `edges`. A category has its common `levels`, then all others.

    The last of the `shares` is that of the cells with nothing that the model can read.
    """

    edges: tuple[float, ...] = ()
    levels: tuple[str, ...] = ()
    shares: tuple[float, ...] = ()

    @classmethod
    def of(cls, column: Input, values: Array, weights: Floats | None) -> "Distribution":
        total = len(values) if weights is None else float(weights.sum())
        if column.levels:
            found = cls(levels=_common_levels(column, values, weights, total))
        elif column.holds_dates:  # They always move on, so only their blanks are watched.
            found = cls()
        else:
            filled = ~np.isnan(values)
            own = None if weights is None else weights[filled]
            fewest = max(_SMALLEST_BAND * total, FEWEST_DESCRIBED)
            edges = round_edges(values[filled], own, MOST_BANDS, fewest)
            if not edges and filled.any():  # One number gets a band to itself, so that others show.
                only = float(values[filled][0])
                edges = [only, only + (1e-6 if only % 1 else 1)]
            found = cls(tuple(edges))
        return replace(found, shares=shares_of(found.tally(column, values, weights)))

    @property
    def size(self) -> int:
        return len(self.edges) + len(self.levels) + 2

    def places(self, column: Input, values: Array) -> Ints:
        if not column.levels:
            return Banding(self.edges).places(values)
        others, blank = self.size - 2, self.size - 1
        listed = {level: band for band, level in enumerate(self.levels)} | {BLANK_LEVEL: blank}
        bands = np.array([*(listed.get(level, others) for level in column.levels), 0, 0, 0])
        bands[[UNSEEN, UNREADABLE, BLANK]] = others, blank, blank
        return bands[values]

    def tally(self, column: Input, values: Array, weights: Floats | None) -> Floats:
        return np.bincount(self.places(column, values), weights, self.size).astype(float)

    def against(self, cases: float, after: Floats) -> Stability:
        return Stability(cases * np.array(self.shares), after)

    @classmethod
    def from_stored(cls, fields: dict[str, Any]) -> "Distribution":
        found = cls(
            numbers_from(fields["edges"]), tuple(str.encode(x).decode() for x in fields["levels"])
        )
        return replace(found, shares=shares_from(fields["shares"], found.size))


def shares_of(counts: Floats) -> tuple[float, ...]:
    return tuple(float(f"{share:.5g}") for share in counts / counts.sum())


def numbers_from(stored: list[Any]) -> tuple[float, ...]:
    numbers = tuple(map(float, stored))
    if not all(abs(number) < 1e200 for number in numbers):
        raise ValueError("not numbers")
    return numbers


def shares_from(stored: list[Any], size: int) -> tuple[float, ...]:
    shares = numbers_from(stored)
    if len(shares) != size or min(shares) < 0 or abs(sum(shares) - 1) > 0.01:
        raise ValueError("not shares")
    return shares


def _common_levels(
    column: Input, places: Ints, weights: Floats | None, total: float
) -> tuple[str, ...]:
    counts = np.bincount(places - UNSEEN, weights, len(column.levels) - UNSEEN)[-UNSEEN:]
    fewest = max(_SMALLEST_LEVEL * total, FEWEST_DESCRIBED)
    largest = np.argsort(-counts, kind="stable")[:_MOST_LEVELS]
    common = [column.levels[place] for place in largest if counts[place] >= fewest]
    common = [level for level in common if level not in (BLANK_LEVEL, POOLED_LEVEL)]
    return tuple(common[place] for place in natural_order(common))
