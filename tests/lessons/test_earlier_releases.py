"""Notebooks of earlier releases, read beside today's lessons, whose text has changed since."""

import copy
import json
from pathlib import Path

import pytest

from rocteach.course.master import load_master
from rocteach.handins import earlier
from rocteach.handins.submission import read_submission
from rocteach.material import ROOT, assignments, notebook_path
from tests.lessons import keep_release

EARLIER = keep_release.kept()
ANSWER = "I would ask for more patients before I decide."


@pytest.fixture(scope="module")
def masters():
    return {name: load_master(notebook_path(ROOT, "source", name)) for name in assignments()}


def role(cell):
    return cell["metadata"].get("rocedu", {}).get("role")


def handed_in(release, answered, bare):
    """The notebook's bytes. Some editors leave it bare: without any metadata or cell ids."""
    notebook = copy.deepcopy(EARLIER[release])
    for cell in notebook["cells"]:
        if answered and role(cell) == "written":
            cell["source"] = cell["source"].rpartition("\n")[0] + "\n" + ANSWER
        if answered and role(cell) == "answer":
            cell["source"] = cell["source"].replace("raise NotImplementedError()", "return 1")
        if bare:
            cell["metadata"] = {}
            del cell["id"]
    if bare:
        notebook["metadata"] = {}
    return json.dumps(notebook).encode()


def test_every_cell_that_was_released_is_known():
    assert earlier.DIGESTS.read_text() == keep_release.digests(EARLIER)
    assert not earlier.was_released(ANSWER)


@pytest.mark.parametrize("release", EARLIER)
def test_the_grade_ids_and_their_points_are_the_same(release, masters):
    marks = [cell["metadata"].get("nbgrader", {}) for cell in EARLIER[release]["cells"]]
    points = {mark["grade_id"]: mark["points"] for mark in marks if mark.get("grade")}
    assert points == masters[Path(release).name].points


@pytest.mark.parametrize("bare", [False, True])
@pytest.mark.parametrize("answered", [False, True])
@pytest.mark.parametrize("release", EARLIER)
def test_only_the_students_work_is_taken_for_their_work(release, answered, bare, masters):
    master = masters[Path(release).name]
    read = read_submission(handed_in(release, answered, bare), list(masters.values()))
    assert (read.assignment, read.attempted, read.doubts) == (master.assignment, answered, ())
    assert list(read.written.values()) == [ANSWER if answered else ""]
    assert [bool(read.answer(name)) for name in master.exercises] == [answered] * len(
        master.exercises
    )
    if not answered:
        assert [cell.source for cell in read.cells if cell.own] == []
