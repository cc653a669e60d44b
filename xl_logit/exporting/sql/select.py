"""The SELECT that adds each row's probability: the twin of `Equation.score`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlglot import exp

from xl_logit.errors import OptionError
from xl_logit.exporting.as_of import Until
from xl_logit.exporting.spellings import Spellings
from xl_logit.exporting.sql.arithmetic import SqlArithmetic, indicator
from xl_logit.exporting.sql.cells import SqlCell, number_in
from xl_logit.exporting.sql.dates import date_in
from xl_logit.exporting.sql.dialects import Database
from xl_logit.exporting.sql.levels import group_in
from xl_logit.exporting.sql.query import Query, Sql, among, case, number, sql
from xl_logit.exporting.summands import Among, Factor, Summands
from xl_logit.model.card import Card
from xl_logit.reading.cells import key_of
from xl_logit.terms.equation import Equation
from xl_logit.terms.expression import CELL_LANGUAGE
from xl_logit.terms.inputs import Input
from xl_logit.terms.parts import Plain
from xl_logit.terms.tables import LevelTable, NumberTable
from xl_logit.wording import quote

# Beyond 700, EXP would overflow or underflow.
_PROBABILITY = "CASE WHEN z < -700 THEN 0e0 WHEN z > 700 THEN 1e0 ELSE 1e0 / (1 + EXP(-z)) END"
_NAME = re.compile(r'"((?:[^"]|"")+)"|`([^`]+)`|\[([^\]]+)\]|([^.]+)')


def select_for(
    equation: Equation, card: Card | None, database: Database, table: str, until: Until
) -> str:
    query = Query(database)
    row = _ScoredRow(query, equation, until)
    results = {"probability": sql(_PROBABILITY, z=row.log_odds())}
    if card:
        results["points"] = row.points(card)
    taken = set(map(key_of, (*equation.sources, str(until))))
    named = {_free(name, taken): value for name, value in results.items()}
    return query.select(_table(query, table), named)


def _free(name: str, taken: set[str]) -> str:
    return _free(f"{name}_new", taken) if name in taken else name


def _table(query: Query, name: str) -> exp.Table:
    """Dots divide a name, except within quotes. BigQuery's backticks go round the whole."""
    found = list(_NAME.finditer(name))
    parts = [
        part
        for match in found
        for part in (match[2].split(".") if match[2] else [match[match.lastindex or 0]])
    ]
    if ".".join(match[0] for match in found) != name or not 0 < len(parts) <= 3 or not all(parts):
        raise OptionError(
            f"{quote(name)} is not the name of a table.",
            "Give one like loans or risk.loans (--table).",
        )
    names = (query.identifier(part.replace('""', '"')) for part in reversed(parts))
    return exp.Table(**dict(zip(("this", "db", "catalog"), names, strict=False)))


@dataclass(frozen=True)
class _Names:
    """A `CellOf` whose names `SqlArithmetic` knows."""

    at: int

    @property
    def number(self) -> str:
        return f"number_{self.at}"

    @property
    def is_blank(self) -> str:
        return f"blank_{self.at}"

    def is_level(self, place: int) -> str:
        raise NotImplementedError("Levels come as Among.")


class _ScoredRow:
    """Each input's value is its number, with a blank filled, or else its group of levels.

    It is NULL where the cell cannot be used.
    """

    def __init__(self, query: Query, equation: Equation, until: Until) -> None:
        self._query, self._equation, self._until = query, equation, until
        self._summands = Summands.of(equation)
        self._groups: dict[str, list[int]] = {}
        self._values: dict[str, Sql] = {}
        self._blanks: dict[str, Sql] = {}
        for name, table in self._summands.tables.items():
            cell = SqlCell(query, table.read.source)
            if isinstance(table, LevelTable):
                self._groups[name] = self._summands.groups(table)
                self._values[name] = group_in(cell, Spellings(table.read), self._groups[name])
            else:
                self._read_number(cell, table.read)
        self._names = {name: _Names(at) for at, name in enumerate(equation.inputs)}
        cells = {self._names[name].number: value for name, value in self._values.items()}
        cells |= {self._names[name].is_blank: value for name, value in self._blanks.items()}
        self._arithmetic = SqlArithmetic(query, cells)

    def log_odds(self) -> Sql:
        """A NULL in any column makes the sum NULL."""
        total = self._query.total("log_odds", list(self._addends()))
        never = [
            (exp.and_(*map(self._is_among, sides)), exp.Null()) for sides in self._summands.unseen
        ]
        return self._query.step("", "scored", case(never, sql("CAST(z AS DOUBLE)", z=total)))

    def points(self, card: Card) -> Sql:
        earned = []
        for name, each in card.predictors.items():
            points = [number(int(whole)) for whole in card.points[name]]
            if each.read.levels:
                earned.append(self._by_level(name, [points[at] for at in each.band_of_level]))
                continue
            if each.derived:
                formula = self._equation.encoding.formula(
                    Plain(name, derived=each.derived), self._names.__getitem__
                )
                settled = CELL_LANGUAGE["settled"].format(formula)
                self._values[name] = self._arithmetic.of(settled, name)
            starts = [low for (low, _), _ in each.spans]
            bands = [points[at] for _, at in each.spans]
            earned.append(self._by_number(name, starts, bands, points[-1]))
        return self._query.total("points", earned)

    def _read_number(self, cell: SqlCell, read: Input) -> None:
        found = date_in(cell) if read.dating else number_in(cell, read)
        value = found.value
        if read.fill is not None:
            blank = cell.step("blank", sql("CASE WHEN a THEN 1 ELSE 0 END", a=found.is_blank))
            self._blanks[read.name] = blank
        if read.counted_back:
            until = self._until
            day = date_in(SqlCell(self._query, until)).value if isinstance(until, str) else until
            value = cell.step("days", sql("a - b", a=day, b=value))
        if read.fill is not None:
            # Without its as-of date a row has no score, even where the other date is blank.
            fill = sql("f + 0 * a", f=read.fill, a=day) if read.counted_back else number(read.fill)
            value = cell.step(
                "filled", sql("CASE WHEN b = 1 THEN f ELSE n END", b=blank, f=fill, n=value)
            )
        self._values[read.name] = value

    def _addends(self) -> Iterator[Sql]:
        yield number(self._summands.intercept)
        for name, table in self._summands.tables.items():
            if isinstance(table, LevelTable):
                effect = self._by_level(name, list(map(number, table.log_odds.tolist())))
            else:
                lines = list(_lines(table, self._values[name]))
                effect = self._by_number(name, table.starts.tolist(), lines, number(table.blank))
            yield self._query.step(name, "effect", effect)
        for product in self._summands.products:
            value, *others = map(self._factor, product.factors)
            for other in others:
                value = self._arithmetic.times(value, other)
            yield sql("a * b", a=product.coefficient, b=value)

    def _by_level(self, name: str, values: Sequence[Sql]) -> Sql:
        groups = dict.fromkeys(self._groups[name])
        ifs = [exp.If(this=number(group), true=values[group].copy()) for group in groups]
        return exp.Case(this=self._values[name].copy(), ifs=ifs)

    def _by_number(
        self, name: str, starts: Sequence[float], values: Sequence[Sql], blank: Sql
    ) -> Sql:
        """`values[k]` holds from `starts[k]` to under the next start."""
        value = self._values[name]
        branches = [(sql("n IS NULL", n=value), sql("NULL"))]
        if name in self._blanks:
            branches.append((sql("b = 1", b=self._blanks[name]), blank.copy()))
        for end, below in zip(starts[1:], values, strict=False):
            branches.append((sql("n < e", n=value, e=end), below.copy()))
        return case(branches, values[-1].copy())

    def _is_among(self, side: Among) -> Sql:
        groups = sorted({self._groups[side.column][place] for place in side.places})
        return among(self._values[side.column], list(map(number, groups or [-1])))

    def _factor(self, factor: Factor) -> Sql:
        if isinstance(factor, Among):
            return self._arithmetic.named(indicator(self._is_among(factor)), factor.column)
        formula = self._equation.encoding.formula(factor, self._names.__getitem__)
        return self._arithmetic.of(formula, factor.column)


def _lines(table: NumberTable, value: Sql) -> Iterator[Sql]:
    for height, slope, origin in zip(table.log_odds, table.slopes, table.origins, strict=True):
        along = sql("n - o", n=value, o=origin) if origin else value
        line = sql("s * n", s=slope, n=along)
        if not slope:
            yield number(height)
        else:
            yield sql("h + line", h=height, line=line) if height else line
