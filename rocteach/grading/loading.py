"""Getting a student's answers defined in a fresh process, whatever stands in the way."""

import ast
import marshal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from rocedu.i18n import _
from rocteach.grading.limits import Stop, Stopped
from rocteach.grading.processes import Launcher, Process, Raised
from rocteach.grading.statements import gives_up
from rocteach.grading.work import Step, Work

_MOST_LEFT_OUT = 3  # Statements that end the process, for one answer.
_MOST_ERRORS_TOLD = 3


@dataclass
class Log:
    """What went wrong: `remarks` for the student, the rest for the instructor.

    A remark may quote the student's code only from before that code has seen a hidden input.
    """

    remarks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def stopped(self, reason: Stop) -> str:
        """Note a stop, and give the name that `Outcome.stopped` has for it."""
        if reason is Stop.CLOCK:
            self.doubts.append("very slow in all, though no single call passed the time limit")
            reason = Stop.TIME
        self.notes.append(f"stopped ({reason.value})")
        return reason.value

    def raised(self, kind: str, message: str) -> None:
        # The student's machine may have had a package that this one lacks.
        if kind in ("ModuleNotFoundError", "ImportError") and "rocteach" not in message:
            self.doubts.append(f"an import failed here ({' '.join(message.split())[:150]})")


@contextmanager
def loaded(
    launcher: Launcher,
    work: Work,
    names: list[str],
    program: list[Step],
    imports: list[str],
    log: Log,
) -> Iterator[Process]:
    """A process that has run `program`. It is stopped if an answer's own cell never gets there."""
    essential = {step for name in names for step in [*work.lead_in(name), work.answer(name)]}
    for spare in range(_MOST_LEFT_OUT, -1, -1):
        with launcher.process(imports) as process:
            culprit, errors = _run(process, program, list(work.master.asked))
            if culprit and culprit.statement.is_import:
                # How long a library takes to load is this machine's doing, not the student's.
                log.doubts.append(f"an import did not finish here ({_opening(culprit)})")
            if culprit is None or culprit in essential or not spare:
                for step, error in errors[:_MOST_ERRORS_TOLD]:
                    if not gives_up(step.statement.node):
                        kind = "ImportError" if step.statement.is_import else error.kind
                        log.raised(kind, str(error))
                        log.remarks.append(_("This error came first: {error}").format(error=error))
                if culprit:
                    log.remarks.append(_("It stopped at: {code}").format(code=_opening(culprit)))
                yield process
                return
        program = [step for step in program if step is not culprit]
        log.notes.append(f"left out a statement that never finished: {_opening(culprit)}")
        log.remarks.append(
            _("This code never finished, and was left out: {code}").format(code=_opening(culprit))
        )


def lesson_imports(work: Work, forbidden: tuple[str, ...]) -> list[str]:
    """The lesson's imports that are worth having ready in every process."""
    # Matplotlib would build its font cache in every sandbox, and few answers draw.
    unwanted = ("matplotlib", "ipywidgets", "IPython", *forbidden)
    return [
        statement.text
        for _cell, statement in work.master.statements
        if isinstance(statement.node, ast.Import | ast.ImportFrom)
        if not any(package in statement.text for package in unwanted)
    ]


def _run(
    process: Process, program: list[Step], answers: list[str]
) -> tuple[Step | None, list[tuple[Step, Raised]]]:
    """The statement that ended the process, if one did, and those that raised an exception."""
    errors: dict[Step, Raised] = {}
    queue = list(program)
    for position, step in enumerate(queue):
        statement = step.statement
        try:
            process.ask("run", marshal.dumps(statement.code), statement.cell_source, answers)
            errors.pop(step, None)
        except Stopped:
            return step, list(errors.items())
        except Raised as error:
            # What it needs may come later, if the cells are out of order.
            rebound = any(
                statement.binds & later.statement.binds for later in program[position + 1 :]
            )
            if error.kind == "NameError" and step not in errors and not rebound:
                queue.append(step)
            errors[step] = error
    return None, list(errors.items())


def _opening(step: Step) -> str:
    return step.statement.text.partition("\n")[0][:80]
