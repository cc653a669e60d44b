"""One line of a model on its three scales: log-odds, odds and probability."""

from typing import Any

import numpy as np
from scipy.special import expit

from xl_logit.arrays import Floats
from xl_logit.model.sweep import Scale
from xl_logit.workbooks.kit import Area, Formula, Page, SheetColumn, SheetTable, styles
from xl_logit.workbooks.sentences import NOTHING

HEADING = "The three scales as {name} changes"
LARGEST_LOG_ODDS = 350  # EXP overflows at 710, and two odds are divided
ROUNDING_NOISE = 1e-9
WIDTHS = (24, 10, 10, 8, 9.5, 10, 8, 12, 10, 8)
"""Of the table's ten columns. Two, four and four of them are about equally wide."""
_MAIN = styles.DECIMAL_3.but(bold=True)
_SECONDARY = styles.DECIMAL_3.but(colour=styles.GREY)


def capped(log_odds: str, values: Any) -> Formula:
    """Log-odds held within the range that EXP can take. Nothing that is shown changes."""
    limit = LARGEST_LOG_ODDS
    return Formula(f"MAX(-{limit},MIN({limit},{log_odds}))", np.clip(values, -limit, limit))


def probability(log_odds: str, values: Any) -> Formula:
    """The probability, or empty text where the log-odds are not a number."""
    safe = capped(log_odds, values)
    return Formula(f'IF(ISNUMBER({log_odds}),1/(1+EXP(-{safe.text})),"")', expit(safe.value), "")


def odds(log_odds: str, values: Any) -> Formula:
    """The odds, or empty text where the log-odds are not a number or are past any use."""
    usable = np.where(np.abs(values) <= LARGEST_LOG_ODDS, values, np.nan)
    inner = f'IF(ABS({log_odds})<={LARGEST_LOG_ODDS},EXP({log_odds}),"")'
    return Formula(f'IF(ISNUMBER({log_odds}),{inner},"")', np.exp(usable), "")


def write_scale_table(
    page: Page, values: SheetColumn, log_odds: Formula, *, probability_first: bool = False
) -> SheetTable:
    """Each scale with its difference from, and its ratio to, the row above.

    `log_odds` is filled down beside `values`, and gives empty text for a row not in use.
    """
    levels = np.asarray(log_odds.value, dtype=float)
    scales = (
        ("Log-odds", "log_odds", log_odds, ROUNDING_NOISE),
        ("Odds", "odds", odds("[@log_odds]", levels), 0),
        ("Probability", "p", probability("[@log_odds]", levels), 0),
    )
    columns = [values]
    for header, key, cells, zero in scales[:: -1 if probability_first else 1]:
        columns.append(SheetColumn(header, cells, _MAIN, key=key))
        columns += _changes(key, np.asarray(cells.value, dtype=float), zero)
    table = page.table(columns, ruled=False)
    figures = table["p" if probability_first else "log_odds"].through(table.body)
    reformat(page, figures, "ABS({0})>=1000", "0.0E+00")
    reformat(page, table["odds"], "{0}<0.001", "0.0E+00")
    band(page, table, "log_odds")
    return table


def reformat(page: Page, area: Area, condition: str, code: str) -> None:
    """Another number format where `condition` holds of a cell, which it calls `{0}`.

    A format with its own conditions, such as [>=1000], can lose the minus sign.
    """
    first = page.sheet.area(area.top, area.left).local
    test = f"IF(ISNUMBER({first}),{condition.format(first)},FALSE)"
    page.sheet.highlight(area, test, styles.PLAIN.but(format=code))


def tell_from_one(page: Page, ratios: Area) -> None:
    """More decimals for a ratio that would read 1.000, as many as its distance from 1 needs."""
    for places in (14, 11, 8, 5):
        near = f"AND({{0}}<>1,ABS({{0}}-1)<1E-{places - 2})"
        reformat(page, ratios, near, "0." + "0" * places)


def band(page: Page, table: SheetTable, key: str) -> None:
    """Shade every other row that is in use, so that the unused rows look like no table at all."""
    condition = table.resolve(f'AND([@{key}]<>"",MOD(ROW(),2)<>{table.body.top % 2})')
    page.sheet.shade(table.body, condition, styles.PALE_GREY)


def _changes(key: str, values: Floats, zero: float) -> list[SheetColumn]:
    """A ratio is undefined where the value above is within `zero` of 0."""
    now, before, scale = f"[@{key}]", f"[@{key}-1]", Scale(values)
    both, quotient = f"COUNT({now},{before})=2", f"{now}/{before}"
    if zero:
        quotient = f'IF(ABS({before})<={zero:G},"{NOTHING}",{quotient})'
    undefined = (np.abs(values[:-1]) <= zero) & ~np.isnan(values[1:])
    ratios = np.where(undefined, NOTHING, scale.ratios[1:].astype(object))
    changes = {
        "Difference": (f"{now}-{before}", scale.differences[1:]),
        "Ratio": (quotient, ratios),
    }
    return [
        SheetColumn(
            header,
            [None, *(Formula(f'IF({both},{text},"")', value, "") for value in results)],
            _SECONDARY,
        )
        for header, (text, results) in changes.items()
    ]
