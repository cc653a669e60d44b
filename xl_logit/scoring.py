"""Scores new rows with the model stored in a report. `xl_logit` exports `score`."""

import math
import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from xl_logit.errors import DataError, OptionError
from xl_logit.explain.monitoring import broken_feed
from xl_logit.explain.scoring import added_columns, copied_columns, free_header
from xl_logit.keywords import with_keywords
from xl_logit.model.campaign import Offer
from xl_logit.model.scoring import Scoring
from xl_logit.options import Reading, Stakes, declared
from xl_logit.output import user_path
from xl_logit.reading.copying import cell_values
from xl_logit.reading.sources import Source, read_table
from xl_logit.workbooks.report.saved import read_report


@with_keywords(Stakes, Reading)
def score(
    report: str | os.PathLike[str],
    new: Source,
    *,
    as_of: object = None,
    accept_drift: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """`new` with each row's probability, decision, rank, decile and three main reasons.

    The threshold, costs and campaign are the report's own, but for those given. A model that
    counts days needs `as_of`: a date, or a column of them. A column that has gone blank or is in
    other units is an error, unless you `accept_drift`.
    """
    given = Stakes(**{name: options.pop(name) for name in declared(Stakes) if name in options})
    scoring = read_and_score(
        user_path(report), new, given, Reading(**options), as_of, accept_drift=accept_drift
    )
    table = scoring.table
    if not isinstance(new, pd.DataFrame):
        cells = {
            place: cell_values(each) for place, (_, each) in enumerate(copied_columns(scoring))
        }
        new = pd.DataFrame(cells).set_axis(table.names, axis="columns")
    added = {
        free_header(name, table.names): np.asarray(v) for name, v in added_columns(scoring).items()
    }
    return new.assign(**added)


def read_and_score(
    report: Path,
    new: Source,
    given: Stakes,
    reading: Reading,
    as_of: object = None,
    *,
    accept_drift: bool = False,
) -> Scoring:
    model, saved = read_report(report)
    stakes = _merged(report, saved, given)
    table = read_table(new, model.equation.sources, reading, keep_doubtful=True)
    offer = Offer.of(stakes, table)
    # A value or a capacity takes the place of a threshold that nobody has asked for.
    binds = given.draws_line if offer else stakes.draws_line or stakes.capacity is None
    scoring = Scoring(model, table, stakes.line, offer, stakes.capacity, binds, as_of)
    if not accept_drift and scoring.drift and scoring.drift.stops_scoring:
        raise broken_feed(scoring.drift)
    return scoring


def _merged(report: Path, saved: dict[str, Any], given: Stakes) -> Stakes:
    """As on the report's sheets, an input counts only beside those that it needs."""
    costs = saved.get("cost_fp", math.nan), saved.get("cost_fn", math.nan)
    idle = [] if min(costs) >= 0 and sum(costs) > 0 else ["cost_fp", "cost_fn"]
    if given.draws_line:
        idle += ["threshold", "cost_fp", "cost_fn"]
    elif not 0 <= saved.get("threshold", 0) <= 1:
        raise DataError(
            f"The threshold in '{report.name}' is not a number from 0 to 1.",
            "Correct it on the sheet Threshold, or give one {threshold}.",
        )
    if given.value is None and "value" not in saved:
        idle += ["success_rate", "contact_cost"]
    inputs = {name: typed for name, typed in saved.items() if name not in idle}
    inputs |= {name: typed for name, typed in vars(given).items() if typed is not None}
    try:
        return Stakes(**inputs)
    except OptionError as error:
        raise DataError(f"{error} Correct it on the sheet Campaign of '{report.name}'.") from error
