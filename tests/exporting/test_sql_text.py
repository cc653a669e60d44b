"""Users' names and labels stay text, and the query is one SELECT, in every dialect."""

import pandas as pd
import pytest
import sqlglot
from sqlglot import exp

import xl_logit
from tests.support.databases import each_database, selected
from tests.support.exports import HOSTILE, KINDS, assert_same, dated, fitted, hostile_model

DIALECTS = {
    "sqlite": "sqlite",
    "PostgreSQL": "postgres",
    "duckdb": "duckdb",
    "spark": "spark",
    "SQL Server": "tsql",
    "bigquery": "bigquery",
    "snowflake": "snowflake",
}
each_dialect = pytest.mark.parametrize("dialect", DIALECTS)


def parsed(model, dialect, **options):
    [query] = sqlglot.parse(xl_logit.export(model, dialect=dialect, **options), DIALECTS[dialect])
    assert isinstance(query, exp.Select)
    return query


def tables(query):
    found = (table for table in query.find_all(exp.Table) if not table.name.startswith("xl_"))
    return [[part.name for part in table.parts] for table in found]


@each_dialect
@pytest.mark.parametrize("kind", [*KINDS, "dates"])
def test_every_kind_of_model_parses_as_one_select(dialect, kind):
    is_dated = kind == "dates"
    model = xl_logit.fit(dated(), "bad", ["opened"], as_of="seen") if is_dated else fitted(kind)
    added = ["probability", "points"] if kind == "scorecard" else ["probability"]
    assert [name.lower() for name in parsed(model, dialect).named_selects] == ["*", *added]


@each_database
@pytest.mark.parametrize("table", ['a"; DROP TABLE b; --', "order", "a\\"])
def test_hostile_names_and_labels_score_as_any_other(dialect, table):
    model, new = hostile_model()
    query = xl_logit.export(model, dialect=dialect, table=table)
    expected = model.predict(new)
    assert expected.count() == len(new)
    assert_same(selected(dialect, query, new, table).probability, expected, new)


@each_dialect
def test_hostile_names_and_labels_are_read_back_whole(dialect):
    model, _ = hostile_model()
    query = parsed(model, dialect, table="a\\'; DROP TABLE b; --")
    assert tables(query) == [["a\\'; DROP TABLE b; --"]]
    columns = {column.name for column in query.find_all(exp.Column) if column.table == "t"}
    names = {name for name in model.equation.inputs if dialect != "spark" or "${" not in name}
    assert columns - {"*"} == names
    texts = "".join(text.name for text in query.find_all(exp.Literal, exp.National, bfs=False))
    assert [label for label in HOSTILE if label.lower() not in texts] == []


@each_dialect
def test_a_label_is_not_a_variable_for_spark_or_sqlcmd_to_fill_in(dialect):
    data = pd.DataFrame({"c": ["a${x}b", "a$(x)b"] * 30, "y": [0, 0, 1, 0, 1, 1] * 10})
    query = xl_logit.export(xl_logit.fit(data, "y", ["c"]), dialect=dialect)
    assert "${x" not in query
    assert "$(x" not in query


def test_a_column_is_not_a_variable_for_spark_to_fill_in():
    query = xl_logit.export(hostile_model()[0], dialect="spark")
    assert "${" not in query
    assert "IDENTIFIER(('t.`a$$b $' || '{c}`'))" in query


@pytest.mark.parametrize(
    ("dialect", "typed", "parts"),
    [
        ("PostgreSQL", "risk.Loans", ["risk", "Loans"]),
        ("PostgreSQL", '"a.b"."c ""d"""', ["a.b", 'c "d"']),
        ("SQL Server", "[my db].dbo.[loans]", ["my db", "dbo", "loans"]),
        ("bigquery", "`my-project.risk.loans`", ["my-project", "risk", "loans"]),
        ("snowflake", "risk.loans", ["RISK", "LOANS"]),
    ],
)
def test_a_table_is_named_as_in_a_query(dialect, typed, parts):
    assert tables(parsed(fitted("plain"), dialect, table=typed)) == [parts]
