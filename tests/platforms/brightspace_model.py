"""How Brightspace names a download, exports its grades and reads both uploads.

This is a model, and no real Brightspace was run. The folders' names are as squell/bb-scripts and
other public tools read them. The import's rules are from D2L's article "Importing grades".
"""

from tests.platforms import attempts
from tests.platforms.made_up import as_csv, from_csv, unzipped, zipped

_KEYS, _END = ["OrgDefinedId", "Username"], "End-of-Line Indicator"


class Course(attempts.Course):
    def add(self, title, maximum=10):
        assignment = Assignment(self, title, maximum)
        self.assignments[f"{title} Points Grade <Numeric MaxPoints:{maximum} Weight:5>"] = (
            assignment
        )
        return assignment

    def export(self):
        rows = [[*_KEYS, "Last Name", "First Name", "Email", *self.assignments, _END]]
        for person in self.people:
            marks = (assignment.marks.get(person, "") for assignment in self.assignments.values())
            keys = [f"#{person.number}", f"#{person.username}"]
            rows.append([*keys, person.last, person.first, person.email, *marks, "#"])
        return as_csv(rows, ending="\r\n").encode("utf-8-sig")

    def upload_gradebook(self, data):
        """It takes the keys, grade items and the end of each line, and no other column."""
        titles, *rows = from_csv(data.decode())
        assert titles[:2] == _KEYS and titles[-1] == _END
        people = {person.username: person for person in self.people}
        for _, username, *marks, end in rows:
            assert end == "#"
            if person := people.get(username.removeprefix("#")):
                for title, mark in zip(titles[2:-1], marks, strict=True):
                    self.assignments[title].marks[person] = float(mark)


class Assignment(attempts.Assignment):
    flat = False  # Whether each file has the name that its folder would have had in front.

    def download(self):
        entries = [("index.html", "<html>")]
        for person, time, files in self.enrolled_attempts():
            when = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
            folder = f"{self._key(person)} - {person.name} - {when}{' - ' if self.flat else '/'}"
            entries += [(folder + name, data) for name, data in files.items()]
        return zipped(*entries)

    def upload_feedback(self, data):
        """Add Feedback Files goes by the two numbers that begin a name. Returns those it skips."""
        senders, skipped = {self._key(person): person for person, *_ in self.attempts}, []
        for path, content in unzipped(data).items():
            if person := senders.get(path.partition(" - ")[0]):
                self.feedback[person][path.replace("/", " - ").rpartition(" - ")[2]] = content
            else:
                skipped.append(path)
        return skipped

    def _key(self, person):
        return f"{50_000 + person.account}-{self.number}"
