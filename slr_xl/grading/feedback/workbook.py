"""A feedback workbook for each student. The layout is made once, and only filled in for each."""

from dataclasses import dataclass
from typing import Any

from slr_xl.assignment.data_sets import DataSet
from slr_xl.assignment.record import Record
from slr_xl.assignment.settings import Settings
from slr_xl.expression import Values
from slr_xl.grading.feedback.first_page import FirstPage
from slr_xl.grading.feedback.marked_sheet import TITLE, MarkedSheet
from slr_xl.grading.student_result import StudentResult
from slr_xl.regression.result import fit
from slr_xl.report import guard
from slr_xl.report.contents import Contents, Layout, plan
from slr_xl.report.writer import lay_out
from slr_xl.xlsx.live import LiveBook
from slr_xl.xlsx.package import new_workbook
from slr_xl.xlsx.places import Table
from slr_xl.xlsx.template import Template


@dataclass(frozen=True)
class _Form:
    template: Template
    first_page: FirstPage
    marked_sheet: MarkedSheet
    solution_data: Table | None


class Feedback:
    """With `solutions`, each workbook also has the right answers and a worked solution, on its student's own data."""

    def __init__(self, record: Record, settings: Settings, *, solutions: bool) -> None:
        self._record, self._settings, self._solutions = record, settings, solutions
        self._issued = {handout.student.id: handout.data for handout in record.handouts}
        self._forms: dict[Layout | None, _Form] = {}

    def render(self, result: StudentResult) -> bytes:
        """Return the bytes of the student's workbook."""
        own = self._issued[result.student.id]
        layout, values = self._solution(own) if self._solutions else (None, {})
        if layout not in self._forms:
            self._forms[layout] = self._form(layout)
        form = self._forms[layout]
        if form.solution_data:
            values = guard.on_clean_data(form.solution_data, values)
        values |= form.first_page.values(result)
        # The marker's right answers are for the data in the file, which may be a classmate's.
        is_own_data = result.marked.data is not None and result.marked.data.pairs == own.pairs
        values |= form.marked_sheet.values(result, with_answers=self._solutions and is_own_data)
        return form.template.render(Values(values))

    def _solution(self, data: DataSet) -> tuple[Layout, dict[Any, Any]]:
        x, y = self._record.scenario.x, self._record.scenario.y
        line = fit(data.x, data.y, self._settings.alpha, x_name=x.name, y_name=y.name, x_unit=x.unit, y_unit=y.unit)
        contents = Contents(title="Worked solution, on your data", predict=[data.x_new], sheets=())
        layout, own_inputs = plan(Values(line.inputs), contents)
        return layout, line.inputs | own_inputs

    def _form(self, solution: Layout | None) -> _Form:
        book = LiveBook(new_workbook())
        next_sheets = [f'The sheet "{TITLE}" has each of your answers, marked.']
        if solution:
            next_sheets.append('The sheet "Regression" is a worked solution, on the data that you were given.')
        first_page = FirstPage(book, self._settings.title, " ".join(next_sheets))
        marked_sheet = MarkedSheet(book, self._record, self._settings)
        book.finish()
        if solution is None:
            return _Form(Template(book), first_page, marked_sheet, None)
        whole, data = lay_out(book.workbook, solution)
        whole.take_in(book)
        return _Form(Template(whole), first_page, marked_sheet, data)
