"""A CSV file of students, however a spreadsheet program has saved it."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from rocteach.course import spreadsheet
from rocteach.course.names import words
from rocteach.course.text import decode
from rocteach.errors import UserError

# Patterns for column titles in English and Portuguese, as `title_key` leaves them.
IDENTIFIER = "identifier|identificador"
NUMBER = (
    r"id ?number|numero de identificacao.*|sis user id|org ?defined ?id"
    r"|((student|user) ?)?(id|number|no)|matricula|ra"
    r"|(n|no|numero)( usp|( d[eo])? (aluno|matricula))?"
)
LOGIN = (
    r"user ?name|login|sis login id|integration id"
    r"|(identificacao|nome) d[eo] (usuario|utilizador)"
)
EMAIL = "e ?mail( address)?|endereco de e ?mail"
STUDENT = "student|alun[oa]|estudante"
NAME = "((full|first|student) ?)?name|nome( completo)?"
SURNAME = "last ?name|surname|sobrenome"
GRADE = "grade|mark|score|nota|avaliacao"
MAXIMUM = "max(imum)? (grade|mark|score)|nota maxima"

_WHO = "|".join([IDENTIFIER, NUMBER, LOGIN, EMAIL, STUDENT])
_KNOWN = "|".join([_WHO, NAME, SURNAME, GRADE, MAXIMUM])
# How a title names a lesson, in English and Portuguese.
_LESSON = r"(?:stage|etapa) ?\d+|(?:lab|laboratory|laboratorio|quiz|project|projeto)\b(?: \d+)?"


class UnclearColumn(UserError):
    """The instructor must say which of these columns takes the marks."""

    def __init__(self, wanted: str, titles: list[str]) -> None:
        self.titles = titles
        super().__init__(
            f"Cannot tell which column of the sheet is for {wanted}. "
            f"Name it with --column. The sheet has: {'; '.join(titles) or 'no titles'}."
        )


@dataclass(frozen=True)
class Table:
    rows: list[list[str]]
    separator: str = ","
    line_end: str = "\n"
    encoding: str = "utf-8"  # In which to write it.
    header: int | None = None  # The row of titles. None for bare ids, one to a line.

    @property
    def titles(self) -> list[str]:
        return [] if self.header is None else self.rows[self.header]

    @property
    def body(self) -> list[int]:
        """The rows below the titles that hold something else."""
        below = range(0 if self.header is None else self.header + 1, len(self.rows))
        return [row for row in below if any(self.rows[row]) and self.rows[row] != self.titles]

    def columns(self, *patterns: str) -> list[int]:
        """The columns whose titles fit, in the order of the patterns."""
        titles = list(enumerate(map(title_key, self.titles)))
        return [i for pattern in patterns for i, title in titles if re.fullmatch(pattern, title)]

    def column(self, found: Sequence[int], wanted: str, choices: Sequence[int] = ()) -> int:
        """The only column that was `found`. With none or several, the instructor is asked."""
        if len(found) != 1:
            titles = [self.titles[i] for i in choices or range(len(self.titles))]
            raise UnclearColumn(wanted, titles)
        return found[0]

    def assignment(self, names: Mapping[int, str], lesson: str, wanted: str | None) -> int:
        """The column that is `wanted`, or else the one that names this lesson and no other.

        `names` has the name of each assignment in a gradebook, by column.
        """
        if wanted:
            found = [
                i
                for i in names
                if title_key(wanted) in (title_key(self.titles[i]), title_key(names[i]))
            ]
        else:
            own = _lessons_named(lesson, lesson)
            found = [i for i in names if _lessons_named(names[i], lesson) == own]
        return self.column(found, wanted or lesson, list(names))

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column] if column < len(self.rows[row]) else ""

    def cells(self, row: int, columns: Iterable[int]) -> tuple[str, ...]:
        """Those that are not empty."""
        return tuple(text for column in columns if (text := self.cell(row, column)))

    def cells_in(self, column: int) -> list[str]:
        """Those below one title that are not empty."""
        return [text for row in self.body if (text := self.cell(row, column))]

    def maximum(self, row: int, column: int) -> float:
        """The number in a cell that says what marks are out of."""
        return maximum(self.cell(row, column), row)

    def decimal_mark(self, *columns: int) -> str:
        """The one that these columns use. Failing that, the one that goes with the separator."""
        for row in self.body:
            for text in self.cells(row, columns):
                if mark := re.search(r"\d([.,])\d+$", text):
                    return mark[1]
        return "," if self.separator == ";" else "."

    def filled(self, column: int, cells: Mapping[int, str]) -> "Table":
        """A copy with `cells`, by row, in one column."""
        rows = [list(row) for row in self.rows]
        for row, text in cells.items():
            rows[row] += [""] * (column + 1 - len(rows[row]))
            rows[row][column] = text
        return replace(self, rows=rows)

    def with_column(self, title: str, text: str) -> "Table":
        """A copy with a new last column, which has `text` in every row."""
        cells = {self.header or 0: title} | dict.fromkeys(self.body, text)
        return self.filled(max(map(len, self.rows)), cells)

    def extract(self, rows: Iterable[int], columns: Sequence[int]) -> "Table":
        """The titles and these rows, in these columns. It has commas, which any platform reads."""
        kept = [[self.cell(row, i) for i in columns] for row in [self.header or 0, *rows]]
        return replace(self, rows=kept, separator=",", header=0)

    def to_csv(self, quote_all: bool = False) -> bytes:
        text = io.StringIO()
        writer = csv.writer(
            text,
            delimiter=self.separator,
            lineterminator=self.line_end,
            quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL,
        )
        writer.writerows(self.rows)
        return text.getvalue().encode(self.encoding)


def read_table(data: bytes) -> Table | None:
    """The file under the separator and header that give most known titles. None without ids."""
    text = decode(data)
    # Excel reads UTF-8 only after a byte order mark. A file that had no need of one gets none.
    encoding = "utf-8" if text.encode() == data else "utf-8-sig"
    line_end = "\r\n" if "\r" in text else "\n"
    headers = [header for header in spreadsheet.headers(text) if _count(_WHO, header.titles)]
    for separator, row, _ in sorted(headers, key=lambda header: -_count(_KNOWN, header.titles)):
        with suppress(csv.Error):
            return Table([*spreadsheet.split(text, separator)], separator, line_end, encoding, row)
    if all(re.fullmatch(r"[\w.@+-]*", line.strip()) for line in text.splitlines()):
        return Table([*spreadsheet.split(text, ",")], ",", line_end, encoding)
    return None


def _count(pattern: str, titles: list[str]) -> int:
    return sum(bool(re.fullmatch(pattern, title_key(title))) for title in titles)


def title_key(title: str) -> str:
    """A title in lower case, without accents or punctuation: `Stage1: ROC` is `stage 1 roc`."""
    return " ".join(words(title))


def number(text: str) -> float | None:
    """A cell's value, with either decimal mark. 1,000 and 1.000 are too ambiguous to have one."""
    if re.fullmatch(r"[1-9][.,]\d{3}", text):
        return None
    if re.fullmatch(r"\d([.,]\d+)?E[+-]?\d\d?", text, re.IGNORECASE):
        return float(text.replace(",", "."))
    parts = re.fullmatch(r"(\d+|\d{1,3}(?:[., \xa0]\d{3})+(?=[.,]))(?:[.,](\d+))?", text)
    return float(re.sub(r"\D", "", parts[1]) + "." + (parts[2] or "0")) if parts else None


def maximum(text: str, row: int) -> float:
    """The number that marks are out of, as `row` of the sheet has it."""
    if value := number(text):
        return value
    raise UserError(
        f"Row {row + 1} of the sheet gives {text!r} as the maximum. "
        "It must be a plain number above 0, such as 10 or 10.00."
    )


def _lessons_named(title: str, lesson: str) -> set[str]:
    """The English names of the lessons in a title. `lesson` may be one of the course's own."""
    # Lab 2 is not the lab, but Stage 1: 20 points is stage 1.
    own = re.escape(title_key(lesson)) + (r"\b" if lesson[-1].isdigit() else r"\b(?: \d+)?")
    found = re.findall(rf"\b(?:{own}|{_LESSON})", title_key(title))
    english = (re.sub(r"laborator\w+", "lab", name).replace("etapa", "stage") for name in found)
    return {name.replace("projeto", "project").replace(" ", "") for name in english}
