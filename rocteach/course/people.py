"""A person: one row of the course's roster, with all that is known to be theirs."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rocteach.course.names import names_agree, unpadded


@dataclass(frozen=True)
class Identity:
    """What a sheet, a download or the instructor says of one person. The record stores these."""

    names: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()  # Student numbers, user names and e-mail addresses.
    # Such as `canvas:101`, or `stage1/moodle:101` for one that holds in a single lesson.
    accounts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Join:
    """The instructor's word that two rows of the totals are one person, or are two."""

    labels: tuple[str, str]
    identities: tuple[Identity, Identity]
    same: bool


@dataclass(eq=False)
class Person:
    names: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    accounts: list[str] = field(default_factory=list)
    typed: dict[str, list[str]] = field(default_factory=dict)  # Ids in their own work, by lesson.
    # The sheets and downloads that have them. Two who are both in one of these are two people.
    places: set[str] = field(default_factory=set)
    key: str = ""  # Their id in nbgrader's gradebook.
    label: str = ""  # Their name in the totals.
    absorbed_by: "Person | None" = None  # The row that turned out to be the same person.

    def __str__(self) -> str:
        """Their name and first id, as far as those are known."""
        return " ".join([*self.names[:1], *(f"({text})" for text in self.ids[:1])])

    @property
    def current(self) -> "Person":
        """The row that stands for this person now."""
        return self.absorbed_by.current if self.absorbed_by else self

    @property
    def identity(self) -> Identity:
        return Identity(tuple(self.names), tuple(self.ids), tuple(self.accounts))

    @property
    def typed_ids(self) -> list[str]:
        return [text for ids in self.typed.values() for text in ids]

    @property
    def addresses(self) -> set[str]:
        return {unpadded(text) for text in self.ids if kind_of(text) == "address"}

    def may_be_called(self, names: Iterable[str]) -> bool:
        """Whether one of `names` agrees with one of theirs. With no names on a side, it may."""
        pairs = [(own, other) for other in names if other for own in self.names]
        return not pairs or any(names_agree(own, other) for own, other in pairs)

    def is_known_apart_from(self, other: "Person") -> bool:
        """Whether one sheet, one download or one platform has them as two people."""
        ours, theirs = _lasting(self.accounts), _lasting(other.accounts)
        has_another_account = _platforms(ours) & _platforms(theirs) and not ours & theirs
        return bool(self.places & other.places or has_another_account)

    def learn(self, identity: Identity) -> None:
        self.names = _together(self.names, identity.names)
        self.ids = _together(self.ids, identity.ids)
        self.accounts = _together(self.accounts, identity.accounts)

    def absorb(self, other: "Person") -> None:
        """Make this the one row of both."""
        if other is not self:
            self.learn(other.identity)
            self.places |= other.places
            for lesson, ids in other.typed.items():
                self.typed.setdefault(lesson, []).extend(ids)
            other.absorbed_by = self


def kind_of(text: str) -> str:
    """What sort of id this is: an address, a number or a word."""
    if "@" in text:
        return "address"
    return "number" if unpadded(text).isdigit() else "word"


def _lasting(accounts: list[str]) -> set[str]:
    return {account for account in accounts if "/" not in account.partition(":")[0]}


def _platforms(accounts: set[str]) -> set[str]:
    return {account.partition(":")[0] for account in accounts}


def _together(known: list[str], more: Iterable[str]) -> list[str]:
    return [text for text in dict.fromkeys([*known, *more]) if text]
