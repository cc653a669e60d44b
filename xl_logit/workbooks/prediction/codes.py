"""From what a person typed or pasted to a predictor's code: the formulas' twin of `Input.read`.

A value that cannot be used becomes, in place of its code, a line of text that says why. Where a
formula cannot follow Python it declines the value, and never reads another.
"""

import math
from collections import Counter
from typing import Any

from xl_logit.reading.cells import (
    ANSWERS,
    BLANK_LEVEL,
    DASHES,
    OUTER_PUNCTUATION,
    PLACEHOLDERS,
    POOLED_LEVEL,
    is_missing,
    key_of,
    label_of,
    value_key,
)
from xl_logit.reading.column import BLANK, Column
from xl_logit.reading.notation import Notation
from xl_logit.reading.numbers import parse_number
from xl_logit.terms.inputs import UNSEEN, Input
from xl_logit.workbooks.kit import literal
from xl_logit.workbooks.labels import is_one_of, short, trimmed_text
from xl_logit.workbooks.prediction.date_cells import NOT_A_DATE, day_formula, day_of
from xl_logit.workbooks.prediction.model_cells import ModelCells

Code = float | str
"""Empty text is a blank that the model allows."""
MISSING = " is missing"
NOT_A_NUMBER = " is not a number"
NOT_SEEN = " is a level that the model has not seen"
NOT_CLEAR = " must be pasted as text"
POOLED = f" is scored as {POOLED_LEVEL}"
END = "¦"
# For a model that is not known in advance.
_USUAL = Notation(-math.inf, math.inf, percent=True)


def code_of(column: Input, value: Any, *, as_date: bool = False) -> Code:
    """The Python twin of `code_formula`."""
    name = short(column.name)
    if column.levels:
        place = int(column.read(Column(column.name, [value]))[0][0])
        return place + 1 if place >= 0 else f"{name}{MISSING if place == BLANK else NOT_SEEN}{END}"
    if as_date or column.holds_dates:
        if not (is_missing(label := label_of(value)) or label == BLANK_LEVEL):
            return f"{name}{NOT_A_DATE}{END}" if math.isnan(day := day_of(value)) else day
        value = None
    (number,), faults = column.read(Column(column.name, [value]))
    if faults:
        return f"{name}{NOT_A_NUMBER}{END}"
    if math.isnan(number):
        return f"{name}{MISSING}{END}" if column.fill is None else ""
    return float(number)


def code_formula(model: ModelCells, slot: int, cell: str) -> str:
    """The code of what `cell` holds, for the predictor at position `slot`."""
    if model.live is None:
        if slot > len(model.predictors):
            return "0"
        column = model.predictors[slot - 1].column
        if column.levels:
            return _level_formula(model, slot, cell, column)
        return (date_formula if column.holds_dates else _number_formula)(slot, cell, column)
    blank, other, low, high, is_coded = (
        f"INDEX(predictor_{name},{slot})"
        for name in ("blank_codes", "other_codes", "lows", "highs", "is_coded")
    )
    listed = f"ISNUMBER(MATCH({cell},fit_missing_codes,0))"
    is_code = f"IF({is_coded},IF({listed},OR({cell}<{low},{cell}>{high}),FALSE),FALSE)"
    number = f"IF({is_code},{blank},{_number_formula(slot, cell, Input(''), blank)})"
    level = _level_formula(model, slot, cell, Input(""), blank, other)
    return f"IF({slot}>predictor_count,0,IF(INDEX(predictor_levels,{slot})=0,{number},{level}))"


def number_in(text: str, currency: str = "$", *, percent: bool = True) -> str:
    """The number that text spells, else an error. The E0 stops 1-5 being read as a date."""
    marked = f'SUBSTITUTE({text}&"E0","%E0","E-2")' if percent else f'{text}&"E0"'
    return f'VALUE(SUBSTITUTE({marked},{literal(currency)},""))'


def date_formula(slot: int, cell: str, column: Input, code: str = "{}") -> str:
    """`code` makes the code from the day."""
    words = ["", BLANK_LEVEL, *sorted(PLACEHOLDERS)]
    missing = f"IFERROR({is_one_of(trimmed_text(cell), words)},ISNA({cell}))"
    blank = _fault(slot, MISSING) if column.fill is None else '""'
    found = code.format(day_formula(cell))
    return f"IF({missing},{blank},IFERROR({found},{_fault(slot, NOT_A_DATE)}))"


def _fault(slot: int, reason: str) -> str:
    return f'INDEX(predictor_labels,{slot})&"{reason}{END}"'


def _number_formula(slot: int, cell: str, column: Input, blank: str = "") -> str:
    notation, text = column.notation or _USUAL, trimmed_text(cell)
    words = PLACEHOLDERS - DASHES if notation.dash_is_zero else PLACEHOLDERS
    missing = f"OR(ISNA({cell}),{is_one_of(text, ['', BLANK_LEVEL, *sorted(words)])})"
    blank = blank or (_fault(slot, MISSING) if column.fill is None else '""')
    spelt = f"IFERROR({_spelt_number(text, notation)},{_fault(slot, NOT_A_NUMBER)})"
    code = f"IF(ISNUMBER({cell}),{cell},IF({missing},{blank},{spelt}))"
    if not column.blank_codes:
        return code
    return f"IF({_is_among(code, column.blank_codes)},{blank},{code})"


def _spelt_number(text: str, notation: Notation) -> str:
    """With a decimal point whatever the spreadsheet's own mark, which MID(1/2,2,1) gives."""
    unbracketed = f'SUBSTITUTE(SUBSTITUTE({text},"(","-"),")","")'
    local = f'SUBSTITUTE(SUBSTITUTE({unbracketed},",",""),".",MID(1/2,2,1))'
    number = number_in(local, notation.currency or "$", percent=notation.percent)
    sound = [
        f'IF(RIGHT({text},1)=")",LEFT({text},1)="(",ISERROR(FIND("(",{text})))',
        f'ISERROR(FIND(",",{text}))',
    ]
    end = f'FIND(".",SUBSTITUTE({text},")","")&".")'
    if "," in notation.thousands:
        # The last comma stands before three digits, and there is one for each thousand.
        commas = f'LEN({text})-LEN(SUBSTITUTE({text},",",""))'
        grouped = f'AND(MID("    "&{text},{end},1)=",",{commas}=INT(LOG10(ABS({number}))/3))'
        sound[1] = f"IF({sound[1]},TRUE,{grouped})"
    if "." in notation.thousands:
        sound.append(f'ISERROR(VALUE(MID({text}&"xxx",{end}+3,1)))')
    spelt = f"IF(AND({','.join(sound)}),{number},NA())"
    return f"IF({is_one_of(text, sorted(DASHES))},0,{spelt})" if notation.dash_is_zero else spelt


def _level_formula(
    model: ModelCells, slot: int, cell: str, column: Input, blank: str = "", other: str = ""
) -> str:
    """Labels are compared with `=`, which knows no wildcards and no limit of 255 characters."""
    levels, text = model.levels[slot - 1], trimmed_text(cell)
    same = f"(level_labels_{slot}={text})"
    if len(set(map(key_of, column.levels))) < len(column.levels):
        same = f"EXACT(level_labels_{slot},{text})"
    elif model.live or tuple(levels.labels.values) != tuple(levels.values.values):
        same = f"({same}+(level_values_{slot}={cell})>0)"
    place = f"IFERROR(SUMPRODUCT({same}*level_numbers_{slot}),0)"
    kept = column.place_of(BLANK_LEVEL)
    blank = blank or (_fault(slot, MISSING) if kept == UNSEEN else str(kept + 1))
    other = other or _fault(slot, NOT_SEEN)
    if column.pooled_place != UNSEEN:
        other = f"IF({_is_plainly_new(slot, cell)},{column.pooled_place + 1},{other})"
    for code, words in _other_spellings(column, blank).items():
        other = f"IF({is_one_of(text, words)},{code},{other})"
    known = f"IF({place}=0,{other},{place})"
    # Pasted into a sheet, version 1.10 becomes the number 1.1.
    shared = (key for key, count in Counter(map(value_key, column.levels)).items() if count > 1)
    if twins := tuple(number.with_point for number in map(parse_number, shared) if number):
        known = f"IF({_is_among(cell, twins)},{_fault(slot, NOT_CLEAR)},{known})"
    return f'IF(IFERROR({text}="",ISNA({cell})),{blank},{known})'


def _is_plainly_new(slot: int, cell: str) -> str:
    """Not if Python might still find a level for it: by its case, punctuation or value."""
    text, marks = trimmed_text(cell), literal(OUTER_PUNCTUATION + "($")
    doubts = [
        f"SUMPRODUCT(1*(level_labels_{slot}={text}))>0",
        *(f"ISNUMBER(FIND({end}({text},1),{marks}))" for end in ("LEFT", "RIGHT")),
        f"AND(ISTEXT({cell}),ISNUMBER(VALUE({text})))",
    ]
    return f"IFERROR(NOT(OR({','.join(doubts)})),FALSE)"


def _other_spellings(column: Input, blank: str) -> dict[str, list[str]]:
    """By code, the words that stand for a blank or for yes or no, if they are no level."""
    words = {blank: [*sorted(PLACEHOLDERS), *map(label_of, column.blank_codes)]}
    for word in sorted(ANSWERS):
        if (place := column.place_of(word)) != UNSEEN and word not in map(key_of, column.levels):
            words.setdefault(str(place + 1), []).append(word)
    return words


def _is_among(value: str, numbers: tuple[float, ...]) -> str:
    return f"ISNUMBER(MATCH({value},{{{','.join(f'{n:.15G}' for n in numbers)}}},0))"
