"""Each function as a named LAMBDA: the formulas that read its arguments, and then the course's steps.

Three habits here keep the formulas right in other programs besides Excel, and quick on whole columns: a number
is recognised by sorting before empty text; an array is counted with SUM or ROWS; and MAP sees few cells.
"""

from typing import Any

from slr_xl.expression import Call, Constant, Expr, Input, Step
from slr_xl.expression.functions import AVERAGE, IF, MAX, MIN, SUM, SUMSQ, TRIM, first_of, sheet_only
from slr_xl.expression.lambdas import MAP, LambdaWriter, Parameter, lambda_of
from slr_xl.expression.nodes import ADD, JOIN, Reused
from slr_xl.functions import arguments as a
from slr_xl.functions import ranges
from slr_xl.functions.arguments import Argument
from slr_xl.functions.catalogue import Declaration
from slr_xl.functions.cells import BAD_VALUE, IS_ERROR
from slr_xl.functions.interpretation import interpretation
from slr_xl.regression import steps as s

_FILTER = "_xlfn._xlws.FILTER({0},{1})"


def as_lambda(function: Declaration) -> str:
    """Return the text that a workbook stores as the function's defined name."""
    parameters = {one: Parameter(one.name, optional=one.default is not None) for one in function.arguments}
    definitions: dict[Any, Expr] = {}
    for argument, parameter in parameters.items():
        if argument.kind == "number":
            definitions[argument.node] = _or_default(argument, parameter, _one_cell(parameter, parameter))
        elif argument.kind != "range":
            definitions[argument.node] = _or_default(argument, parameter, Reused(_text_in, parameter))
            # Whatever uses the text passes its error on, so that needs no rule.
            [fault] = argument.faults
            definitions[fault] = first_of(*argument.rules, otherwise=0) if argument.rules else Constant(0)
    if a.y in parameters:
        definitions |= _pairs(parameters[a.y], parameters[a.x])
        if function.result is not interpretation:  # It shows few digits, and has no room to spare.
            definitions |= _refinements()
    body = function.result
    if function.faults:
        # A fault is an error or 0. Their sum is the first error, which IF passes on.
        body = IF(ADD(*function.faults), 0, body)
    return LambdaWriter(definitions | function.stand_ins, function.fixed).write(list(parameters.values()), body)


def _or_default(argument: Argument, given: Parameter, value: Expr) -> Expr:
    if argument.default is None:
        return value
    return IF(sheet_only("_xlfn.ISOMITTED({0})", given), argument.default, value)


def _one_cell(given: Expr, value: Expr) -> Call:
    return IF(sheet_only("ROWS({0})", given) * sheet_only("COLUMNS({0})", given) > 1, BAD_VALUE, value)


def _text_in(given: Expr) -> Call:
    return _one_cell(given, TRIM(JOIN(given, "")))


def _pairs(y: Parameter, x: Parameter) -> dict[Any, Expr]:
    ys, xs = (Step(f"{given.name}s", sheet_only('_xlfn.TOCOL(IF({0}="","",{0}))', given)) for given in (y, x))
    paired = Step("paired", (ys < "") * (xs < ""))
    skipped = Step("skipped", (1 - paired) * (1 - ys.eq("") * xs.eq("")))
    positions = sheet_only("_xlfn.SEQUENCE(ROWS({0}))", ys)
    is_typed = lambda_of(_is_number_stored_as_text)
    return {
        s.y: sheet_only(_FILTER, ys, paired),
        s.x: sheet_only(_FILTER, xs, paired),
        s.n: SUM(paired),
        ranges.left_out: sheet_only(_FILTER, positions, skipped),
        ranges.left_out_count: SUM(skipped),
        ranges.last_pair: MAX(positions * paired),
        **_facts(ranges.Y, y, ys, is_typed),
        **_facts(ranges.X, x, xs, is_typed),
    }


def _facts(side: ranges.RangeFacts, given: Parameter, cells: Step, is_typed: Call) -> dict[Input, Expr]:
    def first(when: Expr, test: Call) -> Call:
        return IF(when, sheet_only("IFERROR(MATCH(1,{0},0),1)", MAP(cells, test)), 0)

    is_error = lambda_of(lambda cell: IF(IS_ERROR(cell), 1, 0))
    texts = sheet_only('_xlfn._xlws.FILTER({0},{0}>"","")', cells)
    return {
        side.height: sheet_only("ROWS({0})", given),
        side.width: sheet_only("COLUMNS({0})", given),
        side.row: sheet_only("IF(ISREF({0}),MIN(ROW({0})),0)", given),
        side.column: sheet_only("IF(ISREF({0}),MIN(COLUMN({0})),0)", given),
        side.error: MAX(cells),
        side.error_at: first(IS_ERROR(side.error), is_error),
        side.has_typed: SUM(MAP(texts, is_typed)) > 0,
        side.typed_at: first(side.has_typed, is_typed),
    }


def _is_number_stored_as_text(cell: Expr) -> Expr:
    """1 or 0, from where each character is in the list of those allowed."""

    def place_in_list(position: Expr) -> Expr:
        character = sheet_only('MID(CLEAN({0})&" ",{1},1)', cell, position)
        return sheet_only("IFERROR(FIND({0},{1}),99)", character, ranges.DIGITS + ranges.NUMBER_MARKS)

    places = MAP(sheet_only("_xlfn.SEQUENCE(LEN(CLEAN({0}))+1)", cell), lambda_of(place_in_list))
    is_number = (MIN(places) <= len(ranges.DIGITS)) * (MAX(places) < 99) * sheet_only('(LEFT({0})<>"e")', cell)
    return IF(sheet_only("ISTEXT({0})", cell), is_number, 0)


def _refinements() -> dict[Step, Expr]:
    """What `fit` does for awkward data: it centres twice, and takes scatter that is only rounding for none."""
    x_rough, y_rough = Step("x_rough", s.x_dev.stable), Step("y_rough", s.y_dev.stable)
    scatter = Step("scatter", s.residual.stable)
    return {
        s.mean_rounding: AVERAGE(x_rough),
        s.x_dev: x_rough - s.mean_rounding,
        s.y_dev: y_rough - AVERAGE(y_rough),
        s.residual: scatter * (SUMSQ(scatter) > s.rounding_noise),
    }
