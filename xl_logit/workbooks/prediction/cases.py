"""From a case's codes to its log-odds, or to the reason why it has none."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.terms.equation import Equation
from xl_logit.terms.unseen import Unseen
from xl_logit.wording import listing
from xl_logit.workbooks.kit import Formula, SheetColumn, literal
from xl_logit.workbooks.labels import short
from xl_logit.workbooks.prediction.codes import END, Code
from xl_logit.workbooks.prediction.equation import Sum, log_odds_sums
from xl_logit.workbooks.prediction.lookups import LEVEL_LOG_ODDS, LookupCell, Lookups
from xl_logit.workbooks.prediction.model_cells import ModelCells

_RULES_A_CELL = 500  # So many keep a formula within Excel's length.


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
    checks = list(_unseen_checks(model, cells, codes))
    faults = ["".join(row) for row in zip(faults, *(found for _, found in checks), strict=True)]
    # A fault's text takes the place of a code, so that the case has no log-odds.
    codes = (
        [
            [fault or row[0], *row[1:]] if row else row
            for fault, row in zip(faults, codes, strict=True)
        ]
        if checks
        else codes
    )
    check_keys = [f"unseen_{at}" for at in range(len(checks))]
    sums = [
        (f'IF([@faults]="",IFERROR({part.text},""),"")', log_odds_of(model, codes, part.equation))
        for part in model.log_odds_sums(cells)
    ]
    pieces = [column(f"sum_{at}", *part) for at, part in enumerate(sums)] if sums[1:] else []
    span = f"[@sum_0]:[@sum_{len(sums) - 1}]"
    total = f'IF(COUNT({span})={len(sums)},SUM({span}),"")' if pieces else sums[0][0]
    log_odds = log_odds_of(model, codes)
    problems = [
        fault.partition(END)[0] or (model.undefined if math.isnan(value) else "")
        for fault, value in zip(faults, log_odds, strict=True)
    ]
    first_fault = f'LEFT([@faults],FIND("{END}",[@faults]&"{END}")-1)'
    columns = [
        *map(column, keys, formulas, by_slot),
        *(column(key, *check) for key, check in zip(check_keys, checks, strict=True)),
        column(
            "faults",
            "&".join([model.problem.text, *map("T([@{}])".format, keys + check_keys)]),
            faults,
        ),
        *pieces,
        column("log_odds", total, log_odds),
        column(
            "problem",
            f'IF([@faults]<>"",{first_fault},IF([@log_odds]="",{literal(model.undefined)},""))',
            problems,
        ),
    ]
    return CaseColumns(columns, np.where(used, log_odds, np.nan))


def _unseen_checks(
    model: ModelCells, cells: Sequence[str], codes: Sequence[Sequence[Code]]
) -> Iterator[tuple[str, list[str]]]:
    """Formulas, with their values, that give a fault for an unseen combination of levels."""
    inputs = model.equation.inputs
    slots = {name: at for at, name in enumerate(inputs)}
    alike: dict[tuple[tuple[str, ...], bool], list[Unseen]] = {}
    # A model that formulas fit has no such list.
    for rule in () if model.live else model.equation.unseen:
        alike.setdefault((tuple(p.column for p in rule.parts), bool(rule.without)), []).append(rule)
    for (names, without), every in alike.items():
        fault = f"This mix of {listing(map(short, names), most=2)} is new to the model{END}"
        signs = ["="] * (len(names) - without) + ["<>"] * without
        places = {
            name: np.array(
                [-1 if isinstance(c := row[slots[name]], str) else c - 1 for row in codes]
            )
            for name in names
        }
        for start in range(0, len(every), _RULES_A_CELL):
            rules = every[start : start + _RULES_A_CELL]
            tests = (
                f"({{{','.join(str(inputs[name].place_of(r.parts[at].level) + 1) for r in rules)}}}"
                f"{signs[at]}{cells[slots[name]]})"
                for at, name in enumerate(names)
            )
            found = np.any([rule.rows(places, inputs) for rule in rules], axis=0)
            text = f'IF(SUMPRODUCT({"*".join(tests)})>0,{literal(fault)},"")'
            yield text, [fault if each else "" for each in found]


def log_odds_of(
    model: ModelCells, codes: Sequence[Sequence[Code]], equation: Equation | None = None
) -> Floats:
    """NaN for a case with a fault."""
    sound = np.array([not any(isinstance(code, str) and code for code in row) for row in codes])
    return np.where(sound, model.log_odds(as_numbers(codes), equation), np.nan)


def as_numbers(codes: Sequence[Sequence[Code]]) -> Floats:
    numbers = [[math.nan if isinstance(code, str) else code for code in row] for row in codes]
    return np.array(numbers, float)


def decision(model: ModelCells, probability: str, values: Any, otherwise: Formula) -> Formula:
    """A probability equal to the threshold counts as an event."""
    chosen = np.where(values >= model.threshold.value, model.event.value, model.non_event.value)
    text = f"IF({probability}>={model.threshold.text},{model.event.text},{model.non_event.text})"
    return Formula(
        f"IF(ISNUMBER({probability}),{text},{otherwise.text})",
        np.where(np.isnan(values), otherwise.value, chosen).tolist(),
    )


def fixed_sums(equation: Equation, lookups: Lookups | None, codes: Sequence[str]) -> list[Sum]:
    """The log-odds of a model whose terms are known, from the addresses of a case's codes."""
    cell_of = code_cells(equation, codes)
    return lookups.sums(cell_of) if lookups else log_odds_sums(equation, cell_of)


def code_cells(equation: Equation, codes: Sequence[str]) -> Callable[[str], LookupCell]:
    return dict(zip(equation.inputs, map(_CodeCell, codes), strict=False)).__getitem__


@dataclass(frozen=True)
class _CodeCell:
    number: str

    @property
    def is_blank(self) -> str:
        return f'({self.number}="")'

    def is_level(self, place: int) -> str:
        return f"({self.number}={place + 1})"

    def level_log_odds(self, table: str) -> str:
        return f"INDEX({table},{self.number},{LEVEL_LOG_ODDS})"
