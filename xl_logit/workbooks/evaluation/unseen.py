"""The hidden sheet Unseen: out-of-fold probabilities, to be counted at any threshold."""

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.stats.ranking import Ranking
from xl_logit.workbooks.kit import Book, Page, SheetColumn

MOST_PROBABILITIES = 10_000
_FINEST_PLACE = 8


def listed(ranking: Ranking) -> Ranking:
    if len(ranking.scores) <= MOST_PROBABILITIES:
        return ranking
    scores = rounded_down(ranking.scores)
    return ranking.merged(np.diff(scores) < 0, scores)


def rounded_down(probabilities: Floats) -> Floats:
    """To four decimals, or three digits under 0.01, which keeps a list of them short.

    Counts stay exact at any threshold that is typed to that many.
    """
    zeros = np.floor(np.log10(np.maximum(probabilities, 1e-100)))
    scale = 10.0 ** np.clip(2 - zeros, 4, _FINEST_PLACE)
    return np.floor(probabilities * scale) / scale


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
