"""What each pasted column is: a number, a category with its levels, or nothing to use."""

from collections.abc import Callable
from functools import partial

from xl_logit.data.screening import MOST_BLANK, Unusable
from xl_logit.reading.cells import YES
from xl_logit.reading.column import MANY_NUMBERS
from xl_logit.workbooks.kit import Page, SheetColumn
from xl_logit.workbooks.labels import is_one_of, short_text, trimmed_text
from xl_logit.workbooks.sentences import first_of
from xl_logit.workbooks.templates.fit.rows import ERROR, is_missing_word
from xl_logit.workbooks.templates.fit.workings import (
    CATEGORY,
    COLUMNS,
    MOST_LEVELS,
    NUMBER,
    OFF,
    counter,
    each,
    filled,
)

USE, SKIP, AS_NUMBER, AS_CATEGORY = SWITCHES = ("Yes", "No", "As number", "As category")
SWITCHED_OFF = "Switched off"
LEFT_OUT = {
    Unusable.AN_ID: "Left out: an ID",
    Unusable.DATES: "Left out: dates",
    Unusable.MOSTLY_BLANK: "Left out: mostly blank",
    Unusable.CONSTANT: "Left out: no variation",
}
_DATE_WORDS = ("date", "dob", "datum", "joined", "created", "timestamp")
_SOUGHT = MOST_LEVELS + 1  # finding one more than is allowed shows that there are too many


def write_columns(page: Page) -> None:
    def down(name: str, text: str, *, named: bool = True) -> SheetColumn:
        return filled(name, text, COLUMNS, named=named)

    def over(name: str, text: Callable[[str], str], *, named: bool = True) -> SheetColumn:
        return each(name, lambda column: text(f"column_{column}"), COLUMNS, named=named)

    header = f'IFERROR({trimmed_text("INDEX(pasted,1,[@column])")},"")'
    typed = "[@column_typed_headers]"
    labels = f'OR([@column_words]>0,[@column_switches]="{AS_CATEGORY}")'
    in_use = f"IF({labels},{CATEGORY},{NUMBER})"
    kind = f'IF([@column]=1,{CATEGORY},IF([@column_reasons]<>"",{OFF},{in_use}))'
    own_terms = f"IF([@column_kinds]={CATEGORY},MAX(0,[@column_levels]-1),[@column_kinds])"
    columns = [
        counter("column", COLUMNS),
        SheetColumn("one", (1,) * COLUMNS, name="column_ones"),
        down("column_letters", "CHAR(64+[@column])"),
        down("column_typed_headers", header),
        down(
            "column_headers",
            f'IF({typed}="","Column "&[@column_letters],{typed})',
        ),
        down("column_labels", short_text("[@column_headers]")),
        down("column_switches", f'IF([@column]=1,"{USE}",TRIM(INDEX(switches,[@column]-1)))'),
        over("column_numbers", "COUNT({})".format),
        over("column_texts", _texts, named=False),
        over("column_words", _words),
        down("column_values", "[@column_numbers]+IF([@column_words]>0,[@column_texts],0)"),
        over("column_varies", _varies),
        over("is_id", _is_id, named=False),
        over("is_date", _is_date, named=False),
        over("column_is_ticks", _is_ticks),
        down("column_reasons", _reason_to_leave_out()),
        down("column_kinds", kind),
        each("column_levels", _level_count, COLUMNS),
        down("column_terms", f"IF([@column]=1,1,{own_terms})"),
        down("column_last_terms", "SUMPRODUCT(column_terms*([column]<=[@column]))"),
        down("column_slots", f"SUMPRODUCT((column_kinds<>{OFF})*([column]<=[@column]))-1"),
        over("column_error_rows", _first_error),
        over("column_stray_rows", _first_stray),
    ]
    page.table(columns)
    _write_levels(page)


def _reason_to_leave_out() -> str:
    """Choosing how a column is read overrules all but a lack of variation."""
    chosen = f'OR([@column_switches]="{AS_NUMBER}",[@column_switches]="{AS_CATEGORY}")'
    reasons = {
        f'[@column_switches]="{SKIP}"': SWITCHED_OFF,
        "[@column_varies]=0": LEFT_OUT[Unusable.CONSTANT],
        chosen: "",
        "[@is_date]=1": LEFT_OUT[Unusable.DATES],
        "AND([@is_id]=1,SUM(column_varies)>2)": LEFT_OUT[Unusable.AN_ID],
        f"[@column_values]<{1 - MOST_BLANK}*fit_rows": LEFT_OUT[Unusable.MOSTLY_BLANK],
    }
    return first_of(reasons, "").text


def _is_date(cells: str) -> str:
    """Day numbers under a header such as "Date joined". Formulas cannot see a cell's format."""
    words = 'LOWER(" "&SUBSTITUTE([@column_headers],"_"," ")&" ")'
    ends = ((side, f" {word} ") for word in _DATE_WORDS for side in ("LEFT", "RIGHT"))
    named = [f'{side}({words},{len(word)})="{word}"' for side, word in ends]
    named.append('EXACT(RIGHT([@column_headers],4),"Date")')
    days = f"[@column_words]=0,MIN({cells})>=5000,MAX({cells})<=75000"
    days += f',ISERROR(FIND(" to ",{words}))'
    return f"IF(OR({','.join(named)}),1*AND({days}),0)"


def _is_ticks(cells: str) -> str:
    """One mark in some rows and blanks in the rest, which Python reads as two levels."""
    ticked = f"SUM(1*{is_one_of(cells, [*sorted(YES), 'x', '✓', '✔'])})>0"
    lone = "[@column_varies]=0,[@column_values]>0,[@column_values]<=0.9*fit_rows"
    return f'IF(AND([@column]>1,{lone},[@column_switches]<>"{SKIP}"),1*({ticked}),0)'


def _texts(cells: str) -> str:
    return f'IF([@column_numbers]=fit_height,0,SUM(ISTEXT({cells})*({cells}<>"")))'


def _is_word(cells: str) -> str:
    return f"ISTEXT({cells})*(1-{is_missing_word(cells)})"


def _words(cells: str) -> str:
    return f"IF([@column_texts]=0,0,SUM({_is_word(cells)}))"


def _varies(cells: str) -> str:
    first = f'INDEX({cells},MATCH(TRUE,{cells}<>"",0))'
    labels = f'1*(SUM(({cells}<>"")*({cells}<>{first}))>0)'
    return f"IF([@column_words]>0,{labels},IF([@column_numbers]=0,0,1*(MAX({cells})>MIN({cells}))))"


def _is_id(cells: str) -> str:
    """Different whole numbers that all but run in sequence, or whose header ends in ID."""
    count, header = "[@column_numbers]", "[@column_headers]"
    dense = f"MAX({cells})-MIN({cells})+1<=1.25*{count}"
    capitals = (f'EXACT(RIGHT({header},2),"{ending}")' for ending in ("ID", "Id"))
    apart = (f'RIGHT(" "&{header},3)="{mark}id"' for mark in " _")
    named = f"OR({','.join([*capitals, *apart])})"
    possible = f"AND([@column_words]=0,{count}>2,MAX({cells})-MIN({cells})+1>=0.9*{count})"
    whole = f"SUM(IF(ISNUMBER({cells}),1*({cells}<>INT({cells})),0))=0"
    distinct = f"SUM(1*(FREQUENCY({cells},{cells})>0))>=IF({named},0.9,1)*{count}"
    return f"IF(AND({possible},OR({dense},{named})),IF({whole},1*({distinct}),0),0)"


def _level_count(column: int) -> str:
    return f"COUNT(fit_counts_{column})"


def _first_error(cells: str) -> str:
    sought = f'IFERROR(MATCH(TRUE,{cells}="{ERROR}",0)+1,0)'
    return f"IF(OR([@column_words]=0,[@column_kinds]={OFF}),0,{sought})"


def _first_stray(cells: str) -> str:
    """Text is stray among many different numbers. Among a few, as in 0, 1, 2, 3+, it is a level."""
    levels = f"INDEX(fit_level_values,1,[@column]):INDEX(fit_level_values,{_SOUGHT},[@column])"
    numbers = f"COUNT({levels})"
    plenty = f"OR({numbers}>{MANY_NUMBERS},{numbers}>MAX(3,fit_rows/2))"
    few = f"AND(2*{numbers}>=[@column_levels],{plenty})"
    many = f"IF([@column_levels]>{MOST_LEVELS},[@column_numbers]>=[@column_words],{few})"
    as_number, as_category = (f'[@column_switches]="{kind}"' for kind in (AS_NUMBER, AS_CATEGORY))
    exempt = f"OR([@column]=1,[@column_words]=0,[@column_kinds]={OFF},{as_category})"
    return f"IF({exempt},0,IF(OR({as_number},{many}),MATCH(1,{_is_word(cells)},0)+1,0))"


def _write_levels(page: Page) -> None:
    """Levels as they first appear among the rows used, then with the commonest moved first."""
    numbers = range(1, COLUMNS + 1)
    grids = {
        "first_row": [
            each(f"first_row_{at}", partial(_first_row, at), _SOUGHT, named=False) for at in numbers
        ],
        "seen": _grid("seen", 'IF([@first_row_{0}]="","",INDEX(column_{0},[@first_row_{0}]))'),
        "fit_counts": _grid(
            "fit_counts",
            'IF([@seen_{0}]="","",SUMPRODUCT(row_used*(column_{0}=[@seen_{0}])))',
            named=True,
        ),
        "place": _grid(
            "place",
            'IF([@seen_{0}]="","",IF([@level]=1,MATCH(MAX(fit_counts_{0}),fit_counts_{0},0),'
            "[@level]-([@level]<=MATCH(MAX(fit_counts_{0}),fit_counts_{0},0))))",
        ),
        "fit_level_values": _grid("value", 'IF([@place_{0}]="","",INDEX([seen_{0}],[@place_{0}]))'),
        "fit_level_labels": _grid(
            "label",
            'IF([@place_{0}]="","",IFERROR('
            + trimmed_text("INDEX(pasted,1+INDEX([first_row_{0}],[@place_{0}]),{0})")
            + ",[@value_{0}]))",
        ),
        "fit_level_counts": _grid(
            "count", 'IF([@place_{0}]="",0,INDEX(fit_counts_{0},[@place_{0}]))'
        ),
        "fit_level_is_pure": _grid(
            "pure",
            'IF(OR([@place_{0}]="",{0}=1,NOT(fit_stuck)),0,'
            "1*(ABS(SUMPRODUCT(row_sign*(column_{0}=[@value_{0}])))=[@count_{0}]))",
        ),
    }
    table = page.table([counter("level", _SOUGHT), *(c for grid in grids.values() for c in grid)])
    for name, grid in grids.items():
        if name.startswith("fit_level"):
            page.sheet.book.define(name, table[str(grid[0].key)].through(table[str(grid[-1].key)]))


def _grid(key: str, text: str, *, named: bool = False) -> list[SheetColumn]:
    """A column for each pasted column, whose number is `{0}` in the formula."""
    return [
        filled(f"{key}_{column}", text.format(column), _SOUGHT, named=named)
        for column in range(1, COLUMNS + 1)
    ]


def _first_row(column: int, level: int) -> str:
    unseen = "".join(f"*(column_{column}<>[@seen_{column}-{back}])" for back in range(1, level))
    done = f'[@seen_{column}-1]=""' if level > 1 else f"INDEX(column_kinds,{column})<>{CATEGORY}"
    return f'IF({done},"",IFERROR(MATCH(1,row_used{unseen},0),""))'
