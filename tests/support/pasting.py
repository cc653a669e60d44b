"""Rows to paste into fit.xlsx, and what to expect of it then."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tests.support.needs import ROOT
from xl_logit.model.estimates import Role
from xl_logit.workbooks.labels import trimmed
from xl_logit.workbooks.templates.fit.pasted import with_levels_as_seen

FIT = ROOT / "workbook_templates" / "fit.xlsx"
WORKINGS = ["Rows", "Columns", "Levels", "Fitting", "Ranking"]
"""Sheets that are too large to read after each edit, and are searched only for errors."""


def rows_of(table, outcome):
    """The headers and rows of a DataFrame, the outcome first and None for a blank."""
    ordered = table[[outcome, *table.columns.drop(outcome)]].astype(object)
    return [list(ordered.columns), *ordered.where(ordered.notna(), None).to_numpy().tolist()]


def table_of(rows):
    return pd.DataFrame(rows[1:], columns=rows[0], dtype=object).dropna(how="all")


def simulated(rows, numbers=2, categories=(), *, intercept=-0.5, seed=1):
    """Columns x1, x2... then g1, g2..., whose counts of levels are `categories`."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, numbers)).round(2)
    codes = [random.integers(levels, size=rows) for levels in categories]
    log_odds = (
        intercept + values @ np.linspace(0.8, -0.5, numbers) + 0.3 * sum(c % 2 for c in codes)
    )
    outcome = (random.random(rows) < expit(log_odds)).astype(int)
    labels = [[f"level {code}" for code in column] for column in codes]
    headers = ["y", *(f"x{at + 1}" for at in range(numbers))]
    headers += [f"g{at + 1}" for at in range(len(codes))]
    return [headers, *map(list, zip(outcome.tolist(), *values.T.tolist(), *labels, strict=True))]


def with_column(rows, header, cell):
    """`cell` makes a row's new cell from its position, counted from 0, and the row."""
    return [[*rows[0], header], *([*row, cell(at, row)] for at, row in enumerate(rows[1:]))]


def with_cells(rows, cells):
    """`cells` maps a sheet's row and column, counted from 1, to what is typed there."""
    changed = [list(row) for row in rows]
    for (row, column), cell in cells.items():
        changed[row - 1][column - 1] = cell
    return changed


def used(cells, name):
    return [value for value in cells[name] if value != ""]


def assert_matches(cells, model):
    model = with_levels_as_seen(model)
    terms = [term for term in model.estimates if term.role is not Role.REFERENCE]
    estimates = [term.estimate for term in terms if term.role is Role.ESTIMATED]
    assert cells["status"] == "OK"
    assert (cells["rows_used"], cells["rows_dropped"]) == (model.n, model.rows_dropped)
    assert used(cells, "term_names") == [trimmed(term.term.name) for term in terms]
    close = {"rel": 1e-7, "abs": 0}
    assert used(cells, "coefficients") == pytest.approx([t.estimate.value for t in terms], **close)
    assert used(cells, "std_errors") == pytest.approx([e.std_error for e in estimates], **close)
    assert used(cells, "p_values") == pytest.approx([e.p_value for e in estimates], abs=1e-7)
    assert cells["log_likelihood"] == pytest.approx(model.log_likelihood, rel=1e-10)
    flagged, actual = model.probability >= 0.5, model.dataset.cases.actual
    counts = [cells[f"{a}_{b}"] for a in ("true", "false") for b in ("positives", "negatives")]
    wanted = [flagged & actual, ~flagged & ~actual, flagged & ~actual, ~flagged & actual]
    assert counts == [rows.sum() for rows in wanted]
    assert cells["model_auc"] == pytest.approx(model.auc, abs=1e-12 if model.n <= 1000 else 1e-5)
