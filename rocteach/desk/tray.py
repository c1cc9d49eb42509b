"""The files that have been dropped on the desk. They wait on the disk, and change nothing yet."""

import re
import shutil
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from rocteach import platforms
from rocteach.course.names import digest
from rocteach.errors import UserError
from rocteach.grading import marks_file
from rocteach.platforms.download import MAX_NOTEBOOK, MAX_UNPACKED


class Role(StrEnum):
    DOWNLOAD = "download"
    SHEET = "sheet"
    MARKS = "marks"


# By the name's ending: what a file is taken for, and the most bytes that it may have.
_KINDS = {
    ".zip": (Role.DOWNLOAD, MAX_UNPACKED),
    ".ipynb": (Role.DOWNLOAD, MAX_NOTEBOOK),
    ".json": (Role.MARKS, marks_file.LARGEST),
    # Blackboard's .xls is text. A real workbook is told to be saved as CSV when it is read.
    **dict.fromkeys([".csv", ".tsv", ".txt", ".xls", ".xlsx"], (Role.SHEET, platforms.MAX_SHEET)),
}
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]')


@dataclass(frozen=True)
class Dropped:
    path: Path

    @property
    def code(self) -> str:
        return self.path.parent.name

    @property
    def role(self) -> Role:
        return _KINDS[self.path.suffix.lower()][0]


def admit(name: str, size: int) -> str:
    """The name under which to keep such a file. Raises `UserError` if it cannot be of use."""
    path = Path(_NOT_IN_A_NAME.sub("_", name))
    if path.suffix.lower() not in _KINDS:
        raise UserError(
            f"{name} is not a download (.zip), a notebook (.ipynb), a sheet (.csv) or an "
            "assistant's marks (.json). If your browser has unpacked the download into a folder, "
            "take the zip itself, or zip the folder."
        )
    role, most = _KINDS[path.suffix.lower()]
    if size > most:
        raise UserError(f"{name} is over the limit of {most // 10**6:,} MB for a {role} file.")
    if not size:
        raise UserError(f"{name} is empty.")
    return f"{path.stem[:50]}{path.suffix}"


class Tray:
    """Each file has a folder, named by its content, so that one dropped twice is there once."""

    def __init__(self, root: Path) -> None:
        self.folder = root / ".rocteach" / "desk" / "dropped"

    @property
    def files(self) -> list[Dropped]:
        paths = sorted(self.folder.glob("*/*"), key=lambda path: (path.name, path))
        return [Dropped(path) for path in paths if path.suffix.lower() in _KINDS]

    @property
    def stamp(self) -> str:
        """Changes with the files, so that only what was shown is brought in."""
        return digest([file.code for file in self.files])[:16]

    def having(self, role: Role) -> list[Path]:
        return [file.path for file in self.files if file.role == role]

    def add(self, draft: Path, name: str, content: str) -> None:
        """Take a file that has arrived whole, under a name from `admit`."""
        self.remove(content[:16])
        (self.folder / content[:16]).mkdir()
        draft.replace(self.folder / content[:16] / name)

    def remove(self, code: str) -> None:
        for folder in self.folder.glob("*/"):
            if folder.name == code:
                shutil.rmtree(folder)

    def empty(self) -> None:
        for file in self.files:
            self.remove(file.code)

    def in_own_names(self, message: str) -> str:
        """The message, with each file under the name that the instructor knows."""
        for file in self.files:
            message = message.replace(str(file.path), file.path.name)
        return message
