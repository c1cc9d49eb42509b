"""Find an exercise by its name: in a course's own `exercises/`, or else in one of our lessons."""

import ast
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from rocedu.checking.specs import Spec, specs
from rocteach import material
from rocteach.errors import UserError
from rocteach.exercises.export import spec_of
from rocteach.exercises.model import Exercise
from rocteach.exercises.vetting import vet
from rocteach.lessons import lessons


@dataclass(frozen=True, eq=False)
class Definition:
    """An exercise and where it comes from. It is the same object until its file changes."""

    exercise: Exercise
    lesson: str
    path: Path
    source: str  # The text of the file.

    @cached_property
    def spec(self) -> Spec:
        """The visible check. Ours take long to work out, so `rocteach build` has stored them."""
        name = self.exercise.name
        if ours().get(name) is not self:
            return self.make_spec()
        if name not in specs():
            raise UserError(f"The exercise {name!r} has no check yet. Run `rocteach build`.")
        return specs()[name]

    def make_spec(self) -> Spec:
        """The visible check, worked out afresh. A fault in the exercise is a `UserError`."""
        with _blaming(self.path):
            vet(self.exercise)
            return spec_of(self.exercise)


def find(name: str, course: Path | None = None) -> Definition:
    """The exercise called `name`. One of the course's own comes before ours."""
    known = definitions(course)
    if name not in known:
        raise UserError(f"There is no exercise {name!r}. Choose from: {', '.join(known)}.")
    return known[name]


def definitions(course: Path | None = None) -> dict[str, Definition]:
    """Every exercise that the course can use, by its name."""
    return ours() | (own(course) if course else {})


@cache
def ours(root: Path = material.ROOT) -> dict[str, Definition]:
    """The exercises of the installed lessons, in the order in which they are taught."""
    files = [(lesson.name, lesson.folder / "exercises.py") for lesson in lessons(root).values()]
    return _by_name(
        definition
        for lesson, path in files
        if path.exists()
        for definition in _load(lesson, path, path.read_bytes())
    )


def own(course: Path) -> dict[str, Definition]:
    """The exercises in the course's files, such as `exercises/stage1.py`."""
    found: list[Definition] = []
    for path in sorted(course.glob("exercises/[!.]*.py")):
        data = path.read_bytes()
        # An nbgrader course may have had such a folder already, for files that are not for us.
        if b"rocteach" not in data and b"Exercise(" not in data:
            continue
        if path.stem not in lessons():
            raise UserError(f"{path} must be named after its lesson: {', '.join(lessons())}.")
        found += _load(path.stem, path, data)
    return _by_name(found)


def _by_name(found: Iterable[Definition]) -> dict[str, Definition]:
    named: dict[str, Definition] = {}
    for definition in found:
        name = definition.exercise.name
        if name in named:
            raise UserError(
                f"The exercise {name} is defined in {named[name].path}, and again in "
                f"{definition.path}. Rename one."
            )
        named[name] = definition
    return named


@cache
def _load(lesson: str, path: Path, data: bytes) -> list[Definition]:
    # Under this name, the rule on libraries covers the file's right answers too.
    module = ModuleType(f"rocteach.exercises.of_{lesson}")
    sys.modules[module.__name__] = module
    with _blaming(path):
        source = decode_source(data)
        tree = ast.parse(source, path)
        exec(compile(tree, path, "exec"), vars(module))
    exercises = [value for value in vars(module).values() if isinstance(value, Exercise)]
    if len(exercises) < sum(map(_makes_an_exercise, tree.body)):
        raise UserError(f"{path}: give each exercise a variable of its own, NAME = Exercise(...).")
    return [Definition(exercise, lesson, path, source) for exercise in exercises]


def _makes_an_exercise(statement: ast.stmt) -> bool:
    match getattr(statement, "value", None):
        case ast.Call(func=ast.Name(id="Exercise")):
            return True
    return False


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Turn any error into a message that gives the file, and the line if it has one."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{path}: {error}") from error
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        place = f"{path}, line {lines[-1]}" if lines else path
        notes = getattr(error, "__notes__", [])
        raise UserError(" ".join([f"{place}: {type(error).__name__}: {error}.", *notes])) from error
