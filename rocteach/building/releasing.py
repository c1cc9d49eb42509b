"""From a master to its release and to its solved notebook, in our checkout or in any course."""

import copy
import logging
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.nbgraderformat import ValidationError
from traitlets.config import Config

from rocteach import material
from rocteach.building import quiz, solutions
from rocteach.building.config import RELEASE_STEPS, SOLUTION_STEPS, without_markers
from rocteach.building.contents import is_quiz
from rocteach.errors import UserError


def release(master: NotebookNode, course: Path, config: Config | None = None) -> NotebookNode:
    """The notebook for students, as `nbgrader generate_assignment` makes it. Nothing is written.

    `config` is what the course's nbgrader_config.py sets.
    """
    steps = [step for step in RELEASE_STEPS if not step.endswith(".SaveCells")]
    return _convert(master, course, steps, config)


def solve(master: NotebookNode, course: Path) -> NotebookNode:
    """The master with its answers, run from top to bottom on what its release carries."""
    return _convert(_answered(master), course, SOLUTION_STEPS)


def solved(master: NotebookNode, course: Path) -> NotebookNode:
    """What `solve` gives, without running the notebook if its outputs are known already."""
    unrun = _convert(_answered(master), course, SOLUTION_STEPS[:-1])
    ours = material.notebook_path(material.ROOT, "solutions", _assignment(master))
    if ours.exists() and not material.course_data_files(course, master.metadata.rocedu.lesson):
        known = nbformat.read(ours, 4)
        if _lesson_code(known) == _lesson_code(unrun):
            return _with_outputs(unrun, known)

    kept = course / ".rocteach" / "solved" / f"{_assignment(master)}.ipynb"
    if not solutions.is_current(kept, master, course):
        made = solve(master, course)
        made.metadata.rocedu.stamp = solutions.stamp(master, made, course)
        kept.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(made, kept)
    return nbformat.read(kept, 4)


def _answered(master: NotebookNode) -> NotebookNode:
    """A lesson's master holds its solutions. The quiz's cannot, as they depend on the student."""
    return quiz.answered(master) if is_quiz(master) else master


def _assignment(master: NotebookNode) -> str:
    return material.edition(master.metadata.rocedu.lesson, master.metadata.rocedu.language)


def _lesson_code(notebook: NotebookNode) -> list[str]:
    """The code that figures depend on, which leaves out checks and predictions."""
    return [
        cell.source
        for cell in notebook.cells
        if cell.cell_type == "code"
        and cell.metadata.get("rocedu", {}).get("role") not in ("test", "predict")
    ]


def _with_outputs(notebook: NotebookNode, known: NotebookNode) -> NotebookNode:
    waiting: dict[str, list[NotebookNode]] = {}
    for cell in known.cells:
        waiting.setdefault(cell.source, []).append(cell)
    for cell in notebook.cells:
        if cell.cell_type == "code" and waiting.get(cell.source):
            cell.outputs = waiting[cell.source].pop(0).outputs
    return notebook


def _convert(
    master: NotebookNode, course: Path, steps: Sequence[str], config: Config | None = None
) -> NotebookNode:
    assignment = _assignment(master)
    exporter = NotebookExporter(
        config=without_markers(config or Config()), log=logging.getLogger(__name__)
    )
    for step in steps:
        exporter.register_preprocessor(step)
    # In a copy of the master's folder: whatever a cell wrote into the real one would be released.
    with tempfile.TemporaryDirectory() as scratch:
        if (course / "source" / assignment).is_dir():
            shutil.copytree(course / "source" / assignment, scratch, dirs_exist_ok=True)
        resources = {
            "course": course,
            "metadata": {"path": scratch},
            "nbgrader": {"assignment": assignment, "notebook": assignment},
        }
        try:
            text, _ = exporter.from_notebook_node(copy.deepcopy(master), resources)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise UserError(f"The master of {assignment} does not run: {error}") from error
        except (RuntimeError, ValidationError) as error:
            raise UserError(f"The master of {assignment} has a fault: {error}") from error
    return nbformat.reads(text, 4)
