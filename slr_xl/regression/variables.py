"""How sentences speak of x and y: their names, their amounts, and a step in x that suits the data."""

from slr_xl.expression import Expr, Option, Step, as_expr
from slr_xl.expression.functions import (
    ABS,
    AND,
    CONTAINS,
    COUNT_EQUAL,
    EXACT,
    EXP,
    GREATER_OF,
    IF,
    INT,
    LEFT,
    LEN,
    LESSER_OF,
    LN,
    LOG10,
    LOWER,
    NOT,
    OR,
    RIGHT,
    SQRT,
    TRIM,
    first_of,
    text,
)
from slr_xl.expression.nodes import JOIN, Reused
from slr_xl.regression import names
from slr_xl.regression import steps as s
from slr_xl.regression.number_text import shown, shown_date, shown_money


class Variable:
    """The words for x or for y. They are steps, so in a sheet they follow what is typed."""

    def __init__(self, letter: str, is_logged: Option, digits: Expr) -> None:
        self.is_logged = is_logged
        self.name = Option(f"{letter}_name", "", f"Name of {letter}")
        self.unit = Option(f"{letter}_unit", "", f"Unit of {letter}")
        self.is_percent = Option(f"{letter}_is_percent", False)
        """The values are fractions that stand for percentages: 0.045 is 4.5%."""

        self.label = Step(f"{letter}_label", IF(self.name.eq(""), letter, TRIM(self.name)))
        """The name as it was given."""
        self.given_unit = Step(f"{letter}_given_unit", TRIM(self.unit))
        self.bracket = Step(f"{letter}_bracket", Reused(names.last_bracket, self.label))
        self.bracket_unit = Step(f"{letter}_bracket_unit", names.without_in(self.bracket))
        self.name_has_unit = Step(
            f"{letter}_name_has_unit",
            IF(self.given_unit.eq(""), Reused(names.is_unit, self.bracket_unit), EXACT(self.given_unit, self.bracket)),
        )
        stem = IF(self.name_has_unit, TRIM(LEFT(self.label, LEN(self.label) - LEN(self.bracket) - 2)), self.label)
        self.stem = Step(f"{letter}_stem", stem)
        """The name without its unit."""
        self.term = Step(f"{letter}_term", Reused(names.in_mid_sentence, self.stem))
        """The name inside a sentence."""
        self.fitted_term = IF(is_logged, text("ln({term})", term=self.term), self.term)
        self.title = Step(
            f"{letter}_title",
            IF(
                OR(self.name_has_unit, self.given_unit.eq("")),
                self.label,
                text("{label} ({unit})", label=self.label, unit=self.given_unit),
            ),
        )
        """The name with its unit, once."""

        given = IF(self.given_unit.eq("percent"), "%", self.given_unit)
        unit = IF(self.is_percent, "%", IF(self.name_has_unit, self.bracket_unit, given))
        self.full_unit = Step(f"{letter}_full_unit", unit)
        self.sign = Step(f"{letter}_sign", Reused(names.currency_sign, self.full_unit))
        """The currency's sign, which goes before an amount."""
        words = Step(f"{letter}_after_sign", Reused(names.after_sign, self.full_unit))
        # Without a currency, K is kelvins and m is metres.
        is_money = LEN(self.sign) > 0
        is_in_thousands = OR(names.is_among(words, names.THOUSANDS), AND(is_money, LOWER(words).eq("k")))
        self.is_in_thousands = Step(f"{letter}_is_in_thousands", AND(is_money, is_in_thousands))
        """Money counted in thousands is written out: 5 is $5,000."""
        self.unit_words = Step(
            f"{letter}_unit_words",
            first_of(
                (OR(self.is_in_thousands, words.eq("%")), ""),
                (is_in_thousands, "thousand"),
                (OR(names.is_among(words, names.MILLIONS), AND(is_money, LOWER(words).eq("m"))), "million"),
                (names.is_among(words, names.BILLIONS), "billion"),
                otherwise=words,
            ),
        )
        """What goes after an amount."""
        self.is_in_points = self.full_unit.eq("%")
        self.has_cents = Step(
            f"{letter}_has_cents",
            IF(self.unit_words.eq(""), LEN(self.sign) > 0, names.is_among(words, names.CURRENCY_WORDS)),
        )
        self.multiplier = Step(f"{letter}_multiplier", IF(self.is_percent, 100, IF(self.is_in_thousands, 1000, 1)))
        """From a value to the number that a sentence gives."""
        self.digits = Step(f"{letter}_digits", digits)
        """How many significant digits tell the fitted values apart."""

    def scaled(self, value: Expr) -> Expr:
        """Return a value as the user typed it: 4.5 for 4.5%."""
        return IF(self.is_percent, 100 * value, value)

    def number(self, value: Expr, digits: Expr | int) -> Expr:
        """Return a value with its currency's sign."""
        return shown_money(value * self.multiplier, digits, self.sign, self.has_cents)

    def figure(self, value: Expr, digits: Expr | int) -> Expr:
        """Return a value with its currency or percent sign, but without the words of its unit."""
        return JOIN(self.number(value, digits), IF(self.is_in_points, "%", ""))

    def with_unit(self, figure: Expr) -> Expr:
        return JOIN(figure, IF(self.unit_words.eq(""), "", " "), self.unit_words)

    def starting_a_range(self, figure: Expr) -> Expr:
        """Return the lower end of a range. In "2 to 26 miles" it needs no unit, but "$1 to $10 million" misleads."""
        return IF(AND(LEN(self.sign) > 0, NOT(self.unit_words.eq(""))), self.with_unit(figure), figure)

    def rounded(self, digits: Expr | int) -> Expr:
        """Return the digits for an estimate. People quote money and percentages with one fewer."""
        return digits - IF(OR(self.has_cents, self.is_in_points), 1, 0)

    def difference(self, value: Expr) -> Expr:
        """Return a change in the variable: "$7.60", or "1.2 percentage points"."""
        return JOIN(
            self.with_unit(self.number(value, self.rounded(4))), IF(self.is_in_points, " percentage points", "")
        )


def _digits_for(mean: Expr, sum_of_squares: Expr) -> Expr:
    """Values that differ only in their later digits, as years do, need those digits shown."""
    return LESSER_OF(4 + INT(LOG10(1 + ABS(mean) / SQRT(sum_of_squares / s.n))), 14)


x = Variable("x", s.log_x, _digits_for(s.x_mean, s.sxx))
y = Variable("y", s.log_y, IF(s.y_varies, _digits_for(s.y_mean, s.sst), 14))
x_is_date = Option("x_is_date", False)

# Values

x_is_year = Step("x_is_year", AND(s.x_min >= 1800, s.x_max <= 2200, x.full_unit.eq("")))
_typed_digits = Step("typed_digits", LESSER_OF(x.digits + 2, 14))
_estimate_digits = Step("estimate_digits", y.rounded(y.digits))


def in_units_of_x(fitted_x: Expr) -> Expr:
    return IF(s.log_x, EXP(fitted_x), fitted_x)


def x_figure(value: Expr) -> Expr:
    """Return a value of x, in its original units, as it was typed."""
    return IF(x_is_date, shown_date(value), IF(x_is_year, JOIN(value, ""), x.figure(value, _typed_digits)))


def y_figure(value: Expr) -> Expr:
    """Return an estimate of y, in its original units."""
    return IF(_is_billions(value), _in_billions(value, _estimate_digits), y.figure(value, _estimate_digits))


def _is_billions(value: Expr) -> Expr:
    return AND(ABS(value) >= 1e9, ABS(value) < 1e15, y.multiplier.eq(1), NOT(y.is_in_points))


def _in_billions(value: Expr, digits: Expr | int) -> Expr:
    return JOIN(shown_money(value / 1e9, digits, y.sign, False), " billion")


# The step in x

_span = s.x_max - s.x_min
# Several rows may share each date, as when stores report the same months.
rows_per_date = Step("rows_per_date", GREATER_OF(COUNT_EQUAL(s.x, s.x_min), COUNT_EQUAL(s.x, s.x_max)))
_days_apart = Step("days_apart", _span / GREATER_OF(s.n / rows_per_date - 1, 1))
is_hourly = Step("is_hourly", AND(_days_apart < 0.5, _span < 14, OR(s.x_sum > INT(s.x_sum), s.x_max > INT(s.x_max))))
_PERIODS = {"year": 365.25, "quarter": 365.25 / 4, "month": 365.25 / 12, "week": 7}
period_days = Step(
    "period_days",
    first_of(
        *((_days_apart >= round(0.8 * days, 1), days) for days in _PERIODS.values()),
        otherwise=IF(is_hourly, as_expr(1) / 24, 1),
    ),
)
period = Step(
    "period",
    first_of(*((period_days >= days, name) for name, days in _PERIODS.items()), otherwise=IF(is_hourly, "hour", "day")),
)

_read_span = Step("read_span", x.scaled(_span))
_change_for_one = Step("change_for_one", ABS(IF(s.log_y, 100 * s.slope, y.scaled(s.slope))) * _span / _read_span)
read_step = Step(
    "read_step",
    first_of(
        (_read_span < 1, 10 ** INT(LOG10(_read_span))),
        (_change_for_one >= 0.1, 1),
        otherwise=10 ** GREATER_OF(INT(LOG10(_read_span / 5)), 0),
    ),
)
"""A step of 1, unless that is more than x ever moves, or changes y too little to read."""

_step_in_units = IF(x.is_percent, read_step / 100, read_step)
x_step = Step("x_step", first_of((s.log_x, LN(1.01)), (x_is_date, period_days), otherwise=_step_in_units))
"""The step that sentences speak of, in the units that were fitted."""

_unit = x.unit_words
# Of "dollars a bag", the step takes "dollar". Units in brackets have no such tail.
_noun = Step("x_unit_noun", IF(x.given_unit.eq(""), _unit, names.first_word(_unit)))
_is_plural = AND(RIGHT(_noun, 1).eq("s"), LEN(_noun) > 2)
_is_irregular = names.is_among(RIGHT(_noun, 3), "hes xes ies ses ius")
# "Each extra hour" needs no "of hours studied", nor "thousand students" an "of student population".
_is_in_the_name = IF(RIGHT(_unit, 1).eq("s"), CONTAINS(x.term, RIGHT(LEFT(_unit, LEN(_unit) - 1), 5)), False)
_step_figure = Step("step_figure", x.number(_step_in_units, 4))
_extra = first_of(
    (x.is_in_points, IF(read_step.eq(1), "percentage point", JOIN(_step_figure, " percentage points"))),
    (_step_figure.eq("1"), IF(_is_plural, LEFT(_noun, LEN(_noun) - 1), _unit)),
    otherwise=x.with_unit(_step_figure),
)
x_step_text = Step(
    "x_step_text",
    first_of(
        (s.log_x, text("1% increase in {x}", x=x.term)),
        (x_is_date, JOIN("extra ", period)),
        (AND(x_is_year, LOWER(x.term).eq("year"), read_step.eq(1)), "extra year"),
        (OR(x.full_unit.eq(""), _is_irregular), text("increase of {step} in {x}", step=_step_figure, x=x.term)),
        otherwise=JOIN("extra ", _extra, IF(_is_in_the_name, "", JOIN(" of ", x.term))),
    ),
)
"""The words that follow "each": "extra month", "increase of 0.1 in discount"."""


def change_in_y(slope: Expr) -> Expr:
    """Return what one step in x is worth on a line with this slope: in units of y, or as a fraction if y is logged."""
    return IF(s.log_y, EXP(slope * x_step) - 1, slope * x_step)


def change_text(change: Expr) -> Expr:
    """Return a `change_in_y` in words."""
    return first_of(
        (s.log_y, JOIN(shown(100 * change, 3), "%")),
        (_is_billions(change), y.with_unit(_in_billions(change, 3))),
        otherwise=y.difference(change),
    )
