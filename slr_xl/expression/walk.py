"""Following expressions through the steps that they use."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from slr_xl.expression.functions import IF
from slr_xl.expression.nodes import JOIN, Call, Constant, Expr, Step

_NUMBER_LENGTH = 4


def steps_in(roots: Iterable[Expr], *, stable: bool = False) -> list[Step]:
    """Every step that `roots` use, each after the steps that it uses itself."""
    seen: set[Expr] = set()
    found: list[Step] = []

    def visit(node: Expr | None) -> None:
        if node is None or node in seen:
            return
        seen.add(node)
        if isinstance(node, Call):
            for arg in node.args:
                visit(arg)
        elif isinstance(node, Step):
            visit(node.needs)
            visit(node.stable if stable else node.expr)
            found.append(node)

    for root in roots:
        visit(root)
    return found


def rebind(step: Step, replacements: Mapping[Expr, Expr], name: str) -> Step:
    """`step` with some nodes replaced, as one new step. Steps between it and them are spelled out in it."""

    @cache
    def replaced(node: Expr, stable: bool) -> Expr:
        if node in replacements:
            return replacements[node]
        if isinstance(node, Call):
            args = tuple(replaced(arg, stable) for arg in node.args)
            return (
                node if all(new is old for new, old in zip(args, node.args, strict=True)) else Call(node.function, args)
            )
        if isinstance(node, Step):
            form = node.stable if stable else node.expr
            return node if (new := replaced(form, stable)) is form else new
        return node

    return Step(
        name,
        replaced(step.expr, False),
        step.label,
        step.symbol,
        stable=replaced(step.stable, True),
        needs=None if step.needs is None else replaced(step.needs, False),
    )


class Variant:
    """Copies of steps in which some nodes are replaced. Unlike in `rebind`, each step between gets a copy too.

    A copy's name starts with `prefix`. `adapt` may alter each copy as it is made.
    """

    def __init__(
        self, replacements: Mapping[Any, Expr], prefix: str, adapt: Callable[[Step], Step] = lambda step: step
    ) -> None:
        self._copies: dict[Expr, Expr] = dict(replacements)
        self._prefix = prefix
        self._adapt = adapt

    def of(self, step: Step) -> Step:
        """Return the step's copy, or the step itself if it uses nothing that is replaced."""
        copy = self._copy(step)
        assert isinstance(copy, Step)
        return copy

    def _copy(self, node: Expr) -> Expr:
        if node not in self._copies:
            self._copies[node] = self._new_copy(node)
        return self._copies[node]

    def _new_copy(self, node: Expr) -> Expr:
        if isinstance(node, Call):
            args = tuple(map(self._copy, node.args))
            return node if args == node.args else Call(node.function, args)
        if not isinstance(node, Step):
            return node
        expr, stable = self._copy(node.expr), self._copy(node.stable)
        needs = None if node.needs is None else self._copy(node.needs)
        if expr is node.expr and needs is node.needs:
            return node
        return self._adapt(Step(self._prefix + node.name, expr, node.label, node.symbol, stable=stable, needs=needs))


def likely_length(node: Expr, lengths: dict[Expr, float]) -> float:
    """Return about how long the longest text of `node` is. `lengths` has that of some parts, and gains its steps'."""
    if node in lengths:
        return lengths[node]
    if isinstance(node, Constant):
        return len(str(node.value))
    if isinstance(node, Step):
        lengths[node] = likely_length(node.expr, lengths)
        return lengths[node]
    if isinstance(node, Call) and node.function is JOIN:
        return sum(likely_length(arg, lengths) for arg in node.args)
    if isinstance(node, Call) and node.function is IF:
        return max(likely_length(arg, lengths) for arg in node.args[1:])
    return _NUMBER_LENGTH
