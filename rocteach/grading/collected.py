"""Grading one notebook in submitted/, as nbgrader's own commands do. They know no class."""

from dataclasses import replace

from rocteach.course.folder import Course
from rocteach.course.notes import Note, note
from rocteach.course.students import Enrolment, Student
from rocteach.errors import UserError
from rocteach.grading import formgrader, manual
from rocteach.grading.cache import Autograded, GradingJob
from rocteach.grading.entering import enter_results
from rocteach.grading.gradebook import Gradebook, open_lesson
from rocteach.grading.grader import LessonGrader
from rocteach.grading.results import Result, Status
from rocteach.handins.downloads import collected_file, take_collected
from rocteach.handins.submission import Unreadable


def grade_collected(grader: LessonGrader, key: str, data: bytes) -> Result:
    """Enter the marks for this student's notebook. Without any, the doubts say why not."""
    lesson = grader.lesson
    with_key = [enrolment for enrolment in lesson.enrolments if enrolment.key == key]
    enrolment = max(with_key, key=lambda enrolment: enrolment.ever_graded, default=None)
    if not enrolment:
        lesson.enrolments.append(enrolment := Enrolment(key, keeps_key=True))
    student = Student(enrolment.label or key, enrolment=enrolment)
    result, outcome = Result(student, grader.master, Status.UNREADABLE), _autograde(grader, data)
    with open_lesson(grader.course, grader.master.assignment) as gradebook:
        formgrader.refuse_an_older_record(gradebook, lesson, grader.store)
        if gradebook.snapshots and formgrader.was_restored(gradebook, lesson):
            raise UserError(
                f"gradebook.db is an older copy. Run `rocteach grade {grader.master.lesson}` "
                "first, to bring it up to date."
            )
        own = gradebook.snapshots.get(key)
        team = [name for name, one in gradebook.snapshots.items() if own and one.file == own.file]
        gradebook.load([key, *team])
        if isinstance(outcome, Note):
            _withdraw(grader, gradebook, result, outcome)
        else:
            _enter(grader, gradebook, result, *outcome)
    return result


def _withdraw(grader: LessonGrader, gradebook: Gradebook, result: Result, problem: Note) -> None:
    """Take the student's marks out of the gradebook, since their notebook cannot be graded."""
    key, master = result.student.key, grader.master
    result.doubts.append(problem)
    grader.take_edits(gradebook, {}, {})
    file = replace(collected_file(key, "", master.lesson), problem=problem)
    take_collected(file, master.lesson, grader.lesson, grader.submissions)
    if key in gradebook.snapshots:
        gradebook.snapshots[key].collected = True
    elif not any(boxes.points for boxes in gradebook.boxes(key, master.assignment).values()):
        # nbgrader has made a row already, which it would export as 0.
        gradebook.remove(key, master.assignment, keep_student=True)
    enter_results(grader.course, grader.store, grader.lesson, gradebook, {}, [key])


def _enter(
    grader: LessonGrader, gradebook: Gradebook, result: Result, job: GradingJob, graded: Autograded
) -> None:
    key, enrolment, lesson = result.student.key, result.student.enrolment, grader.lesson
    file = collected_file(key, job.content, grader.master.lesson)
    work, before = grader.snapshot(file.code, job, graded), gradebook.snapshots.get(key)
    result.history = set(enrolment.history)
    if before and before.content == job.content:
        work.file, work.collected, work.penalty = before.file, before.collected, before.penalty
        # What counts for a file of a download was decided with the whole class in view.
        if not before.collected:
            result.history = {grade.file for grade in before.manual.values()}
    else:
        take_collected(file, grader.master.lesson, lesson, grader.submissions)
        work.collected = enrolment.ever_graded = True
        enrolment.history = list(dict.fromkeys([*enrolment.history, work.file]))
    grader.take_edits(gradebook, {key: work}, {key: result.history})
    grader.add_automatic(result, job, graded)
    work.manual = manual.add_to(result, lesson, work.file)
    result.status = Status.GRADED
    result.nbgraders_penalty = gradebook.nbgraders_penalty(key, job.assignment)
    if result.nbgraders_penalty:
        work.penalty = 0
    result.penalty = result.nbgraders_penalty or work.penalty
    result.student.name = gradebook.full_name(key)
    gradebook.name_student(key, "", key, None)
    enter_results(grader.course, grader.store, lesson, gradebook, {key: (result, work)}, [])


def graded_content(course: Course, assignment: str, key: str) -> str:
    """The digest of the notebook that a student's marks are for. Empty if there is none."""
    with open_lesson(course, assignment) as gradebook:
        return gradebook.snapshots[key].content if key in gradebook.snapshots else ""


def restore_penalty(course: Course, assignment: str, key: str) -> None:
    """Put back our late penalty, which nbgrader clears whenever it looks for one of its own."""
    with open_lesson(course, assignment) as gradebook:
        gradebook.load([key])
        snapshot = gradebook.snapshots.get(key)
        if snapshot and snapshot.penalty and not gradebook.penalty(key, assignment):
            gradebook.set_penalty(key, assignment, snapshot.penalty)
            gradebook.commit()


def _autograde(grader: LessonGrader, data: bytes) -> tuple[GradingJob, Autograded] | Note:
    try:
        content, submission = grader.submissions.add(data, grader.master.lesson)
    except Unreadable as cause:
        return cause.note
    if not content:
        return note("other_lesson", found=submission.assignment, wanted=grader.master.lesson)
    job = GradingJob(content, grader.master.assignment)
    autograded = grader.cache.grade([job])[job]
    return (job, autograded) if autograded.grades else autograded.doubts[0]
