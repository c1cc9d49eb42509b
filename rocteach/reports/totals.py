"""marks/totals.csv: one row for each person, over all the lessons that have been graded."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from rocteach.course import storage
from rocteach.course.folder import Course
from rocteach.course.people import Person
from rocteach.errors import UserError
from rocteach.grading.results import ClassResults, Result, Status
from rocteach.handins import joining
from rocteach.handins.roster import Roster
from rocteach.questions.bank import QUIZ, RESIT, SITTINGS
from rocteach.reports.escaping import write_csv

_MOST_NAMED = 3


@dataclass(frozen=True)
class Total:
    """One person's row."""

    person: Person
    name: str
    results: dict[str, Result]  # By lesson.
    scores: dict[str, float | None]  # Points, for every lesson.
    total: float | None  # A percentage.
    reasons: dict[str, str]  # Why a lesson gives no final mark.
    zeroed: list[str]  # The missing lessons that count as 0.
    look_alikes: list[Person]  # Those who may be the same person.

    @property
    def student(self) -> str:
        return self.person.label

    @property
    def reason(self) -> str:
        reasons = [f"{lesson}: {why}" for lesson, why in self.reasons.items()]
        if self.look_alikes:
            others = _some([person.label for person in self.look_alikes])
            reasons.insert(0, f"may be the same person as {others}")
        return "; ".join(reasons)


@dataclass(frozen=True)
class Totals:
    lessons: dict[str, ClassResults]
    weights: dict[str, float]  # Of the lessons that count. The resit counts in the quiz's place.
    rows: list[Total]
    look_alikes: list[tuple[Person, Person]]


def add_up(
    lessons: dict[str, ClassResults],
    roster: Roster,
    weights: dict[str, float],
    missing_as_zero: bool = False,
) -> Totals:
    """Each person's scores and weighted percentage."""
    people: dict[Person, dict[str, Result]] = defaultdict(dict)
    for lesson, results in lessons.items():
        for result in results.results:
            if not result.student.is_placeholder:
                people[result.student.person][lesson] = result
    counted = {
        person: {lesson for lesson in own if _counts_as(lesson) in weights}
        for person, own in people.items()
    }
    pairs = joining.look_alikes(
        roster, {person: names for person, names in counted.items() if names}
    )
    alike = defaultdict(list)
    for one, other in pairs:
        alike[one].append(other)
        alike[other].append(one)
    unclaimed = {name: [r.student.label for r in own.unclaimed] for name, own in lessons.items()}
    rows = [
        _total(person, own, alike[person], lessons, unclaimed, weights, missing_as_zero)
        for person, own in people.items()
    ]
    rows.sort(key=lambda row: (row.student.casefold(), row.student))
    return Totals(lessons, weights, rows, pairs)


def write_totals(course: Course, totals: Totals) -> Path:
    path = course.root / "marks" / "totals.csv"
    rows = ([r.student, r.name, *r.scores.values(), r.total, r.reason] for r in totals.rows)
    write_csv(path, [["student", "name", *totals.lessons, "total", "reason"], *rows])
    storage.remove(path.with_name("totals-outdated.csv"))
    return path


def set_totals_aside(course: Course) -> bool:
    """Rename totals.csv, which no longer agrees with the marks. False if there is none."""
    path = course.root / "marks" / "totals.csv"
    if not path.exists():
        return False
    storage.write(path.with_name("totals-outdated.csv"), path.read_bytes())
    storage.remove(path)
    return True


def weights_of(
    course: Course, graded: list[str], settings: Mapping[str, float], given: Mapping[str, float]
) -> dict[str, float]:
    """The weight of each lesson that counts: as `given`, or as in the settings, or else 1."""
    if not graded:
        raise UserError(f"No lesson has been graded in {course.root} yet, so there is no total.")
    lessons = list(dict.fromkeys(map(_counts_as, graded)))
    weights: dict[str, float] = {}
    for name, weight in given.items():
        lesson = course.masters[name].lesson if name in course.masters else name
        if lesson == RESIT:
            raise UserError(
                f"--weight {name}: the better sitting counts, with the {QUIZ}'s weight."
            )
        if lesson not in lessons:
            raise UserError(
                f"--weight {name}: no such lesson has been graded. "
                f"Choose from: {', '.join(lessons)}."
            )
        if not 0 <= weight < math.inf:
            raise UserError(f"--weight {name}: a weight must be a number, 0 or more.")
        if weights.setdefault(lesson, weight) != weight:
            raise UserError(f"--weight {name}: {lesson} has been given two different weights.")
    every = {lesson: weights.get(lesson, settings.get(lesson, 1)) for lesson in lessons}
    if not any(every.values()):
        raise UserError("Every lesson has the weight 0, so there is no total.")
    return {lesson: weight for lesson, weight in every.items() if weight}


def _counts_as(lesson: str) -> str:
    return QUIZ if lesson in SITTINGS else lesson


def _total(
    person: Person,
    own: dict[str, Result],
    look_alikes: list[Person],
    lessons: dict[str, ClassResults],
    unclaimed: dict[str, list[str]],
    weights: dict[str, float],
    missing_as_zero: bool,
) -> Total:
    scores = {name: own[name].score if name in own else None for name in lessons}
    reasons: dict[str, str] = {}
    zeroed, earned = [], 0.0
    for lesson, weight in weights.items():
        sittings = [name for name in lessons if _counts_as(name) == lesson]
        found = {name: _unsettled(own.get(name), unclaimed[name]) for name in sittings}
        sat = [own[name] for name, why in found.items() if not why]
        reasons |= {name: why for name, why in found.items() if why and why != Status.MISSING}
        if sat:
            earned += weight * max((result.score or 0) / result.max_score for result in sat)
        elif found[sittings[0]] == Status.MISSING and reasons.keys().isdisjoint(sittings):
            if missing_as_zero and not look_alikes:
                zeroed.append(sittings[0])
            else:
                reasons[sittings[0]] = Status.MISSING
    total = None if reasons or look_alikes else round(100 * earned / sum(weights.values()), 2)
    names = (result.student.name for lesson, result in own.items() if not lessons[lesson].blind)
    scores |= dict.fromkeys(zeroed, 0.0)
    return Total(
        person, next(filter(None, names), ""), own, scores, total, reasons, zeroed, look_alikes
    )


def _unsettled(result: Result | None, unclaimed: list[str]) -> str:
    """Why a person's result in one lesson gives no final mark. Empty if it does."""
    if not result or result.status == Status.MISSING:
        if result and any(row.submitted for row in result.student.listed):
            return f"{Status.MISSING}, but the sheet says that work was submitted"
        if unclaimed:
            return f"{Status.MISSING}, but may own the unsettled work of {_some(unclaimed)}"
        return Status.MISSING
    if result.status != Status.GRADED:
        return result.status
    if not result.max_score:
        return "is worth no points, so give it the weight 0"
    return "pending" if result.pending else ""


def _some(labels: list[str]) -> str:
    more = f" or {len(labels) - _MOST_NAMED} more" if len(labels) > _MOST_NAMED else ""
    return " or ".join(labels[:_MOST_NAMED]) + more
