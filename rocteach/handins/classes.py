"""A lesson's class: everyone on its sheet, and everyone whom its files name."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from rocteach.course.files import File, Sender
from rocteach.course.names import fold, squeeze, unpadded
from rocteach.course.notes import Note, note
from rocteach.course.people import Identity, Person
from rocteach.course.students import Student
from rocteach.handins.evidence import Evidence
from rocteach.handins.roster import Roster


@dataclass
class HandIn:
    """A notebook, and the students for whom it asks a mark."""

    file: File
    students: list[Student]
    notes: list[Note] = field(default_factory=list)
    doubts: list[Note] = field(default_factory=list)
    unknown_ids: list[str] = field(default_factory=list)  # One is a partner's, who was not found.


class Class:
    """Each method that returns students adds them to the class if they are new."""

    def __init__(self, evidence: Evidence, roster: Roster) -> None:
        self.evidence, self.roster = evidence, roster
        self.by_person: dict[Person, Student] = {}
        self._strangers: dict[str, Student] = {}  # By a typed id that is no single person's.
        for row in evidence.rows:
            label = row.sender.label if row.sender else row.ids[0]
            self.student(roster.on_row(row, evidence), label, row.name).listed.append(row)

    @property
    def students(self) -> list[Student]:
        return list(self.by_person.values())

    def student(self, person: Person, label: str, name: str = "") -> Student:
        if person not in self.by_person:
            known_name = "" if self.evidence.blind else next(iter(person.names), "")
            self.by_person[person] = Student(label, name or known_name, person=person)
        return self.by_person[person]

    def given(self, file: File) -> list[Student]:
        """Those to whom the instructor has given the file."""
        students = []
        for identity in self.evidence.rulings[file.code].people:
            person = self.roster.recognise(identity, among=self.by_person)
            label = [*identity.ids, *identity.names, file.code][0]
            students.append(self.student(person or self.roster.person_for(identity), label))
        return list(dict.fromkeys(students))

    def with_typed_id(self, text: str) -> Student:
        """The student whom a typed id names. They go by that id, as the sheet spells it."""
        found = self.roster.identify(text, self.evidence)
        if len(found) == 1:
            student = self.student(found[0], squeeze(text))
            for row in student.listed[:1]:
                spelt = [known for known in row.ids if unpadded(known) == unpadded(text)]
                student.label = max([*spelt, squeeze(text)], key=lambda id_: len(squeeze(id_)))
            return student
        if fold(text) not in self._strangers:
            student = self.student(self.roster.add(Identity(ids=(text,))), squeeze(text))
            self._strangers[fold(text)] = student
            if found:
                student.doubts.append(note("ambiguous_id", id=text, fits=self.labels_of(found)))
        return self._strangers[fold(text)]

    def unknown(self, role: str, file: File, label: str) -> Student:
        """Somebody of whom only this file is known. `role` is "file" (its author) or "partner"."""
        identity = Identity(accounts=(f"{self.evidence.name}/{role}:{file.code}",))
        return self.student(self.roster.person_for(identity), label)

    def cannot_look_up(self, text: str) -> bool:
        """Whether an id is unknown only because the sheet has no ids of its kind."""
        lesson = self.evidence
        lacks_kind = bool(lesson.sheet or lesson.blind) and not lesson.lists_ids_like(text)
        return lacks_kind and self.by_person.keys().isdisjoint(self.roster.identify(text, lesson))

    def is_somebody_else(self, sender: Sender, students: list[Student]) -> bool:
        """Whether a sender has the name of a person, and of none of these students."""
        if not sender.name or any(s.person.may_be_called([sender.name]) for s in students):
            return False
        return any(p.names and p.may_be_called([sender.name]) for p in self.roster.people)

    def labels_of(self, people: Iterable[Person]) -> list[str]:
        return [self.by_person[p].label if p in self.by_person else str(p) for p in people]


def labels(students: Iterable[Student | Sender]) -> list[str]:
    return [student.label for student in students]
