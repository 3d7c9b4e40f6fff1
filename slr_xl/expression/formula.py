"""The formula back end: an expression as the text that a workbook stores."""

import re
from collections.abc import Callable, Container, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from slr_xl.expression.functions import IF, only_in_a_sheet
from slr_xl.expression.nodes import JOIN, NEGATE, SUBTRACT, Call, Constant, Expr, Option, Step
from slr_xl.expression.values import Values

NOT_AVAILABLE = "n/a"
"""What a cell shows for a value that does not exist."""

Refer = Callable[[Expr, bool], str | None]
"""How to refer to a node, or None to spell it out. The flag says that a whole column is wanted."""

_Text = tuple[str, int]
"""Part of a formula, and how tightly it binds."""

_LONGEST_LITERAL = 250  # Excel allows 255 UTF-16 units.
_ATOM = 9


def formula(expr: Expr, refer: Refer, fixed: Mapping[Any, Any] | None = None, placed: Container[Expr] = ()) -> str:
    """Return `expr` as a formula, without the leading `=`.

    Nodes in `fixed` become constants, and the IFs that they settle vanish. So do options, and unlabelled steps that
    use only constants, unless they are among the `placed` nodes, which have a cell or a definition of their own.
    """
    return _Writer(refer, fixed or {}, placed).write(expr, whole=False)[0]


def as_typed(stored: str) -> str:
    """A stored formula as a person would type it."""
    return re.sub(r"_xl(fn|ws|pm|op)\.", "", stored)


class _Writer:
    def __init__(self, refer: Refer, fixed: Mapping[Any, Any], placed: Container[Expr]) -> None:
        self.refer = refer
        self.fixed = fixed
        self.placed = placed
        # A formula that shows a number uses the same parts many times over.
        self._written: dict[bool, dict[Expr, _Text]] = {False: {}, True: {}}

    def write(self, node: Expr, whole: bool) -> _Text:
        if isinstance(node, Constant):
            return _literal(node.value)
        written = self._written[whole]
        if node not in written:
            written[node] = self._call(node, whole) if isinstance(node, Call) else self._named(node, whole)
        return written[node]

    def _named(self, node: Expr, whole: bool) -> _Text:
        if self._is_fixed(node):
            return _literal(np.asarray(self._value(node)).item())
        if (reference := self.refer(node, whole)) is not None:
            return reference, _ATOM
        if isinstance(node, Step) and node.is_column:
            return self.write(node.expr, whole)
        raise LookupError(f"{node!r} is used but has no place.")

    def _call(self, call: Call, whole: bool) -> _Text:
        function, args = call.function, call.args
        if (reference := self.refer(call, whole)) is not None:
            return reference, _ATOM
        if function is IF and self._is_fixed(args[0]):
            return self.write(args[1] if self._value(args[0]) else args[2], whole)
        if function is SUBTRACT and self.fixed.get(args[1]) == 0:
            return self.write(args[0], whole)

        texts: list[str] = []
        needed = function.precedence or 0
        for index, arg in enumerate(args):
            text, binds = self.write(arg, whole or index in function.whole)
            texts.append(text if binds >= needed else f"({text})")
            # Operators group to the left, so an equal operator on the right needs brackets. Text joins either way.
            if function.precedence and function is not JOIN:
                needed = function.precedence + 1
        if function is NEGATE:
            # Binding loosely puts brackets around it before `^`, where readers would expect the other order.
            return f"-{texts[0]}", 4
        if function.precedence:
            return function.spelling.join(texts), function.precedence
        if "(" in function.spelling or not texts:
            return function.spelling.format(*texts), _ATOM
        return f"{function.spelling}({','.join(texts)})", _ATOM

    def _value(self, node: Expr) -> Any:
        """Return the value of a node that is fixed."""
        if isinstance(node, Constant):
            return node.value
        return self.fixed[node] if node in self.fixed else Values(self.fixed).of(node)

    def _is_fixed(self, node: Expr) -> bool:
        if isinstance(node, Call):
            return node.function.meaning is not only_in_a_sheet and all(map(self._is_fixed, node.args))
        if isinstance(node, Constant) or node in self.fixed:
            return True
        if node in self.placed:
            return False
        if isinstance(node, Step):
            return not node.label and node.needs is None and self._is_fixed(node.expr)
        return isinstance(node, Option)


@lru_cache(maxsize=4096, typed=True)
def _literal(value: float | str) -> _Text:
    if isinstance(value, bool):
        return str(value).upper(), _ATOM
    if not isinstance(value, str):
        return repr(value).removesuffix(".0").upper(), _ATOM if value >= 0 else 4
    pieces = [value[start : start + _LONGEST_LITERAL] for start in range(0, len(value) or 1, _LONGEST_LITERAL)]
    return "&".join('"' + piece.replace('"', '""') + '"' for piece in pieces), _ATOM if len(pieces) == 1 else 2
