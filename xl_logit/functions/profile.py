"""Sweeps one predictor of a model read out of cells."""

import math
from collections.abc import Collection
from typing import Any

from xl_logit.errors import OptionError
from xl_logit.functions.arguments import number_in, pairs, single
from xl_logit.functions.ranges import block, required
from xl_logit.functions.returned import Rows, table
from xl_logit.functions.typed_model import whole_model
from xl_logit.model.sweep import sweep
from xl_logit.reading.cells import is_date, is_word, key_of, label_of
from xl_logit.reading.column import Column
from xl_logit.reading.dates import read_dates
from xl_logit.terms.equation import Equation
from xl_logit.terms.inputs import Input
from xl_logit.wording import listing, quote, suggestion


def profile_table(fit: Any, predictor: Any, values: Any, others: Any) -> Rows:
    cells_of_fit, name = required("fit", fit), label_of(single("predictor", predictor))
    offered = [label_of(cell) for row in block("others", others).cells() for cell in row]
    equation = whole_model(cells_of_fit, [name, *offered]).equation
    varied = _input(equation, name)
    cells = [
        value for [value] in required("values", values).as_column().cells() if value is not None
    ]
    if len(cells) > 1 and _is_header(varied, cells[0]):
        del cells[0]
    steps = [_value(varied, value, equation.encoding.paired) for value in cells]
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
        derived = {key_of(each): tree for each, tree in equation.encoding.derived.items()}
        if tree := derived.get(key_of(name)):
            raise OptionError(f"{quote(name)} is worked out. Vary {listing(tree.columns, 'or')}.")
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
            case[column.name] = _value(column, value, equation.encoding.paired)
    if absent := [name for name in equation.inputs if name not in (*case, varied.name)]:
        raise OptionError(
            f"The model also needs {listing(map(quote, absent))}. Give each name and its value "
            "in others."
        )
    return case


def _is_header(column: Input, top: object) -> bool:
    is_name = key_of(label_of(top)) == key_of(column.name)
    return is_name if column.levels else is_word(top)


def _value(column: Input, value: object, paired: Collection[str]) -> float | str:
    if column.holds_dates or (is_date(value) and column.name in paired):
        (day,), faults, _ = read_dates(
            Column(column.name, [value]), column.dating.order if column.dating else ""
        )
        if faults:
            raise OptionError(f"{column.name} is {quote(label_of(value))}, {faults[0]}.")
        return "" if math.isnan(day) else float(day)
    number = math.nan if column.levels else number_in(value)
    return label_of(value) if math.isnan(number) else number
