"""Makes the XML of many like rows at once, in numpy, without a Python object for each cell.

Texts are arrays whose items are runs of bytes of one length, which numpy calls void.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson

from slr_xl.xlsx.places import ROW
from slr_xl.xlsx.stored import number_list

_LONGEST_NUMBER = len("-1.2345678901234567e-100")
_PADDING = np.zeros(_LONGEST_NUMBER)


class Splicer:
    """Serves up to `most_rows` rows at a time, whose numbers all have so many digits.

    `pieces` is a row's XML before, between and after its gaps, with ROW wherever its number goes.
    """

    def __init__(self, pieces: Sequence[bytes], digits: int, most_rows: int) -> None:
        self.digits = digits
        self._buffer = np.empty(0, np.uint8)  # New memory for each call would cost a tenth of the time.
        # A number is copied with whatever follows it, up to the length of the longest. The next piece covers that.
        *inner, last = pieces
        self._pieces = [_Piece(piece, digits, most_rows) for piece in (*inner, last.ljust(_LONGEST_NUMBER))]

    def rows(self, row_numbers: range, gaps: Sequence[Any]) -> memoryview:
        """Return these rows, which the next call overwrites. Each gap has an array of numbers, or of texts."""
        count = len(row_numbers)
        listed_rows = orjson.dumps(np.arange(row_numbers.start, row_numbers.stop), option=orjson.OPT_SERIALIZE_NUMPY)
        stamps = _runs(listed_rows, self.digits)[1 :: self.digits + 1]
        numbers = _numbers([gap for gap in gaps if not _is_text(gap)], count)

        row_lengths = np.full(count, sum(piece.length for piece in self._pieces))
        for gap in gaps:
            row_lengths += gap.itemsize if _is_text(gap) else numbers[id(gap)].lengths
        size = row_lengths.sum()
        if size > len(self._buffer):
            self._buffer = np.empty(2 * size, np.uint8)
        xml = self._buffer[:size]
        places = np.cumsum(row_lengths) - row_lengths

        def write(texts: Any, lengths: Any) -> None:
            _runs(xml, texts.itemsize)[places] = texts
            np.add(places, lengths, out=places)

        for piece, gap in zip(self._pieces, gaps, strict=False):
            if _is_text(gap):
                write(piece.stamped(stamps), piece.length)
                write(gap, gap.itemsize)
            else:
                texts, lengths = numbers[id(gap)]
                write(piece.stamped(stamps, texts), piece.length + lengths)
        write(self._pieces[-1].stamped(stamps), 0)
        return xml.data


class _Piece:
    """A copy of some XML for each row, with room after it for a number."""

    def __init__(self, xml: bytes, digits: int, rows: int) -> None:
        blank = np.frombuffer(xml.replace(ROW.encode(), bytes(digits)), np.uint8)
        self.length = len(blank)
        copies = np.empty((rows, self.length + _LONGEST_NUMBER), np.uint8)
        copies[:, : self.length] = blank

        def field(start: int, length: int) -> Any:
            return np.ndarray(rows, f"V{length}", copies, start, copies.strides[:1])

        self._row_numbers = [field(start, digits) for start in np.flatnonzero(blank == 0)[::digits]]
        self._alone, self._with_number = field(0, self.length), field(0, self.length + _LONGEST_NUMBER)
        self._number = field(self.length, _LONGEST_NUMBER)

    def stamped(self, row_numbers: Any, numbers: Any = None) -> Any:
        count = len(row_numbers)
        for field in self._row_numbers:
            field[:count] = row_numbers
        if numbers is None:
            return self._alone[:count]
        self._number[:count] = numbers
        return self._with_number[:count]


class _Numbers(NamedTuple):
    texts: Any
    """Each number's text with whatever follows it, up to the length of the longest."""
    lengths: Any


def _numbers(columns: list[Any], rows: int) -> dict[int, _Numbers]:
    """Return each column as text, by its id. One that is shown twice is turned into text once."""
    distinct = {id(column): column for column in columns}
    listed = number_list(np.concatenate([*distinct.values(), _PADDING]))
    ends = _commas(listed)[: len(distinct) * rows]
    starts = np.append(0, ends + 1)[:-1]
    texts, lengths = _runs(listed, _LONGEST_NUMBER)[starts].reshape(-1, rows), (ends - starts).reshape(-1, rows)
    return dict(zip(distinct, map(_Numbers, texts, lengths), strict=True))


def _is_text(array: Any) -> bool:
    return bool(array.dtype.kind == "V")


def _commas(listed: bytes) -> Any:
    """Return where the commas are. The shortest number is 0.0, so four bytes hold at most one and are tried at once."""
    fours = (np.frombuffer(listed, np.uint8, len(listed) // 4 * 4) == ord(",")).view("<u4")
    found = np.flatnonzero(fours.astype(bool))
    # Multiplying brings 0, 1, 2 or 3 into the top byte, according to which byte is set.
    return 4 * found + (fours[found] * np.uint32(0x00010203) >> 24)


def _runs(text: Any, length: int) -> Any:
    """Return a view whose nth item is the run of this many bytes that starts at the nth."""
    return np.ndarray(len(text) - length + 1, f"V{length}", text, strides=(1,))
