"""An assignment's master notebook, in the terms that grading needs."""

import ast
import copy
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import to_notebook_json
from nbgrader import preprocessors, utils

from rocteach import material
from rocteach.building.stubs import ClearSolutionsInLanguage
from rocteach.errors import UserError
from rocteach.grading.statements import Names, Statement, parse_cell

FORMAT = 1


@dataclass(frozen=True)
class Test:
    """An automatically graded cell: our hidden test, an instructor's own code, or both."""

    index: int
    grade_id: str
    points: float
    exercises: tuple[str, ...]
    added: tuple[Statement, ...]


@dataclass(frozen=True, eq=False)
class Master:
    assignment: str
    lesson: str
    language: str
    notebook: NotebookNode

    @cached_property
    def saved(self) -> NotebookNode:
        """The notebook as nbgrader records it: solutions removed, hidden tests still there."""
        return self._through(
            self.notebook,
            preprocessors.LockCells,
            ClearSolutionsInLanguage,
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
    def tests(self) -> list[Test]:
        return [
            _test(index, cell)
            for index, cell in enumerate(self.notebook.cells)
            if utils.is_grade(cell) and not utils.is_solution(cell) and cell.cell_type == "code"
        ]

    @cached_property
    def exercises(self) -> list[str]:
        return list(dict.fromkeys(name for test in self.tests for name in test.exercises))

    @cached_property
    def written(self) -> dict[str, int]:
        """The position of each answer that is marked by hand, by grade id."""
        return {
            cell.metadata.nbgrader.grade_id: index
            for index, cell in enumerate(self.notebook.cells)
            if utils.is_grade(cell) and utils.is_solution(cell)
        }

    @cached_property
    def asked(self) -> dict[str, int]:
        """Each name that students must define, and the position of its answer cell."""
        cells = self.notebook.cells
        given = (s for at, s in code_of(self.notebook) if not utils.is_solution(cells[at]))
        tested = {name for statement in given for name in statement.uses}
        return {
            name: index
            for index, cell in enumerate(self.notebook.cells)
            if utils.is_solution(cell) and cell.cell_type == "code"
            for statement in parse_cell(cell.source)
            for name in sorted(statement.binds)
            if name in self.exercises or (name in tested and not statement.is_import)
        }

    @cached_property
    def functions(self) -> Names:
        """Those of `asked` that are not variables."""
        defined = (s.binds for _, s in code_of(self.notebook) if s.is_definition)
        return Names(self.exercises).union(*defined).intersection(self.asked)

    @cached_property
    def statements(self) -> list[tuple[int, Statement]]:
        """The released code, with the position of each statement's cell."""
        return code_of(self.released)

    @cached_property
    def texts(self) -> Names:
        return Names(statement.text for _, statement in self.statements)

    @cached_property
    def lines(self) -> Names:
        return Names(line for cell in self.notebook.cells for line in lines_of(cell.source))

    def _through(self, notebook: NotebookNode, *steps: type) -> NotebookNode:
        notebook = copy.deepcopy(notebook)
        try:
            for step in steps:
                notebook, _ = step().preprocess(notebook, {})
        except RuntimeError as error:
            raise UserError(f"The master of {self.assignment} has a fault: {error}") from error
        return notebook


def load_master(root: Path, assignment: str) -> Master | None:
    """The master of `assignment`, or None if it is not one of our lessons."""
    path = material.notebook_path(root, "source", assignment)
    if not path.is_file():
        return None
    notebook = load_notebook(path)
    about = notebook.metadata.get("rocedu")
    if not about:
        return None
    require_format(about, path)
    return Master(assignment, about.lesson, about.language, notebook)


def load_notebook(path: Path) -> NotebookNode:
    """One of the course's own notebooks, without the cost of validating it."""
    try:
        return to_notebook_json(json.loads(path.read_bytes()))
    except (ValueError, AttributeError) as error:
        raise UserError(f"{path} is not a readable notebook: {error}") from error


def require_format(stored: dict, path: Path) -> None:
    if stored["format"] > FORMAT:
        raise UserError(f"{path} was written by a newer version of rocteach. Upgrade to use it.")


def code_of(notebook: NotebookNode) -> list[tuple[int, Statement]]:
    return [
        (index, statement)
        for index, cell in enumerate(notebook.cells)
        if cell.cell_type == "code"
        for statement in parse_cell(cell.source)
    ]


def lines_of(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def _test(index: int, cell: NotebookNode) -> Test:
    about = cell.metadata.nbgrader
    exercises, added = [], []
    for statement in parse_cell(cell.source):
        if statement.error:
            raise UserError(f"The test {about.grade_id} is not valid Python: {statement.error}")
        match statement.node:
            case ast.Expr(ast.Call(function, [ast.Constant(str(name)), *_])) if ast.unparse(
                function
            ).endswith("hidden_test"):
                exercises.append(name)
            case _:
                added.append(statement)
    # The visible check tries nothing that the hidden test does not.
    ours = {"from rocteach import hidden_test", *(f"rocedu.check({name})" for name in exercises)}
    own = tuple(statement for statement in added if statement.text not in ours)
    return Test(index, about.grade_id, float(about.points), tuple(exercises), own)
