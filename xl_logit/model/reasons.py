"""The predictors that do most to set each scored row apart from the average case."""

from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Floats, Ints
from xl_logit.model.stored import StoredModel
from xl_logit.terms.equation import Predictions

REASONS = 3


@dataclass(frozen=True)
class Reasons:
    """Line k holds each row's k-th reason: a place in `names`, and its push on the log-odds."""

    names: list[str]
    places: Ints
    pushes: Floats


def reasons_for(model: StoredModel, scores: Predictions) -> Reasons:
    names, rows = list(model.equation.inputs), len(scores.log_odds)
    pushes = np.array([_push(model, scores, name) for name in names]).reshape(len(names), rows)
    pushes[:, ~scores.scored] = 0
    direction = np.where(scores.log_odds >= model.average_log_odds, 1, -1)
    # Pushes in the row's own direction come first, largest first, and then those against it.
    keys = np.abs(pushes) + (pushes * direction > 0) * np.abs(pushes).max(axis=0, initial=0)
    places = np.argsort(-keys, axis=0, kind="stable")[:REASONS]
    return Reasons(names, places, np.take_along_axis(pushes, places, axis=0))


def _push(model: StoredModel, scores: Predictions, name: str) -> Floats:
    """The row's log-odds, less what they would be if this predictor were at its average."""
    equation, values = model.equation, scores.values
    push = np.zeros(len(scores.log_odds))
    for term, coefficient in zip(equation.terms, equation.coefficients, strict=True):
        if coefficient and name in term.columns:
            own = [part for part in term.parts if part.column == name]
            others = [part for part in term.parts if part.column != name]
            with np.errstate(invalid="ignore", over="ignore"):
                gap = equation.encoding.product(own, values) - model.mean_of(own)
                push += coefficient * gap * equation.encoding.product(others, values)
    return push
