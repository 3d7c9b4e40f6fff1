"""Writes down a sheet, row by row, and makes each row tall enough for its text."""

import math
from collections.abc import Sequence
from typing import Any

from openpyxl.cell.cell import Cell
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.pagebreak import Break
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from slr_xl.xlsx.places import sheet_prefix
from slr_xl.xlsx.theme import ROLES, styled, write_text

# Average text is narrower than the digits that column widths count.
_CHARACTERS_PER_WIDTH = 1.08
_TALLEST_ROW = 409


def height_for(length: float, role: str, width: float) -> int:
    """The height of a row in which a cell of this width has room for `length` characters."""
    font, alignment = ROLES[role]["font"], ROLES[role]["alignment"]
    per_line = (width - 1 - 1.5 * alignment.indent) * _CHARACTERS_PER_WIDTH * 11 / font.sz * (0.95 if font.b else 1)
    lines = math.ceil(length / per_line) if alignment.wrap_text else 1
    return min(round(float(lines * font.sz * 1.32 + 4)), _TALLEST_ROW)


class Page:
    """A sheet without gridlines that prints one page wide, with page numbers. `row` is the row being written."""

    def __init__(self, sheet: Worksheet, widths: Sequence[float], *, landscape: bool = False, pages: int = 0) -> None:
        self.sheet = sheet
        self.widths = widths
        self.row = 1
        for number, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(number)].width = width
        sheet.sheet_view.showGridLines = False
        sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
        sheet.page_setup.fitToHeight = pages
        sheet.page_setup.orientation = "landscape" if landscape else "portrait"
        sheet.page_setup.paperSize = sheet.PAPERSIZE_LETTER
        footer: Any = sheet.oddFooter
        footer.left.text, footer.right.text = "&A", "Page &P of &N"
        sheet.page_margins = PageMargins(left=0.5, right=0.5, top=0.6, bottom=0.6, header=0.3, footer=0.3)

    def cell(
        self, column: int, role: str, span: int = 1, *, length: float = 1, number_format: str | None = None
    ) -> Cell:
        """A styled cell in this row, `span` columns wide, with room for `length` characters."""
        cells = [styled(self.sheet, self.row, column + offset, role, number_format) for offset in range(span)]
        if span > 1:
            # merge_cells would also rebuild the borders, which is slow and which the styles have already done.
            self.sheet.merged_cells.ranges.add(CellRange(None, column, self.row, column + span - 1, self.row))
        self.at_least(height_for(length, role, sum(self.widths[column - 1 : column - 1 + span])))
        return cells[0]

    def text(self, column: int, text: str, role: str, span: int = 1) -> Cell:
        cell = self.cell(column, role, span, length=len(text))
        write_text(cell, text)
        return cell

    def link(self, column: int, text: str, target: Worksheet, cell: str = "A1", span: int = 1) -> None:
        source: Any = self.text(column, text, "link", span)
        source.hyperlink = Hyperlink(source.coordinate, location=sheet_prefix(target.title) + cell)

    def section(self, title: str) -> None:
        self.gap()
        self.text(1, title, "section", len(self.widths))
        self.next()

    def break_page(self) -> None:
        self.sheet.row_breaks.append(Break(self.row - 1))

    def at_least(self, height: float) -> None:
        dimensions = self.sheet.row_dimensions[self.row]
        if round(height) > (dimensions.ht or 0):
            dimensions.ht = min(round(height), _TALLEST_ROW)

    def next(self) -> None:
        self.row += 1

    def gap(self, height: float = 9) -> None:
        self.at_least(height)
        self.next()
