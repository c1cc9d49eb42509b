"""Splitting a CSV file into cells, however a spreadsheet program has saved it."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 20


class Header(NamedTuple):
    """A row that may hold the columns' titles."""

    separator: str
    row: int  # Counted from 0.
    titles: list[str]


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def split(text: str, separator: str) -> Iterator[list[str]]:
    """Each row's cells, without the spaces around them. Raises `csv.Error` for a stray quote."""
    # A worksheet carries whatever students typed into the platform, pasted pictures included.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = io.StringIO(text, newline="")
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
        yield [cell.strip() for cell in row]


def headers(text: str) -> Iterator[Header]:
    """The first rows that are not empty, under each separator in turn."""
    for separator in _SEPARATORS:
        filled = (
            Header(separator, *row) for row in enumerate(split(text, separator)) if any(row[1])
        )
        with suppress(csv.Error):
            yield from islice(filled, _ROWS_ABOVE_HEADER)
