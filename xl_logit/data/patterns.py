"""Which entries are alike in a set of columns. All of it takes time in step with the rows."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from xl_logit.arrays import Ints
from xl_logit.data.cases import Cases
from xl_logit.reading.column import Column


def cell_codes(column: Column, cases: Cases, entries: Ints | slice = slice(None)) -> Ints:
    """A number from 0 for each distinct cell. Blanks are alike."""
    cells = column.cells if column.stored_as_numbers else column.distinct[0]
    return pd.factorize(cells[cases.positions[entries]], use_na_sentinel=False)[0]


def patterns(columns: Iterable[Column], cases: Cases) -> Ints:
    """The same number, from 0, for entries whose cells are all the same."""
    found = np.arange(len(cases))
    # An entry that is already alone needs no more columns read.
    entries, alike = found.copy(), np.zeros(len(cases), np.intp)
    for column in columns:
        if not len(entries):
            break
        codes = cell_codes(column, cases, entries)
        alike = pd.factorize(alike * (codes.max() + 1) + codes)[0]
        shared = np.bincount(alike)[alike] > 1
        entries, alike = entries[shared], alike[shared]
    found[entries] = len(cases) + alike
    return pd.factorize(found)[0]


def first_entries(groups: Ints) -> Ints:
    """Where each group starts, given groups that are numbered in order of first appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(groups), prepend=-1))
