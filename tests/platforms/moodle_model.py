"""How a Moodle assignment names its download, writes its worksheet and reads both uploads.

This is a model, written from Moodle's source, and compared with the real downloads in moodle/.
Each rule names the file that it comes from, under mod/assign/.
"""

import html
import itertools
import re
from collections import defaultdict
from datetime import datetime

from tests.platforms.made_up import as_csv, clock, dated, from_csv, unzipped, zipped

_DATE = "%A, %d %B %Y, %I:%M %p"
# lang/en/assign.php, and the same file in the Brazilian language pack.
_PORTUGUESE = {
    "Identifier": "Identificador",
    "Participant ": "Participante",
    "Participant": "Participante",
    "Full name": "Nome completo",
    "ID number": "Número de identificação",
    "Email address": "Endereço de e-mail",
    "Group": "Grupo",
    "Grade": "Nota",
    "Maximum grade": "Nota máxima",
    "Grade can be changed": "Nota pode ser alterada",
    "Last modified (submission)": "Última modificação (envio)",
    "Last modified (grade)": "Última modificação (nota)",
    "Feedback comments": "Comentários de feedback",
    "Submitted for grading": "Enviado para avaliação",
    "No submission": "Nenhum envio",
    "3 hours late": "3 horas atrasado",
    "Assignment is overdue by: 2 days": "A tarefa está atrasada há: 2 dias",
    "Yes": "Sim",
    "No": "Não",
}


class Assignment:
    """`groups` maps each group's (id, name) to its members, and makes it a group assignment.

    An `older` Moodle knows no group ids: it gives each member a folder, under their own number.
    """

    def __init__(
        self,
        people,
        first_participant=101,
        *,
        groups=None,
        maximum=10,
        older=False,
        blind=False,
        id_numbers=False,
        portuguese=False,
    ):
        # Participant numbers are drawn anew for each assignment (get_uniqueid_for_user).
        self._numbers = defaultdict(itertools.count(first_participant).__next__)
        self.participants = {person: self._numbers[person] for person in people}
        self.groups, self.maximum, self.older, self.blind = groups, maximum, older, blind
        self.id_numbers, self.portuguese = id_numbers, portuguese
        self.submissions, self.late, self.locked = {}, set(), set()
        self.marks, self.comments, self.feedback = {}, {}, defaultdict(dict)
        self.clock, self.uploaded = clock(), {}
        self.modified = {}  # When each student's record of mark and feedback last changed.
        self.overdue = True  # Whether the deadline has passed.

    def join(self, person):
        self.participants[person] = self._numbers[person]

    def drop(self, person):
        del self.participants[person]

    def open_in_grader(self, person):
        """locallib.php: get_user_grade makes the record as soon as a teacher looks."""
        self.modified.setdefault(person, next(self.clock))

    def submit(self, person, files, late=False):
        time = next(self.clock)
        for member in self.groups.get(self._group(person), [person]) if self.groups else [person]:
            self.submissions[member], self.uploaded[member] = files, time
            (self.late.add if late else self.late.discard)(member)

    def download(self):
        """classes/downloader.php: get_student_prefix, load_submissionplugin_filelist."""
        senders = {self._folder(p): p for p in self.submissions if p in self.participants}
        return zipped(
            *(
                (dated(f"{folder}/{name}", self.uploaded[person]), data)
                for folder, person in senders.items()
                for name, data in self.submissions[person].items()
            )
        )

    def _folder(self, person):
        name = self._say("Participant") if self.blind else person.name
        number, ending = self.participants[person], "_" if self.older else ""
        if self.groups and self.older:
            name = f"{self._group(person)[1]}-{name}"
        elif self.groups:
            number, name = self._group(person)
            name = html.escape(name, quote=False)  # format_string
        prefix = name.replace("_", " ") + (f"_{number}" if number else "")
        return re.sub(r"[&<>\"`|':\\/]", "", prefix) + f"_assignsubmission_file{ending}"

    def worksheet(self):
        """gradingtable.php: the constructor's columns, col_recordid, col_status, col_team."""
        rows = [self._row(person) for person in self.participants]
        titles = [self._say(title) for title in rows[0]]
        return as_csv([titles, *(row.values() for row in rows)]).encode("utf-8-sig")

    def _row(self, person):
        row = {"Identifier": f"{self._say('Participant ')}{self.participants[person]}"}
        if not self.blind:
            row["Full name"] = person.name
            row |= {"ID number": person.number} if self.id_numbers else {}
            row["Email address"] = person.email
        if person in self.submissions:
            state, remark = "Submitted for grading", "3 hours late" if person in self.late else ""
        else:
            state, remark = "No submission", "Assignment is overdue by: 2 days" * self.overdue
        row["Status"] = " - ".join(self._say(part) for part in (state, remark) if part) + " -  - "
        row |= {"Group": self._group(person)[1]} if self.groups else {}
        return row | {
            "Grade": self._number(self.marks[person]) if person in self.marks else "",
            "Maximum grade": self._number(self.maximum),
            "Grade can be changed": self._say("No" if person in self.locked else "Yes"),
            "Last modified (submission)": self._date(self.uploaded.get(person)),
            "Last modified (grade)": self._date(self.modified.get(person)),
            "Feedback comments": self.comments.get(person, ""),
        }

    def upload_worksheet(self, data, ticked=False):
        """The number of grades updated. `ticked` allows updating records modified more recently.

        feedback/offline/importgradeslib.php finds the columns and the participant, and
        feedback/offline/locallib.php (process_import_grades) skips or stores.
        """
        titles, *rows = from_csv(data.decode())
        assert {*map(self._say, ["Identifier", "Grade", "Last modified (grade)"])} <= {*titles}
        people = {str(number): person for person, number in self.participants.items()}
        updated = 0
        for cells in rows:
            row = dict(zip(titles, cells, strict=True))
            person = people.get(row[self._say("Identifier")][len(self._say("Participant ")) :])
            if not person or (not ticked and self._is_stale(person, row)):
                continue
            # Only the language's own decimal mark is understood, and PHP stops at any other.
            text = row[self._say("Grade")].replace("," if self.portuguese else ".", ".")
            mark = re.match(r"[\d.]+", text)
            is_new = mark and float(mark[0]) != self.marks.get(person)
            if is_new and float(mark[0]) <= self.maximum and person not in self.locked:
                self.marks[person], self.modified[person] = float(mark[0]), next(self.clock)
                updated += 1
            if self._say("Feedback comments") in row:
                self.comments[person] = row[self._say("Feedback comments")]
        return updated

    def _is_stale(self, person, row):
        """PHP's strtotime knows "now" and English dates. For a dash or Portuguese it gives 1970."""
        text = row[self._say("Last modified (grade)")]
        try:
            seen = next(self.clock) if text == "now" else datetime.strptime(text, _DATE)
        except ValueError:
            seen = datetime(1970, 1, 1)
        return person in self.modified and (self.modified[person] - seen).total_seconds() > 60

    def upload_feedback(self, data):
        """feedback/file/importziplib.php: get_participant_mapping, is_valid_filename_for_import."""
        readers = {number: [person] for person, number in self.participants.items()}
        if self.groups and not self.older:
            readers = {number: members for (number, _), members in self.groups.items()}
        for path, content in unzipped(data).items():
            folder, _, name = path.partition("/")
            parts = folder.split("_", 4)
            if parts[2:4] == ["assignsubmission", "file"] and parts[1].isdigit():
                for person in readers.get(int(parts[1]), []):
                    self.feedback[person][name] = content
                    self.modified[person] = next(self.clock)

    def _group(self, person):
        found = (group for group, members in self.groups.items() if person in members)
        return next(found, (None, "Default group"))

    def _say(self, text):
        return _PORTUGUESE.get(text, text) if self.portuguese else text

    def _date(self, time):
        return time.strftime("%d set. %Y, %H:%M" if self.portuguese else _DATE) if time else "-"

    def _number(self, value):
        return f"{value:.2f}".replace(".", "," if self.portuguese else ".")
