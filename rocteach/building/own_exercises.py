"""An instructor's own exercises: each gets the test cell that `rocteach build` gives ours."""

import copy
import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.preprocessors import NbGraderPreprocessor

from rocedu.i18n import using
from rocteach import material
from rocteach.building.master import HIDDEN_TEST, code_of, mark_as_answer, new_test_cell
from rocteach.errors import UserError
from rocteach.exercises.lookup import Definition, find, own


def with_tests(master: NotebookNode, course: Path) -> NotebookNode:
    """The master, with a test cell after each answer to one of the course's own exercises.

    The master's file never holds these cells, unless the instructor has written one there.
    """
    tested = HIDDEN_TEST.findall(code_of(master))
    # Backwards, so that the tests of one cell's functions come in the order of their entries.
    for name, definition in reversed(_of_lesson(master, course).items()):
        places = _answer_cells(master, name)
        if not places or name in tested:
            continue
        if f"test_{name}" in _grade_ids(master):
            raise UserError(
                f"{definition.lesson} already has a cell with the id test_{name}, which the "
                "exercise's own test needs. Delete that cell, or give it another id."
            )
        master = copy.deepcopy(master)
        with using(master.metadata.rocedu.language):
            test = new_test_cell(name, definition.exercise.points)
        mark_as_answer(master.cells[places[-1]], name)
        master.cells.insert(places[-1] + 1, test)
    return master


def check_exercises(master: NotebookNode, course: Path) -> None:
    """Refuse a master, with its tests added, that does not agree with the course's exercises."""
    lesson = master.metadata.rocedu.lesson
    for name, definition in _of_lesson(master, course).items():
        _check_entry(master, definition, course)
        for place in _answer_cells(master, name):
            if "BEGIN SOLUTION" not in master.cells[place].source:
                raise UserError(
                    f"{lesson}: students would get your solution to {name}. Put it between the "
                    "lines ### BEGIN SOLUTION and ### END SOLUTION."
                )
    for cell in master.cells:
        holds_solution = cell.cell_type == "code" and "BEGIN SOLUTION" in cell.source
        if holds_solution and not utils.is_solution(cell):
            raise UserError(
                f"{lesson}: this cell holds a solution, so it needs an entry in exercises/"
                f"{lesson}.py, or to be marked as an answer in nbgrader:\n{cell.source}"
            )
    for name in HIDDEN_TEST.findall(code_of(master)):
        _check_parameters(master, name, find(name, course).spec.parameters)


def _check_entry(master: NotebookNode, definition: Definition, course: Path) -> None:
    """An instructor who teaches in one language need not edit the other editions."""
    name = definition.exercise.name
    if _definition_of(name).search(code_of(master)):
        return
    for path in course.glob(f"source/{definition.lesson}*/*.ipynb"):
        if _definition_of(name).search(code_of(nbformat.read(path, 4))):
            return
    raise UserError(
        f"{definition.path} has the exercise {name}, but no cell of the master of "
        f"{definition.lesson} has `def {name}(`. Add the answer cell, or take the entry out."
    )


def _check_parameters(master: NotebookNode, name: str, parameters: list[str]) -> None:
    """Arguments are passed by position, so another order would fail every right answer."""
    for written in _definition_of(name).findall(code_of(master)):
        names = re.findall(r"(?:^|,)\s*(\w+)", written)
        if set(names) == set(parameters) and names != parameters:
            raise UserError(
                f"{master.metadata.rocedu.lesson}: the master has {name}({', '.join(names)}), but "
                f"the exercise calls {name}({', '.join(parameters)})."
            )


def _grade_ids(master: NotebookNode) -> set[str | None]:
    return {cell.metadata.get("nbgrader", {}).get("grade_id") for cell in master.cells}


def _of_lesson(master: NotebookNode, course: Path) -> dict[str, Definition]:
    lesson = master.metadata.rocedu.lesson
    return {name: found for name, found in own(course).items() if found.lesson == lesson}


def _answer_cells(master: NotebookNode, name: str) -> list[int]:
    """The positions of the cells that define the function, unless it is handed out solved."""
    return [
        place
        for place, cell in enumerate(master.cells)
        if cell.cell_type == "code"
        and _definition_of(name).search(cell.source)
        and cell.metadata.get("rocedu", {}).get("role") != "given"
    ]


def _definition_of(name: str) -> re.Pattern[str]:
    return re.compile(rf"^def\s+{name}\s*\(([^)]*)", re.MULTILINE)


class AddTests(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        course = material.course_in(resources)
        nb = with_tests(nb, course)
        check_exercises(nb, course)
        return nb, resources
