"""What a site is made from: the project's own lessons, or an instructor's course."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import to_notebook_json

from rocteach import material

# The points that a marker looks for in a written answer, each with its value.
Rubric = Sequence[tuple[str, float]]


@dataclass(frozen=True, eq=False)
class Assignment:
    """A lesson in one language. The master and the release have the same cells, by id."""

    lesson: str
    language: str
    master: NotebookNode
    release_text: str
    rubrics: Mapping[str, Rubric]  # by grade id
    # In a course: the folder of its own data for this lesson, and the one that holds the master.
    data: Path | None = None
    folder: Path | None = None

    @property
    def name(self) -> str:
        return material.edition(self.lesson, self.language)

    @cached_property
    def release(self) -> NotebookNode:
        return to_notebook_json(json.loads(self.release_text))

    @cached_property
    def title_cell(self) -> NotebookNode | None:
        texts = (cell for cell in self.release.cells if role(cell) == "text")
        return next((cell for cell in texts if cell.source.startswith("# ")), None)

    @property
    def title(self) -> str:
        if self.title_cell is None:
            return self.lesson
        return str(self.title_cell.source).partition("\n")[0].lstrip("# ")


@dataclass(frozen=True)
class Syllabus:
    assignments: Sequence[Assignment]  # in the order in which they are taught
    languages: Sequence[str]  # The first one is at the top of the site.
    is_course: bool = False
    title: str = ""
    teacher: str = ""


def role(cell: NotebookNode) -> str:
    """What the cell is for. A cell that an instructor added is known by nbgrader's marks."""
    marked = cell.metadata.get("rocedu", {}).get("role")
    grading = cell.metadata.get("nbgrader", {})
    if marked and marked != "question":
        return str(marked)
    if cell.cell_type == "markdown":
        return "written" if grading.get("solution") else "text"
    if cell.cell_type != "code":
        return "raw"
    if grading.get("solution"):
        return "answer"
    return "test" if grading.get("grade") else "code"


def is_example(cell: NotebookNode) -> bool:
    """Whether it is code that the lesson shows and runs."""
    return role(cell) in ("code", "use", "given")
