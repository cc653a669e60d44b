"""Reads the model and the inputs back from a report, whichever program saved it last."""

import math
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.utils import range_boundaries

from xl_logit.errors import DataError, LogitError, OptionError
from xl_logit.limits import MAX_TERMS_LISTED
from xl_logit.model.card import Card
from xl_logit.model.stored import SHEET, StoredModel
from xl_logit.reading.cells import label_of
from xl_logit.reading.column import Column
from xl_logit.reading.sheet_files import check_unpacked_size
from xl_logit.reading.sources import is_workbook
from xl_logit.wording import quote
from xl_logit.workbooks.evaluation.judged_rows import COSTS_GIVEN
from xl_logit.workbooks.prediction.lookups import INTERCEPT_NAME
from xl_logit.workbooks.report.saved_tables import check_tables
from xl_logit.workbooks.report.scaling import CARD_POINTS, SCALING_CELLS

_MOST_CELLS = 2_000
_INPUTS = ("threshold", "cost_fp", "cost_fn", "capacity", "success_rate", "contact_cost")
_VALUE = "case_value"


def read_report(path: Path) -> tuple[StoredModel, dict[str, Any]]:
    """The stored model, and by option the inputs that are filled in. Stray text reads as NaN."""
    refusal = DataError(
        f"'{path.name}' is damaged, or is not a report with a model in it. Give the .xlsx file "
        "that `xl-logit report` wrote, and then the new data."
    )
    if not is_workbook(path):
        raise refusal
    try:
        check_unpacked_size(path, apart_from=("xl/worksheets/",))
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About features of the file that are not read.
            workbook = load_workbook(file, read_only=True, keep_links=False)
            rows = workbook[SHEET].iter_rows(max_row=_MOST_CELLS, max_col=1, values_only=True)
            model = StoredModel.from_cells([row[0] for row in rows])
            names = (*_INPUTS, _VALUE, *SCALING_CELLS.values(), "coefficients")
            found = {name: _cells(workbook, name) for name in names}
            points = _cells(workbook, CARD_POINTS) if model.scaling else []
            if follows := any(COSTS_GIVEN in str(cell) for cell in found["threshold"]):
                del found["threshold"]
            has_formulas = any(str(cell)[:1] == "=" for cells in found.values() for cell in cells)
            if has_formulas or INTERCEPT_NAME in workbook.defined_names:
                workbook = load_workbook(file, read_only=True, data_only=True, keep_links=False)
                found = {name: _cells(workbook, name) for name in found}
            _check_not_edited(path, model, found.pop("coefficients"))
            check_tables(path, model.equation, workbook)
    except (LogitError, MemoryError):
        raise
    except Exception as error:  # A damaged file can make openpyxl raise nearly anything.
        raise refusal from error
    model = _rescaled(path, model, found)
    if model.card:
        _check_points(path, model.card, points)
    typed = {name: cells[0] for name, cells in found.items() if cells and label_of(cells[0])}
    inputs: dict[str, Any] = {name: _number(typed[name]) for name in _INPUTS if name in typed}
    if _VALUE in typed:
        inputs["value"] = typed[_VALUE]
    return model, inputs if follows else {"threshold": math.nan} | inputs


def _rescaled(path: Path, model: StoredModel, found: dict[str, list[Any]]) -> StoredModel:
    """With the scaling on the sheet Scorecard, unless that has been deleted."""
    if model.scaling is None:
        return model
    typed = {option: found[name][0] for option, name in SCALING_CELLS.items() if found[name]}
    numbers: dict[str, Any] = {
        option: quote(label_of(cell)) if math.isnan(number := _number(cell)) else number
        for option, cell in typed.items()
    }
    try:
        return replace(model, scaling=replace(model.scaling, **numbers))
    except OptionError as error:
        raise DataError(f"{error} Correct it on the sheet Scorecard of '{path.name}'.") from error


def _check_points(path: Path, card: Card, column: list[Any]) -> None:
    """The sheet Score adds up the points that the card shows, even those typed over."""
    shown = [cell for cell in column if not isinstance(cell, str | None) or str(cell)[:1] == "="]
    bands = [
        (f"{each.name}: {band.label}", points)
        for each in card.widest_first
        for band, points in zip(each.bands, card.points[each.name], strict=True)
    ]
    for (band, points), cell in zip(bands, shown, strict=True) if len(bands) == len(shown) else ():
        if not isinstance(cell, str) and cell != points:
            raise DataError(
                f"The points of {quote(band)} in '{path.name}' have been changed to "
                f"{label_of(cell)}, so its sheets no longer score as the model does. Put back "
                f"{points}, or use the report's sheet Score to score with your figure."
            )


def _cells(workbook: Workbook, defined: str) -> list[Any]:
    """The first column of a defined name, or nothing if the name is gone."""
    name = workbook.defined_names.get(defined)
    for sheet, address in name.destinations if name and "#REF" not in name.attr_text else ():
        left, top, _, bottom = range_boundaries(address.replace("$", ""))
        bottom = min(bottom or 0, (top or 0) + MAX_TERMS_LISTED)
        return [row[0] for row in workbook[sheet].iter_rows(top, bottom, left, left, True)]
    return []


def _number(cell: Any) -> float:
    return float(Column("cell", [cell], settle_mark=lambda _: ".").readable_numbers[0][0])


def _check_not_edited(path: Path, model: StoredModel, shown: list[Any]) -> None:
    """The report's sheets score with the coefficients that they show."""
    equation = model.equation
    if len(shown) != len(equation.terms):
        return
    for term, fitted, cell in zip(equation.terms, equation.coefficients, shown, strict=True):
        if not math.isclose(_number(cell or 0), fitted, rel_tol=1e-9):
            raise DataError(
                f"The coefficient of {quote(term.name)} in '{path.name}' has been changed to "
                f"{quote(label_of(cell))}, so its sheets no longer score as the model does. Put "
                f"back {fitted:.15g}, or use the report's sheet Score to score with your figure."
            )
