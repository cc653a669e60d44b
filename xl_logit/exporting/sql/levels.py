"""A cell's level, whether it is stored as text, a number or a boolean: the twin of `Input.read`.

Each level is listed under the loosest key that still tells it apart. A label that is on no list
counts among all the others only if no way of matching, followed here or not, could find it.
"""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby

from sqlglot import exp

from xl_logit.exporting.spellings import MOST_DIGITS, SPACES, Spellings, number_of, typed
from xl_logit.exporting.sql.cells import SqlCell, trimmed
from xl_logit.exporting.sql.query import Sql, among, case, number, sql
from xl_logit.reading.cells import OUTER_PUNCTUATION, key_of
from xl_logit.reading.numbers import CURRENCY_SIGNS, CURRENCY_WORDS, parse_number

# A database would drop the dot of İ, so that is lowered apart.
_ASCII_LOWER = str.maketrans({each: each.lower() for each in string.ascii_uppercase + "İ"})
_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?", re.ASCII)
_AROUND_A_NUMBER = "0123456789 .,'\"=()+-%–’−"
# Latin, Greek to Armenian, Hebrew, Arabic, Vietnamese, dashes and quotes, money, and Japanese.
_SCRIPTS = (
    (0xA1, 0x24F),
    (0x386, 0x586),
    (0x5D0, 0x5EA),
    (0x621, 0x64A),
    (0x1E00, 0x1EFF),
    (0x2010, 0x2027),
    (0x20A0, 0x20BF),
    (0x3041, 0x30FE),
)
_WITHOUT_CASE = "\u4e00-\u9fff\uac00-\ud7a3"


def group_in(cell: SqlCell, spellings: Spellings, groups: Sequence[int]) -> Sql:
    """The entry of `groups` for the cell's level, or NULL."""
    query, read = cell.query, spellings.read
    label = cell.step("label", _spaced(cell))
    dotted = sql("REPLACE(w, a, b)", w=label, a=query.text("İ"), b=query.text("İ".lower()))
    key = cell.step("key", query.own(query.database.lower, w=dotted))
    bare = cell.step("bare", trimmed(key, query.text(OUTER_PUNCTUATION)))
    value = cell.step("number", sql("COALESCE(a, b)", a=cell.stored, b=cell.spelt(key)))

    def group(place: int) -> Sql:
        return number(groups[place]) if place >= 0 else exp.Null()

    def listed(subject: Sql, entries: Iterable[str | float]) -> list[tuple[Sql, Sql]]:
        lists: dict[int, list[Sql]] = {}
        for entry in dict.fromkeys(entries):
            if (place := spellings.place(entry)) >= 0 or spellings.pools:
                literal = query.text(entry) if isinstance(entry, str) else number(entry)
                lists.setdefault(groups[place] if place >= 0 else -1, []).append(literal)
        return [(among(subject, each), group(place)) for place, each in lists.items()]

    # With both 1.1 and 1.10, or 1 and 01, only the way that it is written tells a level.
    counts = Counter(map(number_of, read.levels))
    shared = [n for n in spellings.numbers if counts[n] > 1]
    by_value = [n for n in spellings.numbers if counts[n] <= 1]
    valued, cased = set(by_value), set(map(key_of, spellings.cased))
    by_text = [
        level
        for level in (*read.levels, *spellings.answers)
        if key_of(level) not in cased
        and not (_PLAIN_NUMBER.fullmatch(level) and number_of(level) in valued)
    ]
    keys = [*spellings.blanks, *_lowered(by_text)]
    strict = [form for form in keys if not _is_found_bare(form, spellings)]
    loose = [form.strip(OUTER_PUNCTUATION) for form in keys if _is_found_bare(form, spellings)]
    branches = [
        *listed(cell.stored, shared),
        *listed(label, typed(spellings.cased)),
        *listed(key, strict),
        *listed(value, by_value),
        *listed(bare, loose),
    ]
    if not spellings.pools:
        return cell.step("", case(branches))
    doubts = [(doubt, exp.Null()) for doubt in _doubts(cell, spellings, key, value)]
    return cell.step("", case([*branches, *doubts], group(read.pooled_place)))


def _spaced(cell: SqlCell) -> Sql:
    """Each space is followed by a tab, which then marks any space that comes after another."""
    text, query = cell.text(), cell.query
    for old, new in (*((each, " ") for each in SPACES), (" ", " \t"), ("\t ", ""), ("\t", "")):
        text = sql("REPLACE(w, a, b)", w=text, a=query.text(old), b=query.text(new))
    return sql("TRIM(w)", w=text)


def _lowered(labels: Iterable[str]) -> Iterator[str]:
    """What LOWER may make of them in their usual cases. SQLite's knows only A to Z."""
    for label in typed(labels):
        yield key_of(label)
        for form in (label, label.upper(), label.lower(), label.title()):
            if key_of(form) == key_of(label):
                yield from (
                    form.translate(_ASCII_LOWER),
                    form.lower(),
                    "".join(map(str.lower, form)),
                )


def _is_found_bare(form: str, spellings: Spellings) -> bool:
    """Whether it is the same level whatever punctuation stands around it."""
    bare, find = form.strip(OUTER_PUNCTUATION), spellings.read.place_of
    return 0 <= find(form) == find(bare) == find(f"!?{bare}?!")


def _doubts(cell: SqlCell, spellings: Spellings, key: Sql, value: Sql) -> Iterator[Sql]:
    """Tests for a label that may be a spreadsheet's error, or a level written another way."""
    query, levels = cell.query, spellings.read.levels
    listed = "".join((*levels, *spellings.answers, *spellings.blanks, _AROUND_A_NUMBER))
    sure = _sure_characters(frozenset(key_of(listed) + OUTER_PUNCTUATION))
    yield query.matches(key, f"*[^{sure}]*")
    yield sql(
        "w LIKE '#%!' OR w LIKE '##%' OR w LIKE 'err:___' OR w IN ('#', '#name?', '#getting_data')",
        w=key,
    )
    if spellings.numbers or any(map(parse_number, levels)):
        yield sql(
            f"ABS(n) >= 1e{MOST_DIGITS} OR (n <> FLOOR(n) AND LENGTH(w) > {MOST_DIGITS})",
            n=value,
            w=key,
        )
        words = dict.fromkeys(["", "e", *map(str.lower, CURRENCY_WORDS)])
        yield sql(
            "n IS NULL AND (worded OR signed)",
            n=value,
            worded=among(trimmed(key, query.text(_AROUND_A_NUMBER)), list(map(query.text, words))),
            signed=query.matches(key, f"*[{CURRENCY_SIGNS}]*"),
        )


def _sure_characters(alphabet: frozenset[str]) -> str:
    """As ranges, the characters that cannot be another form of any in `alphabet`."""
    sure = [code for code, key in _keys().items() if key == chr(code) or not set(key) <= alphabet]
    runs = [[code for _, code in run] for _, run in groupby(enumerate(sure), lambda p: p[1] - p[0])]
    return "".join([" -~", *(f"{chr(run[0])}-{chr(run[-1])}" for run in runs), _WITHOUT_CASE])


@cache
def _keys() -> dict[int, str]:
    letters = (chr(code) for first, last in _SCRIPTS for code in range(first, last + 1))
    return {ord(each): key_of(each) for each in letters if unicodedata.category(each)[0] in "LPS"}
