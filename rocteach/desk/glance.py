"""Each lesson's counts, and the one next thing to do in it.

The counts are read from the marks file, so that the term's page opens without reading a notebook.
"""

import csv
import hashlib
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rocteach.commands.outputs import feedback_zip
from rocteach.course import storage
from rocteach.course.folder import Course
from rocteach.course.master import Master
from rocteach.course.offered import offered_lessons
from rocteach.course.text import decode
from rocteach.desk.open_course import OpenCourse
from rocteach.desk.replies import Links
from rocteach.errors import UserError
from rocteach.grading.results import Status


@dataclass(frozen=True)
class Step:
    words: str
    address: str
    is_due: bool = True  # False once nothing is left to do.


@dataclass(frozen=True)
class Glance:
    master: Master
    handouts: list[Master]  # The editions that have a release.
    counts: dict[str, int]  # Of students: by status, and "unmarked".
    step: Step | None  # None until hand-ins have come.


def at_a_glance(opened: OpenCourse) -> list[Glance]:
    """Every lesson of the course, in the order in which they are taught."""
    begun = opened.lessons_with_hand_ins()
    for lesson in (name for name, is_edited in begun.items() if is_edited):
        with suppress(UserError):  # The lesson's own page says what is wrong.
            opened.standing(lesson)
    course, glances = opened.course, []
    for lesson in lessons_of(course):
        master = course.master(course.edition_of(lesson))
        editions = map(course.master, course.editions(master.assignment))
        handouts = [one for one in editions if course.path("release", ".", one.assignment).exists()]
        step = next_step(course, lesson) if lesson in begun else None
        glances.append(Glance(master, handouts, _counts(course, lesson), step))
    return glances


def lessons_of(course: Course) -> list[str]:
    present = dict.fromkeys(master.lesson for master in course.masters.values())
    return [lesson for lesson in dict.fromkeys([*offered_lessons(), *present]) if lesson in present]


def next_step(course: Course, lesson: str) -> Step:
    counts, links = _counts(course, lesson), Links(lesson)
    if not counts:
        return Step("Finish grading", links.to("lesson"))
    if reviews := counts[Status.REVIEW]:
        return Step(f"Settle {reviews} review{'s' if reviews > 1 else ''}", links.to("hand-in"))
    if counts["unmarked"]:
        return Step("Mark the answers", links.to("marking"))
    if not _were_taken(course, lesson):
        return Step("Upload", links.to("upload"))
    return Step("Done", links.to("lesson"), is_due=False)


def note_taken(course: Course, lesson: str, upload: Path) -> None:
    """Remember that the instructor has downloaded this file of marks/, as the marks stand."""
    storage.write(_receipt(course, upload), _marks_digest(course, lesson))


def _were_taken(course: Course, lesson: str) -> bool:
    zipped = feedback_zip(course, lesson)
    receipts = (
        _receipt(course, path) for path in [zipped, *zipped.parent.glob(f"{lesson}-sheet.csv")]
    )
    marks = _marks_digest(course, lesson)
    return zipped.exists() and all(one.exists() and one.read_bytes() == marks for one in receipts)


def _receipt(course: Course, upload: Path) -> Path:
    return course.root / ".rocteach" / "desk" / "taken" / upload.name


def _marks_file(course: Course, lesson: str) -> Path:
    return course.root / "marks" / f"{lesson}.csv"


def _marks_digest(course: Course, lesson: str) -> bytes:
    return hashlib.sha256(_marks_file(course, lesson).read_bytes()).digest()


def _counts(course: Course, lesson: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    path = _marks_file(course, lesson)
    for row in csv.DictReader(decode(path.read_bytes()).splitlines() if path.exists() else ()):
        if row.get("status") in tuple(Status):
            counts[row["status"]] += 1
            counts["unmarked"] += row["pending"] != "0"
    return counts
