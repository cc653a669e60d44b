"""Whether new rows are like those fitted, and fare as was expected, in words."""

import math
from itertools import pairwise

import numpy as np

from xl_logit.errors import BrokenFeedError
from xl_logit.explain.bands import band_label
from xl_logit.explain.figures import percent, rounded, value_text
from xl_logit.model.bands import BandLimits
from xl_logit.model.monitoring.baseline import SCORE, Expected
from xl_logit.model.monitoring.distribution import Distribution
from xl_logit.model.monitoring.drift import FEWEST_TO_COMPARE, Break, Drift, Shift
from xl_logit.model.performance import Performance
from xl_logit.reading.cells import BLANK_LEVEL, POOLED_LEVEL
from xl_logit.stats.distributions import critical_z
from xl_logit.stats.stability import LARGE_SHIFT, SOME_SHIFT
from xl_logit.wording import counted, listing, quote

INDEX_MEANS = (
    f"An index under {SOME_SHIFT} is stable. A higher one is a shift if it passes what chance "
    f"gives with so few rows, and a large one from {LARGE_SHIFT}, once chance is taken off."
)
_MOST_TOLD = 3
_FEWEST_OF_EACH = 10


def distribution_labels(distribution: Distribution, *, whole: bool, category: bool) -> list[str]:
    if category:
        return [*distribution.levels, POOLED_LEVEL, BLANK_LEVEL]
    limits = pairwise([-math.inf, *distribution.edges, math.inf])
    bands = (BandLimits((), a, b, a if whole and b - a == 1 else None) for a, b in limits)
    return [*(band_label(band, whole=whole) for band in bands), BLANK_LEVEL]


def shift_labels(shift: Shift) -> list[str]:
    column = shift.column
    if column is SCORE:
        edges = [f"{100 * edge:.10g}%" for edge in shift.distribution.edges]
        inner = (f"{low} to {high}" for low, high in pairwise(edges))
        bands = [f"under {edges[0]}", *inner, f"{edges[-1]} or more"] if edges else ["any"]
        return [*bands, BLANK_LEVEL]
    whole = bool(column.notation and column.notation.whole)
    return distribution_labels(shift.distribution, whole=whole, category=bool(column.levels))


def most_grown(shift: Shift) -> tuple[str, float, float]:
    """The band that gained most, with its share before and now."""
    before, after = shift.stability.shares
    place = int(np.argmax(np.where(after >= before, shift.stability.parts, -1)))
    return shift_labels(shift)[place], float(before[place]), float(after[place])


def broken_feed(drift: Drift) -> BrokenFeedError:
    return BrokenFeedError(
        f"Nothing was scored, as the new data looks broken. {_explain_breaks(drift)}",
        "Correct the data. If it is right as it is, add --accept-drift (in Python, "
        "accept_drift=True).",
    )


def drift_sentences(drift: Drift) -> list[str]:
    said = []
    if drift.breaks:
        said.append(f"The data may be broken, and its scores wrong. {_explain_breaks(drift)}")
    if len(drift.rows) < FEWEST_TO_COMPARE:
        return said
    if drift.score:
        said.append(_explain_score(drift.score))
    moved = [shift for shift in drift.columns.values() if "shift" in shift.stability.verdict]
    said += map(_explain_shift, moved[:_MOST_TOLD])
    if rest := moved[_MOST_TOLD:]:
        said.append(f"Also shifted: {listing(f'{s.column.name} ({_index(s)})' for s in rest)}.")
    if drift.columns and not moved:
        highest = max(drift.columns.values(), key=lambda shift: shift.stability.index)
        figure = f"the highest index is {_index(highest)}, for {highest.column.name}"
        said.append(
            f"Every predictor is stable: {figure}."
            if highest.stability.verdict == "stable"
            else f"No predictor has shifted more than {counted(len(drift.rows), 'row')} can by "
            f"chance: {figure}."
        )
    return said


def expected_sentences(expected: Expected, check: Performance) -> list[str]:
    source = "the held-out rows" if expected.held_out else "cross-validation"
    ranking, z = check.ranking, critical_z(check.confidence)
    said = []
    if check.has_both_outcomes:
        gap = check.auc - expected.auc
        if min(ranking.total_events, ranking.total_non_events) < _FEWEST_OF_EACH:
            verdict = "These rows are too few to tell whether it still ranks as well."
        elif not abs(gap) > z * math.hypot(check.auc_interval.std_error, expected.auc_error):
            verdict = "The gap is within chance."
        else:
            verdict = f"It ranks these rows clearly {'better' if gap > 0 else 'worse'}."
        said.append(
            f"The AUC expected from {source} was {rounded(expected.auc, 3)}, against "
            f"{rounded(check.auc, 3)} here. {verdict}"
        )
    (predicted, seen), (then_predicted, then_seen) = check.calibration.rates, expected.rates
    said.append(
        f"The model predicted an event rate of {percent(predicted)} for these rows, and it was "
        f"{percent(seen)}. In {source} it predicted {percent(then_predicted)}, and it was "
        f"{percent(then_seen)}."
    )
    return said


def _explain_breaks(drift: Drift) -> str:
    told, rest = drift.breaks[:_MOST_TOLD], drift.breaks[_MOST_TOLD:]
    others = listing(quote(found.shift.column.source) for found in rest)
    return " ".join([*map(_explain_break, told), *[f"Check {others} too."] * bool(rest)])


def _explain_break(found: Break) -> str:
    column = f"Column {quote(found.shift.column.source)}"
    if found.factor == 0:
        return f"{column} is 0 in every row, and was never near 0 when the model was fitted."
    if factor := found.factor:
        size = f"{factor:,.0f} times" if factor > 1 else f"1/{1 / factor:,.0f} of"
        return f"{column} seems to be in other units: its numbers are about {size} those fitted."
    before, now = found.shift.blanks
    return (
        f"{column} is blank or unreadable in {percent(now, 0)} of the rows, against "
        f"{percent(before, 0)} when the model was fitted."
    )


def _explain_score(shift: Shift) -> str:
    stability = shift.stability
    if stability.verdict == "stable":
        return f"The scores are spread much as in fitting (stability index {_index(shift)})."
    if not stability.beyond_chance:
        return (
            f"The scores' stability index is {_index(shift)}, which chance can give with so few "
            "rows."
        )
    edge, before, after = _widest_gap(shift)
    return (
        f"The scores show {_a(stability.verdict)} (stability index {_index(shift)}): "
        f"{percent(after, 0)} are {100 * edge:.10g}% or "
        f"more, against {percent(before, 0)} in fitting."
    )


def _explain_shift(shift: Shift) -> str:
    band, before, after = most_grown(shift)
    if shift.distribution.edges:
        edge, then, now = _widest_gap(shift)
        if now - then > after - before:
            band, before, after = f"{value_text(edge)} or more", then, now
        then, now = (
            1 - blank - above for blank, above in zip(shift.blanks, (then, now), strict=True)
        )
        if now - then > after - before:
            band, before, after = f"under {value_text(edge)}", then, now
    band = {BLANK_LEVEL: "blank", POOLED_LEVEL: "a rare or new level"}.get(band, band)
    return (
        f"{shift.column.name} shows {_a(shift.stability.verdict)} (index {_index(shift)}): it is "
        f"{band} in {percent(after, 0)} of the rows, against {percent(before, 0)} in fitting."
    )


def _widest_gap(shift: Shift) -> tuple[float, float, float]:
    """The edge that best parts the two samples, and the share at or above it, before and now."""
    before, after = (shares[1:-1][::-1].cumsum()[::-1] for shares in shift.stability.shares)
    place = int(np.argmax(np.abs(before - after)))
    return shift.distribution.edges[place], float(before[place]), float(after[place])


def _a(verdict: str) -> str:
    return verdict.replace("large", "a large")


def _index(shift: Shift) -> str:
    return rounded(shift.stability.index, 2)
