"""From LOGIT_FIT's arguments to a fitted model, once for equal arguments, or a screening."""

from dataclasses import replace
from typing import Any

import numpy as np

from xl_logit.api import fit_with
from xl_logit.errors import OptionError
from xl_logit.functions.alignment import aligned, check_headers_agree
from xl_logit.functions.arguments import single
from xl_logit.functions.cache import ContentCache
from xl_logit.functions.options import read_options
from xl_logit.functions.ranges import Block, optional_column, required
from xl_logit.model.findings import Findings
from xl_logit.model.screening import Screening, screen_table
from xl_logit.options import Options
from xl_logit.reading.cells import key_of, label_of
from xl_logit.reading.column import Column
from xl_logit.reading.table import Table, share_decimal_mark
from xl_logit.terms.formula import split_formula
from xl_logit.wording import quote

FITS: ContentCache[Findings] = ContentCache(max_entries=32, max_cells=10_000_000)


def fitted(
    known_y: Any, known_x: Any, event: Any, terms: Any, weights: Any, options: Any
) -> Findings:
    blocks, settings = read_arguments(known_y, known_x, event, terms, weights, options)
    return FITS.get(
        ([block.content for block in blocks], settings),
        sum(len(block.rows) * block.width for block in blocks),
        lambda: fit_with(*as_table(blocks, settings)),
    )


def screened(known_y: Any, known_x: Any, event: Any, weights: Any, options: Any) -> Screening:
    return screen_table(*as_table(*read_arguments(known_y, known_x, event, None, weights, options)))


def read_arguments(
    known_y: Any, known_x: Any, event: Any, terms: Any, weights: Any, options: Any
) -> tuple[list[Block], Options]:
    outcome, predictors = required("known_y", known_y), required("known_x", known_x)
    # As in LINEST, an outcome in one row goes with a row for each predictor.
    if outcome.height == 1 and predictors.width == outcome.width != predictors.height:
        predictors = predictors.transposed()
    blocks = [outcome.as_column(), predictors, *optional_column("weights", weights)]
    formula = label_of(single("terms", terms)) or None
    settings = Options(event=single("event", event), formula=formula, **read_options(options))
    return blocks, settings


def as_table(
    blocks: list[Block], options: Options, outcome_name: str | None = None
) -> tuple[Table, Options]:
    """An outcome with no header is called as its formula has it, or else `outcome_name`."""
    (outcome_body, predictor_body, *weight_bodies), rows = aligned(*blocks)
    for body in (predictor_body, *weight_bodies):
        check_headers_agree(outcome_body, body)
    named_in_terms = split_formula(options.formula)[0] if options.formula else outcome_name
    [outcome] = outcome_body.columns(rows, named_in_terms or "outcome")
    predictors = predictor_body.columns(rows)
    weights = [body.columns(rows, "weights")[0] for body in weight_bodies]
    for column in (outcome, *weights):
        predictors = _apart_from(column, predictors)
    free = [c.name for c in predictors if c.name not in (options.trials, options.cluster)]
    # To select one column is to name it: it is not then passed over as an ID or as leakage.
    if len(free) == 1 and not options.formula and options.predictors is None:
        options = replace(options, predictors=free)
    columns = [outcome, *predictors, *weights]
    share_decimal_mark(columns, options.decimal)
    options = replace(options, outcome=outcome.name, weights=weights[0].name if weights else None)
    return Table(columns), options


def _apart_from(own: Column, predictors: list[Column]) -> list[Column]:
    """known_x may be a whole table, which holds the outcome and the weights too."""
    others = [column for column in predictors if key_of(column.name) != key_of(own.name)]
    for column in predictors:
        if column not in others and not _same_cells(column, own):
            raise OptionError(
                f"Two different columns are headed {quote(own.name)}. Give each its own name."
            )
    return others


def _same_cells(first: Column, second: Column) -> bool:
    (codes, cells), (other_codes, other_cells) = first.distinct, second.distinct
    return cells == other_cells and np.array_equal(codes, other_codes)
