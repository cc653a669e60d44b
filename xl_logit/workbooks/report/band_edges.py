"""Where a report's bands of probability end: enough to be exact, few enough to be quick."""

import numpy as np

from xl_logit.arrays import Flags
from xl_logit.stats.calibration import calibration
from xl_logit.stats.ranking import Ranking
from xl_logit.workbooks.evaluation.curves import STEPS

MOST_SINGLE_BANDS = 10_000
# Excel does not say how FREQUENCY finds a row's band, so assume that it tries each in turn.
MOST_ROWS_TIMES_BANDS = 5_000_000_000


def band_ends(ranking: Ranking, rows: int) -> tuple[Flags, bool]:
    """After which probabilities, highest first, a band ends; and whether the bands are coarse."""
    most = MOST_ROWS_TIMES_BANDS // rows
    if len(ranking.scores) <= min(MOST_SINGLE_BANDS, most):
        return np.ones(len(ranking.scores) - 1, bool), False
    # Neighbours of one class can share a band and change no figure.
    events, others = ranking.events > 0, ranking.non_events > 0
    ends: Flags = (events[1:] | events[:-1]) & (others[1:] | others[:-1])
    wanted = int(np.count_nonzero(ends))
    if coarse := wanted > most:
        ends &= np.cumsum(ends) % (wanted // most + 1) == 0
        ends |= _corners(ranking) | _around_steps(ranking)
    return ends | np.isin(ranking.scores[1:], calibration(ranking).highest), coarse


def _corners(ranking: Ranking) -> Flags:
    """Those of the ROC curve's convex hull, where KS and every cheapest threshold lie."""
    from scipy.optimize import isotonic_regression  # slow to import, and seldom needed

    cases = ranking.events + ranking.non_events
    starts = np.zeros(len(cases) + 1, bool)
    for increasing in (False, True):
        pooled = isotonic_regression(ranking.events / cases, weights=cases, increasing=increasing)
        starts[pooled.blocks] = True
    return starts[1:-1]


def _around_steps(ranking: Ranking) -> Flags:
    """On both sides of each point that the curves and the gains are read at."""
    flagged = ranking.true_positives + ranking.false_positives
    after = np.searchsorted(flagged, ranking.total * np.arange(1, STEPS) / STEPS)
    return np.isin(np.arange(1, len(ranking.scores)), [after - 1, after])
