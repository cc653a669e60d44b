"""What a plain model misses: whether `auto` would clearly do better, and where."""

from dataclasses import dataclass, replace

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.data.cases import Cases
from xl_logit.errors import NoConvergenceError
from xl_logit.model.building import Built, Recipe, build_model
from xl_logit.model.cross_validation import OutOfFold
from xl_logit.stats.roc import compare_aucs

# Of each class, to build on in a fold; and of the rarer class, to test on in all.
_MOST_BUILT_ON, _ENOUGH_TESTED = 3_000, 1_000
_WORTH_TELLING = 0.01
# A bend or a pair is named if it moves the log-odds by this standard deviation.
_TELLING = 0.15


@dataclass(frozen=True)
class Shortfall:
    """`gain` is in AUC, on unseen rows. What matters most comes first in `bend` and `pairs`."""

    gain: float
    bend: tuple[str, ...]
    pairs: tuple[tuple[str, ...], ...]


def find_shortfall(recipe: Recipe, plain: OutOfFold) -> Shortfall | None:
    """Takes the plain model's own folds, and only as many as it needs."""
    tested, recipe = plain.folds.tested, replace(recipe, kind="auto")
    scores, judged = np.zeros((2, len(tested))), np.zeros(len(tested), bool)
    found = None
    for fitted, _, inside in plain.folds.splits():
        try:
            model = build_model(recipe, fitted.where(_some_of_each(fitted)))
        except NoConvergenceError:
            return None
        inside = inside.copy()
        inside[inside] = _some_of_each(tested.where(inside))
        scores[:, inside] = model.log_odds_of(tested.where(inside)), plain.probability[inside]
        # Ranked within the fold, as a sample of each class moves the intercept.
        scores[:, inside] = [
            _shares_under(line, tested.counts[inside]) for line in scores[:, inside]
        ]
        judged |= inside
        cases = tested.where(judged)
        if not 0 < cases.events < cases.total:
            continue
        ours, theirs = scores[:, judged]
        found = compare_aucs(cases.actual, ours, theirs, cases.weights, sampling=cases.sampling)
        if found.high < _WORTH_TELLING:
            return None
        if min(cases.events, cases.total - cases.events) >= _ENOUGH_TESTED:
            break
    if found is None or found.difference < _WORTH_TELLING or not found.low > 0:
        return None
    return _shortfall(found.difference, model)


def _some_of_each(cases: Cases) -> Flags:
    chosen = np.zeros(len(cases), bool)
    for entries in (np.flatnonzero(cases.actual), np.flatnonzero(~cases.actual)):
        chosen[entries[:: len(entries) // _MOST_BUILT_ON + 1]] = True
    return chosen


def _shares_under(scores: Floats, counts: Floats) -> Floats:
    places = np.unique(scores, return_inverse=True)[1]
    shares = np.bincount(places, counts) / counts.sum()
    return (np.cumsum(shares) - shares / 2)[places]


def _shortfall(gain: float, model: Built) -> Shortfall:
    design, coefficients = model.design, model.equation.coefficients
    sizes = {}
    for effect, places in design.effects.items():
        reads = [design.encoding.inputs[name] for name in effect.columns]
        if len(reads) == 1 and reads[0].levels:
            continue
        log_odds = design.encoding.weighted_sum(
            {at: coefficients[at] for at in places}, design.values
        )
        if len(reads) == 1:
            known = ~np.isnan(numbers := design.values[reads[0].name])
            line = np.polynomial.Polynomial.fit(numbers[known], log_odds[known], 1)
            log_odds = log_odds[known] - line(numbers[known])
        sizes[effect.columns] = float(log_odds.std())
    telling = [names for names in sorted(sizes, key=lambda n: -sizes[n]) if sizes[names] > _TELLING]
    bend = tuple(name for name, *others in telling if not others)
    return Shortfall(gain, bend, tuple(names for names in telling if names[1:]))
