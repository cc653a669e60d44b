"""Arithmetic on columns, as a tree that can be worked out, or spelt in any language.

A step with no finite result is NaN, and so is all that rests on it, as with an error in a cell.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_logit.arrays import Array, Floats
from xl_logit.reading.cells import label_of
from xl_logit.terms.spelling import quoted_operand

Numbers = Callable[[str], Floats]
# Results are rounded so before they are compared, or 0.1 + 0.2 > 0.3 would differ by engine.
PLACES_COMPARED = 12


def settled(numbers: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return np.where(np.abs(numbers) < 1000, np.round(numbers, PLACES_COMPARED), numbers)


@dataclass(frozen=True)
class Operator:
    """`slopes` gives the derivative by each operand. A test, whose value is 0 or 1, has none."""

    precedence: int
    compute: Callable[..., Array]
    in_a_cell: str
    slopes: Callable[..., tuple[Floats | float, ...]] | None = None
    always_defined: bool = True


EITHER, BOTH, COMPARISON, SUM, PRODUCT, SIGN, POWER, CALL = range(8)
OPERATORS = {
    "|": Operator(EITHER, np.logical_or, "(({0}<>0)+({1}<>0)>0)"),
    "&": Operator(BOTH, np.logical_and, "(({0}<>0)*({1}<>0))"),
    "<": Operator(COMPARISON, np.less, "({0}<{1})"),
    "<=": Operator(COMPARISON, np.less_equal, "({0}<={1})"),
    ">": Operator(COMPARISON, np.greater, "({0}>{1})"),
    ">=": Operator(COMPARISON, np.greater_equal, "({0}>={1})"),
    "==": Operator(COMPARISON, np.equal, "({0}={1})"),
    "!=": Operator(COMPARISON, np.not_equal, "({0}<>{1})"),
    "+": Operator(SUM, np.add, "({0}+{1})", lambda a, b: (1, 1)),
    "-": Operator(SUM, np.subtract, "({0}-{1})", lambda a, b: (1, -1)),
    "*": Operator(PRODUCT, np.multiply, "({0}*{1})", lambda a, b: (b, a)),
    "/": Operator(PRODUCT, np.divide, "({0}/{1})", lambda a, b: (1 / b, -a / b**2), False),
    "negative": Operator(SIGN, np.negative, "(-{0})", lambda a: (-1,)),
    "^": Operator(
        POWER, np.power, "POWER({0},{1})", lambda a, b: (b * a ** (b - 1), a**b * np.log(a)), False
    ),
    "log": Operator(CALL, np.log, "LN({0})", lambda a: (1 / a,), False),
    "sqrt": Operator(CALL, np.sqrt, "SQRT({0})", lambda a: (0.5 / np.sqrt(a),), False),
    "exp": Operator(CALL, np.exp, "EXP({0})", lambda a: (np.exp(a),), False),
    "abs": Operator(CALL, np.abs, "ABS({0})", lambda a: (np.sign(a),)),
}
# A language has a template for each operator, for a "number", and for a result that is "settled".
CELL_LANGUAGE = {
    # In a cell TRUE is not 1 until it is multiplied.
    **{name: o.in_a_cell if o.slopes else f"(1*{o.in_a_cell})" for name, o in OPERATORS.items()},
    "number": "{0:.15G}",
    "settled": f"ROUND({{0}},{PLACES_COMPARED})",
}


@dataclass(frozen=True)
class Expression:
    """An `operator` with its operands, or else a leaf: a `column`, or failing that a `number`."""

    operator: str = ""
    operands: tuple["Expression", ...] = ()
    column: str = ""
    number: float = 0.0

    @property
    def nodes(self) -> Iterator["Expression"]:
        """Each after its operands."""
        for operand in self.operands:
            yield from operand.nodes
        yield self

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(node.column for node in self.nodes if node.column))

    @property
    def precedence(self) -> int:
        if self.operator:
            return OPERATORS[self.operator].precedence
        return SIGN if self.number < 0 else CALL

    @property
    def is_test(self) -> bool:
        """Whether it is 1 where something is true, and else 0."""
        if self.operator == "*":
            return all(operand.is_test for operand in self.operands)
        return self.precedence <= COMPARISON

    @property
    def is_straight(self) -> bool:
        varying = [operand for operand in self.operands if operand.columns]
        scales = (self.operator == "*" and len(varying) == 1) or (
            self.operator == "/" and not self.operands[1].columns
        )
        keeps = scales or self.precedence in (SUM, SIGN)
        return not varying or (keeps and all(operand.is_straight for operand in varying))

    @property
    def always_defined(self) -> bool:
        return all(OPERATORS[node.operator].always_defined for node in self.nodes if node.operator)

    @cached_property
    def text(self) -> str:
        """As a model formula has it, with no more brackets than it needs."""
        if not self.operator:
            return quoted_operand(self.column) if self.column else label_of(self.number)
        rank, first, last = self.precedence, self.operands[0], self.operands[-1]
        if rank == CALL:
            return f"{self.operator}({first.text})"
        if rank == SIGN:
            return f"-{first._above(SIGN)}"
        if rank == POWER:
            return f"{first._above(POWER)}^{last._above(PRODUCT)}"
        return f"{first._above(rank - (rank != COMPARISON))} {self.operator} {last._above(rank)}"

    def spelt(self, language: Mapping[str, str], column: Callable[[str], str]) -> str:
        if not self.operator:
            return column(self.column) if self.column else language["number"].format(self.number)
        operands = (
            ("{}" if not self._settles(each) else language["settled"]).format(
                each.spelt(language, column)
            )
            for each in self.operands
        )
        return language[self.operator].format(*operands)

    def of(self, numbers: Numbers) -> Floats:
        """`numbers` gives a column's. A constant comes as an array of one."""
        if not self.operator:
            return numbers(self.column) if self.column else np.array([self.number])
        operands = [
            settled(each.of(numbers)) if self._settles(each) else each.of(numbers)
            for each in self.operands
        ]
        with np.errstate(all="ignore"):
            result = OPERATORS[self.operator].compute(*operands)
        defined = np.isfinite(result) & ~np.isnan(operands[0]) & ~np.isnan(operands[-1])
        return np.where(defined, result, np.nan)

    def slope(self, numbers: Numbers) -> Floats | float:
        """Of an expression in one column."""
        if not self.operator or (slopes := OPERATORS[self.operator].slopes) is None:
            return float(bool(self.column))
        with np.errstate(all="ignore"):
            outer = slopes(*(operand.of(numbers) for operand in self.operands))
            pairs = zip(outer, self.operands, strict=True)
            return sum(by * operand.slope(numbers) for by, operand in pairs if operand.columns)

    def culprit(self, numbers: Numbers) -> str:
        """The column most to blame in one row that has no result, such as a divisor of 0."""
        failed = (node for node in self.nodes if np.isnan(node.of(numbers)).any())
        operands = next(failed, self).operands[::-1]
        return next((each for each in operands if each.columns), self).columns[0]

    def rewritten(self, change: Callable[["Expression"], "Expression | None"]) -> "Expression":
        """With each node replaced, from the top, unless `change` gives None for it."""
        if (changed := change(self)) is not None:
            return changed
        operands = tuple(operand.rewritten(change) for operand in self.operands)
        return Expression(self.operator, operands) if operands else self

    def _above(self, precedence: int) -> str:
        return self.text if self.precedence > precedence else f"({self.text})"

    def _settles(self, operand: "Expression") -> bool:
        return self.precedence == COMPARISON and bool(operand.operator)
