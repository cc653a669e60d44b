"""Odds ratios for a stated change in one predictor, within each group where it interacts."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, product
from typing import Literal

from xl_logit.arrays import Floats
from xl_logit.model.estimates import Estimate, Inference
from xl_logit.model.predictors import Predictor
from xl_logit.terms.encoding import Case, Encoding
from xl_logit.terms.equation import Equation
from xl_logit.terms.parts import Log

Change = Literal["level", "step", "curve", "doubling", "blank"]
MOST_GROUPS = 24
_MOST_LINES = 6


@dataclass(frozen=True)
class OddsRatio:
    """The odds with the predictor at `end` over the odds at `start`, among cases in `group`.

    change: "level" compares two levels, or the two values of an indicator; "step" and "doubling"
    hold from any start; "curve" holds from this start only; "blank" compares a blank with the
    value that fills it. `contrast` weighs the terms' coefficients to give the estimate.
    Levels that are `alike` were pooled with `end`.
    """

    predictor: Predictor
    change: Change
    start: float | str
    end: float | str
    group: Case
    contrast: Floats
    estimate: Estimate
    alike: tuple[str, ...] = ()


@dataclass(frozen=True)
class Crossing:
    """Where two groups' straight lines of log-odds against `predictor` meet."""

    predictor: str
    group_by: str
    groups: tuple[float | str, float | str]
    at: float
    within_data: bool


def odds_ratios(inference: Inference, predictors: Mapping[str, Predictor]) -> list[OddsRatio]:
    """A comparison that the data cannot estimate is left out."""
    encoding = inference.design.encoding
    typical = {name: predictor.typical for name, predictor in predictors.items()}
    ratios = []
    for name, predictor in predictors.items():
        groups = _groups([predictors[partner] for partner in encoding.partners(name)])
        for (change, start, end), group in product(_changes(predictor, encoding), groups):
            case = typical | group
            contrast = encoding.difference(case, name, start, end)
            if contrast[~inference.redundant].any() and inference.estimable(contrast, name):
                estimate = inference.estimate(contrast)
                ratios.append(OddsRatio(predictor, change, start, end, group, contrast, estimate))
    return ratios


def crossings(equation: Equation, predictors: Mapping[str, Predictor]) -> list[Crossing]:
    """For each number that interacts with a grouping. Other predictors are at typical values."""
    encoding, found = equation.encoding, []
    typical = {name: predictor.typical for name, predictor in predictors.items()}
    for name, predictor in predictors.items():
        if predictor.discrete or not encoding.is_straight(name):
            continue
        for group_by in (p for p in encoding.partners(name) if predictors[p].discrete):
            values = predictors[group_by].stated_values
            pairs = (
                combinations(values, 2)
                if len(values) <= _MOST_LINES
                else product(values[:1], values[1:])
            )
            for pair in pairs:
                at = crossing_point(
                    equation, name, *(typical | {group_by: value} for value in pair)
                )
                if math.isfinite(at):
                    within = predictor.minimum <= at <= predictor.maximum
                    found.append(Crossing(name, group_by, pair, at, within))
    return found


def crossing_point(equation: Equation, name: str, first: Case, second: Case | None = None) -> float:
    """Where two cases' straight lines against `name` meet; with one case, its even-odds point."""

    def line(case: Case) -> tuple[float, float]:
        slope = equation.coefficients @ equation.encoding.difference(case, name, 0, 1)
        return equation.log_odds_of({**case, name: 0}), float(slope)

    (height, slope), (other_height, other_slope) = (
        line(first),
        (0, 0) if second is None else line(second),
    )
    return (other_height - height) / (slope - other_slope) if slope != other_slope else math.nan


def _changes(
    predictor: Predictor, encoding: Encoding
) -> Iterator[tuple[Change, float | str, float | str]]:
    if predictor.discrete:
        first, *others = predictor.stated_values
        yield from (("level", first, other) for other in others)
    elif encoding.is_straight(predictor.name):
        yield "step", 0.0, predictor.step
    elif encoding.quantities(predictor.name) == [Log(predictor.name)]:
        yield "doubling", 1.0, 2.0
    else:
        yield from (("curve", at, float(at) + predictor.step) for at in predictor.stated_values)
    if (fill := encoding.inputs[predictor.name].fill) is not None:
        yield "blank", fill, ""


def _groups(partners: list[Predictor]) -> list[dict[str, float | str]]:
    """Every combination of the partners' values or, if those are too many, one at a time."""
    if math.prod(len(partner.stated_values) for partner in partners) <= MOST_GROUPS:
        names = [partner.name for partner in partners]
        everything = product(*(partner.stated_values for partner in partners))
        return [dict(zip(names, values, strict=True)) for values in everything]
    typical = {partner.name: partner.typical for partner in partners}
    varied = (typical | {p.name: value} for p in partners for value in p.stated_values)
    return list({tuple(group.values()): group for group in varied}.values())
