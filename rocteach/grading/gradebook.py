"""Reading and writing one lesson's submissions in nbgrader's gradebook.

Beside nbgrader's tables we keep one of our own, with a snapshot of what we last wrote for each
student. The two are committed together. So whatever differs from the snapshot was typed in
formgrader, also after a killed run, or in a gradebook that was put back from a backup.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import msgspec
import sqlalchemy as sql
from nbgrader import api
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import joinedload, selectinload

from rocteach.course.database import register
from rocteach.course.folder import Course
from rocteach.course.grades import Grade, ManualGrade
from rocteach.course.master import Master, grade_id_of
from rocteach.course.names import digest
from rocteach.errors import SAFE, UserError
from rocteach.grading.manual import counted_points

_NO_RESPONSE = "No response."  # nbgrader's own words.
_SNAPSHOTS = sql.Table(
    "rocteach_snapshots",
    sql.MetaData(),
    sql.Column("lesson", sql.String(128), primary_key=True),
    sql.Column("written", sql.BigInteger, nullable=False),
    sql.Column("students", sql.LargeBinary(2**30), nullable=False),
)


@dataclass(frozen=True)
class Boxes:
    """What the instructor can type in formgrader for one question."""

    points: float | None = None
    extra_credit: float | None = None
    comment: str = ""

    @classmethod
    def showing(cls, given: ManualGrade | None, max_score: float) -> "Boxes":
        if not given:
            return cls()
        return cls(counted_points(given, max_score), given.extra_credit, given.comment)


@dataclass
class Snapshot:
    """The work that the gradebook holds for one student, and what we wrote there for it."""

    assignment: str
    file: str  # Its code.
    content: str
    answers: dict[str, str]  # By grade id, as are the next two.
    points: dict[str, float]
    manual: dict[str, ManualGrade] = field(default_factory=dict)
    penalty: float = 0  # Ours. Any other in the gradebook is nbgrader's own.
    stamp: str = ""  # Of the grades in its autograded notebook.
    collected: bool = False  # The notebook in submitted/ is the original, and not our copy.

    @property
    def digest(self) -> str:
        """Changes with the work, the penalty and the decisions."""
        times = sorted((cell, grade.time) for cell, grade in self.manual.items())
        return digest(self.content, float(self.penalty), times)[:16]

    def boxes(self, grade_id: str) -> Boxes:
        return Boxes.showing(self.manual.get(grade_id), self.points[grade_id])

    def without_a_mark(self, grade_id: str) -> ManualGrade:
        """An empty decision on one question of this work."""
        answer = self.answers.get(grade_id, "")
        return ManualGrade(self.file, grade_id, self.content, answer, self.points[grade_id])


@contextmanager
def open_lesson(course: Course, assignment: str) -> Iterator["Gradebook"]:
    """Every edition of a lesson. What is not committed is lost."""
    masters = [course.master(name) for name in course.editions(assignment)]
    try:
        with course.gradebook() as gradebook:
            yield Gradebook(gradebook, masters)
    except SQLAlchemyError as error:
        raise UserError(
            f"Cannot write the gradebook in {course.root}: {error.__cause__ or error}. {SAFE}"
        ) from error


def written_lessons(course: Course) -> set[str]:
    """The lessons for which we have written marks in the gradebook."""
    with course.gradebook() as gradebook:
        if not sql.inspect(gradebook.db.connection()).has_table(_SNAPSHOTS.name):
            return set()
        return set(gradebook.db.scalars(sql.select(_SNAPSHOTS.c.lesson)))


class Gradebook:
    def __init__(self, gradebook: api.Gradebook, masters: Sequence[Master]) -> None:
        self._db, self._lesson = gradebook.db, masters[0].lesson
        self._db().expire_on_commit = False  # Or each commit would make every row load again.
        self._notebooks = {master.assignment: register(gradebook, master) for master in masters}
        self._commented = {master.assignment: commented_cells(master) for master in masters}
        self._cells = {
            cell.id: cell.name
            for notebook in self._notebooks.values()
            for cell in [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
        }
        self._rows: dict[tuple[str, str], api.SubmittedNotebook] = {}
        self.written = 0  # When the snapshots were last brought up to date.
        self.snapshots: dict[str, Snapshot] = {}  # By the student's key.
        if sql.inspect(self._db.connection()).has_table(_SNAPSHOTS.name):
            query = sql.select(_SNAPSHOTS).where(_SNAPSHOTS.c.lesson == self._lesson)
            if row := self._db.execute(query).one_or_none():
                self.written = row.written
                self.snapshots = msgspec.json.decode(row.students, type=dict[str, Snapshot])
        self._db.commit()

    def load(self, keys: Iterable[str] | None = None) -> None:
        """Read the submissions as they are now: everyone's, or those of the students `keys`."""
        self._db.commit()
        self._db.expire_all()
        names = {notebook.id: name for name, notebook in self._notebooks.items()}
        table = api.SubmittedNotebook
        query = self._db.query(table).filter(table.notebook_id.in_(names))
        if keys is not None:
            query = query.filter(table.assignment.has(api.SubmittedAssignment.student_id.in_(keys)))
        loading = selectinload(table.grades), selectinload(table.comments)
        with_student = joinedload(table.assignment).joinedload(api.SubmittedAssignment.student)
        self._rows = {
            (row.assignment.student_id, names[row.notebook_id]): row
            for row in query.options(*loading, with_student)
        }

    def commit(self) -> None:
        """Store the submissions and the snapshots, both or neither."""
        _SNAPSHOTS.create(self._db.connection(), checkfirst=True)
        self._db.execute(_SNAPSHOTS.delete().where(_SNAPSHOTS.c.lesson == self._lesson))
        students = msgspec.json.encode(self.snapshots)
        self._db.execute(_SNAPSHOTS.insert().values((self._lesson, self.written, students)))
        self._db.commit()

    def is_graded(self, key: str, assignment: str) -> bool:
        """Whether automatic marks are there. Without them, nbgrader has made the rows anew."""
        row = self._rows.get((key, assignment))
        return row is not None and any(grade.auto_score is not None for grade in row.grades)

    def boxes(self, key: str, assignment: str) -> dict[str, Boxes]:
        """What stands in formgrader's boxes, by grade id."""
        if not (row := self._rows.get((key, assignment))):
            return {}
        typed = {self._cells[comment.cell_id]: comment.manual_comment for comment in row.comments}
        found = {}
        for grade in row.grades:
            name = self._cells[grade.cell_id]
            comments = filter(None, map(typed.get, self._commented[assignment].get(name, ())))
            found[name] = Boxes(
                grade.manual_score, grade.extra_credit or None, "\n\n".join(comments)
            )
        return found

    def fill_boxes(self, key: str, snapshot: Snapshot) -> None:
        """Make formgrader's boxes show the snapshot's manual grades."""
        if not (row := self._rows.get((key, snapshot.assignment))):
            return
        standing = self.boxes(key, snapshot.assignment)
        for grade in row.grades:
            name = self._cells[grade.cell_id]
            boxes = snapshot.boxes(name) if name in snapshot.points else Boxes()
            grade.manual_score, grade.extra_credit = boxes.points, boxes.extra_credit
            grade.needs_manual_grade = grade.auto_score is None and grade.manual_score is None
            if boxes.comment != standing[name].comment:
                self.set_comment(key, snapshot.assignment, name, boxes.comment)

    def set_comment(self, key: str, assignment: str, grade_id: str, text: str) -> None:
        """Put a question's comment in the last of its boxes, and empty the others."""
        rows = {self._cells[row.cell_id]: row for row in self._rows[key, assignment].comments}
        cells = [cell for cell in self._commented[assignment].get(grade_id, ()) if cell in rows]
        for cell in cells:
            rows[cell].manual_comment = text if text and cell == cells[-1] else None

    def set_automatic(self, key: str, assignment: str, grades: Mapping[str, Grade]) -> None:
        """Enter the automatic marks, making the student's rows if need be."""
        notebook = self._notebooks[assignment]
        row = self._rows.get((key, assignment)) or self._add(key, assignment)
        have = {part.cell_id for part in [*row.grades, *row.comments]}
        graded = [*notebook.grade_cells, *notebook.task_cells]
        row.grades += [api.Grade(cell_id=cell.id) for cell in graded if cell.id not in have]
        answers = [*notebook.solution_cells, *notebook.task_cells]
        row.comments += [api.Comment(cell_id=cell.id) for cell in answers if cell.id not in have]
        for grade in row.grades:
            grade.auto_score = grades[self._cells[grade.cell_id]].auto_score
        for comment in row.comments:
            answer = grades.get(self._cells[comment.cell_id])
            comment.auto_comment = _NO_RESPONSE if answer and answer.auto_score == 0 else None

    def remove(self, key: str, assignment: str, keep_student: bool) -> None:
        """Delete the submission; and the student too, unless kept or with other submissions."""
        if row := self._rows.pop((key, assignment), None):
            for part in [*row.grades, *row.comments, row, row.assignment]:
                self._db.delete(part)
            self._db.flush()
        others = self._db.query(api.SubmittedAssignment).filter_by(student_id=key)
        if not keep_student and not others.count():
            self._db.query(api.Student).filter_by(id=key).delete()

    def name_student(self, key: str, first: str, last: str, email: str | None) -> None:
        """Fill in what the gradebook lacks. A full name that is there may be the instructor's."""
        student = self._student(key)
        if not student.first_name and (first or not student.last_name):
            student.first_name, student.last_name = first, last
        student.email = student.email or email

    def full_name(self, key: str) -> str:
        student = self._student(key)
        if not student.first_name:
            return ""
        return f"{student.first_name} {student.last_name or ''}".strip()

    def penalty(self, key: str, assignment: str) -> float:
        row = self._rows.get((key, assignment))
        return float(row.late_submission_penalty or 0) if row else 0

    def nbgraders_penalty(self, key: str, assignment: str) -> float:
        """The penalty in the gradebook, unless it is the one that we put there."""
        held = self.penalty(key, assignment)
        return 0 if key in self.snapshots and held == self.snapshots[key].penalty else held

    def set_penalty(self, key: str, assignment: str, points: float) -> None:
        self._rows[key, assignment].late_submission_penalty = points or None

    def _student(self, key: str) -> api.Student:
        if (student := self._db.get(api.Student, key)) is None:
            self._db.add(student := api.Student(id=key))
            self._db.flush()
        return student

    def _add(self, key: str, assignment: str) -> api.SubmittedNotebook:
        notebook = self._notebooks[assignment]
        keys = {"assignment_id": notebook.assignment_id, "student_id": key}
        self._student(key)
        submission = self._db.query(api.SubmittedAssignment).filter_by(**keys).one_or_none()
        submission = submission or api.SubmittedAssignment(**keys)
        row = api.SubmittedNotebook(notebook_id=notebook.id, assignment=submission)
        self._db.add(row)
        self._rows[key, assignment] = row
        return row


def commented_cells(master: Master) -> dict[str, list[str]]:
    """For each graded cell, the cells whose comments are about it.

    Formgrader puts a comment on the answer's cell, and the mark on the test that follows.
    """
    found, above = {}, []
    for name in filter(None, map(grade_id_of, master.notebook.cells)):
        above.append(name)
        if name in master.points:
            found[name], above = above, []
    return found
