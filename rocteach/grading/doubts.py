"""Reasons to think that points lost here would not have been lost on the student's machine."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rocedu import i18n
from rocedu.checking import wording
from rocteach.course.master import Master
from rocteach.course.notes import Note, note
from rocteach.grading.trials import Trial
from rocteach.handins.submission import Submission
from rocteach.running.environment import COLAB_VERSION
from rocteach.running.imports import is_usually_imported
from rocteach.running.limits import Stop
from rocteach.running.notebook import Failure
from rocteach.running.steps import Step

_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError"}
# What a file, the network or a keyboard that only the student had would lead to.
_OUTSIDE_ERRORS = {
    *("OSError", "FileNotFoundError", "PermissionError", "ConnectionError", "URLError"),
    *("gaierror", "EOFError", "CalledProcessError", "UsageError", "AccessDenied", "NoSuchProcess"),
}


@dataclass(frozen=True)
class Circumstances:
    """How one notebook ran."""

    master: Master
    submission: Submission
    failures: dict[Step, Failure]
    version: tuple[int, int]  # Of Python.
    students_python: bool

    def failed_for(self, names: list[str], trial: Trial) -> dict[Step, Failure]:
        """The cells that failed, and that these answers seem to need."""
        answers = [block for name in names for block in self.submission.answer(name)]
        wanted, missing = {*names, *(n for block in answers for n in block.uses)}, _missing(trial)
        own = {step: failure for step, failure in self.failures.items() if step.own}
        found = {
            step: failure
            for step, failure in self.failures.items()
            if (step.own and (step.binds & wanted or step.grade_id in names))
            or (step.own and any(f"def {name}" in step.source for name in names))
            or ((step.own or failure.stop) and step.words & missing)
        }
        # A name can also come from `import *`, a magic or `exec`, which no text shows.
        return {**found, **(own if missing else {})}

    def doubts(self, title: str, names: list[str], trials: list[Trial]) -> Iterator[Note]:
        """For one part of a test that lost points in each of these trials."""
        unmade = {name for step in self.failures for name in step.binds}
        for trial in trials:
            if trial.stop is Stop.CLOCK:
                yield note("very_slow", exercise=title)
            if trial.fault:
                yield note("trial_failed", exercise=title, error=_short(trial.fault))
            for name in sorted(_missing(trial) - unmade):
                if is_usually_imported(name):
                    yield note("import_missing", exercise=title, name=name)
            if trial.imperfect:
                yield note("object_not_copied", exercise=title)
            for kind, message in trial.errors.items():
                if trial.verdict or kind != "AssertionError":
                    yield from self._on_error(title, {kind}, message)
            if not (trial.verdict and trial.verdict.visible_passed):
                for step, failure in self.failed_for(names, trial).items():
                    yield from self._on_cell(title, names, trial, step, failure)
        if not any(trial.verdict and trial.verdict.visible_passed for trial in trials):
            yield from self._on_saved_check(title, trials)
            answers = (block for name in names for block in self.submission.answer(name))
            if any(re.search(r"\b(input|getpass) \(", block.text) for block in answers):
                yield note("needs_typing", exercise=title)
        if not any(trial.is_answered for trial in trials):
            yield from self._on_absence(names)

    def _on_error(self, title: str, kinds: set[str], message: str) -> Iterator[Note]:
        error = _short(message)
        if "SyntaxError" in kinds:
            if self.version < COLAB_VERSION:
                version = "{}.{}".format(*self.version)
                yield note("older_python", exercise=title, version=version, error=error)
        elif kinds & _IMPORT_ERRORS:
            if "rocteach" not in message:
                yield note("import_failed", exercise=title, error=error)
        elif "can't start new thread" in message or "BlockingIOError" in kinds:
            yield note("too_many_threads", exercise=title)
        elif kinds & _OUTSIDE_ERRORS:
            yield note("needs_outside", exercise=title, error=error)
        elif not self.students_python and not kinds & {"NotImplementedError", "CheckFailed"}:
            yield note("error_in_fallback", exercise=title, error=error)

    def _on_cell(
        self, title: str, names: list[str], trial: Trial, step: Step, failure: Failure
    ) -> Iterator[Note]:
        missing = _missing(trial)
        unmade = step.binds & (missing if trial.is_answered else {*names})
        if failure.stop:
            # A cell that hangs in the very answer that hangs when tried shows nothing new.
            is_doubt = failure.stop is not Stop.EXIT and not trial.stop and bool(step.binds)
        elif "SyntaxError" in failure.kinds:
            # A stray key among the lesson's imports costs every answer.
            is_doubt = any(b.kind == "import" and b.binds & unmade for _, b in self.master.code)
            # IPython 7 cannot read `files = !ls` on a recent Python. Colab may have mended that.
            is_doubt |= bool(re.search(r"\w *= *!", failure.message))
        else:
            # What the cell would have made was never tried, and the error may be this machine's.
            is_same = any(f"name '{name}'" in failure.message for name in missing)
            is_doubt = (bool(unmade) or failure.stand_in) and not is_same
        own_reasons = [*self._on_error(title, set(failure.kinds), str(failure))]
        if own_reasons and not failure.stop:
            yield from own_reasons
        elif is_doubt:
            yield note("cell_failed_here", exercise=title, error=_short(str(failure)))

    def _on_saved_check(self, name: str, trials: list[Trial]) -> Iterator[Note]:
        """The last guard: the student saw these very examples pass."""
        verdicts = [trial.verdict for trial in trials if trial.verdict]
        for language in i18n.languages() if verdicts else ():
            with i18n.using(language):
                passed = wording.title(name, "right")
            line = re.compile(rf"^{re.escape(passed)}", re.MULTILINE)
            if any(line.search(cell.outputs) for cell in self.submission.cells):
                with i18n.using(i18n.ENGLISH):
                    here = [wording.title(name, verdicts[0].status), *verdicts[0].evidence]
                said = _short(" ".join(here).replace("`", ""), 300)
                yield note("saved_check_passed", exercise=name, saved=passed, here=said)
                return

    def _on_absence(self, names: list[str]) -> Iterator[Note]:
        for name in names:
            is_explained = any(f"def {name}" in step.source for step in self.failures if step.own)
            if others := self.submission.renamed(name, self.master):
                yield note("renamed", exercise=name, others=others[:4])
            elif self.submission.spells_out(name) and not is_explained:
                yield note("not_defined_there", exercise=name)


def _missing(trial: Trial) -> set[str]:
    return set(re.findall(r"name '(\w+)'", trial.errors.get("NameError", "")))


def _short(text: str, most: int = 150) -> str:
    # An address would make each run's doubt a new one, which reopens a settled review.
    return " ".join(re.sub(r" at 0x[0-9a-f]+", "", text).split())[:most]
