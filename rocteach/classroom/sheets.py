"""Reading a grade sheet from Moodle or Canvas, or a plain class list."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from rocteach.classroom.names import fold, words
from rocteach.classroom.table import SEPARATORS, Table
from rocteach.errors import UserError

MAX_SHEET = 20 * 10**6

# Column titles in English and Portuguese, as `_plain` leaves them.
_TITLES = {
    "identifier": "identifier|identificador",
    "id": (
        r"id ?number|numero de identificacao.*|sis user id|((student|user) ?)?(id|number|no)"
        r"|matricula|ra|numero( usp)?"
    ),
    "login": (
        r"user ?name|login|sis login id|integration id"
        r"|(identificacao|nome) de (usuario|utilizador)"
    ),
    "email": "e ?mail( address)?|endereco de e ?mail",
    "student": "student|alun[oa]|estudante",
    "name": "((full|first|last|student) ?)?name|surname|nome( completo)?|sobrenome",
    "status": "status|estado",
    "group": "group|grupo",
    "grade": "grade|mark|score|nota",
    "maximum": "max(imum)? (grade|mark|score)|nota maxima",
}
_CANVAS_ASSIGNMENT = re.compile(r"(.*)\(\d+\)", re.DOTALL)
_TEST_STUDENT = re.compile("student test|test student|(aluno|estudante) (de )?teste")


@dataclass(frozen=True)
class Listed:
    """One student's row."""

    row: int
    name: str
    ids: tuple[str, ...]  # what the student may type: number, user name, email address
    account: str = ""  # the number that the platform puts in its downloads
    status: str = ""
    group: str = ""


@dataclass(frozen=True)
class Sheet:
    table: Table
    platform: str  # "moodle", "canvas", or empty for a plain class list
    header: int | None
    students: list[Listed]
    column: int  # where marks go; past the last column if the list has no place for them
    maximum: dict[int, float] = field(default_factory=dict)  # by row; none means unscaled
    decimal_mark: str = "."

    @property
    def title(self) -> str:
        return "" if self.header is None else self.table.cell(self.header, self.column)


def number(text: str) -> float | None:
    """A cell's value, with either decimal mark. 1,000 and 1.000 are too ambiguous to have one."""
    if re.fullmatch(r"[1-9][.,]\d{3}", text):
        return None
    parts = re.fullmatch(r"(\d+|\d{1,3}(?:[., \xa0]\d{3})+(?=[.,]))(?:[.,](\d+))?", text)
    return float(re.sub(r"\D", "", parts[1]) + "." + (parts[2] or "0")) if parts else None


def read_sheet(data: bytes, lesson: str, column: str | None = None) -> Sheet:
    """`column` is the title of the column to fill, where `lesson` does not point to it."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UserError("The sheet is a workbook. Save it as CSV, and give that file.")
    table, header = _find_header(data)
    titles = [] if header is None else table.rows[header]
    columns = {
        role: [i for i, title in enumerate(titles) if re.fullmatch(pattern, _plain(title))]
        for role, pattern in _TITLES.items()
    }
    if header is None:
        columns["id"] = [0]
    rows = [
        row
        for row in range(0 if header is None else header + 1, len(table.rows))
        if any(table.rows[row]) and table.rows[row] != titles
    ]
    platform = _platform(table, rows, titles, columns)
    students = list(_students(table, rows, platform, titles, columns))
    _check(students)
    target = _target(table, titles, columns, platform, lesson, column)
    maxima = _maxima(table, rows, students, platform, columns, target)
    numbers = [*maxima.values(), *(table.cell(row, target) for row in rows)]
    return Sheet(
        table,
        platform,
        header,
        students,
        target,
        {row: _maximum(text, row) for row, text in maxima.items()},
        _decimal_mark(numbers, platform, titles, table.separator),
    )


def _plain(title: str) -> str:
    return " ".join(words(title))


def _find_header(data: bytes) -> tuple[Table, int | None]:
    """The separator and row under which most titles are known, one of them an id's."""
    tables = []
    for separator in SEPARATORS:
        with suppress(csv.Error):
            tables.append(Table.read(data, separator))
    best: tuple[Table, int | None] | None = None
    most = 0
    for table in tables:
        for row, cells in enumerate(table.rows[:20]):
            plain = [_plain(cell) for cell in cells]
            roles = [r for r, known in _TITLES.items() for p in plain if re.fullmatch(known, p)]
            if len(roles) > most and {"identifier", "id", "login", "email", "student"} & {*roles}:
                best, most = (table, row), len(roles)
    if best:
        return best
    if tables and all(re.fullmatch(r"[\w.@+-]*", line.strip()) for line in tables[0].records):
        return tables[0], None  # bare ids, one to a line
    raise UserError(
        "The sheet is not a CSV file with a column of students. Give Moodle's grading worksheet "
        "(in English or Portuguese), Canvas's gradebook export, or a list with a column titled "
        "id, student, username, email or matrícula."
    )


def _platform(
    table: Table, rows: list[int], titles: list[str], columns: dict[str, list[int]]
) -> str:
    identifiers = [table.cell(row, i) for row in rows for i in columns["identifier"]]
    if any(fold(text).startswith("participant") for text in identifiers):
        return "moodle"
    plain = {_plain(title) for title in titles}
    return "canvas" if "id" in plain and plain & {"sis login id", "sis user id"} else ""


def _students(
    table: Table, rows: list[int], platform: str, titles: list[str], columns: dict[str, list[int]]
) -> Iterator[Listed]:
    def cells(row: int, *roles: str) -> list[str]:
        return [text for role in roles for i in columns[role] if (text := table.cell(row, i))]

    if platform == "canvas":
        columns["identifier"] = [i for i in columns["id"] if _plain(titles[i]) == "id"]
        columns["id"] = [i for i in columns["id"] if i not in columns["identifier"]]
    elif not platform:
        columns["id"] += columns["identifier"]
        if not columns["id"] + columns["login"]:
            columns["id"], columns["student"] = columns["student"], []
    for row in rows:
        ids = tuple(cells(row, "id", "login", "email"))
        name = " ".join(cells(row, "student", "name"))
        account = re.search(r"(\d+)(?:[.,]0)?$", "".join(cells(row, "identifier")))
        if not platform and ids:
            yield Listed(row, name, ids)
        elif platform and account and not (platform == "canvas" and _is_test_student(name, ids)):
            status, group = (" ".join(cells(row, role)) for role in ("status", "group"))
            yield Listed(row, name, ids, account[1], status, group)


def _is_test_student(name: str, ids: tuple[str, ...]) -> bool:
    """Canvas adds one for the teacher's student view, with a hash for a login."""
    return bool(_TEST_STUDENT.fullmatch(_plain(name))) or any(
        re.fullmatch("[0-9a-f]{40}", text) for text in ids
    )


def _check(students: list[Listed]) -> None:
    if not students:
        raise UserError("The sheet lists no students.")
    seen: dict[str, Listed] = {}
    for student in students:
        for text in student.ids:
            if re.fullmatch(r"\d([.,]\d+)?E\+\d+", text):
                raise UserError(
                    f"Row {student.row + 1} of the sheet has the id {text}: a spreadsheet program "
                    "has rounded it. Export the sheet again."
                )
        first = seen.setdefault(student.account or student.ids[0], student)
        if first.name != student.name:
            raise UserError(
                f"Rows {first.row + 1} and {student.row + 1} of the sheet give two students the "
                f"same id, {student.account or student.ids[0]}."
            )


def _target(
    table: Table,
    titles: list[str],
    columns: dict[str, list[int]],
    platform: str,
    lesson: str,
    wanted: str | None,
) -> int:
    bare = [_plain(m[1] if (m := _CANVAS_ASSIGNMENT.fullmatch(t)) else t) for t in titles]
    assignments = [i for i, title in enumerate(titles) if _CANVAS_ASSIGNMENT.fullmatch(title)]
    if wanted:
        found = [i for i, t in enumerate(titles) if _plain(wanted) in (_plain(t), bare[i])]
    elif platform == "canvas":
        found = [i for i in assignments if re.search(rf"\b{_plain(lesson)}\b(?! \d)", bare[i])]
        if len(assignments) == 1 and not re.search(r"\bstage \d", bare[assignments[0]]):
            found = assignments
    else:
        found = [i for i, title in enumerate(bare) if title == _plain(lesson)] or columns["grade"]
        if not found and not platform:
            return max(map(len, table.rows))
    if len(found) != 1:
        choices = "; ".join(titles[i] for i in assignments or range(len(titles)))
        raise UserError(
            f"Cannot tell which column of the sheet is for {wanted or lesson}. "
            f"Name it with --column. The sheet has: {choices}."
        )
    return found[0]


def _maxima(
    table: Table,
    rows: list[int],
    students: list[Listed],
    platform: str,
    columns: dict[str, list[int]],
    target: int,
) -> dict[int, str]:
    """What the marks are out of, as written, for each student's row."""
    if platform == "canvas":
        for row in rows:
            if "points possible" in map(_plain, table.rows[row]):
                return {student.row: table.cell(row, target) for student in students}
    elif columns["maximum"]:
        return {student.row: table.cell(student.row, columns["maximum"][0]) for student in students}
    if platform:
        raise UserError(
            "The sheet does not say what the marks are out of (Maximum Grade, or Points Possible). "
            "Set the assignment to be graded in points, and export the sheet again."
        )
    return {}


def _maximum(text: str, row: int) -> float:
    value = number(text)
    if not value:
        raise UserError(
            f"The sheet gives {text!r} as the maximum for row {row + 1}. "
            "It must be a plain number above 0, such as 10 or 10.00."
        )
    return value


def _decimal_mark(numbers: list[str], platform: str, titles: list[str], separator: str) -> str:
    for text in numbers:
        if mark := re.search(r"\d([.,])\d+$", text):
            return mark[1]
    if platform == "moodle":
        # Moodle reads numbers in the language of its titles, whatever program saved the file.
        return "," if "identificador" in map(_plain, titles) else "."
    return "," if separator == ";" else "."
