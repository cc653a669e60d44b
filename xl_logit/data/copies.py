"""Tells copies of a row from rows that merely match.

Copies match where a match by chance is unlikely, and they also share their outcome. Rows that
match by chance, such as new customers on the same plan, often differ in it.
"""

from collections.abc import Sequence

import numpy as np

from xl_logit.arrays import Floats, Ints
from xl_logit.data.cases import Cases
from xl_logit.data.patterns import cell_codes, first_entries, patterns
from xl_logit.reading.column import Column
from xl_logit.stats.distributions import ratio

# If independent columns would give a pattern to fewer rows than these, a match is unlikely or rare.
_UNLIKELY, _RARE = 0.5, 0.001
# Matches that are merely unlikely count only where this share of such patterns has one.
_WIDESPREAD = 0.25
# How many times more often than chance the matching rows must agree in their outcome.
_BEYOND_CHANCE = 6
# One crowded pattern, such as all the dormant accounts, must not decide alone.
_MOST_VOTES = 2
# One value that holds this much more of one class than of the other tells the outcome.
_GIVEAWAY = 0.75


def find_copies(cases: Cases, used: Sequence[Column], others: Sequence[Column]) -> Ints | None:
    """The same number for an entry and its copies, and -1 for an entry that has none.

    They are told by the columns `used` or, if those are too few, with the `others` too. A count of
    3 is taken as three rows.
    """
    cases = cases.observed
    alike = patterns(used, cases)
    if np.bincount(alike, cases.weights).max() < 2:
        return None
    if (found := _copies(cases, used, alike)) is not None:
        return found
    # A table of counts has columns such as totals and shares, which set each row apart.
    extra = [c for c in others if cases.weights is None and _can_tell(cell_codes(c, cases), cases)]
    return _copies(cases, [*used, *extra], patterns([*used, *extra], cases)) if extra else None


def _can_tell(codes: Ints, cases: Cases) -> bool:
    """Not row numbers, which copies may be given anew, nor a column that restates the outcome."""
    totals, events = cases.tally(codes, codes.max() + 1)
    shares = events / cases.events, (totals - events) / (cases.total - cases.events)
    return len(totals) < len(cases) and bool(np.abs(shares[0] - shares[1]).max() < _GIVEAWAY)


def _copies(cases: Cases, columns: Sequence[Column], alike: Ints) -> Ints | None:
    firsts = first_entries(alike)
    totals, events = cases.tally(alike, len(firsts))
    expected = _expected_rows(cases, columns, firsts)
    unlikely = expected < _UNLIKELY
    mixed = np.count_nonzero(unlikely & (events > 0) & (events < totals))
    copied = np.zeros(len(firsts), bool)
    for own in (events, totals - events):
        present, pure = own[unlikely & (own > 0)], own == totals
        widespread = np.count_nonzero(present > 1) >= _WIDESPREAD * len(present)
        telling = unlikely if widespread else expected < _RARE
        agreeing = np.minimum(totals - 1, _MOST_VOTES) @ (telling & pure)
        # By chance, pairs of one class outnumber mixed pairs by half the odds of that class.
        rate = float(np.mean(own / totals))
        if agreeing >= _BEYOND_CHANCE * (mixed + 1) * max(ratio(rate, 1 - rate), 1) / 2:
            copied |= (own > 1) & (telling | (widespread & pure))
    return np.where(copied[alike], alike, -1) if copied.any() else None


def _expected_rows(cases: Cases, columns: Sequence[Column], firsts: Ints) -> Floats:
    """For each pattern. Its cells' shares are of the patterns, which copying cannot inflate."""
    expected = np.full(len(firsts), float(len(firsts)))
    for column in columns:
        codes = cell_codes(column, cases, firsts)
        expected *= np.bincount(codes)[codes] / len(firsts)
        if expected.max() < _RARE:
            break
    return expected
