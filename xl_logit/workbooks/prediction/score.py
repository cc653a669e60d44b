"""The sheet Score: new rows are pasted beside the formulas that score them.

The workings find a row by its position and a column by its header, never by its address, so
pasting, cutting, sorting and deleting cannot break them.
"""

from collections.abc import Sequence
from operator import add
from typing import Any

import numpy as np
from openpyxl.utils import get_column_letter

from xl_logit.model.card import Card
from xl_logit.reading.cells import key_of, label_of
from xl_logit.workbooks.kit import ArrayFormula, Book, Formula, Page, Sheet, either, styles
from xl_logit.workbooks.kit.table import SheetColumn, SheetTable
from xl_logit.workbooks.labels import short, short_text, trimmed, trimmed_text, width_for
from xl_logit.workbooks.prediction import cases, scales
from xl_logit.workbooks.prediction.as_of import AsOfCell, as_of_column, days_formula, days_of
from xl_logit.workbooks.prediction.cautions import caution_columns
from xl_logit.workbooks.prediction.codes import Code, code_formula, code_of
from xl_logit.workbooks.prediction.model_cells import ModelCells
from xl_logit.workbooks.prediction.points import point_columns
from xl_logit.workbooks.sentences import live

MOST_ROWS = 1_000
SPARE_COLUMNS = 100
_PASTE_COLUMNS = 700  # With all of Excel's, LibreOffice takes half a minute to delete a column.
_MOST_CODES = 40_000
_PRINTED_ROWS, _PRINTED_COLUMNS = 25, 7
_WIDTHS = (12, 18, 44)
_POINTS_WIDTH = 9
_NOT_SCORED = "Not scored"
_LEFT_OUT = " Rows below the grey cells are left out."
_PASTED = styles.PLAIN.but(align="center")
_RESULT = styles.PLAIN.but(fill=styles.PALE_GREY, indent=1, align="left", shrink=True)
_POINTS = styles.COUNT.but(fill=styles.PALE_GREY, bold=True)
_CHANCE = styles.PERCENT.but(fill=styles.PALE_GREY)


def write_score(
    book: Book, model: ModelCells, new_rows: Sequence[Sequence[Any]], card: Card | None = None
) -> None:
    """`new_rows`, the first of them headers, are there when the sheet opens."""
    capacity = min(MOST_ROWS, _MOST_CODES // model.slots)
    page = book.page("Score", (_POINTS_WIDTH, *_WIDTHS) if card else _WIDTHS)
    page.sheet.worksheet.sheet_view.showGridLines = True
    page.title("Score new rows")
    as_of = AsOfCell.of(model)
    gap = page.left + page.columns
    corner = page.sheet.area(page.row + 2 + bool(as_of), gap + 1)
    page.text(
        f"Paste up to {capacity:,} rows, with their headers, at {corner.local}. "
        "Columns are found by header, in any order, and others are ignored.",
        styles.SUBTITLE,
    )
    if as_of:
        as_of.write(page)
    summary_row = page.row
    page.gap()
    _write_paste_area(page.sheet, corner.top, gap, new_rows)

    workings = Page(book.sheet("Scoring", hidden=True))
    headers, *rows = new_rows
    places, pasted = _find_columns(workings, model, headers)
    as_of_place = as_of.find(workings, pasted) if as_of else None
    rows += [()] * (capacity - len(rows))
    _count_cells(page.sheet, corner.top, gap, rows)
    scored = _score_rows(workings, model, places, rows, corner.top, as_of_place, card)
    results = _write_results(page, model, scored)
    summary = _summary(model, places, results)
    page.sheet.put(
        summary_row,
        page.left,
        summary,
        styles.CALLOUT,
        span=page.columns,
        lines=2,
        name="new_status",
    )
    _set_up_view(page.sheet, corner.top, gap, len(headers))


def _write_paste_area(sheet: Sheet, top: int, gap: int, new_rows: Sequence[Sequence[Any]]) -> None:
    """The named area starts at an empty column, which no cut and paste will move."""
    first, last = get_column_letter(gap), get_column_letter(gap + _PASTE_COLUMNS - 1)
    sheet.book.define("new_rows", f"Score!${first}:${last}")
    sheet.set_width(gap, 2)
    for column, header in enumerate(new_rows[0], start=gap + 1):
        labels = [label_of(row[column - gap - 1]) for row in new_rows]
        sheet.set_width(column, width_for(labels, 11, 32))
        sheet.put(top, column, header, _PASTED.but(bold=True).as_input())
        sheet.column_styles[column] = _PASTED
        sheet.fill(top + 1, column, tuple(row[column - gap - 1] for row in new_rows[1:]), _PASTED)
    sheet.book.define("new_header", sheet.area(top, 2))


def _count_cells(sheet: Sheet, header_row: int, gap: int, rows: Sequence[Sequence[Any]]) -> None:
    """Unseen in the gutter, where each count stays with its row: the row's filled cells."""
    own_row = sheet.area(header_row + 1, gap, 1, _PASTE_COLUMNS)
    counts = np.array([sum(cell is not None for cell in row) for row in rows])
    unseen = styles.PLAIN.but(format=";;;")
    sheet.fill(own_row.top, 1, Formula(f"COUNTA({own_row.local})", counts), unseen)
    sheet.book.define("new_cell_counts", sheet.area(1, 1, header_row + len(rows)))
    below = sheet.area(own_row.top + len(rows), own_row.left, 10, _PASTE_COLUMNS)
    sheet.book.define("new_overflow", below)


def _find_columns(
    workings: Page, model: ModelCells, headers: Sequence[Any]
) -> tuple[list[int], SheetTable]:
    """Each predictor's place in `new_rows`: the first column with its name, or 0 if none has.

    Also the table of the headers pasted.
    """
    width = model.slots + SPARE_COLUMNS
    texts = ["", *(trimmed(label_of(header)) for header in headers)]
    texts = (texts + [""] * width)[:width]
    read = trimmed_text("INDEX(new_rows,ROW(new_header),[@place])")
    columns = [
        SheetColumn("Place", np.arange(1, width + 1), key="place"),
        SheetColumn("Header", Formula(f'IFERROR({read},"")', tuple(texts)), key="header"),
        SheetColumn("Nearness", np.arange(width, 0, -1), key="nearness"),
    ]
    pasted = workings.table(columns, ruled=False)
    names = [trimmed(item.column.source) for item in model.predictors]
    # Only two predictors whose names differ in case alone make the case of a header matter.
    exact = len(set(map(key_of, names))) < len(set(names))
    same = "EXACT({},[@name])" if exact else "({}=[@name])"
    spell = str if exact else key_of
    spelt = list(map(spell, texts))
    places = [spelt.index(key) + 1 if key in spelt else 0 for key in map(spell, names)]
    nearest = f"MAX({same.format(pasted['header'])}*{pasted['nearness']})"
    place = f"MOD({width + 1}-{nearest},{width + 1})"
    own_names = Formula('INDEX(predictor_names,[@slot])&""', model.padded(names, ""))
    wanted = own_names if model.live else tuple(model.padded(names, None))
    found = [ArrayFormula(place, value) for value in model.padded(places, 1)]
    columns = [
        SheetColumn("Slot", np.arange(1, model.slots + 1), key="slot"),
        SheetColumn("Name", wanted, key="name", name="new_headers"),
        SheetColumn("Place", found, name="new_places"),
    ]
    workings.table(columns, ruled=False)
    return places, pasted


def _score_rows(
    workings: Page,
    model: ModelCells,
    places: Sequence[int],
    rows: Sequence[Sequence[Any]],
    top: int,
    as_of_place: int | None,
    card: Card | None,
) -> SheetTable:
    numbers = np.arange(1, len(rows) + 1)
    filled = [all(places) and any(cell is not None for cell in row) for row in rows]
    used = Formula(
        "IFERROR(AND(MIN(new_places)>0,INDEX(new_cell_counts,[@row])>0),FALSE)", tuple(filled)
    )
    as_of = [] if as_of_place is None else [as_of_column(as_of_place, rows, filled)]
    days = as_of[0].cells.value if as_of else [np.nan] * len(rows)
    empty: list[Code] = [1.0] * len(places)
    codes = [
        [
            days_of(item.column, row[at - 2], day)
            if item.column.counted_back
            else code_of(item.column, row[at - 2])
            for item, at in zip(model.predictors, places, strict=True)
        ]
        if is_filled
        else empty
        for row, is_filled, day in zip(rows, filled, days, strict=True)
    ]
    formulas = [
        days_formula(slot, cell, item.column)
        if item and item.column.counted_back
        else code_formula(model, slot, cell)
        for slot, item in enumerate(model.padded(model.predictors, None), start=1)
        for cell in [f"INDEX(new_rows,[@row],INDEX(new_places,{slot}))"]
    ]
    scored = cases.score_codes(model, formulas, codes, Formula("[@used]", filled))
    columns = [
        SheetColumn("Number", numbers, key="number"),
        SheetColumn("Row", Formula("ROW(new_header)+[@number]", top + numbers), key="row"),
        SheetColumn("Used", used, key="used"),
        *as_of,
        *scored.columns,
        *caution_columns(workings, model, codes, scored.log_odds),
        *(point_columns(model, card, codes, scored.log_odds) if card else ()),
    ]
    return workings.table(columns, ruled=False)


def _write_results(page: Page, model: ModelCells, scored: SheetTable) -> SheetTable:
    position = "ROW()-ROW(new_header)"
    log_odds = np.array([np.nan if value == "" else value for value in scored["log_odds"].values])
    problems = scored["problem"].values
    probability = scales.probability(f"INDEX({scored['log_odds']},{position})", log_odds)
    problem, caution = (f"INDEX({scored[key]},{position})" for key in ("problem", "caution"))
    unscored = Formula(
        f'IF(IFERROR({problem},"")="","","{_NOT_SCORED}")',
        [_NOT_SCORED if note else "" for note in problems],
    )
    decisions = cases.decision(model, "[@new_probabilities]", probability.value, unscored)
    either_note = tuple(map(add, problems, scored["caution"].values))
    notes = Formula(f'IFERROR({problem}&{caution},"")', either_note)
    columns = [
        SheetColumn("Probability", probability, _CHANCE, name="new_probabilities"),
        SheetColumn("Decision", decisions, _RESULT, name="new_decisions"),
        SheetColumn("Note", notes, _RESULT.but(size=10), name="new_notes"),
    ]
    if points := scored.columns.get("points"):
        shown = Formula(f'IFERROR(INDEX({points},{position}),"")', points.values, "")
        columns.insert(0, SheetColumn("Points", shown, _POINTS, name="new_points"))
    table = page.table(columns, ruled=False)
    chance = table.resolve("[@new_probabilities]")
    flagged = f"IF(ISNUMBER({chance}),{chance}>={model.threshold.text})"
    noted = table.resolve('[@new_notes]<>""')
    decided = table["new_probabilities"].through(table["new_decisions"])
    page.sheet.highlight(decided, flagged, styles.CALLOUT.but(bold=True, colour=styles.NAVY))
    page.sheet.highlight(decided, f'AND({noted},{chance}="")', styles.WARNING)
    page.sheet.highlight(table["new_notes"], noted, styles.WARNING)
    return table


def _summary(model: ModelCells, places: Sequence[int], results: SheetTable) -> Formula:
    """One or two sentences: what stops all scoring, or else the counts."""
    chances = np.asarray(results["new_probabilities"].values, float)
    flagged = f'SUMPRODUCT((new_probabilities<>"")*(new_probabilities>={model.threshold.text}))'
    noted = np.array(list(map(bool, results["new_notes"].values)))
    faulty, doubtful = (
        Formula(f'SUMPRODUCT((new_notes<>"")*(new_probabilities{sign}""))', (noted & rows).sum())
        for sign, rows in (("=", np.isnan(chances)), ("<>", np.isfinite(chances)))
    )
    with_notes = live(" Scored with a note: {rows:.0f}.", rows=doubtful)
    counts = live(
        "Rows scored: {scored:.0f}. At or above the threshold: {flagged:.0f}. "
        "Not scored: {faulty:.0f}.{doubtful}{overflow}",
        scored=Formula("COUNT(new_probabilities)", np.isfinite(chances).sum()),
        flagged=Formula(flagged, (chances >= model.threshold.value).sum()),
        faulty=faulty,
        doubtful=either(f"{doubtful.text}>0", doubtful.value > 0, with_notes, ""),
        overflow=either("COUNTA(new_overflow)>0", False, _LEFT_OUT, ""),
    )
    absent = None if all(places) else model.predictors[places.index(0)]
    header = short_text("INDEX(new_headers,MATCH(0,new_places,0))")
    name = Formula(header, short(absent.column.source) if absent else "")
    no_column = live("Nothing is scored, because no column has the header '{name}'.", name=name)
    return model.if_sound(either("MIN(new_places)=0", bool(absent), no_column, counts))


def _set_up_view(sheet: Sheet, header_row: int, gap: int, columns: int) -> None:
    sheet.freeze(header_row, gap)
    # Without a print area, every unused row of formulas would be printed.
    width = gap + min(max(columns, 4), _PRINTED_COLUMNS)
    print_only_the_corner(sheet, header_row + _PRINTED_ROWS, width)


def print_only_the_corner(sheet: Sheet, rows: int, columns: int) -> None:
    sheet.worksheet.print_area = sheet.area(1, 1, rows, columns).local
    sheet.worksheet.page_setup.fitToHeight = 1
    if (footer := sheet.worksheet.oddFooter) is not None:
        footer.center.text = "To print every row and column, clear the print area"
