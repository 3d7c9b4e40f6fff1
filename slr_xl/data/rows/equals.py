"""What a row's numbers equal: the sum, mean or extreme of other rows, to the digits shown."""

import numpy as np

from slr_xl.data.formats.sheet import Floats, Indexes, Mask, marked

_EARLIER_SUBTOTALS = 30
_MOST_COMPARISONS = 100_000
_MOST_STATISTICS = 3
_DOUBLING = 0.2
"""How far from twice the value before it a value of a doubling series may be."""
_ROWS_SAMPLED = 200
_REACHES = (50, 5000)
_MOST_SINGLES = 6


class Equals:
    """The best match of each row so far. A count is of the rows other than zeros in it, up to 255, or 0 for none."""

    def __init__(self, size: int) -> None:
        self.sum_of = np.zeros(size, np.uint8)
        """x and y are sums, allowing for rounding. One of them may be a mean."""
        self.exact_sum_of = np.zeros(size, np.uint8)
        """Both are exact sums, and the series does not simply double."""
        self.one_sum_of = np.zeros(size, np.uint8)
        """x or y is an exact sum, in a column that does not double and has no negative values."""
        self.mean_of = np.zeros(size, np.uint8)
        """x and y are means, allowing for rounding."""
        self.exact_mean_of = np.zeros(size, np.uint8)
        self.finer_mean_of = np.zeros(size, np.uint8)
        """They are means, with more decimals than the data has."""
        self.is_finer = np.zeros(size, bool)
        """x or y has more decimals than the data, as a statistic would."""
        self.doubles = np.zeros(size, bool)
        """The row above is nearly the sum of those before it too, as in 1, 2, 3, 6, 12."""
        self.is_outside = np.zeros(size, bool)
        """x or y lies outside the range of the counted rows."""
        self.is_smallest, self.is_largest, self.is_count = np.zeros((3, size), bool)

    @np.errstate(all="ignore")
    def compare(self, values: Floats, rows: Indexes, is_counted: Mask, section_starts: Indexes) -> None:
        """Compare some rows with the counted rows above them, and the first with all that follow.

        `values` holds x and y, with NaN for none.
        """
        numbers = values if is_counted.all() else np.where(is_counted, values, np.nan)
        is_known = np.isfinite(numbers)
        counted = np.flatnonzero(is_known[0] | is_known[1])
        if not len(counted):
            return
        own = values[:, rows]
        previous, earlier = (counted[np.maximum(np.searchsorted(counted, rows) - back, 0)] for back in (1, 2))
        last = values[:, previous]
        has_doubled = abs(last - 2 * values[:, earlier]) <= _DOUBLING * abs(last)
        lowest, highest = (pick.reduce(numbers, axis=1, keepdims=True) for pick in (np.fmin, np.fmax))
        decimals = _decimals(own)
        rounding = np.minimum(0.5 * 10.0**-decimals, 0.5 * abs(own))
        body = counted[: np.clip(len(counted) - _MOST_STATISTICS, _MOST_STATISTICS, _ROWS_SAMPLED)]
        has_more_decimals = decimals > _decimals(numbers[:, body]).max(axis=1, keepdims=True)

        def record(counts: Indexes, matches: Mask, terms: Floats) -> None:
            counts[rows] = np.maximum(counts[rows], np.where(matches, terms.clip(max=255), 0))

        def in_both(matches: Mask) -> Mask:
            return np.asarray((matches | np.isnan(own)).all(axis=0))

        is_first = rows <= counted[0]
        starts = np.where(is_first, rows + 1, _starts(previous, np.flatnonzero(~is_counted), section_starts))
        sums = _sums(numbers, is_known, starts, np.where(is_first, len(is_counted), rows))
        for attempt, (total, count, terms) in enumerate(sums):
            fewest = np.where(np.isnan(own), np.inf, terms).min(axis=0)
            is_exact = abs(own - total) < 1e-9 * abs(total)
            is_sum = is_exact | (abs(own - total) < np.minimum(rounding * (1 + count**0.5), 0.01 * abs(total)))
            # Only totals are nested, so a mean is not tried against every earlier section.
            from_mean = abs(own - total / count) - 1e-12 * abs(own)
            is_mean = (from_mean <= rounding) & (count > 1) & (attempt < 3)
            doubles = has_doubled & (abs(total - 2 * last) <= _DOUBLING * abs(last))
            is_telling = is_exact & ~doubles & (lowest >= 0)

            record(self.sum_of, in_both(is_sum | is_mean) & is_sum.any(axis=0), fewest)
            record(self.exact_sum_of, in_both(is_exact) & ~in_both(doubles), fewest)
            record(self.one_sum_of, is_telling.any(axis=0), np.where(is_telling, terms, 0).max(axis=0))
            record(self.mean_of, in_both(is_mean), fewest)
            record(self.exact_mean_of, in_both(is_mean & (has_more_decimals | (from_mean <= 0))), fewest)
            record(self.finer_mean_of, in_both(is_mean) & has_more_decimals.any(axis=0), fewest)
            self.doubles[rows] |= in_both(doubles) & (attempt == 0)
            self.is_count[rows] |= in_both(own == count)

        for is_extreme, extreme in ((self.is_smallest, lowest), (self.is_largest, highest)):
            has_twin = np.count_nonzero(numbers == extreme, axis=1, keepdims=True) > is_counted[rows]
            is_extreme[rows] |= in_both((own == extreme) & has_twin)
        self.is_finer[rows] |= has_more_decimals.any(axis=0)
        self.is_outside[rows] |= ((own < lowest) | (own > highest)).any(axis=0)


def _starts(lasts: Indexes, subtotals: Indexes, section_starts: Indexes) -> list[Indexes]:
    """Return where sums that end in these rows may start: at the top, with the section, or at a recent subtotal."""
    subtotals = np.append(0, subtotals)
    breaks = np.sort(np.append(subtotals, section_starts))
    latest = np.searchsorted(subtotals, lasts, "right") - 1
    reach = min(latest.max(), _EARLIER_SUBTOTALS, 1 + _MOST_COMPARISONS // len(lasts))
    starts = [np.zeros_like(lasts), breaks[np.searchsorted(breaks, lasts, "right") - 1]]
    return starts + [subtotals[np.maximum(latest - back, 0)] for back in range(reach)]


def _sums(numbers: Floats, is_known: Mask, starts: Indexes, stops: Indexes) -> list[Floats]:
    """Return, for each row of starts, the sums up to the stops, how many values they hold, and how many are not 0."""
    # Running sums are needed only where a stretch starts or stops.
    cuts = np.flatnonzero(marked(numbers.shape[1] + 1, np.concatenate([*starts, stops, [-1]])))
    addends = numbers if is_known.all() else np.where(is_known, numbers, 0.0)
    totals = np.cumsum(np.insert(np.add.reduceat(addends, cuts[:-1], axis=1), 0, 0, axis=1), axis=1)
    # Counting the few rows that lack a value is faster than counting the many that have one.
    lacking = ~is_known, addends == 0
    counts = [[cuts - np.searchsorted(np.flatnonzero(side), cuts) for side in mask] for mask in lacking]
    running = np.array([totals, *counts])
    return [running[..., np.searchsorted(cuts, stops)] - running[..., np.searchsorted(cuts, start)] for start in starts]


def _decimals(values: Floats) -> Indexes:
    """Return how many decimals each value needs, up to 12."""
    counts = np.zeros(values.shape, int)
    for decimals in range(12):
        scaled = values * 10.0**decimals
        needs_more = abs(scaled - np.round(scaled)) > 1e-12 * abs(scaled)
        if not needs_more.any():
            break
        counts += needs_more
    return counts


@np.errstate(all="ignore")
def section_totals(values: Floats, pairs: Indexes) -> Indexes:
    """Return the subtotals and grand total of a table that falls wholly into sections that add up.

    Such are Q1 under three months, and a pivot table's region over its stores. One row may be the sum of its
    neighbours by chance. A whole table is not, unless it only ever rises, as 1, 2, 3, 5, 8, 13 does.
    """
    if (np.diff(values[0, pairs[:_ROWS_SAMPLED]]) > 0).all():
        return pairs[:0]
    for first, totals_lead in ((0, False), (0, True), (1, True)):
        totals: list[int] = []
        sizes: list[int] = []
        start = first
        # Rows that merely repeat, or barely change, look like sections of one row.
        while sizes[-_MOST_SINGLES:] != [1] * _MOST_SINGLES and (size := _section(values, pairs[start:], totals_lead)):
            totals.append(start if totals_lead else start + size)
            sizes.append(size)
            start += size + 1
        # After the last section there may be a grand total and, after several, a section that is unfinished.
        sections, rest = sum(size > 1 for size in sizes), len(pairs) - start
        if (sections == 2 and rest <= 1) or (sections > 2 and rest <= max(sizes) + 1):
            others = np.append(pairs[:first], pairs[start:])
            is_grand_total = _agree(values[:, others], values[:, pairs[totals]].sum(axis=1, keepdims=True))
            return np.append(pairs[totals], others[is_grand_total])
    return pairs[:0]


def _section(values: Floats, pairs: Indexes, totals_lead: bool) -> int:
    """Return how many rows the first section adds up, or 0."""
    for reach in _REACHES:
        near = values[:, pairs[:reach]]
        if totals_lead:
            is_total = _agree(near[:, 1:].cumsum(axis=1), near[:, :1])
        else:
            is_total = _agree(near[:, :-1].cumsum(axis=1), near[:, 1:])
        if is_total[1:].any():
            is_total[0] = False  # Two equal rows are a section only if they start no longer one.
        if is_total.any():
            return int(np.argmax(is_total)) + 1
    return 0


def _agree(these: Floats, those: Floats) -> Mask:
    return np.asarray((abs(these - those) < 0.001 * abs(those)).all(axis=0))
