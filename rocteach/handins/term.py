"""Who is in each lesson of the term, and under which id nbgrader's gradebook has them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rocteach.course.names import folder_name
from rocteach.course.notes import note
from rocteach.course.people import Identity, Join, Person
from rocteach.course.record import Enrolment
from rocteach.course.students import Student
from rocteach.handins.evidence import Evidence
from rocteach.handins.matching import match
from rocteach.handins.owners import taught_ids
from rocteach.handins.roster import Roster
from rocteach.platforms import PLATFORMS


@dataclass(frozen=True)
class Class:
    """The students of one lesson, each with what the record keeps of them."""

    evidence: Evidence
    roster: Roster
    enrolments: dict[Student, Enrolment]


def find_classes(lessons: Sequence[Evidence], joins: Sequence[Join]) -> dict[str, Class]:
    """Each lesson's class, by the lesson's name. The lessons' enrolments are brought up to date."""
    roster = Roster(lessons, joins)
    taught = taught_ids(lessons, roster)
    students = {lesson: match(lesson, roster, taught) for lesson in lessons}
    known = {lesson: _recognise(students[lesson], lesson, roster) for lesson in lessons}
    _give_keys(students, known)
    classes = {}
    for lesson in lessons:
        enrolments = {s: _enrol(s, known[lesson].get(s), lesson) for s in students[lesson]}
        _make_labels_unique(enrolments)
        _forget_given_files(enrolments, lesson, roster)
        _follow_moved_files(enrolments, lesson)
        classes[lesson.name] = Class(lesson, roster, enrolments)
    _label_people([student for lesson in lessons for student in students[lesson]])
    return classes


def identity_of(student: Student, lesson: Evidence) -> Identity:
    """What this lesson alone says of a student, by which it will know them again."""
    senders = [*filter(None, (row.sender for row in student.listed)), *student.senders]
    if not (student.listed or senders):
        known = student.person.identity
        return known if known.ids or known.accounts else Identity(ids=(student.label,))
    ids = [text for row in student.listed for text in row.ids] or student.person.ids
    accounts = dict.fromkeys(map(lesson.account, senders))
    names = tuple(filter(None, [row.name for row in student.listed] or [student.name]))
    return Identity(names, tuple(ids), tuple(accounts))


def _recognise(
    students: list[Student], lesson: Evidence, roster: Roster
) -> dict[Student, Enrolment]:
    """The enrolment that each student had in the lesson's earlier runs."""
    by_person = {student.person: student for student in students}
    known: dict[Student, Enrolment] = {}
    for enrolment in sorted(lesson.lesson.enrolments, key=lambda e: not e.ever_graded):
        if person := roster.recognise(enrolment.identity, among=by_person):
            known.setdefault(by_person[person], enrolment)
        elif student := _revealed(enrolment, students, lesson):
            enrolment.ever_graded = False  # So that the anonymous label gives way to the name.
            known.setdefault(student, enrolment)
    for student, enrolment in known.items():
        in_folder = any(PLATFORMS[s.platform].accounts_are_ids for s in student.senders)
        if enrolment.ever_graded and not in_folder:
            student.label = enrolment.label
    return known


def _revealed(enrolment: Enrolment, students: list[Student], lesson: Evidence) -> Student | None:
    """The student whom a download now names as the sender of an anonymous student's files."""
    if enrolment.identity.names or enrolment.identity.ids:
        return None
    senders = {file.sender for file in lesson.lesson.files if file.code in enrolment.history}
    return next((student for student in students if senders.intersection(student.senders)), None)


def _give_keys(
    students: dict[Evidence, list[Student]], known: dict[Evidence, dict[Student, Enrolment]]
) -> None:
    """A person keeps the key under which they were first graded, or gets one from their label."""
    taken: set[str] = set()
    for enrolments in known.values():
        for student, enrolment in enrolments.items():
            is_free = enrolment.key.casefold() not in taken
            if enrolment.ever_graded and is_free and not student.person.key:
                student.person.key = enrolment.key
                taken.add(enrolment.key.casefold())
    for lesson in students:
        taken |= {e.key.casefold() for e in lesson.lesson.enrolments if e.ever_graded and e.label}
    everyone = [student for in_lesson in students.values() for student in in_lesson]
    for student in sorted(everyone, key=lambda student: not student.file):
        if not student.person.key:
            student.person.key = folder_name(student.label, taken)
            taken.add(student.person.key.casefold())


def _enrol(student: Student, enrolment: Enrolment | None, lesson: Evidence) -> Enrolment:
    enrolments, key = lesson.lesson.enrolments, student.person.key
    # nbgrader's own commands know a student by the key alone.
    collected = next((e for e in enrolments if e.key == key and not e.label), None)
    if not (enrolment := enrolment or collected):
        enrolments.append(enrolment := Enrolment(key))
    if not enrolment.keeps_key:
        enrolment.key = key
    enrolment.identity = identity_of(student, lesson)
    student.key = enrolment.key
    return enrolment


def _make_labels_unique(enrolments: dict[Student, Enrolment]) -> None:
    counts = Counter(student.label for student in enrolments)
    for student, enrolment in enrolments.items():
        if counts[student.label] > 1:
            student.label = student.key
        enrolment.label = student.label


def _forget_given_files(
    enrolments: dict[Student, Enrolment], lesson: Evidence, roster: Roster
) -> None:
    """Take a file out of the history of everyone to whom a ruling does not give it."""
    present = {student.person: enrolment for student, enrolment in enrolments.items()}
    for code, ruling in lesson.lesson.rulings.items():
        people = filter(None, (roster.recognise(one, among=present) for one in ruling.people))
        owners = [present[person] for person in people]
        for enrolment in lesson.lesson.enrolments:
            if code in enrolment.history and enrolment not in owners:
                enrolment.history.remove(code)


def _follow_moved_files(enrolments: dict[Student, Enrolment], lesson: Evidence) -> None:
    """Doubt a file that was surely one person's, and has gone to another without a ruling."""
    holders = defaultdict(list)
    for student in enrolments:
        for file in filter(None, [student.file, *student.rivals]):
            holders[file.code].append(student)
    present = {enrolment: student for student, enrolment in enrolments.items()}
    for enrolment in lesson.lesson.enrolments:
        names = enrolment.identity.names
        for code in list(enrolment.history):
            if present.get(enrolment) in holders[code] or code in lesson.lesson.rulings:
                continue
            others = [
                student
                for student in holders[code]
                if student.team == code
                if enrolment in present or not student.person.may_be_called(names)
            ]
            newcomers = [other for other in others if code not in enrolments[other].history]
            for student in newcomers:
                before = names[0] if names else enrolment.label
                student.doubts.append(note("moved", file=str(student.file), before=before))
            if others and not newcomers:  # The instructor has accepted the move.
                enrolment.history.remove(code)


def _label_people(students: list[Student]) -> None:
    """A person goes by their label in their first lesson, unless another person does too."""
    first: dict[Person, str] = {}
    for student in students:
        first.setdefault(student.person, student.label)
    counts = Counter(first.values())
    for person, label in first.items():
        person.label = label if counts[label] == 1 else person.key
