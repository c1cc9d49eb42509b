"""What the instructor looks at to settle a review: the notebooks, the people and the checks.

Nothing here decides anything. Under blind marking it shows no typed id and no file's name.
"""

import re
from dataclasses import dataclass

from markupsafe import Markup

from rocteach.course.files import File
from rocteach.course.grades import Grade
from rocteach.course.names import digest, unpadded
from rocteach.desk.open_course import Standing
from rocteach.grading.results import ClassResults, Result
from rocteach.reports import markup
from rocteach.reports.answers import written_answer
from rocteach.reports.columns import columns
from rocteach.reports.wording import Wording


@dataclass(frozen=True)
class Question:
    title: str
    grade: Grade
    work: Markup
    is_written: bool = False
    saved_check: str = ""  # What the student's own check printed, as saved in the notebook.
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Notebook:
    """One of the files that could count, with the answers in which it differs from the others."""

    file: File
    owners: list[str]
    score: float | None
    differences: list[Question]


@dataclass(frozen=True)
class Claimant:
    """A student whose work a file may be."""

    result: Result
    reasons: list[str]


def seen(result: Result) -> str:
    """Changes with whatever the instructor agrees to by letting this result stand."""
    files = [file.code for file in [result.student.file, *result.student.sent] if file]
    return digest(files, repr(result.doubts), result.score)[:16]


def file_in_question(result: Result, results: ClassResults) -> File | None:
    """The student's file or, for a partner who was not found, the file that names them."""
    codes = [doubt.values.get("code") for doubt in result.doubts]
    return result.student.file or next((f for f in results.files if f.code in codes), None)


def questions(result: Result, wording: Wording) -> list[Question]:
    found = []
    for grade_id, grade in result.grades.items():
        names = _names(wording.results, grade_id)
        title = ", ".join(names)
        about = [
            doubt
            for doubt in result.doubts
            if doubt in grade.doubts or doubt.values.get("cell") == grade_id
        ]
        doubts = tuple(wording.sentences(about))
        if grade_id in result.master.written:
            found.append(Question(title, grade, written_answer(result, grade_id), True, "", doubts))
        else:
            work = markup.python(grade.work) if grade.work else Markup()
            found.append(Question(title, grade, work, False, _saved_check(result, names), doubts))
    return found


def notebooks(result: Result, standing: Standing, wording: Wording) -> list[Notebook]:
    """The files between which a review must choose. Empty if there is only one."""
    student = result.student
    if not (student.file and student.rivals and result.doubts):
        return []
    grades = {file: standing.rivals.get(file.code, []) for file in student.candidates}
    versions = {(grade.grade_id, grade.work) for own in grades.values() for grade in own}
    found = []
    for file, own in grades.items():
        differences = []
        for grade in own:
            if sum(grade_id == grade.grade_id for grade_id, _ in versions) > 1:
                is_written = grade.grade_id in result.master.written
                work = (markup.markdown if is_written else markup.python)(grade.work)
                title = ", ".join(_names(wording.results, grade.grade_id))
                differences.append(
                    Question(title, grade, work if grade.work else Markup(), is_written)
                )
        score = result.rival_scores.get(file.code)
        found.append(Notebook(file, wording.owners(file, result), score, differences))
    return found


def claimants(file: File, results: ClassResults) -> list[Claimant]:
    """Everyone whom something about the file points to."""
    typed = set() if results.blind else set(map(unpadded, file.ids))
    sender_name = file.sender.name if file.sender and not results.blind else ""
    found = []
    for result in results.results:
        student, reasons = result.student, []
        if file.sender in student.senders:
            reasons.append("Sent it.")
        elif file.sender and file in student.sent:
            reasons.append("Is in the group that sent it.")
        elif sender_name and student.person.names and student.person.may_be_called([sender_name]):
            reasons.append("Has the sender's name.")
        elsewhere = (
            ids for name, ids in student.person.typed.items() if name != results.master.lesson
        )
        if typed & set(map(unpadded, student.person.ids)):
            reasons.append("Has the id that is typed in it.")
        elif typed & {unpadded(text) for ids in elsewhere for text in ids}:
            reasons.append("Typed the same id in another lesson.")
        if reasons and not student.is_placeholder:
            found.append(Claimant(result, reasons))
    return found


def _names(results: ClassResults, grade_id: str) -> list[str]:
    return [column.name for column in columns(results) if column.grade_id == grade_id] or [grade_id]


def _saved_check(result: Result, names: list[str]) -> str:
    check = re.compile(rf"\bcheck\(\s*({'|'.join(map(re.escape, names))})\s*\)")
    cells = result.submission.cells if result.submission else ()
    return "\n".join(cell.outputs.strip() for cell in cells if check.search(cell.source)).strip()
