"""Finds a column that all but gives away the outcome, such as a reason for leaving."""

from collections.abc import Collection, Sequence

import numpy as np

from xl_logit.arrays import Flags, Floats
from xl_logit.data.cases import Cases
from xl_logit.data.outcome import Outcome
from xl_logit.errors import DataError
from xl_logit.reading.column import UNREADABLE, Column, Kind
from xl_logit.stats.gains import ks_statistic
from xl_logit.stats.ranking import rank
from xl_logit.wording import listing, quote

# Sensitivity + specificity - 1 of the best rule on one column. 0.95 is 97.5% right in each class.
GIVEAWAY = 0.95
# With fewer events or non-events than this, an honest column can get there by chance.
FEWEST_TO_JUDGE = 10
_GLANCE = 128
_WORTH_A_FULL_LOOK = 0.6


def check_leakage(
    columns: Sequence[Column], categorical: Collection[str], cases: Cases, outcome: Outcome
) -> None:
    if not (found := leaks(columns, categorical, cases)):
        return
    (name, how), *others = found.items()
    too = f" The same goes for {listing(quote(other) for other, _ in others)}." if others else ""
    raise DataError(
        f"Column {quote(name)} is likely leakage: {how} all but gives away "
        f"{quote(outcome.column)}, as if it were recorded afterwards.{too}",
        "Leave it out {exclude} or, if it is known beforehand, list it with the other "
        "predictors {predictors}.",
    )


def leaks(columns: Sequence[Column], categorical: Collection[str], cases: Cases) -> dict[str, str]:
    """The columns that give the outcome away, each with what about it does."""
    if min(cases.events, cases.total - cases.events) < FEWEST_TO_JUDGE:
        return {}
    glance = _glance(cases)
    found = {}
    for column in columns:
        is_number = column.kind is Kind.NUMBER and column.name not in categorical
        skill = _number_skill if is_number else _level_skill
        if _blanks_give_it_away(column, cases):
            found[column.name] = "whether it is blank"
        elif skill(column, glance) > _WORTH_A_FULL_LOOK and skill(column, cases) >= GIVEAWAY:
            found[column.name] = "its value"
    return found


def _glance(cases: Cases) -> Cases:
    """A few events and non-events from all over the table: enough to clear most columns."""
    if cases.weights is not None or len(cases) <= 4 * _GLANCE:
        return cases
    classes = np.flatnonzero(cases.actual), np.flatnonzero(~cases.actual)
    chosen = np.concatenate([entries[:: len(entries) // _GLANCE + 1] for entries in classes])
    return Cases(
        cases.actual[chosen], None, chosen if cases.selection is None else cases.selection[chosen]
    )


def _blanks_give_it_away(column: Column, cases: Cases) -> bool:
    """One class is (nearly) always blank, and most of the other is filled in."""
    blank: Flags = cases.of(column.blanks)
    if not blank.any():
        return False
    totals, events = cases.tally(blank.astype(np.intp), 2)
    shares = sorted([events[1] / cases.events, (totals - events)[1] / (cases.total - cases.events)])
    return bool((shares[1] >= 0.98 and shares[0] <= 0.5) or shares[1] - shares[0] >= GIVEAWAY)


def _number_skill(column: Column, cases: Cases) -> float:
    numbers = cases.of(column.readable_numbers[0])
    ranking = rank(cases.actual, np.where(np.isnan(numbers), -np.inf, numbers), cases.weights)
    return _skill(ks_statistic(ranking), ranking.events, ranking.non_events)


def _level_skill(column: Column, cases: Cases) -> float:
    """Each case is judged by the other cases of its level. Small levels would seem perfect."""
    labels = column.readable_labels
    totals, events = cases.tally(
        cases.of(labels.codes) - UNREADABLE, len(labels.levels) - UNREADABLE
    )
    classes = events, totals - events
    leads = (
        own @ np.sign(np.maximum(own - 1, 0) / (own.sum() - 1) - other / other.sum()) / own.sum()
        for own, other in (classes, classes[::-1])
    )
    return _skill(float(sum(leads)) / 2, *classes)


def _skill(of_best_rule: float, events: Floats, non_events: Floats) -> float:
    """Full marks too if a class has one value, such as 0 or N/A, that most of the other lacks."""
    shares = np.array([events / events.sum(), non_events / non_events.sum()])
    placeholder = (shares.max(axis=0) >= 0.995) & (shares.min(axis=0) <= 0.25)
    return 1.0 if placeholder.any() else of_best_rule
