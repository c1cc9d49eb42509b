"""What the dropped files are, which lesson they are for, and what they would bring."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from rocteach import platforms
from rocteach.commands.grade import Options
from rocteach.course.files import File, Kind
from rocteach.course.folder import Course
from rocteach.desk.open_course import Decision
from rocteach.desk.replies import Form
from rocteach.desk.tray import Role, Tray
from rocteach.errors import UserError
from rocteach.grading.marks_file import MarksFile, parse_marks
from rocteach.handins.classes import Class
from rocteach.handins.submission import Unreadable, read_submission

_SAMPLE = 15  # Notebooks that are read to tell the lesson. `take_in` then checks all of them.


@dataclass(frozen=True)
class Findings:
    """The class as it would be. Each number counts students."""

    platform: platforms.Platform
    sheet: platforms.Sheet | None
    blind: bool
    late_penalty: float
    with_work: int
    new: int  # Their work comes with this download, and not with an earlier one.
    unreadable: int
    missing: int
    late: int
    in_doubt: int
    editions: dict[str, int]


def decision_from(tray: Tray, form: Form) -> Decision:
    """What the tray would bring into a lesson, with the choices in the form."""
    downloads, sheets = tray.having(Role.DOWNLOAD), tray.having(Role.SHEET)
    for role, paths in ((Role.DOWNLOAD, downloads), (Role.SHEET, sheets)):
        if len(paths) > 1:
            raise UserError(f"Give one {role} at a time. Remove all but one, and drop them later.")
    options = Options(
        sheet=next(iter(sheets), None),
        column=form["column"] or None,
        late_penalty=late_penalty(form),
    )
    marks = [parse_marks(path.read_bytes(), path.name) for path in tray.having(Role.MARKS)]
    return Decision(next(iter(downloads), None), options, marks)


def late_penalty(form: Form) -> float | None:
    percent = form.number("late_penalty")
    if percent is not None and not 0 <= percent <= 100:
        raise UserError("The late penalty is a percentage, from 0 to 100. Nothing was changed.")
    return percent


def lesson_of(decision: Decision, course: Course) -> str:
    """The lesson that the files are for. Empty if they do not say, as a sheet alone does not."""
    lessons = {file.lesson for file in decision.marks}
    if decision.handins:
        lessons.add(_commonest_lesson(decision.handins, course))
    if len(lessons) > 1:
        raise UserError(
            f"These files are for {' and '.join(sorted(lessons))}. Bring in one lesson at a time."
        )
    return "".join(lessons)


def _commonest_lesson(download: Path, course: Course) -> str:
    def lessons() -> Iterable[str]:
        for file, data in platforms.files(download, skip=course.root):
            if file.kind == Kind.NOTEBOOK and not file.problem:
                with suppress(Unreadable):
                    yield read_submission(data, list(course.masters.values())).lesson

    if not (counts := Counter(islice(lessons(), _SAMPLE))):
        raise UserError(
            f"{download} holds no notebook of this course that can be read. "
            "Is it the right download?"
        )
    return counts.most_common(1)[0][0]


def platform_of(files: Iterable[File], sheet: platforms.Sheet | None) -> platforms.Platform:
    """The platform that most of the files came from, or else the sheet's."""
    if senders := Counter(file.sender.platform for file in files if file.sender):
        return platforms.PLATFORMS[senders.most_common(1)[0][0]]
    return sheet.rules if sheet else platforms.PLATFORMS["folder"]


def findings(class_: Class) -> Findings:
    evidence, lesson = class_.evidence, class_.evidence.record
    students = [student for student in class_.students if not student.is_placeholder]
    files = [student.file for student in students if student.file]
    without = [student for student in students if not student.file]
    unreadable = sum(any(f.handed_in and f.problem for f in student.sent) for student in without)
    return Findings(
        platform_of(lesson.current_files, evidence.sheet),
        evidence.sheet,
        evidence.blind,
        lesson.late_penalty,
        with_work=len(files),
        new=sum(file.first_run == lesson.runs for file in files),
        unreadable=unreadable,
        missing=len(without) - unreadable,
        late=sum(student.late for student in students),
        in_doubt=sum(bool(student.file and student.doubts) for student in students),
        editions=Counter(file.assignment for file in files),
    )


def marks_count(file: MarksFile) -> int:
    return sum(answer.mark is not None for answer in file.marks)
