"""What the instructor is told about each student and each file. The reports all use these words."""

import csv
import io
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rocteach.course.files import File, Kind
from rocteach.course.notes import Note, note
from rocteach.grading.results import ClassResults, Result
from rocteach.handins.matching import why_not_graded
from rocteach.reports.escaping import one_line
from rocteach.reports.sentences import SENTENCES, say

HIDDEN = "(hidden)"
_CLOSING_OPTION = re.compile(r": --give \S+$|, from `rocteach mark \S+`$")


@dataclass(frozen=True)
class FileOutcome:
    """What became of one file."""

    file: File
    name: str
    graded: bool
    students: list[str]
    reason: str


@dataclass(frozen=True)
class Candidate:
    """One of the files that could count for a student, and the option that would make it so."""

    name: str
    score: float | None  # Its automatic points.
    option: str


@dataclass(frozen=True)
class Wording:
    """Under blind marking it hides typed ids, names and file names wherever a note quotes them."""

    results: ClassResults
    for_terminal: bool = True  # If not, a sentence leaves out the option that it ends with.

    def say(self, told: Note) -> str:
        text = say(self._hide(told) if self.results.blind else told)
        return text if self.for_terminal else _CLOSING_OPTION.sub("", text)

    def clauses(self, notes: Iterable[Note]) -> list[str]:
        return list(dict.fromkeys(map(self.say, notes)))

    def sentences(self, notes: Iterable[Note]) -> list[str]:
        """Each with a full stop, and with a capital unless it opens with a value, such as an id."""
        found = []
        for told in notes:
            text = self.say(told)
            text = text if SENTENCES[told.code].startswith("{") else text[0].upper() + text[1:]
            found.append(text if text.endswith((".", "?")) else f"{text}.")
        return list(dict.fromkeys(found))

    def name(self, result: Result) -> str:
        return "" if self.results.blind else result.student.name

    def who(self, result: Result) -> str:
        """The student's label, and their name unless it is part of that."""
        name, label = self.name(result), result.student.label
        return label if name in label else f"{name} ({label})"

    def doubts(self, result: Result) -> list[str]:
        return self.clauses(result.doubts)

    def notes(self, result: Result) -> list[str]:
        notes = list(result.notes)
        if result.accepted:
            notes.append(note("accepted_doubts", doubts="; ".join(map(say, result.accepted))))
        if result.penalty:
            notes.append(note("penalty_taken", points=float(result.penalty)))
        return self.clauses(notes)

    def candidates(self, result: Result) -> list[Candidate]:
        """The files between which a review must choose. Empty if there is only one."""
        student = result.student
        if not (student.rivals and result.doubts):
            return []
        return [
            Candidate(
                self.file_name(file) if self.results.blind else str(file),
                result.rival_scores.get(file.code),
                option("--give", ruling(file.code, self.owners(file, result))),
            )
            for file in student.candidates
        ]

    @cached_property
    def files(self) -> list[FileOutcome]:
        """What became of every file, in the order of their paths."""
        graded, sent = defaultdict(list), defaultdict(list)
        for result in self.results.results:
            graded[result.student.file].append(result)
            for file in dict.fromkeys([*result.student.sent, *result.student.rivals]):
                sent[file].append(result)
        last_download = max((file.last_run for file in self.results.files), default=0)
        return [
            self._outcome(file, graded[file], sent[file])
            for file in sorted(self.results.files, key=lambda file: file.path)
            if file.kind != Kind.FOLDER
            if not file.replaced_in or file.last_run == last_download or graded[file] or sent[file]
        ]

    @property
    def strays(self) -> list[FileOutcome]:
        """The files that gave no mark and show in nobody's notes."""
        unsettled = (one for one in self.files if one.file.code not in self.results.rulings)
        unsettled = (one for one in unsettled if not one.file.replaced_in)
        return [one for one in unsettled if not one.students and one.file.kind != Kind.LITTER]

    def _outcome(self, file: File, graded: list[Result], sent: list[Result]) -> FileOutcome:
        scored = any(result.grades for result in graded)
        if graded:
            reason = "" if scored else "; ".join(self.doubts(graded[0]) or self.notes(graded[0]))
        else:
            counts = sent[0].student.file if sent else None
            reason = self.say(why_not_graded(file, counts, self.results.rulings.get(file.code)))
        labels = [result.student.label for result in graded or sent]
        return FileOutcome(file, self.file_name(file), scored, labels, reason)

    def file_name(self, file: File) -> str:
        return f"file {file.code}" if self.results.blind else file.name

    def owners(self, file: File, result: Result) -> list[str]:
        """Whom to give a file to, so that a partner does not lose it."""
        if not result.master.in_teams:
            return [result.student.label]
        students = (other.student for other in self.results.results)
        return [one.label for one in students if file in one.candidates]

    def _hide(self, value: Any) -> Any:
        if isinstance(value, Note):
            return Note(value.code, {name: self._hide(v) for name, v in value.values.items()})
        if isinstance(value, list | tuple):
            return [self._hide(item) for item in value]
        return self._telling.sub(HIDDEN, value) if isinstance(value, str) else value

    @cached_property
    def _telling(self) -> re.Pattern[str]:
        """Matches whatever could tell who a student is."""
        texts = {text for file in self.results.files for text in (*file.ids, file.path[-1])}
        for student in (result.student for result in self.results.results):
            texts |= {student.name, student.key} - {student.label}
        longest_first = sorted(filter(None, map(str.strip, texts)), key=len, reverse=True)
        choices = "|".join(map(re.escape, longest_first)) or "(?!)"
        return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)


def ruling(code: str, labels: list[str]) -> str:
    """The value of `--give` that gives a file to these students."""
    csv.writer(line := io.StringIO(), lineterminator="").writerow(labels)
    return f"{code}={line.getvalue()}"


def option(flag: str, value: str) -> str:
    """A command's option, with its value quoted."""
    return f"{flag}{'=' if value.startswith('-') else ' '}{quoted(value)}"


def quoted(value: str) -> str:
    """An argument, quoted so that a POSIX shell passes it on as it is."""
    text = one_line(value)
    if shlex.quote(text) != text and re.fullmatch(r"[\w ,.=@'()-]+", text):
        return f'"{text}"'  # Windows understands these quotes too.
    return shlex.quote(text)
