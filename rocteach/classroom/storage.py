"""Files that are either whole or unchanged, and one run at a time."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rocteach.errors import UserError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to, which then takes the place of `path` in one step."""
    draft = path.with_name(f".{path.name}.part")
    with _explaining(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            os.replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)


def write(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def remove(path: Path) -> None:
    with _explaining(path):
        path.unlink(missing_ok=True)


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise UserError(
            f"Cannot write {path}. If it is open in a spreadsheet program, close it. Then run the "
            "command again: nothing is graded twice."
        ) from error


@contextmanager
def only_run(course: Path) -> Iterator[None]:
    """Refuse a second run in this course. SQLite's lock is portable, and dies with its process."""
    path = course / ".rocteach" / "grade.lock"
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise UserError(f"Cannot write to {path.parent}: {error}.") from error
            raise UserError(
                f"Another `rocteach grade` is running in {course}. Wait for it to finish."
            ) from error
        yield
