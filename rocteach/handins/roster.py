"""The course's one roster: everybody in any lesson, and the ways to look them up.

`linking.py` makes it anew in each run.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection

from rocteach.course.files import Sender
from rocteach.course.names import fold, name_key, unpadded
from rocteach.course.people import Identity, Person, kind_of
from rocteach.course.students import SheetRow
from rocteach.handins.evidence import Evidence

# From the strictest to the loosest, so that 7 and 07 can be two students on one list.
_ID_SPELLINGS = (str.strip, fold, unpadded)


class Directory:
    """People by a text, such as an id. The first of the `spellings` that finds anybody counts."""

    def __init__(self, *spellings: Callable[[str], str]) -> None:
        self._spellings = spellings
        self._people: dict[tuple[object, str], list[Person]] = defaultdict(list)

    def add(self, text: str, person: Person) -> None:
        for spelling in self._spellings:
            self._people[spelling, spelling(text)].append(person)

    def find(self, text: str, but: Person | None = None) -> list[Person]:
        for spelling in self._spellings:
            entered = self._people.get((spelling, spelling(text)), [])
            if found := [person.current for person in entered if person.current is not but]:
                return list(dict.fromkeys(found))
        return []


class LessonDirectory:
    """Who is on one lesson's sheet, and who is behind each of its senders."""

    def __init__(self) -> None:
        self.rows: dict[SheetRow, Person] = {}
        self.senders: dict[Sender, Person] = {}
        self._ids = Directory(*_ID_SPELLINGS)
        self._mailboxes = Directory(fold)
        self._names = Directory(name_key)

    def add_row(self, row: SheetRow, person: Person) -> None:
        self.rows[row] = person
        for text in [*row.ids, row.sender.label] if row.sender else row.ids:
            self._ids.add(text, person)
            if "@" in text:
                self._mailboxes.add(text.partition("@")[0], person)
        if name_key(row.name):
            self._names.add(row.name, person)

    def find(self, text: str) -> list[Person]:
        return self._ids.find(text) or self._mailboxes.find(text) or self._names.find(text)


class Roster:
    def __init__(self) -> None:
        self._people: list[Person] = []
        self.accounts = Directory(str)
        self.ids = Directory(*_ID_SPELLINGS)
        self.typed_ids = Directory(unpadded)  # Those that people have typed in their own work.
        self.lessons: dict[str, LessonDirectory] = defaultdict(LessonDirectory)
        self.told_apart: list[tuple[Identity, Identity]] = []  # By `rocteach join --apart`.

    @property
    def people(self) -> list[Person]:
        return [person for person in self._people if person.current is person]

    def add(self, identity: Identity) -> Person:
        self._people.append(person := Person())
        self.learn(person, identity)
        return person

    def learn(self, person: Person, identity: Identity) -> None:
        person.learn(identity)
        for text in identity.ids:
            self.ids.add(text, person)
        for account in identity.accounts:
            self.accounts.add(account, person)

    def on_row(self, row: SheetRow, lesson: Evidence) -> Person:
        return self.lessons[lesson.name].rows[row].current

    def behind(self, sender: Sender, lesson: Evidence) -> Person | None:
        """Who a sender is. None for a group, or for what may be one."""
        person = self.lessons[lesson.name].senders.get(sender)
        return person.current if person else None

    def on_sheet(self, text: str, lesson: Evidence) -> list[Person]:
        """Whom the lesson's sheet calls `text`: by an id, an address up to its @, or a name."""
        return self.lessons[lesson.name].find(text)

    def with_id(self, text: str, lesson: Evidence) -> list[Person]:
        """Those who have this id. The lesson's own sheet says what an id means in that lesson."""
        if lesson.blind:
            return self.on_sheet(text, lesson)
        return self.on_sheet(text, lesson) or self.ids.find(text)

    def identify(self, text: str, lesson: Evidence) -> list[Person]:
        """As `with_id`, or else the one person who has always typed this id in their own work."""
        if (found := self.with_id(text, lesson)) or lesson.blind:
            return found
        typists = self.typed_ids.find(text)
        if len(typists) != 1:
            return []
        own = [*typists[0].ids, *typists[0].typed_ids]
        same_kind = {unpadded(other) for other in own if kind_of(other) == kind_of(text)}
        return typists if same_kind == {unpadded(text)} else []

    def recognise(
        self, identity: Identity, among: Collection[Person] | None = None
    ) -> Person | None:
        """The person whom a stored identity means today, if there is a single one."""
        by_account = [p for text in identity.accounts for p in self.accounts.find(text)]
        by_id = [
            p for text in identity.ids for p in self.ids.find(text) or self.typed_ids.find(text)
        ]
        with_the_name = [person for person in by_id if person.may_be_called(identity.names)]
        # Under another name, one id may have passed to somebody else. Two will not have.
        renamed = [person for person in by_id if by_id.count(person) > 1]
        for found in (by_account, with_the_name, renamed):
            best = Counter(p for p in found if among is None or p in among).most_common(2)
            if len(best) == 1 or (best and best[0][1] > best[1][1]):
                return best[0][0]
        return None

    def person_for(self, identity: Identity) -> Person:
        """As `recognise`, but one who is not found is added."""
        return self.recognise(identity) or self.add(identity)
