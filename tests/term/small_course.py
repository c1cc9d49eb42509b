"""A course whose lessons have one exercise and one written answer, and whose code is not run.

An answer `return 3` earns 3 of 4 points. All else is real: the commands, the record, nbgrader's
gradebook, the pages and the files to upload.
"""

import copy
import json
import re
import shutil
from contextlib import ExitStack, contextmanager
from functools import cache, lru_cache, partial
from unittest import mock

import nbgrader.api
import sqlalchemy

from rocteach import material, platforms
from rocteach.course import database
from rocteach.course.folder import Course
from rocteach.course.grades import Grade
from rocteach.grading import gradebook as grading
from rocteach.grading.autograder import Autograder
from rocteach.handins import downloads
from rocteach.reports import feedback

LESSONS = ("stage1", "stage2", "lab")
POINTS = 4  # For the exercise, and at first for the written answer.


@cache
def _master(lesson):
    notebook = json.loads(material.notebook_path(material.ROOT, "source", lesson).read_bytes())
    roles = [cell["metadata"].get("rocedu", {}).get("role") for cell in notebook["cells"]]
    written = roles.index("written")
    kept = {roles.index(role) for role in ("identity", "answer", "test")} | {written - 1, written}
    notebook["cells"] = [cell for at, cell in enumerate(notebook["cells"]) if at in kept]
    notebook["cells"][-2]["source"] = "## A question\n\nWhat do you advise?"
    return notebook


def hand_in(lesson, ids, points, text, token):
    """A notebook in which `token` stands in a comment, so that no two are the same file."""
    notebook = copy.deepcopy(_master(lesson))
    identity, answer, test, _, written = notebook["cells"]
    identity["source"] = f"team = {ids!r}" if lesson == "lab" else f"student_id = {ids[0]!r}"
    name = answer["metadata"]["rocedu"]["name"]
    answer["source"] = f"def {name}():\n    return {points}  # {token}"
    test["source"] = f"rocedu.check({name})"
    written["source"] = f"{written['source'][0].strip()}\n\n{text}"
    return json.dumps(notebook).encode()


def _grade(self, jobs):
    for master, submission in jobs:
        code = next(cell.source for cell in submission.cells if cell.source.startswith("def "))
        [test], [written] = master.tests, master.written
        points = int(re.search(r"return (\d)", code)[1])
        yield (
            submission,
            [
                Grade(test.grade_id, POINTS, points, code, "right"),
                Grade(written, master.points[written], None, submission.written[written]),
            ],
        )


@contextmanager
def small_course(root):
    """Gives a function that makes the course at `root` new again, and returns that path."""
    masters = {material.notebook_path(root, "source", name): _master(name) for name in LESSONS}

    def write_masters():
        for path, master in masters.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(master), encoding="utf-8")

    @cache
    def course_with(*sources):
        return Course.load(root / "nbgrader_config.py")

    def open_course(directory):
        return course_with(*(path.read_bytes() for path in masters))

    write_masters()
    shutil.copy(material.ROOT / "nbgrader_config.py", root)
    course = open_course(root)
    with course.gradebook() as gradebook:
        for master in course.masters.values():
            database.register(gradebook, master)
    empty_gradebook = (root / "gradebook.db").read_bytes()

    def anew():
        for name in (".rocteach", "marks", "submitted", "autograded", "feedback"):
            shutil.rmtree(root / name, ignore_errors=True)
        (root / "gradebook.db").write_bytes(empty_gradebook)
        write_masters()
        return root

    # Reading each file, and opening the gradebook, only once saves most of a term's time.
    engine = sqlalchemy.create_engine(
        f"sqlite:///{root}/gradebook.db", poolclass=sqlalchemy.NullPool
    )
    sqlalchemy.event.listen(engine, "connect", lambda db, _: db.execute("PRAGMA synchronous=OFF"))
    with mock.patch.object(nbgrader.api, "create_engine", return_value=engine):
        gradebook = course.gradebook()
    read = lru_cache(200)(partial(downloads.read_submission, masters=[*course.masters.values()]))
    with ExitStack() as stack:
        for owner, name, stand_in in [
            (Course, "open", open_course),
            (Course, "gradebook", lambda self: gradebook),
            (grading, "register", lambda book, master: book.find_notebook(*[master.lesson] * 2)),
            (downloads, "read_submission", lambda data, _: read(data)),
            (platforms, "read_sheet", lru_cache(20)(platforms.read_sheet)),
            (feedback, "figures", lambda master: []),  # These lessons have none.
            (Autograder, "grade", _grade),
            (Autograder, "stamp", lambda self, master: repr(master.points)),
            (Autograder, "students_python", True),
            (Autograder, "lacking", lambda *arguments: []),
        ]:
            stack.enter_context(mock.patch.object(owner, name, stand_in, create=True))
        yield anew
