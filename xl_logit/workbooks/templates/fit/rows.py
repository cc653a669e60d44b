"""The hidden sheet Rows: each pasted row's outcome, terms and score, in the row it has on Data."""

from collections.abc import Callable
from functools import partial

from xl_logit.reading.cells import PLACEHOLDERS
from xl_logit.workbooks.kit import Area, Sheet, SheetTable
from xl_logit.workbooks.labels import is_one_of
from xl_logit.workbooks.prediction.codes import number_in
from xl_logit.workbooks.templates.data_sheet import pasted
from xl_logit.workbooks.templates.fit.cells import EVENT, ColumnCells, rows_of
from xl_logit.workbooks.templates.fit.sizes import COLUMNS, MOST_PREDICTORS, TERMS
from xl_logit.workbooks.templates.fit.slots import count_gaps
from xl_logit.workbooks.templates.fit.terms import term_values
from xl_logit.workbooks.templates.tiers import MOST_ROWS, TIERS, Tier, corner, put_block, put_tiers

_ROWS_USED = "fit_rows_to_fit"


def write_rows(sheet: Sheet, terms: SheetTable) -> tuple[Area, Area]:
    """Returns the columns of actual outcomes and probabilities, empty text in unused rows."""
    for tier in TIERS:
        sheet.book.define(rows_of(tier), pasted(tier.first + 1, tier.last + 1, 1, COLUMNS))
    encoded = [
        put_tiers(sheet, term, f"Term {term}", _ROWS_USED, partial(_design, terms, term), "0")
        for term in range(1, TERMS + 1)
    ]
    design = encoded[0].through(encoded[-1])
    sheet.book.define("fit_design", corner(design, "data_height", "fit_size"))
    sheet.book.define("fit_terms_by_row", design)
    # In halves, as Calc counts what is in a named formula towards its limit on length.
    sheet.book.define("fit_room", pasted(2, MOST_ROWS + 1, 1, COLUMNS))
    half, gaps = (sheet.area(2, TERMS + step, MOST_ROWS) for step in (1, 2))
    odd, even = (count_gaps(sheet.book, range(at, MOST_PREDICTORS + 1, 2)) for at in (1, 2))
    areas = {"half": put_block(sheet, half, odd), "gaps": put_block(sheet, gaps, f"{half}+{even}")}

    def add(name: str, text: str | Callable[[Tier], str], rows: str = "data_height") -> None:
        """In `text`, a name in braces is an earlier column."""

        def formula(tier: Tier) -> str:
            own = {key: tier.of(area).local for key, area in areas.items()}
            own["design"] = corner(tier.of(design).local, len(tier), "fit_size")
            return text.format(**own) if isinstance(text, str) else text(tier)

        idle = '""' if name in ("text", "outcome", "actual", "probability") else "0"
        areas[name] = put_tiers(sheet, TERMS + 1 + len(areas), name, rows, formula, idle)

    add("place", lambda tier: f"ROW({rows_of(tier)})-1")
    add("text", _outcome_text)
    add("outcome", f"IF(COUNT({{text}})>0,{{text}},IFERROR({number_in('{text}')},{{text}}))")
    add("known", '1*({outcome}<>"")')
    add("event", "{known}*({outcome}=fit_event)")
    add("tally", f"{{known}}+{EVENT}*{{event}}")
    add("filled", _filled)
    add("used", "{known}*({gaps}<fit_gaps_that_drop)")
    add("used_tally", "{used}*{tally}")
    add("sign", "{used}*(2*{event}-1)")
    add("log_odds", "MMULT({design},fit_solution)", "fit_rows_solved")
    add("unseen", _UNSEEN, "fit_rows_solved")
    add("actual", 'IF({used}=1,{event},"")', "scored_extent")
    add("probability", f'IF({{used}}=1,{chance("{log_odds}")},"")', "scored_extent")
    add("key", _KEY, "scored_extent")
    for name, area in areas.items():
        sheet.book.define(f"row_{name}", corner(area, "data_height"))
    return areas["actual"], areas["probability"]


def chance(log_odds: str) -> str:
    """EXP overflows only where the probability is 0 to 300 places."""
    return f"IFERROR(1/(1+EXP(-{log_odds})),0)"


# The log-odds that one Newton step gives without the row itself (Pregibon 1981), from its leverage.
_UNSEEN = (
    "{log_odds}-fit_flattery*({sign}-TANH({log_odds}/2))/2/(1E-12+ABS(fit_rows_used/"
    "MMULT(MMULT({design},fit_inverse)*{design},fit_term_ones)-(1-TANH({log_odds}/2)^2)/4))"
)
KEY_ROWS = 100_000
# A whole number that sorts the ranked list: by its group, then its probability, then its row.
_KEY = (
    "{filled}*IF(list_choice=3,1-{event},1)*((ROUND(1E+8*"
    f"{chance('{log_odds}')},0)+2E+8*(list_choice=1)*(1-{{known}})+1)*{KEY_ROWS}-{{place}})"
)


def _outcome_text(tier: Tier) -> str:
    """Trimmed, and empty for a blank. A column of numbers alone is left as it is."""
    cells = ColumnCells("fit_outcome", rows_of(tier))
    blank = is_one_of(cells.text, sorted(PLACEHOLDERS - {"-", "unknown"}))
    text = f"LEFT({cells.text},32767*(1-{blank}))"
    return f'IF(COUNT({cells.raw})=COUNTA({cells.raw}),IFERROR({cells.stored},""),{text})'


def _filled(tier: Tier) -> str:
    block = pasted(tier.first + 1, tier.last + 1, 1, "fit_width")
    some = f"1*(MMULT(1-ISBLANK({block}),{corner('fit_ones', 'fit_width')})>0)"
    return f"IF(MAX(column_filled)=data_height,1,{some})"


def _design(terms: SheetTable, term: int, tier: Tier) -> str:
    """The term, standardised. Past the data, the example's remains may be unreadable."""
    if term == 1:
        return "1"

    def cell(key: str) -> str:
        return str(terms[key][term - 1])

    standardised = f"({term_values(cell, tier)}-{cell('term_means')})/{cell('term_spreads')}"
    return f"IF({term}>fit_size,0,IFERROR({standardised},0))"
