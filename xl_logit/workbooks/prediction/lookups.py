"""A row's log-odds as look-ups in the named tables of the sheet Tables."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Protocol

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.terms.equation import Equation
from xl_logit.terms.parts import CellOf
from xl_logit.terms.tables import JointRule, LevelTable, NumberTable, Tables, tables_of
from xl_logit.workbooks.labels import defined_names
from xl_logit.workbooks.prediction.equation import Addend, Sum, sums_of

LOWEST = -1e307
INTERCEPT_NAME, PAIRS_NAME = "start_log_odds", "pair_log_odds"
# A category's table has its labels across two columns, so that both kinds are three wide.
LEVEL_LOG_ODDS = 3


class LookupCell(CellOf, Protocol):
    def level_log_odds(self, table: str) -> str:
        """The figure for this cell's level, in the table of that name."""


@dataclass(frozen=True)
class Lookups:
    equation: Equation
    tables: Tables

    @classmethod
    def of(cls, equation: Equation) -> "Lookups | None":
        tables = tables_of(equation)
        return cls(equation, tables) if tables else None

    @cached_property
    def names(self) -> dict[str, str]:
        """Of each predictor's table, such as table_tenure."""
        columns = self.tables.predictors
        return dict(zip(columns, defined_names("table", columns), strict=True))

    def own_terms(self, column: str) -> list[int]:
        return self._places_by_columns.get((column,), [])

    def terms_of(self, rule: JointRule) -> list[int]:
        return [self._places[parts] for parts in product(*(side.parts for side in rule.sides))]

    @property
    def figures(self) -> dict[str, Floats]:
        """The numbers under each defined name, a line a row. Labels are NaN."""
        tables = self.tables
        figures = {INTERCEPT_NAME: np.array([[tables.intercept]])}
        for column, table in tables.predictors.items():
            if isinstance(table, LevelTable):
                labels = np.full((len(table.log_odds), LEVEL_LOG_ODDS - 1), np.nan)
                figures[self.names[column]] = np.column_stack([labels, table.log_odds])
                continue
            figures[self.names[column]] = number_rows(table)
            if not math.isnan(table.blank):
                figures[beside(self.names[column], "blank")] = np.array([[table.blank]])
        if tables.rules:
            figures[PAIRS_NAME] = np.array([[rule.log_odds] for rule in tables.rules])
        return figures

    def sums(self, cell_of: Callable[[str], LookupCell]) -> list[Sum]:
        """Formulas that add up to the log-odds of the row whose cells `cell_of` gives."""
        return sums_of(self.equation, list(self._addends(cell_of)))

    def _addends(self, cell_of: Callable[[str], LookupCell]) -> Iterator[Addend]:
        yield INTERCEPT_NAME, self._places_by_columns[()]
        for column, table in self.tables.predictors.items():
            cell, name, places = cell_of(column), self.names[column], self.own_terms(column)
            if not self.equation.coefficients[places].any():
                continue
            if isinstance(table, LevelTable):
                yield cell.level_log_odds(name), places
            elif math.isnan(table.blank):
                yield _along(table, name, cell.number), places
            else:
                along = _along(table, name, cell.number)
                yield f"IF({cell.is_blank},{beside(name, 'blank')},{along})", places
        spell, rules = self.equation.encoding.formula, self.tables.rules
        for row, rule in enumerate(rules, start=1):
            sides = ([spell(part, cell_of) for part in side.parts] for side in rule.sides)
            met = (f"({'+'.join(any_of)})" if any_of[1:] else any_of[0] for any_of in sides)
            size = f"INDEX({PAIRS_NAME},{row})" if rules[1:] else PAIRS_NAME
            yield "*".join([size, *met]), self.terms_of(rule)

    @cached_property
    def _places(self) -> dict[object, int]:
        return {term.parts: place for place, term in enumerate(self.equation.terms)}

    @cached_property
    def _places_by_columns(self) -> dict[tuple[str, ...], list[int]]:
        places: dict[tuple[str, ...], list[int]] = {(): []}
        for place, term in enumerate(self.equation.terms):
            places.setdefault(term.columns, []).append(place)
        return places


def beside(table: str, what: str) -> str:
    """The name of something that belongs to a table, such as blank_income."""
    return table.replace("table", what, 1)


def number_rows(table: NumberTable) -> Floats:
    """From, the log-odds there, and the slope. A sloping first row also holds below its From."""
    first = min([0, *(2 * table.starts[1:2] - 1)]) if table.slopes[0] else LOWEST
    starts = np.append(first, table.starts[1:])
    return np.column_stack([starts, table.at(starts), table.slopes])


def _along(table: NumberTable, name: str, number: str) -> str:
    if len(table.starts) == 1 and table.slopes[0]:
        return f"INDEX({name},1,2)+INDEX({name},1,3)*({number}-INDEX({name},1,1))"
    key = f"MAX({number},INDEX({name},1,1))" if table.slopes[0] else number
    start, height, slope = (f"VLOOKUP({key},{name},{column})" for column in (1, 2, 3))
    return f"{height}+{slope}*({number}-{start})" if table.slopes.any() else height
