"""Where Excel 2016 takes one cell of an array, though other engines take them all."""

import re
from dataclasses import dataclass, field

from openpyxl.formula import Tokenizer

_ANY = range(255)
_AGGREGATES = "AND AVERAGE COLUMNS COUNT COUNTA COUNTBLANK MAX MEDIAN MIN OR PRODUCT ROWS SUM SUMSQ"
# The arguments, counted from 0, that take a whole range.
TAKES_RANGES = dict.fromkeys(_AGGREGATES.split(), _ANY) | {
    "COUNTIF": [0], "COUNTIFS": _ANY[::2], "SUMIF": [0, 2], "SUMIFS": [0, *_ANY[1::2]],
    "INDEX": [0], "LARGE": [0], "SMALL": [0], "MATCH": [1], "RANK": [1], "VLOOKUP": [1],
}  # fmt: skip
# These work out an expression over arrays even in an ordinary formula.
TAKES_ARRAYS = {"FREQUENCY", "MINVERSE", "MMULT", "SUMPRODUCT"}
NEEDS_ARRAY_ENTRY = {"CHOOSE", "IF", "IFERROR", "TRANSPOSE"}
# Even in an array formula, these arguments do not work item by item.
NEVER_ARRAYS = {"INDEX": [1, 2], "N": [0], "T": [0]}
_RANGE = "range"
_ARRAY = "array"


@dataclass
class _Call:
    name: str
    arguments: list = field(default_factory=lambda: [[]])
    """For each, the shapes of its operands, with None for a single value or an operator."""


def array_faults(formula, names, *, entered_as_array):
    calls = [_Call("")]
    for token in Tokenizer(f"={formula}").items:
        if token.subtype == "OPEN":
            calls.append(_Call(token.value[:-1].rpartition(":")[2] if token.type == "FUNC" else ""))
        elif token.subtype == "CLOSE":
            call = calls.pop()
            in_arrays = any(outer.name in TAKES_ARRAYS for outer in calls)
            if _misread(call, entered_as_array, in_arrays):
                yield f"{call.name}() would take one cell of an array in {formula[:200]}"
            calls[-1].arguments[-1].append(_ARRAY if _gives_array(call) else None)
        elif token.type == "SEP":
            calls[-1].arguments.append([])
        elif token.type != "WHITE-SPACE":
            calls[-1].arguments[-1].append(_RANGE if _is_range(token, names) else None)
    if not entered_as_array and any(calls[0].arguments[0]):
        yield f"an ordinary formula gives an array: {formula[:200]}"


def _is_range(token, names):
    target = names.get(token.value, token.value)
    return token.subtype == "RANGE" and bool(re.search(r"[\w)]:[$\w]", target))


def _gives_array(call):
    if call.name in TAKES_ARRAYS:
        return call.name != "SUMPRODUCT"
    whole = TAKES_RANGES.get(call.name, ())
    return any(any(shapes) for at, shapes in enumerate(call.arguments) if at not in whole)


def _misread(call, entered_as_array, in_arrays):
    many = [at for at, shapes in enumerate(call.arguments) if any(shapes)]
    if any(at in NEVER_ARRAYS.get(call.name, ()) for at in many):
        return True
    if entered_as_array or call.name in TAKES_ARRAYS or not many:
        return False
    if in_arrays:
        return call.name in NEEDS_ARRAY_ENTRY
    whole = TAKES_RANGES.get(call.name, ())
    return any(at not in whole or call.arguments[at] != [_RANGE] for at in many)
