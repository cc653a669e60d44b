"""From what a person typed or pasted to a case's codes, and from those to its log-odds.

A value that cannot be used becomes, in place of its code, a line of text that says why.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.reading.cells import BLANK_LEVEL, MISSING_WORDS, is_number, key_of, label_of
from xl_logit.reading.numbers import parse_number
from xl_logit.terms.equation import Equation
from xl_logit.terms.inputs import UNSEEN, Input
from xl_logit.workbooks.kit import Formula, SheetColumn, literal
from xl_logit.workbooks.labels import is_one_of, short, trimmed_text
from xl_logit.workbooks.prediction.equation import Sum, log_odds_sums
from xl_logit.workbooks.prediction.model_cells import ModelCells

Code = float | str
"""Empty text is a blank that the model allows."""
MISSING = " is missing"
NOT_A_NUMBER = " is not a number"
NOT_SEEN = " is a level that the model has not seen"
_END = "¦"


def code_of(column: Input, value: Any) -> Code:
    """The Python twin of `code_formula`."""
    label, name = label_of(value), short(column.name)
    if column.levels:
        place = column.place_of(label or BLANK_LEVEL)
        return place + 1 if place != UNSEEN else f"{name}{NOT_SEEN if label else MISSING}{_END}"
    if not label or key_of(label) in _blank_words(column):
        return f"{name}{MISSING}{_END}" if column.fill is None else ""
    if is_number(value):
        return float(value)
    number = parse_number(label)
    return number.with_point if number else f"{name}{NOT_A_NUMBER}{_END}"


def _blank_words(column: Input) -> frozenset[str]:
    return MISSING_WORDS | ({BLANK_LEVEL} if column.fill is not None else set())


def code_formula(model: ModelCells, slot: int, cell: str) -> str:
    """The code of what `cell` holds, for the predictor at position `slot`."""
    if model.live is None:
        if slot > len(model.predictors):
            return "0"
        column = model.predictors[slot - 1].column
        if column.levels:
            return _level_formula(model, slot, cell, column)
        return _number_formula(slot, cell, column)
    number = _number_formula(slot, cell, Input(""))
    level = _level_formula(model, slot, cell, Input(""))
    return f"IF({slot}>predictor_count,0,IF(INDEX(predictor_levels,{slot})=0,{number},{level}))"


def _fault(slot: int, reason: str) -> str:
    return f'INDEX(predictor_labels,{slot})&"{reason}{_END}"'


def number_in(text: str) -> str:
    """The number that text spells, else an error. The E0 stops 1-5 being read as a date."""
    return f'VALUE(SUBSTITUTE(SUBSTITUTE({text}&"E0","%E0","E-2"),"$",""))'


def _number_formula(slot: int, cell: str, column: Input) -> str:
    text = trimmed_text(cell)
    missing = f"OR(ISNA({cell}),{is_one_of(text, ['', *sorted(_blank_words(column))])})"
    blank = _fault(slot, MISSING) if column.fill is None else '""'
    spelt = f"IFERROR({number_in(text)},{_fault(slot, NOT_A_NUMBER)})"
    return f"IF(ISNUMBER({cell}),{cell},IF({missing},{blank},{spelt}))"


def _level_formula(model: ModelCells, slot: int, cell: str, column: Input) -> str:
    """Labels are compared with `=`, which knows no wildcards and no limit of 255 characters."""
    levels = model.levels[slot - 1]
    text = trimmed_text(cell)
    same = f"(level_labels_{slot}={text})"
    if model.live or tuple(levels.labels.values) != tuple(levels.values.values):
        same = f"({same}+(level_values_{slot}={cell})>0)"
    place = f"IFERROR(SUMPRODUCT({same}*level_numbers_{slot}),0)"
    kept = column.place_of(BLANK_LEVEL)
    blank = _fault(slot, MISSING) if kept == UNSEEN else str(kept + 1)
    known = f"IF({place}=0,{_fault(slot, NOT_SEEN)},{place})"
    return f'IF(IFERROR({text}="",ISNA({cell})),{blank},{known})'


@dataclass(frozen=True)
class CaseColumns:
    """Columns of workings that end in those with the keys `problem` and `log_odds`."""

    columns: list[SheetColumn]
    log_odds: Floats


def score_codes(
    model: ModelCells,
    formulas: Sequence[str],
    codes: Sequence[Sequence[Code]],
    in_use: Formula | None = None,
) -> CaseColumns:
    """Columns that hold each predictor's code, from `formulas`, and then score them.

    `codes` has Python's values, a row a case. A row that is not `in_use` is left empty.
    """
    used = np.ones(len(codes), bool) if in_use is None else np.asarray(in_use.value, bool)

    def column(key: str, text: str, values: Iterable[Any]) -> SheetColumn:
        cells = tuple(value if on else "" for value, on in zip(values, used, strict=True))
        text = text if in_use is None else f'IF({in_use.text},{text},"")'
        return SheetColumn(key, Formula(text, cells, ""), key=key)

    keys = [f"code_{slot}" for slot in range(1, model.slots + 1)]
    cells = [f"[@{key}]" for key in keys]
    by_slot = model.padded(list(zip(*codes, strict=True)), [0] * len(codes))
    faults = ["".join(code for code in row if isinstance(code, str)) for row in codes]
    sums = [
        (f'IF([@faults]="",IFERROR({part.text},""),"")', log_odds_of(model, codes, part.equation))
        for part in model.log_odds_sums(cells)
    ]
    pieces = [column(f"sum_{at}", *part) for at, part in enumerate(sums)] if sums[1:] else []
    span = f"[@sum_0]:[@sum_{len(sums) - 1}]"
    total = f'IF(COUNT({span})={len(sums)},SUM({span}),"")' if pieces else sums[0][0]
    log_odds = log_odds_of(model, codes)
    problems = [
        fault.partition(_END)[0] or (model.undefined if math.isnan(value) else "")
        for fault, value in zip(faults, log_odds, strict=True)
    ]
    first_fault = f'LEFT([@faults],FIND("{_END}",[@faults]&"{_END}")-1)'
    columns = [
        *map(column, keys, formulas, by_slot),
        column("faults", "&".join([model.problem.text, *map("T({})".format, cells)]), faults),
        *pieces,
        column("log_odds", total, log_odds),
        column(
            "problem",
            f'IF([@faults]<>"",{first_fault},IF([@log_odds]="",{literal(model.undefined)},""))',
            problems,
        ),
    ]
    return CaseColumns(columns, np.where(used, log_odds, np.nan))


def log_odds_of(
    model: ModelCells, codes: Sequence[Sequence[Code]], equation: Equation | None = None
) -> Floats:
    """NaN for a case with a fault."""
    sound = np.array([not any(isinstance(code, str) and code for code in row) for row in codes])
    numbers = [[math.nan if isinstance(code, str) else code for code in row] for row in codes]
    return np.where(sound, model.log_odds(np.array(numbers, float), equation), np.nan)


def decision(model: ModelCells, probability: str, values: Any, otherwise: Formula) -> Formula:
    """A probability equal to the threshold counts as an event."""
    chosen = np.where(values >= model.threshold.value, model.event.value, model.non_event.value)
    text = f"IF({probability}>={model.threshold.text},{model.event.text},{model.non_event.text})"
    return Formula(
        f"IF(ISNUMBER({probability}),{text},{otherwise.text})",
        np.where(np.isnan(values), otherwise.value, chosen).tolist(),
    )


def fixed_sums(equation: Equation, codes: Sequence[str]) -> list[Sum]:
    """The log-odds of a model whose terms are known, from the addresses of a case's codes."""
    cells = dict(zip(equation.inputs, codes, strict=False))
    return log_odds_sums(equation, lambda name: _CodeCell(cells[name]))


@dataclass(frozen=True)
class _CodeCell:
    number: str

    @property
    def is_blank(self) -> str:
        return f'({self.number}="")'

    def is_level(self, place: int) -> str:
        return f"({self.number}={place + 1})"
