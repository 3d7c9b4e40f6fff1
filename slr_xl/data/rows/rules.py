"""The rules that tell totals, means and other summary rows from observations.

There are two kinds of evidence: what a row is called, and what it equals. Where both agree, or one is beyond doubt,
the row is dropped. Where one alone is suggestive, the user is asked. A word that is also a name, or a match that
chance explains, is no evidence. A row for which no rule holds is kept.
"""

from functools import reduce

import numpy as np

from slr_xl.data.cells import EMPTY
from slr_xl.data.formats.sheet import Floats, Indexes, Mask, marked
from slr_xl.data.locate.place import Place
from slr_xl.data.rows.called import Called
from slr_xl.data.rows.equals import Equals, section_totals
from slr_xl.data.rows.evidence import LONGEST_SUMMARY, SEVERAL, TOO_MANY_FOR_CHANCE, Evidence


class Judgement:
    """A verdict on each of a table's rows. `values` holds x and y, and `label` is the column that names the rows."""

    def __init__(self, place: Place, values: Floats, label: int | None, group_starts: Indexes) -> None:
        size, (has_x, has_y) = values.shape[1], ~np.isnan(values)
        self.is_dropped, self.is_doubtful, self.is_forecast = np.zeros((3, size), bool)
        self.doubts: dict[str, Mask] = {}
        """Each reason to ask, and the rows for which it holds."""
        pairs = np.flatnonzero(has_x & has_y)
        if not len(pairs):
            return
        called, equals = Called(place, label), Equals(size)
        self.is_forecast = called.has_forecast_formula
        follows_blank = np.append(False, (place.kinds[:-1, place.x] == EMPTY) & (place.kinds[:-1, place.y] == EMPTY))
        starts = np.flatnonzero(follows_blank | marked(size, group_starts))
        ends_section = marked(size, pairs[np.searchsorted(pairs, np.append(starts, size)) - 1])
        is_section_total = marked(size, section_totals(values, pairs))
        is_tried = called.stands_out | ends_section
        is_tried[pairs[0]] = is_tried[pairs[-LONGEST_SUMMARY:][0] : pairs[-1] + LONGEST_SUMMARY] = True

        # Which rows a total adds up depends on which are observations. At first none that stands out is counted.
        is_counted = ~called.stands_out
        for _ in range(2):
            equals.compare(values, np.flatnonzero(is_tried & (has_x | has_y)), is_counted, starts)
            row = Evidence(called, equals, pairs, follows_blank)
            self._apply_rules(row, ends_section, is_section_total)
            is_counted = ~(self.is_dropped | self.is_doubtful)
            if is_counted.all() and not called.stands_out.any():
                return

        is_under = row.rows_under_summary(self.is_dropped)
        is_unlike_data = row.has_plain_word | row.word_is_true | called.is_odd | (called.is_nameless & row.matches)
        self.is_dropped |= is_under & is_unlike_data
        self.doubts = {"it stands under the table's summary": is_under, **self.doubts}
        self.is_doubtful = (self.is_doubtful | is_under) & ~self.is_dropped

    def _apply_rules(self, row: Evidence, ends_section: Mask, is_section_total: Mask) -> None:
        called, equals, is_at_end = row.called, row.equals, row.is_at_end
        is_plain, is_true, is_nameless = row.has_plain_word, row.word_is_true, called.is_nameless
        is_exact_sum, is_sure_sum = equals.exact_sum_of >= SEVERAL, equals.exact_sum_of >= TOO_MANY_FOR_CHANCE
        has_one_sum = is_at_end & (equals.one_sum_of >= SEVERAL)
        is_finer_mean = equals.finer_mean_of >= SEVERAL
        is_closing_mean = is_at_end & (equals.exact_mean_of >= SEVERAL)
        is_sure_mean = is_at_end & (equals.exact_mean_of >= TOO_MANY_FOR_CHANCE) & (row.is_out_of_place | is_finer_mean)
        is_marked_off = called.is_odd | (np.count_nonzero(is_section_total) > SEVERAL)
        drops = {
            "its formula sums up its column": called.has_summary_formula & (is_at_end | row.matches),
            "its y is a forecast": called.has_forecast_formula & is_at_end,
            "its word cannot be a name": row.has_misplaced_word & (is_true | (is_at_end & row.has_telling_word)),
            "it is called a summary, and is one": is_plain & is_true & (row.is_at_edge | row.is_in_block),
            "it is called a total, and adds up exactly": is_plain & called.says("total") & (has_one_sum | is_exact_sum),
            "it stands out, and matches beyond chance": called.stands_out & (is_sure_sum | is_finer_mean),
            "it is one of the subtotals": row.is_subtotal,
            "it is in a block of statistics": row.is_in_block & is_at_end,
            "it is exactly the sum of many rows": is_nameless & is_sure_sum & (equals.one_sum_of > 0),
            "it is exactly the mean of many rows": is_nameless & is_sure_mean,
            "the table falls into sections that add up": is_section_total & is_marked_off,
        }
        self.is_dropped = reduce(np.logical_or, drops.values())

        is_calculated = called.has_forecast_formula | (called.has_other_formula & is_at_end)
        is_section_sum = is_section_total | (is_exact_sum & (ends_section | called.is_odd))
        is_rounded_sum = (equals.sum_of >= TOO_MANY_FOR_CHANCE) & ~equals.doubles
        is_half_sum = is_nameless & (equals.one_sum_of >= TOO_MANY_FOR_CHANCE)
        self.doubts = {
            "its label suggests a summary": (row.has_telling_word & row.is_at_edge) | row.is_frequent_total,
            "it has words where no other row does": row.has_misplaced_word & (is_plain | is_at_end),
            "its label may be a name, but its numbers fit it": is_true & (is_at_end | is_plain),
            "its y is calculated, where the others are typed": is_calculated,
            "it is not labelled as the other rows are": row.is_out_of_place,
            "it is the sum of other rows": is_section_sum | is_sure_sum,
            "it is nearly the sum of the other rows": is_at_end & (is_rounded_sum | is_half_sum),
            "it is the mean of the other rows": is_closing_mean & (is_nameless | is_finer_mean),
            "it is a mean, or a statistic under one": row.unlabelled_statistics(),
        }
        self.is_doubtful = reduce(np.logical_or, self.doubts.values()) & ~self.is_dropped
