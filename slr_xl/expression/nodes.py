"""The expression type. Nodes compare by identity, so they can be keys; `eq` builds Excel's `=`."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

Operand: TypeAlias = "Expr | float | str"


@dataclass(frozen=True, eq=False)
class Function:
    """An Excel function or operator, with its meaning in numpy."""

    spelling: str
    """As it is stored in a file: a name, an operator, or a pattern with `{0}` for the first argument."""
    meaning: Callable[..., Any]
    whole: tuple[int, ...] = ()
    """The arguments that it takes as whole columns. It works on the others row by row."""
    precedence: int | None = None
    """Set for operators only. Higher binds tighter."""
    single: Callable[..., Any] | None = None
    """The same meaning for arguments that are not columns, where numpy's takes several times as long."""

    def __call__(self, *args: Operand) -> Call:
        return Call(self, tuple(as_expr(arg) for arg in args))


class Expr:
    is_column = False

    def __init__(self) -> None:
        self.compiled: dict[bool, Callable[[Any], Any]] = {}

    def __add__(self, other: Operand) -> Call:
        return ADD(self, other)

    def __radd__(self, other: Operand) -> Call:
        return ADD(other, self)

    def __sub__(self, other: Operand) -> Call:
        return SUBTRACT(self, other)

    def __rsub__(self, other: Operand) -> Call:
        return SUBTRACT(other, self)

    def __mul__(self, other: Operand) -> Call:
        return MULTIPLY(self, other)

    def __rmul__(self, other: Operand) -> Call:
        return MULTIPLY(other, self)

    def __truediv__(self, other: Operand) -> Call:
        return DIVIDE(self, other)

    def __rtruediv__(self, other: Operand) -> Call:
        return DIVIDE(other, self)

    def __pow__(self, other: Operand) -> Call:
        return POWER(self, other)

    def __rpow__(self, other: float) -> Call:
        return POWER(float(other), self)

    def __neg__(self) -> Call:
        return NEGATE(self)

    def __lt__(self, other: Operand) -> Call:
        return LESS(self, other)

    def __le__(self, other: Operand) -> Call:
        return AT_MOST(self, other)

    def __gt__(self, other: Operand) -> Call:
        return GREATER(self, other)

    def __ge__(self, other: Operand) -> Call:
        return AT_LEAST(self, other)

    def eq(self, other: Operand) -> Call:
        return EQUAL(self, other)

    def __bool__(self) -> bool:
        raise TypeError("An expression has no truth value until it is evaluated. Use IF, AND or OR.")


class Constant(Expr):
    def __init__(self, value: float | str) -> None:
        super().__init__()
        self.value = value


class Call(Expr):
    def __init__(self, function: Function, args: tuple[Expr, ...]) -> None:
        super().__init__()
        self.function = function
        self.args = args
        self.meaning = function.single or function.meaning
        for index, arg in enumerate(args):
            if arg.is_column:
                self.meaning = function.meaning
                self.is_column |= index not in function.whole


class Reused(Call):
    """`build(*given)`. A cell spells it out each time; a LAMBDA, and Python, define it once and call it."""

    def __init__(self, build: Callable[..., Call], *given: Operand) -> None:
        built = build(*given)
        super().__init__(built.function, built.args)
        self.build = build
        self.given = tuple(map(as_expr, given))


class Named(Expr):
    def __init__(self, name: str, label: str, symbol: str) -> None:
        super().__init__()
        self.name = name
        self.label = label
        self.symbol = symbol

    def __repr__(self) -> str:
        return f"<{self.name}>"


class Input(Named):
    """A value that comes from outside."""

    def __init__(self, name: str, label: str = "", symbol: str = "", *, is_column: bool = False) -> None:
        super().__init__(name, label, symbol)
        self.is_column = is_column


class Option(Input):
    """An input that has a default. Formulas build its value in, unless the caller gives it a place."""

    def __init__(self, name: str, default: float | str, label: str = "") -> None:
        super().__init__(name, label)
        self.default = default


class Step(Named):
    """A named quantity.

    `expr` is the form that is taught, which cells show. `stable` is an equal form that loses fewer digits.
    Where `needs` is false the quantity does not exist.
    """

    def __init__(
        self,
        name: str,
        expr: Expr,
        label: str = "",
        symbol: str = "",
        *,
        stable: Expr | None = None,
        needs: Expr | None = None,
    ) -> None:
        super().__init__(name, label, symbol)
        self.expr = expr
        self.stable = expr if stable is None else stable
        self.needs = needs
        self.is_column = expr.is_column


def as_expr(operand: Operand) -> Expr:
    return operand if isinstance(operand, Expr) else Constant(operand)


def as_text(value: Any) -> str:
    """Return a text or a number as Excel joins it."""
    # Adding zero turns -0.0 into 0.0.
    return value if isinstance(value, str) else f"{float(value) + 0:.15G}"


EQUAL = Function("=", operator.eq, precedence=1)
LESS = Function("<", operator.lt, precedence=1)
AT_MOST = Function("<=", operator.le, precedence=1)
GREATER = Function(">", operator.gt, precedence=1)
AT_LEAST = Function(">=", operator.ge, precedence=1)
JOIN = Function("&", lambda *parts: "".join(map(as_text, parts)), precedence=2)
ADD = Function("+", operator.add, precedence=3)
SUBTRACT = Function("-", operator.sub, precedence=3)
MULTIPLY = Function("*", operator.mul, precedence=4)
DIVIDE = Function("/", np.divide, precedence=4, single=lambda top, bottom: np.float64(top) / bottom)
POWER = Function("^", operator.pow, precedence=5)
# In Excel, unlike in Python, -a^2 is (-a)^2.
NEGATE = Function("-", operator.neg, precedence=6)
