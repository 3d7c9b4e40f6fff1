"""What slr_xl asks of an LMS, and the values that pass between them. Each module of systems/ answers for one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import PurePosixPath
from typing import Literal

from slr_xl.data import read_number
from slr_xl.lms.students import Student, header_key
from slr_xl.safe_text import csv_text

Refusal = Literal["excused", "locked", "hidden"]
GRADES = "the assignment's column"


@dataclass(frozen=True)
class Export:
    """The table in a class list or a gradebook. No row is shorter than the headers."""

    source: str
    """What messages call the file."""
    headers: list[str]
    rows: list[list[str]]

    @cached_property
    def keys(self) -> list[str]:
        return [header_key(header) for header in self.headers]

    def cell(self, row: list[str], key: str) -> str:
        """Return the row's text under the header with this key, or "" if there is no such header."""
        return row[self.keys.index(key)].strip() if key in self.keys else ""

    def row_called(self, key: str) -> list[str] | None:
        """Return the row, just under the headers, that has this label in place of a student's name."""
        return next((row for row in self.rows[:4] if key in map(header_key, row)), None)


@dataclass(frozen=True)
class Column:
    """An assignment's column in a gradebook."""

    index: int
    header: str
    title: str
    points: float | None
    """What full marks are worth, if the export says."""
    has_decimal_comma: bool = False

    @classmethod
    def with_decimals(cls, index: int, header: str, title: str, points: str) -> "Column":
        """Make a column whose points are shown to fixed decimals, so that their last mark is the decimal mark."""
        is_comma = points.rfind(",") > points.rfind(".")
        return cls(index, header, title, read_number(points, "comma" if is_comma else "point") or None, is_comma)

    @classmethod
    def from_header(cls, index: int, header: str, title: str, points: str) -> "Column":
        """Make a column whose header has its points. These never end in a decimal 0: 1,000 and 1.000 are a thousand."""
        as_point, as_comma = read_number(points, "point"), read_number(points, "comma")
        is_comma = as_point != as_comma and "." in points and points.endswith("0")
        return cls(index, header, title, (as_comma if is_comma else as_point) or None, is_comma)


@dataclass(frozen=True)
class Status:
    """What a student's row of the gradebook says about their work."""

    refusal: Refusal | None = None
    """Why no grade may be imported."""
    is_draft: bool = False
    is_late: bool | None = None
    late_by: timedelta | None = None
    handed_in: datetime | None = None


@dataclass(frozen=True)
class GradedRow:
    """A student's row of the export, and what is to go into it."""

    cells: list[str]
    grade: str
    comment: str


@dataclass(frozen=True)
class Origin:
    """What an LMS says about a submission in the name that it gives the file."""

    lms: str | None = None
    path: str = ""
    """The file's path, from where the LMS's own part of it begins."""
    name: str = ""
    """A student's or a group's name."""
    user: str = ""
    """The LMS's own number for whoever is named."""
    ids: tuple[str, ...] = ()
    """Texts of which one is the student's ID or username."""
    group: str = ""
    """The group's name, where the LMS gives it as well as a student's."""
    is_anonymous: bool = False
    date: str = ""
    """When it was handed in, as the LMS wrote it. `time` is None if that cannot be read."""
    time: datetime | None = None
    number: int | None = None
    """The LMS's number for the file, which is higher for a later one."""
    late: bool | None = None
    upload: str = ""
    """The student's own name for the file, where the LMS numbers a name that is sent again."""
    is_receipt: bool = False

    @property
    def order(self) -> float | None:
        """A number that is higher for a later attempt in the same LMS."""
        if self.time:
            return (self.time - datetime.min).total_seconds()
        return self.number


@dataclass(frozen=True)
class FeedbackFile:
    student: Student
    origin: Origin | None
    """That of the submission which it answers."""
    name: str
    content: bytes

    def named_as(self, path: str) -> "FeedbackFile":
        return replace(self, name=str(PurePosixPath(path).with_suffix(".xlsx")))


class Lms(ABC):
    """One learning management system."""

    name: str
    key: str
    """One word in lower case: it names the import file, and is the kind of the LMS's own user numbers."""

    export_steps: tuple[str, ...]
    """How to get the file that serves as roster and as gradebook."""
    download_steps: tuple[str, ...]
    upload_steps: tuple[str, ...]

    user_header = ""
    """The key of the export's header above the LMS's own number for each user."""
    main_id = "id"
    """The kind of ID that a student is listed by, if they have one."""
    number_is_a_person = False
    """Whether the number in a file's name is always a student's, and the same in every assignment."""
    looseness = 0
    """Higher where other files' names may look like this LMS's by chance."""

    import_headers: tuple[str, ...]
    """The import file's columns, in order: GRADES, and the keys of those to copy if the export has them."""
    delimiters: tuple[str, ...] = (",",)
    """Those that its import reads. The export's is used if it is among them, or else the first."""
    quotes_everything = False
    skips_grades_above_maximum = False

    @abstractmethod
    def recognises(self, export: Export) -> bool:
        """Whether the table is this LMS's export."""

    @abstractmethod
    def columns(self, export: Export) -> list[Column]:
        """Return the columns that take an assignment's grades."""

    @abstractmethod
    def read_name(self, path: str) -> Origin | None:
        """Return what a path in a download says, or None if this LMS did not name it."""

    def is_test_student(self, student: Student) -> bool:
        return False

    def is_caption(self, export: Export, row: list[str]) -> bool:
        """Whether a row without IDs describes the columns, and is not a student whose ID is missing."""
        return False

    def as_listed(self, student: Student) -> Student:
        """Return a row's student, without the words that the LMS puts around a value or in place of one."""
        return student

    def why_no_column(self, export: Export) -> str:
        return f"{export.source} has no assignment's column. Create the assignment in {self.name}, and export again."

    def status(self, export: Export, row: list[str], column: Column) -> Status:
        is_excused = row[column.index].strip().lower() in ("ex", "excused", "exempt")
        return Status(refusal="excused" if is_excused else None)

    def import_rows(self, export: Export, column: Column, rows: list[GradedRow]) -> list[list[str]]:
        """Return the import file's rows, headers first."""
        table = [self._kept(export, column, export.headers, column.header)]
        return table + [self._kept(export, column, row.cells, row.grade) for row in rows]

    def import_notes(self, export: Export, column: Column, rows: list[GradedRow]) -> list[str]:
        """Return what the instructor should know about this import file."""
        return []

    def as_returned(self, file: FeedbackFile, origin: Origin) -> FeedbackFile:
        """Return the feedback under the name by which the LMS knows whose it is."""
        return file

    def _kept(self, export: Export, column: Column, cells: list[str], in_column: str) -> list[str]:
        """Return the cells of a row that go into the import file, with `in_column` in the assignment's column."""
        kept = []
        for key in self.import_headers:
            if key == GRADES:
                kept.append(csv_text(in_column.strip()))
            elif key in export.keys:
                cell = export.cell(cells, key)
                kept.append(cell if cell == "-" else csv_text(cell))  # A lone dash is no formula, and means "none".
        return kept
