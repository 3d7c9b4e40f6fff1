"""The XML for the results that a file stores: in cells, and in charts."""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape, unescape
from typing import Any

import numpy as np
import orjson

_CELL = re.compile(
    r'<c r="(?P<at>[A-Z]+\d+)"(?P<style> s="\d+")?[^>]*?(?:/>|>(?P<formula><f[ >].*?</f>)?.*?</c>)', re.S
)
_CHART_SOURCE = re.compile(r"<(num|str)Ref><f>([^<]*)</f>.*?</\1Ref>", re.S)
_NUMBER_CACHE = b'<numCache><formatCode>General</formatCode><ptCount val="%d"/>%b</numCache>'
_TRUTH_VALUES = (bool, np.bool_)


class _Error(str):
    """Tells the error from a user's text that reads the same."""


NO_POINT = _Error("#N/A")
"""The result of a plotting cell that has nothing to plot."""


def style_attribute(cell: Any) -> str:
    return f' s="{cell.style_id}"' if cell.has_style else ""


def formula_element(formula: str, attributes: str = "") -> bytes:
    """Return the <f> element of a formula that starts with =, or nothing for an empty one."""
    return f"<f{attributes}>{escape(formula[1:], quote=False)}</f>".encode() if formula else b""


def cell_ending(value: Any, formula: bytes) -> bytes:
    """What follows a cell's address and style. `formula` is its <f> element, or empty for a typed value."""
    if isinstance(value, float):  # The commonest kind goes first.
        return b">%b<v>%b</v></c>" % (formula, orjson.dumps(float(value)).removesuffix(b".0"))
    if isinstance(value, str):
        return b' t="e">%b<v>#N/A</v></c>' % formula if value is NO_POINT else _text_ending(value, formula)
    if isinstance(value, _TRUTH_VALUES):
        return b' t="b">%b<v>%d</v></c>' % (formula, bool(value))
    return cell_ending(float(value), formula)


@lru_cache(maxsize=1024)  # Most sentences are the same from one report to the next.
def _text_ending(value: str, formula: bytes) -> bytes:
    text = escape(value, quote=False)
    space = b' xml:space="preserve"' if text != text.strip() else b""
    if formula:
        return b' t="str">%b<v%b>%b</v></c>' % (formula, space, text.encode())
    return b' t="inlineStr"><is><t%b>%b</t></is></c>' % (space, text.encode()) if text else b"/>"


def typed_text_endings(texts: list[str]) -> list[bytes]:
    """Return each text's `cell_ending` as a typed value. For many different texts this is ten times as fast."""
    escaped = escape("\0".join(texts), quote=False).encode().split(b"\0")
    return [b' t="inlineStr"><is><t xml:space="preserve">%b</t></is></c>' % text if text else b"/>" for text in escaped]


def with_results(xml: bytes, results: dict[str, Any]) -> bytes:
    """A sheet with these results, by address, stored in its formula cells."""

    def stored(cell: re.Match[str]) -> str:
        value, formula = results.get(cell["at"]), cell["formula"] or ""
        # openpyxl writes a typed number to 16 digits, one fewer than some need.
        if value is None or not (formula or (isinstance(value, float) and "<v>" in cell[0])):
            return cell[0]
        return f'<c r="{cell["at"]}"{cell["style"] or ""}{cell_ending(value, formula.encode()).decode()}'

    return _CELL.sub(stored, xml.decode()).encode()


def number_list(array: Any) -> bytes:
    """Return each number's shortest exact text, or `null` for NaN, with commas between. `repr` is ten times slower."""
    return orjson.dumps(np.ascontiguousarray(array, np.float64).ravel(), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]


def split_chart(xml: str) -> tuple[list[str], list[tuple[str, str]]]:
    """The text around a chart's stored points, without them, and the kind and range of each gap."""
    pieces = _CHART_SOURCE.split(xml)
    around, sources = pieces[::3], list(zip(pieces[1::3], pieces[2::3], strict=True))
    for index, (kind, reference) in enumerate(sources):
        around[index] += f"<{kind}Ref><f>{reference}</f>"
        around[index + 1] = f"</{kind}Ref>{around[index + 1]}"
    return around, [(kind, unescape(reference)) for kind, reference in sources]


def with_points(xml: bytes, points_for: Callable[[str, str], bytes]) -> bytes:
    around, sources = split_chart(xml.decode())
    gaps = [points_for(*source) for source in sources]
    return b"".join(text.encode() + gap for text, gap in zip(around, [*gaps, b""], strict=True))


def chart_text(*texts: str) -> bytes:
    points = [f'<pt idx="{index}"><v>{escape(text, quote=False)}</v></pt>' for index, text in enumerate(texts)]
    return f'<strCache><ptCount val="{len(texts)}"/>{"".join(points)}</strCache>'.encode()


def chart_numbers(column: Any, rows: int) -> bytes:
    """Return the points that a chart stores for a column of a table with so many rows."""
    if column.dtype == object:
        return chart_text(*column)
    texts = number_list(column).split(b",") if len(column) else []
    if b"null" not in texts:
        return number_points(texts, rows)
    points = b"".join([b'<pt idx="%d"><v>%b</v></pt>' % point for point in enumerate(texts) if point[1] != b"null"])
    return _NUMBER_CACHE % (rows, points)


def number_points(numbers: list[bytes], rows: int) -> bytes:
    return _points(len(numbers), rows) % tuple(numbers)


@lru_cache(maxsize=256)
def _points(count: int, rows: int) -> bytes:
    return _NUMBER_CACHE % (rows, b"".join([b'<pt idx="%d"><v>%%b</v></pt>' % index for index in range(count)]))
