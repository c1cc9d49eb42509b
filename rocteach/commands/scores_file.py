"""The columns of a CSV file of labels and scores, however a spreadsheet program has saved it."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from rocteach.course import spreadsheet
from rocteach.course.text import decode
from rocteach.errors import UserError

MOST_BYTES = 500_000_000
_TRUTH = {"true": 1, "false": 0, "verdadeiro": 1, "falso": 0}  # As spreadsheets write them.
# A number under each decimal mark. The other mark, or a space, may group its thousands.
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other} ]\d{{3}})+)"
        rf"([{mark}]\d*)?([eE][-+]?\d{{1,3}})?"
    )
    for mark, other in (".,", ",.")
}


@dataclass(frozen=True)
class ScoresFile:
    path: Path
    separator: str
    rows: list[int]  # Each case's row, as a spreadsheet numbers it.
    columns: dict[str, list[str]]

    def numbers(self, column: str, decimal: str | None) -> list[float]:
        """The column's values. `decimal` is its decimal mark, if the user has said."""
        cells = self.columns[column]
        readings = {mark: list(_read_numbers(cells, mark)) for mark in decimal or ".,"}
        longest = max(readings.values(), key=len)
        if len(longest) < len(cells):
            problem = "which is not a number"
            if any(_number(cells[len(longest)], mark) is not None for mark in ".,"):
                problem = "whose decimal mark is not that of the column"
            raise self._bad(column, len(longest), f"{problem}. Correct it, or delete the row.")
        complete = [values for values in readings.values() if len(values) == len(cells)]
        if complete[0] == complete[-1]:
            return longest
        # Both marks fit, as for 1,250. A mark that goes with the separator is a decimal mark.
        usual = "," if self.separator == ";" else "."
        case = next(i for i, (a, b) in enumerate(zip(*complete, strict=True)) if a != b)
        if usual in cells[case]:
            return readings[usual]
        problem = "whose mark may be for decimals or for thousands. Say which is the decimal mark,"
        raise self._bad(column, case, f'{problem} with --decimal "." or --decimal ",".')

    def names(self, column: str) -> list[str]:
        """The column's texts. Those that differ only in letter case take the commonest spelling."""
        cells, spellings = self.columns[column], {}
        for text, _times in reversed(Counter(cells).most_common()):
            spellings[_folded(text)] = text
        same = {text: spellings[_folded(text)] for text in set(cells)}
        return [same[text] for text in cells]

    def labels(self, column: str, pos_label: str | None) -> tuple[list[bool], list[str] | None]:
        """Which cases are positive, and the negative and the positive label if they are words."""
        cells = self.names(column)
        meanings = {text: _label(text) for text in set(cells)}
        labels = [meanings[text] for text in cells]
        common = [label for label, _times in Counter(labels).most_common(2)]
        written = {label: cells[labels.index(label)] for label in common}
        found = " and ".join(sorted(map(repr, written.values())))
        if stray := [i for i, label in enumerate(labels) if label not in common]:
            problem = f"but there can be only two labels, and the commonest are {found}."
            raise self._bad(column, stray[0], problem)
        where = f"Column {column!r} of {self.path}"
        if len(common) == 1:
            raise UserError(f"{where} holds only {found}. It needs both classes.")
        if pos_label is None and set(common) not in ({0, 1}, {-1, 1}):
            raise UserError(
                f"{where} holds {found}. Say which of them a high score points to, with "
                "--pos-label. The wrong one turns the curves upside down."
            )
        positive = 1 if pos_label is None else _label(pos_label)
        if positive not in common:
            raise UserError(f"{where} holds {found}, and not --pos-label {pos_label!r}.")
        names = [written[label] for label in sorted(common, key=lambda label: label == positive)]
        return [label == positive for label in labels], names if isinstance(positive, str) else None

    def _bad(self, column: str, case: int, problem: str) -> UserError:
        where = f"Row {self.rows[case]} of {self.path}"
        cell = self.columns[column][case][:60]
        return UserError(f"{where} has {cell!r} in column {column!r}, {problem}")


def read(path: Path, wanted: Sequence[str]) -> ScoresFile:
    """The `wanted` columns, with no empty cell. Empty rows and repeated titles are passed over."""
    if path.stat().st_size > MOST_BYTES:
        raise UserError(f"{path} is over {MOST_BYTES // 10**6} MB. Use rocedu.report in Python.")
    data = path.read_bytes()
    if spreadsheet.is_workbook(data):
        raise UserError(f"{path} is a workbook or an archive. Save its sheet as CSV.")
    text = normalize("NFC", decode(data))
    separator, header, titles = _find_titles(text, wanted)
    places = {name: _place(name, titles, path) for name in wanted}
    found = ScoresFile(path, separator, [], {name: [] for name in wanted})
    for number, row in islice(_rows(text, separator, path), header + 1, None):
        if not any(row) or row == titles:
            continue
        if any(row[len(titles) :]):
            raise UserError(
                f"Row {number} of {path} has more values than there are titles. A value that "
                f"holds {separator!r} needs quotes around it."
            )
        found.rows.append(number)
        for name, place in places.items():
            if place >= len(row) or not row[place]:
                raise UserError(
                    f"Row {number} of {path} has nothing in column {name!r}. "
                    "Fill it in, or delete the row."
                )
            found.columns[name].append(row[place])
    if not found.rows:
        raise UserError(f"{path} has no rows below its titles.")
    return found


def _rows(text: str, separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        for number, row in enumerate(spreadsheet.split(text, separator), 1):
            yield number, row
    except csv.Error as error:
        message = f"Row {number + 1} of {path} cannot be read ({error}). Check its quotes."
        raise UserError(message) from error


def _find_titles(text: str, wanted: Sequence[str]) -> spreadsheet.Header:
    """The first row with most of the `wanted` titles."""

    def fit(header: spreadsheet.Header) -> tuple[int, int]:
        titles = [_folded(cell) for cell in header.titles if cell]
        words = sum(not title[0].isdigit() for title in titles if title)
        return sum(_folded(name) in titles for name in wanted), words

    return max(
        spreadsheet.headers(text[:1_000_000]), key=fit, default=spreadsheet.Header(",", 0, [])
    )


def _place(name: str, titles: list[str], path: Path) -> int:
    """The column with that title: letter for letter, or else in another case."""
    places = [i for i, title in enumerate(titles) if title == name]
    places = places or [i for i, title in enumerate(titles) if _folded(title) == _folded(name)]
    if len(places) > 1:
        raise UserError(f"{path} has {len(places)} columns called {name!r}. Rename all but one.")
    if not places:
        found = ", ".join(repr(title[:60]) for title in titles if title) or "none"
        raise UserError(f"{path} has no column {name!r}. Its columns are: {found}.")
    return places[0]


def _folded(text: str) -> str:
    return " ".join(normalize("NFKC", text).replace("_", " ").casefold().split())


def _label(text: str) -> float | str:
    """What a label means: 1, 1.0 and TRUE are all the number 1."""
    for mark in ".,":
        if (value := _number(text, mark)) is not None:
            return value
    return _TRUTH.get(_folded(text), _folded(text))


def _read_numbers(cells: list[str], mark: str) -> Iterator[float]:
    """The cells' values under that decimal mark, as far as they have any."""
    for text in cells:
        if (value := _number(text, mark)) is None:
            return
        yield value


def _number(text: str, mark: str) -> float | None:
    digits = normalize("NFKC", text).replace("\N{MINUS SIGN}", "-").removesuffix("%").strip()
    if not _NUMBER[mark].fullmatch(digits):
        return None
    digits = digits.replace(" ", "").replace("," if mark == "." else ".", "").replace(mark, ".")
    # As a Decimal, so that 8.3% is exactly the float that 0.083 is.
    value = float(Decimal(digits) / 100) if text.endswith("%") else float(digits)
    return value if math.isfinite(value) else None
