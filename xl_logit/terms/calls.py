"""What a call in a formula, such as log(x + 1) or cut(age, 30, 45), stands for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from xl_logit.arrays import Array
from xl_logit.errors import OptionError
from xl_logit.reading.cells import label_of
from xl_logit.terms.expression import Expression
from xl_logit.terms.inputs import Input
from xl_logit.terms.parts import (
    Band,
    Calculated,
    CellOf,
    Log,
    Part,
    Plain,
    Power,
    Quantity,
    Ramp,
    Root,
    Stretch,
)
from xl_logit.wording import quote

STRETCHES: dict[str, type[Stretch]] = {kind.FUNCTION: kind for kind in (Band, Ramp)}
CALLS = ("I", "log", "sqrt", *STRETCHES)


@dataclass(frozen=True)
class Split(Part):
    """cut() or curve() in an effect, until it is spread. With no `edges`, we are to choose them."""

    kind: type[Stretch]
    edges: tuple[float, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.kind.FUNCTION}({', '.join([self.argument, *map(label_of, self.edges)])})"

    @property
    def stretches(self) -> list[Stretch]:
        ends = pairwise((-math.inf, *self.edges, math.inf))
        return [self.kind(self.column, *pair, derived=self.derived) for pair in ends]

    def values(self, cells: Array, read: Input) -> Array:
        """Each row's place among the stretches."""
        numbers = read.filled(cells)
        return np.argmax([stretch.covers(numbers) for stretch in self.stretches], axis=0)

    def formula(self, cell: CellOf, read: Input) -> str:
        raise TypeError("A model holds the stretches, and never the split.")


def part_for(function: str, arguments: Sequence[Expression]) -> Part:
    first, *rest = arguments
    if not first.columns:
        raise OptionError(f"{function}({first.text}) is the same in every row. Give it a column.")
    if function in STRETCHES:
        edges = [each.number for each in rest if not (each.operator or each.column)]
        if len(set(edges)) < len(rest):
            raise OptionError(
                f"After {quote(first.text)}, {function}() takes different numbers, as in "
                f"{function}(age, 30, 45)."
            )
        return Split("", STRETCHES[function], tuple(sorted(edges))).of_subject(first)
    if rest:
        raise OptionError(f"{function}() takes one thing, so it has no comma. Write 1.5, not 1,5.")
    return _quantity(first if function == "I" else Expression(function, (first,)))


def _quantity(tree: Expression) -> Quantity:
    """A function of one column stays that column's. Anything else is a variable of its own."""
    match tree.operator, tree.operands:
        case "log" | "sqrt", (inner,) if _is_variable(inner):
            return (Log if tree.operator == "log" else Root)("").of_subject(inner)
        case "^", (base, Expression("", (), "", power)) if _is_variable(base):
            return (Plain("") if power == 1 else Power("", power)).of_subject(base)
    return Plain("").of_subject(tree) if _is_variable(tree) else Calculated(tree.columns[0], tree)


def _is_variable(tree: Expression) -> bool:
    return bool(tree.column) or len(tree.columns) > 1 or tree.is_test
