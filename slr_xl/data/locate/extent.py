"""Where a table starts and ends, seen from two of its columns."""

import re
from dataclasses import replace

import numpy as np

from slr_xl.data.cells import DATE, EMPTY, MISSING, NUMBER, TEXT, YEAR, quoted
from slr_xl.data.formats.sheet import Indexes, Mask, Sheet, marked
from slr_xl.data.locate.place import FEWEST_PAIRS, HEADER_ROWS, UNIT, Place
from slr_xl.data.vocabulary import summary_words
from slr_xl.errors import Choice, Question

_LONG_GAP = 4
_MOST_WORKINGS = 20
_ROWS_COMPARED = 50
_IN_THOUSANDS = re.compile(r"[^\d.,]+000(,000)?\D*")
_BRACKETED_HEADER = re.compile(r"\((\d|\D?1,?000)\)")


class _Looks:
    """What each row of the sheet looks like in x, y and the label columns to their left."""

    def __init__(self, place: Place) -> None:
        sheet, first, left = place.sheet, int(place.pairs[0]), min(place.sides)
        x, y = sheet.kinds[:, place.x], sheet.kinds[:, place.y]
        is_unfilled = (x == EMPTY) & (y == EMPTY)
        unbroken = int(np.argmax(np.append(is_unfilled[first:], True)))
        opening = slice(first, first + unbroken // 2 + 1)  # The later rows may be totals.
        # An empty column just left of the table counts too: that is where workings get their labels.
        start = int(np.flatnonzero(~sheet.kinds[opening, :left].any(axis=0)).max(initial=0))
        has_words = sheet.kinds[:, start:left] == TEXT
        is_unlabelled = sheet.kinds[:, start:left].max(axis=1, initial=EMPTY) == EMPTY

        self.is_blank = is_unfilled & is_unlabelled
        is_worded = (x == TEXT) | (y == TEXT) | (is_unfilled & has_words.any(axis=1))
        self.is_caption = is_worded & ~sheet.has_value[:, left]
        """It has words where the data has numbers."""
        self.is_labelled_oddly = np.asarray(has_words[:, ~has_words[opening].any(axis=0)].any(axis=1))
        """It has words in a column where the first rows have none."""
        self.is_misfit = self.is_labelled_oddly | (is_unlabelled & (unbroken > 1 and not is_unlabelled[opening].any()))
        """It is labelled oddly, or lacks the label that the first rows have."""
        self.is_heading = (x == TEXT) & (y == TEXT)
        """It has different words in x and y, as the header of another table would."""
        self.is_foreign_heading = self.is_heading.copy()
        """It neither repeats the table's own header, as on a new page, nor shares its row with values."""
        own = [sheet.texts(row, place.sides) for row in place.header_rows]
        for row in np.flatnonzero(self.is_heading).tolist():
            words = [sheet.text(row, side) for side in place.sides]
            self.is_heading[row] = words[0] != words[1]
            self.is_foreign_heading[row] = self.is_heading[row] and words not in own and not sheet.has_value[row].any()

        # Subtotals do not end a table.
        unusual = np.flatnonzero((self.is_caption | self.is_misfit) & ~self.is_heading)
        for column in range(start, max(place.sides) + 1) if len(unusual) else ():
            shapes, codes = sheet.shapes_in(unusual, column)
            totals = [code for code, word in summary_words(shapes).items() if word.meaning in ("total", "mean")]
            subtotals = unusual[marked(len(shapes), totals)[codes]]
            self.is_caption[subtotals] = self.is_misfit[subtotals] = False


def place_around(sheet: Sheet, x: int, y: int, first_pair: int, ceiling: int = 0) -> Place:
    """Return the table whose first complete row is known. Incomplete rows may stand between that and the header."""
    above = sheet.kinds[ceiling:first_pair, [x, y]]
    worded = (ceiling + np.flatnonzero(above.max(axis=1, initial=EMPTY) == TEXT)).tolist()
    nearest = [row for row in worded[::-1] if sheet.text(row, x) != sheet.text(row, y)][:HEADER_ROWS]
    full = [row for row in nearest if (sheet.kinds[row, [x, y]] == TEXT).all()]
    if full and np.count_nonzero(sheet.kinds[nearest[0]]) <= np.count_nonzero(sheet.kinds[full[0]]):
        return place_below(sheet, x, y, full[0] + 1)
    top = nearest[0] + 1 if nearest else ceiling
    for row in range(top, min(first_pair, top + HEADER_ROWS)):
        if TEXT in sheet.kinds[row, [x, y]] and any(map(YEAR.fullmatch, sheet.texts(row, [x, y]))):
            return place_below(sheet, x, y, row + 1)  # A header such as Ads, 2024.
    return place_below(sheet, x, y, top)


def place_below(sheet: Sheet, x: int, y: int, top: int) -> Place:
    """Return the table whose header ends just above `top`."""
    if 0 < top < len(sheet.rows) and _holds_units(sheet, top, [x, y]):
        top += 1
    place = Place(sheet, x, y, top, len(sheet.rows))
    pairs = place.pairs
    if not len(pairs):
        return place
    if sheet.is_one_table:
        return replace(place, stop=place.last_filled_row + 1)
    looks = _Looks(place)
    if not place.header_rows:
        place = replace(place, top=top + int(np.argmax(~looks.is_blank[top:])))
    gaps = np.flatnonzero(np.diff(pairs) > 1)

    def count_in_gaps(mask: Mask) -> Indexes:
        rows = np.flatnonzero(mask)
        return np.searchsorted(rows, pairs[gaps + 1]) - np.searchsorted(rows, pairs[gaps])

    blanks, has_heading = count_in_gaps(looks.is_blank), count_in_gaps(looks.is_heading) > 0
    is_interrupted = (count_in_gaps(looks.is_caption) > 0) | looks.is_misfit[pairs[gaps + 1]] | (blanks >= _LONG_GAP)
    is_break = ((blanks > 0) & is_interrupted) | (count_in_gaps(looks.is_foreign_heading) > 0)
    if not is_break.any():
        return replace(place, stop=_stop_after(place, looks, int(pairs[-1])))

    first = int(np.argmax(is_break))
    count = int(gaps[first]) + 1
    if has_heading[first]:
        is_clear = blanks[first] > 0
    else:
        # What follows is not this table's if it is a few labelled workings, or a stray pair far below.
        later_headings = gaps[first:][has_heading[first:]]
        rest = pairs[count : later_headings.min(initial=len(pairs)) + 1]
        are_workings = looks.is_misfit[rest].all() and looks.is_labelled_oddly[rest[0]]
        is_stray = (~looks.is_labelled_oddly[rest]).sum() < FEWEST_PAIRS and blanks[first] >= _LONG_GAP
        is_clear = (are_workings or is_stray) and count >= FEWEST_PAIRS and len(rest) <= _MOST_WORKINGS
    stop = _stop_after(place, looks, int(pairs[count - 1]))
    return replace(place, stop=stop, resumes=None if is_clear else int(pairs[count]))


def _holds_units(sheet: Sheet, row: int, sides: list[int]) -> bool:
    """Whether x and y hold only units, such as kg or ($000), which may look like a number."""
    cells = [(sheet.kinds[row, side], sheet.text(row, side)) for side in sides if sheet.kinds[row, side] != EMPTY]
    are_units = [UNIT.fullmatch(text) if kind == TEXT else _IN_THOUSANDS.fullmatch(text) for kind, text in cells]
    return bool(cells) and all(are_units)


def _stop_after(place: Place, looks: _Looks, last_pair: int) -> int:
    """Return the row under the last that has anything in x or y and touches the table, or is one empty row away."""
    after = slice(last_pair + 1, None)
    x, y = place.sheet.kinds[after, place.x], place.sheet.kinds[after, place.y]
    is_half_row = (np.maximum(x, y) >= NUMBER) & (np.minimum(x, y) <= MISSING) & ~looks.is_misfit[after]
    is_end = (looks.is_blank[after] & ~np.append(is_half_row[1:], False)) | looks.is_heading[after]
    end = np.argmax(np.append(is_end | place.is_pair[after], True))
    return last_pair + 2 + int(np.flatnonzero(x[:end] | y[:end]).max(initial=-1))


def with_header_settled(place: Place, header: bool | None) -> Place:
    """Settle whether the first row of numbers is data, or a header as in Country, 2023, 2024."""
    if header is False or len(place.pairs) < 2:
        return place
    sheet, first, rest = place.sheet, int(place.pairs[0]), place.pairs[1:_ROWS_COMPARED]
    lower = replace(place, top=first + 1)
    is_unusual = _is_like_header(place, first) and 2 * sum(_is_like_header(place, row) for row in rest) < len(rest)
    if header:
        return lower if is_unusual or not place.is_named else place

    if place.is_named:
        # Under words, 2015 and 2040 are a second header only if no other value has as many digits.
        others = [text for side in place.sides for text in sheet.texts(rest, side)]
        is_doubtful = is_unusual and not any(re.fullmatch(r"\d{4}", text) for text in others)
    else:
        kinds, below = sheet.kinds[first, place.span], sheet.kinds[rest, place.span]
        has_empty_corner = kinds[0] == EMPTY and below[:, 0].all()
        heads_others = has_empty_corner or ((kinds == TEXT) & (below >= NUMBER).all(axis=0)).any()
        if is_unusual and heads_others:
            return lower
        is_doubtful = is_unusual or (heads_others and not place.header_rows)
    if is_doubtful:
        x, y = map(quoted, sheet.texts(first, place.sides))
        cause = f"{x} and {y} in {sheet.row_name(first)} may be headers or the first observation."
        raise Question(cause, "header", [Choice(True, "they are headers"), Choice(False, "they are data")])
    return place


def _is_like_header(place: Place, row: int) -> bool:
    """Whether x and y are nearby years, dates, or bracketed like (1) and (2)."""
    x, y = place.sheet.texts(row, place.sides)
    if YEAR.fullmatch(x) and YEAR.fullmatch(y):
        return abs(int(x) - int(y)) <= 70
    are_dates = place.sheet.kinds[row, place.x] == place.sheet.kinds[row, place.y] == DATE
    return bool(are_dates or (_BRACKETED_HEADER.fullmatch(x) and _BRACKETED_HEADER.fullmatch(y)))
