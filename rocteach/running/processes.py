"""Starting, watching and ending the processes that run students' code."""

import io
import json
import os
import pickle
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import psutil

from rocteach.running.limits import Limits, Stop, Stopped, Wait, Watch
from rocteach.running.sandbox import Sandbox

_LONGEST_REPLY = 32 * 2**20
_LONGEST_START = 600  # Seconds.
_LONGEST_END = 10
_PICKLE = 4  # Later protocols tie an array to the version of NumPy.


class NotStarted(Exception):
    """Python did not start. No student's code had run."""


class Raised(Exception):
    """The student's code raised an exception."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(f"{kind}: {message}")
        self.kind = kind


class Reference:
    """An object that stays in the student's process."""

    def __init__(self, number: int) -> None:
        self._number = number


class _Writer(pickle.Pickler):
    def persistent_id(self, value: Any) -> int | None:
        return value._number if isinstance(value, Reference) else None


class Process:
    """One fresh IPython. Nothing that it says is trusted."""

    def __init__(
        self, requests: IO[bytes], replies: IO[bytes], watch: Watch, limits: Limits
    ) -> None:
        self._requests, self._replies, self._limits = requests, replies, limits
        self.watch = watch
        self.stopped: Stop | None = None
        self.used_sketch = False  # Whether the student's code met a figure that was not drawn.

    def ask(self, *request: Any, wait: Wait | None = None) -> Any:
        """The reply to a request. Raises `Raised`, or `Stopped` once the process is lost."""
        match self._exchange(request, wait):
            case {"value": value}:
                return value
            case {"error": "MemoryError" | "_ArrayMemoryError"}:
                raise self.lost(Stop.MEMORY)
            case {"error": str(kind), "message": str(text)}:
                raise Raised(kind[:100], plain(text))
        raise self.lost()

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Inside this block, a copy of the process answers. What happens to it leaves no trace."""
        overall = self.watch.deadline
        self.watch.deadline = min(overall, time.monotonic() + self._limits.exercise_seconds)
        with suppress(Stopped, Raised):  # The first request meets the same fault.
            self.ask("begin_trial")
        yield
        match self._exchange(["end_trial"], None):
            case {"ended": bool(used_sketch)}:
                self.used_sketch |= used_sketch
            case _:
                self.lost()
        self.watch.deadline = overall

    def lost(self, reason: Stop = Stop.EXIT) -> Stopped:
        """Give the process up. The first reason stands."""
        self.stopped = self.stopped or self.watch.stopped or reason
        return Stopped(self.stopped)

    def _exchange(self, request: Sequence[Any], wait: Wait | None) -> Any:
        message = io.BytesIO()
        _Writer(message, _PICKLE).dump(request)
        if not self.stopped:
            wait = wait or Wait(self._limits.call_seconds, gently=False)
            with self.watch.waiting(wait), suppress(OSError, ValueError, RecursionError):
                self._requests.write(message.getvalue())
                self._requests.flush()
                line = self._replies.readline(_LONGEST_REPLY)
                if len(line) == _LONGEST_REPLY:
                    self.lost(Stop.MEMORY)
                return json.loads(line)
        return None


def plain(text: str) -> str:
    """A text of the student's choosing, short and fit to be written anywhere."""
    return text[:600].encode(errors="replace").decode()


class Launcher:
    """Gives fresh processes, one at a time, from a sandbox that it replaces when it is spoilt."""

    def __init__(self, sandbox: Sandbox, limits: Limits) -> None:
        self.sandbox, self.limits = sandbox, limits
        self._python: subprocess.Popen | None = None
        self._resources = ExitStack()
        self._ending = threading.Lock()
        self._retired = False

    @contextmanager
    def process(self, imports: Sequence[str]) -> Iterator[Process]:
        """`imports` are the lesson's own import statements, worth running once for all."""
        reusable = False
        try:
            with ExitStack() as stack:
                forks = self.sandbox.fork
                requests, replies = self._fork(imports, stack) if forks else self._spawn(imports)
                assert self._python
                ours = self.sandbox.processes + forks  # Generations of processes.
                watch = Watch(self._python.pid, ours, self.limits.memory, self._scratch)
                stack.enter_context(watch)
                process = Process(requests, replies, watch, self.limits)
                yield process
                if forks:
                    if process.stopped:
                        watch.kill()
                    with suppress(OSError):
                        requests.close()
                    with suppress(OSError):
                        self._socket.settimeout(_LONGEST_END)
                        reusable = self._control.readline() == b"clean\n"
        finally:
            if not reusable:
                self.close()

    def retire(self) -> None:
        """End what is running, and start nothing more. Any thread may call this."""
        self._retired = True
        self._kill()

    def close(self) -> None:
        self._kill()
        with self._ending, suppress(OSError):
            self._python = None
            self._resources.close()

    def _kill(self) -> None:
        """End every process that this launcher started."""
        with self._ending, suppress(psutil.Error):
            if self._python and self._python.returncode is None:
                root = psutil.Process(self._python.pid)
                family = root.children(recursive=True)
                if os.name == "posix":
                    with suppress(OSError):
                        os.killpg(root.pid, 9)
                for member in [*family, root]:
                    with suppress(psutil.Error):
                        member.kill()

    def _start(self, stdin: Any, stdout: Any, imports: Sequence[str]) -> subprocess.Popen:
        with self._ending:
            if self._retired:
                raise NotStarted("grading was interrupted")
            folder = tempfile.TemporaryDirectory(prefix="rocteach-", ignore_cleanup_errors=True)
            self._scratch = scratch = Path(self._resources.enter_context(folder)).resolve()
            self._errors = self._resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            limits = {"seconds": self.limits.notebook_seconds, "memory": self.limits.memory}
            python = subprocess.Popen(
                self.sandbox.command(scratch, {**limits, "imports": imports}),
                env=self.sandbox.environment(scratch),
                cwd=scratch,
                stdin=stdin,
                stdout=stdout,
                stderr=self._errors,
                start_new_session=True,
            )
            self._python = self._resources.enter_context(python)
        return python

    def _spawn(self, imports: Sequence[str]) -> tuple[IO[bytes], IO[bytes]]:
        python = self._start(subprocess.PIPE, subprocess.PIPE, imports)
        assert python.stdin and python.stdout
        if python.stdout.readline() != b"started\n":
            raise self._not_started()
        return python.stdin, python.stdout

    def _fork(self, imports: Sequence[str], stack: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
        if self._python is None or self._python.poll() is not None or imports != self._imports:
            self.close()
            self._imports: Sequence[str] = imports
            self._socket, theirs = socket.socketpair()
            self._resources.enter_context(self._socket)
            self._control = self._resources.enter_context(self._socket.makefile("rb"))
            with theirs:
                self._start(theirs, subprocess.DEVNULL, imports)
        (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
        stack.enter_context(suppress(BrokenPipeError))
        requests = stack.enter_context(open(our_out, "wb"))  # noqa: SIM115
        replies = stack.enter_context(open(our_in, "rb"))  # noqa: SIM115
        with suppress(OSError), open(their_in, "rb"), open(their_out, "wb"):
            self._socket.settimeout(_LONGEST_START)
            socket.send_fds(self._socket, [b"fork"], [their_in, their_out])
            if self._control.readline() == b"started\n":
                return requests, replies
        raise self._not_started()

    def _not_started(self) -> NotStarted:
        self._errors.seek(0)
        said = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        return NotStarted(f"Python did not start: {said or 'it gave no reason'}")
