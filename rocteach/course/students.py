"""A student in one lesson, and that student's row in a sheet."""

from dataclasses import dataclass, field

from rocteach.course.files import File, Sender
from rocteach.course.notes import Note
from rocteach.course.people import Identity, Person


@dataclass(frozen=True)
class SheetRow:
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


@dataclass
class Acceptance:
    """The doubts that the instructor has settled, for as long as the student's files stay."""

    content: str  # Of the file that is graded. Without one, a digest of those that came.
    doubts: list[str] | None  # Their digests. None stands for those that the next run finds.


@dataclass(eq=False)
class Enrolment:
    """What the record keeps of one student in one lesson."""

    key: str = ""  # The id in nbgrader's gradebook and folders.
    label: str = ""  # Empty for a student whom only nbgrader's own commands have graded.
    identity: Identity = Identity()  # By which a later run knows them again.
    keeps_key: bool = False  # Marks stored in format 1 stay where they are in the gradebook.
    ever_graded: bool = False
    history: list[str] = field(default_factory=list)  # Codes of files that were theirs by evidence.

    doubts: list[Note] = field(default_factory=list)  # Raised once, and kept until accepted.
    acceptance: Acceptance | None = None
    excused: bool = False
    lifted_penalty: float = 0  # nbgrader's own, which comes back if the excuse is taken back.

    reported: float | None = None  # The score in the last marks file.
    uploads: list[float] = field(default_factory=list)  # Every mark ever put in a sheet.
    uploaded: float | None = None  # The last mark given for upload, until it is taken back.


@dataclass(eq=False)
class Student:
    """A person in one lesson, with the file that counts for them."""

    label: str  # The marks file's `student`.
    name: str = ""
    enrolment: Enrolment = field(default_factory=Enrolment)
    person: Person = field(default_factory=Person)
    is_placeholder: bool = False  # The row stands for a partner who could not be found.
    listed: list[SheetRow] = field(default_factory=list)
    senders: list[Sender] = field(default_factory=list)  # The accounts that are this student's.
    sent: list[File] = field(default_factory=list)  # The latest files from them or their group.
    file: File | None = None  # The one that is graded.
    given: list[str] = field(default_factory=list)  # Codes of the files that `--give` made theirs.
    copies: list[File] = field(default_factory=list)  # Those with the same work, itself included.
    rivals: list[File] = field(default_factory=list)  # Different work that may count instead.
    replaced: list[File] = field(default_factory=list)  # Earlier work from the same senders.
    maybe_later: list[File] = field(default_factory=list)  # Those of them whose order is unknown.
    late: bool = False
    notes: list[Note] = field(default_factory=list)
    doubts: list[Note] = field(default_factory=list)

    @property
    def key(self) -> str:
        return self.enrolment.key

    @property
    def file_code(self) -> str:
        """The code of the file that is graded, so it is equal for partners. Empty without one."""
        return self.file.code if self.file else ""

    @property
    def candidates(self) -> list[File]:
        """The file that is graded, and its rivals."""
        return list(dict.fromkeys([self.file, *self.rivals])) if self.file else []

    @property
    def sent_by_own_account(self) -> list[File]:
        """Those of `sent` whose accounts may get the feedback. A former partner's may not."""
        graded = self.file.fingerprint if self.file else None
        return [f for f in self.sent if f.sender in self.senders or f.fingerprint == graded]

    @property
    def folder(self) -> Sender | None:
        """The folder that is named after them, in a download that has one for each student."""
        return next((sender for sender in self.senders if sender.platform == "folder"), None)
