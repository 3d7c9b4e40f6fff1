"""The zip container of a workbook.

`zipfile` cannot take a part that is already compressed, which is most of a small report, so this writes its own.
A workbook that we start carries a seal, a digest of its other parts, which any later edit breaks.
"""

import hashlib
import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import IO, NamedTuple

try:
    from isal.isal_zlib import Z_BEST_SPEED, compress, compressobj, crc32
except ImportError:  # isal is several times as fast, but has no wheel for Windows on ARM.
    from zlib import Z_BEST_SPEED, compress, compressobj, crc32  # type: ignore[assignment]

UNSEALED = "slr_xl:unsealed"
PROPERTIES = "docProps/core.xml"

_SEAL = re.compile(rb"slr_xl:([0-9a-f]{32})")
_ENTRY = struct.Struct("<HHHHHIIIHH")
_LOCAL = b"PK\3\4"
_POSITION = struct.Struct("<10xI")
_FIRST_OF_1980 = 33
_RAW_DEFLATE = -15
# In a long table each row repeats the one above, so a window of more than 2 KB is slower and no smaller.
_RAW_DEFLATE_OF_ROWS = -11


class Part(NamedTuple):
    name: bytes
    crc: int
    size: int
    deflated: bytes


def deflate(name: str, xml: bytes, *, in_haste: bool = False) -> Part:
    """Compress a part. Haste saves a small report a fourteenth of its time, and makes it a seventh larger."""
    return Part(name.encode(), crc32(xml), len(xml), compress(xml, Z_BEST_SPEED if in_haste else 1, _RAW_DEFLATE))


class Archive:
    """Writes a zip from the start of a file that allows seeking. Add the parts, then `seal` or `close` it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offset = 0
        self._directory: list[bytes] = []
        self._crcs: list[tuple[bytes, int]] = []

    def add(self, part: Part) -> None:
        self._file.write(self._header(part.name, part.crc, part.size, len(part.deflated)))
        self._file.write(part.deflated)

    def add_long(self, name: str, chunks: Iterable[bytes | memoryview]) -> None:
        """Compress and write a part as it is made, so that it is never all in memory."""
        start = self._offset
        self._file.seek(start + len(_LOCAL) + _ENTRY.size + len(name.encode()))
        compressor = compressobj(1, wbits=_RAW_DEFLATE_OF_ROWS)
        crc = size = stored_size = 0
        for chunk in chunks:
            crc, size = crc32(chunk, crc), size + len(chunk)
            stored_size += self._file.write(compressor.compress(chunk))
        stored_size += self._file.write(compressor.flush())
        self._file.seek(start)
        self._file.write(self._header(name.encode(), crc, size, stored_size))
        self._file.seek(self._offset)

    def seal(self, properties: bytes) -> None:
        """Add the part that holds the seal, and close."""
        self.add(deflate(PROPERTIES, properties.replace(UNSEALED.encode(), b"slr_xl:" + _digest(self._crcs))))
        self.close()

    def close(self) -> None:
        index, count = b"".join(self._directory), len(self._directory)
        self._file.write(index + struct.pack("<4s4xHHII2x", b"PK\5\6", count, count, len(index), self._offset))

    def _header(self, name: bytes, crc: int, size: int, stored_size: int) -> bytes:
        """List the next part in the directory, and return what goes before its content."""
        flags = 0 if name.isascii() else 0x800
        entry = _ENTRY.pack(20, flags, zipfile.ZIP_DEFLATED, 0, _FIRST_OF_1980, crc, stored_size, size, len(name), 0)
        self._directory.append(b"PK\1\2\x14\0" + entry + _POSITION.pack(self._offset) + name)
        self._crcs.append((name, crc))
        header = _LOCAL + entry + name
        self._offset += len(header) + stored_size
        return header


def pack(parts: dict[str, bytes]) -> bytes:
    """Return the sealed file of these parts."""
    archive = Archive(file := io.BytesIO())
    for name, xml in parts.items():
        if name != PROPERTIES:
            archive.add(deflate(name, xml))
    archive.seal(parts[PROPERTIES])
    return file.getvalue()


def seal_of(path: Path | IO[bytes]) -> str | None:
    """The seal of a workbook that is as we wrote it, or else None. Equal seals mean equal contents."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open(PROPERTIES) as properties:
            claimed = _SEAL.search(properties.read(10_000))
            parts = [(part.filename.encode(), part.CRC) for part in archive.infolist() if part.filename != PROPERTIES]
    except (OSError, KeyError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error):
        return None
    return claimed[1].decode() if claimed and claimed[1] == _digest(parts) else None


def _digest(parts: Iterable[tuple[bytes, int]]) -> bytes:
    return hashlib.blake2b(b"".join([b"%b:%d," % part for part in parts]), digest_size=16).hexdigest().encode()
