"""The record as format 2 stored it, as far as it is needed to make today's."""

import csv
import io
from dataclasses import dataclass, field

from rocteach.course.files import File
from rocteach.course.folder import Course
from rocteach.course.grades import Tick
from rocteach.course.students import Acceptance
from rocteach.course.text import decode


@dataclass(eq=False)
class OldFile(File):
    source: str = ""
    first_run: int = 0
    last_run: int = 0
    vanished: bool = False  # A later download lacked it, which was a review.
    replaces: tuple[str, ...] = ()  # The codes of the work that it replaced, which was not kept.
    given_to: tuple[str, ...] = ()
    given_in_run: int = 0


@dataclass
class OldDecision:
    """One student's copy of a mark (points and extra credit) or of a comment."""

    cell: str
    value: tuple[float | None, float | None] | str
    content: str = ""  # The file that the instructor was looking at.
    answer: str = ""
    out_of: float = 0


@dataclass
class OldSnapshot:
    """The work that the gradebook holds for a student."""

    student: str
    assignment: str
    content: str
    answers: dict[str, str]
    points: dict[str, float]
    code: str = ""


@dataclass(eq=False)
class OldEnrolment:
    """One student in one lesson."""

    key: str
    label: str = ""
    person: str = ""
    identities: list[str] = field(default_factory=list)  # Such as moodle:101 and id:0071.
    keeps_key: bool = False
    ever_graded: bool = False
    shown: OldSnapshot | None = None
    decisions: list[OldDecision] = field(default_factory=list)
    acceptance: Acceptance | None = None
    excused: bool = False
    penalties: list[float] = field(default_factory=list)
    reported: float | None = None
    uploads: list[float] = field(default_factory=list)
    uploaded: float | None = None


@dataclass
class OldLesson:
    runs: int = 0
    files: list[OldFile] = field(default_factory=list)
    sheet: str | None = None
    column: str | None = None
    late_penalty: float = 0
    entries: list[OldEnrolment] = field(default_factory=list)
    ticks: dict[str, tuple[Tick, ...]] = field(default_factory=dict)


@dataclass
class OldRecord:
    lessons: dict[str, OldLesson] = field(default_factory=dict)


def marks_file(course: Course, lesson: str) -> dict[str, dict[str, str]]:
    """The rows of the lesson's last marks file, by student. Only it says who was under review."""
    path = course.root / "marks" / f"{lesson}.csv"
    text = decode(path.read_bytes()) if path.exists() else ""
    return {row.get("student", ""): row for row in csv.DictReader(io.StringIO(text))}
