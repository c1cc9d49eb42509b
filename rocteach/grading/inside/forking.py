"""A process with the imports done, which forks a fresh copy of itself for each exercise.

It never holds a student's code or reads from it. In the sandbox it is process 1, which the
others cannot signal.
"""

import ctypes
import json
import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from .answering import serve

_PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER = 4, 36
_MOST_PROCESSES = 64


def main(settings: dict[str, Any]) -> None:
    """Standard input and output lead to the grader; students' printing goes nowhere."""
    requests, replies = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    if not settings["fork"]:
        _limit(settings)
        serve(open(requests, "rb"), open(replies, "wb"))  # noqa: SIM115
        return
    os.close(replies)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "linux":
        prctl = ctypes.CDLL(None).prctl
        prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)  # Nobody may trace it or open its memory.
        prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # Orphans stay where the grader finds them.
    with socket.socket(fileno=requests) as control:
        _fork_on_request(control, settings)


def _fork_on_request(control: socket.socket, settings: dict[str, Any]) -> None:
    pristine = _traces()
    while True:
        message, pipes, *_ = socket.recv_fds(control, 2**16, 2)
        if not message:
            return
        for statement in json.loads(message):
            with suppress(Exception):
                exec(statement, {})
        child = os.fork()
        if child == 0:
            try:
                control.close()
                _limit(settings)
                serve(open(pipes[0], "rb"), open(pipes[1], "wb"))  # noqa: SIM115
            finally:
                os._exit(0)
        control.sendall(b"started\n")
        for pipe in pipes:
            os.close(pipe)
        os.waitpid(child, 0)
        # Whatever is left behind could reach the next student, so the grader then starts afresh.
        control.sendall(b"clean\n" if _traces() == pristine else b"spoilt\n")


def _traces() -> list[Any]:
    """Everything that outlives a process and that it could have changed."""
    import resource

    try:
        os.waitpid(-1, os.WNOHANG)
        return ["a process remains"]
    except ChildProcessError:
        pass
    limits = [getattr(resource, name) for name in dir(resource) if name.startswith("RLIMIT_")]
    traces: list[Any] = [*map(resource.getrlimit, limits), os.getpriority(os.PRIO_PROCESS, 0)]
    traces += [os.listdir(), os.stat(".").st_mode]
    if sys.platform == "linux":
        traces += [os.sched_getaffinity(0), os.sched_getscheduler(0)]
    if os.getpid() == 1:
        traces += [path.read_bytes() for path in sorted(Path("/proc/sysvipc").glob("*"))]
    return traces


def _limit(settings: dict[str, Any]) -> None:
    """Hard limits behind the grader's own watch, which hold even if the grader is killed."""
    if sys.platform == "win32":
        return
    import resource

    limits = {
        resource.RLIMIT_CPU: int(settings["seconds"]) + 1,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: settings["memory"] // 4,
    }
    if sys.platform == "linux":
        pages = int(Path("/proc/self/statm").read_text(encoding="utf-8").split()[0])
        limits[resource.RLIMIT_AS] = pages * resource.getpagesize() + settings["memory"]
    if settings["confined"]:
        limits[resource.RLIMIT_NPROC] = _MOST_PROCESSES
    for kind, most in limits.items():
        with suppress(ValueError, OSError):  # A lower limit is in force already.
            resource.setrlimit(kind, (most, most))
