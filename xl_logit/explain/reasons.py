"""Each scored row's main reasons, in words."""

import numpy as np

from xl_logit.arrays import Array
from xl_logit.model.reasons import REASONS
from xl_logit.model.scoring import Scoring
from xl_logit.reading.cells import BLANK_LEVEL, label_of
from xl_logit.reading.column import Column


def reason_columns(scoring: Scoring) -> dict[str, Array]:
    return {f"Reason {line + 1}": _reasons(scoring, line) for line in range(REASONS)}


def _reasons(scoring: Scoring, line: int) -> Array:
    reasons, texts = scoring.reasons, np.full(len(scoring.table), None)
    if line < len(reasons.places):
        pushes = reasons.pushes[line]
        for place, name in enumerate(reasons.names):
            rows = np.flatnonzero((reasons.places[line] == place) & (pushes != 0))
            texts[rows] = _reason_texts(name, scoring.table.column(name), rows, pushes[rows] > 0)
    return texts


def _reason_texts(name: str, column: Column, rows: Array, higher: Array) -> Array:
    """Each distinct reason is worded once, as most rows share theirs with others."""
    codes, cells = Column(name, column.cells[rows]).distinct
    kinds, inverse = np.unique(2 * codes + higher, return_inverse=True)
    labels = [*map(label_of, cells), ""]
    worded = [
        f"{name} = {labels[kind // 2] or BLANK_LEVEL} ({'higher' if kind % 2 else 'lower'} odds)"
        for kind in kinds.tolist()
    ]
    return np.array(worded, object)[inverse]
