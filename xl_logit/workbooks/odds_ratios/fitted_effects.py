"""A fitted model's odds ratios as rows of the sheet Odds ratios."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.explain.figures import value_text
from xl_logit.explain.odds import OVERLAPPING, group_text, one_sided_counts
from xl_logit.model.findings import Findings
from xl_logit.model.marginal import MarginalEffect
from xl_logit.model.odds_ratios import OddsRatio, odds_ratios
from xl_logit.terms.encoding import Case
from xl_logit.terms.inputs import Stated
from xl_logit.terms.parts import Quantity
from xl_logit.workbooks.kit import Formula, Page, either, sentence
from xl_logit.workbooks.labels import short
from xl_logit.workbooks.odds_ratios.effect import Effect, step_of
from xl_logit.workbooks.odds_ratios.wording import FROM_TO, MORE, VERSUS, WHERE, subject
from xl_logit.workbooks.prediction.equation import weighted_coefficients
from xl_logit.workbooks.prediction.scales import LARGEST_LOG_ODDS
from xl_logit.workbooks.sentences import Words, live, plain_text

_Row = TypeVar("_Row", OddsRatio, MarginalEffect)
_TELLING = math.log(1.25)


def strongest_first(findings: Findings, rows: list[_Row]) -> list[_Row]:
    places = {name: place for place, name in enumerate(findings.strongest_first)}
    return sorted(rows, key=lambda row: places[row.predictor.name])


def at_telling_steps(findings: Findings) -> list[OddsRatio]:
    """The odds ratios, with a wider step for each number whose usual one hardly moves the odds."""
    telling = {
        ratio.predictor.name
        for ratio in findings.odds_ratios
        if ratio.change != "blank" and abs(ratio.estimate.value) >= _TELLING
    }
    predictors = {
        name: predictor if name in telling else replace(predictor, step=predictor.wide_step)
        for name, predictor in findings.predictors.items()
    }
    if all(p.levels or p.step == findings.predictors[n].step for n, p in predictors.items()):
        return findings.odds_ratios
    return odds_ratios(findings.inference, predictors)


def fitted_effects(
    workings: Page, findings: Findings, ratios: list[OddsRatio], typed: Mapping[int, float]
) -> list[Effect]:
    return [
        _effect(workings, findings, ratio, step_of(row, _usual_step(ratio), typed))
        for row, ratio in enumerate(ratios)
    ]


def usual_comparison(ratio: OddsRatio) -> str:
    return str(_wording(ratio, _number(_usual_step(ratio)))[0].value)


def _usual_step(ratio: OddsRatio) -> float:
    """A logarithm's step is a share of the value. Profile limits cannot follow along a curve."""
    if ratio.change == "doubling":
        return 1.0
    curve = ratio.change == "curve" and ratio.estimate.intervals != "profile"
    return ratio.predictor.step if curve or ratio.change == "step" else 0.0


def _number(value: float) -> Formula:
    return Formula(repr(float(value)).upper(), value)


def _times(scale: Formula, figure: Formula) -> Formula:
    text = figure.text if scale.text == "1" else f"{scale.text}*({figure.text})"
    return Formula(text, scale.value * figure.value)


def _weighted_sum(findings: Findings, weights: Floats) -> Formula:
    return weighted_coefficients(enumerate(weights), weights @ findings.equation.coefficients)


def _effect(workings: Page, findings: Findings, ratio: OddsRatio, step: Formula) -> Effect:
    estimate, usual = ratio.estimate, _usual_step(ratio)
    scale, size = Formula("1", 1.0), 1.0
    if ratio.change == "step":
        scale, size = step, usual
    elif ratio.change == "doubling":
        scale, size = Formula(f"LN(1+{step.text})", math.log1p(step.value)), math.log(2)
    if ratio.change == "curve" and usual:
        log_ratio, std_error = _along_curve(workings, findings, ratio, step)
    else:
        log_ratio = _times(scale, _weighted_sum(findings, ratio.contrast / size))
        std_error = _times(scale, _number(estimate.std_error / size))
    bounds = np.nan_to_num([estimate.low, estimate.high]).clip(-LARGEST_LOG_ODDS, LARGEST_LOG_ODDS)
    low, high = (_times(scale, _number(bound / size)) for bound in bounds)
    comparison, who = _wording(ratio, step)
    adjusted = len(findings.predictors) > len(ratio.names)
    counts = one_sided_counts(findings, ratio)
    caveat = f" {OVERLAPPING}" if ratio.predictor.name in findings.overlaps else ""
    return Effect(
        sentence(short(ratio.predictor.name)),
        comparison,
        _number(usual),
        log_ratio,
        std_error,
        who,
        Formula(str(adjusted).upper(), adjusted),
        (low, high) if estimate.intervals == "profile" else None,
        counts,
        caveat,
        "0%" if ratio.change == "doubling" else "General",
        _wording(ratio, _number(12.25 * usual))[0].value,
    )


def _wording(ratio: OddsRatio, step: Formula) -> tuple[Formula, Formula]:
    """The comparison in a few words, and as the subject of a sentence."""
    name = short(ratio.predictor.name)
    start, end = (short(value_text(value)) for value in (ratio.start, ratio.end))
    shortened: Case = {
        short(key): value if isinstance(value, Stated) else short(value_text(value))
        for key, value in ratio.group.items()
    }
    group = group_text(shortened)
    where = WHERE if group else ""
    if ratio.change == "step":
        size = plain_text(step.text, step.value)
        return live(MORE + where, size=size, group=group), subject(name, "step", "", size, group)
    if ratio.change == "doubling":
        share = sentence(plain_text(f"100*{step.text}", 100 * step.value), "%")
        subjects = (subject(name, change, "", share, group) for change in ("doubling", "step"))
        who = either(f"{step.text}=1", step.value == 1, *subjects)
        return live(MORE + where, size=share, group=group), who
    words = FROM_TO if ratio.change == "curve" else VERSUS
    to: Words = end
    if step.value:
        origin = _number(float(ratio.start))
        to = plain_text(f"({origin.text}+{step.text})", origin.value + step.value)
    comparison = live(words + where, start=start, end=to, group=group)
    return comparison, subject(name, ratio.change, start, to, group)


def _along_curve(
    workings: Page, findings: Findings, ratio: OddsRatio, step: Formula
) -> tuple[Formula, Formula]:
    """The contrast is a fixed vector for each shape (x, x², log x) times that shape's change."""
    start = _number(float(ratio.start))
    changes, vectors = [], []
    for parts, vector in _shapes(findings, ratio).items():
        ends = (f"({start.text}+{step.text})", f"({start.text})")
        after, before = ("*".join(part.formula_of(end) for part in parts) for end in ends)
        at = np.array([start.value, start.value + step.value])
        value = float(np.diff(math.prod(part.of(at) for part in parts))[0])
        cell = workings.field("Change of shape", Formula(f"{after}-{before}", value), label_span=2)
        changes.append(Formula(str(cell), value))
        vectors.append(vector)
    pieces = [
        _times(change, _weighted_sum(findings, vector))
        for change, vector in zip(changes, vectors, strict=True)
    ]
    covariances = np.array(vectors) @ findings.inference.covariance @ np.array(vectors).T
    rows = (zip(changes, map(_number, row), strict=True) for row in covariances)
    sums = ("+".join(_times(*pair).text for pair in row) for row in rows)
    variance = "+".join(f"{one.text}*({rest})" for one, rest in zip(changes, sums, strict=True))
    contrast = np.array([change.value for change in changes]) @ np.array(vectors)
    log_ratio = replace(
        _weighted_sum(findings, contrast), text="+".join(piece.text for piece in pieces)
    )
    return log_ratio, Formula(f"SQRT(MAX(0,{variance}))", findings.inference.std_error(contrast))


def _shapes(findings: Findings, ratio: OddsRatio) -> dict[tuple[Quantity, ...], Floats]:
    encoding, name = findings.equation.encoding, ratio.predictor.name
    typical = {key: predictor.typical for key, predictor in findings.predictors.items()}
    values = encoding.values_of({**typical, **ratio.group})
    shapes: dict[tuple[Quantity, ...], Floats] = {}
    for at, term in enumerate(encoding.terms):
        own = tuple(p for p in term.parts if p.column == name and isinstance(p, Quantity))
        if own:
            others = [part for part in term.parts if part not in own]
            shapes.setdefault(own, np.zeros(len(encoding.terms)))[at] = encoding.product(
                others, values
            )[0]
    return shapes
