"""Native charts in the house style, with their data cached so that previews draw them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

from openpyxl.chart import BarChart, LineChart, ScatterChart
from openpyxl.chart import data_source as source
from openpyxl.chart.error_bar import ErrorBars
from openpyxl.chart.label import DataLabel, DataLabelList
from openpyxl.chart.legend import LegendEntry
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import Series as BarSeries
from openpyxl.chart.series import SeriesLabel, XYSeries
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText, Text
from openpyxl.chart.title import Title
from openpyxl.drawing import text as drawn
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor

from xl_logit.workbooks.kit import styles
from xl_logit.workbooks.kit.cells import Area

Look = Literal["line", "dashed", "points", "line and points"]
Side = Literal["l", "r", "t", "b"]
_EMU_A_POINT = 12_700
_ROOM_FOR_NOTES = 2.1


@dataclass(frozen=True)
class Axis:
    title: str | Area
    low: float | None = None
    high: float | None = None
    format: str = "General"
    step: float | None = None
    log: bool = False
    reverse: bool = False
    hidden: bool = False
    grid: bool = True


@dataclass(frozen=True)
class Series:
    name: str | Area
    x: Area
    y: Area
    colour: str = styles.BLUE
    look: Look = "line"
    x_errors: tuple[Area, Area] | None = None
    """Whiskers' lengths to the left and to the right."""
    in_legend: bool = True
    named_at: Side | None = None
    """The side of its first point on which its name is written."""


@dataclass(frozen=True)
class Chart:
    """A scatter chart. With `bars`, the first series is columns, and the rest lie over them."""

    title: str | Area | None
    alt_text: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    bars: bool = False
    legend: Side = "b"

    def native(self, area: Area) -> Any:
        chart: Any = BarChart(gapWidth=50) if self.bars else ScatterChart(scatterStyle="lineMarker")
        if self.bars:
            columns, *others = self.series
            chart.series = [_bars(columns.name, columns.x, columns.y, columns.colour)]
            lines: Any = LineChart(varyColors=False, marker=True)
            lines.series = list(map(_over_bars, others))
            if others:
                chart += lines
        else:
            chart.series = list(map(_scatter, self.series))
        _finish(chart, self.title, [series.in_legend for series in self.series], area)
        if chart.legend:
            chart.legend.position = self.legend
        _style_axis(chart.x_axis, self.x, "b")
        _style_axis(chart.y_axis, self.y, "l")
        chart.y_axis.crossBetween = "between" if self.bars else "midCat"
        return chart


@dataclass(frozen=True)
class SortedBars:
    """Level bars from the top down, each with a note at its end. Every area has a row for each.

    `sizes` run from 1 down. `kinds` repeat them by colour, with 0 where a bar is of another kind.
    """

    title: str | Area
    alt_text: str
    axis_title: str
    labels: Area
    sizes: Area
    notes: Area
    kinds: Sequence[tuple[str | Area, Area, str]]
    """Each one's name in the legend, its sizes and its colour."""

    def native(self, area: Area) -> Any:
        chart: Any = BarChart(barDir="bar", gapWidth=55, overlap=100)
        coloured = [_bars(name, self.labels, sizes, colour) for name, sizes, colour in self.kinds]
        # A label can show its series' name in every spreadsheet, so each note has an unseen series.
        half = math.ceil(len(self.notes) / 2)
        unseen = [_bars(" ", self.labels, self.sizes, None) for _ in range(2 * half)]
        for row, series in enumerate(unseen[: len(self.notes)]):
            series.tx, series.dLbls = _label(self.notes[row]), _name_at(row, "r", styles.INK, 10)
        # Spreadsheets count this chart's legend from opposite ends, so it is the same from both.
        chart.series = [*unseen[:half], *coloured, *unseen[half:]]
        _finish(chart, self.title, [False] * half + [True] * len(coloured) + [False] * half, area)
        _style_axis(chart.x_axis, Axis("", reverse=True, grid=False), "l")
        _style_axis(chart.y_axis, Axis(self.axis_title, 0, _ROOM_FOR_NOTES, grid=False), "b")
        chart.x_axis.txPr = _lettering(10, styles.INK, bold=True)
        chart.y_axis.crosses, chart.y_axis.crossBetween = "max", "between"
        chart.y_axis.numFmt = source.NumFmt(";;;", sourceLinked=False)
        return chart


def _finish(chart: Any, title: str | Area | None, in_legend: Sequence[bool], area: Area) -> None:
    chart.varyColors = chart.roundedCorners = chart.visible_cells_only = False
    for position, series in enumerate(each for part in chart._charts for each in part.series):
        series.idx = series.order = position
    if title is not None:
        chart.title = _title(title, 12, styles.NAVY, bold=True)
    if sum(in_legend) < 2:
        chart.legend = None
    else:
        chart.legend.position, chart.legend.overlay = "b", False
        chart.legend.txPr = _lettering(9, styles.INK)
        unlisted = (index for index, listed in enumerate(in_legend) if not listed)
        chart.legend.legendEntry = [LegendEntry(index, delete=True) for index in unlisted]
    chart.graphical_properties = GraphicalProperties(
        solidFill=styles.WHITE, ln=LineProperties(noFill=True)
    )
    chart.anchor = TwoCellAnchor(
        _from=AnchorMarker(col=area.left - 1, row=area.top - 1),
        to=AnchorMarker(col=area.right, row=area.bottom),
    )


def printable(text: str) -> str:
    """Text without the characters that XML cannot hold."""
    return re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)


def _line(colour: str, points: float, *, dashed: bool = False) -> GraphicalProperties:
    width, dash = int(points * _EMU_A_POINT), "dash" if dashed else "solid"
    return GraphicalProperties(ln=LineProperties(w=width, solidFill=colour, prstDash=dash))  # type: ignore[arg-type]


def _lettering(size: int, colour: str, *, bold: bool = False, text: str | None = None) -> RichText:
    font = drawn.CharacterProperties(
        sz=size * 100, b=bold, solidFill=colour, latin=drawn.Font(typeface="Calibri")
    )
    paragraph = drawn.Paragraph(pPr=drawn.ParagraphProperties(defRPr=font))
    paragraph.r = [] if text is None else [drawn.RegularTextRun(font, printable(text))]
    return RichText(p=[paragraph])


def _title(text: str | Area, size: int, colour: str, *, bold: bool = False) -> Title:
    if isinstance(text, Area):
        lettering = _lettering(size, colour, bold=bold)
        return Title(Text(strRef=_texts(text)), overlay=False, txPr=lettering)
    return Title(Text(rich=_lettering(size, colour, bold=bold, text=text)), overlay=False)


def _style_axis(native: Any, axis: Axis, side: str) -> None:
    native.delete, native.axPos = axis.hidden, side
    native.title = None if axis.hidden or axis.title == "" else _title(axis.title, 10, styles.GREY)
    native.scaling.min, native.scaling.max = axis.low, axis.high
    native.scaling.logBase = 10 if axis.log else None
    native.scaling.orientation = "maxMin" if axis.reverse else "minMax"
    native.numFmt = source.NumFmt(axis.format, sourceLinked=False)
    native.majorTickMark, native.minorTickMark, native.tickLblPos = "none", "none", "low"
    native.spPr, native.txPr = _line(styles.RULE, 0.75), _lettering(9, styles.GREY)
    if axis.step:
        native.majorUnit = axis.step
    if axis.grid and not axis.hidden and native.majorGridlines is not None:
        native.majorGridlines.spPr = _line("E8EBEE", 0.5)
    else:
        native.majorGridlines = None


def _numbers(area: Area) -> source.NumRef:
    points = [
        source.NumVal(index, v=repr(float(value)))
        for index, value in enumerate(area.values)
        if isinstance(value, Real) and math.isfinite(value)
    ]
    return source.NumRef(str(area), source.NumData("General", len(area.values), points))


def _texts(area: Area) -> source.StrRef:
    points = [source.StrVal(at, printable(str(value))) for at, value in enumerate(area.values)]
    return source.StrRef(str(area), source.StrData(len(points), points))


def _label(name: str | Area) -> SeriesLabel:
    if isinstance(name, Area):
        return SeriesLabel(strRef=_texts(name))
    return SeriesLabel(v=printable(name))


def _name_at(point: int, side: Side, colour: str, size: int = 9) -> DataLabelList:
    parts = ("LegendKey", "Val", "CatName", "SerName", "Percent", "BubbleSize")
    nothing: dict[str, Any] = {f"show{part}": False for part in parts}
    lettering = _lettering(size, colour)
    vars(lettering.bodyPr)["wrap"] = "none"  # which openpyxl would take for no value
    place = None if side == "r" else side  # the default, for a point and for a bar
    label = DataLabel(point, txPr=lettering, dLblPos=place, **nothing | {"showSerName": True})
    return DataLabelList([label], txPr=lettering, **nothing)


def _bars(name: str | Area, labels: Area, sizes: Area, colour: str | None) -> BarSeries:
    look = GraphicalProperties(noFill=not colour, solidFill=colour, ln=LineProperties(noFill=True))
    return BarSeries(
        tx=_label(name),
        cat=source.AxDataSource(strRef=_texts(labels)),
        val=source.NumDataSource(_numbers(sizes)),
        spPr=look,
        invertIfNegative=False,
    )


def _over_bars(series: Series) -> BarSeries:
    native, look = _bars(series.name, series.x, series.y, None), _scatter(series)
    native.spPr, native.marker, native.smooth = look.spPr, look.marker, False
    return native


def _scatter(series: Series) -> XYSeries:
    dashed = series.look == "dashed"
    native = XYSeries(
        tx=_label(series.name),
        xVal=source.AxDataSource(_numbers(series.x)),
        yVal=source.NumDataSource(_numbers(series.y)),
        spPr=_line(series.colour, 1 if dashed else 2, dashed=dashed),
        marker=Marker("none"),
        smooth=False,
    )
    if series.look == "points":
        native.spPr = GraphicalProperties(ln=LineProperties(noFill=True))
    if "points" in series.look:
        dot = GraphicalProperties(
            solidFill=series.colour, ln=LineProperties(solidFill=series.colour)
        )
        native.marker = Marker("circle", 8 if series.look == "points" else 5, dot)
    if series.named_at:
        native.dLbls = _name_at(0, series.named_at, series.colour)
    if series.x_errors:
        minus, plus = (source.NumDataSource(_numbers(area)) for area in series.x_errors)
        native.errBars = ErrorBars(
            "x", "both", "cust", True, plus, minus, spPr=_line(series.colour, 1.5)
        )
        # openpyxl's own order of these elements breaks the schema.
        order = ("errDir", "errBarType", "errValType", "noEndCap", "plus", "minus", "spPr")
        vars(native.errBars)["__elements__"] = order
    return native
