"""The process that holds a student's notebook, and does what the grader asks."""

import json
import operator
import os
import pickle
import random
import signal
import sys
import threading
import traceback
from collections import Counter
from contextlib import suppress
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np

from rocedu import checking
from rocedu.checking.arguments import build
from rocedu.checking.observing import observe
from rocedu.checking.specs import read, specs
from rocedu.checking.watching import is_students

from .functions import Functions
from .shell import start_shell
from .sketching import Sketches
from .stand_ins import StandIns
from .values import encode

_OPERATIONS: dict[str, Any] = {
    "call": operator.call,
    "attribute": getattr,
    "item": operator.getitem,
    "len": len,
    "list": list,
    "bool": bool,
    "float": float,
}
_MOST_CHECKS = 20  # Of one exercise, that the grader hears of.


class Notebook:
    """The student's IPython. Each public method but `serve` answers one kind of request."""

    def __init__(self, confined: bool, memory: int) -> None:
        self._room = memory // 8
        self._stand_ins, self._sketches = StandIns(), Sketches()
        self._shell = start_shell(self._stand_ins, confined)
        self._variables = self._shell.user_ns
        self._objects: list[Any] = []
        self._checks: Counter[str] = Counter()
        self._checked: dict[str, Any] = {}  # The function of the check that is waiting.
        self._interruptible = self._in_copy = False
        self._dumps = json.JSONEncoder().encode
        specs()
        self._real_check, checking.check = checking.check, self._check  # type: ignore[assignment]

    def serve(self, requests: int, replies: int, forks: bool) -> None:
        self._requests, self._replies = open(requests, "rb"), open(replies, "wb")  # noqa: SIM115
        self._forks, self._pid = forks, os.getpid()
        signal.signal(signal.SIGINT, self._interrupt)
        random.seed(0)  # A regrade must draw the same numbers.
        np.random.seed(0)
        self._answer_requests()

    def provide(self, packages: list[str], data: str, checks: str) -> None:
        """Add what the student's notebook has, beyond the environment and our own `rocedu`."""
        sys.path += packages
        os.environ["ROCEDU_DATA"] = data
        specs().update(read(checks))

    def expect(self, names: list[str]) -> None:
        self._functions = Functions(self._variables, names)
        self._shell.ast_transformers.append(self._functions)

    def run(self, source: str, sketched: bool, put_back: bool) -> dict[str, Any]:
        """Run a cell. One that is `put_back` changes no variable that the notebook has already."""
        kept = dict(self._variables) if put_back else {}
        self._shell.error, self._stand_ins.met = None, False
        self._sketches.in_lesson, self._interruptible = sketched, True
        try:
            result = self._shell.run_cell(source, store_history=not put_back)
            error = result.error_before_exec or result.error_in_exec or self._shell.error
        except BaseException as escaped:
            error = escaped
        finally:
            self._interruptible = self._sketches.in_lesson = False
        self._variables.update(kept)
        self._functions.remember()
        # A cell that leaves no room for the others gets this error, and is then left out.
        np.empty(self._room, dtype=np.uint8)
        with suppress(Exception):
            plt.close("all")
        return {
            "error": None if error is None else [_ancestry(error), _describe(error)],
            "stand_in": self._stand_ins.met,
            "used_sketch": self._sketches.used,
        }

    def begin_trial(self) -> None:
        # A copy has none of the threads, which the student's code may be counting on. tqdm's idles.
        others = [t for t in threading.enumerate() if type(t).__name__ != "TMonitor"][1:]
        if self._forks and not others:
            state = random.getstate()
            if copy := os.fork():
                raise _TrialEnded(os.waitpid(copy, 0)[1] != 0)
            random.setstate(state)
            self._pid, self._in_copy = os.getpid(), True

    def end_trial(self) -> None:
        if self._in_copy:
            _exit(self._sketches.used)
        raise _TrialEnded(self._sketches.used)

    def restore_functions(self) -> None:
        self._variables.update(self._functions.displaced())

    def defines(self, name: str) -> bool:
        return name in self._answers()

    def observe(self, name: str, args: Any, forbidden: Any) -> str:
        return observe(self._answers()[name], args, forbidden).to_json()

    def value(self, name: str) -> Any:
        return encode(self._answers()[name], self._refer)

    def operate(self, operation: str, args: tuple, kwargs: dict[str, Any]) -> Any:
        return encode(_OPERATIONS[operation](*args, **kwargs), self._refer)

    def _answers(self) -> dict[str, Any]:
        return self._variables | self._functions.displaced() | self._checked

    def _refer(self, value: Any) -> int:
        self._objects.append(value)
        return len(self._objects) - 1

    def _check(self, function: Any) -> None:
        """`rocedu.check`: the cell waits here while the grader tries the function."""
        spec = checking._exercise(function, sys._getframe(1))
        self._checks[spec.name] += 1
        ends = True
        is_ours = os.getpid() == self._pid and threading.current_thread() is threading.main_thread()
        if is_ours and self._interruptible and self._checks[spec.name] <= _MOST_CHECKS:
            sketched, self._sketches.in_lesson = self._sketches.in_lesson, False
            self._checked = {spec.name: function} if callable(function) else {}
            self._interruptible = False
            self._reply({"value": {"check": spec.name}})
            ends = self._answer_requests()
            self._checked, self._sketches.in_lesson, self._interruptible = {}, sketched, True
        if not self._sketches.in_lesson:
            with patch.object(checking, "_exercise", lambda *_: spec):
                self._real_check(function)
        elif ends:  # No verdict is needed, but later cells may rely on what the calls leave behind.
            for example in spec.examples:
                with suppress(Exception):
                    function(*build(example.args))

    def _answer_requests(self) -> Any:
        """Until the grader lets the cell go on. Returns what it says then."""
        objects = self._objects

        class Reader(pickle.Unpickler):
            def persistent_load(self, number: int) -> Any:
                return objects[number]

        while self._requests.peek(1):
            method, *args = Reader(self._requests).load()
            if method == "resume":
                return args[0]
            self._stand_ins.prompts = 0
            try:
                self._reply({"value": getattr(self, method)(*args)})
            except _TrialEnded as ended:
                self._reply({"ended": ended.args[0]})
            except BaseException as error:
                self._reply({"error": type(error).__name__, "message": _describe(error)})
        _exit(0)

    def _reply(self, reply: dict[str, Any]) -> None:
        if os.getpid() != self._pid:  # A process that the student's code forked has got this far.
            _exit(0)
        self._replies.write(self._dumps(reply).encode() + b"\n")
        self._replies.flush()

    def _interrupt(self, *_: object) -> None:
        if self._interruptible:
            raise KeyboardInterrupt


_exit = os._exit


class _TrialEnded(BaseException):
    """Its argument says whether a sketch was used."""


def _ancestry(error: BaseException) -> list[str]:
    return [kind.__name__ for kind in type(error).__mro__ if not kind.__name__.startswith("_")]


def _describe(error: BaseException) -> str:
    """The message, and below it the student's line."""
    with suppress(Exception):
        if isinstance(error, SyntaxError):
            return f"{error.msg}\n    {(error.text or '').strip()[:200]}".rstrip()
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f.line for f in frames if f.filename.startswith("<") and is_students(f.filename)]
        return "\n    ".join([str(error)[:300], *(line[:200] for line in lines[-1:] if line)])
    return ""
