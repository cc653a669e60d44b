"""What differs between databases that sqlglot cannot know. `x` is a column, `w` some text."""

import re
from dataclasses import dataclass
from typing import Literal

from xl_logit.options import check_choice

_NUMBER_TYPES = "'^(u?(tiny|small|big|huge)?int(eger)?|float|double|decimal[(0-9,)]*)$'"
_PLAIN_NUMBER = "'^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]{1,2})?$'"


@dataclass(frozen=True)
class Database:
    """`dialect` is sqlglot's name for it, and the templates are in that dialect.

    `text` gives any cell as text that is compared byte by byte, whatever the column's collation.
    `stored` gives a cell that is stored as a number, and `spelt` the number in plain text; both
    give NULL for all else. `matches` takes a `pattern` of the kind `patterns`.

    A query names its steps, and must not return them. `steps` says how: joined to each row, added
    to the table and then left out, or within a subquery.
    """

    dialect: str
    steps: Literal["joined", "left out", "subquery"]
    text: str
    stored: str
    spelt: str
    matches: str
    patterns: Literal["regex", "glob", "like"] = "regex"
    lower: str = "LOWER(w)"
    date_text: str = ""
    # Keeps the planner from working out a step again wherever it is used.
    fenced: bool = False


DATABASES = {
    "sqlite": Database(
        "sqlite",
        "subquery",
        text="CAST(x AS TEXT)",
        stored="CASE WHEN TYPEOF(x) IN ('integer', 'real') THEN CAST(x AS REAL) END",
        # CAST alone reads 'abc' as 0. A comparison converts only text that is all a number.
        spelt="CASE WHEN CAST(w AS REAL) = w THEN CAST(w AS REAL) END",
        matches="w GLOB pattern",
        patterns="glob",
        fenced=True,
    ),
    "postgres": Database(
        "postgres",
        "joined",
        text='CAST(x AS TEXT) COLLATE "C"',
        # By way of text, because a boolean cannot be cast, even in a branch that is not taken.
        stored="CASE WHEN PG_TYPEOF(x) IN ('float8'::REGTYPE, 'float4'::REGTYPE, "
        "'int8'::REGTYPE, 'int4'::REGTYPE, 'int2'::REGTYPE, 'numeric'::REGTYPE) "
        "THEN CAST(CAST(x AS TEXT) AS DOUBLE PRECISION) END",
        spelt=f"CASE WHEN w ~ {_PLAIN_NUMBER} THEN CAST(w AS DOUBLE PRECISION) END",
        matches="w ~ pattern",
        # A to Z first, which a Turkish database would lower in its own way.
        lower='LOWER(LOWER(w) COLLATE "default") COLLATE "C"',
        fenced=True,
    ),
    "duckdb": Database(
        "duckdb",
        "left out",
        text="DECODE(ENCODE(CAST(x AS TEXT)))",
        stored=f"CASE WHEN REGEXP_MATCHES(LOWER(TYPEOF(x)), {_NUMBER_TYPES}) "
        "THEN TRY_CAST(x AS DOUBLE) END",
        spelt=f"CASE WHEN REGEXP_MATCHES(w, {_PLAIN_NUMBER}) THEN TRY_CAST(w AS DOUBLE) END",
        matches="REGEXP_MATCHES(w, pattern)",
    ),
    "spark": Database(
        "spark",
        "joined",
        text="CAST(x AS STRING)",
        stored=f"CASE WHEN TYPEOF(x) RLIKE {_NUMBER_TYPES} THEN TRY_CAST(x AS DOUBLE) END",
        spelt=f"CASE WHEN w RLIKE {_PLAIN_NUMBER} THEN TRY_CAST(w AS DOUBLE) END",
        matches="w RLIKE CONCAT('(?s)', pattern)",
    ),
    "sqlserver": Database(
        "tsql",
        "joined",
        text="CAST(x AS NVARCHAR(MAX)) COLLATE Latin1_General_100_BIN2",
        # ISNULL gives '00' the column's type, and only text keeps both digits.
        stored="CASE WHEN CAST(ISNULL(NULLIF(x, x), '00') AS NVARCHAR(MAX)) <> '00' "
        "THEN TRY_CAST(x AS FLOAT) END",
        spelt="CASE WHEN w LIKE '%[0-9]%' AND w NOT LIKE '%[^-+.e0-9]%' "
        "THEN TRY_CAST(w AS FLOAT) END",
        matches="w LIKE pattern",
        patterns="like",
        date_text="CONVERT(NVARCHAR(MAX), x, 121) COLLATE Latin1_General_100_BIN2",
    ),
    "bigquery": Database(
        "bigquery",
        "left out",
        text="COLLATE(CAST(x AS STRING), '')",
        stored="CASE WHEN TYPEOF(x) IN ('INT64', 'FLOAT64', 'NUMERIC', 'BIGNUMERIC') "
        "THEN SAFE_CAST(CAST(x AS STRING) AS FLOAT64) END",
        spelt=f"CASE WHEN REGEXP_CONTAINS(w, {_PLAIN_NUMBER}) THEN SAFE_CAST(w AS FLOAT64) END",
        matches="REGEXP_CONTAINS(w, pattern)",
    ),
    "snowflake": Database(
        "snowflake",
        "left out",
        text="COLLATE(CAST(x AS VARCHAR), '')",
        stored="AS_DOUBLE(TO_VARIANT(x))",
        spelt=f"CASE WHEN REGEXP_LIKE(w, {_PLAIN_NUMBER}) THEN TRY_CAST(w AS DOUBLE) END",
        matches="REGEXP_LIKE(w, pattern)",
    ),
}
_OTHER_NAMES = {"postgresql": "postgres", "tsql": "sqlserver", "mssql": "sqlserver"}


def database_named(name: str) -> Database:
    """In any case, so that PostgreSQL and SQL Server are found."""
    key = re.sub("[ _-]", "", str(name).lower())
    key = _OTHER_NAMES.get(key, key)
    check_choice("dialect", key if key in DATABASES else name, list(DATABASES))
    return DATABASES[key]
