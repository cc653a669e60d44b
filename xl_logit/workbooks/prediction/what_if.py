"""The sheet What if: one case on the three scales, and what changing one predictor does to it."""

from dataclasses import replace
from typing import Any

import numpy as np

from xl_logit.reading.cells import label_of
from xl_logit.workbooks.kit import (
    Between,
    Book,
    Chart,
    Formula,
    OneOf,
    Page,
    either,
    sentence,
    styles,
)
from xl_logit.workbooks.kit.table import SheetColumn, SheetTable, Styled
from xl_logit.workbooks.labels import short, short_text, width_for
from xl_logit.workbooks.prediction import cases, scales
from xl_logit.workbooks.prediction.choices import Choices
from xl_logit.workbooks.prediction.codes import POOLED, Code, code_formula, code_of
from xl_logit.workbooks.prediction.date_cells import DATE_FORMAT
from xl_logit.workbooks.prediction.lines import draw_side_by_side, line_charts, write_line_table
from xl_logit.workbooks.prediction.model_cells import CodedPredictor, ModelCells
from xl_logit.workbooks.prediction.sweep import (
    POINTS,
    SweepCells,
    SweepPlan,
    code_text,
    plan_sweep,
    run_sweep,
)
from xl_logit.workbooks.sentences import Words, live

_ROWS_A_PAGE, _CHART_ROWS = 33, 14
_SWEEP_WIDTHS = (23, 10.5, 9.5, 6.5, 8, 9.5, 6.5, 11.5, 9.5, 7.5)
_LEVELS_ON_AN_AXIS = 5
_TITLE = "{scale} of {event} as {name} changes"
_ONE_LINE = styles.TEXT.but(wrap=False, shrink=True)
# As text, so that Excel keeps a level such as 1-5 or =1+1 as it is.
_CHOSEN = _ONE_LINE.but(format="@")
_TYPED_NUMBER = styles.NUMBER.but(align="left")


def write_what_if(book: Book, model: ModelCells, choices: Choices) -> None:
    levels = [level for item in model.predictors for level in item.column.levels]
    typical = [str(item.value_of(item.typical)) for item in model.predictors if item.column.levels]
    widths = (
        width_for(model.equation.inputs, 18, 22),
        width_for(levels, 16, 19),
        width_for(typical, 11, 13),
    )
    page = book.page("What if", [*widths, 2, *_SWEEP_WIDTHS])
    page.title("What if", "Set a case in the yellow cells. An empty cell takes the typical value.")
    left, _, right = page.split(len(widths), 1, len(_SWEEP_WIDTHS))
    workings = Page(book.sheet("Cases", hidden=True))
    # In fit.xlsx a value left over from the example would outlive the example's data.
    typed = [
        choices.case.get(item.column.name, None if model.live else item.value_of(item.typical))
        for item in model.predictors
    ]
    codes = [
        code_of(item.column, value) if label_of(value) else item.typical
        for item, value in zip(model.predictors, typed, strict=True)
    ]
    _write_result(left, workings, model, codes)
    _write_case(left, workings, model, typed, codes)

    sweep = plan_sweep(workings, model, choices)
    swept = run_sweep(workings, model, sweep, codes)
    _write_sweep_inputs(right, model, choices, sweep, len(swept.lines))
    log_odds, odds, probability = _charts(workings, model, sweep, swept)
    right.chart(probability, _CHART_ROWS)
    straight = "AND(sweep_levels=0,INDEX(predictor_is_curved,sweep_slot)=0)"
    last = "sweep_first+(sweep_points-1)*sweep_by"
    beyond = f"OR({{0}}<MIN(sweep_low,sweep_first),{{0}}>MAX(sweep_high,{last}))"
    write_line_table(right, swept.x, swept.lines, Formula(straight, sweep.straight), beyond)
    if left.row <= _ROWS_A_PAGE:
        right.resume(left, right)
        right.page_break()
    _write_sweep_table(right, model, sweep, swept)
    right.page_break()
    right.heading("The same lines as odds and log-odds")
    draw_side_by_side(right, (4, 6), [odds, log_odds])


def _charts(workings: Page, model: ModelCells, sweep: SweepPlan, swept: SweepCells) -> list[Chart]:
    if model.live:  # Calc keeps the titles that it loaded, which would name the example.
        return line_charts(workings, swept.x, "The predictor named above", swept.lines, named=True)
    name = model.label("sweep_slot", sweep.predictor)
    x_title = workings.field("Axis", model.if_sound(sentence(name, _level_key(sweep)), "Predictor"))
    charts = []
    for chart in line_charts(workings, swept.x, x_title, swept.lines, named=True):
        words = live(_TITLE, scale=str(chart.title), event=model.event, name=name)
        title = workings.field("Title", model.if_sound(words, str(chart.title)))
        charts.append(replace(chart, title=title))
    return charts


def _level_key(sweep: SweepPlan) -> Formula:
    """What a category's numbers on the axis stand for, as in ": 1 = Basic, 2 = Gold"."""
    item, entries = sweep.predictor, []
    shown = sweep.points if item.column.levels else 0
    for at, code in enumerate(sweep.values[:_LEVELS_ON_AN_AXIS]):
        cell = f"(sweep_first+{at})"
        label = code_text("sweep_slot", cell, item, code)
        entry = sentence(", " if at else ": ", Formula(cell, f"{code:.0f}"), " = ", label)
        entries.append(either(f"sweep_levels*(sweep_points>{at})>0", at < shown, entry, ""))
    many = f"sweep_levels*(sweep_points>{_LEVELS_ON_AN_AXIS})>0"
    return sentence(*entries, either(many, shown > _LEVELS_ON_AN_AXIS, ", …", ""))


def _write_result(page: Page, workings: Page, model: ModelCells, codes: list[Code]) -> None:
    formulas = [f"INDEX(case_codes,{slot})" for slot in range(1, model.slots + 1)]
    scored = cases.score_codes(model, formulas, [codes])
    worked = workings.table(scored.columns, ruled=False)
    log_odds = float(scored.log_odds[0])
    probability = scales.probability("case_log_odds", log_odds)
    decision = cases.decision(model, "case_probability", probability.value, Formula('""', ""))
    figure = styles.NUMBER.but(align="left", fill=styles.PALE_BLUE, shrink=True)
    rows = (
        ("Probability", probability, figure.but(format="0.0%", bold=True, colour=styles.NAVY)),
        ("Decision", decision, figure.but(bold=True, colour=styles.NAVY)),
        ("Odds", scales.odds("case_log_odds", log_odds), figure.but(format=styles.RATIO.format)),
        ("Log-odds", Formula(str(worked["log_odds"]), log_odds, ""), figure.but(format="0.000")),
    )
    page.heading(sentence("Chance of ", model.event))
    for label, formula, style in rows:
        name = "case_" + label.lower().replace("-", "_")
        page.sheet.put(page.row, page.left, label, styles.CALLOUT)
        page.sheet.put(page.row, page.left + 1, formula, style, span=2, name=name)
        page.gap()
    message = _message(model, worked, codes)
    area = page.text(message, styles.NOTE.but(wrap=False, shrink=True), name="case_message")
    page.sheet.highlight(area, 'OR(case_log_odds="",SUM(case_outside)>0)', styles.WARNING)


def _outside(item: CodedPredictor, code: Code) -> bool:
    """Of the data: a number beyond its range, or a level that stands for the unseen."""
    return not isinstance(code, str) and (not item.low <= code <= item.high or code == item.pooled)


def _message(model: ModelCells, worked: SheetTable, codes: list[Code]) -> Formula:
    """Why there is no result, or a warning, or else the threshold."""
    beyond = [
        item for item, code in zip(model.predictors, codes, strict=True) if _outside(item, code)
    ]
    name = model.label("MATCH(1,case_outside,0)", beyond[0] if beyond else None)
    is_level = "INDEX(predictor_levels,MATCH(1,case_outside,0))>0"
    pooled = bool(beyond and beyond[0].column.levels)
    fault = either(is_level, pooled, POOLED, " is outside the range of the data")
    warning = live("Take care: {name}{fault}.", name=name, fault=fault)
    usual = live("The decision uses the threshold of {threshold:.1%}.", threshold=model.threshold)
    advice = either("SUM(case_outside)>0", bool(beyond), warning, usual)
    problem = Formula(str(worked["problem"]), worked["problem"].values[0])
    return either(f'{problem.text}<>""', bool(problem.value), problem, advice)


def _write_case(
    page: Page, workings: Page, model: ModelCells, typed: list[Any], codes: list[Code]
) -> None:
    slots = range(1, model.slots + 1)
    items: list[CodedPredictor | None] = model.padded(model.predictors, None)
    labels = [sentence(name, "") for name in map(model.label, map(str, slots), items)]
    typed = model.padded(typed, None)
    inputs: list[Any] = (
        model.live.pick_case(page, workings, typed)
        if model.live
        else [_input(model, slot, value) for slot, value in enumerate(typed, start=1)]
    )
    usual = _ONE_LINE.but(colour=styles.GREY, indent=1)
    typical = [
        Styled(cell, usual.but(format=DATE_FORMAT)) if item and item.column.holds_dates else cell
        for cell, item in zip(map(_typical, slots, items), items, strict=True)
    ]
    columns = [
        SheetColumn("Predictor", labels, _ONE_LINE if model.live else styles.TEXT, key="name"),
        SheetColumn("Your value", inputs, _ONE_LINE, name="case_values"),
        SheetColumn("Typical", typical, usual),
    ]
    page.table(columns, ruled=model.slots == len(model.predictors) and not model.live)

    read = [
        Formula(
            f'IF(IFERROR(TRIM({cell})="",FALSE),INDEX(predictor_typical,{slot}),'
            f"{code_formula(model, slot, cell)})",
            code,
        )
        for slot, code in zip(slots, model.padded(codes, 0), strict=True)
        for cell in [f"INDEX(case_values,{slot})"]
    ]
    outside = Formula(
        "IF(ISNUMBER([@case_codes]),1*OR([@case_codes]<INDEX(predictor_lows,[@slot]),"
        "[@case_codes]>INDEX(predictor_highs,[@slot]),[@case_codes]=[@pooled]),0)",
        model.padded([int(beyond) for beyond in map(_outside, model.predictors, codes)], 0),
    )
    columns = [
        SheetColumn("Slot", np.array(slots), key="slot"),
        SheetColumn("Code", read, name="case_codes"),
        SheetColumn("Pooled", [(item and item.pooled) or "none" for item in items], key="pooled"),
        SheetColumn("Outside the data", outside, name="case_outside"),
    ]
    workings.table(columns)


def _input(model: ModelCells, slot: int, value: Any) -> Styled:
    labels = model.levels[slot - 1].labels
    if slot > len(model.predictors):
        return Styled(None)
    item = model.predictors[slot - 1]
    if item.column.levels:
        return Styled(value, _CHOSEN, rule=OneOf(labels, strict=not item.pooled))
    if item.column.holds_dates:
        return Styled(value, _TYPED_NUMBER.but(format=DATE_FORMAT).as_input())
    allows_blank = item.column.fill is not None
    return Styled(
        value, _TYPED_NUMBER, rule=OneOf(["(blank)"], strict=False) if allows_blank else Between()
    )


def _typical(slot: int, item: CodedPredictor | None) -> Formula:
    code = f"INDEX(predictor_typical,{slot})"
    label = short_text(f"INDEX(level_labels,{code},{slot})")
    text = f'IF({slot}>predictor_count,"",IF(INDEX(predictor_levels,{slot})>0,{label},{code}))'
    value = item.value_of(item.typical) if item else ""
    return Formula(text, short(value) if isinstance(value, str) else value)


def _write_sweep_inputs(
    page: Page, model: ModelCells, choices: Choices, sweep: SweepPlan, lines: int
) -> None:
    heading = live(
        "The probability as {name} changes", name=model.label("sweep_slot", sweep.predictor)
    )
    page.heading(model.if_sound(heading, "The probability as a predictor changes"))
    grouper = model.predictors[max(sweep.group_slot, 1) - 1]
    many = sweep.group_slot > 0 and len(grouper.groups) > lines
    too_many = f"AND(sweep_group_slot>0,INDEX(predictor_groups,MAX(1,sweep_group_slot))>{lines})"
    first_few, usual = f"Its first {lines} groups are drawn.", "Empty: the one it interacts with."
    if not (model.live or any(item.partner for item in model.predictors)):
        usual = "Empty: one line."
    names = OneOf("predictor_names")
    rows: tuple[tuple[str, str, Any, Words], ...] = (
        ("Predictor to change", "sweep_predictor", names, "Empty: the first number."),
        ("From", "sweep_from", Between(), "Empty: its lowest value."),
        ("In steps of", "sweep_step", Between(0), "Empty: steps that span the data."),
        (
            "A line for each group of",
            "sweep_groups",
            names,
            either(too_many, many, first_few, usual),
        ),
    )
    for label, key, rule, note in rows:
        style = _CHOSEN if isinstance(rule, OneOf) else _TYPED_NUMBER
        page.field(label, getattr(choices, key), style, name=key, rule=rule, note=note, span=4)


def _write_sweep_table(page: Page, model: ModelCells, sweep: SweepPlan, swept: SweepCells) -> None:
    levels = sweep.predictor.column.levels
    points = np.arange(1, POINTS + 1)
    log_odds = np.where(points <= sweep.points, np.asarray(swept.log_odds.values, float), np.nan)
    values = []
    for at, x in enumerate(sweep.values):
        cell = swept.x[at]
        label = f'{cell}&". "&' + short_text(f"INDEX(level_labels,{cell},sweep_slot)")
        unused = f'OR({model.problem.text}<>"",{at}>=sweep_points)'
        shown = f'IF({unused},"",IF(sweep_levels>0,{label},{cell}))'
        value = f"{x:.0f}. {short(str(sweep.predictor.value_of(x)))}" if levels else x
        values.append(Formula(shown, value if at < sweep.points else ""))
    name = model.label("sweep_slot", sweep.predictor)
    source = f"{swept.log_odds.sheet}!{swept.log_odds[0].local}"
    page.heading("This case, step by step")
    scales.write_scale_table(
        page,
        SheetColumn(name, values, _ONE_LINE, name="sweep_values"),
        Formula(f'IF([@sweep_values]="","",{source})', log_odds, ""),
        probability_first=True,
    )
