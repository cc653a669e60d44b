"""The sheet Odds ratios: each comparison with its limits, its point and its meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_logit.stats.distributions import critical_z
from xl_logit.workbooks.kit import Between, Book, Formula, Page, sentence, styles
from xl_logit.workbooks.kit.fitting import height_of, line_count
from xl_logit.workbooks.kit.table import SheetColumn, SheetTable, Styled
from xl_logit.workbooks.labels import width_for
from xl_logit.workbooks.odds_ratios import forest
from xl_logit.workbooks.odds_ratios.effect import UNUSED, Effect, step_of
from xl_logit.workbooks.odds_ratios.wording import finding
from xl_logit.workbooks.prediction import scales
from xl_logit.workbooks.prediction.model_cells import FEWEST_ROWS, ModelCells
from xl_logit.workbooks.sentences import live

_WIDTHS = (27, 10.5, 10, 10, 10, 11, 11, 11, 11, 10, 10, 36)
_FOREST_COLUMNS = _WORDS_COLUMNS = 3
_LEAST_ROW_HEIGHT, _LIVE_ROW_HEIGHT = 27, 39
_COMPARISON = styles.TEXT.but(size=10)
_WORDS = styles.TEXT.but(size=9, indent=1)
_RATIO = styles.RATIO.but(shrink=True)
_CHANGE = styles.CHANGE.but(shrink=True)


@dataclass(frozen=True)
class Confidence:
    level: Formula
    z: Formula
    """How many standard errors either side that is."""


def write_confidence(page: Page, level: float, note: str) -> Formula:
    style, rule = styles.PERCENT.but(align="left"), Between(0.5, 0.9999)
    page.field("Confidence level", level, style, name="confidence", rule=rule, note=note)
    return Formula("confidence", level)


def start_odds_ratios(
    book: Book, model: ModelCells, confidence: float
) -> tuple[Page, Page, Confidence]:
    """The sheet down to its table, its workings, and the cells of its confidence level."""
    page = book.page("Odds ratios", (width_for(model.equation.inputs, 20, 38), *_WIDTHS))
    intro = live(
        "How the odds of {event} differ with each predictor. Above 1 they are higher, below 1 "
        "lower. Odds are not probabilities, and an association is not a cause.",
        event=model.event,
    )
    page.title("Odds ratios", model.if_sound(intro))
    note = "Change it, or a yellow step below, and the limits, the plot and the words follow."
    level, z = (
        write_confidence(page, confidence, note),
        Formula("confidence_z", critical_z(confidence)),
    )
    workings = Page(book.sheet("Contrasts", hidden=True))
    critical = Formula(f"NORMSINV(0.5+{level.text}/2)", z.value)
    workings.field("Standard errors either side", critical, name=z.text, label_span=2)
    return page, workings, Confidence(level, z)


def write_effects(
    page: Page,
    workings: Page,
    model: ModelCells,
    effects: Sequence[Effect],
    z: Formula,
    typed: Mapping[int, float],
) -> None:
    effects = [*effects, *[UNUSED] * (FEWEST_ROWS - len(effects))]
    worked = _work_out(workings, effects, z, typed)
    header = page.row
    ratios = [
        [_ratio(worked, key, row) for row in range(len(effects))] for key in ("log", "low", "high")
    ]
    changes = [
        Formula('IF([@effect_ratios]="","",[@effect_ratios]-1)', ratio.value - 1, "")
        for ratio in ratios[0]
    ]
    limits = [
        [
            Styled(cell, _RATIO.as_fixed() if effect.fixed_limits else None)
            for cell, effect in zip(cells, effects, strict=True)
        ]
        for cells in ratios[1:]
    ]
    words = [_words(model, *row) for row in zip(effects, *ratios, strict=True)]
    steps = [_step_cell(model, effect, typed.get(row)) for row, effect in enumerate(effects)]
    predictors = [effect.predictor for effect in effects]
    comparisons = [effect.comparison for effect in effects]
    left, plot, right = page.split(
        page.columns - _FOREST_COLUMNS - _WORDS_COLUMNS, _FOREST_COLUMNS, _WORDS_COLUMNS
    )
    columns = [
        SheetColumn("Predictor", predictors, styles.STRONG, name="effect_predictors"),
        SheetColumn("Comparison", comparisons, _COMPARISON, name="effect_comparisons"),
        SheetColumn("Step", steps, name="effect_typed_steps"),
        SheetColumn("Odds\nratio", ratios[0], _RATIO.but(bold=True), name="effect_ratios"),
        SheetColumn("Lower\nlimit", limits[0], _RATIO, name="effect_lows"),
        SheetColumn("Upper\nlimit", limits[1], _RATIO, name="effect_highs"),
        SheetColumn("Change in odds", changes, _CHANGE, name="effect_changes"),
    ]
    table = left.table(columns, ruled=False)
    resolved = [
        Formula(table.resolve(cell.text, row), cell.value) if isinstance(cell, Formula) else cell
        for row, cell in enumerate(words, start=table.body.top)
    ]
    columns = [SheetColumn("In words", resolved, _WORDS, name="effect_words", span=_WORDS_COLUMNS)]
    right.table(columns, ruled=False)
    page.resume(left, right)
    _finish(page, table, model, effects)
    place = page.sheet.area(header, plot.left, len(effects) + 1, _FOREST_COLUMNS)
    forest.draw_forest(page.sheet, place, workings, table, grid=not model.live)


def _work_out(
    workings: Page, effects: Sequence[Effect], z: Formula, typed: Mapping[int, float]
) -> SheetTable:
    def limit(effect: Effect, side: int) -> Formula:
        if effect.fixed_limits:
            return effect.fixed_limits[side]
        value = effect.log_ratio.value + (2 * side - 1) * z.value * effect.std_error.value
        return Formula(f"[@log]{'-+'[side]}{z.text}*[@error]", value)

    chosen = "INDEX(effect_typed_steps,[@row])"
    steps = Formula(
        f"IF(AND([@effect_usual_steps]>0,ISNUMBER({chosen})),IF({chosen}>0,{chosen},[@effect_usual_steps]),[@effect_usual_steps])",
        [step_of(row, effect.usual_step.value, typed).value for row, effect in enumerate(effects)],
    )
    columns = [
        SheetColumn("Row", np.arange(1, len(effects) + 1), key="row"),
        SheetColumn("Predictor", [effect.predictor for effect in effects], key="predictor"),
        SheetColumn(
            "Usual step", [effect.usual_step for effect in effects], name="effect_usual_steps"
        ),
        SheetColumn("Step", steps, name="effect_steps"),
        SheetColumn("Log of the ratio", [effect.log_ratio for effect in effects], key="log"),
        SheetColumn("Standard error", [effect.std_error for effect in effects], key="error"),
        SheetColumn("Low", [limit(effect, 0) for effect in effects], key="low"),
        SheetColumn("High", [limit(effect, 1) for effect in effects], key="high"),
        SheetColumn("Subject", [effect.subject for effect in effects], name="effect_subjects"),
    ]
    return workings.table(columns, ruled=False)


def _ratio(worked: SheetTable, key: str, row: int) -> Formula:
    logarithm = scales.capped(str(worked[key][row]), worked[key].values[row])
    value = np.exp(logarithm.value) if worked["predictor"].values[row] else np.nan
    return Formula(f'IF([@effect_predictors]="","",EXP({logarithm.text}))', value, "")


def _words(model: ModelCells, effect: Effect, ratio: Formula, low: Formula, high: Formula) -> Any:
    if effect.fixed_words:
        return Styled(effect.fixed_words, _WORDS.as_fixed())
    in_use = bool(effect.predictor.value)
    ratio, low, high = [
        Formula(f"[@effect_{key}]", cell.value if in_use else 1.0)
        for key, cell in (("ratios", ratio), ("lows", low), ("highs", high))
    ]
    who = Formula("INDEX(effect_subjects,ROW()-ROW(effect_header))", effect.subject.value)
    said = finding(who, model.event, ratio, low, high, effect.adjusted)
    said = sentence(said, effect.caveat) if effect.caveat else said
    return Formula(f'IF([@effect_predictors]="","",{said.text})', said.value if in_use else "")


def _step_cell(model: ModelCells, effect: Effect, typed: float | None) -> Styled:
    style = styles.NUMBER.but(format=effect.step_format, shrink=True)
    if model.live:
        return Styled(typed, scales.SPARE_INPUT)
    usual = effect.usual_step.value
    return Styled(typed or usual, style, rule=Between(0)) if usual else Styled(None)


def _height(page: Page, effect: Effect) -> float:
    texts = (effect.predictor.value, *effect.longest)
    widths = (page.sheet.width_of(page.left), _WIDTHS[0], sum(_WIDTHS[-_WORDS_COLUMNS:]))
    cells = zip(texts, (styles.STRONG, _COMPARISON, _WORDS), widths, strict=True)
    needs = (height_of(line_count(text, style, width), style) for text, style, width in cells)
    return 3 if effect is UNUSED else max(_LEAST_ROW_HEIGHT, *needs)


def _finish(page: Page, table: SheetTable, model: ModelCells, effects: Sequence[Effect]) -> None:
    sheet, header = page.sheet, table.body.top - 1
    sheet.book.define("effect_header", sheet.area(header, page.left))
    sheet.make_room(header, forest.AXIS_HEIGHT)
    for row, effect in enumerate(effects, start=table.body.top):
        sheet.heights[row] = _LIVE_ROW_HEIGHT if model.live else _height(page, effect)
    # One rule a cell: LibreOffice applies only the first of those that overlap.
    steps, rows = table["effect_typed_steps"], len(table.body)
    shaded = table.resolve(f'AND([@effect_predictors]<>"",MOD(ROW()-{header},2)=0)')
    sheet.shade(
        sheet.area(steps.top, page.left, rows, steps.left - page.left), shaded, styles.PALE_GREY
    )
    after = sheet.area(steps.top, steps.left + 1, rows, page.left + page.columns - steps.left - 1)
    sheet.shade(after, shaded, styles.PALE_GREY)
    if not model.live:
        sheet.shade(steps, f'AND({steps[0].local}="",{shaded})', styles.PALE_GREY)
        return
    sheet.freeze(header)
    sheet.validate(steps, Between(0))
    no_step = f"INDEX(effect_usual_steps,ROW()-{header})=0"
    sheet.shade(steps, f"AND({no_step},{shaded})", styles.PALE_GREY)
    sheet.shade(steps, no_step, styles.WHITE)
