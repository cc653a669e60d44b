"""The workings of What if's sweep: which predictor varies, and the log-odds on the way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_logit.reading.cells import key_of
from xl_logit.workbooks.kit import Area, ArrayFormula, Formula, Page, SheetColumn, either, styles
from xl_logit.workbooks.labels import short, short_text, trimmed_text
from xl_logit.workbooks.prediction import cases
from xl_logit.workbooks.prediction.choices import Choices
from xl_logit.workbooks.prediction.codes import Code
from xl_logit.workbooks.prediction.lines import NOT_REACHED, ONLY_LINE, Line
from xl_logit.workbooks.prediction.model_cells import CodedPredictor, ModelCells
from xl_logit.workbooks.sentences import NOTHING, live, plain_text

POINTS = 21
MOST_LINES = len(styles.SERIES_COLOURS)
HALVINGS = 24


@dataclass(frozen=True)
class SweepPlan:
    predictor: CodedPredictor
    slot: int
    group_slot: int
    """0 for a single line."""
    first: float
    step: float
    points: int

    @property
    def values(self) -> list[float]:
        """Spare points repeat the last one in use."""
        return [self.first + min(at, self.points - 1) * self.step for at in range(POINTS)]

    @property
    def straight(self) -> bool:
        return not (self.predictor.column.levels or self.predictor.curved)


def plan_sweep(workings: Page, model: ModelCells, choices: Choices) -> SweepPlan:
    """Settle what the four inputs leave open."""

    def settle(name: str, text: str, value: Any, kind: type[Formula] = Formula) -> Any:
        workings.field(name, kind(text, value), name=name, label_span=2)
        return value

    def slot_of(name: str, typed: str | None) -> int:
        names = [key_of(item.column.name) for item in model.predictors]
        found = [at for at, key in enumerate(names, start=1) if key == key_of(typed or "")]
        same = f'(predictor_names={trimmed_text(name)})*(predictor_names<>"")'
        text = f"IFERROR(MAX({same}*predictor_slots),0)"
        return settle(f"{name}_typed", text, max(found, default=0), ArrayFormula)

    numbers = [at for at, item in enumerate(model.predictors, start=1) if not item.column.levels]
    slot = settle(
        "sweep_slot",
        "IF(sweep_predictor_typed>0,sweep_predictor_typed,"
        "IF(IFERROR(MATCH(0,predictor_levels,0)<=predictor_count,FALSE),"
        "MATCH(0,predictor_levels,0),1))",
        slot_of("sweep_predictor", choices.sweep_predictor) or min(numbers, default=1),
    )
    item = model.predictors[slot - 1]
    wanted = slot_of("sweep_groups", choices.sweep_groups)
    group_slot = settle(
        "sweep_group_slot",
        "IF(sweep_groups_typed=0,INDEX(predictor_partners,sweep_slot),"
        "IF(sweep_groups_typed=sweep_slot,0,sweep_groups_typed))",
        item.partner if not wanted else wanted * (wanted != slot),
    )
    levels = settle("sweep_levels", "INDEX(predictor_levels,sweep_slot)", len(item.column.levels))
    ends = "predictor" if model.live else "predictor_swept"
    low, high = item.swept or (item.low, item.high)
    settle("sweep_low", f"INDEX({ends}_lows,sweep_slot)", low)
    settle("sweep_high", f"INDEX({ends}_highs,sweep_slot)", high)

    rough = (high - low) / (POINTS - 2) or 1.0
    settle("sweep_rough", f"IF(sweep_high>sweep_low,(sweep_high-sweep_low)/{POINTS - 2},1)", rough)
    unit = 10.0 ** math.floor(math.log10(rough) + 1e-9)
    settle("sweep_unit", "10^INT(LOG10(sweep_rough)+1E-9)", unit)
    size = settle("sweep_size", "ROUND(sweep_rough/sweep_unit,6)", round(rough / unit, 6))
    usual = settle(
        "sweep_usual_step",
        "MAX(INDEX(predictor_is_whole,sweep_slot),"
        "sweep_unit*IF(sweep_size<=1,1,IF(sweep_size<=2,2,IF(sweep_size<=5,5,10))))",
        max(float(item.whole), unit * next(nice for nice in (1, 2, 5, 10) if size <= nice)),
    )
    step = settle(
        "sweep_by",
        "IF(sweep_levels>0,1,IF(SUM(sweep_step)>0,sweep_step,sweep_usual_step))",
        1.0 if levels else max(choices.sweep_step or 0, 0) or usual,
    )
    # A round start, unless that would cross to zero, where a logarithm has no value.
    rounded = settle(
        "sweep_round_low",
        "INT(sweep_low/sweep_by+1E-9)*sweep_by",
        math.floor(low / step + 1e-9) * step,
    )
    typed = choices.sweep_from
    start = (low if item.curved and rounded <= 0 < low else rounded) if typed is None else typed
    first = settle(
        "sweep_first",
        f"IF(sweep_levels>0,IF(sweep_levels>{POINTS},MAX(1,MIN(INT(SUM(sweep_from)),sweep_levels-1)),1),"
        "IF(ISNUMBER(sweep_from),sweep_from,"
        "IF(AND(INDEX(predictor_is_curved,sweep_slot)=1,sweep_low>0,sweep_round_low<=0),"
        "sweep_low,sweep_round_low)))",
        (max(1, min(math.floor(typed or 0), levels - 1)) if levels > POINTS else 1)
        if levels
        else start,
    )
    to_the_end = min(POINTS, max(2, 1 - math.floor((first - high) / step + 1e-9)))
    points = settle(
        "sweep_points",
        f"IF(AND(sweep_levels=0,COUNT(sweep_from,sweep_step)>0),{POINTS},"
        f"MIN({POINTS},MAX(2,1-INT((sweep_first-sweep_high)/sweep_by+1E-9))))",
        POINTS if not levels and (typed, choices.sweep_step) != (None, None) else to_the_end,
    )
    return SweepPlan(item, slot, group_slot, first, step, points)


def code_text(slot: str, code: str, item: CodedPredictor, value: float) -> Formula:
    """A level's label, or a number written out."""
    label = short_text(f"INDEX(level_labels,{code},{slot})")
    number = plain_text(code, value)
    levels = item.column.levels
    return Formula(
        f"IF(INDEX(predictor_levels,{slot})>0,{label},{number.text})",
        short(str(item.value_of(value))) if levels else number.value,
    )


@dataclass(frozen=True)
class SweepCells:
    x: Area
    log_odds: Area
    """Of the case as it is set; empty text where it cannot be scored."""
    lines: list[Line]


def run_sweep(
    workings: Page, model: ModelCells, sweep: SweepPlan, case: Sequence[Code]
) -> SweepCells:
    points = np.arange(POINTS)
    along = Formula("sweep_first+MIN([@steps],sweep_points-1)*sweep_by", sweep.values)
    x = workings.table(
        [SheetColumn("Steps", points, key="steps"), SheetColumn("x", along, key="x")]
    )["x"]
    own = _Curve(workings, model, sweep, case, None).at(_copy(x))["log_odds"]
    most = _most_lines(model)
    lines = [_line(workings, model, sweep, case, x, number) for number in range(1, most + 1)]
    return SweepCells(x, own, lines)


def _most_lines(model: ModelCells) -> int:
    """Each line keeps a row of the sheet, so only an interaction earns room for many."""
    if model.live or len(model.predictors) == 1:
        return MOST_LINES if model.live else 1
    wanted = (min(len(item.groups), MOST_LINES if item.partner else 4) for item in model.predictors)
    return max(wanted)


def _copy(x: Area) -> Formula:
    return Formula(x[0].local, x.values)


@dataclass(frozen=True)
class _Curve:
    """The case with the swept predictor, and perhaps the group, replaced."""

    workings: Page
    model: ModelCells
    sweep: SweepPlan
    case: Sequence[Code]
    group: Area | None

    def codes(self, x: float) -> list[Code]:
        codes = list(self.case)
        codes[self.sweep.slot - 1] = x
        if self.group and self.sweep.group_slot:
            codes[self.sweep.group_slot - 1] = self.group.values[0]
        return codes

    def log_odds(self, x: float) -> float:
        return float(cases.log_odds_of(self.model, [self.codes(x)])[0])

    def at(self, x: Formula | list[Formula]) -> Any:
        values = x.value if isinstance(x, Formula) else [cell.value for cell in x]
        formulas = []
        for slot in range(1, self.model.slots + 1):
            held = f"INDEX(case_codes,{slot})"
            if self.group:
                held = f"IF(sweep_group_slot={slot},{self.group},{held})"
            formulas.append(f"IF(sweep_slot={slot},[@x],{held})")
        scored = cases.score_codes(self.model, formulas, list(map(self.codes, values)))
        drawn = Formula("SUM([@log_odds])", np.nan_to_num(scored.log_odds))
        columns = [
            SheetColumn("x", x, key="x"),
            *scored.columns,
            SheetColumn("Drawn", drawn, key="drawn"),
        ]
        return self.workings.table(columns, ruled=False)


def _line(
    workings: Page,
    model: ModelCells,
    sweep: SweepPlan,
    case: Sequence[Code],
    x: Area,
    number: int,
) -> Line:
    slot = "MAX(1,sweep_group_slot)"
    grouper = model.predictors[max(1, sweep.group_slot) - 1]
    in_use = number <= (len(grouper.groups) if sweep.group_slot else 1)
    shown = f"{number}<=IF(sweep_group_slot=0,1,INDEX(predictor_groups,{slot}))"
    nth = f"IF({shown},{number},1)"
    code = grouper.groups[number - 1 if in_use else 0]
    text = f"IF(INDEX(predictor_levels,{slot})>0,{nth},INDEX(predictor_stated,{slot},{nth}))"
    group = workings.field(f"Group {number}", Formula(text, code))
    curve = _Curve(workings, model, sweep, case, group)
    table = curve.at(_copy(x))

    value = code_text(slot, str(group), grouper, code)
    named = live("{name} = {value}", name=model.label(slot, grouper), value=value)
    label = either("sweep_group_slot=0", not sweep.group_slot, ONLY_LINE, named)
    whole = f"COUNT({table['log_odds']})={POINTS}"
    in_use = in_use and not np.isnan(table["log_odds"].values).any()
    title = either(f"AND({shown},{whole})", in_use, label, "")
    even_odds = _even_odds(curve, table) if any(item.curved for item in model.predictors) else None
    return Line(workings.field("Label", title), table["drawn"], even_odds)


def _even_odds(curve: _Curve, table: Any) -> Formula:
    """Halve the first step of the sweep over which the log-odds change sign."""
    workings, sweep = curve.workings, curve.sweep
    drawn, x = np.asarray(table["drawn"].values), table["x"]
    changes = (drawn[:-1] * drawn[1:] <= 0).astype(int)
    before, after = table["drawn"][0].local, table["drawn"][1].local
    flags = Formula(f"IF({before}*{after}<=0,1,0)", changes)
    crossed = workings.table([SheetColumn("Changes sign", flags, key="flags")], ruled=False)[
        "flags"
    ]
    at = int(changes.argmax())
    start = workings.field("At point", Formula(f"IFERROR(MATCH(1,{crossed},0),1)", at + 1))

    guesses = [Formula(f"INDEX({x},{start})+sweep_by/2", x.values[at] + sweep.step / 2)]
    for halving in range(2, HALVINGS + 1):
        last = guesses[-1].value
        onward = 1 if curve.log_odds(last) * drawn[at] > 0 else -1
        side = f"IF([@drawn-1]*INDEX({table['drawn']},{start})>0,1,-1)"
        text = f"[@x-1]+{side}*sweep_by/2^{halving}"
        guesses.append(Formula(text, last + onward * sweep.step / 2**halving))
    root = curve.at(guesses)["x"][-1]
    found = root.values[0] if changes.any() else NOT_REACHED
    return Formula(
        f'IF(sweep_levels>0,"{NOTHING}",IF(SUM({crossed})>0,{root},"{NOT_REACHED}"))',
        NOTHING if sweep.predictor.column.levels else found,
    )
