"""The outcome's column, its two values, and which of them is the event."""

from xl_logit.reading.cells import ANSWERS
from xl_logit.workbooks.kit import Page
from xl_logit.workbooks.labels import is_one_of, trimmed_text
from xl_logit.workbooks.prediction.codes import number_in
from xl_logit.workbooks.templates.tiers import corner
from xl_logit.workbooks.templates.workings import OverArrays, facts, first_where, table

_VALUES_SOUGHT = 4


def column_named(cell: str) -> OverArrays:
    return first_where(f"column_headers={trimmed_text(cell)}")


def write_outcome(page: Page) -> None:
    unseen = "*".join(
        f'(row_outcome<>IF([@place]>{back},[@outcome_values-{back}],""))'
        for back in range(1, _VALUES_SOUGHT)
    )
    value, at = "[@outcome_values]", "[@outcome_rows]"
    typed = trimmed_text("event")
    page.row += _VALUES_SOUGHT  # Room above the table, where its first rows look.
    table(
        page,
        "place",
        _VALUES_SOUGHT,
        {
            "outcome_rows": first_where(f'(row_outcome<>"")*{unseen}'),
            "outcome_values": f'IF({at}=0,"",INDEX(row_outcome,{at}))',
            "outcome_labels": f'IF({at}=0,"",{trimmed_text(f"INDEX(fit_cells,{at},fit_outcome)")})',
            "outcome_answers": f"{_is_answer('1', 'TRUE')}-{_is_answer('0', 'FALSE')}",
            "outcome_is_typed": f"IFERROR(1*OR([@outcome_labels]={typed},"
            f"{value}=IFERROR({number_in(typed)},{typed})),0)",
        },
    )
    page.sheet.book.define("fit_outcome_labels", corner("outcome_labels", 2))
    opposite = "INDEX(outcome_answers,1)*INDEX(outcome_answers,2)=-1"
    facts(
        page,
        {
            "fit_picked_outcome": OverArrays(
                f'IF(IFERROR(TRIM(outcome)="",TRUE),1,{column_named("outcome")})'
            ),
            "fit_outcome": "MAX(1,fit_picked_outcome)",
            "fit_outcome_values": 'COUNTIF(outcome_rows,">0")',
            "fit_usual_event": f"IF({opposite},MATCH(1,outcome_answers,0),0)",
            "fit_event_level": f'IFERROR(IF({typed}="",fit_usual_event,'
            "MATCH(1,outcome_is_typed,0)),0)",
            "fit_event": "INDEX(outcome_values,MAX(1,fit_event_level))",
            "fit_event_label": "INDEX(outcome_labels,MAX(1,fit_event_level))",
            "fit_other_label": "INDEX(outcome_labels,IF(fit_event_level=2,1,2))",
            "fit_has_outcome": "AND(fit_picked_outcome>0,fit_outcome_values=2,fit_event_level>0)",
            "fit_known": "SUM(row_known)",
            "fit_known_events": "SUM(row_event)",
            "fit_known_tally": "SUM(row_tally)",
            "fit_rate": "IF(fit_has_outcome,fit_known_events/fit_known,0.5)",
        },
    )


def _is_answer(answer: str, truth: str) -> str:
    """Yes or no in a European language, or TRUE or FALSE in Excel's own."""
    words = sorted(word for word, meaning in ANSWERS.items() if meaning == answer)
    return f'1*OR({is_one_of("[@outcome_values]", words)},[@outcome_values]={truth}&"")'
