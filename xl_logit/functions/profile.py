"""Sweeps one predictor of a model read out of cells."""

import math
from typing import Any

from xl_logit.errors import OptionError
from xl_logit.functions.arguments import number_in, pairs, single
from xl_logit.functions.ranges import required
from xl_logit.functions.returned import Rows, table
from xl_logit.functions.typed_model import whole_model
from xl_logit.model.sweep import sweep
from xl_logit.reading.cells import is_word, key_of, label_of
from xl_logit.terms.equation import Equation
from xl_logit.terms.inputs import Input
from xl_logit.wording import listing, quote, suggestion


def profile_table(fit: Any, predictor: Any, values: Any, others: Any) -> Rows:
    equation = whole_model(required("fit", fit)).equation
    varied = _input(equation, label_of(single("predictor", predictor)))
    cells = [
        value for [value] in required("values", values).as_column().cells() if value is not None
    ]
    if len(cells) > 1 and _is_header(varied, cells[0]):
        del cells[0]
    steps = [_value(varied, value) for value in cells]
    found = sweep(equation, varied.name, steps, _other_values(equation, varied, others))
    columns: dict[str, list[Any]] = {}
    scales = {"Log-odds": found.log_odds, "Odds": found.odds, "Probability": found.probability}
    for label, scale in scales.items():
        columns[label] = scale.values.tolist()
        columns[f"{label} difference"] = ["", *scale.differences[1:].tolist()]
        columns[f"{label} ratio"] = ["", *scale.ratios[1:].tolist()]
    return table([varied.name, *columns], zip(steps, *columns.values(), strict=True))


def _input(equation: Equation, name: str) -> Input:
    similar = [column for column in equation.inputs.values() if key_of(column.name) == key_of(name)]
    if not similar:
        raise OptionError(
            f"The model has no predictor {quote(name)}. {suggestion(name, equation.inputs)}"
        )
    return equation.inputs.get(name, similar[0])


def _other_values(equation: Equation, varied: Input, others: Any) -> dict[str, float | str]:
    keys = set(map(key_of, equation.inputs))
    case = {}
    for name, value in pairs("others", others, lambda label: key_of(label) in keys):
        if key_of(name) in keys and (column := _input(equation, name)) is not varied:
            if column.name in case:
                raise OptionError(f"others gives {quote(column.name)} twice. Keep one.")
            case[column.name] = _value(column, value)
    if absent := [name for name in equation.inputs if name not in (*case, varied.name)]:
        raise OptionError(
            f"The model also needs {listing(map(quote, absent))}. Give each name and its value "
            "in others."
        )
    return case


def _is_header(column: Input, top: object) -> bool:
    is_name = key_of(label_of(top)) == key_of(column.name)
    return is_name if column.levels else is_word(top)


def _value(column: Input, value: object) -> float | str:
    number = math.nan if column.levels else number_in(value)
    return label_of(value) if math.isnan(number) else number
