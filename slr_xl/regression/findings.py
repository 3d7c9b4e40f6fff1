"""What the diagnostics find, in sentences.

The rules for a serious finding are strict on purpose: together they fire on about one sound data set in thirty.
"""

from dataclasses import dataclass

from slr_xl.expression import Expr, Step
from slr_xl.expression.functions import FIXED, IF, NOT, OR, first_of, text
from slr_xl.expression.nodes import JOIN
from slr_xl.regression import diagnostics as d
from slr_xl.regression import flagged_rows, log_trials
from slr_xl.regression import steps as s
from slr_xl.regression import variables as v
from slr_xl.regression.flagged_rows import influence_note


@dataclass(frozen=True)
class Check:
    kind: str
    fails: Step
    verdict: Step
    """One plain sentence, whether the check fails, passes or cannot be made."""
    headline: Expr | str


def _check(kind: str, headline: Expr | str, fails: Expr, found: Expr | str, otherwise: Expr | str) -> Check:
    failed = Step(f"is_{kind}", fails)
    return Check(kind, failed, Step(f"{kind}_verdict", IF(failed, found, otherwise)), headline)


def _test(kind: str, headline: Expr | str, p: Step, found: Expr | str, passed: str, untested: Expr | str) -> Check:
    assert p.needs is not None
    why_not = IF(s.has_scatter, untested, "Not checked: the residuals are all 0.")
    return _check(kind, headline, d.is_serious(p), found, IF(p.needs, passed, why_not))


curved = _test(
    "curved",
    "The data shows a curve.",
    d.curve_p,
    JOIN("The residuals bend: a curve fits much better than a straight line.", log_trials.advice),
    "No clear sign of a curve in the residuals.",
    "Not checked: this needs at least 4 rows and 3 different values of x.",
)
unequal_spread = _test(
    "unequal_spread",
    "The data shows unequal spread.",
    d.spread_p,
    text(
        "The spread of the residuals changes with {x}, so the p-value and intervals may mislead.{advice}",
        x=v.x.term,
        advice=log_trials.advice,
    ),
    "No clear sign of a spread that changes with x.",
    "Not checked: this needs at least 4 rows, with residuals of different sizes.",
)
dependent = _test(
    "dependent",
    "The residuals are linked in time.",
    d.order_p,
    "Each residual is related to the one before it, so the p-value and intervals may mislead.",
    "No clear sign of a link between one residual and the next.",
    first_of(
        (NOT(d.rows_touch), "Not checked: delete the empty rows inside the data."),
        (d.in_time_order, "Not checked: this needs at least 6 rows."),
        otherwise="Not judged, because the rows are not known to be in time order.",
    ),
)
outlier = _test(
    "outlier",
    JOIN(flagged_rows.outlier.name, " is an outlier."),
    d.outlier_p,
    JOIN(flagged_rows.outlier.name, " is too far from the line for normal errors. Check that it was recorded rightly."),
    "No clear sign of a residual too large for normal errors.",
    "Not checked: this needs at least 4 rows.",
)
influential = _check(
    "influential",
    JOIN(flagged_rows.farthest.name, " sets the slope almost alone."),
    flagged_rows.farthest.exists,
    JOIN(flagged_rows.farthest.name, " is so far from the other values of x that it sets the slope almost alone."),
    first_of(
        (flagged_rows.influential.exists, influence_note),
        (d.can_drop_a_row, "No row has a Cook's distance above 1."),
        otherwise="Not checked: this needs at least 4 rows, not all on the line.",
    ),
)
CHECKS = (curved, unequal_spread, dependent, outlier, influential)

_rows_have = IF(d.unusual_rows.eq(1), "1 row has", JOIN(FIXED(d.unusual_rows, 0), " rows have"))
unusual_rows_note = Step(
    "unusual_rows_note",
    IF(
        d.unusual_rows.eq(0),
        "No row has a large residual, high leverage or a Cook's distance above 1.",
        JOIN(
            _rows_have,
            " a large residual, high leverage or a Cook's distance above 1. "
            "Sound data has some too: about one row in twenty has a residual beyond ±2.",
        ),
    ),
)

_failures = Step("failures_text", JOIN(*(IF(check.fails, JOIN(" ", check.headline), "") for check in CHECKS)))
model_is_doubtful = Step("model_is_doubtful", NOT(_failures.eq("")))
needs_attention = OR(model_is_doubtful, flagged_rows.influential.exists)
model_check = Step(
    "model_check",
    first_of(
        (
            model_is_doubtful,
            JOIN(
                "Caution: these results may mislead.",
                _failures,
                IF(log_trials.suggested_logs.eq(""), "", log_trials.advice),
                IF(flagged_rows.influential.exists, JOIN(" ", influence_note), ""),
            ),
        ),
        (NOT(d.can_drop_a_row), "The assumptions cannot be checked on this data."),
        (flagged_rows.influential.exists, JOIN(influence_note, " Check that row before you rely on the line.")),
        (
            d.unusual_rows > 0,
            text(
                "No clear sign of a curve or unequal spread. {rows} a large residual or high leverage.", rows=_rows_have
            ),
        ),
        otherwise="No clear sign of a curve, unequal spread, an outlier or a dominant point.",
    ),
    "Model check",
)
