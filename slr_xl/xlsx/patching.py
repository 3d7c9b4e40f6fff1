"""Adds defined names to a saved workbook. Loading it into openpyxl would lose whatever openpyxl does not know."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from functools import partial
from html import escape
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers import expat

from slr_xl.errors import InputError
from slr_xl.xlsx.archive import Archive, deflate
from slr_xl.xlsx.files import check_replaceable, write_file

_SUFFIXES = (".xlsx", ".xlsm", ".xltx", ".xltm")
_BEFORE_THE_NAMES = ("sheets", "functionGroups", "externalReferences")
_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    LookupError,
    ValueError,
    SyntaxError,
    expat.ExpatError,
)


class _Element:
    """Where an element is in its part. It runs up to the next tag."""

    def __init__(self, tag: str, attributes: dict[str, str], start: int) -> None:
        self.prefix, self.name = tag[: tag.find(":") + 1], tag.rpartition(":")[2]
        self.attributes = attributes
        self.start = self.end = start
        self.children: list[_Element] = []


class SavedWorkbook:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"There is no file named {path}. Check the name and the folder.")
        self._content = io.BytesIO()
        self._copy = Archive(self._content)
        try:
            with zipfile.ZipFile(path) as archive:
                links = {
                    link.get("Type", "").rpartition("/")[2]: link
                    for link in ElementTree.fromstring(archive.read("_rels/.rels"))
                }
                self._main = links["officeDocument"].attrib["Target"].lstrip("/")
                self._xml = archive.read(self._main)
                for name in dict.fromkeys(archive.namelist()):
                    if name != self._main:
                        _copy_part(archive, name, self._copy)
            self._sections = {section.name: section for section in _outline(self._xml).children}
            self._prefix = self._sections["sheets"].prefix
        except _UNREADABLE as error:
            raise InputError(
                f"{path} is not an .xlsx or .xlsm workbook, is damaged, or has a password. "
                "In Excel, save it as an Excel Workbook without a password, then try again."
            ) from error
        self._names = self._sections["definedNames"].children if "definedNames" in self._sections else []
        self.comments = {_workbook_name(name): name.attributes.get("comment", "") for name in self._names}
        """By name, for the names that belong to the whole workbook."""

    def with_names(self, names: Mapping[str, tuple[str, str]]) -> bytes:
        """Finish the copy and return it. Each name's formula and comment replace any name that is spelled the same."""
        xml, prefix = self._xml, self._prefix
        kept = [xml[name.start : name.end] for name in self._names if _workbook_name(name) not in names]
        added = "".join(
            f'<{prefix}definedName name="{name}" comment="{escape(comment)}">'
            f"{escape(text, quote=False)}</{prefix}definedName>"
            for name, (text, comment) in names.items()
        ).encode("ascii", "xmlcharrefreplace")
        if old := self._sections.get("definedNames"):
            start, end = old.start, old.end
        else:
            start = end = max(self._sections[name].end for name in _BEFORE_THE_NAMES if name in self._sections)
        tag = f"{prefix}definedNames>".encode()
        patched = b"".join([xml[:start], b"<", tag, *kept, added, b"</", tag, xml[end:]])
        self._copy.add(deflate(self._main, patched))
        self._copy.close()
        return self._content.getvalue()


def _copy_part(source: zipfile.ZipFile, name: str, target: Archive) -> None:
    """Compress a part anew, a megabyte at a time, since a long sheet's XML may take gigabytes."""
    with source.open(name) as content:
        target.add_long(name, iter(partial(content.read, 2**20), b""))


def write_copy(source: Path, output: Path, content: bytes, *, force: bool) -> None:
    """Excel refuses a file whose ending is not of its kind, so the copy keeps its source's."""
    if source.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{source} does not end in {', '.join(_SUFFIXES)}. In Excel, save it as an Excel Workbook.")
    if output.suffix.lower() != source.suffix.lower():
        raise InputError(f"{output} must end in {source.suffix}, as {source} does.")
    if output.exists() and output.samefile(source):
        raise InputError(f"{output} is the file being read. Choose another name for the output.")
    if not (output.is_file() and output.read_bytes() == content):
        check_replaceable(output, force=force)
        write_file(output, content)


def _workbook_name(name: _Element) -> str:
    return "" if "localSheetId" in name.attributes else name.attributes.get("name", "").upper()


def _outline(xml: bytes) -> _Element:
    if b"\0" in xml:
        raise ValueError("Text in UTF-16 cannot be patched byte by byte.")
    parser = expat.ParserCreate()
    open_elements = [_Element("", {}, 0)]
    just_closed: list[_Element] = []

    def reach_tag() -> None:
        if just_closed:
            just_closed.pop().end = parser.CurrentByteIndex

    def start(tag: str, attributes: dict[str, str]) -> None:
        reach_tag()
        element = _Element(tag, attributes, parser.CurrentByteIndex)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def end(_: str) -> None:
        reach_tag()
        just_closed.append(open_elements.pop())

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.Parse(xml, True)
    return open_elements[0].children[0]
