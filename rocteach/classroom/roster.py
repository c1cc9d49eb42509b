"""Who is in the class, and which of them an id or a sender stands for."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from rocteach.classroom.names import could_be_one_person, fold, squeeze, unpadded, words
from rocteach.classroom.papers import Paper, Sender
from rocteach.classroom.sheets import Listed, Sheet


@dataclass(eq=False)
class Student:
    label: str  # the marks file's `student`
    identities: list[str]  # by which a later run knows the student again, surest first
    name: str = ""
    listed: list[Listed] = field(default_factory=list)
    senders: list[Sender] = field(default_factory=list)
    sent: list[Paper] = field(default_factory=list)
    paper: Paper | None = None  # the one that is graded
    team: str = ""  # equal for partners who share that work
    late: bool = False
    key: str = ""  # the id in nbgrader's gradebook and folders
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def _name_key(text: str) -> str:
    return " ".join(sorted(words(text)))


# From the strictest comparison to the loosest. The first that finds anybody decides.
_COMPARISONS: list[Callable[[str], str]] = [str.strip, fold, unpadded]


class Roster:
    def __init__(self, sheet: Sheet | None) -> None:
        self.sheet = sheet
        self.students: list[Student] = []
        self._by_identity: dict[str, Student] = {}
        self._by_id: list[dict[str, list[Student]]] = [defaultdict(list) for _ in _COMPARISONS]
        self._by_mailbox: dict[str, list[Student]] = defaultdict(list)
        self._by_name: dict[str, list[Student]] = defaultdict(list)
        self._by_group: dict[str, list[Student]] = defaultdict(list)
        for listed in sheet.students if sheet else []:
            self._enrol(listed, sheet.platform if sheet else "")

    def find(self, text: str) -> list[Student]:
        """Whom a typed id may mean. More than one means that it cannot be told."""
        for compare, index in zip(_COMPARISONS, self._by_id, strict=True):
            if found := index.get(compare(text)):
                return found
        return self._by_mailbox.get(fold(text)) or self._by_name.get(_name_key(text), [])

    def typed(self, text: str) -> Student:
        """The student whom `text` names, who is added if there is none, or no single one."""
        found = self.find(text)
        if len(found) == 1:
            return found[0]
        student = self.add(f"id:{fold(text)}", squeeze(text))
        if found:
            student.doubts.append(f"the id {text} fits {' and '.join(s.label for s in found)}")
        return student

    def add(self, identity: str, label: str, name: str = "") -> Student:
        if identity not in self._by_identity:
            self._by_identity[identity] = Student(label, [identity], name)
            self.students.append(self._by_identity[identity])
        return self._by_identity[identity]

    def group(self, sender: Sender) -> list[Student]:
        """The members, if this is a Moodle group: its number may equal some participant's."""
        name = " ".join(words(sender.name or sender.account))
        return self._by_group.get(name, []) if sender.platform == "moodle" else []

    def of_sender(self, sender: Sender, typed: str = "") -> Student | None:
        """The student behind a sender, who typed this id. None if the class list cannot say."""
        if student := self._by_identity.get(sender.identity):
            return self._link(student, sender)
        if sender.platform == "folder":
            found = [student for student in self.find(sender.account) if student.listed]
            return self._link(found[0], sender) if len(found) == 1 else self.unlisted(sender)
        if not self.sheet:
            return None
        if self.sheet.platform == sender.platform and sender.account.isdigit():
            return self.unlisted(sender)
        found = self.find(typed) if typed else self._by_name.get(_name_key(sender.name), [])
        return self._link(found[0], sender) if len(found) == 1 and found[0].listed else None

    def unlisted(self, sender: Sender) -> Student:
        student = self.add(sender.identity, sender.label, sender.name)
        if not student.senders:
            self._index(student, [sender.label])
        return self._link(student, sender)

    def _link(self, student: Student, sender: Sender) -> Student:
        if sender in student.senders:
            return student
        self._by_identity[sender.identity] = student
        if sender.identity not in student.identities:
            student.identities.append(sender.identity)
        if not could_be_one_person(student.name, sender.name):
            student.doubts.append(f"the sheet says {student.name}, the download {sender.name}")
        for other in student.senders:
            if other.platform == sender.platform and other.account != sender.account:
                student.doubts.append(f"both {other.label} and {sender.label} fit this student")
        student.senders.append(sender)
        return student

    def _enrol(self, listed: Listed, platform: str) -> None:
        if platform:
            name = "".join(words(listed.name)) if platform == "canvas" else listed.name
            account = Sender(platform, listed.account, name)
            student = self.add(account.identity, account.label, listed.name)
        else:
            student = self.add(f"list:{listed.ids[0]}", listed.ids[0], listed.name)
        if not student.listed:
            self._index(student, [student.label, *listed.ids])
            if listed.group:
                self._by_group[" ".join(words(listed.group))].append(student)
        student.listed.append(listed)

    def _index(self, student: Student, ids: list[str]) -> None:
        student.identities += [f"id:{fold(text)}" for text in ids]
        for compare, index in zip(_COMPARISONS, self._by_id, strict=True):
            for key in {*map(compare, ids)}:
                index[key].append(student)
        for mailbox in {fold(text).partition("@")[0] for text in ids if "@" in text}:
            self._by_mailbox[mailbox].append(student)
        if words(student.name):
            self._by_name[_name_key(student.name)].append(student)
