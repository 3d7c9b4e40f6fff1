"""The XML that follows a sheet's cells, of which a report has too much to leave to openpyxl."""

from collections import defaultdict
from html import escape
from typing import Any

from openpyxl.worksheet.worksheet import Worksheet

from slr_xl.xlsx.live import LiveBook
from slr_xl.xlsx.places import Condition


def take_tails(book: LiveBook) -> dict[Worksheet, bytes]:
    """Return each sheet's merged cells and conditional formats. The workbook keeps only the formats' styles."""
    workbook: Any = book.workbook
    # Styles are told apart by identity, as openpyxl's way of comparing them is slow.
    styles = {id(condition.style): condition.style for condition in book.conditions}
    numbers = {key: number for number, key in enumerate(styles, len(workbook._differential_styles.styles))}
    workbook._differential_styles.styles.extend(styles.values())
    tails = {}
    for sheet in book.titles:
        conditions = [condition for condition in book.conditions if condition.sheet is sheet]
        tails[sheet] = (_take_merged_cells(sheet) + _conditional_formats(sheet, conditions, numbers)).encode()
    return tails


def _take_merged_cells(sheet: Worksheet) -> str:
    merged = sorted(f'<mergeCell ref="{area.coord}"/>' for area in sheet.merged_cells.ranges)
    sheet.merged_cells.ranges.clear()
    return f'<mergeCells count="{len(merged)}">{"".join(merged)}</mergeCells>' if merged else ""


def _conditional_formats(sheet: Worksheet, conditions: list[Condition], style_numbers: dict[int, int]) -> str:
    rules: dict[str, str] = defaultdict(str)
    for priority, condition in enumerate(conditions, sheet.conditional_formatting.max_priority + 1):
        attributes = f'type="expression" priority="{priority}" dxfId="{style_numbers[id(condition.style)]}"'
        test = escape(condition.written, quote=False)
        rules[condition.cells] += f"<cfRule {attributes}><formula>{test}</formula></cfRule>"
    return "".join(f'<conditionalFormatting sqref="{cells}">{rules[cells]}</conditionalFormatting>' for cells in rules)
