"""Real databases behind one call. PostgreSQL is started here, on a socket of its own."""

import atexit
import datetime as dt
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

import duckdb
import pandas as pd
import psycopg
import pytest

from tests.support.needs import require

each_database = pytest.mark.parametrize("dialect", ["sqlite", "duckdb", "postgres"])
_TYPES = {
    bool: "BOOLEAN",
    int: "BIGINT",
    float: "DOUBLE PRECISION",
    dt.date: "DATE",
    dt.datetime: "TIMESTAMP",
}
# A collation that takes AA for aa.
CASELESS = {"sqlite": "NOCASE", "duckdb": "NOCASE", "postgres": "caseless"}


def _postgres_programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or next(reversed(debian), None)
    return initdb and Path(initdb).resolve().parent


@cache
def _postgres_folder():
    programs, folder = _postgres_programs(), tempfile.mkdtemp(prefix="xl-logit-pg-")
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    if user:
        shutil.chown(folder, user)

    def run(program, *arguments):
        command = [programs / program, "--pgdata", f"{folder}/data", *arguments]
        subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    run("initdb", "--username=test", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
    options = f"-c listen_addresses='' -c fsync=off -k {folder}"
    run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")
    atexit.register(run, "pg_ctl", "stop", "--mode=immediate")
    return folder


def connect(dialect):
    """To an empty database. What is made there is gone when the connection closes."""
    if dialect == "sqlite":
        return sqlite3.connect(":memory:")
    if dialect == "duckdb":
        return duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
    require(os.name == "posix" and _postgres_programs(), "PostgreSQL")
    connection = psycopg.connect(host=_postgres_folder(), user="test", dbname="postgres")
    connection.execute(
        "CREATE COLLATION caseless (provider=icu, locale='und-u-ks-level2', deterministic=false)"
    )
    return connection


def _quoted(name):
    return '"{}"'.format(name.replace('"', '""'))


def _cell(value):
    if isinstance(value, pd.Timestamp):
        return value.to_pydatetime()
    return None if pd.isna(value) else value


def load(connection, frame, table="data", types=None):
    """A column's type is that of its first value, unless `types` gives one."""
    rows = [list(map(_cell, row)) for row in frame.astype(object).to_numpy().tolist()]
    firsts = (next((c for c in cells if c is not None), "") for cells in zip(*rows, strict=True))
    kinds = {n: _TYPES.get(type(c), "TEXT") for n, c in zip(frame, firsts, strict=True)}
    columns = (f"{_quoted(name)} {kind}" for name, kind in (kinds | (types or {})).items())
    connection.execute(f"CREATE TABLE {_quoted(table)} ({', '.join(columns)})")
    if isinstance(connection, psycopg.Connection):
        with connection.cursor().copy(f"COPY {_quoted(table)} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
    elif isinstance(connection, sqlite3.Connection):
        rows = [[str(c) if isinstance(c, dt.date) else c for c in row] for row in rows]
        marks = ", ".join("?" * len(kinds))
        connection.executemany(f"INSERT INTO {_quoted(table)} VALUES ({marks})", rows)
    else:
        texts = pd.DataFrame([[c if c is None else str(c) for c in r] for r in rows], dtype=object)
        connection.from_df(texts).insert_into(_quoted(table))


def selected(dialect, query, frame, table="data", types=None):
    """What the query gives for a table of these rows, in their order."""
    with closing(connect(dialect)) as connection:
        load(connection, frame.assign(row_number=range(len(frame))), table, types)
        found = connection.execute(query)
        names = [column[0] for column in found.description]
        result = pd.DataFrame(found.fetchall(), columns=names)
    return result.sort_values("row_number", ignore_index=True).drop(columns="row_number")
