"""Tells this copy of the program from any other, so that work which another did is not reused."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def release() -> str:
    """Return a digest of the package's source, since two installs with one version number may differ."""
    source = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    return hashlib.sha256(source).hexdigest()
