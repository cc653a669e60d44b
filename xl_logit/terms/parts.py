"""The kinds of part that a term multiplies together.

Each kind owns its name and how that is read back, its values, its slope and its cell formula.
"""

import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Protocol, Self

import numpy as np

from xl_logit.arrays import Array, Floats
from xl_logit.reading.cells import BLANK_LEVEL, label_of
from xl_logit.terms.inputs import Input

NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
BACKTICKED = r"`(?:[^`]|``)+`"
_COLUMN = rf"({BACKTICKED}|[^:\[`]+?)"


class CellOf(Protocol):
    """How a formula refers to one column of the row in hand."""

    @property
    def number(self) -> str: ...

    @property
    def is_blank(self) -> str: ...

    def is_level(self, place: int) -> str: ...


@dataclass(frozen=True)
class Part(ABC):
    """`PATTERN` matches the name. Its groups are the column, and then the other fields."""

    PATTERN: ClassVar[str]
    column: str

    @classmethod
    def parsed(cls, column: str, *numbers: str) -> Self:
        return cls(column, *map(float, numbers))

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    def sources(self) -> tuple[str, ...]:
        """The table's columns that it reads: several, if `column` is worked out from others."""
        return (self.column,)

    @abstractmethod
    def values(self, cells: Array, read: Input) -> Array:
        """`cells` are the column's numbers (NaN where blank), or places among its levels."""

    @abstractmethod
    def formula(self, cell: CellOf, read: Input) -> str:
        """The twin of `values`, safe to multiply."""

    @property
    def reading(self) -> Input:
        """What this part shows of how the model reads its column."""
        return Input(self.column)

    @property
    def position(self) -> tuple[float, ...]:
        """Where it is listed among its column's parts."""
        return (math.inf,)


@dataclass(frozen=True)
class Level(Part):
    """1 for one level of a category."""

    PATTERN = rf"{_COLUMN}\[((?:[^\]]|\]\])+)\]"
    level: str

    @classmethod
    def parsed(cls, column: str, *level: str) -> Self:
        return cls(column, level[0].replace("]]", "]").strip())

    @property
    def name(self) -> str:
        return f"{quoted(self.column)}[{self.level.replace(']', ']]')}]"

    def values(self, cells: Array, read: Input) -> Array:
        return cells == read.place_of(self.level)

    def formula(self, cell: CellOf, read: Input) -> str:
        return cell.is_level(read.place_of(self.level))

    @property
    def reading(self) -> Input:
        return Input(self.column, levels=(self.level,))


@dataclass(frozen=True)
class Blank(Part):
    """1 where a number is blank. The column's other parts read `fill` there."""

    PATTERN = rf"{_COLUMN}\[{re.escape(BLANK_LEVEL)} = ({NUMBER})\]"
    fill: float

    @property
    def name(self) -> str:
        return f"{quoted(self.column)}[{BLANK_LEVEL} = {label_of(self.fill)}]"

    def values(self, cells: Array, read: Input) -> Array:
        return np.isnan(cells)

    def formula(self, cell: CellOf, read: Input) -> str:
        return cell.is_blank

    @property
    def reading(self) -> Input:
        return Input(self.column, fill=self.fill)


@dataclass(frozen=True)
class Quantity(Part):
    """A function of the column's number; NaN or infinite outside its domain."""

    @property
    def always_defined(self) -> bool:
        return False

    @abstractmethod
    def of(self, numbers: Floats) -> Floats: ...

    @abstractmethod
    def slope(self, numbers: Floats) -> Floats | float: ...

    @abstractmethod
    def formula_of(self, number: str) -> str: ...

    def values(self, cells: Array, read: Input) -> Array:
        with np.errstate(all="ignore"):
            return self.of(read.filled(cells))

    def formula(self, cell: CellOf, read: Input) -> str:
        if read.fill is None:
            return self.formula_of(cell.number)
        return self.formula_of(f"IF({cell.is_blank},{read.fill:.15G},{cell.number})")


@dataclass(frozen=True)
class Plain(Quantity):
    """The column as it is. In an effect it also stands for a category, until that is spread."""

    PATTERN = _COLUMN

    @property
    def name(self) -> str:
        return quoted(self.column)

    @property
    def always_defined(self) -> bool:
        return True

    @property
    def position(self) -> tuple[float, ...]:
        return (0,)

    def of(self, numbers: Floats) -> Floats:
        return numbers

    def slope(self, numbers: Floats) -> float:
        return 1.0

    def formula_of(self, number: str) -> str:
        return number


@dataclass(frozen=True)
class Log(Quantity):
    PATTERN = rf"log\({_COLUMN}\)"

    @property
    def name(self) -> str:
        return f"log({quoted(self.column)})"

    def of(self, numbers: Floats) -> Floats:
        return np.log(numbers)

    def slope(self, numbers: Floats) -> Floats:
        return np.reciprocal(numbers)

    def formula_of(self, number: str) -> str:
        return f"LN({number})"


@dataclass(frozen=True)
class Root(Quantity):
    PATTERN = rf"sqrt\({_COLUMN}\)"

    @property
    def name(self) -> str:
        return f"sqrt({quoted(self.column)})"

    def of(self, numbers: Floats) -> Floats:
        return np.sqrt(numbers)

    def slope(self, numbers: Floats) -> Floats:
        return 0.5 / np.sqrt(numbers)

    def formula_of(self, number: str) -> str:
        return f"SQRT({number})"


@dataclass(frozen=True)
class Power(Quantity):
    PATTERN = rf"I\({_COLUMN}\^({NUMBER})\)"
    power: float

    @property
    def name(self) -> str:
        return f"I({quoted(self.column)}^{label_of(self.power)})"

    @property
    def always_defined(self) -> bool:
        return self.power >= 0 and not self.power % 1

    def of(self, numbers: Floats) -> Floats:
        return np.power(numbers, self.power)

    def slope(self, numbers: Floats) -> Floats:
        return self.power * np.power(numbers, self.power - 1)

    def formula_of(self, number: str) -> str:
        return f"POWER({number},{self.power:.15G})"


@dataclass(frozen=True)
class Stretch(Quantity):
    """Of the numbers from `low` to under `high`. Either may be infinite."""

    FUNCTION: ClassVar[str]
    low: float
    high: float

    def __init_subclass__(cls) -> None:
        span = rf"under ({NUMBER})|({NUMBER}) (?:and over|to (?:under )?({NUMBER}))"
        cls.PATTERN = rf"{cls.FUNCTION}\({_COLUMN}\)\[(?:{span})\]"

    @classmethod
    def parsed(cls, column: str, *numbers: str) -> Self:
        under, low, high = numbers
        return cls(column, float(low or "-inf"), float(under or high or "inf"))

    @property
    def span(self) -> str:
        low, high = label_of(self.low), label_of(self.high)
        if self.low == -math.inf:
            return f"under {high}"
        return f"{low} and over" if self.high == math.inf else f"{low} to under {high}"

    @property
    def name(self) -> str:
        return f"{self.FUNCTION}({quoted(self.column)})[{self.span}]"

    @property
    def always_defined(self) -> bool:
        return True

    def covers(self, numbers: Floats) -> Array:
        return (numbers >= self.low) & (numbers < self.high)


@dataclass(frozen=True)
class Band(Stretch):
    """1 within the stretch."""

    FUNCTION = "cut"

    @property
    def position(self) -> tuple[float, ...]:
        return 1, self.low, self.high

    def of(self, numbers: Floats) -> Array:
        return self.covers(numbers)

    def slope(self, numbers: Floats) -> float:
        return 0.0

    def formula_of(self, number: str) -> str:
        ends = ((">=", self.low), ("<", self.high))
        return "*".join(f"({number}{sign}{end:.15G})" for sign, end in ends if math.isfinite(end))


@dataclass(frozen=True)
class Ramp(Stretch):
    """How far the number has come along the stretch: one straight piece of a curve.

    With no lower end, it is measured from the upper one.
    """

    FUNCTION = "curve"

    @property
    def span(self) -> str:
        return super().span.replace("to under", "to")

    @property
    def position(self) -> tuple[float, ...]:
        return 0, self.low, self.high

    @property
    def _origin(self) -> float:
        return self.low if math.isfinite(self.low) else self.high

    def of(self, numbers: Floats) -> Floats:
        return np.clip(numbers, self.low, self.high) - self._origin

    def slope(self, numbers: Floats) -> Floats:
        return self.covers(numbers) * 1.0

    def formula_of(self, number: str) -> str:
        for function, end in (("MAX", self.low), ("MIN", self.high)):
            number = f"{function}({number},{end:.15G})" if math.isfinite(end) else number
        return f"({number}{-self._origin:+.15G})"


# A name is of the first kind that it fits.
KINDS: tuple[type[Part], ...] = (Log, Root, Power, Band, Ramp, Blank, Level, Plain)
# What a model formula may call with one column.
FUNCTIONS: dict[str, type[Quantity]] = {"log": Log, "sqrt": Root}
_NEEDS_BACKTICKS = re.compile(
    rf"[:\[`^]|^(?:{'|'.join(FUNCTIONS)}|I|cut|curve)\(|^\(?intercept\)?$", re.IGNORECASE
)


def quoted(column: str) -> str:
    """A column's name, in backticks if it could be misread."""
    return f"`{column.replace('`', '``')}`" if _NEEDS_BACKTICKS.search(column) else column


def unquoted(column: str) -> str:
    column = column.strip()
    return column[1:-1].replace("``", "`") if column.startswith("`") else column
