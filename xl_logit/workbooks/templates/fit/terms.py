"""The model's terms: one for a number, one for each level but the first, then the interaction."""

from functools import partial

import numpy as np

from xl_logit.terms.term import INTERCEPT
from xl_logit.workbooks.kit import Page, SheetColumn, SheetTable
from xl_logit.workbooks.labels import trimmed_text
from xl_logit.workbooks.templates.fit.rows import term_values
from xl_logit.workbooks.templates.fit.workings import (
    CATEGORY,
    COLUMNS,
    OFF,
    TERMS,
    counter,
    each,
    facts,
    filled,
)

SIDES = ("first", "second")


def write_terms(page: Page) -> SheetTable:
    chosen = {f"fit_{side}_column": _column_named(f"interaction_{side}") for side in SIDES}
    facts(page, chosen, arrays=True)
    facts(
        page,
        {
            "fit_interacts": "AND(fit_first_column>0,fit_second_column>0,"
            "fit_first_column<>fit_second_column)",
            "fit_main_terms": f"INDEX(column_last_terms,{COLUMNS})",
            "fit_second_terms": "IF(fit_interacts,INDEX(column_terms,fit_second_column),0)",
            "fit_terms_needed": "fit_main_terms+"
            "IF(fit_interacts,INDEX(column_terms,fit_first_column)*fit_second_terms,0)",
            "fit_size": f"MIN({TERMS},fit_terms_needed)",
        },
    )
    name = f'{_part_name("first")}&IF([@term_second_columns]=0,"",":"&{_part_name("second")})'
    columns = [
        counter("term", TERMS),
        *(filled(key, text, TERMS) for key, text in _parts().items()),
        filled(
            "term_labels",
            f'IF([@term]=1,"{INTERCEPT.name}",IF([@term_first_columns]=0,"",{name}))',
            TERMS,
        ),
        each("term_means", partial(_moment, "SUM(row_used*{})/fit_rows_used", 0), TERMS),
        each(
            "deviation",
            partial(_moment, "SQRT(SUM(row_used*({}-[@term_means])^2)/fit_rows_used)", 1),
            TERMS,
            named=False,
        ),
        filled("term_spreads", "IF([@deviation]=0,1,[@deviation])", TERMS),
        SheetColumn("first", np.eye(TERMS, dtype=int)[0], name="term_is_intercept"),
    ]
    return page.table(columns)


def _column_named(cell: str) -> str:
    """The predictor in use that has this header, or 0."""
    same = f"(column_headers={trimmed_text(cell)})*(column_kinds<>{OFF})*(column_slots>0)"
    return f"IFERROR(MATCH(1,{same},0),0)"


def _parts() -> dict[str, str]:
    """Each term's column and level, twice. Column 0 is no part, and level 0 is a number."""
    product = "[@term_products]"

    def level(side: str, position: str) -> str:
        column = f"[@term_{side}_columns]"
        return f"IF({column}=0,0,IF(INDEX(column_kinds,{column})={CATEGORY},{position},0))"

    main_level = "[@term]+1-INDEX(column_last_terms,[@term_first_columns]-1)"
    return {
        "term_products": "IF([@term]>fit_size,0,MAX(0,[@term]-fit_main_terms))",
        "term_first_columns": "IF(OR([@term]=1,[@term]>fit_size),0,"
        f"IF({product}>0,fit_first_column,1+SUMPRODUCT(1*(column_last_terms<[@term]))))",
        "term_first_levels": level(
            "first", f"IF({product}>0,2+INT(({product}-1)/fit_second_terms),{main_level})"
        ),
        "term_second_columns": f"IF({product}>0,fit_second_column,0)",
        "term_second_levels": level("second", f"2+MOD({product}-1,fit_second_terms)"),
    }


def _part_name(side: str) -> str:
    column, level = f"[@term_{side}_columns]", f"[@term_{side}_levels]"
    label = f'"["&SUBSTITUTE(INDEX(fit_level_labels,{level},{column}),"]","]]")&"]"'
    return f'INDEX(column_headers,{column})&IF({level}=0,"",{label})'


def _moment(text: str, otherwise: int, _: int) -> str:
    moment = text.format(term_values("[@{}]".format, 1, "fit_height", "row_used"))
    return f"IF(OR([@term_first_columns]=0,fit_rows_to_fit=0),{otherwise},IFERROR({moment},1))"
