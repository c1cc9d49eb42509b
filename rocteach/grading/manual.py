"""What the instructor gave by hand, and which work it counts for.

A `ManualGrade` belongs to one question of one file, and partners see it because they share that
file. It also counts for another file of the very same students, if the answer there is the same.
Points given for code outlast a change in the code, and put the student up for review.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from rocteach.course.grades import Grade, ManualGrade
from rocteach.course.master import Master
from rocteach.course.notes import Note, note
from rocteach.course.record import LessonRecord
from rocteach.course.students import Student
from rocteach.errors import UserError
from rocteach.grading.results import ClassResults, Result
from rocteach.grading.reviews import is_contested, names_others
from rocteach.handins.downloads import Submissions


@dataclass(frozen=True)
class Overruling:
    """A mark and a comment for one question of one file. Without points, the tests' mark counts."""

    file: str  # Its code.
    grade_id: str
    points: float | None
    comment: str = ""


def decide(lesson: LessonRecord, grade: ManualGrade) -> None:
    """Record a decision, unless a later one for that question of that file is there."""
    grades = lesson.manual_grades.setdefault(grade.file, {})
    if grade.grade_id not in grades or grades[grade.grade_id].time < grade.time:
        grades[grade.grade_id] = grade


def overrule(
    overruling: Overruling, results: ClassResults, lesson: LessonRecord, time: int
) -> None:
    """Record it in place of whatever stood. Extra credit stays, and ticks that still add up."""
    code, cell, points = overruling.file, overruling.grade_id, overruling.points
    result = next(iter(results.teams.get(code, [])), None)
    if not (result and cell in result.grades):
        raise UserError("That answer is no longer the one that is graded. No mark was entered.")
    out_of, before = result.master.points[cell], standing(lesson, result, cell)
    if points is not None and not 0 <= points <= out_of:
        raise UserError(f"Give from 0 to {out_of:g} points, not {points:g}. No mark was entered.")
    ticks = before.ticks if (before.points, before.out_of) == (points, out_of) else ()
    grade = replace(before, points=points, out_of=out_of, ticks=ticks, comment=overruling.comment)
    decide(lesson, replace(grade, doubt=None, time=time, marker=""))


def standing(lesson: LessonRecord, result: Result, grade_id: str) -> ManualGrade:
    """The decision that counts for a result's question, or an empty one, as one on its own file."""
    file, submission = result.student.file, result.submission
    assert file and submission
    answer, out_of = submission.answers[grade_id], result.master.points[grade_id]
    given = in_force(lesson, result.master, file.code, submission.answers, result.history)
    if grade_id not in given:
        return ManualGrade(file.code, grade_id, file.content, answer, out_of)
    return replace(given[grade_id], file=file.code, content=file.content, answer=answer)


def decisions(lesson: LessonRecord, files: Iterable[str], grade_id: str) -> list[ManualGrade]:
    """The decisions on one question of the files with these codes, the latest last."""
    found = (lesson.manual_grades.get(code, {}).get(grade_id) for code in set(files))
    return sorted(filter(None, found), key=lambda grade: grade.time)


def read_answers_again(lesson: LessonRecord, submissions: Submissions) -> None:
    """Take each answer's digest anew, so that a change in how notebooks are read changes none."""
    for grades in lesson.manual_grades.values():
        for grade_id, grade in grades.items():
            answer = submissions.answers(grade.content).get(grade_id, grade.answer)
            grades[grade_id] = replace(grade, answer=answer)


def add_history(results: ClassResults, lesson: LessonRecord, accept: Collection[Student]) -> None:
    """Tell each result which earlier files all of its students have had beyond doubt."""
    files = {file.code: file for file in lesson.files if file.assignment}
    for code, team in results.teams.items():
        histories = []
        for result in team:
            student, enrolment = result.student, result.student.enrolment
            enrolment.ever_graded = True
            is_sure = student in accept or not is_contested(result)
            if is_sure and code not in enrolment.history and code not in lesson.rulings:
                enrolment.history.append(code)
            histories.append(_history(student, lesson) if is_sure else set())
        history, first = set.intersection(*histories), team[0]
        # A partner who cannot be found has no history, but the typed ids show a change of team.
        for other in history & files.keys():
            if names_others(files[other], files[code], first.master):
                history.remove(other)
        for result in team:
            result.history = history


def add_to(result: Result, lesson: LessonRecord, file: str) -> dict[str, ManualGrade]:
    """Add to a result what was given by hand, with its notes and doubts, and return that."""
    assert result.submission is not None
    master, answers = result.master, result.submission.answers
    result.manual = in_force(lesson, master, file, answers, result.history)
    result.grades = with_manual(result.grades.values(), result.manual)
    result.doubts += [*_doubts(master, result.manual, answers), *result.student.enrolment.doubts]
    for cell, grade in result.manual.items():
        if grade.total is not None and cell not in master.written:
            result.notes.append(note("kept_by_hand", cell=cell))
    _left_behind(result, lesson)
    return result.manual


def in_force(
    lesson: LessonRecord,
    master: Master,
    file: str,
    answers: Mapping[str, str],
    history: Collection[str],
) -> dict[str, ManualGrade]:
    """The decisions that count for a file, by grade id. All its students have had `history`."""
    found = {}
    set_aside = [code for code, ruling in lesson.rulings.items() if not ruling.people]
    for grade_id in master.points:
        given = decisions(lesson, [file, *history], grade_id)
        # A file that was given to nobody may have been theirs: what it overrode stays overridden.
        aside = decisions(lesson, set_aside, grade_id)
        overridden = max((g.time for g in aside if g.answer == answers.get(grade_id)), default=0)
        given = [grade for grade in given if grade.file == file or grade.time > overridden]
        same = [g for g in given if g.file == file or g.answer == answers.get(grade_id)]
        if same:
            found[grade_id] = same[-1]
        elif given and grade_id not in master.written:
            found[grade_id] = replace(given[-1], comment="")
    return found


def with_manual(grades: Iterable[Grade], manual: Mapping[str, ManualGrade]) -> dict[str, Grade]:
    """The automatic grades, by grade id, with what was given by hand."""
    combined = {}
    for grade in grades:
        if given := manual.get(grade.grade_id):
            grade = replace(
                grade,
                manual_score=counted_points(given, grade.max_score),
                extra_credit=given.extra_credit,
                comment=given.comment,
                ticks=given.ticks if given.out_of == grade.max_score else (),
            )
        combined[grade.grade_id] = grade
    return combined


def counted_points(given: ManualGrade, max_score: float) -> float | None:
    """The points, held between 0 and what the question is worth now."""
    return None if given.points is None else min(max(given.points, 0), max_score)


def _doubts(
    master: Master, manual: Mapping[str, ManualGrade], answers: Mapping[str, str]
) -> list[Note]:
    """Why the decisions that count for a file need another look."""
    doubts = []
    for cell, given in manual.items():
        if given.doubt:
            doubts.append(given.doubt)
        if given.total is None:
            continue
        points = master.points[cell]
        about = {"cell": cell, "score": f"{given.total:g}", "points": points}
        if given.out_of != points:
            counted = (counted_points(given, points) or 0) + (given.extra_credit or 0)
            doubts.append(
                note("points_changed", out_of=given.out_of, counted=f"{counted:g}", **about)
            )
        elif given.points != counted_points(given, points):
            doubts.append(note("over_maximum", **about))
        if cell not in master.written and given.answer not in ("", answers.get(cell)):
            doubts.append(note("code_changed", cell=cell))
    return doubts


def _left_behind(result: Result, lesson: LessonRecord) -> None:
    """Tell of the marks that the student had for earlier work, where none counts now."""
    student = result.student
    replaced = {file.code for file in student.replaced} - lesson.rulings.keys()
    for cell in result.master.points:
        given = decisions(lesson, _history(student, lesson) | replaced, cell)
        if given and given[-1].total is not None and cell not in result.manual:
            about = {"cell": cell, "score": f"{given[-1].total:g}"}
            if cell in result.master.written:
                result.notes.append(note("mark_again", **about))
            else:
                result.doubts.append(note("overruled_before", **about))


def _history(student: Student, lesson: LessonRecord) -> set[str]:
    """The codes of a student's files. A ruling outweighs what the evidence once showed."""
    by_evidence = {*student.enrolment.history, *(file.code for file in student.copies)}
    return (by_evidence - lesson.rulings.keys()) | set(student.given)
