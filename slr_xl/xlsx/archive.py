"""The zip container of a workbook.

`zipfile` cannot take a part that is already compressed, which is most of a small report, so this writes its own.
A workbook that we start carries a seal, a digest of its other parts, which any later edit breaks.
"""

import hashlib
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
_FIRST_OF_1980 = 33
_RAW_DEFLATE = -15
# In a long table each row repeats the one above, so a window of more than 4 KB is slower and no smaller.
_RAW_DEFLATE_OF_ROWS = -12


class Part(NamedTuple):
    name: bytes
    crc: int
    size: int
    deflated: list[bytes]
    stored_size: int


def deflate(name: str, xml: bytes, *, in_haste: bool = False) -> Part:
    """Compress a part. Haste saves a small report a fourteenth of its time, and makes it a seventh larger."""
    deflated = compress(xml, Z_BEST_SPEED if in_haste else 1, _RAW_DEFLATE)
    return Part(name.encode(), crc32(xml), len(xml), [deflated], len(deflated))


def deflate_chunks(name: str, chunks: Iterable[bytes | memoryview]) -> Part:
    """Compress a long sheet as it is made, so that its XML is never all in memory."""
    compressor = compressobj(1, wbits=_RAW_DEFLATE_OF_ROWS)
    crc, size, deflated = 0, 0, []
    for chunk in chunks:
        crc, size = crc32(chunk, crc), size + len(chunk)
        deflated.append(compressor.compress(chunk))
    deflated.append(compressor.flush())
    return Part(name.encode(), crc, size, deflated, sum(map(len, deflated)))


def zipped(parts: list[Part], properties: bytes) -> list[bytes]:
    """Return the file, in pieces. `properties` is the part that holds the seal."""
    seal = _digest((part.name, part.crc) for part in parts)
    sealed = deflate(PROPERTIES, properties.replace(UNSEALED.encode(), b"slr_xl:" + seal))
    return container([*parts, sealed])


def container(parts: list[Part]) -> list[bytes]:
    """Return a zip file of exactly these parts, in pieces."""
    body: list[bytes] = []
    directory: list[bytes] = []
    offset = 0
    for name, crc, size, deflated, stored_size in parts:
        flags = 0 if name.isascii() else 0x800
        entry = _ENTRY.pack(20, flags, zipfile.ZIP_DEFLATED, 0, _FIRST_OF_1980, crc, stored_size, size, len(name), 0)
        body += (b"PK\3\4", entry, name, *deflated)
        directory += (b"PK\1\2\x14\0", entry, bytes(10), offset.to_bytes(4, "little"), name)
        offset += 4 + _ENTRY.size + len(name) + stored_size
    index, count = b"".join(directory), len(parts)
    return [*body, index, struct.pack("<4s4xHHII2x", b"PK\5\6", count, count, len(index), offset)]


def pack(parts: dict[str, bytes]) -> bytes:
    deflated = [deflate(name, xml) for name, xml in parts.items() if name != PROPERTIES]
    return b"".join(zipped(deflated, parts[PROPERTIES]))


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
