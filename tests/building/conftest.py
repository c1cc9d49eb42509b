import shutil
import subprocess
import sys

import pytest

from rocteach.material import ROOT

_FOLDERS = ["notebooks", "rocedu", "rocteach", "datasets", "solutions"]


@pytest.fixture
def checkout(tmp_path):
    """A copy of the project, without source/ and release/."""
    for folder in _FOLDERS:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


@pytest.fixture
def rocteach(checkout):
    """Run this installation's command in the copy, whose own code must then take over."""

    def run(*arguments, code=0):
        command = [sys.executable, "-P", "-m", "rocteach", *arguments]
        done = subprocess.run(command, cwd=checkout, capture_output=True, encoding="utf-8")
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run
