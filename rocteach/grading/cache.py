"""Each file's automatic grades, worked out once and kept in .rocteach/cache/.

So a second run grades only what has changed, and a run that was killed goes on where it stopped.
"""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from rocteach.course import storage
from rocteach.course.folder import Course
from rocteach.course.grades import Grade
from rocteach.course.master import Master
from rocteach.course.notes import Note, note
from rocteach.grading.autograder import Autograder
from rocteach.handins.downloads import Submissions

# Shows progress over some items, given their number and what is being done.
Track = Callable[[Iterable[Any], int | None, str], Iterable[Any]]


def untracked(items: Iterable[Any], total: int | None, doing: str) -> Iterable[Any]:
    return items


class GradingJob(NamedTuple):
    """A kept file, and the edition to grade it as."""

    content: str
    assignment: str


@dataclass(frozen=True)
class Autograded:
    """What the automatic tests gave one file."""

    stamp: str  # See `Autograder.stamp`.
    in_students_python: bool
    grades: list[Grade]  # Empty if grading failed.
    doubts: list[Note] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)  # See `Autograder.lacking`.

    @property
    def points(self) -> float:
        return sum(grade.auto_score or 0 for grade in self.grades)


class GradeCache:
    def __init__(self, course: Course, autograder: Autograder, submissions: Submissions) -> None:
        self._course, self._autograder, self._submissions = course, autograder, submissions
        self._folder = course.root / ".rocteach" / "cache"
        self.fresh: set[GradingJob] = set()  # Those that were run, and not found here.

    def grade(
        self, jobs: Collection[GradingJob], track: Track = untracked
    ) -> dict[GradingJob, Autograded]:
        """The automatic grades for each job. A failure is not kept, so it is tried again."""
        masters = {job.assignment: self._course.master(job.assignment) for job in jobs}
        stamps = {name: self._autograder.stamp(master) for name, master in masters.items()}
        found = {}
        for job in jobs:
            if kept := self._standing(job, masters[job.assignment], stamps[job.assignment]):
                found[job] = kept
        due = {self._submissions[job.content]: job for job in jobs if job not in found}
        outcomes = self._autograder.grade([(masters[j.assignment], s) for s, j in due.items()])
        for submission, outcome in track(outcomes, len(due), "Grading") if due else ():
            job = due[submission]
            self.fresh.add(job)
            if isinstance(outcome, Note):
                found[job] = Autograded("", False, [], [note("failed", reason=outcome)])
            else:
                master, stamp = masters[job.assignment], stamps[job.assignment]
                lacking = self._autograder.lacking(submission) if master.needs_running else []
                found[job] = Autograded(stamp, self._as_students(master), outcome, [], lacking)
                storage.write(self._path(job), msgspec.json.encode(found[job]))
        return found

    def discard_unless(self, is_kept: Callable[[str], bool]) -> None:
        for path in self._folder.glob("*/*"):
            if not is_kept(path.stem):
                storage.remove(path)

    def _standing(self, job: GradingJob, master: Master, stamp: str) -> Autograded | None:
        """The kept grades, unless running the file again would give better-founded ones."""
        with suppress(FileNotFoundError, msgspec.DecodeError):
            kept = msgspec.json.decode(self._path(job).read_bytes(), type=Autograded)
            if kept.lacking and self._lacks_less(job, master, kept):
                return None
            if kept.stamp == stamp and (kept.in_students_python or not self._as_students(master)):
                return kept
            if kept.in_students_python and not self._as_students(master):
                return replace(kept, grades=_rescaled(kept, master), doubts=[note("not_regraded")])
        return None

    def _lacks_less(self, job: GradingJob, master: Master, kept: Autograded) -> bool:
        """Whether a package that could not be installed last time is there now."""
        lacking = self._autograder.lacking(self._submissions[job.content])
        return self._as_students(master) and lacking != kept.lacking

    def _as_students(self, master: Master) -> bool:
        """Whether a mark made now is the one that the student's own Python would give."""
        return not master.needs_running or self._autograder.students_python

    def _path(self, job: GradingJob) -> Path:
        return self._folder / job.assignment / f"{job.content}.json"


def _rescaled(kept: Autograded, master: Master) -> list[Grade]:
    """The same shares of the points that the master gives now."""
    before, grades = {grade.grade_id: grade for grade in kept.grades}, []
    for grade_id, points in master.points.items():
        grade = before.get(grade_id) or Grade(grade_id, points, None)
        score = grade.auto_score and grade.auto_score / grade.max_score * points
        grades.append(replace(grade, max_score=points, auto_score=score))
    return grades
