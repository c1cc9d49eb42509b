"""The file that the marking page downloads."""

import glob
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from rocteach.course.grades import Tick
from rocteach.course.names import digest
from rocteach.course.text import decode
from rocteach.errors import UserError
from rocteach.grading.results import Result

FORMAT = 2
LARGEST = 20_000_000  # Bytes.


@dataclass(frozen=True)
class MarkedAnswer:
    grade_id: str
    answer: str  # See `answer_digest`.
    points: float
    labels: list[str]  # Whom to name, should the students no longer be in the class.
    before: dict[str, tuple[float | None, str]]  # The page's mark and comment, by each `handle`.
    mark: float | None
    comment: str
    ticks: tuple[Tick, ...] = ()
    # Format 1 has neither of these.
    file: str = ""  # The code of the file that was marked.
    decided: int | None = None  # The time of the decision that the page showed, or 0.


@dataclass(frozen=True)
class MarksFile:
    format: int
    lesson: str
    page: str  # New for each run of `rocteach mark`.
    marker: str  # New for each browser.
    revision: int  # Grows with every change that the marker makes.
    marks: list[MarkedAnswer]
    name: str = ""  # Under which it was saved.
    newer_download: str = ""  # The name of a later download that lies beside it.


def handle(result: Result) -> str:
    """Stands for a student in the page and the file, without saying who it is."""
    return digest(result.student.key)[:16]


def answer_digest(result: Result, grade_id: str) -> str:
    assert result.submission is not None
    return digest(result.submission.answers[grade_id])[:16]


def read_marks_file(path: Path, lesson: str) -> MarksFile:
    """The file's contents. Raises UserError unless it holds possible marks for `lesson`."""
    try:
        with path.open("rb") as stream:
            file = parse_marks(stream.read(LARGEST + 1), str(path), lesson)
        # A browser saves a second download of stage1-marks.json as stage1-marks (1).json.
        copies = path.parent.glob(f"{glob.escape(path.stem)}*([0-9]*){path.suffix}")
        newest = max([path, *copies], key=lambda copy: copy.stat().st_mtime)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    return replace(file, name=path.name, newer_download="" if newest == path else newest.name)


def parse_marks(data: bytes, name: str, lesson: str | None = None) -> MarksFile:
    """As `read_marks_file`, for the bytes of a file with this name, and any lesson if none."""
    not_ours = f"{name} is not a file downloaded from the marking page"
    if len(data) > LARGEST:
        raise UserError(f"{not_ours}: it is larger than {LARGEST // 10**6} MB.")
    try:
        stored = msgspec.json.decode(decode(data), type=dict)
        if isinstance(stored.get("format"), int) and stored["format"] > FORMAT:
            raise UserError(f"{name} comes from a newer version of rocteach. Upgrade to use it.")
        file = msgspec.convert(stored, MarksFile)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"{not_ours} ({error}). Use its Download button.") from error
    if lesson and file.lesson != lesson:
        raise UserError(f"{name} holds marks for {file.lesson!r}, not for {lesson}.")
    for marked in file.marks:
        if not 0 <= (marked.mark or 0) <= marked.points:
            raise UserError(
                f"{name} gives {' and '.join(marked.labels)} {marked.mark:g} of "
                f"{marked.points:g} points. No mark was entered."
            )
    return replace(file, name=name, newer_download="")
