"""Formats that follow the size of a number, so that no edit shows #### or turns a small value into 0.0000.

The cell's own format stays General, which is safe at any size in a viewer that skips conditional formats.
"""

import re
from functools import cache
from typing import Any, NamedTuple

from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import BUILTIN_FORMATS_MAX_SIZE, NumberFormat
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet

from slr_xl.expression import Expr
from slr_xl.expression.functions import sheet_only
from slr_xl.xlsx.live import LiveBook
from slr_xl.xlsx.places import Table


class _Band(NamedTuple):
    low: str
    high: str
    code: str
    fits: str


WIDTH = 12.5
"""The column width that every one of these formats fits."""

# The first test that holds sets the format. The tests do not overlap, since not every program keeps to that.
_BY_SIZE = (
    ("AND(ABS({0})<1E+9,OR({0}=INT({0}),ABS({0})>=1E+6))", "#,##0"),
    ("AND({0}<>INT({0}),ABS({0})>=1E+4,ABS({0})<1E+6)", "#,##0.00"),
    ("AND({0}<>INT({0}),ABS({0})>=0.01,ABS({0})<1E+4)", "#,##0.0000"),
    ("AND(ABS({0})>=0.0001,ABS({0})<0.01)", "0.000000"),
    ("AND(ABS({0})>=0.000001,ABS({0})<0.0001)", "0.00000000"),
    ("OR(ABS({0})>=1E+9,AND({0}<>0,ABS({0})<0.000001))", "0.0000E+00"),
)

# A column's largest value, from and below which it takes a format, and the size of value that the format fits.
_BY_COLUMN = (
    _Band("1", "1E+4", "#,##0.00", fits="1E+6"),
    _Band("0.01", "1", "#,##0.0000", fits="1E+5"),
    _Band("0.0001", "0.01", "0.000000", fits="1E+3"),
)
_ROWS_LOOKED_AT = 50


def format_columns(book: LiveBook, table: Table, first: Expr, last: Expr, top: int | None = None) -> None:
    """Give each of these columns one number of decimals, from the size of its first values.

    `top` is the row to start at, where totals stand above the table.
    """
    letter = table.letter(first)
    cell = f"{letter}{top or table.first_row}"
    sample = f"{letter}${table.first_row}:{letter}${min(table.last_row, table.first_row + _ROWS_LOOKED_AT - 1)}"
    size, has_fractions = f"MAX(MAX({sample}),-MIN({sample}))", _has_fractions(sample)
    rules = {
        f"AND({size}<1E+9,ABS({cell})<1E+9,OR({size}>=1E+4,AND({cell}=INT({cell}),NOT({has_fractions}))))": "#,##0",
        f"OR({size}>=1E+9,AND({size}>0,{size}<0.0001))": "0.0000E+00",
    }
    for band in _BY_COLUMN:
        rules[f"AND({size}>={band.low},{size}<{band.high},ABS({cell})<{band.fits},{has_fractions})"] = band.code
    rules[f"AND({size}<1E+9,ABS({cell})>=1E+9)"] = "0.0000E+00"
    cells = f"{cell}:{table.letter(last)}{table.last_row}"
    for test, code in rules.items():
        format_when(book, table.sheet, cells, sheet_only(test), code)


def format_alike(book: LiveBook, sheet: Worksheet, cells: str) -> None:
    """Give each column of a small block four decimals, or none, if that suits it all. `format_by_size` goes after."""
    area = CellRange(cells)
    letter = get_column_letter(area.min_col)
    column = f"{letter}${area.min_row}:{letter}${area.max_row}"
    for low, high, code in (("0.01", "1E+7", "#,##0.0000"), ("100", "1E+11", "#,##0")):
        misfits = f"SUMPRODUCT(IFERROR((ABS({column})>={high})+(ABS({column})<{low})*({column}<>0),0))"
        format_when(book, sheet, cells, sheet_only(f"AND({misfits}=0,{_has_fractions(column)})"), code)


def _has_fractions(cells: str) -> str:
    return f"SUMPRODUCT(IFERROR({cells}-INT({cells}),0))>0"


def format_by_size(book: LiveBook, sheet: Worksheet, cells: str) -> None:
    """`cells` is one range, or several in one column from the top down, with spaces between."""
    for test, code in _BY_SIZE:
        format_when(book, sheet, cells, sheet_only(test.format(re.split("[: ]", cells)[0])), code)


def format_when(book: LiveBook, sheet: Worksheet, cells: str, when: Expr, code: str) -> None:
    workbook: Any = book.workbook
    number = BUILTIN_FORMATS_MAX_SIZE + workbook._number_formats.add(code)
    book.style_when(sheet, cells, when, _with_format(number, code))


def show_as_zero(book: LiveBook, sheet: Worksheet, cells: str, when: Expr) -> None:
    """For results that differ from zero only by rounding. Call this before `format_by_size`."""
    format_when(book, sheet, cells, when, "\\0;\\0;\\0")


@cache
def _with_format(number: int, code: str) -> DifferentialStyle:
    return DifferentialStyle(numFmt=NumberFormat(number, code))
