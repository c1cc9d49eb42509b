"""All that one lesson says about who is who: its sheet, its files and the instructor's rulings."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from rocteach.course.files import File, Sender
from rocteach.course.record import Lesson
from rocteach.course.students import Listed
from rocteach.platforms import PLATFORMS, Sheet


@dataclass(frozen=True, eq=False)
class Evidence:
    name: str  # The lesson's.
    lesson: Lesson
    sheet: Sheet | None
    in_teams: bool

    @cached_property
    def files(self) -> list[File]:
        """Those that can count: the latest ones, and older ones that the instructor has chosen."""
        rulings = self.lesson.rulings
        return [
            file
            for file in self.lesson.files
            if not file.replaced_in
            or (file.code in rulings and rulings[file.code].run >= file.replaced_in)
        ]

    @cached_property
    def by_sender(self) -> dict[Sender, list[File]]:
        grouped = defaultdict(list)
        for file in self.files:
            if file.sender:
                grouped[file.sender].append(file)
        return grouped

    @cached_property
    def blind(self) -> bool:
        """Whether the platform hides who is who, so that typed ids must not be used or shown."""
        hidden = (PLATFORMS[sender.platform].is_blind(sender) for sender in self.by_sender)
        return any(hidden) or bool(self.sheet and self.sheet.blind)

    @cached_property
    def last_download(self) -> int:
        """The run in which a download was last given."""
        return max((file.last_run for file in self.lesson.files), default=0)

    @property
    def rows(self) -> list[Listed]:
        return self.sheet.students if self.sheet else []

    @property
    def sheet_place(self) -> str:
        return f"sheet of {self.name}"

    @property
    def download_place(self) -> str:
        return f"download of {self.name}"

    def account(self, sender: Sender) -> str:
        """The sender's account, as the roster knows it."""
        platform = PLATFORMS[sender.platform]
        lasts = platform.lasting_accounts and not platform.accounts_are_ids
        if lasts and not platform.is_blind(sender):
            return sender.identity
        return f"{self.name}/{sender.identity}"

    def members(self, sender: Sender) -> list[Listed]:
        """The rows of the group that this sender is. Empty if it is no group."""
        return self.sheet.members(sender) if self.sheet else []

    def rows_of(self, sender: Sender) -> list[Listed]:
        """The rows of a sender, or of its members, on the platform's own sheet."""
        return self.members(sender) or self._rows_by_account.get(sender.identity, [])

    @cached_property
    def _rows_by_account(self) -> dict[str, list[Listed]]:
        grouped = defaultdict(list)
        for row in self.rows:
            if row.sender:
                grouped[row.sender.identity].append(row)
        return grouped

    @cached_property
    def has_statuses(self) -> bool:
        """Whether the sheet says who has handed in, and when."""
        return any(row.has_status for row in self.rows)

    @cached_property
    def id_kinds(self) -> set[bool]:
        """True if the sheet has e-mail addresses, and False if it has other ids."""
        return {"@" in text for row in self.rows for text in row.ids}

    def lists_accounts(self, sender: Sender) -> bool:
        """Whether the sheet says whose each account of this sender's platform is."""
        return self.sheet is not None and self.sheet.platform == sender.platform

    def typed_by(self, sender: Sender) -> list[str]:
        """The ids in a sender's notebooks, or in the last that opened."""
        files = self.by_sender[sender]
        typed = [file.ids for file in files if file.assignment]
        typed = typed or [file.earlier_ids for file in files]
        return list(dict.fromkeys(text for ids in typed for text in ids))
