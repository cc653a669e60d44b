"""Seeded, stratified folds for cross-validation."""

from collections.abc import Iterator

import numpy as np

from xl_logit.arrays import Flags, Floats

FOLDS = 5
SEED = 1
_LONGEST_DEAL = 1_000_000


def folds(actual: Flags, cases: Floats) -> Iterator[Floats]:
    """For each fold, how many of each row's cases it holds.

    Within a class, the cases are dealt to the folds in a shuffled order, so a row of weight 3
    lands exactly where three copies of it would.
    """
    # The legacy generator's stream is frozen, so the folds stay the same in every numpy.
    shuffler = np.random.RandomState(SEED)
    classes = []
    for rows in (np.flatnonzero(actual), np.flatnonzero(~actual)):
        ends = np.append(0, np.cumsum(cases[rows])).astype(np.int64)
        deal = shuffler.permutation(min(int(ends[-1]), _LONGEST_DEAL)) % FOLDS
        classes.append((rows, *np.divmod(ends, len(deal)), deal))
    for fold in range(FOLDS):
        in_fold = np.zeros(len(actual))
        for rows, whole_deals, rest, deal in classes:
            dealt = np.append(0, np.cumsum(deal == fold))
            in_fold[rows] = np.diff(whole_deals * dealt[-1] + dealt[rest])
        yield in_fold
