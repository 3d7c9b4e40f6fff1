"""The reports, feedback and LMS file in results/. Nothing is written unless all of it may be."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from slr_xl.errors import Choice, Question, WriteError
from slr_xl.grading.class_report import class_report
from slr_xl.grading.derived import Derived
from slr_xl.grading.feedback import Feedback, as_text
from slr_xl.grading.grades_json import stray_as_json, student_as_json
from slr_xl.grading.overrides import OVERRIDES_FILE
from slr_xl.grading.records.history import Standing, digest, digest_of
from slr_xl.grading.student_result import StudentResult
from slr_xl.grading.summary import standing_of
from slr_xl.lms import FeedbackFile, Grade, ImportFile, feedback_zip
from slr_xl.progress import Monitor
from slr_xl.release import release
from slr_xl.safe_text import csv_text
from slr_xl.xlsx.files import is_open_elsewhere, write_file

_FEEDBACK = "feedback"
_REPORT, _ZIP, _CSV, _JSON = "class_report.xlsx", "feedback.zip", "grades.csv", "grades.json"


@dataclass(frozen=True)
class Written:
    """Where the outputs are."""

    class_report: Path
    overrides: Path
    grades_csv: Path
    feedback_folder: Path
    feedback_zip: Path
    import_path: Path | None
    """None without a gradebook."""
    import_file: ImportFile | None


def written_for(derived: Derived) -> Written:
    folder, gradebook = derived.store.results, derived.store.gradebook
    import_path, import_file = None, None
    if gradebook:
        grades = {
            student: Grade(result.score, result.out_of, "" if _is_trial(result) else as_text(result))
            for student, result in derived.students.items()
            if result.is_final and result.score is not None
        }
        import_path, import_file = folder / gradebook.file_name, gradebook.import_file(grades)
    return Written(
        class_report=folder / _REPORT,
        overrides=folder / OVERRIDES_FILE,
        grades_csv=folder / _CSV,
        feedback_folder=folder / _FEEDBACK,
        feedback_zip=folder / _ZIP,
        import_path=import_path,
        import_file=import_file,
    )


def _is_trial(result: StudentResult) -> bool:
    return result.attempt is not None and result.attempt.is_trial


def standings_of(derived: Derived) -> dict[str, Standing]:
    return {
        student: Standing(score=result.score, out_of=result.out_of, version=result.handed_in.version)
        for student, result in derived.students.items()
    }


class Outputs:
    def __init__(self, derived: Derived, monitor: Monitor) -> None:
        self._derived, self._store, self._monitor = derived, derived.store, monitor
        self._history, self._folder = derived.store.history, derived.store.results
        self._files: dict[str, bytes] = {}
        self._feedback_from: dict[str, str] = {}

    def write(self, *, force: bool) -> Written:
        """Write whatever has changed. Raise a Question if that would replace a file that someone has edited."""
        written = self._make()
        self._monitor.report("Saving", 0, 0)
        changed = self._claim(force)
        (self._folder / _FEEDBACK).mkdir(exist_ok=True)
        for name in changed:
            write_file(self._folder / name, self._files[name])
        self._remove_outdated()
        # Only now has the instructor been shown these scores. After a failure, the next run lists the changes.
        history = self._history
        history.written = {name: [digest(content)] for name, content in self._files.items()}
        history.feedback_from = self._feedback_from
        history.standings, history.written_from = standings_of(self._derived), self._derived.state
        self._store.save()
        return written

    def _make(self) -> Written:
        derived = self._derived
        entries = {student: student_as_json(result) for student, result in derived.students.items()}
        to_return = self._make_feedback(entries)
        self._monitor.report("Writing reports", 0, 0)
        strays = [
            stray_as_json(stray, derived.scorer.worth.total) for stray in derived.files.strays if not stray.is_set_aside
        ]
        self._files[_ZIP] = feedback_zip(to_return)
        self._files[_JSON] = orjson.dumps([*entries.values(), *strays], option=orjson.OPT_INDENT_2)
        self._files[_CSV] = _plain_grades(list(derived.students.values()))
        self._files[_REPORT] = class_report(derived)
        written = written_for(derived)
        if written.import_path and written.import_file:
            self._files[written.import_path.name] = written.import_file.content
        return written

    def _make_feedback(self, entries: dict[str, dict[str, Any]]) -> list[FeedbackFile]:
        """Make the feedback of each student whose result has changed, and return all that may go back."""
        store, solutions = self._store, self._derived.solutions
        writer = Feedback(store.record, store.settings, solutions=solutions)
        common = digest_of(release(), store.settings.model_dump_json(), solutions)
        to_return = []
        for handout in self._monitor.each("Writing feedback", store.record.handouts):
            result, name = self._derived.students[handout.student.id], f"{_FEEDBACK}/{handout.file}"
            if result.attempt is None or not result.items:
                continue
            self._feedback_from[name] = digest_of(common, result.attempt.digest, entries[result.student.id])
            self._files[name] = self._still_good(name) or writer.render(result)
            if result.is_final and not _is_trial(result):
                origin = result.handed_in.from_lms.match.origin if result.handed_in.from_lms else None
                to_return.append(FeedbackFile(result.student, origin, handout.file, self._files[name]))
        return to_return

    def _still_good(self, name: str) -> bytes | None:
        if self._history.feedback_from.get(name) != self._feedback_from[name]:
            return None
        content = self._on_disk(name)
        return content if content and self._is_ours(name, content) else None

    def _claim(self, force: bool) -> list[str]:
        """Return the files that need writing, after noting that each may from now on hold its old or new content."""
        changed = {}
        for name, content in self._files.items():
            path, old = self._folder / name, self._on_disk(name)
            if old == content:
                continue
            if old is not None and not force:
                if is_open_elsewhere(path):
                    raise WriteError(f"{path} is open in a spreadsheet program. Close it, and grade again.")
                if not self._is_ours(name, old):
                    cause = (
                        f"{path} has been edited, or was not written by slr-xl. Move it to keep it. "
                        f"Points and comments belong in {OVERRIDES_FILE}, where they are kept."
                    )
                    raise Question(cause, "force", [Choice(True, "replace it")])
            changed[name] = [digest(one) for one in (old, content) if one is not None]
        self._history.written |= changed
        self._history.feedback_from = {
            name: basis for name, basis in self._history.feedback_from.items() if name not in changed
        }
        self._history.written_from = ""
        self._store.save()
        return list(changed)

    def _remove_outdated(self) -> None:
        """Delete what earlier runs wrote and this one does not, unless someone has edited it."""
        for name in self._history.written.keys() - self._files.keys():
            content = self._on_disk(name)
            if ".." not in Path(name).parts and content is not None and self._is_ours(name, content):
                (self._folder / name).unlink()

    def _on_disk(self, name: str) -> bytes | None:
        path = self._folder / name
        return path.read_bytes() if path.is_file() else None

    def _is_ours(self, name: str, content: bytes) -> bool:
        return digest(content) in self._history.written.get(name, ())


def _plain_grades(results: list[StudentResult]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["id", "name", "status", "score", "out_of"])
    for result in results:
        student, score = result.student, result.score if result.is_final else ""
        writer.writerow([csv_text(student.id), csv_text(student.name), standing_of(result), score, result.out_of])
    return text.getvalue().encode("utf-8-sig")
