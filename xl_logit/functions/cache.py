"""Remembers recent results by the content of their arguments, so that equal ranges fit once."""

import hashlib
import pickle
from collections import OrderedDict
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")


class ContentCache(Generic[Result]):
    """Keeps the most recently used results, up to a count and a total size in cells.

    The newest is always kept, whatever its size.
    """

    def __init__(self, max_entries: int, max_cells: int) -> None:
        self._max_entries = max_entries
        self._max_cells = max_cells
        self._entries: OrderedDict[bytes, tuple[Result, int]] = OrderedDict()

    def get(self, content: object, cells: int, compute: Callable[[], Result]) -> Result:
        key = _digest(content)
        if key not in self._entries:
            self._entries[key] = compute(), cells
        self._entries.move_to_end(key)
        while len(self._entries) > 1 and self._over_limit():
            self._entries.popitem(last=False)
        return self._entries[key][0]

    def clear(self) -> None:
        self._entries.clear()

    def _over_limit(self) -> bool:
        cells = sum(size for _, size in self._entries.values())
        return len(self._entries) > self._max_entries or cells > self._max_cells


class _ContentPickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        """Called only for uncommon types, such as Windows' dates, which cannot be pickled."""
        return NotImplemented if value is str else (str, (repr(value),))


def _digest(content: object) -> bytes:
    """Pickling is the quickest walk over a million cells, and tells 1, "1" and TRUE apart."""
    digest = hashlib.sha256()
    pickler = _ContentPickler(SimpleNamespace(write=digest.update))
    # Otherwise the bytes depend on which equal values are the same object.
    pickler.fast = True
    pickler.dump(content)
    return digest.digest()
