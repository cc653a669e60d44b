"""Model terms and the grammar of their names.

    term = "Intercept" | part (":" part)*
    part = column | column "[" level "]" | column "[(blank) = " number "]"
         | "log(" column ")" | "sqrt(" column ")" | "I(" column "^" number ")"

A `]` in a level is doubled. A column that could be misread goes in backticks, with any
backtick doubled.
"""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.errors import OptionError
from xl_logit.reading.cells import BLANK_LEVEL, key_of, label_of
from xl_logit.wording import quote

Transform = Literal["log", "sqrt", "power"]

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
BACKTICKED = r"`(?:[^`]|``)+`"
_INTERCEPT_NAMES = frozenset({"intercept", "(intercept)"})
_NEEDS_BACKTICKS = re.compile(r"[:\[`^]|^(?:log|sqrt|I)\(|^\(?intercept\)?$", re.IGNORECASE)
_COLUMN = rf"{BACKTICKED}|[^:\[`]+?"
_PART = re.compile(
    rf"\s*(?:(?P<function>log|sqrt)\((?P<argument>{_COLUMN})\)"
    rf"|I\((?P<base>{_COLUMN})\^(?P<power>{NUMBER})\)"
    rf"|(?P<column>{_COLUMN})(?:\[(?P<level>(?:[^\]]|\]\])+)\])?)\s*(?::(?=.)|\Z)",
    re.DOTALL,
)
_FILL = re.compile(rf"{re.escape(BLANK_LEVEL)} = ({NUMBER})")


@dataclass(frozen=True)
class Part:
    """One factor of a term: a column's number, perhaps transformed, or a 0/1 indicator.

    With `level`, it is 1 for that level. With `fill`, it is 1 where the number is blank, and
    the column's other parts read `fill` there.
    """

    column: str
    transform: Transform | None = None
    power: float = 1
    level: str | None = None
    fill: float | None = None

    @property
    def name(self) -> str:
        column = self.column
        if _NEEDS_BACKTICKS.search(column):
            column = f"`{column.replace('`', '``')}`"
        if self.level is not None:
            return f"{column}[{self.level.replace(']', ']]')}]"
        if self.fill is not None:
            return f"{column}[{BLANK_LEVEL} = {label_of(self.fill)}]"
        if self.transform == "power":
            return f"I({column}^{label_of(self.power)})"
        return f"{self.transform}({column})" if self.transform else column

    def apply(self, numbers: Floats) -> Floats:
        """The transformed numbers; NaN or infinite outside the transform's domain."""
        if self.transform is None:
            return numbers
        with np.errstate(all="ignore"):
            if self.transform == "power":
                return np.power(numbers, self.power)
            return np.log(numbers) if self.transform == "log" else np.sqrt(numbers)

    def slope(self, numbers: Floats) -> Floats:
        """The derivative of `apply`."""
        with np.errstate(all="ignore"):
            if self.transform == "log":
                return np.reciprocal(numbers)
            power = 0.5 if self.transform == "sqrt" else self.power
            return power * np.power(numbers, power - 1)


@dataclass(frozen=True)
class Term:
    """A product of parts. The intercept has none."""

    parts: tuple[Part, ...] = ()

    @property
    def name(self) -> str:
        return ":".join(part.name for part in self.parts) or "Intercept"

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.column for part in self.parts))

    def within(self, other: "Term") -> bool:
        """Whether `other` is an interaction that contains this term."""
        return set(self.parts) < set(other.parts)


INTERCEPT = Term()


def parse_term(name: str) -> Term:
    """The inverse of `Term.name`."""
    text = name.strip()
    if key_of(text) in _INTERCEPT_NAMES:
        return INTERCEPT
    parts: list[Part] = []
    position = 0
    while position < len(text) or not parts:
        match = _PART.match(text, position)
        if match is None:
            raise OptionError(
                f"{quote(name)} is not a term. Write terms like Intercept, age, plan[Gold], "
                "age:plan[Gold], log(income) or I(age^2)."
            )
        parts.append(_part(match))
        position = match.end()
    return Term(tuple(parts))


def without_backticks(column: str) -> str:
    column = column.strip()
    return column[1:-1].replace("``", "`") if column.startswith("`") else column


def _part(match: re.Match[str]) -> Part:
    column = without_backticks(match["argument"] or match["base"] or match["column"])
    if match["function"]:
        return Part(column, "log" if match["function"] == "log" else "sqrt")
    if match["power"]:
        return Part(column, "power", float(match["power"]))
    if match["level"] is None:
        return Part(column)
    if fill := _FILL.fullmatch(match["level"]):
        return Part(column, fill=float(fill[1]))
    return Part(column, level=match["level"].replace("]]", "]").strip())
