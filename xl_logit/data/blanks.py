"""Whether rows with blanks are dropped or kept."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from xl_logit.arrays import Flags
from xl_logit.data.cases import Cases
from xl_logit.options import Options

SMALL_LOSS = 0.05
FEWEST_TO_COMPARE = 10
STANDARD_ERRORS_APART = 2.5


@dataclass(frozen=True)
class Dropped:
    """Incomplete rows. `cases` are those of them whose outcome is known."""

    rows: int
    by_column: Mapping[str, int]
    cases: Cases

    def differ_from(self, used: Cases) -> bool:
        """Whether their event rate is further from that of the rows used than chance explains."""
        lost, rate = self.cases, used.events / used.total
        if lost.total < FEWEST_TO_COMPARE:
            return False
        error = math.sqrt(rate * (1 - rate) * (1 / lost.total + 1 / used.total))
        return abs(lost.events / lost.total - rate) > STANDARD_ERRORS_APART * error


def blanks_to_drop(
    blanks: Mapping[str, Flags], cases: Cases, options: Options
) -> Mapping[str, Flags]:
    """Of the predictors' blanks, those that cost their rows."""
    if options.keeps_blanks:
        return {}
    if options.missing == "drop" or options.names_predictors or _harmless(blanks, cases):
        return blanks
    # A handful of blanks cannot show an effect of their own, and would often be separated.
    few = {n: rows for n, rows in blanks.items() if np.count_nonzero(rows) < FEWEST_TO_COMPARE}
    return few if _harmless(few, cases) else {}


def drop_incomplete(cases: Cases, blanks: Mapping[str, Flags]) -> tuple[Cases, Dropped]:
    counts = {
        name: int(count) for name, rows in blanks.items() if (count := np.count_nonzero(rows))
    }
    if not counts:
        return cases, Dropped(0, {}, Cases(np.empty(0, bool)))
    incomplete = np.logical_or.reduce([blanks[name] for name in counts])
    lost = cases.of(incomplete)
    by_column = dict(sorted(counts.items(), key=lambda entry: -entry[1]))
    return cases.where(~lost), Dropped(int(incomplete.sum()), by_column, cases.where(lost))


def _harmless(blanks: Mapping[str, Flags], cases: Cases) -> bool:
    used, dropped = drop_incomplete(cases, blanks)
    if not len(dropped.cases):
        return True
    return dropped.cases.total <= SMALL_LOSS * cases.total and not dropped.differ_from(used)
