"""What one lesson's runs of `rocteach grade` remember, in .rocteach/classes/LESSON/."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from rocteach.classroom import storage
from rocteach.classroom.download import Kind
from rocteach.classroom.names import folder_name
from rocteach.classroom.papers import Paper, Sender
from rocteach.classroom.roster import Student
from rocteach.errors import UserError
from rocteach.grading.master import FORMAT, require_format


@dataclass
class Record:
    """A student who has been in the gradebook. Saved alone, as soon as it changes."""

    key: str
    label: str
    identities: list[str]
    edition: str = ""  # empty once the mark is withdrawn
    code: str = ""  # of the file that is graded
    team: str = ""
    graded: str = ""  # a digest of the notebook and master that the gradebook's marks came from
    page: str = ""  # and of the marks that the feedback page shows
    mistakes: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    error: str = ""
    shared: dict[str, Any] | None = None  # the hand marks when partners last agreed
    accepted: str = ""  # a digest of the doubts that the instructor has set aside


class Ledger:
    def __init__(self, course: Path, lesson: str) -> None:
        self._folder = course / ".rocteach" / "classes" / lesson
        path = self._folder / "class.json"
        stored = _load(path) if path.exists() else {}
        self.run: int = stored.get("run", 0) + 1
        self.papers = [_paper(fields) for fields in stored.get("papers", [])]
        self.sheet: str | None = stored.get("sheet")  # the digest under which it is kept
        self.column: str | None = stored.get("column")
        # Every mark ever put in a filled sheet, by student: only these are ours to erase.
        self.filled: dict[str, list[float]] = stored.get("filled", {})
        records = (Record(**_load(path)) for path in self._folder.glob("students/*.json"))
        self.records = {record.key: record for record in records}

    def save(self) -> None:
        stored = {name: getattr(self, name) for name in ("run", "sheet", "column", "filled")}
        _dump(self._folder / "class.json", {**stored, "papers": list(map(asdict, self.papers))})
        in_use = {self.sheet, *(paper.content for paper in self.papers)}
        for path in self._folder.glob("files/*"):
            if path.name not in in_use:
                path.unlink()

    def save_record(self, record: Record) -> None:
        _dump(self._folder / "students" / f"{record.key}.json", asdict(record))

    def keep(self, data: bytes) -> str:
        """Store a file, so that a later run can do without this download."""
        content = hashlib.sha256(data).hexdigest()
        path = self._folder / "files" / content
        if not path.exists():
            storage.write(path, data)
        return content

    def kept(self, content: str) -> bytes:
        return (self._folder / "files" / content).read_bytes()

    def recognise(self, students: Sequence[Student]) -> None:
        """Give each student a key: the earlier one if there is one, as hand marks hang on it."""
        free = dict(sorted(self.records.items(), key=lambda item: not item[1].edition))
        known: dict[str, list[str]] = {}
        for record in free.values():
            for identity in record.identities:
                known.setdefault(identity, []).append(record.key)
        for depth in (1, None):  # everyone's surest identity, before anyone's others
            for student in (student for student in students if not student.key):
                keys = (key for name in student.identities[:depth] for key in known.get(name, []))
                if key := next((key for key in keys if key in free), None):
                    student.key, label = key, free.pop(key).label
                    if not any(sender.platform == "folder" for sender in student.senders):
                        student.label = label
        taken = {key.casefold() for key in self.records}
        for student in (student for student in students if not student.key):
            student.key = folder_name(student.label, taken)
            taken.add(student.key.casefold())
        labels = [student.label for student in students]
        for student in students:
            if labels.count(student.label) > 1:
                student.label = student.key


def _paper(fields: dict[str, Any]) -> Paper:
    fields |= {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
    fields["kind"] = Kind(fields["kind"])
    fields["sender"] = fields["sender"] and Sender(**fields["sender"])
    return Paper(**fields)


def _load(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
    except ValueError as error:
        raise UserError(f"{path} is damaged ({error}). Delete it, and grade again.") from error
    require_format(stored, path)
    del stored["format"]
    return stored


def _dump(path: Path, stored: dict[str, Any]) -> None:
    storage.write(path, json.dumps({"format": FORMAT, **stored}).encode())
