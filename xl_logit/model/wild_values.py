"""Finds a few cells, such as an age of 1987, that lie far off their column and bend the model."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit

from xl_logit.arrays import Flags, Floats, Ints
from xl_logit.errors import LogitError
from xl_logit.model.building import Built, build_model
from xl_logit.reading.column import Column
from xl_logit.terms.parts import Plain

# A wild value lies this many times further from the others than they are spread.
_FAR = 3
# The likelihood displacement (Cook 1986) of a coefficient that moves by two standard errors.
_BENDS = 4
_MOST_WILD = 0.02
_FEWEST_ROWS = 20
_GLANCE = 400


@dataclass(frozen=True)
class Wild:
    """`positions` are in the table, the furthest first. The column's other numbers span `usual`."""

    column: Column
    positions: Ints
    usual: tuple[float, float]
    bends_model: bool


def wild_values(model: Built) -> list[Wild]:
    cases, design = model.cases, model.design
    if cases.rows < _FEWEST_ROWS:
        return []
    straight = {part.column for part in design.encoding.parts if isinstance(part, Plain)}
    found = {
        column: entries
        for column in model.recipe.selection.columns
        if column.name in straight
        and len(entries := _far_off(design.values[column.name], column.extremes))
    }
    if not found:
        return []
    tame = np.ones(len(cases), bool)
    tame[np.concatenate(list(found.values()))] = False
    culprit = _culprit(model, tame)
    others = {column: np.delete(design.values[column.name], at) for column, at in found.items()}
    return [
        Wild(
            column,
            np.array(list(dict.fromkeys(cases.positions[entries].tolist()))),
            (float(np.nanmin(others[column])), float(np.nanmax(others[column]))),
            culprit in entries,
        )
        for column, entries in found.items()
    ]


def _far_off(numbers: Floats, extremes: tuple[float, float]) -> Ints:
    """The entries beyond a gap that is the wider, the longer the column's tail."""
    glance = numbers[:: len(numbers) // _GLANCE + 1]
    glance = np.sort(glance[~np.isnan(glance)])
    if len(glance) < _FEWEST_ROWS:
        return np.empty(0, np.intp)
    trim = max(3, round(2 * _MOST_WILD * len(glance)))
    low, high = glance[trim], glance[-trim - 1]
    found = [np.empty(0, np.intp)]
    for sign, beyond in ((1, extremes[1] - high), (-1, low - extremes[0])):
        if not 0 < _FAR * (high - low) < beyond:
            continue
        signed = sign * numbers
        start, edge = sorted((sign * low, sign * high))
        tail = np.append(edge, np.sort(signed[signed > edge]))
        spreads = tail[:-1] - start
        quartiles = np.quantile(np.unique(glance[trim:-trim]), [0.25, 0.75])
        gaps = np.diff(tail) > spreads * np.maximum(_FAR, spreads / np.ptp(quartiles))
        gaps[: -max(3, round(_MOST_WILD * len(numbers)))] = False
        if gaps.any():
            entries = np.flatnonzero(signed > tail[gaps.argmax()])
            found.append(entries[np.argsort(-signed[entries], kind="stable")])
    return np.concatenate(found)


def _culprit(model: Built, tame: Flags) -> int:
    """The wild entry that the others contradict most, if the wild ones move the fit; else -1."""
    cases, rest = model.cases, model.cases.where(tame)
    if not 0 < rest.events < rest.total:
        return -1
    try:
        without = build_model(model.recipe_for_folds, rest)
    except LogitError:
        return -1
    signs = np.where(cases.actual, 1, -1)
    before, after = (log_expit(signs * each.log_odds_of(cases)) for each in (model, without))
    if not 2 * rest.effective.counts @ (after - before)[tame] > _BENDS:
        return -1
    return int(np.flatnonzero(~tame)[np.argmin(after[~tame])])
