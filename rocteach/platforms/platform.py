"""What every learning platform provides, and the grade sheet that it reads."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rocteach.course.files import File, Sender
from rocteach.course.notes import Note
from rocteach.course.students import SheetRow, Student
from rocteach.platforms.table import Table

# The files under each name in one folder of a download.
Entries = Mapping[str, Sequence[File]]


class Feedback(NamedTuple):
    """One student's feedback, in two forms."""

    student: Student
    html: bytes
    notebook: Callable[[], bytes]  # Made only for a platform that needs it.


@dataclass(frozen=True)
class Sheet:
    """A grade sheet or class list, read for one lesson. Rows and columns count from 0."""

    rules: "Platform"
    table: Table
    students: list[SheetRow]
    column: int  # Where the marks go. Past the last column, if a list has no place for them.
    title: str  # That column's.
    maximum: dict[int, float] = field(default_factory=dict)  # By row. Without one, no scaling.
    decimal_mark: str = "."
    closed: dict[int, Note] = field(default_factory=dict)  # Why a row takes no mark.
    blind: bool = False  # It hides who the students are.

    @property
    def platform(self) -> str:
        """The key of the platform whose accounts its rows have. Empty if they have none."""
        return self.rules.key if self.students[0].sender else ""

    def members(self, sender: Sender) -> list[SheetRow]:
        """The rows of the group that this sender is. Empty if it is no group of this sheet's."""
        return self.rules.members(self, sender) if sender.platform == self.platform else []


class Platform(ABC):
    key: str  # Stored in every `Sender`, so it never changes.
    name: str  # As the instructor is told it.
    # What to do with the filled sheet, and with the feedback zip, step by step, in Markdown.
    sheet_steps: tuple[str, ...]
    feedback_steps: tuple[str, ...]
    lasting_accounts = False  # An account is the same in every assignment.
    accounts_are_ids = False  # An account is the student's own id.
    names_people = False  # A sender's name is that person's, or a group's that the sheet lists.
    order_in_names = False  # A file's name says which of two is the later.
    lists_attempts = False  # A download holds every attempt, not only the last.
    takes_uploads = True  # The filled sheet goes back into the platform.
    takes_feedback_zip = True
    names_late_work = False  # A late file's name says so.
    takes_extra_credit = True  # A mark may exceed the maximum.
    blank_erases = True  # An empty cell in the upload removes the mark.

    def sender(self, name: str) -> Sender | None:
        """Who sent a file or folder, if only this platform could have given it this name."""
        return None

    def senders(
        self, entries: Entries, assignments: Collection[str], sheet: Sheet | None
    ) -> dict[str, Sender]:
        """Who sent each entry of a folder, if the names together look like this platform's."""
        return {}

    def order(self, file: File) -> int:
        """A number that is larger for a sender's later files, or 0 if that cannot be told."""
        return file.order

    def is_receipt(self, file: File) -> bool:
        """Whether the platform itself put this file in the download."""
        return False

    def is_blind(self, sender: Sender) -> bool:
        """Whether the platform is hiding who this is."""
        return False

    def is_default_group(self, sender: Sender) -> bool:
        """Whether this sender stands for everybody who has joined no group."""
        return False

    @abstractmethod
    def read_sheet(self, table: Table, lesson: str, column: str | None) -> Sheet | None:
        """The sheet, or None if this platform did not write it."""

    def is_unmarked(self, cell: str) -> bool:
        """Whether a cell in the lesson's column holds no mark."""
        return cell in ("", "-", "N/A")

    def members(self, sheet: Sheet, sender: Sender) -> list[SheetRow]:
        """See `Sheet.members`."""
        return []

    @abstractmethod
    def upload(self, sheet: Sheet, cells: Mapping[int, str]) -> bytes:
        """The file that puts these cells, by row, in the lesson's column, and does nothing else."""

    def advice(self, sheet: Sheet, changed: int) -> list[Note]:
        """What the instructor must know to upload that file, which changes so many marks."""
        return []

    def addresses(self, student: Student, sheet: Sheet | None) -> list[Sender]:
        """The accounts on this platform under which a feedback zip can reach the student."""
        return []

    def may_be_group(self, sender: Sender, sheet: Sheet | None) -> bool:
        """Whether feedback for this account may also reach partners who sent nothing."""
        return False

    def feedback_file(self, sender: Sender, page: Feedback, lesson: str) -> tuple[str, bytes]:
        """The name and content of the zip's entry that takes the page to one of `addresses`."""
        raise NotImplementedError


def has_notebook(files: Sequence[File]) -> bool:
    return any(file.is_notebook for file in files)
