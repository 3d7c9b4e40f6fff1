"""A step in much use is compiled, and must then give what it gave before."""

import random
from itertools import product

import numpy as np
import pytest

from slr_xl import fit
from slr_xl.expression import Input, Step, Values
from slr_xl.expression import functions as fn
from slr_xl.expression.compiling import compiled
from slr_xl.expression.nodes import DIVIDE, JOIN
from slr_xl.regression.number_text import shown, shown_money
from slr_xl.regression.quantities import QUANTITIES

a, b = Input("a"), Input("b")


def random_form(draw, size):
    """Later nodes reuse earlier ones, inside and outside the branches of an IF."""
    made = [a, b]
    for _ in range(size):
        p, q, r, t = (draw.choice(made) for _ in range(4))
        choices = [
            p + q,
            p - (q - r),
            p * 2,
            p / q,
            -(fn.ABS(p) ** 0.5),
            fn.IF(fn.OR(p < q, fn.AND(r >= 0, t > 1)), r, t),
        ]
        made.append(draw.choice([*choices, fn.IF(p.eq(q), r, t) + r]))
    return made[-1]


@pytest.mark.parametrize("seed", range(5))
def test_a_step_keeps_its_value_however_often_it_is_used(seed):
    draw = random.Random(seed)
    for _ in range(30):
        step = Step("step", random_form(draw, 10))
        cases = [{a: np.float64(draw.randint(-2, 2)), b: np.float64(draw.randint(-2, 2))} for _ in range(10)]
        rounds = [[Values(case).of(step) for case in cases] for _ in range(6)]
        np.testing.assert_array_equal(rounds[0], rounds[-1])


def test_text_is_never_run_and_an_unchosen_branch_is_never_worked_out():
    form = fn.IF(a > 0, JOIN('"); raise SystemExit #', a), fn.sheet_only("ROW()"))
    assert compiled(form)({a: 2}) == '"); raise SystemExit #2'


@pytest.mark.parametrize("function", [fn.GREATER_OF, fn.LESSER_OF, DIVIDE])
def test_a_function_gives_for_single_values_what_numpy_gives(function):
    for first, second in product([-2, 0, 0.0, 1.5, np.inf, np.nan], repeat=2):
        with np.errstate(all="ignore"):
            np.testing.assert_array_equal(
                Values({a: first, b: second}).of(function(a, b)), function.meaning(first, second)
            )


def test_each_use_of_a_reused_form_has_its_own_arguments():
    form = JOIN(shown(a), " to ", shown_money(b, 3, "$", True))
    assert compiled(form)({a: -1234.56, b: 7.6}) == "−1,235 to $7.60"
    assert compiled(form)({a: 0.0, b: 0.012345}) == "0 to $0.0123"


def test_every_quantity_of_a_fit_can_be_compiled():
    values = fit([1, 2, 3, 4, 5, 6, 30], [2, 5, 5, 9, 9, 14, 3]).values
    for node in QUANTITIES.values():
        if isinstance(node, Step) and node.needs is None:
            np.testing.assert_array_equal(compiled(node.stable)(values), values.of(node))
