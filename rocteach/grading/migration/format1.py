"""The three stores of format 1, read as a record of format 2."""

import json
from pathlib import Path
from typing import Any

from nbgrader.api import MissingEntry

from rocteach.course.files import Kind, Sender
from rocteach.course.folder import Course
from rocteach.course.notes import note
from rocteach.course.record import Store
from rocteach.course.students import Acceptance
from rocteach.errors import UserError
from rocteach.grading.migration.format2 import (
    OldDecision,
    OldEnrolment,
    OldFile,
    OldLesson,
    OldRecord,
    OldSnapshot,
    marks_file,
)
from rocteach.lessons import lessons

STORES = ("classes", "answers", "withdrawn")
_UNKNOWN_CODE = "code from before format 2"  # No answer has this digest.


def read_format1(course: Course, store: Store) -> OldRecord:
    """The record. The files that it names are copied to the store."""
    record, places = OldRecord(), {name: place for place, name in enumerate(lessons())}
    paths = store.folder.glob("classes/*/class.json")
    for path in sorted(paths, key=lambda path: places.get(path.parent.name, len(places))):
        for kept in path.parent.glob("files/*"):
            store.keep(kept.read_bytes())
        record.lessons[path.parent.name] = _lesson(course, path)
    for path in sorted(store.folder.glob("answers/*/*.json")):
        if path.parent.name in course.masters:
            _add_answers(course, record, path)
    return record


def _lesson(course: Course, path: Path) -> OldLesson:
    stored = _load(path)
    files = [_file(fields) for fields in stored["papers"]]
    lesson = OldLesson(stored["run"], files, stored["sheet"], stored["column"])
    rows = marks_file(course, path.parent.name)
    by_code = {file.code: file for file in files}
    for student in map(_load, sorted(path.parent.glob("students/*.json"))):
        entry = OldEnrolment(
            student["key"], student["label"], student["key"], student["identities"]
        )
        entry.keeps_key = entry.ever_graded = True
        entry.uploads = stored["filled"].get(entry.identities[0], [])
        lesson.entries.append(entry)
        if not (student["edition"] and (file := by_code.get(student["code"]))):
            continue
        entry.shown = OldSnapshot(entry.key, student["edition"], file.content, {}, {}, file.code)
        entry.decisions = _agreed(student["shared"] or {})
        # Format 1 kept these doubts only as sentences, and forgot the code that had been marked.
        for doubt in student["doubts"]:
            if doubt.endswith("the code changed after it was marked by hand"):
                entry.shown.answers[doubt.partition(":")[0]] = _UNKNOWN_CODE
                entry.shown.content = ""
        row = rows.get(entry.label, {})
        entry.reported = float(row["score"]) if row.get("score") else None
        if row.get("status") == "graded":
            entry.uploaded = entry.uploads[-1] if entry.uploads else entry.reported
        if row.get("status", "graded") == "graded" and (student["accepted"] or not file.attempted):
            entry.acceptance = Acceptance(file.content, None)
    return lesson


def _file(fields: dict[str, Any]) -> OldFile:
    fields = {name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()}
    del fields["predictions"]
    fields["assignment"], fields["kind"] = fields.pop("edition"), Kind(fields["kind"])
    fields["sender"] = fields["sender"] and Sender(**fields["sender"])
    fields["problem"] = note("as_worded", text=fields["problem"]) if fields["problem"] else None
    return OldFile(**fields)


def _agreed(shared: dict[str, Any]) -> list[OldDecision]:
    """What partners last agreed on, so that a change made since to one of them is seen as such."""
    decisions = []
    for cell in sorted({name.rpartition(".")[0] for name in shared}):
        score = shared.get(f"{cell}.manual_score"), shared.get(f"{cell}.extra_credit")
        values: list[Any] = [score, shared.get(f"{cell}.manual_comment", "")]
        decisions += [OldDecision(cell, v) for v in values if v not in ("", (None, None))]
    return decisions


def _add_answers(course: Course, record: OldRecord, path: Path) -> None:
    """Tie a student's marks to their answers, and take in the marks that were put aside."""
    master, key, cells = course.masters[path.parent.name], path.stem, _load(path)["cells"]
    entries = record.lessons.setdefault(master.lesson, OldLesson()).entries
    entry = next((entry for entry in entries if entry.key == key), None)
    if not entry:
        entries.append(entry := OldEnrolment(key, ever_graded=True))
    with course.gradebook() as gradebook:
        try:
            grades = gradebook.find_submission_notebook(*[master.assignment] * 2, key).grades
        except MissingEntry:
            grades = []
        # The points as they were at the last run, since the master may have changed.
        points = {grade.name: grade.max_score for grade in grades}
        given = {grade.name: (grade.manual_score, grade.extra_credit) for grade in grades}
    answers = {name: cells[name].get("answer", "") for name in master.written if name in cells}
    aside = [
        OldDecision(name, (score[0], score[1]), "", answer, points.get(name, master.points[name]))
        for name in answers
        for answer, score in cells[name].get("aside", {}).items()
    ]
    if grades and not entry.shown:
        entry.shown = OldSnapshot(key, master.assignment, "", {}, {})
    if entry.shown and entry.shown.assignment == master.assignment:
        entry.shown.answers |= answers
        entry.shown.points = points
        for decision in entry.decisions:
            if not decision.answer:
                decision.content = entry.shown.content
                decision.answer = entry.shown.answers.get(decision.cell, "")
                decision.out_of = points.get(decision.cell, 0)
    else:  # Marks for work in the other edition, which the student has since replaced.
        marked = (name for name in answers if given.get(name, (None, None)) != (None, None))
        aside += [
            OldDecision(name, given[name], "", answers[name], points[name]) for name in marked
        ]
    entry.decisions[:0] = aside


def _load(path: Path) -> dict[str, Any]:
    try:
        stored: dict[str, Any] = json.loads(path.read_bytes())
    except ValueError as error:
        raise UserError(f"{path} is damaged ({error}). Restore it from a backup.") from error
    if stored["format"] > 1:
        raise UserError(f"{path} was written by a newer version of rocteach. Upgrade to use it.")
    return stored
