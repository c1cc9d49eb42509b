"""The command that starts Python for students' code, in each kind of sandbox."""

import importlib.util
import json
import mimetypes
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from rocteach.course.folder import Course
from rocteach.running.environment import Python
from rocteach.running.limits import SCRATCH_BYTES
from rocteach.running.visible import INSIDE, ROCEDU, visible_files, wholly_visible

_LINUX = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/nix/store")
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# Our modules are loaded by their paths, since their neighbours may be other versions.
_START = """\
import importlib.util, json, sys
settings = json.loads(sys.argv.pop())
sys.path[:] = settings["path"]
for name, file in settings["modules"].items():
    spec = importlib.util.spec_from_file_location(name, file)
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
from _grading.forking import main
main(settings)
"""


class Sandbox:
    """A Python for students' code. This class confines nothing, and each of its subclasses does."""

    name = ""
    processes = 0  # How many of its own stand between the grader and Python.

    def __init__(self, course: Course, python: Python) -> None:
        self.course, self.python = course, python
        self.fork = hasattr(os, "fork")

    def command(self, scratch: Path, settings: dict[str, Any]) -> list[str]:
        """Raises `OSError` if this machine lacks what it takes."""
        options = ["-s", "-S", "-P", "-B", "-c", _START, json.dumps(settings | self._settings())]
        return [*self._wrapper(scratch), str(self.python.executable), *options]

    def environment(self, scratch: Path) -> dict[str, str]:
        needed = ("SYSTEMROOT", "LD_LIBRARY_PATH", *(["PATH"] if os.name == "nt" else []))
        return {
            "PATH": os.defpath,
            **{name: os.environ[name] for name in needed if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(scratch)),
            # More would make results depend on the machine, and can crash a fork on macOS.
            **dict.fromkeys(_THREADS, "1"),
            "USER": "root",  # As on Colab.
            "PYTHONHASHSEED": "0",  # A regrade must walk through a set in the same order.
            "PYTHONUTF8": "1",
            "MPLBACKEND": "agg",
            "JOBLIB_MULTIPROCESSING": "0",
            "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
        }

    def _wrapper(self, scratch: Path) -> list[str]:
        return []

    def _settings(self) -> dict[str, Any]:
        modules = {"rocedu": str(ROCEDU / "__init__.py"), "_grading": str(INSIDE / "__init__.py")}
        return {
            "path": [*map(str, self.python.libraries)],
            "modules": modules,
            "fork": self.fork,
            "sandbox": self.name,
        }


class Bubblewrap(Sandbox):
    """Namespaces of its own, in which nothing else is mounted."""

    name = "bubblewrap"
    processes = 1
    _SCRATCH = "/content"  # The working folder on Colab.
    _INSIDE = "/sandbox/inside"

    def environment(self, scratch: Path) -> dict[str, str]:
        return super().environment(Path(self._SCRATCH))

    def _settings(self) -> dict[str, Any]:
        settings = super()._settings()
        settings["modules"]["_grading"] = f"{self._INSIDE}/__init__.py"
        return settings

    def _wrapper(self, scratch: Path) -> list[str]:
        program = shutil.which("bwrap")
        if not program:
            raise FileNotFoundError("it is not installed")
        options = ["--unshare-all", "--unshare-user", "--uid", "65534", "--gid", "65534"]
        options += ["--cap-drop", "ALL", "--die-with-parent", "--new-session", "--as-pid-1"]
        options += self._mounts()
        if b"--size" in subprocess.run([program, "--help"], capture_output=True).stdout:
            options += ["--size", str(SCRATCH_BYTES)]
        options += ["--tmpfs", self._SCRATCH, "--chdir", self._SCRATCH, "--remount-ro", "/"]
        return [program, *options]

    def _mounts(self) -> list[str]:
        visible = visible_files(self.course, self.python, _LINUX)
        options, read_only = [], ["/dev", "/proc"]
        for path, is_shown in visible.items():
            if not is_shown:
                options += ["--tmpfs", str(path)]
                read_only.append(str(path))
            elif path.is_symlink():  # A second mount would show what is hidden in the first.
                options += ["--symlink", str(path.resolve()), str(path)]
            else:
                options += ["--ro-bind", str(path), str(path)]
        if not any(path.is_relative_to("/tmp") for path in visible):
            options += ["--symlink", self._SCRATCH, "/tmp"]
        options += ["--ro-bind", str(INSIDE), self._INSIDE, "--proc", "/proc", "--dev", "/dev"]
        for folder in read_only:
            options += ["--remount-ro", folder]
        return options


class Landlock(Sandbox):
    """Python confines itself as it starts: see `inside/landlock.py`."""

    name = "Landlock"
    # Here a hidden file is seen to exist, and libraries open these wherever they exist.
    _SYSTEM = (
        *_LINUX,
        *mimetypes.knownfiles,
        *("/etc/localtime", "/etc/timezone", "/etc/os-release"),
        *("/dev/random", "/dev/urandom", "/dev/zero"),
        *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat"),
        *("/sys/devices/system/cpu", "/sys/fs/cgroup"),
    )

    def _settings(self) -> dict[str, Any]:
        import landlockpy

        version = landlockpy.abi_version()
        if not version:
            raise OSError("this kernel lacks it, or has it switched off")
        visible = visible_files(self.course, self.python, self._SYSTEM)
        settings = super()._settings()
        for name in ("landlockpy", "pyseccomp"):
            found = importlib.util.find_spec(name)
            settings["modules"][name] = found and found.origin
        settings["landlock"] = {
            "version": version,
            "read": [*map(str, wholly_visible(visible)), str(INSIDE)],
            # To import from a folder, Python must list it.
            "list": [str(path) for path in self.python.libraries if path.is_dir()],
        }
        return settings


class Seatbelt(Sandbox):
    """macOS's sandbox, by the profile in `seatbelt.sb` and a rule for each path."""

    name = "Seatbelt"
    _SYSTEM = (
        *("/usr", "/bin", "/System/Library", "/System/Volumes/Preboot/Cryptexes", "/Library/Apple"),
        *("/private/var/db/dyld", "/private/var/db/timezone", "/private/var/select"),
        *("/opt/homebrew/Cellar", "/opt/homebrew/lib", "/opt/local/lib", "/nix/store"),
        *("/Library/Frameworks/Python.framework", "/dev/random", "/dev/urandom", "/dev/zero"),
        *mimetypes.knownfiles,
    )

    def _wrapper(self, scratch: Path) -> list[str]:
        visible = visible_files(self.course, self.python, self._SYSTEM) | {INSIDE: True}
        profile = Path(__file__).with_name("seatbelt.sb").read_text(encoding="utf-8")
        # Paths go in as parameters, so that no folder's name is read as part of the profile.
        options = ["-D", f"SCRATCH={scratch}"]
        rules = []
        for number, (path, is_shown) in enumerate(visible.items()):
            options += ["-D", f"PATH{number}={path}"]
            verdict = "allow" if is_shown else "deny"
            rules.append(f'({verdict} file-read-data (subpath (param "PATH{number}")))')
        rules.append('(allow file-read-data file-write* (subpath (param "SCRATCH")))')
        return ["/usr/bin/sandbox-exec", *options, "-p", "\n".join([profile, *rules])]


def sandboxes(course: Course, python: Python) -> list[Sandbox]:
    """Those that this system may have, the best first. None is to be trusted before its probe."""
    if sys.platform == "linux":
        return [Bubblewrap(course, python), Landlock(course, python)]
    return [Seatbelt(course, python)] if sys.platform == "darwin" else []
