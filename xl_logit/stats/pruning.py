"""Backward selection on a normal approximation, with no refit."""

import numpy as np

from xl_logit.arrays import Flags, Floats

# With this little of its variance left, a contrast follows from those already removed.
_SETTLED = 1e-5


def worth_keeping(values: Floats, spreads: Floats, bars: Floats) -> Flags:
    """Sets contrasts to 0, cheapest first, while a Wald statistic is under its bar.

    The covariance of `values` is `spreads @ spreads.T`.
    """
    if not len(values):
        return np.empty(0, bool)
    errors = np.linalg.norm(spreads, axis=1)
    z, units = values / errors, spreads / errors[:, None]
    correlation, left = units @ units.T, np.ones(len(z))
    factors = np.zeros_like(correlation)
    for removed in range(len(z)):
        costs = np.where(left > _SETTLED, z**2 / np.maximum(left, _SETTLED) / bars, np.inf)
        cheapest = int(costs.argmin())
        if costs[cheapest] >= 1:
            break
        root, earlier = np.sqrt(left[cheapest]), factors[:removed]
        factors[removed] = (correlation[cheapest] - earlier[:, cheapest] @ earlier) / root
        z = z - factors[removed] * (z[cheapest] / root)
        left = left - factors[removed] ** 2
    return left > _SETTLED
