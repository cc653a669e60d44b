"""evaluate.xlsx's hidden sheet Rows: reads what is pasted on Data, and says what is wrong."""

from collections.abc import Callable

from xl_logit.reading.cells import MISSING_WORDS, NO, YES
from xl_logit.workbooks.kit import NOT_CACHED, Area, ArrayFormula, Book, Formula, Page
from xl_logit.workbooks.labels import short_text, trimmed_text
from xl_logit.workbooks.sentences import first_of, live
from xl_logit.workbooks.templates.tiers import MOST_ROWS, Tier, corner, put_tiers

STRAY = -1
# Whole-sheet references survive the deleting of rows and columns.
_DATA = "Data!$1:$1048576"
_OUTCOME, _PROBABILITY = 1, 2
_HOLDS = "Column A holds '{first}' and '{second}'"
_PROBLEMS = {
    "read_excess>0": f"Too many rows: the limit is {MOST_ROWS:,}. Delete the rest.",
    "scored_extent=0": "No data: paste outcomes and probabilities on the sheet Data.",
    f"ISNUMBER(INDEX({_DATA},1,{_PROBABILITY}))": (
        "Row 1 of Data is for headers. Start the data in row 2."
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


def _pasted(column: int, first: int, last: int, through: int | None = None) -> str:
    return f"INDEX({_DATA},{first + 1},{column}):INDEX({_DATA},{last + 1},{through or column})"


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


def write_rows(book: Book) -> tuple[Area, Area]:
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
        areas[name] = put_tiers(sheet, column, name, "scored_extent", formula, '""')
        if name.startswith("read"):
            book.define(name, corner(areas[name], "MAX(scored_extent,1)"))
    _write_facts(Page(sheet, left=len(columns) + 2, columns=3))
    return areas["scored_actual"], areas["scored_probability"]


def _write_facts(page: Page) -> None:
    blank = "*".join(f"ISBLANK({_pasted(at, 1, MOST_ROWS)})" for at in (_OUTCOME, _PROBABILITY))

    def first(condition: str) -> str:
        return f"IFERROR(MATCH(1,1*({condition}),0),0)"

    def answer(place: str) -> str:
        return f'IF({place}=0,"",INDEX(read_answers,{place}))'

    spare = page.sheet.area(1, page.left + page.columns, MOST_ROWS)  # only its row numbers are used
    known = '(read_answers<>"")'
    typed = trimmed_text("event")
    facts = {
        "scored_extent": f"MAX(IF({blank},0,ROW({spare.fixed})))",
        "read_excess": f"COUNTA({_pasted(_OUTCOME, MOST_ROWS + 1, 1_048_575, _PROBABILITY)})",
        "read_first_at": first(known),
        "read_first": answer("read_first_at"),
        "read_second_at": first(f"{known}*(read_answers<>read_first)"),
        "read_second": answer("read_second_at"),
        "read_third_at": first(f"{known}*(read_answers<>read_first)*(read_answers<>read_second)"),
        "read_event": (
            f'IF({typed}<>"",{_answer(typed)},IF(OR(read_first="0",read_second="0"),"1",""))'
        ),
        "scored_ready": 'status="OK"',
        "read_stray_at": first("ISNUMBER(read_numbers)*((read_numbers<0)+(read_numbers>1))"),
    }
    for name, text in facts.items():
        page.field(name, ArrayFormula(text, NOT_CACHED), name=name, label_span=2)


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
    slots |= {f"{n}_row": Formula(f"(read_{n}_at+1)", "") for n in ("stray", "third")}
    return first_of({test: live(words, **slots) for test, words in _PROBLEMS.items()}, "OK")
