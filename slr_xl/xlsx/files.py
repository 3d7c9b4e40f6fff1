"""Writing a file whole or not at all, and knowing when it may be replaced."""

import contextlib
import errno
import io
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import IO, TypeAlias

from slr_xl.errors import Choice, InputError, Question, WriteError
from slr_xl.xlsx.archive import seal_of

Destination: TypeAlias = str | os.PathLike[str] | IO[bytes]
Writing: TypeAlias = Callable[[IO[bytes]], object]
"""Writes a file's content, so that a large one need not be held in memory."""
PARTIAL_SUFFIX = ".slr-partial"
_BUFFER_BYTES = 2**18


def write_file(destination: Destination, content: bytes | Writing, *, durable: bool = False) -> None:
    """Write beside the destination, then rename, so that a failure leaves what was there.

    `durable` waits for the disk first, so that a power cut does too.
    """
    write = content if callable(content) else lambda file: file.write(content)
    if not isinstance(destination, str | os.PathLike):
        write(whole := io.BytesIO())
        destination.write(whole.getvalue())
        return
    path = Path(destination)
    if path.is_symlink():
        path = path.resolve()
    partial = path.parent / f".{os.urandom(6).hex()}{PARTIAL_SUFFIX}"
    try:
        exists = path.exists()
        if exists and not os.access(path, os.W_OK):
            raise PermissionError
        with partial.open("wb", buffering=_BUFFER_BYTES) as file:
            write(file)
            if durable:
                file.flush()
                os.fsync(file)
        if exists:
            shutil.copymode(path, partial)
        partial.replace(path)
    except BaseException as error:
        with contextlib.suppress(OSError, UnicodeError):
            partial.unlink()
        if isinstance(error, UnicodeError):
            raise WriteError(f"Could not write {path}: this system's file names cannot hold those letters.") from error
        if isinstance(error, OSError):
            raise WriteError(f"Could not write {path}: {_why(error, path)}") from error
        raise


def _why(error: OSError, path: Path) -> str:
    if error.errno != errno.ENAMETOOLONG and path.is_dir():
        return "it is a folder. Give the name of a file."
    if isinstance(error, PermissionError):
        return "it is open in Excel, or read-only. Close it, or choose another name."
    if isinstance(error, FileNotFoundError):
        return f"the folder {path.parent} does not exist. Create it, or choose another."
    return f"{error.strerror or error}."


def is_open_elsewhere(path: Path) -> bool:
    """Whether Excel or LibreOffice has its lock file there. Only Windows stops such a file being replaced."""
    return any((path.parent / lock).exists() for lock in (f"~${path.name}", f".~lock.{path.name}#"))


def check_workbook_name(destination: Destination) -> None:
    """Refuses a name that Excel would not open as a workbook. Such a name may well be the user's data file."""
    if isinstance(destination, str | os.PathLike) and Path(destination).suffix.lower() != ".xlsx":
        raise InputError(f"{Path(destination)} is not the name of a workbook. Give a file name that ends in .xlsx.")


def output_path(path: Path, *sources: Path, force: bool = False) -> Path:
    """Where a command may write a workbook, given the name that the user asked for."""
    if not path.suffix and not path.is_dir():
        path = path.with_suffix(".xlsx")
    check_workbook_name(path)
    if path.exists() and any(source.exists() and source.samefile(path) for source in sources):
        raise InputError(f"{path} is the file being read. Choose another name for the output.")
    check_replaceable(path, force=force)
    return path


def check_replaceable(path: Path, *, force: bool = False) -> None:
    """Refuses a workbook that slr_xl did not write, or that someone has edited since."""
    if force or not path.is_file():
        return
    if is_open_elsewhere(path):
        raise WriteError(f"{path} is open in a spreadsheet program. Close it, or choose another name.")
    if seal_of(path) is None:
        cause = f"{path} already exists, and has been edited or was not written by slr-xl. Move it to keep it."
        raise Question(cause, "force", [Choice(True, "replace it")])
