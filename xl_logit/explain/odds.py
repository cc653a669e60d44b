"""Sentences for odds ratios. They speak of odds and association, never of probability or cause."""

import math
from collections.abc import Sequence

from xl_logit.explain.figures import rounded, significant, value_text
from xl_logit.explain.slots import fill
from xl_logit.model.findings import Findings
from xl_logit.model.odds_ratios import Change, Crossing, OddsRatio
from xl_logit.terms.encoding import Case, Encoding
from xl_logit.terms.inputs import Stated
from xl_logit.terms.parts import Band, Blank, Level, Part, Plain, Quantity, Ramp
from xl_logit.terms.term import INTERCEPT, Term
from xl_logit.wording import listing

CLEAR = "{subject} is associated with {change} of {event}{held_fixed}."
UNCLEAR = "{subject} has no clear association with the odds of {event}{held_fixed}."
HELD_FIXED = ", other predictors held fixed"
OVERLAPPING = "It overlaps with other predictors, so read it with care."

TINY_RATIO, LARGE_RATIO, HUGE_RATIO = 0.01, 3, 1000
SMALL_PERCENT = 10
TINY_CHANGE = f"over {1 - TINY_RATIO:.0%} lower odds"
PERCENT_CHANGE = "{size}% {direction} odds"
LARGE_CHANGE = "{ratio:.1f} times the odds"
HUGE_CHANGE = f"over {HUGE_RATIO:,} times the odds"

_COMPARED = "{name} = {end}, compared with {start},"
_CHANGES: dict[Change, str] = {
    "step": "each increase of {end} in {name}",
    "doubling": "each doubling of {name}",
    "curve": "an increase in {name} from {start} to {end}",
    "level": _COMPARED,
    "band": "{name} being {end}, compared with {start},",
    "blank": _COMPARED,
}


def odds_change(ratio: float) -> str:
    """'8.1% lower odds', '42% higher odds' or '7.9 times the odds'."""
    if ratio >= LARGE_RATIO:
        return HUGE_CHANGE if ratio >= HUGE_RATIO else fill(LARGE_CHANGE, ratio=ratio)
    if ratio < TINY_RATIO:
        return TINY_CHANGE
    change = 100 * abs(ratio - 1)
    size = rounded(change, 1 if change < SMALL_PERCENT else 0)
    return fill(PERCENT_CHANGE, size=size, direction="lower" if ratio < 1 else "higher")


def odds_ratio_sentence(
    subject: str,
    event: str,
    ratio: float,
    low: float = math.nan,
    high: float = math.nan,
    *,
    adjusted: bool = True,
) -> str:
    """No direction is claimed when the limits include 1. `adjusted`: there are other predictors."""
    template, held = UNCLEAR if low <= 1 <= high else CLEAR, HELD_FIXED if adjusted else ""
    return fill(template, subject=subject, change=odds_change(ratio), event=event, held_fixed=held)


def group_text(group: Case) -> str:
    return listing(
        f"{name} {'is' if isinstance(value, Stated) else '='} {value_text(value)}"
        for name, value in group.items()
    )


def condition_text(part: Part) -> str:
    """What a column's value is where this part is 1."""
    if isinstance(part, Band):
        low, high = value_text(part.low), value_text(part.high)
        if part.low == -math.inf:
            return f"under {high}"
        return f"{low} or more" if part.high == math.inf else f"{low} to under {high}"
    return part.level if isinstance(part, Level) else "blank"


def subject_template(change: Change, *, grouped: bool) -> str:
    """The start of a sentence. For a step, the slot `end` is its size."""
    words = _CHANGES[change]
    return "Where {group}, " + words if grouped else words[0].upper() + words[1:]


def subject_of(name: str, change: Change, start: float | str, end: float | str, group: Case) -> str:
    """'Each increase of 10 in age', or 'Where plan = Gold, each increase of 10 in age'."""
    template, where = subject_template(change, grouped=bool(group)), group_text(group)
    return fill(template, name=name, start=value_text(start), end=value_text(end), group=where)


def change_text(name: str, change: Change, start: float | str, end: float | str) -> str:
    return fill(_CHANGES[change], name=name, start=value_text(start), end=value_text(end))


def ends_of(ratio: OddsRatio) -> str:
    """The value that is compared with the start, and any levels that were pooled with it."""
    return listing(map(value_text, (ratio.end, *ratio.alike)), "or", most=2)


def explain_odds_ratio(findings: Findings, ratio: OddsRatio) -> str:
    estimate, name = ratio.estimate, ratio.predictor.name
    if counts := one_sided_counts(findings, ratio):
        return counts
    sentence = odds_ratio_sentence(
        subject_of(name, ratio.change, ratio.start, ends_of(ratio), ratio.group),
        findings.outcome.description,
        estimate.odds_ratio,
        *((estimate.odds_ratio_low, estimate.odds_ratio_high) if estimate.clear else (1, 1)),
        adjusted=len(findings.predictors) > len(ratio.names),
    )
    return f"{sentence} {OVERLAPPING}" if name in findings.overlaps else sentence


def one_sided_counts(findings: Findings, ratio: OddsRatio) -> str | None:
    """A separated level's counts: Firth's odds ratio for a few cases can point either way."""
    if not ratio.estimate.separated or ratio.change not in ("level", "band", "blank"):
        return None
    name = ratio.predictor.name
    group = {n: value for n, value in ratio.group.items() if findings.predictors[n].discrete}
    level, reference = (findings.cases_with({**group, name: v}) for v in (ratio.end, ratio.start))
    if all(0 < cases.events < cases.total for cases in (level, reference)) or not reference.total:
        return None
    event = findings.outcome.description
    return (
        f"Where {group_text({**group, name: ratio.end})}, {level.events:,} of {level.total:,} had "
        f"{event}, against {reference.events:,} of {reference.total:,} where "
        f"{group_text({name: ratio.start})}. That is too one-sided for a dependable odds ratio."
    )


def explain_crossing(crossing: Crossing) -> str:
    first, second = map(value_text, crossing.groups)
    beyond = "" if crossing.within_data else ", outside the range of the data"
    return (
        f"The lines for {crossing.group_by} = {first} and {crossing.group_by} = {second} cross at "
        f"{crossing.predictor} = {significant(crossing.at)}{beyond}."
    )


def explain_term(
    term: Term,
    terms: Sequence[Term],
    ratio: float,
    low: float = math.nan,
    high: float = math.nan,
    *,
    step: float = 1,
    event: str = "the event",
    reference: str | None = None,
) -> str:
    """A row of a fit table, from the table alone. `ratio` and its limits are already for `step`."""
    encoding = Encoding(terms)
    if term == INTERCEPT:
        where = "every number is 0 and every category is at its reference level"
        if any(isinstance(part, Band | Ramp) for part in encoding.parts):
            where = "every other term is 0"
        return f"The odds of {event} are {significant(ratio)} when {where}."
    part = term.parts[0]
    tested = len(term.parts) == 1 and part.derived is not None and part.derived.is_test
    if tested or (isinstance(part, Band) and len(term.parts) == 1 and reference is not None):
        start, end = (reference or "false", part.span if isinstance(part, Band) else "true")
        subject = subject_of(part.column, "band", start, end, _at_zero(encoding, part))
        return odds_ratio_sentence(subject, event, ratio, low, high)
    if Band in (kinds := set(map(type, term.parts))) and kinds <= {Band, Blank, Level}:
        where = " and ".join(f"{each.column} is {condition_text(each)}" for each in term.parts)
        return f"Where {where}, the odds of {event} are multiplied by {significant(ratio)}."
    if isinstance(part, Ramp) and len(term.parts) == 1:
        span = part.span.replace(" to ", " up to ")
        subject = f"{subject_of(part.column, 'step', 0, step, _at_zero(encoding, part))} ({span})"
        return odds_ratio_sentence(subject, event, ratio, low, high)
    if len(term.parts) > 1:
        others = ":".join(other.name for other in term.parts[1:])
        unclear = ", but its limits include 1" if low <= 1 <= high else ""
        return (
            f"An interaction, not an odds ratio on its own: {others} multiplies the odds ratio "
            f"of {part.name} by {significant(ratio)}{unclear}."
        )
    if isinstance(part, Quantity) and len(encoding.quantities(part.column)) > 1:
        return (
            f"One piece of a curve in {part.column}, whose odds ratio depends on where it starts."
        )
    group = _at_zero(encoding, part)
    if isinstance(part, Level):
        subject = subject_of(
            part.column, "level", reference or "the reference level", part.level, group
        )
    elif isinstance(part, Blank):
        subject = subject_of(part.column, "blank", part.fill, "", group)
    else:
        name = part.column if part.derived and isinstance(part, Plain) else part.name
        subject = subject_of(name, "step", 0, step, group)
    return odds_ratio_sentence(subject, event, ratio, low, high)


def _at_zero(encoding: Encoding, part: Part) -> Case:
    """Where its own row holds: with every term of the columns that it interacts with at 0."""

    def value(name: str) -> float | str:
        parts = encoding.quantities(name)
        if knots := [p.high for p in parts if isinstance(p, Ramp) and p.low == -math.inf]:
            return knots[0]
        return 0.0 if any(not isinstance(p, Band) for p in parts) else "its reference level"

    return {name: value(name) for name in encoding.partners(part.column)}
