"""`check` and `hint`: what a student runs below each exercise."""

import inspect
import sys
from collections import Counter
from dataclasses import replace
from functools import partial
from types import FrameType
from typing import Any, NoReturn

from rocedu import style
from rocedu.checking import wording
from rocedu.checking.diagnosis import Finding, examine
from rocedu.checking.drawing import overlay
from rocedu.checking.general import OVERWRITTEN, SYNTAX_ERROR
from rocedu.checking.history import syntax_error
from rocedu.checking.observing import observe, seconds_for
from rocedu.checking.showing import Message, shell
from rocedu.checking.specs import Spec, specs
from rocedu.i18n import _

__all__ = ["CheckFailed", "check", "hint"]

# Exercises that a hidden test has already marked in the running cell. Their check reports
# without raising, since nbgrader would turn an error into 0 and lose the partial credit.
already_marked: set[str] = set()

_hints_given: Counter[str] = Counter()


class CheckFailed(AssertionError):
    """The answer is not right yet.

    `mistake` is the name of a known mistake, several names joined by "; ", or None.
    """

    def __init__(self, message: str, mistake: str | None = None, closing: str = "") -> None:
        super().__init__(message)
        self.mistake = mistake
        self._closing = closing

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [self._closing or str(self)]


def check(function: Any) -> None:
    """Try your function on examples. Raises `CheckFailed`, saying why, unless it is right."""
    spec = _exercise(function, sys._getframe(1))
    # After a syntax error, `function` is an earlier version of what the student sees.
    if error := syntax_error(spec.name):
        finding = Finding("unreadable", SYNTAX_ERROR)
        title, cause = wording.title(spec.name, finding.status), wording.cause(SYNTAX_ERROR)
        message = Message(title, wording.unreadable(error), style.SICK, cause)
    else:
        observer = partial(observe, function, forbidden=spec.rule.forbidden)
        finding = examine(spec, observer, partial(observer, seconds=0.3))
        message = _message(spec, finding)
        if finding.status == "right" and spec.large:
            warning = wording.slowness(spec, seconds_for(function, spec.large))
            message = replace(message, lines=[*message.lines, *warning])
    if finding.status == "right" or spec.name in already_marked:
        message.show()
        return
    closing = _("Not passed yet. For a hint, run rocedu.hint({name}).").format(name=spec.name)
    _fail(message, finding.mistake.name if finding.mistake else None, closing)


def hint(function: Any) -> None:
    """Show a hint for this exercise. Each call adds the next one."""
    spec = _exercise(function, sys._getframe(1))
    _hints_given[spec.name] += 1
    hints = spec.hints[: _hints_given[spec.name]]
    lines = [f"{number}. {_(text)}" for number, text in enumerate(hints, 1)]
    if len(hints) < len(spec.hints):
        lines.append(_("Run this again for the next hint."))
    title = _("{name}: hint {number} of {count}.")
    Message(title.format(name=spec.name, number=len(hints), count=len(spec.hints)), lines).show()


def _exercise(function: Any, caller: FrameType) -> Spec:
    """Go by the name written in the call: a lambda, an alias or a number has no other."""
    variables = {**caller.f_globals, **caller.f_locals}
    bound = [name for name in specs() if name in variables and variables[name] is function]
    written = [name for name in bound if name in caller.f_code.co_names]
    own = getattr(inspect.unwrap(getattr(function, "func", function)), "__name__", None)
    for name in (*written, own, *bound, function):
        if isinstance(name, str) and name in specs():
            return specs()[name]
    title = _("Which exercise is this?")
    advice = _("Pass the function itself, under the name that the exercise gives it.")
    if callable(function):
        names = _("The exercises are: {names}.").format(names=", ".join(specs()))
        _fail(Message(title, [advice, names], style.SICK), None, advice)
    lines = [wording.not_a_function(type(function).__name__), advice]
    _fail(Message(title, lines, style.SICK, wording.cause(OVERWRITTEN)), OVERWRITTEN.name, advice)


def _message(spec: Spec, finding: Finding) -> Message:
    picture = ""
    if spec.form.axes and finding.status == "wrong" and finding.example and finding.outcome:
        picture = overlay(finding.outcome.value, finding.example.right[1], spec.form.axes)
    return Message(
        wording.title(spec.name, finding.status),
        wording.evidence(spec, finding),
        {"right": style.GOOD, "not tried": style.MUTED}.get(finding.status, style.SICK),
        wording.cause(finding.mistake) if finding.mistake else None,
        picture,
    )


def _fail(message: Message, mistake: str | None, closing: str) -> NoReturn:
    # Outside a notebook the exception is what shows the message.
    if shell():
        message.show()
    raise CheckFailed(str(message), mistake, closing) from None
