"""A line for each group: three charts, and where each line reaches even odds or meets the first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from openpyxl.chart.layout import Layout, ManualLayout

from xl_logit.workbooks.kit import (
    Area,
    Axis,
    Chart,
    Formula,
    Page,
    Series,
    either,
    sentence,
    styles,
)
from xl_logit.workbooks.kit.table import SheetColumn, Styled
from xl_logit.workbooks.prediction import scales
from xl_logit.workbooks.sentences import NOTHING, plain_text

CHART_ROWS = 13
NO_NAME = " "  # For a name that is empty, LibreOffice writes the point's value.
ONLY_LINE = "This case"
NOT_REACHED = "not in range"
_SAMPLE = "▬"
_KEY = styles.TEXT.but(bold=True, align="center", wrap=False)
_LARGEST_ODDS_DRAWN = 1e12


@dataclass(frozen=True)
class Line:
    label: Area
    """Empty text while the line is not in use."""
    log_odds: Area
    """Numbers throughout. Only #N/A hides a point, so spare points repeat the last one in use.
    A spare line repeats the first, and is drawn as its first point alone."""
    even_odds: Formula | None = None
    """Where the line reaches even odds when it is not straight."""


def draw_lines(page: Page, workings: Page, x: Area, name: Area, lines: Sequence[Line]) -> None:
    """Charts of log-odds, odds and probability, side by side over `scales.WIDTHS`.

    The predictor's `name` is a legend under the axis, as Calc's titles do not follow a cell.
    """
    charts = []
    names: tuple[str | Area, ...] = (name, NO_NAME)
    for chart in line_charts(workings, x, "Value of the predictor:", lines):
        first = chart.series[0]
        unseen = [Series(text, first.x[0], first.y[0], styles.WHITE) for text in names]
        charts.append(replace(chart, series=[*chart.series, *unseen]))
    draw_side_by_side(page, (2, 4, 4), charts)


def draw_side_by_side(page: Page, columns: Sequence[int], charts: Sequence[Chart]) -> None:
    bands = page.split(*columns)
    for band, chart in zip(bands, charts, strict=True):
        band.chart(chart, CHART_ROWS)
    page.resume(*bands)


def line_charts(
    workings: Page, x: Area, x_title: str | Area, lines: Sequence[Line], *, named: bool = False
) -> list[Chart]:
    """Of log-odds, odds and probability.

    A legend would list the spare lines too, so `named` lines get a key of labelled points.
    """
    feeds = [_chart_feed(workings, x, line) for line in lines]
    axes = (Axis("Log-odds"), Axis("Odds", low=0), Axis("Probability", 0, 1, "0%", step=0.25))
    labels = [_name(workings, line) for line in lines if named]
    charts = []
    for scale, axis in enumerate(axes, start=1):
        series = [
            Series(line.label, feed[0], feed[scale], colour, in_legend=False)
            for line, feed, colour in zip(lines, feeds, styles.SERIES_COLOURS, strict=False)
        ]
        if named:
            series += _key(workings, series, labels, axis)
        alt_text = f"{axis.title} against the predictor, with a line for each group in the table."
        kind = _Keyed if named else Chart
        charts.append(kind(axis.title, alt_text, Axis(x_title, grid=False), axis, series))
    return charts


@dataclass(frozen=True)
class _Keyed(Chart):
    def native(self, area: Area) -> Any:
        chart = super().native(area)
        chart.layout = Layout(ManualLayout("inner", "edge", "edge", x=0.15, y=0.2, w=0.63, h=0.6))
        return chart


def _name(workings: Page, line: Line) -> Area:
    label = Formula(str(line.label), line.label.values[0])
    needless = f'OR({label.text}="",{label.text}="{ONLY_LINE}")'
    entry = sentence(f"{_SAMPLE} ", label)
    return workings.field("Name", either(needless, label.value in ("", ONLY_LINE), NO_NAME, entry))


def _key(workings: Page, lines: Sequence[Series], labels: Sequence[Area], y: Axis) -> list[Series]:
    """Down the right-hand side, from the top of the axis or of the lines."""
    cells, values = ",".join(str(line.y) for line in lines), [line.y.values for line in lines]
    top, bottom = Formula(f"MAX({cells})", np.max(values)), Formula(f"MIN({cells})", np.min(values))
    if y.high:
        top, bottom = Formula(f"{y.high}", y.high), Formula(f"{y.low}", y.low)
    shares = (np.arange(len(lines)) + 0.5) / len(styles.SERIES_COLOURS)
    text = f"{top.text}-[@share]*({top.text}-{bottom.text})"
    heights = Formula(text, top.value - shares * (top.value - bottom.value))
    columns = [SheetColumn("Share", shares, key="share"), SheetColumn("Key", heights, key="y")]
    places = workings.table(columns, ruled=False)["y"]
    return [
        replace(line, name=label, x=lines[0].x[-1], y=places[at], named_at="r")
        for at, (line, label) in enumerate(zip(lines, labels, strict=True))
    ]


def _chart_feed(workings: Page, x: Area, line: Line) -> list[Area]:
    numbers = np.arange(1, len(x) + 1)
    points = numbers if line.label.values[0] else np.ones_like(numbers)
    along, log_odds = (np.asarray(area.values, float)[points - 1] for area in (x, line.log_odds))
    lowest, highest = -scales.LARGEST_LOG_ODDS, np.log(_LARGEST_ODDS_DRAWN)
    odds = f"EXP(MAX({lowest},MIN([@log_odds],LN({_LARGEST_ODDS_DRAWN:G}))))"
    source = f"INDEX({line.log_odds},[@point])"
    columns = [
        SheetColumn("Number", numbers, key="number"),
        SheetColumn("Point", Formula(f'IF({line.label}="",1,[@number])', points), key="point"),
        SheetColumn("x", Formula(f"INDEX({x},[@point])", along), key="x"),
        SheetColumn("Log-odds", Formula(source, log_odds), key="log_odds"),
        SheetColumn("Odds", Formula(odds, np.exp(log_odds.clip(lowest, highest))), key="odds"),
        SheetColumn("Probability", scales.probability("[@log_odds]", log_odds), key="p"),
    ]
    table = workings.table(columns, ruled=False)
    return [table[key] for key in ("x", "log_odds", "odds", "p")]


def write_line_table(
    page: Page, x: Area, lines: Sequence[Line], straight: Formula, beyond: str = ""
) -> None:
    """The charts' key, with what can be read off each line. `straight` says that they all are.

    A point `{0}` for which `beyond` holds is not shown.
    """
    rows = [_line_row(x, line, lines[0], straight) for line in lines]
    keys, labels, ratios, changes, even, crossings = map(list, zip(*rows, strict=True))
    coloured = zip(keys, styles.SERIES_COLOURS, strict=False)
    step = plain_text(f"({x[1]}-{x[0]})", x.values[1] - x.values[0])
    header = either(straight.text, straight.value, sentence("Odds ratio per ", step), "Odds ratio")
    samples = [Styled(key, _KEY.but(colour=colour)) for key, colour in coloured]
    columns = [
        SheetColumn("Group", labels, styles.TEXT.but(wrap=False), span=2),
        SheetColumn("Line", samples, _KEY),
        SheetColumn(header, ratios, styles.RATIO, name="line_odds_ratios", span=2),
        SheetColumn("Change in odds", changes, styles.CHANGE, name="line_changes", span=2),
        SheetColumn("Even odds at", even, styles.DECIMAL_2, name="line_even_odds"),
        SheetColumn(
            "Crosses the first at", crossings, styles.DECIMAL_2, name="line_crossings", span=2
        ),
    ]
    table = page.table(columns, ruled=False)
    points = table["line_even_odds"].through(table.body)
    if beyond:
        scales.reformat(page, points, beyond, f'"{NOT_REACHED}";"{NOT_REACHED}"')
    scales.reformat(page, points, "OR(ABS({0})>=1E+7,AND({0}<>0,ABS({0})<0.1))", "0.00E+00")
    scales.reformat(page, points, "AND(ABS({0})>=1000,ABS({0})<1E+7)", "#,##0")


def _line_row(x: Area, line: Line, first: Line, straight: Formula) -> list[Formula | None]:
    label = line.label.values[0]

    def in_use(formula: Formula) -> Formula:
        return Formula(f'IF({line.label}="","",{formula.text})', formula.value if label else "")

    def if_straight(formula: Formula, otherwise: Formula | None = None) -> Formula:
        other = otherwise or sentence(NOTHING)
        value = formula.value if straight.value else other.value
        return in_use(Formula(f"IF({straight.text},{formula.text},{other.text})", value))

    start, second = (Formula(str(line.log_odds[at]), line.log_odds.values[at]) for at in (0, 1))
    rise = scales.capped(f"{second.text}-{start.text}", second.value - start.value)
    gaps = [
        Formula(f"({line.log_odds[at]}-{first.log_odds[at]})", own - first.log_odds.values[at])
        for at, own in enumerate(line.log_odds.values[:2])
    ]
    return [
        in_use(sentence(_SAMPLE)),
        Formula(f'{line.label}&""', label),
        if_straight(Formula(f"EXP({rise.text})", np.exp(rise.value))),
        if_straight(Formula(f"EXP({rise.text})-1", np.expm1(rise.value))),
        if_straight(_zero_of(x, start, second), line.even_odds),
        None if line is first else if_straight(_zero_of(x, *gaps)),
    ]


def _zero_of(x: Area, start: Formula, second: Formula) -> Formula:
    """Where the straight line through its values at the first two points is zero."""
    rise = f"({second.text}-{start.text})"
    text = f"{x[0]}-{start.text}*({x[1]}-{x[0]})/{rise}"
    value: str | float = "never"
    if abs(second.value - start.value) > scales.ROUNDING_NOISE:
        step = x.values[1] - x.values[0]
        value = x.values[0] - start.value * step / (second.value - start.value)
    return Formula(f'IF(ABS({rise})>{scales.ROUNDING_NOISE:G},{text},"never")', value)
