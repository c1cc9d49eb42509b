import tarfile
from pathlib import Path

import pytest

from rocteach.reports import feedback
from tests.classroom import Classroom


@pytest.fixture
def old(request, tmp_path, monkeypatch, run_once):
    """The course folder of the format that the test's file is named after."""
    name = request.path.stem.removeprefix("test_")
    with tarfile.open(Path(__file__).parent / name / "course.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    # An old master is run once for its figures, which takes longer than all the rest.
    if "with_figures" not in request.node.name:
        monkeypatch.setattr(feedback, "figures", lambda master: [])
    return Classroom(tmp_path / "course")
