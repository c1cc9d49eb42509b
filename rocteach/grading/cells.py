"""From the bytes of a hand-in to its cells. Outputs and tags are never read."""

import json
import re
from dataclasses import dataclass
from typing import Any

MAX_BYTES = 50 * 2**20
MAX_CELLS = 5000
MAX_CODE = 2 * 2**20
MAX_PROSE = 100_000  # Characters of one text cell that are read.

_ARCHIVE = re.compile(r'^_archive = "[\w+/=]*"$', re.M | re.A)
_PICTURE = re.compile(r"data:image/[\w+]+;base64,[\w+/=]*", re.A)
_SIGNATURES = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip archive or an office document",
    b"<": "a web page",
    b"\x89PNG": "a picture",
    b"\xff\xd8": "a picture",
}


class Unreadable(Exception):
    """The file is not a notebook that can be graded. The text gives the cause."""


@dataclass(frozen=True)
class Cell:
    is_code: bool
    source: str
    grade_id: str
    id: str


def read_cells(data: bytes) -> tuple[list[Cell], dict[str, Any]]:
    """The cells, and what the notebook's metadata says of its lesson and language."""
    if len(data) > MAX_BYTES:
        raise Unreadable(f"the file is larger than the limit of {MAX_BYTES >> 20} MB")
    try:
        notebook = json.loads(data, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(_why_not_json(data)) from error
    raw = _inside(notebook, "cells")
    if not isinstance(raw, list):
        raise Unreadable("the file is JSON, but not a notebook of format 4: it has no cells")
    if len(raw) > MAX_CELLS:
        raise Unreadable(f"the notebook has more than the limit of {MAX_CELLS:,} cells")
    cells = [_cell(cell) for cell in raw]
    if sum(len(cell.source) for cell in cells if cell.is_code) > MAX_CODE:
        raise Unreadable(f"the cells hold more than the limit of {MAX_CODE >> 20} MB of code")
    about = _inside(notebook, "metadata", "rocedu")
    return cells, about if isinstance(about, dict) else {}


def _why_not_json(data: bytes) -> str:
    start = data.lstrip(b"\xef\xbb\xbf \t\r\n")
    if not start:
        return "the file is empty"
    if start.startswith(b"{"):
        return "the notebook's JSON is cut off or damaged"
    kinds = (kind for signature, kind in _SIGNATURES.items() if start.startswith(signature))
    return f"the file is {next(kinds, 'a script or other text, with no JSON')}, not a notebook"


def _cell(raw: Any) -> Cell:
    source = _inside(raw, "source") or ""
    if isinstance(source, list):
        source = "".join(map(str, source))
    # Half of a surrogate pair is valid JSON, but cannot be written to any file.
    text = _ARCHIVE.sub("", str(source).encode(errors="replace").decode())
    is_code = _inside(raw, "cell_type") == "code"
    if not is_code:
        text = _PICTURE.sub("a picture: see the file in submitted/", text)[:MAX_PROSE]
    return Cell(
        is_code=is_code,
        source=text.replace("\r\n", "\n").replace("\r", "\n"),
        grade_id=str(_inside(raw, "metadata", "nbgrader", "grade_id") or ""),
        id=str(_inside(raw, "id") or _inside(raw, "metadata", "id") or ""),
    )


def _inside(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
