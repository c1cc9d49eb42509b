"""What an update did, or would do: data for the command and for a page to show."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from textwrap import indent


class Kind(StrEnum):
    ADDED = "added"
    MERGED = "merged"  # The master has changed.
    RELEASED = "released"
    SET_ASIDE = "set aside"
    CONFLICT = "conflict"  # Both changed a cell, and the instructor's stays.
    HELD = "held"  # Something stays as it is, to protect marks or the instructor's files.
    FAILED = "failed"  # The assignment has a fault, and was left as it is.


@dataclass(frozen=True)
class Change:
    assignment: str
    kind: Kind
    text: str  # Plain sentences.
    theirs: str | None = None  # In a conflict, each side's cell. None if that side removed it.
    ours: str | None = None


@dataclass(frozen=True)
class Update:
    changes: list[Change]
    dry_run: bool = False
    copies: Path | None = None  # The folder that holds the files which were replaced.

    @property
    def changes_files(self) -> bool:
        return any(change.kind not in (Kind.HELD, Kind.FAILED) for change in self.changes)

    @property
    def failed(self) -> bool:
        return any(change.kind == Kind.FAILED for change in self.changes)

    def report(self) -> str:
        """All of it as plain text, assignment by assignment."""
        lines = []
        for assignment in dict.fromkeys(change.assignment for change in self.changes):
            lines.append(assignment)
            for change in self.changes:
                if change.assignment == assignment:
                    lines.append(indent(_told(change), "  "))
        if lines:
            lines.append("")
        return "\n".join([*lines, self._closing()])

    def _closing(self) -> str:
        if not self.changes_files:
            return "Nothing was changed." if self.changes else "The course is up to date."
        if self.dry_run:
            return "Nothing was changed. To do the above, run this again without --dry-run."
        done = "The course is updated. Students get a change only when you hand out its release."
        if self.copies:
            return f"{done}\nThe files that were replaced, and this report, are in {self.copies}."
        return done


def _told(change: Change) -> str:
    parts = [change.text]
    for label, cell in (("Yours:", change.theirs), ("Ours:", change.ours)):
        if cell is not None:
            parts += [f"  {label}", indent(cell, "    | ", lambda line: True)]
    return "\n".join(parts)
