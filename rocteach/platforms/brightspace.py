"""D2L Brightspace: its download of submissions, export of grades and zip of feedback files."""

import calendar
import re
from collections.abc import Mapping

from rocteach.course.files import File, Sender
from rocteach.course.names import words
from rocteach.course.students import SheetRow, Student
from rocteach.errors import UserError
from rocteach.platforms import table as titles
from rocteach.platforms.platform import Feedback, Platform, Sheet
from rocteach.platforms.table import Table, maximum

# 50101-7788 - Ana Ribeiro - Sep 14, 2026 1001 AM: the user's or group's number, the assignment's,
# a name and a time. It is a folder, or goes on with " - " and the file's name.
_SUBMISSION = re.compile(
    r"(?P<prefix>(?P<account>\d+)-\d+ ?- (?P<name>.+?) ?- "
    r"(?P<date>[^-]*\b20\d\d),? (?P<hour>\d\d?)[:_h]?(?P<minute>\d\d)\s?(?P<half>[AP]M)?)"
    r"(?P<file> - .+)?"
)
_MONTHS = "jan feb|fev mar apr|abr may|mai jun jul aug|ago sep|set oct|out nov dec|dez"
_COLUMN = re.compile(r"(?i)(?P<name>.*) Points Grade <Numeric MaxPoints:(?P<maximum>[^ >]*).*>")
_KEYS = "org ?defined ?id", "user ?name"
_END = "end of line indicator"


class Brightspace(Platform):
    key = "brightspace"
    name = "Brightspace"
    sheet_steps = (
        "In Grades, choose *Import*.",
        "Give it this file, and check the preview. This publishes a linked assignment's marks.",
    )
    feedback_steps = (
        "Open the assignment's submissions, and choose *Add Feedback Files*.",
        "Give it this zip as it is.",
    )
    names_people = True
    order_in_names = True
    lists_attempts = True
    blank_erases = False

    def sender(self, name: str) -> Sender | None:
        found = _SUBMISSION.fullmatch(name)
        return Sender(self.key, found["account"], found["name"]) if found else None

    def order(self, file: File) -> int:
        found = _submission(file)
        date = words(found["date"])
        numbers = [int(word) for word in date if word.isdigit()]
        months = [
            number
            for number, month in enumerate(_MONTHS.split(), start=1)
            if any(re.match(month, word) for word in date)
        ]
        if len(months) != 1 or len(numbers) != 2:
            return 0
        (day, year), hour = numbers, int(found["hour"])
        if found["half"]:
            hour = hour % 12 + (12 if found["half"] == "PM" else 0)
        return calendar.timegm((year, months[0], day, hour, int(found["minute"]), 0))

    def is_receipt(self, file: File) -> bool:
        return file.path[-1] == "index.html" and not file.sender

    def read_sheet(self, table: Table, lesson: str, column: str | None) -> Sheet | None:
        found = enumerate(map(_COLUMN.fullmatch, table.titles))
        columns = {i: title for i, title in found if title}
        if not (columns or table.columns(_END)):
            return None
        if not (columns and table.columns(*_KEYS)):
            raise UserError(
                "The export lacks the students' keys, or the grades as points. In Brightspace, "
                "export it again in English, with Key Field set to Both and Points grade ticked."
            )
        target = table.assignment({i: columns[i]["name"] for i in columns}, lesson, column)
        names, ids = table.columns(titles.NAME, titles.SURNAME), table.columns(*_KEYS, titles.EMAIL)
        # The export does not have the numbers by which the download knows its senders.
        students = [
            SheetRow(row, " ".join(table.cells(row, names)), known)
            for row in table.body
            if (known := tuple(filter(None, (text.lstrip("#") for text in table.cells(row, ids)))))
        ]
        out_of = maximum(columns[target]["maximum"], table.header or 0)
        return Sheet(
            self,
            table,
            students,
            target,
            title=table.titles[target],
            maximum={student.row: out_of for student in students},
        )

    def upload(self, sheet: Sheet, cells: Mapping[int, str]) -> bytes:
        """The import wants no names or addresses, and the end of each line marked."""
        table = sheet.table.filled(sheet.column, cells)
        table = table.extract(sorted(cells), [*table.columns(*_KEYS), sheet.column])
        return table.with_column("End-of-Line Indicator", "#").to_csv()

    def addresses(self, student: Student, sheet: Sheet | None) -> list[Sender]:
        senders = (file.sender for file in student.sent_by_own_account)
        return [sender for sender in senders if sender and sender.platform == self.key]

    def may_be_group(self, sender: Sender, sheet: Sheet | None) -> bool:
        # The export knows no groups. Only a sender under a student's own name is surely alone.
        named = (set(words(row.name)) for row in (sheet.students if sheet else []))
        return not any(name and name <= set(words(sender.name)) for name in named)

    def feedback_file(self, sender: Sender, page: Feedback, lesson: str) -> tuple[str, bytes]:
        own = (file for file in page.student.sent if file.sender == sender)
        latest = _submission(max(own, key=lambda file: file.order))
        separator = " - " if latest["file"] else "/"
        return f"{latest['prefix']}{separator}{lesson}-feedback.html", page.html


def _submission(file: File) -> re.Match[str]:
    """The name that Brightspace gave to one of its files, or to the folder or zip that holds it."""
    return next(filter(None, map(_SUBMISSION.fullmatch, file.path)))
