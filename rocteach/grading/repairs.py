"""What was odd about a hand-in: notes on each repair, and doubts that need the instructor."""

import ast
import re
from collections import Counter
from collections.abc import Iterator

from nbgrader import utils
from rapidfuzz import fuzz

from rocteach.grading.statements import STAR
from rocteach.grading.work import LESSON, Work

_LONGEST = 20_000  # Characters of one cell that are searched.
_NEUTRALISED = {
    "input()": re.compile(r"\b(?:input|getpass)\("),
    "shell commands and magics": re.compile(r"\bget_ipython\("),
    "google.colab": re.compile(r"\bgoogle\.colab\b"),
}


def notes(work: Work) -> Iterator[str]:
    yield from _on_cells(work)
    for name in work.master.asked:
        yield from (f"{name}: {note}" for note in _on_answer(work, name))
    own = "\n".join(step.statement.text for step in work.steps if step.own)
    if found := [kind for kind, pattern in _NEUTRALISED.items() if pattern.search(own)]:
        yield f"{', '.join(found)} had no effect"


def doubts(work: Work) -> Iterator[str]:
    """Answers that earn 0 although the student may have written them."""
    for name in work.master.asked:
        if work.answer(name) or work.syntax_error(name):
            continue
        defines = re.compile(rf"^[ \t]*def {name}\(.*^[ \t]+return\b", re.M | re.S)
        parsed = {step.cell for step in work.steps if name in step.statement.binds}
        unparsed = (cell for index, cell in enumerate(work.cells) if index not in parsed)
        if any(defines.search(cell.source[:_LONGEST]) for cell in unparsed):
            yield f"{name} is written where Python does not define it, such as a text cell"
        if others := _other_functions(work, name):
            yield f"{name} is not defined, but {', '.join(others)} is: it may have been renamed"


def _other_functions(work: Work, name: str) -> list[str]:
    """Finished functions that nothing uses, in the place of `name` or with a name like it."""
    used = {
        n for asked in work.master.asked for s in work.program([asked]) for n in s.statement.uses
    }
    homes = work.answer_cells(name)
    has_stub = any(name in step.statement.binds for step in work.steps)
    return [
        node.name
        for step in work.steps
        if step.own and isinstance(node := step.statement.node, ast.FunctionDef)
        if not step.statement.is_stub and node.name not in {*work.master.asked, *used}
        if (step.cell in homes and not has_stub) or fuzz.ratio(node.name.lower(), name) >= 85
    ]


def _on_cells(work: Work) -> Iterator[str]:
    found = Counter(cell.grade_id for cell in work.cells if cell.grade_id)
    if not found:
        yield "the cells had lost their metadata; answers were found by their content"
        return
    expected = {
        cell.metadata.nbgrader.grade_id: cell
        for cell in work.edition.released.cells
        if cell.metadata.get("nbgrader", {}).get("grade_id")
    }
    present = [grade_id for grade_id in found if grade_id in expected]
    edited = {
        cell.grade_id
        for cell in work.cells
        if cell.grade_id in present and cell.grade_id != "setup"  # Its archive is not the master's.
        if utils.is_locked(expected[cell.grade_id])
        if cell.source.split() != expected[cell.grade_id].source.split()
    }
    faults = {
        "duplicated cells were merged": [name for name in present if found[name] > 1],
        "missing cells were restored": [name for name in expected if name not in found],
        "changed locked cells were restored": sorted(edited),
    }
    yield from (f"{fault}: {', '.join(names)}" for fault, names in faults.items() if names)
    if present != [grade_id for grade_id in expected if grade_id in found]:
        yield "the cells were put back in order"


def _on_answer(work: Work, name: str) -> Iterator[str]:
    answer = work.answer(name)
    if work.syntax_error(name):
        yield "syntax error"
    if not answer:
        return
    if len({step.statement.text for step in work.attempts(name)}) > 1:
        yield "defined more than once; the last definition was graded"
    if any(
        s.statement.error and s.cell > answer.cell for s in work.steps if name in s.statement.binds
    ):
        yield "a later version has a syntax error; the earlier one was graded"
    if answer.cell not in work.labelled_cells(name) and any(cell.grade_id for cell in work.cells):
        yield "the answer was found outside its cell"
    borrowed = [step for step in work.program([name]) if step.cell != answer.cell]
    helpers = {n for step in borrowed if step.own for n in step.statement.binds}
    if helpers := helpers - {STAR, *work.master.asked}:
        yield f"kept from other cells: {', '.join(sorted(helpers)[:8])}"
    if lost := {n for step in borrowed if step.cell == LESSON for n in step.statement.binds}:
        yield f"restored from the lesson: {', '.join(sorted(lost)[:8])}"
