"""The grade sheet with the marks in it, ready to upload."""

from collections.abc import Sequence

from rocteach.classroom.rows import Row, Status
from rocteach.classroom.sheets import Listed, Sheet, number

_EXEMPT = ("ex", "n/a")  # Canvas: excused, or not assigned to this student


def fill(sheet: Sheet, rows: Sequence[Row], lesson: str, filled: dict[str, list[float]]) -> bytes:
    """Only a `graded` row gets a mark. What befell a cell that was not empty goes into the notes.

    `filled` holds the marks written so far, and gains the new ones. It tells a mark of ours that
    has come back in a new export, and is now stale, from one that the instructor gave.
    """
    values = {}
    if sheet.header is not None and not sheet.title:
        values = {listed.row: "" for listed in sheet.students} | {sheet.header: lesson}
    for row in rows:
        for listed in row.student.listed:
            ours = filled.setdefault(row.student.identities[0], [])
            held = sheet.table.cell(listed.row, sheet.column)
            foreign = held not in ("", "-") and number(held) not in ours
            if row.status == Status.GRADED and held.casefold() not in _EXEMPT:
                mark = _scaled(row, listed, sheet)
                values[listed.row] = f"{mark:.2f}".replace(".", sheet.decimal_mark)
                if foreign and number(held) != mark:
                    row.notes.append(f"the sheet's {held} was replaced")
                if mark not in ours:
                    ours.append(mark)
            elif foreign:
                row.notes.append(f"the sheet's own {held} was left in place")
            elif number(held) is not None:
                values[listed.row] = ""
                row.notes.append(f"the mark uploaded earlier, {held}, no longer holds")
    return sheet.table.with_column(sheet.column, values)


def _scaled(row: Row, listed: Listed, sheet: Sheet) -> float:
    score, maximum = row.score or 0, sheet.maximum.get(listed.row, row.max_score)
    if score > row.max_score and sheet.platform == "moodle":
        # Moodle skips a mark above the maximum without a word.
        row.notes.append("the sheet's mark stops at its maximum")
        return maximum
    return round(score / row.max_score * maximum, 2)
