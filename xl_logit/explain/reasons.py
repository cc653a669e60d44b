"""Each scored row's main reasons, in words."""

import numpy as np

from xl_logit.arrays import Array
from xl_logit.model.card import Card
from xl_logit.model.reasons import REASONS
from xl_logit.model.scoring import Scoring
from xl_logit.reading.cells import BLANK_LEVEL, label_of
from xl_logit.reading.column import Column
from xl_logit.wording import counted


def reason_columns(scoring: Scoring) -> dict[str, Array]:
    card = scoring.model.card
    lines = _losses(card, scoring) if card else (_reasons(scoring, at) for at in range(REASONS))
    return {f"Reason {number}": texts for number, texts in enumerate(lines, start=1)}


def explain_reasons(scoring: Scoring) -> str:
    if scoring.model.card:
        return "A row's reasons are its bands that lose most points against their predictor's best."
    return (
        "A row's reasons are the predictors that do most to set its odds apart from those of the "
        "average case."
    )


def _losses(card: Card, scoring: Scoring) -> Array:
    """Where groups are too large to list, the row's own level stands for its group."""
    worst = card.worst_predictors(scoring.scores, REASONS)
    texts = np.full(worst.shape, None)
    for place, (name, each) in enumerate(card.predictors.items()):
        lines, rows = np.nonzero(worst == place)
        cells, losses = scoring.scores.values[name][rows], card.losses(name)
        labels = [band.label for band in each.bands]
        if any(band.unlabelled for band in each.bands):
            labels, losses, places = list(each.read.levels), losses[each.band_of_level], cells
        else:
            places = each.places(cells)
        pairs = zip(labels, losses.tolist(), strict=True)
        worded = [f"{name}: {label} (loses {counted(lost, 'point')})" for label, lost in pairs]
        texts[lines, rows] = np.array(worded, object)[places]
    return texts


def _reasons(scoring: Scoring, line: int) -> Array:
    reasons, texts = scoring.reasons, np.full(len(scoring.table), None)
    if line < len(reasons.places):
        pushes = reasons.pushes[line]
        for place, name in enumerate(reasons.names):
            rows = np.flatnonzero((reasons.places[line] == place) & (pushes != 0))
            texts[rows] = _reason_texts(name, _shown(scoring, name), rows, pushes[rows] > 0)
    return texts


def _shown(scoring: Scoring, name: str) -> Column:
    """A column as it came; or one that was worked out, to four figures."""
    equation, numbers = scoring.model.equation, scoring.scores.values[name]
    if tree := equation.encoding.derived.get(name):
        if tree.is_test:
            return Column(name, numbers == 1)
        with np.errstate(all="ignore"):
            unit = 10 ** np.clip(3 - np.floor(np.log10(np.abs(numbers))), 0, 20)
        return Column(name, np.round(numbers * unit) / unit)
    if equation.inputs[name].counted_back:
        return Column(name, np.round(numbers, 1))
    return scoring.table.column(name)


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
