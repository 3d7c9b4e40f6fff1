"""Formulas that take a variable's name and unit apart, so that a sheet can do so as they are typed."""

from slr_xl.expression import Call, Expr
from slr_xl.expression.functions import (
    ABS,
    AND,
    CONTAINS,
    EXACT,
    FIND,
    IF,
    LEFT,
    LEN,
    LOWER,
    MID,
    OR,
    RIGHT,
    TRIM,
)
from slr_xl.expression.nodes import JOIN, Reused

CURRENCY_SIGNS = "$€£¥₹"
CURRENCY_WORDS = "usd eur gbp chf cad aud nzd sek nok dkk pln inr jpy cny zar brl mxn dollars euros"
THOUSANDS = "1000 1000s 1,000 1,000s 000s 000 '000 '000s thousand thousands"
MILLIONS, BILLIONS = "million millions mn", "billion billions bn"
# Brackets also hold remarks, as in "Revenue (net)", so only these leave the name to become its unit.
_UNITS = (
    f"% {CURRENCY_WORDS} {THOUSANDS} {MILLIONS} {BILLIONS} units years months weeks days hours minutes seconds "
    "miles k km m cm mm inches kg g mg lbs pounds tons tonnes litres liters gallons mph mpg kwh °c °f m² sqft"
)
# "Chicago temperature" must keep its capital, so a name loses it only if it starts with one of these.
_COMMON_WORDS = (
    "total net gross average mean number annual yearly quarterly monthly weekly daily hourly year quarter month week "
    "day date time hours years sales revenue profit margin income earnings salary wage pay cost costs expenses "
    "spending spend budget price fee rent discount demand supply quantity units volume output production advertising "
    "ads marketing market stock share return interest inflation unemployment growth rate population student students "
    "customers visitors employees staff age experience education training study test exam score grade size area "
    "floor house height weight distance mileage speed temperature rainfall"
)
_LONGEST_NAME = 255


def is_among(word: Expr, words: str) -> Call:
    """Return whether `word`, in any case, is one of the words that spaces separate."""
    return CONTAINS(f" {words} ", JOIN(" ", LOWER(word), " "))


def first_word(words: Expr) -> Call:
    return LEFT(words, FIND(" ", JOIN(words, " ")) - 1)


def without_in(bracket: Expr) -> Call:
    """Return the "$1000s" of "in $1000s"."""
    return IF(EXACT(LEFT(bracket, 3), "in "), MID(bracket, 4, _LONGEST_NAME), bracket)


def currency_sign(unit: Expr) -> Call:
    return IF(CONTAINS(CURRENCY_SIGNS, LEFT(JOIN(unit, " "), 1)), LEFT(unit, 1), "")


def after_sign(unit: Expr) -> Call:
    """Return the "millions" of "$ millions"."""
    return TRIM(MID(unit, LEN(Reused(currency_sign, unit)) + 1, _LONGEST_NAME))


def last_bracket(name: Expr) -> Call:
    """Return the "kg" of "Weight (kg)", or nothing if the name does not end in a bracket."""
    opening = FIND("(", JOIN(name, "("))
    return IF(AND(RIGHT(name, 1).eq(")"), opening > 1), MID(name, opening + 1, ABS(LEN(name) - opening - 1)), "")


def is_unit(bracket: Expr) -> Call:
    words = Reused(after_sign, bracket)
    return IF(words.eq(""), LEN(bracket) > 0, OR(is_among(words, _UNITS), words.eq("sq ft")))


def in_mid_sentence(name: Expr) -> Call:
    """Return "Total cost" in lower case, but leave "Total GDP" and "Chicago rents" alone."""
    rest = MID(name, 2, _LONGEST_NAME)
    return IF(AND(EXACT(rest, LOWER(rest)), is_among(first_word(name), _COMMON_WORDS)), LOWER(name), name)
