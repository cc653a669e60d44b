"""The formula that gives a row's probability: the twin of `Equation.score`.

Excel 2016 has no LET, so each mention of a column is written out, and is what takes the room.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from xl_logit.errors import LimitError, OptionError
from xl_logit.exporting.as_of import Until
from xl_logit.exporting.excel.levels import USUAL_BLANKS, LevelCell, array
from xl_logit.exporting.spellings import Spellings
from xl_logit.exporting.summands import Among, Factor, Summands
from xl_logit.reading.cells import BLANK_LEVEL, DASHES, PLACEHOLDERS
from xl_logit.reading.dates import FIRST_DAY_NUMBER, LAST_DAY_NUMBER
from xl_logit.terms.equation import Equation
from xl_logit.terms.inputs import Input
from xl_logit.terms.tables import LevelTable, NumberTable
from xl_logit.wording import quote
from xl_logit.workbooks.kit import literal

LONGEST_FORMULA = 8_192
_USUAL_TABLE = "Table1"
_PLACES, _DIGITS = 11, 12
_TABLE_NAME = re.compile(r"[^\W\d][\w.]{0,254}")


def formula_for(equation: Equation, table: str | None, until: Until) -> str:
    if table is not None and not _TABLE_NAME.fullmatch(str(table)):
        raise OptionError(
            f"{quote(str(table))} cannot be the name of a table in Excel.",
            "Give the one shown on the tab Table Design, such as Table1 (--table).",
        )
    summands = Summands.of(equation)
    for thorough in (True, False):
        # A file stores [@age] at greater length, and the limit holds there too.
        stored = f"{table or _USUAL_TABLE}[[#This Row],[{{}}]]"
        length = _length(_Formula(equation, summands, stored, until, thorough).text)
        if length <= LONGEST_FORMULA:
            return _Formula(equation, summands, f"{table or ''}[@[{{}}]]", until, thorough).text
    raise LimitError(
        f"As one formula this model takes {length:,} characters, and Excel allows "
        f"{LONGEST_FORMULA:,}.",
        "Paste the rows into the report's sheet Score, which needs no add-in either. Or fit fewer "
        "columns {predictors}, or a scorecard {model:scorecard}.",
    )


@dataclass(frozen=True)
class _NumberCell:
    """A `CellOf` for a cell that is known to hold a number or a blank."""

    number: str
    is_blank: str

    def is_level(self, place: int) -> str:
        raise NotImplementedError("Levels come as Among.")


@dataclass(frozen=True)
class _Formula:
    """Each column's table gives an error for a cell that cannot be used, and so does the sum."""

    equation: Equation
    summands: Summands
    reference: str
    until: Until
    thorough: bool

    @property
    def text(self) -> str:
        total = _sum(self._addends())
        return f'=IFERROR(1/(1+EXP(MIN(700,-({total})))),"")'

    def _addends(self) -> Iterator[str]:
        yield _fixed(self.summands.intercept)
        for name, table in self.summands.tables.items():
            if isinstance(table, LevelTable):
                yield self._level(name).lookup(list(map(_fixed, table.log_odds)))
            else:
                yield self._effect(table)
        if isinstance(self.until, str) and self.until:
            yield f"0/{_is_date(self._cell(self.until))}"
        # Products that start with the same factor share it.
        shared: dict[Factor, list[str]] = {}
        for product in self.summands.products:
            first, *others = product.factors
            size = f"{product.coefficient:.{_DIGITS}G}"
            shared.setdefault(first, []).append("*".join([size, *map(self._factor, others)]))
        for first, rest in shared.items():
            yield f"({_sum(iter(rest))})*{self._factor(first)}"
        for sides in self.summands.unseen:
            yield f"IF({'*'.join(map(self._factor, sides))},NA(),0)"

    def _cell(self, column: str) -> str:
        return self.reference.format(re.sub(r"([\[\]#'@])", r"'\1", column))

    def _level(self, name: str) -> LevelCell:
        return LevelCell(self._cell(name), Spellings(self.equation.inputs[name]), self.thorough)

    def _number(self, name: str) -> _NumberCell:
        read = self.equation.inputs[name]
        number = cell = self._cell(read.source)
        if read.counted_back:
            until = self._cell(self.until) if isinstance(self.until, str) else repr(self.until)
            number = f"({until}-{cell})"
        blank = f"NOT(ISNUMBER({cell}))"
        return _NumberCell(
            number, f"OR({blank},{_is_code(cell, read)})" if read.blank_codes else blank
        )

    def _factor(self, factor: Factor) -> str:
        if isinstance(factor, Among):
            return self._level(factor.column).is_among(factor.places)
        return self.equation.encoding.formula(factor, self._number)

    def _effect(self, table: NumberTable) -> str:
        read = table.read
        cell = self._cell(read.source)
        effect = _curve(table, self._number(read.name).number)
        blank = "NA()" if read.fill is None else _fixed(table.blank)
        if read.blank_codes:
            effect = f"IF({_is_code(cell, read)},{blank},{effect})"
        if read.fill is not None:
            words = {"", BLANK_LEVEL, *PLACEHOLDERS} if self.thorough else set(USUAL_BLANKS)
            words -= DASHES if read.notation and read.notation.dash_is_zero else set()
            listed = literal("X".join(["", *sorted(words), ""]))
            blank += f'+0*FIND("X"&LOWER(TRIM({cell}))&"X",{listed})'
        is_usable = _is_date(cell) if read.dating else f"ISNUMBER({cell})"
        return f"IF({is_usable},{effect},{blank})"


def _curve(table: NumberTable, number: str) -> str:
    """Of a number that is not blank."""
    starts = array(["-1E+307", *(f"{start:.15G}" for start in table.starts[1:])])
    origins, slopes = table.origins, table.slopes
    heights = table.log_odds - slopes * origins
    terms = [_looked_up(number, starts, list(map(_fixed, heights)))]
    if slopes.any():
        reach = np.abs(np.append(origins[1:], origins[-1])).clip(np.abs(origins))
        exact = [_slope(slope, far) for slope, far in zip(slopes, reach, strict=True)]
        terms.append(f"{number}*{_looked_up(number, starts, exact)}")
    return "+".join(term for term in terms if term != "0") or "0"


def _slope(slope: float, reach: float) -> str:
    """With more digits where it multiplies a number that is far from 0."""
    if not slope:
        return "0"
    more = math.ceil(math.log10(abs(slope) * reach)) if reach else 3
    return f"{slope:.{min(_DIGITS + max(more, 0), 15)}G}"


def _looked_up(number: str, starts: str, values: list[str]) -> str:
    return values[0] if len(set(values)) == 1 else f"LOOKUP({number},{starts},{array(values)})"


def _is_code(cell: str, read: Input) -> str:
    return f"OR({cell}={array([f'{code:.15G}' for code in read.blank_codes])})"


def _is_date(cell: str) -> str:
    """Text is greater than any number."""
    return f"AND({cell}>={FIRST_DAY_NUMBER},{cell}<={LAST_DAY_NUMBER})"


def _fixed(log_odds: float) -> str:
    return f"{round(log_odds, _PLACES) + 0:.15G}"


def _sum(addends: Iterator[str]) -> str:
    return "".join(a if a.startswith("-") else f"+{a}" for a in addends).removeprefix("+")


def _length(formula: str) -> int:
    return len(formula.encode("utf-16-le")) // 2
