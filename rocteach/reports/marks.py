"""A lesson's files in marks/: the marks, the list of files and the class report."""

from collections.abc import Iterator
from pathlib import Path

from rocteach.course import storage
from rocteach.grading.results import ClassResults, Result
from rocteach.reports.class_report import class_report
from rocteach.reports.columns import Column, columns
from rocteach.reports.escaping import write_csv
from rocteach.reports.wording import Wording

_FIRST = ["student", "status", "score", "max_score", "pending"]
_MIDDLE = ["notes", "name", "penalty"]


def write_marks(results: ClassResults) -> dict[str, Path]:
    """Write the three files, and return their paths under the names that the terminal uses."""
    folder, lesson = results.course.root / "marks", results.master.lesson
    places = {
        "Class report": folder / f"{lesson}-report.html",
        "Marks": folder / f"{lesson}.csv",
        "Files": folder / f"{lesson}-files.csv",
    }
    wording = Wording(results)
    write_csv(places["Files"], _file_rows(wording))
    storage.write(places["Class report"], class_report(wording))
    # Last, so that a new marks file means that the others are new too.
    write_csv(places["Marks"], _mark_rows(wording))
    return places


def _mark_rows(wording: Wording) -> Iterator[list[str | float | None]]:
    cells = columns(wording.results)
    exercises = [column for column in cells if column.is_exercise]
    others = [column for column in cells if not column.is_exercise]
    first = [*_FIRST, *(column.name for column in exercises), *_MIDDLE]
    # An instructor may call a cell "score", and a reader would take that column for the mark.
    yield [*first, *(f"{c.name} (cell)" if c.name in first else c.name for c in others)]
    for result in wording.results.results:
        yield [
            result.student.label,
            result.status,
            result.score,
            result.max_score,
            result.pending,
            *(_points(result, column) for column in exercises),
            "; ".join(dict.fromkeys([*wording.doubts(result), *wording.notes(result)])),
            wording.name(result),
            result.penalty if result.grades else None,
            *(_points(result, column) for column in others),
        ]


def _points(result: Result, column: Column) -> float | None:
    grade = result.grades.get(column.grade_id)
    return grade.score if grade else None


def _file_rows(wording: Wording) -> Iterator[list[str]]:
    yield ["file", "code", "outcome", "students", "reason"]
    for outcome in wording.files:
        yield [
            outcome.name,
            outcome.file.code if outcome.file.handed_in else "",
            "graded" if outcome.graded else "not graded",
            "; ".join(outcome.students),
            outcome.reason,
        ]
