"""What a single cell holds: nothing, an error, a date or a label."""

import datetime as dt
import math
import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import TypeGuard

import numpy as np
import pandas as pd

from xl_logit.reading.numbers import parse_number

BLANK_LEVEL = "(blank)"
# Stands for every label that a model does not list.
POOLED_LEVEL = "(all others)"
NOT_AVAILABLE_KEY = "#n/a"
# Among numbers these are missing values. Among labels, they can be levels.
MISSING_WORDS = frozenset({NOT_AVAILABLE_KEY, "na", "n/a", "n.a.", "nan", "null", "<na>", "#nv"})
DASHES = frozenset("-–—−")
BLANK_MARKS = DASHES | {"?", "??", ".", "..", "...", "--", "---", "#n/d", "#n/b", "#н/д"}
PLACEHOLDERS = MISSING_WORDS | BLANK_MARKS | {"missing", "unknown"}
YES = frozenset({"1", "true", "yes", "y"})
NO = frozenset({"0", "false", "no", "n"})
# ruff: noqa: RUF001 (these are words of other alphabets)
_OTHER_YES = (
    "t wahr ja j oui vrai si sí sì verdadero vero sim verdadeiro waar tak prawda ano pravda igen "
    "igaz kyllä tosi sant sand sann da да так истина ναι evet doğru"
)
_OTHER_NO = (
    "f falsch nein non faux falso não nao nee onwaar nie fałsz ne nepravda nem hamis ei epätosi "
    "nej nei falskt falsk usann nu нет ні ложь όχι hayır yanlış"
)
ANSWERS = {
    word.casefold(): answer
    for answer, english, others in (("1", YES, _OTHER_YES), ("0", NO, _OTHER_NO))
    for word in (*english, *others.split())
}
OUTER_PUNCTUATION = ".,;:!?'\"“”‘’ "

_ERROR = re.compile(r"#(?:[A-Z][A-Z/0_]+!|NAME\?|GETTING_DATA|#+)|Err:\d{3}")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_UP_TO_31 = r"(?:0?[1-9]|[12]\d|3[01])"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|[+-]\d\d:?\d\d)?"
_DAY = (
    rf"[12]\d{{3}}([-/.]){_UP_TO_31}\1{_UP_TO_31}|{_UP_TO_31}([-/.]){_UP_TO_31}\2[12]\d{{3}}"
    rf"|{_UP_TO_31}([-/]){_UP_TO_31}\3\d\d|[0-3]\d\.[01]\d\.\d\d"
    r"|(?:19|20)\d\d[-/](?:0\d|1[0-2])|\d{1,2}/(?:19|20)\d\d"
    rf"|(?:[a-z]{{3,9}}, )?(?:\d{{1,2}}(?:st|nd|rd|th|\.)?[- /]?)?{_MONTH}"
    r"[- /,]{0,2}\d{1,4}(?:st|nd|rd|th)?(?:,? \d{2,4})?"
)
_DATE = re.compile(rf"(?:{_DAY})(?:[ t,]{{1,2}}{_TIME})?|{_TIME}", re.IGNORECASE)
_WITH_UNIT = re.compile(r"[^\w\s]{0,2}\d[\d.,]* ?(?![xX]+$)([^\W\d_]{1,12})\.?")
_CODE = re.compile(r"[A-Z][A-Z./ -]*\d[\w./ -]*|\d+-?(?:[A-Z]+\d[A-Z\d]*|[xX]+)")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))


def is_number(cell: object) -> TypeGuard[float]:
    """Whether the cell is stored as a number. TRUE and FALSE are labels."""
    return isinstance(cell, float | int | Decimal | np.number) and not isinstance(
        cell, bool | np.timedelta64
    )


def is_missing(label: str) -> bool:
    return not label or label.casefold() in PLACEHOLDERS


def is_word(cell: object) -> bool:
    """Whether the cell could be a header: text that is no number, date, error or missing value."""
    label = label_of(cell) if isinstance(cell, str) else ""
    if not label or label.casefold() in MISSING_WORDS or label in BLANK_MARKS:
        return False
    return not (parse_number(label) or is_date(label) or is_error(label))


def is_error(label: str) -> bool:
    """Whether the text is a spreadsheet error other than #N/A, which marks a missing value."""
    return _ERROR.fullmatch(label) is not None


def is_date(cell: object) -> bool:
    if isinstance(cell, str):
        return _DATE.fullmatch(cell.strip()) is not None
    return isinstance(cell, dt.date | dt.time | dt.timedelta | np.datetime64 | pd.Period)


def unit_of(cell: object) -> str | None:
    """'month' for '12 months'."""
    match = _WITH_UNIT.fullmatch(cell.strip()) if isinstance(cell, str) else None
    return match[1].casefold().removesuffix("s") if match else None


def is_code(cell: object) -> bool:
    """Whether the text mixes digits and capitals as a reference does: PC 17599, 499xx."""
    return isinstance(cell, str) and _CODE.fullmatch(cell.strip()) is not None


def label_of(cell: object) -> str:
    """The cell as text, the same from every source: 3.0 is '3' and True is 'TRUE'."""
    if isinstance(cell, str):
        return (cell if cell.isascii() else cell.translate(_INVISIBLE)).strip()
    if cell is None:
        return ""
    if isinstance(cell, bool | np.bool_):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, int | np.integer):
        return str(cell)
    if is_number(cell):
        return "" if math.isnan(number := float(cell)) else f"{number + 0:.15g}"
    if isinstance(cell, dt.datetime) and cell.time() == dt.time():
        return str(cell.date())
    return str(cell).strip()


def spelling_of(label: str) -> str:
    """The label without spare spaces, and with one form of each letter."""
    return " ".join(unicodedata.normalize("NFKC", label).split())


def key_of(label: str) -> str:
    """What labels and headers are matched by: case and spare spaces make no difference."""
    return spelling_of(label).casefold()


def bare_key(label: str) -> str:
    """Like `key_of`, but a word's outer punctuation makes no difference either."""
    key = key_of(label)
    bare = key.strip(OUTER_PUNCTUATION)
    return bare if bare != bare.upper() else key


def answer_of(label: str) -> str | None:
    """'1' for any way of writing yes, and '0' for no."""
    return ANSWERS.get(value_key(label))


@lru_cache(maxsize=1024)
def value_key(label: str) -> str:
    """Like `key_of`, but the same for every way of writing one number: 1, 01, 1.0 and 1,00."""
    number = parse_number(label)
    if number is None:
        return key_of(label)
    if number.digits.isdigit() and abs(number.with_point) >= 1e15:  # Too long for a float.
        return number.digits.lstrip("0")
    return label_of(number.with_point) or label_of(number.with_comma)
