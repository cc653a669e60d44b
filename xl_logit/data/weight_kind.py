"""Whether whole-number weights can be counts of identical rows.

Among many identical cases both outcomes turn up, so a table of counts has its rows in pairs: the
events and the non-events. A survey has one row for each person, and no such pairs.
"""

from collections.abc import Sequence

import numpy as np

from xl_logit.arrays import Flags, Ints
from xl_logit.data.cases import Cases
from xl_logit.data.clusters import id_columns
from xl_logit.data.lookalikes import in_words
from xl_logit.data.patterns import patterns
from xl_logit.errors import OptionError
from xl_logit.reading.column import Column
from xl_logit.reading.table import Table
from xl_logit.wording import quote

COUNT_HEADERS = frozenset({"freq", "frequency", "count", "counts", "n", "cases", "copies"})
_LARGE_WEIGHT = 8
_FEWEST_ROWS = 30
_FEWEST_UNPAIRED = 5
# A row should have a partner if so many cases would all share its outcome less often than this.
_BY_CHANCE = 0.05


def check_counts(
    cases: Cases, table: Table, weights: Column, outcome: Column, predictors: Sequence[Column]
) -> None:
    """For weights that were taken as counts only because they are whole."""
    if COUNT_HEADERS.intersection(in_words(weights.name).split()):
        return
    spare = [weights, outcome, *id_columns(table, ())]
    if not can_be_counts(cases, predictors, [c for c in table.columns if c not in spare]):
        raise OptionError(
            f"The weights in {quote(weights.name)} would turn {len(cases):,} rows into "
            f"{cases.total:,} cases, but the rows look like single cases and not like a table of "
            "counts. Taken as counts, a survey's weights make noise look certain.",
            "Say whether they are sampling weights {weight_kind:sampling} or count identical "
            "cases {weight_kind:counts}.",
        )


def can_be_counts(cases: Cases, used: Sequence[Column], every: Sequence[Column]) -> bool:
    """`every` column has its say, as the columns `used` may be only some of a table's margins."""
    if len(cases) < _FEWEST_ROWS or np.median(cases.counts) < _LARGE_WEIGHT:
        return True
    large = np.where(cases.actual, cases.rate, 1 - cases.rate) ** cases.counts < _BY_CHANCE
    if _unpaired(cases, patterns(used, cases), large) < max(_FEWEST_UNPAIRED, 0.03 * large.sum()):
        return True
    alike = patterns(every, cases)
    # A table of counts would have merged the rows that are alike in everything.
    merged = np.count_nonzero(np.bincount(2 * alike + cases.actual))
    return bool(_unpaired(cases, alike, large) < large.sum() / 2 and merged > len(cases) / 2)


def _unpaired(cases: Cases, alike: Ints, large: Flags) -> int:
    """How many `large` entries have no entry with the other outcome to pair with."""
    return sum(
        int(np.maximum(np.bincount(alike, own & large) - np.bincount(alike, ~own), 0).sum())
        for own in (cases.actual, ~cases.actual)
    )
