"""A pasted column as numbers or as labels.

No cleaned copy of Data is kept, so an unused column costs nothing. A column that needs no cleaning
is read as it stands, and any other is cleaned wherever it is read.
"""

from dataclasses import dataclass

from xl_logit.reading.cells import BLANK_LEVEL, BLANK_MARKS, MISSING_WORDS
from xl_logit.workbooks.labels import is_one_of, trimmed_text
from xl_logit.workbooks.prediction.codes import number_in
from xl_logit.workbooks.templates.tiers import Tier, corner

MARKS = sorted(MISSING_WORDS | BLANK_MARKS)
# A row counts 1, and an event so much more. One sum then gives both the rows and the events.
EVENT = 2**15
_FEW_ROWS = 10
_LOG_OF_LUCK = -7  # a chance of about one in a thousand


def rows_of(tier: Tier) -> str:
    return f"fit_tier_{tier.number}"


@dataclass(frozen=True)
class ColumnCells:
    """`column` is a formula for the column's number. `rows` names a block of Data."""

    column: str
    rows: str = "fit_cells"

    def fact(self, name: str) -> str:
        return f"INDEX(column_{name},{self.column})"

    @property
    def raw(self) -> str:
        return f"INDEX({self.rows},0,{self.column})"

    @property
    def text(self) -> str:
        return f'IFERROR({trimmed_text(self.raw)},"")'

    @property
    def labels(self) -> str:
        """Empty text for a blank."""
        unmarked = f'IF({is_one_of(self.text, MARKS)},"",{self.text})'
        cleaned = f"IF({self.fact('has_marks')},{unmarked},{self.text})"
        return f"IF({self.fact('is_tidy')},{self.raw},{cleaned})"

    # Numbers are picked out by dividing by a test, as Calc is slow at IF over many rows. So these
    # have an error wherever there is no number.

    @property
    def stored(self) -> str:
        return f"{self.raw}/ISNUMBER({self.raw})"

    @property
    def parsed(self) -> str:
        return f"IFERROR({self.stored},{number_in(trimmed_text(self.raw))})"

    @property
    def read(self) -> str:
        """With the codes for "unknown" still among them."""
        return f"IF({self.fact('spelt')}>0,{self.parsed},{self.stored})"

    @property
    def values(self) -> str:
        within = f"(ABS({self.read}-{self.fact('middles')})<={self.fact('reaches')})"
        uncoded = f"IF({self.fact('is_coded')},{self.read}/{within},{self.read})"
        return f"IF({self.fact('is_full')},{self.raw},{uncoded})"

    def numbers(self, blank: str = '""', among: str = "") -> str:
        """`blank` in place of a blank, and of any row for which `among` is 0."""
        return f"IFERROR({self.values}{among and f'/({among})'},{blank})"

    @property
    def is_blank(self) -> str:
        return f'IF({self.fact("is_category")},1*({self.labels}=""),1*ISERROR({self.values}))'

    def is_level(self, label: str) -> str:
        """Labels are compared with `=`, which knows no wildcards."""
        return f'({self.labels}=SUBSTITUTE({label},"{BLANK_LEVEL}",""))'

    def tallies(self, labels: str, count: str, weights: str, room: int) -> str:
        """A column of `room` sums of the weights, for the first `count` labels and then zeros."""
        matches = self.is_level(f"TRANSPOSE({corner(labels, count)})")
        sums = f"TRANSPOSE(MMULT(TRANSPOSE({weights}),1*{matches}))"
        return f"IF({count}=0,0,MMULT({corner('fit_identity', room, count)},{sums}))"

    def is_none_of(self, labels: str, count: str | int) -> str:
        ones = f"INDEX(fit_ones,1):INDEX(fit_ones,{count})"
        return f"(MMULT(1*{self.is_level(f'TRANSPOSE({labels})')},{ones})=0)"


def as_label(cell: str) -> str:
    """One cell's text, with a name for a blank."""
    text = trimmed_text(cell)
    return f'IFERROR({text}&REPT("{BLANK_LEVEL}",1*({text}="")),"{BLANK_LEVEL}")'


def rows_in(tally: str) -> str:
    return f"MOD({tally},{EVENT})"


def events_in(tally: str) -> str:
    return f"INT({tally}/{EVENT})"


def chi_square(tally: str) -> str:
    """A group's part of Pearson's statistic. An empty group has none."""
    rows = rows_in(tally)
    return f"({events_in(tally)}-{rows}*fit_rate)^2/({rows}+1E-9)/fit_rate/(1-fit_rate)"


def is_thin(tally: str) -> str:
    """Whether a group has one outcome only, and is so small that luck may be the cause.

    A term of its own would be infinite, and would say nothing.
    """
    rows, events = rows_in(tally), events_in(tally)
    luck = f"{rows}*LN(IF({events}=0,1-fit_rate,fit_rate))>{_LOG_OF_LUCK}"
    return f"AND(OR({events}=0,{events}={rows}),OR({rows}<{_FEW_ROWS},{luck}))"
