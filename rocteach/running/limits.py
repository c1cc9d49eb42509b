"""Limits on time and memory, kept from outside the student's process."""

import itertools
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import psutil

_TICK = 0.1
_MOST_PROCESSES = 64
SCRATCH_BYTES = 64 * 2**20
_GRACE = 1.0  # Seconds that an interrupted cell has to end.
# Elsewhere psutil calls a sleeping process running. There, those that have used less than this
# much of a processor over the last ten ticks are taken to be asleep.
_STATUS_IS_KNOWN = psutil.LINUX
_IDLE_SECONDS = 0.02


@dataclass(frozen=True)
class Limits:
    """A call's or a cell's seconds are spent computing or asleep, not waiting for a core."""

    call_seconds: float = 10
    cell_seconds: float = 30
    # By the clock, so reaching one of these is a doubt, not a verdict.
    exercise_seconds: float = 180
    notebook_seconds: float = 900
    memory: int = 2**30  # Beyond what Python and the lesson's libraries take.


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


@dataclass
class Wait:
    """The time allowed for one reply."""

    seconds: float
    gently: bool  # Whether to try first what Jupyter's stop button does.
    spent: float = 0.0
    interrupted: bool = False


class Watch(threading.Thread):
    """Ends the descendants of a process, from some generation on, when they pass a limit."""

    def __init__(self, pid: int, generation: int, memory: int, scratch: Path) -> None:
        super().__init__(daemon=True)
        self.stopped: Stop | None = None
        self.deadline = float("inf")  # On `time.monotonic`.
        self._pid, self._generation, self._memory = pid, generation, memory
        self._scratch = scratch
        self._recent: deque[float] = deque(maxlen=10)  # Their processor time at each tick.
        self._wait: Wait | None = None
        self._shared = 0
        self._finished = threading.Event()

    def __enter__(self) -> "Watch":
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._finished.set()
        self.join()

    @contextmanager
    def waiting(self, wait: Wait) -> Iterator[None]:
        self._wait = wait
        try:
            yield
        finally:
            self._wait = None

    def kill(self) -> None:
        for member in self._family()[self._generation :]:
            with suppress(psutil.Error):
                member.kill()

    def run(self) -> None:
        wait, seen, before = None, None, 0.0
        for tick in itertools.count(1):
            if self._finished.wait(_TICK):
                return
            # Measuring costs time, so it is seldom done while the replies come quickly.
            is_quick, seen = self._wait is not seen, self._wait
            if is_quick and tick % 5:
                continue
            family = self._family()
            seconds, memory, running = self._measure(family)
            if memory > self._memory:
                memory = min(memory, sum(map(_share_of_memory, family[self._generation :])))
            if wait and wait is self._wait:
                wait.spent += max(seconds - before, 0 if running else _TICK)
            wait, before = self._wait, seconds
            self.stopped = self.stopped or self._passed(family[self._generation :], memory, wait)
            if self.stopped:  # Again at every tick, since they may be multiplying.
                self.kill()

    def _passed(self, theirs: list[psutil.Process], memory: int, wait: Wait | None) -> Stop | None:
        if memory > self._memory * 1.25 or len(theirs) > _MOST_PROCESSES:
            return Stop.MEMORY
        with suppress(RecursionError):
            if size_of(self._scratch) > SCRATCH_BYTES:
                return Stop.MEMORY
        if wait and wait.spent > wait.seconds:
            if not wait.gently or os.name == "nt" or wait.spent > wait.seconds + _GRACE:
                return Stop.TIME
            if not wait.interrupted:
                wait.interrupted, wait.spent = True, wait.seconds
                for member in theirs:
                    with suppress(psutil.Error):
                        member.send_signal(signal.SIGINT)
        return Stop.CLOCK if time.monotonic() > self.deadline else None

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            root = psutil.Process(self._pid)
            return [root, *root.children(recursive=True)]
        return []

    def _measure(self, family: list[psutil.Process]) -> tuple[float, int, bool]:
        """Their processor time, their memory, and whether any of them wants a core."""
        seconds, memory, running = 0.0, 0, False
        for member in family[max(self._generation - 1, 0) :][: not self._shared]:
            with suppress(psutil.Error):  # Each copy counts the libraries that all of them share.
                self._shared = member.memory_info().rss
        for member in family[self._generation :]:
            with suppress(psutil.Error), member.oneshot():
                seconds += sum(member.cpu_times()[:4])
                memory += max(member.memory_info().rss - self._shared, 0)
                running |= member.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        if not _STATUS_IS_KNOWN:
            self._recent.append(seconds)
            running = max(self._recent) - min(self._recent) > _IDLE_SECONDS
        return seconds, memory, running


def size_of(folder: Path) -> int:
    """The bytes in a folder whose files may come and go meanwhile."""
    sizes = {}  # By inode, since uv gives a file several names.
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                about = os.lstat(os.path.join(parent, name))
                sizes[about.st_ino] = about.st_size
    return sum(sizes.values())


def _share_of_memory(process: psutil.Process) -> int:
    """Slower to measure, but what a notebook shares with its copy in a trial counts once."""
    with suppress(psutil.Error):
        memory = process.memory_full_info()
        return getattr(memory, "pss", memory.rss)
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0
