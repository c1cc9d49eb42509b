"""Which statements of a notebook make up each answer.

Only those that an answer needs are run. So a scratch cell, or one that illustrates, costs
nothing, and a fault in one answer cannot reach another that does not call it.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from rocteach.grading.cells import Cell
from rocteach.grading.master import Master
from rocteach.grading.statements import STAR, Names, Statement, parse_cell

_BUILTINS = Names(dir(builtins))
_LOOK_UP_BY_TEXT = Names({"eval", "exec", "globals"})
LESSON = -1  # The cell number of a statement that only the master has.


class Reading(Enum):
    """Which value a name has when the notebook sets it more than once."""

    AT_ANSWER = "as it stands at the answer"
    AT_END = "as it stands at the end of the notebook"
    UNSPOILT = "without the cells that overwrite a function or a module"


@dataclass(frozen=True, eq=False)
class Step:
    cell: int
    statement: Statement
    own: bool  # The student wrote it.


class Work:
    """The code of one notebook."""

    def __init__(self, cells: list[Cell], master: Master, edition: Master) -> None:
        """It is graded against `master`; `edition` is the one that the student worked in."""
        self.cells, self.master, self.edition = cells, master, edition
        written = [
            Step(index, statement, statement.text not in edition.texts)
            for index, cell in enumerate(cells)
            if cell.is_code
            for statement in parse_cell(cell.source)
        ]
        self.steps = _with_deleted(written, edition)
        self._order = {step: position for position, step in enumerate(self.steps)}
        self._sets = setters(self.steps, master.functions)

    def attempts(self, name: str) -> list[Step]:
        """Every definition of `name` that is Python and not a stub."""
        return [
            step
            for step in self._sets[name]
            if step.own and name in step.statement.binds and not step.statement.is_stub
        ]

    def answer(self, name: str) -> Step | None:
        """The last definition. A later `name = name(y, score)` is a result, not a definition."""
        attempts = self.attempts(name)
        if name in self.master.functions:
            likeliest = [step for step in attempts if _makes_function(step.statement, name)]
        else:
            likeliest = [step for step in attempts if step.cell in self.labelled_cells(name)]
        return next(reversed(likeliest or attempts), None)

    def labelled_cells(self, name: str) -> set[int]:
        """The cells that their metadata marks as the answer to `name`."""
        grade_id = self.master.notebook.cells[self.master.asked[name]].metadata.nbgrader.grade_id
        return {index for index, cell in enumerate(self.cells) if cell.grade_id == grade_id}

    def answer_cells(self, name: str) -> list[int]:
        """Where the student was meant to answer, or tried to."""
        defining = {step.cell for step in self.steps if name in step.statement.binds}
        return sorted((self.labelled_cells(name) | defining) - {LESSON})

    def syntax_error(self, name: str) -> Step | None:
        """The syntax error that spoils this answer. One in a cell of its own spoils nothing."""
        answer = self.answer(name)
        cells = [answer.cell] if answer else self.answer_cells(name)
        for step in reversed(self.steps):
            if step.statement.error and step.cell in cells:
                owner = self._owner(step)
                if owner is None or name in owner.statement.binds:
                    return step
        return None

    def broken(self, program: Iterable[Step]) -> list[Step]:
        """The syntax errors that leave undefined a name that `program` uses."""
        missing = {name for step in program for name in step.statement.uses}
        missing = {name for name in missing if all(s.statement.is_stub for s in self._sets[name])}
        return [s for s in self.steps if s.statement.error and s.statement.binds & missing]

    def lead_in(self, name: str) -> list[Step]:
        """What the answer's own cell runs before the answer is defined."""
        answer = self.answer(name)
        cells = [answer.cell] if answer else self.answer_cells(name)
        steps: list[Step] = []
        for step in self.steps:
            if step is answer:
                break
            if step.cell in cells and step.own and step.statement.code:
                is_answer = step.statement.binds & self.master.asked.keys()
                steps = [] if is_answer else [*steps, step]
        return steps

    def program(self, names: Iterable[str], reading: Reading = Reading.AT_ANSWER) -> list[Step]:
        """The statements to run, in order, so that `names` are defined."""
        names = list(names)
        answers = [answer.cell for answer in map(self.answer, names) if answer]
        at_end = reading is Reading.AT_END or not answers
        horizon = len(self.cells) if at_end else max(answers)
        chosen = {step for name in names for step in self.lead_in(name)}
        wanted = [*names, STAR, *(name for step in chosen for name in step.statement.uses)]
        seen: set[str] = set()
        while wanted:
            if (name := wanted.pop()) in seen:
                continue
            seen.add(name)
            steps = self._providers(name, horizon, reading)
            chosen.update(steps)
            wanted += [used for step in steps for used in step.statement.uses]
        return sorted(chosen, key=self._order.__getitem__)

    def _providers(self, name: str, horizon: int, reading: Reading) -> list[Step]:
        if name in _LOOK_UP_BY_TEXT:
            return [s for s in self.steps if s.statement.code and s.statement.is_definition]
        steps = self._sets[name]
        if name in self.master.functions:
            return [step for step in steps if not step.statement.is_stub] or steps
        if reading is Reading.UNSPOILT:
            sound = [s for s in steps if s.statement.is_definition or s.cell == horizon]
            steps = sound if sound or name in _BUILTINS else steps
        above = [step for step in steps if step.cell <= horizon]
        if name == STAR or name in _BUILTINS or any(name in s.statement.binds for s in above):
            return above
        # The notebook was not run from top to bottom: take the nearest cell below.
        below = [step.cell for step in steps if name in step.statement.binds]
        return [step for step in steps if step.cell <= below[0]] if below else self._sets[STAR]

    def _owner(self, broken: Step) -> Step | None:
        """In a cell with several answers, the one that a syntax error is in or follows."""
        answers = [
            step
            for step in self.steps
            if step.cell == broken.cell and step.statement.binds & self.master.asked.keys()
        ]
        before = [step for step in answers if self._order[step] <= self._order[broken]]
        return next(iter(before[-1:] or answers), None)


def setters(steps: list[Step], answers: Names) -> dict[str, list[Step]]:
    """For each name, the statements that bind it or may change what it holds."""
    statements = [step.statement for step in steps]
    modules = {name for statement in statements if statement.is_import for name in statement.binds}
    writes = {name: s.writes for s in statements if s.writes for name in s.binds - answers}
    functions = {name for s in statements if s.is_definition for name in s.binds}
    found = defaultdict(list)
    for step in steps:
        statement = step.statement
        changed = statement.changes.union(*(writes.get(name, ()) for name in statement.calls))
        if not isinstance(statement.node, ast.Assign):
            changed -= modules | functions  # `plt.plot(...)` does not change `plt`.
        for name in statement.binds | changed if statement.code else ():
            found[name].append(step)
    return found


def _with_deleted(written: list[Step], master: Master) -> list[Step]:
    """First the lesson's imports and variables that the notebook has lost, then its own code."""
    bound = {name for step in written if step.statement.code for name in step.statement.binds}
    present = {step.statement.text for step in written}
    lost = [
        Step(LESSON, statement, own=False)
        for _, statement in master.statements
        if statement.text not in present
        and (statement.is_import or (statement.binds | statement.changes) - bound)
        and not statement.binds & master.asked.keys()
    ]
    return lost + written


def _makes_function(statement: Statement, name: str) -> bool:
    match statement.node:
        case ast.Assign(value=ast.Constant()):
            return False
    return name not in statement.calls
