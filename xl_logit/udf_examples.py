"""The sample ranges that the functions' examples name, and what the examples give."""

import ast
import csv
from functools import cache
from importlib.resources import files
from typing import Any

from xl_logit.functions.returned import Rows
from xl_logit.udfs import FUNCTIONS

# Results that later examples build on, by the function whose example gives them.
NAMED_RESULTS = {"LOGIT_FIT": "fit", "LOGIT_PREDICT": "probability"}


@cache
def sample_ranges() -> dict[str, Rows]:
    churn, bank = _rows("churn.csv"), _rows("bank_standing.csv")
    return {
        "tenure": [row[:1] for row in churn],
        "churned": [row[1:] for row in churn],
        "leavers": [["tenure"], *(row[:1] for row in churn[1:] if row[1])],
        "applicants": [row[:2] for row in bank],
        "bad": [row[2:] for row in bank],
        "scorecard": [["option", "value"], ["model", "scorecard"]],
        "models": [["Age"], ["Age + OtherCredit"], ["Age * OtherCredit"]],
        "months": [["months"], [6.0], [12.0], [18.0], [24.0]],
    }


@cache
def example_results() -> dict[str, Rows]:
    """Each function's example as a table; a single number is a table of one cell."""
    names, results = dict(sample_ranges()), {}
    for name, function in FUNCTIONS.items():
        result = _value(ast.parse(function.example, mode="eval").body, names)
        results[name] = result if isinstance(result, list) else [[result]]
        if name in NAMED_RESULTS:
            names[NAMED_RESULTS[name]] = result
    return results


def _value(node: ast.expr, names: dict[str, Rows]) -> Any:
    """An example holds only calls, names and constants, so Python's parser can read it."""
    match node:
        case ast.Call(ast.Name(name), arguments):
            return FUNCTIONS[name].call(*(_value(argument, names) for argument in arguments))
        case ast.Name(name):
            return names[name]
    return ast.literal_eval(node)


def _rows(name: str) -> Rows:
    header, *rows = csv.reader((files("xl_logit.examples") / name).read_text("utf-8").splitlines())
    numbers: Rows = [[float(cell) for cell in row] for row in rows]
    return [list(header), *numbers]
