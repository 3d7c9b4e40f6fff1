"""What a report holds besides the fit, and the layout that follows from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from slr_xl.errors import InputError
from slr_xl.expression import Expr, Input, Values
from slr_xl.expression.functions import EXCEL_EPOCH
from slr_xl.regression import checking, flagged_rows
from slr_xl.regression import sentences as say
from slr_xl.regression import steps as s
from slr_xl.regression import variables as v
from slr_xl.report.choices import EXTRA_SHEETS, MOST_ROWS
from slr_xl.report.formats import Formats, formats_of_x, formats_of_y
from slr_xl.safe_text import counted, printable

title = Input("report_title")
source = Input("report_source")
label_name = Input("label_name")
x_to_predict = Input("predict_at", is_column=True)
left_out_row = Input("left_out_row", is_column=True)
left_out_reason = Input("left_out_reason", is_column=True)

_LONGEST_TITLE = 250
_SPARE_ROWS = 20
_LONGEST_LABEL = 200
ROWS_ON_A_PAGE = 60
_MOST_PRINTED = 10 * ROWS_ON_A_PAGE
_MOST_FORECASTS = 12
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


@dataclass(frozen=True)
class Contents:
    """The keyword options of `write_report` and `save_report`."""

    title: str = ""
    """By default the title names the variables."""
    predict: Sequence[Any] | float = ()
    """Values of x to predict at. The first is worked in full; by default that is `default_x`."""
    sheets: Sequence[str] = EXTRA_SHEETS
    """Which of the extra sheets to add."""
    capacity: int = 0
    """How many pairs the Data sheet has room for, if that should be more than the usual margin gives."""
    source: str = ""
    """Where the data came from."""
    left_out: Sequence[tuple[int, str]] = ()
    """The row number and reason for each row of the source that is not in the fit."""
    label_name: str = ""
    """The heading for the rows' labels, if the fit was given some."""
    brief: bool = False
    """Whether to put a one-page sheet in plain words first."""


@dataclass(frozen=True)
class Layout:
    """Everything that a report's formulas and styles depend on. Reports with equal layouts differ only in values."""

    capacity: int
    is_blank: bool
    prediction_rows: int
    left_out_rows: int
    sheets: frozenset[str]
    tail: str
    has_null_slope: bool
    brief_forecasts: int
    """How many forecasts the brief sheet lists. Without that sheet, 0."""
    x_is_date: bool
    x_is_percent: bool
    y_is_percent: bool
    log_x: bool
    log_y: bool
    x_formats: Formats
    y_formats: Formats
    has_labels: bool
    printed_rows: int
    name_length: int
    unit_length: int
    title_length: int
    source_length: int

    @property
    def fixed(self) -> dict[Expr, Any]:
        """The inputs that are built into the formulas."""
        fixed: dict[Expr, Any] = {s.tail: self.tail, s.log_x: self.log_x, s.log_y: self.log_y}
        fixed[flagged_rows.has_labels] = self.has_labels
        if not self.has_null_slope:
            fixed[s.null_slope] = 0
        if not self.is_blank:
            fixed |= {v.x_is_date: self.x_is_date, v.x.is_percent: self.x_is_percent, v.y.is_percent: self.y_is_percent}
        return fixed

    @property
    def text_lengths(self) -> dict[Expr, float]:
        """How many characters to leave room for in the parts of sentences that vary most."""
        name, unit = self.name_length, self.unit_length
        lengths: dict[Expr, float] = {row.name: 36 for row in flagged_rows.ALL}
        lengths |= {v.x_step_text: 12 + unit + name, say.p_text: 11}
        for variable in (v.x, v.y):
            lengths |= dict.fromkeys((variable.name, variable.label, variable.term, variable.fitted_term), name)
            lengths |= {variable.title: name + unit, variable.unit_words: unit, variable.sign: 1}
        return lengths


def default_x(values: Values) -> float:
    """Return the x that a report predicts at unless it is told one: the middle x, or the period after the last date."""
    x = values[s.x_typed]
    if not len(x):
        return math.nan
    if not values[v.x_is_date]:
        return float(np.partition(x, len(x) // 2)[len(x) // 2])
    last = float(x.max())
    months = _MONTHS_IN.get(values.of(v.period))
    return last + (values.of(v.period_days) if months is None else _days_in_months_after(last, months))


def _days_in_months_after(serial: float, months: int) -> int:
    """Count the days to the same day so many months on. From the end of a month, count to the end of that one."""
    day = EXCEL_EPOCH + math.floor(serial)
    this_month = day.astype("datetime64[M]")
    month_end = (this_month + months + 1).astype("datetime64[D]") - 1
    same_day = (this_month + months).astype("datetime64[D]") + (day - this_month)
    ends_a_month = (day + 1).astype("datetime64[M]") != this_month
    target = month_end if ends_a_month else min(same_day, month_end)
    return int((target - day).astype(int))


def plan(values: Values, contents: Contents, n_missing: int = 0) -> tuple[Layout, dict[Any, Any]]:
    """Return the layout for a fit's inputs, and the report's own inputs. `values` keeps what is worked out here."""
    sheets = frozenset([contents.sheets] if isinstance(contents.sheets, str) else contents.sheets)
    if unknown := sorted(sheets.difference(EXTRA_SHEETS)):
        raise InputError(f"There is no sheet called {unknown[0]!r}. Choose from: {', '.join(EXTRA_SHEETS)}.")
    x = values[s.x]
    wanted = [contents.predict] if np.ndim(contents.predict) == 0 else contents.predict
    predict = np.array([checking.as_x_new(value, is_logged=values[s.log_x]) for value in wanted])  # type: ignore[union-attr]
    rows = max(len(x), len(predict), contents.capacity)
    if rows > MOST_ROWS:
        raise InputError(
            f"{rows:,} rows do not fit on a sheet: a report holds at most {MOST_ROWS:,}. "
            "A fit without a workbook takes any number of rows."
        )
    labels = values[flagged_rows.labels]
    left_out = contents.left_out[:MOST_ROWS]
    heading = printable(contents.title).strip()[:_LONGEST_TITLE]
    origin = printable(_origin(contents, n_missing))
    layout = Layout(
        capacity=max(_with_margin(len(x)), contents.capacity),
        is_blank=not len(x),
        prediction_rows=_with_margin(len(predict)) if len(predict) > 1 else 0,
        left_out_rows=_with_margin(len(left_out)) if left_out else 0,
        sheets=sheets,
        tail=values[s.tail],
        has_null_slope=values[s.null_slope] != 0,
        brief_forecasts=min(max(len(predict), 1), _MOST_FORECASTS) if contents.brief else 0,
        x_is_date=bool(values[v.x_is_date]),
        x_is_percent=values[v.x.is_percent],
        y_is_percent=values[v.y.is_percent],
        log_x=values[s.log_x],
        log_y=values[s.log_y],
        x_formats=formats_of_x(values),
        y_formats=formats_of_y(values),
        has_labels=values[flagged_rows.has_labels],
        printed_rows=min(_rounded_up(max(len(x), 1), ROWS_ON_A_PAGE), _MOST_PRINTED),
        name_length=_rounded_up(max(len(values[v.x.name]), len(values[v.y.name]), 1), 24),
        unit_length=_rounded_up(max(len(values[v.x.unit_words]), len(values[v.y.unit_words]), 1), 18),
        title_length=_rounded_up(len(heading), 70),
        source_length=_rounded_up(len(origin), 140),
    )
    return layout, {
        s.x_new: predict[0] if len(predict) else default_x(values),
        flagged_rows.labels: np.array([printable(str(label))[:_LONGEST_LABEL] for label in labels], object),
        label_name: printable(contents.label_name)[:_LONGEST_LABEL] or "Label",
        title: heading,
        source: origin,
        x_to_predict: predict,
        left_out_row: np.array([row for row, _ in left_out], dtype=float),
        left_out_reason: np.array([printable(reason)[:200] for _, reason in left_out], dtype=str),
    }


def _origin(contents: Contents, n_missing: int) -> str:
    notes = [f"Source: {contents.source}."] if contents.source else []
    if contents.left_out:
        notes.append(f"Left out: {counted(len(contents.left_out), 'row')}, listed on the last sheet.")
    if n_missing:
        notes.append(f"Left out: {counted(n_missing, 'pair')} with a missing value.")
    return " ".join(notes)


def _with_margin(rows: int) -> int:
    """Coarse sizes let many reports share one layout."""
    if rows <= ROWS_ON_A_PAGE:
        return 50 if rows <= 30 else 80
    step = 100 if rows < 1000 else 10 ** (len(str(rows)) - 2)
    return min(_rounded_up(rows + _SPARE_ROWS, step), MOST_ROWS)


def _rounded_up(number: int, step: int) -> int:
    return -(-number // step) * step
