"""A forest plot drawn over a table's empty columns, so that each row's point lies in that row."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from openpyxl.chart.layout import Layout, ManualLayout
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties

from xl_logit.workbooks.kit import Area, Axis, Chart, Formula, Page, Series, Sheet, styles
from xl_logit.workbooks.kit.fitting import ROW_HEIGHT
from xl_logit.workbooks.kit.table import SheetColumn, SheetTable

AXIS_HEIGHT = 36
WIDEST_RATIO = 1_000
"""Beyond this, either way, a point or a limit is drawn at the edge."""
_OUT_OF_SIGHT = -1_000  # Only #N/A or a place off the axis keeps a point from being drawn.
_ALT_TEXT = (
    "Forest plot on a log axis: each row's odds ratio as a point, with a line between its limits. "
    "Rows whose limits include 1 are grey."
)


@dataclass(frozen=True)
class _Forest(Chart):
    axis_share: float = 0

    def native(self, area: Area) -> Any:
        chart = super().native(area)
        chart.x_axis.axPos, chart.x_axis.crosses = "t", "min"
        chart.x_axis.title.layout = Layout(ManualLayout(xMode="edge", yMode="edge", x=0.2, y=0))
        chart.layout = Layout(
            ManualLayout(
                "inner", "edge", "edge", x=0.07, y=self.axis_share, w=0.86, h=1 - self.axis_share
            )
        )
        unseen = GraphicalProperties(noFill=True, ln=LineProperties(noFill=True))
        chart.graphical_properties = chart.plot_area.graphicalProperties = unseen
        for series in chart.series[1:3]:
            series.marker.size = 6
        # The last two series are there only to stretch the axis to the limits.
        for series in chart.series[-2:]:
            series.spPr = GraphicalProperties(ln=LineProperties(noFill=True))
        return chart


def draw_forest(
    sheet: Sheet, place: Area, workings: Page, effects: SheetTable, *, grid: bool
) -> None:
    """`place` starts at the table's header, which holds the axis. Unused rows are empty text."""
    ratios = effects["effect_ratios"]
    heights = np.array(
        [sheet.heights.get(row, ROW_HEIGHT) for row in range(place.top + 1, place.bottom + 1)]
    )
    bottoms = np.cumsum(heights)
    used = np.array([value != "" and np.isfinite(value) for value in ratios.values])

    def drawn(name: str) -> Formula:
        # By name, the formula can be shared. Calc then calculates it and the table on opening,
        # without which fit.xlsx's table would miss the first paste.
        area, cell = effects[name], f"INDEX({name},[@row])"
        values = np.array([value if on else 1 for value, on in zip(area.values, used, strict=True)])
        inside = f"MAX(1/{WIDEST_RATIO},MIN({WIDEST_RATIO},{cell}))"
        return Formula(
            f"IF(ISNUMBER({cell}),{inside},1)", values.clip(1 / WIDEST_RATIO, WIDEST_RATIO)
        )

    x, low, high = map(drawn, ("effect_ratios", "effect_lows", "effect_highs"))
    clear = (low.value > 1) | (high.value < 1)
    middles = bottoms - heights / 2

    def height(condition: str, holds: Any) -> Formula:
        return Formula(
            f"IF({condition},[@middle],{_OUT_OF_SIGHT})", np.where(holds, middles, _OUT_OF_SIGHT)
        )

    unclear = height(f"AND([@clear]<0,ISNUMBER(INDEX({ratios},[@row])))", used & ~clear)
    columns = [
        SheetColumn("Row", np.arange(1, len(heights) + 1), key="row"),
        SheetColumn("Middle", middles, key="middle"),
        SheetColumn("Bottom", bottoms, key="bottom"),
        SheetColumn("Ratio", x, key="x"),
        SheetColumn("Low", low, key="low"),
        SheetColumn("High", high, key="high"),
        SheetColumn("Left", Formula("[@x]-[@low]", x.value - low.value), key="left"),
        SheetColumn("Right", Formula("[@high]-[@x]", high.value - x.value), key="right"),
        SheetColumn("Clear", height("OR([@low]>1,[@high]<1)", clear), key="clear"),
        SheetColumn("Unclear", unclear, key="unclear"),
    ]
    table = workings.table(columns, ruled=False)
    last = Formula(
        f"INDEX({table['bottom']},MAX(1,COUNT({ratios})))", bottoms[max(used.sum(), 1) - 1]
    )
    columns = [SheetColumn("No effect", [1, 1], key="x"), SheetColumn("Down", [0, last], key="y")]
    line = workings.table(columns)
    whiskers = table["left"], table["right"]
    series = [
        Series("No effect", line["x"], line["y"], styles.INK, "dashed", in_legend=False),
        Series(
            "Limits exclude 1", table["x"], table["clear"], styles.BLUE, "points", whiskers, False
        ),
        Series(
            "Limits include 1", table["x"], table["unclear"], "9AA5B1", "points", whiskers, False
        ),
        Series("Lower limit", table["low"], table["middle"], in_legend=False),
        Series("Upper limit", table["high"], table["middle"], in_legend=False),
    ]
    across = Axis("Odds ratio (log scale)", log=True, grid=grid)
    down = Axis("Row of the table", 0, float(bottoms[-1]), reverse=True, hidden=True)
    share = sheet.heights[place.top] / (sheet.heights[place.top] + bottoms[-1])
    sheet.draw(_Forest(None, _ALT_TEXT, across, down, series, axis_share=share), place)
