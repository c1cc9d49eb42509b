"""Making the roster from the sheets and downloads of every lesson.

Two things that name a person are one row when they share an id or an account, and nothing else
disagrees. A name alone links nothing across lessons.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from rocteach.course.files import COLLECTED, Sender
from rocteach.course.names import name_key, names_agree, unpadded
from rocteach.course.people import Identity, Join, Person, kind_of
from rocteach.course.students import SheetRow
from rocteach.handins.evidence import Evidence
from rocteach.handins.roster import Roster
from rocteach.platforms import PLATFORMS


def make_roster(lessons: Sequence[Evidence], joins: Sequence[Join] = ()) -> Roster:
    linker = _Linker(lessons)
    for lesson in lessons:
        linker.add_sheet(lesson)
    for lesson in lessons:
        linker.add_senders(lesson)
    for join in joins:
        if join.same:
            one, other = map(linker.roster.person_for, join.identities)
            one.absorb(other)
        else:
            linker.roster.told_apart.append(join.identities)
    return linker.roster


class _Linker:
    def __init__(self, lessons: Sequence[Evidence]) -> None:
        self.roster = Roster()
        self._shared_names = {name for lesson in lessons for name in _shared_names(lesson)}
        enrolments = (enrolment for lesson in lessons for enrolment in lesson.record.enrolments)
        self._by_key = {e.key: e.identity for e in reversed(list(enrolments)) if e.label}

    def add_sheet(self, lesson: Evidence) -> None:
        roster, rows_of_student = self.roster, defaultdict(list)
        for row in lesson.rows:
            rows_of_student[_student_on(row)].append(row)
        # An id that two students of one sheet have says nothing about either.
        holders = Counter(
            text for rows in rows_of_student.values() for text in {t for r in rows for t in r.ids}
        )
        for rows in rows_of_student.values():
            identity = lesson.identity_on(rows)
            identity = replace(identity, ids=tuple(t for t in identity.ids if holders[t] == 1))
            known = [p for account in identity.accounts for p in roster.accounts.find(account)]
            person = known[0] if known else roster.add(identity)
            roster.learn(person, identity)
            person.places.add(lesson.sheet_place)
            person.places.update(lesson.place_of(row.sender) for row in rows if row.sender)
            self._link(person, [p for t in identity.ids for p in roster.ids.find(t, but=person)])
            for row in rows:
                roster.lessons[lesson.name].add_row(row, person)

    def add_senders(self, lesson: Evidence) -> None:
        people = self.roster.lessons[lesson.name].senders
        for sender in lesson.by_sender:
            if person := self._person_behind(sender, lesson):
                person.places.add(lesson.place_of(sender))
                people[sender] = person
        if lesson.blind:
            return
        if not lesson.in_teams:
            self._link_by_work(people, lesson)
        for sender, person in people.items():
            self._link_by_name(sender, person.current, lesson)
        for file in [] if lesson.in_teams else lesson.record.files:
            if file.replaced_in and file.sender in people:
                for text in file.ids:
                    self.roster.typed_ids.add(text, people[file.sender])

    def _person_behind(self, sender: Sender, lesson: Evidence) -> Person | None:
        """None for a group, or for what may be one, so that the ids in its notebook must speak."""
        roster, account = self.roster, lesson.account(sender)
        platform = PLATFORMS[sender.platform]
        if lesson.members(sender):
            return None
        if platform.accounts_are_ids:
            found = roster.with_id(sender.account, lesson)
            if lesson.by_sender[sender][0].folder == COLLECTED and sender.account in self._by_key:
                # nbgrader's folders are named by the gradebook's keys.
                found = [*filter(None, [roster.recognise(self._by_key[sender.account])])] or found
            is_free = len(found) == 1 and lesson.place_of(sender) not in found[0].places
            person = found[0] if is_free else roster.add(Identity(ids=(sender.account,)))
            roster.learn(person, Identity(accounts=(account,)))
            return person
        if lesson.in_teams and lesson.is_known_only_by_name(sender) and lesson.typed_by(sender):
            return None
        name = "" if platform.is_blind(sender) else sender.name
        known = roster.accounts.find(account)
        return known[0] if known else roster.add(Identity((name,), (), (account,)))

    def _link_by_work(self, people: dict[Sender, Person], lesson: Evidence) -> None:
        """Link each sender with the owner of their work: by a ruling, or else by its typed id."""
        typists: dict[str, dict[Sender, str]] = defaultdict(dict)
        for sender in people:
            for text in lesson.typed_by(sender):
                typists[unpadded(text)].setdefault(sender, text)
            if len(given := lesson.given_to(sender) or []) == 1:
                owner = self.roster.recognise(given[0])
                self._link_sender(sender, people[sender].current, [owner] if owner else [], lesson)
        for typed in typists.values():
            for sender, text in typed.items():
                if lesson.other_names(sender):
                    continue  # The sheet gives this account to somebody else.
                person = people[sender].current
                if lesson.given_to(sender) is None:
                    found = self.roster.with_id(text, lesson) or self.roster.typed_ids.find(text)
                    rivals = [other.name for other in typed if other != sender]
                    free = [p for p in found if not (rivals and p.may_be_called(rivals))]
                    self._link_sender(sender, person, free, lesson)
                person.current.typed.setdefault(lesson.name, []).append(text)
                self.roster.typed_ids.add(text, person)

    def _link_sender(
        self, sender: Sender, person: Person, found: list[Person], lesson: Evidence
    ) -> None:
        """An id in a notebook links to this lesson's list, or to somebody of the sender's name."""
        is_listed = lesson.sheet_place in person.places
        if is_listed and name_key(sender.name) in self._shared_names:
            return
        platform = PLATFORMS[sender.platform]
        if not (platform.accounts_are_ids or platform.is_blind(sender)):
            found = [
                p for p in found if (person.names and p.names) or lesson.sheet_place in p.places
            ]
            self._link(person, found, by_typed_id=True)

    def _link_by_name(self, sender: Sender, person: Person, lesson: Evidence) -> None:
        """Link a sender with a row of a plain class list, if only those two have that name."""
        if lesson.sheet_place in person.places or lesson.lists_accounts(sender) or not sender.name:
            return
        rows = [row for row in lesson.rows if row.name and names_agree(row.name, sender.name)]
        kinds = {kind_of(text) for row in rows for text in row.ids}
        if not kinds.isdisjoint(map(kind_of, person.ids)):
            return  # The sender is known by another number or address than the row has.
        found = {self.roster.on_row(row, lesson) for row in rows}
        fitting = (s for s in lesson.by_sender if s.name and names_agree(rows[0].name, s.name))
        if len(found) == 1 and len({other.identity for other in fitting}) == 1:
            self._link(person, found)

    def _link(self, person: Person, found: Iterable[Person], by_typed_id: bool = False) -> None:
        """Make one row of `person` and those found who agree with them, if those agree too."""
        others = (other for other in dict.fromkeys(found) if other is not person)
        agreeing = [other for other in others if self._agree(person, other, by_typed_id)]
        if all(self._agree(*pair, by_typed_id) for pair in combinations(agreeing, 2)):
            for other in agreeing:
                other.absorb(person.current)

    def _agree(self, one: Person, other: Person, by_typed_id: bool) -> bool:
        if one.is_known_apart_from(other) or not one.may_be_called(other.names):
            return False
        if one.addresses & other.addresses or not (one.addresses and other.addresses):
            return True
        # A number on two sheets outweighs a new address, unless a namesake may now have it.
        has_namesake = any(name_key(name) in self._shared_names for name in one.names)
        return bool(one.names and other.names) and not (by_typed_id or has_namesake)


def _shared_names(lesson: Evidence) -> set[str]:
    """The names that two students on the lesson's sheet have."""
    names = {_student_on(row): name_key(row.name) for row in lesson.rows}
    return {name for name, count in Counter(names.values()).items() if count > 1}


def _student_on(row: SheetRow) -> object:
    """A key that is equal for two rows of one sheet only if they are one student, listed twice."""
    return row.sender.account if row.sender else (row.ids, name_key(row.name))
