"""Users' labels of any length and spacing, in Python and in formulas."""

import re
from collections.abc import Iterable

from xl_logit.wording import shortened
from xl_logit.workbooks.kit.fitting import text_width

LONGEST_LABEL = 60
_LONGEST_NAME = 40
_HARD_SPACE = "\u00a0"


def short(label: str) -> str:
    """A label cut to a length that a table can show."""
    return shortened(label, LONGEST_LABEL, "…")


def width_for(labels: Iterable[str], least: float, most: float) -> float:
    """A column's width that shows the longest label on one line, within limits."""
    return min(max([least, *(round(text_width(short(label))) + 3 for label in labels)]), most)


def short_text(expression: str, longest: int = LONGEST_LABEL) -> str:
    """The formula twin of `short`."""
    cut = f'LEFT({expression},{longest - 1})&"…"'
    return f"IF(LEN({expression})>{longest},{cut},{expression})"


def trimmed(label: str) -> str:
    """The Python twin of `trimmed_text`."""
    return " ".join(filter(None, label.replace(_HARD_SPACE, " ").split(" ")))


def as_typed(label: str) -> str | int:
    """Labels such as 0 and 1 are stored as numbers, as typing them gives. EXACT matches either."""
    return int(label) if re.fullmatch("0|[1-9][0-9]{0,8}", label) else trimmed(label)


def defined_names(prefix: str, labels: Iterable[str]) -> list[str]:
    """Distinct names such as b_tenure, so that a person can read a formula."""
    names: dict[str, str] = {}
    for place, label in enumerate(labels):
        words = re.findall("[A-Za-z0-9]+", label)
        name = "_".join([prefix, *words])[:_LONGEST_NAME]
        name = re.sub("_(?=x[0-9A-Fa-f]{4})", ".", name)  # _x0041_ would be read as an escape
        if not words or name.lower() in names:
            name = f"{name}__{place}"
        names[name.lower()] = name
    return list(names.values())


def trimmed_text(expression: str) -> str:
    """Any cell as text without spare spaces, the non-breaking ones of web pages included."""
    return f'TRIM(SUBSTITUTE({expression},"{_HARD_SPACE}"," "))'


def is_one_of(expression: str, words: Iterable[str]) -> str:
    """Whether the text, in any case, is among these lower-case words."""
    listed = "|".join(["", *words, ""])
    return f'ISNUMBER(FIND("|"&LOWER({expression})&"|","{listed}"))'
