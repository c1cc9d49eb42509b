"""A course folder, and the instructor's moves in it."""

import csv
import io
import json
from contextlib import contextmanager

from nbformat import v4
from rich.console import Console

from rocteach.commands.grade import Options, grade
from rocteach.course.folder import Course
from rocteach.course.master import grade_id_of, load_notebook
from tests.platforms.made_up import unpacked

MOODLE = (
    '\ufeffIdentifier,"Full name","ID number","Email address",Status,Grade,"Maximum Grade",'
    '"Last modified (grade)"\n'
    '"Participant 101","Ana Silva",0071,ana@example.org,"Submitted for grading",,10.00,-\n'
    '"Participant 102","João Lima",0072,joao@example.org,"Submitted for grading - 2 days late",,'
    "10.00,-\n"
    '"Participant 103","Ana Silva",0073,ana2@example.org,"No submission",,10.00,-\n'
)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Stage 1: ROC (501),Stage 10 (502),Lab (503),"
    "Current Score\n"
    "    Points Possible,,,,,10.00,5.00,50.00,(read only)\n"
    '"Silva, Ana",101,0071,asilva,A,,4.00,,80\n'
    '"Lima, João",102,0072,jlima,A,,3.00,,60\n'
    '"Silva, Ana",103,0073,asilva2,A,,,,\n'
)


def moodle(name, participant, file="x.ipynb"):
    return f"{name}_{participant}_assignsubmission_file/{file}"


def outcomes(marks):
    return {name: f"{row['status']} {row['score']}".strip() for name, row in marks.items()}


def graded_cell(grade_id, source, points=4):
    about = {"grade": True, "solution": False, "locked": True, "task": False, "schema_version": 3}
    about |= {"grade_id": grade_id, "points": points}
    return v4.new_code_cell(source, metadata={"nbgrader": about})


class Classroom:
    def __init__(self, root):
        self.root, self.folder, self.said = root, root.parent, ""

    @property
    def course(self):
        return Course.open(self.root)

    def hand_in(self, files, download="handins"):
        return unpacked(self.folder / download, files)

    def grade(self, assignment, handins=None, sheet=None, **options):
        """The marks file's rows, by student. `sheet` is the sheet's text, or its path."""
        if isinstance(sheet, str):
            (self.folder / "sheet.csv").write_bytes(sheet.encode())
            sheet = self.folder / "sheet.csv"
        console = Console(file=(said := io.StringIO()), width=1000)
        self.results = grade(assignment, handins, self.root, Options(sheet, **options), console)
        self.said = said.getvalue()
        return self.marks(self.results.master.lesson)

    def marks(self, lesson):
        return {row["student"]: row for row in self.read(f"{lesson}.csv")}

    def code(self, lesson, file):
        return next(row["code"] for row in self.read(f"{lesson}-files.csv") if row["file"] == file)

    def output(self, name):
        return self.root / "marks" / name

    def read(self, name):
        with self.output(name).open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream))

    def feedback(self, student, assignment):
        path = self.root / "feedback" / student / assignment / f"{assignment}.html"
        return path.read_text(encoding="utf-8") if path.exists() else None

    def gradebook(self):
        return Course.load(self.root / "nbgrader_config.py").gradebook()

    def mark_by_hand(self, student, assignment, points, comment=None, cell="written_answer"):
        """What formgrader does."""
        where = (cell, assignment, assignment, student)
        with self.gradebook() as gradebook:
            mark = gradebook.find_grade(*where)
            mark.manual_score = points
            mark.needs_manual_grade = points is None and mark.auto_score is None
            if comment:
                gradebook.find_comment(*where).manual_comment = comment
            gradebook.db.commit()

    @contextmanager
    def editing(self, assignment):
        """The master, saved afterwards, and its cells by grade id."""
        path = self.root / "source" / assignment / f"{assignment}.ipynb"
        master = load_notebook(path)
        yield master, {grade_id_of(cell): cell for cell in master.cells}
        path.write_text(json.dumps(master), encoding="utf-8")

    def set_points(self, assignment, cell, points):
        with self.editing(assignment) as (_, cells):
            cells[cell].metadata.nbgrader.points = points

    def stored(self):
        """The bytes of everything that grading writes, but for what it can make again."""
        paths = (path for path in self.root.rglob("*") if path.is_file())
        return {p: p.read_bytes() for p in paths if not {"cache", "grade.lock"} & {*p.parts}}
