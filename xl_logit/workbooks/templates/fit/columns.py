"""What each pasted column is: a number, a category, or nothing to use."""

from openpyxl.utils import get_column_letter

from xl_logit.data.lookalikes import MANY_IDS
from xl_logit.data.screening import MOST_BLANK
from xl_logit.reading.cells import BLANK_LEVEL, PLACEHOLDERS, YES
from xl_logit.reading.column import MANY_NUMBERS
from xl_logit.workbooks.kit import Page, SheetColumn
from xl_logit.workbooks.labels import is_one_of, short_text, trimmed_text
from xl_logit.workbooks.prediction.codes import number_in
from xl_logit.workbooks.sentences import first_of
from xl_logit.workbooks.templates.data_sheet import pasted
from xl_logit.workbooks.templates.fit.cells import MARKS, ColumnCells, is_thin, rows_in
from xl_logit.workbooks.templates.fit.sizes import COLUMNS
from xl_logit.workbooks.templates.workings import OverArrays, facts, first_where, only_if, table

USE, SKIP, AS_NUMBER, AS_CATEGORY = SWITCHES = ("Yes", "No", "As number", "As category")
THE_OUTCOME, SWITCHED_OFF, AN_ID = "The outcome", "Switched off", "Left out: an ID or a name"
WEAKEST = "Left out: among the weakest"
_DATE_WORDS = ("date", "dob", "datum", "joined", "created", "timestamp")
_ID_WORDS = ("no", "nr", "num", "number", "key", "ref", "code", "#")
_NINES = [10**digits - less for digits in range(2, 10) for less in range(1, 5)]
_CODES = [*_NINES, 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99, 777, 7777, 888, 8888]
_CELLS = ColumnCells("[@column]")
_SAMPLE, _SCORES = "INDEX(sample_labels,0,[@column])", "INDEX(sample_scores,0,[@column])"


def write_columns(page: Page, example_columns: int) -> None:
    page.sheet.book.define("fit_cells", pasted(2, "data_height+1", 1, COLUMNS))
    numbers = range(1, COLUMNS + 1)
    codes = (*_CODES, *(-code for code in (*_CODES, 9, 77, 88)))
    constants = [
        SheetColumn("letter", tuple(map(get_column_letter, numbers)), name="column_letters"),
        SheetColumn("one", (1,) * COLUMNS, name="fit_ones"),
        SheetColumn("code", codes, name="fit_missing_codes"),
    ]
    page.table(constants, ruled=False)
    has_outcome = "AND([@column_is_open],fit_has_outcome)"
    is_number = f"AND({has_outcome},NOT([@column_is_category]),[@column_numbers]>0)"
    table(
        page,
        "column",
        COLUMNS,
        _headers(example_columns)
        | only_if("[@column_is_sampled]", _texts())
        | _kind()
        | only_if(is_number, _range() | _spread())
        | only_if(has_outcome, _blanks())
        | {"column_reasons": _reason_to_leave_out()},
    )
    width = pasted(1, "ROWS(pasted)", 1, COLUMNS)
    facts(
        page,
        {
            "fit_width": "MAX(1,column_places)",
            "fit_cells_beside": f"COUNTA(pasted)-COUNTA({width})",
            "fit_id_column": first_where("column_is_id"),
        },
    )


def _headers(example_columns: int) -> dict[str, str]:
    raw, typed = _CELLS.raw, "[@column_typed_headers]"
    switch = "INDEX(switches,[@column_switch_rows])"
    untouched = "MIN(INDEX(example_cells,0,[@column]))=1"
    ticks = f"AND([@column_stored]<=0.9*data_height,MIN({raw})=1,MAX({raw})=1)"
    return {
        "column_typed_headers": f'IFERROR({trimmed_text("INDEX(pasted,1,[@column])")},"")',
        "column_filled": f"COUNTA({raw})",
        "column_stored": f"COUNT({raw})",
        "column_places": f'IF(OR({typed}<>"",[@column_filled]>0),[@column],0)',
        "column_headers": f'IF([@column_places]=0,"",'
        f'IF({typed}="","Column "&[@column_letters],{typed}))',
        "column_labels": short_text("[@column_headers]"),
        "column_switch_rows": first_where(
            f'({trimmed_text("switch_headers")}=[@column_headers])*(switches<>"")'
        ),
        "column_switches": f'IF([@column_switch_rows]=0,"",TRIM({switch}))',
        "column_is_forced": f'AND([@column_switches]<>"",[@column_switches]<>"{SKIP}")',
        "column_is_example": f"IF([@column]>{example_columns},FALSE,"
        f"AND(example_is_under,{untouched}))",
        "column_is_open": "AND([@column_filled]>0,[@column]<>fit_outcome,"
        "NOT([@column_is_example]))",
        "column_wants_labels": f'IFERROR(OR([@column_switches]="{AS_CATEGORY}",{ticks}),FALSE)',
        "column_is_sampled": "AND([@column_is_open],"
        "OR([@column_filled]>[@column_stored],[@column_wants_labels]))",
    }


def _texts() -> dict[str, str]:
    """The sample spares most columns of labels the search for numbers that are stored as text."""
    raw, text = _CELLS.raw, _CELLS.text
    filled = f'({_SAMPLE}<>"")*({_SAMPLE}<>"{BLANK_LEVEL}")'
    is_word = f"(1-ISNUMBER({_CELLS.parsed}))*(1-{is_one_of(text, ['', *sorted(PLACEHOLDERS)])})"
    spelt = f"ISNUMBER({number_in(_SAMPLE)})"
    words = f"{filled}*(1-{spelt})*(1-{is_one_of(_SAMPLE, sorted(PLACEHOLDERS))})"
    rare = "MAX(MIN(10,0.05*data_height),data_height/100)"
    formulas = {
        "column_sample_size": f"SUM({filled})",
        "column_distinct": f"SUM({filled}*({_SCORES}>0))",
        "column_distinct_words": f"SUM({words}*({_SCORES}>0))",
        "column_is_mixed": f"OR([@column_stored]>0,SUM(1*{spelt})>0,[@column_distinct_words]=0)",
        "column_spelt": f"IF([@column_is_mixed],COUNT({_CELLS.parsed})-[@column_stored],0)",
        "column_words": f"IF([@column_is_mixed],SUM({is_word}),[@column_filled])",
        "column_stray_rows": f"IF([@column_is_stray],MATCH(1,{is_word},0)+1,0)",
        "column_marks": f"IF([@column_is_category],SUM(1*{is_one_of(raw, MARKS)}),0)",
        "column_has_marks": f"AND([@column_marks]>0,[@column_marks]<{rare})",
        "column_is_tidy": "IF(OR([@column_has_marks],NOT([@column_is_category])),FALSE,"
        f"IFERROR(SUM(1*({raw}<>{text}))=0,FALSE))",
        "column_error_rows": f"IF([@column_is_tidy],0,IFERROR(MATCH(TRUE,ISERR({raw}),0)+1,0))",
    }
    return {name: OverArrays(formula) for name, formula in formulas.items()}


def _kind() -> dict[str, str]:
    """Text is stray among many different numbers. Among a few, as in 0, 1, 2, 3+, it is a level."""
    header = "[@column_headers]"
    spaced = f'LOWER(" "&SUBSTITUTE(SUBSTITUTE({header},"_"," "),"."," ")&" ")'

    def ends_in(word: str) -> str:
        capitals = (
            f'EXACT(RIGHT({header},{len(word)}),"{w}")' for w in (word.upper(), word.title())
        )
        return f'RIGHT([@column_spaced],{len(word) + 2})=" {word} ",{",".join(capitals)}'

    starts = (f'LEFT([@column_spaced],{len(word) + 2})=" {word} "' for word in _DATE_WORDS)
    numbers = "[@column_distinct]-[@column_distinct_words]"
    many = f"OR({numbers}>{MANY_NUMBERS},{numbers}>MAX(3,data_height/2))"
    varied = "[@column_distinct]>MAX(2,{}*[@column_sample_size])"
    text_id = f"OR({varied.format(0.9)},AND([@column_says_id],[@column_distinct]>{MANY_IDS}))"
    return {
        "column_spaced": spaced,
        "column_says_id": f"OR({ends_in('id')})",
        "column_hints_id": f"OR([@column_says_id],{','.join(map(ends_in, _ID_WORDS))})",
        "column_says_date": f'AND(ISERROR(FIND(" to ",[@column_spaced])),'
        f"OR({','.join([*starts, *map(ends_in, _DATE_WORDS)])}))",
        "column_numbers": "[@column_stored]+[@column_spelt]",
        "column_is_stray": "AND([@column_words]>0,[@column_numbers]>=[@column_words],"
        f"{many},[@column_distinct_words]<=3,NOT([@column_hints_id]),"
        f'NOT([@column_wants_labels]),[@column_switches]<>"{AS_NUMBER}")',
        "column_is_category": "OR([@column_wants_labels],AND([@column_words]>0,"
        f'NOT([@column_is_stray]),[@column_switches]<>"{AS_NUMBER}"))',
        "column_is_varied": f"AND([@column_is_category],{varied.format(0.5)})",
        "column_is_id": f"IF([@column_is_category],{text_id},[@column_is_serial]=1)",
        "column_is_ticks": f"AND([@column_is_category],[@column_levels]=2,[@column_blanks]>="
        f"0.1*fit_known,{_is_tick(1)}+{_is_tick(2)}=1)",
    }


def _is_tick(place: int) -> str:
    return is_one_of(f"INDEX(common_labels,{place},[@column])", [*sorted(YES), "x", "✓", "✔"])


def _range() -> dict[str, str]:
    """The lowest and highest number, less any code such as -999 that lies far off the rest."""
    read = f'IF([@column_stored]=[@column_filled],{_CELLS.raw},IFERROR({_CELLS.read},""))'

    def among(test: str) -> str:
        return f'IFERROR({_CELLS.read}/({test}),"")'

    def is_code(numbers: str) -> str:
        return f"ISNUMBER(MATCH({numbers},fit_missing_codes,0))"

    ordinary = among(f"1-{is_code(_CELLS.read)}")
    low, high = "[@column_inner_lows]", "[@column_inner_highs]"
    suspect = f"OR({is_code('[@column_least]')},{is_code('[@column_most]')})"
    reach = f"3*({high}-{low})"
    floor = f"MAX({low}-{reach},IF({low}<0,-1E+300,0))"
    enough = f"COUNT({_CELLS.read}/({read}>={low})/({read}<={high}))>=MAX(15,[@column_numbers]/4)"
    formulas = {
        "column_least": f"MIN({read})",
        "column_most": f"MAX({read})",
        "column_inner_lows": f"IF({suspect},MIN({ordinary}),0)",
        "column_inner_highs": f"IF({suspect},MAX({ordinary}),0)",
        "column_may_be_coded": f"IF({low}<{high},{enough},FALSE)",
        "column_lows": f"IF([@column_may_be_coded],MIN({among(f'{read}>={floor}')}),"
        "[@column_least])",
        "column_highs": f"IF([@column_may_be_coded],MAX({among(f'{read}<={high}+{reach}')}),"
        "[@column_most])",
        "column_is_coded": "OR([@column_lows]>[@column_least],[@column_highs]<[@column_most])",
        "column_middles": "[@column_lows]/2+[@column_highs]/2",
        "column_reaches": "([@column_highs]-[@column_lows])*0.500001",
        "column_is_full": "AND([@column_stored]=data_height,NOT([@column_is_coded]))",
    }
    return {name: OverArrays(formula) for name, formula in formulas.items()}


def _spread() -> dict[str, str]:
    plain = "AND([@column_stored]=[@column_filled],NOT([@column_is_coded]))"
    numbers, count = f"IF({plain},{_CELLS.raw},{_CELLS.numbers()})", "[@column_numbers]"
    low, high, median = "[@column_lows]", "[@column_highs]", "[@column_medians]"
    filled, or_low = _CELLS.numbers(median), _CELLS.numbers(low)
    dense, long = f"{high}-{low}+1<=1.25*{count}", f"AND({low}>=1E+7,LEN({low})=LEN({high}))"
    named = f"OR([@column_hints_id],{long})"
    needed = f"IF([@column_says_id],MIN({MANY_IDS + 1},0.9*{count}),IF({named},0.9,1)*{count})"
    distinct = f"SUM(1*(FREQUENCY({numbers},{numbers})>0))>={needed}"
    days = f"AND([@column_says_date],{low}>=5000,{high}<=75000)"
    formulas = {
        "column_means": f"AVERAGE({numbers})",
        "column_spreads": f"IFERROR(STDEVP({numbers}),1E+150)",
        "column_medians": f"MEDIAN({numbers})",
        "column_is_whole": f"IF({low}=INT({low}),1*(SUM(1*({or_low}<>INT({or_low})))=0),0)",
        "column_is_serial": f"IF(AND([@column_is_whole]=1,{count}>2,OR({dense},{named})),"
        f"1*({distinct}),0)",
        "column_is_date": f"OR({days},AND({low}>19000100,{high}<21000000,[@column_is_whole]=1))",
        "column_exceptions": f"IF(OR({median}={low},{median}={high}),"
        f"SUM(row_tally*({filled}<>{median})),0)",
    }
    return {name: OverArrays(formula) for name, formula in formulas.items()}


def _blanks() -> dict[str, str]:
    """Among the rows that have an outcome."""
    complete = f"OR([@column_is_full],AND([@column_is_tidy],COUNTBLANK({_CELLS.raw})=0))"
    no_number = "AND(NOT([@column_is_category]),[@column_numbers]=0)"
    tally = f"IF({no_number},fit_known_tally,SUM(row_tally*{_CELLS.is_blank}))"
    return {
        "column_has_gaps": f"NOT({complete})",
        "column_blank_tallies": OverArrays(f"IF([@column_has_gaps],{tally},0)"),
        "column_blanks": rows_in("[@column_blank_tallies]"),
    }


def _reason_to_leave_out() -> str:
    """A switch overrules all but a lack of variation."""
    values = "[@column_levels]-([@column_blanks]>0)+[@column_is_ticks]"
    constant = f"IF([@column_is_category],{values}<2,[@column_lows]=[@column_highs])"
    lopsided = f"AND([@column_exceptions]>0,{is_thin('[@column_exceptions]')})"
    reasons = {
        "[@column]=fit_outcome": THE_OUTCOME,
        "[@column_is_example]": "Left out: it remains from the example",
        f'[@column_switches]="{SKIP}"': SWITCHED_OFF,
        "NOT(fit_has_outcome)": " ",
        "AND([@column_is_id],fit_width>2,NOT([@column_is_forced]))": AN_ID,
        "AND([@column_is_varied],NOT([@column_is_forced]))": "Left out: too many different values",
        constant: "Left out: no variation",
        "[@column_is_forced]": "",
        "[@column_is_date]": "Left out: dates",
        f"AND([@column_blanks]>{MOST_BLANK}*fit_known,NOT([@column_is_ticks]))": (
            "Left out: mostly blank"
        ),
        lopsided: "Left out: too few rows differ",
    }
    return first_of(reasons, "").text
