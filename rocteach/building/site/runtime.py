"""What runs the exercises in a page: Pyodide, NumPy and the editor, from pinned packages.

They are fetched by npm and pip, once on each machine, and copied into the site.
"""

import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

from rocteach.building.site.recording import cache_folder

PYODIDE = "pyodide@314.0.8"
# The first release with a wheel for the browser. Its tags are those of this Pyodide.
NUMPY, NUMPY_PYTHON, NUMPY_PLATFORM = "numpy==2.6.0", "3.14", "pyemscripten_2026_0_wasm32"
EDITOR = "prism-code-editor@5.4.0"

_PYODIDE_MODULES = ("pyodide.mjs", "pyodide.asm.mjs")
_PYODIDE_DATA = ("pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
_EDITOR_FILES = (
    "index.js",
    "layout.css",
    "extensions/commands/index.js",
    "languages/python.js",
    "prism/languages/python.js",
)
_IMPORT = re.compile(r'^import (?:.* from )?"(\.[^"]+)";', re.MULTILINE)


class Unavailable(Exception):
    """A package could not be fetched. The message says why."""


def install(folder: Path) -> dict[str, object]:
    """Copy the runtime into `folder`. Gives NumPy's file and the bytes that the worker fetches."""
    pyodide, editor = npm_package(PYODIDE), npm_package(EDITOR)
    (wheel,) = _kept(NUMPY, _download_numpy).glob("*.whl")
    data = [*(pyodide / name for name in _PYODIDE_DATA), wheel]
    for path in [*data, *(pyodide / name for name in _PYODIDE_MODULES)]:
        _copy(path, folder / path.name)
    _copy(editor / "LICENSE", folder / "editor" / "LICENSE")
    waiting = [editor / "dist" / name for name in _EDITOR_FILES]
    for path in waiting:
        _copy(path, folder / "editor" / path.relative_to(editor / "dist"))
        imported = _IMPORT.findall(path.read_text(encoding="utf-8"))
        waiting += {(path.parent / name).resolve() for name in imported} - set(waiting)
    return {"numpy": wheel.name, "bytes": sum(path.stat().st_size for path in data)}


def npm_package(pinned: str) -> Path:
    """The folder that holds this package's files. None of its scripts is run."""

    def download(folder: Path) -> None:
        npm = shutil.which("npm")
        if not npm:
            raise Unavailable("npm is not on PATH. It comes with Node.js.")
        _run([npm, "pack", "--ignore-scripts", "--loglevel=error", pinned], folder, pinned)
        (packed,) = folder.glob("*.tgz")
        with tarfile.open(packed) as archive:
            archive.extractall(folder, filter="data")
        packed.unlink()

    return _kept(pinned, download) / "package"


def _download_numpy(folder: Path) -> None:
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    tags = ["--python-version", NUMPY_PYTHON, "--platform", NUMPY_PLATFORM]
    _run([*pip, "--no-deps", "--only-binary=:all:", *tags, NUMPY], folder, NUMPY)


def _kept(pinned: str, download: Callable[[Path], None]) -> Path:
    folder = cache_folder() / "packages" / re.sub(r"[@=]+", "-", pinned)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            fresh = Path(scratch, "download")
            fresh.mkdir()
            download(fresh)
            if not folder.exists():  # Another build may have been quicker.
                fresh.rename(folder)
    return folder.resolve()


def _run(command: list[str], folder: Path, pinned: str) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise Unavailable(f"{pinned} could not be downloaded:\n{done.stderr.strip()[-600:]}")


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
