"""Lays expressions out on sheets as live formulas. A layout holds no values, so one serves many files."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import Cell
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.worksheet.worksheet import Worksheet

from slr_xl.expression import NOT_AVAILABLE, Expr, Input, Named, Step, as_typed, formula
from slr_xl.expression.functions import IF, sheet_only
from slr_xl.xlsx.places import ROW, Column, Condition, LiveCell, Table, Target, sheet_prefix
from slr_xl.xlsx.stored import NO_POINT
from slr_xl.xlsx.theme import write_text


class LiveBook:
    """The live part of a workbook. Place nodes with `ask`, `put`, `show` and `add_table`, then call `finish`.

    While `gate` is false every step shows a placeholder. Inputs in `fixed` are built into the formulas.
    Steps and inputs that are used but not placed go on a hidden sheet.
    """

    def __init__(self, workbook: Workbook, gate: Expr | None = None, fixed: Mapping[Any, Any] | None = None) -> None:
        self.workbook = workbook
        self.gate = gate
        self.fixed = dict(fixed or {})
        self.own_gates: dict[Expr, Expr] = {}
        """For steps whose cells wait on something other than the book's gate."""
        self.cells: list[LiveCell] = []
        self.tables: list[Table] = []
        self.conditions: list[Condition] = []
        self.row_heights: dict[Worksheet, dict[int, Input]] = {}
        """For a `Template`: rows as tall as each file's text needs, on sheets without tables."""
        self.titles: dict[Worksheet, str] = {}
        self.names: dict[str, Target] = {}
        self.chart_sources: dict[str, LiveCell | tuple[Table, int]] = {}
        self._homes: dict[Expr, LiveCell] = {}
        self._columns: dict[Expr, tuple[Table, Column]] = {}
        self._gates: set[Expr] = set()
        self._at_finish: list[Callable[[], None]] = []
        self._suffix = ""
        self._workings: Worksheet | None = None
        self._workings_rows = count(1)

    def add_sheet(self, title: str) -> Worksheet:
        taken = {name.casefold() for name in self.workbook.sheetnames}
        candidates = (f"{title} {number}" if number > 1 else title for number in count(1))
        sheet: Worksheet = self.workbook.create_sheet(next(name for name in candidates if name.casefold() not in taken))
        self.titles[sheet] = sheet.title
        return sheet

    def ask(self, cell: Cell, node: Named) -> None:
        """The cell where a value is typed."""
        self._homes[node] = self._add(cell, node, None, None, "")

    def define(self, cell: Cell | None, node: Named, definition: Expr) -> None:
        """Gives `node` exactly this formula, with no gate. If it is an input, Python is still given its value."""
        self._homes[node] = self._add(cell or self._working_cell(node), node, definition, None, "")

    def put(self, cell: Cell, node: Expr, otherwise: Any = NOT_AVAILABLE) -> None:
        """The one cell that works `node` out. Other formulas refer to it."""
        form, needs = (node.expr, node.needs) if isinstance(node, Step) else (node, None)
        gate = self.own_gates.get(node, self.gate if needs is None else needs)
        if gate is not None:
            self._gates.add(gate)
            form = IF(gate, form, otherwise)
        self._homes[node] = self._add(cell, node, form, self.gate, otherwise)

    def show(self, cell: Cell, node: Expr, gate: Expr | None, otherwise: Any = NOT_AVAILABLE) -> None:
        """A cell that repeats or combines other results. Without a gate, `node` must always have a value."""
        self._add(cell, node, node if gate is None else IF(gate, node, otherwise), gate, otherwise)

    def place(self, cell: Cell, node: Expr) -> None:
        """Works `node` out here if no other cell does yet, and otherwise repeats it."""
        if node in self._homes:
            self.show(cell, node, self.own_gates.get(node, self.gate))
        else:
            self.put(cell, node)

    def spelled(self, step: Step) -> str:
        """Return the step's formula the way a student would type it."""

        def refer(node: Expr, _: bool) -> str | None:
            return node.name + self._suffix if isinstance(node, Named) else None

        return "=" + as_typed(formula(step.expr, refer, self.fixed, self._homes))

    def spell_out(self, cell: Cell, step: Step) -> None:
        """Writes the step's formula as text, once the names are settled."""
        self._at_finish.append(lambda: write_text(cell, self.spelled(step)))

    def style_when(self, sheet: Worksheet, cells: str, test: Expr, style: DifferentialStyle) -> None:
        """A conditional format. Of those that set the same thing on a cell, the first to be added wins."""
        self.conditions.append(Condition(sheet, cells, test, style))

    def add_table(self, table: Table) -> Table:
        self.tables.append(table)
        self._columns |= {column.node: (table, column) for column in table.columns}
        return table

    def chart_source(self, node: Expr) -> str:
        """The range or cell that a chart should read for `node`."""
        if node in self._columns:
            table, column = self._columns[node]
            reference = sheet_prefix(table.sheet.title) + table.span(node, absolute=True)
            self.chart_sources[reference] = table, table.columns.index(column)
        else:
            assert isinstance(node, Named)
            home = self.home(node)
            reference = sheet_prefix(home.sheet.title) + home.absolute
            self.chart_sources[reference] = home
        return reference

    def finish(self) -> None:
        """Settle the names and the formulas. A `Template`, or `fill`, then writes them with the values."""
        taken = {name.casefold() for name in self.workbook.defined_names}
        for sheet in self.workbook.worksheets:
            taken |= {name.casefold() for name in (*sheet.defined_names, *sheet.tables)}
        self._write_formulas()
        names = self._names()
        suffixes = (f"_{number}" if number > 1 else "" for number in count(1))
        self._suffix = next(suffix for suffix in suffixes if taken.isdisjoint(name + suffix for name in names))
        if self._suffix:
            self._write_formulas()
        self.names = {name + self._suffix: target for name, target in names.items()}
        for action in self._at_finish:
            action()

    def take_in(self, other: "LiveBook") -> None:
        """Add a finished layout of the same workbook without tables or charts, so that one `Template` serves both."""
        self.cells += other.cells
        self.conditions += other.conditions
        self.names |= other.names
        self.titles |= other.titles
        self.row_heights |= other.row_heights

    def _add(self, cell: Cell, node: Expr, form: Expr | None, gate: Expr | None, otherwise: Any) -> LiveCell:
        sheet = cell.parent
        assert isinstance(sheet, Worksheet)
        self.cells.append(LiveCell(sheet, cell.column, cell.row, node, form, gate, otherwise))
        return self.cells[-1]

    def _working_cell(self, node: Named) -> Cell:
        if self._workings is None:
            self._workings = self.add_sheet("Workings")
            self._workings.sheet_state = "hidden"
            self._workings.column_dimensions["A"].width = self._workings.column_dimensions["B"].width = 30
        row = next(self._workings_rows)
        self._workings.cell(row, 1, node.name)
        cell = self._workings.cell(row, 2)
        assert isinstance(cell, Cell)
        return cell

    def home(self, node: Named) -> LiveCell:
        """The cell that holds `node`, which goes on the hidden sheet if it has none yet."""
        if node not in self._homes:
            if isinstance(node, Input):
                self.ask(self._working_cell(node), node)
            else:
                self.put(self._working_cell(node), node, NOT_AVAILABLE if node.label else False)
        return self._homes[node]

    def _write_formulas(self) -> None:
        for condition in self.conditions:
            condition.written = self._formula(condition.test, condition.sheet)
        for table in self.tables:
            for column in table.columns:
                form = _row_formula(table, column)
                column.written = "" if form is None else "=" + self._formula(form, table.sheet, table)
        # The list grows as formulas reach nodes that have no place yet.
        for cell in self.cells:
            if cell.formula is not None:
                cell.written = "=" + self._formula(cell.formula, cell.sheet, cell)

    def _formula(self, expr: Expr, sheet: Worksheet, within: Table | LiveCell | None = None) -> str:
        return formula(expr, partial(self._refer, sheet, within), self.fixed, self._homes)

    def _refer(self, sheet: Worksheet, within: Table | LiveCell | None, node: Expr, whole: bool) -> str | None:
        if not isinstance(node, Named):
            home = self._homes.get(node)
            return None if home is None or home is within else sheet_prefix(home.sheet.title) + home.absolute
        if not node.is_column and node not in self._columns:
            self.home(node)
            return node.name + self._suffix
        if isinstance(within, Table) and node is within.index:
            return f"(ROW()-{within.first_row - 1})"
        if node not in self._columns:
            return None
        table, _ = self._columns[node]
        if table is within and not whole:
            return table.letter(node) + ROW
        prefix = "" if table.sheet is sheet else sheet_prefix(table.sheet.title)
        return prefix + table.span(node, absolute=True)

    def _names(self) -> dict[str, Target]:
        names = {}
        for node, home in self._homes.items():
            if isinstance(node, Named):
                is_public = bool(node.label) or node in self._gates
                names[node.name] = Target(sheet_prefix(home.sheet.title) + home.absolute, is_public)
        for node, (table, column) in self._columns.items():
            name = column.node.name if column.name is None else column.name
            if name:
                names[name] = Target(sheet_prefix(table.sheet.title) + table.span(node, absolute=True), True)
        return names


def _row_formula(table: Table, column: Column) -> Expr | None:
    node = column.node
    if column.formula is not None or isinstance(node, Input):
        return column.formula
    assert isinstance(node, Step)
    form = node.expr if node.needs is None else IF(node.needs, node.expr, _placeholder(table.missing))
    gate = table.row_gate if column.gate is None else column.gate
    return form if gate is None else IF(gate, form, _placeholder(table.spare))


def _placeholder(value: str) -> Expr | str:
    return sheet_only("NA()") if value is NO_POINT else value
