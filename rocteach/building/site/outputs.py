"""Run a lesson, and after it the code of its deck, which may use the lesson's variables."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field

from rocteach.building.site import forms
from rocteach.building.site.edition import Edition
from rocteach.building.site.recording import Output, Step, record
from rocteach.building.site.sources import FIELD, Block
from rocteach.building.site.syllabus import Assignment, is_example, role
from rocteach.errors import UserError


@dataclass(frozen=True)
class Outputs:
    """What each step showed. A step's key is one of these:

    a cell's id; ("before", that id), for the variables that the cell found; a form's id with a
    setting; a deck's block; a paragraph's block with a {{ field }} in it.
    """

    steps: dict[Hashable, list[Output]] = field(default_factory=dict)

    def of(self, key: Hashable, place: str) -> list[Output]:
        """The step's outputs. If it failed, a UserError that names the `place`."""
        made = self.steps.get(key, [])
        for output in made:
            if output["kind"] == "error":
                raise UserError(f"{place}: {output['text']}")
        return made

    def variables_before(self, cell: str) -> dict[str, str]:
        """The variables that a page can hold, each packed as text."""
        return dict(self.steps["before", cell][0]["packed"])


def run(edition: Edition, assignment: Assignment | None, blocks: list[Block]) -> Outputs:
    """Without an assignment, the blocks start with nothing but `rocedu`."""
    steps: dict[Hashable, Step] = {
        "start": {"code": f"import rocedu\nrocedu.set_language({edition.language!r})"}
    }
    if assignment:
        steps |= _lesson_steps(assignment)
    for block in blocks:
        if block.is_code:
            steps[block] = {"code": edition.translate(block)}
        for found in FIELD.finditer(block.source if block.kind == "text" else ""):
            shown = f"print(format(({found['expression']}), {found['format'] or ''!r}))"
            steps[block, found[0]] = {"code": shown}
    made = record(list(steps.values()), assignment)
    outputs = Outputs(dict(zip(steps, made, strict=True)))
    if assignment:
        for cell in assignment.master.cells:
            outputs.of(cell.id, f"This cell of {assignment.name} fails:\n{cell.source}\nIts error")
    return outputs


def _lesson_steps(assignment: Assignment) -> dict[Hashable, Step]:
    steps: dict[Hashable, Step] = {}
    chains = {chain[0].cell: chain for chain in forms.chains(assignment.master.cells)}
    for cell in assignment.master.cells:
        if role(cell) == "answer":
            steps["before", cell.id] = {"keep": "all"}
        elif role(cell) == "use":
            steps["before", cell.id] = {"keep": sorted(set(re.findall(r"\w+", cell.source)))}
        # The cells as they stand run afterwards, so the rest of the lesson has their values.
        if cell.id in chains:
            for form, setting, code in forms.runs(chains[cell.id]):
                steps[form.cell, setting] = {"code": code}
        if is_example(cell) or role(cell) in ("setup", "answer"):
            steps[cell.id] = {"code": cell.source}
    return steps
