"""The Excel functions that expressions may use, each with its numpy or scipy meaning.

NaN stands for a value that does not exist. In a sheet that is text, which MAX, MIN and MATCH pass over.
"""

import math
import operator
from functools import reduce
from string import Formatter
from typing import Any

import numpy as np
from scipy import special

from slr_xl.expression.nodes import JOIN, Call, Function, Operand, as_text

EXCEL_EPOCH = np.datetime64("1899-12-30")
_NOTHING = np.array([np.nan])


def _round(value: float, decimals: float) -> float:
    """Halves go away from zero, judged on the decimal digits that Excel shows."""
    if not math.isfinite(value):
        return value
    scale = float(10.0**decimals)
    return math.copysign(math.floor(math.fabs(value) * scale * (1 + 4e-16) + 0.5) / scale, value)


def _fixed(value: float, decimals: float) -> str:
    return f"{_round(value, decimals):,.{int(decimals)}f}"


def _t_dist(t: Any, df: Any, cumulative: bool) -> Any:
    if cumulative:
        return special.stdtr(df, t)
    return np.exp(-special.betaln(df / 2, 0.5) - (df + 1) / 2 * np.log1p(t * t / df)) / np.sqrt(df)


def _index(column: Any, position: Any) -> Any:
    if not isinstance(position, np.ndarray):
        return column[int(position) - 1] if position <= len(column) else np.float64(np.nan)
    # A position that is past the end, or NaN, finds the NaN that is put there.
    return np.concatenate((column, _NOTHING))[np.fmin(position, len(column) + 1).astype(np.intp) - 1]


def _choose(test: Any, then: Any, otherwise: Any) -> Any:
    # As objects, rows point to one text instead of each holding a copy.
    return np.where(test, *[np.array(part, object) if isinstance(part, str) else part for part in (then, otherwise)])


def _date_part(spelling: str, part: str) -> Function:
    return Function(spelling, lambda serial: getattr((EXCEL_EPOCH + math.floor(serial)).item(), part))


def only_in_a_sheet(*_: Any) -> Any:
    """Stand for the meaning of a formula that Python cannot work out."""
    raise TypeError("Only a spreadsheet can evaluate this formula. Give its value as an input.")


IF = Function("IF", _choose)
AND = Function("AND", lambda *tests: reduce(operator.and_, tests), single=lambda *tests: all(tests))
OR = Function("OR", lambda *tests: reduce(operator.or_, tests), single=lambda *tests: any(tests))
NOT = Function("NOT", np.logical_not, single=operator.not_)
ISNUMBER = Function("ISNUMBER", np.isfinite, single=math.isfinite)

ABS = Function("ABS", abs)
SIGN = Function("SIGN", np.sign)
SQRT = Function("SQRT", np.sqrt)
INT = Function("INT", np.floor)
MOD = Function("MOD", np.mod)
LN = Function("LN", np.log)
EXP = Function("EXP", np.exp)
LOG10 = Function("LOG10", np.log10)
ROUND = Function("ROUND", _round)
FIXED = Function("FIXED", _fixed)
GREATER_OF = Function("MAX", np.maximum, single=lambda a, b: a if a >= b or a != a else b)
LESSER_OF = Function("MIN", np.minimum, single=lambda a, b: a if a <= b or a != a else b)
YEAR = _date_part("YEAR", "year")
MONTH = _date_part("MONTH", "month")
DAY = _date_part("DAY", "day")

LEN = Function("LEN", lambda value: len(as_text(value)))
LEFT = Function("LEFT", lambda text, count: text[: int(count)])
RIGHT = Function("RIGHT", lambda text, count: text[-int(count) :])
MID = Function("MID", lambda text, start, count: text[int(start) - 1 : int(start + count) - 1])
FIND = Function("FIND", lambda part, text: text.index(part) + 1)
CONTAINS = Function("ISNUMBER(FIND({1},{0}))", operator.contains)
TRIM = Function("TRIM", lambda text: " ".join(filter(None, text.split(" "))))
LOWER = Function("LOWER", str.lower)
EXACT = Function("EXACT", operator.eq)

COUNT_EQUAL = Function("SUMPRODUCT(--({0}={1}))", lambda column, value: np.count_nonzero(column == value), whole=(0,))
COUNT = Function("COUNT", len, whole=(0,))
COUNT_TEXT = Function("SUMPRODUCT(--(LEN({0})>0))", np.count_nonzero, whole=(0,))
SUM = Function("SUM", np.add.reduce, whole=(0,))
AVERAGE = Function("AVERAGE", lambda column: np.add.reduce(column) / len(column), whole=(0,))
STDEV_S = Function("_xlfn.STDEV.S", lambda column: column.std(ddof=1), whole=(0,))
MAX = Function("MAX", np.fmax.reduce, whole=(0,))
MIN = Function("MIN", np.fmin.reduce, whole=(0,))
SUMSQ = Function("SUMSQ", lambda column: column.dot(column), whole=(0,))
SUMPRODUCT = Function("SUMPRODUCT", np.dot, whole=(0, 1))
INDEX = Function("INDEX", _index, whole=(0,))
SMALL = Function("SMALL", lambda column, rank: _index(np.sort(column), rank), whole=(0,))
MATCH = Function("MATCH({0},{1},0)", lambda value, column: (column == value).argmax() + 1, whole=(1,))
SUM_OF_SQUARED_CHANGES = Function(
    "SUMXMY2(INDEX({0},{1}):INDEX({0},{2}-1),INDEX({0},{1}+1):INDEX({0},{2}))",
    lambda column, first, last: np.square(column[first:last] - column[first - 1 : last - 1]).sum(),
    whole=(0,),
)

T_DIST = Function("_xlfn.T.DIST", _t_dist)
T_INV = Function("_xlfn.T.INV", lambda probability, df: special.stdtrit(df, probability))
F_DIST_RT = Function("_xlfn.F.DIST.RT", lambda f, df_top, df_bottom: special.fdtrc(df_top, df_bottom, f))
CHISQ_DIST_RT = Function("_xlfn.CHISQ.DIST.RT", lambda statistic, df: special.chdtrc(df, statistic))
NORM_S_DIST = Function("_xlfn.NORM.S.DIST({0},TRUE)", special.ndtr)
NORM_S_INV = Function("_xlfn.NORM.S.INV", special.ndtri)


def text(pattern: str, **parts: Operand) -> Call:
    """Joins text as `str.format` would: `text("n is {n}", n=n)`."""
    pieces: list[Operand] = []
    for literal, field, _, _ in Formatter().parse(pattern):
        pieces += [literal] if literal else []
        pieces += [parts[field]] if field else []
    return JOIN(*pieces)


def first_of(*cases: tuple[Operand, Operand], otherwise: Operand) -> Call:
    """The value of the first case whose test holds, as nested IFs."""
    (test, value), *rest = cases
    return IF(test, value, first_of(*rest, otherwise=otherwise) if rest else otherwise)


def sheet_only(pattern: str, *args: Operand, whole: bool = True) -> Call:
    """A formula about the sheet itself, such as where its cells are. It has no meaning in Python."""
    return Function(pattern, only_in_a_sheet, whole=tuple(range(len(args))) if whole else ())(*args)
