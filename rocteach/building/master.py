"""Turn a lesson, in one language, into nbgrader's master notebook."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from nbformat import NotebookNode, v4

from rocedu.i18n import _, using
from rocteach.building import prediction, timing
from rocteach.building.lesson import Cell
from rocteach.building.quoted import Quoted, quoted_in
from rocteach.building.texts import rewrite
from rocteach.exercises.lookup import find

FORMAT = 1
POINTS = 4  # for a written answer
NO_CHOICE = 'choice = "?"'
HIDDEN_TEST = re.compile(r"""^[\w.]*hidden_test\(\s*["'](\w+)["']""", re.MULTILINE)
# After a restart, nothing of ours is loaded that could explain a NameError.
SET_UP_GUARD = 'assert "rocedu" in globals()'
# These cells fail until the student has done their part. With the tag, Jupyter's Run All goes on.
_MAY_FAIL = ("test", "use", "predict")

_TEST = """\
### BEGIN HIDDEN TESTS
from rocteach import hidden_test
hidden_test("{name}", {name}, points={points:g})
### END HIDDEN TESTS
{guard}
# {stuck}
rocedu.check({name})"""


@dataclass(frozen=True)
class Master:
    notebook: NotebookNode
    exercises: list[str]
    predictions: dict[str, dict[str, Any]]
    quoted: list[Quoted]


def make_master(
    lesson: str, language: str, cells: list[Cell], translate: Callable[[str, str], str]
) -> Master:
    """`translate(part, text)` gives a text of the lesson in `language`."""
    timing.check(lesson, cells)
    exercises = [cell.name for cell in cells if cell.role == "answer"]
    master = Master(v4.new_notebook(), exercises, {}, quoted_in(cells))
    with using(language):
        for cell, following in zip(cells, [*cells[1:], None], strict=True):
            source = timing.fill_in(rewrite(cell, partial(translate, cell.part)), cells)
            if cell.role == "predict":
                asked = master.predictions[cell.name] = prediction.parse(source)
                asked["lesson"] = lesson
                master.notebook.cells += _prediction_cells(cell, asked)
            elif cell.role:
                master.notebook.cells += _special_cells(cell, source, language)
            else:
                role = _role_by_place(cell, following, exercises)
                master.notebook.cells.append(_cell(cell.kind, source, cell.key, role))
    master.notebook.metadata.update(
        kernelspec={"display_name": "Python 3", "language": "python", "name": "python3"},
        language_info={"name": "python"},
        colab={"toc_visible": True},
        rocedu={"format": FORMAT, "lesson": lesson, "language": language},
    )
    return master


def _role_by_place(cell: Cell, following: Cell | None, exercises: list[str]) -> str:
    if following and following.role == "written":
        return "question"
    words = set(re.findall(r"(?<![\w.])\w+", cell.source))
    return "use" if cell.kind == "code" and words & set(exercises) else ""


def _prediction_cells(cell: Cell, asked: dict[str, Any]) -> Iterator[NotebookNode]:
    options = "\n".join(f"- **({letter})** {o['text']}" for letter, o in asked["options"].items())
    label = _("Predict.")
    text = f"**{label}** {asked['question']}\n\n{options}"
    yield _cell("markdown", text, f"ask-{cell.name}")
    menu = json.dumps(["?", *asked["options"]])
    call = f'rocedu.predict("{cell.name}", choice)'
    source = f"{NO_CHOICE}  # @param {menu}\n{set_up_guard()}\n{call}"
    yield _cell("code", source, cell.key, "predict", cell.name)


def _special_cells(cell: Cell, source: str, language: str) -> Iterator[NotebookNode]:
    made = _cell(cell.kind, source, cell.key, cell.role, cell.name)
    yield made
    if cell.role == "setup":
        made.source = source.replace('set_language("en")', f'set_language("{language}")')
        made.metadata.update(cellView="form", jupyter={"source_hidden": True})
        _for_nbgrader(made, "setup", locked=True)
    elif cell.role == "written":
        label = _("Your answer:")
        made.source = f"**{label}**\n\nBEGIN SOLUTION\n{source}\nEND SOLUTION"
        _for_nbgrader(made, cell.name or "written_answer", solution=True, grade=True, points=POINTS)
        # A cell of its own, so that feedback and the site can quote the question without it.
        how = _(
            "*To write in the cell above: on Colab, double-click it. In JupyterLab, click it once "
            "and press Enter, and look for the cursor before you type. Replace the capital "
            "letters with your answer, then press Shift+Enter.*"
        )
        yield _cell("markdown", how, f"how-{cell.key}", "instructions")
    elif cell.role == "answer":
        mark_as_answer(made, cell.name)
        yield new_test_cell(cell.name, find(cell.name).exercise.points)


def mark_as_answer(cell: NotebookNode, name: str) -> None:
    """Make the cell the answer to an exercise. A grade id that an instructor gave it stays."""
    copied = cell.metadata.get("rocedu", {}).get("name", name) != name
    if copied or not cell.metadata.get("nbgrader", {}).get("solution"):
        _for_nbgrader(cell, name, solution=True)
    cell.metadata["rocedu"] = {"role": "answer", "name": name}


def new_test_cell(name: str, points: float) -> NotebookNode:
    """The cell with an exercise's hidden test and visible check, in the current language."""
    stuck = _("Stuck? In a new cell, run {call}").format(call=f"rocedu.hint({name})")
    code = _TEST.format(name=name, points=points, guard=set_up_guard(), stuck=stuck)
    test = _cell("code", code, f"test-{name}", "test", name)
    _for_nbgrader(test, f"test_{name}", locked=True, grade=True, points=points)
    return test


def set_up_guard() -> str:
    """A line that stops a cell with advice, in the current language, until the set-up has run."""
    advice = _("Run the set-up cell at the top, and the cells after it.")
    return f"{SET_UP_GUARD}, {json.dumps(advice, ensure_ascii=False)}"


def code_of(notebook: NotebookNode) -> str:
    """The source of all the code cells together."""
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


def _cell(kind: str, source: str, key: str, role: str = "", name: str = "") -> NotebookNode:
    cell = (v4.new_code_cell if kind == "code" else v4.new_markdown_cell)(source, id=key)
    if role:
        cell.metadata["rocedu"] = {"role": role, **({"name": name} if name else {})}
    if role in _MAY_FAIL:
        cell.metadata["tags"] = ["raises-exception"]
    return cell


def _for_nbgrader(cell: NotebookNode, grade_id: str, **settings: object) -> None:
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    cell.metadata["nbgrader"] = {"schema_version": 3, "grade_id": grade_id, **plain, **settings}
