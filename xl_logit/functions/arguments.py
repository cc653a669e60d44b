"""Arguments that are one value or a short list, checked with a reason a user can act on."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from xl_logit.errors import OptionError
from xl_logit.functions.ranges import block
from xl_logit.reading.cells import NOT_AVAILABLE_KEY, is_error, key_of, label_of
from xl_logit.reading.column import Column
from xl_logit.wording import listing, quote


def single(name: str, argument: Any) -> Any:
    """The argument's one value, or None if it is blank or left out."""
    cells = block(name, argument)
    if cells.height * cells.width > 1:
        raise OptionError(f"{name} must be one value, not a range of cells.")
    value = cells.cells()[0][0] if cells.rows else None
    if is_error_cell(value):
        raise OptionError(f"{name} is the error {value}. Correct the cell that gives it.")
    return value


def is_error_cell(value: object) -> bool:
    return isinstance(value, str) and (is_error(value) or value.casefold() == NOT_AVAILABLE_KEY)


def number_in(value: object) -> float:
    """A cell's number, by the rules for a column of data; NaN if it holds none."""
    return float(Column("value", [value]).readable_numbers[0][0])


def number(
    name: str,
    argument: Any,
    default: float,
    wanted: str = "a number",
    allowed: Callable[[float], bool] = math.isfinite,
) -> float:
    value = single(name, argument)
    if value is None:
        return default
    if not allowed(found := number_in(value)):
        raise OptionError(f"{name} must be {wanted}, not {quote(label_of(value))}.")
    return found


def optional_number(name: str, argument: Any) -> float | None:
    found = number(name, argument, math.nan)
    return None if math.isnan(found) else found


def choice(name: str, argument: Any, choices: Iterable[str]) -> str:
    """One of `choices`, by default the first. Case, spaces and hyphens make no difference."""
    known = {_letters(option): option for option in choices}
    typed = label_of(single(name, argument))
    if typed and _letters(typed) not in known:
        offered = listing(map(quote, known.values()), "or")
        raise OptionError(f"{name} must be {offered}, not {quote(typed)}.")
    return known[_letters(typed)] if typed else next(iter(known.values()))


def pairs(name: str, argument: Any, is_name: Callable[[str], bool]) -> list[tuple[str, Any]]:
    """Names with their values, from two columns, or from a row of names above a row of values."""
    cells = block(name, argument)
    rows = [row for row in cells.cells() if any(cell is not None for cell in row)]
    across = len(rows) == 2 and (cells.width != 2 or all(is_name(label_of(c)) for c in rows[0]))
    if across:
        rows = [list(column) for column in zip(*rows, strict=True) if column != (None, None)]
    elif rows and cells.width != 2:
        raise OptionError(f"{name} must be two columns: a name, and its value beside it.")
    for label, value in rows:
        if is_error_cell(value):
            raise OptionError(f"{name} gives the error {value} for {quote(label_of(label))}.")
    return [(label_of(label), value) for label, value in rows]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, key_of(text)))
