"""Users' text, made harmless for the place that it goes to."""

import re
import sys
import unicodedata

# Control characters, what XML forbids, and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+")
_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)", re.IGNORECASE)
_LONGEST_STEM_BYTES = 120


def printable(text: str) -> str:
    """One line that is safe in a terminal and in XML."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def counted(count: int, noun: str) -> str:
    """'1 row', '2 rows'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def file_stem(text: str) -> str:
    """A name that is one plain, visible file on every system. Different texts may give the same name."""
    encoding = sys.getfilesystemencoding()
    stem = unicodedata.normalize("NFC", printable(text)).encode(encoding, "replace").decode(encoding)
    stem = _NOT_IN_FILE_NAMES.sub("_", stem)
    stem = stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore").strip(" .")
    return f"_{stem}" if not stem or stem[0] in "-~" or _WINDOWS_DEVICE.match(stem) else stem


def csv_text(text: str) -> str:
    """Text that a spreadsheet will not run as a formula when it opens the CSV."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
