"""The class report: what needs the instructor, and one page to start the next lecture from."""

import os
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from rocedu import predictions
from rocteach.grading.results import ClassResults, Result, Status
from rocteach.reports.columns import columns
from rocteach.reports.copying import find_copying
from rocteach.reports.pages import render
from rocteach.reports.wording import Wording, option

BANDS = 10


@dataclass(frozen=True)
class PassRate:
    """How many hand-ins earned all, some or none of a cell's points."""

    name: str
    full: int
    part: int
    none: int


def class_report(wording: Wording) -> bytes:
    return render("report.html", **standing_values(wording), **lecture_values(wording.results))


def standing_values(wording: Wording) -> dict[str, Any]:
    """What report_parts.html needs for the parts on each student and file."""
    return {
        "results": wording.results,
        "wording": wording,
        "Status": Status,
        "option": option,
        "command": f"rocteach grade {wording.results.master.lesson}",
        "feedback": partial(_feedback_link, wording.results),
        "desk": None,  # On the desk: what gives its links, which take the place of commands.
    }


def lecture_values(results: ClassResults) -> dict[str, Any]:
    """What it needs as well for the part on how the class did."""
    scored = [result for result in results.results if result.grades]
    return {
        "median": statistics.median(result.score or 0 for result in scored) if scored else None,
        "bands": _bands(scored),
        "rates": _pass_rates(results),
        "ticks": _ticks(results),
        "mistakes": _mistakes(results),
        "predictions": _predictions(results),
        "copying": find_copying(results),
    }


def _feedback_link(results: ClassResults, result: Result) -> str:
    """The address of the student's feedback, relative to marks/. Empty if there is none."""
    student = result.student
    if not result.grades or result.is_contested or (results.blind and student.key != student.label):
        return ""
    page = results.course.path("feedback", student.key, result.master.assignment)
    return quote(Path(os.path.relpath(page, results.course.root / "marks")).as_posix())


def _bands(scored: list[Result]) -> list[int]:
    """How many students are in each tenth of the marks. The last includes full marks."""
    shares = ((result.score or 0) / result.max_score for result in scored if result.max_score)
    counts = Counter(min(int(round(share * BANDS, 6)), BANDS - 1) for share in shares)
    return [counts[band] for band in range(BANDS)]


def _pass_rates(results: ClassResults) -> list[PassRate]:
    """One for each cell that has a mark. A cell worth nothing is passed by being right."""
    rates, works = [], results.works
    for column in columns(results):
        grades = [work.grades[column.grade_id] for work in works if column.grade_id in work.grades]
        shares = [
            grade.score / grade.max_score if grade.max_score else float(grade.status == "right")
            for grade in grades
            if grade.score is not None
        ]
        full, none = sum(share >= 1 for share in shares), sum(share <= 0 for share in shares)
        # Before marking has begun, only the blank answers have a mark.
        if shares and (len(shares) == len(grades) or any(grade.by_hand for grade in grades)):
            rates.append(PassRate(column.name, full, len(shares) - full - none, none))
    return rates


def _ticks(results: ClassResults) -> list[tuple[str, int, int]]:
    """Each point of the guides, with how many answers made it and how many were marked by it."""
    found = defaultdict(list)
    # The first answer gives the words, so those in the instructor's own edition come first.
    for work in sorted(results.works, key=lambda work: work.master is not results.master):
        for grade in work.grades.values():
            for position, tick in enumerate(grade.ticks):
                found[grade.grade_id, len(grade.ticks), position].append(tick)
    return [(same[0].text, sum(tick.given for tick in same), len(same)) for same in found.values()]


def _mistakes(results: ClassResults) -> list[tuple[str, int, list[str]]]:
    """Each mistake's name, the number of hand-ins that show it, and the cells where they do."""
    names = {column.grade_id: column.name for column in columns(results)}
    teams, places = defaultdict(set), defaultdict(set)
    for work in results.works:
        for grade in work.grades.values():
            for mistake in grade.mistakes:
                teams[mistake].add(work.student.file_code)
                places[mistake].add(names[grade.grade_id])
    commonest = sorted(teams, key=lambda mistake: (-len(teams[mistake]), mistake))
    return [(name, len(teams[name]), sorted(places[name])) for name in commonest]


def _predictions(results: ClassResults) -> list[dict[str, Any]]:
    chosen = [work.submission.predictions for work in results.works if work.submission]
    return [
        {**question, "counts": Counter(choices.get(key) for choices in chosen)}
        for key, question in predictions.questions(results.master.language).items()
        if question["lesson"] == results.master.lesson
    ]
