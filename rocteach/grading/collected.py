"""Grading one notebook in submitted/, as nbgrader's own commands do. They know no class."""

from rocteach.course.files import File, Kind, collected_code
from rocteach.course.folder import Course
from rocteach.course.notes import Note, note
from rocteach.course.people import Identity
from rocteach.course.record import LessonRecord, Record, Ruling
from rocteach.course.students import Enrolment, Student
from rocteach.grading import formgrader, manual
from rocteach.grading.cache import Autograded, GradingJob
from rocteach.grading.entering import enter_results
from rocteach.grading.gradebook import Gradebook, open_lesson
from rocteach.grading.grader import LessonGrader
from rocteach.grading.results import Result, Status
from rocteach.handins.submission import Unreadable


def grade_collected(grader: LessonGrader, key: str, data: bytes) -> Result:
    """Enter the marks for this student's notebook. Without any, the doubts say why not."""
    course, lesson, assignment = grader.course, grader.lesson, grader.master.assignment
    with_key = [enrolment for enrolment in lesson.enrolments if enrolment.key == key]
    enrolment = max(with_key, key=lambda enrolment: enrolment.ever_graded, default=None)
    if not enrolment:
        lesson.enrolments.append(enrolment := Enrolment(key))
    result = Result(
        Student(enrolment.label or key, enrolment=enrolment), grader.master, Status.UNREADABLE
    )
    outcome = _autograde(grader, data)
    with open_lesson(course, assignment) as gradebook:
        formgrader.refuse_an_older_record(gradebook, lesson, grader.store)
        _load(gradebook, key, everyone=formgrader.was_restored(gradebook, lesson))
        before = gradebook.snapshots.get(key)
        if isinstance(outcome, Note):
            result.doubts.append(outcome)
            grader.take_edits(gradebook, {}, {})
            add_collected(grader.store.record, lesson, enrolment, "")
            if before:
                before.collected = True  # So that the original in submitted/ stays.
            elif not any(boxes.points for boxes in gradebook.boxes(key, assignment).values()):
                # nbgrader has made a row already, which it would export as 0.
                gradebook.remove(key, assignment, keep_student=True)
            enter_results(course, grader.store, lesson, gradebook, {}, [key])
            return result

        job, autograded = outcome
        work = grader.snapshot(collected_code(key, job.content), job, autograded)
        result.history = set(enrolment.history)
        if before and before.content == job.content:
            work.file, work.collected, work.penalty = before.file, before.collected, before.penalty
            # What counts for a file of a download was decided with the whole class in view.
            if not before.collected:
                result.history = {grade.file for grade in before.manual.values()}
        else:
            add_collected(grader.store.record, lesson, enrolment, job.content)
            enrolment.ever_graded = True
            enrolment.history = list(dict.fromkeys([*enrolment.history, work.file]))
        grader.take_edits(gradebook, {key: work}, {key: result.history})
        grader.add_automatic(result, job, autograded)
        work.manual = manual.add_to(result, lesson, work.file)
        result.status = Status.GRADED
        result.nbgraders_penalty = gradebook.nbgraders_penalty(key, assignment)
        work.penalty = 0 if result.nbgraders_penalty else work.penalty
        result.penalty = result.nbgraders_penalty or work.penalty
        result.student.name = gradebook.full_name(key)
        gradebook.name_student(key, "", key, None)
        enter_results(course, grader.store, lesson, gradebook, {key: (result, work)}, [])
    return result


def add_collected(record: Record, lesson: LessonRecord, enrolment: Enrolment, content: str) -> None:
    """Make a notebook in submitted/ the student's latest hand-in. No content takes it back."""
    key, last_download = enrolment.key, max((file.last_run for file in lesson.files), default=0)
    path, code = (f"submitted/{key}",), collected_code(key, content)
    lesson.runs += 1
    lesson.files = [file for file in lesson.files if file.code != code]
    lesson.rulings.pop(code, None)
    for file in lesson.current_files:
        if file.path == path:
            file.replaced_in = lesson.runs
            lesson.rulings.pop(file.code, None)
    if content:
        file = File(path, Kind.NOTEBOOK, content=content, first_code=code)
        file.first_run, file.last_run = lesson.runs, last_download
        lesson.files.append(file)
        # A key is one person's in every lesson, so another lesson may say who this is.
        everyone = [enrolment, *(e for other in record.lessons.values() for e in other.enrolments)]
        known = [other.identity for other in everyone if other.key == key and other.label]
        enrolment.identity = known[0] if known else Identity(ids=(key,))
        lesson.rulings[code] = Ruling((enrolment.identity,), lesson.runs)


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


def _load(gradebook: Gradebook, key: str, everyone: bool) -> None:
    """Read the rows of the student and their partners, or of everyone."""
    own = gradebook.snapshots.get(key)
    partners = [k for k, other in gradebook.snapshots.items() if own and other.file == own.file]
    gradebook.load(None if everyone else [key, *partners])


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
