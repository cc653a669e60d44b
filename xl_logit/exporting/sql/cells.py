"""A column's cell as a number, whatever its type in the database: the twin of `Input.read`."""

from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from xl_logit.exporting.spellings import SPACES
from xl_logit.exporting.sql.arithmetic import SMALLEST
from xl_logit.exporting.sql.query import Query, Sql, among, case, number, sql
from xl_logit.reading.cells import BLANK_LEVEL, DASHES, PLACEHOLDERS
from xl_logit.reading.column import LARGEST_NUMBER
from xl_logit.reading.numbers import LONGEST_NUMBER
from xl_logit.terms.inputs import Input


@dataclass(frozen=True)
class SqlCell:
    """The cell of one column in the row in hand."""

    query: Query
    name: str

    def step(self, role: str, value: Sql) -> Sql:
        return self.query.step(self.name, role, value)

    def own(self, template: str) -> Sql:
        return self.query.own(template, x=self.query.column(self.name))

    @cached_property
    def stored(self) -> Sql:
        """NULL unless it is stored as a number."""
        return self.step("stored", self.own(self.query.database.stored))

    def text(self, template: str = "") -> Sql:
        """Never NULL."""
        return sql("COALESCE(w, '')", w=self.own(template or self.query.database.text))

    def word(self, template: str = "") -> Sql:
        """Trimmed and in lower case."""
        return sql("LOWER(w)", w=trimmed(self.text(template), self.query.text(f" {SPACES}")))

    def spelt(self, word: Sql) -> Sql:
        """The number in plain text, such as -1.5e3."""
        found = self.query.own(self.query.database.spelt, w=word)
        return sql(f"CASE WHEN LENGTH(w) <= {LONGEST_NUMBER} THEN n END", w=word, n=found)

    def is_missing(self, word: Sql, apart_from: frozenset[str] = frozenset()) -> Sql:
        words = ["", BLANK_LEVEL, *sorted(PLACEHOLDERS - apart_from)]
        return among(word, list(map(self.query.text, words)))


@dataclass(frozen=True)
class SqlNumber:
    """`value` is NULL unless the cell holds a number. `is_blank` is a test, and may be NULL."""

    value: Sql
    is_blank: Sql


def trimmed(text: Sql, characters: Sql) -> Sql:
    return exp.Trim(this=text.copy(), expression=characters)


def number_in(cell: SqlCell, read: Input) -> SqlNumber:
    query, notation = cell.query, read.notation
    # A stored NaN goes the way of text, where it is a blank.
    as_text = f"CASE WHEN ABS(n) <= {LARGEST_NUMBER} THEN NULL ELSE w END"
    word = cell.step("text", sql(as_text, n=cell.stored, w=cell.word()))
    branches = [(sql("w IS NULL", w=word), cell.stored)]
    zeros = DASHES if notation and notation.dash_is_zero else frozenset()
    if zeros:
        branches.append((among(word, list(map(query.text, sorted(zeros)))), number(0.0)))
    if notation and "." in notation.thousands:  # Where 1.234 is over a thousand.
        branches.append((query.matches(word, "*[.][0-9][0-9][0-9]"), exp.Null()))
        branches.append((query.matches(word, "*[.][0-9][0-9][0-9]e*"), exp.Null()))
    found = cell.step("read", case(branches, cell.spelt(word)))
    usable = sql(f"n = 0 OR ABS(n) BETWEEN {SMALLEST} AND {LARGEST_NUMBER}", n=found)
    is_blank, codes = cell.is_missing(word, zeros), []
    if read.blank_codes:
        is_code = among(found, [number(float(code)) for code in read.blank_codes])
        is_blank, codes = sql("a OR b", a=is_blank, b=is_code), [(is_code, exp.Null())]
    return SqlNumber(cell.step("", case([*codes, (usable, found)])), is_blank)
