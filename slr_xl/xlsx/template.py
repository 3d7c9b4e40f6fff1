"""The fast way to a file: serialise a layout once, then fill its gaps for each set of values."""

import io
import re
from html import escape
from typing import IO

import numpy as np

from slr_xl.expression import Values
from slr_xl.xlsx.archive import PROPERTIES, Archive, deflate
from slr_xl.xlsx.live import LiveBook
from slr_xl.xlsx.package import part_name, parts_of
from slr_xl.xlsx.places import LiveCell, Target
from slr_xl.xlsx.rows import Results
from slr_xl.xlsx.saving import CHART_PART
from slr_xl.xlsx.sheet_tails import take_tails
from slr_xl.xlsx.sheet_xml import SheetXml
from slr_xl.xlsx.stored import chart_text, split_chart

_WORKBOOK = "xl/workbook.xml"


class Template:
    """Takes over a finished `LiveBook`, and gives the same cells as `fill` and `save` would."""

    def __init__(self, book: LiveBook) -> None:
        sheets = {sheet: SheetXml(book, sheet, tail) for sheet, tail in take_tails(book).items()}
        parts = parts_of(book.workbook)
        parts[_WORKBOOK] = _with_names(parts[_WORKBOOK], book.names)
        self._book = book
        self._properties = parts.pop(PROPERTIES)
        self._sheets = {part_name(sheet): xml for sheet, xml in sheets.items()}
        for name, sheet in self._sheets.items():
            sheet.frame_with(parts.pop(name))
        self._charts = {name: _cut_chart(parts.pop(name)) for name in list(filter(CHART_PART.fullmatch, parts))}
        self._unchanging = [deflate(name, xml) for name, xml in sorted(parts.items())]

    def render(self, values: Values) -> bytes:
        """Return the bytes of the xlsx file."""
        self.write(values, file := io.BytesIO())
        return file.getvalue()

    @np.errstate(all="ignore")
    def write(self, values: Values, file: IO[bytes]) -> None:
        """Write the xlsx file as it is made. `file` must be empty, and allow seeking."""
        tables = {table: Results(table, table.results(values, self._book.gate)) for table in self._book.tables}
        points = {
            reference: chart_text(source.result(values))
            if isinstance(source, LiveCell)
            else tables[source[0]].chart_points(source[1])
            for reference, source in self._book.chart_sources.items()
        }
        archive = Archive(file)
        for part in self._unchanging:
            archive.add(part)
        for name, sheet in self._sheets.items():
            chunks = sheet.render(values, tables)
            if sheet.is_long:
                archive.add_long(name, chunks)
            else:
                archive.add(deflate(name, b"".join(map(bytes, chunks)), in_haste=True))
        for name, (pattern, references) in self._charts.items():
            chart = pattern % tuple([points.get(reference, b"") for reference in references])
            archive.add(deflate(name, chart, in_haste=True))
        archive.seal(self._properties)


def _with_names(workbook: bytes, names: dict[str, Target]) -> bytes:
    """Return the workbook's part with these names before its own."""
    if not names:
        return workbook
    elements = ["<definedNames>"]
    for name, target in names.items():
        hidden = "" if target.is_public else ' hidden="1"'
        elements.append(f'<definedName name="{name}"{hidden}>{escape(target.reference, quote=False)}</definedName>')
    opened = re.sub(rb"<definedNames ?/>", b"<definedNames></definedNames>", workbook)
    return opened.replace(b"<definedNames>", "".join(elements).encode())


def _cut_chart(part: bytes) -> tuple[bytes, list[str]]:
    around, sources = split_chart(part.decode())
    return "%b".join(text.replace("%", "%%") for text in around).encode(), [reference for _, reference in sources]
