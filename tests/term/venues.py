"""Where a class hands in: each platform's model, and a Drive folder, behind the same few moves."""

import shutil
from dataclasses import dataclass, field

from tests.platforms import blackboard_model, brightspace_model, canvas_model, moodle_model
from tests.platforms.made_up import as_csv, clock, dated, unpacked, unzipped, zipped

TITLES = {"stage1": "Stage 1", "stage2": "Stage 2", "lab": "Lab"}


@dataclass(eq=False)
class Person:
    first: str
    last: str
    number: str
    account: int
    email: str
    former_names: list = field(default_factory=list)

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def username(self):
        return f"u{self.account}"

    def __repr__(self):
        return f"{self.name} {self.number}"


def class_list(people):
    """As an office makes it: sorted by name, with a column that numbers the rows."""
    ordered = sorted(people, key=lambda person: person.name)
    rows = ([n, p.number, p.name, p.email] for n, p in enumerate(ordered, 1))
    return as_csv([["No", "Student ID", "Name", "Email"], *rows]).encode()


class Venue:
    names_senders = True
    lists_numbers = True
    tells_lateness = False
    takes_uploads = True
    keeps_order = True

    def __init__(self, people, chance):
        self.people, self.chance, self.assignments = people, chance, {}

    def submit(self, lesson, person, data, late):
        self.assignments[lesson].submit(person, {f"{lesson}.ipynb": data}, late=late)

    def pass_deadline(self, lesson):
        pass

    def regroup(self, lesson, teams):
        pass

    def reveal(self, lesson):
        pass

    def save(self, entries, folder, number):
        """The download with these entries, as the instructor keeps it."""
        path = folder / self.chance.choice(["download.zip", f"download ({number}).zip"])
        path.write_bytes(zipped(*entries))
        return path

    def upload(self, lesson, sheet, feedback):
        """The mark, out of 10, and the feedback that each person would find on the platform."""
        assignment = self.assignments[lesson]
        assignment.marks.clear()
        assignment.feedback.clear()
        if sheet:
            self._upload_sheet(assignment, sheet)
        if hasattr(assignment, "upload_feedback"):
            assignment.upload_feedback(feedback)
        marks, pages = dict(assignment.marks), dict(assignment.feedback)
        assignment.marks.clear()
        return marks, {person: b"".join(files.values()).decode() for person, files in pages.items()}


class WithGradebook(Venue):
    model = None

    def __init__(self, people, chance):
        super().__init__(people, chance)
        self.course = self.model.Course(people)

    def open(self, lesson, teams):
        self.assignments[lesson] = self.course.add(TITLES[lesson])

    def join(self, person):
        self.course.join(person)

    def drop(self, person):
        self.course.drop(person)

    def download(self, lesson):
        return self.assignments[lesson].download()

    def sheet(self, lesson):
        return self.course.export()

    def _upload_sheet(self, assignment, sheet):
        self.course.upload_gradebook(sheet)


class Canvas(WithGradebook):
    model, tells_lateness = canvas_model, True


class Blackboard(WithGradebook):
    model = blackboard_model


class Brightspace(WithGradebook):
    model = brightspace_model


class Moodle(Venue):
    """With the default worksheet, which has addresses and no student numbers."""

    lists_numbers, tells_lateness, in_groups = False, True, False

    def open(self, lesson, teams):
        first = 101 + self.chance.randrange(4)  # So a number is somebody else's in the next lesson.
        assignment = moodle_model.Assignment(self.people, first, id_numbers=self.lists_numbers)
        assignment.overdue = False
        self.assignments[lesson] = assignment
        self.regroup(lesson, teams)

    def regroup(self, lesson, teams):
        if self.in_groups and lesson == "lab":
            groups = {(100 + n, f"Pair {n}"): team for n, team in enumerate(teams, 1)}
            self.assignments[lesson].groups = groups

    def pass_deadline(self, lesson):
        self.assignments[lesson].overdue = True

    def join(self, person):
        for assignment in self.assignments.values():
            assignment.join(person)

    def drop(self, person):
        for assignment in self.assignments.values():
            assignment.drop(person)

    def download(self, lesson):
        return self.assignments[lesson].download()

    def sheet(self, lesson):
        return self.assignments[lesson].worksheet()

    def _upload_sheet(self, assignment, sheet):
        assignment.upload_worksheet(sheet)


class MoodleGroups(Moodle):
    lists_numbers = in_groups = True


class MoodleBlind(Moodle):
    """The first lesson is marked blind, until its identities are revealed."""

    def open(self, lesson, teams):
        super().open(lesson, teams)
        self.assignments[lesson].blind = lesson == "stage1"

    def reveal(self, lesson):
        self.assignments[lesson].blind = False

    def participant(self, lesson, number):
        return next(p for p, own in self.assignments[lesson]._numbers.items() if str(own) == number)


class MoodleWithList(Moodle):
    """Moodle's zip, with a plain class list in place of the worksheet."""

    lists_numbers, tells_lateness = True, False

    def sheet(self, lesson):
        return class_list(self.people)

    def _upload_sheet(self, assignment, sheet):
        pass


class DriveZip(Venue):
    names_senders = takes_uploads = False

    def __init__(self, people, chance):
        super().__init__(people, chance)
        self.clock = clock()

    def open(self, lesson, teams):
        self.assignments[lesson] = {}

    def join(self, person):
        pass

    def drop(self, person):
        pass

    def submit(self, lesson, person, data, late):
        name = f"{lesson} ({person.account % 200}).ipynb"
        self.assignments[lesson][name] = dated(f"Hand-ins/{name}", next(self.clock)), data

    def download(self, lesson):
        return zipped(*self.assignments[lesson].values())

    def sheet(self, lesson):
        return class_list(self.people)


class DriveFolder(DriveZip):
    """The folder itself, which has no order, and so is always given as it is now."""

    keeps_order = False

    def save(self, entries, folder, number):
        shutil.rmtree(folder / "Drive", ignore_errors=True)
        return unpacked(folder / "Drive", unzipped(zipped(*entries)))


class FolderEach(DriveZip):
    """A zip with a folder for each student, named by id."""

    names_senders = True

    def submit(self, lesson, person, data, late):
        name = f"Hand-ins/{person.number}/{lesson}.ipynb"
        self.assignments[lesson][name] = dated(name, next(self.clock)), data


VENUES = [
    Moodle,
    MoodleGroups,
    MoodleWithList,
    Canvas,
    Blackboard,
    Brightspace,
    DriveZip,
    DriveFolder,
    MoodleBlind,
    FolderEach,
]
