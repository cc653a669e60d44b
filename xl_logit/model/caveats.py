"""Finds odds ratios that a reader could take the wrong way."""

import math
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from xl_logit.data.cases import Cases
from xl_logit.data.design import Design
from xl_logit.model.crude import score_variance
from xl_logit.model.estimates import Inference
from xl_logit.model.odds_ratios import OddsRatio
from xl_logit.stats.distributions import critical_z, ratio
from xl_logit.terms.equation import Equation

HIGH_VIF, _LOW_VIF = 10, 1.1


def overlapping(design: Design, vifs: Sequence[tuple[float, int]]) -> dict[str, float]:
    """Predictors whose VIF per term is high, given each effect's VIF and number of terms.

    A column in several effects is passed over: powers and interactions overlap by construction.
    """
    uses = Counter(name for effect in design.effects for name in effect.columns)
    per_term = {
        effect.columns[0]: vif ** (1 / terms)
        for effect, (vif, terms) in zip(design.effects, vifs, strict=True)
        if terms and len(effect.columns) == 1 and uses[effect.columns[0]] == 1
    }
    return {
        name: vif for name, vif in sorted(per_term.items(), key=lambda e: -e[1]) if vif > HIGH_VIF
    }


def unrelated(vifs: Sequence[tuple[float, int]], inference: Inference) -> bool:
    """Whether no effects are related enough to form a group, which spares looking for one."""
    return all(vif < _LOW_VIF for vif, _ in vifs) and not inference.redundant.any()


def overlaps(
    groups: Sequence[Sequence[str]], equation: Equation, inflated: Collection[str]
) -> dict[str, tuple[str, ...]]:
    """Each predictor's partners that have an effect. An `inflated` one is listed even with none."""
    terms = zip(equation.terms, equation.coefficients, strict=True)
    used = {name for term, coefficient in terms if coefficient for name in term.columns}
    partners = {
        name: tuple(other for other in group if other != name and other in used)
        for group in groups
        for name in group
        if name in used
    }
    return {name: others for name, others in partners.items() if others or name in inflated}


def stand_ins(names: Collection[str], inference: Inference) -> set[str]:
    """Other columns with a redundant term that would take the place of these in a test."""
    if not inference.redundant.any():
        return set()
    return {
        name
        for row in inference.terms
        if any(column in names for term in row.repeats for column in term.columns)
        and len(row.term.columns) == 1
        for name in row.term.columns
        if name not in names
    }


def reverses(odds_ratio: OddsRatio, design: Design, cases: Cases, confidence: float) -> bool:
    """Whether the predictor alone clearly points the other way, by the score test of its slope."""
    if odds_ratio.group or odds_ratio.change in ("curve", "blank"):
        return False
    predictor = odds_ratio.predictor
    values = design.values[predictor.name]
    if predictor.discrete:
        start, end = map(predictor.stated_values.index, (odds_ratio.start, odds_ratio.end))
        places = predictor.places(values)
        rows, values = (places == start) | (places == end), places == end
    else:
        rows, values = (
            ~np.isnan(values),
            np.log(values) if odds_ratio.change == "doubling" else values,
        )
    among, numbers = cases.where(rows), values[rows]
    deviations = numbers - np.average(numbers, weights=among.weights)
    score = float((deviations * among.counts) @ among.actual)
    z = ratio(score, math.sqrt(score_variance(among, deviations)))
    return abs(z) > critical_z(confidence) and z * odds_ratio.estimate.value < 0
