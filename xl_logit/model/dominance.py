"""Finds a column that supplies nearly all of a very high AUC, as one that leaks would."""

from dataclasses import dataclass, replace

from scipy.special import expit

from xl_logit.data.cases import Cases
from xl_logit.data.siblings import Siblings
from xl_logit.errors import NoConvergenceError
from xl_logit.model.building import Built, Recipe, build_model
from xl_logit.model.cross_validation import cross_validate
from xl_logit.model.performance import judge
from xl_logit.stats.ranking import rank
from xl_logit.stats.roc import area_under_curve

VERY_HIGH_AUC = 0.9
# Of the AUC's lead over guessing.
_NEARLY_ALL = 0.9
# Without the column, the AUC falls by this much, and so many times more pairs are out of order.
_LEAST_FALL, _TIMES_WORSE = 0.1, 2.5
# A score and its bands hide each other, so they are taken out together.
_MOST_COLUMNS = 3


@dataclass(frozen=True)
class Dominance:
    """Both AUCs are on unseen rows."""

    columns: tuple[str, ...]
    auc: float
    auc_without: float


def find_dominance(
    model: Built, auc: float, siblings: Siblings, held_out: Cases | None
) -> Dominance | None:
    """`auc` is the model's on the rows held out or, if there are none, cross-validated."""
    if not auc >= VERY_HIGH_AUC:
        return None
    names = list(model.equation.variables)
    strong = tuple(n for n in names if _lead_alone(model, n) >= _NEARLY_ALL * (auc - 0.5))
    if not 0 < len(strong) <= min(_MOST_COLUMNS, len(names) - 1):
        return None
    without = _unseen_auc(_without(model.recipe, strong), model.cases, siblings, held_out)
    if without is None or auc - without < _LEAST_FALL or 1 - without < _TIMES_WORSE * (1 - auc):
        return None
    return Dominance(strong, auc, without)


def _lead_alone(model: Built, name: str) -> float:
    """How far from 0.5 the AUC is when only this column's own terms score the cases."""
    equation, cases = model.equation, model.cases
    own = [set(term.columns) == {name} for term in equation.terms]
    alone = replace(equation, coefficients=equation.coefficients * own)
    scores = alone.log_odds(model.design.values, len(cases))
    return abs(area_under_curve(rank(cases.actual, scores, cases.weights)) - 0.5)


def _without(recipe: Recipe, names: tuple[str, ...]) -> Recipe:
    effects = [e for e in recipe.selection.effects if set(names).isdisjoint(e.columns)]
    return replace(recipe, selection=recipe.selection.with_effects(effects))


def _unseen_auc(
    recipe: Recipe, cases: Cases, siblings: Siblings, held_out: Cases | None
) -> float | None:
    if held_out is None:
        found = cross_validate(recipe, siblings.folds)
        return found.performance().auc if found else None
    try:
        return judge(held_out, expit(build_model(recipe, cases).log_odds_of(held_out))).auc
    except NoConvergenceError:
        return None
