"""Long columns of cells, held so that each distinct value is worked on once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from xl_logit.arrays import Array, Ints

# The text of so few rows stays in the processor's cache, which halves the time to join it.
CACHED_ROWS = 512
_GLANCE = 20_000


@dataclass(frozen=True)
class Coded:
    """Each row's place among `values`, or -1 for a blank."""

    codes: Ints
    values: Sequence[Any]

    @classmethod
    def by_row(cls, cells: Mapping[int, Any], rows: int) -> "Coded":
        codes = np.full(rows, -1)
        codes[list(cells)], values = pd.factorize(_objects(list(cells.values())))
        return cls(codes, values.tolist())

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: slice | Ints) -> "Coded":
        """With only the values that these rows hold, as all of them get written."""
        codes = self.codes[rows]
        used = np.flatnonzero(np.bincount(codes + 1)[1:])
        places = np.full(len(self.values) + 1, -1)
        places[used] = np.arange(len(used))
        return Coded(places[codes], [self.values[place] for place in used.tolist()])

    def __iter__(self) -> Iterator[Any]:
        return iter(np.asarray(self))

    def __array__(self, *_: Any, **__: Any) -> Array:
        return _objects([*self.values, None])[self.codes]


def spelling(
    cells: Array | Coded, spell: Callable[[Any], list[str]]
) -> Callable[[slice], list[str]]:
    """Gives the text of any rows. `spell` takes an array of numbers, or a list of values."""
    if isinstance(cells, Coded):
        codes, texts = cells.codes, _objects(spell([*cells.values, None]))
    elif len(pd.unique(cells[:_GLANCE])) > 0.95 * min(len(cells), _GLANCE):
        return lambda rows: spell(cells[rows])
    else:
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        codes, texts = codes.astype(np.min_scalar_type(len(distinct))), _objects(spell(distinct))
    return lambda rows: texts.take(codes[rows]).tolist()


def shortest(numbers: Array) -> list[int | float]:
    """As Python's numbers, to be written: without decimals if none has any."""
    filled = numbers[np.isfinite(numbers)]
    if (np.abs(filled) < 1e15).all() and (filled == np.floor(filled)).all():
        return np.where(np.isfinite(numbers), numbers, 0).astype(np.int64).tolist()
    return numbers.tolist()


def _objects(values: Sequence[Any]) -> Array:
    return np.fromiter(values, object, len(values))
