"""Every file of a download, one at a time. Nothing is unpacked under its own name."""

import os
import re
import shutil
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import IO

from bs4 import UnicodeDammit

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
_OUTSIDE = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
_DAMAGE = (OSError, EOFError, ValueError, NotImplementedError, zipfile.BadZipFile, zlib.error)
_BEFORE_JSON = b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"  # byte order marks and blanks
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1  # flags of a zip entry


class Kind(StrEnum):
    NOTEBOOK = "notebook"  # is one, or may well have been meant as one
    OTHER_LESSON = "other lesson"
    OTHER = "other"
    LITTER = "litter"  # left by a program, not handed in by a student
    OUTSIDE = "outside"  # its path cannot be followed, so it is nobody's
    FOLDER = "folder"


class ZipName(str):
    """A part of a path that is a zip file, not a folder."""


@dataclass(frozen=True)
class File:
    path: tuple[str, ...]
    kind: Kind
    problem: str = ""
    data: bytes = b""


@dataclass(frozen=True)
class _Member:
    path: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]


@dataclass
class _Allowance:
    """What may still be unpacked."""

    size: int
    files: int


def files(source: Path, skip: Path) -> Iterator[File]:
    """The files in a folder or zip, or a single file. The folder `skip` is left out."""
    allowance = _Allowance(MAX_UNPACKED, MAX_FILES)
    try:
        if source.is_dir():
            yield from _read_all(_folder_members(source, skip), allowance, depth=0)
        elif _is_zip(source):
            with zipfile.ZipFile(source) as archive:
                members = _zip_members(archive, (ZipName(_text(source.name)),))
                yield from _read_all(members, allowance, depth=1)
        else:
            member = _Member((_text(source.name),), source.stat().st_size, partial(_open, source))
            yield from _read(member, allowance, depth=0)
    except OSError as error:
        raise UserError(f"Cannot read {source}: {error.strerror}.") from error
    except _DAMAGE as error:
        raise UserError(f"{source} is a damaged zip ({error}). Download it again.") from error


def without_litter(path: tuple[str, ...]) -> tuple[str, ...]:
    """The part of `path` above anything that a program left there."""
    first = next((i for i, part in enumerate(path) if _LITTER.fullmatch(part)), len(path))
    return path[:first]


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _is_zip(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(2) == b"PK"


def _text(name: str | bytes) -> str:
    """A file's name, with its accents composed: a Mac stores them apart."""
    decoded = UnicodeDammit(os.fsencode(name), ["utf-8", "cp850"]).unicode_markup
    return unicodedata.normalize("NFC", decoded or "")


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
                yield File(path, Kind.NOTEBOOK, "it is a link, or not an ordinary file")
            elif not child.samefile(skip):
                yield File(path, Kind.FOLDER)
                yield from _folder_members(child, skip, path)
        except OSError as error:
            yield File(path, Kind.NOTEBOOK, f"it cannot be read ({error.strerror})")


def _zip_members(archive: zipfile.ZipFile, above: tuple[str, ...]) -> Iterator[_Member | File]:
    for entry in archive.infolist():
        # zipfile reads an unflagged name as cp437, but a Mac writes UTF-8 without the flag.
        raw = entry.filename.encode("utf-8" if entry.flag_bits & _UTF8_NAME else "cp437", "replace")
        name = _text(raw).replace("\\", "/")
        path = (*above, *(part for part in name.split("/") if part not in ("", ".")))
        if _OUTSIDE.search(name):
            yield File((*above, name), Kind.OUTSIDE, "its path points outside the download")
        elif len(path) > MAX_FOLDER_DEPTH:
            yield File((*above, name), Kind.OUTSIDE, f"it is over {MAX_FOLDER_DEPTH} folders deep")
        elif name.endswith("/"):
            yield File(path, Kind.FOLDER)
        elif stat.S_ISLNK(entry.external_attr >> 16):
            yield File(path, Kind.NOTEBOOK, "it is a link, or not an ordinary file")
        elif entry.flag_bits & _ENCRYPTED:
            yield File(path, Kind.NOTEBOOK, "it is locked with a password")
        elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # With the other methods, zipfile unpacks without bound however little is asked for.
            yield File(path, Kind.NOTEBOOK, "its compression is not the usual one (deflate)")
        else:
            yield _Member(path, entry.file_size, partial(archive.open, entry))


def _read_all(
    members: Iterator[_Member | File], allowance: _Allowance, depth: int
) -> Iterator[File]:
    readable = []
    for count, member in enumerate(members):
        if count == MAX_FILES:
            raise UserError(f"The download holds over {MAX_FILES:,} files. Grade it in parts.")
        if without_litter(member.path) != member.path:
            if isinstance(member, _Member) or member.kind != Kind.FOLDER:
                yield File(member.path, Kind.LITTER, "it is a checkpoint or a system file")
        elif isinstance(member, File):
            yield member
        else:
            readable.append(member)
    too_large = _first_size_past(MAX_UNPACKED, [member.size for member in readable])
    for member in readable:
        if too_large <= member.size <= MAX_NOTEBOOK:
            yield File(member.path, Kind.NOTEBOOK, _past_the_total())
        else:
            yield from _read(member, allowance, depth)


def _first_size_past(limit: int, sizes: list[int]) -> int:
    """Where the total passes `limit`, counting the smallest first: the largest must give way."""
    for size in sorted(size for size in sizes if size <= MAX_NOTEBOOK):
        limit -= size
        if limit < 0:
            return size
    return MAX_NOTEBOOK + 1


def _past_the_total() -> str:
    return f"it takes the download past the limit of {MAX_UNPACKED // MB:,} MB unpacked"


def _read(member: _Member, allowance: _Allowance, depth: int) -> Iterator[File]:
    try:
        with member.open() as stream:
            head = stream.read(1024)
            if head.startswith(b"PK\x03\x04"):
                yield from _read_zip(member, stream, allowance, depth + 1)
            elif not (
                head.lstrip(_BEFORE_JSON).startswith(b"{") or ".ipynb" in member.path[-1].lower()
            ):
                yield File(member.path, Kind.OTHER, "it is not a notebook")
            elif member.size > MAX_NOTEBOOK:
                limit = f"it is over the limit of {MAX_NOTEBOOK // MB} MB for a notebook"
                yield File(member.path, Kind.NOTEBOOK, limit)
            elif member.size > allowance.size:
                yield File(member.path, Kind.NOTEBOOK, _past_the_total())
            else:
                allowance.size -= member.size
                yield File(member.path, Kind.NOTEBOOK, data=head + stream.read(MAX_NOTEBOOK))
    except _DAMAGE as error:
        yield File(member.path, Kind.NOTEBOOK, f"it is damaged or cannot be read ({error})")


def _read_zip(
    member: _Member, stream: IO[bytes], allowance: _Allowance, depth: int
) -> Iterator[File]:
    refused = partial(File, member.path, Kind.NOTEBOOK)
    past_limit = (
        f"it is past the limit for a zip within the download: {MAX_INNER_UNPACKED // MB} MB "
        f"unpacked, {MAX_INNER_FILES:,} files, {MAX_ZIP_DEPTH} zips deep"
    )
    if depth > MAX_ZIP_DEPTH or member.size > MAX_INNER_UNPACKED:
        yield refused(past_limit)
        return
    with tempfile.TemporaryFile() as copy:  # seeking within a compressed entry is slow
        stream.seek(0)
        shutil.copyfileobj(stream, copy)
        with zipfile.ZipFile(copy) as archive:
            names, size = archive.namelist(), sum(entry.file_size for entry in archive.infolist())
            if {"[Content_Types].xml", "mimetype"} & set(names):
                yield File(member.path, Kind.OTHER, "it is an office document, not a notebook")
            elif size > MAX_INNER_UNPACKED or len(names) > min(MAX_INNER_FILES, allowance.files):
                yield refused(past_limit)
            elif size > allowance.size:
                yield refused(_past_the_total())
            else:
                allowance.files -= len(names)
                above = (*member.path[:-1], ZipName(member.path[-1]))
                yield from _read_all(_zip_members(archive, above), allowance, depth)
