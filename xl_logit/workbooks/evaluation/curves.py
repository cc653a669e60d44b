"""The hidden sheet Curves: the points of the charts on Threshold and Performance."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.explain.statistics import CALIBRATION, labels_of
from xl_logit.stats.calibration import Calibration, calibration
from xl_logit.stats.confusion import confusion_at
from xl_logit.stats.gains import gains
from xl_logit.stats.thresholds import recommended_threshold
from xl_logit.workbooks.evaluation.advice import threshold_text
from xl_logit.workbooks.evaluation.bands import FIRST_EDGE
from xl_logit.workbooks.evaluation.judged_rows import Decision, JudgedRows
from xl_logit.workbooks.kit import (
    Area,
    ArrayFormula,
    Book,
    Formula,
    Page,
    SheetColumn,
    SheetTable,
    either,
    sentence,
)

STEPS = 200
GROUPS = 10
_RARE = 0.03
_SLACK = 1e-12  # a probability on the grid must not be lost to rounding


@dataclass(frozen=True)
class Curves:
    by_share: SheetTable
    """From flagging no case to flagging all, in `STEPS` equal shares."""
    gains: Area
    """The share of events caught at each of those steps."""
    by_threshold: SheetTable
    groups: SheetTable
    """The calibration groups. The last is repeated when ties leave fewer than `GROUPS`."""
    marks: SheetTable
    """Two rows: the point at the current threshold, twice, and the ends of the diagonals."""
    calibration: Calibration


def write_curves(book: Book, rows: JudgedRows, decision: Decision) -> Curves:
    page = Page(book.sheet("Curves", hidden=True))
    ranking = rows.fixed.ranking if rows.fixed else rows.ranking
    table = calibration(ranking, GROUPS)
    thresholds = _thresholds(rows)
    by_share, by_threshold = _by_share(page, rows), _by_threshold(page, rows, decision, thresholds)
    groups = _fixed_groups(page, table) if rows.fixed else _groups(page, rows, table)
    caught = by_share["caught"]
    if rows.fixed:
        shares = np.append(0, gains(ranking, STEPS).share_of_events)
        caught = page.table([SheetColumn("gains", shares, key="gains")])["gains"]
    marks = _marks(page, rows, decision, groups, lowest=thresholds[-1])
    return Curves(by_share, caught, by_threshold, groups, marks, table)


def _by_share(page: Page, rows: JudgedRows) -> SheetTable:
    ranking, steps = rows.ranking, np.arange(STEPS + 1)
    caught = np.append(0, gains(ranking, STEPS).share_of_events)
    unflagged = ranking.total * (STEPS - steps) / STEPS
    alarms = (ranking.total - unflagged - caught * ranking.total_events) / ranking.total_non_events
    band = "MATCH([@unflagged],rank_cases_to,1)"
    into_next = f"([@unflagged]-INDEX(rank_cases_to,{band}))"
    rate = (
        f"INDEX(rank_events,{band}+1)/(INDEX(rank_events,{band}+1)+INDEX(rank_non_events,{band}+1))"
    )
    missed = f"INDEX(rank_events_to,{band})+{into_next}*{rate}"
    false_alarms = "(total_cases-[@unflagged]-[@caught]*total_events)/total_non_events"
    texts = {
        "share": (f"[@step]/{STEPS}", steps / STEPS),
        "unflagged": (f"total_cases*({STEPS}-[@step])/{STEPS}", unflagged),
        "caught": (f"IF([@step]=0,0,1-({missed})/total_events)", caught),
        "alarms": (false_alarms, alarms),
    }
    columns = [SheetColumn(key, rows.working(*pair), key=key) for key, pair in texts.items()]
    return page.table([SheetColumn("step", steps, key="step"), *columns])


def _thresholds(rows: JudgedRows) -> Floats:
    """From 1 down to 0, ever closer. For a report's rare event, down to a power of ten."""
    rate = rows.ranking.total_events / rows.ranking.total
    if rows.ready or rate >= _RARE:
        return np.arange(STEPS, -1, -1) ** 2 / STEPS**2
    return np.geomspace(1, 10 ** math.floor(math.log10(rate) - 1), STEPS + 1)


def _by_threshold(
    page: Page, rows: JudgedRows, decision: Decision, thresholds: Floats
) -> SheetTable:
    ranking = rows.unseen or rows.ranking
    matrices = [confusion_at(ranking, threshold - _SLACK) for threshold in thresholds]
    flagged: dict[int, Any] = {
        1: np.array([matrix.true_positives for matrix in matrices]),
        0: np.array([matrix.false_positives for matrix in matrices]),
    }
    if rows.unseen is None:
        flagged = _counted_live(page, rows, thresholds, flagged)
    costs = decision.prices
    cost = "cost_of_alarm*[@alarms]+cost_of_miss*(total_events-[@caught])"
    texts = {
        "sensitivity": ("[@caught]/total_events", [matrix.sensitivity for matrix in matrices]),
        "specificity": ("1-[@alarms]/total_non_events", [m.specificity for m in matrices]),
        "cost": (cost, [matrix.cost(*costs) for matrix in matrices]),
    }
    return page.table(
        [
            SheetColumn("threshold", thresholds, key="threshold"),
            SheetColumn("caught", flagged[1], key="caught"),
            SheetColumn("alarms", flagged[0], key="alarms"),
            *(SheetColumn(key, rows.working(*pair), key=key) for key, pair in texts.items()),
        ]
    )


def _counted_live(
    page: Page, rows: JudgedRows, thresholds: Floats, flagged: dict[int, Floats]
) -> dict[int, Formula]:
    # FREQUENCY counts up to an edge, so 1 - probability gives the cases at or above a threshold.
    edges = page.sheet.area(page.row + 1, page.left, STEPS + 1).local
    columns = [SheetColumn("edge", np.append(FIRST_EDGE, 1 - thresholds + _SLACK))]
    for actual, running in flagged.items():
        counts = [rows.left_out(actual, running[-1]), *np.diff(running, prepend=0)]
        counting = ArrayFormula(rows.frequency(actual, "1-probability", edges), counts)
        columns.append(SheetColumn(f"actual {actual}", counting, key=f"class_{actual}"))
    bands = page.table(columns)
    firsts = {actual: bands[f"class_{actual}"][1] for actual in flagged}
    return {k: Formula(f"SUM({cell.fixed}:{cell.local})", flagged[k]) for k, cell in firsts.items()}


def _groups(page: Page, rows: JudgedRows, table: Calibration) -> SheetTable:
    """Sum up to each decile, then list the groups that ties have not emptied."""
    places = [1 + (rows.ranking.total - 1) * step // GROUPS for step in range(1, GROUPS + 1)]
    group = np.searchsorted(np.cumsum(table.cases), places)
    place = f"1+INT((total_cases-1)*[@step]/{GROUPS})"
    limits = [rows.limit_above(place, table.highest[at]) for at in group]
    sums = {
        "cases": ("1", table.cases),
        "expected": ("probability", table.expected),
        "observed": ("actual", table.observed),
    }
    deciles = [
        SheetColumn("step", np.arange(GROUPS + 1), key="step"),
        SheetColumn("limit", [0, *(rows.working(f.text, f.value) for f in limits)], key="limit"),
    ]
    for key, (factor, values) in sums.items():
        text = rows.total(f"{factor}*(probability<=[@limit])")
        running = [rows.working(text, value, rows.summing) for value in np.cumsum(values)[group]]
        deciles.append(SheetColumn(f"{key} so far", [0, *running], key=key))
    numbers = [Formula("[@group-1]+([@cases]>[@cases-1])", at + 1) for at in group]
    so_far = page.table([*deciles, SheetColumn("group", [0, *numbers], key="group")])
    page.sheet.book.define("rank_groups", so_far["group"][-1])

    shown = np.minimum(np.arange(GROUPS), len(table.cases) - 1)
    found = f"MATCH(MIN([@group],rank_groups),{so_far['group']},0)"
    columns = [
        SheetColumn("group", np.arange(1, GROUPS + 1), key="group"),
        SheetColumn("row", rows.working(found, np.searchsorted(group, shown) + 2), key="row"),
    ]
    for key, (_, values) in sums.items():
        text = f"INDEX({so_far[key]},[@row])-INDEX({so_far[key]},[@row]-1)"
        columns.append(SheetColumn(key, rows.working(text, values[shown]), key=key))
    for events, key in [("expected", "predicted_rate"), ("observed", "observed_rate")]:
        rate = rows.working(f"[@{events}]/[@cases]", getattr(table, key)[shown])
        columns.append(SheetColumn(f"{events} rate", rate, key=key))
    return page.table(columns)


def _fixed_groups(page: Page, table: Calibration) -> SheetTable:
    keys = labels_of(CALIBRATION, "sheet")
    return page.table([SheetColumn(key, getattr(table, key), key=key) for key in keys])


def _marks(
    page: Page, rows: JudgedRows, decision: Decision, groups: SheetTable, lowest: float
) -> SheetTable:
    matrix = confusion_at(rows.ranking, decision.threshold)
    ranking, prefix = rows.unseen or rows.ranking, "unseen_" * (rows.unseen is not None)
    cost = f"cost_of_alarm*{prefix}false_positives+cost_of_miss*{prefix}false_negatives"
    best = recommended_threshold(*decision.prices)
    at_best = confusion_at(ranking, best).cost(*decision.prices)
    texts = {
        "threshold": (f"MAX(threshold,{lowest:G})", max(decision.threshold, lowest)),
        "cost": (cost, confusion_at(ranking, decision.threshold).cost(*decision.prices)),
        # Without costs, the recommendation's mark lies off the chart.
        "best": (
            f"IF(cost_given,MAX(recommended_threshold,{lowest:G}),2)",
            max(best, lowest) if decision.costs else 2,
        ),
        "at_best": (
            f"IF(cost_given,{prefix}cost_recommended,0)",
            at_best if decision.costs else 0,
        ),
        "sensitivity": ("true_positives/total_events", matrix.sensitivity),
        "alarms": ("false_positives/total_non_events", 1 - matrix.specificity),
    }
    columns = [SheetColumn(key, [rows.working(*pair)] * 2, key=key) for key, pair in texts.items()]
    expected, observed = groups["predicted_rate"], groups["observed_rate"]
    highest = Formula(f"MAX({expected},{observed})", max(*expected.values, *observed.values))
    advised = sentence("Recommended: ", threshold_text(Formula("recommended_threshold", best)))
    name = either("cost_given", decision.costs is not None, advised, " ")
    ends = [
        SheetColumn("name", [rows.remark(name)], key="name"),
        SheetColumn("ends", [0, 1], key="ends"),
        SheetColumn("rates", [0, highest], key="rates"),
    ]
    return page.table([*columns, *ends])
