"""How Blackboard Learn names a download, and writes and reads its Grade Center's file.

This is a model, and no real Blackboard was run. The files' names are as vangef/BBGradebookOrganiser
reads them, and the columns as in nbeaver/offline-grades-upload. The upload's rules are from
Blackboard's help page, "Uploading or Downloading Grade Center Items for Working Offline".
"""

from tests.platforms import attempts
from tests.platforms.made_up import as_csv, from_csv, zipped


class Course(attempts.Course):
    def add(self, title, maximum=10):
        assignment = Assignment(self, title, maximum)
        self.assignments[f"{title} [Total Pts: {maximum} Score] |{assignment.number}"] = assignment
        return assignment

    def export(self):
        """Tab is the default, and comes in UTF-16."""
        who = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
        rows = [[*who, "Total [Total Pts: up to 10 Score] |7001", *self.assignments]]
        for person in self.people:
            marks = (assignment.cell(person) for assignment in self.assignments.values())
            who = [person.last, person.first, person.username, person.number]
            rows.append([*who, "2026-09-14 10:01:02", "Yes", "", *marks])
        rows.append(["Teacher_PreviewUser", "A", "t_previewuser", *[""] * (len(rows[0]) - 3)])
        return as_csv(rows, "\t").encode("utf-16")

    def upload_gradebook(self, data):
        """A student is known by user name and a column by its number. Commas need quotes."""
        text = data.decode("utf-8-sig")
        assert all(line.startswith('"') for line in text.splitlines())
        titles, *rows = from_csv(text)
        people = {person.username: person for person in self.people}
        columns = {str(assignment.number): assignment for assignment in self.assignments.values()}
        for cells in rows:
            row = dict(zip(titles, cells, strict=True))
            person = people.get(row.pop("Username"))
            for title in row.keys() - {"Last Name", "First Name"} if person else ():
                columns[title.rpartition("|")[2]].marks[person] = float(row[title])


class Assignment(attempts.Assignment):
    def download(self):
        """Every attempt's files, each attempt with a receipt."""
        entries = []
        for person, time, files in self.enrolled_attempts():
            stem = f"{self.title}_{person.username}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
            receipt = f"Name: {person.name} ({person.username})\nAssignment: {self.title}\n"
            entries.append((f"{stem}.txt", receipt))
            entries += [(f"{stem}_{name}", data) for name, data in files.items()]
        return zipped(*entries)

    def cell(self, person):
        if person in self.marks:
            return f"{self.marks[person]:.2f}"
        return "Needs Grading" if any(sender == person for sender, *_ in self.attempts) else ""
