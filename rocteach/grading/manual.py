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
from rocteach.course.record import Lesson
from rocteach.errors import UserError
from rocteach.grading.results import ClassResults, Result
from rocteach.handins.downloads import Submissions


@dataclass(frozen=True)
class Overruling:
    """A mark and a comment for one question of one file. Without points, the tests' mark counts."""

    file: str  # Its code.
    grade_id: str
    points: float | None
    comment: str = ""


def decide(lesson: Lesson, grade: ManualGrade) -> None:
    """Record a decision, unless a later one for that question of that file is there."""
    grades = lesson.manual_grades.setdefault(grade.file, {})
    if grade.grade_id not in grades or grades[grade.grade_id].time < grade.time:
        grades[grade.grade_id] = grade


def overrule(overruling: Overruling, results: ClassResults, lesson: Lesson, time: int) -> None:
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
    decide(lesson, replace(grade, doubt=None, time=time))


def standing(lesson: Lesson, result: Result, grade_id: str) -> ManualGrade:
    """The decision that counts for a result's question, or an empty one, as one on its own file."""
    file, submission = result.student.file, result.submission
    assert file and submission
    answer, out_of = submission.answers[grade_id], result.master.points[grade_id]
    given = in_force(lesson, result.master, file.code, submission.answers, result.history)
    if grade_id not in given:
        return ManualGrade(file.code, grade_id, file.content, answer, out_of)
    return replace(given[grade_id], file=file.code, content=file.content, answer=answer)


def decisions(lesson: Lesson, files: Iterable[str], grade_id: str) -> list[ManualGrade]:
    """The decisions on one question of the files with these codes, the latest last."""
    found = (lesson.manual_grades.get(code, {}).get(grade_id) for code in set(files))
    return sorted(filter(None, found), key=lambda grade: grade.time)


def read_answers_again(lesson: Lesson, submissions: Submissions) -> None:
    """Take each answer's digest anew, so that a change in how notebooks are read changes none."""
    for grades in lesson.manual_grades.values():
        for grade_id, grade in grades.items():
            answer = submissions.answers(grade.content).get(grade_id, grade.answer)
            grades[grade_id] = replace(grade, answer=answer)


def in_force(
    lesson: Lesson, master: Master, file: str, answers: Mapping[str, str], history: Collection[str]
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


def doubts_on(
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


def left_behind(
    lesson: Lesson, master: Master, manual: Collection[str], history: Collection[str]
) -> list[ManualGrade]:
    """The marks that one student had for earlier work, on questions where none counts now."""
    latest = (decisions(lesson, history, cell)[-1:] for cell in master.points if cell not in manual)
    return [given for found in latest for given in found if given.total is not None]
