"""The course's one roster, made anew in each run from the evidence of every lesson.

Two things that name a person are one row when they share an id or an account, and nothing else
disagrees. A name alone joins nothing across lessons. Rows that may be one person stay two, and
look alike, until the instructor joins them or tells them apart.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import combinations

from rocteach.course.files import Sender
from rocteach.course.names import fold, names_agree, unpadded, words
from rocteach.course.people import Identity, Join, Person, kind_of
from rocteach.course.students import Listed
from rocteach.handins.evidence import Evidence
from rocteach.platforms import PLATFORMS

# From the strictest to the loosest, so that 7 and 07 can be two students on one list.
_SPELLINGS: list[Callable[[str], str]] = [str.strip, fold, unpadded]


class Roster:
    def __init__(self, lessons: Sequence[Evidence], joins: Sequence[Join] = ()) -> None:
        self._people: list[Person] = []
        self._merged: dict[Person, Person] = {}
        # Who is behind a key, such as ("account", "canvas:101") or ("row", "stage1", 3).
        self._index: dict[tuple[object, ...], list[Person]] = defaultdict(list)
        self._shared_names = {name for lesson in lessons for name in _shared_names(lesson)}
        for lesson in lessons:
            self._add_sheet(lesson)
        for lesson in lessons:
            self._add_senders(lesson)
        for join in joins:
            if join.same:
                self._merge(*map(self.person_for, join.identities))
        self._apart = [join.identities for join in joins if not join.same]

    @property
    def people(self) -> list[Person]:
        return [person for person in self._people if person not in self._merged]

    def on_row(self, lesson: Evidence, row: int) -> Person:
        return self._at("row", lesson.name, row)[0]

    def behind(self, sender: Sender, lesson: Evidence) -> Person | None:
        """Who a sender is. None for a group, or for what may be one."""
        return next(iter(self._at("sender", lesson.name, sender)), None)

    def on_sheet(self, text: str, lesson: Evidence) -> list[Person]:
        """Whom the lesson's sheet calls `text`: by an id, an address up to its @, or a name."""
        return (
            self._spelt(text, "listed", lesson.name)
            or self._at("mailbox", lesson.name, fold(text))
            or self._at("name", lesson.name, _name_key(text))
        )

    def with_id(self, text: str, lesson: Evidence) -> list[Person]:
        """Those who have this id. The lesson's own sheet says what an id means in that lesson."""
        if lesson.blind:
            return self.on_sheet(text, lesson)
        return self.on_sheet(text, lesson) or self._spelt(text, "id")

    def identify(self, text: str, lesson: Evidence) -> list[Person]:
        """As `with_id`, or else the one person who has always typed this id in their own work."""
        if (found := self.with_id(text, lesson)) or lesson.blind:
            return found
        typists = self.who_typed(text)
        if len(typists) != 1:
            return []
        own = [*typists[0].ids, *typists[0].typed_ids]
        same_kind = {unpadded(other) for other in own if kind_of(other) == kind_of(text)}
        return typists if same_kind == {unpadded(text)} else []

    def who_typed(self, text: str) -> list[Person]:
        """Those who have ever typed this id in work of their own."""
        return self._at("typed", unpadded(text))

    def recognise(
        self, identity: Identity, among: Collection[Person] | None = None
    ) -> Person | None:
        """The person whom a stored identity means today, if there is a single one."""
        by_account = [p for account in identity.accounts for p in self._at("account", account)]
        by_id = [
            p for text in identity.ids for p in self._spelt(text, "id") or self.who_typed(text)
        ]
        for found in (by_account, [p for p in by_id if p.may_be_called(identity.names)]):
            best = Counter(p for p in found if among is None or p in among).most_common(2)
            if len(best) == 1 or (best and best[0][1] > best[1][1]):
                return best[0][0]
        return None

    def person_for(self, identity: Identity) -> Person:
        """As `recognise`, but one who is not found is added."""
        return self.recognise(identity) or self.add(identity)

    def add(self, identity: Identity) -> Person:
        self._people.append(person := Person())
        self._learn(person, identity)
        return person

    def look_alikes(self, lessons_of: Mapping[Person, set[str]]) -> list[tuple[Person, Person]]:
        """The pairs who may be one person, given the lessons that each is in."""
        apart = {frozenset(map(self.recognise, pair)) for pair in self._apart}
        pairs = []
        for one, other in combinations(lessons_of, 2):
            if one.is_known_apart_from(other) or frozenset((one, other)) in apart:
                continue
            never_meet = lessons_of[one].isdisjoint(lessons_of[other])
            if _share_a_name_or_id(one, other) or (never_meet and not _can_be_compared(one, other)):
                pairs.append((one, other))
        return pairs

    def _add_sheet(self, lesson: Evidence) -> None:
        # An id that two students of one sheet have says nothing about either.
        holders = defaultdict(set)
        for row in lesson.rows:
            for text in row.ids:
                holders[text].add(_row_key(row))
        for row in lesson.rows:
            own = _row_key(row)
            ids = tuple(text for text in row.ids if len(holders[text]) == 1)
            accounts = (lesson.account(row.sender),) if row.sender else ()
            identity = Identity((row.name,), ids, accounts)
            known = self._at("own", lesson.name, own)
            known = known or [p for account in accounts for p in self._at("account", account)]
            person = known[0] if known else self.add(identity)
            self._learn(person, identity)
            person.places.add(lesson.sheet_place)
            person = self._link(person, [p for text in ids for p in self._holders(text, person)])

            self._note(person, "own", lesson.name, own)
            self._note(person, "row", lesson.name, row.row)
            for text in [*row.ids, row.sender.label] if row.sender else row.ids:
                self._note_spellings(person, text, "listed", lesson.name)
                if "@" in text:
                    self._note(person, "mailbox", lesson.name, fold(text).partition("@")[0])
            if words(row.name):
                self._note(person, "name", lesson.name, _name_key(row.name))

    def _add_senders(self, lesson: Evidence) -> None:
        for sender in lesson.by_sender:
            self._add_sender(sender, lesson)
        if lesson.blind:
            return
        senders = [sender for sender in lesson.by_sender if self.behind(sender, lesson)]
        typists = defaultdict(list)
        for sender in [] if lesson.in_teams else senders:
            for text in lesson.typed_by(sender):
                typists[unpadded(text)].append(sender)
        for text, typed_by in typists.items():
            for sender in typed_by:
                self._add_typed(text, sender, [s for s in typed_by if s != sender], lesson)
        for sender in senders:
            self._find_by_name(sender, lesson)
        for file in [] if lesson.in_teams else lesson.lesson.files:
            if file.replaced_in and file.sender and (person := self.behind(file.sender, lesson)):
                for text in file.ids:
                    self._note(person, "typed", unpadded(text))

    def _add_sender(self, sender: Sender, lesson: Evidence) -> None:
        account, platform = lesson.account(sender), PLATFORMS[sender.platform]
        is_one_person = lesson.blind or lesson.lists_accounts(sender) or not lesson.in_teams
        if lesson.members(sender):
            return
        if platform.accounts_are_ids:
            found = self.with_id(sender.account, lesson)
            is_free = len(found) == 1 and lesson.download_place not in found[0].places
            person = found[0] if is_free else self.add(Identity(ids=(sender.account,)))
            self._learn(person, Identity(accounts=(account,)))
        elif is_one_person or not lesson.typed_by(sender):
            name = "" if platform.is_blind(sender) else sender.name
            known = self._at("account", account)
            person = known[0] if known else self.add(Identity((name,), (), (account,)))
        else:
            return  # It may be a group, so the ids in the notebook must speak for it.
        person.places.add(lesson.download_place)
        self._note(person, "sender", lesson.name, sender)

    def _add_typed(self, text: str, sender: Sender, others: list[Sender], lesson: Evidence) -> None:
        """Note an id in a sender's own work, and join them with whom it and their name point to."""
        [person] = self._at("sender", lesson.name, sender)
        if PLATFORMS[sender.platform].names_people and not person.may_be_called([sender.name]):
            return  # The sheet gives this account to somebody else.
        spelt = next(typed for typed in lesson.typed_by(sender) if unpadded(typed) == text)
        is_listed = lesson.sheet_place in person.places
        if not (is_listed and _name_key(sender.name) in self._shared_names):
            found = self.with_id(spelt, lesson) or self.who_typed(spelt)
            rivals = [other.name for other in others]
            free = [p for p in found if not (rivals and p.may_be_called(rivals))]
            # A typed id needs a name beside it, or else a list that has no names.
            if person.names and not PLATFORMS[sender.platform].accounts_are_ids:
                free = [p for p in free if p.names or lesson.sheet_place in p.places]
                person = self._link(person, free, by_typed_id=True)
        person.typed.setdefault(lesson.name, []).append(spelt)
        self._note(person, "typed", text)

    def _find_by_name(self, sender: Sender, lesson: Evidence) -> None:
        """Join a sender with a row of a plain class list, if only those two have that name."""
        [person] = self._at("sender", lesson.name, sender)
        if lesson.sheet_place in person.places or lesson.lists_accounts(sender) or not sender.name:
            return
        rows = [row for row in lesson.rows if row.name and names_agree(row.name, sender.name)]
        found = {self.on_row(lesson, row.row) for row in rows}
        fitting = (s for s in lesson.by_sender if s.name and names_agree(rows[0].name, s.name))
        if len(found) == 1 and len({other.identity for other in fitting}) == 1:
            self._link(person, found)

    def _link(self, person: Person, found: Iterable[Person], by_typed_id: bool = False) -> Person:
        """Make one row of `person` and those found who agree with them, if those agree too."""
        agreeing = [
            other
            for other in dict.fromkeys(found)
            if other is not person and self._agree(person, other, by_typed_id)
        ]
        if all(self._agree(*pair, by_typed_id) for pair in combinations(agreeing, 2)):
            for other in agreeing:
                person = self._merge(other, person)
        return person

    def _agree(self, one: Person, other: Person, by_typed_id: bool) -> bool:
        if one.is_known_apart_from(other) or not one.may_be_called(other.names):
            return False
        if one.addresses & other.addresses or not (one.addresses and other.addresses):
            return True
        # A number on two sheets outweighs a new address, unless a namesake may now have it.
        has_namesake = any(_name_key(name) in self._shared_names for name in one.names)
        return bool(one.names and other.names) and not (by_typed_id or has_namesake)

    def _merge(self, kept: Person, other: Person) -> Person:
        if kept is not other:
            kept.learn(other.identity)
            kept.places |= other.places
            for lesson, ids in other.typed.items():
                kept.typed.setdefault(lesson, []).extend(ids)
            self._merged[other] = kept
        return kept

    def _learn(self, person: Person, identity: Identity) -> None:
        person.learn(identity)
        for text in identity.ids:
            self._note_spellings(person, text, "id")
        for account in identity.accounts:
            self._note(person, "account", account)

    def _holders(self, text: str, but: Person) -> list[Person]:
        """The others who have this id, by the strictest spelling that finds any."""
        for spelling in _SPELLINGS:
            found = self._at("id", spelling, spelling(text))
            if others := [person for person in found if person is not but]:
                return others
        return []

    def _note(self, person: Person, *key: object) -> None:
        self._index[key].append(person)

    def _note_spellings(self, person: Person, text: str, *key: object) -> None:
        for spelling in _SPELLINGS:
            self._note(person, *key, spelling, spelling(text))

    def _at(self, *key: object) -> list[Person]:
        found = []
        for person in self._index.get(key, ()):
            while person in self._merged:
                person = self._merged[person]
            found.append(person)
        return list(dict.fromkeys(found))

    def _spelt(self, text: str, *key: object) -> list[Person]:
        found = (self._at(*key, spelling, spelling(text)) for spelling in _SPELLINGS)
        return next(filter(None, found), [])


def _share_a_name_or_id(one: Person, other: Person) -> bool:
    if one.names and other.names and one.may_be_called(other.names):
        return True
    ours, theirs = ({unpadded(text) for text in person.ids} for person in (one, other))
    if not (one.names and other.names):
        ours |= {unpadded(text) for text in one.typed_ids}
        theirs |= {unpadded(text) for text in other.typed_ids}
    return bool(ours & theirs)


def _can_be_compared(one: Person, other: Person) -> bool:
    """Whether both have a name, or an id of one kind. Under blind marking, one has neither."""
    ours, theirs = ({*map(kind_of, [*p.ids, *p.typed_ids])} for p in (one, other))
    return bool(one.names and other.names) or bool(ours & theirs)


def _shared_names(lesson: Evidence) -> set[str]:
    """The names that two students on the lesson's sheet have."""
    names = {_row_key(row): row.name for row in lesson.rows}
    return {name for name, count in Counter(map(_name_key, names.values())).items() if count > 1}


def _row_key(row: Listed) -> object:
    """Equal for two rows of one sheet only if they are one student, listed twice."""
    return row.sender.account if row.sender else (row.ids, _name_key(row.name))


def _name_key(text: str) -> str:
    return " ".join(sorted(words(text)))
