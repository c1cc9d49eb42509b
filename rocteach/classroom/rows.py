"""Each student's line in the marks file: a status, the points, and the reasons."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from rocteach.classroom.download import Kind
from rocteach.classroom.ledger import Ledger
from rocteach.classroom.names import digest
from rocteach.classroom.roster import Student
from rocteach.grading.gradebook import Marks
from rocteach.grading.master import Master


class Status(StrEnum):
    GRADED = "graded"
    REVIEW = "review"
    UNREADABLE = "unreadable"
    MISSING = "missing"


@dataclass
class Row:
    student: Student
    status: Status
    max_score: float
    score: float | None = None
    pending: int = 0
    points: dict[str, float] = field(default_factory=dict)  # by exercise
    mistakes: dict[str, str] = field(default_factory=dict)
    reasons: list[str] = field(default_factory=list)  # why it is up for review
    notes: list[str] = field(default_factory=list)


def worth(master: Master) -> dict[str, float]:
    """The most that each exercise can earn."""
    return {name: test.points for test in master.tests for name in test.exercises}


def make_rows(
    students: Sequence[Student],
    marks: dict[str, Marks],
    master: Master,
    ledger: Ledger,
    accepted: Collection[Student],
) -> list[Row]:
    rows = [_row(student, marks.get(student.key), master, ledger) for student in students]
    _compare_partners(rows)
    for row in rows:
        if row.score is not None and row.reasons:
            _settle(row, ledger, row.student in accepted)
    return sorted(rows, key=lambda row: (row.student.label.casefold(), row.student.label))


def _row(student: Student, marks: Marks | None, master: Master, ledger: Ledger) -> Row:
    total = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in master.saved.cells)
    doubts = list(dict.fromkeys(student.doubts))
    if not student.paper:
        failed = any(paper.handed_in and paper.problem for paper in student.sent)
        status = Status.UNREADABLE if failed else Status.MISSING
        return Row(student, status, total, notes=[*student.notes, *doubts])
    record = ledger.records[student.key]
    notes = [*student.notes, *record.notes]
    if not student.paper.attempted:
        notes.append("the notebook is blank")
    if student.key != student.label:
        notes.append(f"known as {student.key} in formgrader and feedback/")
    if marks is None:
        failure = f"grading failed, and is tried again on the next run: {record.error}"
        return Row(student, Status.REVIEW, total, reasons=[failure, *doubts], notes=notes)
    # A request to mark an answer again is over once that is done.
    done = tuple(f"{name}:" for name in master.written if marks.points[name] is not None)
    notes = [note for note in notes if not (note.startswith(done) and note.endswith("again"))]
    points = {name: marks.points[t.grade_id] or 0 for t in master.tests for name in t.exercises}
    doubts += record.doubts
    if points != worth(master):
        doubts += _unread(student)
    status = Status.REVIEW if doubts else Status.GRADED
    return Row(
        student,
        status,
        marks.max_score,
        marks.score,
        marks.pending,
        points,
        record.mistakes,
        doubts,
        notes,
    )


def _unread(student: Student) -> list[str]:
    """Files that could not be read, and that may hold better work than the one that was."""
    blank = student.paper and not student.paper.attempted
    unread = [
        paper
        for paper in student.sent
        if paper.handed_in and paper.problem and (blank or paper.kind == Kind.NOTEBOOK)
    ]
    return [f"{paper} could not be graded, and may hold better work" for paper in unread[:1]]


def _compare_partners(rows: Sequence[Row]) -> None:
    """Code that depends on chance or on the clock can earn two marks."""
    teams = defaultdict(list)
    for row in rows:
        if row.score is not None:
            teams[row.student.team].append(row)
    for team in teams.values():
        for row in team:
            if not row.reasons and any(other.points != row.points for other in team):
                row.status = Status.REVIEW
                row.reasons.append("the same work earned the partners different points")


def _settle(row: Row, ledger: Ledger, accept: bool) -> None:
    """An acceptance holds for these reasons and this work: anything new reopens the review."""
    record = ledger.records[row.student.key]
    doubted = digest(row.reasons, row.student.team)
    if accept:
        record.accepted = doubted
        ledger.save_record(record)
    if record.accepted == doubted:
        row.notes.append(f"accepted by the instructor, although: {'; '.join(row.reasons)}")
        row.status, row.reasons = Status.GRADED, []
