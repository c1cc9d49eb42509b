"""Each lesson's class, with what the record keeps of each student: key, label and history."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from rocteach.course.names import folder_name
from rocteach.course.notes import note
from rocteach.course.people import Identity, Join, Person
from rocteach.course.students import Enrolment, Student
from rocteach.handins.classes import Class
from rocteach.handins.evidence import Evidence
from rocteach.handins.linking import make_roster
from rocteach.handins.matching import match
from rocteach.handins.owners import find_hand_ins
from rocteach.handins.teams import find_settled_ids


def find_classes(lessons: Sequence[Evidence], joins: Sequence[Join]) -> dict[str, Class]:
    """Each lesson's class, by the lesson's name. The lessons' enrolments are brought up to date."""
    roster = make_roster(lessons, joins)
    settled_ids = find_settled_ids(lessons, roster)
    classes = [Class(lesson, roster) for lesson in lessons]
    for class_ in classes:
        match(class_, find_hand_ins(class_, settled_ids))
    for class_ in classes:
        _recognise(class_)
    _give_keys(classes)
    for class_ in classes:
        _enrol(class_)
        _doubt_moved_files(class_)
    _label_people([student for class_ in classes for student in class_.students])
    return {class_.evidence.name: class_ for class_ in classes}


def identity_of(student: Student, lesson: Evidence) -> Identity:
    """What this lesson alone says of a student, by which it will know them again."""
    if not (student.listed or student.senders):
        known = student.person.identity
        return known if known.ids or known.accounts else Identity(ids=(student.label,))
    listed = lesson.identity_on(student.listed)
    names = listed.names if student.listed else tuple(filter(None, [student.name]))
    accounts = dict.fromkeys([*listed.accounts, *map(lesson.account, student.senders)])
    return Identity(names, listed.ids or tuple(student.person.ids), tuple(accounts))


def _recognise(class_: Class) -> None:
    """Give each student the enrolment that they had in the lesson's earlier runs."""
    for enrolment in sorted(class_.evidence.record.enrolments, key=lambda e: not e.ever_graded):
        if person := class_.roster.recognise(enrolment.identity, among=class_.by_person):
            student = class_.by_person[person]
        elif revealed := _revealed(enrolment, class_):
            student = revealed
            enrolment.ever_graded = False  # So that the anonymous label gives way to the name.
        else:
            continue
        if not student.key:
            student.enrolment = enrolment
            if enrolment.ever_graded and not student.folder:
                student.label = enrolment.label or student.label


def _revealed(enrolment: Enrolment, class_: Class) -> Student | None:
    """The student whom a download now names as the sender of an anonymous student's files."""
    if enrolment.identity.names or enrolment.identity.ids:
        return None
    senders = {f.sender for f in class_.evidence.record.files if f.code in enrolment.history}
    return next((s for s in class_.students if senders.intersection(s.senders)), None)


def _give_keys(classes: list[Class]) -> None:
    """A person keeps the key under which they were first graded, or gets one from their label."""
    students = [student for class_ in classes for student in class_.students]
    taken: set[str] = set()
    for student in students:
        is_free = student.key.casefold() not in taken
        if student.enrolment.ever_graded and is_free and not student.person.key:
            student.person.key = student.key
            taken.add(student.key.casefold())
    for class_ in classes:
        enrolments = class_.evidence.record.enrolments
        taken |= {e.key.casefold() for e in enrolments if e.ever_graded and e.label}
    for student in sorted(students, key=lambda student: not student.file):
        if not student.person.key:
            student.person.key = folder_name(student.label, taken)
            taken.add(student.person.key.casefold())


def _enrol(class_: Class) -> None:
    """Bring each student's enrolment up to date, and add the new ones to the record."""
    enrolments = class_.evidence.record.enrolments
    # nbgrader's own commands know a student by the key alone.
    collected = {enrolment.key: enrolment for enrolment in enrolments if not enrolment.label}
    counts = Counter(student.label for student in class_.students)
    for student in class_.students:
        if not student.key and student.person.key in collected:
            student.enrolment = collected[student.person.key]
        elif not student.key:
            enrolments.append(student.enrolment)
        if not student.enrolment.keeps_key:
            student.enrolment.key = student.person.key
        student.enrolment.identity = identity_of(student, class_.evidence)
        if counts[student.label] > 1:
            student.label = student.key
        student.enrolment.label = student.label


def _doubt_moved_files(class_: Class) -> None:
    """Doubt a file that was surely one person's, and has gone to another without a ruling."""
    holders = defaultdict(list)
    for student in class_.students:
        for file in student.candidates:
            holders[file.code].append(student)
    present = {student.enrolment for student in class_.students}
    for enrolment in class_.evidence.record.enrolments:
        names = enrolment.identity.names
        for code in set(enrolment.history) - class_.evidence.rulings.keys():
            if any(student.enrolment is enrolment for student in holders[code]):
                continue
            others = [
                student
                for student in holders[code]
                if student.file_code == code
                if enrolment in present or not student.person.may_be_called(names)
            ]
            newcomers = [student for student in others if code not in student.enrolment.history]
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
