"""The files of a download, as the record keeps them, and who sent each."""

from dataclasses import dataclass, field
from enum import StrEnum

from rocteach.course.names import digest, fold
from rocteach.course.notes import Note

COLLECTED = "submitted"  # The `File.folder` of a notebook that nbgrader's own commands found there.


class Kind(StrEnum):
    NOTEBOOK = "notebook"  # It is one, or may well have been meant as one.
    OTHER_LESSON = "other lesson"
    OTHER = "other"
    LITTER = "litter"  # Left by a program, not handed in by a student.
    OUTSIDE = "outside"  # Its path cannot be followed, so it is nobody's.
    FOLDER = "folder"


@dataclass(frozen=True)
class Sender:
    """Who the download says handed a file in."""

    platform: str  # A key of `platforms.PLATFORMS`.
    account: str  # The platform's number, or the folder's name.
    name: str = ""
    late: bool = field(default=False, compare=False)

    @property
    def identity(self) -> str:
        return f"{self.platform}:{self.account}"

    @property
    def label(self) -> str:
        return "_".join(part for part in (self.name, self.account) if part)


@dataclass(eq=False)
class File:
    path: tuple[str, ...]  # Within the download.
    kind: Kind
    problem: Note | None = None  # Why it cannot be graded.
    sender: Sender | None = None
    # Its place in the platform's order: an attachment's number, an attempt's time, or its time in
    # the zip. Of one sender's files, a later one has a larger number. 0 where that is not known.
    order: int = 0

    # What reading it showed.
    content: str = ""  # The digest under which its bytes are kept.
    assignment: str = ""  # Its edition, such as stage1-pt. Empty unless it can be graded.
    ids: tuple[str, ...] = ()  # As typed in the notebook.
    attempted: bool = False
    fingerprint: str = ""  # Equal for two files that hold the same work.

    # Its place in its sender's history. Times are counted in runs of `rocteach grade`.
    first_code: str = ""
    folder: str = ""  # The folder that it was read from. Empty for a zip.
    runs: tuple[int, ...] = (0,)  # Those whose download had it.
    sent_again_in: int = 0  # The platform showed these very bytes as a later upload.
    replaced_in: int = 0  # 0 while it is part of its sender's latest hand-in.
    may_be_later: bool = False  # It was replaced, but nothing shows which of the two came first.
    returned_in: int = 0  # It was replaced, and came again in a download that may be newer.
    earlier_ids: tuple[str, ...] = ()  # For a file that does not open: those in the one before.

    # What the sheets have said of it.
    called_late: bool = False
    called_on_time: bool = False

    @property
    def name(self) -> str:
        return "/".join(self.path)

    @property
    def first_run(self) -> int:
        return self.runs[0]

    @property
    def last_run(self) -> int:
        return self.runs[-1]

    @property
    def origin(self) -> str:
        """A text that is equal for the files that one later hand-in replaces together."""
        if self.sender:
            return self.sender.identity
        return f"ids:{sorted(map(fold, self.ids))}" if self.ids else f"file:{self.path[-1]}"

    @property
    def key(self) -> str:
        """A text that is equal for the same file from the same sender, in any download."""
        return digest(self.origin, self.content or self.path[-1])

    @property
    def code(self) -> str:
        """Its name on the command line and in the record. It never changes."""
        # The letter keeps a spreadsheet from reading 12e45678 as a number.
        return self.first_code or f"f{self.key[:8]}"

    @property
    def is_notebook(self) -> bool:
        """Whether it is a notebook of any lesson, or was meant as one."""
        return self.kind in (Kind.NOTEBOOK, Kind.OTHER_LESSON)

    @property
    def handed_in(self) -> bool:
        return self.is_notebook or self.kind == Kind.OTHER

    def came_with(self, other: "File") -> bool:
        """Whether some download had both."""
        return any(run in other.runs for run in self.runs)

    def __str__(self) -> str:
        return f"{self.path[-1]} [{self.code}]" if self.assignment else self.path[-1]
