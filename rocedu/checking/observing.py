"""Call a student's function and say what happened. Nothing here knows the right answer."""

import dis
import io
import math
import numbers
import traceback
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import replace
from functools import lru_cache
from types import CodeType
from typing import Any

import numpy as np

from rocedu.checking.arguments import LARGE, Rows, build, rows_in
from rocedu.checking.outcome import MAX_DEPTH, MAX_NUMBERS, MAX_TEXT, Outcome
from rocedu.checking.renamed import trapz_restored
from rocedu.checking.signs import is_stub, signs, unused_parameter
from rocedu.checking.watching import Overdue, Watch, clock, is_students

__all__ = ["Outcome", "observe"]


class _Sink(io.TextIOBase):
    """Swallows output. Printing is slow but allowed, so it buys time, up to a point."""

    def __init__(self, watch: Watch) -> None:
        self.written = 0
        self._watch = watch

    def write(self, text: str) -> int:
        self.written += len(text)
        if self._watch.limit and self.written < 300_000_000:
            self._watch.limit += 2e-8 * len(text)
        return len(text)


def observe(
    function: Any, args: Sequence[Any], forbidden: Collection[str] = (), seconds: float = 3.0
) -> Outcome:
    """Call `function` on copies of `args`, in silence. No fault of the student's is raised.

    A loop is stopped after `seconds` of processor time. On a large input the outcome is then
    "slow", since the lessons allow slow answers.
    """
    if not callable(function):
        return Outcome("uncallable", detail=type(function).__name__[:MAX_TEXT])
    large = rows_in(args) > LARGE
    watch = Watch(forbidden, seconds, large=large)
    if args and isinstance(args[0], Rows):
        watch = Watch(forbidden, 5.0 if args[0].weighed else None, args[0].weighed)
    output = _Sink(watch)
    with _silence(output, _Sink(watch)):
        built = build(args)
        try:
            outcome = _returned(watch.call(function, built))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            outcome = Outcome("slow") if large and isinstance(error, Overdue) else _raised(error)
    if watch.entered:
        return Outcome(
            "forbidden", detail=watch.entered, callers=" ".join(watch.callers)[:MAX_TEXT]
        )
    return replace(
        outcome,
        borrowed=next(_borrowed(watch), "")[:MAX_TEXT],
        unused=unused_parameter(function),
        printed=output.written > 0,
        steps=watch.steps,
        allocated=watch.allocated,
        seconds=watch.seconds,
        signs=", ".join(signs(watch, function)),
    )


def seconds_for(function: Any, rows: int) -> float:
    """The processor time that an answer which sorts would take, estimated from far fewer rows."""
    sample = Rows(4000)
    with _silence(io.StringIO(), io.StringIO()), suppress(Exception):
        args, start = sample.build(), clock()
        function(*args)
        return (clock() - start) * rows / sample.n
    return 0.0


@contextmanager
def _silence(output: Any, errors: Any) -> Iterator[None]:
    with (
        redirect_stdout(output),
        redirect_stderr(errors),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
        trapz_restored(),
    ):
        yield


def _returned(result: object) -> Outcome:
    if result is None:
        return Outcome("nothing")
    try:
        return Outcome("value", _plain(result, iter(range(MAX_NUMBERS))))
    except (TypeError, OverflowError):
        return Outcome("other", detail=type(result).__name__[:MAX_TEXT])


def _plain(value: Any, allowance: Iterator[int], depth: int = 0) -> Any:
    """A float, or nested lists of floats. Anything else, or too much, is a TypeError."""
    if next(allowance, None) is None:
        raise TypeError
    if isinstance(value, float):
        return float(value)
    if hasattr(value, "to_numpy"):  # Iterating over a pandas table gives its columns' names.
        value = value.to_numpy()
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, numbers.Number | np.bool_):
        return float(value)  # type: ignore[arg-type]
    unordered = isinstance(value, str | bytes | Mapping | Set)
    if unordered or depth == MAX_DEPTH or not isinstance(value, Iterable):
        raise TypeError
    return [_plain(item, allowance, depth + 1) for item in value]


def _raised(error: BaseException) -> Outcome:
    for kind, reason in ((Overdue, "time"), (MemoryError, "memory"), (SystemExit, "exit")):
        if isinstance(error, kind):
            return Outcome.stopped(reason)
    frames = traceback.extract_tb(error.__traceback__)
    *_outer, (raiser, _line) = traceback.walk_tb(error.__traceback__)
    if isinstance(error, NotImplementedError) and is_stub(raiser.f_code):
        return Outcome("blank", detail=frames[-1].name[:MAX_TEXT])
    lines = [frame.line or "" for frame in frames if is_students(frame.filename)]
    return Outcome(
        "crash",
        detail=type(error).__name__[:MAX_TEXT],
        message=traceback.format_exception_only(error)[0].strip()[:MAX_TEXT],
        line=lines[-1][:MAX_TEXT] if lines else "",
    )


def _borrowed(watch: Watch) -> Iterator[str]:
    """The global variables that hold data and are read by code that ran."""
    for code, variables in watch.ran.items():
        for name in _globals_read(code):
            value = variables.get(name)
            if isinstance(value, int | float):
                # SICK = 1, eps = 1e-12 and inf are constants, not data.
                if 1e-3 < abs(value) < math.inf and not (len(name) > 1 and name.isupper()):
                    yield name
            elif isinstance(value, list) or any(
                hasattr(type(value), mark) for mark in ("__array__", "fit")
            ):
                yield name


@lru_cache(maxsize=256)
def _globals_read(code: CodeType) -> list[str]:
    return [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
