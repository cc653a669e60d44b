"""Room for 20,000 pasted rows that costs little space and, while unused, little time.

The rows are split into tiers. Each tier is one array formula, stored once, that starts by asking
whether any of its rows are in use.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from xl_logit.workbooks.kit import NA, NOT_CACHED, Area, ArrayFormula, Sheet, styles
from xl_logit.workbooks.kit.sheet import Strip

MOST_ROWS = 20_000


@dataclass(frozen=True)
class Tier:
    number: int
    first: int
    """Counted from 1, as is `last`."""
    last: int

    def __len__(self) -> int:
        return self.last - self.first + 1

    def of(self, area: Area) -> Area:
        """This tier's rows of an area that has `MOST_ROWS` of them."""
        return area[self.first - 1 : self.last]


_ENDS = (0, 500, 1_500, 3_000, 5_000, 7_500, 10_000, 15_000, MOST_ROWS)
TIERS = tuple(Tier(number, a + 1, b) for number, (a, b) in enumerate(pairwise(_ENDS), start=1))


def put_block(sheet: Sheet, area: Area, text: str, name: str | None = None) -> Area:
    """An array formula over `area`, with no stored results."""
    formula = ArrayFormula(text, NOT_CACHED)
    sheet.strips.append(
        Strip(area.top, area.left, [NOT_CACHED], styles.PLAIN, formula, area.local, NA)
    )
    if name:
        sheet.book.define(name, area)
    return area


def put_tiers(
    sheet: Sheet, column: int, header: str, rows: str, formula: Callable[[Tier], str], idle: str
) -> Area:
    """A column under a header in row 1. A tier past `rows`, the rows in use, gives `idle`."""
    sheet.put(1, column, header, styles.HEADER)
    area = sheet.area(2, column, MOST_ROWS)
    for tier in TIERS:
        put_block(sheet, tier.of(area), f"IF({rows}<{tier.first},{idle},{formula(tier)})")
    return area


def corner(area: Area | str, rows: str | int, columns: str | int = 1) -> str:
    """A reference to the first `rows` and `columns` of an area."""
    return f"INDEX({area},1,1):INDEX({area},{rows},{columns})"
