"""Digests of all that a report is made from. While a report's fingerprint stays the same, so would the report."""

import hashlib
import io
import pickle
from pathlib import Path
from typing import Any

from slr_xl.release import release
from slr_xl.report.batches.making import Job, Order


class Fingerprints:
    def __init__(self, order: Order) -> None:
        self._run = _digest(release(), order)
        self._reports_in_a_file = len(order.ys) or 1

    def of(self, job: Job, owner: str) -> list[str]:
        """Return one for each report that the job should make."""
        path = Path(job.file)
        if job.group:
            return [_digest(self._run, path.name, owner, job.group)]
        try:
            with path.open("rb") as file:
                content = hashlib.file_digest(file, "sha256").digest()
        except OSError:
            content = b""  # The reader will say what is wrong.
        return [_digest(self._run, path.name, owner, content, number) for number in range(self._reports_in_a_file)]


def _digest(*things: Any) -> str:
    pickled = io.BytesIO()
    pickler = pickle.Pickler(pickled)
    pickler.fast = True  # Equal things then give equal bytes, whether or not they share objects.
    pickler.dump(things)
    return hashlib.sha256(pickled.getbuffer()).hexdigest()[:32]
