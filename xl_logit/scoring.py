"""Scores new rows with the model stored in a report. `xl_logit` exports `score`."""

import os
from pathlib import Path
from typing import Any

import pandas as pd

from xl_logit.errors import DataError
from xl_logit.explain.scoring import added_columns, copied_cells, free_header
from xl_logit.keywords import with_keywords
from xl_logit.model.scoring import Scoring
from xl_logit.options import Reading, check_threshold
from xl_logit.output import user_path
from xl_logit.reading.sources import Source, read_table
from xl_logit.workbooks.report.saved import read_report


@with_keywords(Reading)
def score(
    report: str | os.PathLike[str],
    new: Source,
    *,
    threshold: float | None = None,
    **reading: Any,
) -> pd.DataFrame:
    """`new` with each row's probability, decision, rank, decile and three main reasons.

    The threshold is the report's own unless one is given.
    """
    scoring = read_and_score(user_path(report), new, threshold, Reading(**reading))
    table = scoring.table
    if not isinstance(new, pd.DataFrame):
        cells = {place: copied_cells(scoring, column) for place, column in enumerate(table.columns)}
        new = pd.DataFrame(cells).set_axis(table.names, axis="columns")
    added = {free_header(name, table.names): v for name, v in added_columns(scoring).items()}
    return new.assign(**added)


def read_and_score(report: Path, new: Source, threshold: float | None, reading: Reading) -> Scoring:
    model, saved_threshold = read_report(report)
    threshold = saved_threshold if threshold is None else threshold
    if threshold is None:
        raise DataError(
            f"The threshold in '{report.name}' is not a number from 0 to 1.",
            "Correct it on the sheet Threshold, or give one {threshold}.",
        )
    check_threshold(threshold)
    table = read_table(new, model.equation.inputs, reading, keep_doubtful=True)
    return Scoring(model, table, threshold)
