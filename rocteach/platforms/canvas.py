"""Canvas: its download of submissions, gradebook export and zip for Re-Upload Submissions."""

import io
import json
import re
import zipfile
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from rocteach.course.files import File, Sender
from rocteach.course.names import fold, words
from rocteach.course.notes import note
from rocteach.course.students import SheetRow, Student
from rocteach.errors import UserError
from rocteach.platforms import table as titles
from rocteach.platforms.platform import Entries, Feedback, Platform, Sheet, has_notebook
from rocteach.platforms.table import Table, title_key

# silvaana_LATE_101_9001_lab.ipynb: a student's or group's name, then from "_LATE" on, this.
_AFTER_NAME = re.compile(
    r"_(?P<late>(?i:LATE)_)?(?P<account>\d+|anon_[^\W_]+)"
    r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
_ASSIGNMENT = re.compile(r"(.*)\(\d+\)", re.DOTALL)
_TEST_STUDENT = re.compile("student test|test student|(aluno|estudante) (de )?teste")
_WHO = "student|last ?name|first ?name|id|sis (user|login) id|integration id|root account|section"
_CLOSED = {"ex": "cell_excused", "n/a": "cell_not_assigned"}


class Canvas(Platform):
    key = "canvas"
    name = "Canvas"
    sheet_steps = (
        "Open the gradebook, and choose *Import*.",
        "Give it this file, check the changes that it lists, and save them.",
    )
    feedback_steps = (
        "Open the assignment, and choose *Re-Upload Submissions*.",
        "Give it this zip as it is. Each student gets a comment, with the feedback attached.",
    )
    lasting_accounts = True
    names_late_work = True
    order_in_names = True

    def senders(
        self, entries: Entries, assignments: Collection[str], sheet: Sheet | None
    ) -> dict[str, Sender]:
        # A student's own name for a file can fit the pattern (lab_123_456_final.ipynb), so most
        # files must fit it, and the numbers must behave as Canvas's do.
        listed = {row.sender.identity for row in sheet.students if row.sender} if sheet else set()
        found = {}
        for entry, inside in entries.items():
            typed = {fold(text) for file in inside for text in file.ids}
            # The name of a group, such as team_7, can look like an account. The sheet settles it.
            readings = sorted(_readings(entry), key=lambda each: each[0].identity not in listed)
            for sender, match in readings[:1]:
                own_name = fold(sender.name) in assignments or match["attachment"] in typed
                if sender.identity in listed or not own_name:
                    found[entry] = sender
        senders = set(found.values())
        one_name_each = len(senders) == len({sender.account for sender in senders})
        others = sum(has_notebook(entries[entry]) for entry in entries.keys() - found.keys())
        return found if one_name_each and len(found) > others else {}

    def order(self, file: File) -> int:
        name = _attachment(file)
        return int(name["attachment"]) if name else 0

    def is_blind(self, sender: Sender) -> bool:
        return sender.account.startswith("anon_")

    def read_sheet(self, table: Table, lesson: str, column: str | None) -> Sheet | None:
        if not (table.columns("id") and table.columns("sis (user|login) id")):
            return None
        found = enumerate(map(_ASSIGNMENT.fullmatch, table.titles))
        target = table.assignment({i: title[1] for i, title in found if title}, lesson, column)
        students = self._students(table)
        maximum = table.maximum(_points_possible(table), target)
        held = {student.row: table.cell(student.row, target).casefold() for student in students}
        return Sheet(
            self,
            table,
            students,
            target,
            title=table.titles[target],
            maximum=dict.fromkeys(held, maximum),
            decimal_mark=table.decimal_mark(target),
            closed={row: note(_CLOSED[text]) for row, text in held.items() if text in _CLOSED},
        )

    def _students(self, table: Table) -> list[SheetRow]:
        accounts = table.columns("id")
        names = table.columns("student", "last ?name", "first ?name")
        ids = table.columns(titles.NUMBER, titles.LOGIN, titles.EMAIL)
        ids = [column for column in ids if column not in accounts]
        students = []
        for row in table.body:
            name, known = ", ".join(table.cells(row, names)), table.cells(row, ids)
            account = re.fullmatch(r"(\d+)(?:[.,]0)?", table.cell(row, accounts[0]))
            if account and not _is_test_student(name, known):
                sender = Sender(self.key, account[1], "".join(words(name)))
                students.append(SheetRow(row, name, known, sender))
        return students

    def upload(self, sheet: Sheet, cells: Mapping[int, str]) -> bytes:
        """Every cell that goes back, even an empty one, undoes what changed since the export."""
        table = sheet.table.filled(sheet.column, cells)
        rows = [_points_possible(table), *sorted(cells)]
        return table.extract(rows, [*table.columns(_WHO), sheet.column]).to_csv()

    def addresses(self, student: Student, sheet: Sheet | None) -> list[Sender]:
        notebooks = (
            file for file in student.sent_by_own_account if file.is_notebook and _attachment(file)
        )
        return [file.sender for file in notebooks if file.sender]

    def may_be_group(self, sender: Sender, sheet: Sheet | None) -> bool:
        # The export knows no groups. Only a sender under the student's own name is surely alone.
        own = Sender(self.key, sender.account, "".join(words(sender.name)))
        return not sheet or all(row.sender != own for row in sheet.students)

    def feedback_file(self, sender: Sender, page: Feedback, lesson: str) -> tuple[str, bytes]:
        # Canvas takes only an attachment of the latest submission.
        own = [file for file in page.student.sent if file.sender == sender and file.is_notebook]
        own.sort(key=lambda file: (file is page.student.file, file.order), reverse=True)
        match = next(filter(None, map(_attachment, own)))
        # It takes the first two numbers between underscores for the sender and the attachment,
        # and skips a name whose last part begins with "link".
        name = re.sub(r"(?<![^_])(\d+)(?![^_])", r"group\1", sender.name)
        entry = (name + match[0]).replace("_link", "_Link").lstrip("_")
        return entry, _opening_as(match["file"], page, lesson)


def _readings(entry: str) -> list[tuple[Sender, re.Match[str]]]:
    """Each way to take a name in the download as Canvas's, from the shortest sender's name on."""
    text, readings = "_" + entry, []
    for underscore in re.finditer("_", text):
        name, match = text[1 : underscore.start()], _AFTER_NAME.fullmatch(text, underscore.start())
        # Only an anonymous sender comes with no name in front.
        if match and (underscore.start() or "anon" in match["account"]) and " " not in name:
            readings.append(
                (Sender(Canvas.key, match["account"], name, bool(match["late"])), match)
            )
    return readings


def _attachment(file: File) -> re.Match[str] | None:
    """The name that Canvas gave to a file, or to the zip that holds it."""
    readings = (reading for part in file.path for reading in _readings(part))
    return next((m for sender, m in readings if sender == file.sender and m["attachment"]), None)


def _opening_as(name: str, page: Feedback, lesson: str) -> bytes:
    """The feedback in a form that opens under the hand-in's name, which Canvas gives it."""
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".zip":
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            archive.writestr(f"{lesson}-feedback.html", page.html)
        return stream.getvalue()
    if suffix == ".py":
        text = "\n\n".join("".join(cell["source"]) for cell in json.loads(page.notebook())["cells"])
        return "".join(f"# {line}\n" for line in text.splitlines()).encode()
    return page.notebook()


def _points_possible(table: Table) -> int:
    for row in table.body:
        if "points possible" in map(title_key, table.rows[row]):
            return row
    raise UserError(
        "The export does not say what the marks are out of: it has no row of Points Possible. "
        "Export the gradebook again."
    )


def _is_test_student(name: str, ids: tuple[str, ...]) -> bool:
    """Canvas adds one for the teacher's student view, with a hash for a login."""
    return bool(_TEST_STUDENT.fullmatch(title_key(name))) or any(
        re.fullmatch("[0-9a-f]{40}", text) for text in ids
    )
