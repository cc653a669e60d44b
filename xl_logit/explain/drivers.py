"""The predictors that matter most, and those whose odds ratios could mislead."""

from dataclasses import dataclass

from xl_logit.explain.figures import rounded, significant
from xl_logit.explain.odds import change_text, explain_crossing, explain_odds_ratio
from xl_logit.model.findings import Findings
from xl_logit.model.marginal import MarginalEffect
from xl_logit.model.odds_ratios import OddsRatio
from xl_logit.wording import listing

_MOST_SHOWN = 3
_MOST_DRIVERS = 5


@dataclass(frozen=True)
class Driver:
    """A driver is `clear` if its test says so."""

    name: str
    sentence: str
    clear: bool


def drivers(findings: Findings) -> list[Driver]:
    """Every predictor, ranked by its likelihood-ratio test."""
    found = []
    for name, test in findings.predictor_tests.items():
        ratios = _telling([r for r in findings.odds_ratios if r.predictor.name == name])
        sentences = [explain_odds_ratio(findings, ratio) for ratio in ratios]
        crossings = [c for c in findings.crossings if c.predictor == name and c.within_data]
        sentences += map(explain_crossing, crossings if len(crossings) == 1 else [])
        if name in findings.overlapping:
            sentences.append("It overlaps with other predictors, so read this with care.")
        sentence = " ".join(sentences) or f"{name} adds nothing to the other predictors."
        found.append(Driver(name, sentence, test.p_value < 1 - findings.confidence))
    return found


def strongest_drivers(findings: Findings) -> list[Driver]:
    return [driver for driver in drivers(findings) if driver.clear][:_MOST_DRIVERS]


def explain_no_driver(findings: Findings) -> str:
    if findings.model_test.p_value < 1 - findings.confidence:
        return "No single predictor stands out, though together they do."
    return "No predictor stands out from chance."


def _telling(ratios: list[OddsRatio]) -> tuple[OddsRatio, ...]:
    """The clearest comparison; if it varies by group or along a curve, from end to end."""
    if not ratios:
        return ()
    clearest = max(ratios, key=lambda ratio: (ratio.estimate.clear, abs(ratio.estimate.z)))
    if clearest.change == "curve":
        alike = [r for r in ratios if r.change == "curve" and r.group == clearest.group]
    else:
        alike = [r for r in ratios if (r.start, r.end) == (clearest.start, clearest.end)]
    if len(alike) <= _MOST_SHOWN - (clearest.change == "curve"):
        return tuple(alike)
    by_size = sorted(range(len(alike)), key=lambda index: alike[index].estimate.value)
    return tuple(alike[index] for index in sorted((by_size[0], by_size[-1])))


def overlap_notes(findings: Findings) -> list[str]:
    notes = []
    if overlapping := findings.overlapping:
        names = listing(f"{name} ({significant(vif, 2)})" for name, vif in overlapping.items())
        notes.append(
            f"Overlapping predictors, with their VIF: {names}. Predictions are sound, but the "
            "data cannot tell well which of them an effect belongs to."
        )
    if len(reversed_names := dict.fromkeys(r.predictor.name for r in findings.reversals)) > 2:
        return [
            *notes,
            f"{listing(reversed_names, most=20)} each point one way taken alone, and reverse "
            "direction with the other predictors held fixed.",
        ]
    for ratio in findings.reversals:
        name = ratio.predictor.name
        subject = f"a higher {name}"
        if ratio.change == "level":
            subject = change_text(name, "level", ratio.start, ratio.end)
        alone, adjusted = ("lower", "higher") if ratio.estimate.value > 0 else ("higher", "lower")
        verdict = (
            f"it goes with {adjusted} odds"
            if ratio.estimate.clear
            else "its estimate reverses and is unclear"
        )
        notes.append(
            f"Taken alone, {subject} goes with {alone} odds of {findings.outcome.description}. "
            f"With the other predictors held fixed, {verdict}."
        )
    return notes


def explain_marginal_effect(effect: MarginalEffect, event: str) -> str:
    predictor, estimate = effect.predictor, effect.estimate
    if effect.level is None or effect.reference is None:
        step, subject = predictor.step, change_text(predictor.name, "step", 0, predictor.step)
    else:
        step, subject = 1, change_text(predictor.name, "level", effect.reference, effect.level)
    if not estimate.clear:
        return f"On average, {subject} has no clear association with the probability of {event}."
    points = rounded(100 * (abs(estimate.value) * step), 1)
    direction = "higher" if estimate.value > 0 else "lower"
    return (
        f"On average, {subject} is associated with a probability of {event} that is "
        f"{points} percentage points {direction}."
    )
