"""A shrunk model's curves, pools and pairs, in the user's own units."""

import math
from collections.abc import Iterator, Sequence

from xl_logit.explain.figures import rounded, significant, value_text
from xl_logit.explain.note import Note
from xl_logit.explain.odds import HUGE_RATIO, TINY_RATIO, condition_text, ends_of, odds_change
from xl_logit.model.findings import Findings
from xl_logit.model.odds_ratios import OddsRatio
from xl_logit.model.shapes import PairRule
from xl_logit.wording import counted, listing

# Odds within this factor of each other are told as level.
_LEVEL = 1.1
_JUMP = 0.005
_SERIOUS_GAIN = 0.03
_NAMED_RATIOS = {0.5: "halve", 2: "double", 3: "triple"}


def explain_shape(findings: Findings, name: str, direction: int = 0) -> str:
    """'Other things equal, the odds halve as tenure goes from 1 to 6, then fall by 40% up to 72.'

    A curve that runs against `direction` is not told: its partners carry the effect.
    """
    ratios = [ratio for ratio in findings.odds_ratios if ratio.predictor.name == name]
    curve = [ratio for ratio in ratios if ratio.change == "curve"]
    if direction * sum(ratio.estimate.value for ratio in curve) < 0:
        return ""
    clauses = [_along(curve)] if any(map(_moves, curve)) else []
    others = [r for r in ratios if r.change != "curve" and _moves(r) and r.estimate.clear]
    others.sort(key=lambda ratio: -ratio.estimate.value)
    if told := others[:1] + others[1:][-1:]:
        changes = (f"{_subject(r)} has {odds_change(r.estimate.odds_ratio)}" for r in told)
        clauses.append(f"{' and '.join(changes)}, compared with {value_text(told[0].start)}")
    return f"Other things equal, {'; '.join(clauses)}." if clauses else ""


def change_label(ratio: OddsRatio) -> str:
    """'1 to 6', 'at 209' for a jump, or 'Gold or Plus vs Basic'."""
    if ratio.change != "curve":
        return f"{ends_of(ratio)} vs {value_text(ratio.start)}"
    end = value_text(ratio.end)
    return f"at {end}" if _is_jump(ratio) else f"{value_text(ratio.start)} to {end}"


def rule_text(rule: PairRule) -> str:
    return " and ".join(
        f"{name} is {listing(map(condition_text, parts), 'or')}"
        for name, parts in rule.parts.items()
    )


def explain_rule(rule: PairRule) -> str:
    return (
        f"Where {rule_text(rule)} ({counted(rule.cases, 'case')}), the odds are multiplied by a "
        f"further {significant(rule.estimate.odds_ratio, 2)}."
    )


def shortfall_notes(findings: Findings) -> Iterator[Note]:
    if (found := findings.shortfall) is None:
        return
    causes = []
    if found.bend:
        verb = "bend" if found.bend[1:] else "bends"
        causes.append(f"{listing(found.bend, most=3)} {verb}, where this model is straight")
    if found.pairs:
        causes.append(f"{listing(found.pairs[0])} act together")
    cause = "; ".join(causes) or "this model follows the noise in its weaker columns"
    yield Note(
        f"A better model is within reach, with an AUC about {rounded(found.gain, 2)} higher on "
        f"unseen rows: {cause}.",
        "To fit it, have the terms chosen for you {model:auto}.",
        warning=found.gain >= _SERIOUS_GAIN,
    )


def _moves(ratio: OddsRatio) -> bool:
    return abs(ratio.estimate.value) >= math.log(_LEVEL)


def _is_jump(ratio: OddsRatio) -> bool:
    start, end = float(ratio.start), float(ratio.end)
    return bool(start % 1) and end - start < _JUMP * abs(end)


def _subject(ratio: OddsRatio) -> str:
    if ratio.change == "blank":
        return "a blank"
    return (
        ends_of(ratio) if ratio.predictor.levels else f"{ratio.predictor.name} = {ends_of(ratio)}"
    )


def _along(curve: Sequence[OddsRatio]) -> str:
    first, *later = curve
    name, start, end = first.predictor.name, value_text(first.start), value_text(first.end)
    span = (
        f"as {name} reaches {end}" if _is_jump(first) else f"as {name} goes from {start} to {end}"
    )
    rest = (f"{_movement(r)} {'at' if _is_jump(r) else 'up to'} {value_text(r.end)}" for r in later)
    return ", then ".join([f"the odds {_movement(first)} {span}", *rest])


def _movement(ratio: OddsRatio) -> str:
    factor = ratio.estimate.odds_ratio
    if not _moves(ratio):
        return "barely change"
    for named, word in _NAMED_RATIOS.items():
        if abs(factor / named - 1) < 0.05:
            return word
    if factor >= 2:
        size = f"over {HUGE_RATIO:,}" if factor >= HUGE_RATIO else rounded(factor, int(factor < 10))
        return f"rise {size}-fold"
    size = f"over {1 - TINY_RATIO:.0%}" if factor < TINY_RATIO else f"{abs(factor - 1):.0%}"
    return f"{'rise' if factor > 1 else 'fall'} by {size}"
