"""Odds ratios for a stated change in one predictor, within each group where it interacts."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from typing import Literal

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.model.estimates import Estimate, Inference
from xl_logit.model.predictors import Predictor
from xl_logit.terms.encoding import Case, Encoding
from xl_logit.terms.equation import Equation
from xl_logit.terms.inputs import Stated
from xl_logit.terms.parts import Band, Log, Ramp

Change = Literal["level", "band", "step", "curve", "doubling", "blank"]
MOST_GROUPS = 24
_MOST_LINES = 6


@dataclass(frozen=True)
class OddsRatio:
    """The odds with the predictor at `end` over the odds at `start`, among cases in `group`.

    change: "level" compares two levels, or the two values of an indicator, and "band" two bands;
    "step" and "doubling" hold from any start; "curve" holds from this start only; "blank" compares
    a blank with the value that fills it. A step along one piece of a curve has that piece in its
    group. `contrast` weighs the terms' coefficients to give the estimate.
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

    @property
    def names(self) -> set[str]:
        """The predictors that it speaks of."""
        return {self.predictor.name, *self.group}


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
    ratios, free = [], inference.estimated
    for name, predictor in predictors.items():
        groups = _groups([predictors[partner] for partner in encoding.partners(name)])
        for (change, start, end, piece), shared in product(_changes(predictor, encoding), groups):
            case, group = typical | shared, shared
            if piece is None:
                contrast = encoding.difference(case, name, start, end)
            else:
                low, high = max(piece.low, predictor.minimum), min(piece.high, predictor.maximum)
                contrast = encoding.difference(case, name, low, high) / (high - low) * float(end)
                group = {name: Stated.at(low, piece.span)} | shared
            usable = np.isfinite(contrast).all() and contrast[free].any()
            if usable and inference.estimable(contrast, name):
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
) -> Iterator[tuple[Change, float | str, float | str, Ramp | None]]:
    name, step = predictor.name, predictor.step
    parts = encoding.quantities(name)
    if predictor.discrete:
        first, *others = predictor.stated_values
        yield from ((kind_of_comparison(predictor), first, other, None) for other in others)
    elif encoding.is_straight(name):
        yield "step", 0.0, step, None
    elif parts == [Log(name)]:
        yield "doubling", 1.0, 2.0, None
    elif parts and all(isinstance(part, Ramp) or part.is_straight for part in parts):
        ends = {end for part in parts if isinstance(part, Ramp) for end in (part.low, part.high)}
        knots = sorted(end for end in ends if predictor.minimum < end < predictor.maximum)
        for low, high in pairwise((-math.inf, *knots, math.inf)):
            yield "step", 0.0, step, Ramp(name, low, high) if knots else None
    else:
        jumps = (p.low - step for p in parts if isinstance(p, Band) and p.low > -math.inf)
        for at in sorted({*map(float, predictor.stated_values), *jumps}):
            yield "curve", at, at + step, None
    if (fill := encoding.variables[name].fill) is not None:
        yield "blank", fill, "", None


def kind_of_comparison(predictor: Predictor) -> Change:
    return "band" if predictor.edges else "level"


def _groups(partners: list[Predictor]) -> list[dict[str, float | str]]:
    """Every combination of the partners' values or, if those are too many, one at a time."""
    if math.prod(len(partner.stated_values) for partner in partners) <= MOST_GROUPS:
        names = [partner.name for partner in partners]
        everything = product(*(partner.stated_values for partner in partners))
        return [dict(zip(names, values, strict=True)) for values in everything]
    typical = {partner.name: partner.typical for partner in partners}
    varied = (typical | {p.name: value} for p in partners for value in p.stated_values)
    return list({tuple(group.values()): group for group in varied}.values())
