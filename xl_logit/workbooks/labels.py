"""Numbers of any size, and users' labels of any length, inside live text."""

import math
from collections.abc import Iterable

from xl_logit.workbooks.kit import Formula, decimal_text
from xl_logit.workbooks.kit.fitting import text_width

LONGEST_LABEL = 60
_HARD_SPACE = "\u00a0"


def plain_text(expression: str, value: float) -> Formula:
    """The number to six significant digits or the nearest whole, with no trailing zeros.

    A year gets no comma.
    """
    size = f"ABS({expression})"
    exponent = f"INT(LOG10({size})+1E-9)"
    digits_after_first = f"MAX(0,LEN(ROUND({size}/10^{exponent},5))-2)"
    places = 0
    if math.isfinite(value) and value:
        power = math.floor(math.log10(abs(value)) + 1e-9)
        places = max(0, max(0, len(f"{round(abs(value) / 10**power, 5):g}") - 2) - power)
    is_year = f"ABS({expression}-2000)<=100"
    text = f"FIXED({expression},IFERROR(MAX(0,{digits_after_first}-{exponent}),0),{is_year})"
    shown = decimal_text(expression, value, places).value
    return Formula(text, shown.replace(",", "") if abs(value - 2000) <= 100 else shown)


def short(label: str) -> str:
    """A label cut to a length that a table can show."""
    return label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…"


def width_for(labels: Iterable[str], least: float, most: float) -> float:
    """A column's width that shows the longest label on one line, within limits."""
    return min(max([least, *(round(text_width(short(label))) + 3 for label in labels)]), most)


def short_text(expression: str) -> str:
    """The formula twin of `short`."""
    cut = f'LEFT({expression},{LONGEST_LABEL - 1})&"…"'
    return f"IF(LEN({expression})>{LONGEST_LABEL},{cut},{expression})"


def trimmed(label: str) -> str:
    """The Python twin of `trimmed_text`."""
    return " ".join(filter(None, label.replace(_HARD_SPACE, " ").split(" ")))


def trimmed_text(expression: str) -> str:
    """Any cell as text without spare spaces, the non-breaking ones of web pages included."""
    return f'TRIM(SUBSTITUTE({expression},"{_HARD_SPACE}"," "))'
