"""Repeats a table's first row over arrays of values."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import count, pairwise
from typing import Any

import numpy as np

from slr_xl.xlsx.places import ROW, Table
from slr_xl.xlsx.splicing import Splicer
from slr_xl.xlsx.stored import (
    cell_ending,
    chart_numbers,
    formula_element,
    number_list,
    number_points,
    style_attribute,
    typed_text_endings,
)
from slr_xl.xlsx.theme import styled

_TOP_ROWS = 128
"""These are made one by one. For more, splicing is quicker."""
_CHUNK = 1024  # Enough rows to make Python's overhead small, and few enough to stay in the processor's cache.
_SHAPES_KEPT = 8
_GAP = b"\1"

_Shape = tuple[bool, ...] | None
"""For rows with values, which columns hold only numbers. None for spare rows."""


class Results:
    """A table's results. Those in its top rows are turned into text once, for its cells and its charts."""

    def __init__(self, table: Table, columns: list[Any]) -> None:
        self.table, self.columns = table, columns
        self._is_all_top = len(columns[0]) <= _TOP_ROWS
        grid = np.zeros((min(len(columns[0]), _TOP_ROWS), len(columns)))
        is_plain = [column.dtype.kind in "fi" for column in columns]
        for index, column in enumerate(columns):
            if is_plain[index]:
                grid[:, index] = column[:_TOP_ROWS]
        listed = number_list(grid)
        if b"n" in listed:  # As in null.
            is_plain = np.logical_and(is_plain, np.isfinite(grid).all(axis=0)).tolist()
        self.top_shape = tuple(is_plain)
        self.top_numbers = listed.split(b",")
        """Row by row, with zeros for text."""

    def chart_points(self, index: int) -> bytes:
        """Return the points that a chart stores for a column."""
        if self._is_all_top and self.top_shape[index] and len(self.columns[0]):
            return number_points(self.top_numbers[index :: len(self.columns)], self.table.rows)
        return chart_numbers(self.columns[index], self.table.rows)


class Rows:
    """Every cell has its address. That is optional, but without it openpyxl misreads a formula that is filled down."""

    def __init__(self, table: Table, first_shared: int) -> None:
        self.table = table
        self._starts: list[bytes] = []
        self._first_formulas: list[bytes] = []
        self._formulas: list[bytes] = []
        shared = count(first_shared)
        for number, column in enumerate(table.columns, 1):
            cell = styled(table.sheet, table.first_row, number, column.role, column.number_format)
            self._starts.append(f'<c r="{cell.column_letter}{ROW}"{style_attribute(cell)}'.encode())
            first = later = b""
            if column.written:
                # The formula is written once. Later rows point to it, as they do when Excel fills down.
                attributes = f' t="shared" si="{next(shared)}"'
                span = f' ref="{cell.coordinate}:{cell.column_letter}{table.last_row}"'
                first = formula_element(column.written.replace(ROW, str(table.first_row)), attributes + span)
                later = f"<f{attributes}/>".encode()
            self._first_formulas.append(first)
            self._formulas.append(later)
        self._heights = {
            row: b' ht="%g" customHeight="1"' % size.ht
            for row, size in table.sheet.row_dimensions.items()
            if size.ht and table.first_row <= row <= table.last_row
        }
        self._top = min(table.rows, _TOP_ROWS)
        # Small reports ask for the same rows again and again.
        self._top_rows = lru_cache(_SHAPES_KEPT)(self._make_top_rows)

    def render(self, results: Results) -> Iterator[bytes | memoryview]:
        """Yield the rows' XML, a chunk at a time. Each must be used or copied before the next is asked for."""
        filled, top = len(results.columns[0]), self._top
        if filled:
            yield self._filled_top_rows(results)
        if filled < top:
            yield b"".join(self._top_rows(None)[filled:])
        if filled > top:
            yield from self._spliced(top, filled, results.columns)
        if self.table.rows > max(filled, top):
            yield from self._spliced(max(filled, top), self.table.rows, [])

    def _filled_top_rows(self, results: Results) -> bytes:
        gaps = results.top_numbers.copy()
        for index, is_plain in enumerate(results.top_shape):
            if not is_plain:
                values = results.columns[index][: self._top].tolist()
                gaps[index :: len(results.columns)] = self._endings(index, values)
                gaps[index] = self._ending(values[0], self._first_formulas[index])
        return b"".join(self._top_rows(results.top_shape)[: len(results.columns[0])]) % tuple(gaps)

    def _make_top_rows(self, shape: _Shape) -> list[bytes]:
        """Return the XML of each, with %b for each gap."""
        first, later = (self._cells(shape, formulas) for formulas in (self._first_formulas, self._formulas))
        if shape is not None:
            first, later = (cells.replace(b"%", b"%%").replace(_GAP, b"%b") for cells in (first, later))
        cut_at_numbers = [first.split(ROW.encode()), *[later.split(ROW.encode())] * (self._top - 1)]
        return [
            b'<row r="%d"%b>%b</row>' % (row, self._heights.get(row, b""), (b"%d" % row).join(cells))
            for row, cells in enumerate(cut_at_numbers, self.table.first_row)
        ]

    def _spliced(self, start: int, stop: int, columns: Sequence[Any]) -> Iterator[memoryview]:
        """Yield the rows between these positions in the table. Without columns, they are spare."""
        shape = tuple(column.dtype.kind in "fi" and bool(np.isfinite(column).all()) for column in columns)
        height = _GAP if self._heights else b""
        row = b'<row r="%b"%b>%b</row>' % (ROW.encode(), height, self._cells(shape or None, self._formulas))
        offset, splicer = self.table.first_row, None
        for first, after in _chunks(offset + start, offset + stop):
            if splicer is None or splicer.digits != len(str(first)):
                splicer = Splicer(row.split(_GAP), len(str(first)), min(_CHUNK, stop - start))
            chunks = {id(column): column[first - offset : after - offset] for column in columns}
            gaps = [chunks[id(column)] for column in columns]
            for index, is_plain in enumerate(shape):
                if not is_plain:
                    gaps[index] = _texts(gaps[index].tolist(), partial(self._endings, index))
            if self._heights:
                gaps.insert(0, _texts(range(first, after), lambda rows: [self._heights.get(row, b" ") for row in rows]))
            yield splicer.rows(range(first, after), gaps)

    def _cells(self, shape: _Shape, formulas: list[bytes]) -> bytes:
        """Return the XML of a row's cells, with a gap for each number, or else for the whole end of its cell."""
        xml: list[bytes] = []
        for index, formula in enumerate(formulas):
            if shape is None:
                ending = cell_ending(self.table.spare if formula else "", formula)
            elif shape[index]:
                ending = b">%b<v>%b</v></c>" % (formula, _GAP)
            else:
                ending = _GAP
            xml += (self._starts[index], ending)
        return b"".join(xml)

    def _endings(self, index: int, values: list[Any]) -> list[bytes]:
        formula = self._formulas[index]
        if not formula and set(map(type, values)) == {str}:
            return typed_text_endings(values)
        by_value = {value: self._ending(value, formula) for value in set(values)}
        return list(map(by_value.__getitem__, values))

    def _ending(self, value: Any, formula: bytes) -> bytes:
        if value != value:
            value = self.table.missing if formula else ""
        return cell_ending(value, formula)


def _texts(values: Sequence[Any], xml_of: Callable[[list[Any]], list[bytes]]) -> Any:
    """Return the XML for each value at one length, for splicing. The spaces that pad it mean nothing there."""
    distinct = list(set(values))
    xml = xml_of(distinct)
    if len(distinct) == 1:
        return np.void(xml[0])
    length = max(map(len, xml))
    by_value = {value: text.ljust(length) for value, text in zip(distinct, xml, strict=True)}
    return np.frombuffer(b"".join(map(by_value.__getitem__, values)), f"V{length}")


def _chunks(first: int, stop: int) -> Iterator[tuple[int, int]]:
    """Cut row numbers into short ranges, in each of which they have as many digits."""
    powers = (10**digits for digits in range(len(str(first)), len(str(stop))))
    return pairwise(sorted({*range(first, stop, _CHUNK), *powers, stop}))
