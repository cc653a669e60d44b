"""The hidden sheet Ranking: cases counted in bands of probability, and the figures read from them.

FREQUENCY fills the bands in one pass, whatever the order of the rows. Where no band holds events
and non-events of different probabilities, the AUC and DeLong's variance are exact.
"""

from typing import Any

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.stats.confusion import confusion_at
from xl_logit.stats.ranking import Ranking
from xl_logit.stats.roc import auc_interval
from xl_logit.stats.thresholds import ROUNDING, cheapest_threshold
from xl_logit.workbooks.evaluation.judged_rows import JudgedRows
from xl_logit.workbooks.kit import NOT_CACHED, ArrayFormula, Formula, Page, SheetColumn
from xl_logit.workbooks.sentences import NOTHING

FIRST_EDGE = -0.5
KS = "MAX(ABS(rank_events_to/total_events-rank_non_events_to/total_non_events))"
_EVENT_PLACES = "(rank_non_events_to-rank_non_events/2)/total_non_events"
_NON_EVENT_PLACES = "1-(rank_events_to-rank_events/2)/total_events"


def area_formula(rows: JudgedRows) -> str:
    pairs = "SUMPRODUCT(rank_events,rank_non_events_to-rank_non_events/2)"
    return f"{pairs}/total_events/total_non_events" + "+rank_auc_within" * rows.coarse


def variance_formula(rows: JudgedRows) -> str:
    """DeLong's."""
    mean = "(model_auc-rank_auc_within)" if rows.coarse else "model_auc"
    between = (
        f"SUMPRODUCT(rank_events,({_EVENT_PLACES}-{mean})^2)/total_events/(total_events-1)+"
        f"SUMPRODUCT(rank_non_events,({_NON_EVENT_PLACES}-{mean})^2)"
        "/total_non_events/(total_non_events-1)"
    )
    return between + "+rank_variance_within" * rows.coarse


def write_within_bands(page: Page, ranking: Ranking, bands: Ranking) -> None:
    """What the order of the cases inside coarse bands adds to the AUC and to its variance."""
    exact, banded = auc_interval(ranking), auc_interval(bands)
    page.note("Within the bands: fixed, from Python")
    page.field("AUC", exact.auc - banded.auc, name="rank_auc_within")
    page.field("Variance", exact.std_error**2 - banded.std_error**2, name="rank_variance_within")


def write_band_table(
    page: Page, rows: JudgedRows, edges: Any, counts: tuple[Floats, Floats] | None = None
) -> None:
    """One row a band, under a row for the cases left out. The first band is empty.

    A band takes in its edge, and the last has no upper limit. `counts` are Python's events and
    non-events for all those rows, where they are known in advance.
    """
    sheet, top = page.sheet, page.row + 1
    bands = len(edges.value if isinstance(edges, Formula) else edges)
    uncached = (NOT_CACHED,) * bands
    limits = sheet.area(top, page.left, bands).local
    left_out = [SheetColumn("Edge", [FIRST_EDGE])]
    columns = [SheetColumn("", edges, name="rank_edges")]
    for place, (actual, key) in enumerate([(1, "events"), (0, "non_events")]):
        found: Any = counts[place] if counts else (NOT_CACHED, *uncached)
        running = np.cumsum(found[1:]) if counts else uncached
        counting = ArrayFormula(rows.frequency(actual, "probability", limits), found)
        left_out += [SheetColumn(key, counting), SheetColumn(f"{key} so far", [0])]
        columns += [
            SheetColumn("", (), key=key),
            SheetColumn(
                "", Formula(f"[@rank_{key}_to-1]+[@{key}]", running), name=f"rank_{key}_to"
            ),
        ]
        sheet.book.define(f"rank_{key}", sheet.area(top + 1, page.left + 1 + 2 * place, bands))
    cases = np.cumsum((counts[0] + counts[1])[1:]) if counts else uncached
    both = Formula("[@rank_events_to]+[@rank_non_events_to]", cases)
    page.table([*left_out, SheetColumn("cases so far", [0])], ruled=False)
    page.row = top + 1
    page.table([*columns, SheetColumn("", both, name="rank_cases_to")], header=False, ruled=False)


def write_totals(page: Page, rows: JudgedRows) -> None:
    ranking = rows.ranking
    totals = {
        "total_events": rows.summing(rows.total("actual"), ranking.total_events),
        "total_non_events": rows.summing(rows.total("1-actual"), ranking.total_non_events),
        "total_cases": Formula("total_events+total_non_events", ranking.total),
    }
    for name, formula in totals.items():
        page.field(name, formula, name=name, label_span=2)


def write_search(
    page: Page, rows: JudgedRows, name: str, prices: tuple[str, str], costs: tuple[float, float]
) -> Formula:
    """Find the highest threshold of least cost, given what a false alarm and a miss cost."""
    threshold = cheapest_threshold(rows.ranking, *costs)
    matrix = confusion_at(rows.ranking, threshold)
    cost = f"{prices[0]}*(total_non_events-rank_non_events_to)+{prices[1]}*rank_events_to"
    least = rows.working(f"MIN({cost})", matrix.cost(*costs), ArrayFormula)
    page.field(f"{name}: least cost", least, name=f"rank_{name}_cost", label_span=2)
    # Sums of fractional weights can leave a cost of 0 just below it.
    tied = f"{cost}<=rank_{name}_cost+ABS(rank_{name}_cost)*{ROUNDING:G}"
    unflagged = rows.working(
        f"MAX(IF({tied},rank_cases_to,0))", matrix.total - matrix.flagged, ArrayFormula
    )
    page.field(f"{name}: unflagged", unflagged, name=f"rank_{name}_unflagged", label_span=2)
    return Formula(rows.when_ready(rows.cut_above(f"rank_{name}_unflagged")), threshold, NOTHING)
