"""An instructor's table of cases for the project, from a CSV file as a spreadsheet saved it."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

from rocteach.building.data import MOST_DATA
from rocteach.course import spreadsheet
from rocteach.course.text import decode
from rocteach.errors import UserError

# With these limits, each of the project's cells runs in seconds on Colab.
MOST_ROWS = 20_000
MOST_CATEGORIES = 50  # in one column of text
MOST_FEATURES = 500  # where each category counts as one
FEWEST_PER_CLASS = 50  # so that the test set, a quarter of the rows, has a dozen

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "?", "-"}
_UNIT = re.compile(r"R\$|[$€£%\s]")
# A number, by its decimal mark. The other mark may stand between thousands.
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?=[.,]?\d)([1-9]\d{{0,2}}([{other}]\d{{3}})+|\d*)([{mark}]\d*)?([eE][+-]?\d\d?)?"
    )
    for mark, other in (".,", ",.")
}

Column = dict[int, str]  # The cells below a title, by the number of their row in the file.


def clean_cases(path: Path, label: str, positive: str) -> bytes:
    """The file as plain CSV in UTF-8. Its last column is `label`, with 1 for `positive`, or 0.

    Raises a UserError with the reason if students could not do the project on it.
    """
    try:
        columns, separator = _columns(_text(path), label)
        labels = _labels(columns.pop(label), label, positive)
        table = {**_features(columns, separator), label: labels}
    except ValueError as error:
        raise UserError(f"{path} cannot be the project's data: {error}") from None
    text = io.StringIO()
    rows = zip(*table.values(), strict=True)
    csv.writer(text, lineterminator="\n").writerows([list(table), *rows])
    return text.getvalue().encode()


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MOST_DATA:
            raise ValueError(f"it is over {MOST_DATA // 10**6} MB. Keep a random part of its rows.")
        text = decode(path.read_bytes())
    except OSError as error:
        raise ValueError(f"it cannot be opened ({error.strerror}).") from None
    if "\0" in text:
        raise ValueError("it is not a text file. In your spreadsheet program, save it as CSV.")
    return text


def _columns(text: str, label: str) -> tuple[dict[str, Column], str]:
    """The columns that hold anything, by title, and the separator between them."""
    rows, header, separator = _rows(text, label)
    body = {n: row for n, row in rows.items() if n > header and row != rows[header]}
    if len(body) > MOST_ROWS:
        raise ValueError(f"it has over {MOST_ROWS:,} rows. Keep a random part of them.")
    width = max(map(len, [rows[header], *body.values()]))
    if width > MOST_FEATURES + 1:
        raise ValueError(f"it has over {MOST_FEATURES} features. Remove some columns.")
    columns: dict[str, Column] = {}
    for place in range(width):
        title = _cell(rows[header], place)
        title = label if title.casefold() == label.casefold() else title
        column = {n: _cell(row, place) for n, row in body.items()}
        if title != label:
            column = {n: "" if cell.casefold() in _MISSING else cell for n, cell in column.items()}
        filled = [n for n, cell in column.items() if cell]
        if filled and not title:
            raise ValueError(
                f"column {place + 1} has no title, and holds {column[filled[0]]!r} in row "
                f"{filled[0]}. Give it a title, or remove it if it only numbers the rows."
            )
        if title in columns:
            raise ValueError(f"two columns have the title {title!r}. Rename one.")
        if filled or title == label:
            columns[title] = column
    return columns, separator


def _cell(row: list[str], place: int) -> str:
    return row[place] if place < len(row) else ""


def _rows(text: str, label: str) -> tuple[dict[int, list[str]], int, str]:
    """The rows that are not empty, by number; the number of the titles' row; the separator."""
    widest_first = sorted(spreadsheet.headers(text), key=lambda top: -sum(map(bool, top.titles)))
    for separator, header, titles in widest_first:
        if label.casefold() in (" ".join(title.split()).casefold() for title in titles):
            try:
                split = list(enumerate(spreadsheet.split(text, separator), 1))
            except csv.Error as error:
                raise ValueError(f"it cannot be read ({error}). Check its quotes.") from None
            rows = {n: [" ".join(cell.split()) for cell in row] for n, row in split if any(row)}
            return rows, header + 1, separator
    found = ", ".join(widest_first[0].titles) if widest_first else "none"
    raise ValueError(f"it has no column {label!r}. Its titles seem to be: {found:.300}.")


def _labels(column: Column, label: str, positive: str) -> list[str]:
    def folded(value: str) -> str:
        return re.sub(r"[.,]0+$", "", value.casefold())

    for n, cell in column.items():
        if not cell:
            raise ValueError(
                f"row {n} has no value under {label!r}. Fill it in, or remove the row."
            )
    counts = Counter(map(folded, column.values()))
    found = ", ".join(f"{value!r} ({n:,})" for value, n in counts.most_common(6)) or "nothing"
    if len(counts) != 2 or folded(positive) not in counts:
        raise ValueError(
            f"the column {label!r} must hold {positive!r} and one other value. It holds: {found}."
        )
    if min(counts.values()) < FEWEST_PER_CLASS:
        raise ValueError(f"each class needs at least {FEWEST_PER_CLASS} rows. It has: {found}.")
    return ["1" if folded(cell) == folded(positive) else "0" for cell in column.values()]


def _features(columns: dict[str, Column], separator: str) -> dict[str, list[str]]:
    if not columns:
        raise ValueError("it has no column beside the label.")
    numeric = {title: column for title, column in columns.items() if _is_numeric(title, column)}
    mark = _decimal_mark(numeric, separator)
    features, count = {}, 0
    for title, column in columns.items():
        if title in numeric:
            features[title] = [_number(cell, mark) or "" for cell in column.values()]
            count += 1
        else:
            features[title] = _categories(title, column)
            count += len(set(features[title]))
    if count > MOST_FEATURES:
        raise ValueError(
            f"it has over {MOST_FEATURES} features, counting each category as one. "
            "Remove some columns."
        )
    return features


def _number(cell: str, mark: str) -> str | None:
    """The number as Python writes it, or None if the cell is no number with this decimal mark."""
    text = _UNIT.sub("", cell).replace("\N{MINUS SIGN}", "-")
    if not _NUMBER[mark].fullmatch(text):
        return None
    thousands = "," if mark == "." else "."
    return repr(float(text.replace(thousands, "").replace(mark, "."))).removesuffix(".0")


def _is_numeric(title: str, column: Column) -> bool:
    """Whether it holds numbers. One text among them would make each number a category."""
    filled = {n: cell for n, cell in column.items() if cell}
    texts = [n for n, cell in filled.items() if not (_number(cell, ".") or _number(cell, ","))]
    if 0 < len(texts) < len(filled) / 2:
        raise ValueError(
            f"the column {title!r} holds numbers, but row {texts[0]} has {filled[texts[0]]!r}. "
            "Write a number there, or leave the cell empty."
        )
    return not texts


def _decimal_mark(columns: dict[str, Column], separator: str) -> str:
    """The mark that reads every number of the file."""
    against: dict[str, str] = {}  # For a mark, the first cell that it cannot read.
    either = ""  # The first cell that each mark reads as another number.
    for title, column in columns.items():
        for n, cell in column.items():
            if "." in cell or "," in cell:
                place = f"{cell!r} in row {n} under {title!r}"
                unable = [mark for mark in ".," if not _number(cell, mark)]
                if unable:
                    against.setdefault(unable[0], place)
                elif separator != "," or "," in cell:
                    either = either or place
    if len(against) == 2:
        raise ValueError(f"it has both {against['.']} and {against[',']}. Use one decimal mark.")
    if either and not against:
        raise ValueError(
            f"{either} may have a decimal mark or a thousands separator. Save the numbers without "
            "thousands separators, or with four decimal places."
        )
    return "," if "." in against else "."


def _categories(title: str, column: Column) -> list[str]:
    """The cells, each spelt as it first is, since Yes and yes are one category."""
    spellings: dict[str, str] = {}
    cells = [spellings.setdefault(cell.casefold(), cell) for cell in column.values()]
    if len(spellings) > MOST_CATEGORIES:
        raise ValueError(
            f"the column {title!r} has over {MOST_CATEGORIES} different texts, as names, ids and "
            "dates do. Remove it, or turn it into numbers or a few categories."
        )
    return cells
