"""Sentences on predictors whose odds ratios could mislead."""

from xl_logit.explain.odds import change_text
from xl_logit.model.findings import Findings
from xl_logit.model.odds_ratios import OddsRatio
from xl_logit.wording import listing

OVERLAPS = "It overlaps with"
_MOST_GROUPS = 5


def overlap_notes(findings: Findings) -> list[str]:
    notes = [_overlap_note(findings)] if findings.overlaps else []
    # Of two twins, either may come out the wrong way by chance. That says nothing of a driver.
    leaders = {driver.name for driver in findings.drivers if driver.leads} if notes else set()
    by_clarity = sorted(findings.reversals, key=lambda ratio: abs(ratio.estimate.z))
    clearest = {
        ratio.predictor.name: ratio
        for ratio in by_clarity
        if ratio.estimate.clear or ratio.predictor.name not in leaders
    }
    names = list(reversed(clearest))
    if len(names) <= 2:
        return [*notes, *(_reversal_note(findings, clearest[name]) for name in names)]
    subjects = listing((_subject(clearest[name]) for name in names), most=6)
    return [
        *notes,
        f"{subjects} each point one way taken alone, and reverse direction with the other "
        "predictors held fixed.",
    ]


def overlap_caveat(findings: Findings, name: str, *, reverses: bool) -> str:
    """For the side of one odds ratio. Empty unless its predictor overlaps others."""
    if name not in findings.overlaps:
        return ""
    partners = listing(findings.overlaps[name], most=1) or "other predictors"
    ending = " Taken alone, it points the other way." if reverses else ""
    return f"{OVERLAPS} {partners}, so read it with care.{ending}"


def _overlap_note(findings: Findings) -> str:
    overlaps = findings.overlaps
    groups = ([name for name in driver.names if name in overlaps] for driver in findings.drivers)
    texts = [
        f"{name} with {listing(partners, most=4) or 'several others'}"
        for name, *partners in filter(None, groups)
    ]
    if len(texts) > _MOST_GROUPS + 1:
        texts[_MOST_GROUPS:] = [f"and {len(texts) - _MOST_GROUPS} more groups"]
    return (
        f"Overlapping predictors: {'; '.join(texts)}. An odds ratio holds the others in its group "
        "fixed, though they move together, so do not read one alone."
    )


def _subject(ratio: OddsRatio) -> str:
    """A category's other levels may not reverse."""
    name = ratio.predictor.name
    return f"{name} = {ratio.end}" if len(ratio.predictor.levels) > 2 else name


def _reversal_note(findings: Findings, ratio: OddsRatio) -> str:
    name = ratio.predictor.name
    subject = f"a higher {name}"
    if ratio.predictor.discrete:
        subject = change_text(name, ratio.change, ratio.start, ratio.end)
    alone, adjusted = ("lower", "higher") if ratio.estimate.value > 0 else ("higher", "lower")
    verdict = (
        f"it goes with {adjusted} odds"
        if ratio.estimate.clear
        else "its estimate reverses and is unclear"
    )
    return (
        f"Taken alone, {subject} goes with {alone} odds of {findings.outcome.description}. "
        f"With the other predictors held fixed, {verdict}."
    )
