"""Everything that `status` can say besides OK, in the order in which it is checked."""

from dataclasses import dataclass

from xl_logit.workbooks.kit import Formula, either
from xl_logit.workbooks.labels import short_text
from xl_logit.workbooks.sentences import Words, live
from xl_logit.workbooks.templates.fit.cells import rows_in
from xl_logit.workbooks.templates.fit.newton import SEPARATED
from xl_logit.workbooks.templates.fit.sizes import COLUMNS, MOST_PREDICTORS, MOST_TERMS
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


_PURE_LEVEL = "INDEX(slot_pure_levels,fit_pure_slot),fit_pure_slot"
_HEADER = "INDEX(column_typed_headers,fit_outcome)"
_VALUE_AS_HEADER = f"OR({_HEADER}=INDEX(outcome_labels,1),{_HEADER}=INDEX(outcome_labels,2))"
_HEADERS = f"INDEX(pasted,1,1):INDEX(pasted,1,{COLUMNS})"
_DATA_IN_ROW_1 = (
    f"OR(COUNT({_HEADERS})>0,SUMPRODUCT(1*(INDEX(sample_labels,0,2)=INDEX(column_headers,2)))>0)"
)
_INSERTS = {
    **{f"{fault}_column": _column(f"fit_{fault}_column") for fault in ("error", "stray")},
    **{
        f"{fault}_column": _column(f"INDEX(slot_columns,fit_{fault}_slot)")
        for fault in ("twin", "pure", "splitting", "leaking")
    },
    **{f"value_{at}": _quoted(f"INDEX(outcome_labels,{at})") for at in (1, 2, 3)},
    "outcome": _column("fit_outcome"),
    "picked": _quoted("outcome"),
    "more_values": 'IF(fit_outcome_values>3," and more","")',
    "outcome_cell": "INDEX(column_letters,fit_outcome)&(fit_outcome_error+1)",
    "header_row": "(fit_second_header+1)",
    "error_cell": _cell("error"),
    "stray_cell": _cell("stray"),
    "stray_text": _quoted(
        "INDEX(pasted,INDEX(column_stray_rows,fit_stray_column),fit_stray_column)"
    ),
    "pure_level": _quoted(f"INDEX(fit_level_labels,{_PURE_LEVEL})"),
    "pure_rows": rows_in(f"INDEX(fit_level_tallies,{_PURE_LEVEL})"),
    "runaway_term": _quoted("INDEX(term_labels,fit_runaway_term)"),
    "near_repeat": _quoted("INDEX(term_labels,fit_near_repeat)"),
    "repeated": _quoted("INDEX(term_repeats,fit_near_repeat)"),
}
_SLOTS: dict[str, Words] = {
    **{name: Formula(text, "") for name, text in _INSERTS.items()},
    "rows": Formula("fit_rows_used", 0),
    "distinct": Formula("fit_distinct", 0),
    "most_rows": f"{MOST_ROWS:,}",
    "most_columns": str(COLUMNS),
    "most_predictors": str(MOST_PREDICTORS),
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
_PICK = " If the outcome is another column, pick it above."

DATA_CHECKS = (
    Check(
        "data_below>0",
        "Too many rows: the limit is {most_rows}. Keep a random {most_rows} of them, "
        "or use xl-logit report.",
    ),
    Check("data_end=0", "No data. Paste it on the sheet Data at A1, with headers in row 1."),
    Check(
        "fit_cells_beside>0",
        "Too many columns: the limit is {most_columns}. Delete those that you need least, such as "
        "names and notes, or use xl-logit report.",
    ),
    Check(
        f'OR(2*COUNTA({_HEADERS})<fit_width,AND({_VALUE_AS_HEADER},{_HEADER}<>"",{_DATA_IN_ROW_1}))',
        "No headers. Row 1 of Data must name the columns. Delete any title above them.",
    ),
    Check("fit_picked_outcome=0", "Pick the outcome: no column has the header {picked}."),
    Check("fit_outcome_error>0", "Error value in {outcome}: correct or clear cell {outcome_cell}."),
    Check(
        "AND(fit_second_header>0,fit_outcome_values>2)",
        "Row {header_row} of Data repeats the headers. Delete it, and any rows that were pasted "
        "twice.",
    ),
    Check("fit_outcome_values=0", _TWO_VALUES + " it is empty." + _PICK),
    Check("fit_outcome_values=1", _TWO_VALUES + " it has only {value_1}." + _PICK),
    Check(
        "fit_outcome_values>2",
        _TWO_VALUES + " it has {value_1}, {value_2}, {value_3}{more_values}." + _PICK,
    ),
    Check("fit_event_level=0", "Pick the event: {outcome} has the values {value_1} and {value_2}."),
    Check(
        "fit_error_column>0", "Error value in {error_column}: correct or clear cell {error_cell}."
    ),
    Check(
        "fit_stray_column>0",
        "Stray text among the numbers of {stray_column}: correct or clear {stray_text} "
        "in cell {stray_cell}. To read all its text as blanks, choose As number below.",
    ),
    Check("fit_twin_slot>0", "Two columns have the header of {twin_column}. Rename or delete one."),
    Check(
        "fit_events*fit_others=0",
        "The complete rows all have the same outcome. Fill the blanks in the others.",
    ),
    Check(
        "fit_main_terms=1",
        "No predictors. The list of columns below says why each was left out.",
    ),
    Check(
        'AND(TRIM(interaction_first&interaction_second)<>"",NOT(fit_interacts))',
        "The interaction needs two different predictors that are in use. Pick both, or clear both.",
    ),
    Check(
        f"OR(fit_terms_needed>{MOST_TERMS + 1},fit_predictors>{MOST_PREDICTORS})",
        "Too many terms: there is room for {most_terms}, from {most_predictors} columns. "
        "Ask for fewer columns, or clear the interaction.",
    ),
)

FIT_CHECKS = (
    Check(
        "fit_pure_slot>0",
        "Separation in {pure_column}: the rows with {pure_level} ({pure_rows} of them) all have "
        "the same outcome. Merge that level with another, switch the column off, {or_firth}",
    ),
    Check(
        "fit_splitting_slot>0",
        "Separation in {splitting_column}: its blanks, or the rows on one side of some value, all "
        "have the same outcome. Switch it off, {or_firth}",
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
        "fit_leaking_slot>0",
        "Likely leakage: {leaking_column} all but gives away the outcome, as if it were recorded "
        "afterwards. Switch it off or, if it is known beforehand, choose Yes for it below.",
    ),
    Check(
        "fit_is_doubled",
        "Rows pasted twice: every row has a copy, and only {distinct:.0f} of the {rows:.0f} "
        "differ. Clear Data and paste once, or use Excel's Remove Duplicates.",
    ),
)
