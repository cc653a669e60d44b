"""An equation as the fewest things to add: a table for each column, and then products."""

from collections.abc import Sequence
from dataclasses import dataclass

from xl_logit.terms.equation import Equation
from xl_logit.terms.parts import Level, Part
from xl_logit.terms.tables import LevelTable, NumberTable, tables_and_rest


@dataclass(frozen=True)
class Among:
    """1 where a category is at one of these places among its levels."""

    column: str
    places: frozenset[int]


Factor = Among | Part


@dataclass(frozen=True)
class Product:
    coefficient: float
    factors: tuple[Factor, ...]


@dataclass(frozen=True)
class Summands:
    """A row that meets every side of one of `unseen` has no score."""

    intercept: float
    tables: dict[str, LevelTable | NumberTable]
    products: Sequence[Product]
    unseen: Sequence[tuple[Among, ...]]

    @classmethod
    def of(cls, equation: Equation) -> "Summands":
        def factor(parts: Sequence[Part]) -> Factor:
            levels = [part for part in parts if isinstance(part, Level)]
            return among(levels) if levels else parts[0]

        def among(levels: Sequence[Level], *, lacking: bool = False) -> Among:
            read = equation.inputs[levels[0].column]
            places = frozenset(read.place_of(part.level) for part in levels)
            return Among(read.name, places ^ set(range(len(read.levels) if lacking else 0)))

        tables, rest = tables_and_rest(equation)
        joint = [(rule.log_odds, [side.parts for side in rule.sides]) for rule in tables.rules]
        # A term with a coefficient of 0 stays, as a row for which it is undefined has no score.
        joint += [(size, [(part,) for part in term.parts]) for term, size in rest]
        return cls(
            tables.intercept,
            tables.predictors,
            [Product(size, tuple(map(factor, sides))) for size, sides in joint],
            [
                tuple(among([part], lacking=part is each.without) for part in each.parts)
                for each in equation.unseen
            ],
        )

    def groups(self, table: LevelTable) -> list[int]:
        """For each level, the place of the first that the model treats in just the same way."""
        factors = [*(product.factors for product in self.products), *self.unseen]
        sides = {side for each in factors for side in each if isinstance(side, Among)}
        sets = [side.places for side in sides if side.column == table.read.name]
        first: dict[object, int] = {}
        return [
            first.setdefault((log_odds, *(place in each for each in sets)), place)
            for place, log_odds in enumerate(table.log_odds.tolist())
        ]
