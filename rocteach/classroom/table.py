"""A CSV file that goes back as it came, byte for byte, but for the cells that are changed."""

import csv
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass

from bs4 import UnicodeDammit

SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Table:
    rows: list[list[str]]
    separator: str
    records: list[str]  # each row as written, with its quotes and its line end
    encoding: str
    signature: bytes  # the byte order mark, if any

    @classmethod
    def read(cls, data: bytes, separator: str) -> "Table":
        """Raises csv.Error where a quote is never closed."""
        decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
        lines = list(io.StringIO(decoded.unicode_markup, newline=""))
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        rows, records, start = [], [], 0
        for row in reader:
            rows.append([cell.strip() for cell in row])
            records.append("".join(lines[start : reader.line_num]))
            start = reader.line_num
        signature = data[: len(data) - len(decoded.markup)]
        return cls(rows, separator, records, decoded.original_encoding or "utf-8", signature)

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return cells[column] if column is not None and column < len(cells) else ""

    def with_column(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file with `values`, by row number, in one column."""
        records = [
            self._with_cell(record, column, values[row]) if row in values else record
            for row, record in enumerate(self.records)
        ]
        return self.signature + "".join(records).encode(self.encoding, "replace")

    def _with_cell(self, record: str, column: int, value: str) -> str:
        body = record.rstrip("\r\n")
        separator = re.escape(self.separator)
        cells = re.findall(f'( *"(?:[^"]|"")*"|[^{separator}]*){separator}', body + self.separator)
        cells += [""] * (column + 1 - len(cells))
        quoted = self.separator in value or cells[column] == '""'
        cells[column] = f'"{value}"' if quoted else value
        return self.separator.join(cells) + record[len(body) :]
