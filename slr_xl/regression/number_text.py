"""Numbers and dates inside sentences, without TEXT, whose format codes depend on the reader's region."""

from slr_xl.expression import Call, Expr, Operand, as_expr
from slr_xl.expression.functions import (
    ABS,
    AND,
    DAY,
    FIXED,
    GREATER_OF,
    IF,
    INT,
    LEN,
    LOG10,
    MID,
    MONTH,
    OR,
    RIGHT,
    ROUND,
    YEAR,
    first_of,
    text,
)
from slr_xl.expression.nodes import JOIN, Reused

MINUS = "−"
"""A line can break after a hyphen, but not after this."""
_MINUS_BEFORE_CURRENCY = "\N{NON-BREAKING HYPHEN}"
"""A line can break between a true minus and a currency's sign."""

# A p-value has four decimals, seven below SMALL_P, and a power of ten below TINY_P.
SMALL_P, TINY_P = 0.001, 0.000001
P_VALUE_FORMAT = f"[<{TINY_P:f}]0.00E+00;[<{SMALL_P}]0.0000000;0.0000"


def shown(value: Expr, digits: Expr | int = 4) -> Expr:
    """Return `value` as text, to significant digits. Whole digits are never rounded away, and no zeros are added."""
    return Reused(_shown, value, digits, "", False)


def shown_money(value: Expr, digits: Expr | int, sign: Operand, has_cents: Operand) -> Expr:
    """Return `value` as `shown` does, after a currency's sign. With `has_cents`, 7.6 is written 7.60."""
    return Reused(_shown, value, digits, sign, has_cents)


def _shown(value: Expr, digits: Expr | int, sign: Operand, has_cents: Operand) -> Call:
    size = ABS(value)
    exponent = INT(LOG10(size))
    leading = ROUND(size / 10**exponent, digits - 1)
    # A tenth of it reads "0.55" for two digits that count, "0.1" for one, and "1" where rounding carried over.
    decimals = GREATER_OF(GREATER_OF(LEN(ROUND(leading / 10, digits)), 2) - 3 - exponent, 0)
    unsigned = first_of(
        (value.eq(0), "0"),
        (OR(size < 1e-6, size >= 1e15), JOIN(leading, IF(size < 1, f"E{MINUS}", "E+"), ABS(exponent))),
        otherwise=FIXED(size, IF(has_cents, IF(decimals.eq(1), 2, decimals), decimals)),
    )
    return JOIN(IF(value < 0, IF(as_expr(sign).eq(""), MINUS, _MINUS_BEFORE_CURRENCY), ""), sign, unsigned)


def shown_p(p_value: Expr, decimals: Expr | int = 4) -> Expr:
    """Return "= 0.0312", or the like, with the digits that a cell shows. `decimals` is for ordinary sizes."""
    places = -INT(LOG10(p_value))
    power_of_ten = JOIN("= ", FIXED(p_value * 10**places, 2), f"E{MINUS}", IF(places < 10, "0", ""), places)
    return first_of(
        (p_value < 1e-300, f"< 1E{MINUS}300"),
        (p_value < TINY_P, power_of_ten),
        otherwise=JOIN("= ", FIXED(p_value, IF(p_value < SMALL_P, decimals + 3, decimals))),
    )


def shown_date(serial: Expr) -> Expr:
    """Return an Excel date as "1 Jan 2025", with the time if it has one."""
    return Reused(_shown_date, serial)


def _shown_date(serial: Expr) -> Call:
    month = MID("JanFebMarAprMayJunJulAugSepOctNovDec", 3 * MONTH(serial) - 2, 3)
    minutes = INT((serial - INT(serial)) * 1440 + 0.001)
    hours = INT(minutes / 60)
    time = IF(minutes > 0, text(" {h}:{m}", h=hours, m=RIGHT(JOIN("0", minutes - 60 * hours), 2)), "")
    date = text("{day} {month} {year}{time}", day=DAY(serial), month=month, year=YEAR(serial), time=time)
    # Excel's calendar is wrong before March 1900, and ends with 9999.
    return IF(AND(serial >= 61, serial < 2958466), date, JOIN("day ", ROUND(serial, 2)))
