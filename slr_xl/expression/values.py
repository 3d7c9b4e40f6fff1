"""The numpy back end: each quantity is worked out when it is first asked for, and only once."""

from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

import numpy as np

from slr_xl.expression.compiling import compiled, is_choice
from slr_xl.expression.functions import IF
from slr_xl.expression.nodes import Call, Constant, Expr, Named, Option, Step

_WorkOut = Callable[["Values"], Any]
_USES_BEFORE_COMPILING = 12  # By then, walking has lost about as much time as compiling takes.


class Values(dict[Expr, Any]):
    """The values of expressions, given their inputs. A step may be given too, which overrides its formula.

    A value that does not exist is NaN. `of` keeps numpy quiet about those; indexing leaves that to the caller.
    """

    def __init__(self, given: Mapping[Any, Any], *, stable: bool = False) -> None:
        super().__init__(given)
        self.stable = stable

    @np.errstate(all="ignore")
    def of(self, node: Expr) -> Any:
        return self[node]

    def __missing__(self, node: Expr) -> Any:
        try:
            work_out = node.compiled[self.stable]
        except KeyError:
            work_out = node.compiled[self.stable] = _definition(node, self.stable)
        value = self[node] = work_out(self)
        return value


def _definition(node: Expr, stable: bool) -> _WorkOut:
    """Return what works the node out. It walks the node's form, until the node is in enough use to be compiled."""
    form = _form(node, stable)
    uses = count(1)

    def work_out(values: Values) -> Any:
        if next(uses) == _USES_BEFORE_COMPILING:
            node.compiled[stable] = compiled(form)
        return _walk(form, values)

    return work_out


def _form(node: Expr, stable: bool) -> Expr:
    if isinstance(node, Step):
        form = node.stable if stable else node.expr
        if node.needs is None:
            return form
        missing = np.nan if node.needs.is_column or not node.is_column else _first_column(form) * np.nan
        return IF(node.needs, form, missing)
    if isinstance(node, Option):
        return Constant(node.default)
    if isinstance(node, Named):
        raise KeyError(f"No value was given for {node.name}.")
    return node


def _first_column(node: Expr) -> Expr:
    """A column of the same length that is cheap to get, and exists whether or not `node` does."""
    return _first_column(next(arg for arg in node.args if arg.is_column)) if isinstance(node, Call) else node


def _walk(node: Expr, values: Values) -> Any:
    if not isinstance(node, Call):
        return node.value if isinstance(node, Constant) else values[node]
    if is_choice(node):
        test, then, otherwise = node.args
        return _walk(then if _walk(test, values) else otherwise, values)
    return node.meaning(*[_walk(arg, values) for arg in node.args])
