"""The students whom the instructor names on the command line, and `--give`."""

import csv
from collections.abc import Collection

from rocteach.course.names import fold
from rocteach.course.people import Identity
from rocteach.course.record import Ruling
from rocteach.course.students import Student
from rocteach.errors import UserError
from rocteach.handins.classes import Class
from rocteach.handins.enrolling import identity_of


def named_student(option: str, label: str, students: Collection[Student]) -> Student:
    """The student with this label in the marks file, or this key."""
    if found := _by_label(label, students):
        return found
    raise UserError(
        f"{option} {label}: no student of that name is in the class. "
        "Spell it as in the marks file's `student` column."
    )


def take_ruling(ruling: str, class_: Class, with_download: bool = False) -> None:
    """Record one `--give CODE=ID,ID`. Among several, an id that holds a comma is quoted."""
    lesson = class_.evidence.record
    code, equals, ids = (part.strip() for part in ruling.partition("="))
    if not (equals and any(file.handed_in and file.code == code for file in lesson.files)):
        raise UserError(
            f"--give {ruling}: expected a file's code, then = and the students' ids. "
            "The codes are in the report's list of files."
        )
    is_label = any(student.label == ids for student in class_.students)
    named = [ids] if is_label else next(csv.reader([ids], skipinitialspace=True), [])
    people = tuple(identity_named(text.strip(), class_) for text in named if text.strip())
    if with_download and code in lesson.rulings and lesson.rulings[code].people == people:
        return  # The command was repeated, and says nothing of the files that are new.
    lesson.rulings.pop(code, None)  # They stand in the order in which they were made.
    lesson.rulings[code] = Ruling(people, lesson.runs)


def reopen(student: Student, class_: Class) -> None:
    """Take back what has been settled about a student: an acceptance, an excuse and rulings."""
    student.enrolment.acceptance, student.enrolment.excused = None, False
    lesson, roster = class_.evidence, class_.roster
    for file in lesson.record.files:
        if ruling := lesson.rulings.get(file.code):
            named = [roster.recognise(one, class_.by_person) for one in ruling.people]
            if not (file.sender or ruling.people):  # Only its typed ids say whose it was.
                named = [person for text in file.ids for person in roster.identify(text, lesson)]
            if student.person in named or file in student.sent:
                del lesson.rulings[file.code]


def identity_named(text: str, class_: Class) -> Identity:
    """Whom the instructor means by an id or a label. It may be somebody new."""
    evidence, students = class_.evidence, class_.by_person
    on_sheet = class_.roster.on_sheet(text, evidence)
    labelled = None if on_sheet else _by_label(text, class_.students)
    found = [labelled.person] if labelled else class_.roster.identify(text, evidence)
    if len(found) > 1:
        fitting = ", ".join(students[p].label if p in students else p.label for p in found)
        raise UserError(f"--give: {text} fits each of {fitting}. Name one of those.")
    if not found:
        return Identity(ids=(text,))
    if not (student := students.get(found[0])):
        return found[0].identity
    # Without any account that only a typed id has linked to the row: the ruling may correct that.
    return (
        evidence.identity_on(student.listed) if student.listed else identity_of(student, evidence)
    )


def _by_label(label: str, students: Collection[Student]) -> Student | None:
    found = [student for student in students if student.label == label]
    found = found or [student for student in students if fold(student.label) == fold(label)]
    found = found or [student for student in students if fold(student.key) == fold(label)]
    return found[0] if len(found) == 1 else None
