"""The lessons: each is one folder of `notebooks/`. `docs/authoring.md` says what it holds."""

import re
from dataclasses import dataclass
from pathlib import Path

import msgspec

from rocteach import material
from rocteach.errors import UserError

_FRONT_MATTER = re.compile(r"\s*--- *\n(.*?\n)--- *\n", re.DOTALL)


class _FrontMatter(msgspec.Struct, forbid_unknown_fields=True):
    place: float
    data: tuple[str, ...] = ()


@dataclass(frozen=True)
class Lesson:
    name: str
    folder: Path
    place: float  # Lessons are taught from the lowest place to the highest.
    data: tuple[Path, ...]  # The files that its release carries, beside the small data sets.
    text: str  # lesson.md, without its front matter

    @property
    def own_data(self) -> list[Path]:
        """Those of `data` that lie in its folder."""
        return [path for path in self.data if path.parent == self.folder]


def lessons(root: Path = material.ROOT) -> dict[str, Lesson]:
    """Every lesson by its name, in the order in which they are taught. The quiz is not one."""
    found = [_read(path) for path in sorted((root / "notebooks").glob("*/lesson.md"))]
    found.sort(key=lambda lesson: lesson.place)
    return {lesson.name: lesson for lesson in found}


def _read(path: Path) -> Lesson:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not in UTF-8. Save it again in that encoding.") from error
    header = _FRONT_MATTER.match(text)
    if not header:
        raise UserError(f"{path} must begin with three lines such as ---, place: 7 and ---.")
    try:
        given = msgspec.yaml.decode(header[1], type=_FrontMatter)
    except msgspec.DecodeError as error:
        raise UserError(f"{path}, in its front matter: {error}") from error
    data = tuple(_data_file(path.parent, name) for name in given.data)
    return Lesson(path.parent.name, path.parent, given.place, data, text[header.end() :].lstrip())


def _data_file(folder: Path, name: str) -> Path:
    from rocedu.data import DATASETS

    for home in (folder, DATASETS):
        if Path(name).name == name and (home / name).is_file():
            return home / name
    raise UserError(f"{folder / 'lesson.md'} asks for {name}: put it in {folder} or in {DATASETS}.")
