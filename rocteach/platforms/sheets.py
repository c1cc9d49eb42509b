"""Reading a platform's grade sheet, or a plain class list."""

import re

from rocteach.course.spreadsheet import is_workbook
from rocteach.course.students import SheetRow
from rocteach.errors import UserError
from rocteach.platforms.known import PLATFORMS
from rocteach.platforms.platform import Sheet
from rocteach.platforms.table import read_table

MAX_SHEET = 20 * 10**6


def read_sheet(data: bytes, lesson: str, column: str | None = None) -> Sheet:
    """The sheet. `column` is the title of the one to fill, where `lesson` does not point to it."""
    if is_workbook(data):
        raise UserError("The sheet is a workbook. Save it as CSV, and give that file.")
    table = read_table(data)
    if table is None:
        raise UserError(
            "The sheet is not a CSV file with a column of students. Give your platform's grade "
            "sheet, in English or Portuguese, or a list with a column titled id, student, "
            "username, email or matrícula."
        )
    readings = (platform.read_sheet(table, lesson, column) for platform in PLATFORMS.values())
    sheet = next(filter(None, readings))
    _check(sheet.students)
    return sheet


def split_name(name: str) -> tuple[str, str]:
    """The first and last names in `Ana Maria Silva` or `Silva, Ana Maria`."""
    last, comma, first = name.partition(",")
    if not comma:
        first, _, last = name.strip().rpartition(" ")
    return first.strip(), last.strip()


def _check(students: list[SheetRow]) -> None:
    if not students:
        raise UserError("The sheet lists no students.")
    seen: dict[str, SheetRow] = {}
    for student in students:
        for text in student.ids:
            if re.fullmatch(r"\d([.,]\d+)?E\+\d+", text):
                raise UserError(
                    f"Row {student.row + 1} of the sheet has the id {text}: a spreadsheet program "
                    "has rounded it. Export the sheet again."
                )
        key = student.sender.account if student.sender else student.ids[0]
        first = seen.setdefault(key, student)
        if first.name != student.name:
            raise UserError(
                f"Rows {first.row + 1} and {student.row + 1} of the sheet give two students the "
                f"same id, {key}."
            )
