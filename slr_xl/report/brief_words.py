"""The results in plain business words, with no symbols and no terms of statistics. They are steps, so are live."""

from dataclasses import dataclass

from slr_xl.expression import Expr, Named, Step
from slr_xl.expression.functions import AND, EXP, FIXED, IF, INDEX, NOT, OR, first_of, text
from slr_xl.expression.nodes import JOIN
from slr_xl.regression import diagnostics, findings, flagged_rows, log_trials
from slr_xl.regression import sentences as say
from slr_xl.regression import steps as s
from slr_xl.regression import variables as v
from slr_xl.regression.number_text import shown
from slr_xl.regression.result import Result

_FEW_ROWS = 10
_names = {"x": v.x.term, "y": v.y.term}

# What a step in x is worth

_change = Step("signed_change_text", v.change_text(say.step_change))
_is_clear = Step("link_is_clear", IF(s.has_scatter, s.p_slope <= s.alpha, NOT(say.is_flat)))
"""Whether the slope's range leaves out 0. That is so whichever test was asked for."""
headline = Step(
    "brief_headline",
    IF(
        OR(_is_clear, say.is_flat),
        say.slope_meaning,
        text("The data shows no clear link between {x} and {y}.", **_names),
    ),
)
worth_range = Step(
    "brief_range",
    first_of(
        (NOT(s.has_scatter), "Every row lies exactly on the line, so there is no range to give."),
        (_is_clear, say.slope_interval_meaning),
        otherwise=text(
            "Each {step} may change {y} by anything from {low} to {high}, with {confidence} confidence. "
            "The best guess is {guess}.",
            step=v.x_step_text,
            y=v.y.term,
            low=say.change_low_text,
            high=say.change_high_text,
            confidence=say.confidence,
            guess=IF(say.is_flat, "no change", _change),
        ),
    ),
)

# How far to trust it

_how_often = first_of(
    (s.p_slope < 0.001, "less than 1 time in 1,000"),
    (s.p_slope < 0.1, text("about 1 time in {times}", times=FIXED(1 / s.p_slope, 0))),
    otherwise=text("about {times} times in 100", times=FIXED(100 * s.p_slope, 0)),
)
chance = Step(
    "brief_chance",
    first_of(
        (NOT(s.y_varies), text("There is nothing to explain: every row has the same value of {y}.", **_names)),
        (NOT(s.has_scatter), "Real data is rarely so exact. Check that one column was not worked out from the other."),
        otherwise=text(
            "{verdict} With no real link, a pattern this strong would turn up {often}.",
            verdict=IF(_is_clear, "The link is unlikely to be chance.", "The pattern could be chance."),
            often=_how_often,
        ),
    ),
)
_share = first_of(
    (s.r_squared < 0.01, "less than 1%"),
    (AND(s.has_scatter, s.r_squared > 0.99), "more than 99%"),
    otherwise=JOIN(FIXED(100 * s.r_squared, 0), "%"),
)
_typical_miss = IF(s.log_y, JOIN(shown(100 * (EXP(s.std_error) - 1), 2), "%"), v.y.difference(s.std_error))
closeness = Step(
    "brief_closeness",
    IF(
        s.has_scatter,
        text(
            "The line accounts for {share} of the variation in {y}. A typical row is about {miss} above or below it.",
            share=_share,
            y=v.y.term,
            miss=_typical_miss,
        ),
        "",
    ),
)
asked_test = Step(
    "brief_asked_test",
    IF(
        s.has_scatter,
        text(
            "There is {enough} evidence that the true change for each {step} is {side} {null}.",
            enough=IF(s.reject, "enough", "not enough"),
            step=v.x_step_text,
            side=s.by_tail("different from", "more than", "less than"),
            null=v.change_text(Step("null_change", v.change_in_y(s.null_slope))),
        ),
        "",
    ),
)
"""For a test that is one-sided, or is not against 0."""

# Cautions

_outlier, _farthest, _influential = flagged_rows.outlier, flagged_rows.farthest, flagged_rows.influential


def _y_at_outlier(column: Named) -> Step:
    y = Step(f"stray_{column.name}", s.in_units_of_y(INDEX(column, _outlier.position)), needs=_outlier.exists)
    return Step(f"{y.name}_text", v.y.with_unit(v.y_figure(y)), needs=_outlier.exists)


_change_without = Step("change_without", v.change_in_y(flagged_rows.slope_without), needs=_influential.exists)
_remedy = first_of(
    (_outlier.exists, " The stray row below may be the cause."),
    (log_trials.suggested_logs.eq(""), ""),
    otherwise=text(
        " A fit on the log of {which} would suit it better.",
        which=first_of(
            (log_trials.suggested_logs.eq("x"), v.x.term),
            (log_trials.suggested_logs.eq("y"), v.y.term),
            otherwise="both",
        ),
    ),
)
_bends = "The pattern bends, so a straight line is too high in some places and too low in others."
_fans_out = text(
    "The scatter changes with {x}, so the ranges are too narrow at one end and too wide at the other.", **_names
)
_is_stray = text(
    "{row} is far from the line: {actual}, where {expected} was expected. Check that it is right.",
    row=_outlier.name,
    actual=_y_at_outlier(s.y),
    expected=_y_at_outlier(s.fitted),
)
_pulls = text(
    "{row} pulls the line. Without it, the change for each {step} is {without}, not {change}.",
    row=_influential.name,
    step=v.x_step_text,
    without=Step("change_without_text", v.change_text(_change_without), needs=_influential.exists),
    change=_change,
)
_POSSIBLE_CAUTIONS = {
    "curve": IF(findings.curved.fails, JOIN(_bends, _remedy), ""),
    "spread": IF(findings.unequal_spread.fails, JOIN(_fans_out, IF(findings.curved.fails, "", _remedy)), ""),
    "order": IF(findings.dependent.fails, "Each period's miss is tied to the last, so the ranges may mislead.", ""),
    "outlier": IF(_outlier.exists, _is_stray, ""),
    "influence": first_of(
        (_influential.exists, _pulls),
        (_farthest.exists, JOIN(_farthest.name, " is so far from the other rows that it sets the line almost alone.")),
        otherwise="",
    ),
    "cause": IF(
        v.x_is_date,
        "A trend shows what has happened, not why. It may not last.",
        text("A link does not show that a change in {x} causes a change in {y}.", **_names),
    ),
}


def _without_gaps(sentences: list[Step]) -> list[Step]:
    """Return as many steps, in which the sentences that are not empty come first."""
    counts: list[Expr] = []
    for sentence in sentences:
        counted = IF(sentence.eq(""), 0, 1)
        counts.append(Step(f"{sentence.name}_place", counts[-1] + counted if counts else counted))
    lines = []
    for place in range(1, len(sentences) + 1):
        cases = [(count.eq(place), sentence) for count, sentence in zip(counts, sentences, strict=True)]
        lines.append(Step(f"caution_{place}", first_of(*cases[place - 1 :], otherwise="")))
    return lines


CAUTIONS = _without_gaps([Step(f"{kind}_caution_text", words) for kind, words in _POSSIBLE_CAUTIONS.items()])
_stand_apart = IF(
    diagnostics.unusual_rows.eq(1), "1 row stands", JOIN(FIXED(diagnostics.unusual_rows, 0), " rows stand")
)
warning = Step(
    "brief_warning",
    first_of(
        (findings.needs_attention, "Read the cautions below before you rely on these figures."),
        (s.n < _FEW_ROWS, "There are so few rows that one more could change the picture."),
        (
            diagnostics.unusual_rows > 0,
            JOIN(_stand_apart, " out a little, but not enough for a caution. See the last column of the data."),
        ),
        otherwise="No bend or stray row stands out.",
    ),
)


@dataclass(frozen=True)
class Brief:
    """A brief sheet's sentences, for showing elsewhere."""

    headline: str
    worth_range: str
    trust: list[str]
    cautions: list[str]


def brief_of(result: Result) -> Brief:
    value_of = result.values.of
    trust = [chance, closeness]
    if value_of(s.tail) != "two" or value_of(s.null_slope) != 0:
        trust.append(asked_test)
    return Brief(
        value_of(headline),
        value_of(worth_range),
        [sentence for sentence in map(value_of, trust) if sentence],
        [sentence for sentence in map(value_of, CAUTIONS) if sentence],
    )
