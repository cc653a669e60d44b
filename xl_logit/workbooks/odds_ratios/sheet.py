"""The sheet Odds ratios: each comparison with its limits, its point and its meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from scipy.special import ndtr

from xl_logit.stats.distributions import critical_z
from xl_logit.workbooks.kit import Between, Book, Formula, Page, either, sentence, styles
from xl_logit.workbooks.kit.fitting import height_of, line_count
from xl_logit.workbooks.kit.table import SheetColumn, SheetTable, Styled
from xl_logit.workbooks.labels import width_for
from xl_logit.workbooks.odds_ratios import forest
from xl_logit.workbooks.odds_ratios.effect import UNUSED, Effect, step_of
from xl_logit.workbooks.odds_ratios.wording import finding
from xl_logit.workbooks.prediction import scales
from xl_logit.workbooks.prediction.model_cells import FEWEST_ROWS, ModelCells
from xl_logit.workbooks.sentences import Words, live, plain_text

# Of the table's columns after the predictor's. The plots fill the rest of a laptop's screen.
_STEP_WIDTHS, _ENDS_WIDTHS = (26, 8.5, 9, 9, 9, 9.5), (16, 21, 8.5, 8.5, 8.5, 9.5)
_SCREEN_WIDTH = 156
_ROW_HEIGHT, _LIVE_ROW_HEIGHT = 22, 30
_COMPARISON = styles.TEXT.but(size=10)
_WORDS = styles.TEXT.but(size=10)
_END = styles.NUMBER.but(align="left", size=10, shrink=True)
_RATIO = styles.RATIO.but(shrink=True)
_CHANGE = styles.CHANGE.but(shrink=True)


@dataclass(frozen=True)
class Confidence:
    level: Formula
    z: Formula
    """How many standard errors either side that is."""


def write_confidence(page: Page, level: float, note: Words) -> Formula:
    style, rule = styles.PERCENT.but(align="left"), Between(0.5, 0.9999)
    page.field("Confidence level", level, style, name="confidence", rule=rule, note=note)
    return Formula("confidence", level)


def start_odds_ratios(
    book: Book,
    model: ModelCells,
    confidence: float,
    *,
    from_to: bool = False,
    notice: Formula | None = None,
) -> tuple[Page, Page, Confidence]:
    """The sheet down to its table, its workings, and the cells of its confidence level.

    A `notice` that is not empty takes the place of a hint, as the frozen rows must be few.
    """
    names = width_for(model.equation.inputs, 17, 25)
    widths = [names, *(_ENDS_WIDTHS if from_to else _STEP_WIDTHS)]
    page = book.page("Odds ratios", [*widths, _SCREEN_WIDTH - sum(widths)])
    intro = live(
        "How the odds of {event} differ with each predictor. Above 1 they are higher, below 1 "
        "lower. Odds are not probabilities, and an association is not a cause.",
        event=model.event,
    )
    page.title("Odds ratios", model.if_sound(intro))
    cells = "" if model.live else " or a yellow cell below,"
    note: Words = f"Change it,{cells} and the limits, the plot and the words follow."
    if from_to:
        note = "The limits are approximate. Type any two numbers to compare in the yellow cells."
    if notice:
        note = either(f'{notice.text}=""', not notice.value, note, notice)
        hint = page.sheet.area(page.row, page.left + 2)
        page.sheet.highlight(hint, f'{notice.text}<>""', styles.WARNING.but(bold=True))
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
    note: str = "",
    limits: str = "limits",
) -> None:
    """The table with `note` under it and the plots beside it, and then each row in words."""
    effects = [*effects, *[UNUSED] * (FEWEST_ROWS - len(effects))]
    worked = _work_out(workings, effects, z, typed)
    ratios, lows, highs = (
        [_ratio(worked, key, row) for row in range(len(effects))] for key in ("log", "low", "high")
    )
    changes = [
        Formula('IF([@effect_ratios]="","",[@effect_ratios]-1)', ratio.value - 1, "")
        for ratio in ratios
    ]
    looks = [_RATIO.as_fixed() if effect.fixed_limits else None for effect in effects]
    predictors = [effect.predictor for effect in effects]
    columns = [
        SheetColumn("Predictor", predictors, styles.STRONG, name="effect_predictors"),
        *_what_is_compared(model, effects, typed),
        SheetColumn("Odds\nratio", ratios, _RATIO.but(bold=True), name="effect_ratios"),
        SheetColumn("Lower\nlimit", list(map(Styled, lows, looks)), _RATIO, name="effect_lows"),
        SheetColumn("Upper\nlimit", list(map(Styled, highs, looks)), _RATIO, name="effect_highs"),
        SheetColumn("Change in odds", changes, _CHANGE, name="effect_changes"),
    ]
    left, right = page.split(len(columns), page.columns - len(columns))
    table = left.table(columns, ruled=not model.live)
    _finish(left, table, model, effects)
    if note:
        left.note(note)
    right.gap()
    level = plain_text("100*confidence", 100 * (2 * float(ndtr(z.value)) - 1))
    title = live("Odds ratios for {event}", event=model.event)
    axis = live("Odds ratio with {level}% {limits}, log scale", level=level, limits=limits)
    plotted = replace(table, columns=worked.columns | table.columns)
    forest.draw_forests(right, workings, plotted, title, axis, one_plot=bool(model.live))
    page.resume(left, right)
    # A live table keeps many spare rows, under which the words would not be found.
    words = list(map(partial(_words, model), count(1), effects, ratios, lows, highs))
    _write_words(right if model.live else page, words)


def _what_is_compared(
    model: ModelCells, effects: Sequence[Effect], typed: Mapping[int, float]
) -> list[SheetColumn]:
    if effects[0].ends:
        starts, ends = zip(*(effect.ends or ("", "") for effect in effects), strict=True)
        return [
            SheetColumn("From", list(map(_end_cell, starts)), _COMPARISON, name="effect_starts"),
            SheetColumn("To", list(map(_end_cell, ends)), _COMPARISON, name="effect_ends"),
        ]
    steps = [_step_cell(model, effect, typed.get(row)) for row, effect in enumerate(effects)]
    comparisons = list(map(_with_caution, effects))
    return [
        SheetColumn("Comparison", comparisons, _COMPARISON, name="effect_comparisons"),
        SheetColumn("Step", steps, name="effect_typed_steps"),
    ]


def _with_caution(effect: Effect) -> Formula:
    caution = " (too one-sided)" if effect.fixed_words else " (overlaps)" * bool(effect.caveat)
    return sentence(effect.comparison, caution) if caution else effect.comparison


def _end_cell(end: float | str) -> Styled:
    return Styled(end or None) if isinstance(end, str) else Styled(end, _END, rule=Between())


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
        SheetColumn("Log of the ratio", [effect.log_ratio for effect in effects], key="log"),
        SheetColumn("Standard error", [effect.std_error for effect in effects], key="error"),
        SheetColumn("Low", [limit(effect, 0) for effect in effects], key="low"),
        SheetColumn("High", [limit(effect, 1) for effect in effects], key="high"),
        SheetColumn("Subject", [effect.subject for effect in effects], name="effect_subjects"),
    ]
    if effects[0].ends:
        comparisons = [effect.comparison for effect in effects]
        columns.append(SheetColumn("Comparison", comparisons, name="effect_comparisons"))
    else:
        usual = [effect.usual_step for effect in effects]
        columns.append(SheetColumn("Usual step", usual, name="effect_usual_steps"))
        columns.append(SheetColumn("Step", steps, name="effect_steps"))
    return workings.table(columns, ruled=False)


def _ratio(worked: SheetTable, key: str, row: int) -> Formula:
    logarithm = scales.capped(str(worked[key][row]), worked[key].values[row])
    value = np.exp(logarithm.value) if worked["predictor"].values[row] else np.nan
    return Formula(f'IF([@effect_predictors]="","",EXP({logarithm.text}))', value, "")


def _write_words(page: Page, words: list[Any]) -> None:
    page.heading("In words")
    column = SheetColumn("", words, _WORDS, name="effect_words", span=page.columns)
    page.table([column], header=False, ruled=False)


def _words(
    model: ModelCells, row: int, effect: Effect, ratio: Formula, low: Formula, high: Formula
) -> Any:
    if effect.fixed_words:
        return Styled(effect.fixed_words, _WORDS.as_fixed())
    in_use = bool(effect.predictor.value)
    ratio, low, high = [
        Formula(f"INDEX(effect_{key},{row})", cell.value if in_use else 1.0)
        for key, cell in (("ratios", ratio), ("lows", low), ("highs", high))
    ]
    who = Formula(f"INDEX(effect_subjects,{row})", effect.subject.value)
    said = finding(who, model.event, ratio, low, high, effect.adjusted)
    said = sentence(said, effect.caveat) if effect.caveat else said
    text = f'IF(INDEX(effect_predictors,{row})="","",{said.text})'
    return Formula(text, said.value if in_use else "")


def _step_cell(model: ModelCells, effect: Effect, typed: float | None) -> Styled:
    style = styles.NUMBER.but(format=effect.step_format, shrink=True)
    if model.live:
        step = effect.usual_step
        return Styled(Formula(f'IF({step.text}>0,{step.text},"")', step.value or ""), style)
    usual = effect.usual_step.value
    return Styled(typed or usual, style, rule=Between(0)) if usual else Styled(None)


def _finish(page: Page, table: SheetTable, model: ModelCells, effects: Sequence[Effect]) -> None:
    sheet, header = page.sheet, table.body.top - 1
    sheet.freeze(header)
    for row, effect in enumerate(effects, start=table.body.top):
        longest = _with_caution(replace(effect, comparison=sentence(effect.longest))).value
        needed = height_of(line_count(longest, _COMPARISON, _STEP_WIDTHS[0]), _COMPARISON)
        sheet.make_room(row, max(needed, _ROW_HEIGHT))
        if model.live:  # The example's labels say nothing of those to come.
            sheet.heights[row] = _LIVE_ROW_HEIGHT
    ratios = table["effect_ratios"].through(table["effect_highs"])
    scales.tell_from_one(page, ratios)
    scales.reformat(page, ratios, "AND({0}>=100,{0}<100000)", "0")
    scales.reformat(page, table["effect_changes"], "{0}>=10", "+#,##0%")
    if not model.live:
        return
    # Each area has rules of its own: LibreOffice applies only the first of those that overlap.
    names = table["effect_predictors"]
    shaded = table.resolve(f'AND([@effect_predictors]<>"",MOD(ROW()-{header},2)=0)')
    for area in (names.through(table["effect_typed_steps"]), ratios, table["effect_changes"]):
        sheet.shade(area, shaded, styles.PALE_GREY)
