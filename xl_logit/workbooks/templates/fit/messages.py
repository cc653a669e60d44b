"""Everything that `status` can say besides OK, in the order in which it is checked."""

import re
from dataclasses import dataclass

from xl_logit.workbooks.kit import literal
from xl_logit.workbooks.labels import short_text
from xl_logit.workbooks.templates.fit.newton import SEPARATED
from xl_logit.workbooks.templates.fit.workings import MOST_LEVELS, MOST_PREDICTORS, MOST_TERMS
from xl_logit.workbooks.templates.tiers import MOST_ROWS


def _quoted(text: str) -> str:
    return f'"\'"&{short_text(text)}&"\'"'


def _column(number: str) -> str:
    """As in: 'age' (column C)."""
    name = _quoted(f"INDEX(column_headers,{number})")
    return f'{name}&" (column "&INDEX(column_letters,{number})&")"'


def _cell(fault: str) -> str:
    column = f"fit_{fault}_column"
    return f"INDEX(column_letters,{column})&INDEX(column_{fault}_rows,{column})"


_PURE_LEVEL = "INDEX(column_pure_levels,fit_pure_column),fit_pure_column"
_VALUES = "INDEX(column_levels,1)"
_HEADER = "INDEX(column_typed_headers,1)"
_OUTCOME_IN_A1 = f"OR({_HEADER}=INDEX(fit_level_labels,1,1),{_HEADER}=INDEX(fit_level_labels,2,1))"
_VALUE_IN_B1 = "OR(ISNUMBER(INDEX(pasted,1,2)),SUMPRODUCT(1*(column_2=fit_second_header))>0)"
_FAULTS = ("error", "stray", "varied", "twin", "pure", "splitting", "ticked", "leaking")
_INSERTS = {
    **{f"{fault} column": _column(f"fit_{fault}_column") for fault in _FAULTS},
    **{f"value {at}": _quoted(f"INDEX(fit_level_labels,{at},1)") for at in (1, 2, 3)},
    "outcome": _column("1"),
    "more values": f'IF({_VALUES}>3," and more","")',
    "blanks": 'IF(fit_rows_used<fit_rows," The most blanks are in "&'
    f'{_column("fit_emptiest_column")}&".","")',
    "error cell": _cell("error"),
    "stray cell": _cell("stray"),
    "stray text": _quoted(
        "INDEX(fit_cells,INDEX(column_stray_rows,fit_stray_column)-1,fit_stray_column)"
    ),
    "terms": "(fit_terms_needed-1)",
    "largest column": _column("MATCH(MAX(column_terms),column_terms,0)"),
    "pure level": _quoted(f"INDEX(fit_level_labels,{_PURE_LEVEL})"),
    "pure rows": f"INDEX(fit_level_counts,{_PURE_LEVEL})",
    "runaway term": _quoted("INDEX(term_labels,fit_runaway_term)"),
    "near repeat": _quoted("INDEX(term_labels,fit_near_repeat)"),
    "repeated": _quoted("INDEX(term_repeats,fit_near_repeat)"),
}


@dataclass(frozen=True)
class Check:
    condition: str
    message: str
    """Names in angle brackets are keys of `_INSERTS`."""

    @property
    def formula(self) -> str:
        pieces = enumerate(re.split("<(.*?)>", self.message))
        joined = "&".join(
            _INSERTS[text] if at % 2 else literal(text) for at, text in pieces if text
        )
        return f'IF({self.condition},{joined},"")'


_TWO_VALUES = "The outcome <outcome> needs exactly two values, but"
_FIRTH = "or use xl-logit report, which fits such data by Firth's method."

DATA_CHECKS = (
    Check(
        "fit_cells_below>0",
        f"Too many rows: the limit is {MOST_ROWS:,}. Clear Data from row {MOST_ROWS + 2} down, "
        "or use xl-logit report.",
    ),
    Check(
        "fit_rows=0",
        "No data. Paste it on the sheet Data, with headers in row 1 and the outcome in column A.",
    ),
    Check(
        "fit_cells_beside>0",
        f"Too many columns: the limit is {MOST_PREDICTORS} predictors. "
        f"Clear Data from column {chr(ord('B') + MOST_PREDICTORS)} on.",
    ),
    Check(
        "fit_error_column>0", "Error value in <error column>: correct or clear cell <error cell>."
    ),
    Check("INDEX(column_values,1)=0", f"{_TWO_VALUES} it is empty."),
    Check("fit_rows_used=0", "No row is complete. Switch off the emptiest predictors.<blanks>"),
    Check(
        f'OR({_HEADER}="",AND({_OUTCOME_IN_A1},{_VALUE_IN_B1}))',
        "No headers. Row 1 of Data must name the columns, starting with the outcome in A1.",
    ),
    Check(f"{_VALUES}=1", f"{_TWO_VALUES} the complete rows have only <value 1>.<blanks>"),
    Check(f"{_VALUES}>2", f"{_TWO_VALUES} it has <value 1>, <value 2>, <value 3><more values>."),
    Check("fit_event_level=0", "Pick the event: <outcome> has the values <value 1> and <value 2>."),
    Check(
        "fit_stray_column>0",
        "Stray text among the numbers of <stray column>: correct or clear <stray text> "
        "in cell <stray cell>.",
    ),
    Check(
        "fit_varied_column>0",
        f"Too many levels in <varied column>: the limit is {MOST_LEVELS}. Group its rarer values, "
        "or switch it off if it is an ID, a date or free text.",
    ),
    Check(
        "fit_twin_column>0",
        "Two columns have the header of <twin column>. Rename one, or switch it off.",
    ),
    Check(
        "fit_ticked_column>0",
        "Only ticks and blanks in <ticked column>. If a blank means no, type No in each. "
        "Otherwise switch the column off.",
    ),
    Check(
        "fit_main_terms=1",
        "No predictors. Paste at least one that varies, from column B of Data, and switch it on.",
    ),
    Check(
        'AND(TRIM(interaction_first&interaction_second)<>"",NOT(fit_interacts))',
        "The interaction needs two different predictors that are in use. Pick both, or clear both.",
    ),
    Check(
        f"fit_terms_needed>{MOST_TERMS + 1}",
        f"Too many terms: the model has <terms> and the limit is {MOST_TERMS}. The most are from "
        "<largest column>. Switch off a predictor or the interaction.",
    ),
)

FIT_CHECKS = (
    Check(
        "fit_pure_column>0",
        "Separation in <pure column>: the rows with <pure level> (<pure rows> of them) all have "
        f"the same outcome. Merge that level with another, switch the column off, {_FIRTH}",
    ),
    Check(
        "fit_splitting_column>0",
        "Separation in <splitting column>: one of its values has only events on one side, or only "
        f"non-events. Switch it off, {_FIRTH}",
    ),
    Check(
        f'fit_state="{SEPARATED}"',
        "Separation: <runaway term>, with other terms, tells the outcome of some rows for certain. "
        "Look for a wildly large value, switch off a predictor or the interaction, "
        f"{_FIRTH}",
    ),
    Check(
        "fit_stuck",
        "The fit did not settle, because of separation or extreme values. "
        "Look at <runaway term> first, or use xl-logit report.",
    ),
    Check(
        "fit_near_repeat>0",
        "Nearly redundant: <near repeat> is so close to <repeated> that formulas cannot tell them "
        "apart. Switch one off, or use xl-logit report.",
    ),
    Check(
        "fit_leaking_column>0",
        "Likely leakage: <leaking column> all but gives away the outcome, as if it were recorded "
        "afterwards. Switch it off or, if it is known beforehand, choose As number or As category.",
    ),
)
