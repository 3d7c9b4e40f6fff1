"""A sheet's cells as XML, with gaps for what differs from one file to the next. openpyxl writes the rest."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from types import SimpleNamespace
from typing import Any

from openpyxl.cell._writer import etree_write_cell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.xml.functions import tostring

from slr_xl.expression import Input, Values
from slr_xl.xlsx.live import LiveBook
from slr_xl.xlsx.places import LiveCell, Table
from slr_xl.xlsx.rows import Results, Rows
from slr_xl.xlsx.stored import cell_ending, formula_element, style_attribute

_MANY_ROWS = 1000
# The schema puts merged cells and conditional formats before these, and every sheet has margins.
_PLACE_OF_TAIL = re.compile(rb"(?=<(conditionalFormatting|dataValidations|hyperlinks|printOptions|pageMargins))")


class _Cells:
    """A stretch of a sheet, with a gap for the end of each live cell."""

    def __init__(self) -> None:
        self.around = [b""]
        """Fixed XML and gaps by turns."""
        self._gaps: list[tuple[LiveCell, bytes]] = []

    def add(self, xml: bytes) -> None:
        self.around[-1] += xml

    def add_gap(self, cell: LiveCell) -> None:
        self._gaps.append((cell, formula_element(cell.written)))
        self.around += (b"", b"")

    def render(self, values: Values) -> bytes:
        pieces = self.around.copy()
        pieces[1::2] = [cell_ending(cell.result(values), formula) for cell, formula in self._gaps]
        return b"".join(pieces)


class SheetXml:
    """Takes the cells out of a sheet. Once openpyxl has written what is left, give that to `frame_with`."""

    def __init__(self, book: LiveBook, sheet: Any, tail: bytes) -> None:
        self._tail = tail
        self._first = self._last = _Cells()
        self._pieces: list[_Cells | Rows | Input] = [self._first]
        self._live = {(cell.row, cell.column): cell for cell in book.cells if cell.sheet is sheet}
        self._styles: dict[bytes, str] = {}
        self._heights = book.row_heights.get(sheet, {})
        tables = {table.first_row: table for table in book.tables if table.sheet is sheet}
        self.is_long = any(table.rows > _MANY_ROWS for table in tables.values())
        self._dimension = _dimension(sheet, list(tables.values()))

        cells = defaultdict(list)
        for (row, _), cell in sorted(sheet._cells.items()):
            cells[row].append(cell)
        shared_formulas = written_to = 0
        for row in sorted({*cells, *tables, *sheet.row_dimensions}):
            if row in tables:
                self._interrupt(Rows(tables[row], shared_formulas))
                shared_formulas += sum(bool(column.written) for column in tables[row].columns)
                written_to = tables[row].last_row
            elif row > written_to:
                self._add_row(sheet, row, cells[row])
        # openpyxl finds a sheet's links and notes through its cells.
        sheet._cells = {place: cell for place, cell in sheet._cells.items() if cell.hyperlink or cell.comment}
        sheet.row_dimensions.clear()

    def frame_with(self, xml: bytes) -> None:
        head, _, rest = xml.partition(b"<sheetData")
        foot = rest.partition(b"</sheetData>" if b"</sheetData>" in rest else b"/>")[2]
        before, marker, after = head.partition(b'<dimension ref="')
        head = before + marker + self._dimension.encode() + after[after.index(b'"') :]
        self._first.around[0] = head + b"<sheetData>" + self._first.around[0]
        self._last.add(b"</sheetData>" + _PLACE_OF_TAIL.sub(lambda _: self._tail, foot, count=1))

    def render(self, values: Values, tables: dict[Table, Results]) -> Iterator[bytes | memoryview]:
        """Yield the sheet's XML, given each table's results."""
        for piece in self._pieces:
            if isinstance(piece, Rows):
                yield from piece.render(tables[piece.table])
            elif isinstance(piece, Input):
                yield b"%d" % values[piece]
            else:
                yield piece.render(values)

    def _interrupt(self, piece: Rows | Input) -> None:
        self._last = _Cells()
        self._pieces += (piece, self._last)

    def _add_row(self, sheet: Any, row: int, cells: list[Any]) -> None:
        attributes = dict(sheet.row_dimensions.get(row, ()))
        self._last.add(b'<row r="%d"' % row)
        if row in self._heights:
            self._last.add(b' ht="')
            self._interrupt(self._heights[row])
            self._last.add(b'"')
            attributes["customHeight"] = "1"
            attributes.pop("ht", None)
        self._last.add("".join([f' {name}="{escape(value)}"' for name, value in attributes.items()]).encode() + b">")
        for cell in cells:
            self._add_cell(cell)
        self._last.add(b"</row>")

    def _add_cell(self, cell: Any) -> None:
        look = bytes(cell._style or b"")
        if look not in self._styles:
            self._styles[look] = style_attribute(cell)
        start, value = f'<c r="{cell.coordinate}"{self._styles[look]}'.encode(), cell.value
        if live := self._live.get((cell.row, cell.column)):
            self._last.add(start)
            self._last.add_gap(live)
        elif value is None or (cell.data_type == "s" and isinstance(value, str)):
            self._last.add(start + cell_ending(value or "", b""))
        elif isinstance(value, CellRichText):
            self._last.add(start + b' t="inlineStr"><is>%b</is></c>' % b"".join(map(_run, value)))
        else:
            self._last.add(_as_openpyxl_writes(cell))


def _run(block: Any) -> bytes:
    """Return the XML of a stretch of text from `write_with_subscripts`."""
    font = block.font
    look = f'<rFont val="{font.rFont}"/><color rgb="{font.color.rgb}"/><sz val="{font.sz:g}"/>'
    if font.vertAlign:
        look += f'<vertAlign val="{font.vertAlign}"/>'
    return f'<r><rPr>{look}</rPr><t xml:space="preserve">{escape(block.text, quote=False)}</t></r>'.encode()


def _as_openpyxl_writes(cell: Any) -> Any:
    elements: list[Any] = []
    etree_write_cell(SimpleNamespace(write=elements.append), cell.parent, cell, cell.has_style)
    return tostring(elements[0])


def _dimension(sheet: Worksheet, tables: list[Table]) -> str:
    area = CellRange(sheet.calculate_dimension())
    for table in tables:
        area = area.union(CellRange(None, 1, table.first_row, len(table.columns), table.last_row))
    return area.coord
