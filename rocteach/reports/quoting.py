"""What the pages quote from a lesson: its title and its questions."""

import re

from rocteach.course.master import Master

HEADING = re.compile(r"^#+ (.+)", re.MULTILINE)
_SOLUTION = re.compile(r"BEGIN SOLUTION[^\n]*\n(.*?)\n[^\n]*END SOLUTION", re.DOTALL)
# A question may close by saying where to type, which is of no use outside the notebook.
_WHERE_TO_TYPE = re.compile(r"(?<=[.?!])\s+[^.?!]*\b(next cell|próxima célula)\b[^.?!]*\.\s*$")


def title(master: Master) -> str:
    prose = (cell.source for cell in master.released.cells if cell.cell_type == "markdown")
    return next((heading for text in prose for heading in HEADING.findall(text)), master.lesson)


def question(master: Master, grade_id: str) -> str:
    """The Markdown that asks for an answer that is marked by hand, from its last heading on."""
    cells = master.released.cells
    ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in cells]
    # A task cell holds its own question.
    cell = cells[max(ids.index(grade_id) - (grade_id in master.written), 0)]
    text = HEADING.split(cell.source)[-1] if cell.cell_type == "markdown" else ""
    return _WHERE_TO_TYPE.sub("", text).strip()


def model_answer(master: Master, grade_id: str) -> str:
    """The master's own answer to a written question, or nothing if it has none."""
    return "\n".join(_SOLUTION.findall(master.notebook.cells[master.written[grade_id]].source))
