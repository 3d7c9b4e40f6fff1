"""Every style, by the role that it plays."""

import re
from functools import cache
from typing import Any

from openpyxl.cell.cell import Cell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Alignment, Border, Color, Font, PatternFill, Protection, Side
from openpyxl.styles.cell_style import StyleArray
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.worksheet.worksheet import Worksheet

from slr_xl.safe_text import printable

NAVY, BLUE, ORANGE, RED, GREEN = "1F3A5F", "2F6DB5", "C55A11", "B3261E", "1E6B3A"
INK, GREY, RULE, WHITE = "1A1A1A", "5F6670", "D5DAE0", "FFFFFF"
PALE_BLUE, PALE_YELLOW, PALE_RED, PALE_GREEN = "EAF1FA", "FFF8DC", "FCE8E6", "E6F4EA"
FONT = "Calibri"

# Excel shows a truth value in words whatever the format. LibreOffice needs telling.
TRUE_OR_FALSE = '"TRUE";"TRUE";"FALSE"'
DATE = "yyyy\\-mm\\-dd"
DATE_AND_TIME = "yyyy\\-mm\\-dd\\ hh:mm"
AXIS_DATE = "d\\ mmm\\ yy"

UNLOCKED = Protection(locked=False)

_LONGEST_TEXT = 32_767
_LINE = Side("thin", f"FF{RULE}")
_UNDERLINED = Border(bottom=_LINE)
_EDGE = Side("thin", "FFD9C37A")


def _fill(colour: str) -> PatternFill:
    return PatternFill("solid", fgColor=f"FF{colour}", bgColor=f"FF{colour}")


def role(
    *,
    size: float = 11,
    bold: bool = False,
    italic: bool = False,
    underline: bool = False,
    colour: str = INK,
    fill: str | None = None,
    align: Any = "left",
    wrap: bool = False,
    indent: int = 0,
    border: Border | None = None,
    **more: Any,
) -> dict[str, Any]:
    """A style, as the attributes to set on a cell. `more` adds others, such as `protection`."""
    font = Font(FONT, size, bold, italic, color=f"FF{colour}", u="single" if underline else None, family=2)
    style: dict[str, Any] = {
        "font": font,
        "alignment": Alignment(align, "center", wrap_text=wrap or None, indent=indent),
    }
    style |= {"protection": Protection(), **more}
    return style | ({"fill": _fill(fill)} if fill else {}) | ({"border": border} if border else {})


_INPUT: dict[str, Any] = {"colour": "0B3FA8", "fill": PALE_YELLOW, "border": Border(_EDGE, _EDGE, _EDGE, _EDGE)}
ROLES = {
    "title": role(size=18, bold=True, colour=NAVY, wrap=True),
    "section": role(size=12, bold=True, colour=WHITE, fill=NAVY, indent=1),
    "note": role(size=10, colour=GREY, wrap=True),
    "link": role(size=10, colour=BLUE, underline=True),
    "table_link": role(colour=BLUE, underline=True, indent=1, border=_UNDERLINED),
    "headline": role(size=16, bold=True, colour=NAVY, fill=PALE_BLUE, align="center", wrap=True),
    "panel": role(fill=PALE_BLUE, wrap=True, indent=1),
    "panel_note": role(size=10, colour=GREY, fill=PALE_BLUE, align="center", wrap=True),
    "panel_value": role(bold=True, fill=PALE_BLUE, align="right", indent=1),
    "label": role(wrap=True, indent=1, border=_UNDERLINED),
    "label_note": role(size=9, colour=GREY, indent=1, border=_UNDERLINED),
    "words_note": role(size=9, colour=GREY, border=_UNDERLINED),
    "value_note": role(size=9, colour=GREY, align="right", indent=1, border=_UNDERLINED),
    "label_hint": role(size=10, italic=True, colour=GREY, wrap=True, indent=1),
    "subheading": role(bold=True, colour=NAVY, wrap=True, indent=1, border=_UNDERLINED),
    "words": role(colour=NAVY, wrap=True, border=_UNDERLINED),
    "sentence": role(wrap=True, border=_UNDERLINED),
    "value": role(align="right", indent=1, border=_UNDERLINED),
    "key_value": role(bold=True, fill=PALE_BLUE, align="right", indent=1, border=_UNDERLINED),
    "key_sentence": role(bold=True, fill=PALE_BLUE, wrap=True, border=_UNDERLINED),
    "formula_text": role(size=9, colour=GREY, wrap=True, indent=1, border=_UNDERLINED, quotePrefix=True),
    "heading": role(size=10, bold=True, colour=WHITE, fill=NAVY, align="right", wrap=True),
    "heading_left": role(size=10, bold=True, colour=WHITE, fill=NAVY, wrap=True, indent=1),
    "heading_right": role(size=10, bold=True, colour=WHITE, fill=NAVY, align="right", wrap=True, indent=1),
    "caption": role(size=9, colour=GREY, align="right", wrap=True),
    "total": role(bold=True, fill=PALE_BLUE, align="right"),
    "number": role(align="right"),
    "muted": role(colour=GREY, align="right"),
    "text": role(indent=1),
    "input": role(align="right", **_INPUT),
    "input_text": role(indent=1, **_INPUT),
    "input_label_name": role(bold=True, indent=1, **_INPUT),
    "input_name": role(bold=True, align="right", wrap=True, **_INPUT),
    "answer": role(align="right", protection=UNLOCKED, **_INPUT),
    "answer_text": role(wrap=True, indent=1, protection=UNLOCKED, **_INPUT),
    "given": role(fill=PALE_BLUE, align="right", border=_UNDERLINED),
    "row_number": role(colour=GREY, align="center", border=_UNDERLINED),
    "check": role(size=9, wrap=True, indent=1, border=_UNDERLINED),
    "small_text": role(size=10, wrap=True, indent=1, border=_UNDERLINED),
    "small_value": role(size=10, align="right", wrap=True, indent=1, border=_UNDERLINED),
}

ALARM = DifferentialStyle(font=Font(b=True, color=f"FF{RED}"), fill=_fill(PALE_RED))
GOOD = DifferentialStyle(font=Font(color=f"FF{GREEN}"), fill=_fill(PALE_GREEN))
STRUCK_OUT = DifferentialStyle(font=Font(strike=True, color=f"FF{RED}"))


def styled(sheet: Worksheet, row: int, column: int, role_name: str, number_format: str | None = None) -> Cell:
    """The cell, in a role's style."""
    cell: Any = sheet.cell(row, column)
    # openpyxl looks every attribute up in the workbook's lists, so do that once for each role.
    known = vars(sheet.parent).setdefault("_slr_xl_styles", {})
    if (role_name, number_format) in known:
        cell._style = StyleArray(known[role_name, number_format])
    else:
        cell._style = StyleArray()
        for attribute, value in ROLES[role_name].items():
            setattr(cell, attribute, value)
        if number_format:
            cell.number_format = number_format
        known[role_name, number_format] = StyleArray(cell._style)
    assert isinstance(cell, Cell)
    return cell


def write_text(cell: Any, text: str) -> None:
    """Text that stays text, even if it reads like a formula or an error."""
    cell.value = printable(text)[:_LONGEST_TEXT] or None
    if text:
        cell.data_type = "s"


def write_with_subscripts(cell: Any, text: str, subscript: re.Pattern[str]) -> None:
    """Write `text`, with each match of the pattern replaced by its one group, set low."""
    pieces = subscript.split(text)
    if len(pieces) == 1:
        write_text(cell, text)
        return
    font = cell.font
    level, low = (_inline_font(font.name, font.sz, font.color.rgb, height) for height in (None, "subscript"))
    runs = [TextBlock(low if index % 2 else level, piece) for index, piece in enumerate(pieces) if piece]
    cell.value = CellRichText(runs)


@cache
def _inline_font(name: str, size: float, colour: str, height: Any) -> InlineFont:
    return InlineFont(name, sz=size, color=Color(colour), vertAlign=height)


def write_value(cell: Any, value: Any) -> None:
    if isinstance(value, str):
        write_text(cell, value)
    else:
        cell.value = value if value == value else None
