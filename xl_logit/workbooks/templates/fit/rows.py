"""The hidden sheet Rows: each pasted row cleaned, encoded and scored, in the row it has on Data."""

from collections.abc import Callable
from functools import partial

from xl_logit.limits import EXCEL_ROWS
from xl_logit.reading.cells import MISSING_WORDS
from xl_logit.workbooks.kit import Area, Page, Sheet, SheetTable
from xl_logit.workbooks.labels import is_one_of, trimmed_text
from xl_logit.workbooks.prediction.codes import number_in
from xl_logit.workbooks.templates.fit.workings import COLUMNS, OFF, TERMS, facts
from xl_logit.workbooks.templates.tiers import MOST_ROWS, TIERS, Tier, corner, put_tiers

ERROR = "#ERROR!"
"""Stands for any error cell but #N/A, which is a missing value."""


def is_missing_word(cells: str) -> str:
    return is_one_of(cells, ["", *sorted(MISSING_WORDS)])


def _pasted(first_row: int, last_row: int | str, first_column: int, last_column: int) -> str:
    return f"INDEX(pasted,{first_row},{first_column}):INDEX(pasted,{last_row},{last_column})"


def measure_data(page: Page) -> None:
    """Data is reached only by position in the whole sheet, which no deletion or move disturbs."""
    page.sheet.book.define("pasted", f"Data!$1:${EXCEL_ROWS}")
    ends = {}
    for tier in TIERS:
        cells = _pasted(tier.first + 1, tier.last + 1, 1, COLUMNS)
        last = f"MAX((1-ISBLANK({cells}))*(ROW({cells})-1))"
        ends[f"fit_end_of_tier_{tier.number}"] = f"IF(COUNTA({cells})=0,0,{last})"
    facts(page, ends, arrays=True)
    facts(
        page,
        {
            "fit_height": f"MAX(2,{','.join(ends)})",
            "fit_cells_below": f"COUNTA({_pasted(MOST_ROWS + 2, 'ROWS(pasted)', 1, COLUMNS)})",
            "fit_cells_beside": f"COUNTA(pasted)-COUNTA({_pasted(1, 'ROWS(pasted)', 1, COLUMNS)})",
        },
    )


def write_rows(sheet: Sheet, terms: SheetTable) -> tuple[Area, Area]:
    """Returns the columns of actual outcomes and probabilities, empty text in unused rows."""
    book = sheet.book
    cleaned = [
        put_tiers(sheet, column, f"Column {column}", "fit_height", partial(_cleaned, column), '""')
        for column in range(1, COLUMNS + 1)
    ]
    cells = cleaned[0].through(cleaned[-1])
    book.define("fit_cells", cells)
    for column, area in enumerate(cleaned, start=1):
        book.define(f"column_{column}", corner(area, "fit_height"))

    def add(place: int, name: str, formula: "partial[str]", idle: str = "0") -> Area:
        area = put_tiers(sheet, COLUMNS + place, name, "fit_height", formula, idle)
        book.define(name, corner(area, "fit_height"))
        return area

    add(1, "row_filled", partial(_filled, cells))
    used = add(2, "row_used", partial(_used, cells))
    sign = add(3, "row_sign", partial(_sign, cleaned[0], used))
    formulas = {term: partial(_design, terms, term, used, sign) for term in range(1, TERMS + 1)}
    encoded = [
        put_tiers(sheet, COLUMNS + 5 + term, f"Term {term}", "fit_rows_to_fit", formula, "0")
        for term, formula in formulas.items()
    ]
    design = encoded[0].through(encoded[-1])
    book.define("fit_design", corner(design, "fit_height", "fit_size"))
    actual = add(4, "row_actual", partial(_actual, sign), '""')
    return actual, add(5, "row_probability", partial(_probability, design, sign), '""')


def _cleaned(column: int, tier: Tier) -> str:
    """A number, trimmed text, or empty text for a blank."""
    cells = _pasted(tier.first + 1, tier.last + 1, column, column)
    text = trimmed_text(cells)
    label = f'IF({is_missing_word(text)},"",{text})' if column == 1 else text
    read = f"IF(ISNUMBER({cells}),{cells},IFERROR({number_in(text)},{label}))"
    guarded = f'IFERROR({read},IF(ISNA({cells}),"","{ERROR}"))'
    return f'IF(COUNTA({cells})=0,"",IF(COUNT({cells})={len(tier)},{cells},{guarded}))'


def _filled(cells: Area, tier: Tier) -> str:
    return f'1*(MMULT(1*({tier.of(cells).local}<>""),column_ones)>0)'


def _used(cells: Area, tier: Tier) -> str:
    """1 where no column in use lacks a value. Among numbers, any text left here means missing."""
    block = tier.of(cells).local
    present = f'ISNUMBER({block})+TRANSPOSE(column_words>0)*({block}<>"")'
    return f"1*(MMULT(1*({present}=0),1*(column_kinds<>{OFF}))=0)"


def _sign(outcome: Area, used: Area, tier: Tier) -> str:
    """1 for an event, -1 for a non-event and 0 for a row that is not used."""
    return f"{tier.of(used).local}*(2*({tier.of(outcome).local}=fit_event)-1)"


def term_values(cell: Callable[[str], str], first: int | str, last: int | str, used: str) -> str:
    """A term's values in some rows: the product of one or two numbers or 0/1 indicators.

    `cell` gives the address of the term's cell in a column of the table of terms.
    """

    def part(side: str) -> str:
        column, level = cell(f"term_{side}_columns"), cell(f"term_{side}_levels")
        cells = f"INDEX(fit_cells,{first},{column}):INDEX(fit_cells,{last},{column})"
        indicator = f"1*({cells}=INDEX(fit_level_values,{level},{column}))"
        return f"IF({level}>0,{indicator},IF({used}=1,{cells},0))"

    return f"{part('first')}*IF({cell('term_second_columns')}=0,1,{part('second')})"


def _design(terms: SheetTable, term: int, used: Area, sign: Area, tier: Tier) -> str:
    """The standardised term times the row's sign, which folds the outcome into the design."""
    signs = tier.of(sign).local
    if term == 1:
        return signs

    def cell(key: str) -> str:
        return str(terms[key][term - 1])

    values = term_values(cell, tier.first, tier.last, tier.of(used).local)
    standardised = f"({values}-{cell('term_means')})/{cell('term_spreads')}"
    return f"IF({term}>fit_size,0,{signs}*{standardised})"


def _actual(sign: Area, tier: Tier) -> str:
    signs = tier.of(sign).local
    return f'IF(fit_ok,IF({signs}=0,"",({signs}+1)/2),"")'


def _probability(design: Area, sign: Area, tier: Tier) -> str:
    signs = tier.of(sign).local
    log_odds = f"{signs}*MMULT({corner(tier.of(design), len(tier), 'fit_size')},fit_solution)"
    # EXP overflows only where the probability is 0 to 300 places.
    return f'IF(fit_ok,IF({signs}=0,"",IFERROR(1/(1+EXP(-{log_odds})),0)),"")'
