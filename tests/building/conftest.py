import shutil
import subprocess
import sys

import pytest

from rocteach.material import ROOT
from tests.building.manual import examples


@pytest.fixture
def lesson(tmp_path):
    """The folder of the manual's tiny lesson, alone in a notebooks/ with no translation."""
    shutil.copytree(ROOT / "notebooks" / "common", tmp_path / "notebooks" / "common")
    folder = tmp_path / "notebooks" / "specificity"
    folder.mkdir()
    names = ("lesson.md", "clinic.csv", "exercises.py")
    for name, text in zip(names, examples("authoring"), strict=True):
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def rocteach(tmp_path):
    """Run this installation's command in a copy of the code, which must then take over."""
    for folder in ("rocedu", "rocteach", "datasets"):
        shutil.copytree(
            ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("generated")
        )

    def run(*arguments):
        command = [sys.executable, "-P", "-m", "rocteach", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run
