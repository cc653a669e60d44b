"""The kinds of part that a term multiplies together.

Each kind owns its name and how that is read back, its values, its slope and its cell formula.
"""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import ClassVar, Protocol, Self

import numpy as np

from xl_logit.arrays import Array, Floats
from xl_logit.reading.cells import BLANK_LEVEL, label_of
from xl_logit.terms.expression import CELL_LANGUAGE, Expression, settled
from xl_logit.terms.inputs import Input
from xl_logit.terms.spelling import BACKTICKED, NUMBER, quoted, quoted_argument

Rewrite = Callable[[Expression], Expression | None]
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
    """`PATTERN` matches the name. Its groups are the column, and then the other fields.

    A column that is `derived` from the table's own is called by its arithmetic: loan / value.
    """

    PATTERN: ClassVar[str]
    column: str
    derived: Expression | None = field(default=None, kw_only=True, compare=False)

    @classmethod
    def parsed(cls, column: str, *numbers: str) -> Self:
        return cls(column, *map(float, numbers))

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    def sources(self) -> tuple[str, ...]:
        """The table's columns that it reads: several, if `column` is worked out from others."""
        return self.derived.columns if self.derived else (self.column,)

    @property
    def argument(self) -> str:
        return self.derived.text if self.derived else quoted_argument(self.column)

    @property
    def expression(self) -> Expression:
        """All the arithmetic that it holds."""
        return self.derived or Expression(column=self.column)

    def of_subject(self, subject: Expression) -> Self:
        """The same part of another column, or of some arithmetic."""
        derived = None if subject.column else subject
        return replace(self, column=subject.column or subject.text, derived=derived)

    def rewritten(self, change: Rewrite) -> Self:
        return self.of_subject(self.expression.rewritten(change))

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

    @property
    def is_straight(self) -> bool:
        return False

    @abstractmethod
    def of(self, numbers: Floats) -> Floats: ...

    @abstractmethod
    def slope(self, numbers: Floats) -> Floats | float: ...

    @abstractmethod
    def formula_of(self, number: str) -> str: ...

    def values(self, cells: Array, read: Input) -> Array:
        with np.errstate(all="ignore"):
            found = self.of(read.filled(cells))
        undefined = self.derived is not None and np.isnan(cells).any()
        return np.where(np.isnan(cells), np.nan, found) if undefined else found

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
        return f"I({self.argument})" if self.derived else quoted(self.column)

    @property
    def always_defined(self) -> bool:
        return self.expression.always_defined

    @property
    def is_straight(self) -> bool:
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
        return f"log({self.argument})"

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
        return f"sqrt({self.argument})"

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
        if self.derived:
            return f"I({Expression('^', (self.derived, Expression(number=self.power))).text})"
        return f"I({self.argument}^{label_of(self.power)})"

    @property
    def always_defined(self) -> bool:
        return self.power >= 0 and not self.power % 1 and self.expression.always_defined

    def of(self, numbers: Floats) -> Floats:
        return np.power(numbers, self.power)

    def slope(self, numbers: Floats) -> Floats:
        return self.power * np.power(numbers, self.power - 1)

    def formula_of(self, number: str) -> str:
        return f"POWER({number},{self.power:.15G})"


@dataclass(frozen=True)
class Calculated(Quantity):
    """Any other arithmetic on one column, such as log(x + 1)."""

    tree: Expression

    @property
    def name(self) -> str:
        return self.tree.text if self.tree.operator in ("log", "sqrt") else f"I({self.tree.text})"

    @property
    def expression(self) -> Expression:
        return self.tree

    @property
    def always_defined(self) -> bool:
        return self.tree.always_defined

    @property
    def is_straight(self) -> bool:
        return self.tree.is_straight

    def rewritten(self, change: Rewrite) -> Self:
        tree = self.tree.rewritten(change)
        return replace(self, column=tree.columns[0], tree=tree)

    def of(self, numbers: Floats) -> Floats:
        return self.tree.of(lambda _: numbers)

    def slope(self, numbers: Floats) -> Floats | float:
        return self.tree.slope(lambda _: numbers)

    def formula_of(self, number: str) -> str:
        return self.tree.spelt(CELL_LANGUAGE, lambda _: number)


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
        return f"{self.FUNCTION}({self.argument})[{self.span}]"

    @property
    def always_defined(self) -> bool:
        return self.expression.always_defined

    def covers(self, numbers: Floats) -> Array:
        numbers = settled(numbers) if self.derived else numbers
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
        number = CELL_LANGUAGE["settled"].format(number) if self.derived else number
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


# A name with no arithmetic is of the first kind that it fits.
KINDS: tuple[type[Part], ...] = (Log, Root, Power, Band, Ramp, Blank, Level, Plain)
