"""The search: straight lines and levels first, then bends, then rules for what is left over."""

import math
from collections.abc import Sequence
from typing import TypeGuard

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.model.auto import rules
from xl_logit.model.auto.candidates import (
    Candidate,
    CategoryCandidate,
    NumberCandidate,
    Sample,
    sums,
)
from xl_logit.model.auto.effects import (
    BLANK,
    MOST_LEVELS_APART,
    Component,
    Curve,
    LevelEffects,
    RuleEffect,
    tallied,
)
from xl_logit.stats.shrinkage import FeatureGroup, Prior, ShrunkFit

_MOST_FIRST_FEATURES = 600
_MOST_BENT = 30
_TWINS = 0.99
_FEW_BLANKS = 0.01
_CLEARLY_BETTER = 0.2
_TELLS_ALONE = 0.05
# The log Bayes factor at which a line may bend, or many levels differ.
_CLEAR_EVIDENCE = 1.0
_PAIRED = 16
_BANDED = 40
_ROUNDS = 15
_PROPOSALS_A_ROUND = 30
_MOST_RULES = 200
# A rule's bar for z² starts where chance would seldom reach, given the subjects tried. It falls
# with each subject that clears it, as in Benjamini and Hochberg's test, but not for columns
# that tell nothing alone.
_BAR_OFFSET = 4.0
_BAR_FALL = 9.0
_PROOF_TRIES, _PROOF_BELOW = 1.3, 2.5
_BAR_OF_A_PROVEN_SUBJECT = 2.0
_LOWEST_TAX = 2.0
# In a long table, a rule can be sure and still too slight to be worth reading.
_LEAST_SHARE = 0.001
# A rule is shrunk by this many times its bar, and admitted a little above that.
_SEVERITY = 1.2
_ADMISSION = 1.05
_ROUGHNESS_OF_SCORES = 1.5


def search(
    columns: Sequence[Candidate], sample: Sample, *, pairs: bool = True, twins: float = _TWINS
) -> tuple[ShrunkFit, list[Component]]:
    """Numbers whose ranks correlate above `twins` are left out, but for one."""
    weights = sample.weights
    fit = ShrunkFit(sample.actual, weights)
    columns = _without_twins(columns, fit, weights, twins)
    effects = _first_effects(fit, _promising(columns, fit), weights)
    fit.refit(0)
    for effect in effects:
        effect.p_value_alone = fit.p_value_alone(effect.places)
    fit.refit(2)
    effects += _tiers(fit, columns)
    _bend(fit, effects)
    for updates in (2, 2):
        fit.refit(updates)
    effects += _rules(fit, effects, _PAIRED * pairs)
    # With less left unexplained, more bends show.
    _bend(fit, effects)
    fit.refit(2)
    return fit, effects


def _without_twins(
    columns: Sequence[Candidate], fit: ShrunkFit, weights: Floats, limit: float
) -> list[Candidate]:
    """Two numbers in the same order would share one effect, in ways that make no sense apart."""
    numbers = [c for c in columns if isinstance(c, NumberCandidate)]
    ranks = np.array([c.ranks for c in numbers], np.float32).reshape(len(numbers), len(weights))
    ranks *= np.sqrt(weights / weights.sum(), dtype=np.float32)
    alike = np.triu(np.abs(np.dot(ranks, ranks.T)) > limit, 1)
    twins: set[Candidate] = set()
    for first, later in ((numbers[i], numbers[j]) for i, j in np.argwhere(alike).tolist()):
        if twins.isdisjoint((first, later)) and _blank_alike(first, later):
            evidence = _evidence_alone(first, fit)
            better = _evidence_alone(later, fit) > evidence + _CLEARLY_BETTER * (abs(evidence) + 1)
            twins.add(first if better else later)
    return [column for column in columns if column not in twins]


def _blank_alike(first: NumberCandidate, later: NumberCandidate) -> bool:
    """If not, each one's blanks may tell something of their own."""
    one, other = (False if c.blank is None else c.blank for c in (first, later))
    return bool(np.mean(one != other) < _FEW_BLANKS)


def _has_many_levels(column: Candidate) -> TypeGuard[CategoryCandidate]:
    return isinstance(column, CategoryCandidate) and bool(
        np.count_nonzero(column.counts) > MOST_LEVELS_APART
    )


def _promising(columns: Sequence[Candidate], fit: ShrunkFit) -> list[Candidate]:
    """All that can be fitted at once, or else those that tell most alone."""
    columns = [column for column in columns if not _has_many_levels(column)]
    sizes = np.array([len(c.counts) if isinstance(c, CategoryCandidate) else 1 for c in columns])
    if sizes.sum() <= _MOST_FIRST_FEATURES:
        return columns
    order = np.argsort([-_evidence_alone(column, fit) for column in columns], kind="stable")
    return [columns[at] for at in sorted(order[np.cumsum(sizes[order]) <= _MOST_FIRST_FEATURES])]


def _evidence_alone(column: Candidate, fit: ShrunkFit) -> float:
    """A chi-square over its levels, or over tenths of its bins, as a z."""
    residuals, variances = tallied(column, fit)
    if isinstance(column, NumberCandidate):
        tenths = np.arange(len(residuals)) * 10 // len(residuals)
        residuals, variances = (sums(tenths, each, 10) for each in (residuals, variances))
    freedom = max(int(np.count_nonzero(variances)) - 1, 1)
    return (float(np.sum(residuals**2 / (variances + 1))) - freedom) / math.sqrt(freedom)


def _first_effects(
    fit: ShrunkFit, columns: Sequence[Candidate], weights: Floats
) -> list[Component]:
    started: list[tuple[Component, FeatureGroup]] = []
    known: set[float] = set()
    for column in columns:
        if isinstance(column, CategoryCandidate):
            started.append((levels := LevelEffects(column), levels.start(_repeats(column, known))))
            continue
        if len(column.knots) > 1:
            started.append((curve := Curve(column), curve.start(weights)))
        if column.when_blank:
            started.append(
                (blank := RuleEffect([column.when_blank]), FeatureGroup(blank.rows[None], BLANK))
            )
    return _added(fit, [(effect, group) for effect, group in started if len(group.values)])


def _repeats(column: CategoryCandidate, known: set[float]) -> Flags:
    """The levels with just the rows of one met before, as "No internet service" has."""
    marks = sums(column.codes, np.sqrt(np.arange(2, len(column.codes) + 2)), len(column.counts))
    repeats = np.array([mark in known for mark in marks.tolist()])
    known.update(marks.tolist())
    return repeats


def _added(fit: ShrunkFit, started: Sequence[tuple[Component, FeatureGroup]]) -> list[Component]:
    for (effect, _), places in zip(started, fit.add([g for _, g in started]), strict=True):
        effect.places = np.append(effect.places, places)
    return [effect for effect, _ in started]


def _tiers(fit: ShrunkFit, columns: Sequence[Candidate]) -> list[Component]:
    added: list[Component] = []
    for column in filter(_has_many_levels, columns):
        evidence, group = (levels := LevelEffects(column)).start_in_tiers(fit)
        if evidence > _CLEAR_EVIDENCE and len(fit) < 2 * _MOST_FIRST_FEATURES:
            added += _added(fit, [(levels, group)])
            fit.refit(0)
    return added


def _bend(fit: ShrunkFit, effects: Sequence[Component]) -> None:
    curves = [effect for effect in effects if isinstance(effect, Curve) and len(effect.knots) == 2]
    tested = sorted(((*c.evidence_of_bend(fit), c) for c in curves), key=lambda t: -t[0])
    # Among many columns, some would seem to bend by chance.
    bar = _CLEAR_EVIDENCE + math.log(max(len(curves) / _MOST_BENT, 1))
    bent = [(curve, size) for evidence, size, curve in tested[:_MOST_BENT] if evidence > bar]
    _added(fit, [(curve, group) for curve, size in bent for group in curve.bend(size)])


def _rules(fit: ShrunkFit, effects: Sequence[Component], paired: int) -> list[Component]:
    strongest = sorted(effects, key=lambda effect: -fit.spread_of(effect.places))
    axes = [_axis(effect, fit) for effect in strongest[:paired]]
    numbers = [e.column for e in strongest if isinstance(e, Curve) and len(e.column.counts) > 3]
    pairs, numbers = rules.Pairs(axes), numbers[:_BANDED]
    strict = 2 * math.log(math.comb(len(axes), 2) + len(numbers) + 1) + _BAR_OFFSET
    lowest = max(_LOWEST_TAX, _LEAST_SHARE * fit.spread_of(np.arange(len(fit))))
    proven: set[rules.Subject] = set()
    telling = {effect.name for effect in effects if effect.p_value_alone < _TELLS_ALONE}

    def bar(subject: rules.Subject) -> float:
        lowered = max(strict - _BAR_FALL * math.log1p(len(proven)) * (subject <= telling), 0)
        return min(lowered, _BAR_OF_A_PROVEN_SUBJECT) if subject in proven else lowered

    def tax(proposal: rules.Proposal) -> float:
        return max(proposal.tries + bar(proposal.subject), lowest)

    admitted: list[Component] = []
    for _ in range(_ROUNDS):
        found = list(pairs.corners(fit, bar))
        for column in numbers:
            found += rules.bands(column, fit, 1 + (frozenset([column.read.name]) in proven))
        found = [p for p in found if p.score > tax(p) - _ROUGHNESS_OF_SCORES]
        found = sorted(found, key=lambda p: tax(p) - p.score)[:_PROPOSALS_A_ROUND]
        if not found or len(admitted) >= _MOST_RULES:
            break
        offered = [proposal.rule() for proposal in found]
        priors = [Prior(0, tax=_SEVERITY * tax(p), most=rules.LARGEST_VARIANCE) for p in found]
        first = len(fit)
        chosen = fit.admit(np.array([rule.rows for rule in offered]), priors, _ADMISSION)
        for place, (line, strength) in enumerate(chosen.items(), first):
            offered[line].places = np.array([place])
            admitted.append(offered[line])
            if strength > _PROOF_TRIES * found[line].tries + strict - _PROOF_BELOW:
                proven.add(found[line].subject)
        if not chosen:
            break
    return admitted


def _axis(effect: Component, fit: ShrunkFit) -> rules.CoarseColumn:
    if isinstance(effect, Curve):
        return rules.number_axis(effect.column)
    if isinstance(effect, LevelEffects):
        elements = effect.to_elements @ fit.coefficients[effect.places]
        return rules.category_axis(effect.column, np.append(elements, 0)[effect.tiers])
    assert isinstance(effect, RuleEffect)
    [blank] = effect.conditions
    return rules.blank_axis(effect.name, blank)
