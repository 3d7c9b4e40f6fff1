"""What a worker does: from data to the bytes of reports. It writes nothing, so it can run anywhere."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from slr_xl.data import Group, ReadOptions, Sample, read_samples
from slr_xl.errors import InputError
from slr_xl.expression import Values, as_expr
from slr_xl.regression import findings, flagged_rows
from slr_xl.regression.result import Result
from slr_xl.report.batches.entry import RESULTS, Entry, forecast_of
from slr_xl.report.contents import default_x
from slr_xl.report.from_sample import Analysis
from slr_xl.report.writer import render_report


@dataclass(frozen=True)
class Order:
    """The options that shape every report of a run."""

    analysis: Analysis
    reading: ReadOptions
    ys: tuple[str, ...]
    by: tuple[str, ...]
    pattern: str


@dataclass(frozen=True)
class Source:
    name: str
    data: Any
    """A path or a DataFrame."""

    def groups(self, order: Order) -> Iterator[Group]:
        """Read it. If it cannot be read, that is one group, which fails."""
        try:
            yield from read_samples(self.data, order.reading, order.ys, order.by)
        except InputError as error:
            yield Group(None, "", error)


@dataclass(frozen=True)
class Job:
    """One group that has been read, or else a whole file for the worker to read."""

    file: str
    group: Group | None = None


@dataclass(frozen=True)
class Made:
    entry: Entry
    content: bytes | None = None
    """None if the report could not be made."""


def make(order: Order, jobs: list[Job]) -> list[list[Made]]:
    """Return each job's reports."""
    made = []
    for job in jobs:
        groups = [job.group] if job.group else Source(job.file, job.file).groups(order)
        made.append([_attempt(order, job.file, group) for group in groups])
    return made


def _attempt(order: Order, file: str, group: Group) -> Made:
    entry = Entry(file, group.label or "", dict(zip(group.by_names, group.labels, strict=True)), y=group.y_name)
    try:
        if isinstance(group.sample, InputError):
            raise group.sample
        return Made(entry, _report(order, entry, group.sample))
    except InputError as error:
        entry.error, entry.note = error.with_traceback(None), getattr(error, "cause", str(error))
        return Made(entry)


def _report(order: Order, entry: Entry, sample: Sample) -> bytes:
    """Return the report, and put its results in `entry`."""
    analysis = order.analysis
    entry.x, entry.reading_notes = sample.x_name, list(sample.notes)
    result = analysis.fit(sample)
    contents = analysis.contents(sample, order.reading)
    title = contents.title or ("{group}: {y} against {x}" if order.by else "{file}: {y} against {x}")
    content = render_report(result.inputs, replace(contents, title=entry.fill(title)))

    for name in RESULTS:
        setattr(entry, name, getattr(result, name))
    entry.slope_of = _slope_of(entry, analysis)
    predictions = result.predict(analysis.to_predict(sample, order.reading) or [default_x(Values(result.inputs))])
    entry.x_is_date = sample.x_is_date
    entry.forecasts = [forecast_of(prediction, sample.x_is_date) for prediction in predictions]
    notes = _cautions(result)
    if predictions[0].extrapolates and not sample.x_is_date:
        notes.append("The forecast is beyond the data.")
    if sample.left_out:
        notes.append(f"Rows left out: {len(sample.left_out):,}.")
    entry.note = " ".join(notes)
    return content


def _slope_of(entry: Entry, analysis: Analysis) -> str:
    x = f"ln({entry.x})" if analysis.log_x else entry.x
    y = f"ln({entry.y})" if analysis.log_y else entry.y
    return f"{y} on {x}"


def _cautions(result: Result) -> list[str]:
    """Return the report's cautions, in as few words as the index has room for."""
    value_of = result.values.of
    cautions = [value_of(as_expr(check.headline)) for check in findings.CHECKS if value_of(check.fails)]
    if value_of(flagged_rows.influential.exists) and not value_of(findings.influential.fails):
        cautions.append(f"{value_of(flagged_rows.influential.name)} is influential.")
    return cautions
