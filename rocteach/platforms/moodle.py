"""Moodle's assignment: its download, grading worksheet and zip of feedback files."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace

from rocteach.course.files import Sender
from rocteach.course.names import words
from rocteach.course.notes import Note, note
from rocteach.course.students import SheetRow, Student
from rocteach.errors import UserError
from rocteach.platforms import table as titles
from rocteach.platforms.platform import Feedback, Platform, Sheet
from rocteach.platforms.table import Table, title_key

_FOLDER = re.compile(r"(?P<name>.*?)(?:_(?P<account>\d+))?_assignsubmission_[a-z]+(?:_.*)?")
_PARTICIPANT = re.compile(r"participante? ?(\d+)", re.IGNORECASE)
# What a group's name loses in a folder's name. On the way, "&" is written "&amp;".
_LOST_IN_FOLDERS = re.compile(r"(amp|lt|gt);|[&<>\"`|':\\/]")

_STATUS = "status|estado"
_GROUP = "group|grupo"
_CHANGEABLE = "grade can be changed|(a )?nota pode ser (alterada|modificada)"
_MODIFIED = "last modified grade|ultima (modificacao|atualizacao) (nota|avaliacao)"
_COMMENTS = "feedback comments|comentarios.*"
# As an administrator sees a name while marking is blind.
_UNMASKED = re.compile(r"Participante? ?\d+ \((.*)\)")

# The parts of a status, in English and in Brazilian and European Portuguese.
_STATES = {
    "submitted": "submitted for grading|(enviado|submetido) para avaliacao",
    "draft": "(draft|rascunho|trabalho em curso).*",
    "reopened": "reopened|reabert[oa]",
    "absent": "no submission|nenhum envio|nao submetido|sem submissao|nova submissao",
}
_LATE = re.compile(r"\blate\b|\boverdue\b|\batras")
_EXTENSION = re.compile(r"extens|prorrog|prolong|estendid")


class Moodle(Platform):
    key = "moodle"
    name = "Moodle"
    sheet_steps = (
        "Open the assignment's submissions, and choose *Upload grading worksheet*.",
        "Give it this file, check the preview, and confirm.",
    )
    feedback_steps = (
        "In the same menu, choose *Upload multiple feedback files in a zip*.",
        "Give it this zip as it is, and confirm.",
    )
    names_people = True
    takes_extra_credit = False
    blank_erases = False

    def sender(self, name: str) -> Sender | None:
        found = _FOLDER.fullmatch(name)
        if found and found["account"]:
            return Sender(self.key, found["account"], found["name"])
        # Only the group of those who are in no group comes without a number.
        return Sender(self.key, found["name"]) if found else None

    def is_blind(self, sender: Sender) -> bool:
        is_nameless = title_key(sender.name) in ("", "participant", "participante")
        return is_nameless and not self.is_default_group(sender)

    def is_default_group(self, sender: Sender) -> bool:
        return not sender.account.isdigit()

    def read_sheet(self, table: Table, lesson: str, column: str | None) -> Sheet | None:
        students = self._students(table)
        if not students:
            return None
        found = table.columns(re.escape(title_key(column)) if column else titles.GRADE)
        target = table.column(found, column or lesson)
        out_of = table.columns(titles.MAXIMUM)
        if not out_of:
            raise UserError(
                "The worksheet does not say what the marks are out of: it has no Maximum Grade. "
                "Set the assignment to be graded in points, and download the worksheet again."
            )
        changeable = table.columns(_CHANGEABLE)
        # Moodle reads numbers in the language of its titles, whatever program saved the file since.
        has_commas = _is_portuguese(table) and "." not in table.cell(students[0].row, out_of[0])
        return Sheet(
            self,
            table,
            students,
            target,
            title=table.titles[target],
            maximum={student.row: table.maximum(student.row, out_of[0]) for student in students},
            decimal_mark="," if has_commas else ".",
            closed={
                student.row: note("cell_locked")
                for student in students
                if {"no", "nao"} & {*map(title_key, table.cells(student.row, changeable))}
            },
            blind=not any(student.name or student.ids for student in students),
        )

    def _students(self, table: Table) -> list[SheetRow]:
        identifier, names = _identifier(table), table.columns(titles.NAME)
        ids = table.columns(titles.NUMBER, titles.LOGIN, titles.EMAIL)
        ids = [column for column in ids if column not in identifier]
        statuses, groups = table.columns(_STATUS), table.columns(_GROUP)
        students = []
        for row in table.body:
            name, group = " ".join(table.cells(row, names)), " ".join(table.cells(row, groups))
            if unmasked := _UNMASKED.fullmatch(name):
                name = unmasked[1]
            if found := _PARTICIPANT.fullmatch(title_key("".join(table.cells(row, identifier)))):
                sender = Sender(self.key, found[1], name)
                listed = SheetRow(row, name, table.cells(row, ids), sender, group)
                students.append(_with_status(listed, " ".join(table.cells(row, statuses))))
        return students

    def members(self, sheet: Sheet, sender: Sender) -> list[SheetRow]:
        # The worksheet has no group's number, which may well equal some participant's.
        groups = {student.group for student in sheet.students if student.group}
        for spelling in (_as_in_a_folder, _letters):
            wanted = spelling(sender.name or sender.account)
            found = [group for group in groups if spelling(group) == wanted]
            if len(found) == 1:
                return [student for student in sheet.students if student.group == found[0]]
        return []

    def upload(self, sheet: Sheet, cells: Mapping[int, str]) -> bytes:
        """Moodle skips an empty mark, so what it has stays. An empty comment would erase one."""
        table = sheet.table
        if not table.columns(_MODIFIED):  # Moodle refuses a worksheet without it.
            title = (
                "Última modificação (nota)" if _is_portuguese(table) else "Last modified (grade)"
            )
            table = table.with_column(title, "-")
        # Unless a box is ticked, Moodle skips a student whose record changed after this date, as
        # it does when feedback is uploaded. PHP's strtotime reads "now" in any session's language.
        modified = table.columns(_MODIFIED)[0]
        table = table.filled(modified, dict.fromkeys(cells, "now"))
        marks = {student.row: cells.get(student.row, "") for student in sheet.students}
        needed = [*_identifier(table), *table.columns(titles.MAXIMUM), modified]
        columns = sorted({*range(sheet.column + 1), *needed} - {*table.columns(_COMMENTS)})
        return table.filled(sheet.column, marks).extract(marks, columns).to_csv()

    def advice(self, sheet: Sheet, changed: int) -> list[Note]:
        notes = [note("moodle_upload", count=changed)]
        if _is_portuguese(sheet.table):
            notes.append(note("moodle_language"))
        return notes

    def addresses(self, student: Student, sheet: Sheet | None) -> list[Sender]:
        sent = [file.sender for file in student.sent_by_own_account]
        # In a group assignment, whether Moodle takes groups' or participants' numbers depends on
        # its release, and only the download shows which.
        if sheet and not any(row.group for row in sheet.students):
            sent += [row.sender for row in student.listed]
        return [s for s in sent if s and s.platform == self.key and s.account.isdigit()]

    def feedback_file(self, sender: Sender, page: Feedback, lesson: str) -> tuple[str, bytes]:
        # Moodle splits the name at underscores, and takes the second part for the number.
        name = re.sub(r"[^\w -]|_", " ", sender.name)[:60].strip() or "Participant"
        return f"{name}_{sender.account}_assignsubmission_file_/{lesson}-feedback.html", page.html


def _identifier(table: Table) -> list[int]:
    """The column of participants, if any. In Portugal it has the title of the ID number."""
    return [
        column
        for column in table.columns(titles.IDENTIFIER, titles.NUMBER)
        if any(_PARTICIPANT.fullmatch(title_key(text)) for text in table.cells_in(column))
    ][:1]


def _is_portuguese(table: Table) -> bool:
    return any("participante" in title_key(text) for text in table.cells_in(*_identifier(table)))


def _with_status(student: SheetRow, status: str) -> SheetRow:
    """The row, with what a status such as `Submitted for grading - 3 hours late` says."""
    first, *remarks = map(title_key, re.split(r"\s[-–—]\s", status))
    state = next((state for state, said in _STATES.items() if re.fullmatch(said, first)), "")
    is_late = any(map(_LATE.search, remarks))
    # Only lateness and an extension come with a time or a date.
    timed = (remark for remark in remarks if re.search(r"\d", remark))
    is_read = state and all(_LATE.search(remark) or _EXTENSION.search(remark) for remark in timed)
    # What is late about a reopened assignment is the new attempt, which may still be empty.
    is_unclear = not is_read or (state == "reopened" and is_late)
    return replace(
        student,
        has_status=True,
        submitted=state == "submitted",
        draft=state == "draft",
        late=is_late and state in ("submitted", "draft"),
        overdue=is_late and state == "absent" and not any(map(_EXTENSION.search, remarks)),
        unread_status=(status.strip(" -") or "empty") if is_unclear else "",
    )


def _as_in_a_folder(group: str) -> str:
    kept = _LOST_IN_FOLDERS.sub("", unicodedata.normalize("NFC", group))
    return " ".join(kept.replace("_", " ").split())


def _letters(group: str) -> str:
    """Unzipping on Windows changes more characters, such as ? and *."""
    return "".join(words(_as_in_a_folder(group)))
