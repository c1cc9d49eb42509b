"""A course that stays open: it runs what the commands run, and keeps what has been read.

The course's lock is held only during a run. Between runs the commands and formgrader may change
anything, so what is kept here is dropped as soon as their files have changed.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rocteach.commands.grade import Options, graded, take_in
from rocteach.commands.outputs import OutputOptions, feedback_zip
from rocteach.commands.term import save_totals, term_totals
from rocteach.course.folder import CONFIG, Course
from rocteach.course.grades import Grade
from rocteach.course.people import Join
from rocteach.course.record import LessonRecord, Record, Store
from rocteach.course.settings import SETTINGS
from rocteach.desk.worker import Worker
from rocteach.grading.autograder import Autograder
from rocteach.grading.cache import GradingJob
from rocteach.grading.grader import LessonGrader
from rocteach.grading.manual import Overruling
from rocteach.grading.marks_file import MarksFile
from rocteach.grading.migration import open_store
from rocteach.grading.results import ClassResults
from rocteach.handins.classes import Class
from rocteach.handins.downloads import Submissions
from rocteach.reports.totals import Totals

Stamp = list[tuple[Path, int, int]]


@dataclass(frozen=True)
class Standing:
    """A lesson as its last run left it."""

    results: ClassResults
    lesson: LessonRecord
    places: dict[str, Path]  # Of the outputs, as `write_outputs` names them.
    rivals: dict[str, list[Grade]]  # The automatic grades of files in dispute, by their codes.


@dataclass(frozen=True)
class Decision:
    """What one run brings into a lesson."""

    handins: Path | None = None
    options: Options = Options()
    marks: Sequence[MarksFile] = ()
    overrulings: Sequence[Overruling] = ()
    # Given the lesson as it stands, this may refuse the decision by raising `UserError`.
    check: Callable[[Standing], None] | None = None
    take_back: Callable[[LessonRecord], None] | None = None  # Removes an earlier decision.


class OpenCourse:
    def __init__(self, directory: Path, worker: Worker) -> None:
        self._directory, self._worker = directory, worker
        self._standings: dict[str, Standing] = {}
        self._totals: dict[bool, Totals] = {}  # By whether a missing lesson counts as 0.
        self._pages: dict[str, dict[Path, object]] = defaultdict(dict)  # See `OutputOptions.pages`.
        self._edited: set[str] = set()  # Lessons whose files in marks/ may lack formgrader's edits.
        self._record: Stamp = []
        self._gradebook: Stamp = []
        self._read_course()

    def standing(self, lesson: str) -> Standing:
        """How the lesson stands. It is graded again only if something may have changed."""
        with self._locked() as store:
            return self._standing(store, lesson)

    def decide(self, lesson: str, decision: Decision) -> Standing:
        """Bring in a download or a decision. The uploads are written when they are asked for."""
        with self._locked() as store:
            if decision.check:
                decision.check(self._standing(store, lesson))
            # The lessons share one roster, so that a decision in one can show in another.
            self._forget_results()
            return self._run(store, lesson, decision, for_upload=False)

    def uploads(self, lesson: str) -> Standing:
        """Grade the lesson as the command does, which writes the sheet and the feedback zip."""
        with self._locked() as store:
            return self._run(store, lesson, Decision(), for_upload=True)

    def preview(self, lesson: str, decision: Decision) -> Class:
        """The class as it would be with this download and sheet. Nothing is changed."""
        with self._locked() as store, Autograder(self.course) as autograder:
            try:
                grader = self._grader(store, lesson, autograder)
                return take_in(grader, decision.handins, decision.options)[0]
            finally:
                Store(self.course.root).discard_unused()

    def totals(self, missing_as_zero: bool) -> tuple[Totals, list[Join]]:
        """Everyone's total, and what the instructor has said of rows that look alike."""
        with self._locked() as store:
            if missing_as_zero not in self._totals:
                self._totals[missing_as_zero] = self._add_up(store, missing_as_zero)
            return self._totals[missing_as_zero], store.record.joins

    def totals_file(self, missing_as_zero: bool) -> Path:
        with self._locked() as store:
            return save_totals(self.course, store, self._add_up(store, missing_as_zero))

    def lessons_with_hand_ins(self) -> dict[str, bool]:
        """For each of them, whether formgrader may have changed it since its last run."""
        with self._locked() as store:
            lessons = store.record.lessons.items()
            return {name: name in self._edited for name, lesson in lessons if lesson.files}

    def _read_course(self) -> None:
        self.course = Course.open(self._directory)
        self._definition = self._stamp_of_definition()
        self.submissions = Submissions(self.course, Store(self.course.root, Record()))

    def _stamp_of_definition(self) -> Stamp:
        root = self.course.root
        masters = self.course.folder("source").glob("*/*.ipynb")
        own = [*root.glob("exercises/*.py"), *root.glob("data/*/*")]
        return _stamp([root / CONFIG, root / SETTINGS, *masters, *own])

    def _forget_results(self) -> None:
        self._standings.clear()
        self._totals.clear()

    @contextmanager
    def _locked(self) -> Iterator[Store]:
        self._worker.say("Waiting for another command to finish")
        with open_store(self.course) as store:
            self._worker.say("Reading the course")
            if self._stamp_of_definition() != self._definition:
                self._read_course()
                self._forget_results()
            files = store.path, self.course.root / "gradebook.db"
            record, gradebook = (_stamp([path]) for path in files)
            is_elsewhere = "db_url" in self.course.config.CourseDirectory  # No stamp can tell.
            if (record, gradebook) != (self._record, self._gradebook) or is_elsewhere:
                self._forget_results()
            if record != self._record:
                self._pages.clear()
            # Each run saves the record last, so a newer gradebook was written by something else.
            if gradebook != self._gradebook and _time(gradebook) > _time(record):
                self._edited = set(store.record.lessons)
            yield store
            self._record, self._gradebook = (_stamp([path]) for path in files)

    def _standing(self, store: Store, lesson: str) -> Standing:
        if lesson in self._standings:
            return self._standings[lesson]
        # Uploads that lie in marks/ are kept up to date, since looking should remove nothing.
        return self._run(store, lesson, Decision(), feedback_zip(self.course, lesson).exists())

    def _grader(self, store: Store, lesson: str, autograder: Autograder) -> LessonGrader:
        edition, track = self.course.edition_of(lesson), self._worker.track
        return LessonGrader(self.course, edition, store, autograder, track, self.submissions)

    def _run(self, store: Store, lesson: str, decision: Decision, for_upload: bool) -> Standing:
        self._standings.pop(lesson, None)
        outputs = OutputOptions(for_upload, self._pages[lesson])
        with Autograder(self.course) as autograder:
            grader = self._grader(store, lesson, autograder)
            if decision.take_back:
                decision.take_back(grader.lesson)
            what = decision.handins, decision.options, decision.marks, decision.overrulings
            with graded(grader, *what, outputs) as (results, places):
                standing = Standing(results, grader.lesson, places, _rivals(grader, results))
        self._standings[lesson] = standing
        self._edited.discard(lesson)
        return standing

    def _add_up(self, store: Store, missing_as_zero: bool) -> Totals:
        track = self._worker.track
        return term_totals(self.course, store, {}, missing_as_zero, track, self.submissions)


def _rivals(grader: LessonGrader, results: ClassResults) -> dict[str, list[Grade]]:
    """Grading has kept these, so nothing is run."""
    scored = {code for r in results.results if r.student.rivals for code in r.rival_scores}
    jobs = {f.code: GradingJob(f.content, f.assignment) for f in results.files if f.code in scored}
    autograded = grader.cache.grade(set(jobs.values()))
    return {code: autograded[job].grades for code, job in jobs.items()}


def _stamp(paths: Iterable[Path]) -> Stamp:
    """Something that changes when one of these files is written, added or removed."""
    found = ((path, path.stat()) for path in sorted(paths) if path.exists())
    return [(path, about.st_mtime_ns, about.st_size) for path, about in found]


def _time(stamp: Stamp) -> int:
    return max((written for _, written, _ in stamp), default=0)
