"""Every student's result, worked out from the stored facts and kept in step with the log."""

from functools import cached_property

from slr_xl.grading.handed_in import sort_files
from slr_xl.grading.records.decisions import EVERYONE, BadRow, GivenMark, GivenOwner, ReusableComment, Solutions
from slr_xl.grading.records.history import digest_of
from slr_xl.grading.records.store import Store
from slr_xl.grading.scores import Scorer
from slr_xl.grading.student_result import StudentResult
from slr_xl.grading.summary import Counts, Summary, Tally
from slr_xl.release import release


class Derived:
    def __init__(self, store: Store) -> None:
        self.store = store
        store.log.take_changes()
        self.files = sort_files(store)
        self.scorer = Scorer(store.settings, store.log)
        self.students: dict[str, StudentResult] = {}
        self.comment_users: dict[str, set[str]] = {}
        """The students who were given each reusable comment."""
        self._tally = Tally()
        for student in store.directory.students:
            self._score(student)

    def follow_log(self) -> None:
        """Work out again the students whom the log's new entries concern, and no others."""
        store = self.store
        store.log.read()
        concerned: set[str] = set()
        changes = store.log.take_changes()
        for decision in changes:
            if isinstance(decision, GivenMark | BadRow):
                concerned.add(store.current_id(decision.student))
            elif isinstance(decision, ReusableComment):
                concerned |= self.comment_users.get(decision.id, set())
        if any(isinstance(decision, GivenOwner) for decision in changes):
            self.files = sort_files(store)
            concerned.add(EVERYONE)
        if EVERYONE in concerned or any(isinstance(decision, ReusableComment) for decision in changes):
            self.scorer = Scorer(store.settings, store.log)
        for student in self.students if EVERYONE in concerned else concerned & self.students.keys():
            self._score(student)

    def _score(self, student: str) -> None:
        if student in self.students:
            self._tally.add(self.students[student], -1)
        result = self.scorer.result(self.store.directory.students[student], self.files.by_student[student])
        self.students[student] = result
        self._tally.add(result)
        for users in self.comment_users.values():
            users.discard(student)
        for mark in self.store.log.in_force(GivenMark, student).values():
            if mark.comment_id:
                self.comment_users.setdefault(mark.comment_id, set()).add(student)

    @cached_property
    def _facts(self) -> str:
        store = self.store
        history = store.history.model_dump_json(include={"attempts", "gradebook", "column"})
        return digest_of(release(), store.settings.model_dump_json(), store.record.model_dump_json(), history)

    @property
    def state(self) -> str:
        """A digest that changes whenever a result may have."""
        return digest_of(self._facts, len(self.store.log.entries), next(reversed(self.store.log.entries), ""))

    @property
    def solutions(self) -> bool:
        """Whether feedback gives the answers."""
        said = self.store.log.in_force(Solutions).values()
        return bool(said) and all(one.are_released for one in said)

    def counts(self) -> Counts:
        return self._tally.counts(sum(not stray.is_set_aside for stray in self.files.strays))

    def summary(self) -> Summary:
        return self._tally.summary(self.store.settings.asked, self.scorer.worth.total)
