"""Forest plots that name their own rows, so that each can be copied to a slide."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from openpyxl.chart.layout import Layout, ManualLayout
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties

from xl_logit.wording import shortened
from xl_logit.workbooks.kit import Area, Axis, Chart, Formula, Page, Series, styles
from xl_logit.workbooks.kit.table import SheetColumn, SheetTable
from xl_logit.workbooks.prediction.lines import NO_NAME
from xl_logit.workbooks.sentences import live

WIDEST_RATIO = 1_000
"""Beyond this, either way, a point or a limit is drawn at the edge."""
MOST_ROWS = 12
# In points: the title, what lies under the plot, and a row with a label of two lines.
_ABOVE, _BELOW, _ROW = 34, 56, 20
_LABEL_SHARE, _LONGEST_LINE = 0.52, 44
_OUT_OF_SIGHT = -1  # Only #N/A or a place off the axis keeps a point from being drawn.
_ALT_TEXT = (
    "Forest plot on a log axis: each comparison's odds ratio as a point, with a line between its "
    "limits. Those whose limits include 1 are grey."
)
_TALLEST = 26
"""In rows. Only the one plot of a template has more."""


@dataclass(frozen=True)
class _Forest(Chart):
    height: float = 0

    def native(self, area: Area) -> Any:
        chart = super().native(area)
        chart.y_axis.crosses = "min"
        top, bottom = _ABOVE / self.height, _BELOW / self.height
        inner = {"x": _LABEL_SHARE, "y": top, "w": 0.96 - _LABEL_SHARE, "h": 1 - top - bottom}
        chart.layout = Layout(ManualLayout("inner", "edge", "edge", **inner))  # type: ignore[arg-type]
        for series in chart.series[:2]:
            series.marker.size = 7
        chart.series[3].spPr = GraphicalProperties(ln=LineProperties(noFill=True))
        return chart


def draw_forests(
    page: Page,
    workings: Page,
    effects: SheetTable,
    title: Formula,
    axis: Formula,
    *,
    one_plot: bool,
) -> None:
    """Plots down the band, a printed page each. Unused rows of `effects` are empty text."""
    count, axis_title = len(effects.body), workings.field("Axis", axis)
    plots = 1 if one_plot else math.ceil(count / MOST_ROWS)
    for number, rows in enumerate(np.array_split(np.arange(1, count + 1), plots), start=1):
        if number > 1:
            page.page_break()
        heading = live(f"{{title}} ({number} of {plots})", title=title) if plots > 1 else title
        _draw(
            page,
            workings,
            _points(workings, effects, rows),
            # Calc keeps the titles that it loaded, which in a template are the example's.
            "Odds ratios" if one_plot else workings.field("Title", heading),
            "Odds ratio with its limits, log scale" if one_plot else axis_title,
        )


def _points(workings: Page, effects: SheetTable, rows: Any) -> SheetTable:
    def of(name: str) -> list[Any]:
        return [effects[name].values[row - 1] for row in rows]

    used = np.array([name != "" for name in of("effect_predictors")])

    def drawn(name: str) -> Formula:
        # By name, the formula can be shared. Calc then calculates it and the table on opening,
        # without which fit.xlsx's table would miss the first paste.
        cell = f"INDEX({name},[@row])"
        inside = f"MAX(1/{WIDEST_RATIO},MIN({WIDEST_RATIO},{cell}))"
        values = np.where(used, of(name), 1).clip(1 / WIDEST_RATIO, WIDEST_RATIO)
        return Formula(f"IF(ISNUMBER({cell}),{inside},1)", values)

    x, low, high = map(drawn, ("effect_ratios", "effect_lows", "effect_highs"))
    clear = (low.value > 1) | (high.value < 1)
    places = np.arange(len(rows)) + 0.5
    heights = np.where(used, 1 - places / max(used.sum(), 1), _OUT_OF_SIGHT)

    def height(condition: str, holds: Any) -> Formula:
        values = np.where(holds, heights, _OUT_OF_SIGHT)
        return Formula(f"IF({condition},[@y],{_OUT_OF_SIGHT})", values)

    columns = [
        SheetColumn("Row", rows, key="row"),
        SheetColumn("Place", places, key="place"),
        SheetColumn(
            "Used", Formula("1*ISNUMBER(INDEX(effect_ratios,[@row]))", used * 1), key="used"
        ),
        SheetColumn(
            "Height",
            Formula(f"IF([@used]=1,1-[@place]/SUM([used]),{_OUT_OF_SIGHT})", heights),
            key="y",
        ),
        SheetColumn("Ratio", x, key="x"),
        SheetColumn("Low", low, key="low"),
        SheetColumn("High", high, key="high"),
        SheetColumn("Left", Formula("[@x]-[@low]", x.value - low.value), key="left"),
        SheetColumn("Right", Formula("[@high]-[@x]", high.value - x.value), key="right"),
        SheetColumn("Clear", height("OR([@low]>1,[@high]<1)", clear), key="clear"),
        SheetColumn("Unclear", height("[@clear]<0", ~clear), key="unclear"),
        SheetColumn(
            "Label", _labels(of("effect_predictors"), of("effect_comparisons")), key="label"
        ),
    ]
    return workings.table(columns, ruled=False)


def _labels(names: list[str], comparisons: list[str]) -> Formula:
    """On two lines if one is too short, and the plot has room."""

    def cut(text: str) -> str:
        return f'IF(LEN({text})>{_LONGEST_LINE},LEFT({text},{_LONGEST_LINE - 1})&"…",{text})'

    def label(name: str, comparison: str) -> str:
        lines = [f"{name}: {comparison}" if name else NO_NAME]
        if len(lines[0]) > _LONGEST_LINE and sum(map(bool, names)) <= MOST_ROWS:
            lines = [f"{name}:", comparison]
        return "\n".join(shortened(line, _LONGEST_LINE, "…") for line in lines)

    name, comparison = "INDEX(effect_predictors,[@row])", "INDEX(effect_comparisons,[@row])"
    whole = f'{name}&": "&{comparison}'
    two_lines = "&CHAR(10)&".join(map(cut, (f'{name}&":"', comparison)))
    splits = f"AND(LEN({whole})>{_LONGEST_LINE},SUM([used])<={MOST_ROWS})"
    text = f'IF([@used]=0,"{NO_NAME}",IF({splits},{two_lines},{cut(whole)}))'
    return Formula(text, tuple(map(label, names, comparisons)))


def _draw(
    page: Page, workings: Page, points: SheetTable, title: str | Area, axis_title: str | Area
) -> None:
    low, high = min(0.9, *points["low"].values), max(1.1, *points["high"].values)
    # The axis starts at a power of ten, and the labels hang just inside that.
    edge = Formula(
        f"1.001*10^INT(LOG10(MIN(0.9,{points['low']}))+1E-9)",
        1.001 * 10 ** math.floor(math.log10(low) + 1e-9),
    )
    reach = [edge, Formula(f"MAX(1.1,{points['high']})", high)]
    columns = [
        SheetColumn("No effect", [1, 1], key="one"),
        SheetColumn("Reach", reach, key="reach"),
        SheetColumn("Up", [0, 1], key="y"),
    ]
    frame = workings.table(columns)
    whiskers, x = (points["left"], points["right"]), points["x"]
    series = [
        Series("Clearly different from 1", x, points["clear"], styles.BLUE, "points", whiskers),
        Series("Limits include 1", x, points["unclear"], "9AA5B1", "points", whiskers),
        Series("No effect", frame["one"], frame["y"], styles.INK, "dashed", in_legend=False),
        Series("Reach of the axis", frame["reach"], frame["y"], in_legend=False),
        *(
            Series(label, frame["reach"][0], y, styles.INK, in_legend=False, named_at="l")
            for row in range(len(x))
            for label, y in [(points["label"][row], points["y"][row])]
        ),
    ]
    rows, height = 0, 0.0
    while height < _ABOVE + _BELOW + _ROW * min(max(len(x), 4), _TALLEST):
        rows, height = rows + 1, height + page.sheet.row_height(page.row + rows)
    across = Axis(axis_title, log=True)
    up = Axis("Comparison", 0, 1, hidden=True)
    page.chart(_Forest(title, _ALT_TEXT, across, up, series, height=height), rows)
