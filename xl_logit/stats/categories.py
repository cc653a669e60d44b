"""A category's indicator columns, held as one column of codes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_logit.arrays import Array, Flags, Ints

# Small categories share one column of codes, with a cell for each combination of their levels.
_MOST_CELLS_SHARED = 128
# For less than these, a column of numbers for each level is quicker.
_FEWEST_TERMS = 8
_FEWEST_VALUES = 50_000


@dataclass(frozen=True, eq=False)
class Indicator:
    """True where `codes`, which count from 0, equal `level`."""

    codes: Array
    level: int

    def __getitem__(self, rows: Any) -> Flags:
        marks: Flags = self.codes[rows] == self.level
        return marks


Columns = Sequence[Array | Indicator]


@dataclass(frozen=True)
class CodedTerms:
    """The terms at `places`, where the intercept is 0, indicate these `levels` of its `size`."""

    codes: Array
    size: int
    places: Ints
    levels: Ints

    def totals(self, weights: Array | None = None) -> Array:
        """For each term, of the weights of its rows."""
        return np.bincount(self.codes, weights, self.size)[self.levels]


@dataclass(frozen=True)
class Cells:
    """Numbers first the terms that stay `lined`, and then, in `spans`, each bundle's cells.

    The sparse `from_terms` marks the terms that are 1 in each, and `to_terms` is its transpose.
    """

    lined: Ints
    codes: list[Array]
    spans: list[slice]
    from_terms: Any
    to_terms: Any

    @property
    def count(self) -> int:
        return self.spans[-1].stop


def categories_in(columns: Columns) -> list[CodedTerms]:
    found: dict[int, tuple[Array, list[int], list[int]]] = {}
    for place, column in enumerate(columns, start=1):
        if isinstance(column, Indicator):
            _, places, levels = found.setdefault(id(column.codes), (column.codes, [], []))
            places.append(place)
            levels.append(column.level)
    return [
        CodedTerms(codes, max(int(codes.max(initial=0)), *levels) + 1, *np.array([places, levels]))
        for codes, places, levels in found.values()
    ]


def rows_of(columns: Columns, rows: Ints | slice) -> Columns:
    """A category's indicators go on sharing their codes."""
    shared = {id(c.codes): c.codes for c in columns if isinstance(c, Indicator)}
    taken = {key: codes[rows] for key, codes in shared.items()}
    return [
        Indicator(taken[id(c.codes)], c.level) if isinstance(c, Indicator) else c[rows]
        for c in columns
    ]


def cells_of(categories: Sequence[CodedTerms], width: int) -> Cells | None:
    """None if no category is worth keeping as codes."""
    bundles = list(filter(_worth_coding, _bundled(categories)))
    if not bundles:
        return None
    from scipy.sparse import csr_array  # Slow to import, and small tables do without it.

    coded = np.concatenate([category.places for bundle in bundles for category in bundle])
    lined = np.delete(np.arange(width), coded)
    marks, start = [(np.arange(len(lined)), lined)], len(lined)
    codes, spans = [], []
    for bundle in bundles:
        sizes = [category.size for category in bundle]
        combined = np.zeros(len(bundle[0].codes), np.min_scalar_type(math.prod(sizes)))
        for category, levels in zip(bundle, np.indices(sizes), strict=True):
            combined *= category.size
            combined += category.codes.astype(combined.dtype, copy=False)
            cells, terms = np.nonzero(levels.reshape(-1, 1) == category.levels)
            marks.append((start + cells, category.places[terms]))
        codes.append(combined)
        spans.append(slice(start, start := start + math.prod(sizes)))
    cells, places = np.hstack(marks)
    from_terms = csr_array((np.ones(len(cells)), (cells, places)), (start, width))
    return Cells(lined, codes, spans, from_terms, from_terms.T.tocsr())


def _bundled(categories: Sequence[CodedTerms]) -> list[list[CodedTerms]]:
    bundles: list[list[CodedTerms]] = []
    for category in sorted(categories, key=lambda each: -each.size):
        room = _MOST_CELLS_SHARED // category.size
        fitting = (b for b in bundles if math.prod(each.size for each in b) <= room)
        if bundle := next(fitting, None):
            bundle.append(category)
        else:
            bundles.append([category])
    return bundles


def _worth_coding(bundle: Sequence[CodedTerms]) -> bool:
    terms = sum(len(category.places) for category in bundle)
    return terms >= _FEWEST_TERMS and terms * len(bundle[0].codes) >= _FEWEST_VALUES
