"""What the sheets Odds ratios, What if and Score know of a model.

In a report the model is fixed when the file is written. In fit.xlsx, formulas decide it from
whatever is pasted. Both describe it on the hidden sheet Lookup, under the same names, so one
builder serves for each sheet. A case is a row of codes, one for each predictor: its number, or
the position of its level counted from 1.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_logit.arrays import Floats
from xl_logit.reading.cells import label_of
from xl_logit.reading.numbers import parse_number
from xl_logit.terms.equation import Equation
from xl_logit.terms.inputs import Input
from xl_logit.workbooks.kit import Area, Book, Formula, Page, SheetColumn, either
from xl_logit.workbooks.labels import short, short_text, trimmed
from xl_logit.workbooks.prediction.equation import Sum
from xl_logit.workbooks.sentences import Words

STATED_VALUES = 3
FEWEST_ROWS = 2
"""Of a table that INDEX reads: to some engines, one cell is no range."""


@dataclass(frozen=True)
class CodedPredictor:
    column: Input
    typical: float
    """A code, as are the other figures."""
    low: float
    high: float
    stated: tuple[float, ...] = ()
    """The values of a number at which another predictor's effect is shown."""
    whole: bool = True
    curved: bool = False
    partner: int = 0
    """The position of a predictor that this one interacts with."""
    swept: tuple[float, float] | None = None
    """Where its effect changes, if that is less than its whole range."""

    @property
    def groups(self) -> tuple[float, ...]:
        return tuple(range(1, len(self.column.levels) + 1)) or self.stated

    @property
    def pooled(self) -> int | None:
        """The code of a label that the model has not seen, if it scores such a label."""
        place = self.column.pooled_place
        return place + 1 if place >= 0 else None

    def value_of(self, code: float) -> str | float:
        """A level's label, or the number itself."""
        return trimmed(self.column.levels[int(code) - 1]) if self.column.levels else code


@dataclass(frozen=True)
class Live:
    """The formulas that fill Lookup when the model is not known in advance."""

    slots: int
    most_levels: int
    facts: Mapping[str, str]
    """By defined name. In a column of the predictors' table, `[@slot]` is the position."""
    level_label: Callable[[int], str]
    """For a predictor's position, a formula in which `[@level]` is the level's position."""
    level_value: Callable[[int], str]
    pick_case: Callable[[Page, Page, list[Any]], list[Formula]]
    """Writes What if's inputs and their workings, and gives the value set for each slot."""


@dataclass(frozen=True)
class Levels:
    numbers: Area
    labels: Area
    values: Area
    """The labels as a spreadsheet stores them when they are pasted: 01 becomes the number 1."""


@dataclass(frozen=True)
class CodedModel:
    equation: Equation
    predictors: Sequence[CodedPredictor]
    outcomes: tuple[str, str]
    """The event and the non-event in words, such as "Churn = Yes"."""
    log_odds_sums: Callable[[Sequence[str]], Sequence[Sum]]
    """From the addresses of a case's codes, formulas that add up to its log-odds."""
    undefined: str = "A value is too large"
    """Why a case whose values are all readable can still have no log-odds."""
    live: Live | None = None

    @property
    def slots(self) -> int:
        return self.live.slots if self.live else max(len(self.predictors), FEWEST_ROWS)

    def padded(self, values: Sequence[Any], filler: Any) -> list[Any]:
        """One value for each predictor, then `filler` for each slot that is not in use."""
        return [*values, *[filler] * (self.slots - len(values))]

    def log_odds(self, codes: Floats, equation: Equation | None = None) -> Floats:
        """For cases in rows, with NaN for an allowed blank. NaN where they are not defined."""
        log_odds = (equation or self.equation).log_odds(self.values_of(codes), len(codes))
        return np.where(np.isfinite(log_odds), log_odds, np.nan)

    def values_of(self, codes: Floats) -> dict[str, Floats]:
        return {
            item.column.name: codes[:, at] - bool(item.column.levels)
            for at, item in enumerate(self.predictors)
        }


@dataclass(frozen=True, kw_only=True)
class ModelCells(CodedModel):
    """A model with its cells on Lookup, and the cell of the threshold that decides a case."""

    problem: Formula
    """Empty text unless the model cannot be used."""
    event: Formula
    non_event: Formula
    threshold: Formula
    levels: Sequence[Levels]
    """For each predictor."""

    def label(self, slot: str, item: CodedPredictor | None) -> Formula:
        """The name of the predictor at `slot`, which in Python is `item`."""
        return Formula(f"INDEX(predictor_labels,{slot})", short(item.column.name) if item else "")

    def if_sound(self, words: Words, otherwise: Words | None = None) -> Formula:
        """The words, unless there is a problem to show in their place."""
        return either(f'{self.problem.text}=""', True, words, otherwise or self.problem)


def write_lookup(book: Book, model: CodedModel, threshold: Formula) -> ModelCells:
    page = Page(book.sheet("Lookup", hidden=True))

    def cell(name: str, value: Any) -> Any:
        return Formula(model.live.facts[name], value) if model.live else value

    def fact(name: str, value: Any) -> Formula:
        page.field(name, cell(name, value), name=name, label_span=2)
        return Formula(name, value)

    problem = fact("model_problem", "")
    fact("predictor_count", len(model.predictors))
    event, non_event = map(fact, ("model_event", "model_non_event"), map(short, model.outcomes))
    columns = [
        SheetColumn("slot", np.arange(1, model.slots + 1), key="slot", name="predictor_slots")
    ]
    for name, values in _predictor_facts(model).items():
        columns.append(SheetColumn(name, cell(name, tuple(values)), name=name))
    labels = model.padded([short(item.column.name) for item in model.predictors], "")
    shown = Formula(short_text("[@predictor_names]"), labels) if model.live else tuple(labels)
    table = page.table([*columns, SheetColumn("predictor_labels", shown, name="predictor_labels")])
    stated = table["predictor_stated_1"].through(table[f"predictor_stated_{STATED_VALUES}"])
    book.define("predictor_stated", stated)
    levels = _write_levels(page, model)
    return ModelCells(
        **vars(model),
        problem=problem,
        event=event,
        non_event=non_event,
        threshold=threshold,
        levels=levels,
    )


def _predictor_facts(model: CodedModel) -> dict[str, list[Any]]:
    items = model.predictors
    numbers: dict[str, Sequence[float]] = {
        "predictor_levels": [len(item.column.levels) for item in items],
        "predictor_typical": [item.typical for item in items],
        "predictor_lows": [item.low for item in items],
        "predictor_highs": [item.high for item in items],
        "predictor_is_whole": [int(item.whole) for item in items],
        "predictor_is_curved": [int(item.curved) for item in items],
        "predictor_partners": [item.partner for item in items],
        "predictor_groups": [len(item.groups) for item in items],
    }
    if not model.live:
        lows, highs = zip(*(item.swept or (item.low, item.high) for item in items), strict=True)
        numbers |= {"predictor_swept_lows": lows, "predictor_swept_highs": highs}
    for at in range(STATED_VALUES):
        stated = [item.stated[at] if at < len(item.stated) else 0 for item in items]
        numbers[f"predictor_stated_{at + 1}"] = stated
    names = model.padded([trimmed(item.column.name) for item in items], "")
    return {"predictor_names": names} | {
        name: model.padded(values, 0) for name, values in numbers.items()
    }


def _write_levels(page: Page, model: CodedModel) -> list[Levels]:
    inputs = model.padded([item.column for item in model.predictors], Input(""))
    live = model.live
    rows = (
        live.most_levels if live else max(FEWEST_ROWS, *(len(column.levels) for column in inputs))
    )
    labels, values = [], []
    for slot, column in enumerate(inputs, start=1):
        spare = ("",) * (rows - len(column.levels)) if live else (None,) * (not column.levels)
        texts: Any = (*map(trimmed, column.levels), *spare)
        stored: Any = (*(_as_stored(column, level) for level in column.levels), *spare)
        if live:
            texts = Formula(live.level_label(slot), texts)
            stored = Formula(live.level_value(slot), stored)
        labels.append(SheetColumn(f"labels {slot}", texts, key=f"labels_{slot}"))
        values.append(SheetColumn(f"values {slot}", stored, key=f"values_{slot}"))
    numbers = SheetColumn("level", np.arange(1, rows + 1), key="level", name="level_numbers")
    table = page.table([numbers, *labels, *values], ruled=False)
    first = table["labels_1"]
    page.sheet.book.define(
        "level_labels", page.sheet.area(first.top, first.left, rows, len(inputs))
    )
    written = ((table[f"labels_{at}"], table[f"values_{at}"]) for at in range(1, len(inputs) + 1))
    lists = [Levels(table["level"][: len(own)], own, stored) for own, stored in written]
    for slot, (column, levels) in enumerate(zip(inputs, lists, strict=True), start=1):
        # Long columns read these, and can share one formula only if it names no sheet.
        for part, area in vars(levels).items() if live or column.levels else ():
            page.sheet.book.define(f"level_{part}_{slot}", area)
    return lists


def _as_stored(column: Input, level: str) -> str | float | bool:
    if level.upper() in ("TRUE", "FALSE"):
        return level.upper() == "TRUE"
    number = parse_number(level)
    if number and column.place_of(label_of(number.with_point)) == column.place_of(level):
        return number.with_point
    return trimmed(level)
