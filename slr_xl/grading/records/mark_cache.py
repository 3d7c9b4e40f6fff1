"""What the marker made of each file, so that no file is marked twice. All of it can be worked out again."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from slr_xl.grading.marking.marks import MarkedFile
from slr_xl.grading.records.journal import Journal
from slr_xl.xlsx.files import write_file

CACHE_FILE = "marks.jsonl"


@dataclass(frozen=True)
class Cached:
    digest: str
    owner: str | None
    """Whom the marker was told that the file belongs to."""
    basis: str
    """A digest of all else that the marks depend on."""
    marked: MarkedFile
    failure: str = ""
    """Why the marker gave no result: a worker's cause, or "copy"."""


_CACHED = TypeAdapter(Cached)


class MarkCache:
    def __init__(self, records: Path) -> None:
        self._journal = Journal(records / CACHE_FILE)
        self._by_digest: dict[str, dict[str | None, Cached]] = defaultdict(dict)
        lines = self._journal.new_lines()
        self._lines = len(lines)
        for line in lines:
            with suppress(ValidationError):  # That file is then marked again.
                self._keep(_CACHED.validate_json(line))

    def get(self, digest: str, owner: str | None) -> Cached | None:
        """Return the file's latest marks: for this owner, if there are any."""
        by_owner = self._by_digest[digest]
        return by_owner.get(owner) or next(iter(by_owner.values()), None)

    def add(self, cached: Cached) -> None:
        self._journal.append([_CACHED.dump_json(cached, exclude_defaults=True)], durable=False)
        self._lines += len(self._journal.new_lines())
        self._keep(cached)

    def compact(self) -> None:
        """Drop the lines that later ones have outdated, once they are many."""
        latest = [cached for by_owner in self._by_digest.values() for cached in by_owner.values()]
        if self._lines > 1.2 * len(latest):
            write_file(
                self._journal.path,
                b"".join(_CACHED.dump_json(cached, exclude_defaults=True) + b"\n" for cached in latest),
            )
            self._journal = Journal(self._journal.path)
            self._lines = len(self._journal.new_lines())

    def _keep(self, cached: Cached) -> None:
        self._by_digest[cached.digest][cached.owner] = cached
