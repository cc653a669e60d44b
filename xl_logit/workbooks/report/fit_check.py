"""A live check that the rows and coefficients in a report are still those of the fit."""

from dataclasses import replace

import numpy as np

from xl_logit.workbooks.kit import (
    Area,
    ArrayFormula,
    Formula,
    Page,
    SheetColumn,
    Styled,
    either,
    styles,
)
from xl_logit.workbooks.kit.definitions import Definitions
from xl_logit.workbooks.report.rows import DataCells, ReportRows

_IS_CURRENT = "fit_is_current"
TABLE_SUMS = "sums_checked"
_EDITED = (
    "The data or the coefficients have been edited, so some figures are out of date. "
    "Refit: run xl-logit report again."
)
NOTICE = either(_IS_CURRENT, True, "", _EDITED)
_TOLERANCE = 1e-10
_ROW_LIKELIHOOD = "actual*log_odds-(log_odds+ABS(log_odds))/2-LN(1+EXP(-ABS(log_odds)))"


def write_verdict(page: Page) -> None:
    fine = "The coefficients still fit the data: nothing has been edited since the fit."
    stale = "Something has been edited. Correct the source file, then run xl-logit report again."
    verdict = page.text(either(_IS_CURRENT, True, fine, stale), styles.CALLOUT)
    page.sheet.highlight(verdict, f"NOT({_IS_CURRENT})", styles.WARNING.but(bold=True))


def write_fit_check(page: Page, data: DataCells | None, workings: Page, label_span: int) -> None:
    page.heading("Has anything been edited?")
    checks = _checks(data.rows, data) if data else _without_rows(page.sheet.book)
    counts = (data and check.value >= 0 for check in checks.values())
    looks = [styles.COUNT if count else styles.DECIMAL_3 for count in counts]
    if isinstance(sums := page.sheet.book.names.get(TABLE_SUMS), Area):
        for row, what in enumerate(("coefficients", "figures on Tables")):
            checks[f"Sum of the {what}"] = Formula(str(sums[row]), sums.values[row])
            looks.append(styles.DECIMAL_3)
    now = [
        Styled(check, look.but(shrink=True))
        for check, look in zip(checks.values(), looks, strict=True)
    ]
    then = [
        Styled(cell.content.value, look.as_fixed().but(shrink=True))
        for cell, look in zip(now, looks, strict=True)
    ]
    same = f'IF(ABS([@now]-[@fitted])<={_TOLERANCE:G}*(1+ABS([@fitted])),"Yes","No")'
    columns = [
        SheetColumn("", list(checks), styles.TEXT, span=label_span),
        SheetColumn("When fitted", then, key="fitted"),
        SheetColumn("Now", now, key="now"),
        SheetColumn("Same?", Formula(f'IFERROR({same},"No")', ["Yes"] * len(checks)), key="same"),
    ]
    table = page.table(columns)
    current = Formula(f'SUMPRODUCT(1*({table["same"]}="Yes"))={len(checks)}', True)
    workings.sheet.put(workings.row, workings.left, current, name=_IS_CURRENT)


def _without_rows(book: Definitions) -> dict[str, Formula]:
    cells = book.names["coefficients"]
    size = float(np.abs(cells.values).sum()) if isinstance(cells, Area) else 0
    return {"Sum of the coefficients, without signs": ArrayFormula(f"SUM(ABS({cells}))", size)}


def _checks(rows: ReportRows, data: DataCells) -> dict[str, Formula]:
    weights = np.ones(len(rows)) if rows.weights is None else rows.weights
    weight = "" if rows.weights is None else "weight,"
    likelihoods = weights * (rows.actual * rows.log_odds - np.logaddexp(0, rows.log_odds))
    outcome = data.categories[0].cells
    letter = outcome.local.partition(":")[0].rstrip("0123456789")
    checks = {
        "Rows on Data": Formula(f"COUNTA({outcome.sheet}!${letter}:${letter})-1", len(rows)),
        "Events": Formula(f"SUMPRODUCT({weight}actual)", weights @ rows.actual),
        "Labels at their reference level (shows up a mistyped label)": _references(data),
    }
    groups = (
        {"": ("", slice(None))}
        if rows.held_out is None
        else {
            " of the fitted rows": ("1-held_out,", ~rows.held_out),
            " of the held-out rows": ("held_out,", rows.held_out),
        }
    )
    for which, (factor, chosen) in groups.items():
        text = f"SUMPRODUCT({weight}{factor}{_ROW_LIKELIHOOD})"
        checks[f"Log-likelihood{which}"] = ArrayFormula(text, likelihoods[chosen].sum())
    return checks


def _references(data: DataCells) -> Formula:
    """A mistyped label scores as the reference level, so the likelihood alone could miss it."""
    counts = [
        ArrayFormula(
            f'SUM(1*EXACT({item.cells}&"",{item.levels[0]}&""))', np.count_nonzero(item.codes == 0)
        )
        for item in data.categories
    ]
    levels = replace(data.workings, row=data.workings.row + 1)
    area = levels.table([SheetColumn("At the first level", counts, key="counts")])["counts"]
    return Formula(f"SUM({area})", sum(area.values))
