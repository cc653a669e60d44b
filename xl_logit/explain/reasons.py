"""Each scored row's main reasons, in words."""

import numpy as np
import pandas as pd

from xl_logit.arrays import Ints
from xl_logit.coded import Coded
from xl_logit.model.card import Card
from xl_logit.model.reasons import REASONS
from xl_logit.model.scoring import Scoring
from xl_logit.reading.cells import BLANK_LEVEL, label_of
from xl_logit.reading.column import Column
from xl_logit.wording import counted

_WAYS = "lower", "higher"


def reason_columns(scoring: Scoring) -> dict[str, Coded]:
    card = scoring.model.card
    lines = _losses(card, scoring) if card else _pushes(scoring)
    return {f"Reason {number}": texts for number, texts in enumerate(lines, start=1)}


def explain_reasons(scoring: Scoring) -> str:
    if scoring.model.card:
        return "A row's reasons are its bands that lose most points against their predictor's best."
    return (
        "A row's reasons are the predictors that do most to set its odds apart from those of the "
        "average case."
    )


def _losses(card: Card, scoring: Scoring) -> list[Coded]:
    """Where groups are too large to list, the row's own level stands for its group."""
    worst = card.worst_predictors(scoring.scores, REASONS)
    codes, worded = np.full(worst.shape, -1), list[str]()
    for place, (name, each) in enumerate(card.predictors.items()):
        lines, rows = np.nonzero(worst == place)
        cells, losses = scoring.scores.values[name][rows], card.losses(name)
        labels = [band.label for band in each.bands]
        if any(band.unlabelled for band in each.bands):
            labels, losses, places = list(each.read.levels), losses[each.band_of_level], cells
        else:
            places = each.places(cells)
        pairs = zip(labels, losses.tolist(), strict=True)
        codes[lines, rows] = len(worded) + places
        worded += [f"{name}: {label} (loses {counted(lost, 'point')})" for label, lost in pairs]
    return _lines(codes, worded)


def _pushes(scoring: Scoring) -> list[Coded]:
    """Each distinct reason is worded once, as most rows share theirs with others."""
    reasons, worded = scoring.reasons, list[str]()
    codes = np.full(reasons.places.shape, -1)
    named = np.where(reasons.pushes != 0, reasons.places, -1).astype(np.int16).ravel()
    for place, name in enumerate(reasons.names):
        if len(spots := np.flatnonzero(named == place)):
            cell_codes, cells = _shown(scoring, name).distinct
            higher = reasons.pushes.ravel()[spots] > 0
            own, kinds = pd.factorize(2 * cell_codes[spots % len(cell_codes)] + higher)
            codes.ravel()[spots] = len(worded) + own
            cells = [*cells, None]
            worded += [
                f"{name} = {label_of(cells[kind // 2]) or BLANK_LEVEL} ({_WAYS[kind % 2]} odds)"
                for kind in kinds.tolist()
            ]
    return _lines(codes, worded)


def _lines(codes: Ints, worded: list[str]) -> list[Coded]:
    padded = np.pad(codes, ((0, REASONS - len(codes)), (0, 0)), constant_values=-1)
    return [Coded(line, worded)[:] for line in padded]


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
