"""The one way in: a path, a DataFrame or a table becomes a `Table`."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from xl_logit.errors import DataError, LimitError, OptionError
from xl_logit.limits import MAX_UNPACKED_BYTES
from xl_logit.options import Reading
from xl_logit.output import user_path
from xl_logit.reading.layout import Search
from xl_logit.reading.table import Table, table_from_frame
from xl_logit.wording import quote

Source = str | os.PathLike[str] | pd.DataFrame | Mapping[str, Any] | Table

# How a zip (xlsx, xlsm, xlsb, ods) and an OLE file (xls) begin. Names often lie.
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_AS_FOUND = Reading()


def read_table(
    source: Source,
    expected: Collection[str] = (),
    reading: Reading = _AS_FOUND,
    *,
    keep_doubtful: bool = False,
) -> Table:
    """For `expected` and `keep_doubtful`, see `Search`."""
    if isinstance(source, Table):
        return source
    if isinstance(source, pd.DataFrame):
        return table_from_frame(source, reading.decimal)
    if isinstance(source, Mapping):
        return table_from_frame(_frame(source), reading.decimal)
    if not isinstance(source, str | os.PathLike):
        raise DataError(f"The data must be a DataFrame or a path, not {type(source).__name__}.")
    path = user_path(source)
    return replace(
        _read_file(path, Search(expected, keep_doubtful), reading), source=path.absolute()
    )


def _read_file(path: Path, search: Search, reading: Reading) -> Table:
    # The readers are imported late: xlwings Lite has no calamine, and no need of one.
    if is_workbook(path):
        from xl_logit.reading.sheet_files import read_workbook

        return read_workbook(path, search, reading)
    if reading.sheet is not None:
        raise OptionError(
            f"'{path.name}' is not a workbook, so it has no sheets.", "Leave the sheet out {sheet}."
        )
    if path.stat().st_size > MAX_UNPACKED_BYTES:
        raise LimitError(f"'{path.name}' is over the limit of {MAX_UNPACKED_BYTES / 1e9:g} GB.")
    from xl_logit.reading.text_files import read_text_file

    return read_text_file(path, search, reading)


def is_workbook(path: Path) -> bool:
    if path.name.startswith("~$"):
        raise DataError(f"'{path.name}' is Excel's lock file. Give the name without the ~$.")
    try:
        with path.open("rb") as file:
            start = file.read(4)
    except FileNotFoundError as error:
        raise DataError(f"There is no file '{path}'. Check its name and folder.") from error
    except OSError as error:
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir would raise again)
            raise DataError(f"'{path}' is a folder. Give the name of a file in it.") from error
        raise DataError(f"'{path}' cannot be opened: {error.strerror}.") from error
    except ValueError as error:
        raise DataError(f"{quote(str(path))} is not the name of a file.") from error
    if not start:
        raise DataError(f"'{path.name}' is empty.")
    return start in _WORKBOOK_STARTS


def _frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    """A mapping of names to lists, or to single values for one row."""
    one_row = all(map(pd.api.types.is_scalar, columns.values()))
    try:
        return pd.DataFrame([columns] if one_row else dict(columns))
    except ValueError as error:
        raise DataError("The columns differ in length. Give each one value a row.") from error
