"""Files that are either whole or unchanged, and one run at a time."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from rocteach.errors import SAFE, UserError

PATIENCE = 600  # Seconds for which a run waits for another to finish.
_SILENT_WAIT = 3


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to, which then takes the place of `path` in one step."""
    draft = path.with_name(f".{path.name}.part")
    with _explaining(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            _allow_change(path)
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)


def write(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def remove(path: Path) -> None:
    with _explaining(path):
        _allow_change(path)
        path.unlink(missing_ok=True)


def prune(folder: Path, top: Path) -> None:
    """Remove `folder` and those above it, short of `top`, as far as they are empty."""
    while top in folder.parents and folder.is_dir() and not any(folder.iterdir()):
        folder.rmdir()
        folder = folder.parent


def _allow_change(path: Path) -> None:
    # nbgrader leaves its files read-only, and Windows will not replace those.
    if path.exists():
        path.chmod(path.stat().st_mode | stat.S_IWUSR)


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = {
            errno.ENOSPC: "The disk is full: make some room.",
            errno.EACCES: "If it is open in a spreadsheet program, close it.",
        }.get(error.errno or errno.EACCES, f"{error.strerror}.")
        raise UserError(f"Cannot write {path}. {advice} {SAFE}") from error


@contextmanager
def only_run(course: Path) -> Iterator[None]:
    """Hold the course's lock, which ends with its process."""
    path = course / ".rocteach" / "grade.lock"
    lock = FileLock(path)
    with _explaining(path):
        path.parent.mkdir(exist_ok=True)
        with suppress(Timeout):
            lock.acquire(min(_SILENT_WAIT, PATIENCE))
        if not lock.is_locked:
            print(f"Waiting for another run in {course} to finish.", file=sys.stderr)
            with suppress(Timeout):
                lock.acquire(PATIENCE)
    if not lock.is_locked:
        raise UserError(
            f"Another `rocteach` command is still running in {course}. "
            "Try again when it has finished."
        )
    try:
        yield
    finally:
        lock.release()
