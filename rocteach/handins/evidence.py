"""All that one lesson says about who is who: its sheet, its files and the instructor's rulings."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from rocteach.course.files import COLLECTED, File, Sender
from rocteach.course.names import names_agree
from rocteach.course.people import Identity
from rocteach.course.record import LessonRecord, Ruling
from rocteach.course.students import SheetRow, Student
from rocteach.platforms import PLATFORMS, Sheet


@dataclass(frozen=True, eq=False)
class Evidence:
    name: str  # The lesson's.
    record: LessonRecord
    sheet: Sheet | None
    in_teams: bool

    @property
    def rulings(self) -> dict[str, Ruling]:
        return self.record.rulings

    @cached_property
    def files(self) -> list[File]:
        """Those that can count: the latest ones, and older ones that the instructor has chosen."""
        rulings = self.rulings
        return [
            file
            for file in self.record.files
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
    def replaced(self) -> dict[str, list[File]]:
        """The notebooks that later ones have replaced, by `File.origin`."""
        grouped = defaultdict(list)
        for file in self.record.files:
            if file.replaced_in and file.assignment:
                grouped[file.origin].append(file)
        return grouped

    @cached_property
    def blind(self) -> bool:
        """Whether the platform hides who is who, so that typed ids must not be used or shown."""
        senders = [s for s in self.by_sender if not PLATFORMS[s.platform].accounts_are_ids]
        hides_all = senders and all(PLATFORMS[s.platform].is_blind(s) for s in senders)
        return bool(hides_all or (self.sheet and self.sheet.blind))

    @cached_property
    def last_download(self) -> int:
        """The run in which a download was last given."""
        return max((f.last_run for f in self.record.files if f.folder != COLLECTED), default=0)

    @property
    def rows(self) -> list[SheetRow]:
        return self.sheet.students if self.sheet else []

    @property
    def sheet_place(self) -> str:
        return f"sheet of {self.name}"

    def place_of(self, sender: Sender) -> str:
        """The same for all of one platform's accounts in this lesson: each is another person."""
        return f"{sender.platform} in {self.name}"

    def last_ruling(self, student: Student) -> int:
        """The run in which the student was last given a file, or 0."""
        return self.rulings[student.given[-1]].run if student.given else 0

    def account(self, sender: Sender) -> str:
        """The sender's account, as the roster knows it."""
        platform = PLATFORMS[sender.platform]
        lasts = platform.lasting_accounts and not platform.accounts_are_ids
        if lasts and not platform.is_blind(sender):
            return sender.identity
        return f"{self.name}/{sender.identity}"

    def identity_on(self, rows: list[SheetRow]) -> Identity:
        """What one student's rows of the sheet say of them."""
        return Identity(
            tuple(row.name for row in rows if row.name),
            tuple(text for row in rows for text in row.ids),
            tuple(self.account(row.sender) for row in rows if row.sender),
        )

    def members(self, sender: Sender) -> list[SheetRow]:
        """The rows of the group that this sender is. Empty if it is no group."""
        return self.sheet.members(sender) if self.sheet else []

    def rows_of(self, sender: Sender) -> list[SheetRow]:
        """The rows of a sender, or of its members, on the platform's own sheet."""
        return self.members(sender) or self._rows_by_account.get(sender.identity, [])

    @cached_property
    def _rows_by_account(self) -> dict[str, list[SheetRow]]:
        grouped = defaultdict(list)
        for row in self.rows:
            if row.sender:
                grouped[row.sender.identity].append(row)
        return grouped

    @cached_property
    def has_statuses(self) -> bool:
        """Whether the sheet says who has handed in, and when."""
        return any(row.has_status for row in self.rows)

    def lists_ids_like(self, text: str) -> bool:
        """Whether the sheet has e-mail addresses, if `text` is one, or else other ids."""
        return any(("@" in known) == ("@" in text) for row in self.rows for known in row.ids)

    def lists_accounts(self, sender: Sender) -> bool:
        """Whether the sheet says whose each account of this sender's platform is."""
        return self.sheet is not None and self.sheet.platform == sender.platform

    def other_names(self, sender: Sender) -> list[str]:
        """The sheet's names for this sender's account that are not the sender's."""
        platform = PLATFORMS[sender.platform]
        if not platform.names_people or platform.is_blind(sender) or self.members(sender):
            return []
        return [row.name for row in self.rows_of(sender) if not names_agree(row.name, sender.name)]

    def is_known_only_by_name(self, sender: Sender) -> bool:
        """Whether only a name and a typed id can say who a platform's sender is."""
        is_known_by_id = PLATFORMS[sender.platform].accounts_are_ids or self.lists_accounts(sender)
        return not (is_known_by_id or self.blind)

    def given_to(self, sender: Sender) -> list[Identity] | None:
        """Those to whom the instructor gave a sender's notebooks. None if one is not given."""
        codes = [file.code for file in self.by_sender[sender] if file.assignment]
        if not (codes and set(codes) <= self.rulings.keys()):
            return None
        return list(dict.fromkeys(one for code in codes for one in self.rulings[code].people))

    def typed_by(self, sender: Sender) -> list[str]:
        """The ids in a sender's notebooks, or in the last that opened."""
        files = self.by_sender[sender]
        typed = [file.ids for file in files if file.assignment]
        typed = typed or [file.earlier_ids for file in files]
        return list(dict.fromkeys(text for ids in typed for text in ids))
