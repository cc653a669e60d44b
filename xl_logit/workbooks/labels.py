"""Users' labels of any length and spacing, in Python and in formulas."""

from collections.abc import Iterable

from xl_logit.wording import shortened
from xl_logit.workbooks.kit.fitting import text_width

LONGEST_LABEL = 60
_HARD_SPACE = "\u00a0"


def short(label: str) -> str:
    """A label cut to a length that a table can show."""
    return shortened(label, LONGEST_LABEL, "…")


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


def is_one_of(expression: str, words: Iterable[str]) -> str:
    """Whether the text, in any case, is among these lower-case words."""
    listed = "|".join(["", *words, ""])
    return f'ISNUMBER(FIND("|"&LOWER({expression})&"|","{listed}"))'
