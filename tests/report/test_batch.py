import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openpyxl
import pytest

from slr_xl import InputError, batch
from slr_xl.cli import main
from slr_xl.progress import Cancelled
from slr_xl.report.batches import fingerprints, making
from slr_xl.xlsx.archive import seal_of
from tests.support.samples import exact, noisy_line
from tests.support.workbooks import (
    differences,
    named,
    parts_of,
    recalculated,
    stored,
    structural_faults,
    validator_errors,
)


def pairs_of(seed):
    return [column.round(3).tolist() for column in noisy_line(8, seed)]


def write_stores(path, stores, more=""):
    """`stores` gives each store's seed."""
    rows = [f'"{store}",{x},{y}' for store, seed in stores.items() for x, y in zip(*pairs_of(seed), strict=True)]
    path.write_text("\n".join(["store,ads,sales", *rows, more]), "utf-8")
    return path


@pytest.fixture
def run(tmp_path):
    def run(stores, more="", **options):
        source = write_stores(tmp_path / "stores.csv", stores, more)
        return batch(source, tmp_path / "out", **{"by": "store", "x": "ads", "y": "sales", "jobs": 1} | options)

    return run


def statuses(done):
    return {entry.group: entry.status for entry in done.entries}


def index_rows(done):
    headings, *rows = stored(done.index).active.values
    return [dict(zip(headings, row, strict=True)) for row in rows]


def test_each_group_gets_its_own_report_and_nothing_of_the_others(run, tmp_path):
    names = ["007", "7", "North", "north", "a/b", "a\\b", "../up", "=1+1", "CON", "Index", "50% #1", "é", "e\u0301"]
    done = run(dict(zip(names, range(99), strict=False)), "tiny,1,2\ntiny,2,3")
    *rows, failure = index_rows(done)
    assert sorted(row["Group"] for row in rows) == sorted(names)
    rows.sort(key=lambda row: names.index(row["Group"]))
    assert (failure["Status"], failure["Group"], failure["Link"]) == ("failed", "tiny", None)
    assert "at least three" in failure["Note"]
    assert len({path.name.casefold() for path in (tmp_path / "out").glob("*.xlsx")}) == len(names) + 1
    assert rows[0]["Report"] == "007.xlsx"
    for seed, row in enumerate(rows):
        report = tmp_path / "out" / row["Report"]
        assert row["Slope"] == pytest.approx(exact(*pairs_of(seed))["slope"])
        assert named(stored(report), "y") == pairs_of(seed)[1]
        xml = b"".join(parts_of(report).values()).decode()
        assert [f"<v>{pairs_of(group)[1][0]}</v>" in xml for group in (seed, seed + 1)] == [True, False]
    sheet = openpyxl.load_workbook(done.index).active
    report = next(cell.column_letter for cell in sheet[1] if cell.value == "Report")
    assert sheet["B2"].value == f'=IF({report}2="","",HYPERLINK({report}2,"Open"))'
    assert {cell.data_type for cell in sheet["C"]} == {"s"}


def test_batch_files_pass_the_same_checks_as_any_other(run, tmp_path):
    run({"A": 1}, "tiny,1,2")
    files = sorted((tmp_path / "out").glob("*.xlsx"))
    for ours, theirs in zip(files, recalculated(files, tmp_path / "again"), strict=True):
        assert differences(ours, theirs) == validator_errors(ours) == structural_faults(ours) == []


def test_next_months_run(run, tmp_path):
    run({"same": 1, "changed": 2, "annotated": 3, "closed": 4, "shrunk": 5})
    annotated = tmp_path / "out" / "annotated.xlsx"
    openpyxl.load_workbook(annotated).save(annotated)
    notes = annotated.read_bytes()
    stores = {"same": 1, "changed": 6, "annotated": 7, "opened": 8}
    done = run(stores, "shrunk,1,2")
    assert statuses(done) == {
        "same": "unchanged",
        "changed": "refreshed",
        "annotated": "edited",
        "opened": "new",
        "shrunk": "failed",
        "closed": "gone",
    }
    assert "earlier run" in done.failed[0].note
    assert annotated.read_bytes() == notes
    assert (tmp_path / "out" / "closed.xlsx").exists()
    assert named(stored(tmp_path / "out" / "changed.xlsx"), "y") == pairs_of(6)[1]
    forced = statuses(run(stores, alpha=0.01, force=True))
    assert forced["same"] == forced["annotated"] == "refreshed"


def test_a_group_keeps_its_file_when_a_namesake_arrives_or_leaves(run):
    run({"north": 1})
    assert [entry.report for entry in run({"North": 2, "north": 1}).entries] == ["North (2).xlsx", "north.xlsx"]
    assert [entry.report for entry in run({"North": 2}).entries] == ["North (2).xlsx", "north.xlsx"]


def test_an_edited_index_is_kept(run):
    index = run({"A": 1}).index
    openpyxl.load_workbook(index).save(index)
    assert run({"A": 2}).index.name == "index (2).xlsx"
    assert seal_of(index) is None


def test_many_files_and_ys_on_several_cores(tmp_path):
    files = [tmp_path / f"{number}.csv" for number in range(30)]
    for number, path in enumerate(files):
        path.write_text(f"ads,sales,profit\n1,2,{number}\n2,5,3\n3,5,9\n4,9,4")
    files[3].write_bytes(b"")
    options = {"x": "ads", "y": ["sales", "profit"], "pattern": "{y} {file}", "title": "Shop {file}"}
    done = batch([*files, tmp_path / "absent.csv"], tmp_path / "out", jobs=2, **options)
    assert [entry.file for entry in done.failed] == [str(files[3]), str(tmp_path / "absent.csv")]
    report = stored(tmp_path / "out" / "profit 29.xlsx")
    assert (named(report, "y"), report["Regression"]["A1"].value) == ([29, 3, 9, 4], "Shop 29")


def test_a_source_in_the_output_folder_is_never_replaced(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["ads", "sales"], *zip(*pairs_of(1), strict=True)):
        workbook.active.append(row)
    workbook.save(source := tmp_path / "shop.xlsx")
    before = source.read_bytes()
    assert batch(source, tmp_path, force=True).entries[0].report == "shop (2).xlsx"
    assert source.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"pattern": "{store}"}, "may use only"), ({"alpha": 5}, "between 0 and 1"), ({"x": "price"}, "ads")],
)
def test_a_wrong_option_stops_the_run_before_it_writes(options, cause, run, tmp_path):
    with pytest.raises(InputError, match=cause):
        run({"A": 1}, **options)
    assert not (tmp_path / "out").exists()


def test_a_killed_run_leaves_whole_files_and_the_next_finishes(tmp_path):
    source, out = write_stores(tmp_path / "stores.csv", {f"S{n}": n for n in range(400)}), tmp_path / "out"
    command = [sys.executable, "-m", "slr_xl", "batch", source, "--by", "store", "-o", out, "--jobs", "2"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None and len(list(out.glob("*.xlsx"))) < 20:
        time.sleep(0.005)
    process.kill()
    process.wait()
    written = list(out.glob("*.xlsx"))
    assert written
    assert all(map(seal_of, written))
    with (out / ".slr-xl-batch.jsonl").open("a") as ledger:
        ledger.write('\n["S399", 0, "S3')
    done = batch(source, out, by="store")
    assert set(statuses(done).values()) <= {"new", "unchanged"}
    assert {path.name for path in out.iterdir()} == {f"S{n}.xlsx" for n in range(400)} | {
        "index.xlsx",
        ".slr-xl-batch.jsonl",
    }


def test_a_folder_from_a_later_release_is_refused(run, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / ".slr-xl-batch.jsonl").write_text(json.dumps({"format": 2}))
    with pytest.raises(InputError, match="later slr-xl"):
        run({"A": 1})


def test_threads_give_the_same_files(run):
    stores = {f"S{number}": number for number in range(80)}
    run(stores)
    with ThreadPoolExecutor(4) as executor:
        assert set(statuses(run(stores, executor=executor)).values()) == {"unchanged"}


def test_on_a_local_dask_cluster(run):
    from distributed import Client, LocalCluster

    stores = {f"S{number}": number for number in range(60)}
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        done = run(stores, executor=client.get_executor(), jobs=2)
    slopes = [exact(*pairs_of(seed))["slope"] for seed in stores.values()]
    assert [row["Slope"] for row in index_rows(done)] == pytest.approx(sorted(slopes, reverse=True))


def write_line(path, slope, store=None):
    path.parent.mkdir(exist_ok=True)
    rows = [f"{store or 'A'},{x},{slope * x + noise}" for x, noise in ((1, 1), (2, -1), (3, -1), (4, 1))]
    with path.open("a") as file:
        print(*["store,x,y"] * (not file.tell()), *rows, sep="\n", file=file)
    return path


def test_a_report_never_takes_over_the_file_of_another_with_the_same_name(tmp_path):
    files = [write_line(tmp_path / region / "sales.csv", slope) for region, slope in (("east", 2), ("west", 5))]
    batch(files, tmp_path / "out", jobs=1)
    assert [entry.status for entry in batch(files[::-1], tmp_path / "out", jobs=1).entries] == ["unchanged"] * 2

    for store, slope in (("North", 2), ("South", 5)):
        write_line(tmp_path / "both.csv", slope, store)
    batch(tmp_path / "both.csv", tmp_path / "by", by="store", pattern="report", jobs=1)
    later = batch(write_line(tmp_path / "one.csv", 7, "South"), tmp_path / "by", by="store", pattern="report")
    assert [(entry.report, entry.status) for entry in later.entries] == [
        ("report (2).xlsx", "refreshed"),
        ("report.xlsx", "gone"),
    ]


def test_earlier_outputs_are_not_taken_for_data(tmp_path):
    write_line(tmp_path / "sales.csv", 2)
    batch(list(tmp_path.iterdir()), tmp_path, jobs=1)
    assert [entry.status for entry in batch(list(tmp_path.iterdir()), tmp_path, jobs=1).entries] == ["unchanged"]


def test_how_the_data_was_read_is_in_the_index(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,5%\n2,7%\n4,8%")
    assert "10% is 0.1" in str(list(stored(batch(tmp_path / "a.csv", tmp_path / "out").index).active.values))


def contents_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_run_with_nothing_readable_changes_nothing(run, tmp_path):
    run({"A": 1, "B": 2})
    before = contents_of(tmp_path / "out")
    (tmp_path / "short.csv").write_text("store,ads,sales\nA,1,2\nB,2,3\n")
    absent = [tmp_path / "store", tmp_path / "ads"]
    for files in (absent, tmp_path / "short.csv", [], {"ads": [1, 2, 3]}, None, [1, 2]):
        for folder in ("out", "new"):
            with pytest.raises(InputError):
                batch(files, tmp_path / folder, by="store", x="ads", y="sales")
    assert contents_of(tmp_path / "out") == before
    assert not (tmp_path / "new").exists()


@pytest.fixture
def rendered(monkeypatch):
    """Counts the reports that are made."""
    calls, render = [], making.render_report
    monkeypatch.setattr(making, "render_report", lambda *args: calls.append(1) or render(*args))
    return calls


def test_only_what_changed_is_made_again(run, rendered, tmp_path):
    stores = {"A": 1, "B": 2, "C": 3}
    first = run(stores, predict=[5]).to_dicts()
    rendered.clear()
    again = run(stores, predict=[5]).to_dicts()
    assert rendered == []
    assert again == [row | {"status": "unchanged", "previous_slope": row["slope"], "slope_change": 0} for row in first]

    (tmp_path / "out" / "A.xlsx").unlink()
    assert statuses(run(stores | {"C": 4}, predict=[5])) == {"A": "new", "B": "unchanged", "C": "refreshed"}
    assert len(rendered) == 2
    assert set(statuses(run(stores | {"C": 4}, predict=[6])).values()) == {"refreshed"}


def test_an_unchanged_file_is_not_read_again_but_another_version_starts_afresh(rendered, tmp_path, monkeypatch):
    files = [write_line(tmp_path / f"{slope}.csv", slope) for slope in (2, 3)]
    batch(files, tmp_path / "out", jobs=1)
    write_line(files[1], 9)
    assert [entry.status for entry in batch(files, tmp_path / "out", jobs=1).entries] == ["unchanged", "refreshed"]
    assert len(rendered) == 3
    monkeypatch.setattr(fingerprints, "release", lambda: "another")
    batch(files, tmp_path / "out", jobs=1)
    assert len(rendered) == 5


def test_whatever_came_before_a_run_ends_as_a_first_run_would(tmp_path):
    random = np.random.default_rng(17)
    for turn in range(12):
        stores = {name: random.integers(2) for name in random.permutation(["A", "a", "B", "C"])[:3]}
        source = write_stores(tmp_path / "stores.csv", stores)
        options = {"by": "store", "sheets": (), "jobs": 1, "alpha": float(random.choice([0.05, 0.05, 0.1]))}
        later, fresh = (batch(source, tmp_path / name, **options) for name in ("out", str(turn)))
        for ours, theirs in zip(later.entries, fresh.entries, strict=False):
            assert (ours.group, ours.slope_low) == (theirs.group, theirs.slope_low)
            assert seal_of(tmp_path / "out" / ours.report) == seal_of(tmp_path / str(turn) / theirs.report)
        if turn % 3 == 2:
            (tmp_path / "out" / later.entries[0].report).unlink()


def test_cancelling_keeps_the_last_index(run, tmp_path):
    index = run({"A": 1}).index
    before, cancel = index.read_bytes(), threading.Event()
    stores = {f"S{number}": number for number in range(60)}
    with pytest.raises(Cancelled):
        run(stores, cancel=cancel, progress=lambda done, total: cancel.set())
    assert index.read_bytes() == before
    seen = []
    assert not run(stores, progress=lambda *counts: seen.append(counts)).failed
    assert seen == [(done, 60) for done in range(1, 61)]


@pytest.fixture
def springfields():
    import pandas as pd

    slopes = {("IL", "Springfield"): 2, ("MA", "Springfield"): 5, ("MA", "Boston"): 3, ("MA", "boston"): -1}
    noise = {1: 1, 2: -1, 3: -1, 4: 1}
    rows = [(*place, x, slope * x + noise[x]) for x in noise for place, slope in slopes.items()]
    return pd.DataFrame(rows, columns=["State", "City", "Ads", "Sales"]), slopes


def test_a_frame_is_grouped_by_two_columns(springfields, tmp_path):
    frame, slopes = springfields
    options = {"by": ["State", "City"], "x": "Ads", "y": "Sales", "predict": frame["Ads"].tail(1), "jobs": 1}
    done = batch(frame, tmp_path, **options)
    assert {(row["State"], row["City"]): row["slope"] for row in done.to_dicts()} == slopes
    assert {(row["State"], row["City"]): row["Forecast"] / 4 for row in index_rows(done)} == slopes
    assert named(stored(tmp_path / "MA, Springfield.xlsx"), "slope") == 5
    assert "Boston" in done.entries[-1].to_dict()["reading_notes"]
    assert set(statuses(batch(frame.copy(), tmp_path, **options)).values()) == {"unchanged"}


def test_the_command_groups_by_each_column_that_it_is_given(springfields, tmp_path, monkeypatch, capsys):
    frame, slopes = springfields
    monkeypatch.chdir(tmp_path)
    frame.rename(columns={"State": "Status"}).to_csv("sales.csv", index=False)
    assert main(["batch", "sales.csv", "--by", "Status", "--by", "City", "--brief", "-o", "out"]) == 0
    assert "boston" in capsys.readouterr().err
    headings, *rows = stored("out/index.xlsx").active.values
    assert headings[:6] == ("Status", "Link", "Status (group)", "City", "n", "Slope")
    assert {row[2:4]: row[5] for row in rows} == slopes
    assert stored("out/MA, Boston.xlsx")["Brief"]["A1"].value == "MA, Boston: Sales against Ads"
