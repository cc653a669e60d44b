"""A query in the making: named steps, each worked out from the row and from earlier steps.

Users' text enters only as a node of sqlglot's tree, never as part of a template.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count

import sqlglot
from sqlglot import Generator, exp

from xl_logit.exporting.sql.dialects import Database

Sql = exp.Expr
_ROW = "t"
_PREFIX = "xl_"
# Spark and sqlcmd fill in ${name} and $(name) even within quotes.
_UNSAFE = re.compile(r"([\x01-\x1f\x7f\xa0])|(?<=\$)(?=[{(])")
_MOST_ADDED = 25
# PostgreSQL allows a joined row 1,664 columns, and the table needs some.
_MOST_JOINED = 600


def sql(template: str, dialect: str = "", /, **values: Sql | float) -> Sql:
    """The template, with each of its names that is among `values` replaced."""

    def filled(node: Sql) -> Sql:
        if not isinstance(node, exp.Column) or (value := values.get(node.name)) is None:
            return node
        value = value.copy() if isinstance(value, exp.Expr) else number(value)
        is_operand = isinstance(node.parent, exp.Binary | exp.Neg | exp.Not | exp.In)
        return bracketed(value) if is_operand else value

    return _parsed(template, dialect).transform(filled)


def number(value: float) -> Sql:
    """A float has an exponent, so that no database takes it for an integer or a short decimal."""
    digits = repr(abs(value) if isinstance(value, int) else abs(float(value)))
    if not isinstance(value, int) and "e" not in digits:
        digits = f"{digits.removesuffix('.0')}e0"
    literal = exp.Literal(this=digits, is_string=False)
    return exp.Neg(this=literal) if value < 0 else literal


def bracketed(value: Sql) -> Sql:
    is_loose = isinstance(value, exp.Binary | exp.Neg | exp.Not | exp.In)
    return exp.Paren(this=value) if is_loose else value


def case(branches: Iterable[tuple[Sql, Sql]], otherwise: Sql | None = None) -> Sql:
    ifs = [exp.If(this=test, true=value) for test, value in branches]
    return exp.Case(ifs=ifs, default=otherwise) if ifs else otherwise or exp.Null()


def among(value: Sql, listed: Sequence[Sql]) -> Sql:
    if len(listed) == 1:
        return exp.EQ(this=value.copy(), expression=listed[0])
    return exp.In(this=value.copy(), expressions=listed)


@dataclass(frozen=True)
class _Step:
    value: Sql
    stage: int
    needs: frozenset[str]


class Query:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._steps: dict[str, _Step] = {}
        self._names: dict[Sql, str] = {}

    def own(self, template: str, **values: Sql) -> Sql:
        """From one of the database's templates."""
        return sql(template, self.database.dialect, **values)

    def text(self, text: str) -> Sql:
        pieces = [
            sql(f"CHR({ord(piece)})") if _UNSAFE.fullmatch(piece) else self._literal(piece)
            for piece in _UNSAFE.split(text)
            if piece
        ] or [self._literal("")]
        if self.database.dialect == "tsql":  # Its CHAR depends on the code page.
            pieces = [exp.func("NCHAR", *p.expressions) if p.expressions else p for p in pieces]
        joined = pieces[0]
        for piece in pieces[1:]:
            joined = exp.DPipe(this=joined, expression=piece)
        return bracketed(joined)

    def matches(self, text: Sql, glob: str) -> Sql:
        """`glob` has no wildcards but * and classes in square brackets."""
        pattern = {
            "glob": glob,
            "like": glob.replace("*", "%"),
            "regex": f"^{glob.replace('*', '.*')}$",
        }[self.database.patterns]
        return self.own(self.database.matches, w=text, pattern=self._literal(pattern))

    def identifier(self, name: str) -> exp.Identifier:
        """Snowflake keeps a name in capitals unless it had to be quoted."""
        folds = self.database.dialect == "snowflake" and re.fullmatch(r"(?a)[A-Za-z_]\w*", name)
        return exp.Identifier(this=name.upper() if folds else name, quoted=True)

    def column(self, name: str) -> Sql:
        """With its table, or else SQLite would take a missing column's name for text."""
        column = exp.Column(this=self.identifier(name), table=exp.to_identifier(_ROW))
        if self.database.dialect == "spark" and "${" in name:
            return exp.Anonymous(this="IDENTIFIER", expressions=[self.text(column.sql("spark"))])
        return column

    def step(self, subject: str, role: str, value: Sql) -> Sql:
        """A name for the value, which is then worked out once."""
        if isinstance(value.unnest(), exp.Literal | exp.Column):
            return value
        if value not in self._names:
            words = [*re.findall("[a-z0-9]+", subject.lower()[:30]), role]
            stem = _PREFIX + "_".join(filter(None, words))
            names = (f"{stem}_{n}" if n > 1 else stem for n in count(1))
            name = self._names[value] = next(name for name in names if name not in self._steps)
            needs = self._needs(value)
            stage = 1 + max((self._steps[each].stage for each in needs), default=0)
            self._steps[name] = _Step(value, stage, needs)
        return exp.column(self._names[value])

    def total(self, role: str, values: Sequence[Sql]) -> Sql:
        """In short sums, as databases limit how deep an expression may be."""
        if len(values) > _MOST_ADDED:
            starts = range(0, len(values), _MOST_ADDED)
            return self.total(role, [self.total(role, values[s : s + _MOST_ADDED]) for s in starts])
        total = values[0]
        for value in values[1:]:
            total = exp.Add(this=total, expression=value)
        return self.step("", role, total)

    def select(self, table: exp.Table, results: Mapping[str, Sql]) -> str:
        """Every column of the table, and then the results."""
        rows = table.as_(_ROW)
        stages = self._stages(results.values())
        star, shape = exp.Star(), self.database.steps
        if self.database.dialect == "postgres" and sum(map(len, stages)) > _MOST_JOINED:
            shape = "subquery"
        if shape == "subquery":
            results = {name: self._subquery(value) for name, value in results.items()}
        elif shape == "left out" and stages:
            star = exp.Star(except_=[exp.column(name) for names in stages for name in names])
            rows = self._widened(rows, stages).subquery(_ROW, copy=False)
        named = (self._laid_out(v).as_(self.identifier(name)) for name, v in results.items())
        query = exp.select(exp.Column(this=star, table=exp.to_identifier(_ROW)), *named).from_(rows)
        for at, names in enumerate(stages if shape == "joined" else (), start=1):
            query.append("joins", self._joined(names, at))
        return query.sql(
            self.database.dialect,
            pretty=True,
            max_text_width=100,
            unsupported_level=sqlglot.ErrorLevel.RAISE,
        )

    def _laid_out(self, value: Sql) -> Sql:
        """On one line, or on one for each branch. sqlglot would break at every bracket."""
        if isinstance(value, exp.Subquery):
            return value
        if isinstance(value, exp.Case):
            ifs = [
                exp.If(this=self._line(each.this), true=self._line(each.args["true"]))
                for each in value.args["ifs"]
            ]
            this, default = (e and self._line(e) for e in (value.this, value.args.get("default")))
            return exp.Case(this=this, ifs=ifs, default=default)
        return self._line(value)

    def _line(self, value: Sql) -> Sql:
        text = value.sql(self.database.dialect, unsupported_level=sqlglot.ErrorLevel.RAISE)
        # A line break within a name must not be indented.
        return exp.Var(this=text.replace("\n", Generator.SENTINEL_LINE_BREAK))

    def _literal(self, text: str) -> Sql:
        is_national = self.database.dialect == "tsql" and not text.isascii()
        return exp.National(this=text) if is_national else exp.Literal.string(text)

    def _needs(self, value: Sql) -> frozenset[str]:
        return frozenset(column.name for column in value.find_all(exp.Column) if not column.table)

    def _stages(self, results: Iterable[Sql]) -> list[list[str]]:
        """The steps that the results rest on. None rests on another of its own stage."""
        wanted = {name for value in results for name in self._needs(value)}
        for name in reversed(self._steps):
            wanted |= self._steps[name].needs if name in wanted else set()
        stages: dict[int, list[str]] = {}
        for name in filter(wanted.__contains__, self._steps):
            stages.setdefault(self._steps[name].stage, []).append(name)
        return [stages[stage] for stage in sorted(stages)]

    def _stage(self, names: Sequence[str], *carried: Sql) -> exp.Select:
        steps = (self._laid_out(self._steps[name].value).as_(name) for name in names)
        stage = exp.select(*carried, *steps)
        return stage.offset(0, copy=False) if self.database.fenced else stage

    def _joined(self, names: Sequence[str], at: int) -> exp.Join:
        is_applied = self.database.dialect == "tsql"
        lateral = exp.Lateral(
            this=self._stage(names).subquery(copy=False),
            alias=exp.TableAlias(this=_stage_name(at)),
            cross_apply=is_applied or None,
        )
        return exp.Join(this=lateral, kind=None if is_applied else "CROSS")

    def _widened(self, rows: Sql, stages: Sequence[Sequence[str]]) -> exp.Select:
        chain = exp.select("*")
        for at, names in enumerate(stages, start=1):
            stage = self._stage(names, exp.Star()).from_(rows, copy=False)
            chain.with_(_stage_name(at), stage, copy=False)
            rows = exp.Table(this=_stage_name(at)).as_(_ROW)
        return chain.from_(rows, copy=False)

    def _subquery(self, result: Sql) -> Sql:
        """Each stage hands on only what is still needed, to stay within the limit on columns."""
        stages, needed = self._stages([result]), set(self._needs(result))
        selects: list[exp.Select] = []
        for at, names in reversed(list(enumerate(stages))):
            needed -= set(names)
            stage = self._stage(names, *map(exp.column, sorted(needed)))
            selects.append(stage.from_(exp.Table(this=_stage_name(at))) if at else stage)
            needed.update(*(self._steps[name].needs for name in names))
        chain = exp.select(self._laid_out(result))
        for at, stage in enumerate(reversed(selects), start=1):
            if self.database.dialect == "sqlite":  # Its OFFSET needs a LIMIT.
                stage.limit(-1, copy=False)
            chain.with_(_stage_name(at), stage, copy=False)
            chain.from_(exp.Table(this=_stage_name(at)), copy=False)
        return chain.subquery(copy=False)


def _stage_name(at: int) -> exp.Identifier:
    return exp.Identifier(this=f"{_PREFIX}stage_{at}", quoted=False)


@cache
def _parsed(template: str, dialect: str) -> Sql:
    return sqlglot.parse_one(template, dialect=dialect or None)
