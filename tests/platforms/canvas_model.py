"""How a Canvas course names a download, exports its gradebook and reads both uploads.

This is a model, written from copies of Canvas's source of unknown release. No real Canvas was run.
Each rule names the file that it comes from.
"""

import itertools
import re
from collections import defaultdict

from tests.platforms.made_up import as_csv, from_csv, unzipped, zipped

_WHO = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]


class Course:
    def __init__(self, people):
        self.people, self.assignments = list(people), {}
        self.attachment_ids = itertools.count(9001)

    def join(self, person):
        self.people.append(person)

    def drop(self, person):
        self.people.remove(person)

    def add(self, title, **settings):
        assignment = Assignment(self, **settings)
        self.assignments[f"{title} ({501 + len(self.assignments)})"] = assignment
        return assignment

    def export(self):
        """lib/gradebook_exporter.rb: csv_data."""
        columns, blank = list(self.assignments.values()), [""] * (len(_WHO) - 1)
        rows = [
            [*_WHO, *self.assignments, "Current Score"],
            ["", *blank, *["Manual Posting"] * len(columns), ""],
            ["    Points Possible", *blank, *(f"{a.maximum:.2f}" for a in columns), "(read only)"],
        ]
        for person in self.people:
            who = [f"{person.last}, {person.first}", person.account, person.number, person.email]
            rows.append([*who, "A", *(assignment.cell(person) for assignment in columns), ""])
        rows.append(["Student, Test", 999, "", "ab12" * 10, "A", *[""] * len(columns), ""])
        return as_csv(rows).encode()

    def upload_gradebook(self, data):
        """lib/gradebook_importer.rb: header?, check_for_non_student_row, process_submissions."""
        text = data.decode("utf-8-sig")
        titles, *rows = from_csv(text, ";" if text.startswith("Student;") else ",")
        assert titles[: len(_WHO)] == _WHO
        people = {str(person.account): person for person in self.people}
        for cells in rows:
            row = dict(zip(titles, cells, strict=True))
            if person := people.get(row["ID"]):
                for title in row.keys() & self.assignments.keys():
                    self.assignments[title].enter(person, row[title])


class Assignment:
    """`groups` maps each group's name to its members, and makes it a group assignment."""

    def __init__(self, course, groups=None, maximum=10, anonymous=False):
        self.course, self.groups = course, groups or {}
        self.maximum, self.anonymous = maximum, anonymous
        self.submissions, self.late = {}, set()
        self.marks, self.feedback = {}, defaultdict(dict)

    def submit(self, person, files, late=False):
        attachments = {next(self.course.attachment_ids): file for file in files.items()}
        for member in self._group(person)[1]:
            self.submissions.pop(member, None)
        self.submissions[person] = attachments
        (self.late.add if late else self.late.discard)(person)

    def download(self):
        """lib/content_zipper.rb: get_user_name, get_filename, add_upload_submission."""
        entries = []
        for person, attachments in self.submissions.items():
            if person not in self.course.people:
                continue
            name, account = self._group(person)[0].lower(), str(person.account)
            if self.anonymous:
                name, account = None, f"anon_x{person.account * 7}"
            parts = [name, "LATE" if person in self.late else None, account]
            prefix = re.sub(r"\W", "", "_".join(part for part in parts if part is not None))
            entries += [(f"{prefix}_{i}_{name}", data) for i, (name, data) in attachments.items()]
        return zipped(*entries)

    def cell(self, person):
        if self.anonymous:  # Until its grades are posted.
            return "N/A"
        mark = self.marks.get(person, "")
        return mark if isinstance(mark, str) else f"{mark:.2f}"

    def enter(self, person, text):
        """An empty cell differs from a mark as any other does (no_change_to_value?)."""
        if not text:
            self.marks.pop(person, None)
        elif not self.anonymous:
            self.marks[person] = text if text == "EX" else float(text.replace(",", "."))

    def upload_feedback(self, data):
        """The names that it ignores. Students get each other file under their attachment's name.

        app/models/assignment.rb: infer_comment_context_from_filename, generate_comments_from_files.
        """
        people, ignored = {person.account: person for person in self.course.people}, []
        for path, content in unzipped(data).items():
            parts = path.rpartition("/")[2].split("_")
            account, attachment, *_ = [int(part) for part in parts if part.isdigit()] + [0, 0]
            attachments = self.submissions.get(people.get(account), {})
            if attachment not in attachments or parts[-1].startswith("link"):
                ignored.append(path)
                continue
            for member in self._group(people[account])[1]:
                self.feedback[member][attachments[attachment][0]] = content
        return ignored

    def _group(self, person):
        found = (group for group in self.groups.items() if person in group[1])
        return next(found, (f"{person.last}, {person.first}", [person]))
