"""Numbers and students' text as they go into a terminal or a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from rocteach.course import storage

# Where a spreadsheet may see a cell begin, whichever separator it has been told to expect.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@])")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    """One line, with nothing in it that steers a terminal or reorders the text."""
    return _CONTROL.sub(" ", text).encode(errors="replace").decode()


def points(value: float | None) -> str:
    """A number of points without needless digits, or nothing for None."""
    return "" if value is None else f"{round(value, 4):.10g}"


def write_csv(path: Path, rows: Iterable[Sequence[str | float | None]]) -> None:
    """Write a table in which no text can be taken for a formula. None is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    storage.write(path, text.getvalue().encode("utf-8-sig"))  # The mark is for Excel on Windows.


def _cell(value: str | float | None) -> str:
    return _FORMULA.sub(r"\1'", one_line(value)) if isinstance(value, str) else points(value)
