"""How a shrunk model is read: each predictor's average effect, and the rules for its pairs.

An average effect holds the other half of each pair at its mean, so it tells the predictor's whole
story in one odds ratio from this value to that.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from xl_logit.arrays import Array, Floats
from xl_logit.data.cases import Cases
from xl_logit.model.estimates import Estimate, Inference
from xl_logit.model.odds_ratios import Change, OddsRatio
from xl_logit.model.predictors import Predictor
from xl_logit.model.pushes import Means, mean_of
from xl_logit.model.shrunk_inference import ShrunkInference
from xl_logit.reading.cells import POOLED_LEVEL
from xl_logit.stats.bands import roundest
from xl_logit.stats.describe import quantiles
from xl_logit.terms.parts import Band, Part, Stretch

_MOST_TURNS = 2
_MOST_TURNS_TRIED = 24
# A turn is told if it explains this share more of the curve's variance over the cases.
_WORTH_A_TURN = 0.03
_SHARES = np.linspace(0.005, 0.995, 100).tolist()


@dataclass(frozen=True)
class PairRule:
    """Where each column meets one of its `parts`, the odds are multiplied further."""

    parts: Mapping[str, Sequence[Part]]
    estimate: Estimate
    cases: float


class AverageEffect:
    """One predictor's log-odds, up to a constant."""

    def __init__(self, inference: Inference, means: Means, name: str) -> None:
        self._inference, self._encoding, self._name = inference, inference.design.encoding, name
        self._terms = {
            place: (
                [part for part in term.parts if part.column == name],
                mean_of((part for part in term.parts if part.column != name), means),
            )
            for place, term in enumerate(self._encoding.terms)
            if name in term.columns
        }

    def rows(self, cells: Array) -> Floats:
        """A line for each of the predictor's terms, with its average value at each of `cells`."""
        product, values = self._encoding.product, {self._name: cells}
        return np.array([mean * product(own, values) for own, mean in self._terms.values()])

    def log_odds(self, cells: Array) -> Floats:
        return self._inference.coefficients[list(self._terms)] @ self.rows(cells)

    def contrasts(self, starts: Array, ends: Array) -> Floats:
        contrasts = np.zeros((len(ends), len(self._encoding.terms)))
        contrasts[:, list(self._terms)] = (self.rows(ends) - self.rows(starts)).T
        return contrasts


def average_odds_ratios(
    inference: Inference, predictors: Mapping[str, Predictor], means: Means, cases: Cases
) -> list[OddsRatio]:
    """Along each main stretch of a curve, and for each pool of levels against the reference."""
    ratios = []
    for name, predictor in predictors.items():
        effect, read = (
            AverageEffect(inference, means, name),
            inference.design.encoding.variables[name],
        )
        changes = list(_changes(effect, predictor, inference, cases))
        starts = np.array([read.encode(start) for _, start, _, _ in changes])
        ends = np.array([read.encode(end) for _, _, end, _ in changes])
        for (change, start, end, alike), contrast in zip(
            changes, effect.contrasts(starts, ends), strict=True
        ):
            if contrast @ inference.coefficients:
                estimate = inference.estimate(contrast)
                ratios.append(
                    OddsRatio(predictor, change, start, end, {}, contrast, estimate, alike)
                )
    return ratios


def pair_rules(inference: ShrunkInference, cases: Cases) -> list[PairRule]:
    """Those that move the most cases furthest come first."""
    design, rules = inference.design, []
    for at, (places, column) in enumerate(zip(design.free, design.columns(), strict=True), 1):
        terms = [design.terms[place] for place in places]
        if len(terms[0].columns) > 1:
            sides = zip(*(term.parts for term in terms), strict=True)
            parts = {side[0].column: list(dict.fromkeys(side)) for side in sides}
            estimate = inference.of_free(at)
            rules.append(PairRule(parts, estimate, float(cases.counts @ column[:])))
    return sorted(rules, key=lambda rule: -rule.cases * rule.estimate.value**2)


def _changes(
    effect: AverageEffect, predictor: Predictor, inference: Inference, cases: Cases
) -> Iterator[tuple[Change, float | str, float | str, tuple[str, ...]]]:
    design = inference.design
    cells = design.values[predictor.name]
    if predictor.levels:
        counts = np.bincount(cells, cases.weights, len(predictor.levels))
        heights = effect.log_odds(np.arange(len(counts)))
        pools: dict[float, list[str]] = {}
        for place in np.argsort(-counts, kind="stable").tolist():
            if predictor.levels[place] != POOLED_LEVEL or counts[place]:
                pools.setdefault(heights[place], []).append(predictor.levels[place])
        for _, (commonest, *alike) in sorted(pools.items()):
            yield "level", predictor.levels[0], commonest, tuple(alike)
        return
    if predictor.two_valued:
        yield "level", predictor.minimum, predictor.maximum, ()
    else:
        known = ~np.isnan(cells)
        stretches = [
            p for p in design.encoding.quantities(predictor.name) if isinstance(p, Stretch)
        ]
        turns = _turns(effect, stretches, cells[known], cases.where(known))
        yield from (("curve", start, end, ()) for start, end in pairwise(turns))
    if (fill := design.encoding.variables[predictor.name].fill) is not None:
        yield "blank", fill, "", ()


def _just_before(edge: float, numbers: Floats) -> float:
    last = float(numbers[numbers < edge].max(initial=numbers.min()))
    if last < edge and np.count_nonzero(numbers == last) == 1:
        last = roundest(2 * last - edge, np.nextafter(last, -np.inf))  # not that one row's own
    rounded = (float(f"{last:.{digits}g}") for digits in range(4, 16))
    return next((value for value in rounded if value < edge), last)


def _turns(
    effect: AverageEffect, stretches: Sequence[Stretch], numbers: Floats, cases: Cases
) -> list[float]:
    """The two ends, and the few corners whose straight lines best follow the curve."""
    corners = {end for part in stretches for end in (part.low, part.high) if np.isfinite(end)}
    # A step is told from the last value before it, rounded.
    steps = {end for part in stretches if isinstance(part, Band) for end in (part.low, part.high)}
    corners |= {_just_before(end, numbers) for end in steps & corners}
    if len(corners) < 2:
        return []
    first, *inner, last = sorted(corners)
    inner = inner[:: len(inner) // _MOST_TURNS_TRIED + 1]
    height = dict(zip(corners, effect.log_odds(np.array(list(corners))), strict=True))
    spread = np.array(quantiles(numbers, cases.weights, _SHARES))
    curve = effect.log_odds(spread)

    def cost(turns: list[float]) -> float:
        gaps = curve - np.interp(spread, turns, [height[turn] for turn in turns])
        return float(np.mean(gaps**2) + _WORTH_A_TURN * curve.var() * len(turns))

    sizes = range(_MOST_TURNS + 1)
    return min(([first, *c, last] for size in sizes for c in combinations(inner, size)), key=cost)
