"""The Python that hand-ins run on: Colab's versions, made once on each machine with uv."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import platformdirs
from packaging.utils import canonicalize_name
from rich.console import Console
from uv import find_uv_bin

from rocteach.course.names import digest
from rocteach.errors import UserError

COLAB_VERSION = (3, 13)
PINS = Path(__file__).with_name("colab-pins.txt")  # Those that are always installed.
COLAB_PACKAGES = Path(__file__).with_name("colab-packages.txt")

_OLDEST = (3, 11)
_NEEDED = ("numpy", "IPython", "matplotlib", "sklearn")
_LONGEST_STEP = 1200  # Seconds, for a slow connection.
_DESCRIBE = f"""\
import importlib.util, json, os, sys
found = {{name: importlib.util.find_spec(name) for name in {_NEEDED}}}
print(json.dumps(dict(
    executable=getattr(sys, "_base_executable", sys.executable), version=sys.version_info[:2],
    prefixes=[sys.prefix, sys.base_prefix], standard=os.path.dirname(os.__file__), path=sys.path,
    origins={{name: spec and spec.origin for name, spec in found.items()}},
)))
"""


class NotMade(Exception):
    """The students' environment could not be made, for the reason given."""


@dataclass(frozen=True)
class Python:
    executable: Path  # The interpreter behind any virtual environment.
    version: tuple[int, int]
    prefixes: tuple[Path, ...]
    libraries: tuple[Path, ...]  # The standard library and the packages, but no checkout.
    extras: Path | None = None  # Where more of Colab's packages go. None if it is not ours.


def describe(program: Path | str) -> Python:
    """Ask an interpreter where its files are. Raises `UserError` if hand-ins cannot run on it."""
    try:
        with tempfile.TemporaryDirectory() as empty:
            said = subprocess.run(
                [program, "-c", _DESCRIBE], capture_output=True, check=True, timeout=120, cwd=empty
            )
        about = json.loads(said.stdout.splitlines()[-1])
    except (OSError, subprocess.SubprocessError, ValueError, IndexError) as error:
        raise UserError(f"{program} does not run as Python: {cause(error)}.") from error
    major, minor = about["version"]
    if (major, minor) < _OLDEST:
        raise UserError(f"{program} is Python {major}.{minor}. The lessons need 3.11 or later.")
    if missing := [name for name, origin in about["origins"].items() if not origin]:
        raise UserError(f"{program} lacks what the lessons need: {', '.join(missing)}.")
    prefixes = tuple(Path(prefix).resolve() for prefix in about["prefixes"])
    libraries = [
        path
        for path in (Path(entry).resolve() for entry in about["path"] if entry)
        if path.is_relative_to(Path(about["standard"]).resolve())
        or path.name in ("site-packages", "dist-packages", "lib-dynload", "DLLs")
    ]
    libraries += [Path(origin).resolve().parents[1] for origin in about["origins"].values()]
    executable = Path(about["executable"]).resolve()
    return Python(executable, (major, minor), prefixes, tuple(dict.fromkeys(libraries)))


def named_python(name: str, root: Path) -> Python:
    """The interpreter that the setting names: a command, or a path from the course's folder."""
    try:
        return describe(shutil.which(root / Path(name).expanduser()) or shutil.which(name) or name)
    except UserError as error:
        raise UserError(
            f"{error} It is named by ROCTEACH_PYTHON, or by c.Rocteach.python in "
            "nbgrader_config.py."
        ) from error


def colab_python() -> Python:
    """The environment with Colab's versions, made if need be. Raises `NotMade`."""
    versions = digest(read_pins(PINS), read_pins(COLAB_PACKAGES))[:12]
    folder = platformdirs.user_cache_path("rocteach") / f"colab-{versions}"
    program = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    try:
        python = None
        if folder.exists():
            try:
                python = describe(program)
            except UserError:  # Its interpreter has been removed or upgraded since.
                shutil.rmtree(folder)
        if not python:
            _make(folder)
            python = describe(program)
        (folder / "extras").mkdir(exist_ok=True)
        return replace(python, extras=(folder / "extras").resolve())
    except (OSError, subprocess.SubprocessError, UserError) as error:
        raise NotMade(cause(error)) from error


def _make(folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    doing = "Installing Colab's versions of Python's packages. This is done once on each machine."
    console = Console(stderr=True)
    if not console.is_terminal:
        console.print(doing, soft_wrap=True)
    with (
        console.status(doing),
        tempfile.TemporaryDirectory(dir=folder.parent, prefix="draft-") as scratch,
    ):
        draft = Path(scratch, "environment")
        _create(draft)
        # uv reads a space in the path of constraints as a separator.
        Path(scratch, "colab.txt").write_bytes(COLAB_PACKAGES.read_bytes())
        # The sandbox is read-only, so code that is not compiled now is compiled at every start.
        options = ["--compile-bytecode", "--only-binary", ":all:", "-c", "colab.txt"]
        options += ["--python", str(draft)]
        uv("pip", "install", *options, *read_pins(PINS).values(), folder=draft.parent)
        move_into_place(draft, folder)


def _create(draft: Path) -> None:
    for choice in _interpreters():
        try:
            uv("venv", "--relocatable", str(draft), "--python", *choice, folder=draft.parent)
            return
        except subprocess.SubprocessError:
            shutil.rmtree(draft, ignore_errors=True)
    raise NotMade(
        "they need Python 3.11 to 3.13, and on Windows its x86-64 build. None was found or could "
        "be fetched: install Python 3.13"
    )


def _interpreters() -> list[list[str]]:
    """uv's options for each Python for which Colab's versions have wheels, the best first."""
    on_arm = sysconfig.get_platform() == "win-arm64"  # It can also run programs for x86-64.
    request = "cpython-3.{}-windows-x86_64-none" if on_arm else "3.{}"
    colab, *older = (request.format(minor) for minor in range(COLAB_VERSION[1], _OLDEST[1] - 1, -1))
    choices = [[colab, "--no-python-downloads"], [colab]]
    if sys.version_info[:2] <= COLAB_VERSION and not on_arm:
        choices.append([sys.executable])
    return choices + [[version, "--no-python-downloads"] for version in older]


def move_into_place(draft: Path, folder: Path) -> None:
    """The folder appears whole or not at all, whatever else runs or is killed meanwhile."""
    try:
        draft.rename(folder)
    except OSError:
        if not folder.exists():
            raise


def uv(*arguments: str, folder: Path, check: Callable[[], None] = lambda: None) -> None:
    """Run uv in `folder`. `check` is called meanwhile and at the end, and may raise to stop it."""
    # pyenv shows a version only when asked for it.
    variables = os.environ | {"PYENV_VERSION": "{}.{}".format(*COLAB_VERSION)}
    command, deadline = [find_uv_bin(), "--quiet", *arguments], time.monotonic() + _LONGEST_STEP
    with subprocess.Popen(
        command, cwd=folder, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        try:
            while process.returncode is None:
                if time.monotonic() > deadline:
                    raise subprocess.TimeoutExpired("uv", _LONGEST_STEP)
                with suppress(subprocess.TimeoutExpired):
                    _, said = process.communicate(timeout=1)
                check()
        finally:
            process.kill()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, "uv", stderr=said)


def read_pins(path: Path) -> dict[str, str]:
    """Each line of a requirements file, under its package's name."""
    lines = path.read_text(encoding="utf-8").splitlines()
    pins = (line for line in lines if line and not line.startswith("#"))
    return {canonicalize_name(pin.partition("==")[0]): pin for pin in pins}


def cause(error: Exception) -> str:
    """What a program said as it failed, on one line."""
    said = (getattr(error, "stderr", None) or b"").decode(errors="replace")
    return " ".join((said or str(error)).split())[:300].rstrip(".")
