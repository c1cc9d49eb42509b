"""No platform: a folder for each student, or a Drive folder, and a plain class list."""

import re
from collections.abc import Mapping

from rocteach.course.names import unpadded
from rocteach.course.students import SheetRow
from rocteach.platforms import table as titles
from rocteach.platforms.platform import Platform, Sheet
from rocteach.platforms.table import Table, title_key


class Folder(Platform):
    key = "folder"
    name = "a plain folder"
    sheet_steps = (
        "This is your class list with the marks in it. Enter them where you keep marks.",
    )
    feedback_steps = (
        "Unpack it: there is a folder for each student.",
        "Send each student their own page.",
    )
    lasting_accounts = True
    accounts_are_ids = True
    takes_uploads = False

    def read_sheet(self, table: Table, lesson: str, column: str | None) -> Sheet:
        students = _students(table)
        found = table.columns(re.escape(title_key(column or lesson)))
        found = found if column else found or table.columns(titles.GRADE)
        if found or column:
            target = table.column(found, column or lesson)
        else:
            target = max(map(len, table.rows), default=0)
        out_of = table.columns(titles.MAXIMUM)[:1]
        return Sheet(
            self,
            table,
            students,
            target,
            title=table.titles[target] if found else lesson,
            maximum={s.row: table.maximum(s.row, i) for s in students for i in out_of},
            decimal_mark=table.decimal_mark(*out_of, target),
        )

    def upload(self, sheet: Sheet, cells: Mapping[int, str]) -> bytes:
        table = sheet.table
        if table.header is not None and sheet.column >= len(table.titles):
            empty = {student.row: "" for student in sheet.students}
            cells = {table.header: sheet.title, **empty, **cells}
        return table.filled(sheet.column, cells).to_csv()


def _students(table: Table) -> list[SheetRow]:
    ids = table.columns(titles.NUMBER, titles.IDENTIFIER, titles.LOGIN)
    names = table.columns(titles.NAME, titles.SURNAME)
    # A column titled "student" holds names beside a column of ids, and otherwise ids.
    if ids:
        names = table.columns(titles.STUDENT) + names
    else:
        ids = table.columns(titles.STUDENT)
    ids = [0] if table.header is None else ids + table.columns(titles.EMAIL)
    # Row numbers change when somebody drops out. They serve only where there is nothing else.
    ids = [i for i in ids if table.cells_in(i) and not _numbers_the_rows(table, i)] or ids
    return [
        SheetRow(row, " ".join(table.cells(row, names)), table.cells(row, ids))
        for row in table.body
        if table.cells(row, ids)
    ]


def _numbers_the_rows(table: Table, column: int) -> bool:
    """Whether a column counts the rows, in any order and perhaps with a few gaps."""
    cells = [text.removesuffix(".") for text in table.cells_in(column)]
    numbers = [text for text in cells if re.fullmatch("[0-9]{1,5}", unpadded(text))]
    if len(numbers) <= len(cells) / 2:  # The rest may be a last row's "Total", or a dash.
        return False
    highest = max(int(unpadded(text)) for text in numbers)
    # Under a title that says no more than this, one section's list may begin at any number.
    if column in table.columns("n|no|number|numero") and max(map(len, numbers)) <= 3:
        return True
    return highest <= len(cells) + max(3, len(cells) // 4)
