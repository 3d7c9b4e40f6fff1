"""A layout as ordinary openpyxl cells, which the caller may go on to edit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np
from openpyxl import Workbook
from openpyxl.formatting.rule import Rule
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.worksheet import Worksheet

from slr_xl.expression import Expr, Values
from slr_xl.xlsx.live import LiveBook
from slr_xl.xlsx.places import ROW, Table
from slr_xl.xlsx.theme import styled, write_value

Evaluate = Callable[[dict[Expr, Any]], Values | None]
"""From what the typed cells hold, a list for a column, to the values; None if only a spreadsheet can tell."""

_ATTRIBUTE = "_slr_xl_filled"


@dataclass
class Filled:
    book: LiveBook
    evaluate: Evaluate

    def current_values(self) -> Values | None:
        """The values for the workbook as it is now, or None if it was changed in a way that we cannot follow."""
        book = self.book
        names = book.workbook.defined_names
        if (
            any(sheet.title != title or sheet not in book.workbook.worksheets for sheet, title in book.titles.items())
            or any(
                name not in names or names[name].attr_text != target.reference for name, target in book.names.items()
            )
            or any(_held(sheet, row, column) != written for sheet, row, column, written in self._formulas())
        ):
            return None
        typed: dict[Expr, Any] = {
            cell.node: _held(cell.sheet, cell.row, cell.column) for cell in book.cells if not cell.written
        }
        for table in book.tables:
            for number, column in enumerate(table.columns, 1):
                if not column.written:
                    typed[column.node] = [_held(table.sheet, row, number) for row in _rows(table)]
        return self.evaluate(typed)

    def _formulas(self) -> Iterator[tuple[Worksheet, int, int, "_Formula"]]:
        for cell in self.book.cells:
            if cell.written:
                yield cell.sheet, cell.row, cell.column, _Formula(cell.written)
        for table in self.book.tables:
            for number, column in enumerate(table.columns, 1):
                for row in _rows(table) if column.written else ():
                    yield table.sheet, row, number, _Formula(column.written.replace(ROW, str(row)))


@dataclass(frozen=True)
class _Formula:
    """Keeps a formula in an input cell from passing for text."""

    text: Any


@np.errstate(all="ignore")
def fill(book: LiveBook, values: Values, evaluate: Evaluate) -> None:
    """Write a finished layout into its workbook, with the typed values. `save` then stores the results."""
    for cell in book.cells:
        if cell.written:
            cell.sheet.cell(cell.row, cell.column, cell.written)
        else:
            write_value(cell.sheet.cell(cell.row, cell.column), cell.result(values))
    for table in book.tables:
        results = table.results(values, book.gate)
        for number, column in enumerate(table.columns, 1):
            for row, value in zip_longest(_rows(table), () if column.written else results[number - 1].tolist()):
                write_table_cell(table, row, number, value)
    for name, target in book.names.items():
        book.workbook.defined_names.add(
            DefinedName(name, attr_text=target.reference, hidden=not target.is_public or None)
        )
    for condition in book.conditions:
        rule = Rule("expression", formula=[condition.written], dxf=condition.style)
        condition.sheet.conditional_formatting.add(condition.cells, rule)
    vars(book.workbook).setdefault(_ATTRIBUTE, []).append(Filled(book, evaluate))


def write_table_cell(table: Table, row: int, number: int, typed: Any = None) -> None:
    column = table.columns[number - 1]
    cell = styled(table.sheet, row, number, column.role, column.number_format)
    if column.written:
        cell.value = column.written.replace(ROW, str(row))
    else:
        write_value(cell, typed)


def filled_in(workbook: Workbook) -> list[Filled]:
    return getattr(workbook, _ATTRIBUTE, [])


def _rows(table: Table) -> range:
    return range(table.first_row, table.last_row + 1)


def _held(sheet: Any, row: int, column: int) -> Any:
    cell = sheet._cells.get((row, column))
    return None if cell is None else _Formula(cell.value) if cell.data_type in "fe" else cell.value
