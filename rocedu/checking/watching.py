"""Follow a call as it runs: which packages it enters, how much work it does, whether it ends."""

import gc
import sys
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

from rocedu.checking.sorting import is_unstable, reverse_ties

# Far more lines than any answer runs on a tiny input. Only beyond them does the clock matter,
# so that an answer which spends its time in a library, say to draw, is never cut short.
PATIENCE = 20_000
# On a large input, following every line would take several times as long as the answer itself.
_CLOSELY_WATCHED = 200
_SMALL = 64  # bytes: a line may make a number or two without being charged for it
UNWATCHED = "sys.setprofile"
# The standard library is found by one of its modules, since Pyodide keeps it in a zip.
_NOT_STUDENTS = (str(Path(tracemalloc.__file__).parent), str(Path(__file__).parent), "<frozen")
# Pyodide has no processor clock. It has one thread, so the wall clock is the nearest thing.
clock = getattr(time, "thread_time", time.perf_counter)


class Overdue(BaseException):
    """Raised inside the student's code. `except Exception` does not catch it."""


@cache
def is_students(filename: str) -> bool:
    installed = "site-packages" in filename or "dist-packages" in filename
    return not (installed or filename.startswith(_NOT_STUDENTS))


def _inside_pandas(frame: FrameType | None) -> bool:
    """Whether pandas stands between this frame and the student's code."""
    while frame and not is_students(frame.f_code.co_filename):
        if str(frame.f_globals.get("__name__")).startswith("pandas."):
            return True
        frame = frame.f_back
    return False


def _is_unsorted(searched: object) -> bool:
    """Only a small array is looked at, so that a search in a large one stays quick."""
    if not isinstance(searched, np.ndarray) or searched.dtype.kind != "f" or searched.size > 64:
        return False
    return searched.tolist() != sorted(searched.tolist())


def _ignore(frame: FrameType, event: str, arg: Any) -> None:
    """Follows no new call. Without any such function, the running calls would not be followed."""


class Watch:
    """Without `seconds`, a long call is left to finish unwatched, at its full speed.

    On a `large` input, only the clock is watched after the first lines.
    """

    def __init__(
        self,
        forbidden: Collection[str],
        seconds: float | None,
        weighed: bool = False,
        large: bool = False,
    ) -> None:
        self.limit = seconds
        self.entered = ""
        self.callers: list[str] = []  # the student's functions that were running at that moment
        self.steps = 0
        self.allocated = 0
        self.seconds = 0.0
        self.ran: dict[CodeType, dict[str, Any]] = {}  # the student's code, with its globals
        self.visits: Counter[int] = Counter()  # how often each line of the function itself ran
        self.left_at = -1  # the offset of its last instruction
        self.searched_unsorted = False
        self.reversed_ties = False
        self._sorting: tuple[Any, np.ndarray] | None = None  # an array, and its true values
        self._outermost: FrameType | None = None
        self._forbidden = tuple(f"{package}." for package in forbidden)
        self._weighed = weighed
        self._large = large
        self._importing: FrameType | None = None
        self._released = False
        self._held = 0
        self._start = 0.0

    def call(self, function: Callable[..., Any], args: Sequence[Any]) -> Any:
        profiler, tracer, collecting = sys.getprofile(), sys.gettrace(), gc.isenabled()
        weighing = self._weighed and not tracemalloc.is_tracing()
        # A collection could run some library's finaliser, which would look like a call.
        gc.disable()
        if weighing:
            tracemalloc.start()
        self._weigh()
        self.allocated = 0
        self._start = clock()
        sys.settrace(self._on_frame)
        sys.setprofile(self._on_call)
        try:
            result = function(*args)
            if sys.getprofile() != self._on_call and not self._released:
                self.entered = self.entered or UNWATCHED
            return result
        finally:
            self._released, self._outermost = True, None
            sys.setprofile(profiler if callable(profiler) else None)
            sys.settrace(tracer)
            self.seconds = clock() - self._start
            self._weigh()
            if weighing:
                tracemalloc.stop()
            if collecting:
                gc.enable()

    def _on_call(self, frame: FrameType, event: str, called: Any) -> None:
        if self._importing:
            # Importing a package runs its code, but is not a use of it and is not timed.
            if event == "return" and frame is self._importing:
                self._importing, self._start = None, clock()
        elif event == "call":
            module = frame.f_globals.get("__name__")
            if module in ("importlib._bootstrap", "_frozen_importlib"):
                self._importing = frame
            # A package's __getattr__ is a late import, and `write` is where prints go.
            elif frame.f_code.co_name not in ("__getattr__", "write"):
                self._enter(module, frame)
        elif event == "c_call":
            if called is sys.setprofile and not self._released:
                self.entered = self.entered or UNWATCHED
            self._enter(getattr(called, "__module__", None), frame)
            if not self._weighed:
                self._on_method(frame, called)
        elif event in ("c_return", "c_exception") and self._sorting:
            values, held = self._sorting
            values[:], self._sorting = held, None

    def _on_method(self, frame: FrameType, called: Any) -> None:
        name, values = getattr(called, "__name__", None), getattr(called, "__self__", None)
        if name == "searchsorted":
            self.searched_unsorted |= _is_unsorted(values)
        elif name == "argsort" and is_unstable(frame, is_students(frame.f_code.co_filename)):
            held = reverse_ties(values)
            if held is not None:
                self._sorting, self.reversed_ties = (values, held), True

    def _enter(self, module: object, frame: FrameType) -> None:
        if not self.entered and f"{module}.".startswith(self._forbidden):
            package = str(module).partition(".")[0]
            if package != "scipy" or not _inside_pandas(frame) or self._mentions(package):
                self.entered = package
                self.callers = list(self._students_functions(frame))

    def _students_functions(self, frame: FrameType | None) -> Iterator[str]:
        while frame:
            if frame.f_code in self.ran:
                yield frame.f_code.co_name
            frame = frame.f_back

    def _mentions(self, package: str) -> bool:
        """Whether the student's code names something of the package, to hand it to pandas."""
        homes = (
            getattr(value, "__module__", None) or getattr(value, "__name__", name)
            for code, variables in self.ran.items()
            for name in code.co_names
            for value in [variables.get(name)]
        )
        return any(str(home).partition(".")[0] == package for home in homes)

    def _on_frame(self, frame: FrameType, event: str, arg: Any) -> Any:
        if self._importing or not is_students(frame.f_code.co_filename):
            return None
        self.ran[frame.f_code] = frame.f_globals
        self._outermost = self._outermost or frame
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        self.steps += 1
        if self._large and self.steps > _CLOSELY_WATCHED:
            self._released = True
            sys.setprofile(None)
            sys.settrace(_ignore)
            return self._keep_time
        if frame is self._outermost and not self._weighed:
            self.visits[frame.f_lineno] += event == "line"
            self.left_at = frame.f_lasti
        if self._weighed:
            self._weigh()
        if self.steps > PATIENCE and self.steps % 64 == 0:
            if self.limit is None:
                self._released = True
                sys.setprofile(None)
                sys.settrace(None)
            elif clock() - self._start > self.limit:
                raise Overdue
        return self._on_line

    def _keep_time(self, frame: FrameType, event: str, arg: Any) -> None:
        """Returning None leaves this function in place for the frame's next line."""
        self.steps += 1
        if self.steps % 16 == 0 and self.limit and clock() - self._start > self.limit:
            raise Overdue

    def _weigh(self) -> None:
        if self._weighed:
            held, peak = tracemalloc.get_traced_memory()
            self.allocated += max(0, peak - self._held - _SMALL)
            self._held = held
            tracemalloc.reset_peak()
