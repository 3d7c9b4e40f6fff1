"""Turns an expression into a Python function, which gives what walking the expression would in half the time."""

from collections.abc import Callable
from functools import cache
from typing import Any

from slr_xl.expression import nodes
from slr_xl.expression.functions import AND, IF, OR
from slr_xl.expression.nodes import Call, Constant, Expr, Input, Reused, as_text

_OPERATORS = {
    nodes.ADD: "+",
    nodes.SUBTRACT: "-",
    nodes.MULTIPLY: "*",
    nodes.POWER: "**",
    nodes.EQUAL: "==",
    nodes.LESS: "<",
    nodes.AT_MOST: "<=",
    nodes.GREATER: ">",
    nodes.AT_LEAST: ">=",
}
_CONNECTIVES = {AND: " and ", OR: " or "}


def is_choice(call: Call) -> bool:
    """Whether the call is an IF that works out only one of its branches."""
    return call.function is IF and not call.args[0].is_column


def compiled(form: Expr) -> Callable[[Any], Any]:
    """Return a function from the values of steps and inputs to the value of `form`."""
    return _function("values", form, set())


@cache
def _shared(build: Callable[..., Call], count: int) -> Callable[..., Any]:
    """Return the function that `build` describes. One function in much use is faster than many copies of it."""
    parameters: list[Expr] = [Input("parameter") for _ in range(count)]
    return _function(", ".join(map(_variable, parameters)), build(*parameters), set(parameters))


def _function(parameters: str, form: Expr, known: set[Expr]) -> Callable[..., Any]:
    source = _Source()
    body = source.of(form, known)
    function: Callable[..., Any] = eval(f"lambda {parameters}: {body}", source.scope)
    return function


def _variable(node: Expr) -> str:
    return f"v{id(node)}"


class _Source:
    """Writes Python that holds only operators and made-up names. What the names stand for is in `scope`."""

    def __init__(self) -> None:
        self.scope: dict[str, Any] = {}

    def of(self, node: Expr, known: set[Expr]) -> str:
        """`known` has the nodes that are sure to have been worked out by this point. It gains `node`."""
        if isinstance(node, Constant):
            return self._name(node.value)
        variable = _variable(node)
        if node in known:
            return variable
        text = self._call(node, known) if isinstance(node, Call) else f"values[{self._name(node)}]"
        if node.is_column:
            return text  # A variable would keep a long column in memory, where numpy could have reused it.
        known.add(node)
        return f"({variable} := {text})"

    def _call(self, call: Call, known: set[Expr]) -> str:
        if isinstance(call, Reused):
            given = [self.of(arg, known) for arg in call.given]
            return f"{self._name(_shared(call.build, len(given)))}({', '.join(given)})"
        if is_choice(call):
            test = self.of(call.args[0], known)
            then, otherwise = (self.of(branch, set(known)) for branch in call.args[1:])
            return f"({then} if {test} else {otherwise})"
        if call.function in _CONNECTIVES and not call.is_column:
            first = self.of(call.args[0], known)
            # A later test is worked out only if the earlier ones leave the answer open.
            known_if_open = set(known)
            later = [self.of(arg, known_if_open) for arg in call.args[1:]]
            return f"({_CONNECTIVES[call.function].join([first, *later])})"
        if call.function is nodes.JOIN:
            return f"''.join(({', '.join(self._text(arg, known) for arg in call.args)},))"
        args = [self.of(arg, known) for arg in call.args]
        if call.function in _OPERATORS:
            return f"({_OPERATORS[call.function].join(args)})"
        return f"{self._name(call.meaning)}({', '.join(args)})"

    def _text(self, node: Expr, known: set[Expr]) -> str:
        if isinstance(node, Constant):
            return self._name(as_text(node.value))
        return f"{self._name(as_text)}({self.of(node, known)})"

    def _name(self, thing: Any) -> str:
        self.scope[f"k{id(thing)}"] = thing
        return f"k{id(thing)}"
