"""Write everything that is generated, from the lessons in `notebooks/`."""

import copy
import json
import shutil
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import nbformat

from rocteach.building import catalogues, quiz, quoted, releasing, solutions
from rocteach.building.layout import check_layout
from rocteach.building.lesson import lesson_names, read_lesson
from rocteach.building.master import Master, make_master
from rocteach.errors import UserError
from rocteach.exercises.export import checks_text
from rocteach.exercises.lookup import ours
from rocteach.lessons import lessons
from rocteach.material import edition, notebook_path
from rocteach.questions.bank import QUIZ


def build(root: Path, only: Sequence[str] = (), say: Callable[[str], None] = print) -> None:
    """Build the checkout at `root`, whose packages must be the ones that are imported."""
    check_layout(root)
    write_checks(root)
    _copy_data(root)
    for language in catalogues.languages(root):
        if problems := catalogues.problems(root, language):
            say(
                f"{language}: {len(problems)} texts need translating, and stay in English. "
                f"Run `rocteach translate {language}` to list them."
            )
        catalogues.compile_messages(root, language)
    masters: dict[str, Master] = {}
    for language in ["en", *catalogues.languages(root)]:
        masters |= _masters(root, language)
    if unknown := set(only) - set(masters):
        raise UserError(f"No assignment {', '.join(unknown)}. There are: {', '.join(masters)}.")
    for assignment in only or masters:
        _write(root, assignment, masters[assignment])
        say(f"Built {assignment}")


def write_checks(root: Path) -> None:
    """Write the visible check of every exercise, for an installed `rocedu`."""
    specs = [definition.make_spec() for definition in ours(root).values()]
    _save(root / "rocedu" / "generated" / "checks.json", checks_text(specs))


def _copy_data(root: Path) -> None:
    """An installed `rocedu` cannot look in a lesson's folder, which holds the solutions."""
    folder = root / "rocedu" / "generated" / "data"
    shutil.rmtree(folder, ignore_errors=True)
    for lesson in lessons(root).values():
        for path in lesson.own_data:
            folder.mkdir(exist_ok=True)
            shutil.copyfile(path, folder / path.name)


def _masters(root: Path, language: str) -> dict[str, Master]:
    """Each lesson's master in `language`. Their predictions are written for `rocedu` to read."""
    usable = cache(lambda part: catalogues.usable(root, language, part))
    masters = {}
    predictions: dict[str, object] = {}
    for lesson in lesson_names(root):
        cells = read_lesson(root, lesson)
        master = make_master(
            lesson, language, cells, lambda part, text: usable(part).get(text, text)
        )
        masters[edition(lesson, language)] = master
        predictions |= master.predictions
    masters[edition(QUIZ, language)] = quiz.make_quiz(language)
    path = root / "rocedu" / "generated" / "predictions" / f"{language}.json"
    _save(path, json.dumps(predictions, ensure_ascii=False, indent=1))
    return masters


def _write(root: Path, assignment: str, master: Master) -> None:
    """Nothing is written unless the lesson runs, and bears out the numbers that it quotes."""
    made = {"source": master.notebook, "release": releasing.release(master.notebook, root)}
    solved = notebook_path(root, "solutions", assignment)
    if not solutions.is_current(solved, master.notebook, root):
        made["solutions"] = _solved(root, assignment, master)
    for folder, notebook in made.items():
        _save(notebook_path(root, folder, assignment), nbformat.writes(notebook))


def _solved(root: Path, assignment: str, master: Master) -> nbformat.NotebookNode:
    notebook = copy.deepcopy(master.notebook)
    if master.quoted:
        notebook.cells.append(quoted.checking_cell(master.quoted))
    solved = releasing.solve(notebook, root)
    if master.quoted:
        quoted.check(assignment, solved.cells.pop())
    solved.metadata.rocedu.stamp = solutions.stamp(master.notebook, solved, root)
    return solved


def _save(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text.rstrip("\n") + "\n", encoding="utf-8", newline="\n")
