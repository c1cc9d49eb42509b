"""What is kept in mind of each file in a download. The notebooks themselves stay on disk."""

from dataclasses import dataclass, field

from rocteach.classroom.download import Kind
from rocteach.classroom.names import digest, fold


@dataclass(frozen=True)
class Sender:
    """Who the download says handed a file in."""

    platform: str  # "moodle", "canvas" or "folder"
    account: str  # the platform's number, or the folder's name
    name: str = ""
    late: bool = field(default=False, compare=False)

    @property
    def identity(self) -> str:
        return f"{self.platform}:{self.account}"

    @property
    def label(self) -> str:
        return "_".join(part for part in (self.name, self.account) if part)


@dataclass(eq=False)
class Paper:
    path: tuple[str, ...]
    kind: Kind
    problem: str = ""  # why it cannot be graded
    content: str = ""  # a digest of the bytes, under which a notebook is stored
    ids: tuple[str, ...] = ()  # as typed in the notebook
    edition: str = ""  # empty unless it can be graded
    attempted: bool = False
    fingerprint: str = ""
    predictions: dict[str, str] = field(default_factory=dict)
    sender: Sender | None = None

    # Its history, in runs of `rocteach grade`.
    source: str = ""
    first_run: int = 0
    last_run: int = 0
    vanished: bool = False  # absent from a download that had most of the files around it
    replaces: tuple[str, ...] = ()  # the codes of the different work that was handed in before
    earlier_ids: tuple[str, ...] = ()  # whom that work was for, if this file cannot say
    given_to: tuple[str, ...] = ()
    given_in_run: int = 0  # 0 unless the instructor has said whose it is

    @property
    def name(self) -> str:
        return "/".join(self.path)

    @property
    def origin(self) -> str:
        """Equal for the files that a later hand-in replaces together."""
        if self.sender:
            return self.sender.identity
        return f"ids:{sorted(map(fold, self.ids))}" if self.ids else f"file:{self.path[-1]}"

    @property
    def code(self) -> str:
        """A short name for the command line, the same in every download."""
        # The letter keeps a spreadsheet from reading 12e45678 as a number.
        return "f" + digest(self.origin, self.content or self.path[-1])[:8]

    @property
    def handed_in(self) -> bool:
        return self.kind in (Kind.NOTEBOOK, Kind.OTHER_LESSON, Kind.OTHER)

    def __str__(self) -> str:
        return f"{self.path[-1]} [{self.code}]" if self.edition else self.path[-1]
