"""How numbers and columns are written in formulas and in the names of terms."""

import re

NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
BACKTICKED = r"`(?:[^`]|``)+`"

_MISREAD = r"[:\[`^]|^(?:log|sqrt|I|cut|curve)\(|^\(?intercept\)?$"
_ALONE = re.compile(_MISREAD, re.IGNORECASE)
# Our own arithmetic has spaces round its signs, so log(debt/income) can only be one column.
_AS_ARGUMENT = re.compile(rf"{_MISREAD}| (?:[-+*/<>&|]|[<>=!]=) |^[-(]|^(?:abs|exp)\(", re.I)
_IN_ARITHMETIC = re.compile(rf"{_MISREAD}|[-+*/<>=!&|(),~\"]|^{NUMBER}$|[\d.]e$", re.IGNORECASE)


def quoted(column: str) -> str:
    """A column's name, in backticks if it could be misread."""
    return _ticked(column, _ALONE)


def quoted_argument(column: str) -> str:
    return _ticked(column, _AS_ARGUMENT)


def quoted_operand(column: str) -> str:
    return _ticked(column, _IN_ARITHMETIC)


def unquoted(column: str) -> str:
    column = column.strip()
    return column[1:-1].replace("``", "`") if column.startswith("`") else column


def _ticked(column: str, misread: re.Pattern[str]) -> str:
    return f"`{column.replace('`', '``')}`" if misread.search(column) else column
