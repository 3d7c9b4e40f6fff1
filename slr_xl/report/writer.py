"""The two ways to a report: into the caller's workbook, or straight to a file."""

from functools import lru_cache, partial
from typing import Any

from openpyxl import Workbook
from openpyxl.utils.datetime import WINDOWS_EPOCH
from openpyxl.worksheet.worksheet import Worksheet

from slr_xl.errors import InputError
from slr_xl.expression import Values
from slr_xl.functions.embedding import add_lambdas
from slr_xl.regression import diagnostics
from slr_xl.regression import steps as s
from slr_xl.regression.result import Result
from slr_xl.report import guard
from slr_xl.report.assumptions_sheet import add_assumptions_sheet
from slr_xl.report.brief_sheet import add_brief_sheet
from slr_xl.report.charts_sheet import add_charts_sheet
from slr_xl.report.contents import Contents, Layout, plan
from slr_xl.report.data_sheet import add_data_sheet
from slr_xl.report.edits import values_after_edits
from slr_xl.report.list_sheets import add_left_out_sheet, add_predictions_sheet
from slr_xl.report.plots import Plots
from slr_xl.report.summary_sheet import add_summary_sheet
from slr_xl.report.unusual_rows_sheet import add_unusual_rows_sheet
from slr_xl.report.worked_sheet import add_worked_sheet
from slr_xl.xlsx.files import Destination, check_workbook_name, write_file
from slr_xl.xlsx.live import LiveBook
from slr_xl.xlsx.package import new_workbook
from slr_xl.xlsx.places import Table
from slr_xl.xlsx.real_cells import fill
from slr_xl.xlsx.template import Template

# These keep their names in a report that lacks the sheet that shows them.
_ALWAYS_NAMED = (s.adj_r_squared, s.f_stat, diagnostics.durbin_watson)


def write_report(workbook: Workbook, result: Result, **options: Any) -> Worksheet:
    """Adds the worked sheets after the workbook's own, and returns the first. Save it with `slr_xl.save`.

    The options are `title`, `predict`, `sheets`, `capacity`, `source`, `left_out`, `label_name` and `brief`.
    """
    if workbook.write_only or workbook.read_only:
        raise InputError("A report cannot go in a write-only or read-only workbook. Open it in the ordinary way.")
    layout, own_inputs = plan(Values(result.inputs), Contents(**options), result.n_missing)
    inputs = result.inputs | own_inputs
    if layout.x_is_date and workbook.epoch != WINDOWS_EPOCH:
        raise InputError("This workbook counts dates from 1904, which would shift x. Use a new workbook.")
    was_blank = len(workbook.sheetnames) == 1 and not any(workbook.worksheets[0].values)
    book, data = lay_out(workbook, layout)
    fill(book, guard.on_clean_data(data, inputs), partial(values_after_edits, data, inputs))
    first_sheet = next(iter(book.titles))
    if was_blank:
        workbook.worksheets[0].sheet_view.tabSelected = False
        workbook.active = first_sheet
    return first_sheet


def save_report(result: Result, destination: Destination, **options: Any) -> None:
    """Writes a new workbook with the same sheets as `write_report`, and takes the same options. It is far faster."""
    check_workbook_name(destination)
    template, values = _prepared(result.inputs, Contents(**options), result.n_missing)
    write_file(destination, partial(template.write, values))


def render_report(fit_inputs: dict[Any, Any], contents: Contents, n_missing: int = 0) -> bytes:
    """Return the bytes of a report's file."""
    template, values = _prepared(fit_inputs, contents, n_missing)
    return template.render(values)


def _prepared(fit_inputs: dict[Any, Any], contents: Contents, n_missing: int) -> tuple[Template, Values]:
    values = Values(fit_inputs)
    layout, own_inputs = plan(values, contents, n_missing)
    template, data = _template(layout)
    return template, guard.on_clean_data(data, values | own_inputs)


def lay_out(workbook: Workbook, layout: Layout) -> tuple[LiveBook, Table]:
    book = LiveBook(workbook, guard.ready, layout.fixed)
    wanted = {
        "Brief": layout.brief_forecasts,
        "Regression": True,
        "Data": True,
        "Predictions": layout.prediction_rows,
        "Assumptions": "assumptions" in layout.sheets,
        "Unusual rows": "assumptions" in layout.sheets,
        "Summary": "summary" in layout.sheets,
        "Charts": "charts" in layout.sheets,
        "Left out": layout.left_out_rows,
        "Chart points": True,
    }
    sheets = {title: book.add_sheet(title) for title, is_wanted in wanted.items() if is_wanted}
    data = add_data_sheet(book, layout, sheets["Data"], sheets["Regression"])
    plots = Plots(book, layout, sheets["Chart points"])
    add_worked_sheet(book, layout, sheets["Regression"], sheets["Data"], plots)
    if "Predictions" in sheets:
        add_predictions_sheet(book, layout, sheets["Predictions"])
    if "Assumptions" in sheets:
        add_assumptions_sheet(book, layout, sheets["Assumptions"], plots)
        add_unusual_rows_sheet(book, layout, sheets["Unusual rows"])
    if "Summary" in sheets:
        add_summary_sheet(book, layout, sheets["Summary"])
    if "Charts" in sheets:
        add_charts_sheet(book, layout, sheets["Charts"], plots)
    if "Left out" in sheets:
        add_left_out_sheet(book, layout, sheets["Left out"])
    if "Brief" in sheets:
        add_brief_sheet(book, layout, sheets["Brief"], sheets.get("Predictions", sheets["Regression"]), plots)
    for step in _ALWAYS_NAMED:
        book.home(step)
    book.finish()
    add_lambdas(workbook)
    return book, data


@lru_cache(maxsize=32)
def _template(layout: Layout) -> tuple[Template, Table]:
    book, data = lay_out(new_workbook(), layout)
    if layout.is_blank:
        book.workbook.active = data.sheet
    return Template(book), data
