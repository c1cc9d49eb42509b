"""The command that starts Python for students' code, under bubblewrap where that works."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import rocedu
import rocteach
from rocedu.data import DATASETS
from rocteach import material

_INSIDE = Path(__file__).with_name("inside").resolve()
_ROCEDU = Path(rocedu.__file__).parent.resolve()
_SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/nix/store")
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--uid", "65534", "--gid", "65534", "--cap-drop", "ALL"),
    *("--die-with-parent", "--new-session", "--as-pid-1"),
)
_SCRATCH_BYTES = 64 * 2**20
_START = """\
import json, sys
settings = json.loads(sys.argv.pop())
sys.path[:] = [*settings["path"], settings["inside"]]
from inside.forking import main
sys.path.pop()
main(settings)
"""


@dataclass(frozen=True)
class Sandbox:
    """The protection that this machine can give."""

    bubblewrap: tuple[str, ...]  # Its command; empty if there is none.
    fork: bool
    warning: str | None

    def command(self, settings: dict[str, Any]) -> list[str]:
        settings = settings | {
            "path": [*map(str, _libraries()), str(_ROCEDU.parent)],
            "inside": "/sandbox" if self.bubblewrap else str(_INSIDE.parent),
            "fork": self.fork,
            "confined": bool(self.bubblewrap),
        }
        python = [str(_python()), "-s", "-S", "-P", "-B", "-c", _START, json.dumps(settings)]
        return [*self.bubblewrap, *python]

    def environment(self, scratch: Path) -> dict[str, str]:
        home = "/scratch" if self.bubblewrap else str(scratch)
        needed = ("SYSTEMROOT", "LD_LIBRARY_PATH", *(["PATH"] if os.name == "nt" else []))
        return {
            **{name: os.environ[name] for name in needed if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), home),
            **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
            "PYTHONHASHSEED": "0",  # A regrade must walk through a set in the same order.
            "PYTHONUTF8": "1",
            "MPLBACKEND": "agg",
            "JOBLIB_MULTIPROCESSING": "0",
        }


def find_sandbox(course: Path) -> Sandbox:
    bubblewrap, absent = _bubblewrap(course)
    fork = hasattr(os, "fork")
    warnings = []
    if absent:
        warnings.append(
            f"Students' code runs without a sandbox, because {absent}. Time and memory are still "
            "limited, but the code can reach the network and every file of yours, this course's "
            "solutions and gradebook included."
        )
    if not fork:
        warnings.append(
            "This system has no fork, so each exercise starts Python anew: it is slower."
        )
    return Sandbox(bubblewrap, fork, " ".join(warnings) or None)


def _bubblewrap(course: Path) -> tuple[tuple[str, ...], str]:
    """The command, or why there is none."""
    program = shutil.which("bwrap")
    if not program:
        return (), "bubblewrap (bwrap, for Linux) is not installed"
    confined = (program, *_ISOLATION, *_mounts(course))
    scratch = ("--tmpfs", "/scratch", "--chdir", "/scratch", "--remount-ro", "/")
    # Older versions of bubblewrap cannot limit the size of a folder.
    for command in ((*confined, "--size", str(_SCRATCH_BYTES), *scratch), (*confined, *scratch)):
        try:
            trial = [*command, str(_python()), "-I", "-S", "-c", ""]
            subprocess.run(trial, capture_output=True, check=True, timeout=60)
            return command, ""
        except (OSError, subprocess.SubprocessError) as error:
            said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip()
            cause = said or type(error).__name__
    return (), f"bubblewrap does not work here ({cause})"


def _mounts(course: Path) -> list[str]:
    """Only the system's and Python's own files, read-only, less what is private among them."""
    libraries = _libraries()
    prefixes = {Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix)}
    shown = {*map(Path, _SYSTEM), _python(), *libraries, _ROCEDU, DATASETS.resolve()}
    shown |= {prefix / folder for prefix in prefixes for folder in ("lib", "lib64")}
    # A second mount of lib as lib64 would show what is hidden in the first, so links stay links.
    links = {path: path.resolve() for path in shown if path.is_symlink()}
    shown |= set(links.values())
    private = {course, Path.home(), Path(rocteach.__file__).parent, material.ROOT}
    private |= {library / "rocteach" for library in libraries}
    hidden = {path.resolve() for path in private if path.is_dir()} - shown

    options: list[str] = []
    covered: list[Path] = []
    visible = {Path("/"): False}
    # Outer folders first: Python may be inside the course, and rocteach inside Python.
    for path in sorted(shown | hidden):
        outer = next(visible[parent] for parent in [*path.parents, Path("/")] if parent in visible)
        visible[path] = path in shown
        if path in links and not outer:
            options += ["--symlink", str(links[path]), str(path)]
        elif path in shown and not outer:
            options += ["--ro-bind-try", str(path), str(path)]
        elif path in hidden and outer:
            options += ["--tmpfs", str(path)]
            covered.append(path)
    options += ["--ro-bind", str(_INSIDE), "/sandbox/inside", "--proc", "/proc", "--dev", "/dev"]
    for folder in [*covered, "/dev", "/proc"]:
        options += ["--remount-ro", str(folder)]
    return options


def _python() -> Path:
    # The interpreter behind a virtual environment; its packages come through `_libraries`.
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


def _libraries() -> list[Path]:
    """The standard library and the installed packages, but no working folder or checkout."""
    numpy = importlib.util.find_spec("numpy")
    assert numpy and numpy.origin
    base = Path(sys.base_prefix).resolve()
    paths = [Path(entry).resolve() for entry in sys.path if entry]
    standard = Path(os.__file__).resolve().parent
    kept = [
        path
        for path in paths
        if path.is_relative_to(standard)
        or path == base / "DLLs"
        or path.name in ("site-packages", "dist-packages", "lib-dynload")
    ]
    return list(dict.fromkeys([*kept, Path(numpy.origin).resolve().parents[1]]))
