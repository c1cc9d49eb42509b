"""The record: what came in, and what the instructor decided, in .rocteach/record.json.

The notebooks and sheets that it names are kept beside it, each under the digest of its bytes.
"""

import hashlib
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from rocteach.course import storage
from rocteach.course.files import File
from rocteach.course.grades import ManualGrade, PageMark
from rocteach.course.people import Identity, Join
from rocteach.course.students import Enrolment
from rocteach.errors import UserError

FORMAT = 3


@dataclass(frozen=True)
class Ruling:
    """The instructor's word, from `--give`, on whose work a file is."""

    people: tuple[Identity, ...]
    run: int


@dataclass
class LessonRecord:
    runs: int = 0
    files: list[File] = field(default_factory=list)  # Replaced ones too.
    sheet: str | None = None
    column: str | None = None
    # For each sheet ever given, the codes of the files that had come when it was made.
    sheet_files: dict[str, list[str]] = field(default_factory=dict)
    late_penalty: float = 0  # Per cent.
    rulings: dict[str, Ruling] = field(default_factory=dict)  # By the file's code.
    manual_grades: dict[str, dict[str, ManualGrade]] = field(default_factory=dict)  # By file, cell.
    page_marks: dict[str, PageMark] = field(default_factory=dict)  # By marker and answer.
    enrolments: list[Enrolment] = field(default_factory=list)

    # When writing the gradebook was last begun, and last finished. See grading/gradebook.py.
    begun: int = 0
    finished: int = 0
    # If the record was once lost: what the gradebook had for each key, until that has come back.
    before_loss: dict[str, str] = field(default_factory=dict)
    totalled: str = ""  # A digest of the marks that totals.csv was made from.

    @property
    def current_files(self) -> list[File]:
        """The files of each sender's latest hand-in."""
        return [file for file in self.files if not file.replaced_in]


@dataclass
class Record:
    format: int = FORMAT
    lessons: dict[str, LessonRecord] = field(default_factory=dict)  # In the order first graded.
    joins: list[Join] = field(default_factory=list)
    clock: int = 0

    def now(self) -> int:
        """The time in milliseconds. It is later at every call, even if the clock is put back."""
        self.clock = max(self.clock + 1, time.time_ns() // 10**6)
        return self.clock


def content_of(data: bytes) -> str:
    """The digest under which a file is kept."""
    return hashlib.sha256(data).hexdigest()


class Store:
    """The record of one course, and the files kept with it. See `migration.open_store`."""

    def __init__(self, root: Path, record: Record | None = None) -> None:
        self.folder = root / ".rocteach"
        self.path = self.folder / "record.json"
        self.record = record or read_record(root, Record) or Record()

    def lesson(self, name: str) -> LessonRecord:
        return self.record.lessons.setdefault(name, LessonRecord())

    def save(self) -> None:
        storage.write(self.path, msgspec.json.encode(self.record))

    def keep(self, data: bytes) -> str:
        """Store a file, so that a later run can do without the download. Returns its digest."""
        content = content_of(data)
        if not self.has(content):
            storage.write(self.folder / "files" / content, data)
        return content

    def has(self, content: str) -> bool:
        return (self.folder / "files" / content).is_file()

    def kept(self, content: str) -> bytes:
        return (self.folder / "files" / content).read_bytes()

    def discard_unused(self) -> None:
        """Delete the kept files that the record no longer names. Call it after saving."""
        used: set[str | None] = set()
        for lesson in self.record.lessons.values():
            used.add(lesson.sheet)
            used.update(file.content for file in lesson.files)
            for grades in lesson.manual_grades.values():
                used.update(grade.content for grade in grades.values())
        for path in self.folder.glob("files/*"):
            if path.name not in used:
                storage.remove(path)


@dataclass
class _Versioned:
    format: int


@dataclass
class _AnyFormat:
    """What the records of all formats from 2 on have in common."""

    lessons: dict[str, dict[str, msgspec.Raw]]


def stored_format(root: Path) -> int | None:
    """The format of the course's record, or None if it has none."""
    folder = root / ".rocteach"
    if not (stored := read_record(root, _Versioned)):
        return 1 if (folder / "classes").exists() or (folder / "answers").exists() else None
    if stored.format > FORMAT:
        raise UserError(
            f"{folder / 'record.json'} was written by a newer version of rocteach. "
            "Upgrade to use it."
        )
    return int(stored.format)


def lessons_with_hand_ins(root: Path) -> set[str]:
    """The lessons for which a download has been taken in, in a record of any format."""
    if stored_format(root) in (None, 1):
        return {path.parent.name for path in root.glob(".rocteach/classes/*/class.json")}
    lessons = read_record(root, _AnyFormat).lessons.items()
    return {name for name, lesson in lessons if msgspec.json.decode(lesson["files"])}


def read_record(root: Path, as_type: type) -> Any:
    """The course's record.json as this type, or None if there is no such file."""
    path = root / ".rocteach" / "record.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=as_type) if path.exists() else None
    except msgspec.DecodeError as error:
        raise UserError(
            f"{path} is damaged ({error}). Restore it from a backup. If you delete it, the marks "
            "in the gradebook come back as you grade each download again, but reviews must be "
            "settled again."
        ) from error
