"""The LAMBDA back end: an expression, with every step that it uses, as one self-contained formula.

Excel cannot save a formula of over 8,192 characters, and stores six more with every use of a variable. So the steps
are first merged into one expression, in which equal parts are one node. Then a part gets a variable, with a short
name, only where that saves characters or work.

A parameter ends in an underscore, and a variable is a letter or has an underscore, so that none can be taken for a
cell or a function.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from string import ascii_lowercase
from typing import Any

from slr_xl.expression.formula import NOT_AVAILABLE, formula
from slr_xl.expression.functions import IF, sheet_only
from slr_xl.expression.nodes import Call, Constant, Expr, Input, Named, Option, Reused, Step
from slr_xl.expression.simplifying import simplified

_NAMES = [
    *(letter for letter in ascii_lowercase if letter not in "crntxy"),  # Those name cells, functions or the data.
    *(f"_{letter}" for letter in ascii_lowercase),
    *(f"{letter}_" for letter in ascii_lowercase if letter not in "xynr"),  # Those are parameters.
    *(f"_{one}{other}" for one, other in product(ascii_lowercase, repeat=2)),
]
_BESIDE_AN_OPERATOR = re.compile(r"[-+*/^&<>=]\{|\}[-+*/^&<>=]")
_NAME_LENGTH = len("_xlpm._a")
_LAMBDA = sheet_only("_xlfn.LAMBDA").function
MAP = sheet_only("_xlfn.MAP").function
"""Takes columns, and then a `lambda_of` to call on each of their rows."""


class Parameter(Input):
    """What a LAMBDA is called with."""

    def __init__(self, name: str, *, optional: bool = False) -> None:
        super().__init__(name)
        self.stored = f"_xlpm.{name}_"
        self.declared = f"_xlop.{name}_" if optional else self.stored


class _Local(Input):
    """A parameter of a LAMBDA inside the formula. Those of one LAMBDA have the same `scope`."""

    def __init__(self, scope: object) -> None:
        super().__init__("local")
        self.scope = scope


def lambda_of(build: Callable[..., Expr]) -> Call:
    """A LAMBDA inside the formula, with a parameter for each of `build`'s."""
    parameters = [_Local(build) for _ in range(build.__code__.co_argcount)]
    return _LAMBDA(*parameters, build(*parameters))


class LambdaWriter:
    """`definitions` give the inputs, and may replace a step's stable form. Nodes in `fixed` become constants."""

    def __init__(self, definitions: Mapping[Any, Expr], fixed: Mapping[Any, Any]) -> None:
        self._definitions = {**definitions, **{node: Constant(value) for node, value in fixed.items()}}
        self._merged: dict[Expr, Expr] = {}
        self._by_content: dict[object, Expr] = {}
        self._reused: dict[Callable[..., Call], Call] = {}

    def write(self, parameters: Sequence[Parameter], body: Expr) -> str:
        """The text that a workbook stores."""
        declared = "".join(f"{parameter.declared}," for parameter in parameters)
        return f"_xlfn.LAMBDA({declared}{_Variables(self._merge(body)).text()})"

    def _merge(self, node: Expr) -> Expr:
        """`node` with its steps spelled out, and with whatever the constants settle worked out."""
        if node not in self._merged:
            self._merged[node] = self._merge_new(node)
        return self._merged[node]

    def _merge_new(self, node: Expr) -> Expr:
        if node in self._definitions:
            return self._merge(self._definitions[node])
        if isinstance(node, Step):
            return self._merge(_row_by_row(node))
        if isinstance(node, Constant):
            return self._by_content.setdefault((isinstance(node.value, bool), node.value), node)
        if isinstance(node, Reused) and not all(isinstance(self._merge(given), Constant) for given in node.given):
            if node.build not in self._reused:
                self._reused[node.build] = lambda_of(node.build)
            places = ",".join(f"{{{index}}}" for index, _ in enumerate(node.given, 1))
            return self._merge(sheet_only(f"{{0}}({places})", self._reused[node.build], *node.given))
        if isinstance(node, Call):
            return self._merge_call(node)
        if isinstance(node, Parameter | _Local):
            return node
        if isinstance(node, Option):
            return self._merge(Constant(node.default))
        raise LookupError(f"{node!r} is used but has no definition.")

    def _merge_call(self, node: Call) -> Expr:
        if node.function is IF and isinstance(test := self._merge(node.args[0]), Constant):
            return self._merge(node.args[1] if test.value else node.args[2])
        simpler = simplified(node.function(*map(self._merge, node.args)))
        if not isinstance(simpler, Call):
            return self._merge(simpler)
        args = tuple(self._merge(arg) if isinstance(arg, Constant) else arg for arg in simpler.args)
        return self._by_content.setdefault((simpler.function.spelling, args), Call(simpler.function, args))


def _row_by_row(step: Step) -> Expr:
    """The step's form, under MAP where it needs it: given a column, AND, OR and MIN give one answer for all rows."""
    form = step.stable
    # A single step without a label is a piece of another, which uses it only where it exists.
    if step.needs is not None and (step.label or step.is_column):
        form = IF(step.needs, form, NOT_AVAILABLE)
    parts = list(_column_parts(form))
    if all(part.function.precedence for part in parts if isinstance(part, Call)):
        return form
    row: dict[Expr, Expr] = {part: _Local(step) for part in parts if isinstance(part, Named)}

    def in_one_row(node: Expr) -> Expr:
        if isinstance(node, Reused):
            return Reused(node.build, *map(in_one_row, node.given))
        if isinstance(node, Call) and node.is_column:
            whole = node.function.whole
            return node.function(*(arg if index in whole else in_one_row(arg) for index, arg in enumerate(node.args)))
        return row.get(node, node)

    return MAP(*row, _LAMBDA(*row.values(), in_one_row(form)))


def _column_parts(node: Expr) -> Iterator[Expr]:
    if node.is_column:
        yield node
        if isinstance(node, Call):
            for index, arg in enumerate(node.args):
                if index not in node.function.whole:
                    yield from _column_parts(arg)


class _Variables:
    """Chooses the parts of a merged expression that get variables, and writes it with them."""

    def __init__(self, body: Expr) -> None:
        self._body = body
        self._scopes: dict[Expr, frozenset[object]] = {}
        """The inner LAMBDAs whose parameters each part depends on. A part comes after its own parts."""
        self._parents: Counter[Expr] = Counter()
        self._must_be_named: set[Expr] = set()
        self._survey(body)

        uses = self._uses_of_variables()
        most_used_first = sorted(uses, key=uses.__getitem__, reverse=True)
        self._names: dict[Expr, str] = {part: part.stored for part in self._scopes if isinstance(part, Parameter)}
        self._names |= {part: f"_xlpm.{name}" for part, name in zip(most_used_first, _NAMES, strict=False)}
        self._unplaced = [part for part in self._scopes if part in uses and isinstance(part, Call)]
        """The variables that are in no LET yet."""

    def text(self) -> str:
        return self._let(self._body, frozenset())

    def _survey(self, node: Expr) -> frozenset[object]:
        if node in self._scopes:
            return self._scopes[node]
        scopes = frozenset([node.scope] if isinstance(node, _Local) else [])
        if isinstance(node, Call):
            scopes = scopes.union(*map(self._survey, node.args))
            for arg in _as_written(node):
                self._parents[arg] += 1
                if isinstance(arg, Call) and arg.args:
                    would_be_recalculated = self._scopes[arg] != scopes
                    might_need_brackets = arg.function.precedence and _BESIDE_AN_OPERATOR.search(node.function.spelling)
                    if would_be_recalculated or might_need_brackets:
                        self._must_be_named.add(arg)
            if node.function is _LAMBDA:
                scopes -= self._scopes[node.args[0]]
                self._must_be_named.add(node)
        self._scopes[node] = scopes
        return scopes

    def _uses_of_variables(self) -> dict[Expr, int]:
        """The parts that need or deserve a variable, and how often each will be written."""
        uses = Counter([self._body])
        variables = {}
        for part in reversed(self._scopes):
            if isinstance(part, _Local) or part in self._must_be_named or self._saves_room(part, uses[part]):
                variables[part] = uses[part]
            if isinstance(part, Call):
                for arg in _as_written(part):
                    uses[arg] += 1 if part in variables else uses[part]
        return variables

    def _saves_room(self, part: Expr, uses: int) -> bool:
        return uses > 1 and isinstance(part, Call) and (uses - 1) * self._length(part) > (uses + 1) * _NAME_LENGTH

    def _length(self, part: Expr) -> int:
        """About how many characters it takes, if each of its shared parts has a variable."""
        if isinstance(part, Constant):
            return len(str(part.value))
        if not isinstance(part, Call):
            return len(part.stored) if isinstance(part, Parameter) else _NAME_LENGTH
        shared = [arg for arg in part.args if isinstance(arg, Call) and self._parents[arg] > 1]
        lengths = [_NAME_LENGTH if arg in shared else self._length(arg) for arg in _as_written(part)]
        return len(part.function.spelling) + sum(lengths) + len(lengths)

    def _let(self, body: Expr, scopes: frozenset[object]) -> str:
        """`body`, after each variable that can be worked out from the parameters of `scopes`."""
        here = [part for part in self._unplaced if self._scopes[part] <= scopes]
        self._unplaced = [part for part in self._unplaced if not self._scopes[part] <= scopes]
        bindings = "".join(f"{self._names[part]},{self._definition(part)}," for part in here)
        result = formula(body, lambda part, _: self._names.get(part))
        return f"_xlfn.LET({bindings}{result})" if here else result

    def _definition(self, variable: Call) -> str:
        if variable.function is not _LAMBDA:
            return formula(variable, lambda part, _: None if part is variable else self._names.get(part))
        *parameters, body = variable.args
        inside = self._scopes[variable] | self._scopes[parameters[0]]
        return f"_xlfn.LAMBDA({','.join(self._names[one] for one in parameters)},{self._let(body, inside)})"


def _as_written(call: Call) -> Sequence[Expr]:
    """Its arguments, each as often as its formula holds it."""
    spelling = call.function.spelling
    if "{" not in spelling:
        return call.args
    return [arg for index, arg in enumerate(call.args) for _ in range(spelling.count(f"{{{index}}}"))]
