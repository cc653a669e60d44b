"""odds.xlsx: typed coefficients, read as log-odds, odds and probability."""

from dataclasses import dataclass, replace
from typing import Any, BinaryIO

import numpy as np

from xl_logit.workbooks.kit import (
    Area,
    Between,
    Book,
    Formula,
    Page,
    either,
    literal,
    sentence,
    styles,
)
from xl_logit.workbooks.kit.table import SheetColumn, Styled
from xl_logit.workbooks.prediction import scales
from xl_logit.workbooks.prediction.lines import Line, draw_lines, write_line_table
from xl_logit.workbooks.sentences import live, plain_text

POINTS = 13
_TYPED_NAME = styles.TEXT.but(format="@").as_input()
_OF_THE_GROUP = ("group_name", "group_coefficient", "interaction")
_SHIFT, _TILT = (f"IF(ISNUMBER({name}),{name},0)" for name in _OF_THE_GROUP[1:])
_INSTRUCTIONS = (
    "1. Type a model's intercept and slope in the yellow cells, over the example.",
    "2. To compare two groups, type the group's coefficient and any interaction.",
    "3. Choose where the table starts and its step. The charts and tables follow.",
)


@dataclass(frozen=True)
class Typed:
    """What the yellow cells hold. None is an empty cell."""

    predictor_name: str | None = "Age"
    group_name: str | None = "OtherCredit"
    intercept: float | None = 18.16
    slope: float | None = -0.59
    group_coefficient: float | None = -12.19
    interaction: float | None = 0.41
    first_value: float | None = 24
    step: float | None = 1
    typed_probability: float | None = 0.8
    typed_odds: float | None = 1.42
    typed_log_odds: float | None = -0.32

    @property
    def shown(self) -> "Typed":
        """Under another model, without what is left of the example's group."""
        example = Typed()
        if (self.intercept, self.slope) == (example.intercept, example.slope):
            return self
        left = [name for name in _OF_THE_GROUP if getattr(self, name) == getattr(example, name)]
        return replace(self, **dict.fromkeys(left))


def write(file: BinaryIO) -> None:
    build(Typed()).write(file)


def build(typed: Typed) -> Book:
    book = Book("Log-odds, odds and probability")
    page = book.page("Odds", [16, 13, 13, 3, *scales.WIDTHS], landscape=False)
    page.title("Log-odds, odds and probability")
    for instruction in _INSTRUCTIONS:
        page.text(instruction, styles.SUBTITLE)
    left, _, right = page.split(3, 1, 10)
    _write_inputs(left, typed)
    typed = typed.shown
    _write_converter(left, typed)

    workings = Page(book.sheet("Workings", hidden=True))
    ready = _ready(workings, typed)
    x, lines = _lines(workings, typed, ready)
    right.heading(_heading(typed, ready))
    right.note("Log-odds follow a straight line, odds a curve, and probability an S.")
    draw_lines(right, workings, x, workings.field("Axis", _predictor(typed)), lines)
    write_line_table(right, x, lines, Formula("TRUE", True))
    for line, equation in zip(lines, _equations(workings, typed), strict=True):
        _write_table(right, typed, x, line, equation)
    right.note(
        "Differences and ratios compare a row with the one above. "
        "Only the difference in log-odds and the ratio of odds are the same at every step."
    )
    return book


def _write_inputs(page: Page, typed: Typed) -> None:
    def content(name: str) -> Any:
        """The example's group goes when its intercept or slope is typed over."""
        value, example = getattr(typed, name), Typed()
        if name not in _OF_THE_GROUP or value != getattr(example, name):
            return value
        untouched = f"AND(intercept={example.intercept},slope={example.slope})"
        own = literal(value) if isinstance(value, str) else value
        return Formula(f'IF({untouched},{own},"")', getattr(typed.shown, name) or "")

    def number(label: str, name: str) -> None:
        page.field(label, content(name), name=name, rule=Between(), label_span=2)

    def text(label: str, name: str) -> None:
        page.field(label, content(name), _TYPED_NAME, name=name, span=2)

    page.heading("The model")
    text("Predictor", "predictor_name")
    number("Intercept", "intercept")
    number("Slope of the predictor", "slope")
    page.gap()
    text("Group (optional)", "group_name")
    number("Coefficient of the group", "group_coefficient")
    number("Interaction: predictor × group", "interaction")
    page.gap()
    number("First value of the predictor", "first_value")
    number("Step", "step")
    page.gap()


def _write_converter(page: Page, typed: Typed) -> None:
    """Three rows, each with one scale typed and the other two worked out."""
    chance, odds, log_odds = (
        np.nan if value is None else float(value)
        for value in (typed.typed_probability, typed.typed_odds, typed.typed_log_odds)
    )
    chance, odds = chance if 0 < chance < 1 else np.nan, odds if odds > 0 else np.nan
    inside = "AND(SUM(typed_probability)>0,SUM(typed_probability)<1)"
    from_chance = f'IF({inside},LN(typed_probability/(1-typed_probability)),"")'
    logs = [np.log(chance / (1 - chance)), np.log(odds), log_odds]
    chances: list[Any] = [scales.probability("[@log]", value) for value in logs]
    ratios: list[Any] = [scales.odds("[@log]", value) for value in logs]
    chances[0] = Styled(typed.typed_probability, name="typed_probability", rule=Between(0, 1))
    ratios[1] = Styled(typed.typed_odds, name="typed_odds", rule=Between(0))
    log_cells = [
        Formula(from_chance, logs[0], ""),
        Formula('IF(SUM(typed_odds)>0,LN(typed_odds),"")', logs[1], ""),
        Styled(typed.typed_log_odds, name="typed_log_odds", rule=Between()),
    ]
    page.text("Converter", styles.HEADING)
    page.note("Type in any yellow cell and read along its row.")
    columns = [
        SheetColumn("Probability", chances, styles.DECIMAL_3, name="converted_probability"),
        SheetColumn("Odds", ratios, styles.RATIO, name="converted_odds"),
        SheetColumn("Log-odds", log_cells, styles.DECIMAL_3, "log", "converted_log_odds"),
    ]
    page.table(columns)


def _ready(workings: Page, typed: Typed) -> bool:
    ready = typed.intercept is not None and typed.slope is not None
    optional = ("group_coefficient", "interaction", "first_value", "step")
    numeric = ",".join(f'OR(ISNUMBER({name}),{name}="")' for name in optional)
    test = f"IFERROR(AND(COUNT(intercept,slope)=2,{numeric}),FALSE)"
    workings.field("Ready", Formula(test, ready), name="ready")
    return ready


def _predictor(typed: Typed) -> Formula:
    return Formula('IF(predictor_name="","x",predictor_name)', typed.predictor_name or "x")


def _heading(typed: Typed, ready: bool) -> Formula:
    waiting = "Type the intercept and the slope, and numbers only"
    return either("ready", ready, live(scales.HEADING, name=_predictor(typed)), waiting)


def _lines(workings: Page, typed: Typed, ready: bool) -> tuple[Area, list[Line]]:
    """An empty first value counts as 0, and an empty step as 1."""
    points = np.arange(POINTS)
    x = (typed.first_value or 0) + points * (typed.step or 1.0)
    base = ready * ((typed.intercept or 0) + (typed.slope or 0) * x)
    shift = ready * ((typed.group_coefficient or 0) + (typed.interaction or 0) * x)
    grouped = ready and (typed.group_coefficient, typed.interaction) != (None, None)
    workings.field(
        "Two groups",
        Formula("AND(ready,COUNT(group_coefficient,interaction)>0)", grouped),
        name="grouped",
    )
    group = Formula('IF(group_name="","Group",group_name)', typed.group_name or "Group")
    labels = [
        either(
            "grouped", grouped, sentence(group, " = 0"), either("ready", ready, "All cases", "")
        ),
        either("grouped", grouped, sentence(group, " = 1"), ""),
    ]
    names = [workings.field("Line", label) for label in labels]
    second = f"IF(grouped,[@first]+{_SHIFT}+{_TILT}*[@x],[@first])"
    columns = [
        SheetColumn("Steps", points, key="steps"),
        SheetColumn("x", Formula("SUM(first_value)+[@steps]*IF(SUM(step)=0,1,step)", x), key="x"),
        SheetColumn("First line", Formula("IF(ready,intercept+slope*[@x],0)", base), key="first"),
        SheetColumn("Second line", Formula(second, base + shift), key="second"),
    ]
    table = workings.table(columns, ruled=False)
    return table["x"], [Line(names[0], table["first"]), Line(names[1], table["second"])]


def _equations(workings: Page, typed: Typed) -> list[Area]:
    """Each group's own line, written out."""
    intercepts = np.cumsum([typed.intercept or 0.0, typed.group_coefficient or 0.0])
    slopes = np.cumsum([typed.slope or 0.0, typed.interaction or 0.0])
    sums = [("intercept", "slope"), (f"intercept,{_SHIFT}", f"slope,{_TILT}")]
    equations = [
        sentence(
            plain_text(f"SUM({intercept})", at_zero),
            either(f"SUM({slope})<0", rise < 0, " − ", " + "),
            plain_text(f"ABS(SUM({slope}))", abs(rise)),
            " × ",
            _predictor(typed),
        )
        for (intercept, slope), at_zero, rise in zip(sums, intercepts, slopes, strict=True)
    ]
    written = workings.table([SheetColumn("Equation", equations, name="line_equations")])
    return [written["line_equations"][at] for at in range(len(equations))]


def _write_table(page: Page, typed: Typed, x: Area, line: Line, equation: Area) -> None:
    label = line.label.values[0]
    name, line_text = (Formula(str(cell), cell.values[0]) for cell in (line.label, equation))
    heading = sentence(name, ": log-odds = ", line_text)
    page.heading(either(f'{line.label}=""', not label, "Not in use", heading))

    def shown(area: Area) -> Formula:
        values = np.asarray(area.values, dtype=float) if label else np.full(POINTS, np.nan)
        return Formula(f'IF({line.label}="","",{area[0].sheet}!{area[0].local})', values, "")

    scales.write_scale_table(page, SheetColumn(_predictor(typed), shown(x)), shown(line.log_odds))
