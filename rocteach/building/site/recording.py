"""Run a lesson's code in a Python of its own. A result is kept until what made it changes."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

import rocedu
from rocedu.data import DATASETS
from rocteach.building.site.syllabus import Assignment
from rocteach.errors import UserError

# Either the "code" to run, or the names of the variables to "keep", which may be "all".
Step = dict[str, Any]
# Has a "kind": "text", "html", "figure", "simulator", "variables" or "error".
Output = dict[str, Any]

_KEPT_FOR = 30 * 24 * 3600  # seconds since its last use
_PROGRAMS = ("recorder", "figures", "svg", "frames", "variables", "trial", "in_browser")


def cache_folder() -> Path:
    return user_cache_path("rocteach", appauthor=False) / "site"


def record(steps: Sequence[Step], assignment: Assignment | None) -> list[list[Output]]:
    """The outputs of each step, run in order, among the assignment's own files."""
    if assignment:
        return answer_of("recorder", steps, assignment.data, assignment.folder)
    return answer_of("recorder", steps)


def answer_of(
    program: str, request: object, data: Path | None = None, folder: Path | None = None
) -> Any:
    """What one of this package's programs answers to the request, run in a copy of `folder`."""
    sent = json.dumps(request).encode()
    digest = hashlib.sha256(f"{_tools()} {program}".encode() + sent)
    for file in sorted(file for home in (data, folder) if home for file in home.rglob("*")):
        if file.is_file() and file.suffix != ".ipynb":
            digest.update(file.name.encode() + file.read_bytes())
    path = cache_folder() / "runs" / f"{digest.hexdigest()[:24]}.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        for old in path.parent.glob("*.json"):
            if old.stat().st_mtime < time.time() - _KEPT_FOR:
                old.unlink(missing_ok=True)
        _run(program, sent, data, folder, path)
    path.touch()
    return json.loads(path.read_bytes())


def _run(program: str, sent: bytes, data: Path | None, folder: Path | None, path: Path) -> None:
    # Another build may be reading the same run, so the file appears whole or not at all.
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        if folder:
            shutil.copytree(folder, scratch, dirs_exist_ok=True)
        answer = Path(scratch, ".answer")
        places = {"IPYTHONDIR": scratch, "TMPDIR": scratch}
        if data:
            places["ROCEDU_DATA"] = str(data)
        done = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.{program}", str(answer)],
            input=sent,
            capture_output=True,
            cwd=scratch,
            env=os.environ | places,
        )
        if done.returncode or not answer.exists():
            raise UserError(f"A lesson could not be run:\n{done.stderr.decode(errors='replace')}")
        answer.replace(path)


@cache
def _tools() -> str:
    """A digest of all that the results depend on, besides the request."""
    package, here = Path(rocedu.__file__).parent, Path(__file__).parent
    files = [*package.rglob("*.py"), *package.rglob("*.mo"), *DATASETS.glob("*.csv")]
    files += [*package.glob("generated/data/*"), *(here / f"{name}.py" for name in _PROGRAMS)]
    digest = hashlib.sha256(str([*map(version, ("matplotlib", "numpy", "scikit-learn"))]).encode())
    for path in sorted(files):
        digest.update(path.read_bytes())
    return digest.hexdigest()
