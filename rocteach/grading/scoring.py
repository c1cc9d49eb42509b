"""From a notebook's trials to the grade for each test cell, with its reasons."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from rocedu.checking import wording
from rocedu.checking.outcome import STOPS
from rocedu.i18n import _
from rocteach.course.grades import Grade
from rocteach.course.master import Test, grade_id_of
from rocteach.course.notes import Note, note
from rocteach.exercises.judging import judge
from rocteach.exercises.verdict import Verdict
from rocteach.grading.doubts import Circumstances
from rocteach.grading.trials import Trial, Trials, Unrunnable, reason_for
from rocteach.running.limits import Stop
from rocteach.running.notebook import Moment

_LONGEST_WORK = 20_000
_MOST_ERRORS_TOLD = 3
_MOMENTS = {Moment.END: "graded_at_end", Moment.RUN_AGAIN: "cells_run_again"}


@dataclass
class _Part:
    """The result of one exercise, or of the code that an instructor added to its cell."""

    share: float
    verdict: Verdict | None = None
    explanation: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    doubts: list[Note] = field(default_factory=list)


@dataclass(frozen=True)
class Scorer:
    """Explanations come in the current language."""

    run: Circumstances
    trials: Trials
    seed: int
    out_of_time: bool
    fault_of_master: Callable[[Test], str]  # How its own solution fails the added code, or "".

    def grade(self, test: Test) -> Grade:
        parts = [self._part(name, name, [name]) for name in test.exercises]
        if test.added and all(part.share for part in parts):
            parts.append(self._added(test))
        verdicts = [part.verdict for part in parts if part.verdict]
        worst = min(parts, key=lambda part: part.share, default=_Part(1))
        status = "right" if worst.share == 1 else "wrong"
        return Grade(
            test.grade_id,
            test.points,
            round(test.points * worst.share, 6),
            work=self._work(self.run.master.names_of(test)),
            status=worst.verdict.status if worst.verdict else status,
            missed=_once(name for v in verdicts for name, ok in v.aspects.items() if not ok),
            mistakes=_once(name for verdict in verdicts for name in verdict.mistakes),
            explanation=_once(line for part in parts for line in part.explanation),
            notes=_once(found for part in parts for found in part.notes),
            doubts=tuple({d.code: d for part in parts for d in reversed(part.doubts)}.values()),
        )

    def _added(self, test: Test) -> _Part:
        title = ", ".join(test.exercises) or test.grade_id
        part = self._part(test, title, self.run.master.names_of(test))
        if part.share < 1:
            # The error's own text could give away a hidden part of the test.
            part.explanation.insert(0, _("It did not pass a test that your instructor added."))
            if fault := self.fault_of_master(test):
                part.doubts.append(note("master_fails", exercise=title, error=fault[:150]))
        return part

    def _part(self, key: str | Test, title: str, names: list[str]) -> _Part:
        trial = self.trials.best(key) or Trial(Moment.END, defined=False, stop=Stop.CLOCK)
        part = _Part(trial.share, trial.verdict)
        if trial.share and trial.moment in _MOMENTS:
            part.notes.append(note(_MOMENTS[trial.moment], exercise=title))
        if trial.share == 1:
            return part
        part.doubts += self.run.doubts(title, names, self.trials.made[key] or [trial])
        if trial.verdict and trial.verdict.differs_from_check:
            missed = [aspect for aspect, passed in trial.verdict.aspects.items() if not passed]
            part.doubts.append(note("hidden_cases_failed", exercise=title, aspects=missed))
        if self.out_of_time:
            part.doubts.append(note("very_slow", exercise=title))

        failed = {} if trial.share else self.run.failed_for(names, trial)
        reason = reason_for(trial.stop) if trial.stop else ""
        if not trial.is_answered:
            for step, failure in failed.items():
                if step.words.intersection(names) and "SyntaxError" in failure.kinds:
                    reason = "syntax error"
                elif failure.stop:
                    reason = reason_for(failure.stop)
            if reason and isinstance(key, str):
                part.verdict = judge(key, Unrunnable(reason), self.seed, self.run.master.course)
        if reason:
            code = "syntax_error" if reason == "syntax error" else f"stopped_{reason}"
            part.notes.append(note(code, exercise=title))
        if not part.verdict:
            part.explanation.append(_(STOPS.get(reason, "")))
        elif reason or not trial.is_stub:
            part.explanation += _told(part.verdict)
        if not trial.is_answered or "NameError" in trial.errors:
            # A call of a stub is no news.
            news = [(s, f) for s, f in failed.items() if "NotImplementedError" not in f.kinds]
            for step, failure in news[:_MOST_ERRORS_TOLD]:
                if failure.stop:
                    told = _("This cell never finished: {code}").format(code=step.opening)
                else:
                    told = _("This error came first: {error}").format(error=failure)
                part.explanation.append(told)
        return part

    def _work(self, names: list[str]) -> str:
        """The cells that define `names`, after whatever of the student's they take from others."""
        master, submission = self.run.master, self.run.submission
        cells = [cell for cell in submission.cells if cell.is_code]
        used = [block for name in names for block in submission.answer(name)]
        tries = [block for block in used if block.binds.intersection(names)]
        homes = {
            grade_id_of(master.notebook.cells[master.asked[n]]) for n in names if n in master.asked
        }
        shown = [
            cell.source.strip("\n")
            for cell in cells
            if (any(b.source in cell.source for b in tries) if tries else cell.grade_id in homes)
        ]
        borrowed = [
            block.source.strip("\n")
            for block in used
            if not block.binds & master.asked.keys()
            and not any(block.source.strip("\n") in source for source in shown)
            and any(cell.own and block.source in cell.source for cell in cells)
        ]
        text = "\n\n\n".join(dict.fromkeys([*borrowed, *shown]))
        return text if len(text) <= _LONGEST_WORK else f"{text[:_LONGEST_WORK]}\n[...]"


def _told(verdict: Verdict) -> list[str]:
    lines = verdict.summary
    lines += [] if verdict.status in ("stopped", "forbidden") else verdict.evidence
    if verdict.cause:
        lines.append(" ".join(wording.cause(verdict.cause)))
    return lines


def _once(items: Iterator) -> tuple:
    kept = []
    for item in items:
        if item and item not in kept:
            kept.append(item)
    return tuple(kept)
