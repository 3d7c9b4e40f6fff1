"""What a batch shows as a whole: a few sentences, and charts that compare the slopes."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from openpyxl.worksheet.pagebreak import Break

from slr_xl.expression import Expr, Input
from slr_xl.regression.picture import Axis
from slr_xl.report.batches.entry import Entry
from slr_xl.safe_text import counted, printable
from slr_xl.xlsx.charts import Chart, Series, add_bar_chart, add_chart
from slr_xl.xlsx.live import LiveBook
from slr_xl.xlsx.page import Page
from slr_xl.xlsx.places import Column, Table
from slr_xl.xlsx.theme import BLUE, GREY

_MANY_TESTS = 10
_MOST_BARS = 30
_MOST_SECTIONS = 12
_LONGEST_NAME = 40
_ROWS_ON_A_PAGE = 46
_ROW_HEIGHT = 15


def tally(entries: Sequence[Entry]) -> str:
    """'12 new, 1 failed'."""
    return ", ".join(f"{number:,} {status}" for status, number in Counter(entry.status for entry in entries).items())


def percent(share: float) -> str:
    return f"{100 * share:.10g}%"


def overview(entries: Sequence[Entry], alpha: float, null_slope: float) -> list[str]:
    """Return the sentences that sum up the entries' results."""
    sentences = []
    tested = [entry for entry in entries if entry.reject is not None]
    if tested:
        significant = sum(bool(entry.reject) for entry in tested)
        sentences.append(
            f"Significant at the {percent(alpha)} level: {significant:,} of {counted(len(tested), 'slope')}."
        )
    if len(tested) >= _MANY_TESTS:
        by_chance = alpha * len(tested)
        about = f"{by_chance:,.0f}" if by_chance >= 10 else f"{by_chance:.2g}"
        sentences.append(
            f"Even if every true slope were {null_slope:.10g}, about {about} of the {len(tested):,} would look "
            f"significant by chance. So take a p-value just under {alpha:.10g} as weak evidence."
        )
    if any(entry.x_is_date for entry in entries):
        sentences.append("Where x is a date, the slope is the change for each day.")
    changes = [entry.slope_change for entry in entries if entry.slope_change is not None]
    if changes:
        rose, fell = sum(change > 0 for change in changes), sum(change < 0 for change in changes)
        same = len(changes) - rose - fell
        sentences.append(f"Slopes since the last run: {rose:,} rose, {fell:,} fell and {same:,} stayed the same.")
    return sentences


def add_overview_sheet(
    book: LiveBook, given: dict[Expr, Any], entries: list[Entry], level: str, sentences: list[str]
) -> None:
    """Add the sheet, and its charts' values to `given`. The entries come sorted by slope."""
    page = Page(book.add_sheet("Overview"), [100])
    page.text(1, "Overview", "title")
    page.next()
    for sentence in (f"Reports: {tally(entries)}.", *sentences):
        page.text(1, sentence, "panel")
        page.next()
    charts = _Charts(book, given, page, level)
    for compared in _comparable([entry for entry in entries if entry.slope is not None]):
        if len(compared) > _MOST_BARS:
            charts.add_ranking(compared)
        charts.add_bars(compared)
    page.sheet.print_area = f"A1:A{page.row}"


def _comparable(entries: list[Entry]) -> list[list[Entry]]:
    """Split the entries by y, since slopes of different ys have different units, unless the ys are what differ."""
    by_y: dict[str, list[Entry]] = {}
    for entry in entries:
        by_y.setdefault(entry.y, []).append(entry)
    if len(by_y) == len(entries) or len(by_y) > _MOST_SECTIONS:
        return [sorted(entries, key=lambda entry: -(entry.slope or 0))]
    return list(by_y.values())


class _Charts:
    """The charts read a hidden sheet, so that sorting or filtering the index leaves them alone."""

    def __init__(self, book: LiveBook, given: dict[Expr, Any], page: Page, level: str) -> None:
        self._book, self._given, self._page, self._level = book, given, page, level
        self._points = book.add_sheet("Chart points")
        self._points.sheet_state = "hidden"
        self._next_row = 1
        self._top_of_page = 1

    def add_ranking(self, entries: list[Entry]) -> None:
        series = []
        for name, is_significant, colour, marker in (
            ("Significant", True, BLUE, "circle"),
            ("Not significant", False, GREY, "triangle"),
        ):
            ranks = [rank for rank, entry in enumerate(entries, 1) if bool(entry.reject) == is_significant]
            if ranks:
                slopes = [entries[rank - 1].slope for rank in ranks]
                x, y = self._table(np.array(ranks, float), np.array(slopes, float))
                series.append(Series(name, x, y, colour, marker, 4))
        alt_text = "Every slope, from the highest to the lowest, with the significant ones marked."
        title = f"All {len(entries):,} slopes"
        design = Chart(title, "Rank", _slope_title(entries), series, alt_text, axis_at_zero=True)
        add_chart(self._book, self._page.sheet, self._place(16), design)

    def add_bars(self, entries: list[Entry]) -> None:
        title = f"Slopes, with their {self._level} intervals"
        if len(entries) > _MOST_BARS:
            # The most extreme slopes tend to be those of the smallest groups, which say least.
            largest = sorted(entries, key=lambda entry: -(entry.n or 0))[:_MOST_BARS]
            entries = sorted(largest, key=lambda entry: -(entry.slope or 0))
            title = f"The {_MOST_BARS} with the most rows: slopes, with their {self._level} intervals"
        slopes = np.array([entry.slope for entry in entries], float)
        margins = np.array([entry.slope_high for entry in entries], float) - slopes
        names = np.array([_shortened(name) for name in _names(entries)], object)
        name, slope, margin = self._table(names, slopes, margins)
        alt_text = "A bar for each slope, from the highest to the lowest, with a line across its interval."
        design = Chart(title, "", _slope_title(entries), [Series("Slope", name, slope, "9DBBE3")], alt_text)
        cells = self._place(max(len(entries) + 7, 12))
        add_bar_chart(self._book, self._page.sheet, cells, design, margin, _ticks(slopes, margins))

    def _table(self, *columns: Any) -> list[Input]:
        nodes = [Input("points", is_column=True) for _ in columns]
        self._given.update(zip(nodes, columns, strict=True))
        table = Table(self._points, self._next_row, len(columns[0]), [Column(node, name="") for node in nodes])
        self._next_row = self._book.add_table(table).last_row + 2
        return nodes

    def _place(self, rows: int) -> str:
        """Return the cells for a chart, on a new page if this one has no room for it."""
        page = self._page
        page.gap()
        if page.row + rows - self._top_of_page > _ROWS_ON_A_PAGE:
            page.sheet.row_breaks.append(Break(page.row - 1))
            self._top_of_page = page.row
        top = page.row
        for _ in range(rows):
            page.gap(_ROW_HEIGHT)
        return f"A{top}:A{page.row - 1}"


def _ticks(slopes: Any, margins: Any) -> list[float]:
    """Return a scale that shows 0 and the intervals. One vast interval runs off it, or every bar would be tiny."""
    reach = np.minimum(margins, max(np.abs(slopes).max(), np.median(margins)))
    low, high = min((slopes - reach).min(), 0), max((slopes + reach).max(), 0)
    return Axis.covering(float(low), float(high), 0, 1).ticks


def _names(entries: list[Entry]) -> list[str]:
    """Return the plainest names that tell the entries apart."""
    groups = [entry.group for entry in entries]
    if all(groups) and len(set(groups)) == len(groups):
        return groups
    return [entry.report.removesuffix(".xlsx") or entry.group for entry in entries]


def _slope_title(entries: list[Entry]) -> str:
    kinds = {entry.slope_of + (", per day" if entry.x_is_date else "") for entry in entries}
    return f"Slope of {printable(kinds.pop())}" if len(kinds) == 1 else "Slope"


def _shortened(name: str) -> str:
    name = printable(name)
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[-half:]}"
