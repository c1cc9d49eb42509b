"""Limits on time and memory, kept from outside the student's process."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum

import psutil

_TICK = 0.1
_MOST_PROCESSES = 16


@dataclass(frozen=True)
class Limits:
    """A call's seconds are those spent computing or asleep, not those spent waiting for a core."""

    call_seconds: float = 10
    exercise_seconds: float = 180  # By the clock, so reaching it is a doubt, not a verdict.
    memory: int = 2**30


class Stop(Enum):
    TIME = "time"
    CLOCK = "clock"
    MEMORY = "memory"
    EXIT = "exit"


class Stopped(BaseException):
    """The process has ended. Not an `Exception`, lest a test that expects one should pass."""

    def __init__(self, reason: Stop) -> None:
        super().__init__(reason.value)
        self.reason = reason


class Watch(threading.Thread):
    """Calls `kill` when the descendants of a process, from some generation on, pass a limit."""

    def __init__(self, pid: int, generation: int, limits: Limits, kill: Callable[[], None]) -> None:
        super().__init__(daemon=True)
        self.stopped: Stop | None = None
        self._pid, self._generation, self._limits, self._kill = pid, generation, limits, kill
        self._call: object | None = None
        self._finished = threading.Event()

    def __enter__(self) -> "Watch":
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._finished.set()
        self.join()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """The time inside this block is that of one call."""
        self._call = object()
        try:
            yield
        finally:
            self._call = None

    def run(self) -> None:
        deadline = time.monotonic() + self._limits.exercise_seconds
        call, spent, before = None, 0.0, 0.0
        while not self.stopped:
            if self._finished.wait(_TICK):
                return
            count, seconds, memory, running = self._measure()
            if call is None or call is not self._call:
                call, spent = self._call, 0.0
            else:
                spent += max(seconds - before, 0 if running else _TICK)
            before = seconds
            if memory > self._limits.memory * 1.25 or count > _MOST_PROCESSES:
                self.stopped = Stop.MEMORY
            elif spent > self._limits.call_seconds:
                self.stopped = Stop.TIME
            elif time.monotonic() > deadline:
                self.stopped = Stop.CLOCK
        self._kill()

    def _measure(self) -> tuple[int, float, int, bool]:
        count, seconds, memory, running = 0, 0.0, 0, False
        family = []
        with suppress(psutil.Error):
            root = psutil.Process(self._pid)
            family = [root, *root.children(recursive=True)][self._generation :]
        for member in family:
            with suppress(psutil.Error), member.oneshot():
                count += 1
                seconds += sum(member.cpu_times()[:4])
                memory += member.memory_info().rss
                running |= member.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        return count, seconds, memory, running
