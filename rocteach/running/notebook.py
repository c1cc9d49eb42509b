"""One run through a notebook. A cell that fails, hangs or ends Python costs only itself."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

from rocteach import material
from rocteach.course.master import Master, Test
from rocteach.exercises.export import checks_text
from rocteach.exercises.lookup import ours
from rocteach.running.limits import Stop, Stopped, Wait
from rocteach.running.processes import Launcher, Process, Raised, plain
from rocteach.running.steps import Step, lesson_imports

_SECOND_CHANCE = 1.0  # Seconds, for a cell that is known not to end.
_MOST_ROUNDS = 3  # Of running again the cells that came before what they need.


class Moment(Enum):
    CHECK = "check"
    END = "end"
    RUN_AGAIN = "run again"


@dataclass(frozen=True)
class Failure:
    """Why a cell did not reach its end."""

    kinds: tuple[str, ...] = ()  # The exception's class, then those that it derives from.
    message: str = ""
    stop: Stop | None = None
    left_out: bool = False  # Whether it took the process along, so that none of it counts.
    stand_in: bool = False  # Whether it had met a stand-in.

    def __str__(self) -> str:
        return f"stopped: {self.stop.value}" if self.stop else f"{self.kinds[0]}: {self.message}"


class Examiner(Protocol):
    """Tries the student's functions at the moments that count, each time in `Process.trial`."""

    @property
    def is_satisfied(self) -> bool: ...

    @property
    def endless(self) -> set[str]:
        """The functions that did not finish when last tried."""

    def try_exercise(self, process: Process, name: str, moment: Moment) -> None: ...

    def try_added(self, process: Process, test: Test, moment: Moment) -> None: ...


class NotebookRun:
    """When the process is lost, a new one runs the cells again, without whatever ended it."""

    def __init__(
        self,
        launcher: Launcher,
        master: Master,
        steps: Sequence[Step],
        packages: Sequence[Path],
        examiner: Examiner,
        sketch: bool,
    ) -> None:
        self._launcher, self._master, self._steps = launcher, master, steps
        self._packages, self._examiner, self._sketch = packages, examiner, sketch
        self._tried: set[tuple[Any, ...]] = set()
        self.failures: dict[Step, Failure] = {}
        self.used_sketch = False
        self.out_of_time = False

    def run(self) -> None:
        deadline = 0.0
        while not self.out_of_time:
            with self._launcher.process(lesson_imports(self._master)) as process:
                deadline = deadline or time.monotonic() + self._launcher.limits.notebook_seconds
                process.watch.deadline = deadline
                progress = len(self._tried), sum(f.left_out for f in self.failures.values())
                with suppress(Stopped):
                    self._through(process)
                self.used_sketch |= process.used_sketch
            if not process.stopped or self._examiner.is_satisfied:
                return
            self.out_of_time = time.monotonic() > deadline
            if progress == (len(self._tried), sum(f.left_out for f in self.failures.values())):
                raise RuntimeError(f"Python ended before any cell ran ({process.stopped.value})")

    def _through(self, process: Process) -> None:
        data = material.course_data(self._master.course, self._master.lesson).resolve()
        process.ask("provide", [*map(str, self._packages)], str(data), _own_checks(self._master))
        process.ask("expect", list(self._master.asked))
        for step in self._steps:
            if self._examiner.is_satisfied:  # No later cell could change the mark.
                return
            checked = self._run_cell(process, step, 0)
            for test in step.tests:
                self._try_test(process, test, Moment.CHECK, step, checked)
        self._try_all(process, Moment.END)
        if not self._examiner.is_satisfied and self._run_again(process):
            self._try_all(process, Moment.RUN_AGAIN)

    def _run_again(self, process: Process) -> bool:
        """A notebook does not record the order in which it was run. True if a cell was mended."""
        mended = False
        for turn in range(1, _MOST_ROUNDS + 1):
            early = [s for s in self._steps if s.binds and self._lacked_a_name(s)]
            if not any(step.own for step in early):
                break
            for step in early:
                self._run_cell(process, step, turn)
            if all(map(self._lacked_a_name, early)):
                break
            mended = True
        return mended

    def _lacked_a_name(self, step: Step) -> bool:
        return step in self.failures and "NameError" in self.failures[step].kinds

    def _run_cell(self, process: Process, step: Step, turn: int) -> Counter[str]:
        """Returns how often the cell checked each exercise."""
        checked: Counter[str] = Counter()
        before = self.failures.get(step, Failure())
        if before.left_out:
            return checked
        seconds = self._launcher.limits.cell_seconds
        if before.stop or (not step.own and step.words & self._examiner.endless):
            seconds = min(seconds, _SECOND_CHANCE)
        wait = Wait(seconds, gently=True)
        request: tuple = ("run", step.source, self._sketch and not step.own, step.put_back)
        while (name := self._advance(process, step, request, wait)) is not None:
            checked[name] += 1
            if self._is_new(step, turn, name, checked[name]):
                self._examiner.try_exercise(
                    process, name, Moment.RUN_AGAIN if turn else Moment.CHECK
                )
                _require(process)
            request = ("resume", name not in self._examiner.endless)
        return checked

    def _advance(self, process: Process, step: Step, request: tuple, wait: Wait) -> str | None:
        """The exercise at whose check the cell now waits, or None if the cell has ended."""
        with suppress(Stopped, Raised):
            match process.ask(*request, wait=wait):
                case {"check": str(name)}:
                    return name
                case {"error": error, "stand_in": bool(met), "used_sketch": bool(used_sketch)}:
                    process.used_sketch |= used_sketch
                    self.failures.pop(step, None)
                    if failure := _failure(error, met, wait):
                        self.failures[step] = failure
                    return None
        stopped = process.lost()
        self.failures[step] = Failure(stop=stopped.reason, left_out=True)
        raise stopped

    def _try_all(self, process: Process, moment: Moment) -> None:
        if not self._examiner.is_satisfied:
            for test in self._master.tests:
                self._try_test(process, test, moment, None, Counter())

    def _try_test(
        self, process: Process, test: Test, moment: Moment, step: Step | None, done: Counter[str]
    ) -> None:
        for name in test.exercises:
            if not done[name] and self._is_new(step, moment, name):
                self._examiner.try_exercise(process, name, moment)
                _require(process)
        if test.added and self._is_new(step, moment, test):
            self._examiner.try_added(process, test, moment)
            _require(process)

    def _is_new(self, *trial: Any) -> bool:
        """Whether this trial is still to be made. It is made once, even if it ends the process."""
        is_new = trial not in self._tried
        self._tried.add(trial)
        return is_new


@lru_cache(maxsize=32)
def _own_checks(master: Master) -> str:
    """The checks of the instructor's own exercises, which the installed `rocedu` lacks."""
    own = [found for name, found in master.definitions.items() if found is not ours().get(name)]
    return checks_text([found.spec for found in own])


def _require(process: Process) -> None:
    if process.stopped:
        raise Stopped(process.stopped)


def _failure(error: Any, met_stand_in: bool, wait: Wait) -> Failure | None:
    match error:
        case _ if wait.interrupted:
            return Failure(stop=Stop.TIME)
        case [[*kinds], _] if "MemoryError" in kinds:
            return Failure(stop=Stop.MEMORY)
        case [[str(), *_] as kinds, str(message)]:
            names = tuple(plain(str(kind))[:100] for kind in kinds[:20])
            return Failure(names, plain(message), stand_in=met_stand_in)
    return None
