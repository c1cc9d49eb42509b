"""A student in one lesson, and that student's row in a sheet."""

from dataclasses import dataclass, field

from rocteach.course.files import File, Sender
from rocteach.course.notes import Note
from rocteach.course.people import Person


@dataclass(frozen=True)
class Listed:
    """One student's row in a grade sheet or class list."""

    row: int
    name: str
    ids: tuple[str, ...]  # What the student may type: number, user name, e-mail address.
    sender: Sender | None = None  # How the platform's download names this student.
    group: str = ""
    has_status: bool = False  # Whether the sheet says anything of their hand-in.
    submitted: bool = False
    draft: bool = False
    late: bool = False  # The work that had come, submitted or a draft, came after the deadline.
    overdue: bool = False  # The deadline had passed, and nothing had come.
    unread_status: str = ""  # The status as written, if it is in words that we do not know.


@dataclass(eq=False)
class Student:
    """A person in one lesson, with the file that counts for them."""

    label: str  # The marks file's `student`.
    name: str = ""
    key: str = ""  # The id in nbgrader's gradebook and folders.
    person: Person = field(default_factory=Person)
    is_placeholder: bool = False  # The row stands for a partner who could not be found.
    listed: list[Listed] = field(default_factory=list)
    senders: list[Sender] = field(default_factory=list)  # The accounts that are this student's.
    sent: list[File] = field(default_factory=list)  # The latest files from them or their group.
    file: File | None = None  # The one that is graded.
    team: str = ""  # That file's code, so it is equal for partners.
    rivals: list[File] = field(default_factory=list)  # Different work that may count instead.
    maybe_later: list[File] = field(default_factory=list)  # Replaced, in an order that is unknown.
    late: bool = False
    notes: list[Note] = field(default_factory=list)
    doubts: list[Note] = field(default_factory=list)
