"""`fit`, and the result that it gives."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict, overload

import numpy as np
from numpy.typing import NDArray

from slr_xl.errors import InputError
from slr_xl.expression import Values
from slr_xl.regression import checking, diagnostics, flagged_rows
from slr_xl.regression import steps as s
from slr_xl.regression import variables as v
from slr_xl.regression.blocks import BLOCK, add_up_in_blocks
from slr_xl.regression.findings import CHECKS, influential, unusual_rows_note
from slr_xl.regression.quantities import NODES, QUANTITIES, Quantities
from slr_xl.regression.refine import is_ill_conditioned, refined
from slr_xl.regression.summary import summary
from slr_xl.safe_text import printable

_PER_ROW = ("fitted", "residual", "std_residual", "leverage", "cooks_d")
_LONGEST_NAME = 200


class Finding(TypedDict):
    kind: str
    serious: bool
    message: str


@dataclass(frozen=True)
class Prediction:
    """The estimate at one x, with an interval for the mean of y there and one for a single new y."""

    x_new: float
    y_new: float
    mean_low: float
    mean_high: float
    pred_low: float
    pred_high: float
    extrapolates: bool
    prediction_meaning: str

    def __str__(self) -> str:
        return self.prediction_meaning


class Result(Quantities):
    """A fitted line. Each quantity is an attribute, such as `slope` or `p_value`; None if it does not exist."""

    def __init__(self, inputs: dict[Any, Any], n_missing: int, used: NDArray[np.bool_] | None = None) -> None:
        """`used` marks the complete pairs among those given, if any were left out."""
        self.inputs = inputs
        self.n_missing = n_missing
        self._used = used
        values = Values(inputs, stable=True)
        if len(inputs[s.x]) > BLOCK:
            add_up_in_blocks(values)
        checking.check_spread(inputs[s.x], values.of(s.sxx), values[v.x.label])
        checking.check_spread(inputs[s.y], values.of(s.sst), values[v.y.label])
        self.values = Values(inputs | refined(values), stable=True) if is_ill_conditioned(values) else values

    if not TYPE_CHECKING:  # Seeing this, a type checker would let a misspelt name pass.

        def __getattr__(self, name: str) -> Any:
            if name not in QUANTITIES:
                raise AttributeError(f"A result has no quantity named {name!r}.", name=name, obj=self)
            return _plain(self.values.of(QUANTITIES[name]))

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *QUANTITIES]

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, ({node.name: value for node, value in self.inputs.items()}, self.n_missing, self._used)

    def __repr__(self) -> str:
        return summary(self)

    def _repr_html_(self) -> str:
        from slr_xl.regression.notebook import as_html

        return as_html(self)

    @overload
    def predict(self, x_new: str) -> Prediction: ...
    @overload
    def predict(self, x_new: Iterable[Any]) -> list[Prediction]: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, x_new: object) -> Prediction: ...

    def predict(self, x_new: Any) -> Prediction | list[Prediction]:
        """Estimate y at `x_new`, a number or a date. Given a list, array or Series, return a list of estimates."""
        if np.iterable(x_new) and not isinstance(x_new, str):
            return [self._predict_one(value) for value in x_new]
        return self._predict_one(x_new)

    def _predict_one(self, x_new: Any) -> Prediction:
        known = {node: value for node, value in self.values.items() if node in _PREDICTION_USES}
        at = checking.as_x_new(x_new, is_logged=self.values[s.log_x])
        at_x = Values(self.inputs | known | {s.x_new: at}, stable=True)
        return Prediction(*(_plain(at_x.of(QUANTITIES[name])) for name in Prediction.__dataclass_fields__))

    def per_row(self) -> dict[str, NDArray[np.float64]]:
        """Return the fitted values, residuals and diagnostics, with NaN for each pair that was left out.

        The columns are as long as the data that was given, so `frame.assign(**result.per_row())` adds them to it.
        """
        used = slice(None) if self._used is None else self._used
        columns = {name: np.full(self.n + self.n_missing, np.nan) for name in _PER_ROW}
        for name, column in columns.items():
            column[used] = getattr(self, name)
        return columns

    @property
    def findings(self) -> list[Finding]:
        """What speaks against the model, the serious findings first."""
        value_of = self.values.of
        found = [
            Finding(kind=check.kind, serious=True, message=value_of(check.verdict))
            for check in CHECKS
            if value_of(check.fails)
        ]
        if value_of(flagged_rows.influential.exists) and not value_of(influential.fails):
            found.append(Finding(kind=influential.kind, serious=False, message=value_of(influential.verdict)))
        if value_of(diagnostics.unusual_rows):
            found.append(Finding(kind="unusual_rows", serious=False, message=value_of(unusual_rows_note)))
        return found

    def to_dict(self, x_new: Any = None, *, columns: bool = True) -> dict[str, Any]:
        """Every quantity by name, ready for JSON."""
        if x_new is not None:
            at_x = Result(self.inputs | {s.x_new: self._predict_one(x_new).x_new}, self.n_missing)
            return at_x.to_dict(columns=columns)
        named = {
            name: _as_json(getattr(self, name)) for name, node in QUANTITIES.items() if columns or not node.is_column
        }
        if named["x_new"] is None:
            named["prediction_meaning"] = None
        return named | {"n_missing": self.n_missing, "findings": self.findings}


_PREDICTION_USES = {
    s.n,
    s.x_mean,
    s.y_mean,
    s.mean_rounding,
    s.x_dev,
    s.sxx,
    s.slope,
    s.intercept,
    s.sse,
    s.sst,
    s.ssr,
}


@np.errstate(all="ignore")
def fit(
    x: Any,
    y: Any,
    alpha: float = 0.05,
    *,
    tail: str = "two",
    null_slope: float = 0.0,
    x_name: str | None = None,
    y_name: str | None = None,
    x_unit: str = "",
    y_unit: str = "",
    x_is_date: bool = False,
    x_is_percent: bool = False,
    y_is_percent: bool = False,
    log_x: bool = False,
    log_y: bool = False,
    time_order: bool | None = None,
    labels: Sequence[Any] = (),
    rows: Sequence[int] | NDArray[np.int64] | None = None,
) -> Result:
    """Fit ŷ = b₀ + b₁x by least squares, test the slope, and return the result.

    `x` and `y` are lists, arrays or pandas Series. Pairs with a missing value are left out and counted.
    `tail` is "two", "upper" or "lower". `x_is_date` says that numbers in x are Excel dates, and `x_is_percent` that
    0.045 stands for 4.5%. `log_x` and `log_y` fit on natural logs. `time_order` says whether the rows are in time
    order; left out, they are if x is a date that only rises or only falls. `labels` and `rows` give each pair's name
    and number, for messages; by default pairs are numbered from 1. Raises InputError for data that cannot be fitted.
    """
    if tail not in s.TAILS:
        raise InputError(f"tail is {tail!r}, but must be 'two', 'upper' or 'lower'.")
    x_name, y_name = _name(x, x_name, "x"), _name(y, y_name, "y")
    (x_given, holds_dates), (y_given, _) = checking.as_column(x, "x"), checking.as_column(y, "y")
    checking.check_alignment(x, y)
    pairs = checking.complete_pairs(x_given, y_given, x_name, y_name)
    x_is_date = x_is_date or holds_dates
    if x_is_date and log_x:
        raise InputError(f"{x_name} holds dates, and the log of a date has no meaning. Take the log of y alone.")
    if time_order is None and x_is_date:
        changes = np.diff(pairs.x)
        time_order = bool((changes > 0).all() or (changes < 0).all())
    row_numbers = pairs.select(range(1, len(x_given) + 1) if rows is None else rows, "rows")
    inputs = {
        s.x_typed: pairs.x,
        s.y_typed: pairs.y,
        s.x: checking.logs(pairs.x, x_name, row_numbers) if log_x else pairs.x,
        s.y: checking.logs(pairs.y, y_name, row_numbers) if log_y else pairs.y,
        s.log_x: bool(log_x),
        s.log_y: bool(log_y),
        s.alpha: checking.as_alpha(alpha),
        s.tail: tail,
        s.null_slope: checking.as_finite(null_slope, "null_slope"),
        s.x_new: math.nan,
        v.x.name: x_name,
        v.y.name: y_name,
        v.x.unit: _name(None, x_unit, ""),
        v.y.unit: _name(None, y_unit, ""),
        v.x_is_date: x_is_date,
        v.x.is_percent: bool(x_is_percent),
        v.y.is_percent: bool(y_is_percent),
        flagged_rows.row_numbers: row_numbers,
        flagged_rows.labels: pairs.select(labels, "labels") if len(labels) else (),
        flagged_rows.has_labels: len(labels) > 0,
        diagnostics.time_order: "Yes" if time_order else "No",
        diagnostics.first_position: 1,
        diagnostics.last_position: len(pairs.x),
    }
    return Result(inputs, len(x_given) - len(pairs.x), pairs.used)


def _name(column: Any, given: str | None, default: str) -> str:
    name = getattr(column, "name", None) if given is None else given
    return printable(str(name)).strip()[:_LONGEST_NAME] if name else default


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.ndim:
        view = value.view()
        view.flags.writeable = False  # Other quantities may yet be worked out from it.
        return view
    if isinstance(value, np.generic | np.ndarray):
        value = value.item()
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _as_json(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        return value
    return [item if item == item else None for item in value.tolist()]


def _unpickle(inputs: dict[str, Any], n_missing: int, used: NDArray[np.bool_] | None) -> Result:
    return Result({NODES[name]: value for name, value in inputs.items()}, n_missing, used)
