"""Whose work each file is. It is theirs when its sender and the ids typed in it agree on them.

Where the two disagree, the file stays with the sender, and a doubt says what each one says.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from rocteach.course.files import File, Kind, Sender
from rocteach.course.names import fold, names_agree, squeeze, unpadded
from rocteach.course.notes import Note, note
from rocteach.course.people import Identity, Person
from rocteach.course.students import Student
from rocteach.handins.evidence import Evidence
from rocteach.handins.roster import Roster
from rocteach.platforms import PLATFORMS

# For typed ids that no sheet can tell: the people whom the instructor once said that they meant.
Taught = Mapping[frozenset[str], list[Person]]


@dataclass
class HandIn:
    """A notebook, and the students for whom it asks a mark."""

    file: File
    students: list[Student]
    notes: list[Note] = field(default_factory=list)
    doubts: list[Note] = field(default_factory=list)
    unknown_ids: list[str] = field(default_factory=list)  # One is a partner's, who was not found.


def labels(students: Iterable[Student | Sender]) -> list[str]:
    return [student.label for student in students]


def taught_ids(lessons: Sequence[Evidence], roster: Roster) -> Taught:
    """Whom unknown ids stood for in the files that the instructor gave to students."""
    taught = {}
    for lesson in lessons:
        for file in lesson.lesson.files:
            if ruling := lesson.lesson.rulings.get(file.code):
                found = {text: roster.identify(text, lesson) for text in file.ids}
                named = {person for people in found.values() for person in people}
                given = filter(None, map(roster.recognise, ruling.people))
                unnamed = [person for person in given if person not in named]
                unknown = frozenset(unpadded(text) for text in found if not found[text])
                if len(unknown) == len(unnamed):
                    taught[unknown] = unnamed
    return taught


class Owners:
    """One lesson's students, and the hand-ins that name them."""

    def __init__(self, lesson: Evidence, roster: Roster, taught: Taught) -> None:
        self._lesson, self._roster, self._taught = lesson, roster, taught
        self._students: dict[Person, Student] = {}
        self._strangers: dict[str, Student] = {}  # By a typed id that is no single person's.
        self.hand_ins: list[HandIn] = []
        for row in lesson.rows:
            label = row.sender.label if row.sender else row.ids[0]
            self._student(roster.on_row(lesson, row.row), label, row.name).listed.append(row)
        for sender, files in lesson.by_sender.items():
            self._add(files, sender)
        for file in lesson.files:
            if file.handed_in and not file.sender:
                self._add([file], None)
        self._count_senders()
        self._doubt_namesakes()

    @property
    def students(self) -> list[Student]:
        return list(self._students.values())

    def given(self, file: File) -> list[Student]:
        """Those to whom the instructor has given the file."""
        people = []
        for identity in self._lesson.lesson.rulings[file.code].people:
            present = self._roster.recognise(identity, among=self._students)
            person = present or self._roster.person_for(identity)
            people.append(self._student(person, [*identity.ids, *identity.names, file.code][0]))
        return list(dict.fromkeys(people))

    def _student(self, person: Person, label: str, name: str = "") -> Student:
        if person not in self._students:
            known_name = "" if self._lesson.blind else next(iter(person.names), "")
            self._students[person] = Student(label, name or known_name, person=person)
        return self._students[person]

    def _add(self, files: list[File], sender: Sender | None) -> None:
        """Take in one sender's files, or one file that has no sender."""
        senders = self._senders(sender) if sender else []
        ruled = [file for file in files if file.code in self._lesson.lesson.rulings]
        made = [HandIn(file, self.given(file)) for file in ruled if file.assignment]
        others = [file for file in files if file.assignment and file not in ruled]
        for file in [file for file in others if file.attempted] or others:
            made.append((self._of_team if self._lesson.in_teams else self._of_one)(file, senders))
        self.hand_ins += [hand_in for hand_in in made if hand_in.students]

        named = [student for hand_in in made for student in hand_in.students]
        if ruled and not others and not any(map(self._has_a_place, senders)):
            # Nothing is left of a sender whom the list lacks, and whose work is somebody else's.
            for student in senders:
                self._students.pop(student.person, None)
            senders = []
        owners = senders or named
        if not made and (self._lesson.in_teams or not senders):
            # Those whom a broken file used to mark keep a row, which says what has happened.
            earlier = [text for file in files for text in file.earlier_ids]
            known = [text for text in earlier if not (senders and self._cannot_tell(text))]
            owners = [*owners, *map(self._typed, known)]
        for owner in dict.fromkeys(owners or self._row_for_unreadable(files[0])):
            owner.sent += files

    def _has_a_place(self, student: Student) -> bool:
        return bool(student.listed) or any(student in one.students for one in self.hand_ins)

    def _senders(self, sender: Sender) -> list[Student]:
        """Who is behind a sender. Nobody, if the ids in the notebook must speak for it."""
        if rows := self._lesson.members(sender):
            people = (self._roster.on_row(self._lesson, row.row) for row in rows)
            return [self._students[person] for person in dict.fromkeys(people)]
        if not (person := self._roster.behind(sender, self._lesson)):
            return []
        student = self._student(person, sender.label, sender.name)
        student.senders.append(sender)
        platform = PLATFORMS[sender.platform]
        if platform.names_people and not platform.is_blind(sender):
            for row in self._lesson.rows_of(sender):
                if not names_agree(row.name, sender.name):
                    doubt = note("names_differ", sheet=row.name, download=sender.name)
                    student.doubts.append(doubt)
        return [student]

    def _row_for_unreadable(self, file: File) -> list[Student]:
        if file.code in self._lesson.lesson.rulings:
            return self.given(file)
        if file.assignment or file.kind not in (Kind.NOTEBOOK, Kind.OTHER_LESSON):
            return []
        return [self._typed(text) for text in file.ids] or [self._row_for("file", file)]

    def _row_for(self, kind: str, file: File, label: str = "") -> Student:
        """A row for somebody of whom nothing is known but this file."""
        identity = Identity(accounts=(f"{self._lesson.name}/{kind}:{file.code}",))
        return self._student(self._roster.person_for(identity), label or file.path[-1])

    def _cannot_tell(self, text: str) -> bool:
        """Whether the sheet has no ids of this kind, so that not finding this one means nothing."""
        lesson = self._lesson
        lacks_kind = bool(lesson.sheet or lesson.blind) and ("@" in text) not in lesson.id_kinds
        found = self._roster.identify(text, lesson)
        return lacks_kind and not any(person in self._students for person in found)

    def _typed(self, text: str) -> Student:
        """The student whom a typed id names. They go by that id, as the sheet spells it."""
        found = self._roster.identify(text, self._lesson)
        if len(found) == 1:
            student = self._student(found[0], squeeze(text))
            for row in student.listed[:1]:
                spelt = [known for known in row.ids if unpadded(known) == unpadded(text)]
                student.label = max([*spelt, squeeze(text)], key=lambda id_: len(squeeze(id_)))
            return student
        if fold(text) not in self._strangers:
            student = self._student(self._roster.add(Identity(ids=(text,))), squeeze(text))
            self._strangers[fold(text)] = student
            if found:
                student.doubts.append(note("ambiguous_id", id=text, fits=self._names(found)))
        return self._strangers[fold(text)]

    def _names(self, people: Iterable[Person]) -> list[str]:
        return [
            self._students[person].label if person in self._students else _name_of(person)
            for person in people
        ]

    def _without_ids(self, file: File) -> HandIn:
        if not file.attempted:
            return HandIn(file, [])
        return HandIn(file, [self._row_for("file", file)], doubts=[note("no_id", file=str(file))])

    def _of_one(self, file: File, senders: list[Student]) -> HandIn:
        if not (senders and file.sender):
            named = list(dict.fromkeys(map(self._typed, file.ids)))
            return HandIn(file, named) if named else self._without_ids(file)
        hand_in, people = HandIn(file, senders), {student.person for student in senders}
        by_name_alone = senders[0].listed and self._is_unvouched(file.sender)
        for text in [] if self._lesson.blind else file.ids:
            found = self._roster.with_id(text, self._lesson)
            if people.intersection(found):
                continue
            others = [p for p in found if p in self._students or _are_apart(p, people)]
            about = {"file": str(file), "id": text, "senders": [file.sender.label]}
            if others:
                owners = [_name_of(person) for person in others]
                hand_in.doubts.append(note("anothers_id", owners=owners, **about))
            elif by_name_alone and ("@" in text) in self._lesson.id_kinds:
                hand_in.doubts.append(note("nobodys_id", **about))
            else:
                hand_in.notes.append(note("typed_id", id=text))
        return hand_in

    def _of_team(self, file: File, senders: list[Student]) -> HandIn:
        if not file.ids:
            return (
                HandIn(file, senders, [note("empty_team")]) if senders else self._without_ids(file)
            )
        if len(senders) >= len(file.ids) > 1 and not any(
            self._roster.identify(text, self._lesson) for text in file.ids
        ):
            return HandIn(file, senders)  # A group says who is in it, whatever they typed.
        typed = list({fold(text): text for text in file.ids}.values())
        unknown = [text for text in typed if senders and self._cannot_tell(text)]
        team = list(dict.fromkeys(self._typed(text) for text in typed if text not in unknown))
        taught = self._taught.get(frozenset(map(unpadded, unknown)), [])
        if taught and all(person in self._students for person in taught):
            team, unknown = [*team, *(self._students[person] for person in taught)], []
        size = len(team) + len(unknown)
        unnamed = [student for student in senders if student not in team]
        if len(unnamed) <= len(unknown):
            team += unnamed  # The unknown ids are taken to include their own.

        hand_in = HandIn(file, list(dict.fromkeys([*senders, *team])))
        if len(team) < size:
            hand_in.unknown_ids = unknown
        if size < len(file.ids):
            hand_in.notes.append(note("named_twice"))
        elif size == len(hand_in.students) == 1:
            hand_in.notes.append(note("no_partner"))
        if size > 2 and set(team) != set(senders):
            hand_in.doubts.append(note("large_team", file=str(file), size=size))
        if doubt := self._doubt_team(file, senders, team):
            hand_in.doubts.append(doubt)
        return hand_in

    def _doubt_team(self, file: File, senders: list[Student], team: list[Student]) -> Note | None:
        about = {"file": str(file), "team": labels(team) or list(file.ids)}
        if self._lesson.sheet and (unlisted := [s for s in team if not s.listed]):
            return note("partner_unlisted", file=str(file), ids=labels(unlisted))
        if senders and not set(senders) & set(team):
            return note("outsider", senders=labels(senders), **about)
        if len(senders) > 1 and set(team) - set(senders):
            return note("not_the_group", group=labels(senders), **about)
        if senders or not file.sender:
            return None
        name = file.sender.name
        if any(student.person.may_be_called([name]) for student in team):
            return None
        # Without a sheet, a name that is nobody's may be a group's.
        is_somebodys = any(p.names and p.may_be_called([name]) for p in self._roster.people)
        if self._lesson.sheet or is_somebodys:
            return note("outsider", senders=[file.sender.label], **about)
        return None

    def _count_senders(self) -> None:
        """Where ids cannot be matched to senders, the number of those who sent them still tells."""
        teams: dict[frozenset[str], list[HandIn]] = defaultdict(list)
        for hand_in in self.hand_ins:
            file = hand_in.file
            if file.sender and file.ids and file.code not in self._lesson.lesson.rulings:
                is_anybodys = not self._roster.behind(file.sender, self._lesson)
                if hand_in.unknown_ids or (is_anybodys and not self._lesson.members(file.sender)):
                    teams[frozenset(map(fold, file.ids))].append(hand_in)
        for ids, made in teams.items():
            sent_by = dict.fromkeys(filter(None, (hand_in.file.sender for hand_in in made)))
            known = list(dict.fromkeys(s for h in made if h.unknown_ids for s in h.students))
            if len(sent_by) > len(ids):
                doubt = note("many_senders", size=len(ids), senders=labels(sent_by))
                for hand_in in made:
                    hand_in.doubts.append(doubt)
            elif len(known) == len(ids):  # Each of them sent a notebook that names this team.
                for hand_in in made:
                    hand_in.students = known
            elif known:
                self._ask_for_partner(made[0], known)

    def _ask_for_partner(self, hand_in: HandIn, known: list[Student]) -> None:
        """Add a row for the partner who cannot be found, so that the sender's mark stands."""
        file = hand_in.file
        partner = self._row_for("partner", file, f"partner of {known[0].label}")
        partner.is_placeholder = True
        about = {"file": str(file), "code": file.code, "known": labels(known)}
        if self._lesson.blind:
            partner.doubts.append(note("partner_hidden", **about))
        else:
            partner.doubts.append(note("partner_untold", ids=hand_in.unknown_ids, **about))
        self._doubt_possible_partners(hand_in)

    def _doubt_possible_partners(self, hand_in: HandIn) -> None:
        """Doubt the other teams that a partner who cannot be found may have been in."""
        unknown = {unpadded(text) for text in hand_in.unknown_ids}
        typists = {person for text in unknown for person in self._roster.who_typed(text)}
        for other in self.hand_ins:
            if set(other.students) & set(hand_in.students):
                continue
            has_the_id = not unknown.isdisjoint(map(unpadded, other.file.ids))
            if has_the_id or any(student.person in typists for student in other.students):
                other.doubts.append(note("may_be_named", file=str(hand_in.file)))

    def _doubt_namesakes(self) -> None:
        """Doubt a typed id that alone tells a sender from a namesake who has no hand-in."""
        have_work = {student.person for h in self.hand_ins for student in h.students}
        have_work |= {student.person for student in self.students if student.senders}
        without = [p for p in self._roster.people if p.names and p not in have_work]
        for hand_in in self.hand_ins:
            file, sender = hand_in.file, hand_in.file.sender
            if not (sender and sender.name and self._is_unvouched(sender)):
                continue
            owners = {s.person for s in hand_in.students if s.person.may_be_called([sender.name])}
            others = [
                p for p in without if p.may_be_called([sender.name]) and _are_apart(p, owners)
            ]
            if others and file.code not in self._lesson.lesson.rulings:
                about = {"file": str(file), "name": sender.name, "ids": list(file.ids)}
                hand_in.doubts.append(note("namesake", others=self._names(others), **about))

    def _is_unvouched(self, sender: Sender) -> bool:
        """Whether only a name and a typed id can say who a platform's sender is."""
        platform = PLATFORMS[sender.platform]
        is_named_by_id = platform.accounts_are_ids or self._lesson.lists_accounts(sender)
        return not (is_named_by_id or self._lesson.blind)


def _are_apart(person: Person, others: Iterable[Person]) -> bool:
    return any(person.is_known_apart_from(other) for other in others)


def _name_of(person: Person) -> str:
    """A person's name and first id, as far as they are known."""
    return " ".join([*person.names[:1], *(f"({text})" for text in person.ids[:1])])
