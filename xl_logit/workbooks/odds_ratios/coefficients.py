"""The table of terms: each coefficient, its test, and its odds ratio for one unit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_logit.explain.figures import confidence_text
from xl_logit.explain.notes import short_term_note
from xl_logit.model.estimates import TermEstimate
from xl_logit.stats.distributions import two_sided_p
from xl_logit.workbooks.kit import Area, Formula, Page, SheetColumn, Styled, styles
from xl_logit.workbooks.prediction import scales

_FIGURE = styles.DECIMAL_4.but(shrink=True)
_RATIO = styles.RATIO.but(shrink=True)
_NOTE = styles.NOTE.but(size=9, indent=1)


@dataclass(frozen=True)
class LiveTerms:
    """Formulas for a row of the table, in which `{0}` is its position, and how many rows it has."""

    rows: int
    name: str
    coefficient: str
    std_error: str
    note: str


def write_coefficients(
    page: Page,
    terms: Sequence[TermEstimate],
    z: Formula,
    *,
    fitted_confidence: float = 0.95,
    live: LiveTerms | None = None,
    term_span: int = 1,
) -> Area:
    """Returns the coefficients' cells. Wald limits lie `z` standard errors either side."""

    def cells(key: str, values: list[Any], spare: Any) -> list[Any]:
        if live is None:
            return values
        padded = enumerate([*values, *[spare] * (live.rows - len(values))], start=1)
        return [Formula(getattr(live, key).format(row), value, "") for row, value in padded]

    estimates = [term.estimate for term in terms]
    spare = [np.nan] * (live.rows - len(terms) if live else 0)
    values = np.array([*(estimate.value for estimate in estimates), *spare])
    errors = np.array([*(estimate.std_error for estimate in estimates), *spare])
    fixed = _FIGURE if live else _FIGURE.as_fixed()
    names = cells("name", [term.term.name for term in terms], "")
    coefficients = cells("coefficient", values[: len(terms)].tolist(), "")
    std_errors = cells("std_error", errors[: len(terms)].tolist(), "")
    columns = [
        SheetColumn("Term", names, styles.TEXT, name="term_names", span=term_span),
        SheetColumn("Coefficient", coefficients, fixed, name="coefficients"),
        SheetColumn("Standard error", std_errors, fixed, name="std_errors"),
        *_wald_columns(terms, values, errors, z),
        *_profile_columns(terms, fitted_confidence),
    ]
    rest = page.columns - sum(column.span for column in columns)
    notes = cells("note", list(map(short_term_note, terms)), "")
    columns.append(SheetColumn("Note", notes, _NOTE, name="term_notes", span=rest))
    table = page.table(columns, ruled=not live)
    figures = table["coefficients"].through(table["std_errors"])
    scales.reformat(page, figures, "OR(ABS({0})>=1E+5,AND({0}<>0,ABS({0})<0.001))", "0.00E+00")
    ratios = table["term_ratios"].through(table.columns.get("profile_upper", table["term_highs"]))
    scales.tell_from_one(page, ratios)
    if live:
        scales.band(page, table, "term_names")
    return table["coefficients"]


def _wald_columns(
    terms: Sequence[TermEstimate], values: Any, errors: Any, z: Formula
) -> list[SheetColumn]:
    def estimated(text: str, results: Any) -> Formula:
        shown = np.where(np.isnan(errors), np.nan, results)
        return Formula(f'IF(ISNUMBER([@std_errors]),{text},"")', shown, "")

    def ratio(text: str, logarithms: Any) -> Formula:
        safe = scales.capped(text, logarithms)
        return estimated(f"EXP({safe.text})", np.exp(safe.value))

    scores = values / errors
    p = estimated("2*NORMSDIST(-ABS([@z]))", list(map(two_sided_p, scores)))
    p_values: list[Any] = [Formula(p.text, value, "") for value in p.value]
    for row, term in enumerate(terms):
        if term.estimate.separated:
            p_values[row] = Styled(term.estimate.p_value, styles.P_VALUE.as_fixed())
    margin = f"{z.text}*[@std_errors]"
    low = ratio(f"[@coefficients]-{margin}", values - z.value * errors)
    high = ratio(f"[@coefficients]+{margin}", values + z.value * errors)
    return [
        SheetColumn(
            "z", estimated("[@coefficients]/[@std_errors]", scores), styles.DECIMAL_2, key="z"
        ),
        SheetColumn("p-value", p_values, styles.P_VALUE, name="p_values"),
        SheetColumn(
            "Odds ratio a unit", ratio("[@coefficients]", values), _RATIO, name="term_ratios"
        ),
        SheetColumn("Wald\nlower", low, _RATIO, name="term_lows"),
        SheetColumn("Wald\nupper", high, _RATIO, name="term_highs"),
    ]


def _profile_columns(terms: Sequence[TermEstimate], confidence: float) -> list[SheetColumn]:
    profiled = [term.estimate if term.estimate.intervals == "profile" else None for term in terms]
    if not any(profiled):
        return []
    level = confidence_text(confidence)
    lows = [estimate and estimate.odds_ratio_low for estimate in profiled]
    highs = [estimate and estimate.odds_ratio_high for estimate in profiled]
    return [
        SheetColumn(f"Profile {side}, fixed {level}", limits, _RATIO.as_fixed(), f"profile_{side}")
        for side, limits in (("lower", lows), ("upper", highs))
    ]
