"""How a lesson stands after a run: all that the reports tell."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum

from rocteach.course.files import File
from rocteach.course.folder import Course
from rocteach.course.grades import Grade, ManualGrade
from rocteach.course.master import Master
from rocteach.course.names import digest
from rocteach.course.notes import Note
from rocteach.course.record import Ruling
from rocteach.course.students import Student
from rocteach.handins.submission import Submission

# The doubts that say that a student's file may be another student's.
CONTESTED = {
    *("ambiguous_id", "anothers_id", "names_differ", "namesake", "nobodys_id", "moved"),
    *("claimed_twice", "two_teams", "large_team", "many_senders", "not_the_group", "outsider"),
    *("partner_elsewhere", "partner_unlisted", "resent", "given_file_gone", "default_group"),
}
# With those, the doubts that say that somebody who seems to have sent nothing may have work.
UNCLAIMED = CONTESTED | {"no_id", "unlisted", "partner_hidden", "partner_unknown", "order_unknown"}


class Status(StrEnum):
    GRADED = "graded"
    REVIEW = "review"
    UNREADABLE = "unreadable"
    MISSING = "missing"


@dataclass
class Result:
    """One student's row of the marks file."""

    student: Student
    master: Master  # The edition that the student worked in.
    status: Status
    submission: Submission | None = None
    grades: dict[str, Grade] = field(default_factory=dict)  # By grade id. Empty without a score.
    manual: dict[str, ManualGrade] = field(default_factory=dict)  # Those that count, by grade id.
    history: set[str] = field(default_factory=set)  # Codes of files that all its students have had.
    penalty: float = 0  # Points taken off for late work.
    nbgraders_penalty: float = 0  # One that nbgrader set, before it was held to the earned score.
    doubts: list[Note] = field(default_factory=list)  # Why it is up for review.
    accepted: list[Note] = field(default_factory=list)  # Doubts that the instructor has settled.
    notes: list[Note] = field(default_factory=list)
    rival_scores: dict[str, float] = field(default_factory=dict)  # Automatic points, by file code.

    @property
    def max_score(self) -> float:
        return sum(self.master.points.values())

    @property
    def earned(self) -> float:
        return round(sum(grade.score or 0 for grade in self.grades.values()), 6)

    @property
    def score(self) -> float | None:
        """The mark less any penalty, with an unmarked answer as 0. None if there is no mark."""
        if not self.grades and self.status != Status.GRADED:
            return None
        return round(max(self.earned - self.penalty, 0), 6)

    @property
    def is_contested(self) -> bool:
        """Whether the file may be another student's."""
        return _has_code(self.doubts, CONTESTED)

    @property
    def pending(self) -> int:
        """How many answers wait to be marked by hand."""
        return sum(grade.score is None for grade in self.grades.values())


@dataclass(frozen=True)
class ChangedMark:
    """A mark that differs from the one that the last run reported. None is no mark."""

    label: str
    name: str  # Empty if it is unknown or hidden.
    before: float | None
    after: float | None

    @property
    def who(self) -> str:
        return self.label if self.name in self.label else f"{self.name} ({self.label})"


@dataclass
class ClassResults:
    course: Course
    master: Master  # The edition that the instructor named.
    results: list[Result]  # In the order of their labels.
    files: list[File]  # Every file of every download.
    blind: bool = False  # Whether the platform hides who is who, so that no typed id may be shown.
    rulings: dict[str, Ruling] = field(default_factory=dict)  # By the file's code.
    marked_now: set[str] = field(default_factory=set)  # Codes of files marked from a marks file.
    graded: int = 0  # How many students were graded in this run. The others' work was unchanged.
    changes: list[ChangedMark] = field(default_factory=list)
    take_back: dict[str, float] = field(default_factory=dict)  # Marks given for upload, by label.
    notes: list[Note] = field(default_factory=list)  # About the run, such as the sheet's filling.
    warnings: list[Note] = field(default_factory=list)

    def having(self, status: Status) -> list[Result]:
        return [result for result in self.results if result.status == status]

    @property
    def teams(self) -> dict[str, list[Result]]:
        """The results that have a score, by their file's code. Partners share one."""
        teams = defaultdict(list)
        for result in self.results:
            if result.grades:
                teams[result.student.file_code].append(result)
        return dict(teams)

    @property
    def works(self) -> list[Result]:
        """One result for each piece of work that has a score: a pair counts once."""
        return [team[-1] for team in self.teams.values()]

    @property
    def pending(self) -> int:
        return sum(result.pending for result in self.works)

    @property
    def unclaimed(self) -> list[Result]:
        """The hand-ins that may be the work of somebody who seems to have sent none."""
        reviews = [r for r in self.having(Status.REVIEW) if _has_code(r.doubts, UNCLAIMED)]
        # A pair's notebook that does not open cannot say who the partner is.
        unreadable = [
            result
            for result in self.having(Status.UNREADABLE)
            if self.master.in_teams or _has_code(result.notes, UNCLAIMED)
        ]
        return reviews + unreadable

    @property
    def digest(self) -> str:
        """Changes with anything of this lesson that the totals show."""
        rows = [
            (r.student.key, r.status.value, r.score, r.max_score, r.pending) for r in self.results
        ]
        return digest(rows)[:16]


def _has_code(notes: list[Note], codes: set[str]) -> bool:
    return any(note.code in codes for note in notes)
