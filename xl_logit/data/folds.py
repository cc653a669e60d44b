"""Divides cases into folds. Copies of a row, and the rows of a cluster or an ID, stay in one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from xl_logit.arrays import Flags, Floats, Ints
from xl_logit.data.cases import Cases
from xl_logit.data.patterns import first_entries
from xl_logit.stats.folds import FOLDS, folds


@dataclass(frozen=True)
class Folds:
    """A count may be spread over folds, so each piece has its entry of `cases`, fold and count."""

    cases: Cases
    entries: Ints
    numbers: Ints
    counts: Floats

    @cached_property
    def tested(self) -> Cases:
        """An entry for each piece. Without counts or trials, these are just `cases`."""
        return self.cases.take(self.entries, self.counts)

    def splits(self) -> Iterator[tuple[Cases, Cases, Flags]]:
        """For each fold: the cases to build on, those to test, and which of `tested` they are."""
        for fold in np.flatnonzero(np.bincount(self.numbers)):
            inside = self.numbers == fold
            rest = np.bincount(self.entries, self.counts * ~inside, len(self.cases))
            yield self.cases.recounted(rest.astype(float)), self.tested.where(inside), inside


def make_folds(cases: Cases, together: Sequence[Ints] = ()) -> Folds | None:
    """Each of `together` gives each entry a group to stay with, or -1.

    None if a class has fewer cases, or groups of them, than there are folds.
    """
    own = [] if cases.sampling is None else [cases.sampling.units]
    if not (groupings := [*own, *together]):
        if min(cases.events, cases.total - cases.events) < FOLDS:
            return None
        return _pieces(cases, list(folds(cases.actual, cases.counts)))
    groups, whole = _joined(groupings), np.max(groupings, axis=0) >= 0
    firsts = first_entries(groups)
    # A group is dealt as one case.
    dealt = np.where(whole[firsts], 1, cases.counts[firsts])
    totals, events = cases.tally(groups, len(firsts))
    has_events, has_others = events > 0, np.bincount(groups, ~cases.actual) > 0
    if min(dealt @ has_events, dealt @ has_others) < FOLDS:
        return None
    rich = has_events & (~has_others | (events >= totals * cases.rate))
    shares = np.where(whole, cases.counts, 1)
    found = _pieces(cases, [in_fold[groups] * shares for in_fold in folds(rich, dealt)])
    classes = (found.numbers[found.tested.actual == event] for event in (True, False))
    return found if all(np.ptp(numbers) for numbers in classes) else None


def _pieces(cases: Cases, in_folds: Sequence[Floats]) -> Folds:
    table = np.column_stack(in_folds)
    entries, numbers = np.nonzero(table)
    return Folds(cases, entries, numbers, table[entries, numbers])


def _joined(groupings: Sequence[Ints]) -> Ints:
    """One number for all the entries that any chain of the groupings links, in order of entry."""
    entries = np.arange(len(groupings[0]))
    codes = [pd.factorize(np.where(g < 0, -1 - entries, g))[0] for g in groupings]
    if len(codes) == 1:
        return codes[0]
    from scipy.sparse import coo_array, csgraph  # slow to import, and seldom needed

    ends = np.concatenate([first_entries(groups)[groups] for groups in codes])
    links = np.ones(len(ends), bool), (np.tile(entries, len(codes)), ends)
    graph = coo_array(links, shape=(len(entries),) * 2)
    return pd.factorize(csgraph.connected_components(graph, directed=False)[1])[0]
