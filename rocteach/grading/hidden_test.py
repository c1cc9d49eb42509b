"""The hidden test as it runs in a plain nbgrader course, inside the student's kernel."""

import re
from pathlib import Path
from typing import Any

import nbformat

from rocedu.checking import CheckFailed, already_marked
from rocedu.checking.showing import shell
from rocedu.checking.specs import specs
from rocteach.course.seed import course_seed
from rocteach.exercises.judging import judge

_SIGNS_OF_A_COURSE = (".rocteach/seed", "nbgrader_config.py", "gradebook.db")


def hidden_test(name: str, function: Any, points: float) -> None:
    """Give the running test cell the share of its points that `function` earns in exercise `name`.

    The points are the cell's own, as the instructor has set them; `points` if it cannot be found.
    """
    course = _course_root(Path.cwd())
    verdict = judge(name, function, course_seed(course), course)
    # The check that follows in the cell may be of an exercise that only this course has.
    specs()[name] = verdict.spec
    ipython = shell()
    if verdict.share == 1:
        print(verdict.feedback())
        return
    if verdict.share == 0 or ipython is None:
        raise CheckFailed(verdict.feedback(), verdict.mistake)

    # nbgrader takes a cell's first result as its points and looks no further. So the result
    # waits for the end of the cell, in case an instructor's own assert fails on the way.
    def give_points(cell: Any) -> None:
        ipython.events.unregister("post_run_cell", give_points)
        already_marked.discard(name)
        if cell.result is not None:
            ipython.display_pub.clear_output()
        print(verdict.feedback())
        if not cell.success:
            return
        ipython.displayhook.quiet = lambda: False  # a closing semicolon would hide the points
        try:
            ipython.displayhook(verdict.share * _points_of(name, points))
        finally:
            del ipython.displayhook.quiet

    already_marked.add(name)
    ipython.events.register("post_run_cell", give_points)


def _points_of(name: str, default: float) -> float:
    """nbgrader runs a notebook in its folder, with each cell's points restored from the master."""
    call = re.compile(rf"hidden_test\(\s*['\"]{name}['\"]")
    for path in sorted(Path.cwd().glob("*.ipynb")):
        for cell in nbformat.read(path, 4).cells:
            about = cell.metadata.get("nbgrader", {})
            if about.get("grade") and call.search(cell.source):
                return float(about.points)
    return default


def _course_root(folder: Path) -> Path:
    # nbgrader runs in ROOT/autograded/STUDENT/ASSIGNMENT, among files that the student sent.
    for parent in folder.parents:
        if parent.name == "autograded":
            return parent.parent
    for parent in (folder, *folder.parents):
        if any((parent / sign).exists() for sign in _SIGNS_OF_A_COURSE):
            return parent
    return folder
