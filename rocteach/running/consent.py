"""The instructor's consent to run students' code where there is no sandbox.

It is kept outside the course folder, which may be copied to another machine or to a colleague.
"""

import platform
import sys
from pathlib import Path

import platformdirs

from rocteach.course import storage
from rocteach.course.names import digest
from rocteach.course.seed import course_seed
from rocteach.errors import UserError

_ELSEWHERE = "Grade on Linux, in a virtual machine if need be."
_REMEDIES = {
    "linux": (
        "Install bubblewrap (sudo apt install bubblewrap), or use a kernel that has Landlock "
        "switched on (Linux 5.13 or later) and install libseccomp. In a container, update the "
        "container's engine, or grade outside it."
    ),
    "darwin": (
        "Run this from the Terminal app, since one sandbox cannot start inside another. If that "
        "does not help, grade on Linux, in a virtual machine such as Lima."
    ),
    "win32": (
        "Grade in WSL, which is Linux inside Windows: run `wsl --install` in PowerShell, and "
        "install rocedu there. It can use this same course folder."
    ),
}


class NoSandbox(UserError):
    """Students' code would have to run unconfined, and the instructor has not agreed to that."""

    def __init__(self, cause: str) -> None:
        self.cause, self.remedy = cause, _REMEDIES.get(sys.platform, _ELSEWHERE)
        super().__init__(
            f"No student's code was run, because this machine has no sandbox for it ({cause}).\n"
            f"{self.remedy}\n"
            "Or add --no-sandbox to `rocteach grade LESSON`. Students' code can then read, change "
            "and delete any file of yours, and use the network. That choice is remembered for this "
            "course on this machine, for nbgrader's commands too."
        )


def consent_file(course: Path) -> Path:
    """The seed tells this course from a later one in the same place."""
    name = digest(str(course.resolve()), course_seed(course), platform.node())[:16]
    return platformdirs.user_state_path("rocteach") / "no-sandbox" / name


def give_consent(course: Path) -> None:
    storage.write(consent_file(course), f"{course.resolve()}\n".encode(errors="replace"))


def require_consent(course: Path, cause: str) -> None:
    """Raises `NoSandbox` unless consent has been given."""
    if not consent_file(course).exists():
        raise NoSandbox(cause)
