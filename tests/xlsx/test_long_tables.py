"""Rows past a table's top are spliced in bulk, and must read as if they had been written one by one."""

import io
import random
import struct

import numpy as np
import openpyxl
import pytest

from slr_xl.expression import Input, Step, Values
from slr_xl.xlsx.live import LiveBook
from slr_xl.xlsx.package import new_workbook
from slr_xl.xlsx.places import Column, Table
from slr_xl.xlsx.template import Template
from tests.support.workbooks import structural_faults, validator_errors

EXTREMES = [0.0, 1.0, -1.2345678901234567e-100, 5e-324, 1e300, -0.1]
TEXTS = ["", "a", "50% & <b>", " padded ", "%b", "Żółć, 東京", "x" * 200]
number, gappy, label = (Input(name, is_column=True) for name in ("number", "gappy", "label"))
negated = Step("negated", 0 - number)


def any_float(draw):
    value = struct.unpack("d", draw.randbytes(8))[0]
    return draw.choice([draw.choice(EXTREMES), round(draw.uniform(-9, 9), 2), value if np.isfinite(value) else 2.0])


def written(first_row, rows, values, heights=()):
    book = LiveBook(new_workbook())
    sheet = book.add_sheet("List")
    for row in heights:
        sheet.row_dimensions[row].height = row % 50 + 10
    book.add_table(Table(sheet, first_row, rows, [Column(node) for node in (number, label, gappy, negated)]))
    book.finish()
    return Template(book).render(Values(values))


def random_values(draw, filled):
    return {
        number: np.array([any_float(draw) for _ in range(filled)]),
        label: np.array([draw.choice(TEXTS) for _ in range(filled)], object),
        gappy: np.array([draw.choice([1.5, 7.0, np.nan]) for _ in range(filled)]),
    }


# The row numbers gain a digit among the filled rows, among the spare ones, or on the last row.
@pytest.mark.parametrize(
    ("first_row", "filled", "rows"),
    [(1, 129, 129), (7, 128, 1200), (7, 5, 300), (9_000, 2300, 2310), (872, 129, 129), (99_700, 200, 400), (2, 0, 200)],
)
def test_every_cell_holds_its_value_and_its_own_rows_formula(first_row, filled, rows):
    values = random_values(random.Random(rows), filled)
    content = written(first_row, rows, values)
    formulas, results = (
        list(openpyxl.load_workbook(io.BytesIO(content), data_only=only)["List"].iter_rows(first_row, values_only=True))
        for only in (False, True)
    )
    expected = [
        (value, text or None, None if np.isnan(other) else other, -value)
        for value, text, other in zip(*values.values(), strict=True)
    ]
    assert results == expected + [(None,) * 4] * (rows - filled)
    assert [row[3] for row in formulas] == [f"=0-A{row}" for row in range(first_row, first_row + rows)]


def test_rows_keep_their_heights_and_the_padding_is_valid(tmp_path):
    tall = range(3, 400, 7)
    path = tmp_path / "list.xlsx"
    path.write_bytes(written(2, 400, random_values(random.Random(1), 300), tall))
    sizes = openpyxl.load_workbook(path)["List"].row_dimensions
    assert {row: size.height for row, size in sizes.items()} == {row: row % 50 + 10 for row in tall}
    assert validator_errors(path) == structural_faults(path) == []
