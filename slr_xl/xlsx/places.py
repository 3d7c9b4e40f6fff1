"""Where expressions sit in a workbook: single cells, conditional formats, and tables with one formula a column."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.worksheet.worksheet import Worksheet

from slr_xl.expression import Expr, Input, Named, Values

ROW = "\0"
"""Stands for the row number in a column's formula."""


def sheet_prefix(title: str) -> str:
    return f"{title if title.isalpha() else quote_sheetname(title)}!"


class Target(NamedTuple):
    """What a defined name stands for."""

    reference: str
    is_public: bool
    """Users see it in Excel's list of names."""


@dataclass(eq=False)
class LiveCell:
    sheet: Worksheet
    column: int
    row: int
    node: Expr
    """What the cell's value is."""
    formula: Expr | None
    """None for a typed value."""
    gate: Expr | None = None
    otherwise: Any = ""
    """The value where the gate is shut, or the node has none."""
    written: str = ""

    @property
    def coordinate(self) -> str:
        return f"{get_column_letter(self.column)}{self.row}"

    @property
    def absolute(self) -> str:
        return f"${get_column_letter(self.column)}${self.row}"

    def result(self, values: Values) -> Any:
        if self.gate is not None and not values[self.gate]:
            return self.otherwise
        value = values[self.node]
        return value if value == value else self.otherwise


@dataclass(eq=False)
class Condition:
    """A conditional format: these cells take the style where the test holds."""

    sheet: Worksheet
    cells: str
    test: Expr
    style: DifferentialStyle
    written: str = ""


@dataclass(eq=False)
class Column:
    node: Named
    """A step is worked out from its own form. An input is typed, unless it has a `formula`."""
    role: str = "number"
    formula: Expr | None = None
    name: str | None = None
    """Its defined name, if that is not the node's. Empty for none."""
    number_format: str | None = None
    gate: Expr | None = None
    """Stands in for the table's `row_gate`."""
    written: str = ""


@dataclass(eq=False)
class Table:
    """Rows that differ only in their values. It starts in column A, and nothing else shares its rows."""

    sheet: Worksheet
    first_row: int
    rows: int
    columns: list[Column] = field(default_factory=list)
    row_gate: Expr | None = None
    """Where this is false the row is spare."""
    spare: str = ""
    """What formulas give in a spare row."""
    missing: str = ""
    """What they give, in a row that is not spare, for a value that does not exist."""
    index: Input = field(default_factory=lambda: Input("index", is_column=True))
    """1, 2, 3 and so on down the table, for its formulas to use."""

    @property
    def last_row(self) -> int:
        return self.first_row + self.rows - 1

    @cached_property
    def _positions(self) -> Any:
        return np.arange(1.0, self.rows + 1)

    def letter(self, node: Expr) -> str:
        return get_column_letter(next(number for number, column in enumerate(self.columns, 1) if column.node is node))

    def span(self, first: Expr, last: Expr | None = None, *, absolute: bool = False) -> str:
        pattern = "${}${}:${}${}" if absolute else "{}{}:{}{}"
        return pattern.format(
            self.letter(first), self.first_row, self.letter(first if last is None else last), self.last_row
        )

    def results(self, values: Values, gate: Expr | None) -> list[Any]:
        """Each column's values, down to the last row whose first cell has one."""
        if gate is not None and not values[gate]:
            return [np.empty(0)] * len(self.columns)
        values[self.index] = self._positions
        first = _as_column(values[self.columns[0].node], self.rows)
        filled = len(first)
        if filled and first[-1] != first[-1]:
            filled = int(np.flatnonzero(first == first).max(initial=-1)) + 1
        return [_as_column(values[column.node], filled) for column in self.columns]


def _as_column(value: Any, length: int) -> Any:
    if isinstance(value, np.ndarray) and value.ndim:
        return value if len(value) == length else value[:length]
    return np.array(value, object if isinstance(value, str) else float).repeat(length)
