"""An openpyxl workbook as its XML parts, with what openpyxl gets wrong put right."""

import io
import re
import zipfile
from html import escape
from pathlib import Path
from typing import Any, cast

from openpyxl import Workbook
from openpyxl.chart._chart import ChartBase
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing, TwoCellAnchor
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter
from openpyxl.xml.functions import fromstring

from slr_xl.xlsx.archive import UNSEALED

_FONT_ORDER = b"b i strike condense extend outline shadow u vertAlign sz color name family charset scheme".split()


class WrittenChart(ChartBase):
    """A chart whose XML is finished. openpyxl only has to place it on its sheet."""

    def __init__(self, xml: str, alt_text: str, anchor: TwoCellAnchor) -> None:
        self.xml, self.alt_text, self.anchor = xml.encode(), alt_text, anchor

    def _write(self) -> Any:
        """Serve `workbook.save`, which wants a tree."""
        return fromstring(self.xml)


class _Parts(dict[str, bytes]):
    """Takes the place of the zip file that openpyxl writes to."""

    def writestr(self, name: str, content: str | bytes) -> None:
        self[name] = content.encode() if isinstance(content, str) else content

    def write(self, path: str, name: str) -> None:
        self[name] = Path(path).read_bytes()

    def namelist(self) -> list[str]:
        return list(self)


class _Writer(ExcelWriter):
    """Saves finished charts as they are, and sheets without the temporary files that openpyxl would use."""

    _archive: _Parts
    _charts: list[Any]

    def write_worksheet(self, ws: Any) -> None:
        if self.workbook.write_only:  # Its sheets are in temporary files already.
            super().write_worksheet(ws)
            return
        ws._drawing = drawing = SpreadsheetDrawing()
        drawing.charts, drawing.images = ws._charts, ws._images
        writer: Any = WorksheetWriter(ws, out=io.BytesIO())
        writer.write()
        ws._rels = writer._rels
        self._archive.writestr(part_name(ws), writer.read())
        self.manifest.append(ws)

    def _write_charts(self) -> None:
        for chart in self._charts:
            if isinstance(chart, WrittenChart):
                self._archive.writestr(chart.path.removeprefix("/"), chart.xml)
                self.manifest.append(chart)
        self._charts = [chart for chart in self._charts if not isinstance(chart, WrittenChart)]
        super()._write_charts()  # type: ignore[misc]


def new_workbook() -> Workbook:
    """A workbook with no sheets, which will be sealed when it is saved."""
    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    workbook.properties.creator, workbook.properties.identifier = "slr_xl", UNSEALED
    return workbook


def part_name(sheet: Worksheet) -> str:
    """Where the sheet went in the last `parts_of` its workbook."""
    return sheet.path.removeprefix("/")


def parts_of(workbook: Workbook) -> dict[str, bytes]:
    parts = _Parts()
    _Writer(workbook, cast(zipfile.ZipFile, parts)).write_data()
    parts["xl/styles.xml"] = re.sub(rb"(?<=<font>).*?(?=</font>)", _in_schema_order, parts["xl/styles.xml"])
    for sheet in workbook.worksheets:
        _add_alt_text(sheet, parts)
    return parts


def _in_schema_order(font: re.Match[bytes]) -> bytes:
    elements = re.finditer(rb"<(\w+)[^>]*>", font[0])
    return b"".join(element[0] for element in sorted(elements, key=lambda element: _FONT_ORDER.index(element[1])))


def _add_alt_text(sheet: Any, parts: dict[str, bytes]) -> None:
    for number, chart in enumerate(sheet._charts, 1):
        if isinstance(chart, WrittenChart):
            name = next(link.Target for link in sheet._rels if link.Type.endswith("/drawing")).removeprefix("/")
            label = f'name="Chart {number}"'
            parts[name] = parts[name].replace(label.encode(), f'{label} descr="{escape(chart.alt_text)}"'.encode())
