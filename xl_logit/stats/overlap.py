"""Gathers predictors into groups whose effects cannot be read one at a time."""

import numpy as np

from xl_logit.arrays import Floats

# Correlations. A group whose push is undone joins another for less than twins do.
TWINS = 0.8
CANCELLING = 0.4
# Of the other group's standard deviation: a smaller push cancels too little to matter.
_MATERIAL = 0.25
# The slope of the log-odds on a push, which is 1 if no other push is related to it.
_LEFT_STANDING = 0.25


def overlap_groups(covariance: Floats) -> list[list[int]]:
    """`covariance` is of each predictor's push, then each one's own values, then the log-odds.

    Predictors join if their values are twins, or if their pushes cancel with the other pushes held
    fixed, as those of a total and its parts do. Groups then join in turn: see `_next_pair`.
    """
    count = len(covariance) // 2
    pushes, own = _correlation(covariance[:count, :count]), covariance[count:-1, count:-1]
    np.fill_diagonal(pushes, 1 + 1e-9)
    # The inverse holds the partial correlations, with their signs changed.
    linked = np.maximum(np.abs(_correlation(own)), _correlation(np.linalg.inv(pushes))) >= TWINS
    label = np.arange(count)
    for first, second in np.argwhere(np.triu(linked, 1)):
        label[label == label[second]] = label[first]
    while True:
        members = (np.unique(label)[:, None] == label).astype(float)
        if (pair := _next_pair(covariance, members)) is None:
            return [np.flatnonzero(row).tolist() for row in members]
        first, second = members[list(pair)].argmax(axis=1)
        label[label == label[second]] = label[first]


def _next_pair(covariance: Floats, members: Floats) -> tuple[int, int] | None:
    """Two groups of which one's push is the twin of a column in the other.

    Or else a group whose push the others mostly undo, and the one that does most of that.
    """
    groups, count = members.shape
    with_rest = members @ covariance[:count]
    pushes = with_rest[:, :count] @ members.T
    spreads, cancelling = np.sqrt(pushes.diagonal().clip(0)), -_correlation(pushes)
    own_spreads = np.sqrt(covariance.diagonal()[count:-1])
    twins = np.abs(with_rest[:, count:-1]) > TWINS * np.outer(spreads, own_spreads)
    joining = twins @ members.T > 0
    np.fill_diagonal(joining, False)
    if not joining.any():
        material = spreads[:, None] >= _MATERIAL * spreads
        undone = with_rest[:, -1] < _LEFT_STANDING * pushes.diagonal()
        joining = undone[:, None] & material & (cancelling >= CANCELLING)
    if not joining.any():
        return None
    return divmod(int(np.argmax(np.where(joining, cancelling, -np.inf))), groups)


def _correlation(covariance: Floats) -> Floats:
    """What does not vary is correlated with nothing."""
    spreads = np.sqrt(covariance.diagonal().clip(0))
    products = np.outer(spreads, spreads)
    return np.divide(covariance, products, out=np.zeros(products.shape), where=products > 0)
