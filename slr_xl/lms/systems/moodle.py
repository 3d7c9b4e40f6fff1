"""Moodle, after downloader.php, gradingtable.php, importgradeslib.php and importziplib.php in its mod/assign."""

import re
from dataclasses import replace
from datetime import timedelta

from slr_xl.data import read_number
from slr_xl.lms.comments import with_comment
from slr_xl.lms.protocol import GRADES, Column, Export, FeedbackFile, GradedRow, Lms, Origin, Status
from slr_xl.lms.students import Student, mentions
from slr_xl.lms.times import read_time
from slr_xl.safe_text import file_stem

# Jane Doe_501_assignsubmission_file/hw.xlsx. A group has its own name and number there, and some sites put an ID first.
_SUBMISSION = re.compile(r"(?:^|/)(?P<who>[^/]*?)(?:_(?P<user>\d+))?_assignsubmission_(?:file|onlinetext)")
_LATE = re.compile(r"((?:\d+ \w+ )*)\blate\b")
_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}


class Moodle(Lms):
    name = "Moodle"
    key = "moodle"
    export_steps = (
        "In the assignment's settings, under Feedback types, tick Offline grading worksheet and Feedback files.",
        "On its Submissions page, choose Download grading worksheet. Do so again once the work is in.",
    )
    download_steps = ("On the assignment's Submissions page, choose Download all submissions.",)
    upload_steps = (
        "On the assignment's Submissions page, choose Upload grading worksheet, and give it the import file. "
        'If you have uploaded grades or feedback since the export, tick "Allow updating records that have been '
        'modified more recently".',
        "Only then choose Upload multiple feedback files in a zip, and give it feedback.zip. "
        "In the other order, Moodle skips the grades as out of date.",
    )
    user_header = "identifier"
    import_headers = ("identifier", "fullname", "emailaddress", GRADES, "maximumgrade", "lastmodifiedgrade")
    skips_grades_above_maximum = True

    def recognises(self, export: Export) -> bool:
        return "identifier" in export.keys and "grade" in export.keys

    def as_listed(self, student: Student) -> Student:
        ids = dict(student.ids)
        if number := re.search(r"\d+$", ids.get(self.key, "")):
            ids |= {self.key: number[0], "identifier": ids[self.key]}
        return replace(student, ids=ids, group="" if student.group == "Default group" else student.group)

    def columns(self, export: Export) -> list[Column]:
        if "scale" in export.keys:
            return []
        index = export.keys.index("grade")
        points = next(filter(read_number, (export.cell(row, "maximumgrade") for row in export.rows)), "")
        return [Column.with_decimals(index, export.headers[index], "", points)]

    def why_no_column(self, export: Export) -> str:
        return f"{export.source} is graded on a scale. In Moodle, set its grade type to Point and export again."

    def status(self, export: Export, row: list[str], column: Column) -> Status:
        status = export.cell(row, "status")
        is_late = late_by = None
        if late := _LATE.search(status):
            is_late, late_by = True, _duration(late[1])
        elif status.startswith("Submitted"):
            is_late = False
        return Status(
            refusal="locked" if export.cell(row, "gradecanbechanged") == "No" else None,
            is_draft=status.startswith("Draft"),
            is_late=is_late,
            late_by=late_by,
            handed_in=read_time(export.cell(row, "lastmodifiedsubmission")),
        )

    def import_rows(self, export: Export, column: Column, rows: list[GradedRow]) -> list[list[str]]:
        table = super().import_rows(export, column, rows)
        if "feedbackcomments" in export.keys:
            table[0].append("Feedback comments")
            for line, row in zip(table[1:], rows, strict=True):
                line.append(with_comment(export.cell(row.cells, "feedbackcomments"), row.comment))
        return table

    def import_notes(self, export: Export, column: Column, rows: list[GradedRow]) -> list[str]:
        if "fullname" in export.keys:
            return []
        return [
            "Marking is anonymous. Each grade goes to the participant who handed in the file, "
            "but is listed here under the ID that is typed in the file."
        ]

    def read_name(self, path: str) -> Origin | None:
        found = _SUBMISSION.search(path)
        if found is None:
            return None
        # Moodle turns the underscores in a name into spaces, so any that are left divide it from a site's prefix.
        *prefixes, name = found["who"].rstrip("_").split("_")
        return Origin(
            self.name,
            path[found.start("who") :],
            name=name,
            user=found["user"] or "",
            ids=tuple(prefixes),
            is_anonymous=name == "Participant",
        )

    def as_returned(self, file: FeedbackFile, origin: Origin) -> FeedbackFile:
        participant = file.student.ids.get(self.key)
        is_their_folder = origin.ids or origin.user == participant or mentions(origin.name, file.student.name)
        if is_their_folder or origin.is_anonymous:
            return file.named_as(origin.path)
        # Moodle takes the number on a group's folder for a participant's, so each member needs their own folder.
        if participant is None:
            return file
        name = file_stem(file.student.name or "Participant").replace("_", " ")
        return file.named_as(f"{name}_{participant}_assignsubmission_file/{file.name}")


def _duration(text: str) -> timedelta | None:
    """Read a length of time such as "1 day 2 hours"."""
    parts = re.findall(rf"(\d+) ({'|'.join(_SECONDS)})", text)
    return timedelta(seconds=sum(int(count) * _SECONDS[unit] for count, unit in parts)) if parts else None


LMS = Moodle()
