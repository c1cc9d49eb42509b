"""One master, merged with the installed version and tailored to the settings. No file is read."""

import secrets
from copy import deepcopy
from dataclasses import dataclass, replace

from nbformat import NotebookNode
from nbgrader import utils

from rocedu.quiz import QUESTIONS
from rocteach.course.master import Master, grade_id_of, role_of
from rocteach.course.outline import blocks, needed
from rocteach.course.settings import Settings
from rocteach.course.update import tailoring
from rocteach.course.update.merging import Conflict, content, merge
from rocteach.course.update.pairing import Cells, id_of, pair_cells
from rocteach.course.update.tailoring import names_with_role
from rocteach.questions.bank import BANK, SITTINGS, notebook_questions


@dataclass(frozen=True)
class Revision:
    master: NotebookNode
    original: NotebookNode  # The base of the next merge.
    conflicts: list[Conflict]
    held: int  # How many cells were not updated, because hand-ins depend on them.


def revise(
    base: NotebookNode,
    theirs: NotebookNode,
    ours: NotebookNode,
    settings: Settings,
    frozen: Cells = (),
) -> Revision:
    """Their master with our changes and the settings in it. The `frozen` cells of theirs stay."""
    about = ours.metadata.rocedu
    if about.lesson in SITTINGS:
        was, their, our = _with_questions_taught([base.cells, theirs.cells, ours.cells], settings)
    else:
        was, their, our = _with_given(
            base.cells, theirs.cells, ours.cells, settings, about.language
        )
    positions = [i for i, cell in enumerate(their) if any(cell is other for other in frozen)]
    merged = merge(was, their, [*tailoring.heading(settings), *our], positions)
    cells = tailoring.numbered(merged.cells) if about.lesson in SITTINGS else merged.cells
    master, original = _with_cells(theirs, cells), _with_cells(ours, merged.next_base)
    master.metadata.rocedu = deepcopy(about)
    return Revision(master, original, merged.conflicts, merged.held)


def _with_questions_taught(versions: list[Cells], settings: Settings) -> list[Cells]:
    untaught = QUESTIONS.keys() - notebook_questions(settings.lessons)
    return [
        tailoring.numbered(tailoring.without_questions(cells, untaught), counting=False)
        for cells in versions
    ]


def _with_given(
    base: Cells, theirs: Cells, ours: Cells, settings: Settings, language: str
) -> list[Cells]:
    """All three are tailored before the merge, so that no edit stands in a setting's way."""
    dropped = tailoring.dropped_exercises(base, theirs) - set(settings.given)
    base, theirs, ours = (
        tailoring.with_given(cells, settings.given, dropped, language)
        for cells in (base, theirs, ours)
    )
    # An exercise that the base lacks is taken from ours: one asked again, or one put back solved.
    staying = names_with_role(theirs, "given") & names_with_role(ours, "given")
    others = names_with_role(base, "given") - staying
    return [tailoring.without_solved(base, others), tailoring.without_solved(theirs, others), ours]


def _with_cells(notebook: NotebookNode, cells: list[NotebookNode]) -> NotebookNode:
    """A copy with these cells, each under an id of its own."""
    copy = deepcopy(notebook)
    copy.cells, copy.nbformat_minor = cells, max(notebook.nbformat_minor, 5)
    taken = {""}
    for cell in cells:
        cell.id = secrets.token_hex(4) if id_of(cell) in taken else id_of(cell)
        taken.add(cell.id)
    return copy


def as_handed_out(settings: Settings, master: Master) -> Settings:
    """The settings, with the `given` exercises or the quiz's lessons that this master has."""
    cells = master.notebook.cells
    if master.is_quiz:
        asked = names_with_role(cells, "answer_value")
        return replace(settings, lessons=tuple(BANK[name].lesson for name in asked & BANK.keys()))
    given = names_with_role(cells, "given") - tailoring.dropped_exercises([], cells)
    return replace(settings, given=tuple(given))


def cells_that_marks_rest_on(master: Master, theirs: NotebookNode) -> list[NotebookNode]:
    """Those of `theirs` that grading reads: tests and answers, and what they need."""
    tested = {name for test in master.tests for block in blocks(test.added) for name in block.uses}
    used = needed(tested, [block for _, block in master.code])
    code = {master.notebook.cells[index].source for index, block in master.code if block in used}
    # A written answer is looked for between its question and the instructions below it.
    written = [i for i, cell in enumerate(theirs.cells) if grade_id_of(cell) in master.written]
    return [
        cell
        for i, cell in enumerate(theirs.cells)
        if is_graded(cell)
        or role_of(cell) in ("question", "instructions", "given")
        or (cell.source in code and role_of(cell) != "setup")
        or i + 1 in written
    ]


def is_graded(cell: NotebookNode) -> bool:
    return bool(utils.is_grade(cell) or utils.is_solution(cell) or utils.is_task(cell))


def differences(before: Cells, after: Cells) -> list[str]:
    """What has changed from one version of a master to the next, in a few words each."""
    pairs = pair_cells(before, after)
    counts = {
        "changed": sum(content(before[i]) != content(after[j]) for i, j in pairs.items()),
        "added": len(after) - len(pairs),
        "removed": len(before) - len(pairs),
    }
    told = [f"{n} {'cell' if n == 1 else 'cells'} {how}" for how, n in counts.items() if n]
    for role, label in [
        ("given", "handed out solved"),
        ("answer", "exercises added"),
        ("answer_value", "questions added"),
    ]:
        if gained := names_with_role(after, role) - names_with_role(before, role):
            told.append(f"{label}: {', '.join(sorted(gained))}")
    if lost := names_with_role(before, "answer_value") - names_with_role(after, "answer_value"):
        told.append(f"questions removed: {', '.join(sorted(lost))}")
    return told
