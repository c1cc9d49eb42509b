"""The automatic grades of many hand-ins, worked out on several cores."""

import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from queue import LifoQueue

import rocedu
import rocteach
from rocedu.data import DATASETS
from rocedu.i18n import using
from rocteach.course.folder import Course
from rocteach.course.grades import Grade
from rocteach.course.master import Master, Test
from rocteach.course.names import digest
from rocteach.course.notes import Note, note
from rocteach.course.outline import blocks
from rocteach.course.seed import course_seed
from rocteach.errors import UserError
from rocteach.grading.doubts import Circumstances
from rocteach.grading.quiz import grade_quiz
from rocteach.grading.scoring import Scorer
from rocteach.grading.trials import Trials
from rocteach.handins.submission import Submission
from rocteach.running import environment
from rocteach.running.consent import consent_file, require_consent
from rocteach.running.environment import Python
from rocteach.running.limits import Limits
from rocteach.running.notebook import NotebookRun
from rocteach.running.packages import Packages
from rocteach.running.probe import fault_of
from rocteach.running.processes import Launcher
from rocteach.running.sandbox import Sandbox, sandboxes
from rocteach.running.steps import Step, lesson_imports, steps_of

_MOST_WORKERS = 4  # Each holds the lesson's libraries, and one process judges for them all.

Outcome = list[Grade] | Note


class Autograder:
    """Nothing is installed or started until a hand-in has to run.

    `trusted` is for hand-ins of our own making, which need no consent where there is no sandbox.
    """

    def __init__(self, course: Course, limits: Limits = Limits(), trusted: bool = False) -> None:  # noqa: B008
        self._course, self._limits, self._trusted = course, limits, trusted
        self._named = os.environ.get("ROCTEACH_PYTHON") or course.config.Rocteach.get("python")
        self._launchers: list[Launcher] = []
        self._idle: LifoQueue[Launcher] = LifoQueue()
        self._workers = min(_cores(), _MOST_WORKERS)
        self._pool = ThreadPoolExecutor(self._workers)
        self._faults: dict[tuple[Master, Test], str] = {}
        self.warnings: list[Note] = []
        self.sandbox: Sandbox | None = None  # Until `prepare` has chosen one.

    def __enter__(self) -> "Autograder":
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        for launcher in self._launchers:
            launcher.retire()
        self._pool.shutdown()
        for launcher in self._launchers:
            launcher.close()

    @property
    def students_python(self) -> bool:
        """Whether hand-ins run in the students' environment, and not in the present one."""
        return self._python[1]

    def stamp(self, master: Master) -> str:
        """Changes with the master, the seed, the setting, or any code that decides a mark."""
        named = str(self._named or "") if master.needs_running else ""
        return digest(master.digest, self._seed, named, _code())

    def grade(
        self, jobs: Iterable[tuple[Master, Submission]]
    ) -> Iterator[tuple[Submission, Outcome]]:
        """Each hand-in as it is finished, with a grade for every graded cell or why it has none.

        Raises `UserError` as `prepare` does, before any of them has run.
        """
        jobs = list(jobs)
        if to_run := [master for master, _ in jobs if master.needs_running]:
            self.prepare(to_run[0], len(to_run))
        running: dict[Future[Outcome], Submission] = {}

        def finish_down_to(most: int) -> Iterator[tuple[Submission, Outcome]]:
            while len(running) > most:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()

        for master, submission in jobs:
            running[self._pool.submit(self._outcome, master, submission)] = submission
            yield from finish_down_to(4 * self._workers)
        yield from finish_down_to(0)
        for name, why in self._packages.failures.items() if to_run else ():
            if (warning := note("not_installed", name=name, error=why)) not in self.warnings:
                self.warnings.append(warning)

    def prepare(self, master: Master, hand_ins: int = 1) -> None:
        """Find a sandbox that passes its probe. With none and no consent, raises `UserError`."""
        if self.sandbox or not master.needs_running:
            return
        _ = self._seed, self._packages  # Made before any thread asks for them.
        root, python = self._course.root, self._python[0]
        probe, faults = partial(fault_of, imports=lesson_imports(master)), []
        for sandbox in sandboxes(self._course, python):
            self._launchers = [Launcher(sandbox, self._limits) for _ in range(self._workers)]
            # One probe would do. This way, all that are needed start at the same time.
            if not (fault := max(self._pool.map(probe, self._launchers[:hand_ins]))):
                break
            faults.append(f"{sandbox.name}: {fault}")
            for launcher in self._launchers:
                launcher.close()
        else:
            sandbox, cause = (
                Sandbox(self._course, python),
                "; ".join(faults) or "this system has none",
            )
            if not self._trusted:
                require_consent(root, cause)
                self.warnings.append(note("no_sandbox", error=cause, file=str(consent_file(root))))
            self._launchers = [Launcher(sandbox, self._limits) for _ in range(self._workers)]
        if not sandbox.fork:
            self.warnings.append(note("no_fork"))
        for launcher in reversed(self._launchers):
            self._idle.put(launcher)
        self.sandbox = sandbox

    def lacking(self, submission: Submission) -> list[str]:
        """The packages of Colab's that a hand-in imports, and that cannot be installed now."""
        wanted = self._packages.wanted_by(cell.source for cell in submission.cells if cell.is_code)
        return [name for name in wanted if not self._packages.folder(name)]

    @cached_property
    def _packages(self) -> Packages:
        return Packages(self._python[0])

    @cached_property
    def _seed(self) -> int:
        return course_seed(self._course.root)

    @cached_property
    def _python(self) -> tuple[Python, bool]:
        if self._named:
            return environment.named_python(str(self._named), self._course.root), True
        try:
            return environment.colab_python(), True
        except environment.NotMade as error:
            self.warnings.append(note("no_students_python", error=str(error)))
            return environment.describe(sys.executable), False

    def _outcome(self, master: Master, submission: Submission) -> Outcome:
        try:
            with using(submission.language):
                grades = grade_quiz(master, submission) if master.is_quiz else []
                grades += self._run_tests(master, submission) if master.needs_running else []
        except UserError:
            raise
        except Exception as error:
            return note("grader_fault", error=f"{type(error).__name__}: {error}"[:300])
        for grade_id in master.written:
            text = submission.written.get(grade_id, "")
            grades.append(Grade(grade_id, master.points[grade_id], None if text else 0.0, text))
        found = {grade.grade_id: grade for grade in grades}
        return [found.get(id_) or Grade(id_, points, None) for id_, points in master.points.items()]

    def _run_tests(self, master: Master, submission: Submission) -> list[Grade]:
        edition = self._course.masters.get(submission.assignment, master)
        steps = steps_of(submission.cells, master, edition)
        launcher = self._idle.get()
        try:
            run, trials = self._run(launcher, master, steps)
            python, is_students = self._python
            how = Circumstances(master, submission, run.failures, python.version, is_students)
            fault = partial(self._fault_of_master, launcher, master)
            scorer = Scorer(how, trials, self._seed, run.out_of_time, fault)
            first, *rest = (scorer.grade(test) for test in master.tests if not test.question)
        finally:
            self._idle.put(launcher)
        return [replace(first, notes=(*_on_cells(steps, run), *first.notes)), *rest]

    def _run(
        self, launcher: Launcher, master: Master, steps: list[Step]
    ) -> tuple[NotebookRun, Trials]:
        """Without the lesson's figures, unless the student's code turns out to use them."""
        wanted = self._packages.wanted_by(step.source for step in steps)
        packages = [folder for name in wanted if (folder := self._packages.folder(name))]
        for sketch in (True, False):
            trials = Trials(master, self._seed)
            run = NotebookRun(launcher, master, steps, packages, trials, sketch)
            run.run()
            if not run.used_sketch:
                break
        return run, trials

    def _fault_of_master(self, launcher: Launcher, master: Master, test: Test) -> str:
        """A test may need what isolation denies it, such as a file or the student's globals."""
        if (master, test) not in self._faults:
            due = {other.index: (other,) for other in master.tests}
            steps = [
                Step("" if at in due else cell.source, own=False, tests=due.get(at, ()))
                for at, cell in enumerate(master.notebook.cells)
                if cell.cell_type == "code"
            ]
            best = self._run(launcher, master, steps)[1].best(test)
            errors = [*best.errors.values()] if best else []
            passed = best and best.share == 1
            self._faults[master, test] = "" if passed else "".join(errors) or "points are lost"
        return self._faults[master, test]


def _on_cells(steps: list[Step], run: NotebookRun) -> Iterator[Note]:
    stopped = [(step, f) for step, f in run.failures.items() if f.stop and step.own]
    for step, failure in stopped[:5]:
        yield note("cell_left_out" if failure.left_out else "cell_stopped", code=step.opening)
    made = {name for step in steps if step.put_back for name in step.binds}
    made -= {name for step in steps if not step.put_back for name in step.binds}
    own = (block for step in steps if step.own for block in blocks(step.source))
    if names := made and made & {name for block in own for name in block.uses}:
        yield note("cells_put_back", names=sorted(names)[:8])


@cache
def _code() -> str:
    """A digest of all our code and data. A list of the files that decide marks would miss one."""
    packages = [Path(package.__file__ or "").parent for package in (rocedu, rocteach)]
    paths = [path for package in packages for path in package.rglob("*.py")]
    paths += [*packages[0].rglob("*.json"), *packages[1].glob("running/*.txt")]
    paths += [*packages[0].glob("generated/data/*"), *DATASETS.glob("*.csv")]
    return digest([zlib.crc32(path.read_bytes()) for path in sorted(paths)])


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
