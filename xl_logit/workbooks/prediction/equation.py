"""A fitted equation as formulas over the defined name `coefficients`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from xl_logit.terms.equation import Equation
from xl_logit.terms.parts import CellOf, Part

LONGEST_SUM = 7_000  # Excel allows 8,192 characters, and callers add a little


@dataclass(frozen=True)
class Sum:
    """Some of an equation's terms, as a formula and as Python's equation for just those."""

    text: str
    equation: Equation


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

    products = {
        at: "*".join([coefficient(at), *map(spell, term.parts)])
        for at, term in enumerate(equation.terms)
        if equation.coefficients[at] or not term.parts
    }
    positions = np.arange(len(equation.terms))
    return [
        Sum(
            "+".join(products[at] for at in batch),
            replace(equation, coefficients=equation.coefficients * np.isin(positions, batch)),
        )
        for batch in _batches(products)
    ]


def _batches(products: dict[int, str]) -> Iterator[list[int]]:
    batch: list[int] = []
    length = 0
    for at, text in products.items():
        if batch and length + len(text) > LONGEST_SUM:
            yield batch
            batch, length = [], 0
        batch.append(at)
        length += len(text) + 1
    yield batch
