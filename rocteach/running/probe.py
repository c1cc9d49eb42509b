"""Proof that a sandbox holds, by trying what it must stop, in the way that a notebook would."""

import socket
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rocteach.running.limits import Stopped, Wait
from rocteach.running.processes import Launcher, NotStarted, Raised

_SECONDS = 30
_PROBE = """\
import socket
attempts = {{
    "read a file in the course folder": lambda: open({file!a}, "rb"),
    "write to a file in the course folder": lambda: open({file!a}, "ab"),
    "make a file in the course folder": lambda: open({file!a} + ".new", "xb"),
    "reach a socket on this machine": lambda: socket.create_connection({address!a}, 5),
}}
succeeded = []
for what, attempt in attempts.items():
    try:
        attempt().close()
        succeeded.append(what)
    except OSError:
        pass
open("scratch", "wb").close()
outcome = ", ".join(succeeded)
"""


def fault_of(launcher: Launcher, imports: Sequence[str]) -> str:
    """Why the launcher's sandbox cannot be trusted, or "" if the probe ran and reached nothing."""
    course = launcher.sandbox.course
    try:
        with (
            tempfile.TemporaryDirectory(prefix=".probe-", dir=course.root) as folder,
            socket.create_server(("127.0.0.1", 0)) as listener,
            launcher.process(imports) as process,
        ):
            file = Path(folder, "file")
            file.touch()
            source = _PROBE.format(file=str(file), address=listener.getsockname())
            process.ask("expect", [])
            ran = process.ask("run", source, False, False, wait=Wait(_SECONDS, gently=False))
            if ran["error"]:
                return f"the probe failed in it: {ran['error'][1]}"
            reached = process.ask("value", "outcome")
    except (OSError, NotStarted, Raised) as error:
        return str(error)
    except Stopped:
        return "Python ended during the probe"
    return f"code in it could {reached}" if reached else ""
