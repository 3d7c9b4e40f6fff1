"""SLR_INTERPRET: the report's own sentences, from plainer parts.

All that a report does would take the LAMBDA far past the length that Excel can save. So a name is used as it is
typed, apart from a currency's sign or % in brackets at its end; no date is written out; and nor is "billion".
"""

from typing import Any

from slr_xl.expression import Call, Expr, Operand
from slr_xl.expression.functions import ABS, AND, CONTAINS, COUNT_EQUAL, IF, LEFT, LEN, LOWER, OR, RIGHT, TRIM, text
from slr_xl.expression.nodes import JOIN, Reused
from slr_xl.functions import arguments as a
from slr_xl.regression import sentences as say
from slr_xl.regression import steps as s
from slr_xl.regression import variables as v
from slr_xl.regression.names import CURRENCY_SIGNS
from slr_xl.regression.quantities import NODES

# A function sees values and not their formats, but 45,658 under the name Month is a date.
_reads_as_dates = AND(CONTAINS("date day week month quarter", LOWER(v.x.name)), LEN(v.x.name) > 2, s.x_min > 9999)
_x_holds_dates = OR(a.x_format.node.eq("date"), _reads_as_dates)
interpretation = text(
    "{slope} {intercept}{fit} {test}",
    slope=say.slope_meaning,
    intercept=IF(_x_holds_dates, "", JOIN(say.intercept_meaning, " ")),
    fit=say.r_squared_meaning,
    test=say.conclusion,
)

_MARKS = "".join(f"({mark})" for mark in f"{CURRENCY_SIGNS}%")


def _mark_in(name: Expr) -> Call:
    """Return the $ of "cost ($)"."""
    return IF(CONTAINS(_MARKS, JOIN("(", RIGHT(JOIN("  ", name), 2))), LEFT(RIGHT(name, 2), 1), "")


def _plainly(variable: v.Variable, letter: str, cell_format: Expr) -> dict[Any, Operand]:
    mark = Reused(_mark_in, variable.name)
    is_percent = cell_format.eq("percent")
    unit = IF(is_percent, "%", mark)
    return {
        variable.is_percent: is_percent,
        variable.term: IF(variable.name.eq(""), letter, TRIM(LEFT(variable.name, LEN(variable.name) - 3 * LEN(mark)))),
        variable.full_unit: unit,
        variable.sign: IF(unit.eq("%"), "", mark),
        variable.unit_words: "",
        variable.is_in_thousands: False,
    }


STAND_INS: dict[Any, Operand] = {
    **_plainly(v.y, "y", a.y_format.node),
    **_plainly(v.x, "x", a.x_format.node),
    v.rows_per_date: COUNT_EQUAL(s.x, s.x_max),
    v.is_hourly: False,
    v.x.digits: 8,
    v.y.digits: 4,
    v.x_step: IF(_x_holds_dates, v.period_days, v.x_step.expr),
    v.x_step_text: IF(_x_holds_dates, JOIN("extra ", v.period), v.x_step_text.expr),
    NODES["change_text"]: v.y.difference(ABS(say.step_change)),
    NODES["intercept_text"]: v.y.figure(NODES["intercept_height"], v.y.rounded(4)),
}
"""Each may use those above it."""
