"""Starting, watching and ending the processes that run students' code."""

import io
import json
import os
import pickle
import socket
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import psutil

from rocteach.grading.limits import Limits, Stop, Stopped, Watch
from rocteach.grading.sandbox import Sandbox

_LONGEST_REPLY = 32 * 2**20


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
    """One fresh Python process. Nothing that it says is trusted."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], watch: Watch) -> None:
        self._requests, self._replies, self._watch = requests, replies, watch
        self.stopped: Stop | None = None

    def ask(self, *request: Any) -> Any:
        """The reply to a request. Raises `Raised`, or `Stopped` once the process is lost."""
        message = io.BytesIO()
        _Writer(message).dump(request)
        reply = None
        if not self.stopped:
            with self._watch.waiting(), suppress(OSError, ValueError, RecursionError):
                self._requests.write(message.getvalue())
                self._requests.flush()
                line = self._replies.readline(_LONGEST_REPLY)
                if len(line) == _LONGEST_REPLY:
                    self.stopped = Stop.MEMORY
                reply = json.loads(line)
        match reply:
            case {"value": value}:
                return value
            case {"error": "MemoryError" | "_ArrayMemoryError"}:
                self.stopped = Stop.MEMORY
            case {"error": str(kind), "message": str(text)}:
                raise Raised(kind[:100], text[:600].encode(errors="replace").decode())
        self.stopped = self.stopped or self._watch.stopped or Stop.EXIT
        raise Stopped(self.stopped)


class Launcher:
    """Gives fresh processes, one at a time, from a sandbox that it replaces when it is spoilt."""

    def __init__(self, sandbox: Sandbox, limits: Limits) -> None:
        self.sandbox, self.limits = sandbox, limits
        self._python: subprocess.Popen | None = None
        self._resources = ExitStack()
        self._ending = threading.Lock()
        self._retired = False

    @contextmanager
    def process(self, imports: list[str]) -> Iterator[Process]:
        """`imports` are the lesson's own import statements, worth running once for all."""
        if self._retired:
            raise RuntimeError("grading was interrupted")
        reusable = False
        try:
            with ExitStack() as stack:
                requests, replies = (
                    self._fork(imports, stack) if self.sandbox.fork else self._spawn()
                )
                assert self._python
                watch = Watch(self._python.pid, self._resident, self.limits, self.kill)
                stack.enter_context(watch)
                process = Process(requests, replies, watch)
                try:
                    process.ask("defines", "")
                except Stopped:
                    raise RuntimeError("Python did not start for the student's code") from None
                yield process
                if self.sandbox.fork and not process.stopped:
                    with watch.waiting(), suppress(OSError):
                        requests.close()
                        reusable = self._control.readline() == b"clean\n" and not watch.stopped
        finally:
            if not reusable:
                self.close()

    def retire(self) -> None:
        """End what is running, and start nothing more. Any thread may call this."""
        self._retired = True
        self.kill()

    def kill(self) -> None:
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

    def close(self) -> None:
        self.kill()
        with self._ending, suppress(OSError):
            self._python = None
            self._resources.close()

    def _start(self, stdin: Any, stdout: Any) -> subprocess.Popen:
        folder = tempfile.TemporaryDirectory(prefix="rocteach-", ignore_cleanup_errors=True)
        scratch = Path(self._resources.enter_context(folder))
        settings = {"seconds": self.limits.exercise_seconds, "memory": self.limits.memory}
        python = subprocess.Popen(
            self.sandbox.command(settings),
            env=self.sandbox.environment(scratch),
            cwd=scratch,
            stdin=stdin,
            stdout=stdout,
            start_new_session=True,
        )
        self._python = self._resources.enter_context(python)
        return python

    def _spawn(self) -> tuple[IO[bytes], IO[bytes]]:
        python = self._start(subprocess.PIPE, subprocess.PIPE)
        assert python.stdin and python.stdout
        return python.stdin, python.stdout

    def _fork(self, imports: list[str], stack: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
        if self._python is None or self._python.poll() is not None:
            self.close()
            self._socket, theirs = socket.socketpair()
            self._resources.enter_context(self._socket)
            self._control = self._resources.enter_context(self._socket.makefile("rb"))
            with theirs:
                self._start(theirs, subprocess.DEVNULL)
        (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
        stack.enter_context(suppress(BrokenPipeError))
        requests = stack.enter_context(open(our_out, "wb"))  # noqa: SIM115
        replies = stack.enter_context(open(our_in, "rb"))  # noqa: SIM115
        with suppress(OSError), open(their_in, "rb"), open(their_out, "wb"):
            socket.send_fds(self._socket, [json.dumps(imports).encode()], [their_in, their_out])
            self._control.readline()
        return requests, replies

    @property
    def _resident(self) -> int:
        """How many generations of processes are ours rather than the student's."""
        return bool(self.sandbox.bubblewrap) + self.sandbox.fork
