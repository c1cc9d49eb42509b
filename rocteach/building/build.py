"""Write everything that is generated, from `notebooks/` and the exercises."""

import copy
import json
import logging
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import nbformat
from nbgrader.converters import BaseConverter, GenerateAssignment, GenerateSolution
from nbgrader.converters.base import NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from rocteach.building import catalogues, quiz, quoted, solutions
from rocteach.building.config import configure_release
from rocteach.building.lesson import lesson_names, read_lesson
from rocteach.building.master import Master, make_master
from rocteach.errors import UserError
from rocteach.exercises import EXERCISES
from rocteach.exercises.export import write_checks
from rocteach.material import edition, notebook_path


def build(root: Path, only: Sequence[str] = (), say: Callable[[str], None] = print) -> None:
    """Build the checkout at `root`, whose packages must be the ones that are imported."""
    write_checks(root)
    masters = _masters(root, "en")
    for language in catalogues.languages(root):
        if problems := catalogues.problems(root, language):
            say(
                f"{language}: {len(problems)} texts need translating, and stay in English. "
                f"Run `rocteach translate {language}` to list them."
            )
        catalogues.compile_messages(root, language)
    for language in catalogues.languages(root):
        masters |= _masters(root, language)
    if unknown := set(only) - set(masters):
        raise UserError(f"No assignment {', '.join(unknown)}. There are: {', '.join(masters)}.")
    for assignment in only or masters:
        if undefined := set(masters[assignment].exercises) - set(EXERCISES):
            raise UserError(f"{assignment}: define {min(undefined)} in its exercises.py too.")
        _write(root, assignment, masters[assignment].notebook, masters[assignment].quoted)
        say(f"Built {assignment}")


def _masters(root: Path, language: str) -> dict[str, Master]:
    """Each lesson's master in `language`. Their predictions are written for `rocedu` to read."""
    usable = cache(lambda part: catalogues.usable(root, language, part))
    masters = {}
    predictions: dict[str, object] = {}
    for lesson in lesson_names(root):
        cells = read_lesson(root, lesson)
        for cell in cells:
            if cell.role == "predict" and cell.name in predictions:
                raise UserError(f"{lesson}: another lesson has a prediction called {cell.name!r}.")
        master = make_master(
            lesson, language, cells, lambda part, text: usable(part).get(text, text)
        )
        masters[edition(lesson, language)] = master
        predictions |= master.predictions
    masters[edition(quiz.LESSON, language)] = quiz.make_quiz(language)
    path = root / "rocedu" / "generated" / "predictions" / f"{language}.json"
    _save(path, json.dumps(predictions, ensure_ascii=False, indent=1))
    return masters


def _write(
    root: Path, assignment: str, master: nbformat.NotebookNode, numbers: Sequence[quoted.Quoted]
) -> None:
    """nbgrader works in a scratch course, so that the checkout's gradebook is left alone."""
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch).resolve()
        _save(notebook_path(course, "source", assignment), nbformat.writes(master))
        _convert(GenerateAssignment, course, assignment)
        made = {
            folder: notebook_path(course, folder, assignment).read_text(encoding="utf-8")
            for folder in ("source", "release")
        }
        target = notebook_path(root, "solutions", assignment)
        if not _is_current(target, master):
            to_solve = copy.deepcopy(_to_solve(master))
            to_solve.cells.append(quoted.checking_cell(numbers))
            _save(notebook_path(course, "source", assignment), nbformat.writes(to_solve))
            _convert(GenerateSolution, course, assignment)
            solved = nbformat.read(notebook_path(course, "solutions", assignment), 4)
            quoted.check(assignment, solved.cells.pop())
            solved.metadata.rocedu.stamp = solutions.stamp(master, solved)
            _save(target, nbformat.writes(solved))
        for folder, text in made.items():
            _save(notebook_path(root, folder, assignment), text)


def _to_solve(master: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """A lesson's master holds its solutions. The quiz's cannot, as they depend on the student."""
    return quiz.answered(master) if master.metadata.rocedu.lesson == quiz.LESSON else master


def _is_current(path: Path, master: nbformat.NotebookNode) -> bool:
    if not path.exists():
        return False
    solved = nbformat.read(path, 4)
    if master.metadata.rocedu.lesson == quiz.LESSON and not quiz.is_answered(master, solved):
        return False
    return bool(solved.metadata.get("rocedu", {}).get("stamp") == solutions.stamp(master, solved))


def _convert(converter: type[BaseConverter], course: Path, assignment: str) -> None:
    config = Config()
    configure_release(config)
    config.CourseDirectory.root = str(course)
    folder = CourseDirectory(config=config, assignment_id=assignment)
    try:
        converter(coursedir=folder, config=config, log=logging.getLogger(__name__)).start()
    except NbGraderException as error:
        raise UserError(f"{assignment} was not built: see the error above.") from error


def _save(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text.rstrip("\n") + "\n", encoding="utf-8", newline="\n")
