"""The students whom the instructor names on the command line, and `--give`."""

import csv
from collections.abc import Collection

from rocteach.course.names import fold
from rocteach.course.people import Identity
from rocteach.course.record import Ruling
from rocteach.course.students import Student
from rocteach.errors import UserError
from rocteach.handins.term import Class, identity_of


def named_student(option: str, label: str, students: Collection[Student]) -> Student:
    """The student with this label in the marks file, or this key."""
    if found := _by_label(label, students):
        return found
    raise UserError(
        f"{option} {label}: no student of that name is in the class. "
        "Spell it as in the marks file's `student` column."
    )


def take_ruling(ruling: str, class_: Class) -> None:
    """Record one `--give CODE=ID,ID`. Among several, an id that holds a comma is quoted."""
    lesson = class_.evidence.lesson
    code, equals, ids = (part.strip() for part in ruling.partition("="))
    if not (equals and any(file.handed_in and file.code == code for file in lesson.files)):
        raise UserError(
            f"--give {ruling}: expected a file's code, then = and the students' ids. "
            "The codes are in the report's list of files."
        )
    is_label = any(student.label == ids for student in class_.enrolments)
    named = [ids] if is_label else next(csv.reader([ids], skipinitialspace=True), [])
    people = tuple(identity_named(text.strip(), class_) for text in named if text.strip())
    lesson.rulings.pop(code, None)  # They stand in the order in which they were made.
    lesson.rulings[code] = Ruling(people, lesson.runs)


def reopen(student: Student, class_: Class) -> None:
    """Take back what has been settled about a student: an acceptance, an excuse and rulings."""
    enrolment, lesson = class_.enrolments[student], class_.evidence.lesson
    enrolment.acceptance, enrolment.excused = None, False
    people = {other.person for other in class_.enrolments}
    for code, ruling in list(lesson.rulings.items()):
        given_to = [class_.roster.recognise(identity, people) for identity in ruling.people]
        if student.person in given_to or any(file.code == code for file in student.sent):
            del lesson.rulings[code]
            for other in lesson.enrolments:
                other.history = [own for own in other.history if own != code]


def identity_named(text: str, class_: Class) -> Identity:
    """Whom the instructor means by an id or a label. It may be somebody new."""
    evidence = class_.evidence
    students = {student.person: student for student in class_.enrolments}
    on_sheet = class_.roster.on_sheet(text, evidence)
    labelled = _by_label(text, [student for student in students.values() if not on_sheet])
    found = [labelled.person] if labelled else class_.roster.identify(text, evidence)
    if len(found) > 1:
        fitting = ", ".join(students[p].label if p in students else p.label for p in found)
        raise UserError(f"--give: {text} fits each of {fitting}. Name one of those.")
    if not found:
        return Identity(ids=(text,))
    return identity_of(students[found[0]], evidence) if found[0] in students else found[0].identity


def _by_label(label: str, students: Collection[Student]) -> Student | None:
    found = [student for student in students if student.label == label]
    found = found or [student for student in students if fold(student.label) == fold(label)]
    found = found or [student for student in students if fold(student.key) == fold(label)]
    return found[0] if len(found) == 1 else None
