"""A written answer as the pages show it, and the choices that it should agree with."""

import re

from markupsafe import Markup

from rocteach.course.master import Master, grade_id_of
from rocteach.grading.results import Result
from rocteach.reports import markup

_FORM_FIELD = re.compile(r"^(\w+) *=.*# @param", re.MULTILINE)


def written_answer(result: Result, grade_id: str) -> Markup:
    """What the student wrote for a cell that is marked by hand, with its pictures, as HTML."""
    master, submission, work = result.master, result.submission, result.grades[grade_id].work
    if work and master.notebook.cells[master.written[grade_id]].cell_type == "code":
        return markup.python(work)
    cells = [submission.cells[at] for at in submission.written_in[grade_id]] if submission else []
    return markup.markdown(work, [picture for cell in cells for picture in cell.pictures])


def choices(result: Result) -> Markup:
    """The values set in the forms that lead to a written answer, each with its saved output."""
    names = "|".join(_fields_before_writing(result.master))
    if not (names and result.submission):
        return Markup()
    parts = []
    for cell in result.submission.cells:
        if cell.is_code and (lines := re.findall(rf"(?m)^(?:{names}) *=[^#\n]*", cell.source)):
            printed = re.sub(r"<Figure size .*>", "", cell.outputs).strip()
            parts.append(markup.python("\n".join(lines)))
            parts += [Markup("<pre>{}</pre>").format(printed)] if printed else []
            parts += [
                markup.picture(data, "The figure that was saved") for _, data in cell.pictures
            ]
            if not (printed or cell.pictures):
                parts.append(Markup("<p>No output of this cell was saved.</p>"))
    return Markup().join(parts)


def _fields_before_writing(master: Master) -> list[str]:
    """The fields of each form that has no other graded cell between it and a written answer."""
    fields: list[str] = []
    since_graded: list[str] = []
    for cell in master.released.cells:
        if grade_id_of(cell) in master.written:
            fields += since_graded
        if grade_id_of(cell) in master.points:
            since_graded = []
        elif cell.cell_type == "code" and "rocedu.predict(" not in cell.source:
            since_graded += _FORM_FIELD.findall(cell.source)
    return fields
