"""A fitted equation as formulas over the defined name `coefficients`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from xl_logit.terms.equation import Equation
from xl_logit.terms.parts import CellOf, Part
from xl_logit.workbooks.kit import Formula

LONGEST_SUM = 7_000  # Excel allows 8,192 characters, and callers add a little
# A formula, and the places of the terms that it stands for.
Addend = tuple[str, Sequence[int]]


@dataclass(frozen=True)
class Sum:
    """Some of an equation's terms, as a formula and as Python's equation for just those."""

    text: str
    equation: Equation


def weighted_coefficients(weights: Iterable[tuple[int, float]], value: Any) -> Formula:
    """The sum of the coefficients at these places, each times its weight."""
    products = (
        f"INDEX(coefficients,{place + 1})" + ("" if weight == 1 else f"*{float(weight)!r}".upper())
        for place, weight in weights
        if weight
    )
    return Formula("+".join(products) or "0", float(value))


def log_odds_sums(
    equation: Equation,
    cell_of: Callable[[str], CellOf],
    coefficient: Callable[[int], str] = lambda at: f"INDEX(coefficients,{at + 1})",
) -> list[Sum]:
    """Formulas that add up to the log-odds: one, unless the model is very large.

    `cell_of` gives a column's cell in the row in hand.
    """

    def spell(part: Part) -> str:
        return equation.encoding.formula(part, cell_of)

    products = [
        ("*".join([coefficient(at), *map(spell, term.parts)]), [at])
        for at, term in enumerate(equation.terms)
        if equation.coefficients[at] or not term.parts
    ]
    return sums_of(equation, products)


def sums_of(equation: Equation, addends: Sequence[Addend]) -> list[Sum]:
    """As few formulas as Excel's limit on their length allows."""
    sums = []
    for batch in _batches(addends):
        own = np.isin(np.arange(len(equation.terms)), [at for _, places in batch for at in places])
        part = replace(equation, coefficients=equation.coefficients * own)
        sums.append(Sum("+".join(text for text, _ in batch), part))
    return sums


def _batches(addends: Sequence[Addend]) -> Iterator[list[Addend]]:
    batch: list[Addend] = []
    length = 0
    for text, places in addends:
        if batch and length + len(text) > LONGEST_SUM:
            yield batch
            batch, length = [], 0
        batch.append((text, places))
        length += len(text) + 1
    yield batch
