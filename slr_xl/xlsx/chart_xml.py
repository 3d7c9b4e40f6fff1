"""The elements of a chart's XML, each with its children in the order that the schema demands.

openpyxl's chart classes take ten times as long, and leave out or misplace elements that Excel needs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from slr_xl.xlsx.theme import GREY, INK, RULE, WHITE

POINT = 12_700  # English Metric Units
NO_LINE = "<a:ln><a:noFill/></a:ln>"
AXIS_IDS = '<axId val="10"/><axId val="20"/>'

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
_GRIDLINE = "ECEFF2"


@dataclass(frozen=True)
class Link:
    """Text that a chart takes from a cell."""

    reference: str


@dataclass(frozen=True)
class ChartAxis:
    side: str
    """b for the bottom, or l for the left."""
    title: str | Link = ""
    number_format: str | None = None
    crosses: str = "min"
    """Where it crosses the other axis."""
    labels: str = "low"
    is_reversed: bool = False
    ticks: Sequence[float] = ()
    """The marks on its scale, if they are not left to the spreadsheet."""
    shows_every_name: bool = False


def element(tag: str, *children: str) -> str:
    return f"<{tag}>{''.join(children)}</{tag}>"


def settings(**values: object) -> str:
    """Return an element for each keyword, which holds its value."""
    return "".join([f'<{tag} val="{value}"/>' for tag, value in values.items()])


def fill(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'


def line(colour: str, points: float, dash: str = "solid") -> str:
    return f'<a:ln w="{round(points * POINT)}">{fill(colour)}<a:prstDash val="{dash}"/></a:ln>'


def numbers_in(reference: str) -> str:
    return f"<numRef><f>{escape(reference, quote=False)}</f></numRef>"


def texts_in(reference: str) -> str:
    return f"<strRef><f>{escape(reference, quote=False)}</f></strRef>"


def series(index: int, name: str | Link, *children: str) -> str:
    label = texts_in(name.reference) if isinstance(name, Link) else element("v", escape(name, quote=False))
    return element("ser", settings(idx=index, order=index), element("tx", label), *children)


def category_axis(axis: ChartAxis) -> str:
    """Return the x axis of a chart with bars."""
    every_name = settings(tickLblSkip=1) if axis.shows_every_name else ""
    return element("catAx", _axis(axis, is_y=False), settings(lblOffset=100), every_name)


def value_axis(axis: ChartAxis, *, is_y: bool) -> str:
    spacing = settings(majorUnit=axis.ticks[1] - axis.ticks[0]) if axis.ticks else ""
    return element("valAx", _axis(axis, is_y=is_y), spacing)


def legend(unlisted: Sequence[int]) -> str:
    """Return a legend under the plot, without the series at these positions."""
    entries = [element("legendEntry", settings(idx=index, delete=1)) for index in unlisted]
    return element("legend", settings(legendPos="b"), *entries, settings(overlay=0), element("txPr", _lettering(9)))


def chart_space(title: str, plot_area: str, legend: str) -> str:
    """Return the whole part."""
    # The points are on a hidden sheet, so cells that are not visible must be plotted too.
    options = settings(plotVisOnly=0, dispBlanksAs="gap")
    chart = element("chart", _title(title, 12, is_bold=True), element("plotArea", plot_area), legend, options)
    frame = element("spPr", fill(WHITE), line(RULE, 0.75))
    namespaces = f'xmlns:a="{_DRAWING}/main" xmlns="{_DRAWING}/chart"'
    return f"<chartSpace {namespaces}>{settings(roundedCorners=0)}{chart}{frame}</chartSpace>"


def _axis(axis: ChartAxis, *, is_y: bool) -> str:
    """Return what the two kinds of axis have in common."""
    own_id, other_id = (20, 10) if is_y else (10, 20)
    scaling = settings(orientation="maxMin" if axis.is_reversed else "minMax")
    if axis.ticks:
        scaling += settings(max=axis.ticks[-1], min=axis.ticks[0])
    children = [settings(axId=own_id), element("scaling", scaling), settings(delete=0, axPos=axis.side)]
    if is_y:
        children.append(element("majorGridlines", element("spPr", line(_GRIDLINE, 0.5))))
    if axis.title:
        children.append(_title(axis.title, 10, is_upright=axis.side == "l"))
    children += [
        f'<numFmt formatCode="{escape(axis.number_format or "General")}" sourceLinked="0"/>',
        settings(majorTickMark="none", minorTickMark="none", tickLblPos=axis.labels),
        element("spPr", line(GREY, 0.75)),
        element("txPr", _lettering(9, colour=GREY)),
        settings(crossAx=other_id, crosses=axis.crosses),
    ]
    return "".join(children)


def _title(title: str | Link, size: int, *, is_bold: bool = False, is_upright: bool = False) -> str:
    if isinstance(title, Link):
        look = element("txPr", _lettering(size, is_bold=is_bold, is_upright=is_upright))
        return element("title", element("tx", texts_in(title.reference)), settings(overlay=0), look)
    words = element("rich", _lettering(size, text=title, is_bold=is_bold, is_upright=is_upright))
    return element("title", element("tx", words), settings(overlay=0))


def _lettering(size: int, *, text: str = "", colour: str = INK, is_bold: bool = False, is_upright: bool = False) -> str:
    body = '<a:bodyPr rot="-5400000" vert="horz"/>' if is_upright else "<a:bodyPr/>"
    font = f'sz="{size * 100}" b="{int(is_bold)}"'
    paragraph = f"<a:pPr><a:defRPr {font}>{fill(colour)}</a:defRPr></a:pPr>"
    if text:
        paragraph += f"<a:r><a:rPr {font}>{fill(colour)}</a:rPr><a:t>{escape(text, quote=False)}</a:t></a:r>"
    return body + element("a:p", paragraph)
