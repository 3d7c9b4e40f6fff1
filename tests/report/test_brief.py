"""The brief sheet: what it says, that it is plain, and that it is live."""

import re

import numpy as np
import openpyxl
import pytest

from slr_xl import fit, save, save_report, write_report
from slr_xl.report.brief_words import brief_of
from tests.support.samples import ARMANDS_X, ARMANDS_Y
from tests.support.workbooks import (
    differences,
    edited,
    recalculated,
    stored,
    structural_faults,
    validator_errors,
    visible_errors,
)

STORES = ["Boston", "Denver", "Austin", "Tulsa", "Reno", "Salem", "Omaha", "Miami", "Tampa", "Waco"]
STEADY = np.arange(1.0, 31)
WOBBLE = np.tile([1, -1, -1, 1, 0], 6)


def armands(**options):
    return fit(ARMANDS_X, ARMANDS_Y, x_name="Students", y_name="Sales", y_unit="$", **options)


CASES = {
    "armands": (armands(), {"predict": [10, 30], "title": "=Pizza", "source": "a.csv"}),
    "one sided": (armands(tail="upper", null_slope=4), {}),
    "logs": (armands(log_x=True, log_y=True), {"predict": range(1, 20)}),
    "no link": (fit([1, 2, 3, 4, 5], [3, 1, 4, 1, 4]), {"sheets": ()}),
    "perfect": (fit([1, 2, 3], [2, 4, 6]), {}),
    "constant": (fit([1, 2, 3, 4], [7, 7, 7, 7]), {}),
    "stray row": (fit([*range(1, 10), 40], [2, 4, 7, 8, 10, 13, 14, 16, 19, 3], labels=STORES), {}),
    "mild row": (fit(STEADY, 3 * STEADY + WOBBLE + 2.2 * (STEADY == 15)), {}),
    "curve": (fit(STEADY, np.exp(STEADY / 5 + WOBBLE / 50)), {}),
    "dates": (fit(45_000 + 7 * STEADY, 0.1 + STEADY / 100 + WOBBLE / 90, x_is_date=True, y_is_percent=True), {}),
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("briefs")
    for name, (result, options) in CASES.items():
        save_report(result, folder / f"{name}.xlsx", brief=True, **options)
    return {name: folder / f"{name}.xlsx" for name in CASES}


def words_in(path):
    return " | ".join(str(value) for row in stored(path)["Brief"].values for value in row if value)


def test_it_gives_the_textbooks_answers_in_plain_words(files):
    words = words_in(files["armands"])
    for expected in (
        "adds $5 to sales",
        "between $3.66 and $6.34",
        "less than 1 time in 1,000",
        "90% of the variation",
        "10 | $110 | $76.13 to $144 | $98.58 to $121 | 30 | $210",
        "Beyond the data",
    ):
        assert expected in words


def test_it_comes_first_on_one_page_and_only_when_asked_for(files):
    workbook = openpyxl.load_workbook(files["armands"])
    sheet = workbook.worksheets[0]
    assert sheet is workbook.active
    assert (sheet.title, sheet.page_setup.fitToHeight, len(sheet._charts)) == ("Brief", 1, 1)
    assert write_report(openpyxl.Workbook(), armands()).title == "Regression"


@pytest.mark.parametrize("name", CASES)
def test_it_has_no_greek_and_no_jargon(name, files):
    assert not re.search(r"[\u0370-\u03ffŷ²₀₁]|p-value|residual|hypothes|\bnan\b|n/a", words_in(files[name]))
    assert structural_faults(files[name]) == visible_errors(stored(files[name])) == []


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("one sided", "There is not enough evidence that the true change .* is more than \\$4"),  # t = 1.72 < 1.86
        ("no link", "no clear link .* best guess is 0.2.* about 74 times in 100"),
        ("perfect", "exactly on the line"),
        ("constant", "nothing to explain"),
        ("stray row", r"Read the cautions.*Waco \(row 16 of Data\) pulls the line. Without it, .* is 2.05"),
        ("mild row", "1 row stands out a little"),
        ("curve", "The pattern bends.*log of y"),
        ("dates", "Each extra week adds .* percentage points.*may not last"),
    ],
)
def test_it_says_what_is_particular_to_the_data(name, expected, files):
    assert re.search(expected, words_in(files[name]), re.S)


def test_a_count_of_unusual_rows_has_a_thousands_separator(tmp_path):
    # At each x, two rows in ten are 1 off the line and the rest are on it. So s is 0.447, and those two are 2.24 off.
    x = np.repeat(np.arange(600.0), 10)
    result = fit(x, 3 * x + np.tile([1, -1, 0, 0, 0, 0, 0, 0, 0, 0], 600))
    save_report(result, tmp_path / "many.xlsx", brief=True)
    assert "1,200 rows have a large residual" in result.model_check
    assert "1,200 rows stand out" in words_in(tmp_path / "many.xlsx")


def test_a_spreadsheet_works_out_the_same_words(files, tmp_path):
    paths = list(files.values())
    for ours, theirs in zip(paths, recalculated(paths, tmp_path), strict=True):
        assert [found for found in differences(ours, theirs) if found.startswith("Brief")] == []
    assert validator_errors(files["armands"]) == []


def test_it_follows_edits(files, tmp_path):
    doubled = [("paste", "Data", "B7:B16", [[2 * y] for y in ARMANDS_Y]), ("clear", "Predictions", "A5")]
    jobs = {"doubled": (files["armands"], doubled), "broken": (files["armands"], [("clear", "Data", "B9")])}
    saved = edited(jobs, tmp_path)
    assert re.search(r"adds \$10 to sales.* 10 \| \$220 [^B]*$", words_in(saved["doubled"]), re.S)
    assert "has an x but no y" in words_in(saved["broken"])
    assert "$" not in words_in(saved["broken"])


def test_both_ways_to_a_report_and_the_app_have_the_same_words(files, tmp_path):
    result, options = CASES["armands"]
    workbook = openpyxl.Workbook()
    write_report(workbook, result, brief=True, **options)
    save(workbook, tmp_path / "mine.xlsx")
    words, brief = words_in(tmp_path / "mine.xlsx"), brief_of(result)
    assert words == words_in(files["armands"])
    assert all(sentence in words for sentence in (brief.headline, brief.worth_range, *brief.trust, *brief.cautions))
