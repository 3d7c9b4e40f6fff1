"""What each row of a table is called: its label, the lack of one, or its formula."""

from collections.abc import Callable

import numpy as np

from slr_xl.data.cells import EMPTY, NUMBER, TEXT
from slr_xl.data.formats.sheet import FormulaRole, Mask, marked
from slr_xl.data.locate.place import Place
from slr_xl.data.vocabulary import Meaning, SummaryWord, summary_words

_FEW = 3


class Called:
    """Arrays are over the table's rows. `label` is the column that names the rows."""

    def __init__(self, place: Place, label: int | None) -> None:
        size = place.stop - place.top
        self.words: list[SummaryWord] = []
        self.word_ids = np.full(size, -1, np.int32)
        """Each row's position in `words`, or -1."""
        self.word_is_misplaced = np.zeros(size, bool)
        """Its summary word cannot be a name: the data has no words in that column."""
        self.is_misnamed = np.zeros(size, bool)
        """It has words where the other rows have a number, or a number where they have words."""
        self._lacks_name = np.zeros(size, bool)
        for column in place.columns:
            # To the right of the data are workings, whose "Total" labels the cell after it.
            self._read_column(place, column, is_own=column <= max(place.sides) or column == label)

        # In Mean, Mean over 7, 101 the word is in the row above.
        for row in place.pairs[-_FEW:] - place.top:
            if row and self.word_ids[row] < 0 and (place.kinds[row - 1, place.sides] == TEXT).all():
                self.word_ids[row - 1 : row + 1] = -1, self.word_ids[row - 1]
                self.word_is_misplaced[row] = self.word_is_misplaced[row - 1]

        self.has_word = self.word_ids >= 0
        self.is_bare = self.word_is(lambda word: word.is_bare)
        self.is_odd = (self._lacks_name | self.is_misnamed) & ~self.has_word
        """It has no summary word, but lacks the name or number that the other rows have."""
        self.is_nameless = self.is_odd | (label is None)
        self.has_summary_formula = _has_formula(place, place.x, "summary") | _has_formula(place, place.y, "summary")
        self.has_forecast_formula = _has_formula(place, place.y, "forecast")
        self.has_other_formula = _has_formula(place, place.y, "other")
        has_formula = self.has_summary_formula | self.has_forecast_formula | self.has_other_formula
        self.stands_out = self.has_word | self.is_odd | has_formula

    def says(self, *meanings: Meaning) -> Mask:
        return self.word_is(lambda word: word.meaning in meanings)

    def word_is(self, test: Callable[[SummaryWord], bool]) -> Mask:
        return np.array([*map(test, self.words), False])[self.word_ids]

    def _read_column(self, place: Place, column: int, is_own: bool) -> None:
        """Note the column's summary words, and the cells that are unlike its others."""
        kinds = place.kinds[:, column]
        rows = np.flatnonzero(kinds == TEXT)
        if not is_own:
            rows = rows[~place.kinds[rows, column + 1 : column + 2].any(axis=1)]
        shapes, codes = place.sheet.shapes_in(place.top + rows, column)
        found = summary_words(shapes)
        has_word = marked(len(shapes), list(found))[codes]
        # Other words are names if they come early or often, and not only under the data.
        others, usual = rows[~has_word], place.usual_kind(column)
        has_names = usual == TEXT or (2 * others[:1] < len(kinds) - 1).any() or len(others) > 2 * len(shapes)
        if is_own and column not in place.sides:
            self._lacks_name |= (kinds == EMPTY) & (usual != EMPTY)
            self.is_misnamed |= (kinds == TEXT) & (usual == NUMBER and not has_names)
            self.is_misnamed |= (kinds == NUMBER) & (usual == TEXT)

        # A row's first bare word counts, or else its last word.
        is_chosen = has_word & ~self.word_is(lambda word: word.is_bare)[rows]
        self.word_ids[rows[is_chosen]] = len(self.words) + np.searchsorted(list(found), codes[is_chosen])
        self.word_is_misplaced[rows[is_chosen]] = is_own and not has_names
        self.words += found.values()


def _has_formula(place: Place, column: int, role: FormulaRole) -> Mask:
    """Find the rows with this sort of formula, unless the column is calculated in that way from its start."""
    sheet, found = place.sheet, np.zeros(place.stop - place.top, bool)
    if sheet.formulas:
        number = int(sheet.columns[column])
        found[:] = [sheet.formulas.get((row, number)) == role for row in sheet.rows[place.rows].tolist()]
    return found & (not found[place.pairs[1:_FEW] - place.top].any())
