"""A student in one lesson, and that student's row in a sheet."""

from dataclasses import dataclass, field

from rocteach.course.files import File, Sender
from rocteach.course.notes import Note


@dataclass(frozen=True)
class Listed:
    """One student's row in a grade sheet or class list."""

    row: int
    name: str
    ids: tuple[str, ...]  # What the student may type: number, user name, e-mail address.
    sender: Sender | None = None  # How the platform's download names this student.
    group: str = ""
    submitted: bool = False
    draft: bool = False
    late: bool = False  # The work that had come, submitted or a draft, came after the deadline.
    overdue: bool = False  # The deadline had passed, and nothing had come.
    unread_status: str = ""  # The status as written, if it is in words that we do not know.


@dataclass(eq=False)
class Student:
    label: str  # The marks file's `student`.
    identities: list[str]  # By which a later run knows the student again, surest first.
    name: str = ""
    key: str = ""  # The id in nbgrader's gradebook and folders.
    person: str = ""  # Equal in every lesson for one person.
    links: list[str] = field(default_factory=list)  # What joins the lessons: see people.py.
    named_by_folder: bool = False  # Then the label is the folder's name, whatever it was before.
    typed: list[str] = field(default_factory=list)  # The id in the student's own hand-in.
    settled: dict[str, list[str]] = field(default_factory=dict)  # Ids given by a file's ruling.
    listed: list[Listed] = field(default_factory=list)
    senders: list[Sender] = field(default_factory=list)  # The accounts that are this student's.
    sent: list[File] = field(default_factory=list)  # By this student, or by their group.
    file: File | None = None  # The one that is graded.
    rivals: list[File] = field(default_factory=list)  # Different work that may count instead.
    team: str = ""  # Equal for partners who share that file's work.
    late: bool = False
    notes: list[Note] = field(default_factory=list)
    doubts: list[Note] = field(default_factory=list)

    @property
    def is_placeholder(self) -> bool:
        """Whether this row stands for a partner who could not be found on the sheet."""
        return self.identities[0].startswith("partner:")
