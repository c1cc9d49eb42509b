"""Refuse a `notebooks/` in which part of a lesson would be left out, or taken for another's."""

import re
from collections.abc import Iterator
from pathlib import Path

from rocedu.data import DATASETS
from rocteach.building import catalogues
from rocteach.building.lesson import read_lesson
from rocteach.errors import UserError
from rocteach.exercises.lookup import ours
from rocteach.lessons import Lesson, lessons
from rocteach.questions.bank import SITTINGS

_SHARED_FOLDERS = ("common", "site")
_TAKEN_NAMES = (*_SHARED_FOLDERS, *SITTINGS)
# A hyphen would be read as the start of a language, as in lab-pt.
_NAME = re.compile(r"[a-z][a-z0-9_]*")
_FILE = re.compile(
    r"""
    (lesson|slides|README)\.md | exercises\.py
    | guide(-[\w-]+)?(\.(?P<guide>\w+))?\.md
    | (lesson|slides|exercises)\.(?P<catalogue>\w+)\.po
    """,
    re.VERBOSE,
)


def check_layout(root: Path) -> None:
    """Raise a `UserError` that lists everything that is out of place."""
    found = lessons(root)
    languages = catalogues.languages(root)
    problems = [
        f"notebooks/{path.name} is not a lesson, which is a folder with a lesson.md."
        for path in _entries(root / "notebooks")
        if path.name not in (*found, *_SHARED_FOLDERS, *languages)
    ]
    owners: dict[str, str] = {f"the data file {p.name}": "datasets/" for p in DATASETS.iterdir()}
    for lesson in found.values():
        cells = read_lesson(root, lesson.name)
        answers = [cell.name for cell in cells if cell.role == "answer"]
        said = [*_about_files(lesson, languages), *_about_exercises(root, lesson, answers)]
        for thing in [
            f"the place {lesson.place:g}",
            *(f"the prediction {cell.name}" for cell in cells if cell.role == "predict"),
            *(f"the data file {path.name}" for path in lesson.own_data),
        ]:
            if owners.setdefault(thing, lesson.name) != lesson.name:
                said.append(f"{owners[thing]} has {thing} too. Change one of them.")
        problems += [f"notebooks/{lesson.name}: {sentence}" for sentence in said]
    if problems:
        raise UserError("\n".join(problems))


def _entries(folder: Path) -> list[Path]:
    """What the folder holds, but for the files that editors and Python leave behind."""
    paths = sorted(folder.glob("[!._]*"))
    return [path for path in paths if not path.name.endswith("~")]


def _about_files(lesson: Lesson, languages: list[str]) -> Iterator[str]:
    if not _NAME.fullmatch(lesson.name) or lesson.name in _TAKEN_NAMES:
        yield (
            "name the folder with small letters, digits and _, and not "
            f"{' or '.join(_TAKEN_NAMES)}."
        )
    for path in _entries(lesson.folder):
        known = _FILE.fullmatch(path.name)
        if not known and path not in lesson.data:
            yield (
                f"nothing reads {path.name}. A lesson has lesson.md, exercises.py, slides.md, "
                "guide.md, their translations, and the files under `data` in its front matter."
            )
        elif known and (known["guide"] or known["catalogue"]) not in (None, *languages):
            yield f"{path.name} is in none of the languages ({', '.join(languages)})."


def _about_exercises(root: Path, lesson: Lesson, answers: list[str]) -> Iterator[str]:
    defined = [name for name, definition in ours(root).items() if definition.lesson == lesson.name]
    for name in answers:
        if name not in defined:
            yield f"lesson.md asks for {name}, so define it in exercises.py too."
    for name in defined:
        if name not in answers:
            yield f'exercises.py has {name}, so give it a cell with role="answer" in lesson.md.'
