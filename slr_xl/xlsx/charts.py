"""Native charts of a layout's columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet

from slr_xl.expression import Named
from slr_xl.xlsx import chart_xml as xml
from slr_xl.xlsx.chart_xml import ChartAxis, Link, element, settings
from slr_xl.xlsx.live import LiveBook
from slr_xl.xlsx.package import WrittenChart
from slr_xl.xlsx.theme import INK, ORANGE

_INSET = 4 * xml.POINT


@dataclass(frozen=True)
class Series:
    name: str | Named
    x: Named
    y: Named
    colour: str
    marker: str | None = None
    """A shape such as "circle", or None for none."""
    marker_size: int = 6
    line_width: float = 1.75
    line: str | None = None
    """A dash style such as "solid" or "dash", or None for none."""
    drop: Named | None = None
    """The length of a stroke down from each point."""
    in_legend: bool = True
    trendline: bool = False
    """Adds the line that the spreadsheet fits to these points."""


@dataclass(frozen=True)
class Chart:
    title: str
    x_title: str | Named
    y_title: str | Named
    series: Sequence[Series]
    alt_text: str
    x_format: str | None = None
    y_format: str | None = None
    axis_at_zero: bool = False
    """Draws the horizontal axis through y = 0, with its labels still at the bottom."""


def add_chart(book: LiveBook, sheet: Worksheet, cells: str, design: Chart) -> None:
    """Add a scatter chart over these cells."""
    points = [_points(book, index, series) for index, series in enumerate(design.series)]
    plot = element("scatterChart", settings(scatterStyle="lineMarker", varyColors=0), *points, xml.AXIS_IDS)
    x_axis, y_axis = _axes(book, design)
    _place(sheet, cells, design, plot + xml.value_axis(x_axis, is_y=False) + xml.value_axis(y_axis, is_y=True))


def add_histogram(book: LiveBook, sheet: Worksheet, cells: str, design: Chart) -> None:
    """Add a chart whose first series is bars, and whose others are curves over them."""
    bars, *curves = design.series
    columns = xml.series(0, _text(book, bars.name), element("spPr", xml.fill(bars.colour)), _by_category(book, bars))
    lines = [
        xml.series(index, _text(book, curve.name), _look(curve), _by_category(book, curve), settings(smooth=0))
        for index, curve in enumerate(curves, 1)
    ]
    plots = _bar_plot("col", columns, gap=8)
    plots += element("lineChart", settings(grouping="standard", varyColors=0), *lines, xml.AXIS_IDS)
    x_axis, y_axis = _axes(book, design)
    _place(sheet, cells, design, plots + xml.category_axis(x_axis) + xml.value_axis(y_axis, is_y=True))


def add_bar_chart(
    book: LiveBook, sheet: Worksheet, cells: str, design: Chart, margin: Named, ticks: Sequence[float]
) -> None:
    """Add one bar under another, each with its margin of error. The design has one series, whose x is the names.

    `ticks` are the marks on the scale.
    """
    [bars] = design.series
    margins = _numbers(book, margin)
    intervals = element(
        "errBars",
        settings(errBarType="both", errValType="cust", noEndCap=0),
        element("plus", margins),
        element("minus", margins),
        element("spPr", xml.line(INK, 1)),
    )
    series = xml.series(
        0,
        _text(book, bars.name),
        element("spPr", xml.fill(bars.colour)),
        settings(invertIfNegative=0),
        intervals,
        element("cat", xml.texts_in(book.chart_source(bars.x))),
        element("val", _numbers(book, bars.y)),
    )
    # The first name goes at the top, and so the scale must cross at the last.
    names = ChartAxis("l", crosses="autoZero", is_reversed=True, shows_every_name=True)
    scale = ChartAxis("b", _text(book, design.y_title), design.y_format, crosses="max", labels="nextTo", ticks=ticks)
    axes = xml.category_axis(names) + xml.value_axis(scale, is_y=True)
    _place(sheet, cells, design, _bar_plot("bar", series, gap=50) + axes)


def _place(sheet: Worksheet, cells: str, design: Chart, plot_area: str) -> None:
    unlisted = [index for index, series in enumerate(design.series) if not series.in_legend]
    legend = xml.legend(unlisted) if len(design.series) - len(unlisted) > 1 else ""
    area = CellRange(cells)
    corner = AnchorMarker(area.min_col - 1, _INSET if area.min_col > 1 else 0, area.min_row - 1)
    anchor = TwoCellAnchor("twoCell", corner, AnchorMarker(area.max_col, 0, area.max_row))
    sheet.add_chart(WrittenChart(xml.chart_space(design.title, plot_area, legend), design.alt_text, anchor))


def _axes(book: LiveBook, design: Chart) -> tuple[ChartAxis, ChartAxis]:
    x_axis = ChartAxis("b", _text(book, design.x_title), design.x_format, "autoZero" if design.axis_at_zero else "min")
    return x_axis, ChartAxis("l", _text(book, design.y_title), design.y_format)


def _bar_plot(direction: str, series: str, gap: int) -> str:
    options = settings(barDir=direction, grouping="clustered", varyColors=0)
    return element("barChart", options, series, settings(gapWidth=gap), xml.AXIS_IDS)


def _points(book: LiveBook, index: int, series: Series) -> str:
    """Return a series of a scatter chart."""
    children = [_look(series)]
    if series.trendline:
        fitted = settings(trendlineType="linear", dispRSqr=0, dispEq=0)
        children.append(element("trendline", element("spPr", xml.line(ORANGE, series.line_width)), fitted))
    if series.drop is not None:
        downwards = settings(errDir="y", errBarType="minus", errValType="cust", noEndCap=1)
        lengths = element("minus", _numbers(book, series.drop))
        children.append(element("errBars", downwards, lengths, element("spPr", xml.line(series.colour, 1.5))))
    children += [element("xVal", _numbers(book, series.x)), element("yVal", _numbers(book, series.y))]
    return xml.series(index, _text(book, series.name), *children, settings(smooth=0))


def _look(series: Series) -> str:
    """Return a series' line and marker."""
    line = xml.line(series.colour, series.line_width, series.line) if series.line else xml.NO_LINE
    marker = settings(symbol="none")
    if series.marker:
        shape = settings(symbol=series.marker, size=series.marker_size)
        marker = shape + element("spPr", xml.fill(series.colour), xml.line(series.colour, 0.5))
    return element("spPr", line) + element("marker", marker)


def _by_category(book: LiveBook, series: Series) -> str:
    return element("cat", _numbers(book, series.x)) + element("val", _numbers(book, series.y))


def _numbers(book: LiveBook, column: Named) -> str:
    return xml.numbers_in(book.chart_source(column))


def _text(book: LiveBook, text: str | Named) -> str | Link:
    return text if isinstance(text, str) else Link(book.chart_source(text))
