"""An assignment's stored facts, read together."""

from pathlib import Path

from slr_xl.assignment.record import RECORD_FILE, read_record
from slr_xl.assignment.settings import SETTINGS_FILE, read_settings
from slr_xl.data import read_rows
from slr_xl.errors import InputError, Question
from slr_xl.grading.marking.marker import Marker
from slr_xl.grading.records.decisions import EVERYONE, GivenOwner, Log
from slr_xl.grading.records.history import HISTORY_FILE, Attempt, digest_of, read_history
from slr_xl.grading.records.mark_cache import CACHE_FILE, Cached, MarkCache
from slr_xl.lms import Directory, Gradebook, Matcher
from slr_xl.release import release
from slr_xl.xlsx.files import write_file


class Store:
    """The settings, the roster, the history and the two journals.

    Whoever changes anything through this holds the folder's lock.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.results = folder / "results"
        self.records = self.results / "records"
        self._stamps = self._stamps_now()
        self.settings = read_settings(folder)
        record = read_record(folder)
        if record is None:
            raise InputError(f"{folder} has no handouts on record. Assign it to a class first.")
        record.check_still_fits(self.settings, folder)
        self.record = record
        self.marker = Marker(record, self.settings)
        self._roster = Directory(handout.student for handout in record.handouts)
        self._data = {handout.student.id: digest_of(handout.data) for handout in record.handouts}
        self.history = read_history(self.records)
        self.log = Log(self.records, self.current_id)
        self.cache = MarkCache(self.records)
        self.gradebook: Gradebook | None = None
        self.directory = self._roster
        """The roster, with what the gradebook adds."""

    def is_outdated(self) -> bool:
        """Whether anything has changed on disk, besides additions to the log."""
        return self._stamps != self._stamps_now() or self.log.journal.was_replaced()

    def save(self) -> None:
        self.records.mkdir(parents=True, exist_ok=True)
        write_file(self.records / HISTORY_FILE, self.history.model_dump_json().encode(), durable=True)
        self._stamps |= self._stamps_now(self.records)

    def _stamps_now(self, only_in: Path | None = None) -> dict[Path, tuple[int, ...]]:
        stamps: dict[Path, tuple[int, ...]] = {}
        paths = [self.folder / SETTINGS_FILE, self.folder / RECORD_FILE]
        paths += [self.records / HISTORY_FILE, self.records / CACHE_FILE]
        for path in paths:
            if only_in in (None, path.parent) and path.exists():
                facts = path.stat()
                stamps[path] = (facts.st_mtime_ns, facts.st_size, facts.st_ino)
        return stamps

    def open_gradebook(self, path: Path | None = None, column: str | None = None) -> None:
        """Read a new export, or else the remembered one, and remember which of its columns is filled."""
        history = self.history
        if path:
            history.gradebook = read_rows(path)
        if history.gradebook is None:
            if column:
                raise Question("A column was named, but there is no gradebook export to find it in.", "gradebook")
            return
        headers = {cell.strip() for row in history.gradebook.rows[:5] for cell in row}
        if not column and history.column_was_named and history.column in headers:
            column = history.column
        self.gradebook = Gradebook(
            history.gradebook,
            path.name if path else "The gradebook",
            title=self.settings.title,
            column=column or self.settings.lms_column or None,
            earlier=history.column,
        )
        self.directory = self.gradebook.join(self._roster)
        history.column, history.column_was_named = self.gradebook.header, bool(column)

    def current_id(self, student: str) -> str:
        """Return the ID that the student has now. A later roster may have corrected a mistyped one."""
        if student in self._roster.students or student in (EVERYONE, ""):
            return student
        found = self._roster.with_id(student)
        return found.id if found else student

    def matcher(self) -> Matcher:
        return Matcher(self.directory, self.gradebook, {one.student.id: one.file for one in self.record.handouts})

    def given_owners(self) -> dict[str, tuple[str, ...]]:
        """Return whom people said that files belong to, by the attempt's key."""
        said = self.log.in_force(GivenOwner).values()
        return {one.attempt: tuple(map(self.current_id, one.students)) for one in said}

    def to_mark(self) -> list[tuple[Attempt, str | None]]:
        """Return each attempt that has a copy and is not set aside, with its likely owner."""
        matcher, given = self.matcher(), self.given_owners()
        found: list[tuple[Attempt, str | None]] = []
        for attempt in self.history.attempts:
            owners = given.get(attempt.key)
            if not attempt.problem and owners != ():
                found.append((attempt, owners[0] if owners else matcher.likely_owner(attempt.file)))
        return found

    def basis(self, owner: str | None, typed_id: str) -> str:
        """Return a digest of what a file's marks depend on. Another student joining the class is no part of it."""
        named = self._roster.with_id(typed_id)
        data = [self._data.get(student or "") for student in (owner, named.id if named else None)]
        return digest_of(release(), self.record.stamp, self.marker.fingerprint, data)

    def is_current(self, cached: Cached | None, owner: str | None) -> bool:
        return cached is not None and cached.basis == self.basis(owner, cached.marked.typed_id)
