import errno
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pytest

from slr_xl import InputError, fit, save_report
from slr_xl.report import examples
from slr_xl.xlsx.archive import seal_of
from slr_xl.xlsx.files import check_replaceable, write_file
from tests.support.samples import noisy_line
from tests.support.tools import PROJECT
from tests.support.workbooks import parts_of, write_parts


@pytest.fixture
def ours(tmp_path):
    write_file(tmp_path / "ours.xlsx", examples.armands_report())
    return tmp_path / "ours.xlsx"


@pytest.mark.parametrize(
    ("method", "error", "cause"),
    [
        ("replace", PermissionError(errno.EACCES, "Access is denied"), "open in Excel"),
        ("open", OSError(errno.ENOSPC, "No space left on device"), "No space left"),
    ],
)
def test_a_failed_write_harms_nothing(method, error, cause, ours, monkeypatch):
    def fail(path, *_, **__):
        path.touch()
        raise error

    before = ours.read_bytes()
    monkeypatch.setattr(Path, method, fail)
    with pytest.raises(InputError, match=cause):
        write_file(ours, b"new")
    monkeypatch.undo()
    assert list(ours.parent.iterdir()) == [ours]
    assert ours.read_bytes() == before


def test_a_failure_while_the_content_is_being_made_harms_nothing(ours):
    def stop_halfway(file):
        file.write(bytes(1_000_000))
        raise KeyboardInterrupt

    before = ours.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        write_file(ours, stop_halfway)
    assert (list(ours.parent.iterdir()), ours.read_bytes()) == ([ours], before)


def test_a_long_report_is_the_same_on_disk_and_in_a_stream_that_cannot_seek(tmp_path):
    result, received = fit(*noisy_line(1500)), []
    save_report(result, tmp_path / "long.xlsx")
    save_report(result, SimpleNamespace(write=received.append))
    assert b"".join(received) == (tmp_path / "long.xlsx").read_bytes()
    assert seal_of(tmp_path / "long.xlsx")
    with zipfile.ZipFile(tmp_path / "long.xlsx") as archive:
        assert archive.testzip() is None


def test_bad_destinations(tmp_path):
    (tmp_path / "folder").mkdir()
    for destination, cause in ((tmp_path / "folder", "is a folder"), (tmp_path / "no" / "a.xlsx", "does not exist")):
        with pytest.raises(InputError, match=cause):
            write_file(destination, b"")
    assert [path.name for path in tmp_path.rglob("*")] == ["folder"]


def resave(path):
    openpyxl.load_workbook(path).save(path)


def change_one_value(path):
    parts = parts_of(path)
    changed = {name: xml.replace(b"<v>58", b"<v>59", 1) for name, xml in parts.items()}
    assert changed != parts
    write_parts(path, changed)


@pytest.mark.parametrize("edit", [resave, change_one_value, lambda path: path.write_text("notes")])
def test_only_an_untouched_file_may_be_replaced(edit, ours):
    assert seal_of(ours)
    edit(ours)
    with pytest.raises(InputError, match="force=True"):
        check_replaceable(ours)
    check_replaceable(ours, force=True)


def test_a_file_that_is_open_is_not_replaced(ours):
    ours.with_name("~$ours.xlsx").touch()
    with pytest.raises(InputError, match="is open"):
        check_replaceable(ours)


@pytest.mark.parametrize("name", ["sales.csv", "report", "report.xls", "report.xlsx.txt"])
def test_save_report_refuses_a_name_that_is_not_a_workbooks(name, tmp_path):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=r"ends in \.xlsx"):
        save_report(examples.armands_pizza(), tmp_path / name)
    assert (tmp_path / name).read_text() == "mine"


def test_without_isal_a_report_has_the_same_contents(ours, tmp_path):
    program = "import sys; sys.modules['isal'] = None; from slr_xl.cli import main; main(['demo', '-o', sys.argv[1]])"
    subprocess.run([sys.executable, "-c", program, tmp_path / "plain.xlsx"], cwd=PROJECT, check=True)
    assert parts_of(tmp_path / "plain.xlsx").keys() == parts_of(ours).keys()
    assert seal_of(tmp_path / "plain.xlsx") == seal_of(ours) is not None
