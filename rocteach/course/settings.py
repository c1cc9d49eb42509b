"""course.toml: what a course teaches, and under what name. Every key is optional."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError

from rocedu import i18n
from rocteach import material
from rocteach.course import storage
from rocteach.course.offered import offered_exercises, offered_lessons
from rocteach.course.text import decode
from rocteach.errors import UserError
from rocteach.questions.bank import QUIZ, RESIT, notebook_questions

SETTINGS = "course.toml"
LARGEST = 100_000  # bytes

_TEMPLATE = """\
# Your course's settings. Every key is optional: to set one, remove the # in front of it.
# After a change, run `rocteach update` in this folder.

# The course's name, and who teaches it. They stand on the notebooks and the site.
# title = "Judging a classifier"
# teacher = "Department of Statistics"

# The languages that you hand out. Without this key, all of: {languages}.
# languages = ["en"]

# The lessons that you teach. The quiz asks only about these.
# Without this key, all of: {lessons}.
# lessons = ["stage1", "stage2", "stage3", "lab", "quiz"]

# Exercises that are handed out solved, for no points. Later cells can still use them.
# given = ["accuracy_at"]

# The assignment `resit`: the quiz again, with other numbers. The better sitting counts.
# resit = true

# How much each lesson counts in the totals. A lesson that is not named here has the weight 1.
# weights = {{ lab = 2, quiz = 3 }}

# Your own data for part 3 of the project: a CSV file with one row for each case, the title of its
# label column, the value there that marks a positive, and a paragraph for the students.
# Keep these five lines last in this file.
# [project]
# path = "customers.csv"
# label = "left"
# positive = "yes"
# about = "Each row is a customer, and a positive left within a year. We can call one in ten."
"""


@dataclass(frozen=True)
class ProjectData:
    """The instructor's own data for part 3 of the project."""

    path: str  # From the course folder.
    label: str
    positive: str
    about: str


@dataclass(frozen=True)
class Settings:
    title: str = ""
    teacher: str = ""
    languages: tuple[str, ...] = field(default_factory=lambda: tuple(i18n.languages()))
    lessons: tuple[str, ...] = field(default_factory=offered_lessons)  # Without the resit.
    given: tuple[str, ...] = ()
    resit: bool = False
    weights: Mapping[str, float] = field(default_factory=dict)  # Only those that are named.
    project: ProjectData | None = None

    @property
    def assignments(self) -> dict[str, tuple[str, str]]:
        """The lesson and the language of each assignment that the course hands out."""
        lessons = [*self.lessons, RESIT] if self.resit else self.lessons
        return {
            material.edition(lesson, language): (lesson, language)
            for lesson in lessons
            for language in self.languages
        }


def load_settings(root: Path) -> Settings:
    """The settings of the course in `root`. Without a course.toml, they are the defaults."""
    return _settings(_document(root), root)


def write_template(root: Path) -> None:
    """Give the course a course.toml that explains each key, unless it has one."""
    if not (root / SETTINGS).exists():
        storage.write(root / SETTINGS, _template().encode())


def save_settings(root: Path, changes: Mapping[str, Any]) -> Settings:
    """Set these keys in course.toml, and return the new settings. None removes a key.

    The other keys and the comments stay. If the result has a mistake, nothing is written.
    """
    document = _document(root)
    for name, value in changes.items():
        key = next((key for key in document if key.casefold() == name), name)
        if value is None:
            document.pop(key, None)
        else:
            _set(document, key, value)
    settings = _settings(document, root)
    storage.write(root / SETTINGS, tomlkit.dumps(document).encode())
    return settings


def _set(table: Any, key: str, value: Any) -> None:
    """Change as little as possible, since comments can stand inside a list or a table."""
    if isinstance(value, Mapping) and isinstance(table.get(key), Mapping):
        for gone in table[key].keys() - value.keys():
            del table[key][gone]
        for inner in value:
            _set(table[key], inner, value[inner])
    elif key not in table or table[key] != tomlkit.item(value):
        table[key] = value


def _template() -> str:
    languages = ", ".join(locale.split("_")[0] for locale in i18n.languages())
    return _TEMPLATE.format(languages=languages, lessons=", ".join(offered_lessons()))


def _document(root: Path) -> tomlkit.TOMLDocument:
    path = root / SETTINGS
    if not path.exists():
        return tomlkit.parse(_template())
    if path.stat().st_size > LARGEST:
        raise UserError(f"{path} has over {LARGEST:,} bytes, which is too much for settings.")
    text = decode(path.read_bytes())
    try:
        return tomlkit.parse(text)
    except ParseError as error:
        line = "".join(text.splitlines()[error.line - 1 : error.line]).strip()
        raise UserError(
            f"{path}, line {error.line}, cannot be read: {line[:100]}\n{error}. Write each key "
            'once, text in straight quotes ("lab"), a list in square brackets, a number with a '
            "decimal point (1.5), and true or false in small letters."
        ) from None
    except TOMLKitError as error:
        raise UserError(f"{path} cannot be read: {error}") from None


def _settings(document: tomlkit.TOMLDocument, root: Path) -> Settings:
    values: dict[str, Any] = {}
    for typed, value in document.unwrap().items():
        key = typed.casefold()
        if key not in _READERS:
            raise UserError(
                f"{root / SETTINGS}: there is no key {typed!r}. Choose from: {', '.join(_READERS)}."
            )
        if key in values:
            raise UserError(f"{root / SETTINGS}: the key {key} stands twice. Remove one.")
        try:
            values[key] = _READERS[key](value)
        except ValueError as error:
            raise UserError(f"{root / SETTINGS}, key {key}: {error}") from None
    settings = Settings(**values)
    if QUIZ in settings.lessons and not notebook_questions(settings.lessons):
        asked = [lesson for lesson in offered_lessons() if notebook_questions([lesson])]
        raise UserError(
            f"{root / SETTINGS}, key lessons: the quiz would have no question. Remove it, or add "
            f"one of: {', '.join(asked)}."
        )
    if settings.resit and QUIZ not in settings.lessons:
        raise UserError(
            f'{root / SETTINGS}, key resit: the resit is the quiz again. Add "{QUIZ}" to lessons, '
            "or write resit = false."
        )
    return settings


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f'write a text in quotes, such as "Statistics 2", not {value!r}.')
    return " ".join(value.split())


def _yes_or_no(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"write true or false, without quotes, not {value!r}.")
    return value


def _names(value: Any, choices: Collection[str]) -> list[str]:
    """A list of texts. One text alone is a list of one."""
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError(
            f'write a list of names in quotes, such as ["{next(iter(choices))}"]. '
            f"Choose from: {', '.join(choices)}."
        )
    return names


def _choice(name: str, choices: Collection[str], kind: str) -> str:
    """The choice that `name` spells, letter case and spaces aside."""
    for choice in choices:
        if choice.casefold() == re.sub(r"\s", "", name).casefold():
            return choice
    raise ValueError(f"there is no {kind} {name!r}. Choose from: {', '.join(choices)}.")


def _languages(value: Any) -> tuple[str, ...]:
    choices = i18n.languages()
    if not (names := _names(value, choices)):
        raise ValueError(f"name at least one of: {', '.join(choices)}.")
    return tuple(dict.fromkeys(map(i18n.resolve, names)))


def _lessons(value: Any) -> tuple[str, ...]:
    choices = offered_lessons()
    if not (names := _names(value, choices)):
        raise ValueError(f"name at least one of: {', '.join(choices)}.")
    if RESIT in names:
        raise ValueError("the resit has a key of its own. Remove it here, and write resit = true.")
    return tuple(dict.fromkeys(_choice(name, choices, "lesson") for name in names))


def _given(value: Any) -> tuple[str, ...]:
    choices = offered_exercises()
    names = _names(value, choices)
    return tuple(dict.fromkeys(_choice(name, choices, "exercise") for name in names))


def _weights(value: Any) -> dict[str, float]:
    if not isinstance(value, dict):
        raise ValueError("write lessons with numbers, such as weights = { lab = 2, quiz = 3 }.")
    weights: dict[str, float] = {}
    for name, weight in value.items():
        if name == RESIT and not isinstance(weight, bool):
            raise ValueError(f"the resit counts in the quiz's place. Give {QUIZ} the weight.")
        if name in _READERS and (name not in offered_lessons() or isinstance(weight, dict)):
            raise ValueError(f"{name} stands below the line [weights]. Move it above that line.")
        lesson = _choice(name, offered_lessons(), "lesson")
        if type(weight) not in (int, float) or not 0 <= weight < math.inf:
            raise ValueError(f"{name} needs a number, 0 or more, without quotes, not {weight!r}.")
        if weights.setdefault(lesson, float(weight)) != weight:
            raise ValueError(f"{lesson} has two different weights.")
    return weights


def _project(value: Any) -> ProjectData:
    keys = [key.name for key in fields(ProjectData)]
    if not isinstance(value, dict):
        raise ValueError(f"write the line [project], and below it the keys {', '.join(keys)}.")
    given = {}
    for typed, text in value.items():
        key = typed.casefold()
        if key in _READERS:
            raise ValueError(f"{typed} stands below the line [project]. Move it above that line.")
        if _choice(key, keys, "key") == "positive" and isinstance(text, int | float):
            text = str(text)
        given[key] = text if key == "path" and isinstance(text, str) else _text(text)
    if missing := [key for key in keys if not given.get(key)]:
        raise ValueError(f"give also: {', '.join(missing)}.")
    return ProjectData(*(given[key] for key in keys))


# Each takes a key's value as TOML gives it, and returns it for `Settings` or raises ValueError.
_READERS: dict[str, Callable[[Any], Any]] = {
    "title": _text,
    "teacher": _text,
    "languages": _languages,
    "lessons": _lessons,
    "given": _given,
    "resit": _yes_or_no,
    "weights": _weights,
    "project": _project,
}
