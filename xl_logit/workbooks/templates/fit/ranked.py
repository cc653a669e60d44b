"""The sheet Ranked: the rows with the highest probabilities, and the main reason for each."""

from typing import Any

import numpy as np

from xl_logit.workbooks.kit import Between, Book, Formula, OneOf, Page, SheetColumn, styles
from xl_logit.workbooks.labels import short_text
from xl_logit.workbooks.prediction import scales
from xl_logit.workbooks.prediction.model_cells import ModelCells
from xl_logit.workbooks.sentences import live, plain_text
from xl_logit.workbooks.templates.fit.cells import as_label
from xl_logit.workbooks.templates.fit.rows import KEY_ROWS, chance
from xl_logit.workbooks.templates.fit.sizes import COLUMNS
from xl_logit.workbooks.templates.fit.twin import Twin
from xl_logit.workbooks.templates.workings import OverArrays, facts, matrix, only_if, table

LISTED = 200
ORDERS = ("No outcome yet first", "All rows", "Without the event")
NO_OUTCOME = "None yet"
_PLACE = "ROW()-ROW(list_header)"
_TEXT = styles.TEXT.but(wrap=False, shrink=True, indent=1)


def write_ranked(book: Book, workings: Page, model: ModelCells, twin: Twin) -> None:
    page = book.page("Ranked", (8, 11, 24, 12, 16, 48, 34), landscape=False)
    waiting = twin.table[twin.findings.outcome.column].isna().to_numpy()
    about = live(
        "The rows of Data with the highest chance of {event}. With no outcome yet: {waiting:.0f}. "
        "A reason is an association, and may not be a cause.",
        event=model.event,
        waiting=Formula("fit_rows-fit_known", waiting.sum()),
    )
    page.title("Whom to call first", model.if_sound(about))
    left = styles.COUNT.but(align="left", indent=1)
    page.field(
        "Rows to list", ORDERS[0], _TEXT, name="list_order", rule=OneOf(ORDERS), label_span=2
    )
    first = Between(1, whole=True)
    note = f"The list has {LISTED} rows. Type {LISTED + 1} for the next."
    page.field("From rank", 1, left, name="list_from", rule=first, label_span=2, note=note)
    page.gap(6)
    page.sheet.freeze(page.row)
    _find_rows(workings)

    chances = twin.findings.scores.probability
    rows = np.lexsort((-chances.round(8), ~waiting))[:LISTED]
    ids = twin.id_column

    def shown(text: str, values: Any) -> Formula:
        formula = f'IF(AND(fit_ok,INDEX(ranked_keys,[@place])>0),{text},"")'.replace(
            "[@place]", _PLACE
        )
        return Formula(formula, [*values, *[""] * (LISTED - len(rows))], "")

    def listed(name: str, values: Any) -> Formula:
        return shown(f"INDEX(ranked_{name},[@place])", values)

    outcomes = twin.table[twin.findings.outcome.column].to_numpy()[rows]
    heading = Formula(
        'IF(fit_ok*fit_id_column=0,"ID",INDEX(column_labels,fit_id_column))', ids or "ID"
    )
    columns = [
        SheetColumn("Rank", listed("ranks", range(1, len(rows) + 1)), styles.COUNT, key="rank"),
        SheetColumn(
            "Data row", shown("INDEX(ranked_places,[@place])+1", rows + 2), name="list_rows"
        ),
        SheetColumn(
            heading,
            listed("ids", twin.table[ids].to_numpy()[rows] if ids else [""] * len(rows)),
            _TEXT,
            name="list_ids",
        ),
        SheetColumn(
            "Probability",
            listed("chances", chances[rows]),
            styles.PERCENT.but(bold=True),
            name="list_probabilities",
        ),
        SheetColumn(
            "Outcome",
            listed("outcomes", np.where(waiting[rows], NO_OUTCOME, outcomes.astype(str))),
            _TEXT,
            name="list_outcomes",
        ),
        SheetColumn(
            "Main reason", listed("reasons", map(twin.reason, rows)), _TEXT, name="list_reasons"
        ),
        SheetColumn(
            "Note", listed("notes", [""] * len(rows)), _TEXT.but(size=10), name="list_notes"
        ),
    ]
    book.define("list_header", page.sheet.area(page.row, page.left))
    scales.band(page, page.table(columns, ruled=False), "rank")


def _find_rows(page: Page) -> None:
    choice = "+".join(
        f'{at}*(list_order="{order}")' for at, order in enumerate(ORDERS[1:], start=1)
    )
    facts(page, {"list_choice": f"1+{choice}"})
    table(page, "place", LISTED, {"ranked_ranks": "[@place]+MAX(0,INT(SUM(list_from))-1)"})
    keys = "IFERROR(LARGE(row_key,ranked_ranks),0)"
    matrix(page, "ranked_keys", f"IF(fit_ok,{keys},0)", LISTED)
    # A category has no room for a new level unless some of its levels were pooled.
    closed = "TRANSPOSE(column_is_used*column_is_category*(column_levels=column_kept_levels))"
    matrix(page, "fit_closed_columns", closed, 1, COLUMNS)
    place, slot = "[@ranked_places]", "[@ranked_slots]"
    row = f"INDEX(fit_cells,{place},0)"
    known = f"SUM(fit_closed_columns*(common_tallies>0)*(common_labels={as_label(row)}))"
    pushes = f"MMULT(INDEX(fit_terms_by_row,{place},0)-TRANSPOSE(term_centres),fit_pushes)"
    cell = f"INDEX(fit_cells,{place},INDEX(slot_columns,{slot}))"
    value = f"IF(ISNUMBER({cell}),{plain_text(cell, 0).text},{short_text(as_label(cell))})"
    identity = f"INDEX(fit_cells,{place},fit_id_column)"
    blank = f'IF(INDEX(row_gaps,{place})>0,"Has a blank","")'
    note = f'IF({known}<SUM(fit_closed_columns),"Has a new level or a blank",{blank})'
    formulas = {
        "ranked_places": f"{KEY_ROWS}-MOD([@ranked_keys],{KEY_ROWS})",
        "ranked_chances": chance(f"INDEX(row_log_odds,{place})"),
        "ranked_ids": f'IF(fit_id_column=0,"",IFERROR(IF({identity}="","",{identity}),""))',
        "ranked_outcomes": f'IF(INDEX(row_known,{place})=0,"{NO_OUTCOME}",'
        f"IF(INDEX(row_event,{place})=1,fit_event_label,fit_other_label))",
        "ranked_slots": OverArrays(f"IF(MAX({pushes})>0,MATCH(MAX({pushes}),{pushes},0),0)"),
        "ranked_reasons": f'IF({slot}=0,"",INDEX(slot_names,{slot})&" = "&{value})',
        "ranked_notes": OverArrays(f'IF(INDEX(row_used,{place})=1,"",{note})'),
    }
    table(page, "place", LISTED, only_if("[@ranked_keys]>0", formulas))
