"""A lesson's exercises as its page offers them, and what the page's Python needs for them."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode

from rocteach.building.site.in_browser import is_definition
from rocteach.building.site.outputs import Outputs
from rocteach.building.site.recording import answer_of
from rocteach.building.site.syllabus import Assignment, is_example, role

_SOLUTION_MARK = re.compile(r"^[ #]*(BEGIN|END) SOLUTION *\n?", re.MULTILINE)
_OPTION = re.compile(r"^- \*\*\((\w)\)\*\* (.*)", re.MULTILINE)
_LABEL = re.compile(r"^\*\*\w+\.\*\* ")  # **Predict.**


@dataclass(frozen=True)
class Exercise:
    name: str
    solution: str
    test: str  # the id of the cell that checks it, or ""
    hints: list[str]
    runs_in_page: bool
    lacks: str  # the package that it needs and the page has not, where that is known


@dataclass(frozen=True)
class Trial:
    """What came of trying a release in a Python like the page's."""

    exercises: dict[str, Exercise]  # by the id of the answer's cell
    predictions: dict[str, dict[str, Any]]
    context: dict[str, Any]  # for `in_browser.prepare`


def try_out(assignment: Assignment, outputs: Outputs) -> Trial:
    cells = assignment.release.cells
    answers = {cell.id: _name(cell) for cell in cells if role(cell) == "answer"}
    solutions = {name: solution_in(assignment, cell) for cell, name in answers.items()}
    context = _context(cells, outputs)
    request = {"notebook": assignment.release_text, "context": context, "solutions": solutions}
    tried = answer_of("trial", request)
    exercises = {}
    for cell, name in answers.items():
        checks = (one for one in cells if role(one) == "test" and f"check({name})" in one.source)
        test = next((one.id for one in checks), "")
        found = tried["exercises"].get(name, {"reply": {}, "hints": []})
        passes, lacks = found["reply"].get("passed", False), found["reply"].get("lacks", "")
        exercises[cell] = Exercise(
            name, solutions[name], test, found["hints"], passes and bool(test), lacks
        )
    predictions = _as_worded(cells, tried["predictions"])
    return Trial(exercises, predictions, context | {"models": tried["models"]})


def _as_worded(cells: list[NotebookNode], known: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The predictions that these cells ask, in their words, which an instructor may change."""
    texts = {cell.id: cell.source for cell in cells}
    predictions = {}
    for name, asked in known.items():
        if f"ask-{name}" not in texts or f"predict-{name}" not in texts:
            continue
        text = texts[f"ask-{name}"]
        for letter, option in _OPTION.findall(text):
            asked["options"].get(letter, {})["text"] = option
        question = _LABEL.sub("", _OPTION.split(text)[0]).strip()
        predictions[name] = asked | {"question": question}
    return predictions


def solution_in(assignment: Assignment, cell: str) -> str:
    """The master's cell of that id, without nbgrader's marks."""
    (source,) = (one.source for one in assignment.master.cells if one.id == cell)
    return _SOLUTION_MARK.sub("", source).rstrip()


def _name(cell: NotebookNode) -> str:
    """The function that the answer's cell is for, or else its grade id."""
    grade_id = cell.metadata.nbgrader.grade_id
    defined = re.findall(r"^def (\w+)", cell.source, re.MULTILINE)
    return str(defined[-1] if defined and grade_id not in defined else grade_id)


def _context(cells: list[NotebookNode], outputs: Outputs) -> dict[str, Any]:
    """Each exercise has what the notebook has there, and what later examples of its use need."""
    places: dict[str, int] = {}  # Several exercises share most of their values.
    exercises = {}
    for at, cell in enumerate(cells):
        if role(cell) != "answer":
            continue
        uses = [later for later in cells[at:] if role(later) == "use"]
        packed: dict[str, str] = {}
        for one in [*reversed(uses), cell]:
            packed |= outputs.variables_before(one.id)
        exercises[_name(cell)] = {
            "variables": {
                name: places.setdefault(one, len(places)) for name, one in packed.items()
            },
            "statements": [text for one in cells[:at] for text in _definitions(one)],
        }
    return {"values": list(places), "exercises": exercises}


def _definitions(cell: NotebookNode) -> list[str]:
    """The imports and functions of a cell that the lesson runs."""
    from IPython.core.inputtransformer2 import TransformerManager

    if is_example(cell):
        with suppress(SyntaxError):
            tree = ast.parse(TransformerManager().transform_cell(cell.source))
            return [ast.unparse(node) for node in tree.body if is_definition(node)]
    return []
