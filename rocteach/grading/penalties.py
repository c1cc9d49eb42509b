"""The late penalty. One that nbgrader has set stands in place of ours."""

from rocteach.course.notes import note
from rocteach.grading.gradebook import Gradebook, Snapshot
from rocteach.grading.results import Result
from rocteach.handins.evidence import Evidence
from rocteach.handins.lateness import doubt_lateness


def take_penalty(result: Result, work: Snapshot, lesson: Evidence, gradebook: Gradebook) -> None:
    student, enrolment = result.student, result.student.enrolment
    earned, percent = max(result.earned, 0), lesson.record.late_penalty
    nbgraders = (
        gradebook.nbgraders_penalty(student.key, work.assignment) or enrolment.lifted_penalty
    )
    enrolment.lifted_penalty = nbgraders if enrolment.excused else 0
    if enrolment.excused:
        result.notes.append(note("excused"))
    elif nbgraders:
        result.penalty, result.nbgraders_penalty = min(nbgraders, earned), nbgraders
    elif percent and student.file:
        if student.late:
            result.penalty = work.penalty = round(earned * percent / 100, 4)
        if doubt := doubt_lateness(student.file, lesson):
            result.doubts.append(doubt)
