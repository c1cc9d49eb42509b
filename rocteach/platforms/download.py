"""Every file of a download, one at a time. Nothing is unpacked under its own name."""

import calendar
import os
import re
import shutil
import stat
import struct
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from rocteach.course.files import File, Kind
from rocteach.course.notes import note
from rocteach.course.text import decode
from rocteach.errors import UserError

MB = 10**6
MAX_NOTEBOOK = 50 * MB
MAX_UNPACKED = 5000 * MB
MAX_FILES = 100_000
MAX_INNER_UNPACKED = 500 * MB
MAX_INNER_FILES = 10_000
MAX_ZIP_DEPTH = 3
MAX_FOLDER_DEPTH = 50

_LITTER = re.compile(
    r"__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|\._.*"
    r"|\.(ipynb_checkpoints|virtual_documents|DS_Store|git|venv|config)"
)
_NOTEBOOK_NAME = re.compile(r"\.ipynb|\.py$", re.IGNORECASE)
_OUTSIDE = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
_DAMAGE = (OSError, EOFError, ValueError, NotImplementedError, zipfile.BadZipFile, zlib.error)
_BEFORE_JSON = b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"  # Byte order marks and blanks.
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1  # Flags of a zip entry.
_UNICODE_PATH = 0x7075  # The extra field in which some programs put an entry's real name.

Found = tuple[File, bytes]


@dataclass(frozen=True)
class _Member:
    """A file that has yet to be opened."""

    path: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]
    time: int = 0  # As its zip has it, in seconds.


@dataclass
class _Allowance:
    """What may still be unpacked."""

    size: int
    files: int


def files(source: Path, skip: Path) -> Iterator[Found]:
    """Each file of a folder, zip or single file, with its bytes if it may be a notebook.

    The folder `skip` is left out.
    """
    allowance, name = _Allowance(MAX_UNPACKED, MAX_FILES), _text(source.name)
    try:
        if source.is_dir():
            yield from _read_all(_folder_members(source, skip), allowance, depth=0)
        elif _is_zip(source):
            with zipfile.ZipFile(source) as archive:
                yield from _read_all(_zip_members(archive, (name,)), allowance, depth=1)
        else:
            member = _Member((name,), source.stat().st_size, partial(_open, source))
            yield from _read(member, allowance, depth=0)
    except OSError as error:
        raise UserError(f"Cannot read {source}: {error.strerror}.") from error
    except _DAMAGE as error:
        raise UserError(f"{source} is a damaged zip ({error}). Download it again.") from error


def without_litter(path: tuple[str, ...]) -> tuple[str, ...]:
    """The part of `path` above anything that a program left there."""
    first = next((i for i, part in enumerate(path) if _LITTER.fullmatch(part)), len(path))
    return path[:first]


def _refused(path: tuple[str, ...], code: str, **values: object) -> File:
    """A file that may have been the notebook, and is not read."""
    return File(path, Kind.NOTEBOOK, note(code, **values))


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _is_zip(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(2) == b"PK"


def _text(name: str | bytes) -> str:
    """A file's name, with its accents composed: a Mac stores them apart."""
    return unicodedata.normalize("NFC", decode(os.fsencode(name), legacy="cp850"))


def _name_in_zip(entry: zipfile.ZipInfo) -> bytes:
    """An entry's name as stored. `entry.filename` varies with Python, and garbles a Mac's names."""
    name = entry.orig_filename.encode("utf-8" if entry.flag_bits & _UTF8_NAME else "cp437")
    extra = entry.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        # The checksum shows that the entry has not been renamed since.
        if kind == _UNICODE_PATH and field[:5] == struct.pack("<BL", 1, zlib.crc32(name)):
            return field[5:] or name
    return name


def _time(entry: zipfile.ZipInfo) -> int:
    """When the entry's file was written, or 0 if the program that zipped it did not say."""
    year, month, *_ = entry.date_time
    return calendar.timegm(entry.date_time) if year > 1980 and 1 <= month <= 12 else 0


def _folder_members(
    folder: Path, skip: Path, above: tuple[str, ...] = ()
) -> Iterator[_Member | File]:
    for child in sorted(folder.iterdir()):
        path = (*above, _text(child.name))
        try:
            status = child.lstat()
            if stat.S_ISREG(status.st_mode):
                yield _Member(path, status.st_size, partial(_open, child))
            elif not stat.S_ISDIR(status.st_mode):
                yield _refused(path, "file_link")
            elif not child.samefile(skip):
                yield File(path, Kind.FOLDER)
                yield from _folder_members(child, skip, path)
        except OSError as error:
            yield _refused(path, "file_damaged", cause=error.strerror)


def _zip_members(archive: zipfile.ZipFile, above: tuple[str, ...]) -> Iterator[_Member | File]:
    for entry in archive.infolist():
        name = _text(_name_in_zip(entry).partition(b"\0")[0]).replace("\\", "/")
        path = (*above, *(part for part in name.split("/") if part not in ("", ".")))
        if _OUTSIDE.search(name):
            yield File((*above, name), Kind.OUTSIDE, note("file_outside"))
        elif len(path) > MAX_FOLDER_DEPTH:
            yield File((*above, name), Kind.OUTSIDE, note("file_too_deep", limit=MAX_FOLDER_DEPTH))
        elif name.endswith("/"):
            yield File(path, Kind.FOLDER)
        elif stat.S_ISLNK(entry.external_attr >> 16):
            yield _refused(path, "file_link")
        elif entry.flag_bits & _ENCRYPTED:
            yield _refused(path, "file_password")
        elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # With the other methods, zipfile unpacks without bound however little is asked for.
            yield _refused(path, "file_compression")
        else:
            yield _Member(path, entry.file_size, partial(archive.open, entry), _time(entry))


def _read_all(
    members: Iterator[_Member | File], allowance: _Allowance, depth: int
) -> Iterator[Found]:
    readable = []
    for count, member in enumerate(members):
        if count == MAX_FILES:
            raise UserError(f"The download holds over {MAX_FILES:,} files. Grade it in parts.")
        if without_litter(member.path) != member.path:
            if isinstance(member, _Member) or member.kind != Kind.FOLDER:
                yield File(member.path, Kind.LITTER, note("file_litter")), b""
        elif isinstance(member, File):
            yield member, b""
        else:
            readable.append(member)
    too_large = _first_size_past(MAX_UNPACKED, [member.size for member in readable])
    for member in readable:
        fits = not too_large <= member.size <= MAX_NOTEBOOK
        for file, data in _read(member, allowance, depth) if fits else [_past_the_total(member)]:
            # The outermost time is set last. Those in a student's own zip are by their own clock.
            file.order = member.time
            yield file, data


def _first_size_past(limit: int, sizes: list[int]) -> int:
    """Where the total passes `limit`, counting the smallest first: the largest must give way."""
    for size in sorted(size for size in sizes if size <= MAX_NOTEBOOK):
        limit -= size
        if limit < 0:
            return size
    return MAX_NOTEBOOK + 1


def _past_the_total(member: _Member) -> Found:
    return _refused(member.path, "download_too_large", megabytes=MAX_UNPACKED // MB), b""


def _read(member: _Member, allowance: _Allowance, depth: int) -> Iterator[Found]:
    path = member.path
    try:
        with member.open() as stream:
            head = stream.read(1024)
            if head.startswith(b"PK\x03\x04"):
                yield from _read_zip(member, stream, allowance, depth + 1)
            elif not (
                head.lstrip(_BEFORE_JSON).startswith(b"{") or _NOTEBOOK_NAME.search(path[-1])
            ):
                yield File(path, Kind.OTHER, note("file_other")), b""
            elif member.size > MAX_NOTEBOOK:
                yield _refused(path, "file_too_large", megabytes=MAX_NOTEBOOK // MB), b""
            elif member.size > allowance.size:
                yield _past_the_total(member)
            else:
                allowance.size -= member.size
                yield File(path, Kind.NOTEBOOK), head + stream.read(MAX_NOTEBOOK)
    except _DAMAGE as error:
        yield _refused(path, "file_damaged", cause=str(error)), b""


def _read_zip(
    member: _Member, stream: IO[bytes], allowance: _Allowance, depth: int
) -> Iterator[Found]:
    limits = {"megabytes": MAX_INNER_UNPACKED // MB, "files": MAX_INNER_FILES}
    past_limit = _refused(member.path, "zip_too_large", **limits, depth=MAX_ZIP_DEPTH), b""
    if depth > MAX_ZIP_DEPTH or member.size > MAX_INNER_UNPACKED:
        yield past_limit
        return
    with tempfile.TemporaryFile() as copy:  # Seeking within a compressed entry is slow.
        stream.seek(0)
        shutil.copyfileobj(stream, copy)
        with zipfile.ZipFile(copy) as archive:
            names, size = archive.namelist(), sum(entry.file_size for entry in archive.infolist())
            if {"[Content_Types].xml", "mimetype"} & set(names):
                yield File(member.path, Kind.OTHER, note("file_office")), b""
            elif size > MAX_INNER_UNPACKED or len(names) > min(MAX_INNER_FILES, allowance.files):
                yield past_limit
            elif size > allowance.size:
                yield _past_the_total(member)
            else:
                allowance.files -= len(names)
                yield from _read_all(_zip_members(archive, member.path), allowance, depth)
