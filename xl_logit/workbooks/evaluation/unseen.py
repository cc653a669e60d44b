"""The hidden sheet Unseen: out-of-fold probabilities, to be counted at any threshold."""

import numpy as np

from xl_logit.stats.ranking import Ranking
from xl_logit.workbooks.kit import Book, Page, SheetColumn

MOST_PROBABILITIES = 10_000
_FINEST_PLACE = 8


def listed(ranking: Ranking) -> Ranking:
    """A long ranking is cut to four decimals, or three digits under 0.01, to keep it short.

    Rounding down leaves the counts exact at any threshold that is typed to that many.
    """
    if len(ranking.scores) <= MOST_PROBABILITIES:
        return ranking
    zeros = np.floor(np.log10(np.maximum(ranking.scores, 1e-100)))
    scale = 10.0 ** np.clip(2 - zeros, 4, _FINEST_PLACE)
    scores = np.floor(ranking.scores * scale) / scale
    return ranking.merged(np.diff(scores) < 0, scores)


def write_unseen(book: Book, ranking: Ranking) -> None:
    columns = [
        SheetColumn("Cross-validated probability", ranking.scores, name="unseen_probabilities"),
        SheetColumn("Events", ranking.events, name="unseen_events"),
        SheetColumn("Non-events", ranking.non_events, name="unseen_non_events"),
    ]
    Page(book.sheet("Unseen", hidden=True)).table(columns, ruled=False)


def counts_at(threshold: str) -> list[str]:
    """In the order of `matrix.COUNTS`."""
    return [
        f"SUMPRODUCT(unseen_{cases}*(unseen_probabilities{side}{threshold}))"
        for side in (">=", "<")
        for cases in ("events", "non_events")
    ]
