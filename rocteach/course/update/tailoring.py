"""What the settings do to a master: its heading, exercises given solved, the quiz's questions."""

import re
from collections.abc import Collection
from copy import deepcopy

from nbformat import NotebookNode, v4

from rocedu.i18n import _, using
from rocteach.course.master import grade_id_of, role_of
from rocteach.course.settings import Settings
from rocteach.course.update.pairing import Cells, id_of

_MARKER = re.compile(r"^.*(?:BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
_HEADING_ID = "c0c0c0c0c0"  # Of the form by which grading knows a lesson's own cells.


def heading(settings: Settings) -> list[NotebookNode]:
    """The cell that names the course and its teacher, or no cell."""
    title, teacher = as_markdown(settings.title), as_markdown(settings.teacher)
    parts = [part for part in (title and f"**{title}**", teacher) if part]
    if not parts:
        return []
    marks = {"rocedu": {"role": "course", "name": "heading"}}
    return [v4.new_markdown_cell(" · ".join(parts), id=_HEADING_ID, metadata=marks)]


def as_markdown(text: str) -> str:
    """Markdown that shows the text as it is."""
    # A dollar sign needs an element of its own, or Jupyter reads a formula from it.
    return re.sub(r"[\\`*_\[\]<>#&~|]", r"\\\g<0>", text).replace("$", "<span>$</span>")


def names_with_role(cells: Cells, role: str) -> set[str]:
    return {_name(cell) for cell in cells if role_of(cell) == role}


def _name(cell: NotebookNode) -> str:
    return cell.metadata.get("rocedu", {}).get("name", "")


def with_given(
    cells: Cells, given: Collection[str], dropped: Collection[str], language: str
) -> list[NotebookNode]:
    """The cells with these exercises solved, and without their tests."""
    names = {*given, *dropped}
    tailored = []
    for cell in cells:
        if role_of(cell) == "answer" and _name(cell) in names:
            tailored.append(_solved(cell, language, _name(cell) in dropped))
        elif not (role_of(cell) == "test" and _name(cell) in names):
            tailored.append(cell)
    return tailored


def _solved(answer: NotebookNode, language: str, is_dropped: bool) -> NotebookNode:
    with using(language):
        comment = _("This exercise is solved for you, and earns no points. Read it, and run it.")
    cell = deepcopy(answer)
    cell.source = f"# {comment}\n{_MARKER.sub('', answer.source).rstrip()}"
    cell.metadata.pop("nbgrader", None)
    cell.metadata.rocedu.role = "given"
    if is_dropped:
        cell.metadata.rocedu.dropped = True
    return cell


def dropped_exercises(base: Cells, theirs: Cells) -> set[str]:
    """The exercises that the instructor deleted from the master, and that its code still calls.

    They come back solved, with a mark by which later updates leave them so.
    """
    code = "\n".join(cell.source for cell in theirs if cell.cell_type == "code")
    present = {*map(_name, (c for c in theirs if role_of(c) != "test")), *map(grade_id_of, theirs)}
    deleted = names_with_role(base, "answer") - present
    called = {
        name
        for name in deleted
        if re.search(rf"(?<![\w.]){name}\b", code)
        and not re.search(rf"^(def {name}\b|{name} *=)", code, re.MULTILINE)
    }
    return called | {_name(c) for c in theirs if c.metadata.get("rocedu", {}).get("dropped")}


def without_solved(cells: Cells, names: Collection[str]) -> list[NotebookNode]:
    """The cells, but for those that give these exercises solved."""
    return [cell for cell in cells if not (role_of(cell) == "given" and _name(cell) in names)]


def without_questions(cells: Cells, names: Collection[str]) -> list[NotebookNode]:
    """A quiz's cells, but for the heading, text, answer and test of each of these questions."""
    headings = {f"title-{name}" for name in names}
    return [cell for cell in cells if _name(cell) not in names and id_of(cell) not in headings]


def numbered(cells: Cells, counting: bool = True) -> list[NotebookNode]:
    """A quiz's cells with its headings numbered from 1, or else all with the number 0.

    They are merged with the number 0, so that a new number is not taken for an edit.
    """
    copies = deepcopy(list(cells))
    headings = [cell for cell in copies if id_of(cell).startswith("title-")]
    for number, cell in enumerate(headings, 1):
        cell.source = re.sub(r"\A## \d+\.", f"## {number if counting else 0}.", cell.source)
    return copies
