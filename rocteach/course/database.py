"""Keeping the list of an assignment's cells in nbgrader's gradebook up to date.

nbgrader's `generate_assignment` does the same, with a commit for each cell.
"""

import json
from contextlib import suppress
from typing import Any

from nbgrader import api, utils

from rocteach.course.master import Master
from rocteach.errors import UserError


def register(gradebook: api.Gradebook, master: Master) -> api.Notebook:
    """Record the master's cells and points, and return its row. Marks already given stay."""
    db, name = gradebook.db, master.assignment
    try:
        notebook = gradebook.find_notebook(name, name)
    except api.MissingEntry:
        assignment = db.query(api.Assignment).filter_by(name=name).one_or_none()
        notebook = api.Notebook(
            name=name,
            assignment=assignment or api.Assignment(name, course_id=gradebook.course_id),
            kernelspec=json.dumps(master.notebook.metadata.get("kernelspec", {})),
        )
        db.add(notebook)
    recorded = _recorded(notebook)
    if added := master.points.keys() - {grade_id for _, grade_id in recorded}:
        _refuse_with_submissions(notebook, f"gained the graded cell {min(added)!r}")
    for (kind, grade_id), columns in _rows(master).items():
        row = recorded.pop((kind, grade_id), None) or kind(name=grade_id, notebook=notebook)
        for column, value in columns.items():
            setattr(row, column, value)
        db.add(row)
    for row in recorded.values():
        grades, comments = getattr(row, "grades", None) or [], getattr(row, "comments", None) or []
        if any(map(_by_hand, [*grades, *comments])):
            db.rollback()
            raise UserError(
                f"The cell {row.name!r} is gone from the master of {name}, but it has marks or "
                "comments given by hand. Put it back, or clear them in formgrader."
            )
        for gone in [*grades, *comments, row]:
            db.delete(gone)
    db.commit()
    return notebook


def check_release(gradebook: api.Gradebook, master: Master) -> None:
    """Raise UserError if nbgrader would refuse to release this master, as it does too late."""
    with suppress(api.MissingEntry):
        notebook = gradebook.find_notebook(master.assignment, master.assignment)
        if changed := {name for _, name in _rows(master).keys() ^ _recorded(notebook).keys()}:
            _refuse_with_submissions(notebook, f"gained or lost the cell {min(changed)!r}")


def _refuse_with_submissions(notebook: api.Notebook, change: str) -> None:
    if notebook.submissions:
        raise UserError(
            f"The master of {notebook.name} has {change} since its hand-ins were graded, so it "
            "is not the notebook that those students were given. Undo that in the master. "
            "Nothing was changed."
        )


def _recorded(notebook: api.Notebook) -> dict[tuple[type, str], Any]:
    rows = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
    return {(type(row), row.name): row for row in [*rows, *notebook.source_cells]}


def _by_hand(row: api.Grade | api.Comment) -> bool:
    if isinstance(row, api.Comment):
        return bool(row.manual_comment)
    return row.manual_score is not None or bool(row.extra_credit)


def _rows(master: Master) -> dict[tuple[type, str], dict[str, Any]]:
    rows: dict[tuple[type, str], dict[str, Any]] = {}
    for cell in master.saved.cells:
        about = cell.metadata.get("nbgrader", {})
        worth = {"max_score": float(about.get("points", 0)), "cell_type": cell.cell_type}
        kinds = {
            api.GradeCell: (utils.is_grade(cell), worth),
            api.TaskCell: (utils.is_task(cell), worth),
            api.SolutionCell: (utils.is_solution(cell), {}),
        }
        if not (utils.is_locked(cell) or any(applies for applies, _ in kinds.values())):
            continue
        if (api.SourceCell, about.grade_id) in rows:
            raise UserError(
                f"Two cells in the master of {master.assignment} have the id {about.grade_id!r}."
            )
        rows |= {(kind, about.grade_id): row for kind, (applies, row) in kinds.items() if applies}
        rows[api.SourceCell, about.grade_id] = {
            "cell_type": cell.cell_type,
            "locked": utils.is_locked(cell),
            "source": cell.source,
            "checksum": about.get("checksum"),
        }
    return rows
