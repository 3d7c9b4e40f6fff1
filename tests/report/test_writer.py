import io
import re
from graphlib import TopologicalSorter

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference, ScatterChart
from openpyxl.formula import Tokenizer
from openpyxl.utils import range_boundaries
from openpyxl.workbook.defined_name import DefinedName

from slr_xl import InputError, fit, save, save_report, write_report
from slr_xl.report import examples
from tests.support.samples import ARMANDS_X, ARMANDS_Y, exact, noisy_line
from tests.support.workbooks import (
    cells_named,
    differences,
    named,
    parts_of,
    recalculated,
    stored,
    structural_faults,
    validator_errors,
)

ARMANDS = fit(ARMANDS_X, ARMANDS_Y)
PUBLIC_NAMES = """x y alpha n x_mean y_mean sxx sxy slope intercept sse sst ssr r_squared correlation adj_r_squared
    df mse std_error se_slope t_stat p_value t_critical reject f_stat se_intercept slope_low slope_high intercept_low
    intercept_high x_new y_new mean_low mean_high pred_low pred_high durbin_watson x_dev y_dev fitted residual leverage
    std_residual cooks_d"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "report.xlsx"


@pytest.fixture
def workbook():
    workbook = openpyxl.Workbook()
    write_report(workbook, ARMANDS)
    return workbook


def charts_of(path):
    return [xml for name, xml in sorted(parts_of(path).items()) if name.startswith("xl/charts/")]


def cells_of(workbook):
    return {
        (sheet.title, cell.coordinate): (
            cell.value,
            cell.data_type,
            cell.number_format,
            cell.font.b,
            cell.fill.fgColor.rgb,
        )
        for sheet in workbook
        for row in sheet.iter_rows()
        for cell in row
        if cell.value is not None
    }


def names_and_merges_of(path):
    workbook = openpyxl.load_workbook(path)
    names = {name: (defined.attr_text, defined.hidden) for name, defined in workbook.defined_names.items()}
    return names, [sorted(map(str, sheet.merged_cells.ranges)) for sheet in workbook]


def conditional_formats_of(path):
    return [
        (sheet.title, str(area.cells), rule.priority, rule.formula, rule.dxf)
        for sheet in openpyxl.load_workbook(path)
        for area in sheet.conditional_formatting
        for rule in area.rules
    ]


@pytest.mark.parametrize("n", [3, 30, 300])
def test_both_ways_write_the_same_cells(n, path, tmp_path):
    result, options = fit(*noisy_line(n), x_name="=A1"), {"predict": [1, 50], "left_out": [(4, "no y")], "title": "T"}
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    write_report(workbook, result, **options)
    save(workbook, path)
    save_report(result, fast := tmp_path / "fast.xlsx", **options)
    assert cells_of(openpyxl.load_workbook(fast)) == cells_of(openpyxl.load_workbook(path))
    with_runs = [cells_of(openpyxl.load_workbook(file, rich_text=True)) for file in (fast, path)]
    assert with_runs[0] == with_runs[1]
    assert cells_of(stored(fast)) == cells_of(stored(path))
    assert charts_of(fast) == charts_of(path)
    assert names_and_merges_of(fast) == names_and_merges_of(path)
    assert conditional_formats_of(fast) == conditional_formats_of(path) != []


def test_openpyxls_own_save_keeps_our_charts_and_ours_keeps_the_callers(workbook, path):
    own = BarChart()
    own.add_data(Reference(workbook["Data"], 1, 7, 1, 16))
    workbook.worksheets[0].add_chart(own)
    for write in (openpyxl.Workbook.save, save):
        write(workbook, path)
        charts = [chart for sheet in openpyxl.load_workbook(path) for chart in sheet._charts]
        assert [type(chart) for chart in charts] == [BarChart] + [ScatterChart] * 10
        assert charts[1].series[0].yVal.numRef.f.startswith("'Chart points'!")


def test_save_takes_a_write_only_workbook(path):
    workbook = openpyxl.Workbook(write_only=True)
    workbook.create_sheet().append([3, "a"])
    save(workbook, path)
    assert list(stored(path).active.values) == [(3, "a")]


def test_every_formula_and_chart_has_its_result(path):
    save_report(ARMANDS, path)
    for name, xml in parts_of(path).items():
        if name.startswith("xl/worksheets/sheet"):
            assert not re.search(rb"(</f>|<f [^>]*/>)(?!<v>|<v xml)", xml)
    assert len(charts_of(path)) == 10
    assert all(xml.count(b"<f>") == xml.count(b"<ptCount") for xml in charts_of(path))
    points = openpyxl.load_workbook(path)["Regression"]._charts[0].series[0].yVal.numRef.numCache.pt
    assert [float(point.v) for point in points] == ARMANDS_Y
    assert all(b'descr="' in xml for name, xml in parts_of(path).items() if re.fullmatch(r"xl/drawings/\w+.xml", name))


def test_the_public_names_and_the_lectures_formulas(path):
    save_report(ARMANDS, path, sheets=[])
    workbook = openpyxl.load_workbook(path)
    assert [sheet.title for sheet in workbook if sheet.sheet_state == "visible"] == ["Regression", "Data"]
    assert set(PUBLIC_NAMES.split()) <= set(workbook.defined_names)
    assert named(workbook, "x") == ARMANDS_X
    assert "_xlfn.T.INV(alpha/2,df)" in named(workbook, "t_signed")
    assert "1-(_xlfn.T.DIST(ABS(t_stat),df,TRUE)-_xlfn.T.DIST(-ABS(t_stat),df,TRUE))" in named(workbook, "p_lecture")
    assert cells_named(workbook, "f_stat").parent.title != "Regression"
    assert named(stored(path), "reject") is True


def test_the_callers_workbook_is_left_alone_and_takes_two_reports(path, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.title = "data"
    workbook.active.append([3, "=A1*Slope"])
    workbook.defined_names.add(DefinedName("Slope", attr_text="data!$A$1"))
    write_report(workbook, ARMANDS)
    write_report(workbook, fit(ARMANDS_Y, ARMANDS_X))
    save(workbook, path)
    assert validator_errors(path) == structural_faults(path) == []
    [again] = recalculated([path], tmp_path / "out")
    assert differences(path, again) == ["data!B1: '' and 9"]
    results = stored(path)
    assert results.active.title == "data"
    assert (named(results, "slope_2"), named(results, "slope_3")) == (5, pytest.approx(2840 / 15730))
    assert "sse" not in results.defined_names


def test_save_follows_edited_inputs(workbook, path):
    cells_named(workbook, "y")[0].value = 90
    cells_named(workbook, "x")[10].value, cells_named(workbook, "y")[10].value = 30, 190
    cells_named(workbook, "alpha").value = 0.01
    cells_named(workbook, "x_name").value = "Ads"
    save(workbook, path)
    results = stored(path)
    assert named(results, "slope") == pytest.approx(exact([*ARMANDS_X, 30], [90, *ARMANDS_Y[1:], 190])["slope"])
    assert named(results, "t_critical") == pytest.approx(3.250, abs=0.001)
    assert "between ads and y" in named(results, "conclusion")


@pytest.mark.parametrize(
    "edit",
    [
        lambda book: book["Data"].cell(9, 2, "text"),
        lambda book: book["Data"].cell(9, 2, "=B8"),
        lambda book: book["Data"].cell(9, 6, 0),
        lambda book: book["Data"].cell(99, 1, 4),
        lambda book: book["Data"].cell(6, 1, 4),
        lambda book: book["Data"].delete_rows(9),
        lambda book: book.remove(book["Data"]),
        lambda book: book.defined_names.pop("sxx"),
        lambda book: setattr(cells_named(book, "alpha"), "value", 5),
        lambda book: setattr(cells_named(book, "sxy"), "value", "=1"),
    ],
)
def test_save_stores_nothing_that_could_be_stale(edit, workbook, path):
    edit(workbook)
    save(workbook, path)
    assert named(stored(path), "slope") is None
    assert not any(b"<pt " in xml for xml in charts_of(path))


def test_a_loaded_report_keeps_no_old_points(path):
    save_report(ARMANDS, path)
    workbook = openpyxl.load_workbook(path)
    workbook["Data"]["B7"] = 90
    save(workbook, path)
    assert charts_of(path)
    assert not any(b"<pt " in xml for xml in charts_of(path))


@settings(max_examples=15)
@given(st.text("=+-@'\"<>&%{}\\é😀 x1", min_size=1, max_size=20).filter(lambda text: text == text.strip()))
def test_names_stay_text(name):
    save_report(fit(ARMANDS_X, ARMANDS_Y, x_name=name, y_unit=name), file := io.BytesIO(), title=name, sheets=[])
    workbook = openpyxl.load_workbook(file)
    for cell in (cells_named(workbook, "x_name"), cells_named(workbook, "y_unit"), workbook["Regression"]["A1"]):
        assert (cell.value, cell.data_type) == (name, "s")


def test_a_large_report_plots_a_sample(path):
    save_report(fit(*noisy_line(5000)), path)
    assert max(int(count) for xml in charts_of(path) for count in re.findall(rb'ptCount val="(\d+)"', xml)) == 1000
    assert b"1,000 of 5,000" in charts_of(path)[0]


def test_more_rows_than_a_sheet_holds(path):
    x = np.arange(1_048_577.0)
    result = fit(x, 2 * x + x % 2)
    assert result.slope == pytest.approx(2)
    with pytest.raises(InputError, match="do not fit on a sheet"):
        save_report(result, path)
    assert not path.exists()


def test_an_unknown_sheet_lists_the_choices(path):
    with pytest.raises(InputError, match="assumptions, summary, charts"):
        save_report(ARMANDS, path, sheets=["anova"])


@pytest.mark.parametrize("content", [examples.template, examples.armands_report])
def test_no_formula_refers_to_itself_by_any_route(content):
    """Excel may warn of a loop that LibreOffice passes over, such as one through ISFORMULA."""
    workbook = openpyxl.load_workbook(io.BytesIO(content()))

    def precedents(sheet, formula):
        for token in Tokenizer(formula).items:
            for part in re.findall(r"(?:'[^']+'|[\w.]+)![$A-Z\d:]+|[$\w]+", token.value * (token.subtype == "RANGE")):
                target = workbook.defined_names[part].attr_text if part in workbook.defined_names else part
                title, _, cells = target.rpartition("!")
                first, top, last, bottom = range_boundaries(cells)
                yield title.strip("'") or sheet, range(first, last + 1), range(top or 1, (bottom or 999) + 1)

    # Rows below the eighth of Data only repeat those above.
    formulas = {
        (sheet.title, cell.column, cell.row): cell.value
        for sheet in workbook
        for row in sheet.iter_rows(max_row={"Data": 8, "Chart points": 3}.get(sheet.title))
        for cell in row
        if cell.data_type == "f"
    }
    graph = {
        cell: {
            other
            for title, columns, rows in precedents(cell[0], formula)
            for other in formulas
            if other[0] == title and other[1] in columns and other[2] in rows
        }
        for cell, formula in formulas.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) == len(formulas) > 300
