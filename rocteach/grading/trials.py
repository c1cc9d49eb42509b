"""Trying a student's answers in their own process, and judging the results out here."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from rocedu.checking.outcome import Outcome
from rocteach.course.master import Master, Test
from rocteach.exercises.judging import StandIn, judge
from rocteach.exercises.verdict import Verdict
from rocteach.grading.instructor_tests import Connection, run_added
from rocteach.running.limits import Stop, Stopped
from rocteach.running.notebook import Moment
from rocteach.running.processes import Process, Raised, plain


@dataclass
class Trial:
    """One try of an exercise, or of the code that an instructor added to a test cell."""

    moment: Moment
    share: float = 0.0
    verdict: Verdict | None = None  # None for added code.
    defined: bool = True
    is_stub: bool = False
    stop: Stop | None = None
    errors: dict[str, str] = field(default_factory=dict)  # The first message of each exception.
    fault: str = ""  # An error that may be ours.
    imperfect: bool = False  # See `Connection.imperfect`.

    @property
    def is_answered(self) -> bool:
        """Whether there was anything to try but a stub."""
        if self.verdict:
            return self.defined and not self.is_stub
        return self.defined and not self.errors.keys() & {"NameError", "NotImplementedError"}


class Trials:
    """Every try of one notebook. An answer that has earned full marks is not tried again."""

    def __init__(self, master: Master, seed: int) -> None:
        self._master, self._seed = master, seed
        self.made: dict[str | Test, list[Trial]] = defaultdict(list)

    def best(self, part: str | Test) -> Trial | None:
        """Of equal tries, the first in which there was an answer to try."""

        def merit(trial: Trial) -> tuple[float, bool, bool, bool]:
            passed = bool(trial.verdict and trial.verdict.visible_passed)
            answered = trial.is_answered
            return trial.share, passed, answered, answered and "NameError" not in trial.errors

        return max(self.made[part], key=merit, default=None)

    @property
    def is_satisfied(self) -> bool:
        added = (test for test in self._master.tests if test.added)
        parts: list[str | Test] = [*self._master.exercises, *added]
        return all(map(self._is_settled, parts))

    @property
    def endless(self) -> set[str]:
        last = {name: self.made[name][-1] for name in self._master.exercises if self.made[name]}
        return {name for name, trial in last.items() if trial.stop and not trial.share}

    def try_exercise(self, process: Process, name: str, moment: Moment) -> None:
        if name not in self._master.exercises or self._is_settled(name):
            return
        trial = Trial(moment)
        with process.trial():
            with suppress(Stopped, Raised):  # The first case meets the same fault, and reports it.
                if moment is not Moment.CHECK:
                    process.ask("restore_functions")
                trial.defined = bool(process.ask("defines", name))
            function = _Isolated(process, name, trial) if trial.defined else Unrunnable()
            trial.verdict = judge(name, function, self._seed, self._master.course)
        trial.share = trial.verdict.share
        self.made[name].append(trial)

    def try_added(self, process: Process, test: Test, moment: Moment) -> None:
        if self._is_settled(test):
            return
        trial, connection = Trial(moment), Connection(process)
        with process.trial():
            try:
                points = run_added(self._master, test, connection)
                trial.share = points / test.points if test.points else 1
            except Stopped as stopped:
                trial.stop = stopped.reason
            except (Exception, SystemExit) as error:
                trial.errors[type(error).__name__] = plain(f"{type(error).__name__}: {error}")
                trial.imperfect = connection.imperfect
        self.made[test].append(trial)

    def _is_settled(self, part: str | Test) -> bool:
        return any(trial.share == 1 for trial in self.made[part])


@dataclass
class Unrunnable(StandIn):
    reason: str = "not defined"  # A key of `STOPS`.

    def observe(self, args: Sequence[Any], forbidden: Collection[str]) -> Outcome:
        return Outcome.stopped(self.reason)


@dataclass
class _Isolated(StandIn):
    process: Process
    name: str
    trial: Trial

    def observe(self, args: Sequence[Any], forbidden: Collection[str]) -> Outcome:
        try:
            outcome = Outcome.from_json(self.process.ask("observe", self.name, args, forbidden))
        except Stopped as stopped:
            self.trial.stop = stopped.reason
            return Outcome.stopped(reason_for(stopped.reason))
        except (Raised, ValueError, TypeError) as error:
            # `observe` catches every fault of the student's but this one, so the rest may be ours.
            if getattr(error, "kind", "") != "KeyboardInterrupt":
                self.trial.fault = plain(str(error))
            outcome = Outcome.stopped("exit")
        if outcome.kind == "stopped" and outcome.detail in ("time", "memory", "exit"):
            self.trial.stop = Stop(outcome.detail)
        elif outcome.kind == "blank":  # It may also have called another exercise's stub.
            self.trial.is_stub = outcome.detail == self.name
        elif outcome.kind == "crash":
            self.trial.errors.setdefault(plain(outcome.detail), plain(outcome.message))
        return outcome


def reason_for(stop: Stop) -> str:
    """The key of `STOPS` that tells a student of this stop."""
    return "time" if stop is Stop.CLOCK else stop.value
