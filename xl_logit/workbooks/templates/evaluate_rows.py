"""evaluate.xlsx's hidden sheet Rows: reads what is pasted on Data, and says what is wrong."""

from collections.abc import Callable, Sequence
from typing import Any

from xl_logit.explain.notes import DROPPED_DIFFER, LARGE_LOSS
from xl_logit.reading.cells import MISSING_WORDS, NO, YES
from xl_logit.workbooks.kit import Area, Book, Formula, Page, either
from xl_logit.workbooks.labels import short_text, trimmed_text
from xl_logit.workbooks.sentences import first_of, live
from xl_logit.workbooks.templates.data_sheet import (
    data_cautions,
    in_one_line,
    measure_data,
    pasted,
    rates_differ,
)
from xl_logit.workbooks.templates.tiers import MOST_ROWS, Tier, corner, put_tiers
from xl_logit.workbooks.templates.workings import OverArrays, facts, first_where

STRAY = -1
_OUTCOME, _PROBABILITY = 1, 2
_HOLDS = "Column A holds '{first}' and '{second}'"
_B = pasted(2, "data_height+1", _PROBABILITY)
_PROBLEMS = {
    "data_below>0": f"Too many rows: the limit is {MOST_ROWS:,}. Delete the rest.",
    "data_end=0": "No data: paste outcomes and probabilities on the sheet Data.",
    f"ISNUMBER(INDEX(pasted,1,{_PROBABILITY}))": (
        "Row 1 of Data is for headers. Start the data in row 2."
    ),
    "AND(read_third_at>0,NOT(ISBLANK(INDEX(pasted,2,3))),read_values>data_height/2)": (
        "Column A looks like an ID. Delete it, to leave the outcome in A and the probability in B."
    ),
    "AND(read_third_at>0,read_two_in_b)": (
        "The columns look swapped. Put the outcome in column A, and the probability in B."
    ),
    "read_header_at>0": "Row {header_row} of Data is a second row of headers. Delete it.",
    "AND(MIN(read_numbers)>=0,MAX(read_numbers)>1,MAX(read_numbers)<=100,read_are_many_over_1)": (
        "Column B looks like scores from 0 to 100. Divide them by 100 to get probabilities."
    ),
    "read_stray_at>0": "Cell B{stray_row} of Data is not a probability from 0 to 1.",
    "read_second_at=0": "The outcome in column A needs two values, and has fewer.",
    "read_third_at>0": _HOLDS + ", but cell A{third_row} has a third value, '{third}'.",
    "AND(read_event<>read_first,read_event<>read_second)": _HOLDS
    + ". Type one of them as the event.",
    "MIN(total_events,total_non_events)=0": (
        "The rows with a probability in column B do not include both outcomes."
    ),
}


def _pasted(column: int, first: int, last: int) -> str:
    return pasted(first + 1, last + 1, column)


def _among(text: str, words: frozenset[str]) -> str:
    return "+".join(f'({text}="{word}")' for word in sorted(words))


def _answer(text: str) -> str:
    """Y, yes and TRUE are one answer, as in Python."""
    return f'IF({_among(text, YES)},"1",IF({_among(text, NO)},"0",{text}))'


def _labels(tier: Tier) -> str:
    cells = _pasted(_OUTCOME, tier.first, tier.last)
    return f'IF(ISNA({cells}),"",IFERROR({trimmed_text(cells)},"an error"))'


def _numbers(tier: Tier) -> str:
    cells = _pasted(_PROBABILITY, tier.first, tier.last)
    text = f'IF(ISNA({cells}),"",{trimmed_text(cells)})'
    missing = _among(f"TRIM({cells})", MISSING_WORDS)
    other = f'IF({text}="","",IF({missing},"",VALUE({text})))'
    return f"IFERROR(IF(ISNUMBER({cells}),{cells},{other}),{STRAY})"


def write_rows(book: Book, example: Sequence[Sequence[Any]]) -> tuple[Area, Area]:
    """Returns the cells of the outcomes and of the probabilities."""
    sheet = book.sheet("Rows", hidden=True)
    areas: dict[str, Area] = {}

    def own(name: str, tier: Tier) -> str:
        return tier.of(areas[name]).fixed

    def answers(tier: Tier) -> str:
        labels = own("read_labels", tier)
        return f'IF({_among(labels, MISSING_WORDS)},"",{_answer(labels)})'

    def if_complete(tier: Tier, result: str) -> str:
        known, number = own("read_answers", tier), own("read_numbers", tier)
        return f'IF(({known}<>"")*ISNUMBER({number}),{result},"")'

    columns: dict[str, Callable[[Tier], str]] = {
        "read_labels": _labels,
        "read_answers": answers,
        "read_numbers": _numbers,
        "scored_actual": lambda tier: if_complete(
            tier, f"IF({own('read_answers', tier)}=read_event,1,0)"
        ),
        "scored_probability": lambda tier: if_complete(tier, own("read_numbers", tier)),
    }
    for column, (name, formula) in enumerate(columns.items(), start=1):
        areas[name] = put_tiers(sheet, column, name, "data_height", formula, '""')
        if name.startswith("read"):
            book.define(name, corner(areas[name], "data_height"))
    page = Page(book.sheet("Checks", hidden=True), columns=3)
    measure_data(page, _PROBABILITY, example)
    _write_facts(page)
    return areas["scored_actual"], areas["scored_probability"]


def _write_facts(page: Page) -> None:
    def answer(place: str) -> str:
        return f'IF({place}=0,"",INDEX(read_answers,{place}))'

    known, typed = '(read_answers<>"")', trimmed_text("event")
    second = f"{known}*(read_answers<>read_first)"
    b_first = f'INDEX({_B},MATCH(TRUE,{_B}<>"",0))'
    b_second = f'INDEX({_B},MATCH(1,({_B}<>"")*({_B}<>{b_first}),0))'
    b_others = f'SUM(({_B}<>"")*({_B}<>{b_first})*({_B}<>{b_second}))'
    two_answers = f"AND({b_others}=0,MAX({_B})=INT(MAX({_B})))"
    same_header = f"(read_labels={trimmed_text('INDEX(pasted,1,1)')})"
    words_under_it = f"(ROW({_B})=2)*(read_third_at>0)"
    some = "INDEX(read_labels,1):INDEX(read_labels,MIN(data_height,100))"
    distinct = f"SUM(1/MMULT(1*({some}=TRANSPOSE({some})),ROW({some})^0))/ROWS({some})*data_height"
    formulas = {
        "scored_extent": "data_end",
        "read_first_at": first_where(known),
        "read_first": answer("read_first_at"),
        "read_second_at": first_where(second),
        "read_second": answer("read_second_at"),
        "read_third_at": first_where(f"{second}*(read_answers<>read_second)"),
        "read_event": (
            f'IF({typed}<>"",{_answer(typed)},IF(OR(read_first="0",read_second="0"),"1",""))'
        ),
        "scored_ready": 'status="OK"',
        "read_stray_at": first_where(
            "ISNUMBER(read_numbers)*((read_numbers<0)+(read_numbers>1))>0"
        ),
        "read_header_at": first_where(
            f"ISTEXT({_B})*(read_numbers={STRAY})*({same_header}+{words_under_it})>0"
        ),
        "read_values": OverArrays(f"IF(read_third_at=0,0,{distinct})"),
        "read_two_in_b": OverArrays(f"IF(read_third_at=0,FALSE,IFERROR({two_answers},FALSE))"),
        "read_are_many_over_1": 'COUNTIF(read_numbers,">1")>=MAX(2,COUNT(read_numbers)/10)',
        "read_lost": OverArrays(f"SUM(1*{known})-total_cases"),
        "read_lost_events": OverArrays(f"SUM({known}*(read_answers=read_event))-total_events"),
    }
    facts(page, formulas)


def caution() -> Formula:
    """Empty text for the example, which gives no cause for any."""
    differ = rates_differ("read_lost", "read_lost_events", "total_cases", "total_events")
    contrast = live(
        DROPPED_DIFFER + ".",
        lost=Formula("read_lost_events/read_lost", 0),
        them="those",
        event="the event",
        used=Formula("total_events/total_cases", 0),
    )
    share = Formula("read_lost/(read_lost+total_cases)", 0)
    # A few rows are enough to matter if they are a large part of the events.
    many_events = f"read_lost_events>={LARGE_LOSS}*total_events,read_lost_events>read_lost/2"
    skewed = f"OR({differ},AND({many_events}))"
    dropped = live(
        "{share:.0%} of the rows have no probability, and were dropped.{more}",
        share=share,
        more=either(skewed, True, contrast, ""),
    )
    return in_one_line(
        "scored_ready", {f"OR({share.text}>={LARGE_LOSS},{skewed})": dropped, **data_cautions()}
    )


def _label(place: str) -> str:
    return f"INDEX(read_labels,{place})"


def label_formulas() -> tuple[str, str]:
    """The event and the non-event, as they are spelt in the data."""
    places = "read_first_at,read_second_at"
    return (
        f'IF(scored_ready,{_label(f"IF(read_first=read_event,{places})")},"event")',
        f'IF(scored_ready,{_label(f"IF(read_first<>read_event,{places})")},"non-event")',
    )


def status_formula() -> Formula:
    places = ("first", "second", "third")
    slots = {n: Formula(short_text(_label(f"read_{n}_at")), "") for n in places}
    slots |= {f"{n}_row": Formula(f"(read_{n}_at+1)", "") for n in ("stray", "third", "header")}
    return first_of({test: live(words, **slots) for test, words in _PROBLEMS.items()}, "OK")
