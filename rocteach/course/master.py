"""An assignment's master notebook, in the terms that grading needs."""

import copy
import hashlib
import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import to_notebook_json
from nbgrader import preprocessors, utils

from rocteach import material
from rocteach.building.master import FORMAT, HIDDEN_TEST, SET_UP_GUARD
from rocteach.building.own_exercises import with_tests
from rocteach.building.quiz import BlankAnswers
from rocteach.building.stubs import ClearSolutionsInLanguage
from rocteach.course.names import digest
from rocteach.course.outline import Block, blocks
from rocteach.errors import UserError
from rocteach.exercises.lookup import Definition, find
from rocteach.questions.bank import SITTINGS


@dataclass(frozen=True)
class Test:
    """An automatically graded cell: our hidden test, an instructor's own code, or both."""

    index: int
    grade_id: str
    points: float
    exercises: tuple[str, ...]
    source: str
    question: str = ""  # The name of the quiz's question that it marks.

    @cached_property
    def added(self) -> str:
        """The instructor's own code in the cell, without our hidden test and check."""
        if self.question:
            return ""
        ours = (
            "from rocteach import hidden_test",
            *map("rocedu . check ( {} )".format, self.exercises),
        )
        return "".join(
            block.source
            for block in blocks(self.source)
            if block.text not in ours
            and not HIDDEN_TEST.match(block.source)
            and not block.source.startswith(SET_UP_GUARD)
        )


@dataclass(frozen=True, eq=False)
class Master:
    assignment: str
    lesson: str
    language: str
    notebook: NotebookNode  # With a test cell for each of the course's own exercises.
    course: Path = material.ROOT  # Holds its source/, and the course's exercises/ and data/.

    @property
    def is_quiz(self) -> bool:
        return self.lesson in SITTINGS

    @cached_property
    def saved(self) -> NotebookNode:
        """The notebook as nbgrader records it: solutions removed, hidden tests still there."""
        return self._through(
            self.notebook,
            preprocessors.LockCells,
            ClearSolutionsInLanguage,
            BlankAnswers,
            preprocessors.ClearOutput,
            preprocessors.ComputeChecksums,
        )

    @cached_property
    def released(self) -> NotebookNode:
        """The notebook as students get it, without the archive."""
        return self._through(
            self.saved, preprocessors.ClearHiddenTests, preprocessors.ClearMarkScheme
        )

    @cached_property
    def points(self) -> dict[str, float]:
        """What each graded cell is worth, by grade id, in the notebook's order."""
        return {
            cell.metadata.nbgrader.grade_id: float(cell.metadata.nbgrader.points)
            for cell in self.notebook.cells
            if utils.is_grade(cell) or utils.is_task(cell)
        }

    @cached_property
    def tests(self) -> list[Test]:
        return [
            Test(
                index,
                grade_id := cell.metadata.nbgrader.grade_id,
                self.points[grade_id],
                tuple(HIDDEN_TEST.findall(cell.source)),
                cell.source,
                cell.metadata.get("rocedu", {}).get("name", "") if self.is_quiz else "",
            )
            for index, cell in enumerate(self.notebook.cells)
            if utils.is_grade(cell) and not utils.is_solution(cell) and cell.cell_type == "code"
        ]

    @property
    def needs_running(self) -> bool:
        """Whether any mark comes from running a hand-in. The quiz's questions are only read."""
        return any(not test.question for test in self.tests)

    @cached_property
    def exercises(self) -> list[str]:
        """The functions that students write, in order."""
        return list(dict.fromkeys(name for test in self.tests for name in test.exercises))

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """What each of `exercises` is marked by: the course's own entry, or else ours."""
        return {name: find(name, self.course) for name in self.exercises}

    @cached_property
    def digest(self) -> str:
        """Changes with the cells, with a file that defines one of the exercises, or the data."""
        data = material.course_data_files(self.course, self.lesson)
        return digest(
            json.dumps(self.notebook.cells, sort_keys=True),
            [definition.source for definition in self.definitions.values()],
            [(path.name, hashlib.sha256(path.read_bytes()).hexdigest()) for path in data],
        )

    @cached_property
    def written(self) -> dict[str, int]:
        """The position of each answer that is marked by hand, by grade id."""
        return {
            cell.metadata.nbgrader.grade_id: index
            for index, cell in enumerate(self.notebook.cells)
            if utils.is_grade(cell) and utils.is_solution(cell)
        }

    @cached_property
    def code(self) -> list[tuple[int, Block]]:
        """All of the code, solutions included, with the position of each block's cell."""
        return [
            (index, block)
            for index, cell in enumerate(self.notebook.cells)
            if cell.cell_type == "code"
            for block in blocks(cell.source)
        ]

    @cached_property
    def asked(self) -> dict[str, int]:
        """Each name that students must define for a test, and the position of its answer cell."""
        added = (block for test in self.tests for block in blocks(test.added))
        tested = {*self.exercises, *(name for block in added for name in block.uses)}
        return {
            name: index
            for index, block in self.code
            if utils.is_solution(self.notebook.cells[index]) and block.kind != "import"
            for name in sorted(block.binds & tested)
        }

    def names_of(self, test: Test) -> list[str]:
        """Those of `asked` that a test is about."""
        used = (name for block in blocks(test.added) for name in sorted(block.uses))
        return list(test.exercises or dict.fromkeys(name for name in used if name in self.asked))

    @cached_property
    def lines(self) -> frozenset[str]:
        """Every line of every cell, by which a hand-in is recognised."""
        return frozenset(line for cell in self.notebook.cells for line in lines_of(cell.source))

    @cached_property
    def in_teams(self) -> bool:
        """Whether one hand-in counts for a team. Elsewhere, naming a friend earns them nothing."""
        return any(
            re.search(r"^team\s*=", cell.source, re.MULTILINE)
            for cell in self.notebook.cells
            if cell.metadata.get("rocedu", {}).get("role") == "identity"
        )

    def _through(self, notebook: NotebookNode, *steps: type) -> NotebookNode:
        notebook = copy.deepcopy(notebook)
        try:
            for step in steps:
                notebook, _ = step().preprocess(notebook, {})
        except RuntimeError as error:
            raise UserError(f"The master of {self.assignment} has a fault: {error}") from error
        return notebook


def load_master(path: Path) -> Master | None:
    """The master at `path`, or None if there is none or it is not one of our lessons."""
    if not path.is_file():
        return None
    notebook = load_notebook(path)
    about = notebook.metadata.get("rocedu")
    if not about:
        return None
    if about.format > FORMAT:
        raise UserError(f"{path} was written by a newer version of rocteach. Upgrade to use it.")
    course = material.course_of(path)
    return Master(path.stem, about.lesson, about.language, with_tests(notebook, course), course)


def load_notebook(path: Path) -> NotebookNode:
    """One of the course's own notebooks, without the cost of validating it."""
    try:
        return to_notebook_json(json.loads(path.read_bytes()))
    except (ValueError, AttributeError) as error:
        raise UserError(f"{path} is not a readable notebook: {error}") from error


def lines_of(text: str) -> list[str]:
    """The lines that are not blank, evenly spaced."""
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def grade_id_of(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def role_of(cell: NotebookNode) -> str:
    return cell.metadata.get("rocedu", {}).get("role", "")
