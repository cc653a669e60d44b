"""The ways of writing a category's levels that a query or a formula lists.

`Input.place_of_cell` says what each one means, so its rules are not written again here.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from xl_logit.reading.cells import (
    ANSWERS,
    PLACEHOLDERS,
    key_of,
    label_of,
    spelling_of,
    value_key,
)
from xl_logit.reading.numbers import parse_number
from xl_logit.terms.inputs import UNSEEN, Input

# Besides the space itself, the characters that both a query and a formula take for one.
SPACES = "\t\n\r\u00a0"
# A number with more digits may be another's neighbour, which a label would round to it.
MOST_DIGITS = 15


def spaced(label: str) -> str:
    return re.sub(f"[ {SPACES}]+", " ", label).strip(" ")


def number_of(label: str) -> float | None:
    """The number by which `label` is also found, if a float holds it."""
    number = float(value_key(label)) if parse_number(label) else math.inf
    return number if abs(number) < 10**MOST_DIGITS else None


@dataclass(frozen=True)
class Spellings:
    read: Input

    def place(self, cell: object) -> int:
        """Negative where the row has no score."""
        place = self.read.place_of_cell(cell)
        return self.read.pooled_place if place == UNSEEN else place

    @property
    def pools(self) -> bool:
        return self.read.pooled_place != UNSEEN

    @cached_property
    def cased(self) -> list[str]:
        """The levels that differ from another only in case, such as AA and Aa."""
        counts = Counter(map(key_of, self.read.levels))
        return [level for level in self.read.levels if counts[key_of(level)] > 1]

    @cached_property
    def answers(self) -> list[str]:
        """The words for yes and no, if the levels are answers."""
        found = [word for word in ANSWERS if self.read.place_of(word) != UNSEEN]
        return found if set(found) - set(map(value_key, self.read.levels)) else []

    @cached_property
    def blanks(self) -> list[str]:
        return ["", *sorted(PLACEHOLDERS)]

    @cached_property
    def numbers(self) -> list[float]:
        """Those that stand for a level or for a blank, however they are written."""
        labels = (*self.read.levels, *self.answers, *map(label_of, self.read.blank_codes))
        return [n for n in dict.fromkeys(map(number_of, labels)) if n is not None]


def typed(labels: Iterable[str]) -> list[str]:
    """Each label as it is, and with its letters composed as a keyboard gives them."""
    forms = (
        spaced(form)
        for label in labels
        for form in (label, spelling_of(label), unicodedata.normalize("NFC", label))
    )
    # No database takes a NUL within a query, nor any sheet within a cell.
    return [form for form in dict.fromkeys(forms) if "\0" not in form]
