"""What the desk's pages and actions are given, and what they answer with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from rocteach.course.files import File
from rocteach.errors import UserError
from rocteach.grading.marks_file import handle
from rocteach.grading.results import Result


@dataclass(frozen=True)
class Form:
    """A request's fields, from its address or its form."""

    fields: Mapping[str, Sequence[str]]
    body: bytes = b""

    def __getitem__(self, name: str) -> str:
        """The field's last value, or nothing."""
        return self.every(name)[-1] if self.every(name) else ""

    def every(self, name: str) -> list[str]:
        return [text for text in self.fields.get(name, ()) if text.strip()]

    def number(self, name: str) -> float | None:
        """The field's number, with a decimal point or comma. None if it is empty."""
        if not (text := self[name].strip()):
            return None
        try:
            if isfinite(value := float(text.replace(",", "."))):
                return value
        except ValueError:
            pass
        raise UserError(f"“{text[:50]}” is not a number. Nothing was changed.")


@dataclass(frozen=True)
class Page:
    template: str
    values: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Html:
    """A whole page that `reports` has made."""

    data: bytes


@dataclass(frozen=True)
class Download:
    name: str
    data: bytes

    @classmethod
    def of(cls, path: Path) -> "Download":
        return cls(path.name, path.read_bytes())


@dataclass(frozen=True)
class Notice:
    """What an action did, or why it did not. It is shown once, at the top of the next page."""

    text: str
    is_error: bool = False
    undo: str = ""  # The address of an action that takes it back.


@dataclass(frozen=True)
class GoTo:
    address: str
    notice: Notice | None = None


Reply = Page | Html | Download | GoTo | dict[str, Any]  # The last is sent as JSON.


def link(name: str, /, **fields: object) -> str:
    """The address of a page or an action, from any of the desk's pages."""
    query = urlencode({key: value for key, value in fields.items() if value not in ("", None)})
    return f"{name}?{query}" if query else name


@dataclass(frozen=True)
class Links:
    """The addresses within one lesson. They name nobody, since marking may be blind."""

    lesson: str

    def to(self, name: str, /, **fields: object) -> str:
        return link(name, lesson=self.lesson, **fields)

    def hand_in(self, result: Result) -> str:
        return self.to("hand-in", student=handle(result))

    def file(self, file: File) -> str:
        return self.to("file", code=file.code)
