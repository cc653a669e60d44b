"""Everything that `status` can say besides OK, in the order in which it is checked."""

from dataclasses import dataclass

from xl_logit.workbooks.kit import Formula, either
from xl_logit.workbooks.labels import short_text
from xl_logit.workbooks.sentences import Words, live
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
    **{f"{fault}_column": _column(f"fit_{fault}_column") for fault in _FAULTS},
    **{f"value_{at}": _quoted(f"INDEX(fit_level_labels,{at},1)") for at in (1, 2, 3)},
    "outcome": _column("1"),
    "more_values": f'IF({_VALUES}>3," and more","")',
    "blanks": 'IF(fit_rows_used<fit_rows," The most blanks are in "&'
    f'{_column("fit_emptiest_column")}&".","")',
    "error_cell": _cell("error"),
    "stray_cell": _cell("stray"),
    "stray_text": _quoted(
        "INDEX(fit_cells,INDEX(column_stray_rows,fit_stray_column)-1,fit_stray_column)"
    ),
    "terms": "(fit_terms_needed-1)",
    "largest_column": _column("MATCH(MAX(column_terms),column_terms,0)"),
    "pure_level": _quoted(f"INDEX(fit_level_labels,{_PURE_LEVEL})"),
    "pure_rows": f"INDEX(fit_level_counts,{_PURE_LEVEL})",
    "runaway_term": _quoted("INDEX(term_labels,fit_runaway_term)"),
    "near_repeat": _quoted("INDEX(term_labels,fit_near_repeat)"),
    "repeated": _quoted("INDEX(term_repeats,fit_near_repeat)"),
}
_SLOTS: dict[str, Words] = {name: Formula(text, "") for name, text in _INSERTS.items()} | {
    "most_rows": f"{MOST_ROWS:,}",
    "first_spare_row": str(MOST_ROWS + 2),
    "most_predictors": str(MOST_PREDICTORS),
    "first_spare_column": chr(ord("B") + MOST_PREDICTORS),
    "most_levels": str(MOST_LEVELS),
    "most_terms": str(MOST_TERMS),
    "or_firth": "or use xl-logit report, which fits such data by Firth's method.",
}


@dataclass(frozen=True)
class Check:
    condition: str
    message: str
    """A template for `_SLOTS`."""

    @property
    def formula(self) -> str:
        return either(self.condition, False, live(self.message, **_SLOTS), "").text


_TWO_VALUES = "The outcome {outcome} needs exactly two values, but"

DATA_CHECKS = (
    Check(
        "fit_cells_below>0",
        "Too many rows: the limit is {most_rows}. Clear Data from row {first_spare_row} down, "
        "or use xl-logit report.",
    ),
    Check(
        "fit_rows=0",
        "No data. Paste it on the sheet Data, with headers in row 1 and the outcome in column A.",
    ),
    Check(
        "fit_cells_beside>0",
        "Too many columns: the limit is {most_predictors} predictors. "
        "Clear Data from column {first_spare_column} on.",
    ),
    Check(
        "fit_error_column>0", "Error value in {error_column}: correct or clear cell {error_cell}."
    ),
    Check("INDEX(column_values,1)=0", _TWO_VALUES + " it is empty."),
    Check("fit_rows_used=0", "No row is complete. Switch off the emptiest predictors.{blanks}"),
    Check(
        f'OR({_HEADER}="",AND({_OUTCOME_IN_A1},{_VALUE_IN_B1}))',
        "No headers. Row 1 of Data must name the columns, starting with the outcome in A1.",
    ),
    Check(f"{_VALUES}=1", _TWO_VALUES + " the complete rows have only {value_1}.{blanks}"),
    Check(f"{_VALUES}>2", _TWO_VALUES + " it has {value_1}, {value_2}, {value_3}{more_values}."),
    Check("fit_event_level=0", "Pick the event: {outcome} has the values {value_1} and {value_2}."),
    Check(
        "fit_stray_column>0",
        "Stray text among the numbers of {stray_column}: correct or clear {stray_text} "
        "in cell {stray_cell}.",
    ),
    Check(
        "fit_varied_column>0",
        "Too many levels in {varied_column}: the limit is {most_levels}. Group its rarer values, "
        "or switch it off if it is an ID, a date or free text.",
    ),
    Check(
        "fit_twin_column>0",
        "Two columns have the header of {twin_column}. Rename one, or switch it off.",
    ),
    Check(
        "fit_ticked_column>0",
        "Only ticks and blanks in {ticked_column}. If a blank means no, type No in each. "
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
        "Too many terms: the model has {terms} and the limit is {most_terms}. The most are from "
        "{largest_column}. Switch off a predictor or the interaction.",
    ),
)

FIT_CHECKS = (
    Check(
        "fit_pure_column>0",
        "Separation in {pure_column}: the rows with {pure_level} ({pure_rows} of them) all have "
        "the same outcome. Merge that level with another, switch the column off, {or_firth}",
    ),
    Check(
        "fit_splitting_column>0",
        "Separation in {splitting_column}: one of its values has only events on one side, or only "
        "non-events. Switch it off, {or_firth}",
    ),
    Check(
        f'fit_state="{SEPARATED}"',
        "Separation: {runaway_term}, with other terms, tells the outcome of some rows for certain. "
        "Look for a wildly large value, switch off a predictor or the interaction, "
        "{or_firth}",
    ),
    Check(
        "fit_stuck",
        "The fit did not settle, because of separation or extreme values. "
        "Look at {runaway_term} first, or use xl-logit report.",
    ),
    Check(
        "fit_near_repeat>0",
        "Nearly redundant: {near_repeat} is so close to {repeated} that formulas cannot tell them "
        "apart. Switch one off, or use xl-logit report.",
    ),
    Check(
        "fit_leaking_column>0",
        "Likely leakage: {leaking_column} all but gives away the outcome, as if it were recorded "
        "afterwards. Switch it off or, if it is known beforehand, choose As number or As category.",
    ),
)
