"""A process with IPython and the imports ready, which forks a copy of itself for each notebook.

It never holds a student's code or reads from it. In a sandbox on Linux, the others cannot
signal it.
"""

import ctypes
import gc
import os
import shutil
import signal
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from .answering import Notebook
from .forest import fit_ahead
from .parallel import set_up_multiprocessing

_PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER = 4, 36
_MOST_THREADS = 512  # Each process counts as one.

if sys.platform == "linux":
    prctl = ctypes.CDLL(None).prctl


def main(settings: dict[str, Any]) -> None:
    """Standard input and output lead to the grader; students' printing goes nowhere."""
    requests, replies = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    gc.disable()
    if "landlock" in settings:
        from .landlock import confine_server

        confine_server(settings["landlock"])
    set_up_multiprocessing(settings["fork"])
    notebook = Notebook(bool(settings["sandbox"]), settings["memory"])
    imported: dict[str, Any] = {}
    for statement in settings["imports"]:
        with suppress(Exception):
            exec(statement, imported)
    if "lab" in imported:
        fit_ahead()
    gc.freeze()  # Or each copy's collections would walk through the libraries, and copy them.
    gc.enable()
    os.dup2(nowhere, 2)  # Only now, so that the grader can say why Python did not start.
    if not settings["fork"]:
        _limit(settings)
        os.write(replies, b"started\n")
        notebook.serve(requests, replies, forks=False)
        return
    os.close(replies)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "linux":
        prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)  # Nobody may trace it or open its memory.
        prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # Orphans stay where the grader finds them.
    with socket.socket(fileno=requests) as control:
        _fork_on_request(control, notebook, settings)


def _fork_on_request(control: socket.socket, notebook: Notebook, settings: dict[str, Any]) -> None:
    scratch = Path.cwd()
    _empty(scratch)
    pristine = _traces()
    while True:
        message, pipes, *_ = socket.recv_fds(control, 16, 2)
        if not message:
            return
        child = os.fork()
        if child == 0:
            try:
                control.close()
                if sys.platform == "linux":  # The grader measures its memory.
                    prctl(_PR_SET_DUMPABLE, 1, 0, 0, 0)
                _limit(settings)
                notebook.serve(pipes[0], pipes[1], forks=True)
            finally:
                os._exit(0)
        control.sendall(b"started\n")
        for pipe in pipes:
            os.close(pipe)
        os.waitpid(child, 0)
        # Whatever is left behind could reach the next student, so the grader then starts afresh.
        is_clean = _all_ended() and _empty(scratch) and _traces() == pristine
        control.sendall(b"clean\n" if is_clean else b"spoilt\n")


def _all_ended() -> bool:
    """Whether no other process remains, after a moment for those that are being killed."""
    for _ in range(50):
        try:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                time.sleep(0.01)
        except ChildProcessError:
            return True
    return False


def _empty(scratch: Path) -> bool:
    try:
        for path in scratch.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
    except (OSError, RecursionError):
        return False
    return True


def _traces() -> list[Any]:
    """Everything that outlives a process and that it could have changed."""
    import resource

    limits = [getattr(resource, name) for name in dir(resource) if name.startswith("RLIMIT_")]
    traces: list[Any] = [*map(resource.getrlimit, limits), os.getpriority(os.PRIO_PROCESS, 0)]
    traces += [os.listdir(), os.stat(".").st_mode]
    if sys.platform == "linux":
        traces += [os.sched_getaffinity(0), os.sched_getscheduler(0)]
    if os.getpid() == 1:
        traces += [path.read_bytes() for path in sorted(Path("/proc/sysvipc").glob("*"))]
    return traces


def _threads_of_machine() -> int:
    """The limit on threads counts all of a user's, which are at most these."""
    return int(Path("/proc/loadavg").read_text(encoding="utf-8").split()[3].partition("/")[2])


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
        # Its data, and not its address space, of which a library or a thread takes far more.
        pages = int(Path("/proc/self/statm").read_text(encoding="utf-8").split()[5])
        limits[resource.RLIMIT_DATA] = pages * resource.getpagesize() + settings["memory"]
        limits[resource.RLIMIT_NPROC] = _threads_of_machine() + _MOST_THREADS
    for kind, most in limits.items():
        with suppress(ValueError, OSError):  # A lower limit is in force already.
            resource.setrlimit(kind, (most, most))
    if "landlock" in settings:
        from .landlock import confine_notebook

        confine_notebook(settings["landlock"])
