"""The predictors that do most to set each scored row apart from the average case."""

from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Floats, Ints
from xl_logit.model.pushes import push_of
from xl_logit.model.reason_groups import ReasonGroup
from xl_logit.model.stored import StoredModel
from xl_logit.terms.equation import Predictions

REASONS = 3
_ROWS_AT_ONCE = 8_192
# In log-odds: the least that is worth saying of a push in the row's direction, and against it.
_WORTH_SAYING, _WORTH_CONCEDING = 0.1, 0.5


@dataclass(frozen=True)
class Reasons:
    """Line k holds each row's k-th reason: a place in `names`, and its push, 0 for no reason."""

    names: list[str]
    places: Ints
    pushes: Floats


def reasons_for(model: StoredModel, scores: Predictions) -> Reasons:
    """A block of rows at a time, which stays in the processor's cache."""
    blocks = []
    for start in range(0, max(len(scores.log_odds), 1), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        values = {name: cells[rows] for name, cells in scores.values.items()}
        blocks.append(_reasons(model, Predictions(scores.log_odds[rows], {}, values)))
    places, pushes = (np.hstack(each) for each in zip(*blocks, strict=True))
    return Reasons(list(model.equation.variables), places, pushes)


def _reasons(model: StoredModel, scores: Predictions) -> tuple[Ints, Floats]:
    """A model of version 1 has no groups: each predictor pushes alone, however little."""
    names, rows = list(model.equation.variables), len(scores.log_odds)
    groups = [ReasonGroup((n,)) for n in names] if model.groups is None else model.groups
    pushes, named = np.zeros((len(groups), rows)), np.zeros((len(groups), rows), np.intp)
    for line, group in enumerate(groups):
        push = push_of(group.columns, model.equation, model.means, scores.values)
        push[~scores.scored] = 0
        pushes[line], named[line] = push, names.index(group.columns[0])
        if group.usual:
            member, agrees = group.speaker(push, scores.values)
            pushes[line] *= agrees
            named[line] = np.take([names.index(name) for name in group.columns], member)
    largest = np.abs(pushes).max(axis=0, initial=0)
    direction = np.where(scores.log_odds >= model.average_log_odds, 1, -1)
    if model.groups is not None:
        along = pushes * direction
        least = np.minimum(_WORTH_SAYING, along.max(axis=0, initial=0))
        pushes *= (along >= least) | (along <= -_WORTH_CONCEDING)
    # Pushes in the row's own direction come first, largest first, and then those against it.
    keys = np.abs(pushes) + (pushes * direction > 0) * largest
    keys, lines = keys.T.copy(), np.empty((min(REASONS, len(groups)), rows), np.intp)
    for best in lines:
        best[:] = keys.argmax(axis=1)
        keys[np.arange(rows), best] = -1
    return np.take_along_axis(named, lines, 0), np.take_along_axis(pushes, lines, 0)
